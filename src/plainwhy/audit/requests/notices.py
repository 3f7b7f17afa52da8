"""Notices of adverse decisions, drafted in batches. A notice is a request that nobody made."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from more_itertools import chunked
from pydantic import BaseModel

from plainwhy.audit.decisions import BATCH_SIZE, RECORDED, read_decisions
from plainwhy.audit.letters.types import Controller, Language
from plainwhy.audit.requests import state
from plainwhy.audit.requests.recipients import Recipient
from plainwhy.audit.requests.repository import NOTICE_PREFIX, append_opened_event, count_references
from plainwhy.audit.requests.results import is_adverse, list_classes
from plainwhy.audit.requests.types import PENDING_STATUSES, Correction, ExplanationRequest, Review
from plainwhy.audit.store import Store
from plainwhy.audit.tables import events
from plainwhy.audit.trail import ReadTransaction
from plainwhy.audit.types import AuditEvent, NotFoundError
from plainwhy.errors import ConfigError, FileAccessError, InputError, suggest_close_match
from plainwhy.progress import track_progress
from plainwhy.stories.catalog import validate_language

BATCH_STARTED = "notices.started"


class NoticeBatch(BaseModel):
    reference: str
    drafted_on: date
    drafted_by: str
    counts: dict[str, int]  # the number of notices by status


class BatchResult(BaseModel):
    batch: str | None = None  # None if there was nothing to draft
    references: list[str] = []  # the notices on which the operation succeeded
    skipped: dict[str, str] = {}  # the cause, by notice or decision
    cautions: dict[str, int] = {}  # the number of notices with each caution


class _Candidate(BaseModel):
    number: int
    subject: str
    pseudonym: str


def draft_notices(
    store: Store,
    *,
    actor: str,
    controller: Controller,
    recipients: Mapping[str, Recipient] | None = None,
    language: Language = "en",
    since: date | None = None,
    until: date | None = None,
    adverse: Sequence[str] = (),
    replay: bool = True,
) -> BatchResult:
    """Draft a notice for each current adverse decision that no notice or sent letter has told yet.

    Args:
        store: The audit store.
        actor: The name logged for these steps.
        controller: The sender.
        recipients: The addresses by subject. If given, a decision whose subject is missing from it is skipped.
        language: The language for a recipient who has none.
        since: The earliest decision date to include.
        until: The latest decision date to include.
        adverse: The adverse class labels. The default is the verdicts that the schema marks as not welcome.
        replay: Whether to replay each decision first.

    Returns:
        The new batch. A decision whose letter cannot be drafted is skipped, and the next batch tries it again.

    Raises:
        ConfigError: It is unknown which results are adverse, or an argument is invalid.
    """
    validate_language(language)
    if since and until and since > until:
        raise ConfigError(f"The period starts on {since}, after it ends on {until}. Swap the dates.")
    result, candidates = BatchResult(), []
    for candidate in _find_candidates(store, since or date.min, until or date.max, adverse, result.skipped):
        if recipients is None or candidate.subject in recipients:
            candidates.append(candidate)
        else:
            result.skipped[f"decision {candidate.number}"] = "The table of addresses does not have its subject."
    references = _open_notices(store, candidates, result, actor=actor, recipients=recipients or {}, language=language)
    cautions: Counter[str] = Counter()

    def draft_notice(reference: str) -> None:
        try:
            notice = store.requests.answer(reference, actor=actor, controller=controller, replay=replay)
        except InputError as error:
            store.requests.close(reference, actor=actor, reason=str(error))
            raise
        cautions.update(store.requests.read_letter(reference, actor=actor).cautions)
        if "impossible" in notice.replays.values():
            cautions["The decision could not be replayed, as its model was not kept or cannot be loaded."] += 1

    _apply_to_each(references, draft_notice, result, "Drafting notices")
    return result.model_copy(update={"cautions": dict(cautions)})


def list_batches(store: Store) -> list[NoticeBatch]:
    """Return every batch, newest first. They contain no personal data, so the read is not logged."""
    with store.trail.begin_read() as transaction:
        notices = state.read_requests(transaction, _read_opened_events(transaction))
        started_events = transaction.read_events(events.c.kind == BATCH_STARTED)
    return [
        NoticeBatch(
            reference=event.ref,
            drafted_on=event.at.astimezone().date(),
            drafted_by=event.actor,
            counts=Counter(notice.status for notice in notices if notice.batch == event.ref),
        )
        for event in reversed(started_events)
    ]


def list_notices(store: Store, batch: str, *, actor: str) -> list[ExplanationRequest]:
    with store.trail.begin_write(actor) as transaction:
        if not (batch.isprintable() and transaction.find_latest_event(BATCH_STARTED, batch)):
            raise NotFoundError("There is no such batch. Check its reference, such as B1, in the list of batches.")
        opened_events = [event for event in _read_opened_events(transaction) if event.details["batch"] == batch]
        transaction.append("notices.read", ref=batch, notices=len(opened_events))
        return state.read_requests(transaction, opened_events)


def approve_notices(store: Store, batch: str, *, actor: str) -> BatchResult:
    """Approve each notice of `batch` that awaits approval. An outdated one is skipped."""
    notices = [notice for notice in list_notices(store, batch, actor=actor) if notice.status in ("open", "answered")]
    drafts = {notice.reference: notice.draft for notice in notices}
    return _apply_to_each(
        list(drafts),
        lambda reference: store.requests.approve(reference, actor=actor, draft=drafts[reference]),
        BatchResult(batch=batch),
        "Approving notices",
    )


def save_notices(store: Store, batch: str, directory: Path, *, actor: str, suffix: str = ".pdf") -> BatchResult:
    """Write each approved or sent notice to `directory`, named by its reference, and register the files for erasure."""
    notices = list_notices(store, batch, actor=actor)
    result = BatchResult(batch=batch)
    for notice in notices:
        if notice.status in ("open", "answered"):
            result.skipped[notice.reference] = " ".join(notice.outdated) or "It is not approved."
    return _apply_to_each(
        [notice.reference for notice in notices if notice.status in ("approved", "sent") and notice.subject],
        lambda reference: store.requests.save_letter(reference, directory / f"{reference}{suffix}", actor=actor),
        result,
        "Writing notices",
    )


def mark_notices_sent(store: Store, batch: str, *, actor: str, sent_on: date | None = None) -> BatchResult:
    """Record each approved notice of `batch` as sent. The other pending ones are skipped."""
    return _apply_to_each(
        _list_pending(store, batch, actor),
        lambda reference: store.requests.mark_sent(reference, actor=actor, sent_on=sent_on),
        BatchResult(batch=batch),
        "Marking notices as sent",
    )


def close_notices(store: Store, batch: str, *, actor: str, reason: str) -> BatchResult:
    """End the unsent notices of `batch`. The next batch drafts new ones for their decisions."""
    return _apply_to_each(
        _list_pending(store, batch, actor),
        lambda reference: store.requests.close(reference, actor=actor, reason=reason),
        BatchResult(batch=batch),
        "Closing notices",
    )


def _list_pending(store: Store, batch: str, actor: str) -> list[str]:
    return [notice.reference for notice in list_notices(store, batch, actor=actor) if notice.status in PENDING_STATUSES]


def _apply_to_each(
    references: Sequence[str], operation: Callable[[str], object], result: BatchResult, description: str
) -> BatchResult:
    with track_progress(description, len(references)) as advance:
        for reference in references:
            try:
                operation(reference)
                result.references.append(reference)
            except (ConfigError, FileAccessError):
                raise  # an invalid argument would fail for every notice
            except InputError as error:
                result.skipped[reference] = str(error)
            advance(1)
    return result


def _read_opened_events(transaction: ReadTransaction) -> list[AuditEvent]:
    return transaction.read_events(events.c.kind == state.OPENED, events.c.ref.startswith(NOTICE_PREFIX))


def _list_notices_of(case: state.Case, number: int) -> list[ExplanationRequest]:
    """Return the subject's notices that are about the current decision `number`, or one that it supersedes."""
    return [
        case.build_request(event.ref)
        for event in case.list_events(state.OPENED)
        if event.ref.startswith(NOTICE_PREFIX) and case.decisions.resolve(event.details["decisions"][0]) == number
    ]


def _needs_notice(case: state.Case, number: int) -> bool:
    told_numbers = {
        case.decisions.get_original(each) for draft in case.list_sent_drafts() for each in draft.details["decisions"]
    }
    # The letter of a pending request tells the result of its own correction or review.
    steps: list[Correction | Review] = []
    for event in case.list_events(state.OPENED):
        if (request := case.build_request(event.ref)).status in PENDING_STATUSES:
            steps += [*request.corrections, *request.reviews]
    return (
        case.decisions.resolve(number) == number
        and number not in told_numbers
        and not any(step.new_decision == number for step in steps)
        and not any(notice.status in ("answered", "approved") for notice in _list_notices_of(case, number))
    )


def _find_candidates(
    store: Store, since: date, until: date, adverse: Sequence[str], skipped: dict[str, str]
) -> Iterator[_Candidate]:
    with store.trail.begin_read() as transaction:
        pseudonyms = {
            event.seq: event.subject
            for event in transaction.read_events(events.c.kind == RECORDED)
            if since <= date.fromisoformat(event.details["decided_on"]) <= until
        }
    known_labels: set[str] = set()
    for numbers in chunked(pseudonyms, BATCH_SIZE):
        with store.trail.begin_read() as transaction:
            cases = state.read_cases(transaction, [pseudonyms[number] for number in numbers])
            untold_numbers = [number for number in numbers if _needs_notice(cases[pseudonyms[number]], number)]
            decisions = read_decisions(transaction, events.c.seq.in_(untold_numbers))
            ambiguities = {each.number: cases[pseudonyms[each.number]].decisions.find_ambiguity() for each in decisions}
        for decision in decisions:
            if not known_labels.issuperset(adverse):
                known_labels.update(list_classes(store, decision))
                recorded = decision.explanation.recorded
                known_labels.update([recorded.decision] if recorded and recorded.decision else [])
            if not is_adverse(store, decision, adverse):
                continue
            if ambiguities[decision.number]:
                skipped[f"decision {decision.number}"] = ambiguities[decision.number]
            else:
                yield _Candidate(
                    number=decision.number, subject=decision.subject, pseudonym=pseudonyms[decision.number]
                )
    if known_labels and (unknown := [label for label in adverse if label not in known_labels]):
        fix = suggest_close_match(unknown[0], known_labels) or f" Choose from: {', '.join(sorted(known_labels))}."
        raise ConfigError(f'No decision has the result "{unknown[0]}".{fix}')


def _open_notices(
    store: Store,
    candidates: Sequence[_Candidate],
    result: BatchResult,
    *,
    actor: str,
    recipients: Mapping[str, Recipient],
    language: Language,
) -> list[str]:
    """Open the notices in a batch, whose reference is set in `result`, and return their references."""
    references = []
    for chunk in chunked(candidates, BATCH_SIZE):
        with store.trail.begin_write(actor) as transaction:
            notice_count = count_references(transaction, NOTICE_PREFIX)
            cases = state.read_cases(transaction, [candidate.pseudonym for candidate in chunk])
            for candidate in chunk:
                case = cases[candidate.pseudonym]
                try:
                    subject_keys = transaction.require_pseudonym(candidate.pseudonym)
                except NotFoundError:
                    continue  # erased since the candidates were read
                if not _needs_notice(case, candidate.number):
                    continue
                if result.batch is None:
                    result.batch = f"B{len(transaction.read_events(events.c.kind == BATCH_STARTED)) + 1}"
                    transaction.append(BATCH_STARTED, ref=result.batch)
                notice_count += 1
                references.append(f"{NOTICE_PREFIX}{notice_count}")
                # An earlier notice is still open if its batch was interrupted, or its draft became outdated.
                for notice in _list_notices_of(case, candidate.number):
                    if notice.status == "open":
                        payload = json.dumps({"reason": f"Replaced by {references[-1]}."}).encode()
                        transaction.append(state.CLOSED, subject=subject_keys, ref=notice.reference, payload=payload)
                recipient = recipients.get(candidate.subject, Recipient())
                append_opened_event(
                    transaction,
                    references[-1],
                    subject_keys,
                    subject=candidate.subject,
                    addressee=recipient.addressee,
                    received_on=date.today(),
                    language=recipient.language or language,
                    decisions=[candidate.number],
                    request_kind="notice",
                    batch=result.batch,
                )
    return references
