"""A seeded stateful test: random commands, some at once, against a model of what the store must hold."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pandas as pd
import pytest

from plainwhy import CounterfactualSettings, Explainer
from plainwhy.audit.decision_history import RecordOptions
from plainwhy.audit.requests.corrections import correct_decision
from plainwhy.audit.types import NotFoundError, SecondResultError
from plainwhy.data.schema_io import save_schema
from plainwhy.errors import ConfigError
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.files import write_jsonl
from plainwhy.stages.record import record_file
from plainwhy.stages.run_manifest import RunManifest, RunSource
from tests.audit.helpers import CONTROLLER, SCHEMA, erase_as_officer, find_files_with_bytes, load_dataset, train_model

THRESHOLD, TRIAL_THRESHOLD = 0.35, 0.02
ROUND_COUNT = 12


@dataclass
class Person:
    id: str
    row: dict
    amounts: list[int]  # the recorded amount, then each correction; no two people share one
    results: list[tuple[str, float]] = field(default_factory=list)  # every real decision and score
    is_erased: bool = False


class Simulation:
    def __init__(self, store, location, directory, seed):
        self.store, self.location, self.directory, self.random = store, location, directory, Random(seed)
        self.people, self.letters, self._trial_files = [], [], []
        self._serial_numbers, self._amounts = count(), iter(Random(seed).sample(range(3001, 9999), 500))
        save_schema(directory / "schema.yaml", SCHEMA)
        self.deploy_model()
        self.record(self.create_people())

    @property
    def live_people(self):
        return [person for person in self.people if not person.is_erased]

    def create_people(self):
        rows = load_dataset().sample(3, random_state=self.random.randrange(1000)).to_dict("records")
        people = [
            Person(f"person-{len(self.people) + index:03}", row, [next(self._amounts)])
            for index, row in enumerate(rows)
        ]
        self.people += people
        return people

    def deploy_model(self):
        """Retrain. The training table grows by everyone so far, erased or not, with a value that has changed since."""
        version = next(self._serial_numbers)
        model, background = self.directory / f"model-{version}.skops", self.directory / f"train-{version}.csv"
        train_model(model, inverse_regularization=1 / (1 + 20 * version))
        customers = [build_table(self.people).assign(age=lambda table: table.age + 1)] if self.people else []
        pd.concat([load_dataset()[:25], *customers]).to_csv(background, index=False)
        source = RunSource(
            model=model,
            background=background,
            schema_file=self.directory / "schema.yaml",
            columns=ColumnSettings(id="applicant"),
            decision=DecisionRule(outcome="bad", threshold=THRESHOLD),
        )
        self.manifest = RunManifest(source=source)

    def explain(self, people, threshold=THRESHOLD):
        source, path = self.manifest.source, self.directory / f"why-{next(self._serial_numbers)}.jsonl"
        explainer = Explainer(
            source.model,
            source.background,
            id="applicant",
            schema=SCHEMA,
            writer="template",
            outcome="bad",
            threshold=threshold,
            counterfactuals=CounterfactualSettings(method="none"),
        )
        explanations = explainer.explain(build_table(people)).explanations
        write_jsonl(path, explanations)
        return path, explanations

    def record(self, people):
        self.prepare_record(people)()

    def prepare_record(self, people):
        (path, explanations), manifest = self.explain(people), self.manifest
        for person, explanation in zip(people, explanations, strict=True):
            person.results.append((explanation.decision, explanation.score))
        return lambda: record_file(path, self.location, manifest, RecordOptions())

    def prepare_trial(self, people, threshold):
        """Rerun rows that have a decision, as after a retraining or with another threshold."""
        (path, _), manifest = self.explain(people, threshold), self.manifest

        self._trial_files.append(path)

        def record_trial():
            with suppress(SecondResultError):
                assert record_file(path, self.location, manifest, RecordOptions()).recorded == 0

        return record_trial

    def run_experiment(self, monkeypatch):
        path, _ = self.explain([Person("never-decided", self.people[0].row, [next(self._amounts)])], TRIAL_THRESHOLD)
        with monkeypatch.context() as patch, pytest.raises(ConfigError, match="experiment"):
            patch.setenv("DVC_EXP_BASELINE_REV", "0" * 40)
            record_file(path, self.location, self.manifest, RecordOptions())

    def prepare_erase(self, person):
        person.is_erased = True

        def erase():
            assert erase_as_officer(self.store, person.id).failed == []

        return erase

    def prepare_answer(self, person, *, corrects):
        amount = next(self._amounts)

        def answer():
            try:
                reference = self.store.requests.open(person.id, actor="clerk", addressee=person.id).reference
                if corrects:
                    correct_decision(self.store, reference, {"amount": amount}, actor="clerk")
                    person.amounts.append(amount)
                self.store.requests.answer(reference, actor="clerk", controller=CONTROLLER)
                self.store.requests.approve(reference, actor="manager")
                self.store.requests.mark_sent(reference, actor="clerk")
                self.letters.append(
                    (person, person.amounts[-1], self.store.requests.read_letter(reference, actor="clerk").text)
                )
            except NotFoundError:
                assert person.is_erased  # in this round

        return answer

    def run_round(self, monkeypatch):
        """Run three commands at once. An erasure targets a person whom another command of the round is about."""
        first, second = self.random.sample(self.live_people, 2)
        earlier_people, commands = list(self.people), []
        kinds = ["record", "experiment", "retrain", "correct", "answer", "erase"]
        for kind in self.random.sample(kinds, 3):
            if kind == "record" or (kind == "erase" and len(self.live_people) < 3):
                commands.append(self.prepare_record(self.create_people()))
            elif kind == "experiment":
                self.run_experiment(monkeypatch)
                commands.append(self.prepare_trial(earlier_people, TRIAL_THRESHOLD))
            elif kind == "retrain":
                self.deploy_model()
                commands.append(self.prepare_trial(earlier_people, THRESHOLD))
            elif kind == "erase":
                commands.append(self.prepare_erase(self.random.choice([first, second])))
            else:
                commands.append(self.prepare_answer(first if kind == "correct" else second, corrects=kind == "correct"))
        with ThreadPoolExecutor(len(commands)) as pool:
            for future in [pool.submit(command) for command in commands]:
                future.result()
        # A trial is made from the user's own table, which still holds the people erased in earlier rounds.
        while self._trial_files:
            self._trial_files.pop().unlink()

    def check_invariants(self):
        with self.store.trail.begin_read() as transaction:
            stored_content = b"".join(transaction.read_payloads().values())
            erased_people = [person for person in self.people if person.is_erased]
            assert not [person for person in erased_people if transaction.find_subject(person.id)]
        for person in erased_people:
            assert person.id.encode() not in stored_content
            assert not re.search(
                rf'"amount": ?{person.amounts[0]}, ?"age": ?{person.row["age"] + 1}\b'.encode(), stored_content
            )
            assert not [
                name for name in find_files_with_bytes(self.directory, person.id) if not name.startswith("train-")
            ]
        assert self.store.decisions.find("never-decided", actor="auditor") == []
        for person in self.live_people:
            decisions = self.store.decisions.find(person.id, actor="auditor")
            assert [item.status for item in decisions] == ["superseded"] * (len(person.amounts) - 1) + ["current"]
            assert [(decisions[0].explanation.decision, decisions[0].explanation.score)] == person.results
            assert {item.explanation.threshold for item in decisions} == {THRESHOLD}
        for person, amount, text in self.letters:
            assert f"{amount:,}" in text
            assert re.findall(r"At (\d+) or more", " ".join(text.split())) == ["35"]  # one decision, and no trial
            for other in (other for other in self.people if other is not person):
                assert other.id not in text and not any(f"{value:,}" in text for value in other.amounts)
        assert self.store.verify().ok


def build_table(people):
    return pd.DataFrame([person.row | {"applicant": person.id, "amount": person.amounts[0]} for person in people])


def test_interleaved_commands_keep_invariants(store, location, tmp_path, monkeypatch):
    simulation = Simulation(store, location, tmp_path, seed=1 if store.trail.database.file else 2)
    for _ in range(ROUND_COUNT):
        simulation.run_round(monkeypatch)
        simulation.check_invariants()
    assert simulation.letters and len(simulation.live_people) < len(simulation.people)
    assert any(len(person.amounts) > 1 for person in simulation.people)
