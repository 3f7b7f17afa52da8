"""Make derived features follow the edits of their inputs."""

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.data.formulas import evaluate_formula, get_formula_inputs, sort_derived_features
from plainwhy.data.schema import Feature, Schema
from plainwhy.models.compiled.cells import Cells


class DerivedFeatureUpdater:
    """Recomputes derived features in dependency order."""

    def __init__(self, schema: Schema) -> None:
        indices = {name: index for index, name in enumerate(schema.features)}
        self._derived = [
            (indices[name], feature, {source: indices[source] for source in get_formula_inputs(feature.formula)})
            for name in sort_derived_features(schema)
            for feature in [schema.features[name]]
        ]
        self.columns = [column for column, _, _ in self._derived]

    def add_derived_cells(self, original: FloatArray, cells: Cells) -> tuple[Cells, BoolArray]:
        """Return `cells` with the derived features that follow, and which rows of `original` keep them valid."""
        edited, is_changed = cells.apply_to(original.copy()), np.zeros(original.shape, dtype=bool)
        is_changed[cells.indices, cells.columns] = True
        is_valid = np.ones(len(original), dtype=bool)
        for column, feature, inputs in self._derived:
            stored_values = original[:, column]
            new_values, old_values = (_compute_derived(feature, inputs, codes) for codes in (edited, original))
            # The table may store a rounded value, so compare with both the stored and the recomputed original.
            needs_update = (
                is_changed[:, list(inputs.values())].any(axis=1)
                & ~np.isnan(stored_values)
                & (new_values != stored_values)
                & (new_values != old_values)
                & ~(np.isnan(new_values) & np.isnan(old_values))
            )
            is_valid &= ~needs_update | _is_permitted(
                feature,
                new_values,
                lowest=np.fmin(stored_values, old_values),
                highest=np.fmax(stored_values, old_values),
            )
            edited[:, column], is_changed[:, column] = np.where(needs_update, new_values, stored_values), needs_update
            indices = np.flatnonzero(needs_update & is_valid)
            cells = cells.concatenate(Cells(indices, np.full(len(indices), column), new_values[indices]))
        return cells, is_valid


def _compute_derived(feature: Feature, inputs: dict[str, int], codes: FloatArray) -> FloatArray:
    values = evaluate_formula(feature.formula, {name: codes[:, column] for name, column in inputs.items()})
    if feature.integer:
        return np.round(values)
    # Round to 12 significant digits to remove floating-point error.
    unique_values, inverse = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.12g}") for value in unique_values.tolist()])[inverse] + 0.0


def _is_permitted(feature: Feature, values: FloatArray, *, lowest: FloatArray, highest: FloatArray) -> BoolArray:
    low = -np.inf if feature.minimum is None else feature.minimum
    high = np.inf if feature.maximum is None else feature.maximum
    direction_checks: dict[str, BoolArray | bool] = {
        "any": True,
        "never": False,
        "up": values > highest,
        "down": values < lowest,
    }
    return (values >= low) & (values <= high) & direction_checks[feature.change]
