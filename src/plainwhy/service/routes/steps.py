"""Routes for the steps of a pending request: corrections, contests, reviews, override reasons and follow-up answers."""

from fastapi import APIRouter

from plainwhy.audit.requests import corrections, follow_ups, reviews
from plainwhy.audit.requests.types import ExplanationRequest, FollowUp
from plainwhy.service.auth import AppStateDep, CaseWorker
from plainwhy.service.schemas import (
    ContestBody,
    CorrectionBody,
    FollowUpBody,
    InLetterBody,
    OverrideReasonBody,
    ReviewBody,
    WhatIfQuestionBody,
)

router = APIRouter(tags=["steps"])


@router.post("/api/requests/{reference}/corrections", status_code=201)
def correct_decision(reference: str, body: CorrectionBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    """Rescores the corrected row with the kept model. The result supersedes the decision."""
    return corrections.correct_decision(
        state.store, reference, **dict(body), actor=user.name, translations=state.translations
    )


@router.post("/api/requests/{reference}/contests", status_code=201)
def contest_decision(reference: str, body: ContestBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    """Records that the person contests a decision. No letter can be drafted until it is reviewed."""
    return reviews.contest_decision(state.store, reference, **dict(body), actor=user.name)


@router.post("/api/requests/{reference}/reviews", status_code=201)
def review_decision(reference: str, body: ReviewBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    """Records the caller's review. The reviewer and the letter's drafter must be different users."""
    return reviews.review_decision(state.store, reference, **dict(body), actor=user.name)


@router.post("/api/requests/{reference}/override-reasons", status_code=201)
def record_override_reason(
    reference: str, body: OverrideReasonBody, user: CaseWorker, state: AppStateDep
) -> ExplanationRequest:
    """Records why a rule or a person overrode the model. The letter gives it as the staff's reason."""
    return reviews.record_override_reason(state.store, reference, **dict(body), actor=user.name)


@router.post("/api/requests/{reference}/follow-ups", status_code=201)
def answer_follow_up(reference: str, body: FollowUpBody, user: CaseWorker, state: AppStateDep) -> FollowUp:
    """Computes and stores a checked answer from the kept model. It is not in the letter until it is added."""
    if isinstance(body, WhatIfQuestionBody):
        return follow_ups.answer_what_if(
            state.store,
            reference,
            body.changes,
            actor=user.name,
            decision=body.decision,
            language=body.language,
            translations=state.translations,
        )
    answer_question = follow_ups.answer_how_much if body.kind == "how_much" else follow_ups.answer_why
    return answer_question(
        state.store, reference, body.feature, actor=user.name, decision=body.decision, translations=state.translations
    )


@router.post("/api/requests/{reference}/follow-ups/{number}")
def set_follow_up_in_letter(
    reference: str, number: int, body: InLetterBody, user: CaseWorker, state: AppStateDep
) -> ExplanationRequest:
    """Adds an answer to the next draft, or removes it."""
    return follow_ups.set_follow_up_in_letter(state.store, reference, number, body.in_letter, actor=user.name)
