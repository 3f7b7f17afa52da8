"""Service test helpers: a small store seeded with real decisions, and a server on an ephemeral loopback port."""

import json
import shutil
import threading
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

import skops.io

from plainwhy import Explainer
from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.audit.store import Store
from plainwhy.audit.types import Origin
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.service.live.pool import WorkerPool
from plainwhy.service.server import ListenAddress, create_server
from plainwhy.stages.deployment import Deployment
from plainwhy.stages.params import TabularParams
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.phrasebook import build_phrasebook
from plainwhy.stories.review import Review
from tests import credit
from tests.audit.test_letter import CONTROLLER
from tests.recording import record_decisions

ROLES = ("caseworker", "auditor", "admin", "service")


@dataclass(frozen=True)
class SeedData:
    directory: Path
    tokens: dict[str, str]  # Keyed by role, which is also the user name.
    explainer: Explainer
    declined: Explanation
    explanations: list[Explanation]
    snapshot: ModelSnapshot
    deployment: Deployment

    def copy_store(self, directory):
        return Store(shutil.copytree(self.directory / "store", directory / "store"))

    def get_declined_row(self):
        """Return the declined applicant's row as an API client would send it."""
        rows = credit.load_table()
        return json.loads(rows[rows.applicant == self.declined.id].iloc[0].to_json())


def seed_store(directory):
    model_path = directory / "model.skops"
    skops.io.dump(credit.get_model(), model_path)
    columns, rule = ColumnSettings(target="risk", id="applicant"), DecisionRule(outcome="bad", threshold=0.35)
    options = {"schema": credit.SCHEMA, "writer": "template", "target": "risk", "id": "applicant"}
    explainer = Explainer(model_path, credit.get_background(), outcome="bad", threshold=0.35, **options)
    explanations = explainer.explain(credit.get_rows(20)).explanations
    model_context = ModelContext(
        model_path, credit.get_background(), schema=credit.SCHEMA, columns=columns, rule=rule, erased=ErasureList()
    )
    snapshot = ModelSnapshot.from_model_context(model_context, AttributionSettings())
    with Store(directory / "store", create=True) as store:
        populate_store(store, snapshot, explanations)
        tokens = {role: store.users.add(role, role, actor="setup") for role in ROLES}
    declined = next(explanation for explanation in explanations if explanation.counterfactuals)
    paths = {"data": {"background": "unread.csv", "rows": "unread.csv"}, "model": {"file": model_path}}
    params = TabularParams(**paths, columns=columns, decision=rule)
    phrasebook = build_phrasebook(model_context.schema, None, PromptLibrary(None))
    deployment = Deployment(params, model_context, phrasebook, Review(format_version=2), Origin())
    return SeedData(directory, tokens, explainer, declined, explanations, snapshot, deployment)


def get_json_rows(row_count):
    """Return rows as an API client would send them, with ids that the seeded store lacks."""
    rows = credit.get_rows(row_count).drop(columns="risk")
    return json.loads(rows.assign(applicant="live-" + rows.applicant).to_json(orient="records"))


def create_pool(deployment, **param_overrides):
    deployment = replace(deployment, params=deployment.params.model_copy(update=param_overrides))
    return WorkerPool(lambda: deployment, process_count=0)


def populate_store(store, snapshot, explanations):
    store.save_snapshot(snapshot, actor="pipeline")
    record_decisions(store, explanations, actor="pipeline", decided_on=get_past_date(120))


def approve_new_draft(store, reference, *, actor):
    store.requests.answer(reference, actor=actor, controller=CONTROLLER)
    return store.requests.approve(reference, actor=actor).draft


def get_past_date(days):
    return date.today() - timedelta(days)


@contextmanager
def run_server(app, address=None):
    address = address or ListenAddress(port=0)
    server = create_server(app, address)
    with address.listen() as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        url = address.get_url(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
