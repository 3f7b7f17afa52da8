"""Reduce a data dictionary's description to a noun phrase and a unit."""

import re

PERSON = (
    r"(?:applicant|borrower|customer|client|patient|employee|student|person"
    r"|individual|passenger|policyholder|guest|driver|respondent|candidate)"
)
TIME_UNIT = "(?:years|months|weeks|days|hours|minutes|seconds)"
# What cannot follow "your": a question, a clause, an activity, or a sentence with its own punctuation.
_CLAUSE = re.compile(
    r"^(?:\d+|[\"'].*?[\"']),? |\bif\b"
    r"|^(?:with|(?:indicat|show|specif|represent|denot|describ|record|measur|refer)\w*s|\w{2,}ing (?:out|to|up))\b"
    r"|^(?:is|are|was|were|has|have|had|does|did|do|this|it|wh(?:at|en|ich|o|ere))\b|\b(?:whether|how)\b|[?:<>]|,.*,",
    re.I,
)
_CURRENCY_NAMES = {"€": "|euros?|EUR", "$": "|(?:US )?dollars|USD", "£": "|pounds|GBP"}
_NOTE = (
    r"numeric(?:al)?|categorical|binary|nominal|ordinal|continuous|discrete|integer|boolean|e\.g|for example|such as"
)
_MULTIPLIER = re.compile(
    r"\b(?:in )?(?:tens of |hundreds of )?(?:(?:hundred|thousand|million|billion)s|1,?000s|logarithm|log scale)\b"
    r"(?: of [\w ]+)?",
    re.I,
)
_SCALE = re.compile(
    r"\b(?:from(?= \d - [a-z])|scale(?: of| from)?) (\d)\b[^\d;]*?(?: to |[-–])(\d{1,2})\b(?![.,]\d)", re.I
)


def to_noun_phrase(text: str, *, is_yes_or_no: bool) -> str:
    """Return the description in the form that follows "your", or "" if there is none."""
    # Keep the first sentence or clause, without an aside between commas.
    text = re.split(r"(?:(?<=[a-z]{4})|(?<=\)))\. +(?=[A-Z])|; (?![^(]*\))", text)[0]
    text = re.sub(r", (?:an?|the|which|i\.e\.|e\.g\.) [^,()]*(?:,|$)", "", text)
    text = re.sub(rf"\s*\((?:{_NOTE})\b[^()]*\)", "", text, flags=re.I)
    text = re.sub(r"(?i)^(?:no\.?|num\.?|#) of ", "Number of ", re.sub(r",? if any\b", "", text))
    text = re.sub(r"(?<=^Number of )[A-Z][a-z]+$", lambda match: match[0].lower(), text)
    # Drop a note on the type, such as "(numeric: from 1 to 5)", and what introduced a list of codes.
    text = re.sub(r"\s*\((?:[\w ]*:.*|[^()]*$)", "", text)
    text = re.sub(r" \(\d+ ?(?:-|–|to) ?\d+\)| or not\b", "", re.sub(r"^\(([^()]*)\)\s*$", r"\1", text))
    text = re.sub(rf"\bthis ({PERSON})\b", r"the \1", text)
    text = re.sub(r"\b(where|with|coded)\s*$", "", text).strip(" .,;:-–")
    text = re.sub(r"^(?:flag|indicator) (?:for |of )?(?:if|whether|that) ", "whether ", text, flags=re.I)
    if text and (is_yes_or_no or _CLAUSE.search(text)):  # such a column is often described by a statement
        return f"entry for “{lowercase_first(text.replace('“', '').replace('”', ''))}”"
    text = re.sub(
        rf"^(?:(?:the )?{PERSON}(?:['’]s | (?=total |age|gender))|(?:the|an?|your) )"
        rf"| of (?:the )?{PERSON}(?=$| \(| in )|(?<!number)(?<!count) of the {PERSON}s(?=$| \()"
        rf"|(?<=ed|en) by the {PERSON}\b(?!['’])",
        "",
        text,
        flags=re.I,
    )
    return lowercase_first(text)


def unquote_description(description: str) -> str:
    """Return the clause that `to_noun_phrase` quoted, or any other description unchanged."""
    return re.sub("^entry for “(.*)”$", r"\1", description)


def _separate_unit(description: str, unit: str) -> tuple[str, str]:
    """Return the description and the unit, so that a story states the unit once."""
    units = (re.escape(unit) + _CURRENCY_NAMES.get(unit, "")) if unit else TIME_UNIT
    if match := re.fullmatch(rf"(.+?),? (?:in ({units})|\((?:in )?({units})\))", description, flags=re.I):
        return match[1], unit or (match[2] or match[3]).lower()
    if match := re.fullmatch(rf"(?:number of )?({TIME_UNIT})( (?:at|in|with|since|between|until) .+)", description):
        return f"time{match[2]}", unit or match[1]
    return description, "" if unit and re.match(rf"(number of )?([\w-]+ )*?(?:{units})\b", description) else unit


def lowercase_first(text: str) -> str:
    """Lowercase a first word that is capitalized only because it starts the text."""
    return text[0].lower() + text[1:] if re.match(r"(?:[^\W\d][a-zà-ÿ]+\b|A(?= ))(?! [A-Z][a-z])", text) else text


def add_unit(description: str, text: str, unit: str, *, is_unit_fixed: bool) -> tuple[str, str]:
    """Return a number's description and unit, with any scale or multiplier that only the whole `text` states."""
    if not is_unit_fixed:
        description, unit = _separate_unit(description, unit)
    if not unit and (scale := _SCALE.search(text)) and not _SCALE.search(description):
        unit = f"on a scale of {scale[1]} to {scale[2]}"
    if (multiplier := _MULTIPLIER.search(text)) and not _MULTIPLIER.search(f"{description} in {unit}"):
        description = f"{description} ({multiplier[0].strip()})".lstrip()
    return description, unit


def to_past_predicate(label: str) -> str:
    """Return an outcome's label as what people did: "customer churned" becomes "churned". Any other is quoted."""
    predicate = re.sub(rf"^(?:the )?{PERSON} ", "", lowercase_first(label.translate(str.maketrans("{}", "()"))))
    is_verb_phrase = re.fullmatch(
        r"(?:\w+ed|had|(?:re)?paid|left|did not \w+)(?: (?:an?|the|their|trouble|as) [\w ]+)?", predicate
    )
    return predicate if is_verb_phrase and " or " not in predicate else f"had the outcome “{predicate}”"
