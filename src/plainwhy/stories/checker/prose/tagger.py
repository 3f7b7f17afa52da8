"""Label the phrases of a sentence. The tagger sees the text alone, never the evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from plainwhy.stories.checker.prose import models
from plainwhy.stories.checker.prose.labels import EFFECTS, MODALITIES, NUMBER_ROLES, ROLES, VALENCES
from plainwhy.stories.checker.prose.text_cache import TextCache

_MAX_OTHER_NUMBER = 0.4
_GAPLESS_LABELS = ("target", "verdict", "claim", "guess", "hypothetical")


@dataclass(frozen=True)
class Span:
    """Consecutive tokens with the same role or modality."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class TaggedText:
    text: str
    offsets: np.ndarray  # each token's character range
    probabilities: dict[str, np.ndarray]  # by label set, with one row per token

    def find_roles(self, *roles: str) -> list[Span]:
        return [span for span in self._find_spans("role", ROLES) if span.label in roles]

    def find_modality(self, modality: str) -> list[Span]:
        return [span for span in self._find_spans("modality", MODALITIES) if span.label == modality]

    def get_effects(self, start: int, end: int) -> dict[str, float]:
        return dict(zip(EFFECTS, self._average("effect", start, end).tolist(), strict=True))

    def get_number_role(self, start: int, end: int) -> str:
        probabilities = self._average("number", start, end)
        return "other" if probabilities[0] > _MAX_OTHER_NUMBER else NUMBER_ROLES[1 + probabilities[1:].argmax()]

    def get_modality(self, start: int, end: int) -> str:
        return MODALITIES[self._average("modality", start, end).argmax()]

    def get_valence(self, start: int, end: int) -> float:
        """Return a value from -1 (bad news) to 1 (good news), ignoring negation."""
        probabilities = self._average("valence", start, end)
        return float(probabilities[VALENCES.index("good")] - probabilities[VALENCES.index("bad")])

    def _average(self, label_set: str, start: int, end: int) -> np.ndarray:
        overlaps = (self.offsets[:, 1] > start) & (self.offsets[:, 0] < end)
        return self.probabilities[label_set][overlaps].sum(axis=0) / max(1, overlaps.sum())

    def _find_spans(self, label_set: str, labels: Sequence[str]) -> list[Span]:
        spans, numerals = [], [match.span() for match in re.finditer(r"\d[\d,.]*\d", self.text)]
        indices = self.probabilities[label_set].argmax(axis=1).tolist()
        for position in range(1, len(indices)):  # the tokens of one word share its first token's label
            start = self.offsets[position, 0]
            if self.text[start - 1 : start + 1].isalnum() or any(low < start < high for low, high in numerals):
                indices[position] = indices[position - 1]
        for position in range(1, len(indices) - 1):  # close a gap of one token, as in "would not have a stroke"
            if indices[position - 1] == indices[position + 1] and labels[indices[position - 1]] in _GAPLESS_LABELS:
                indices[position] = indices[position - 1]
        for index, group in groupby(zip(indices, self.offsets.tolist(), strict=True), key=lambda pair: pair[0]):
            ranges = [offsets for _, offsets in group]
            start, end = ranges[0][0], ranges[-1][1]
            spans.append(Span(labels[index], end - len(self.text[start:end].lstrip()), end))
        return spans


@cache
def _load_tagger() -> tuple[Any, Any, Any]:
    from plainwhy.stories.checker.prose.network import TaggerNetwork, load_network

    network, (tokenizer, encoder) = load_network(TaggerNetwork), models.load_encoder()
    network.merge_adapters(encoder)
    return tokenizer, encoder, network


@TextCache
def tag_texts(texts: list[str]) -> Iterator[TaggedText]:
    """Tag each of `texts`, which must contain a word."""
    tokenizer, encoder, network = _load_tagger()
    for text, tokens in zip(texts, models.encode_tokens(texts, tokenizer, encoder), strict=True):
        logits = network(tokens.states[None])
        probabilities = {name: values[0].softmax(dim=-1).numpy() for name, values in logits.items()}
        yield TaggedText(text, np.array(tokens.offsets), probabilities)
