"""Search for the segments whose blurring changes the class."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from plainwhy.images.classifiers import ImageClassifier
from plainwhy.images.segment_map import SegmentMap
from plainwhy.images.settings import SearchSettings

SegmentSet = tuple[int, ...]  # sorted segment indices

_SETS_PER_BATCH = 4  # the first class change ends the search, so larger batches waste work


class SegmentSearch:
    def __init__(
        self,
        segment_map: SegmentMap,
        scores: NDArray[np.float64],
        classifier: ImageClassifier,
        settings: SearchSettings,
    ) -> None:
        self._segment_map, self._classifier, self._settings = segment_map, classifier, settings
        self._class_index, self._decision = int(scores.argmax()), classifier.get_top_class(scores)
        self._blurred_image = segment_map.image.filter(
            ImageFilter.GaussianBlur(settings.blur * max(segment_map.image.size))
        )
        self.evaluated: dict[SegmentSet, NDArray[np.float64]] = {}

    def render_blurred(self, blurred: SegmentSet) -> Image.Image:
        is_blurred = np.isin(np.arange(len(self._segment_map.segments)), blurred)
        return Image.composite(
            self._blurred_image, self._segment_map.image, Image.fromarray(is_blurred[self._segment_map.segment_indices])
        )

    def get_remaining_score(self, blurred: SegmentSet) -> float:
        """Return the probability of the original class after blurring the segment indices in `blurred`."""
        return float(self.evaluated[blurred][self._class_index])

    def run(self) -> list[SegmentSet]:
        """Return every single segment that changes the class or, if there is none, one minimal set that does."""
        # Never blur all segments: that changes any class and explains nothing.
        for size in range(1, min(self._settings.max_blurred + 1, len(self._segment_map.segments))):
            singletons: list[SegmentSet] = [(index,) for index in range(len(self._segment_map.segments))]
            batches = [singletons] if size == 1 else list(chunked(self._rank_extensions(size), _SETS_PER_BATCH))
            for batch in batches:
                if flipping_sets := self._find_flipping_sets(batch):
                    return (
                        flipping_sets
                        if size == 1
                        else [self._prune_set(min(flipping_sets, key=self.get_remaining_score))]
                    )
        return []

    def _find_flipping_sets(self, sets: Iterable[SegmentSet]) -> list[SegmentSet]:
        sets = list(sets)
        if new_sets := [segment_set for segment_set in sets if segment_set not in self.evaluated]:
            self.evaluated.update(
                zip(new_sets, self._classifier.predict_scores(map(self.render_blurred, new_sets)), strict=True)
            )
        return [
            segment_set
            for segment_set in sets
            if self._classifier.get_top_class(self.evaluated[segment_set]) != self._decision
        ]

    def _rank_extensions(self, size: int) -> list[SegmentSet]:
        """Extend each evaluated set by one segment, and rank the results assuming independent effects."""
        estimates: dict[SegmentSet, float] = {}
        for subset in [segment_set for segment_set in self.evaluated if len(segment_set) == size - 1]:
            for index in set(range(len(self._segment_map.segments))) - set(subset):
                superset = tuple(sorted((*subset, index)))
                estimates[superset] = min(
                    estimates.get(superset, np.inf),
                    self.get_remaining_score(subset) * self.get_remaining_score((index,)),
                )

        def get_sort_key(candidate: SegmentSet) -> tuple[float, float]:
            # Break ties, as with a saturated model, in favor of a larger area.
            return estimates[candidate], -sum(self._segment_map.segments[index].share for index in candidate)

        return sorted(estimates, key=get_sort_key)[: self._settings.sets_per_size]

    def _prune_set(self, segment_set: SegmentSet) -> SegmentSet:
        """Return a smallest subset of `segment_set` that still changes the class."""
        for size in range(2, len(segment_set)):
            if flipping_sets := self._find_flipping_sets(combinations(segment_set, size)):
                return min(flipping_sets, key=self.get_remaining_score)
        return segment_set
