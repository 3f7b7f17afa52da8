import json
import re

import pytest
import yaml

from plainwhy.data.schema import Voice
from plainwhy.data.schema_io import save_schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.evidence.types import Contribution
from plainwhy.files import compute_file_sha256, write_json, write_jsonl
from plainwhy.gates import GateError
from plainwhy.llm.client import Usage
from plainwhy.report import write_report
from plainwhy.report.class_labels import build_class_labels
from plainwhy.stages.definitions import REPORT
from plainwhy.stages.params import TabularParams
from plainwhy.stages.runner import build_instance, get_stages
from plainwhy.stories.generator import GenerationStats
from plainwhy.stories.readability import compute_flesch_kincaid
from tests.credit import REPOSITORY_ROOT, SCHEMA
from tests.gates.factories import evaluate_gate, make_attempts, make_explanation, make_reason
from tests.report.factories import QUALITY, build_report


def test_metrics_file_contains_gate_metrics(tmp_path):
    explanations = [make_explanation("1"), make_explanation("2", counterfactuals=[])]
    explanations.append(make_explanation("3", counterfactuals=[], searched=False))
    build_report(tmp_path, explanations, attempts=make_attempts(passed=4, failed_check=1))
    assert json.loads((tmp_path / "metrics.json").read_text()) == {
        "stories": {
            "count": 3,
            "llm_share": 1,
            "flesch_kincaid": pytest.approx(compute_flesch_kincaid(explanations[0].story)),
        },
        "gate": {"passed": True, "failed_expectations": 0},
        "model": {"rows": 4, "accuracy": 0.75},
        "rows": {"set_aside_share": 0, "mismatch_share": None},
        "counterfactuals": {"searched": 2, "found_share": 0.5},
        "writer": {"attempts": 5, "missing_rate": 0, "extra_rate": 0, "invalid_rate": 0, "failed_check_rate": 0.2},
        "usage": {"requests": 10, "cost": None},
    }


def test_plot_files_contain_aggregates(tmp_path):
    contributions = [
        Contribution(feature="=duration", contribution=-0.1),
        Contribution(feature="savings", contribution=-0.05),
    ]
    build_report(
        tmp_path, [make_explanation("1", score=0.3), make_explanation("2", score=1.0, contributions=contributions)]
    )
    assert (tmp_path / "plots/importance.csv").read_text().splitlines() == [
        "feature,mean_abs_contribution",
        "duration,0.15",
        "savings,0.1",
        "'=duration,0.05",
        "history,0.025",
    ]
    header, *bins = (tmp_path / "plots/scores.csv").read_text().splitlines()
    assert (header, len(bins)) == ("score,rows", 20)
    assert [line for line in bins if not line.endswith(",0")] == ["0.3,1", "0.95,1"]


@pytest.mark.parametrize("scores", [[123_457.0], [123_457.0, 123_458.0], [-3.217, 123_457.0]])
def test_histogram_edges_do_not_leak_scores(tmp_path, scores):
    build_report(
        tmp_path, [make_explanation(str(score), units="target", score=score, decision=score) for score in scores]
    )
    bins = [line.split(",") for line in (tmp_path / "plots/scores.csv").read_text().splitlines()[1:]]
    assert sum(int(row_count) for _, row_count in bins) == len(scores)
    assert not {float(edge) for edge, _ in bins} & set(scores)


def test_report_without_stories_lists_rejected_rows(tmp_path):
    rejected_rows = [
        SetAsideRow(row=14, id="id-4711", column="housing", cause="unknown category", message='housing is "Rentt"')
    ]
    html = build_report(tmp_path, [], set_aside=rejected_rows, quality=ModelQuality(model="Forest")).read_text()
    assert all(text in html for text in ("stories are withheld", "id-4711", "Rentt", "was not measured"))
    assert "4711" not in (tmp_path / "metrics.json").read_text()


def test_report_is_deterministic(tmp_path):
    first, second = (build_report(tmp_path / name, [make_explanation()]).read_bytes() for name in "ab")
    assert first == second


def test_report_rejects_verdict_with_mismatched_hash(tmp_path):
    build_report(tmp_path, [make_explanation()])
    verdict = evaluate_gate([make_explanation()], stories_sha256="0" * 64)
    with pytest.raises(GateError, match="other stories"):
        write_report(
            tmp_path,
            stories=tmp_path / "stories.jsonl",
            verdict=verdict,
            quality=QUALITY,
            set_aside=[],
            usage={},
            title="",
        )


@pytest.mark.parametrize("row_count", [1, 19])
def test_metrics_and_plots_omit_aggregates_of_few_personal_rows(tmp_path, row_count):
    build_report(tmp_path, [make_explanation(str(index)) for index in range(row_count)], personal=True)
    assert (tmp_path / "plots/importance.csv").read_text() == "feature,mean_abs_contribution\n"
    assert (tmp_path / "plots/scores.csv").read_text() == "score,rows\n"
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (metrics["model"]["accuracy"], metrics["counterfactuals"]["found_share"]) == (None, None)


def test_score_plot_merges_bins_of_few_personal_rows(tmp_path):
    scores = [0.01] + [0.31] * 25 + [0.62] * 20 + [0.99]
    build_report(
        tmp_path, [make_explanation(str(index), score=score) for index, score in enumerate(scores)], personal=True
    )
    assert (tmp_path / "plots/scores.csv").read_text().splitlines() == ["score,rows", "0.0,26", "0.35,21"]
    assert len((tmp_path / "plots/importance.csv").read_text().splitlines()) > 1


def test_llm_tile_appears_only_with_an_llm(tmp_path):
    explanation = make_explanation(sentences=[make_reason(source="template")], writer="template")
    html = build_report(tmp_path, [explanation], attempts=[], llm_expected=False).read_text()
    assert ("<b>No LLM</b>" in html, "<span>Worded by the LLM" in html) == (True, False)
    assert "<span>Worded by the LLM</span><b>100%" in build_report(tmp_path, [make_explanation()]).read_text()


def test_classes_with_one_label_stay_distinct():
    labels = build_class_labels(Voice(labels={"1": "low", "2": "low", "3": "high"}))
    assert list(map(labels.format_decision, "1234")) == ["low (1)", "low (2)", "high", "4"]


@pytest.mark.parametrize(
    ("sections", "expected_links"),
    [({}, []), ({"validate": {}}, ["validation"]), ({"validate": {}, "monitor": {}}, ["validation", "monitor"])],
)
def test_report_stage_links_to_enabled_pages(tmp_path, sections, expected_links):
    params = yaml.safe_load((REPOSITORY_ROOT / "params.yaml").read_text()) | {"validate": None, "monitor": None}
    params = TabularParams.model_validate(params | sections)
    (stage,) = (stage for stage in get_stages(params, study=False) if stage.name == "report")
    assert stage.inputs == REPORT.inputs
    files = {name: tmp_path / name for name in stage.inputs}
    write_jsonl(files["stories"], [make_explanation()])
    write_jsonl(files["set_aside"], [])
    save_schema(files["schema"], SCHEMA)
    verdict = evaluate_gate([make_explanation()], stories_sha256=compute_file_sha256(files["stories"]))
    records = {"verdict": verdict, "quality": QUALITY, "telling": GenerationStats()}
    for name, record in (records | {"wording_tally": Usage(), "stories_tally": Usage()}).items():
        write_json(files[name], record)
    build_instance(stage, params, {}).call(stage.function, files | {"page": tmp_path / "index.html"})
    assert re.findall(r'href="(\w+)\.html"', (tmp_path / "index.html").read_text()) == expected_links
