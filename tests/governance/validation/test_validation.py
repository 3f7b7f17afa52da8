"""Validations of small scoring functions, each with a planted fault or with none."""

import json
import re

import mlflow
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from typer.testing import CliRunner

from plainwhy import ConfigError, CounterfactualSettings, DataError, Explainer, ValidationSettings
from plainwhy.audit.store import Store
from plainwhy.cli import app
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.governance.validation import properties
from plainwhy.governance.validation.sample import ExplainedSample, select_sample, shuffle_rows
from plainwhy.governance.validation.tracking import log_validation

SETTINGS = ValidationSettings(sample_rows=60, stratum_rows=60, property_rows=60, lime_rows=20)
NO_SEARCH = CounterfactualSettings(method="none")


def make_table(column_count=3, row_count=600):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(row_count, column_count)).round(5)).add_prefix("x")
    return table.assign(truth=(rng.random(row_count) < expit(3 * table.x0 - table.x1)).astype(int))


def validate_function(score, table, settings=SETTINGS, **options):
    options = {"attributions": AttributionSettings(background_rows=20), "counterfactuals": NO_SEARCH} | options
    explainer = Explainer(
        lambda rows: score(np.asarray(rows, float)), table[:300], target="truth", classes=[0, 1], outcome=1, **options
    )
    return explainer.validate(table[300:], settings=settings)


def list_failures(validation):
    return {item.key for item in validation.criteria if item.passed is False}


@pytest.fixture
def without_lime(monkeypatch):
    monkeypatch.setattr(properties, "find_spec", lambda name: None)


@pytest.fixture(scope="module")
def table():
    return make_table().rename(columns={"x2": "<b>x2"})


@pytest.fixture(scope="module")
def model(table):
    return LogisticRegression().fit(table[:300].drop(columns="truth"), table.truth[:300])


@pytest.fixture(scope="module")
def explainer(model, table):
    labels = {1: "declined", 0: "approved"}
    return Explainer(model, table[:300], target="truth", outcome=1, threshold=0.4, class_labels=labels)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("validation")


@pytest.fixture(scope="module")
def validation(explainer, table, output_directory):
    """The validation of a sound model, on 300 holdout rows and 100 training rows."""
    return explainer.validate(table[200:], settings=SETTINGS, out=output_directory, store=output_directory / "audit")


def test_sound_model_passes_every_judged_criterion(validation):
    assert validation.passed
    assert all(item.estimate for item in validation.properties.values())


def test_quality_equals_sklearn_on_the_holdout_rows_alone(validation, model, table):
    truth, scores = table.truth[300:], model.predict_proba(table[300:].drop(columns="truth"))[:, 1]
    expected = {
        "roc_auc": metrics.roc_auc_score(truth, scores),
        "accuracy": metrics.accuracy_score(truth, scores >= 0.4),
        "precision": metrics.precision_score(truth, scores >= 0.4),
        "recall": metrics.recall_score(truth, scores >= 0.4),
        "brier": metrics.brier_score_loss(truth, scores),
    }
    quality = validation.quality
    assert (quality.holdout_rows, quality.overlapping_rows) == (300, 100)
    assert "may be training rows too" in quality.caveat
    assert not any("In a test" in paragraph for paragraph in validation.overview)
    assert {name: quality.metrics[name].value for name in expected} == pytest.approx(expected)
    assert quality.metrics["calibration_error"].low < 0.02


def test_auc_interval_matches_a_bootstrap(validation, model, table):
    truth, scores = table.truth[300:].to_numpy(), model.predict_proba(table[300:].drop(columns="truth"))[:, 1]
    resamples = np.random.default_rng(0).integers(300, size=(150, 300))
    deviation = np.std([metrics.roc_auc_score(truth[rows], scores[rows]) for rows in resamples])
    estimate = validation.quality.metrics["roc_auc"]
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * deviation, rel=0.2)


def test_drivers_and_overview_give_each_direction(validation):
    first_drivers = [(item.label, item.drivers[0].feature, item.drivers[0].direction) for item in validation.decisions]
    assert first_drivers == [("declined", "x0", "high values"), ("approved", "x0", "low values")]
    assert [(curve.feature, curve.trend) for curve in validation.curves[:2]] == [("x0", "rises"), ("x1", "falls")]
    assert "If the score is 40 or more, the result is “declined”." in validation.overview[0]
    assert [re.search(r"tends to (\w+)", text)[1] for text in validation.overview[2:4]] == ["rise", "fall"]


def test_curves_reveal_no_cell_and_no_extreme(validation, table):
    for curve in validation.curves:
        grid, cells = [point.value for point in curve.points], table[curve.feature][:300]
        assert not set(grid) & set(cells)
        assert min((cells < grid[0]).sum(), (cells > grid[-1]).sum()) >= 15


def test_page_escapes_names_and_audit_trail_verifies(validation, output_directory):
    page = (output_directory / "validation.html").read_text()
    assert "<b>x2" not in page
    assert validation.model.provenance["model_sha256"] in page
    with Store(output_directory / "audit") as store, store.trail.begin_read() as transaction:
        assert store.verify().ok
        event = transaction.find_latest_event("model.validated", validation.model.provenance["model_sha256"])
    assert event.details["json_sha256"] in page


def test_mlflow_gets_one_run_with_metrics_tags_and_files(validation, output_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"json_file": output_directory / "validation.json", "page": output_directory / "validation.html"}
    with pytest.raises(ConfigError, match="MLFLOW_TRACKING_URI"):
        log_validation("loans", **files)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    (run_id,) = {log_validation("loans", **files) for _ in range(2)}
    client = mlflow.MlflowClient()
    logged = client.get_run(run_id).data
    assert logged.metrics["roc_auc"] == validation.quality.metrics["roc_auc"].value
    assert logged.tags["plainwhy.passed"] == "true"
    assert {item.path for item in client.list_artifacts(run_id)} == {"validation.json", "validation.html"}


def test_training_rows_give_no_quality(explainer, table, without_lime):
    validation = explainer.validate(table[:25], settings=SETTINGS)
    assert not validation.quality.metrics
    assert "also in the background" in validation.quality.not_measured
    assert "extra" in validation.properties["lime_agreement"].not_measured


def test_unusable_input_is_rejected(explainer, table, tmp_path):
    with pytest.raises(DataError, match="at least 20"):
        explainer.validate(table[:19])
    (tmp_path / "validation.json").write_text('[{"question": 1}]')
    with pytest.raises(ConfigError, match="would be overwritten"):
        explainer.validate(table, out=tmp_path)


def test_jagged_model_fails_skill_stability_and_agreement():
    settings = SETTINGS.model_copy(update={"lime_rows": 60})
    validation = validate_function(lambda rows: expit(np.sin(300 * rows).sum(axis=1)), make_table(7), settings)
    assert list_failures(validation) == {"skill", "stability", "lime_agreement"}


def test_redundant_inputs_fail_faithfulness(without_lime):
    table = make_table(7)
    table.iloc[:, :7] = (table.x0.to_numpy()[:, None] > 0) * (1 + table.iloc[:, :7].abs())
    assert "faithfulness" in list_failures(validate_function(lambda rows: 0.1 + 0.8 * (rows > 0).any(axis=1), table))


def test_many_equal_inputs_fail_coverage(without_lime):
    table = make_table(90, 200)
    inputs = table.drop(columns="truth")
    explainer = Explainer(LinearRegression().fit(inputs, inputs.sum(axis=1)), inputs[:150], counterfactuals=NO_SEARCH)
    assert list_failures(explainer.validate(inputs[150:], settings=SETTINGS)) == {"coverage"}


def test_immutable_cause_fails_recourse(without_lime):
    options = {"immutable": ["x0"], "counterfactuals": CounterfactualSettings(budget=100, count=1)}
    validation = validate_function(lambda rows: expit(20 * rows[:, 0] - rows[:, 1] / 10), make_table(), **options)
    assert [alert.kind for alert in validation.alerts] == ["recourse"]


def test_overview_names_a_missing_value_that_outweighs_the_numbers(without_lime):
    table = make_table(2)
    table.loc[::4, "x0"] = np.nan
    validation = validate_function(lambda rows: np.where(np.isnan(rows[:, 0]), 0.9, 0.2 + rows[:, 0] / 100), table)
    assert validation.overview[2] == "X0: with “no record”, the score for “1” is higher than with any usual value."
    assert validation.decisions[0].drivers[0].direction == "“no record”"


def test_regression_command_exits_1_on_an_alert(tmp_path):
    import skops.io

    table = make_table(2).assign(truth=lambda rows: rows.x0 + np.sin(99 * rows.x1))
    model = LinearRegression().fit(table[["x0", "x1"]][:300], table.truth[:300])
    skops.io.dump(model, tmp_path / "model.skops")
    table[:300].to_csv(tmp_path / "background.csv", index=False)
    table[300:].to_csv(tmp_path / "rows.csv", index=False)
    flags = [f"--{name.partition('.')[0]}={tmp_path / name}" for name in ("model.skops", "background.csv", "rows.csv")]
    settings = "--settings=min_r2=0.95,min_stability=null,sample_rows=20,stratum_rows=20,lime_rows=20"
    result = CliRunner().invoke(app, ["validate", *flags, "--target=truth", settings, f"--out={tmp_path}"])
    report = json.loads((tmp_path / "validation.json").read_text())
    assert (result.exit_code, [alert["kind"] for alert in report["alerts"]]) == (1, ["performance"])
    assert report["quality"]["caveat"] is None
    assert any(paragraph.startswith("In a test on 300 cases") for paragraph in report["overview"])
    expected = model.score(table[["x0", "x1"]][300:], table.truth[300:])
    assert report["quality"]["metrics"]["r2"]["value"] == pytest.approx(expected)


def test_sample_is_uniform_within_each_stratum_and_ignores_row_order():
    table = make_table()
    order, is_rare = shuffle_rows(table, 0), np.arange(600) < 40
    assert shuffle_rows(table[::-1], 0).tolist() == (599 - order).tolist()
    sample = ExplainedSample(order, dict.fromkeys(select_sample(order, 50, [is_rare], 30).tolist()))
    assert is_rare[sample.select_uniform()].mean() < 0.2
    assert sample.select_uniform(is_rare).tolist() == order[is_rare[order]][:30].tolist()
