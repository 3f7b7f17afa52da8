"""Cache a model's result for each text, while computing the missing ones in batches."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from more_itertools import chunked

from plainwhy.row_caches import register_row_cache

ResultT = TypeVar("ResultT")

_MAX_SIZE = 20_000
_BATCH_SIZE = 128  # bounds the memory for hidden states


class TextCache(Generic[ResultT]):
    def __init__(self, compute_batch: Callable[[list[str]], Iterable[ResultT]]) -> None:
        self._compute_batch = compute_batch
        self._results: dict[str, ResultT] = {}
        register_row_cache(self)

    def cache_clear(self) -> None:
        self._results = {}  # a call in progress keeps its own reference

    def __call__(self, texts: Sequence[str]) -> list[ResultT]:
        if len(self._results) > _MAX_SIZE:
            self.cache_clear()
        results = self._results
        missing = sorted({text for text in texts if text not in results}, key=lambda text: (len(text), text))
        for batch in chunked(missing, _BATCH_SIZE):
            results.update(zip(batch, self._compute_batch(batch), strict=True))
        return [results[text] for text in texts]
