"""Render the answers to a data subject's follow-up questions."""

from collections.abc import Iterator

from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.selection import MAX_LISTED_ITEMS, is_slight, list_dependents
from plainwhy.audit.letters.types import (
    HowMuchAnswer,
    LetterBlock,
    LetterDecision,
    ScoredValue,
    TypicalValue,
    WhatIfAnswer,
    WhyAnswer,
    build_list,
    build_paragraph,
)
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.evidence.types import Contribution, Evidence
from plainwhy.stories.checker.verifier import get_sign, outweighs
from plainwhy.stories.values import CHANGE_DIGITS


def render_follow_ups(decision: LetterDecision, wording: LetterWording) -> list[LetterBlock]:
    renderer, blocks = _FollowUpRenderer(decision.explanation, wording), []
    for answer in decision.follow_ups:
        blocks.append(LetterBlock(kind="subheading", text=wording.messages.follow_ups.headings[answer.kind]))
        match answer:
            case WhatIfAnswer():
                blocks += renderer.render_what_if(answer)
            case HowMuchAnswer():
                blocks += renderer.render_how_much(answer)
            case WhyAnswer():
                blocks.append(renderer.render_why(answer))
    return [*blocks, build_paragraph(wording.messages.follow_ups.no_promise)] if blocks else []


class _FollowUpRenderer:
    def __init__(self, evidence: Evidence, wording: LetterWording) -> None:
        self.evidence, self.formatter, self.messages = evidence, LetterFormatter(wording), wording.messages
        self.answers = wording.messages.follow_ups
        self.items = {item.feature: item for item in evidence.contributions}

    def render_what_if(self, answer: WhatIfAnswer) -> Iterator[LetterBlock]:
        formatter, messages = self.formatter, self.messages
        changes = [
            formatter.format_change(name, self.items[name].value, value)
            for name, value in answer.changes.items()
            if not formatter.vocabulary.features[name].formula
        ]
        is_alone = len(changes) == len(answer.changes)
        yield from build_list(messages.changes_alone if is_alone else messages.changes_and_derived, changes)
        comparison = self.answers.same_result
        if answer.decision != self.evidence.decision:
            # Nearly every change moves an estimate, and "a different result" would read as "this would have worked".
            comparison = "" if self.evidence.units == "target" else self.answers.other_result
        yield build_paragraph(messages.then.format(result=formatter.format_decision(answer.decision)), comparison)

    def render_how_much(self, answer: HowMuchAnswer) -> Iterator[LetterBlock]:
        name, answers = answer.feature, self.answers
        method = (
            answers.varied_with_derived if list_dependents(name, self.formatter.vocabulary) else answers.varied_alone
        )
        yield from build_list(
            f"{self.formatter.format_fact(self.items[name])} {method}",
            [" ".join(self.render_direction(name, scored_values)) for scored_values in answer.directions],
        )
        yield build_paragraph(answers.untried)

    def render_direction(self, name: str, scored_values: list[ScoredValue]) -> Iterator[str]:
        formatter, answers = self.formatter, self.answers

        def format_value(scored: ScoredValue) -> str:
            return formatter.format_value(name, scored.value, digits=CHANGE_DIGITS)

        if formatter.vocabulary.features[name].kind == "number" and len(scored_values) > MAX_LISTED_ITEMS:
            first, *_, last = sorted(scored_values, key=lambda scored: float(scored.value))
            yield answers.tried_range.format(
                count=len(scored_values), first=format_value(first), last=format_value(last)
            )
        else:
            yield answers.tried_listed.format(values="; ".join(map(format_value, scored_values)))
        remaining = iter(scored_values)
        if not (nearest := next((scored for scored in remaining if scored.is_enough), None)):
            yield answers.not_enough
            return
        yield answers.enough.format(value=format_value(nearest))
        yield self.messages.then.format(result=formatter.format_decision(nearest.decision))
        if reversal := next((scored for scored in remaining if not scored.is_enough), None):
            yield answers.reversal.format(
                value=format_value(reversal), result=formatter.format_decision(reversal.decision)
            )

    def render_why(self, answer: WhyAnswer) -> LetterBlock:
        item = self.items[answer.feature].model_copy(update={"context": answer.context})
        if not get_sign(item):
            return build_paragraph(self.formatter.format_fact(item), self.answers.no_effect)
        context = self.formatter.format_context(item, self.evidence)
        effect = self.formatter.format_effect(item, self.evidence, is_slight=is_slight(item, self.evidence))
        return build_paragraph(
            self.formatter.format_fact(item),
            self.messages.effect.format(effect=effect),
            context,
            self.render_size(item),
            self.render_rank(item),
            *(self.render_typical(answer.feature, answer.typical) if answer.typical else ()),
            "" if context or answer.typical else self.answers.no_cause,
        )

    def render_typical(self, name: str, typical: TypicalValue) -> Iterator[str]:
        formatter, difference = self.formatter, typical.score - self.evidence.score
        yield self.answers.typical.format(value=formatter.format_value(name, typical.value))
        if self.evidence.units == "target":
            yield self.answers.typical_estimate.format(result=formatter.values.render_estimate(typical.score))
        else:
            template = self.answers.typical_higher if difference > 0 else self.answers.typical_lower
            yield template.format(
                difference=abs(round(100 * difference)), outcome=formatter.format_decision(self.evidence.outcome)
            )

    def render_size(self, item: Contribution) -> str:
        if self.evidence.units == "target":
            return self.answers.estimate_moved.format(
                estimate=self.formatter.values.render_estimate(abs(item.contribution))
            )
        # A contribution in log-odds has no fixed size on the scale of 0 to 100.
        points = round(100 * item.contribution) if self.evidence.units == "probability" else 0
        template = self.answers.score_raised if points > 0 else self.answers.score_lowered
        return (
            template.format(points=abs(points), outcome=self.formatter.format_decision(self.evidence.outcome))
            if points
            else ""
        )

    def render_rank(self, item: Contribution) -> str:
        names = [self.formatter.feature_labels[name] for name, other in self.items.items() if outweighs(other, item)]
        if len(names) > MAX_LISTED_ITEMS:
            return self.answers.larger_counted.format(count=len(names))
        return self.answers.larger_named.format(features="; ".join(names)) if names else self.answers.largest
