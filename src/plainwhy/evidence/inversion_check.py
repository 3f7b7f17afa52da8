"""Reject a model whose scores run against the background's target, since every story would be inverted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ModelError

# Both limits must be exceeded: the effect is large, and a model without skill shows it in 2 of 10,000 samples.
MAX_NEGATIVE_CORRELATION = 0.15
MAX_Z_SCORE = 3.5


def check_not_inverted(truth: FloatArray, scores: FloatArray, classes: Sequence[str]) -> None:
    """`truth` is a class index or a number for each row of `scores`, and NaN where it is unknown."""
    truth, scores = truth[~np.isnan(truth)], scores[~np.isnan(truth)]
    if not classes and len(np.unique(truth)) <= 2:
        return  # a credit or anomaly score may be negatively correlated with a binary target
    for index, name in enumerate(classes or [""]):
        ranks = pd.DataFrame({"truth": truth == index if classes else truth, "score": scores[:, index]})
        correlation = ranks.corr("spearman").iloc[0, 1]
        if -correlation > MAX_NEGATIVE_CORRELATION and -correlation * np.sqrt(len(truth) - 1) > MAX_Z_SCORE:
            subject = f'probability of "{name}"' if classes else "prediction"
            raise ModelError(
                f"The model does far worse than chance on the background: its {subject} has a rank correlation of "
                f"{correlation:.2f} with the target. Its classes or columns are probably in the wrong order. Give "
                "--classes in the order of its outputs (a single output is the last class), and the columns in the "
                "order that it was fitted on."
            )
