"""The names under which a page shows a model's classes."""

from collections import Counter
from typing import NamedTuple

from plainwhy.data.schema import Schema, Voice
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.vocabulary import build_vocabulary


class ClassLabels(NamedTuple):
    """Labels by class. A true outcome has its own, since someone who "had trouble repaying" was not "declined"."""

    decisions: dict[str, str]
    truths: dict[str, str]

    def format_decision(self, name: object) -> str:
        return self.decisions.get(str(name), str(name))

    def format_truth(self, name: object) -> str:
        return self.truths.get(str(name), str(name))


def build_class_labels(voice: Voice) -> ClassLabels:
    voice = build_vocabulary(Schema(voice=voice, features={}), SOURCE_LANGUAGE).voice
    # A vocabulary falls back to the verdict's whole sentence, which cannot serve as a name.
    sentences = {verdict.says for verdict in voice.verdicts.values()}
    labels = {name: label for name, label in voice.map_class_labels().items() if label not in sentences}
    label_counts = Counter(labels.values())
    decisions = {name: label if label_counts[label] == 1 else f"{label} ({name})" for name, label in labels.items()}
    truths = {
        name: f"{name}, which calls for {label}" if name in voice.verdicts and name != label else decisions[name]
        for name, label in labels.items()
    }
    observed = {name: verdict.observed for name, verdict in voice.verdicts.items() if verdict.observed}
    return ClassLabels(decisions, truths | voice.outcomes | observed)
