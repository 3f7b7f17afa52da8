"""Regular expressions for the rewordings of a fact or a change. Its key terms, negation and bounds stay in order."""

import re

from plainwhy.stories.checker.grammar import Node

NEVER = "(?!)"
_COPULA = re.compile(r"(your|their|the) (.+?) (is|are) (.+)", re.IGNORECASE)
_POSSESSION = re.compile(r"(you|they) have (.+)", re.IGNORECASE)
_SUBJECT = re.compile(r"(we|you|they) (.+)", re.IGNORECASE)
_NO_RECORD = re.compile(r"we have no record of (.+)", re.IGNORECASE)
_CHANGE = re.compile(r"an? (.+) of (.+)")
# With one of these, the first "is" may belong to a subordinate clause, or the fact may have several clauses.
_CLAUSE_MARK = re.compile(r"\b(that|which|who|where|when|whether|you|they|and|or|but|is|are)\b|,(?!\d)")
_PAST_TENSE = {"is": "was", "are": "were"}
_CONTRACTIONS = {"’": "'", r" ?—+ ?| – ": ", ", r"\b(was|were|did|could|would|is|do|have)n't\b": r"\1 not"}


def normalize_text(text: str) -> str:
    for pattern, replacement in _CONTRACTIONS.items():
        text = re.sub(pattern, replacement, text)
    return re.sub(r"\s+", " ", text)


def escape_literal(text: str) -> str:
    """Return a pattern for exactly `text`. Only its first letter may change case, since it may start a sentence."""
    text = normalize_text(text)
    return f"{re.escape(text[:1])}(?-i:{re.escape(text[1:])})"


def join_alternatives(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns) or NEVER})"


def build_fact_pattern(fact: Node, adjective: str = "", *, allows_also: bool = False) -> str:
    """Return the pattern of `fact` as a clause or a noun phrase, or with `adjective` before the feature's name."""
    value = fact["value"].text if "value" in fact.children else None
    patterns = [] if adjective else [escape_literal(fact.text)]
    if allows_also and not adjective and (match := _SUBJECT.fullmatch(fact.text)):
        patterns.append(f"{match[1]} also {escape_literal(match[2])}")
    if (match := _COPULA.fullmatch(fact.text)) and not _CLAUSE_MARK.search(match[2]):
        determiner, subject, copula, predicate = match[1], escape_literal(match[2]), match[3], escape_literal(match[4])
        verb = f"(?:{copula}|{_PAST_TENSE[copula]})"
        links = [f" {verb}", f", which {verb}", " being"]
        is_quantity = match[4] == value and any(map(str.isdigit, match[4]))
        if is_quantity:
            links += [" of", ",? at", " (?:stands?|stood) at", " (?:comes?|came) to"]
        if adjective:
            return f"{determiner} {adjective} {subject}(?: of|,? at) {predicate}" if is_quantity else NEVER
        if match[4] == value or not _CLAUSE_MARK.search(match[4]):
            patterns.append(f"{determiner} {subject}{join_alternatives(*links)} {predicate}")
        if match[4] == value:
            patterns.append(rf"{determiner} {subject} \({predicate}\)")
        if (match[4] == value or match[4].isalpha()) and " of " not in match[2]:
            patterns.append(f"{determiner} {predicate} {subject}")
    elif adjective:
        return NEVER
    elif match := _NO_RECORD.fullmatch(fact.text):
        opening = "(?:(?:we (?:had|hold)|there (?:is|was)) no|we (?:do|did) not have (?:a|any)) record of"
        patterns.append(f"{opening} {escape_literal(match[1])}")
    elif (match := _POSSESSION.fullmatch(fact.text)) and not _CLAUSE_MARK.search(match[2]):
        patterns.append(f"(?:{match[1]} had|having) {escape_literal(match[2])}")
    return join_alternatives(*patterns)


def build_condition_pattern(change: Node) -> str:
    """Return the pattern of `change` as it follows "if" or "had"."""
    been = "(?:had been|been|were)"
    if {"name", "value"} <= change.children.keys():
        verb = {"raised": "raised|increased", "lowered": "lowered|reduced|cut"}.get(change.key, "changed")
        name, value = (escape_literal(change[slot].text) for slot in ("name", "value"))
        return f"{name} {been}(?: (?:{verb}) to)? {value}"
    patterns = [f"(?:you|they) had(?: had)? {escape_literal(change.text)}"]
    if (match := _CHANGE.fullmatch(change.text)) and "value" in change.children and match[2] == change["value"].text:
        patterns.append(f"(?:your|their|the) {escape_literal(match[1])} {been} {escape_literal(match[2])}")
    return join_alternatives(*patterns)
