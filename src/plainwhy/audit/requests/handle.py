"""A request within one write transaction: its preconditions, and appending to it."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any

from plainwhy.audit.decisions import read_current_decision
from plainwhy.audit.letters.sanitization import sanitize_text
from plainwhy.audit.requests.state import get_opened_event, read_case
from plainwhy.audit.requests.types import PENDING_STATUSES, ExplanationRequest
from plainwhy.audit.trail import WriteTransaction
from plainwhy.audit.types import ConflictError, NotFoundError, StoredDecision
from plainwhy.errors import ConfigError

MAX_TEXT_LENGTH = 10_000
_NEXT_STEPS = {"open": "Answer it first.", "answered": "Approve it first.", "approved": "Mark it as sent."}


def validate_text(text: str, name: str) -> str:
    """Return `text` trimmed; raise ConfigError if it is blank or too long."""
    if not sanitize_text(text):
        raise ConfigError(f"{name} is blank. Write it in a sentence or more.")
    if len(text) > MAX_TEXT_LENGTH:
        raise ConfigError(f"{name} is too long. Keep it to {MAX_TEXT_LENGTH:,} characters.")
    return text.strip()


def is_same_actor(first: str, second: str) -> bool:
    return sanitize_text(first).casefold() == sanitize_text(second).casefold()


class RequestHandle:
    def __init__(self, transaction: WriteTransaction, reference: str) -> None:
        """Raise NotFoundError if there is no such request, or its subject was erased."""
        self.transaction, self.reference = transaction, reference
        pseudonym = get_opened_event(transaction, reference).subject
        self.case = read_case(transaction, pseudonym)
        self.request = self.case.build_request(reference)
        if self.request.subject is None:
            raise NotFoundError(f"The subject of {reference} was erased, and its letter with them.")
        self.subject_keys = transaction.require_pseudonym(pseudonym)

    @classmethod
    def open_pending(cls, transaction: WriteTransaction, reference: str) -> "RequestHandle":
        handle = cls(transaction, reference)
        handle.require_status(PENDING_STATUSES)
        return handle

    def require_status(self, allowed_statuses: Sequence[str]) -> None:
        if (status := self.request.status) not in allowed_statuses:
            raise ConflictError(f"{self.reference} is {status}. {_NEXT_STEPS.get(status, 'Open a new request.')}")

    def reject_notice(self) -> None:
        if self.request.kind == "notice":
            raise ConflictError(f"{self.reference} is a notice, which nobody asked for. Open a request for the person.")

    def read_decision(self, number: int | None) -> StoredDecision:
        """Return the current decision `number` of this request, or its only one, and log the read."""
        requested = self.case.get_requested_decisions(self.reference)
        numbers = self.case.decisions.list_current(requested)
        if number is None:
            if len(numbers) != 1:
                listed = ", ".join(map(str, numbers))
                fix = f"decisions {listed}. Name one." if numbers else "no current decision. Answer or close it."
                raise ConfigError(f"{self.reference} is about {fix}")
            number = numbers[0]
        if number in self.case.decisions.events:
            decision = read_current_decision(self.transaction, number)
            if number in numbers:
                self.transaction.append(
                    "decision.read", subject=self.subject_keys, ref=self.reference, decisions=[number]
                )
                return decision
        raise ConfigError(
            f"{self.reference} is not about decision {number}. Its decisions are: {', '.join(map(str, numbers))}."
        )

    def require_current(self, number: int) -> None:
        """Raise ConflictError if decision `number` was superseded or withdrawn since an earlier transaction."""
        read_current_decision(self.transaction, number)

    def append_step(
        self, kind: str, personal_data: dict[str, Any], decision: int, **details: Any
    ) -> ExplanationRequest:
        return self.append(kind, personal_data, decision=decision, on=date.today().isoformat(), **details)

    def append(self, kind: str, personal_data: dict[str, Any] | None = None, /, **details: Any) -> ExplanationRequest:
        """Append an event with `personal_data` as its encrypted payload, and return the updated request."""
        payload = None if personal_data is None else json.dumps(personal_data).encode()
        self.transaction.append(kind, subject=self.subject_keys, ref=self.reference, payload=payload, **details)
        self.transaction.flush()
        return read_case(self.transaction, self.subject_keys.pseudonym).build_request(self.reference)
