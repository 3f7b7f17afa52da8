"""The records of a request, and its errors."""

from datetime import date
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from plainwhy.audit.letters.types import FollowUpAnswer, Language, LetterKind, ReviewOutcome
from plainwhy.audit.types import ConflictError
from plainwhy.data.schema import FeatureValue

RequestKind = LetterKind
RequestStatus = Literal["open", "answered", "approved", "sent", "closed", "erased"]
OverrideSource = Literal["rule", "person"]

PENDING_STATUSES = ("open", "answered", "approved")


class DuplicateRequestError(ConflictError):
    def __init__(self, reference: str) -> None:
        self.reference = reference
        super().__init__(
            f"This person's request {reference} is still pending. Handle the new matter there, or confirm that it is a "
            "second request."
        )


class OutdatedDraftError(ConflictError):
    """The decisions or the request changed after the letter was drafted."""


class ReplayMismatchError(ConflictError):
    """The model snapshot does not reproduce the decision."""


class Step(BaseModel):
    """An action on one decision within a request."""

    number: int  # sequence number of its event
    by: str
    on: date
    decision: int


class Correction(Step):
    new_decision: int
    changes: dict[str, FeatureValue | None]  # includes updated derived features
    summary: list[str]  # the changes in English
    cautions: list[str] = []  # for staff, about values that the model has not seen


class Contest(Step):
    view: str


class Review(Step):
    outcome: ReviewOutcome
    is_contested: bool
    view: str
    reasons: str
    new_decision: int | None  # None if upheld


class OverrideReason(Step):
    source: OverrideSource
    reason: str


class FollowUp(Step):
    kind: Literal["what_if", "how_much", "why"]
    answer: FollowUpAnswer = Field(discriminator="kind")
    text: str  # in English
    letter_text: str  # in the request's language
    in_letter: bool = False


class ExplanationRequest(BaseModel):
    reference: str
    kind: RequestKind = "explanation"
    batch: str | None = None  # of a notice
    subject: str | None  # None if erased
    addressee: str = ""
    language: Language = "en"
    status: RequestStatus
    received_on: date
    due_on: date
    days_left: int | None  # negative if overdue; None once the request has ended
    extended: bool = False
    decisions: list[int] = []  # those that its letter explains, or will explain
    next_step: str = ""  # what must happen before a letter can be drafted

    draft: int | None = None  # sequence number of its latest letter, or of the one that was sent
    drafted_by: str | None = None
    drafted_on: date | None = None  # the letter's date
    replays: dict[int, str] = {}  # by decision: the result of the replay before that letter
    outdated: list[str] = []  # what changed after `draft`; if anything did, `status` is "open"
    approved_by: str | None = None
    approved_drafts: list[int] = []
    sent_on: date | None = None
    interim_letters: dict[int, date] = {}  # by draft: the day on which it was sent although outdated

    extension_reason: str = ""
    closing_reason: str = ""
    corrections: list[Correction] = []
    contests: list[Contest] = []
    reviews: list[Review] = []
    override_reasons: list[OverrideReason] = []
    follow_ups: list[FollowUp] = []

    @property
    def overdue(self) -> bool:
        return self.days_left is not None and self.days_left < 0

    def without_personal_data(self) -> Self:
        steps = ("corrections", "contests", "reviews", "override_reasons", "follow_ups")
        texts = ("addressee", "extension_reason", "closing_reason")
        return self.model_copy(update={"subject": None, **dict.fromkeys(texts, ""), **{name: [] for name in steps}})


class StoredLetter(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    language: Language
    text: str
    html: str
    pdf: bytes
    cautions: list[str] = []  # for the approver; not part of the letter
    # These two are derived from the trail, and are not stored.
    draft: int = Field(0, exclude=True)
    approved: bool = Field(False, exclude=True)  # it was sent, or is approved and may be sent
