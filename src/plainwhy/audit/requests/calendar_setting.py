"""The store's holiday calendar, which moves the deadlines of requests."""

from plainwhy.audit.requests.dates import HolidayCalendar, create_calendar
from plainwhy.audit.requests.state import CALENDAR_SET
from plainwhy.audit.trail import AuditTrail


class CalendarSetting:
    def __init__(self, trail: AuditTrail) -> None:
        self._trail = trail

    def get(self) -> HolidayCalendar:
        with self._trail.begin_read() as transaction:
            event = transaction.find_latest_event(CALENDAR_SET)
        return HolidayCalendar(**event.details) if event else HolidayCalendar()

    def set(self, country: str, subdivision: str = "", *, actor: str) -> HolidayCalendar:
        """Set whose public holidays move the deadlines of pending and future requests. "" means weekends only."""
        calendar = create_calendar(country, subdivision)
        with self._trail.begin_write(actor) as transaction:
            transaction.append(CALENDAR_SET, **calendar.model_dump())
        return calendar
