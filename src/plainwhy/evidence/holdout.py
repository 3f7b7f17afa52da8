"""Measure a model on the labeled rows that are not in its background."""

import numpy as np

from plainwhy.data.arrays import BoolArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.model_metrics import ModelQuality, compute_classification_metrics, compute_regression_metrics
from plainwhy.evidence.row_hashes import hash_rows
from plainwhy.evidence.table_scoring import ScoredBatch, ScoredTable


def find_holdout(context: ModelContext, batch: ScoredBatch) -> BoolArray:
    """Return which rows have a label and do not occur in the background, which may be the training data."""
    # The label is not compared: that would keep exactly the rows that contradict the training data.
    is_in_background = np.isin(hash_rows(batch.rows.frame), context.background_hashes)
    return np.asarray(~np.isnan(batch.truth) & ~is_in_background)


def evaluate_quality(context: ModelContext, table: ScoredTable) -> ModelQuality:
    """Compute metrics on the holdout rows of `table`.

    DVC caches the metrics, so they never cover so few rows that they reveal a person's target.
    """
    name = context.predictor.adapter.get_name()
    is_holdout = np.concatenate([find_holdout(context, batch) for batch in table.iter_batches()])
    if is_holdout.sum() < MIN_GROUP_ROWS:
        return ModelQuality(model=name)
    truth, scores = table.truth[is_holdout], table.scores[is_holdout]
    if context.predictor.classes:
        metrics, confusion = compute_classification_metrics(truth.astype(np.intp), scores, context.predictor)
    else:
        metrics, confusion = compute_regression_metrics(truth, scores[:, 0]), {}
    return ModelQuality(model=name, measured_on="rows", count=len(truth), scores=metrics, confusion=confusion)
