"""Test the champion's counterfactuals against the challenger."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray
from plainwhy.data.formulas import recompute_derived
from plainwhy.data.types import to_python_rows
from plainwhy.evidence.types import Counterfactual
from plainwhy.governance.validation.scored_model import ScoredModel
from plainwhy.models.predictor import find_unscorable_rows


def check_advice(challenger: ScoredModel, frame: pd.DataFrame, advice: Sequence[Counterfactual]) -> BoolArray:
    """Return whether each row of `frame` is free of an adverse result once it follows its advice."""
    context = challenger.context
    # The changes are by input column, which two models share even if they group the columns differently.
    cells = [
        context.schema.encode_row(row) | item.changes
        for row, item in zip(to_python_rows(frame, context.schema), advice, strict=True)
    ]
    rows = context.parse_inputs(pd.DataFrame(cells))
    changed, positions = recompute_derived(context.schema, rows.frame), np.array(rows.ids, dtype=int) - 1
    scorable = np.delete(np.arange(len(changed)), list(find_unscorable_rows(context.predictor, changed)))
    scores = context.predictor.predict_scores(changed.iloc[scorable].reset_index(drop=True))
    holds = np.zeros(len(frame), dtype=bool)
    holds[positions[scorable]] = ~challenger.goal.is_needed(scores)
    return holds
