"""Audit test helpers: a small project with a trained model, and stub explanations for tests that need thousands."""

from functools import cache
from pathlib import Path

import skops.io
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy import AttributionSettings, Explainer, Explanation, Schema
from plainwhy.audit.decision_history import RecordOptions
from plainwhy.audit.erasure import erase_subject
from plainwhy.audit.letters import Controller
from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.data.schema_io import save_schema
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.files import write_jsonl
from plainwhy.stages.project_files import locate_project_files
from plainwhy.stages.record import record_file
from plainwhy.stages.run_manifest import find_manifest
from tests import credit

FEATURES = ["checking_account", "duration", "amount", "age"]
SCHEMA = Schema(voice=credit.SCHEMA.voice, features={name: credit.SCHEMA.features[name] for name in FEATURES})
CONTROLLER = Controller(
    name="Example Bank",
    address="1 Example Street",
    contact="privacy@example.com",
    authority="The Example Authority",
    automation="solely automated",
)
SUBJECT_ID = "case-00803"
PARAMS = {
    "data": {"background": "background.csv", "rows": "rows.csv", "schema": "schema.yaml"},
    "model": {"file": "model.skops"},
    "columns": {"id": "applicant", "target": "risk"},
    "decision": {"outcome": "bad", "threshold": 0.35},
    "writer": {"spec": "template"},
    "gate": {"max_flesch_kincaid": 20},
}


@cache
def load_dataset():
    frame = credit.load_table()
    return frame[[*FEATURES, "risk"]].assign(applicant="case-" + frame.applicant)


def train_model(path, *, inverse_regularization=1.0):
    encoder = make_column_transformer((OneHotEncoder(), FEATURES[:1]), (StandardScaler(), FEATURES[1:]))
    model = make_pipeline(encoder, LogisticRegression(C=inverse_regularization))
    skops.io.dump(model.fit(load_dataset()[:800][FEATURES], load_dataset()[:800].risk), path)


class CreditProject:
    """A trained model with its data, explanations and snapshot. The background is small enough to be stored in full."""

    def __init__(self, directory):
        self.directory, self.model_path = directory, directory / "model.skops"
        train_model(self.model_path)
        save_schema(directory / "schema.yaml", SCHEMA)
        self.background, self.rows = load_dataset()[:30], load_dataset()[800:808]
        self.background.to_csv(directory / "background.csv", index=False)
        self.rows.to_csv(directory / "rows.csv", index=False)
        self.explanations, self.snapshot = self.explain_rows()

    def explain_rows(self, *, model_path=None, background=None, rows=None, id="applicant"):
        model_path, background = model_path or self.model_path, self.background if background is None else background
        rule = {"outcome": "bad", "threshold": 0.35}
        explainer = Explainer(model_path, background, id=id, schema=SCHEMA, writer="template", **rule)
        deployment = ModelContext(
            model_path,
            background,
            schema=SCHEMA,
            columns=ColumnSettings(id=id),
            rule=DecisionRule(**rule),
            erased=ErasureList(),
        )
        explanations = explainer.explain(self.rows if rows is None else rows).explanations
        return explanations, ModelSnapshot.from_model_context(deployment, AttributionSettings())


def make_explanation(id, amount=1):
    score_fields = {
        "score": 0.7,
        "threshold": 0.5,
        "units": "probability",
        "base": 0.3,
        "output": 0.7,
        "method": "given",
    }
    return Explanation(
        id=id,
        decision="bad",
        outcome="bad",
        opposite="good",
        **score_fields,
        contributions=[{"feature": "amount", "value": amount, "contribution": 0.4}],
        story="The amount weighed most.",
        writer="template",
        sentences=[],
    )


def erase_as_officer(store, subject, **options):
    return erase_subject(store.trail, subject, actor="officer", locate_project_files=locate_project_files, **options)


def execute_sql(store, *statements):
    with store.trail.database.begin_write() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def find_files_with_bytes(directory, *patterns):
    """Return the relative paths of the files under `directory` that contain any of `patterns` (str or bytes)."""
    patterns = [pattern.encode() if isinstance(pattern, str) else pattern for pattern in patterns]
    files = (path for path in Path(directory).rglob("*") if path.is_file())
    return sorted(
        path.relative_to(directory).as_posix() for path in files if any(map(path.read_bytes().__contains__, patterns))
    )


def make_numbered_explanation(row_number, amount):
    return make_explanation(str(row_number), amount).model_copy(update={"provenance": {"ids": "row numbers"}})


def record_as_file(store_location, path, explanations, **options):
    write_jsonl(path, explanations)
    return record_file(path, str(store_location), find_manifest(path), RecordOptions(**options))
