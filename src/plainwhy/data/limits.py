"""Size limits for input tables."""

from plainwhy.errors import DataError

LIMITS = {
    "bytes": 500_000_000,
    "uncompressed bytes": 1_000_000_000,
    "bytes of workbook XML": 200_000_000,
    "rows": 2_000_000,
    "columns": 5_000,
    "cells": 50_000_000,
    "characters in one line": 1_000_000,
    "characters in one cell": 100_000,
}


def build_limit_error(source: str, quantity: str) -> DataError:
    return DataError(
        f"{source} exceeds the limit of {LIMITS[quantity]:,} {quantity}. Split it, or remove the columns that the "
        "model does "
        "not read."
    )


def check_limit(source: str, quantity: str, count: int) -> None:
    if count > LIMITS[quantity]:
        raise build_limit_error(source, quantity)


def check_shape(source: str, *, rows: int, columns: int) -> None:
    check_limit(source, "rows", rows)
    check_limit(source, "columns", columns)
    check_limit(source, "cells", rows * columns)


MIN_GROUP_ROWS = 20  # a value or an aggregate of fewer rows could point at a person
