"""Process a JSON Lines file in chunks, on several cores if it is large."""

import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from more_itertools import chunked, peekable

from plainwhy.files import ModelT, parse_jsonl, read_numbered_lines
from plainwhy.garbage_collection import raise_collection_threshold
from plainwhy.threads import get_thread_count

ResultT = TypeVar("ResultT")

MAX_CHUNK_ROWS, MAX_CHUNK_BYTES = 500, 2**23
MIN_PARALLEL_BYTES = 2**25  # a smaller file is finished before workers would have started
MAX_WORKERS = 8  # each takes about 150 MB, and the parent cannot feed more


def map_jsonl_chunks(
    path: Path, model_type: type[ModelT], create_processor: Callable[[], Callable[[Iterator[ModelT]], ResultT]]
) -> Iterator[ResultT]:
    """Yield the processor's result for each chunk of records, in order. All chunks but the last have one length.

    An empty file is one empty chunk. Each process calls `create_processor` once. It and the results must be picklable.
    """
    lines = peekable(read_numbered_lines(path))
    chunks = chunked(lines, max(1, min(MAX_CHUNK_ROWS, MAX_CHUNK_BYTES // len(lines.peek((0, " "))[1]))))
    if path.stat().st_size < MIN_PARALLEL_BYTES or get_thread_count() == 1:
        process = create_processor()
        yield from (process(parse_jsonl(chunk, model_type, source=path)) for chunk in (chunks if lines else [[]]))
        return
    from joblib import Parallel, delayed

    job = pickle.dumps((uuid4(), create_processor))  # workers outlive a call, so each call has its own cache key
    parallel = Parallel(min(get_thread_count(), MAX_WORKERS), return_as="generator", batch_size=1, max_nbytes=None)
    yield from parallel(delayed(_process_chunk)(job, chunk, model_type, path) for chunk in chunks)


def _process_chunk(job: bytes, lines: list[tuple[int, str]], model_type: type[ModelT], path: Path) -> Any:
    return _load_processor(job)(parse_jsonl(lines, model_type, source=path))


@lru_cache(maxsize=1)
def _load_processor(job: bytes) -> Any:
    raise_collection_threshold()
    return pickle.loads(job)[1]()
