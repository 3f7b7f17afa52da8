"""Parse the labelled stories in corpus/, whose README has the notation. As a script, validate the given files."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from more_itertools import partition

from plainwhy.stories.checker.prose.classes import get_negation_sign
from plainwhy.stories.checker.prose.labels import EFFECTS
from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.text import strip_markup

DIRECTORY = Path(__file__).with_name("corpus")
_MARKUP = re.compile(r"<<(?:claim|guess|if) |>>|[\[{]|\|[^|\[\]{}]+[\]}]|\^[vep]")
_NUMBER_ROLES = {"v": "value", "e": "effect", "p": "score"}
_EVIDENCE = re.compile(r'(\S+)=("[^"]*"|\S+) ([+-][\d.]+)')


@dataclass(frozen=True)
class Annotation:
    kind: str  # reason, class, modality or number
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class LabelledSentence:
    text: str
    annotations: list[Annotation]


@dataclass(frozen=True)
class LabelledStory:
    subject: str
    valence: str
    descriptions: dict[str, str]  # of every feature of the subject
    sentences: list[LabelledSentence]
    record: dict[str, Any]  # an input of `plainwhy check`


def parse_sentence(line: str) -> LabelledSentence:
    """Parse `line` without its Markdown, as the checker reads it."""
    escaped = _MARKUP.sub(lambda match: match[0].translate(str.maketrans("|*", "\0\1")), line)
    line = strip_markup(escaped).translate(str.maketrans("\0\1", "|*"))
    text, position, annotations = "", 0, []
    stack: list[tuple[str, int]] = []
    for match in _MARKUP.finditer(line):
        text, position, token = text + line[position : match.start()], match.end(), match[0]
        if token[0] == "^":
            annotations.append(Annotation("number", token[1], text.rfind(" ") + 1, len(text)))
        elif token[0] in "[{<":
            stack.append((token, len(text)))
        elif not stack or stack[-1][0][0] + token[-1] not in ("[]", "{}", "<>"):
            raise ValueError(f"{token} closes nothing")
        else:
            opening, start = stack.pop()
            kind = {"]": "reason", "}": "class", ">": "modality"}[token[-1]]
            annotations.append(Annotation(kind, opening[2:-1] if kind == "modality" else token[1:-1], start, len(text)))
    if stack:
        raise ValueError(f"{stack[-1][0]} is not closed")
    return LabelledSentence(text + line[position:], annotations)


def label_characters(sentence: LabelledSentence, valence: str) -> tuple[str, list[dict[str, str]]]:
    """Return the text, and each character's labels by label set. `valence` is that of the outcome."""
    characters = [{"role": "other", "modality": "asserted"} for _ in sentence.text]
    suffixes = [each for each in sentence.annotations if each.kind == "number"]
    for number in parse_numbers(sentence.text):
        suffix = next((each for each in suffixes if each.start < number.end and number.start < each.end), None)
        for labels in characters[number.start : number.end]:
            labels["number"] = _NUMBER_ROLES[suffix.label] if suffix else "other"
    for each in reversed(sentence.annotations):  # inner spans close first, and take precedence
        update = {"modality": each.label.replace("if", "hypothetical")} if each.kind == "modality" else {}
        if each.kind == "reason":
            role = {"~": "pronoun", "*": "summary"}.get(each.label[0], "reason")
            update = {"role": role, "effect": each.label.split()[1]}
        elif each.kind == "class":
            sign = int(each.label[1] + "1") * get_negation_sign(sentence.text[each.start : each.end])
            word_valence = valence if valence == "neutral" or sign > 0 else {"good": "bad", "bad": "good"}[valence]
            update = {"role": {"t": "target", "v": "verdict"}[each.label[0]], "valence": word_valence}
        for labels in characters[each.start : each.end]:
            labels.update(update)
    for labels in characters:
        if labels["modality"] == "hypothetical":  # a what-if states no effect of the actual value
            labels.pop("effect", None)
    return sentence.text, characters


def validate_sentence(sentence: LabelledSentence, names: set[str], contributions: dict[str, float]) -> None:
    """Raise ValueError for an unknown label, or an asserted direction that contradicts `contributions`."""
    classes = [each for each in sentence.annotations if each.kind == "class"]
    if unknown := {each.label for each in classes} - {"t+", "t-", "v+", "v-"}:
        raise ValueError(f"unknown class labels {unknown}")
    unasserted = [each for each in sentence.annotations if each.kind == "modality"]

    def is_asserted(part: Annotation) -> bool:
        return not any(span.start <= part.start < span.end for span in unasserted)

    targets = [each for each in classes if each.label[0] == "t" and is_asserted(each)]
    for reason in (each for each in sentence.annotations if each.kind == "reason"):
        features, _, effect = reason.label.partition(" ")
        if effect not in EFFECTS or not set(features.lstrip("~").split(",")) <= names | {"*", "?"}:
            raise ValueError(f"unknown feature or effect in {reason.label!r}")
        target = next((each for each in targets if each.start >= reason.end), targets[-1] if targets else None)
        contribution = contributions.get(features.lstrip("~"))
        is_checked = contribution and target and effect.startswith("target") and is_asserted(reason)
        if is_checked and (effect[-1] == target.label[-1]) != (contribution > 0):
            raise ValueError(f"{reason.label!r} with the target {target.label!r} contradicts the evidence")


def load_stories(path: Path) -> Iterator[LabelledStory]:
    header_text, *blocks = re.split(r"\n+@ ", path.read_text().strip())
    header = dict(line.split(": ", 1) for line in header_text.splitlines())
    valence = header.pop("valence")
    fields = {key: header.pop(key) for key in ("outcome", "opposite", "units") if key in header}
    errors = []
    for block in blocks:
        evidence, *lines = block.splitlines()
        score, *entries = evidence.split(" | ")
        items, sentences = [], []
        for entry in entries:
            if not (match := _EVIDENCE.fullmatch(entry)) or match[1] not in header:
                raise ValueError(f"{path.name}: cannot parse the evidence {entry!r}")
            item = {"feature": match[1], "description": header[match[1]], "value": json.loads(match[2])}
            items.append(item | {"contribution": float(match[3])})
        for line in lines:
            try:
                sentences.append(parse_sentence(line))
                validate_sentence(sentences[-1], set(header), {item["feature"]: item["contribution"] for item in items})
            except ValueError as error:
                errors.append(f"{path.name}: {error}: {line}")
        record = fields | {"story": _MARKUP.sub("", "\n".join(lines)), "contributions": items}
        record["score"] = None if score == "?" else float(score)
        yield LabelledStory(path.stem, valence, header, sentences, record)
    if errors:
        raise ValueError("\n".join(errors))


def split_stories(held_out_subjects: list[str]) -> tuple[list[LabelledStory], list[LabelledStory]]:
    """Return the corpus's training stories, and those about `held_out_subjects`."""
    stories = [story for path in sorted(DIRECTORY.glob("*.txt")) for story in load_stories(path)]
    training, validation = partition(lambda story: story.subject in held_out_subjects, stories)
    return list(training), list(validation)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        try:
            print(f"{argument}: {sum(len(story.sentences) for story in load_stories(Path(argument)))} sentences")
        except ValueError as error:
            print(error)
