from plainwhy.study.gate import find_translator_failure
from plainwhy.study.types import RoleScores
from tests.study.factories import NO_REPLY_SCORES, PASSING_SCORES, evaluate_study


def test_only_writer_translator_role_blocks_publish():
    study = evaluate_study(NO_REPLY_SCORES, PASSING_SCORES)
    passed = [verdict.passed for subject in study.llms.values() for verdict in subject.verdicts.values()]
    assert passed == [False, True, False, False]
    assert [result.figure for result in study.llms["other"].verdicts["explainer"].results] == [1, None, None]
    assert find_translator_failure(study, "1") is None
    assert "judged other wording" in find_translator_failure(study, "2")
    failed_study = evaluate_study(PASSING_SCORES, PASSING_SCORES, translator={"max_row_error_rate": 0.04})
    assert "Rows missing or extra: 5%, expected at most 4%" in find_translator_failure(failed_study, "1")


def test_threshold_fails_for_unmeasured_metric():
    limits = {
        "at_least": {"completeness.overlap": 0.7, "stability.overlap": 0},
        "at_most": {"completeness.overlap": 0.7, "certainty.rmse": 1},
    }
    verdicts = (
        evaluate_study(RoleScores(skipped="No rows."), PASSING_SCORES, candidate=RoleScores(), translator=limits)
        .llms["writer"]
        .verdicts
    )
    assert [result.passed for result in verdicts["translator"].results[2:]] == [True, False, False, False]
    assert verdicts["explainer"].passed is None
