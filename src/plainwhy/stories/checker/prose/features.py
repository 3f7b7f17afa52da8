"""The wordings of a record's features, and the words that a phrase shares with them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from plainwhy.data.schema import Feature
from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose.text import (
    STOP_WORDS,
    get_content_stems,
    get_content_words,
    mask_parentheses,
    split_words,
)
from plainwhy.stories.checker.types import CheckInput

# Words that occur in the description of any feature, or in any story.
_GENERIC_STEMS = get_content_stems("""
    number count level value variable feature factor binary numeric categorical one hot encoded indicator flag actual
    taken made standardised standardized percentage percent status type category amount current high higher low lower
    good bad average model prediction probability chance lack presence overall strong
    decision threshold close confidence profile risk area total other relatively above below
""")
_LEGEND_ENTRY = re.compile(r"(-?\d+)(?:\s*[:=]\s*| [-–] (?=[^\d\s]))((?:[^,;()](?!(?:or|to) \d+\s*[-:=]))+)")
_PLACEHOLDER = re.compile(r"\{value\}")
_MAX_WORDS = 40  # bounds the words that are embedded for one feature


@dataclass(frozen=True)
class FeatureEntry:
    item: Contribution
    titles: list[str]
    statement: str  # the title with the feature's own value
    words: list[str]  # of the titles and the feature's own value
    title_stems: list[set[str]]
    own_stems: set[str]  # of the feature's own value
    stems: set[str]  # of the titles and of every level
    long_labels: list[str]  # in lowercase, shortest first


def parse_legend(item: Contribution) -> dict[float, str]:
    """Return the codes that the description spells out, as in "(0: no, 1: yes)"."""
    return {float(code): label.strip() for code, label in _LEGEND_ENTRY.findall(item.description)}


def get_title(item: Contribution) -> str:
    """Return the description without parentheses, or else the feature's name in words."""
    return " ".join(mask_parentheses(item.description).split()).strip(".") or _spell_name(item)


def _spell_name(item: Contribution) -> str:
    return " ".join(word.text for word in split_words(item.feature))


def list_labels(item: Contribution, feature: Feature | None) -> tuple[list[str], list[str]]:
    """Return the wordings of the feature's own value, and those of its other levels."""
    own = [text for text in (item.label, item.value) if isinstance(text, str)]
    others: list[str] = []
    for code, label in parse_legend(item).items():
        (own if code == item.value else others).append(label)
    for level in feature.levels if feature else ():
        wordings = (level.label or str(level.value), level.says, level.phrase)
        (own if level.value == item.value else others).extend(filter(None, wordings))
    return own, others


class FeatureIndex:
    """The features of one record, largest first."""

    def __init__(self, case: CheckInput, outcome_stems: set[str]) -> None:
        self.schema = case.vocabulary.features if case.vocabulary else {}
        self.ranked = sorted(case.contributions, key=lambda item: -abs(item.contribution))
        self.entries = list(map(self._build_entry, self.ranked))
        self._frequencies = Counter(stem for entry in self.entries for stem in entry.stems)
        # A word such as "customer" describes many features, so it identifies none.
        common_stems = {stem for stem, count in self._frequencies.items() if count > max(3, len(self.ranked) / 3)}
        self._weak_stems = _GENERIC_STEMS | common_stems | outcome_stems

    def _build_entry(self, item: Contribution) -> FeatureEntry:
        feature = self.schema.get(item.feature)
        own, others = list_labels(item, feature)
        titles = [get_title(item), _spell_name(item)]
        if feature:
            titles += [feature.description, _PLACEHOLDER.sub("", feature.says)]
            titles += [level.says for level in feature.levels if level.value == item.value]
        stems = get_content_stems(" ".join([*titles, *own, *others]))
        title_stems = list(filter(None, map(get_content_stems, titles)))
        titles = list(filter(None, titles)) or [item.feature]
        words = get_content_words(" ".join([*titles, *own]))[:_MAX_WORDS] or titles[:1]
        statement = f"{titles[0]}: {own[-1]}" if own else item.description or titles[0]
        own_stems = get_content_stems(" ".join(own))
        long_labels = sorted((label.lower() for label in own + others if len(label.split()) > 2), key=len)
        return FeatureEntry(item, titles, statement, words, title_stems, own_stems, stems, long_labels)

    def _sum_weights(self, stems: set[str]) -> float:
        return sum((0.15 if stem in self._weak_stems else 1) / max(1, self._frequencies[stem]) ** 0.5 for stem in stems)

    def measure_overlaps(self, phrase: str) -> list[tuple[float, ...]]:
        """Return measures from 0 to 1 of the words that `phrase` shares with each feature."""
        stems = get_content_stems(phrase)
        return [self._measure_overlap(phrase, stems, entry) for entry in self.entries]

    def _measure_overlap(self, phrase: str, stems: set[str], entry: FeatureEntry) -> tuple[float, ...]:
        shared, has_identifier = stems & entry.stems, _contains_identifier(phrase, entry.item.feature)
        if not (shared or has_identifier):
            return (0, 0, 0, 0, 0, 0)
        recalls = [self._sum_weights(title & stems) / self._sum_weights(title) for title in entry.title_stems]
        return (
            has_identifier or bool(shared - self._weak_stems) or 1 in recalls,
            has_identifier,
            max(recalls, default=0),
            self._sum_weights(shared) / (self._sum_weights(stems) or 1),
            len(stems & entry.own_stems) / max(1, len(entry.own_stems)),
            min(self._sum_weights(shared), 3) / 3,
        )

    def find_quoted_level(self, text: str, start: int, end: int) -> Contribution | None:
        """Return the one feature whose level, of three words or more, is quoted over the range `start` to `end`."""
        lengths = {
            index: len(wording)
            for index, entry in enumerate(self.entries)
            for wording in entry.long_labels
            if wording in text[max(0, start - len(wording) + 1) : end + len(wording) - 1].lower()
        }
        longest = [index for index, length in lengths.items() if length == max(lengths.values())]
        return self.entries[longest[0]].item if len(longest) == 1 else None

    def is_specific(self, phrase: str) -> bool:
        return bool(get_content_stems(phrase) - self._weak_stems)

    def find_titles(self, text: str) -> Iterator[tuple[Contribution, int, int]]:
        """Yield each feature whose whole name or description occurs in `text`, with its character range."""
        words = [word for word in split_words(text) if word.text not in STOP_WORDS]
        stems = {word.stem for word in words}
        for entry in self.entries:
            for title in entry.title_stems:
                required = title - self._weak_stems
                for index in range(len(words) if required and required <= stems else 0):
                    window = words[index : index + len(required)]
                    if {word.stem for word in window} == required:
                        yield entry.item, window[0].start, window[-1].end


def _contains_identifier(phrase: str, name: str) -> bool:
    """Return whether `phrase` has the column name `name`, either quoted or with a digit or an underscore."""
    if not name or name not in phrase:
        return False
    source = re.escape(name)
    return bool(re.search(rf"(?<!\w){source}(?!\w)" if re.search(r"[\d_]", name) else rf"[\"']{source}[\"']", phrase))
