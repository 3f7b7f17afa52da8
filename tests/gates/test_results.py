import pytest

from plainwhy.errors import InputError
from plainwhy.files import compute_file_sha256, validate_model, write_jsonl
from plainwhy.gates import GateError, GateSettings, GateVerdict, decide_release
from tests.gates.factories import evaluate_gate, make_attempts, make_explanation


@pytest.fixture
def stories_path(tmp_path):
    write_jsonl(tmp_path / "stories.jsonl", [make_explanation()])
    return tmp_path / "stories.jsonl"


def test_passing_verdict_is_bound_to_stories_hash(stories_path):
    verdict = evaluate_gate([make_explanation()], stories_sha256=compute_file_sha256(stories_path))
    assert decide_release(stories_path, GateVerdict.model_validate_json(verdict.model_dump_json())).is_released
    assert not decide_release(stories_path, verdict, study_failure="The writer failed.").is_released
    write_jsonl(stories_path, [make_explanation("2")])
    with pytest.raises(GateError, match="belongs to other stories"):
        decide_release(stories_path, verdict).raise_if_withheld()


def test_gate_error_lists_metrics_and_thresholds(stories_path):
    verdict = evaluate_gate(
        [make_explanation(story_type="baseline")],
        attempts=make_attempts(passed=1499, failed_check=500),
        stories_sha256=compute_file_sha256(stories_path),
    )
    with pytest.raises(GateError) as exc_info:
        decide_release(stories_path, verdict).raise_if_withheld()
    assert exc_info.value.exit_code == 1
    assert [line.partition(" (")[0] for line in str(exc_info.value).splitlines()] == [
        "The gate failed, so the stories are withheld.",
        "- Answers that failed the fact check: 25.01%, expected at most 25%",
        "- Stories written without evidence: 1, expected at most 0",
    ]


def test_verdict_without_results_does_not_pass():
    assert not evaluate_gate([make_explanation()]).model_copy(update={"results": []}).passed


@pytest.mark.parametrize("settings", [{"min_llm_share": 90}, {"max_grade": 8}, {"max_flesch_kincaid": float("nan")}])
def test_invalid_threshold_is_rejected(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        validate_model(GateSettings, settings, source="params.yaml")
