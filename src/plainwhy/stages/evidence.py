"""The evidence stage."""

import logging
from dataclasses import dataclass
from pathlib import Path

from plainwhy.data.schema_io import save_schema
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.holdout import evaluate_quality
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import ScoredTable, score_table
from plainwhy.files import write_json, write_jsonl

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelSource:
    """The inputs and params from which a stage loads the project's model."""

    model: Path
    background: Path
    schema: Path
    erased: Path
    columns: ColumnSettings
    decision: DecisionRule
    trust_pickle: bool
    dictionary: Path | None = None

    def load(self) -> ModelContext:
        return ModelContext(
            self.model,
            self.background,
            schema=self.schema,
            columns=self.columns,
            rule=self.decision,
            dictionary=self.dictionary,
            trust_pickle=self.trust_pickle,
            erased=ErasureList.load(self.erased),
        )


@dataclass(frozen=True)
class BatchOutputs:
    """The outputs that describe a whole batch."""

    set_aside: Path
    quality: Path
    final_schema: Path

    def write(self, model_context: ModelContext, table: ScoredTable) -> None:
        write_jsonl(self.set_aside, table.set_aside)
        write_json(self.quality, evaluate_quality(model_context, table))
        save_schema(self.final_schema, model_context.schema)
        if count := len(table.set_aside):
            logger.warning(f"{count} rows were set aside. {self.set_aside.name} and the report say why.")


def build_evidence(
    *,
    source: ModelSource,
    outputs: BatchOutputs,
    rows: Path,
    evidence: Path,
    attributions: AttributionSettings,
    counterfactuals: CounterfactualSettings,
) -> None:
    model_context = source.load()
    table = score_table(model_context, rows)
    builder = EvidenceBuilder.from_model_context(model_context, attributions, counterfactuals)
    write_jsonl(evidence, builder.build_table_evidence(table.iter_batches(), len(table.scores)))
    outputs.write(model_context, table)
