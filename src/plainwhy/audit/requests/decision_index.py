"""Which of a subject's recorded decisions are current, and which supersede which."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from plainwhy.audit.decisions import (
    DecisionState,
    get_snapshot_id,
    read_decision_payloads,
    serialize_inputs,
)
from plainwhy.audit.tables import events
from plainwhy.audit.trail import ReadTransaction
from plainwhy.audit.types import AuditEvent
from plainwhy.evidence.row_identity import has_row_number_id
from plainwhy.stories.explanation import Explanation


class DecisionIndex:
    """Format 1 recorded a decision again whenever its story changed. Such duplicates count as their first record."""

    def __init__(
        self, transaction: ReadTransaction, recorded_events: Sequence[AuditEvent], states: Mapping[int, DecisionState]
    ) -> None:
        self._transaction = transaction
        self.events = {event.seq: event for event in recorded_events}
        self._withdrawn = {number for number in self.events if number in states and not states[number].superseded_by}
        format_1_numbers = [
            number
            for number, event in self.events.items()
            if "row" not in event.details and number not in self._withdrawn
        ]
        self._format_1 = self._read_explanations(format_1_numbers) if len(format_1_numbers) > 1 else {}
        self._originals = self._find_originals()
        self._successors = {
            self.get_original(number): successor
            for number in self.events
            if number in states and (successor := states[number].superseded_by)
        }

    def get_original(self, number: int) -> int:
        return self._originals.get(number, number)

    def resolve(self, number: int) -> int | None:
        """Return the current decision that `number` is or was superseded by, or None if it was withdrawn."""
        number = self.get_original(number)
        while number in self._successors:
            number = self._successors[number]
        return None if number in self._withdrawn else number

    def list_current(self, numbers: Iterable[int] = ()) -> list[int]:
        """Return the current decisions for `numbers`, or all current decisions if it is empty, oldest first."""
        current = {resolved for number in list(numbers) or self.events if (resolved := self.resolve(number))}
        return sorted(current, key=lambda number: (self.get_date(number), number))

    def list_predecessors(self, number: int) -> list[int]:
        """Return the decisions that `number` supersedes, directly or not, oldest first."""
        predecessor = self.events[number].details.get("supersedes")
        return [*self.list_predecessors(predecessor), self.get_original(predecessor)] if predecessor else []

    def get_date(self, number: int) -> str:
        return self.events[number].details["decided_on"]

    def find_ambiguity(self) -> str:
        """Return why the current decisions cannot all be told to one person, or ""."""
        current = self.list_current()
        if len(current) < 2:
            return ""
        # A correction changes the inputs, so compare each decision as it was first recorded.
        first_records = {(self.list_predecessors(number) or [number])[0]: number for number in current}
        for (first, one), (second, other) in combinations(self._read_explanations(first_records).items(), 2):
            is_same_row = serialize_inputs(one) == serialize_inputs(other)
            if not is_same_row and (has_row_number_id(one) or has_row_number_id(other)):
                return "This id is only a row number, which several people had. Name the decision."
            is_undeclared = {first, second} <= self._format_1.keys() and self.get_date(first) == self.get_date(second)
            if is_undeclared and is_same_row and one.id == other.id:
                return (
                    f"Decisions {first_records[first]} and {first_records[second]} are about the same row on the same "
                    "day, so one may be a trial. Withdraw the one that was not made, or name the decision."
                )
        return ""

    def _read_explanations(self, numbers: Iterable[int]) -> dict[int, Explanation]:
        payloads = read_decision_payloads(self._transaction, events.c.seq.in_(list(numbers)))
        return {number: payload.explanation for number, payload in payloads.items()}

    def _find_originals(self) -> dict[int, int]:
        originals: dict[int, int] = {}
        first_numbers: dict[tuple[object, ...], int] = {}
        seen_versions = set()
        for number, explanation in self._format_1.items():
            identity = (
                explanation.id,
                serialize_inputs(explanation),
                explanation.provenance.get("model_sha256"),
                explanation.decision,
                explanation.threshold,
            )
            version = (*identity, get_snapshot_id(explanation.provenance), explanation.story)
            # Format 1 accepted a repeated `version` only with another explicit date, so that is a separate decision.
            if identity not in first_numbers or version in seen_versions:
                first_numbers[identity] = number
            seen_versions.add(version)
            originals[number] = first_numbers[identity]
        return originals
