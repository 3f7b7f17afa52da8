"""Aggregate statistics of a batch of explanations."""

from array import array
from collections import Counter, defaultdict
from collections.abc import MutableSequence
from dataclasses import dataclass, field
from itertools import islice
from math import floor
from operator import add
from typing import NamedTuple

from plainwhy.data.formatting import round_to_125
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.margins import get_side

_BIN_COUNT = 20
_MAX_LISTED_SOURCES = 5


class FeatureImportance(NamedTuple):
    feature: str
    description: str
    mean_abs_contribution: float
    top_reason_share: float


class FeatureEffect(NamedTuple):
    """A feature's mean contribution over a group's rows, split by sign so that opposite effects do not cancel."""

    feature: str
    mean_positive: float
    mean_negative: float  # a magnitude
    top_reason_share: float


class HistogramBin(NamedTuple):
    low: float
    high: float
    rows: int


def get_top_reason(explanation: Explanation) -> str | None:
    """Return the story's first reason or, if there is none, the largest contribution that supports the decision."""
    for sentence in explanation.sentences:
        if sentence.role == "reason" and sentence.features:
            # One sentence can give two reasons, in either order.
            ranked_features = (item.feature for item in explanation.contributions if item.feature in sentence.features)
            return next(ranked_features, sentence.features[0])
    side = get_side(explanation)
    return next((item.feature for item in explanation.contributions if item.contribution * side > 0), None)


@dataclass
class DecisionGroup:
    """The rows with one decision or, for a regression, on one side of the baseline."""

    decision: str | None
    outcome: str
    side: int  # the sign of the contributions that support the decision
    row_count: int = 0
    sums: dict[str, list[float]] = field(default_factory=lambda: defaultdict(lambda: [0.0, 0.0]))  # positive, negative
    top_reasons: Counter[str | None] = field(default_factory=Counter)

    def add(self, explanation: Explanation) -> None:
        self.row_count += 1
        self.top_reasons[get_top_reason(explanation)] += 1
        for item in explanation.contributions:
            self.sums[item.feature][item.contribution < 0] += abs(item.contribution)

    def merge(self, other: "DecisionGroup") -> None:
        self.row_count += other.row_count
        self.top_reasons += other.top_reasons
        for feature, sums in other.sums.items():
            self.sums[feature] = list(map(add, self.sums.get(feature, (0, 0)), sums))

    @property
    def effects(self) -> list[FeatureEffect]:
        """The features' effects, the strongest support for the decision first."""
        return [
            FeatureEffect(feature, *(total / self.row_count for total in (*sums, self.top_reasons[feature])))
            for feature, sums in sorted(self.sums.items(), key=lambda pair: -pair[1][self.side < 0])
        ]


@dataclass
class BatchSummary:
    first: Explanation | None = None
    scores: MutableSequence[float] = field(default_factory=lambda: array("d"))
    decisions: Counter[str] = field(default_factory=Counter)
    outcomes: set[str] = field(default_factory=set)
    searched: int = 0  # number of rows for which a counterfactual was searched
    compared: int = 0  # number of rows with a recorded result
    found: int = 0  # number of rows with a counterfactual
    descriptions: dict[str, str] = field(default_factory=dict)
    top_reasons: Counter[str | None] = field(default_factory=Counter)
    groups: dict[tuple[str | None, str, int], DecisionGroup] = field(default_factory=dict)
    provenance: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, explanation: Explanation) -> None:
        self.first = self.first or explanation
        self.scores.append(explanation.score)
        self.outcomes.add(explanation.outcome)
        if explanation.units != "target":
            self.decisions[str(explanation.decision)] += 1
        self.searched += explanation.searched or bool(explanation.counterfactuals)
        self.compared += explanation.recorded is not None
        self.found += bool(explanation.counterfactuals)
        self.top_reasons[get_top_reason(explanation)] += 1
        decision = None if explanation.units == "target" else str(explanation.decision)
        group_key = (decision, explanation.outcome, get_side(explanation))
        if group_key not in self.groups:
            self.groups[group_key] = DecisionGroup(*group_key)
        self.groups[group_key].add(explanation)
        self.descriptions |= {item.feature: item.description or item.feature for item in explanation.contributions}
        sources = {"writer": explanation.writer, "method": explanation.method} | explanation.provenance
        for name, source in sources.items():
            self.provenance[name][source] = None

    def merge(self, other: "BatchSummary") -> None:
        """Add the rows of `other`, which follow this summary's."""
        self.first = self.first or other.first
        self.scores += other.scores
        self.decisions += other.decisions
        self.outcomes |= other.outcomes
        self.searched += other.searched
        self.compared += other.compared
        self.found += other.found
        self.descriptions |= other.descriptions
        self.top_reasons += other.top_reasons
        for key, group in other.groups.items():
            self.groups.setdefault(key, DecisionGroup(*key)).merge(group)
        for name, sources in other.provenance.items():
            self.provenance[name] = dict(islice((self.provenance[name] | sources).items(), _MAX_LISTED_SOURCES + 1))

    @property
    def ranked_groups(self) -> list[DecisionGroup]:
        """The decision groups: those that were given the outcome first, and then the largest."""
        return sorted(self.groups.values(), key=lambda group: (-group.side, -group.row_count))

    @property
    def found_share(self) -> float | None:
        return self.found / self.searched if self.searched else None

    @property
    def sources(self) -> dict[str, list[str]]:
        """The provenance entries that take few values. Entries that vary by row are shown with each row instead."""
        return {name: list(values) for name, values in self.provenance.items() if len(values) <= _MAX_LISTED_SOURCES}

    @property
    def importances(self) -> list[FeatureImportance]:
        row_count, weights = len(self.scores), dict.fromkeys(self.descriptions, 0.0)
        for group in self.groups.values():
            for feature, sums in group.sums.items():
                weights[feature] += sum(sums)
        return [
            FeatureImportance(
                feature, self.descriptions[feature], weight / row_count, self.top_reasons[feature] / row_count
            )
            for feature, weight in sorted(weights.items(), key=lambda pair: -pair[1])
        ]

    @property
    def histogram(self) -> list[HistogramBin]:
        """The score histogram. Edges are round and bins have a minimum width, so that no bin reveals one score."""
        if self.first is None:
            return []
        if self.first.units == "target":
            low, high = min(self.scores), max(self.scores)
            width = round_to_125(max(high - low, abs(high) / 10) / _BIN_COUNT or 1, up=True)
            counts = Counter(_get_bin_index(score, width) for score in self.scores)
            bin_indices = range(min(counts), max(counts) + 1)
        else:
            width = 1 / _BIN_COUNT
            counts = Counter(min(_get_bin_index(score, width), _BIN_COUNT - 1) for score in self.scores)
            bin_indices = range(_BIN_COUNT)
        return [
            HistogramBin(float(f"{index * width:.12g}"), float(f"{(index + 1) * width:.12g}"), counts[index])
            for index in bin_indices
        ]


def _get_bin_index(score: float, width: float) -> int:
    return floor(round(score / width, 9))  # 0.3 / 0.05 is 5.999... in floating point
