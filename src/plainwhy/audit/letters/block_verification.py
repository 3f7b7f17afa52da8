"""Verify a letter's history and follow-up answers by parsing their blocks and comparing them with the records."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial
from itertools import chain, pairwise

from plainwhy.audit.letters.selection import MAX_LISTED_ITEMS, is_slight, list_dependents
from plainwhy.audit.letters.text_verifier import PERCENT_TOLERANCE, SlotCheck, TextVerifier, matches_template
from plainwhy.audit.letters.types import (
    HowMuchAnswer,
    LetterBlock,
    LetterCorrection,
    LetterDecision,
    LetterReview,
    ScoredValue,
    WhatIfAnswer,
    WhyAnswer,
    get_final_result,
)
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.data.schema import FeatureValue
from plainwhy.evidence.types import Contribution, Evidence, is_mismatch
from plainwhy.stories.checker.verifier import get_sign, outweighs
from plainwhy.stories.explanation import Explanation, Finding, FindingKind
from plainwhy.stories.plan import get_context_kind

InputValues = Mapping[str, FeatureValue | None]


def verify_history(blocks: Sequence[LetterBlock], decision: LetterDecision, wording: LetterWording) -> list[Finding]:
    verifier = _HistoryVerifier(blocks, decision.explanation, wording)
    verifier.check_summary(decision)
    for step in decision.history:
        if isinstance(step, LetterReview):
            verifier.check_review(step)
        else:
            verifier.check_correction(step)
    if decision.history:
        verifier.expect_block("omitted", wording.messages.history.details)
    return verifier.finish()


def verify_follow_ups(blocks: Sequence[LetterBlock], decision: LetterDecision, wording: LetterWording) -> list[Finding]:
    verifier = _FollowUpVerifier(blocks, decision.explanation, wording)
    for answer in decision.follow_ups:
        is_overridden = is_mismatch(decision.explanation.recorded)
        verifier.require(not is_overridden, "invented", "", "The model does not explain an overridden decision.")
        verifier.expect_block("omitted", wording.messages.follow_ups.headings[answer.kind])
        match answer:
            case WhatIfAnswer():
                verifier.check_what_if(answer)
            case HowMuchAnswer():
                verifier.check_how_much(answer)
            case WhyAnswer():
                verifier.check_why(answer)
    if decision.follow_ups:
        verifier.expect_block("omitted", wording.messages.follow_ups.no_promise)
    return verifier.finish()


def _get_values(evidence: Evidence) -> InputValues:
    return {item.feature: item.value for item in evidence.contributions}


def _join_templates(*templates: str) -> str:
    return " ".join(filter(None, templates))


class _BlockVerifier(TextVerifier):
    """Consumes blocks in order. A block that is missing, unexpected or different from the records is a finding."""

    def __init__(self, blocks: Sequence[LetterBlock], evidence: Explanation, wording: LetterWording) -> None:
        super().__init__(evidence, wording)
        self._blocks = iter(blocks)

    def expect_block(
        self, kind: FindingKind, *templates: str, items: Sequence[SlotCheck] = (), **slots: SlotCheck
    ) -> None:
        """Check that the next block consists of `templates`, and has one list item for each check in `items`."""
        block = next(self._blocks, LetterBlock(kind="paragraph"))
        is_valid = (
            matches_template(_join_templates(*templates), block.text, **slots)
            and len(block.items) == len(items)
            and all(any(map(check, block.items)) for check in items)
        )
        self.require(is_valid, kind, " ".join([block.text, *block.items]), "The records do not say this.")

    def finish(self) -> list[Finding]:
        for block in self._blocks:
            self.require(False, "invented", block.text, "The records do not say this.")
        return self.findings

    def build_result_check(self, result: str | float) -> SlotCheck:
        return partial(self.matches_result, result=result)

    def build_change_checks(self, old_values: InputValues, new_values: InputValues) -> list[SlotCheck]:
        """Return a check for each of `new_values` that is not derived."""
        return [
            partial(self.matches_change, name=name, old=old_values[name], new=value)
            for name, value in new_values.items()
            if not self.wording.schema.features[name].formula
        ]


class _HistoryVerifier(_BlockVerifier):
    def build_date_check(self, day: date) -> SlotCheck:
        return lambda text: self.matches_date(text, day)

    def expect_quotation(self, quotation: str) -> None:
        self.expect_block("invented", "{text}", text=partial(self.matches_quotation, quotation=quotation))

    def check_summary(self, decision: LetterDecision) -> None:
        messages, replaced_count = self.messages.history, len(decision.replaced_dates)
        heading = messages.new_heading if replaced_count else self.messages.heading
        self.expect_block("value", heading, date=self.build_date_check(decision.decided_on))
        # Each step must start where the last one ended, and the last must end at the decision that is explained.
        states = [*chain.from_iterable((step.before, step.after) for step in decision.history), decision.explanation]
        is_connected = all(earlier == later for earlier, later in list(pairwise(states))[1::2])
        self.require(is_connected, "outcome", "", "Its history does not lead to this decision.")
        if replaced_count or decision.history:
            self.expect_block(
                "outcome",
                {0: "", 1: messages.replaces_one}.get(replaced_count, messages.replaces_several),
                messages.current_result if decision.history else "",
                date=lambda text: self.matches_date(text, decision.replaced_dates[0]),
                result=self.build_result_check(get_final_result(decision.explanation)),
            )

    def check_correction(self, correction: LetterCorrection) -> None:
        messages, before, after = self.messages.history, correction.before, correction.after
        old_values = _get_values(before)
        changes = {name: value for name, value in _get_values(after).items() if value != old_values[name]}
        change_checks = self.build_change_checks(old_values, changes)
        self.expect_block("omitted", messages.correction)
        self.expect_block(
            "value", messages.corrected, items=change_checks, date=self.build_date_check(correction.corrected_on)
        )
        is_same_model = before.provenance.get("model_sha256") == after.provenance.get("model_sha256")
        self.require(is_same_model, "invented", "", "The corrected data was scored by another model.")
        self.expect_block(
            "outcome",
            messages.derived_updated if len(changes) > len(change_checks) else "",
            messages.rescored_different if after.decision != before.decision else messages.rescored_same,
            messages.override_kept if is_mismatch(after.recorded) else "",
            old=self.build_result_check(before.decision),
            result=self.build_result_check(after.decision),
        )

    def check_review(self, review: LetterReview) -> None:
        messages = self.messages.history
        old_result, new_result = get_final_result(review.before), get_final_result(review.after)
        self.expect_block("omitted", messages.review)
        self.expect_block(
            "invented",
            messages.contested if review.is_contested else "",
            messages.view if review.view else messages.no_view,
        )
        if review.view:
            self.expect_quotation(review.view)
        self.expect_block(
            "outcome",
            messages.reviewed,
            messages.overturned if new_result != old_result else messages.upheld,
            messages.reasons,
            date=self.build_date_check(review.reviewed_on),
            old=self.build_result_check(old_result),
            result=self.build_result_check(new_result),
        )
        self.expect_quotation(review.reasons)


class _FollowUpVerifier(_BlockVerifier):
    def find_item(self, name: str) -> Contribution:
        return next(item for item in self.evidence.contributions if item.feature == name)

    def check_what_if(self, answer: WhatIfAnswer) -> None:
        messages, answers = self.messages, self.messages.follow_ups
        change_checks = self.build_change_checks(_get_values(self.evidence), answer.changes)
        has_derived = len(answer.changes) > len(change_checks)
        self.expect_block(
            "counterfactual",
            messages.changes_and_derived if has_derived else messages.changes_alone,
            items=change_checks,
        )
        other_result = answers.other_result if isinstance(answer.decision, str) else ""
        self.expect_block(
            "counterfactual",
            messages.then,
            other_result if answer.decision != self.evidence.decision else answers.same_result,
            result=self.build_result_check(answer.decision),
        )

    def check_how_much(self, answer: HowMuchAnswer) -> None:
        name, answers = answer.feature, self.messages.follow_ups
        self.expect_block(
            "counterfactual",
            self.messages.fact,
            answers.varied_with_derived if list_dependents(name, self.wording.schema) else answers.varied_alone,
            items=[partial(self.matches_direction, name=name, scored=scored) for scored in answer.directions],
            **self.build_fact_checks(self.find_item(name)),
        )
        self.expect_block("omitted", answers.untried)

    def matches_direction(self, line: str, name: str, scored: list[ScoredValue]) -> bool:
        answers = self.messages.follow_ups

        def build_value_check(value: FeatureValue) -> SlotCheck:
            return lambda text: self.matches_value(text, name, value, exact=True)

        values = [each.value for each in scored]
        slots: dict[str, SlotCheck]
        if self.wording.schema.features[name].kind == "number" and len(values) > MAX_LISTED_ITEMS:
            tried = answers.tried_range
            slots = {"first": build_value_check(min(values)), "last": build_value_check(max(values))}
            slots["count"] = lambda text: text == str(len(values))
        else:
            slots = {f"value_{index}": build_value_check(value) for index, value in enumerate(values)}
            tried = answers.tried_listed.format(values="; ".join(f"{{{slot}}}" for slot in slots))
        flags = [each.is_enough for each in scored]
        if True not in flags:
            return matches_template(_join_templates(tried, answers.not_enough), line, **slots)
        nearest_index = flags.index(True)
        templates = [tried, answers.enough, self.messages.then]
        slots["value"] = build_value_check(scored[nearest_index].value)
        slots["result"] = self.build_result_check(scored[nearest_index].decision)
        if False in flags[nearest_index:]:
            reversal = scored[flags.index(False, nearest_index)]
            templates.append(answers.reversal.format(value="{reversal_value}", result="{reversal_result}"))
            slots["reversal_value"] = build_value_check(reversal.value)
            slots["reversal_result"] = self.build_result_check(reversal.decision)
        is_change = scored[nearest_index].decision != self.evidence.decision
        return is_change and matches_template(_join_templates(*templates), line, **slots)

    def check_why(self, answer: WhyAnswer) -> None:
        messages, answers = self.messages, self.messages.follow_ups
        item = self.find_item(answer.feature).model_copy(update={"context": answer.context})
        if not get_sign(item):
            self.expect_block("direction", messages.fact, answers.no_effect, items=(), **self.build_fact_checks(item))
            return
        larger_items = (other for other in self.evidence.contributions if outweighs(other, item))
        larger_labels = [self.wording.feature_labels[other.feature] for other in larger_items]
        rank = answers.larger_named if len(larger_labels) <= MAX_LISTED_ITEMS else answers.larger_counted
        context_kind, typical = get_context_kind(item, self.wording.vocabulary.features[item.feature]), answer.typical
        difference = typical.score - self.evidence.score if typical else 0.0
        is_typical_consistent = not typical or difference * item.contribution < 0
        self.require(is_typical_consistent, "direction", "", "The typical value contradicts the effect.", item.feature)
        comparison = answers.typical_lower if difference < 0 else answers.typical_higher
        comparison = answers.typical_estimate if self.evidence.units == "target" else comparison
        self.expect_block(
            "direction",
            messages.fact,
            messages.effect,
            "{context}" if context_kind else "",
            self.get_size_template(item),
            rank if larger_labels else answers.largest,
            *([answers.typical.format(value="{typical}"), comparison] if typical else []),
            "" if context_kind or typical else answers.no_cause,
            items=(),
            **self.build_fact_checks(item),
            effect=partial(self.matches_effect, item=item, is_slight=is_slight(item, self.evidence)),
            context=partial(self.matches_context, item=item, kind=context_kind),
            typical=lambda text: typical is not None and self.matches_value(text, item.feature, typical.value),
            difference=lambda text: abs(self.parse_number(text) - 100 * abs(difference)) <= PERCENT_TOLERANCE,
            result=self.build_result_check(self.evidence.score + difference),
            outcome=self.build_result_check(self.evidence.outcome),
            points=lambda text: abs(self.parse_number(text) - 100 * abs(item.contribution)) <= PERCENT_TOLERANCE,
            estimate=self.build_result_check(abs(item.contribution)),
            features=lambda text: text == "; ".join(larger_labels),
            count=lambda text: text == str(len(larger_labels)),
        )

    def get_size_template(self, item: Contribution) -> str:
        answers = self.messages.follow_ups
        if self.evidence.units == "target":
            return answers.estimate_moved
        if self.evidence.units == "log-odds" or 100 * abs(item.contribution) <= 0.5:
            return ""
        return answers.score_lowered if item.contribution < 0 else answers.score_raised
