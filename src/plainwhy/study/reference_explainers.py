"""Reference explanations from shap, lime and dice-ml, computed on encoded columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.evidence.counterfactuals.dice import isolate_dice, run_dice
from plainwhy.models.introspection import unwrap_model
from plainwhy.models.predictor import Predictor
from plainwhy.study.columns import EncodedColumn
from plainwhy.study.encoding import decode_frame, to_row_values
from plainwhy.study.settings import StudyProfile
from plainwhy.study.types import Changes, Weights

TARGET_INCREASE = (0.2, 0.4)  # relative increase that a regression counterfactual must reach
DICE_SAMPLES = 300
MAX_COALITIONS = 512  # exhaustive for up to nine columns


def compute_relative_change(before: FloatArray, after: FloatArray) -> FloatArray:
    return (after - before) / np.where(before == 0, np.nan, np.abs(before))


def is_goal_reached(predictor: Predictor, before: FloatArray, after: FloatArray) -> FloatArray:
    """Return 1 where the decision changed, or where the prediction increased by TARGET_INCREASE."""
    if predictor.classes:
        return (predictor.decide(after) != predictor.decide(before)).astype(float)
    change = compute_relative_change(before[:, 0], after[:, 0])
    return ((TARGET_INCREASE[0] <= change) & (change <= TARGET_INCREASE[1])).astype(float)


@dataclass(frozen=True)
class ReferenceExplainers:
    predictor: Predictor
    columns: list[EncodedColumn]
    background: FloatArray  # encoded and shuffled
    rows: FloatArray
    score_columns: list[int]  # per row, the score column to explain
    profile: StudyProfile

    def predict_scores(self, codes: FloatArray) -> FloatArray:
        unique_codes, inverse = np.unique(codes, axis=0, return_inverse=True)
        return self.predictor.predict_scores(decode_frame(unique_codes, self.columns))[inverse]

    def compute_shap(self) -> list[Weights | None]:
        import shap

        with isolate_dice(self.profile.seed):
            explainer = shap.KernelExplainer(self.predict_scores, self.background[: self.profile.background_rows])
            sample_count = max(MAX_COALITIONS, 4 * len(self.columns))
            values = explainer.shap_values(self.rows, nsamples=sample_count, l1_reg=False, silent=True)
        values = values.reshape(*self.rows.shape, -1)
        # Zero out the solver's rounding errors, whose signs would otherwise affect the sign agreement.
        values[np.abs(values) < 1e-9 * np.abs(values).max()] = 0
        return [row[:, output_index].tolist() for row, output_index in zip(values, self.score_columns, strict=True)]

    def compute_lime(self) -> list[Weights | None]:
        from lime.lime_tabular import LimeTabularExplainer

        column_count = len(self.columns)
        categorical_indices = [index for index, column in enumerate(self.columns) if column.values]
        # Regress on the class probability, as LIME also does for a classifier.
        explainer = LimeTabularExplainer(
            self.background, mode="regression", categorical_features=categorical_indices, random_state=self.profile.seed
        )

        def explain_row(row: FloatArray, output_index: int) -> Weights:
            result = explainer.explain_instance(
                row,
                lambda codes: self.predict_scores(codes)[:, output_index],
                num_features=column_count,
                num_samples=self.profile.lime_samples,
            )
            return [float(weight) for _, weight in sorted(result.as_map()[1])]

        with isolate_dice(self.profile.seed):
            return list(map(explain_row, self.rows, self.score_columns))

    def compute_dice(self) -> list[Changes | None]:
        """Return one counterfactual per row. Every column may change, as in the paper."""
        names = [f"column{index}" for index in range(len(self.columns))]
        numeric_columns = {name: column for name, column in zip(names, self.columns, strict=True) if not column.values}
        types: dict[str, type] = {name: str for name in names if name not in numeric_columns}
        types |= {name: int for name, column in numeric_columns.items() if column.feature.integer}
        table = pd.DataFrame(np.vstack([self.rows, self.background]), columns=names).astype(types)
        precision = {
            name: max(0, 3 - int(np.log10(numeric_columns[name].deviation)))
            for name in numeric_columns
            if name not in types
        }

        def explain_row(index: int) -> Changes | None:
            row = self.rows[[index]]
            original_scores = self.predict_scores(row)
            result = run_dice(
                table.iloc[[index, *table.index.delete(index)]],
                lambda rows: is_goal_reached(
                    self.predictor, original_scores, self.predict_scores(rows.to_numpy(dtype=float))
                ),
                count=1,
                sample_size=DICE_SAMPLES,
                continuous_features=list(numeric_columns),
                continuous_features_precision=precision,
            )
            if result is None:
                return None
            codes = result.to_numpy(dtype=float)[:1]
            (values,) = to_row_values(decode_frame(codes, self.columns))
            is_changed = ~np.isclose(codes[0], row[0], rtol=1e-6, atol=0)  # DiCE uses float32
            return {
                column.name: value
                for column, value, has_changed in zip(self.columns, values, is_changed, strict=True)
                if has_changed
            } or None

        with isolate_dice(self.profile.seed):
            return list(map(explain_row, range(len(self.rows))))

    def compute_coefficients(self) -> list[Weights | None]:
        """Return the standardized coefficients, or [] if the model is not linear in the encoded columns."""
        if not hasattr(unwrap_model(self.predictor.model).estimator, "coef_") or len(self.predictor.classes) > 2:
            return []
        # Fit them to the model's outputs, since its own coefficients are in the units of its preprocessing.
        codes = self.background
        output = self.predict_scores(codes)[:, self.score_columns[0]]
        deviations = codes.std(axis=0)
        if self.predictor.classes:
            is_unsaturated = np.abs(output - 0.5) < 0.499  # the logit is unstable near 0 and 1
            codes, output = codes[is_unsaturated], np.log(output[is_unsaturated] / (1 - output[is_unsaturated]))
        if len(codes) <= len(deviations) + 1:
            return []
        design = np.column_stack(
            [(codes - codes.mean(axis=0)) / np.where(deviations, deviations, 1), np.ones(len(codes))]
        )
        solution = np.linalg.lstsq(design, output)[0]
        return [solution[:-1].tolist()] if np.abs(design @ solution - output).max() <= 1e-4 * output.std() else []
