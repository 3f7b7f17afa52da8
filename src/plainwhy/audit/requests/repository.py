"""The life cycle of a request: open, draft, approve, send, extend and close."""

import json
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, TextIO, cast, get_args

from sqlalchemy import func, select

from plainwhy.audit.crypto import SubjectKeys, compute_sha256
from plainwhy.audit.data_locations import SubjectCopy, register_copy
from plainwhy.audit.letters.sanitization import split_address
from plainwhy.audit.letters.types import Controller, Language
from plainwhy.audit.requests import state
from plainwhy.audit.requests.dates import resolve_past_date, resolve_today
from plainwhy.audit.requests.drafting import LetterPlan, require_other_drafter, validate_decision_numbers
from plainwhy.audit.requests.handle import RequestHandle, validate_text
from plainwhy.audit.requests.types import (
    DuplicateRequestError,
    ExplanationRequest,
    OutdatedDraftError,
    ReplayMismatchError,
    RequestKind,
    StoredLetter,
)
from plainwhy.audit.tables import events
from plainwhy.audit.trail import AuditTrail, ReadTransaction, WriteTransaction
from plainwhy.audit.types import (
    AuditEvent,
    ConflictError,
    NotFoundError,
    NotReplayableError,
    ReplayResult,
    StoredDecision,
)
from plainwhy.data.schema import Schema
from plainwhy.errors import ConfigError
from plainwhy.files import open_atomic
from plainwhy.stories.catalog import validate_language

REQUEST_PREFIX, NOTICE_PREFIX = "R", "N"
_REQUESTED_KINDS = [kind for kind in get_args(RequestKind) if kind != "notice"]


def count_references(transaction: ReadTransaction, prefix: str) -> int:
    query = select(func.count()).where(events.c.kind == state.OPENED, events.c.ref.startswith(prefix))
    return transaction.connection.scalar(query) or 0


def append_opened_event(
    transaction: WriteTransaction,
    reference: str,
    subject_keys: SubjectKeys,
    *,
    subject: str,
    addressee: str,
    received_on: date,
    **details: Any,
) -> None:
    payload = json.dumps({"subject": subject, "addressee": "\n".join(split_address(addressee))}).encode()
    transaction.append(
        state.OPENED,
        subject=subject_keys,
        ref=reference,
        payload=payload,
        received_on=received_on.isoformat(),
        **details,
    )


def require_reproduced(replay: ReplayResult) -> None:
    if replay.differences:
        raise ReplayMismatchError(
            f"The kept model does not reproduce {', '.join(replay.differences)} of decision {replay.decision}, so its "
            "reasons may be false. Have an administrator replay it with the library versions on record."
        )


class RequestRepository:
    def __init__(
        self,
        trail: AuditTrail,
        *,
        replay: Callable[[StoredDecision], ReplayResult],
        get_schema: Callable[[StoredDecision], Schema | None],
    ) -> None:
        self._trail, self._replay, self._get_schema = trail, replay, get_schema

    def open(
        self,
        subject: str,
        *,
        actor: str,
        received_on: date | None = None,
        addressee: str = "",
        language: Language = "en",
        decisions: Sequence[int] = (),
        kind: RequestKind = "explanation",
        allow_second: bool = False,
    ) -> ExplanationRequest:
        """Open a request.

        Args:
            subject: The person's id.
            actor: The name logged for this step.
            received_on: The day from which the deadline runs. The default is today.
            addressee: The person's name, followed by the lines of their address.
            language: The language of the letter.
            decisions: The decisions that it is about. The default is all of the subject's.
            kind: What the person asked for. A letter cannot be drafted until that was done.
            allow_second: Whether to open it although the subject has a pending request.

        Raises:
            NotFoundError: The store has no decision on `subject`.
            DuplicateRequestError: The subject has a pending request, and `allow_second` is false.
            ConfigError: Another argument is invalid.
        """
        received_on = resolve_past_date(received_on)
        validate_language(language)
        if kind not in _REQUESTED_KINDS:
            raise ConfigError(f'There is no request for "{kind}". Choose one of: {", ".join(_REQUESTED_KINDS)}.')
        with self._trail.begin_write(actor) as transaction:
            subject = transaction.resolve_name(transaction.trim_name(subject))
            subject_keys = transaction.require_subject(subject)
            case = state.read_case(transaction, subject_keys.pseudonym)
            if not case.decisions.events:
                raise NotFoundError("The store holds no decision on this subject. Check the id, or have it recorded.")
            validate_decision_numbers(case, decisions)
            pending = state.find_pending_requests(
                transaction, events.c.subject == subject_keys.pseudonym, events.c.ref.startswith(REQUEST_PREFIX)
            )
            if pending and not allow_second:
                raise DuplicateRequestError(pending[0].ref)
            reference = f"{REQUEST_PREFIX}{count_references(transaction, REQUEST_PREFIX) + 1}"
            append_opened_event(
                transaction,
                reference,
                subject_keys,
                subject=subject,
                addressee=addressee,
                received_on=received_on,
                language=language,
                decisions=list(decisions),
                request_kind=kind,
            )
            transaction.flush()
            return RequestHandle(transaction, reference).request

    def answer(
        self,
        reference: str,
        *,
        actor: str,
        controller: Controller,
        decisions: Sequence[int] = (),
        replay: bool = True,
        today: date | None = None,
    ) -> ExplanationRequest:
        """Draft the letter, which replaces any earlier draft and its approval.

        Args:
            reference: The request's reference.
            actor: The drafter, who must not have reviewed the request's decision.
            controller: The sender.
            decisions: The decisions to explain. The default is those of the request.
            replay: Whether to replay each decision that has a model snapshot first.
            today: The date in the drafter's time zone, which dates the letter. The default is the server's.

        Raises:
            ConflictError: A correction or review is outstanding, or a replay gives another result.
            FormatError: The letter fails verification.
        """
        from plainwhy.audit.letters.builder import write_letter

        today = resolve_today(today)
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle.open_pending(transaction, reference)
            require_other_drafter(handle.request, actor)
            plan = LetterPlan.read(handle, decisions)
            transaction.append("decision.read", subject=handle.subject_keys, ref=reference, decisions=plan.numbers)
        replays = {str(n): self._run_replay(plan.decisions[n]) if replay else "skipped" for n in plan.numbers}
        dated = max(today, plan.get_earliest_letter_date())
        letter = write_letter(
            [plan.build_letter_decision(n, self._get_schema(plan.decisions[n])) for n in plan.numbers],
            controller=controller,
            language=plan.request.language,
            addressee=plan.request.addressee,
            reference=reference,
            date=dated,
            kind=plan.request.kind,
        )
        cautions = [*letter.cautions, *plan.iter_cautions()]
        stored_letter = StoredLetter(
            language=letter.language, text=letter.text, html=letter.html, pdf=letter.pdf(), cautions=cautions
        )
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle.open_pending(transaction, reference)
            selected = list(plan.selected)
            for change in handle.case.iter_changes(reference, plan.numbers, selected=selected, since=plan.trail_length):
                raise OutdatedDraftError(f"{reference} changed while its letter was drafted. {change} Draft it again.")
            return handle.append(
                state.ANSWERED,
                stored_letter.model_dump(mode="json"),
                decisions=plan.numbers,
                selected=selected,
                replays=replays,
                dated=dated.isoformat(),
            )

    def approve(self, reference: str, *, actor: str, draft: int | None = None) -> ExplanationRequest:
        """Approve the latest letter. Pass the `draft` that was read, so that a newer one is not approved unread."""
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle(transaction, reference)
            _require_current_draft(handle.request)
            handle.require_status(["answered"])
            if draft not in (None, handle.request.draft):
                raise ConflictError(f"{reference} has a newer letter than draft {draft}. Read that one first.")
            return handle.append(state.APPROVED, draft=handle.request.draft)

    def mark_sent(
        self,
        reference: str,
        *,
        actor: str,
        draft: int | None = None,
        sent_on: date | None = None,
        allow_outdated: bool = False,
    ) -> ExplanationRequest:
        """Record that an approved letter was sent, which ends the request.

        Args:
            reference: The request's reference.
            actor: The name logged for this step.
            draft: The draft that was sent. It may be omitted if no draft but the latest was ever approved.
            sent_on: The day of sending, on or after the letter's date. The default is today.
            allow_outdated: Whether to record an outdated draft as sent. The request then stays pending.

        Raises:
            OutdatedDraftError: The draft is outdated, and `allow_outdated` is false.
            ConflictError: The draft was not approved, or is ambiguous.
            ConfigError: `sent_on` is in the future, or before the letter's date.
        """
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle.open_pending(transaction, reference)
            draft_event = _resolve_sent_draft(handle, draft)
            letter_date = state.get_letter_date(draft_event)
            sent_on = resolve_past_date(sent_on, default_at_least=letter_date)
            if sent_on < letter_date:
                raise ConfigError(
                    f"The letter is dated {letter_date}, so it was not sent on {sent_on}. Correct the date."
                )
            changes = handle.case.list_changes_since(draft_event)
            if changes and not allow_outdated:
                raise OutdatedDraftError(
                    f"Draft {draft_event.seq} of {reference} is outdated. {' '.join(changes)} Draft the letter again. "
                    "If this one has already gone out, confirm that, and the request stays open for a new one."
                )
            kind = state.INTERIM_SENT if changes else state.SENT
            return handle.append(kind, draft=draft_event.seq, on=sent_on.isoformat())

    def extend(self, reference: str, *, actor: str, reason: str, told_on: date | None = None) -> ExplanationRequest:
        """Extend the deadline by two months, once. The person must be notified within the first month."""
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle.open_pending(transaction, reference)
            handle.reject_notice()
            request = handle.request
            told_on = resolve_past_date(told_on, default_at_least=request.received_on)
            if request.extended:
                raise ConflictError(f"{reference} was extended already. Answer it by {request.due_on}.")
            if not request.received_on <= told_on <= request.due_on:
                raise ConflictError(
                    f"An extension counts only if the person is told from {request.received_on} to {request.due_on}. "
                    f"Give the day on which they were told, or answer {reference} now."
                )
            return handle.append(
                state.EXTENDED, {"reason": validate_text(reason, "The reason")}, on=told_on.isoformat()
            )

    def close(self, reference: str, *, actor: str, reason: str) -> ExplanationRequest:
        """End a request without a letter, for example if it was withdrawn or opened by mistake."""
        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle.open_pending(transaction, reference)
            return handle.append(state.CLOSED, {"reason": validate_text(reason, "The reason")})

    def get(self, reference: str, *, actor: str) -> ExplanationRequest:
        with self._trail.begin_write(actor) as transaction:
            opened_event = state.get_opened_event(transaction, reference)
            (request,) = state.read_requests(transaction, [opened_event])
            transaction.append("request.read", subject=opened_event.subject, ref=reference)
        return request

    def read_letter(self, reference: str, *, actor: str, draft: int | None = None) -> StoredLetter:
        """Return a letter as stored: `draft`, or else the one that was sent, or else the latest unless outdated."""
        with self._trail.begin_write(actor) as transaction:
            return _read_letter(RequestHandle(transaction, reference), draft)

    def save_letter(self, reference: str, out: Path, *, actor: str, draft: int | None = None) -> None:
        """Write the letter in the format of `out`'s suffix, and register the file for erasure."""
        from plainwhy.audit.letters.render import is_letter_file

        with self._trail.begin_write(actor) as transaction:
            handle = RequestHandle(transaction, reference)
            letter = _read_letter(handle, draft)
            formats = {".pdf": letter.pdf, ".html": letter.html.encode(), ".txt": letter.text.encode()}
            content = formats.get(out.suffix.lower())
            if content is None:
                raise ConfigError(f"A letter cannot be written as {out.name}. End the name in {', '.join(formats)}.")
            if out.is_file() and out.stat().st_size and not is_letter_file(out):
                raise ConfigError(f"{out} exists and is not a letter, so it is not overwritten. Name another file.")
            copy = SubjectCopy(path=out.resolve(), sha256=compute_sha256(content))
            register_copy(transaction, handle.subject_keys, copy, ref=reference)
        # The first registration survives a crash after the write. The second makes an erasure that has already looked
        # for the file look again.
        with self._trail.begin_write(actor) as transaction:
            register_copy(
                transaction, transaction.require_pseudonym(handle.subject_keys.pseudonym), copy, ref=reference
            )
            with open_atomic(out) as file:
                cast(TextIO, file).buffer.write(content)

    def queue(self, *, actor: str, ended: bool = False) -> list[ExplanationRequest]:
        """List the pending requests without the notices, and log the read.

        Args:
            actor: The name logged for this access.
            ended: Whether to append the sent and closed requests.

        Returns:
            The requests, earliest deadline first.
        """
        conditions = [events.c.kind == state.OPENED, events.c.ref.startswith(REQUEST_PREFIX)]
        conditions += [] if ended else [events.c.ref.not_in(state.select_ended())]
        with self._trail.begin_write(actor) as transaction:
            requests = state.read_requests(transaction, transaction.read_events(*conditions))
            if requests:
                transaction.append("queue.read", requests=len(requests))
        return sorted(requests, key=lambda request: (request.days_left is None, request.due_on))

    def _run_replay(self, decision: StoredDecision) -> str:
        try:
            replay = self._replay(decision)
        except NotReplayableError:
            return "impossible"
        require_reproduced(replay)
        return replay.result


def _require_current_draft(request: ExplanationRequest) -> None:
    if request.outdated:
        raise OutdatedDraftError(
            f"The letter of {request.reference} is outdated. {' '.join(request.outdated)} Draft it again."
        )


def _resolve_sent_draft(handle: RequestHandle, draft: int | None) -> AuditEvent:
    request = handle.request
    if draft is None and len(request.approved_drafts) > 1:
        numbers = ", ".join(map(str, request.approved_drafts))
        raise ConflictError(f"Drafts {numbers} of {request.reference} were all approved. Name the one that was sent.")
    draft_event = _get_draft_event(handle, request.draft if draft is None else draft)
    if draft_event.seq not in request.approved_drafts:
        raise ConflictError(f"Draft {draft_event.seq} of {request.reference} is not approved. Approve it first.")
    return draft_event


def _get_draft_event(handle: RequestHandle, draft: int | None) -> AuditEvent:
    drafts = {event.seq: event for event in handle.case.list_events(state.ANSWERED, handle.reference)}
    if not drafts:
        handle.require_status(())
    if draft not in drafts:
        raise NotFoundError(f"{handle.reference} has no draft {draft}. Its drafts are: {', '.join(map(str, drafts))}.")
    return drafts[draft]


def _read_letter(handle: RequestHandle, draft: int | None) -> StoredLetter:
    request = handle.request
    if draft is None:
        _require_current_draft(request)
        handle.require_status(["answered", "approved", "sent"])
    draft = _get_draft_event(handle, request.draft if draft is None else draft).seq
    handle.transaction.append("letter.read", subject=handle.subject_keys, ref=request.reference, draft=draft)
    (content,) = handle.transaction.read_payloads(events.c.seq == draft).values()
    is_approved = draft in request.interim_letters or (
        draft == request.draft and request.status in ("approved", "sent")
    )
    return StoredLetter.model_validate_json(content).model_copy(update={"draft": draft, "approved": is_approved})
