"""Configure the cyclic garbage collector in the processes that plainwhy owns."""

import gc


def raise_collection_threshold() -> None:
    """Collect less often. Imports and caches allocate millions of long-lived objects, and records hold no cycles."""
    gc.set_threshold(100_000)
