"""Similarity of two answers about one row. Functions return NaN where it is undefined."""

from collections.abc import Collection, Sequence

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.study.columns import EncodedColumn, RowValues

MISSING_FILL = -1.0  # the paper's fill value for missing entries
TOP_K = 3


def compute_cosine(first: FloatArray, second: FloatArray) -> float:
    norm_product = np.linalg.norm(first) * np.linalg.norm(second)
    return float(np.clip(first @ second / norm_product, -1, 1)) if norm_product else np.nan


def compute_paper_cosine(actual: FloatArray, expected: FloatArray) -> float:
    return compute_cosine(np.nan_to_num(actual, nan=MISSING_FILL), np.nan_to_num(expected, nan=MISSING_FILL))


def build_selection_vector(names: Collection[str], row: RowValues, columns: Sequence[EncodedColumn]) -> FloatArray:
    """Return the paper's vector for a feature selection: scaled values of the selected features, NaN elsewhere."""
    return np.array(
        [
            column.scale_value(cell) if column.name in names else np.nan
            for column, cell in zip(columns, row, strict=True)
        ]
    )


def compute_jaccard(first: Collection[str], second: Collection[str]) -> float:
    return len({*first} & {*second}) / len({*first, *second})


def compute_sign_agreement(actual: FloatArray, expected: FloatArray) -> float:
    """Return the share of equal signs among the features that are nonzero in both."""
    products = np.sign(np.nan_to_num(actual)) * np.sign(expected)
    return float((products > 0).sum() / np.count_nonzero(products)) if products.any() else np.nan


def compute_rank_correlation(actual: FloatArray, expected: FloatArray) -> float:
    """Return Spearman's correlation of the signed values, over the features that `actual` states."""
    from scipy.stats import spearmanr

    is_present = ~np.isnan(actual)
    is_defined = all(len(np.unique(values[is_present])) > 1 for values in (actual, expected))
    return float(spearmanr(actual[is_present], expected[is_present]).statistic) if is_defined else np.nan


def compute_top_overlap(actual: FloatArray, expected: FloatArray) -> float:
    """Return the overlap of the top features by magnitude. Tied features share their ranks."""
    top_count = min(TOP_K, max(1, len(expected) // 2), np.count_nonzero(expected))
    if not top_count:
        return np.nan

    def get_top_membership(values: FloatArray) -> FloatArray:
        magnitudes = np.abs(np.nan_to_num(values))
        larger_count, tie_count = (
            (magnitudes > magnitudes[:, None]).sum(axis=1),
            (magnitudes == magnitudes[:, None]).sum(axis=1),
        )
        return np.clip((top_count - larger_count) / tie_count, 0, 1)

    return float(np.minimum(get_top_membership(actual), get_top_membership(expected)).sum() / top_count)
