"""Verify a letter's decision section by parsing its text and comparing it with the evidence."""

from functools import partial

from plainwhy.audit.letters.selection import find_influential_protected, is_slight
from plainwhy.audit.letters.text_verifier import PERCENT_TOLERANCE, TextVerifier, match_slots, matches_template
from plainwhy.audit.letters.types import DecisionSection, StaffReason
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.evidence.types import Contribution, is_mismatch
from plainwhy.stories.checker.verifier import get_sign
from plainwhy.stories.explanation import Explanation, Finding

_THRESHOLD_TOLERANCE = 0.00501  # for a percentage rounded to two decimals


def verify_section(
    section: DecisionSection,
    evidence: Explanation,
    wording: LetterWording,
    *,
    mentioned: frozenset[str] = frozenset(),
    staff_reason: StaffReason | None = None,
) -> list[Finding]:
    """Return the section's findings. `mentioned` holds the features of its story, which is verified separately."""
    verifier = _SectionVerifier(section, evidence, wording)
    verifier.check_data_table()
    if is_mismatch(evidence.recorded):
        verifier.check_override(staff_reason)
    else:
        quote = section.override + section.staff_reason
        verifier.require(not quote, "invented", quote, "Nobody overrode the model.")
        verifier.require(verifier.matches_score(), "outcome", section.score, "The score or the threshold is wrong.")
        verifier.check_protected(mentioned)
        verifier.check_what_if_note()
    return verifier.findings


class _SectionVerifier(TextVerifier):
    def __init__(self, section: DecisionSection, evidence: Explanation, wording: LetterWording) -> None:
        super().__init__(evidence, wording)
        self.section = section
        self.items = {wording.feature_labels[item.feature]: item for item in evidence.contributions}

    def matches_score(self) -> bool:
        evidence, model_threshold, sentence = self.evidence, self.evidence.threshold, self.section.score
        if evidence.units == "target":
            return not sentence
        slots = match_slots(
            self.messages.score if model_threshold is None else self.messages.score_and_threshold, sentence
        )
        if slots is None or not self.matches_result(slots["result"], evidence.outcome):
            return False
        score = self.parse_number(slots["score"])
        if model_threshold is None:
            return abs(score - 100 * evidence.score) <= PERCENT_TOLERANCE
        threshold, is_outcome = self.parse_number(slots["threshold"]), evidence.decision == evidence.outcome
        return (
            abs(score - 100 * evidence.score) <= PERCENT_TOLERANCE
            and abs(threshold - 100 * model_threshold) <= _THRESHOLD_TOLERANCE
            and (score >= threshold) == is_outcome
        )

    def check_override(self, staff_reason: StaffReason | None) -> None:
        section, messages = self.section, self.messages
        quote = " ".join([section.score, section.what_if_note, *section.traits]).strip()
        self.require(not quote, "invented", quote, "The record is not the model's, so it has no reasons.")
        source = messages.staff_reasons[staff_reason.source] if staff_reason else messages.not_the_models
        self.require(section.override == source, "outcome", section.override, "It must say who decided.")
        text = staff_reason.text if staff_reason else ""
        is_valid = self.matches_quotation(section.staff_reason, text) if text else not section.staff_reason
        self.require(is_valid, "invented", section.staff_reason, "Staff did not say this.")

    def matches_trait(self, line: str, item: Contribution) -> bool:
        return matches_template(
            f"{self.messages.fact} {self.messages.effect}",
            line,
            effect=partial(self.matches_effect, item=item),
            **self.build_fact_checks(item),
        )

    def check_protected(self, mentioned: frozenset[str]) -> None:
        unstated_items = find_influential_protected(self.evidence, self.wording.schema)
        for line in self.section.traits:
            item = next((item for item in unstated_items if self.matches_trait(line, item)), None)
            self.require(item, "invented", line, "No protected trait had this value and this effect.")
            unstated_items = [other for other in unstated_items if other is not item]
        for item in unstated_items:
            detail = "A protected trait that mattered is left out."
            self.require(item.feature in mentioned, "omitted", "", detail, item.feature)

    def check_what_if_note(self) -> None:
        evidence, messages, note = self.evidence, self.messages, self.section.what_if_note
        if evidence.counterfactuals:
            is_valid = note == messages.no_promise
        else:
            is_valid = not note or (note == messages.not_searched and not evidence.searched)
        self.require(is_valid, "counterfactual", note, "It misstates the search for a counterfactual.")

    def matches_effect_cells(self, cells: list[str], item: Contribution) -> bool:
        if is_mismatch(self.evidence.recorded):
            return not cells
        if not get_sign(item):
            return cells == [self.messages.no_effect]
        return len(cells) == 1 and self.matches_effect(cells[0], item, is_slight=is_slight(item, self.evidence))

    def check_data_table(self) -> None:
        messages, unlisted_items = self.messages, dict(self.items)
        for name, value, *effect in self.section.data:
            quote = " | ".join([name, value, *effect])
            if (item := unlisted_items.pop(name, None)) is None:
                self.require(False, "invented", quote, "The model did not use this.")
                continue
            self.require(
                self.matches_value(value, item.feature, item.value), "value", quote, "Wrong value.", item.feature
            )
            is_valid = self.matches_effect_cells(effect, item)
            self.require(is_valid, "direction", quote, "The effect is wrong.", item.feature)
        for item in unlisted_items.values():
            self.require(False, "omitted", "", "The model used this, and the table leaves it out.", item.feature)
        missing_labels = "; ".join(name for name, item in self.items.items() if item.value is None)
        text = self.section.missing
        is_valid = (
            match_slots(messages.missing, text) == {"features": missing_labels}
            if missing_labels
            else text == messages.complete
        )
        self.require(is_valid, "value", text, "It misstates what was missing.")
