"""Filter the trail's events. They contain no personal data of a subject, so a search is not logged."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AwareDatetime, Field, StringConstraints
from sqlalchemy import ColumnElement, func, select

from plainwhy.audit.tables import events
from plainwhy.audit.trail import AuditTrail
from plainwhy.audit.types import AuditEvent
from plainwhy.files import StrictModel

# PostgreSQL rejects NUL in a text parameter.
FilterText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00]*$")]
Instant = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]


class EventFilter(StrictModel):
    """An event must match every field that is given."""

    actor: FilterText = Field("", description="The user's whole name, in any letter case.")
    kind: FilterText = ""
    pseudonym: FilterText = Field("", description="A subject's pseudonym, or its first characters.")
    reference: FilterText = Field("", description="Of a request, a notice or a batch of notices.")
    since: Instant | None = None
    until: Instant | None = Field(None, description="Exclusive.")
    before: int | None = Field(None, ge=0, lt=2**63, description="The last seq of the previous page.")
    limit: int = Field(100, ge=1, le=1000)


def search_events(trail: AuditTrail, event_filter: EventFilter) -> list[AuditEvent]:
    """Return a page of the matching events, newest first."""
    conditions: list[ColumnElement[bool]] = []
    if event_filter.actor:
        conditions.append(func.lower(events.c.actor) == func.lower(event_filter.actor))
    if event_filter.kind:
        conditions.append(events.c.kind == event_filter.kind)
    if event_filter.pseudonym:
        conditions.append(events.c.subject.startswith(event_filter.pseudonym.lower(), autoescape=True))
    if event_filter.reference:
        conditions.append(events.c.ref == event_filter.reference.upper())
    if event_filter.since:
        conditions.append(events.c.at >= _format_timestamp(event_filter.since))
    if event_filter.until:
        conditions.append(events.c.at < _format_timestamp(event_filter.until))
    if event_filter.before is not None:
        conditions.append(events.c.seq < event_filter.before)
    page = select(events.c.seq).where(*conditions).order_by(events.c.seq.desc()).limit(event_filter.limit)
    with trail.begin_read() as transaction:
        return transaction.read_events(events.c.seq.in_(page.correlate(None)))[::-1]


def _format_timestamp(instant: datetime) -> str:
    """Return `instant` in the stored form, which sorts chronologically as text."""
    return instant.astimezone(UTC).isoformat(timespec="microseconds")
