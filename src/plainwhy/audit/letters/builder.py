"""Assemble a letter."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import Literal

from pydantic import BaseModel

from plainwhy.audit.letters.block_verification import verify_follow_ups, verify_history
from plainwhy.audit.letters.decision_section import build_section
from plainwhy.audit.letters.follow_ups import render_follow_ups
from plainwhy.audit.letters.history import render_history
from plainwhy.audit.letters.messages import CommonMessages, LetterMessages, load_messages
from plainwhy.audit.letters.render import render_html, render_text
from plainwhy.audit.letters.sanitization import sanitize_text, split_address, split_lines
from plainwhy.audit.letters.schemas import add_missing_translations, complete_schema
from plainwhy.audit.letters.story import LetterStory, compose_template_explanation, find_recorded_story, verify_story
from plainwhy.audit.letters.types import (
    Controller,
    DecisionSection,
    Language,
    LetterBlock,
    LetterDecision,
    LetterDocument,
    LetterKind,
    LetterReview,
    Translations,
    build_list,
    build_paragraph,
)
from plainwhy.audit.letters.verification import verify_section
from plainwhy.audit.letters.wording import LetterWording
from plainwhy.data.formatting import find_level
from plainwhy.data.schema import Schema
from plainwhy.errors import ConfigError, FormatError
from plainwhy.evidence.types import is_mismatch
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.explanation import Explanation, Finding
from plainwhy.stories.values import render_date

MAX_REFERENCE_LENGTH = 100


class Letter(BaseModel):
    format_version: Literal[1] = 1
    language: Language
    text: str
    html: str
    document: LetterDocument
    cautions: list[str] = []  # for the approver; not part of the letter

    def pdf(self) -> bytes:
        from plainwhy.audit.letters.pdf import render_pdf

        return render_pdf(self.document)


def write_letter(
    decisions: Sequence[LetterDecision],
    *,
    controller: Controller,
    language: Language,
    addressee: str,
    reference: str,
    date: datetime.date,
    kind: LetterKind = "explanation",
) -> Letter:
    """Compose the letter that explains one or more decisions to a data subject.

    Args:
        decisions: The subject's decisions. The letter orders them oldest first.
        controller: The data controller that signs the letter.
        language: The language code of the letter.
        addressee: The subject's name, followed by any address lines.
        reference: The request's reference, printed in the header.
        date: The date of the letter.
        kind: What the subject asked for, or "notice" if they did not ask. It selects the subject line and opening.

    Returns:
        The letter as text, HTML and PDF, with cautions for the caseworker.

    Raises:
        InputError: `language` is unsupported, or `addressee` or `reference` is too long.
    """
    from plainwhy.audit.letters.pdf import find_unsupported_characters

    messages = load_messages(language).standing
    recipient, reference = split_address(addressee), sanitize_text(reference)
    if len(reference) > MAX_REFERENCE_LENGTH:
        raise ConfigError(f"The reference is too long. Keep it to {MAX_REFERENCE_LENGTH} characters.")
    has_review = any(isinstance(step, LetterReview) for decision in decisions for step in decision.history)
    if decisions and kind in ("review", "contest") and not has_review:
        raise ConfigError("The letter must tell the outcome of a review. Include the decision that was reviewed.")
    opening = messages.opening_one if len(decisions) == 1 else messages.opening_several
    opening = messages.openings.get(kind, opening) if decisions else messages.opening_none
    body = [build_paragraph(_render_greeting(recipient, messages)), build_paragraph(opening)]
    cautions: list[str] = []
    untranslated_labels: dict[str, None] = {}
    for decision in sorted(decisions, key=lambda item: item.decided_on):
        wording = create_wording(decision.explanation, decision.schema, language, controller.translations)
        blocks = _build_verified_blocks(decision, wording, cautions)
        body += blocks
        text = " ".join(part for block in blocks for part in chain([block.text], block.items, *block.rows))
        untranslated_labels |= dict.fromkeys(wording.find_untranslated(text))
    if decisions:
        has_person_decided = any(item.staff_reason and item.staff_reason.source == "person" for item in decisions)
        mismatch_flags = [is_mismatch(item.explanation.recorded) for item in decisions]
        body += [
            LetterBlock(kind="heading", text=messages.how),
            build_paragraph(
                messages.automation[controller.automation],
                messages.person_decided if has_person_decided and controller.automation == "solely automated" else "",
            ),
        ]
        exceptions = (
            messages.explained_exception if item.staff_reason else messages.exception
            for item in compress(decisions, mismatch_flags)
        )
        body += map(build_paragraph, dict.fromkeys(exceptions))
        body += [] if all(mismatch_flags) else [build_paragraph(messages.method)]
    if language != SOURCE_LANGUAGE and (has_review or any(decision.staff_reason for decision in decisions)):
        cautions.append(
            "Views and reasons are quoted as they were typed. Check that they are in the letter's language."
        )
    if untranslated_labels:
        cautions.append(
            f"These labels have no translation, so they appear in English: {'; '.join(untranslated_labels)}. "
            f"Add them under translations.{language} in the controller's file, and draft the letter again."
        )
    document = LetterDocument(
        language=language,
        sender=[sanitize_text(controller.name), *split_lines(controller.address)],
        addressee=recipient,
        details=[
            messages.date.format(date=render_date(date, language)),
            messages.reference.format(reference=reference),
        ],
        subject=messages.subjects[kind],
        body=[*body, *_render_rights(controller, messages)],
        closing=[messages.closing, sanitize_text(controller.name)],
        footnotes=list(filter(None, [messages.untranslated if untranslated_labels else "", messages.translated])),
        footer=f"{messages.reference.format(reference=reference)} · {messages.page}",
    )
    if find_unsupported_characters(document):
        cautions.append("The PDF's font lacks some characters, and shows their codes. Send the HTML letter instead.")
    return Letter(
        language=language, text=render_text(document), html=render_html(document), document=document, cautions=cautions
    )


def create_wording(
    explanation: Explanation, schema: Schema | None, language: Language, translations: Translations | None
) -> LetterWording:
    return LetterWording(add_missing_translations(complete_schema(explanation, schema), translations), language)


def build_follow_up_blocks(decision: LetterDecision, wording: LetterWording) -> list[LetterBlock]:
    """Render the decision's follow-up answers; raise FormatError if they fail verification."""
    blocks = render_follow_ups(decision, wording)
    _raise_on_findings(verify_follow_ups(blocks, decision, wording), decision)
    return list(map(_sanitize_block, blocks))


def _build_verified_blocks(decision: LetterDecision, wording: LetterWording, cautions: list[str]) -> list[LetterBlock]:
    explanation, staff_reason = decision.explanation, decision.staff_reason
    _check_record(decision, wording.schema, cautions)
    story = _select_story(decision, wording, cautions)
    section = build_section(explanation, wording, mentioned=story.mentioned, staff_reason=staff_reason)
    history = render_history(decision, wording)
    _raise_on_findings(
        [
            *story.findings,
            *verify_section(section, explanation, wording, mentioned=story.mentioned, staff_reason=staff_reason),
            *verify_history(history, decision, wording),
        ],
        decision,
    )
    return [
        *map(_sanitize_block, [*history, *_render_explanation(story, section, wording.messages)]),
        *build_follow_up_blocks(decision, wording),
        *map(_sanitize_block, _render_data(section, wording.messages)),
    ]


def _check_record(decision: LetterDecision, schema: Schema, cautions: list[str]) -> None:
    explanation, decision_name = decision.explanation, _format_decision_name(decision)
    if any(item.feature_changes.keys() - schema.features.keys() for item in explanation.counterfactuals):
        raise FormatError(
            f"{decision_name} has a counterfactual that changes an unknown feature. Explain and record it again."
        )
    if feature_names := _find_relabeled_features(explanation, schema):
        cautions.append(
            f"{decision_name} was recorded with other labels for {', '.join(feature_names)}. The schema's are used."
        )
    if is_mismatch(explanation.recorded) and not decision.staff_reason:
        cautions.append(
            f"{decision_name} is not the model's result, so no reasons are given. Ask whoever made it for theirs, "
            "and record them as the reason for the override."
        )


def _select_story(decision: LetterDecision, wording: LetterWording, cautions: list[str]) -> LetterStory:
    explanation, schema, language = decision.explanation, wording.schema, wording.language
    # The stored story of an override may ask for a review that has since taken place.
    if explanation.language == language and not is_mismatch(explanation.recorded):
        if story := find_recorded_story(explanation, schema, wording.mark_untranslated):
            return story
        # A valid story is also replaced if it lacks the controller's translations or the marks on untranslated labels.
        if not find_recorded_story(explanation, complete_schema(explanation, decision.schema)):
            cautions.append(
                f"{_format_decision_name(decision)} has no recorded story that may go to the person, so it is told "
                "from the evidence."
            )
    return verify_story(compose_template_explanation(explanation, schema, language, wording.mark_untranslated))


def _format_decision_name(decision: LetterDecision) -> str:
    return f"The decision of {decision.decided_on.isoformat()}"


def _sanitize_block(block: LetterBlock) -> LetterBlock:
    return LetterBlock(
        kind=block.kind,
        text=sanitize_text(block.text),
        items=list(map(sanitize_text, block.items)),
        rows=[list(map(sanitize_text, row)) for row in block.rows],
    )


def _raise_on_findings(findings: list[Finding], decision: LetterDecision) -> None:
    for finding in findings:
        raise FormatError(
            f"{_format_decision_name(decision)} cannot be put in a letter, as the text fails the check "
            f"({finding.kind}). {finding.detail} "
            f"Check the record, and the labels of {finding.feature or 'the verdicts'} in the schema."
        )


def _find_relabeled_features(explanation: Explanation, schema: Schema) -> list[str]:
    levels = ((item, find_level(schema.features[item.feature], item.value)) for item in explanation.contributions)
    return [item.feature for item, level in levels if level and level.label and item.label not in (None, level.label)]


def _render_explanation(
    story: LetterStory, section: DecisionSection, messages: LetterMessages
) -> Iterator[LetterBlock]:
    yield build_paragraph(story.text, section.override)
    yield from map(build_paragraph, filter(None, [section.staff_reason, section.what_if_note]))
    yield from build_list(messages.traits, section.traits)
    yield from [build_paragraph(section.score)] if section.score else []


def _render_data(section: DecisionSection, messages: LetterMessages) -> Iterator[LetterBlock]:
    yield LetterBlock(kind="subheading", text=messages.data)
    column_count = len(section.data[0]) if section.data else 2
    yield LetterBlock(kind="table", rows=[list(messages.columns[:column_count]), *section.data])
    yield build_paragraph(section.missing)


def _render_rights(controller: Controller, messages: CommonMessages) -> Iterator[LetterBlock]:
    yield LetterBlock(kind="heading", text=messages.rights)
    yield from build_list(messages.rights_opening, messages.each_right)
    yield build_paragraph(messages.contact.format(contact=_join_lines(controller.contact)))
    if controller.dpo:
        yield build_paragraph(messages.dpo.format(dpo=_join_lines(controller.dpo)))
    yield build_paragraph(messages.complaint.format(authority=_join_lines(controller.authority)))
    yield build_paragraph(
        messages.controller.format(controller=_join_lines(f"{controller.name}\n{controller.address}"))
    )


def _render_greeting(recipient: list[str], messages: CommonMessages) -> str:
    # Do not greet a customer number or an email address.
    has_name = recipient and not any(char.isdigit() or char == "@" for char in recipient[0])
    return messages.greeting.format(name=recipient[0]) if has_name else messages.greeting_unnamed


def _join_lines(text: str) -> str:
    return ", ".join(split_lines(text))
