"""Link each reason or pronoun of a story to the features that it refers to. The linker never sees a sign."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose import models
from plainwhy.stories.checker.prose.features import FeatureEntry, FeatureIndex
from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.text import compile_pattern, get_content_stems, get_content_words, is_summary

_PLURAL = compile_pattern(r"\b(?:these|those|both|they|them|their|all|each|neither|two|three|and)\b")
_DEMONSTRATIVE = compile_pattern(r"(?:this|these|that|those|such)\b")
_LEADING_COUNT = 14  # the largest features are always candidates
_MAX_CANDIDATES = 32


@dataclass(frozen=True)
class Reference:
    """A phrase that the tagger marked as a reason, a pronoun or a summary."""

    sentence_index: int
    sentence: str
    start: int
    end: int
    role: str
    is_asserted: bool
    is_described: bool  # no effect is stated

    @property
    def phrase(self) -> str:
        return self.sentence[self.start : self.end]


@dataclass(frozen=True)
class Link:
    item: Contribution
    probability: float
    shares_words: bool


def link_references(references: Sequence[Reference], features: FeatureIndex) -> list[list[Link]]:
    """Return each reference's links to every candidate feature, most probable first."""
    if not references or not features.entries:
        return [[] for _ in references]
    import torch

    from plainwhy.stories.checker.prose.network import LinkerNetwork, load_network

    candidates, inputs = build_inputs(references, features)
    probabilities = load_network(LinkerNetwork)(torch.from_numpy(inputs)).sigmoid().tolist()
    all_links = []
    for reference, row, shares_words in zip(references, probabilities, (inputs[..., 0] > 0).tolist(), strict=True):
        quoted = features.find_quoted_level(reference.sentence, reference.start, reference.end)
        links = [Link(quoted, 1, shares_words=True)] if quoted else map(Link, candidates, row, shares_words)
        all_links.append(sorted(links, key=lambda link: -link.probability))
    return all_links


def build_inputs(references: Sequence[Reference], features: FeatureIndex) -> tuple[list[Contribution], np.ndarray]:
    """Return the candidates, and the network's input with the shape (references, candidates, measures)."""
    phrases = [reference.phrase for reference in references]
    overlaps = np.array([features.measure_overlaps(phrase) for phrase in phrases])
    best_overlaps = overlaps.sum(axis=2).max(axis=0)
    ranks = [rank for rank, overlap in enumerate(best_overlaps) if rank < _LEADING_COUNT or overlap]
    ranks = sorted(ranks, key=lambda rank: (rank >= _LEADING_COUNT, -best_overlaps[rank]))[:_MAX_CANDIDATES]
    entries = [features.entries[rank] for rank in ranks]
    shape = (len(references), len(entries))
    contexts = np.array([_measure_context(references, index) for index in range(len(references))])
    measures = [
        overlaps[:, ranks],
        _measure_similarities(phrases, entries),
        np.array([_measure_numbers(reference, entries) for reference in references]),
        np.broadcast_to([(1 / (1 + rank), 1 / (1 + (rank / 5) ** 4)) for rank in ranks], (*shape, 2)),
        np.repeat(contexts[:, None], len(entries), axis=1),
    ]
    return [entry.item for entry in entries], np.concatenate(measures, axis=2, dtype=np.float32)


def _measure_similarities(phrases: list[str], entries: list[FeatureEntry]) -> np.ndarray:
    """Return the cosine similarities of whole texts and of single words, for each phrase and feature."""
    word_lists = [get_content_words(phrase) or [phrase] for phrase in phrases]
    queries = sorted({*phrases, *(" ".join(words) for words in word_lists)}.union(*word_lists))
    keys = sorted({text for entry in entries for text in (*entry.titles, *entry.words, entry.statement)})
    cosines = models.embed_texts(queries) @ models.embed_texts(keys).T
    rows, columns = ({text: index for index, text in enumerate(texts)} for texts in (queries, keys))
    measures = []
    for phrase, words in zip(phrases, word_lists, strict=True):
        by_phrase, by_word = cosines[[rows[phrase], rows[" ".join(words)]]], cosines[[rows[word] for word in words]]
        for entry in entries:
            pairs = by_word[:, [columns[word] for word in entry.words]]
            measures.append(
                [
                    *by_phrase[:, [columns[title] for title in entry.titles]].max(axis=1),
                    by_phrase[0, columns[entry.statement]],
                    pairs.max(),
                    pairs.max(axis=0).mean(),
                    pairs.max(axis=1).mean(),
                ]
            )
    return np.reshape(measures, (len(phrases), len(entries), -1))


def _measure_numbers(reference: Reference, entries: list[FeatureEntry]) -> list[list[bool]]:
    """Return whether each feature's value or effect size is in the phrase, follows it, or is elsewhere nearby."""
    numbers = [each for each in parse_numbers(reference.sentence) if each.value not in (0, 1) and not each.bound]
    inside = [each for each in numbers if reference.start <= each.start < reference.end]
    following = [each for each in numbers if each.start >= reference.end][:1]
    measures = []
    for item in (entry.item for entry in entries):
        value = item.value if isinstance(item.value, int | float) else math.nan
        sizes = (item.contribution, -item.contribution, 100 * abs(item.contribution))
        measures.append([any(each.matches(value) for each in group) for group in (inside, following, numbers)])
        measures[-1].append(any(each.matches(size) for each in following for size in sizes))
    return measures


def _measure_context(references: Sequence[Reference], index: int) -> list[float]:
    reference, previous = references[index], references[max(0, index - 1)]
    distance = reference.sentence_index - previous.sentence_index
    return [
        reference.role == "pronoun",
        reference.role == "summary",
        reference.is_asserted,
        reference.is_described,
        distance > 0,
        distance > 1,
        index > 0 and not distance and not get_content_stems(reference.sentence[previous.end : reference.start]),
        reference.start == 0,
        is_summary(reference.sentence),
        bool(_PLURAL.search(reference.phrase)),
        bool(_DEMONSTRATIVE.match(reference.phrase)),
        bool(re.search(r"\d", reference.phrase)),
        min(len(get_content_stems(reference.phrase)), 5) / 5,
    ]
