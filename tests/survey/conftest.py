import pytest

from plainwhy.files import read_json, write_jsonl
from plainwhy.survey.builder import build_survey
from plainwhy.survey.types import SurveyKey
from tests.images import fakes


@pytest.fixture(scope="package")
def survey_directory(tmp_path_factory, credit_stories):
    run_directory = tmp_path_factory.mktemp("run")
    write_jsonl(run_directory / "stories.jsonl", credit_stories)
    explanations = fakes.explain_images(
        run_directory, image_paths=[fakes.write_image(run_directory, f"{n}.png") for n in range(2)]
    ).explanations
    baseline = {"baseline": "The <b>lighthouse</b> may look like a missile."}
    write_jsonl(run_directory / "why.jsonl", [explanation.model_copy(update=baseline) for explanation in explanations])
    pages, errors = build_survey(
        run_directory / "survey", stories=run_directory / "stories.jsonl", images=run_directory / "why.jsonl"
    )
    assert (len(pages), errors) == (4, [])
    return run_directory / "survey"


@pytest.fixture(scope="package")
def questionnaires(survey_directory):
    return {
        questionnaire.name: questionnaire
        for questionnaire in read_json(survey_directory / "key.json", SurveyKey).questionnaires
    }
