from datetime import UTC, date, datetime, timedelta

import pytest

from plainwhy.audit.requests import dates
from plainwhy.audit.requests.dates import add_months, compute_deadline, create_calendar
from plainwhy.errors import ConfigError
from tests.audit.requests.helpers import draft_and_approve, draft_letter, open_request, read_text


@pytest.fixture
def tomorrow(monkeypatch):
    """Set the clock to 22:00 UTC on the server's date, and return the date in the time zones ahead of it."""

    class FixedClock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.combine(date.today(), datetime.min.time(), UTC) + timedelta(hours=22)

    monkeypatch.setattr(dates, "datetime", FixedClock)
    return date.today() + timedelta(days=1)


@pytest.mark.parametrize(
    ("received_on", "months", "expected"),
    [
        ("2026-01-31", 1, "2026-02-28"),
        ("2028-01-31", 1, "2028-02-29"),
        ("2026-01-31", 3, "2026-04-30"),
        ("2026-12-15", 1, "2027-01-15"),
    ],
)
def test_month_addition_clamps_to_end_of_month(received_on, months, expected):
    assert add_months(date.fromisoformat(received_on), months).isoformat() == expected


@pytest.mark.parametrize(
    ("region", "received_on", "is_extended", "expected"),
    [
        ("", "2026-02-02", False, "2026-03-02"),  # a Monday
        ("", "2026-01-31", False, "2026-03-02"),  # 28 February is a Saturday
        ("", "2026-03-03", False, "2026-04-03"),  # Good Friday
        ("DE", "2026-03-03", False, "2026-04-07"),  # Good Friday to Easter Monday
        ("de", "2026-01-03", True, "2026-04-07"),
        ("FR", "2026-03-03", False, "2026-04-03"),
        ("DE", "2025-12-06", False, "2026-01-06"),
        ("DE-by", "2025-12-06", False, "2026-01-07"),  # Epiphany is a holiday in Bavaria
        ("DE", "2023-11-30", False, "2024-01-02"),  # a weekend, then a holiday in the next year
    ],
)
def test_deadline_moves_to_next_working_day(region, received_on, is_extended, expected):
    calendar = create_calendar(*region.partition("-")[::2])
    deadline = compute_deadline(date.fromisoformat(received_on), is_extended=is_extended, calendar=calendar)
    assert deadline.isoformat() == expected


@pytest.mark.parametrize(
    ("country", "subdivision", "message"), [("Germany", "", "two-letter"), ("DE", "XX", "BY"), ("", "BY", "Leave it")]
)
def test_unknown_calendar_is_rejected(country, subdivision, message):
    with pytest.raises(ConfigError, match=message):
        create_calendar(country, subdivision)


def test_calendar_moves_pending_deadlines_but_not_ended_ones(credit_store):
    for subject in ("case-00801", "case-00802"):
        open_request(credit_store, subject, received_on=date(2026, 3, 3))
    credit_store.requests.close("R2", actor="clerk", reason="Withdrawn.")
    credit_store.calendar.set("DE", actor="admin")
    due_dates = [request.due_on for request in credit_store.requests.queue(actor="clerk", ended=True)]
    assert due_dates == [date(2026, 4, 7), date(2026, 4, 3)]


def test_two_digit_year_is_rejected(credit_store):
    with pytest.raises(ConfigError, match="four digits"):
        open_request(credit_store, received_on=date(27, 1, 4))
    assert credit_store.requests.queue(actor="clerk") == []


def test_today_is_accepted_from_time_zone_ahead_of_server(credit_store, tomorrow):
    with pytest.raises(ConfigError, match="in the future"):
        open_request(credit_store, received_on=tomorrow + timedelta(days=1))
    open_request(credit_store, received_on=tomorrow)
    assert credit_store.requests.extend("R1", actor="clerk", reason="Complex.").extended
    assert draft_and_approve(credit_store).drafted_on == tomorrow
    assert credit_store.requests.mark_sent("R1", actor="clerk", sent_on=tomorrow).sent_on == tomorrow


def test_letter_is_dated_in_time_zone_of_drafter(credit_store, tomorrow):
    open_request(credit_store)
    with pytest.raises(ConfigError, match="any time zone"):
        draft_letter(credit_store, today=date.today() - timedelta(days=1))
    draft_letter(credit_store, today=tomorrow)
    assert f"Date: {tomorrow.day} {tomorrow:%B %Y}" in read_text(credit_store)
