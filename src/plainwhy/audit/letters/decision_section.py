"""Build what a letter adds to a decision's story: the score, the protected features and the table of data."""

from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.selection import find_influential_protected, is_slight
from plainwhy.audit.letters.types import DecisionSection, StaffReason
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.evidence.types import Contribution, Evidence, is_mismatch
from plainwhy.stories.checker.verifier import get_sign


def build_section(
    evidence: Evidence,
    wording: LetterWording,
    *,
    mentioned: frozenset[str] = frozenset(),
    staff_reason: StaffReason | None = None,
) -> DecisionSection:
    """Build the section. `mentioned` holds the features that the story gives as reasons."""
    formatter, messages = LetterFormatter(wording), wording.messages
    section = DecisionSection(data=_build_data_rows(evidence, formatter), missing=_render_missing(evidence, wording))
    if is_mismatch(evidence.recorded):
        section.override = messages.staff_reasons[staff_reason.source] if staff_reason else messages.not_the_models
        if staff_reason and staff_reason.text:
            section.staff_reason = formatter.format_quotation(staff_reason.text)
        return section
    section.score = _render_score(evidence, formatter)
    verdict = wording.schema.voice.verdicts.get(str(evidence.decision))
    if evidence.counterfactuals:
        section.what_if_note = messages.no_promise
    elif not evidence.searched and not (verdict and verdict.welcome):
        section.what_if_note = messages.not_searched
    section.traits = [
        f"{formatter.format_fact(item)} {messages.effect.format(effect=formatter.format_effect(item, evidence))}"
        for item in find_influential_protected(evidence, wording.schema)
        if item.feature not in mentioned
    ]
    return section


def _render_score(evidence: Evidence, formatter: LetterFormatter) -> str:
    if evidence.units == "target":
        return ""
    messages, score, result = formatter.messages, 100 * evidence.score, formatter.format_decision(evidence.outcome)
    if evidence.threshold is None:
        return messages.score.format(score=round(score), result=result)
    threshold = 100 * evidence.threshold
    # Use the fewest decimals that distinguish the score from the threshold. A float has about 16 significant digits,
    # which leaves 13 decimals for a value up to 100.
    decimals = next((n for n in range(14) if round(score, n) != round(threshold, n)), 2)
    return messages.score_and_threshold.format(
        score=formatter.values.render_amount(round(score, decimals), digits=16),
        threshold=formatter.values.render_amount(round(threshold, max(decimals, 2)), digits=16),
        result=result,
    )


def _build_data_rows(evidence: Evidence, formatter: LetterFormatter) -> list[list[str]]:
    items = evidence.contributions
    rows = [
        [formatter.feature_labels[item.feature], formatter.format_value(item.feature, item.value)] for item in items
    ]
    if is_mismatch(evidence.recorded):
        # Sort by name: ordering by contribution would imply reasons for a decision that the model did not make.
        return sorted(rows)
    return [[*row, _render_effect_cell(item, evidence, formatter)] for row, item in zip(rows, items, strict=True)]


def _render_effect_cell(item: Contribution, evidence: Evidence, formatter: LetterFormatter) -> str:
    if not get_sign(item):
        return formatter.messages.no_effect
    return formatter.format_effect(item, evidence, is_slight=is_slight(item, evidence))


def _render_missing(evidence: Evidence, wording: LetterWording) -> str:
    names = [wording.feature_labels[item.feature] for item in evidence.contributions if item.value is None]
    return wording.messages.missing.format(features="; ".join(names)) if names else wording.messages.complete
