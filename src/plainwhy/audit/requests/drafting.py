"""Collect what a request's letter says from the trail."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from plainwhy.audit.decisions import read_decisions
from plainwhy.audit.letters.sanitization import split_address
from plainwhy.audit.letters.types import (
    HistoryStep,
    LetterCorrection,
    LetterDecision,
    LetterReview,
    StaffReason,
    WhatIfAnswer,
    get_final_result,
)
from plainwhy.audit.requests.handle import RequestHandle, is_same_actor
from plainwhy.audit.requests.state import Case
from plainwhy.audit.requests.types import Correction, ExplanationRequest, OverrideReason, Review
from plainwhy.audit.tables import events
from plainwhy.audit.types import WITHHELD_KEY, ConflictError, StoredDecision
from plainwhy.data.schema import Schema
from plainwhy.errors import ConfigError
from plainwhy.evidence.types import is_mismatch


def validate_decision_numbers(case: Case, numbers: Sequence[int]) -> None:
    for number in sorted(numbers):
        if number not in case.decisions.events:
            current = ", ".join(map(str, case.decisions.list_current())) or "all withdrawn"
            raise ConfigError(f"Decision {number} is not this subject's. Theirs are: {current}.")
        if case.decisions.resolve(number) is None:
            raise ConflictError(f"Decision {number} was withdrawn. Choose a current decision.")


def require_other_drafter(request: ExplanationRequest, actor: str) -> None:
    if any(is_same_actor(review.by, actor) for review in request.reviews):
        raise ConflictError(f"You reviewed the decision of {request.reference}. Have a colleague draft its letter.")


@dataclass(frozen=True)
class LetterPlan:
    """A consistent snapshot of the records that one letter is drafted from."""

    request: ExplanationRequest
    case: Case
    selected: Sequence[int]  # the decisions that were named; empty for all
    numbers: list[int]  # the current decisions to explain
    decisions: Mapping[int, StoredDecision]  # those, and the ones that they supersede
    trail_length: int

    @classmethod
    def read(cls, handle: RequestHandle, named_numbers: Sequence[int]) -> "LetterPlan":
        request, case, index = handle.request, handle.case, handle.case.decisions
        if request.next_step:
            raise ConflictError(request.next_step)
        validate_decision_numbers(case, named_numbers)
        selected = list(named_numbers) or case.get_requested_decisions(request.reference)
        if not selected and (ambiguity := index.find_ambiguity()):
            raise ConflictError(ambiguity)
        numbers = index.list_current(selected)
        if request.kind == "notice" and not numbers:
            raise ConflictError(f"The decision of {request.reference} was withdrawn. Close the notice.")
        for step in (*request.corrections, *request.reviews):
            if (number := index.resolve(step.decision)) and number not in numbers:
                raise ConflictError(f"Decision {number} was corrected or reviewed in this request. Name it too.")
        related_numbers = [*numbers, *(earlier for number in numbers for earlier in index.list_predecessors(number))]
        decisions = read_decisions(handle.transaction, events.c.seq.in_(related_numbers))
        decisions_by_number = {decision.number: decision for decision in decisions}
        return cls(request, case, selected, numbers, decisions_by_number, handle.transaction.length)

    def get_earliest_letter_date(self) -> date:
        return max([self.request.received_on, *(decision.decided_on for decision in self.decisions.values())])

    def build_letter_decision(self, number: int, schema: Schema | None) -> LetterDecision:
        decision, history = self.decisions[number], self.case.list_history(number)
        return LetterDecision(
            decision.explanation,
            schema,
            decision.decided_on,
            replaced_dates=[
                self.decisions[earlier].decided_on for earlier in self.case.decisions.list_predecessors(number)
            ],
            history=[self._build_history_step(step) for step in history],
            staff_reason=self._find_staff_reason(number, history)
            if is_mismatch(decision.explanation.recorded)
            else None,
            follow_ups=[item.answer for item in self.request.follow_ups if item.in_letter and item.decision == number],
        )

    def iter_cautions(self) -> Iterator[str]:
        request, index = self.request, self.case.decisions
        address_lines = split_address(request.addressee)
        # An address on one line has a house number, a comma or an "@".
        if len(address_lines) < 2 and not any(char.isdigit() or char in ",@" for char in request.addressee):
            yield "The letter has no address. Make sure that it reaches the right person, and nobody else."
        if not self.numbers:
            yield "Every decision of this request was withdrawn, so the letter says that we found none."
        if request.kind != "notice" and (omitted := [n for n in index.list_current() if n not in self.numbers]):
            yield f"The letter leaves out other decisions under this id: {', '.join(map(str, omitted))}."
        for number in self.numbers:
            if rule_keys := self.decisions[number].explanation.provenance.get(WITHHELD_KEY):
                yield (
                    f"The story of decision {number} was withheld when it was made ({rule_keys}), so the letter has "
                    "one in template wording. Compare it with the evidence before approving."
                )
        if dropped := [
            item.number for item in request.follow_ups if item.in_letter and item.decision not in self.numbers
        ]:
            yield (
                f"These follow-up answers are left out, as the letter does not explain their decision: "
                f"{', '.join(map(str, dropped))}. Ask the questions again about the current decision."
            )
        for first, second in combinations((self.decisions[number] for number in self.numbers), 2):
            is_same_case = (first.explanation.id, first.decided_on) == (second.explanation.id, second.decided_on)
            if is_same_case and get_final_result(first.explanation) != get_final_result(second.explanation):
                yield (
                    f"Decisions {first.number} and {second.number} have different results for one id on one day. "
                    "If one was never made, have it withdrawn before sending."
                )
        for item in request.follow_ups:
            if item.in_letter and item.decision in self.numbers and isinstance(item.answer, WhatIfAnswer):
                yield from (f"In follow-up answer {item.number}, {caution}" for caution in item.answer.cautions)
        for correction in request.corrections:
            if index.resolve(correction.new_decision):
                yield from (f"In correction {correction.number}, {caution}" for caution in correction.cautions)
        for number in self.numbers:
            history = self.case.list_history(number)
            own_steps = [step for step in history if step in (*request.corrections, *request.reviews)]
            old, new = (
                self.decisions[each].explanation for each in (own_steps[0].decision if own_steps else number, number)
            )
            if get_final_result(old) != get_final_result(new):
                yield f"Decision {number} has a new result. Put it into effect in your own systems before sending."
            elif own_steps and isinstance(own_steps[-1], Correction) and is_mismatch(new.recorded):
                yield f"Decision {number} keeps an override from before the correction. Have it reviewed if in doubt."

    def _build_history_step(self, step: Correction | Review) -> HistoryStep:
        before, after = (self.decisions[n].explanation for n in (step.decision, step.new_decision or step.decision))
        if isinstance(step, Correction):
            return LetterCorrection(step.on, before, after)
        return LetterReview(step.on, before, after, step.is_contested, step.view, step.reasons)

    def _find_staff_reason(self, number: int, history: Sequence[Correction | Review]) -> StaffReason | None:
        """Return the latest reason for an override. A correction keeps it, and a review that overturns replaces it."""
        numbers = {number, *(step.decision for step in history)}
        reviews = [step for step in history if isinstance(step, Review)]
        last_overturn = max((review.number for review in reviews if review.new_decision), default=0)
        for step in reversed(self.case.list_steps(OverrideReason)):
            if step.decision in numbers and step.number > last_overturn:
                return StaffReason(step.source, step.reason)
        return StaffReason("review") if reviews else None
