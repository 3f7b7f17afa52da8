"""Routes for explanation requests and their letters."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from plainwhy.audit.requests.dates import HolidayCalendar
from plainwhy.audit.requests.types import ExplanationRequest, StoredLetter
from plainwhy.audit.types import AuditEvent, ConflictError
from plainwhy.service.auth import Admin, AnyUser, AppStateDep, CaseWorker
from plainwhy.service.schemas import (
    AnswerBody,
    ApproveBody,
    CalendarBody,
    ExtendBody,
    MarkSentBody,
    OpenRequestBody,
    ReasonBody,
)

router = APIRouter(tags=["requests"])

LetterFormat = Literal["pdf", "html", "txt"]
_MEDIA_TYPES = {"pdf": "application/pdf", "html": "text/html", "txt": "text/plain"}


class LetterDraft(BaseModel):
    draft: int | None
    html: str
    text: str
    cautions: list[str]  # for the approver


@router.get("/api/requests")
def list_requests(user: AnyUser, state: AppStateDep, ended: bool = False) -> list[ExplanationRequest]:
    """The requests, earliest deadline first. An auditor gets them without anything about the person."""
    requests = state.store.requests.queue(actor=user.name, ended=ended)
    if user.role == "auditor":
        return [request.without_personal_data() for request in requests]
    return requests


@router.post("/api/requests", status_code=201)
def open_request(body: OpenRequestBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    return state.store.requests.open(**dict(body), actor=user.name)


@router.get("/api/requests/{reference}")
def read_request(reference: str, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    return state.store.requests.get(reference, actor=user.name)


@router.get("/api/requests/{reference}/history")
def get_request_history(reference: str, user: AnyUser, state: AppStateDep) -> list[AuditEvent]:
    """The request's events, oldest first. They contain no personal data."""
    return state.store.get_history(actor=user.name, request=reference)


@router.post("/api/requests/{reference}/answer")
def answer_request(
    reference: str, user: CaseWorker, state: AppStateDep, body: AnswerBody | None = None
) -> ExplanationRequest:
    """Replays the decisions and drafts the letter, which replaces any earlier draft and its approval."""
    return state.store.requests.answer(
        reference, actor=user.name, controller=state.require_controller(), today=body.today if body else None
    )


@router.post("/api/requests/{reference}/approve")
def approve_request(reference: str, body: ApproveBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    return state.store.requests.approve(reference, actor=user.name, draft=body.draft)


@router.post("/api/requests/{reference}/sent")
def mark_sent(reference: str, body: MarkSentBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    return state.store.requests.mark_sent(reference, **dict(body), actor=user.name)


@router.post("/api/requests/{reference}/extend")
def extend_request(reference: str, body: ExtendBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    """Extends the deadline by two months, once."""
    return state.store.requests.extend(reference, actor=user.name, reason=body.reason, told_on=body.told_on)


@router.post("/api/requests/{reference}/close")
def close_request(reference: str, body: ReasonBody, user: CaseWorker, state: AppStateDep) -> ExplanationRequest:
    """Ends the request without a letter."""
    return state.store.requests.close(reference, actor=user.name, reason=body.reason)


@router.get("/api/requests/{reference}/letter")
def read_letter(reference: str, user: CaseWorker, state: AppStateDep, draft: int | None = None) -> LetterDraft:
    """The latest letter, or the given draft, to read before approving it."""
    letter = state.store.requests.read_letter(reference, actor=user.name, draft=draft)
    return LetterDraft(draft=letter.draft, html=letter.html, text=letter.text, cautions=letter.cautions)


@router.get(
    "/api/requests/{reference}/letter.{form}",
    response_class=Response,
    responses={200: {"content": {media: {} for media in _MEDIA_TYPES.values()}}},
)
def download_letter(
    reference: str, form: LetterFormat, user: CaseWorker, state: AppStateDep, draft: int | None = None
) -> Response:
    """The approved letter, byte for byte as it is stored. Pass `draft` to be sure that it is the one that you read."""
    letter = state.store.requests.read_letter(reference, actor=user.name, draft=draft)
    if not letter.approved:
        raise ConflictError(f"The letter of {reference} is not approved. Read and approve it first.")
    return Response(
        encode_letter(letter, form),
        media_type=_MEDIA_TYPES[form],
        headers={"Content-Disposition": f'attachment; filename="{reference}.{form}"'},
    )


@router.get("/api/calendar")
def get_calendar(user: AnyUser, state: AppStateDep) -> HolidayCalendar:
    """Whose public holidays move a deadline to the next working day."""
    return state.store.calendar.get()


@router.post("/api/calendar", status_code=204)
def set_calendar(body: CalendarBody, user: Admin, state: AppStateDep) -> None:
    state.store.calendar.set(body.country, body.subdivision, actor=user.name)


def encode_letter(letter: StoredLetter, form: LetterFormat) -> bytes:
    return {"pdf": letter.pdf, "html": letter.html.encode(), "txt": letter.text.encode()}[form]
