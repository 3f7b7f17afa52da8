from datetime import date, timedelta

import numpy as np
import pandas as pd
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from plainwhy import AttributionSettings, Explainer
from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.types import RecordedResult
from tests import credit
from tests.audit.helpers import CONTROLLER
from tests.recording import record_decisions

DECIDED_ON = date.today() - timedelta(days=20)
ADDRESS = "Example Applicant\nExample Street 2"
# Declined with a score of 0.38 against a threshold of 0.35: overdrawn, 12 months, 7,472 DM.
DECLINED_ID = "case-00804"
ADVERSE_IDS = ["case-00802", DECLINED_ID, "case-00805"]
APPROVED_ID = "case-00800"
TRANSLATIONS = credit.SCHEMA.translations
TRANSLATED_CONTROLLER = CONTROLLER.model_copy(update={"translations": TRANSLATIONS})


def record_project(store, project, **options):
    store.save_snapshot(project.snapshot, actor="pipeline")
    record_decisions(store, project.explanations, actor="pipeline", **options)


def record_model(store, directory, model, background, rows, *, schema, attributions=None, **rule):
    """Explain `rows`, which have an "id" column, and record them with a snapshot of the scikit-learn `model`."""
    path, attributions = directory / "model.skops", attributions or AttributionSettings()
    skops.io.dump(model, path)
    explainer = Explainer(
        path, background, id="id", schema=schema, writer="template", attributions=attributions, **rule
    )
    context = ModelContext(
        path,
        background,
        schema=schema,
        columns=ColumnSettings(id="id"),
        rule=DecisionRule(**rule),
        erased=ErasureList(),
    )
    store.save_snapshot(ModelSnapshot.from_model_context(context, attributions), actor="pipeline")
    record_decisions(store, explainer.explain(rows).explanations, actor="pipeline")


def record_employer_model(store, directory):
    """Record the subject "a". The employer "Rare Ltd" is not in the schema, and the encoder takes new ones."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"debt": rng.exponential(2, 100), "guarantor": rng.random(100) < 0.5})
    rows["employer"] = ["Rare Ltd", *rng.choice(["Acme", "Bolt"], 99)]
    encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["employer"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression()).fit(rows, np.where(rows.debt > 2, "bad", "good"))
    person = pd.DataFrame({"id": ["a"], "debt": [3.0], "guarantor": [False], "employer": ["Acme"]})
    record_model(store, directory, model, rows, person, schema=None, outcome="bad")


def record_override(store, project, subject="overridden", **recorded):
    """Record a decision that the model approved and production declined."""
    update = {"id": subject, "recorded": RecordedResult(**recorded or {"decision": "bad"}, matches=False)}
    approved = next(explanation for explanation in project.explanations if explanation.id == APPROVED_ID)
    record_decisions(store, [approved.model_copy(update=update)], actor="pipeline")
    return subject


def open_request(store, subject=DECLINED_ID, **options):
    return store.requests.open(subject, actor="clerk", **{"addressee": ADDRESS} | options)


def draft_letter(store, reference="R1", *, actor="clerk", **options):
    return store.requests.answer(reference, actor=actor, controller=TRANSLATED_CONTROLLER, **options)


def draft_and_approve(store, reference="R1", **options):
    draft = draft_letter(store, reference, **options).draft
    return store.requests.approve(reference, actor="lead", draft=draft)


def read_text(store, reference="R1", **options):
    return " ".join(store.requests.read_letter(reference, actor="clerk", **options).text.split())


def draft_text(store, reference="R1", **options):
    draft_letter(store, reference, **options)
    return read_text(store, reference)


def read_cautions(store, reference="R1"):
    return " ".join(store.requests.read_letter(reference, actor="clerk").cautions)


def read_decisions(store, subject=DECLINED_ID):
    return store.decisions.find(subject, actor="clerk")
