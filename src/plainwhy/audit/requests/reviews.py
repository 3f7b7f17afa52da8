"""Contests, reviews by a person, and the staff's reasons for overriding the model."""

from typing import get_args

from plainwhy.audit.letters.schemas import complete_schema
from plainwhy.audit.letters.types import ReviewOutcome
from plainwhy.audit.recorder import supersede_decision
from plainwhy.audit.requests import state
from plainwhy.audit.requests.handle import RequestHandle, is_same_actor, validate_text
from plainwhy.audit.requests.repository import NOTICE_PREFIX
from plainwhy.audit.requests.rescoring import compose_explanation, replace_result
from plainwhy.audit.requests.results import resolve_new_result
from plainwhy.audit.requests.types import ExplanationRequest, OverrideSource
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError
from plainwhy.errors import ConfigError
from plainwhy.evidence.types import is_mismatch


def contest_decision(
    store: Store, reference: str, *, actor: str, view: str, decision: int | None = None
) -> ExplanationRequest:
    """Record that the person contests a decision, with their `view`. No letter is drafted until it is reviewed."""
    view = validate_text(view, "The person's point of view")
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.reject_notice()
        return handle.append_step(state.CONTESTED, {"view": view}, handle.read_decision(decision).number)


def review_decision(
    store: Store,
    reference: str,
    *,
    actor: str,
    outcome: ReviewOutcome,
    reasons: str,
    view: str = "",
    result: str | float | None = None,
    decision: int | None = None,
) -> ExplanationRequest:
    """Record a person's review of a decision. Overturning it records a new decision that supersedes it.

    Args:
        store: The audit store.
        reference: A pending request.
        actor: The reviewer, who must not be the drafter of the request's letter or of a sent one on the decision.
        outcome: Whether the decision is upheld or overturned.
        reasons: The reviewer's reasons, which the letter quotes.
        view: The data subject's point of view, in addition to that of any contest.
        result: The new class label or estimate, if overturned. The default is the other of two classes.
        decision: The decision's number. The default is the request's only decision.

    Raises:
        ConflictError: The reviewer is a drafter, or the decision is not current.
        ConfigError: An argument is blank or invalid.
    """
    if outcome not in get_args(ReviewOutcome):
        raise ConfigError(f'There is no outcome "{outcome}". Choose one of: {", ".join(get_args(ReviewOutcome))}.')
    if outcome == "upheld" and result is not None:
        raise ConfigError("A decision that is upheld keeps its result. Leave the result out, or overturn it.")
    reasons = validate_text(reasons, "The reviewer's reason")
    view = validate_text(view, "The person's point of view") if view.strip() else ""
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.reject_notice()
        reviewed = handle.read_decision(decision)
        _require_other_reviewer(handle, reviewed.number, actor)
    new_explanation = None
    if outcome == "overturned":
        evidence = replace_result(reviewed.explanation, resolve_new_result(store, reviewed, result))
        new_explanation = compose_explanation(
            evidence, complete_schema(reviewed.explanation, store.get_schema(reviewed))
        )
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        handle.require_current(reviewed.number)
        _require_other_reviewer(handle, reviewed.number, actor)
        contest_views = [
            contest.view
            for contest in handle.case.list_open_contests(reference)
            if handle.case.decisions.resolve(contest.decision) == reviewed.number
        ]
        personal_data = {
            "outcome": outcome,
            "is_contested": bool(contest_views) or handle.request.kind == "contest",
            "view": "\n".join(dict.fromkeys(filter(None, [*contest_views, view]))),
            "reasons": reasons,
        }
        new_number = new_explanation and supersede_decision(
            transaction, reviewed.number, new_explanation, reason=f"Overturned by a review in {reference}."
        )
        return handle.append_step(state.REVIEWED, personal_data, reviewed.number, new_decision=new_number)


def record_override_reason(
    store: Store, reference: str, *, actor: str, source: OverrideSource, reason: str, decision: int | None = None
) -> ExplanationRequest:
    """Record why a rule or a person decided differently from the model. Every later letter gives it as the staff's."""
    if source not in get_args(OverrideSource):
        raise ConfigError(f'There is no source "{source}". Choose one of: {", ".join(get_args(OverrideSource))}.')
    personal_data = {"source": source, "reason": validate_text(reason, "The reason")}
    with store.trail.begin_write(actor) as transaction:
        handle = RequestHandle.open_pending(transaction, reference)
        overridden = handle.read_decision(decision)
        if not is_mismatch(overridden.explanation.recorded):
            raise ConflictError(
                f"Decision {overridden.number} is the model's own result, so nobody overrode it. If the real decision "
                "was another, have that recorded as a correction first."
            )
        return handle.append_step(state.OVERRIDE_EXPLAINED, personal_data, overridden.number)


def _require_other_reviewer(handle: RequestHandle, number: int, actor: str) -> None:
    case = handle.case
    earlier_letters = [
        draft
        for draft in case.list_sent_drafts()
        if not draft.ref.startswith(NOTICE_PREFIX) and number in map(case.decisions.resolve, draft.details["decisions"])
    ]
    for draft in (*case.list_events(state.ANSWERED, handle.reference), *earlier_letters):
        if is_same_actor(draft.actor, actor):
            raise ConflictError(f"You drafted the letter of {draft.ref}. Have a colleague review the decision.")
