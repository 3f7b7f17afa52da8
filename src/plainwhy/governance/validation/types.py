"""The content of validation.json. It holds aggregates only."""

from datetime import date

from pydantic import BaseModel

from plainwhy.governance.validation.champion.types import ChampionReport
from plainwhy.governance.validation.curves import EffectCurve
from plainwhy.governance.validation.drivers import DecisionDrivers, Importance
from plainwhy.governance.validation.groups.types import GroupReport, ProtectedReason
from plainwhy.governance.validation.properties import Property
from plainwhy.governance.validation.quality import QualityReport
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.verdict import Verdict


class ModelIdentity(BaseModel):
    name: str  # such as "RandomForestClassifier"
    about: str
    classes: list[str]
    outcome: str | None
    threshold: float | None
    inputs: list[str]
    provenance: dict[str, str]  # as in each of the model's explanations: the hashes of model, schema and background
    rows_sha256: str
    plainwhy_version: str


class SampleSizes(BaseModel):
    rows: int  # scored
    set_aside: int
    background: int
    uniform: int  # the sample behind the overall figures
    explained: int  # with the further rows of small decisions and groups


class Findings(BaseModel):
    """What a validation measured."""

    validated_on: date
    model: ModelIdentity
    settings: ValidationSettings
    samples: SampleSizes
    method: str  # of the attributions
    units: str  # of the contributions
    estimate_unit: str  # of a regression
    quality: QualityReport
    importances: list[Importance]
    decisions: list[DecisionDrivers]
    curves: list[EffectCurve]
    properties: dict[str, Property]
    groups: list[GroupReport]
    protected_reasons: list[ProtectedReason]


class Validation(Findings, Verdict):
    """The result of `Explainer.validate`: the verdict, its alerts, and every figure behind them."""

    overview: list[str]  # the general explanation of the model, by paragraph
    champion: ChampionReport | None = None
