"""Generate labelled training sentences from the YAML files in this directory."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import yaml

from plainwhy.stories.checker.prose.labels import FRAMES, MODALITIES, ROLES, SUBJECT_ROLES, VALENCES

DIRECTORY = Path(__file__).parent
TENSES = ("base", "present", "past", "participle", "ing")
_TOKEN = re.compile(r"\{\w+\}|[\[\]<>|]|#\w+|@[a-z]+[+-]?|\^[a-z]+|[^\[\]<>|{#@^]+")
_WEIGHT = re.compile(r"(?:([\d.]+)\* )?(.*)")
_IRREGULAR_VERBS = """
    be:was:been have:had do:did:done go:went:gone make:made take:took:taken give:gave:given bring:brought keep:kept
    hold:held lead:led drive:drove:driven speak:spoke:spoken stand:stood come:came:come run:ran:run cut:cut put:put
    let:let hurt:hurt cost:cost offset:offset rise:rose:risen fall:fell:fallen see:saw:seen swing:swung sink:sank:sunk
    pay:paid spend:spent lose:lost win:won sit:sat choose:chose:chosen drink:drank:drunk leave:left mean:meant
    override:overrode:overridden overcome:overcame:overcome show:showed:shown
    become:became:become
"""
_PAST_FORMS = {verb: forms for verb, *forms in (entry.split(":") for entry in _IRREGULAR_VERBS.split())}
_DOUBLING_VERBS = {
    "win",
    "quit",
    "drop",
    "get",
    "cut",
    "put",
    "let",
    "run",
    "sit",
    "tip",
    "trim",
    "drag",
    "offset",
    "stem",
}


@dataclass(frozen=True)
class Context:
    """The labels that a piece of text inherits from the rules around it."""

    tense: str
    clause: int = 0
    role: str = "other"
    valence: str | None = None
    modality: str = "asserted"
    polarity: int = 1
    is_muted: bool = False


@dataclass
class Example:
    characters: list[tuple[str, Context]] = field(default_factory=list)
    effects: dict[int, str] = field(default_factory=dict)  # by clause number
    polarities: dict[int, int] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(character for character, _ in self.characters)


@dataclass
class Node:
    kind: str  # text, verb, effect, rule, choice or polarity
    value: str = ""
    options: list[list["Node"]] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)


def inflect_verb(verb: str, tense: str) -> str:
    stem = verb + verb[-1] if verb in _DOUBLING_VERBS else verb
    if tense == "base":
        return verb
    if tense == "ing":
        return {"be": "being", "see": "seeing", "die": "dying"}.get(verb, stem.removesuffix("e") + "ing")
    stem, verb_stem = (re.sub(r"(?<=[^aeou])y$", "ie", form) for form in (stem, verb))
    if tense == "present":
        return {"be": "is", "have": "has"}.get(verb, verb_stem + ("es" if re.search(r"(s|sh|ch|o)$", verb) else "s"))
    return _PAST_FORMS.get(verb, [stem.removesuffix("e") + "ed"])[0 if tense == "past" else -1]


def parse_options(tokens: Iterator[str]) -> list[list[Node]]:
    """Parse the alternatives up to the next closing bracket."""
    options: list[list[Node]] = [[]]
    for token in tokens:
        if token in "]>":
            break
        if token == "|":
            options.append([])
        elif token in "[<":
            options[-1].append(Node("choice" if token == "[" else "polarity", options=parse_options(tokens)))
        elif token[0] == "#":
            options[-1][-1].modifiers.append(token[1:])
        elif kind := {"{": "rule", "@": "effect", "^": "verb"}.get(token[0]):
            options[-1].append(Node(kind, token[1:].rstrip("}")))
        else:
            options[-1].append(Node("text", token))
    return options


@cache
def load_rules() -> dict[str, tuple[list[list[Node]], list[float]]]:
    """Return each rule's alternatives and their weights."""
    rules = {}
    for file_name, separator in (("grammar.yaml", "\n"), ("constructions.yaml", "\n"), ("vocabulary.yaml", ", ")):
        for name, source in yaml.safe_load((DIRECTORY / file_name).read_text()).items():
            entries = _WEIGHT.findall("\n".join(source.strip().split(separator)))
            entries = [(float(weight or 1), line) for weight, line in entries if line]
            rules[name] = (
                [parse_options(iter(_TOKEN.findall(line)))[0] for _, line in entries],
                [weight for weight, _ in entries],
            )
    return rules


def apply_modifier(modifier: str, context: Context, example: Example, rng: random.Random) -> Context:
    if modifier.isdigit():
        polarity = example.polarities.setdefault(int(modifier), rng.choice((1, -1)))
        return replace(context, clause=int(modifier), polarity=polarity)
    for name, values in (("role", ROLES), ("valence", VALENCES), ("modality", MODALITIES), ("tense", TENSES)):
        if modifier in values:
            # A general statement inside speculation or a what-if keeps the outer modality.
            is_nested = name == "modality" and context.modality in ("guess", "hypothetical")
            return context if is_nested else replace(context, **{name: modifier})
    if modifier == "mute":
        return replace(context, is_muted=True)
    return replace(context, polarity={"flip": -context.polarity, "random": rng.choice((1, -1))}[modifier])


def expand_nodes(nodes: list[Node], parent: Context, example: Example, rng: random.Random) -> None:
    for node in nodes:
        context = parent
        for modifier in node.modifiers:
            context = apply_modifier(modifier, context, example, rng)
        if node.kind == "rule":
            expand_nodes(rng.choices(*load_rules()[node.value])[0], context, example, rng)
        elif node.kind == "choice":
            expand_nodes(rng.choice(node.options), context, example, rng)
        elif node.kind == "polarity":
            expand_nodes(node.options[context.polarity < 0], context, example, rng)
        elif node.kind == "effect":
            if not context.is_muted:
                suffix = ("+" if context.polarity > 0 else "-") if node.value in FRAMES else ""
                example.effects[context.clause] = node.value + suffix
        else:
            text = inflect_verb(node.value, context.tense) if node.kind == "verb" else node.value
            example.characters += [(character, context) for character in text]


def generate_sentence(rule: str, seed: int) -> tuple[str, list[dict[str, str]]]:
    """Return a sentence, and each character's labels by label set."""
    rng, example = random.Random(seed), Example()
    expand_nodes([Node("rule", rule)], Context(rng.choice(("past", "past", "present"))), example, rng)
    for pattern, replacement in (
        (r"(?<=\ba) (?=[aeio]|un|up)", "n "),
        (r"[, ]+(?=[,.;])|(?<=[ —]) |—(?=[,.])", ""),
        (r"(?:(?<=\byou )|(?<=\bthey ))was\b", "were"),
        (r"(?:(?<=\byou )|(?<=\bthey ))is\b", "are"),
        (r"(?:(?<=\byou )|(?<=\bthey ))has\b", "have"),
    ):
        for match in reversed(list(re.finditer(pattern, example.text))):
            context = example.characters[match.start()][1]
            example.characters[match.start() : match.end()] = [(character, context) for character in replacement]
    characters = []
    for _, context in example.characters:
        characters.append(labels := {"role": context.role, "modality": context.modality})
        if context.role in SUBJECT_ROLES:
            labels["effect"] = example.effects.get(context.clause, "described")
        if context.valence:
            labels["valence"] = context.valence
    return example.text[0].upper() + example.text[1:], characters
