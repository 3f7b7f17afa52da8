"""Routes for batches of notices. A single notice is read, approved and sent through the routes for requests."""

from collections import Counter
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Body, Response

from plainwhy.audit.requests import notices
from plainwhy.audit.requests.notices import BatchResult, NoticeBatch
from plainwhy.audit.requests.recipients import Recipient, read_recipients
from plainwhy.audit.requests.types import ExplanationRequest
from plainwhy.audit.types import ConflictError
from plainwhy.service.auth import AnyUser, AppStateDep, CaseWorker
from plainwhy.service.routes.requests import LetterFormat, encode_letter
from plainwhy.service.schemas import DraftNoticesBody, ReasonBody, SentOnBody

router = APIRouter(tags=["notices"])


@router.get("/api/notices")
def list_batches(user: AnyUser, state: AppStateDep) -> list[NoticeBatch]:
    """The batches, newest first. They contain no personal data."""
    return notices.list_batches(state.store)


@router.post("/api/notices")
def draft_notices(body: DraftNoticesBody, user: CaseWorker, state: AppStateDep) -> BatchResult:
    """Drafts a notice for each current adverse decision that the person has not been told of."""
    return notices.draft_notices(state.store, **dict(body), actor=user.name, controller=state.require_controller())


@router.post("/api/notices/recipients")
def parse_recipients(
    table: Annotated[bytes, Body(media_type="application/octet-stream")], user: CaseWorker
) -> dict[str, Recipient]:
    """Parses a table with the columns subject, name, address and optionally language. It is not stored."""
    with TemporaryDirectory() as directory:
        path = Path(directory) / "The table of addresses"  # error messages start with the file's name
        path.write_bytes(table)
        return read_recipients(path)


@router.get("/api/notices/{batch}")
def list_notices(batch: str, user: CaseWorker, state: AppStateDep) -> list[ExplanationRequest]:
    return notices.list_notices(state.store, batch, actor=user.name)


@router.get("/api/notices/{batch}/cautions")
def count_cautions(batch: str, user: CaseWorker, state: AppStateDep) -> dict[str, int]:
    """The number of unapproved notices with each caution, to read before approving the batch."""
    return Counter(
        caution
        for notice in notices.list_notices(state.store, batch, actor=user.name)
        if notice.status == "answered"
        for caution in state.store.requests.read_letter(notice.reference, actor=user.name, draft=notice.draft).cautions
    )


@router.post("/api/notices/{batch}/approve")
def approve_notices(batch: str, user: CaseWorker, state: AppStateDep) -> BatchResult:
    return notices.approve_notices(state.store, batch, actor=user.name)


@router.get(
    "/api/notices/{batch}/letters.zip", response_class=Response, responses={200: {"content": {"application/zip": {}}}}
)
def download_notices(batch: str, user: CaseWorker, state: AppStateDep, form: LetterFormat = "pdf") -> Response:
    """The approved letters that are still to be sent. Once none is, the letters that were sent."""
    batch_notices = notices.list_notices(state.store, batch, actor=user.name)
    # A notice that is approved after the download would be marked as sent with the others.
    if any(notice.status == "answered" for notice in batch_notices):
        raise ConflictError(f"Some notices of {batch} are not approved. Approve or close them first.")
    status = "approved" if any(notice.status == "approved" for notice in batch_notices) else "sent"
    selected = [notice for notice in batch_notices if notice.status == status and notice.subject is not None]
    if not selected:
        raise ConflictError(f"{batch} has no approved or sent letter. Draft a new batch.")
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for notice in selected:
            letter = state.store.requests.read_letter(notice.reference, actor=user.name, draft=notice.draft)
            archive.writestr(f"{notice.reference}.{form}", encode_letter(letter, form))
    headers = {"Content-Disposition": f'attachment; filename="{batch}.zip"'}
    return Response(content.getvalue(), media_type="application/zip", headers=headers)


@router.post("/api/notices/{batch}/sent")
def mark_notices_sent(batch: str, body: SentOnBody, user: CaseWorker, state: AppStateDep) -> BatchResult:
    """Marks the approved notices as sent, and lists the others as skipped."""
    return notices.mark_notices_sent(state.store, batch, actor=user.name, sent_on=body.sent_on)


@router.post("/api/notices/{batch}/close")
def close_notices(batch: str, body: ReasonBody, user: CaseWorker, state: AppStateDep) -> BatchResult:
    """Ends the unsent notices. The next batch drafts new ones for their decisions."""
    return notices.close_notices(state.store, batch, actor=user.name, reason=body.reason)
