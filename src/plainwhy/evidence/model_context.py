"""A model bound to its schema, background and decision rule."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.descriptions import apply_dictionary, describe_outcomes
from plainwhy.data.dictionary import read_dictionary
from plainwhy.data.rare_levels import accept_unlisted_levels, add_unlisted_levels, remove_rare_levels
from plainwhy.data.raw_table import RawTable, normalize_header
from plainwhy.data.schema import Schema, Voice
from plainwhy.data.schema_inference import infer_schema, is_boolean_column
from plainwhy.data.schema_io import load_schema, mark_immutable, reconcile_schema
from plainwhy.data.schema_refinement import refine_schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.data.tables import read_table
from plainwhy.data.types import ExtraColumns, ValidatedRows
from plainwhy.data.validation import parse_extra_numbers, set_aside_rows, validate_rows
from plainwhy.errors import DataError, SchemaError, suggest_close_match
from plainwhy.evidence import recorded_decisions
from plainwhy.evidence.erased_rows import ErasedRows, log_erased_rows
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.group_inputs import find_unread_groups
from plainwhy.evidence.inversion_check import check_not_inverted
from plainwhy.evidence.row_hashes import HashArray, hash_rows
from plainwhy.evidence.row_identity import ROW_NUMBER_PROVENANCE
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.subjects import read_subjects
from plainwhy.evidence.voice import build_voice
from plainwhy.models.adapters import get_estimator_adapter
from plainwhy.models.dtype_probe import ISO_DATE, resolve_dtypes
from plainwhy.models.input_metadata import get_column_hints, get_input_names
from plainwhy.models.predictor import Predictor, build_predictor, predict_scorable_rows
from plainwhy.models.sources import open_model
from plainwhy.models.versions import report_version_mismatch

logger = logging.getLogger(__name__)

TableSource: TypeAlias = Path | pd.DataFrame

MAX_INVALID_BACKGROUND_SHARE = 0.2
MIN_BACKGROUND_ROWS = 5


class ModelContext:
    @report_version_mismatch()
    def __init__(
        self,
        model: Any,
        background: TableSource,
        *,
        schema: Schema | Path | None,
        columns: ColumnSettings,
        rule: DecisionRule,
        dictionary: TableSource | None = None,
        trust_pickle: bool = False,
        erased: ErasureList,
        non_inputs: Sequence[str] = (),
        log_notices: bool = True,
    ) -> None:
        self.columns, self.dictionary, self.rule, self.trust_pickle = columns, dictionary, rule, trust_pickle
        self._background_source = background
        roles = (columns.target, columns.id, columns.subject, columns.recorded_decision, columns.recorded_score)
        self._non_inputs = [name for name in (*non_inputs, *roles) if name]  # never inferred as features
        self.erased = erased
        self.opened_model = opened = open_model(model, trust_pickle=trust_pickle)
        base_schema = load_schema(schema) if isinstance(schema, Path) else schema
        expected = list(base_schema.map_input_columns()) if base_schema else get_input_names(opened.model)
        table = read_table(background, expected=expected, name=None if isinstance(background, Path) else "background")
        self.hints = get_column_hints(opened.model, columns=expected if base_schema else table.column_names) or [
            ColumnHint(name) for name in opened.signature_names
        ]
        self.background_groups = [name for name in columns.groups if table.find_matching_columns(name)]
        subjects_by_row = read_subjects(table, columns.subject or columns.id)
        erased_rows = ErasedRows(erased, subjects_by_row)
        # Set if refinement changed the schema. An erasure may have serialized a row under either schema.
        self.unrefined_schema: Schema | None = None
        if base_schema:
            self.schema = reconcile_schema(base_schema, self.hints)
            rows = self._read_background(table, erased_rows)
        else:
            rows = self._infer_schema(table, erased_rows)
        self.schema = resolve_dtypes(
            opened.model, self.schema, table, rows.frame, is_inferred=not base_schema, hints=self.hints
        )
        if not base_schema:
            self.schema = remove_rare_levels(self.schema, rows.frame)
        self.hints = add_unlisted_levels(self.schema, self.hints, rows.frame)
        self.schema = mark_immutable(self.schema, columns.immutable)
        self.base_schema = self.schema  # without the words of the dictionary and the decision rule
        entries = {}
        if dictionary is not None:
            entries = read_dictionary(dictionary, self.schema.features, target=columns.target)
            self.schema = apply_dictionary(self.schema, entries, rows.frame)
            rows = self._read_background(table, erased_rows)  # labeled codes are now categories
        if log_notices:
            log_erased_rows(table, len(erased_rows.row_numbers))
            immutable = [name for name, feature in self.schema.features.items() if feature.change == "never"]
            if immutable and not base_schema:
                logger.info(f"Counterfactuals will not change {', '.join(immutable)}. A schema can allow it.")
        predictor = build_predictor(
            opened.model,
            self.schema,
            sample=rows.frame.head(50),
            outcome=rule.outcome,
            threshold=rule.threshold,
            classes=rule.classes,
        )
        target_entry = entries.get(columns.target or "")
        outcomes = describe_outcomes(target_entry.description, predictor.classes) if target_entry else {}
        self.schema = self.schema.model_copy(update={"voice": build_voice(predictor, rule, outcomes)})
        self.predictor = replace(predictor, schema=self.schema)
        self.background, self.background_scores = drop_unscorable_rows(self.predictor, rows)
        require_rows(rows.source, len(self.background.ids), self.background.set_aside)
        # "" if unknown
        self.background_subjects = [subjects_by_row.get(row_number, "") for row_number in self.background.row_numbers]
        self._validate_background()
        self._validate_verdicts()
        self.provenance = opened.build_provenance(self.background_scores)
        if not columns.id:
            self.provenance |= ROW_NUMBER_PROVENANCE

    def _infer_schema(self, table: RawTable, erased_rows: ErasedRows) -> ValidatedRows:
        """Set the schema from the background, and return the background's rows under it."""
        exclude = list(self._non_inputs)
        if not self.hints:
            exclude += find_unread_groups(self.opened_model.model, table, self.columns.groups, exclude)
        self.schema = infer_schema(table, hints=self.hints, exclude=exclude)
        rows = self._read_background(table, erased_rows)
        boolean_columns = [column.name for column in table.columns if is_boolean_column(column)]
        refined_schema = refine_schema(
            self.schema, rows.frame, preserve_order=not self.hints, boolean_columns=boolean_columns
        )
        if refined_schema != self.schema:
            self.unrefined_schema, self.schema = self.schema, refined_schema
            rows = self._read_background(table, erased_rows)
        adapter = get_estimator_adapter(self.opened_model.model)
        if adapter.score_name:
            voice = Voice(estimate=f"{adapter.score_name} (flagged above {adapter.normal_range[1]:g})")
            self.schema = self.schema.model_copy(update={"voice": voice})
        return rows

    def _validate_verdicts(self) -> None:
        for label in self.schema.voice.verdicts.keys() - self.predictor.classes:
            hint = (
                suggest_close_match(label, self.predictor.classes)
                or f" Its classes are: {', '.join(self.predictor.classes) or 'none'}."
            )
            raise SchemaError(f'The schema has a verdict for "{label}", which the model never gives.{hint}')

    @cached_property
    def iso_date_features(self) -> list[str]:
        return [
            name
            for name, feature in self.schema.features.items()
            if feature.kind == "text"
            and self.background.frame[name].head(100).astype(str).str.fullmatch(ISO_DATE).any()
        ]

    def _read_background(self, table: RawTable, erased_rows: ErasedRows) -> ValidatedRows:
        """Validate `table` under the current schema."""
        hints = accept_unlisted_levels(self.schema, self.hints)
        rows = validate_rows(table, self.schema, extras=self.find_target_column(table), hints=hints)
        erased_rows.search(rows, self.schema)
        rows = erased_rows.drop(rows)
        require_rows(rows.source, len(rows.ids), rows.set_aside)
        return rows

    def find_target_column(self, table: RawTable) -> list[str]:
        target = self.columns.target
        return [target] if target and table.find_matching_columns(target) else []

    def _validate_background(self) -> None:
        invalid = self.background.set_aside
        if len(invalid) > MAX_INVALID_BACKGROUND_SHARE * (len(invalid) + len(self.background.ids)):
            raise DataError(
                f"{len(invalid)} background rows are unusable, which would bias every attribution. The first: "
                f"{invalid[0].format_without_values(self.background.source)}"
            )
        if len(self.background.ids) < MIN_BACKGROUND_ROWS:
            raise DataError(
                f"{self.background.source} has {len(self.background.ids)} usable rows, and every reason is relative to "
                f"them. Give at least {MIN_BACKGROUND_ROWS} typical rows as the background, and better a few hundred."
            )
        if self.predictor.classes and (target := self.columns.target) in self.background.extras:
            truth = self.get_ground_truth(self.background)
            is_unknown_label = np.isnan(truth) & self.background.extras[target].notna().to_numpy()
            if is_unknown_label.any() and 0 < len(np.unique(truth[~np.isnan(truth)])) < len(self.predictor.classes):
                raise DataError(
                    f'{self.background.source}: "{target}" is coded differently from the model\'s classes '
                    f"({', '.join(self.predictor.classes)}). Recode it, or name the model's outputs with --classes."
                )
        if self.columns.target in self.background.extras:
            with suppress(DataError):  # a score may be explained as a regression although its target has labels
                truth = self.get_ground_truth(self.background)
                check_not_inverted(truth, self.background_scores, self.predictor.classes)
        if invalid:
            logger.warning(
                f"{len(invalid)} background rows were left out. The first is row {invalid[0].row}: {invalid[0].cause}"
            )

    def bind_other_model(self, model: Any, *, schema: Schema | None, rule: DecisionRule) -> "ModelContext":
        """Bind `model` to the same background. It gets no labels or recorded results, which it may spell otherwise."""
        columns = ColumnSettings(
            id=self.columns.id,
            subject=self.columns.subject,
            groups=tuple(self.background_groups),
            recorded_decision="",
            recorded_score="",
        )
        return ModelContext(
            model,
            self._background_source,
            schema=schema,
            columns=columns,
            rule=rule,
            dictionary=self.dictionary,
            erased=self.erased,
            non_inputs=self._non_inputs,
            log_notices=False,  # this context has logged them for the same background
        )

    def parse_inputs(self, inputs: pd.DataFrame) -> ValidatedRows:
        """Validate a table that holds only the model's input columns."""
        return validate_rows(read_table(inputs, name="inputs"), self.schema, hints=self.hints)

    def find_feature(self, column: str) -> str | None:
        """Return the feature that is named `column` or holds it, or None if the model does not read it."""
        owners = {name: name for name in self.schema.features} | self.schema.map_input_columns()
        similar = (name for key, name in owners.items() if normalize_header(key) == normalize_header(column))
        return owners.get(column) or next(similar, None)

    def get_ground_truth(self, rows: ValidatedRows | ExtraColumns) -> FloatArray:
        target = self.columns.target
        # The target of an anomaly detector is a label, which its score does not estimate.
        if target is None or target not in rows.extras or self.predictor.adapter.score_name:
            return np.full(len(rows.row_numbers), np.nan)
        if not self.predictor.classes:
            return parse_extra_numbers(rows, target)
        classes = recorded_decisions.parse_class_indices(rows, target, self.predictor)
        return np.where(classes < 0, np.nan, classes)

    @cached_property
    def background_hashes(self) -> HashArray:
        return hash_rows(self.background.frame)


def drop_unscorable_rows(
    predictor: Predictor, rows: ValidatedRows, scores: FloatArray | None = None
) -> tuple[ValidatedRows, FloatArray]:
    """Set aside the rows that the model cannot score, and return the others with their scores."""
    scores, causes = predict_scorable_rows(predictor, rows.frame, scores)
    return set_aside_rows(rows, causes), np.delete(scores, list(causes), axis=0)


def require_rows(source: str, row_count: int, set_aside: Sequence[SetAsideRow]) -> None:
    if not row_count and set_aside:
        raise DataError(f"No row is usable. The first: {set_aside[0].format_without_values(source)}")
    if not row_count:
        raise DataError(f"{source} has no rows. Add at least one below the header.")
