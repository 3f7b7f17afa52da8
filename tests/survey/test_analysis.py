"""The responses are synthetic and match the counts in Martens et al., "Tell me a story!"."""

import json
import math

import pytest
from typer.testing import CliRunner

from plainwhy.cli.survey import app
from plainwhy.errors import InputError
from plainwhy.survey.analysis import analyze_survey
from plainwhy.survey.statistics import fit_poisson_slope, run_proportion_ztest, run_two_proportion_test


def write_response(
    directory, questionnaire, respondent_index, is_correct=lambda question: True, edit_steps=lambda steps: steps
):
    def choose_answer(question):
        matching_options = [option for option in question.options if (option in question.right) == is_correct(question)]
        return (matching_options or question.options or ["no idea"])[0]

    shown_steps = [
        step for draw in questionnaire.draws for step in draw[respondent_index % len(draw)]
    ] + questionnaire.closing
    steps = [
        {"id": step.id, "seconds": 5 + respondent_index % 7, "answers": list(map(choose_answer, step.questions))}
        for step in shown_steps
    ]
    response = {
        "questionnaire": questionnaire.fingerprint,
        "respondent": str(respondent_index),
        "steps": edit_steps(steps),
    }
    (directory / f"{respondent_index}.json").write_text(json.dumps({"format_version": 1} | response))


def test_comprehension_results_match_paper_table_7(tmp_path, survey_directory, questionnaires):
    correct_counts = {"story": (57, 44, 46, 30), "plot": (23, 33, 42, 30)}
    for respondent_index in range(68):
        write_response(
            tmp_path,
            questionnaires["comprehension"],
            respondent_index,
            lambda question, index=respondent_index: (
                question.measure != "accuracy" or index < correct_counts[question.group][int(question.item[-1]) - 1]
            ),
        )
    output = CliRunner().invoke(app, ["analyse", str(survey_directory), str(tmp_path)]).stdout
    for row in (
        "| Question 1 | 68 | 83.8% | 33.8% | 50.0% | 0.000 |",
        "| Question 2 | 68 | 64.7% | 48.5% | 16.2% | 0.029 |",
        "| Question 3 | 68 | 67.6% | 61.8% | 5.9% | 0.237 |",
        "| Question 4 | 68 | 44.1% | 44.1% | 0.0% | 0.500 |",
        "| story | accuracy | -0.0",
        "| story | confidence | - | - |",
    ):
        assert row in output


@pytest.mark.parametrize(
    ("successes", "sample_size", "p_value"), [(24, 36, 0.0228), (24, 42, 0.1773), (25, 37, 0.0163)]
)
def test_proportion_ztest_matches_paper_table_5(successes, sample_size, p_value):
    assert round(run_proportion_ztest(successes, sample_size), 4) == p_value


def test_opinion_results_match_paper_table_6(tmp_path, survey_directory, questionnaires):
    agreement_counts = {"Ease": 22, "Confidence": 14, "Likeliness to use": 33}
    for respondent_index in range(36):
        write_response(
            tmp_path,
            questionnaires["scientists"],
            respondent_index,
            lambda question, index=respondent_index: index < agreement_counts.get(question.measure, 36),
        )
    (_, opinions), _ = analyze_survey(survey_directory, [tmp_path])
    own_use_shares = {row[1]: row[3] for row in opinions.rows if row[0] == "data scientists, own use"}
    assert [own_use_shares[measure] for measure in agreement_counts] == ["61.1% *", "38.9%", "91.7% ***"]


def test_poisson_slope_equals_log_ratio_of_means():
    slope, p_value = fit_poisson_slope([1, 3] * 20 + [3, 5] * 20, [10] * 40 + [20] * 40)
    assert slope == pytest.approx(math.log(2) / 10)
    assert p_value == pytest.approx(math.erfc(math.log(2) / math.sqrt(1 / 80 + 1 / 160) / math.sqrt(2)), rel=1e-3)
    assert fit_poisson_slope([1, 1], [1, 2]) is None
    assert run_two_proportion_test(5, 5, 5) is None


def test_analysis_excludes_incomplete_inattentive_and_duplicate_responses(tmp_path, survey_directory, questionnaires):
    lay_questionnaire = questionnaires["lay"]
    with pytest.raises(InputError, match="no answers"):
        analyze_survey(survey_directory, [survey_directory])
    write_response(tmp_path, lay_questionnaire, 0)
    (tmp_path / "0 (1).json").write_bytes((tmp_path / "0.json").read_bytes())
    write_response(tmp_path, lay_questionnaire, 1, lambda question: False)
    write_response(tmp_path, lay_questionnaire, 2, edit_steps=lambda steps: steps[1:])
    write_response(
        tmp_path, lay_questionnaire, 3, edit_steps=lambda steps: [steps[0] | {"answers": ["Perhaps", ""]}, *steps[1:]]
    )
    write_response(tmp_path, lay_questionnaire.model_copy(update={"title": "Another"}), 4)
    (tmp_path / "5.json").write_text("{")
    (respondents, opinions), unusable = analyze_survey(survey_directory, [tmp_path])
    assert ("lay", "1", "2", "1", "1") in respondents.rows
    assert opinions.rows[0][:4] == ("lay readers", "Convincingness", "2", "100.0% *")
    assert ["4.json answers another survey" in unusable[0], "5.json" in unusable[1]] == [True, True]


def test_analysis_reads_any_suffix_and_names_other_files(tmp_path, survey_directory, questionnaires):
    write_response(tmp_path, questionnaires["lay"], 0)
    (tmp_path / "0.json").rename(tmp_path / "0.json.txt")
    (tmp_path / "answers.zip").write_bytes(b"PK\x03\x04\xff\x00")
    (tmp_path / ".DS_Store").write_bytes(b"\x00")
    (respondents, _), (error_message,) = analyze_survey(survey_directory, [tmp_path, survey_directory])
    assert ("lay", "1", "0", "0", "0") in respondents.rows
    assert "answers.zip" in error_message
