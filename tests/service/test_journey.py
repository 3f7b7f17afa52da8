"""A declined person's request, from a follow-up question to the sent letter, in a browser and on both databases."""

import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from plainwhy.audit.store import Store
from tests.audit.conftest import location, postgres  # noqa: F401
from tests.service.browser import click_button, click_link, fill_rescore_form, submit_dialog
from tests.service.fixtures import populate_store

VIEW = "I have always repaid my loans on time."
REASONS = "The amount is too large while the account is overdrawn."


@pytest.fixture
def store(location, seed_data):  # noqa: F811
    with Store(location, create=True) as new_store:
        populate_store(new_store, seed_data.snapshot, seed_data.explanations)
        yield new_store


def get_rendered_text(follow_up):
    return " ".join(follow_up.text.replace("\n- ", " ").split())


def draft_letter(page):
    click_button(page, "Draft the letter")
    letter = page.frame_locator("iframe").locator("main")
    expect(letter).to_be_visible()
    return " ".join(letter.inner_text().split())


def test_request_goes_through_follow_up_correction_and_review(sign_in, seed_data, store):
    def explain_changed_row(changes):
        return seed_data.explainer.explain(pd.DataFrame([seed_data.get_declined_row() | changes])).explanations[0]

    drafter, reviewer = (store.users.add(name, "caseworker", actor="setup") for name in ("drafter", "reviewer"))
    page = sign_in(drafter)
    click_button(page, "Open a request")
    page.get_by_label("The person's id").fill(seed_data.declined.id)
    page.get_by_label("Name and address").fill("Example Applicant\nExample Road 2\n10115 Berlin")
    submit_dialog(page, "Open")

    click_button(page, "Try the suggested change")
    click_button(page, "Answer the question")
    click_button(page, "Add to the letter")
    expect(page.locator(".answers .badge")).to_have_text("In the letter")
    (answer,) = store.requests.get("R1", actor="test").follow_ups
    assert answer.answer.decision == explain_changed_row(answer.answer.changes).decision == "good"
    first_letter = draft_letter(page)
    assert get_rendered_text(answer) in first_letter and "Your loan application was declined" in first_letter

    click_link(page, "Decisions")
    click_button(page, "Correct the data")
    fill_rescore_form(page.get_by_role("dialog"), "loan amount (DM)", "15,000")
    expect(page.get_by_role("dialog").locator(".understood strong")).to_have_text("15,000 DM")
    submit_dialog(page, "Record the correction")
    expect(page.locator(".former > summary")).to_contain_text(["Superseded"])
    expect(page.locator(".status .caution")).to_contain_text("out of date")
    corrected, expected = (
        store.decisions.find(seed_data.declined.id, actor="test")[-1],
        explain_changed_row({"amount": 15000}),
    )
    assert (corrected.explanation.decision, corrected.explanation.score) == ("bad", pytest.approx(expected.score))

    page.get_by_label("The person asks").select_option("How much would have been enough?")
    page.get_by_label("About").select_option("amount")
    click_button(page, "Answer the question")
    click_button(page, "Add to the letter")
    expect(page.locator(".answers .badge")).to_have_text(["In the letter"] * 2)
    click_button(page, "Note a contest")
    page.get_by_label("The person's view").fill(VIEW)
    submit_dialog(page, "Note the contest")
    expect(page.get_by_role("button", name="Draft the letter")).to_have_count(0)

    def fill_review():
        click_button(page, "Review the decision")
        expect(page.get_by_role("dialog")).to_contain_text(VIEW)
        page.get_by_label("Outcome").select_option("The decision stands")
        page.get_by_label("Your reasons").fill(REASONS)

    fill_review()
    click_button(page, "Record the review")
    expect(page.get_by_role("alert")).to_contain_text("Have a colleague review")
    click_button(page, "Cancel")
    sign_in(reviewer, "#/requests/R1")
    fill_review()
    submit_dialog(page, "Record the review")
    expect(page.get_by_role("button", name="Draft the letter")).to_have_count(0)
    click_link(page, "Case file")
    expect(page.locator(".case-file tbody tr").last).to_contain_text(re.compile(f"reviewer.*{VIEW}.*{REASONS}"))

    sign_in(drafter, "#/requests/R1")
    final_letter = draft_letter(page)
    _, repeated_answer, later_answer = store.requests.get("R1", actor="test").follow_ups
    assert (
        repeated_answer.answer.decision
        == explain_changed_row({"amount": 15000} | answer.answer.changes).decision
        == "bad"
    )
    for expected_text in ("15,000 DM instead of", VIEW, REASONS, get_rendered_text(later_answer)):
        assert expected_text in final_letter
    # The first answer is false for the corrected row, so the letter must give the repeated one.
    assert "would then have been “your loan application was approved”" not in final_letter
    assert repeated_answer.text.splitlines()[2] in final_letter
    click_button(page, "Approve this letter")
    with page.expect_download() as download:
        click_button(page, "Download PDF")
    click_button(page, "Mark as sent")
    submit_dialog(page, "Confirm")
    expect(page.locator(".deadline .badge")).to_have_text("Sent")
    assert Path(download.value.path()).read_bytes() == store.requests.read_letter("R1", actor="test").pdf
    decisions = store.decisions.find(seed_data.declined.id, actor="test")
    assert [decision.status for decision in decisions] == ["superseded", "current"]
    assert store.verify().ok
