"""Derive the state of requests from their subject's events."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, TypeVar

from more_itertools import chunked, map_reduce
from sqlalchemy import ColumnElement, Select, select

from plainwhy.audit.decisions import BATCH_SIZE, RECORDED, read_states
from plainwhy.audit.requests.dates import HolidayCalendar, compute_deadline
from plainwhy.audit.requests.decision_index import DecisionIndex
from plainwhy.audit.requests.types import (
    PENDING_STATUSES,
    Contest,
    Correction,
    ExplanationRequest,
    FollowUp,
    OverrideReason,
    RequestKind,
    Review,
    Step,
)
from plainwhy.audit.tables import events
from plainwhy.audit.trail import ReadTransaction
from plainwhy.audit.types import AuditEvent, NotFoundError

StepT = TypeVar("StepT", bound=Step)

OPENED, ANSWERED, APPROVED = "request.opened", "request.answered", "request.approved"
EXTENDED, INTERIM_SENT = "request.extended", "request.interim_sent"
SENT, CLOSED, ERASED = "request.sent", "request.closed", "request.erased"
CORRECTED, CONTESTED, REVIEWED = "request.corrected", "request.contested", "request.reviewed"
OVERRIDE_EXPLAINED, FOLLOW_UP_ANSWERED = "request.override_explained", "request.follow_up_answered"
FOLLOW_UP_ADDED, FOLLOW_UP_REMOVED = "request.follow_up_added", "request.follow_up_removed"
CALENDAR_SET = "calendar.set"

_FINAL_STATUSES = {SENT: "sent", CLOSED: "closed", ERASED: "erased"}
_STEP_TYPES: dict[str, type[Step]] = {
    CORRECTED: Correction,
    CONTESTED: Contest,
    REVIEWED: Review,
    OVERRIDE_EXPLAINED: OverrideReason,
    FOLLOW_UP_ANSWERED: FollowUp,
}
_CHANGE_MESSAGES = {
    CONTESTED: "The decision was contested.",
    REVIEWED: "The decision was reviewed.",
    OVERRIDE_EXPLAINED: "A reason for the override was recorded.",
    FOLLOW_UP_ADDED: "A follow-up answer was added.",
    FOLLOW_UP_REMOVED: "A follow-up answer was removed.",
}
_PAYLOAD_KINDS = (OPENED, EXTENDED, CLOSED, *_STEP_TYPES)
_KINDS = {RECORDED, ANSWERED, APPROVED, INTERIM_SENT, *_PAYLOAD_KINDS, *_FINAL_STATUSES, *_CHANGE_MESSAGES}


def select_ended() -> Select[Any]:
    return select(events.c.ref).where(events.c.kind.in_(_FINAL_STATUSES)).correlate(None)


def find_pending_requests(transaction: ReadTransaction, *conditions: ColumnElement[bool]) -> list[AuditEvent]:
    """Return the opening event of each request or notice that has not ended."""
    return transaction.read_events(events.c.kind == OPENED, events.c.ref.not_in(select_ended()), *conditions)


def get_opened_event(transaction: ReadTransaction, reference: str) -> AuditEvent:
    if reference.isprintable() and (opened_event := transaction.find_latest_event(OPENED, reference)):
        return opened_event
    raise NotFoundError("There is no such request. Check its reference, such as R1, in the list of all requests.")


def read_requests(transaction: ReadTransaction, opened_events: Sequence[AuditEvent]) -> list[ExplanationRequest]:
    cases = read_cases(transaction, [event.subject for event in opened_events])
    return [cases[event.subject].build_request(event.ref) for event in opened_events]


def read_case(transaction: ReadTransaction, pseudonym: str) -> "Case":
    return read_cases(transaction, [pseudonym])[pseudonym]


def read_cases(transaction: ReadTransaction, pseudonyms: Sequence[str]) -> dict[str, "Case"]:
    calendar_events = transaction.read_events(events.c.kind == CALENDAR_SET)
    cases = {}
    for batch in chunked(dict.fromkeys(pseudonyms), BATCH_SIZE):
        # Filter by kind in Python: with that condition, SQLite may scan every decision instead of these subjects.
        subject_events = [
            event for event in transaction.read_events(events.c.subject.in_(batch)) if event.kind in _KINDS
        ]
        payloads: dict[int, Any] = {}
        for numbers in chunked((event.seq for event in subject_events if event.kind in _PAYLOAD_KINDS), BATCH_SIZE):
            contents = transaction.read_payloads(events.c.seq.in_(numbers))
            payloads |= {seq: json.loads(content) for seq, content in contents.items()}
        states, events_by_subject = (
            read_states(transaction, batch),
            map_reduce(subject_events, lambda event: event.subject),
        )
        for pseudonym in batch:
            case_events = events_by_subject.get(pseudonym, [])
            decisions = DecisionIndex(transaction, [event for event in case_events if event.kind == RECORDED], states)
            cases[pseudonym] = Case(case_events, payloads, decisions, calendar_events)
    return cases


class Case:
    """One subject's decisions and requests."""

    def __init__(
        self,
        subject_events: Sequence[AuditEvent],
        payloads: dict[int, Any],
        decisions: DecisionIndex,
        calendar_events: Sequence[AuditEvent],
    ) -> None:
        self.decisions, self._payloads, self._calendar_events = decisions, payloads, calendar_events
        self._events = [event for event in subject_events if event.kind != RECORDED]
        self._steps = [
            (
                event.ref,
                _STEP_TYPES[event.kind](number=event.seq, by=event.actor, **event.details, **payloads[event.seq]),
            )
            for event in self._events
            if event.kind in _STEP_TYPES and event.seq in payloads
        ]

    def list_events(self, kind: str, reference: str | None = None) -> list[AuditEvent]:
        return [event for event in self._events if event.kind == kind and reference in (None, event.ref)]

    def list_steps(self, step_type: type[StepT], reference: str | None = None) -> list[StepT]:
        return [step for ref, step in self._steps if isinstance(step, step_type) and reference in (None, ref)]

    def list_sent_drafts(self) -> list[AuditEvent]:
        numbers = {event.details["draft"] for event in self._events if event.kind in (SENT, INTERIM_SENT)}
        return [event for event in self._events if event.seq in numbers]

    def get_requested_decisions(self, reference: str) -> list[int]:
        """Return the decisions that the request named. It is about all of the subject's if there are none."""
        return self.list_events(OPENED, reference)[0].details["decisions"]

    def list_history(self, number: int) -> list[Correction | Review]:
        """Return the corrections and reviews, in any request, that led to decision `number` or upheld it."""
        history: list[Correction | Review] = []
        for _, step in reversed(self._steps):
            if isinstance(step, Correction | Review) and (step.new_decision or step.decision) == number:
                history.insert(0, step)
                number = step.decision
        return history

    def list_open_contests(self, reference: str) -> list[Contest]:
        """Return the request's contests that no review has followed."""
        return [
            contest
            for contest in self.list_steps(Contest, reference)
            if (number := self.decisions.resolve(contest.decision))
            and not any(isinstance(step, Review) and step.number > contest.number for step in self.list_history(number))
        ]

    def list_changes_since(self, draft: AuditEvent) -> list[str]:
        """Return what makes the letter of event `draft` outdated."""
        explained = [self.decisions.get_original(number) for number in draft.details["decisions"]]
        selected = draft.details.get("selected", self.get_requested_decisions(draft.ref))
        return list(dict.fromkeys(self.iter_changes(draft.ref, explained, selected=selected, since=draft.seq)))

    def iter_changes(
        self, reference: str, explained: Sequence[int], *, selected: Sequence[int], since: int
    ) -> Iterator[str]:
        """Yield the changes after event `since` that affect a letter about the decisions in `explained`."""
        successors = {number: self.decisions.resolve(number) for number in explained}
        for number, successor in successors.items():
            if successor != number:
                yield f"Decision {number} was {f'superseded by decision {successor}' if successor else 'withdrawn'}."
        for number in self.decisions.list_current(selected):
            if number > since and number not in successors.values():
                yield f"Decision {number} was recorded."
        for event in self._events:
            is_about_decision = event.kind in (REVIEWED, OVERRIDE_EXPLAINED) and event.details["decision"] in explained
            if event.seq > since and event.kind in _CHANGE_MESSAGES and (event.ref == reference or is_about_decision):
                yield _CHANGE_MESSAGES[event.kind]

    def build_request(self, reference: str) -> ExplanationRequest:
        opened, *later_events = (event for event in self._events if event.ref == reference)
        state: dict[str, Any] = {"subject": None, **self._payloads.get(opened.seq, {}), **opened.details}
        final = next((event for event in later_events if event.kind in _FINAL_STATUSES), None)
        state |= self._describe_letters(reference, final)
        for event in self.list_events(EXTENDED, reference):
            state |= {"extended": True, "extension_reason": self._get_reason(event)}
        if final:
            state |= {"status": _FINAL_STATUSES[final.kind], "closing_reason": self._get_reason(final)}
        elif state["status"] == "open":
            state["decisions"] = self.decisions.list_current(opened.details["decisions"])
            state["next_step"] = self._get_next_step(opened, state["decisions"])
        due_on = self._compute_due_date(opened, final, is_extended=state.get("extended", False))
        return ExplanationRequest(
            **state,
            reference=reference,
            kind=_get_kind(opened),
            due_on=due_on,
            days_left=(due_on - date.today()).days if state["status"] in PENDING_STATUSES else None,
            corrections=self.list_steps(Correction, reference),
            contests=self.list_steps(Contest, reference),
            reviews=self.list_steps(Review, reference),
            override_reasons=self.list_steps(OverrideReason, reference),
            follow_ups=self._list_follow_ups(reference),
        )

    def _describe_letters(self, reference: str, final: AuditEvent | None) -> dict[str, Any]:
        drafts = {event.seq: event for event in self.list_events(ANSWERED, reference)}
        if not drafts:
            return {"status": "open"}
        approvers = {event.details["draft"]: event.actor for event in self.list_events(APPROVED, reference)}
        final_details = final.details if final else {}
        draft = drafts[final_details.get("draft", max(drafts))]
        outdated = [] if final else self.list_changes_since(draft)
        return {
            "status": "open" if outdated else "approved" if draft.seq in approvers else "answered",
            "decisions": draft.details["decisions"],
            "draft": draft.seq,
            "drafted_by": draft.actor,
            "drafted_on": get_letter_date(draft),
            "replays": draft.details["replays"],
            "outdated": outdated,
            "approved_by": None if outdated else approvers.get(draft.seq),
            "approved_drafts": list(approvers),
            "sent_on": final_details.get("on"),
            "interim_letters": {
                event.details["draft"]: event.details["on"] for event in self.list_events(INTERIM_SENT, reference)
            },
        }

    def _get_next_step(self, opened: AuditEvent, numbers: Sequence[int]) -> str:
        for contest in self.list_open_contests(opened.ref):
            return (
                f"Decision {self.decisions.resolve(contest.decision)} is contested. Have a colleague review it first."
            )
        kind = _get_kind(opened)
        if kind in ("explanation", "notice") or not numbers:
            return ""
        steps = [step for number in numbers for step in self.list_history(number) if step.number > opened.seq]
        if any(isinstance(step, Review) for step in steps):
            return ""
        if kind != "correction":
            return "The person asked for a review. Have a colleague review the decision first."
        if any(number > opened.seq and self.decisions.list_predecessors(number) for number in numbers):
            return ""
        return "The person asked for a correction. Correct the data, or have a colleague's review say why it stands."

    def _compute_due_date(self, opened: AuditEvent, final: AuditEvent | None, *, is_extended: bool) -> date:
        received_on = date.fromisoformat(opened.details["received_on"])
        if _get_kind(opened) == "notice":
            return received_on  # a notice is due without delay
        # A calendar that is set after a request has ended must not change whether it was answered in time.
        settings = [event.details for event in self._calendar_events if not final or event.seq < final.seq]
        calendar = HolidayCalendar(**settings[-1]) if settings else HolidayCalendar()
        return compute_deadline(received_on, is_extended=is_extended, calendar=calendar)

    def _list_follow_ups(self, reference: str) -> list[FollowUp]:
        in_letter = {
            event.details["follow_up"]: event.kind == FOLLOW_UP_ADDED
            for event in self._events
            if event.kind in (FOLLOW_UP_ADDED, FOLLOW_UP_REMOVED)
        }
        return [
            follow_up.model_copy(update={"in_letter": in_letter.get(follow_up.number, False)})
            for follow_up in self.list_steps(FollowUp, reference)
        ]

    def _get_reason(self, event: AuditEvent) -> str:
        return self._payloads.get(event.seq, {}).get("reason", "")


def get_letter_date(draft: AuditEvent) -> date:
    # Format 1 did not store the date, which was the server's.
    return date.fromisoformat(draft.details["dated"]) if "dated" in draft.details else draft.at.astimezone().date()


def _get_kind(opened: AuditEvent) -> RequestKind:
    return opened.details.get("request_kind", "explanation")  # format 1 had no other kind
