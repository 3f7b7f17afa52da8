"""Explain rows without an LLM, and withhold each story that fails the gate's per-story rules."""

import uuid
from collections.abc import Sequence

import numpy as np
import pandas as pd

from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.audit.types import WITHHELD_KEY
from plainwhy.data.raw_table import normalize_header
from plainwhy.data.readers.dataframe import cell_to_text
from plainwhy.data.schema import FeatureValue
from plainwhy.data.types import ExtraColumns, to_python_rows
from plainwhy.errors import DataError, InputError, ModelError, ModelUnavailableError
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.recorded_decisions import compare_recorded
from plainwhy.evidence.table_scoring import ScoredBatch
from plainwhy.evidence.types import Evidence, RecordedResult
from plainwhy.gates import check_story
from plainwhy.gates.story_rules import build_story_rules
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.models.sources import SOURCE_KEY, UNREPLAYABLE_CAUSES
from plainwhy.service.live.types import DeploymentInfo, LiveResult, LiveRow
from plainwhy.stages.deployment import Deployment
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.generator import GenerationStats, StoryGenerator

WORDING_RULE = "wording"  # reported with the gate's rule keys, if the generator itself withholds a story
_PLACEHOLDER_ID = "1"  # the id that the first row of a table without ids has
_TEMPORARY_ID_PREFIX = f"{uuid.uuid4()}-"
_WARM_UP_OUTPUTS = 4

_Cells = dict[str, FeatureValue | None]


class LiveExplainer:
    """Only one thread may use an instance: a user's model need not be thread-safe, and DiCE seeds global state."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment, self._context, params = deployment, deployment.model_context, deployment.params
        schema, columns = self._context.schema, self._context.columns
        self._builder = EvidenceBuilder.from_model_context(self._context, params.attributions, params.counterfactuals)
        # The other story types need an LLM for each row.
        stories = params.stories.model_copy(update={"type": "claims", "diagnose": False})
        self._generator = StoryGenerator(
            schema, deployment.phrasebook, deployment.review, stories, None, PromptLibrary(None)
        )
        self._numeric_headers = {
            normalize_header(column)
            for column, name in schema.map_input_columns().items()
            if schema.features[name].kind == "number" or schema.features[name].dummy_columns
        }
        # A batch's table has these columns, but a live row need not.
        optional_columns = (columns.target, columns.recorded_decision, columns.recorded_score, *columns.groups)
        self._optional_columns = [name for name in optional_columns if name and not self._context.find_feature(name)]
        self._id_columns = [
            name for name in (columns.id, columns.subject) if name and not self._context.find_feature(name)
        ]

    def describe_deployment(self) -> DeploymentInfo:
        params, snapshot, warnings = self._deployment.params, None, []
        if params.stories.type != "claims":
            warnings.append(f"A {params.stories.type} story needs an LLM call, so live stories are of type claims.")
        try:
            snapshot = ModelSnapshot.from_model_context(self._context, params.attributions)
        except ModelError as error:
            cause = UNREPLAYABLE_CAUSES.get(self._context.provenance.get(SOURCE_KEY, ""), error)
            warnings.append(f"Recorded decisions cannot be replayed. {cause}")
        input_columns = self._context.predictor.input_adapter.input_names
        provenance = self._deployment.compute_provenance()
        return DeploymentInfo(provenance, input_columns, self._deployment.origin, snapshot, warnings)

    def warm_up(self) -> None:
        """Compile the kernels and fill the caches, so that the first request does not wait for that."""
        schema = self._context.schema
        scores = self._context.background_scores
        # The extreme scores include an adverse decision, without which the counterfactual search would not run.
        indices = sorted({*scores.argmin(axis=0)[:_WARM_UP_OUTPUTS], *scores.argmax(axis=0)[:_WARM_UP_OUTPUTS]})
        rows = to_python_rows(self._context.background.frame.iloc[indices], schema)
        self.explain_rows([LiveRow(schema.encode_row(row)) for row in rows])

    def explain_rows(self, rows: Sequence[LiveRow]) -> list[LiveResult | InputError]:
        """Return for each row the result or the error that it would have alone.

        A model call costs about the same for one row as for many, so rows share their calls where that is safe.
        """
        cells = [self._fill_cells(row, index) for index, row in enumerate(rows)]
        groups: dict[frozenset[str], list[int]] = {}
        for index, row_cells in enumerate(cells):
            # A table's decimal mark is detected from all its rows, so a number sent as text must be parsed alone.
            if not self._has_numeric_text(row_cells):
                groups.setdefault(frozenset(row_cells), []).append(index)
        results: dict[int, LiveResult | InputError] = {}
        for indices in groups.values():
            if len(indices) > 1:
                try:
                    results |= self._explain_table(indices, rows, cells)
                except ModelUnavailableError:
                    raise
                except Exception:  # user code may raise anything; the loop below isolates the row that caused it
                    continue
        for index in range(len(rows)):
            try:
                results |= {} if index in results else self._explain_table([index], rows, cells)
            except InputError as error:
                results[index] = error
        return [results[index] for index in range(len(rows))]

    def _fill_cells(self, row: LiveRow, index: int) -> _Cells:
        defaults: _Cells = dict.fromkeys(self._optional_columns)
        if not row.requires_id:
            # A table's ids must be unique. `_explain_table` replaces these.
            defaults |= dict.fromkeys(self._id_columns, f"{_TEMPORARY_ID_PREFIX}{index}")
        headers = set(map(normalize_header, row.cells))
        return row.cells | {name: value for name, value in defaults.items() if normalize_header(name) not in headers}

    def _has_numeric_text(self, cells: _Cells) -> bool:
        return any(
            isinstance(value, str) and normalize_header(name) in self._numeric_headers for name, value in cells.items()
        )

    def _explain_table(
        self, indices: list[int], rows: Sequence[LiveRow], cells: list[_Cells]
    ) -> dict[int, LiveResult | InputError]:
        """Explain the rows at `indices`. Of several, omit those whose result may depend on the others."""
        is_single = len(indices) == 1
        # With the object dtype, each cell is parsed by its own type.
        table = pd.DataFrame([cells[index] for index in indices], dtype=object)
        # The audit store decides about erased people: unlike erased.yaml, it is current.
        batch = self._builder.score_rows(self._context, table, keep_erased=True)
        indices_by_id = {}
        recorded_cells = batch.rows.extras.drop(columns=[self._context.columns.target], errors="ignore")
        for position, (row_id, row_number) in enumerate(zip(batch.rows.ids, batch.rows.row_numbers, strict=True)):
            index = indices[row_number - 1]
            # The precision of a recorded score is inferred from its whole column.
            if is_single or recorded_cells.iloc[position].isna().all():
                indices_by_id[row_id] = index
                batch.recorded[position] = self._compare_production(rows[index], batch, position)
                if rows[index].requires_id:
                    self._require_unambiguous_score(batch.recorded[position])
        results: dict[int, LiveResult | InputError] = {
            indices_by_id[evidence.id]: self._build_result(self._replace_temporary_ids(evidence))
            for evidence in self._builder.build_evidence(batch)
            if evidence.id in indices_by_id
        }
        if is_single and not results:
            raise DataError(batch.set_aside[0].message)
        return results

    def _replace_temporary_ids(self, evidence: Evidence) -> Evidence:
        has_id = self._context.columns.id and not evidence.id.startswith(_TEMPORARY_ID_PREFIX)
        has_subject = evidence.subject and not evidence.subject.startswith(_TEMPORARY_ID_PREFIX)
        return evidence.model_copy(
            update={
                "id": evidence.id if has_id else _PLACEHOLDER_ID,
                "subject": evidence.subject if has_subject else None,
            }
        )

    def _compare_production(self, row: LiveRow, batch: ScoredBatch, position: int) -> RecordedResult | None:
        values = {"decision": row.decision, "score": row.score}
        if not (texts := {name: cell_to_text(value) for name, value in values.items() if value is not None}):
            return batch.recorded[position]
        if batch.recorded[position]:
            raise DataError("The production decision or score is given both in the row and beside it. Remove one.")
        extras = pd.DataFrame([texts], dtype=object)
        return compare_recorded(
            ExtraColumns("The request", np.array([1]), extras, dict.fromkeys(texts, "."), ""),
            batch.scores[[position]],
            self._context.predictor,
            decision="decision" if "decision" in texts else None,
            score="score" if "score" in texts else None,
            detected=set(),
            labels=self._context.columns.recorded_labels,
        ).select_results(slice(1))[0]

    def _require_unambiguous_score(self, recorded: RecordedResult | None) -> None:
        """A batch infers which class its score column is about. One row would match both p and 1 - p."""
        predictor = self._context.predictor
        if recorded and recorded.score is not None and predictor.outcome is None and len(predictor.classes) == 2:
            raise DataError(
                f"score could be the probability of {' or of '.join(predictor.classes)}. Set decision.outcome "
                "(--outcome) to its class, or leave score out."
            )

    def _build_result(self, evidence: Evidence) -> LiveResult:
        stats, settings = GenerationStats(), self._deployment.params.gate
        explanation = next(self._generator.generate_stories([evidence], stats), None)
        if explanation is None:
            causes = {WORDING_RULE: stats.withheld[0].cause}
        elif failed_keys := check_story(explanation, settings):
            rules = {rule.key: rule for rule in build_story_rules(settings)}
            causes = {key: f'it fails the rule "{rules[key].name}". {rules[key].fix}' for key in failed_keys}
        else:
            return LiveResult(explanation)
        provenance = evidence.provenance | {WITHHELD_KEY: ",".join(causes)}
        return LiveResult(
            Explanation(**dict(evidence) | {"provenance": provenance}, story="", writer="template", sentences=[]),
            f"The story is withheld: {next(iter(causes.values()))}",
        )
