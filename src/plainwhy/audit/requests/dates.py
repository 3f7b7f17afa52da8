"""Deadlines, and validation of the dates that staff enter."""

from calendar import SATURDAY, monthrange
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from pydantic import BaseModel

from plainwhy.errors import ConfigError, suggest_close_match

if TYPE_CHECKING:
    from holidays import HolidayBase

EARLIEST_DATE = date(2018, 5, 25)  # the GDPR applies from this day
_MIN_UTC_OFFSET, _MAX_UTC_OFFSET = timedelta(hours=-12), timedelta(hours=14)


class HolidayCalendar(BaseModel, frozen=True):
    country: str = ""  # an ISO 3166-1 code; "" if only Saturdays and Sundays are days off
    subdivision: str = ""  # an ISO 3166-2 code without its country

    def is_working_day(self, day: date) -> bool:
        if not self.country:
            return day.weekday() < SATURDAY
        return _load_holidays(self.country, self.subdivision, day.year).is_working_day(day)


def create_calendar(country: str, subdivision: str) -> HolidayCalendar:
    """Return a calendar; raise ConfigError unless the `holidays` library has it."""
    from holidays import list_supported_countries

    country, subdivision = country.strip().upper(), subdivision.strip()
    subdivisions_by_country: dict[str, list[str]] = list_supported_countries(include_aliases=False) | {"": []}
    if country not in subdivisions_by_country:
        hint = suggest_close_match(country, subdivisions_by_country)
        raise ConfigError(f'There is no calendar for "{country}".{hint} Give a two-letter country code, such as DE.')
    subdivisions = {name.casefold(): name for name in subdivisions_by_country[country]} | {"": ""}
    if subdivision.casefold() not in subdivisions:
        choices = ", ".join(subdivisions_by_country[country])
        fix = f"Choose one of: {choices}." if choices else "Leave it out."
        raise ConfigError(f'The calendar for "{country}" has no subdivision "{subdivision}". {fix}')
    return HolidayCalendar(country=country, subdivision=subdivisions[subdivision.casefold()])


@cache
def _load_holidays(country: str, subdivision: str, year: int) -> "HolidayBase":
    """Load one year at a time: an instance that adds years on demand is not thread-safe."""
    from holidays import country_holidays

    return country_holidays(country, subdiv=subdivision or None, years=year, expand=False)


def add_months(day: date, months: int) -> date:
    """Return `day` plus `months`, clamped to the end of the month."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def compute_deadline(received_on: date, *, is_extended: bool, calendar: HolidayCalendar) -> date:
    # GDPR Article 12(3) allows one month, and an extension of two more.
    deadline = add_months(received_on, 3 if is_extended else 1)
    while not calendar.is_working_day(deadline):
        deadline += timedelta(days=1)
    return deadline


def get_current_dates() -> tuple[date, date]:
    """Return the earliest and the latest date that is today in some time zone."""
    now = datetime.now(UTC)
    return (now + _MIN_UTC_OFFSET).date(), (now + _MAX_UTC_OFFSET).date()


def resolve_past_date(day: date | None, *, default_at_least: date = EARLIEST_DATE) -> date:
    """Return `day` if it is plausible and not in the future. The default is today."""
    if day is None:
        return max(date.today(), default_at_least)
    if day > get_current_dates()[1]:
        raise ConfigError(f"{day} is in the future. Correct the date.")
    if day < EARLIEST_DATE:
        raise ConfigError(
            f"{day} is before {EARLIEST_DATE}, when the GDPR began to apply. Give the year in four digits."
        )
    return day


def resolve_today(today: date | None) -> date:
    """Return a client's current date, or the server's."""
    earliest, latest = get_current_dates()
    if today and not earliest <= today <= latest:
        raise ConfigError(f"{today} is not today's date in any time zone. Check your computer's clock.")
    return today or date.today()
