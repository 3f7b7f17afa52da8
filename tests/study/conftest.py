from pathlib import Path

import pytest

from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.study import benchmarks
from plainwhy.study.references import build_benchmark_task
from plainwhy.study.settings import StudyProfile

DATA_DIRECTORY = Path(__file__).parents[2] / "data"


def build_benchmark(name, families, row_count):
    profile = StudyProfile(
        rows=row_count,
        stability_rows=20,
        repeats=5,
        batch_rows=25,
        tuning_rows=300,
        candidates=2,
        folds=2,
        lime_samples=500,
    )
    (train, test), goal = (
        benchmarks.split_table(DATA_DIRECTORY / f"{name}.parquet", 0),
        benchmarks.BENCHMARK_TARGETS[name],
    )
    schema, train = load_schema(DATA_DIRECTORY / f"{name}.yaml"), train[:2000]
    deployment_options = {"columns": ColumnSettings(target=goal.target), "rule": DecisionRule(outcome=goal.outcome)}
    deployments = {
        family: ModelContext(
            benchmarks.train_tuned_model(train, schema, goal, family, profile),
            train,
            schema=schema,
            **deployment_options,
            erased=ErasureList(),
        )
        for family in families
    }
    predictors = {family: deployment.predictor for family, deployment in deployments.items()}
    return build_benchmark_task(name, deployments, test, profile), predictors, profile


@pytest.fixture(scope="session")
def adult():
    return build_benchmark("adult", ["linear", "tree"], 30)


@pytest.fixture(scope="session")
def housing():
    return build_benchmark("housing", ["linear"], 6)
