"""The schema of params.yaml."""

from datetime import date
from pathlib import Path
from typing import Annotated, Protocol, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, field_validator, model_validator

from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.files import StrictModel, validate_model
from plainwhy.gates.settings import GateSettings
from plainwhy.governance.monitoring.settings import MonitorParams
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.llm.settings import WriterSettings
from plainwhy.models.locations import PYTHON_SOURCE, REGISTRY_URI, ScoringEndpoint, is_remote
from plainwhy.models.training import TrainSettings
from plainwhy.stories.settings import StorySettings
from plainwhy.study.settings import StudySettings

FETCHED_MODEL = Path("build/model")


class _DataSection(Protocol):
    @property
    def personal(self) -> bool: ...


class ProjectParams(Protocol):
    """The params that runners use, common to `TabularParams` and `ImageParams`."""

    @property
    def title(self) -> str: ...

    @property
    def data(self) -> _DataSection: ...


class DataParams(StrictModel):
    background: Path
    rows: Path
    schema_file: Path | None = Field(None, alias="schema")  # None: infer it from the background
    dictionary: Path | None = None
    personal: bool = True


class ModelParams(StrictModel):
    file: Path = FETCHED_MODEL  # with `uri`, the file that the first stage writes
    function: str | None = None  # name in a Python `file`; separate, since DVC needs the plain path
    uri: str | None = None  # an MLflow URI or a scoring URL
    batch_rows: PositiveInt = ScoringEndpoint.model_fields["batch_rows"].default  # for a scoring URL
    timeout_seconds: PositiveFloat = ScoringEndpoint.model_fields["timeout_seconds"].default
    trust_pickle: bool = False

    @model_validator(mode="after")
    def _validate_source(self) -> Self:
        if is_remote(str(self.file)):
            raise ValueError(f"file must be a path. Give the address as uri, and set file to {FETCHED_MODEL}")
        if self.uri is None and "file" not in self.model_fields_set:
            raise ValueError("give file or uri")
        if self.uri is not None and self.file != FETCHED_MODEL:
            raise ValueError(f"with uri, a stage overwrites file. Set file to {FETCHED_MODEL}, or remove uri")
        if self.uri is not None and not REGISTRY_URI.fullmatch(self.uri):
            validate_model(ScoringEndpoint, {"url": self.uri}, source="model.uri")
        return self

    def get_source(self) -> Path | str | ScoringEndpoint:
        """Return the model as `open_model` takes it. In a project, that is the file that its stages read."""
        if self.uri is None or "file" in self.model_fields_set:
            return Path(f"{self.file}:{self.function}") if self.function else self.file
        if REGISTRY_URI.fullmatch(self.uri):
            return self.uri
        return ScoringEndpoint(url=self.uri, batch_rows=self.batch_rows, timeout_seconds=self.timeout_seconds)


class PrepareParams(StrictModel):
    source: Path
    test_share: float = Field(0.2, gt=0, lt=1)
    seed: int = 0


def _reject_password(store: str) -> str:
    if urlsplit(store).password or "password=" in store:
        raise ValueError("params.yaml and dvc.lock go into git, so give the password in PGPASSWORD or ~/.pgpass")
    return store


StoreLocation = Annotated[str, AfterValidator(_reject_password)]  # a directory, or a database URL


class RecordSettings(StrictModel):
    store: StoreLocation
    decided_on: date | None = None  # None: the day of recording
    only_new: bool = False  # leave out the rows that have another result on record, instead of refusing the batch


class ValidationParams(ValidationSettings):
    rows: Path | None = None  # a labeled holdout table; None: data.rows
    champion: Path | None = None  # the file or MLflow directory of the model that this one would replace
    block_release: bool = False  # if True, an alert fails the gate
    store: StoreLocation | None = None  # the audit store that records the verdict
    mlflow_experiment: str | None = None

    @field_validator("champion")
    @classmethod
    def _require_file(cls, champion: Path | None) -> Path | None:
        if champion and (is_remote(str(champion)) or PYTHON_SOURCE.fullmatch(str(champion))):
            raise ValueError("a stage needs the champion as a model file. For any other, use plainwhy validate")
        return champion


class TabularParams(StrictModel):
    title: str = "Explanations"
    command: str = "plainwhy"  # how DVC invokes plainwhy
    data: DataParams
    model: ModelParams
    columns: ColumnSettings = ColumnSettings()
    decision: DecisionRule = DecisionRule()
    # If both are set, the project splits German Credit and trains its own model.
    prepare: PrepareParams | None = None
    train: TrainSettings | None = None
    attributions: AttributionSettings = AttributionSettings()
    counterfactuals: CounterfactualSettings = CounterfactualSettings()
    writer: WriterSettings = WriterSettings()
    stories: StorySettings = StorySettings()
    gate: GateSettings = GateSettings()
    validation: ValidationParams | None = Field(None, alias="validate")  # pydantic reserves that name
    monitor: MonitorParams | None = None
    record: RecordSettings | None = None
    study: StudySettings = StudySettings()

    @model_validator(mode="after")
    def _validate_training(self) -> Self:
        if (self.prepare is None) != (self.train is None):
            raise ValueError("prepare and train have no effect without each other. Set both, or neither")
        return self

    @model_validator(mode="after")
    def _select_writer(self) -> Self:
        if self.stories.needs_llm:
            # The model is frozen, and a validator must return this instance.
            object.__setattr__(self, "writer", self.writer.with_default_llm())
        return self

    @property
    def has_study(self) -> bool:
        return self.writer.spec != "template" or bool(self.study.llms)
