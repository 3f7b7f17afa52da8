from random import Random

import pytest

from plainwhy.data.schema import Schema, Voice
from plainwhy.errors import InputError
from plainwhy.evidence.types import Contribution
from plainwhy.files import write_jsonl
from plainwhy.survey.builder import build_survey
from plainwhy.survey.comprehension import build_comprehension_questionnaire
from plainwhy.survey.opinions import build_plot, format_class
from tests import credit
from tests.gates.factories import make_explanation


@pytest.mark.parametrize("seed", range(5))
def test_correct_answers_match_evidence(credit_stories, seed):
    case_ids = []
    for step in build_comprehension_questionnaire(credit_stories, Random(seed)).iter_steps():
        if not step.plot:
            continue
        case = next(explanation for explanation in credit_stories if build_plot(explanation) == step.plot)
        case_ids.append(case.id)
        question = step.questions[0]
        (correct_answer,) = question.right
        contributions = {contribution.description: contribution.contribution for contribution in case.contributions}
        if question.item == "Question 1":
            main_feature = (max if case.decision == "bad" else min)(contributions, key=contributions.get)
            assert correct_answer.endswith(f": {main_feature}.")
        elif question.item == "Question 2":
            row = credit.load_table().query("applicant == @case.id")[list(credit.SCHEMA.features)]
            before, after = (
                credit.get_model().predict_proba(frame)[0][list(credit.get_model().classes_).index("bad")]
                for frame in (row, row.assign(**case.counterfactuals[0].changes))
            )
            assert correct_answer == f"“declined” would become {'more' if after > before else 'less'} likely."
        elif question.item == "Question 3":
            true_options = [
                option
                for option in question.options
                if ("“declined”" in option) == (contributions[option.split(": ")[1][:-1]] > 0)
            ]
            assert true_options == [correct_answer]
        else:
            assert correct_answer == {"bad": "“declined”", "good": "“approved”"}[case.decision]
    assert len(set(case_ids)) == 8


def test_cases_are_counterbalanced_between_story_and_plot(questionnaires):
    for first, second in questionnaires["comprehension"].draws[:4]:
        assert [(bool(step.story), bool(step.plot)) for step in (*first, *second)] == [
            (True, False),
            (False, True),
            (False, True),
            (True, False),
        ]
        assert [step.questions[0].right for step in first] == [step.questions[0].right for step in second]
        assert "nothing else changed" not in first[0].story + second[1].story


def test_lay_pages_omit_plots_and_all_pages_omit_ids(survey_directory, questionnaires, credit_stories):
    assert not any(step.plot for step in questionnaires["lay"].iter_steps())
    assert all(step.plot for step in questionnaires["scientists"].iter_steps() if step.story)
    for name in ("lay", "scientists", "comprehension"):
        page = (survey_directory / f"{name}.html").read_text()
        assert not any(f">{explanation.id}<" in page or f'"{explanation.id}"' in page for explanation in credit_stories)


def test_small_run_builds_partial_survey_and_key_is_not_overwritten(tmp_path, credit_stories):
    write_jsonl(tmp_path / "few.jsonl", credit_stories[:4])
    pages, (error_message,) = build_survey(tmp_path / "survey", stories=tmp_path / "few.jsonl")
    assert [page.stem for page in pages] == ["lay", "scientists"]
    assert "Explain more rows" in error_message
    assert build_survey(tmp_path / "survey", stories=tmp_path / "few.jsonl")[0] == pages
    write_jsonl(tmp_path / "other.jsonl", credit_stories[4:8])
    with pytest.raises(InputError, match="contains another survey"):
        build_survey(tmp_path / "survey", stories=tmp_path / "other.jsonl")


def test_survey_does_not_overwrite_unrelated_page(survey_directory, tmp_path):
    (tmp_path / "lay.html").write_text("My own page")
    with pytest.raises(InputError, match="would be overwritten"):
        build_survey(tmp_path, stories=survey_directory.parent / "stories.jsonl")
    assert (tmp_path / "lay.html").read_text() == "My own page"


def test_regression_page_has_plain_numbers_units_and_story_language(tmp_path):
    contributions = [
        Contribution(feature="duration", value=48, contribution=-46_600),
        Contribution(feature="savings", contribution=1e-12),
    ]
    fields = dict.fromkeys(("decision", "score", "output"), 153_400.0) | {"base": 2e5, "contributions": contributions}
    vocabulary = Schema(voice=Voice(unit="$"), features={})
    explanation = make_explanation(units="target", outcome="price", vocabulary=vocabulary, language="de", **fields)
    write_jsonl(tmp_path / "stories.jsonl", [explanation] * 2)
    _, (error_message,) = build_survey(tmp_path / "survey", stories=tmp_path / "stories.jsonl")
    assert "explain a regression" in error_message
    html = (tmp_path / "survey/scientists.html").read_text()
    for text in (">−46,600<", ">0<", "price is $153,400.", "$200,000, to $153,400", "savings: no record", 'lang="de"'):
        assert text in html


def test_opposite_of_one_of_several_classes_uses_its_label():
    explanation = make_explanation(outcome="f", vocabulary=Schema(voice=Voice(labels={"f": "fail"}), features={}))
    assert format_class(explanation, "not f") == "not fail"
