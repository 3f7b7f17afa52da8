"""Plant faults in batches of real rows, and count what `plainwhy monitor` and two common rules find. Then time it."""

import json
import logging
import os
import subprocess
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import format_number, print_header, print_row, run_command
from benchmarks.tasks import get_task, load_adult, load_credit, load_housing
from plainwhy import AttributionSettings, CounterfactualSettings, Explainer, MonitorSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from plainwhy.governance.decision_table import DecisionTable, build_decision_table
from plainwhy.governance.monitoring.alerts import UNVERIFIED_MESSAGE, get_limits, list_statements
from plainwhy.governance.monitoring.batch import Batch, collect_vocabulary
from plainwhy.governance.monitoring.comparison import compare_batches

SEED = int(os.environ.get("BENCHMARK_SEED", "0"))
EVIDENTLY_PYTHON = os.environ.get("EVIDENTLY_PYTHON")  # the interpreter of an environment with Evidently
BATCH_ROWS, POOL_ROWS, SCALE_ROWS = 1000, 3000, 100_000
FEATURES_PER_FAULT, BATCHES_PER_FEATURE, UNCHANGED_BATCHES = 4, 5, 100  # for each table
PEER_STRIDE = 5  # Evidently is slow, so it sees every fifth batch
UNCHANGED, HIDDEN_SWAP = "Unchanged", "Swapped model, hash withheld"
_ARRAY_FIELDS = ("decisions", "outcomes", "scores", "sides", "is_searched", "change_counts")


class Trial(NamedTuple):
    scenario: str
    feature: str | None
    baseline: Batch
    current: Batch


class Detection(NamedTuple):
    has_alarm: bool
    feature: str | None  # the one that it blames first


@dataclass(frozen=True)
class Study:
    """A table's training rows, and the pool that batches are drawn from."""

    train_rows: pd.DataFrame
    target: pd.Series
    pool: pd.DataFrame

    @property
    def categories(self) -> list[str]:
        return list(self.pool.select_dtypes(exclude="number"))

    def fit_model(self, rows: pd.DataFrame) -> Any:
        from lightgbm import LGBMClassifier, LGBMRegressor
        from sklearn.compose import make_column_transformer
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import OneHotEncoder

        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        booster = (LGBMRegressor if self.target.nunique() > 2 else LGBMClassifier)(
            n_estimators=50, verbose=-1, n_jobs=1
        )
        return make_pipeline(make_column_transformer((encoder, self.categories), remainder="passthrough"), booster).fit(
            rows, self.target
        )

    def create_explainer(self, model: Any) -> Callable[[pd.DataFrame], DecisionTable | None]:
        """Return a function that explains rows, and returns None if the model's input checks set them aside."""
        from plainwhy.errors import DataError

        rule = DecisionRule(outcome="1") if self.target.nunique() == 2 else DecisionRule()
        context = ModelContext(
            model, self.train_rows, schema=None, columns=ColumnSettings(), rule=rule, erased=ErasureList()
        )
        builder = EvidenceBuilder.from_model_context(
            context, AttributionSettings(background_rows=50), CounterfactualSettings(method="none")
        )

        def explain(rows: pd.DataFrame) -> DecisionTable | None:
            try:
                batch = score_rows(context, rows)
            except DataError:
                return None
            table = build_decision_table(builder.build_evidence(batch), source="pool")
            assert len(table.ids) == len(rows), "the pool's rows must be explained all or none"
            return table

        return explain


def load_study(name: str, rng: np.random.Generator) -> Study:
    table, is_adverse, schema = {"Adult": load_adult, "Credit": load_credit, "Housing": load_housing}[name]()
    rows = table[list(schema.features)].astype(
        {key: object if item.kind != "number" else float for key, item in schema.features.items()}
    )
    target = table["value"] if name == "Housing" else is_adverse.astype(int)
    if name == "Housing":  # it has no category of its own
        latitude = rows[next(column for column in rows if column.lower().startswith("lat"))]
        rows["region"] = pd.cut(latitude, [0, 35, 38, 90], labels=["south", "centre", "north"]).astype(object)
    order = rng.permutation(len(rows))
    # German Credit has 1,000 rows in all, so its batches are drawn from the training rows, with replacement.
    train, pool = (order, order) if name == "Credit" else (order[POOL_ROWS:][:10_000], order[:POOL_ROWS])
    return Study(rows.iloc[train].reset_index(drop=True), target.iloc[train], rows.iloc[pool].reset_index(drop=True))


def select_rows(parts: list[tuple[DecisionTable, np.ndarray]], set_aside_counts: Counter | None = None) -> Batch:
    fields = {name: np.concatenate([getattr(table, name)[rows] for table, rows in parts]) for name in _ARRAY_FIELDS}
    values, contributions, noise = (
        pd.concat([getattr(table, name).take(rows) for table, rows in parts], ignore_index=True)
        for name in ("values", "contributions", "noise")
    )
    numeric_columns = parts[0][0].values.take([0]).select_dtypes("number")
    table = replace(
        parts[0][0],
        ids=pd.Series(values.index.astype(str)),
        contributions=contributions,
        noise=noise,
        values=values.astype(dict.fromkeys(numeric_columns, float)),
        **fields,
    )
    return Batch("batch", table, set_aside_counts=set_aside_counts or Counter())


def generate_trials(study: Study, rng: np.random.Generator) -> Iterator[Trial]:
    explain, pool = study.create_explainer(study.fit_model(study.train_rows)), study.pool
    clean = explain(pool)

    def draw_rows(weights: np.ndarray | None = None) -> tuple[Batch, np.ndarray]:
        """Return a baseline, and the indices of the current rows."""
        has_replacement = len(pool) < 2 * BATCH_ROWS
        baseline = rng.choice(len(pool), BATCH_ROWS, replace=has_replacement)
        probabilities = np.ones(len(pool)) if weights is None else weights.copy()
        probabilities[[] if has_replacement else baseline] = 0
        current = rng.choice(
            len(pool), BATCH_ROWS, replace=has_replacement or weights is not None, p=probabilities / probabilities.sum()
        )
        return select_rows([(clean, baseline)]), current

    def choose_features(names: list[str]) -> list[str]:
        return [str(name) for name in np.resize(rng.permutation(names), FEATURES_PER_FAULT)]

    def plant_fault(
        scenario: str, feature: str, faulty: DecisionTable | None, shares: tuple[float, float]
    ) -> Iterator[Trial]:
        for share in rng.uniform(*shares, BATCHES_PER_FEATURE):
            baseline, rows = draw_rows()
            affected, others = np.split(rows, [round(share * BATCH_ROWS)])
            if faulty is None:
                current = select_rows([(clean, others)], Counter({feature: len(affected)}))
            else:
                current = select_rows([(clean, others), (faulty, affected)] if len(others) else [(faulty, affected)])
            yield Trial(scenario, feature, baseline, current)

    for _ in range(UNCHANGED_BATCHES):
        baseline, rows = draw_rows()
        yield Trial(UNCHANGED, None, baseline, select_rows([(clean, rows)]))
    quantities = [name for name in pool if name not in study.categories and pool[name].nunique() > 10]
    for name, factor in zip(choose_features(quantities), rng.permutation([2.2, 12, 100, 0.001]), strict=True):
        yield from plant_fault("Unit change", name, explain(pool.assign(**{name: pool[name] * factor})), (1, 1))
    for name in choose_features(list(pool)):
        yield from plant_fault("Lost feed", name, explain(pool.assign(**{name: np.nan})), (0.05, 0.5))
    for name in choose_features([name for name in study.categories if isinstance(pool[name].mode()[0], str)]):
        yield from plant_fault("New category", name, explain(pool.assign(**{name: "unseen"})), (0.03, 0.2))
    groups = {
        name: pool[name] == pool[name].mode()[0] if name in study.categories else pool[name] > pool[name].median()
        for name in pool
    }
    for name in choose_features([name for name, group in groups.items() if 0.1 <= group.mean() <= 0.8]):
        for weight in rng.uniform(2, 4, BATCHES_PER_FEATURE):
            baseline, rows = draw_rows(np.where(groups[name], weight, 1.0))
            yield Trial("Population shift", name, baseline, select_rows([(clean, rows)]))
    for index in np.argsort(-np.array([column.abs().mean() for _, column in clean.contributions.items()]))[
        :FEATURES_PER_FAULT
    ]:
        name = clean.features[index]
        model = study.fit_model(study.train_rows.assign(**{name: rng.permutation(study.train_rows[name].to_numpy())}))
        swapped = study.create_explainer(model)(pool)
        first = swapped.first.model_copy(update={"provenance": clean.first.provenance})
        swapped = replace(
            swapped, first=first.model_copy(update={"provenance": first.provenance | {"model_sha256": "swapped"}})
        )
        yield from plant_fault("Swapped model", name, swapped, (1, 1))
        yield from plant_fault(HIDDEN_SWAP, name, replace(swapped, first=first), (1, 1))


def detect_with_plainwhy(trial: Trial) -> Detection:
    """Apply the default limits directly, since Great Expectations would take most of the time."""
    settings, vocabulary = MonitorSettings(), collect_vocabulary([trial.baseline, trial.current])
    statements = list_statements(compare_batches(trial.baseline, trial.current, vocabulary, settings), vocabulary)
    assert all(item.message != UNVERIFIED_MESSAGE for item in statements), f"a sentence about {trial.feature} failed"
    alerts = [item for item in statements if item.effect > get_limits(settings)[item.topic]]
    return Detection(bool(alerts), alerts[0].feature if alerts else None)


def detect_with_ndcg(trial: Trial) -> Detection:
    """The rule names no feature, so it is credited with the one whose mean absolute attribution changed most."""
    from sklearn.metrics import ndcg_score

    before, after = (batch.table.contributions.abs().mean().to_numpy() for batch in (trial.baseline, trial.current))
    has_alarm = ndcg_score([before], [after]) < 0.9
    return Detection(has_alarm, trial.current.table.features[np.abs(after - before).argmax()] if has_alarm else None)


def write_peer_tables(trial: Trial, directory: Path) -> None:
    """Write the inputs and the score. Evidently reads raw rows, so it also gets those that were set aside."""
    directory.mkdir()
    baseline, current = (batch.table.values.assign(score=batch.table.scores) for batch in trial[2:])
    if count := trial.current.set_aside_counts.total():
        value = "unseen" if trial.scenario == "New category" else np.nan
        extra = current.sample(count, replace=True, random_state=0).assign(**{trial.feature: value})
        current = pd.concat([current, extra], ignore_index=True)
    for name, frame in (("baseline", baseline), ("current", current)):
        pq.write_table(pa.Table.from_pandas(frame).replace_schema_metadata(), directory / name)


def measure_detection() -> None:
    results: dict[str, dict[str, list[tuple[bool, bool]]]] = defaultdict(lambda: defaultdict(list))
    peer_cases: list[tuple[str, str | None]] = []

    def add_result(tool: str, scenario: str, feature: str | None, detection: Detection) -> None:
        for group in [scenario, *([] if scenario in (UNCHANGED, HIDDEN_SWAP) else ["All five faults"])]:
            results[group][tool].append((detection.has_alarm, detection.feature == feature))

    with TemporaryDirectory() as directory:
        for table_index, table_name in enumerate(("Adult", "Credit", "Housing")):
            rng = np.random.default_rng([SEED, table_index])
            for index, trial in enumerate(generate_trials(load_study(table_name, rng), rng)):
                case, detection = (trial.scenario, trial.feature), detect_with_plainwhy(trial)
                add_result("plainwhy", *case, detection)
                add_result("nDCG under 0.9", *case, detect_with_ndcg(trial))
                if EVIDENTLY_PYTHON and index % PEER_STRIDE == 0:
                    add_result("plainwhy, on Evidently's batches", *case, detection)
                    write_peer_tables(trial, Path(directory, f"{len(peer_cases):05}"))
                    peer_cases.append(case)
        command = [EVIDENTLY_PYTHON, "-I", Path(__file__).with_name("evidently_peer.py"), directory]
        lines = subprocess.check_output(command, text=True).splitlines() if EVIDENTLY_PYTHON else []
    for (scenario, feature), drift in zip(peer_cases, map(json.loads, lines), strict=True):
        # Evidently does not rank columns, so it is credited with the planted feature if that is among them.
        named = feature if feature in drift["columns"] else None
        add_result("Evidently", scenario, feature, Detection(drift["dataset"], named if drift["dataset"] else None))
        add_result("Evidently, any column", scenario, feature, Detection(bool(drift["columns"]), named))
    tools = list(results[UNCHANGED])
    print("\nEach cell: batches with an alarm, batches with the right feature, of all batches.")
    print_header("Scenario", *tools)
    for scenario in sorted(results, key=lambda name: (name == UNCHANGED, name == HIDDEN_SWAP, name.startswith("All"))):
        cells = []
        for tool in tools:
            alarms, correct = np.sum(results[scenario][tool], axis=0)
            cells.append(f"{alarms}{'' if scenario == UNCHANGED else f', {correct}'} of {len(results[scenario][tool])}")
        print_row(scenario, *cells)


def measure_scale() -> None:
    """Repeat 1,000 explanations to fill each file, since reading a line costs the same whether or not it is unique."""
    task = get_task("Credit, forest")
    explainer = Explainer(task.model, task.background, schema=task.schema, outcome=1, threshold=task.threshold)
    rows = task.sample_rows(2 * BATCH_ROWS)
    lines = [item.model_dump_json() + "\n" for item in explainer.explain(rows).explanations]
    with TemporaryDirectory() as directory:
        baseline, current = Path(directory, "baseline.jsonl"), Path(directory, "current.jsonl")
        # Sorted by amount, so that the run includes alerts and the decomposition of the decisions.
        lines = [lines[index] for index in np.argsort(rows["amount"].to_numpy())]
        for path, part in ((baseline, lines[:BATCH_ROWS]), (current, lines[BATCH_ROWS:])):
            with path.open("w", encoding="utf-8") as file:
                file.writelines(part * (SCALE_ROWS // BATCH_ROWS))
        command = f'plainwhy monitor --baseline "{baseline}" --current "{current}" --out "{directory}"; [ $? = 1 ]'
        usage = run_command("sh", "-c", command)
        print_header("Rows in each file", "Features", "Each file, MB", "Seconds", "Peak GB")
        print_row(
            f"{SCALE_ROWS:,}",
            len(task.schema.features),
            f"{current.stat().st_size / 1e6:.0f}",
            *map(format_number, usage),
        )


def main() -> None:
    logging.getLogger("plainwhy").setLevel(logging.ERROR)
    warnings.simplefilter("ignore")
    measure_detection()
    measure_scale()
