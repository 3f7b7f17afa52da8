import json

import pytest
from playwright.sync_api import sync_playwright

from plainwhy.survey.analysis import analyze_survey
from tests.report.test_browser import CHROMIUM

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
RESPONDENT_STORY = "<i>Clouds</i> look like smoke"


@pytest.fixture(scope="module")
def page():
    """Yield a browser page. Script errors, CSP violations and subresource requests fail the tests."""
    errors = []
    with sync_playwright() as playwright:
        browser_page = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        browser_page.on("pageerror", lambda error: errors.append(error))
        browser_page.on("console", lambda message: errors.append(message.text))
        browser_page.on("request", lambda request: request.is_navigation_request() or errors.append(request.url))
        browser_page.on("dialog", lambda dialog: dialog.accept())
        browser_page.clock.install()
        yield browser_page
    assert errors == []


def complete_questionnaire(page, survey_directory, questionnaire, directory):
    """Answer correctly for stories and incorrectly for plots, advancing the clock 60 seconds per step."""
    steps = {step.id: step for step in questionnaire.iter_steps()}
    page.goto((survey_directory / f"{questionnaire.name}.html").as_uri())
    form = page.locator("form:visible")
    form.get_by_role("button").press("Enter")
    while step := steps.get(form.get_attribute("id")):
        if step.echo:
            assert form.locator(".echo").inner_text() == RESPONDENT_STORY
            assert step.story in form.inner_text()
        for index, question in enumerate(step.questions):
            field = form.locator("fieldset").nth(index)
            if not question.options:
                if not question.optional:
                    field.get_by_role("textbox").fill(" \n")
                    form.get_by_role("button").press("Enter")
                    assert form.get_attribute("id") == step.id
                field.get_by_role("textbox").fill(RESPONDENT_STORY)
                continue
            matching_options = [
                option for option in question.options if (option in question.right) == (question.group != "plot")
            ]
            field.get_by_label((matching_options or question.options)[0], exact=True).press("Space")
        page.clock.fast_forward(60_000)
        form.get_by_role("button").press("Enter")
    with page.expect_download() as download:
        form.get_by_role("button").click()
    assert download.value.suggested_filename in form.get_by_role("status").inner_text()
    download.value.save_as(directory / download.value.suggested_filename)


def test_browser_responses_round_trip_through_analysis(tmp_path, page, survey_directory, questionnaires):
    for questionnaire in questionnaires.values():
        complete_questionnaire(page, survey_directory, questionnaire, tmp_path)
    (respondents, comparisons, writing, opinions, comprehension, _), unusable = analyze_survey(
        survey_directory, [tmp_path]
    )
    assert unusable == []
    assert [row[1:] for row in respondents.rows] == [("1", "0", "0", "0")] * 4
    assert {row[3:6] for row in comparisons.rows} == {("0.0%", "100.0%", "0.0%")}
    assert {row[3] for row in writing.rows} == {"100.0%"}
    assert len({row[0] for row in opinions.rows}) == 5
    assert [row[2:4] for row in comprehension.rows] == [("100.0%", "0.0%")] * 4
    durations = [step["seconds"] for file in tmp_path.iterdir() for step in json.loads(file.read_text())["steps"]]
    assert all(60 <= duration < 120 for duration in durations)


def test_step_order_is_random_and_answers_are_required(page, survey_directory):
    first_step_ids = set()
    for _ in range(8):
        page.goto((survey_directory / "comprehension.html").as_uri())
        form = page.locator("form:visible")
        form.get_by_role("button").press("Enter")
        first_step_id = form.get_attribute("id")
        form.get_by_role("button").press("Enter")
        assert form.get_attribute("id") == first_step_id
        first_step_ids.add(first_step_id)
    assert len(first_step_ids) > 1
