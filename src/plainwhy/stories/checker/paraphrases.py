"""Decide whether a sentence rewords planned sentences, by matching it against patterns built from their parse trees."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

from plainwhy.data.schema import Schema
from plainwhy.files import StrictModel, read_yaml
from plainwhy.stories.catalog import Messages
from plainwhy.stories.checker.fact_patterns import (
    NEVER,
    build_condition_pattern,
    build_fact_pattern,
    escape_literal,
    join_alternatives,
    normalize_text,
)
from plainwhy.stories.checker.grammar import Node
from plainwhy.stories.checker.sentence_checks import EFFECT_GROUPS, SENTENCE_TAGS
from plainwhy.stories.checker.types import CheckInput, ParsedSentence
from plainwhy.stories.checker.value_checks import ValueChecker
from plainwhy.stories.checker.verifier import outweighs
from plainwhy.stories.english import is_plural

_NAME = re.compile(r"\{([a-z_]+)\}")
_CAPTURING_GROUP = re.compile(r"\((?!\?)")
# What may join two claims in one sentence, by their letters in `SENTENCE_TAGS`.
_CONJUNCTIONS = {
    "DF": r"[:;] |, and |,? (?=(?:mainly|chiefly|primarily|above all) because)",
    "[FRW]C": r"[:;] |,? and |, (?=which )",
    "[FRC]R": r"; |, (?:and|while) ",
    "[FRC]W": r"; |, (?:but|while|whereas|though|although) ",
}


class _Effect(StrictModel):
    verb: str
    infinitive: str
    label: str  # follows a noun: "a factor against you"
    contrast: str = NEVER  # opens a sentence: "on the positive side"


class _Paraphrases(StrictModel):
    terms: dict[str, str]
    effects: dict[str, _Effect]
    messages: Messages
    positions: dict[str, str]


@cache
def _load_paraphrases() -> _Paraphrases:
    return read_yaml(Path(__file__).with_name("paraphrases.yaml"), _Paraphrases)


def _expand_template(template: str, variables: Mapping[str, str]) -> str:
    """Return `template` as a regular expression. `variables` are final patterns, so no value is expanded."""
    terms = _load_paraphrases().terms

    def expand_name(match: re.Match[str]) -> str:
        name = match[1]
        return f"(?:{variables[name]})" if name in variables else _expand_template(terms.get(name, NEVER), variables)

    return f"(?:{_NAME.sub(expand_name, _CAPTURING_GROUP.sub('(?:', template))})"


def _require(condition: object) -> str:
    return "" if condition else NEVER


class ClaimMatcher:
    """Matches the rewordings of one planned sentence, which the strict reader has compared with the evidence."""

    def __init__(self, sentence: ParsedSentence, case: CheckInput) -> None:
        self.sentence, self.tag = sentence, SENTENCE_TAGS[sentence.node.key]
        self._case, self._vocabulary = case, case.vocabulary or Schema(features={})
        self._nodes, self._paraphrases = list(sentence.node.walk()), _load_paraphrases()
        self._pronouns = (
            {"you": "you", "your": "your"} if case.audience == "person" else {"you": "them", "your": "their"}
        )

    def matches_clause(self, clause: str) -> bool:
        """Return whether `clause`, normalized and without a final period, states this claim and nothing else."""
        planned = normalize_text(self.sentence.text).removesuffix(".")
        return clause[:1].upper() + clause[1:] == planned or bool(self._pattern.fullmatch(clause))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        root = self.sentence.node
        variables = self._pronouns | self._build_conditions()
        variables |= {slot: self._build_node_pattern(child) for slot, child in root.children.items()}
        variables["reason"] = variables.get("reason") or variables.get("last_reason", NEVER)
        variables |= self._build_effects()  # these replace the pattern of the child "effect"
        changes = [
            join_alternatives(*map(build_condition_pattern, self._list_wordings(node)))
            for node in self._nodes
            if node.group == "change"
        ]
        variables["conditions"] = "(?:,| and|, and) ".join(changes) or NEVER
        feature = self.sentence.referent and self._vocabulary.features.get(self.sentence.referent.feature)
        variables["referent"] = escape_literal(feature.name) if feature else NEVER
        templates = self._paraphrases.messages["sentence"].get(root.key, ())
        return re.compile(_expand_template(join_alternatives(*templates), variables), re.IGNORECASE)

    def _build_conditions(self) -> dict[str, str]:
        case, names = self._case, {statement.feature for statement in self.sentence.statements}
        items = [item for item in case.contributions if item.feature in names]
        is_largest = items and all(other is items[0] or outweighs(items[0], other) for other in case.contributions)
        verdict = self._vocabulary.voice.verdicts.get(str(case.decision))
        return {
            "if_further": _require(self.tag not in "FW"),  # an earlier reason went the same way
            "if_largest": _require(is_largest),
            "if_welcome": _require(verdict and verdict.welcome),
            "if_unwelcome": _require(verdict and not verdict.welcome),
        }

    def _find_effect(self) -> Node | None:
        """Return the claim's effect. "Another reason is" states none, so there it comes from the verified sign."""
        values = ValueChecker(self._vocabulary, self._case.language)
        signs = {statement.sign for statement in self.sentence.statements}
        stated = [node for node in self._nodes if node.group in EFFECT_GROUPS]
        implied = [Node("effect", key, "", {}) for key in ("for", "against", "raised", "lowered")]
        return next(
            iter(stated + [node for node in implied if {values.get_effect_sign(node, self._case)} == signs]), None
        )

    def _build_effects(self) -> dict[str, str]:
        if not (node := self._find_effect()):
            return {}
        effect = self._paraphrases.effects[node.key]
        variables = self._pronouns | {slot: escape_literal(child.text) for slot, child in node.children.items()}
        degrees = {"effect": "", "effect_most": " (the )?most( heavily| strongly)?", "effect_slightly": " {slightly}"}
        templates = {name: effect.verb.replace("{degree}", degree) for name, degree in degrees.items()}
        templates |= {"infinitive": effect.infinitive, "effect_label": effect.label, "contrast_label": effect.contrast}
        return {name: _expand_template(template, variables) for name, template in templates.items()}

    def _list_wordings(self, node: Node) -> list[Node]:
        """Return a fact or a change, and for a phrase with a number also its plain form: the name and the value."""
        feature = node.payload and self._vocabulary.features[node.payload.feature]
        if not (feature and "value" in node.children and node["value"].key in ("exact", "rounded")):
            return [node]
        children = {"name": Node("name", "own", feature.name, {}), "value": node["value"]}
        text = f"{feature.name} {'are' if is_plural(feature.name) else 'is'} {node['value'].text}"
        return [node, Node(node.group, "plain", text, children)]

    def _build_node_pattern(self, node: Node) -> str:
        if node.group in ("reason", "last_reason"):
            return self._build_reason_pattern(node)
        templates = self._paraphrases.messages.get(node.group, {}).get(node.key, ())
        variables = self._pronouns | {slot: self._build_node_pattern(child) for slot, child in node.children.items()}
        return join_alternatives(escape_literal(node.text), *(_expand_template(item, variables) for item in templates))

    def _build_reason_pattern(self, node: Node) -> str:
        """Return the pattern of a fact, with its position and its weight next to it."""
        wordings = self._list_wordings(node["fact"])
        fact = join_alternatives(*(build_fact_pattern(item, allows_also=self.tag == "R") for item in wordings))
        weight = escape_literal(node["weight"].text)
        key = (node.children.get("aside") or node["tail"]).key
        if key == "none":
            return fact + weight
        position = _expand_template(self._paraphrases.positions.get(key, NEVER), {})
        aside = rf"(?: \({position}\)|,(?: (?:which|and that))?(?: is| was)? {position},?)"
        return join_alternatives(fact + aside, *(build_fact_pattern(item, position) for item in wordings)) + weight


def matches_claims(sentence: str, claims: Sequence[ClaimMatcher]) -> bool:
    """Return whether `sentence` states exactly `claims`, in order, each in a clause of its own."""
    text = normalize_text(sentence).strip()
    return text.endswith(".") and _matches_clauses(text[:-1], claims)


def _matches_clauses(text: str, claims: Sequence[ClaimMatcher]) -> bool:
    first, *rest = claims
    if not rest:
        return first.matches_clause(text)
    return any(
        first.matches_clause(text[: match.start()]) and _matches_clauses(text[match.end() :], rest)
        for tags, conjunction in _CONJUNCTIONS.items()
        if re.fullmatch(tags, first.tag + rest[0].tag)
        for match in re.finditer(conjunction, text)
    )
