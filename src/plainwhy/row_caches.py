"""Bound the lifetime of the in-memory caches that hold row values.

An erasure may run in any process, so a server cannot clear them on that event. It clears them periodically instead.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakSet

CacheT = TypeVar("CacheT")

MAX_AGE_SECONDS = 300

_caches: WeakSet[Any] = WeakSet()
_lock = threading.Lock()


def register_row_cache(cache: CacheT) -> CacheT:
    """Register an object with a thread-safe `cache_clear` method, such as an `lru_cache`, and return it."""
    with _lock:
        _caches.add(cache)
    return cache


def clear_row_caches() -> None:
    with _lock:
        caches = list(_caches)
    for cache in caches:
        cache.cache_clear()


@contextmanager
def expire_row_caches() -> Iterator[None]:
    """Clear the registered caches every `MAX_AGE_SECONDS`, even while the process is idle."""
    stop_event = threading.Event()

    def clear_until_stopped() -> None:
        while not stop_event.wait(MAX_AGE_SECONDS):
            clear_row_caches()

    threading.Thread(target=clear_until_stopped, daemon=True).start()
    try:
        yield
    finally:
        stop_event.set()
