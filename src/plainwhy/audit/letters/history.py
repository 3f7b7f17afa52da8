"""Render a decision's heading, what it supersedes, and the corrections and reviews that led to it."""

from collections.abc import Iterator

from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.types import (
    LetterBlock,
    LetterCorrection,
    LetterDecision,
    LetterReview,
    build_list,
    build_paragraph,
    get_final_result,
)
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.evidence.types import is_mismatch


def render_history(decision: LetterDecision, wording: LetterWording) -> list[LetterBlock]:
    formatter = LetterFormatter(wording)
    messages, replaced_dates = formatter.messages.history, decision.replaced_dates
    heading = messages.new_heading if replaced_dates else formatter.messages.heading
    blocks = [LetterBlock(kind="heading", text=heading.format(date=formatter.format_date(decision.decided_on)))]
    summary = []
    if replaced_dates:
        template = messages.replaces_one if len(replaced_dates) == 1 else messages.replaces_several
        summary.append(template.format(date=formatter.format_date(replaced_dates[0])))
    if decision.history:
        # The history quotes earlier results, so the current one comes first.
        result = formatter.format_decision(get_final_result(decision.explanation))
        summary.append(messages.current_result.format(result=result))
    blocks += [build_paragraph(*summary)] if summary else []
    for step in decision.history:
        blocks += (
            _render_review(step, formatter) if isinstance(step, LetterReview) else _render_correction(step, formatter)
        )
    return blocks + ([LetterBlock(kind="subheading", text=messages.details)] if decision.history else [])


def _render_correction(correction: LetterCorrection, formatter: LetterFormatter) -> Iterator[LetterBlock]:
    messages, before, after = formatter.messages.history, correction.before, correction.after
    old_values, new_values = ({item.feature: item.value for item in each.contributions} for each in (before, after))
    changed_names = [name for name in old_values if old_values[name] != new_values[name]]
    direct_names = [name for name in changed_names if not formatter.vocabulary.features[name].formula]
    yield LetterBlock(kind="subheading", text=messages.correction)
    yield from build_list(
        messages.corrected.format(date=formatter.format_date(correction.corrected_on)),
        [formatter.format_change(name, old_values[name], new_values[name]) for name in direct_names],
    )
    rescored = messages.rescored_same if before.decision == after.decision else messages.rescored_different
    yield build_paragraph(
        messages.derived_updated if direct_names != changed_names else "",
        rescored.format(
            old=formatter.format_decision(before.decision), result=formatter.format_decision(after.decision)
        ),
        messages.override_kept if is_mismatch(after.recorded) else "",
    )


def _render_review(review: LetterReview, formatter: LetterFormatter) -> Iterator[LetterBlock]:
    messages = formatter.messages.history
    old_result, new_result = get_final_result(review.before), get_final_result(review.after)
    yield LetterBlock(kind="subheading", text=messages.review)
    yield build_paragraph(
        messages.contested if review.is_contested else "", messages.view if review.view else messages.no_view
    )
    if review.view:
        yield build_paragraph(formatter.format_quotation(review.view))
    outcome = messages.upheld if old_result == new_result else messages.overturned
    yield build_paragraph(
        messages.reviewed.format(date=formatter.format_date(review.reviewed_on)),
        outcome.format(old=formatter.format_decision(old_result), result=formatter.format_decision(new_result)),
        messages.reasons,
    )
    yield build_paragraph(formatter.format_quotation(review.reasons))
