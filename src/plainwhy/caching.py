"""Memoize functions of frozen pydantic models, which are slow to hash, or unhashable if they hold a dict."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])


def cache_by_identity(maxsize: int) -> Callable[[FunctionT], FunctionT]:
    """Like `lru_cache`, but compare the first argument by identity. The other arguments must be positional."""

    def decorate(function: FunctionT) -> FunctionT:
        @lru_cache(maxsize=maxsize, typed=True)
        def get_entry(_identity: int, *_arguments: Hashable) -> list[Any]:
            return []

        @wraps(function)
        def call(instance: object, *arguments: Hashable) -> Any:
            if not (entry := get_entry(id(instance), *arguments)):
                entry += (instance, function(instance, *arguments))  # the reference keeps the id from being reused
            return entry[1]

        call.cache_clear = get_entry.cache_clear  # type: ignore[attr-defined]
        return cast(FunctionT, call)

    return decorate
