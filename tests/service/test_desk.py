import re
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from playwright.sync_api import expect

from plainwhy.audit.types import NotReplayableError
from plainwhy.audit.verification import export_public_pem
from plainwhy.evidence.types import RecordedResult
from plainwhy.service.auth import AppState
from tests.audit.requests.helpers import record_employer_model
from tests.audit.test_letter import make_regression_explanation, make_unchecked_explanation
from tests.recording import record_decisions
from tests.service.browser import click_button, click_link, fill_rescore_form, search_subject, submit_dialog
from tests.service.fixtures import approve_new_draft, get_past_date
from tests.stories.factories import DECLINED, build_contribution, build_evidence, generate_story

MARKUP = "</script><img src=marker.png><b class=injected>\"'{{ 7 * 7 }}"


def test_caseworker_processes_request_from_open_to_sent(sign_in, seed_data, store):
    page = sign_in("caseworker")
    click_button(page, "Open a request")
    page.get_by_label("The person's id").fill("nobody")
    click_button(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("holds nothing on this subject")
    page.get_by_label("The person's id").fill(seed_data.declined.id)
    page.get_by_label("Name and address").fill("Example Applicant\nExample Road 2")
    page.get_by_label("Language").select_option("French")
    click_button(page, "Open")
    expect(page.locator(".story")).to_have_text(seed_data.declined.story)
    page.locator(".sentence.reason").first.hover()
    expect(page.locator(".bar.lit").first).to_contain_text(seed_data.declined.contributions[0].description)
    assert "True outcome" not in page.inner_text("main")

    click_button(page, "Draft the letter")
    expect(page.frame_locator("iframe").locator("main")).to_contain_text("Votre demande de prêt a été refusée")
    expect(page.frame_locator("iframe").locator("header")).to_have_css("display", "grid")
    expect(page.get_by_role("button", name="Download PDF")).to_have_count(0)
    expect(page.get_by_role("button", name="Draft again")).to_be_visible()
    click_button(page, "Approve this letter")
    with page.expect_download() as download:
        click_button(page, "Download PDF")
    assert download.value.suggested_filename == f"R1-draft-{store.requests.get('R1', actor='test').draft}.pdf"
    assert Path(download.value.path()).read_bytes() == store.requests.read_letter("R1", actor="test").pdf
    click_button(page, "Mark as sent")
    click_button(page, "Confirm")
    expect(page.locator(".deadline .badge")).to_have_text("Sent")

    click_link(page, "History")
    expected_actions = ["Marked the letter as sent", "Approved the letter", "Drafted the letter", "Opened the request"]
    expect(page.locator(".history tbody tr:visible")).to_contain_text(expected_actions)
    expect(page.locator(".history tbody tr:visible")).to_have_count(4)
    page.get_by_label("Show views too").check()
    expect(page.get_by_text("Viewed a decision").first).to_be_visible()


def test_queue_shows_overdue_requests_and_supports_extension(sign_in, seed_data, store):
    for explanation, age_days in zip(seed_data.explanations, (26, 45), strict=False):
        store.requests.open(explanation.id, actor="test", received_on=get_past_date(age_days))
    page = sign_in("caseworker")
    expect(page.locator(".queue tbody tr")).to_contain_text(["days overdue", "days left"])
    expect(page.locator(".tile b")).to_have_text(["1", "1", "0", "2", "0", "0"])
    click_link(page, "R1")
    click_button(page, "Extend")
    page.get_by_label("Reason").fill("Several decisions")
    page.get_by_role("dialog").get_by_role("button", name="Extend").click()
    expect(page.locator(".deadline")).to_contain_text("extended")
    page.reload()
    expect(page.locator("h1")).to_contain_text("R1")
    click_button(page, "Close")
    page.get_by_label("Reason").fill("Withdrawn by phone")
    submit_dialog(page, "Close the request")
    expect(page.locator(".status p")).to_have_text(
        ["Extended because: Several decisions", "Closed because: Withdrawn by phone"]
    )
    expect(page.locator(".story")).to_have_text(seed_data.explanations[0].story)


def test_concurrent_modification_shows_visible_error(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test")
    page = sign_in("caseworker", "#/requests/R1")
    expect(page.locator(".story")).to_be_visible()
    store.requests.close("R1", actor="test", reason="Withdrawn")
    click_button(page, "Draft the letter")
    expect(page.get_by_role("alert")).to_contain_text("R1 is closed")
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_what_if_shows_stored_model_score_and_clears_stale_result(sign_in, seed_data):
    page = sign_in("caseworker", "#/find")
    search_subject(page, seed_data.declined.id)
    click_button(page, "Try the suggested change")
    counterfactual = seed_data.declined.counterfactuals[0]
    expect(page.locator("output .badge")).to_have_text(["declined", "approved"])
    expect(page.locator(".rescored")).to_contain_text("probability of “declined”")
    assert float(page.inner_text("output b").rstrip("%")) == pytest.approx(100 * counterfactual.score, abs=0.051)
    expect(page.locator(".field.changed")).to_have_count(len(counterfactual.changes))
    click_button(page, "Reset")
    expect(page.locator("output")).to_be_empty()
    for label, text, expected_message in [
        ("loan amount (DM)", "-500", "at least 0 DM"),
        ("loan amount (DM)", "abc", "not a finite number"),
        ("loan amount (DM)", "15.000", "could be 15000 or 15"),
        ("age (years)", "500", "implausible"),
    ]:
        fill_rescore_form(page, label, text)
        expect(page.get_by_role("alert")).to_contain_text(expected_message)
        expect(page.locator("output")).to_be_empty()
        click_button(page, "Reset")
    fill_rescore_form(page, "loan term (months)", "7")
    expect(page.locator(".understood strong")).to_have_text("7 months")
    (expected,) = seed_data.explainer.explain(
        pd.DataFrame([seed_data.get_declined_row() | {"duration": 7}])
    ).explanations
    assert float(page.inner_text("output b").rstrip("%")) == pytest.approx(100 * expected.score, abs=0.051)
    page.get_by_label("loan term (months)").fill("8")
    expect(page.locator("output")).to_be_empty()


def test_what_if_accepts_category_that_schema_omits(sign_in, store, tmp_path):
    record_employer_model(store, tmp_path)
    page = sign_in("caseworker", "#/find")
    search_subject(page, "a")
    expect(page.locator("datalist option")).to_have_count(2)
    for text, caution_count in [("Rare Ltd", 0), ("Acmee", 1)]:
        page.get_by_label("employer").fill(text)
        click_button(page, "Rescore")
        expect(page.locator(".understood strong")).to_contain_text(text)
        expect(page.locator(".understood .soon")).to_have_count(caution_count)
    assert "Rare Ltd" not in page.content()


def test_markup_in_ids_names_and_values_is_escaped(sign_in, store):
    contribution = build_contribution(MARKUP, MARKUP, 0.2, label=MARKUP)
    explanation = make_unchecked_explanation(
        build_evidence([contribution], id=MARKUP, decision=MARKUP, outcome=MARKUP), story=MARKUP, writer=MARKUP
    )
    record_decisions(store, [explanation], actor=MARKUP)
    store.requests.open(MARKUP, actor=MARKUP, addressee=MARKUP, language="de")
    page = sign_in(store.users.add(MARKUP, "admin", actor="test"))

    def assert_escaped(locator):
        expect(locator.first).to_contain_text(MARKUP)
        assert locator.first.evaluate("node => node.ownerDocument.querySelectorAll('img, .injected').length") == 0

    assert_escaped(page.locator(".queue"))
    assert_escaped(page.locator(".me"))
    click_link(page, "R1")
    for selector in (".story", ".bar", "h1", ".badge"):
        assert_escaped(page.locator(selector))
    click_button(page, "Draft the letter")
    assert_escaped(page.locator(".caution", has_text="marker.png"))
    assert_escaped(page.frame_locator("iframe").locator(".addressee"))
    assert_escaped(page.frame_locator("iframe").locator("tbody td"))
    click_link(page, "Decisions")
    click_button(page, "Note a contest")
    page.get_by_label("The person's view").fill(MARKUP)
    submit_dialog(page, "Note the contest")
    click_link(page, "Case file")
    assert_escaped(page.locator(".case-file .quoted"))
    click_link(page, "History")
    assert_escaped(page.locator(".history"))
    click_link(page, "Find a decision")
    search_subject(page, MARKUP)
    assert_escaped(page.locator(".found"))
    click_link(page, "Users")
    assert_escaped(page.locator("tbody"))


def test_override_and_regression_render_without_stored_model(sign_in, store):
    overridden = generate_story(
        DECLINED.model_copy(update={"recorded": RecordedResult(decision="good", matches=False)})
    )
    record_decisions(store, [overridden], actor="test", decided_on=get_past_date(1))
    record_decisions(store, [make_regression_explanation()], actor="test", second_result="new decision")
    page = sign_in("caseworker", "#/find")
    search_subject(page, DECLINED.id)
    expect(page.locator(".decision .alert")).to_contain_text("does not reproduce")
    expect(page.locator(".what-if")).to_contain_text(["cannot be rescored"] * 2)
    expect(page.locator(".score", has_text="price")).to_contain_text("232,000")


def test_auditor_verifies_audit_log_without_seeing_personal_data(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test", addressee="Example Applicant")
    page = sign_in("auditor")
    expect(page.locator("nav a")).to_have_text(["Requests", "Audit trail"])
    expect(page.locator(".queue tbody tr")).to_have_count(1)
    assert "Example" not in page.content() and seed_data.declined.id not in page.content()
    click_link(page, "Audit trail")
    click_button(page, "Verify the trail")
    expect(page.locator(".verdict")).to_contain_text("Intact.")
    key = Ed25519PrivateKey.generate()
    for label, text in (
        ("Checkpoints that you kept", store.sign_checkpoint(key, actor="test").model_dump_json()),
        ("public key", export_public_pem(key)),
    ):
        page.get_by_label(label).set_input_files({"name": "kept", "mimeType": "text/plain", "buffer": text.encode()})
    click_button(page, "Verify the trail")
    expect(page.locator(".verdict")).to_contain_text("against 1 signed checkpoint")
    click_button(page, "Older")
    expect(page.locator("tbody tr")).to_have_count(100)


def test_admin_issues_token_and_invalid_or_revoked_token_clears_page(sign_in, seed_data, store):
    page = sign_in("pw_wrong")
    expect(page.get_by_role("alert")).to_contain_text("wrong or revoked")
    sign_in("admin", "#/users")
    click_button(page, "Add a user")
    page.get_by_label("Name").fill("new")
    click_button(page, "Add")
    assert store.users.authenticate(page.inner_text(".issued code")).role == "caseworker"
    page.get_by_role("row", name="admin you").get_by_role("button", name="Renew").click()
    page.get_by_label("Valid for").fill("3")
    submit_dialog(page, "Renew the token")
    expect(page.locator(".caution")).to_contain_text("Your token is valid until")
    assert store.users.authenticate(seed_data.tokens["admin"]) is None
    click_link(page, "Find a decision")
    search_subject(page, seed_data.declined.id)
    expect(page.locator(".story")).to_be_visible()
    store.users.revoke("admin", actor="test")
    click_button(page, "Try the suggested change")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert seed_data.declined.id not in page.content() and page.evaluate("sessionStorage.length") == 0


def test_auditor_sees_pseudonyms_and_filters_events(sign_in, seed_data, store):
    for explanation in seed_data.explanations[:2]:
        store.decisions.find(explanation.id, actor="clerk")
    pseudonym = store.list_events(limit=1)[0].subject
    page = sign_in("auditor", "#/trail")
    rows = page.locator(".events tbody tr")
    expect(rows.first).to_contain_text(re.compile(f"clerk.*Viewed a decision.*{pseudonym[:10]}"))
    page.get_by_label("Who", exact=True).fill("Clerk")
    click_button(page, "Filter")
    expect(rows).to_have_count(2)
    click_button(page, pseudonym[:10])
    expect(rows).to_have_count(1)
    page.get_by_label("Who", exact=True).fill("")
    page.get_by_label("What").select_option("Recorded a decision")
    click_button(page, "Filter")
    expect(rows).to_contain_text(["pipeline"])
    page.get_by_label("To", exact=True).fill(get_past_date(2).isoformat())
    click_button(page, "Filter")
    expect(page.get_by_text("No event matches.")).to_be_visible()


def test_sign_out_resets_url_and_logs_nothing_against_next_user(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test")
    page = sign_in("caseworker", "#/requests/R1")
    click_link(page, "History")
    expect(page.locator(".history")).to_be_visible()
    sign_in("auditor")
    expect(page.locator("h1")).to_have_text("Requests")
    assert "R1" not in page.url
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("Your role is auditor")
    assert [event.kind for event in store.list_events() if event.actor == "auditor"] == ["queue.read"]


def test_open_trims_input_and_confirms_second_request(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test")
    page = sign_in("caseworker")
    click_button(page, "Open a request")
    page.get_by_label("The person's id").fill(f" {seed_data.declined.id} ")
    page.get_by_label("Name and address").fill("\n  Example Applicant ")
    page.get_by_label("Received on").fill("0027-01-05")
    click_button(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("four digits")
    page.get_by_label("Received on").fill(get_past_date(2).isoformat())
    click_button(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("R1 is still pending")
    page.get_by_label("This is a separate request").check()
    submit_dialog(page, "Open")
    request = store.requests.get("R2", actor="test")
    assert (request.subject, request.addressee) == (seed_data.declined.id, "Example Applicant")
    click_button(page, "Draft the letter")
    expect(page.locator(".letter .caution")).to_contain_text("address")


def test_mark_sent_asks_which_of_several_approved_drafts(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test", received_on=get_past_date(9))
    sent_draft = approve_new_draft(store, "R1", actor="caseworker")
    approve_new_draft(store, "R1", actor="colleague")
    page = sign_in("caseworker", "#/requests/R1/letter")
    click_button(page, "Mark as sent")
    expect(page.get_by_label("Which letter was sent")).to_have_value("")
    page.get_by_label("Which letter was sent").select_option(str(sent_draft))
    page.get_by_label("Sent on").fill(get_past_date(3).isoformat())
    click_button(page, "Confirm")
    expect(page.get_by_role("alert")).to_contain_text("The letter is dated")
    page.get_by_label("Sent on").fill(get_past_date(0).isoformat())
    submit_dialog(page, "Confirm")
    expect(page.get_by_role("heading", name=f"Draft {sent_draft}")).to_be_visible()
    request = store.requests.get("R1", actor="test")
    assert (request.status, request.draft) == ("sent", sent_draft)


def test_decision_recorded_after_drafting_is_shown_and_outdates_letter(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test")
    draft = approve_new_draft(store, "R1", actor="caseworker")
    page = sign_in("caseworker", "#/requests/R1/letter")
    click_button(page, "Mark as sent")
    record_decisions(store, [seed_data.declined], actor="pipeline", decided_on=get_past_date(30))
    click_button(page, "Confirm")
    expect(page.get_by_role("alert")).to_contain_text("is outdated")
    page.get_by_label("It was sent all the same").check()
    submit_dialog(page, "Confirm")
    expect(page.locator(".status .caution")).to_contain_text("was recorded")
    expect(page.get_by_text(f"Draft {draft}, on")).to_be_visible()
    click_link(page, "Decisions")
    dates = [get_past_date(days) for days in (30, 120)]
    expect(page.locator(".heading h3")).to_contain_text([f"Decision of {day.day} {day:%b}" for day in dates])
    click_button(page, "Draft the letter")
    for day in dates:
        expect(page.frame_locator("iframe").locator("main")).to_contain_text(f"{day.day} {day:%B %Y}")


# Whichever of the two extreme zones now has another date than UTC.
@pytest.mark.parametrize(
    "time_zone", ["Pacific/Kiritimati" if datetime.now(UTC).hour >= 11 else "Etc/GMT+12"], ids=["far"]
)
def test_browser_date_is_accepted_in_other_time_zone(sign_in, seed_data, store, time_zone):
    page = sign_in("caseworker")
    click_button(page, "Open a request")
    page.get_by_label("The person's id").fill(seed_data.declined.id)
    submit_dialog(page, "Open")
    for name in ("Draft the letter", "Approve this letter", "Mark as sent"):
        click_button(page, name)
    submit_dialog(page, "Confirm")
    request = store.requests.get("R1", actor="test")
    assert {request.received_on, request.drafted_on, request.sent_on} == {datetime.now(ZoneInfo(time_zone)).date()}


def test_operator_errors_name_no_command_or_flag(sign_in, seed_data, store, app, monkeypatch):
    def raise_error(*_):
        raise NotReplayableError("If you trust where it came from, add --trust-pickle.")

    store.requests.open(seed_data.declined.id, actor="test")
    app.state.plainwhy = AppState(store)
    monkeypatch.setattr(store.get_replayer(), "get_model", raise_error)
    page = sign_in("caseworker", "#/requests/R1")
    click_button(page, "Draft the letter")
    click_button(page, "Try the suggested change")
    expect(page.get_by_role("alert")).to_contain_text(["Ask whoever runs"] * 2)
    assert "--" not in page.inner_text("main")
    page.evaluate("location.hash = '#/requests/R9'")
    expect(page.get_by_role("alert").first).to_contain_text("no such request")
    assert "plainwhy" not in page.inner_text("main")


def test_staff_reason_for_override_is_in_letter(sign_in, seed_data, store):
    approved = next(explanation for explanation in seed_data.explanations if explanation.decision == "good")
    update = {"id": "overridden", "recorded": RecordedResult(decision="bad", matches=False)}
    record_decisions(store, [approved.model_copy(update=update)], actor="pipeline")
    store.requests.open("overridden", actor="test")
    page = sign_in("caseworker", "#/requests/R1")
    expect(page.locator(".heading .badge")).to_have_text("declined")
    click_button(page, "Give the real reason")
    page.get_by_label("What overrode the model").select_option("A rule")
    page.get_by_role("textbox", name="The real reason").fill("We lend only to residents.")
    submit_dialog(page, "Record the reason")
    click_button(page, "Draft the letter")
    expect(page.frame_locator("iframe").locator("main")).to_contain_text("We lend only to residents.")


def test_overturned_decision_shows_reviewer_result(sign_in, seed_data, store):
    store.requests.open(seed_data.declined.id, actor="test", kind="review")
    page = sign_in("caseworker")
    expect(page.locator(".queue .badge")).to_have_text("To review")
    click_link(page, "R1")
    click_button(page, "Review the decision")
    page.get_by_label("Outcome").select_option("The decision is changed")
    page.get_by_label("Your reasons").fill("The income suffices.")
    submit_dialog(page, "Record the review")
    expect(page.locator(".heading .badge:visible")).to_have_text(["approved"])
    expect(page.locator(".former > summary")).to_contain_text("Superseded")


def test_admin_withdraws_record_and_sets_holidays(sign_in, seed_data, store):
    page = sign_in("admin", "#/find")
    search_subject(page, f" {seed_data.declined.id} ")
    click_button(page, "Withdraw this record")
    page.get_by_label("Reason").fill("A trial run")
    submit_dialog(page, "Withdraw")
    expect(page.locator(".former > summary")).to_contain_text(re.compile("Withdrawn.*A trial run"))
    expect(page.locator(".story")).to_be_hidden()
    click_link(page, "Holidays")
    page.get_by_label("Country").fill("de")
    page.get_by_label("State or region").fill("by")
    click_button(page, "Save")
    expect(page.locator(".lead")).to_contain_text("DE-BY")


def test_notices_go_from_address_table_to_sent(sign_in, seed_data, store):
    other = [explanation for explanation in seed_data.explanations if explanation.decision == "bad"][1]
    table = "subject,name,address\n" + "".join(
        f"{subject},Example Applicant,Example Road 2\n" for subject in (seed_data.declined.id, other.id)
    )
    page = sign_in("caseworker", "#/notices")
    click_button(page, "Draft notices")
    page.get_by_label("Table of addresses").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": table.encode()}
    )
    submit_dialog(page, "Draft")
    expect(page.locator(".batch-result")).to_contain_text(re.compile("2 notices drafted.*Skipped decision"))
    click_link(page, "N1")
    expect(page.frame_locator("iframe").locator(".addressee")).to_contain_text("Example Road")
    click_link(page, "B1")
    click_button(page, "Approve all")
    submit_dialog(page, "Approve")
    with page.expect_download() as download:
        click_button(page, "Download PDFs")
    with ZipFile(download.value.path()) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"{reference}.pdf": store.requests.read_letter(reference, actor="test").pdf for reference in ("N1", "N2")
        }
    click_button(page, "Mark as sent")
    submit_dialog(page, "Confirm")
    expect(page.locator(".batches .badge")).to_have_text(["Sent", "Sent"])
