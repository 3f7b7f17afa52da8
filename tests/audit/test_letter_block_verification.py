"""Mutation tests: verification must reject every incorrect history, staff reason and follow-up answer."""

import re
from dataclasses import replace
from datetime import date

import pytest
from bs4 import BeautifulSoup

from plainwhy.audit.letters import LetterDecision, builder, write_letter
from plainwhy.audit.letters.block_verification import verify_follow_ups, verify_history
from plainwhy.audit.letters.decision_section import build_section
from plainwhy.audit.letters.follow_ups import render_follow_ups
from plainwhy.audit.letters.history import render_history
from plainwhy.audit.letters.types import (
    HowMuchAnswer,
    LetterBlock,
    LetterCorrection,
    LetterReview,
    ScoredValue,
    StaffReason,
    TypicalValue,
    WhatIfAnswer,
    WhyAnswer,
)
from plainwhy.audit.letters.verification import verify_section
from plainwhy.errors import ConfigError, FormatError
from plainwhy.evidence.types import RecordedResult, ValueContext
from tests.audit.test_letter import CONTROLLER, LANGUAGES, MARKUP, extract_pdf_text, make_unchecked_explanation
from tests.audit.test_letter_verification import (
    EXPLANATION_WITH_AGE,
    iter_mutations,
    make_effect_swapper,
    make_result_swapper,
    make_swap_mutator,
    mutate_numbers,
)
from tests.credit import SCHEMA
from tests.stories.factories import build_contribution, build_evidence

ORIGINAL, CORRECTED = (
    make_unchecked_explanation(
        build_evidence([build_contribution("duration", months, effect), build_contribution("amount", amount, 0.01)]),
        decision=decision,
    )
    for months, amount, effect, decision in ((12, 9055, -0.1, "good"), (48, 1200, 0.2, "bad"))
)
OVERTURNED = CORRECTED.model_copy(update={"recorded": RecordedResult(decision="good", matches=False)})
WITH_HISTORY = LetterDecision(
    OVERTURNED,
    SCHEMA,
    date(2027, 1, 4),
    replaced_dates=[date(2026, 9, 1), date(2026, 10, 2)],
    history=[
        LetterCorrection(date(2026, 10, 2), ORIGINAL, CORRECTED),
        LetterReview(date(2026, 11, 3), CORRECTED, CORRECTED, False, "", "Still 48 months."),
        LetterReview(date(2027, 1, 4), CORRECTED, OVERTURNED, True, f"I earn 3000. {MARKUP}", MARKUP),
    ],
    staff_reason=StaffReason("review"),
)


def build_direction(*pairs):
    return [ScoredValue(value=value, decision=label, is_enough=label == "good") for value, label in pairs]


WITH_FOLLOW_UPS = LetterDecision(
    EXPLANATION_WITH_AGE,
    SCHEMA,
    date(2027, 1, 4),
    follow_ups=[
        WhatIfAnswer(changes={"amount": 1500, "duration": None}, decision="good"),
        HowMuchAnswer(
            feature="duration",
            directions=[
                build_direction((42, "bad"), (36, "good"), (30, "good"), (24, "bad"), (18, "bad")),
                build_direction((54, "bad"), (60, "bad")),
            ],
        ),
        HowMuchAnswer(feature="checking_account", directions=[build_direction(("A13", "bad"), ("A14", "good"))]),
        WhyAnswer(
            feature="duration",
            context=ValueContext(kind="above", share=0.93, peers=50),
            typical=TypicalValue(value=18, score=0.4),
        ),
        *(WhyAnswer(feature=name, context=None) for name in ("amount", "checking_account", "job")),
    ],
)
PARTS = [(WITH_HISTORY, render_history, verify_history), (WITH_FOLLOW_UPS, render_follow_ups, verify_follow_ups)]


def create_wording(decision, language):
    return builder.create_wording(decision.explanation, SCHEMA, language, None)


def build_letter(decision, language="en", **options):
    header = {"addressee": "Example Applicant", "reference": "R1", "date": date(2027, 1, 4)}
    return write_letter([decision], controller=CONTROLLER, language=language, **header, **options)


def iter_text_mutations(wording):
    messages = wording.messages
    yield mutate_numbers
    yield lambda text: [f"{text} Zu arm."]
    yield lambda text: [text[: match.start()] + text[match.end() :] for match in re.finditer(r"[^.]+\. ", text)]
    yield make_result_swapper(wording)
    yield make_swap_mutator(wording.feature_labels["duration"], wording.feature_labels["amount"])
    yield make_effect_swapper(wording.language, "against", "for")
    yield make_swap_mutator(messages.follow_ups.same_result, messages.follow_ups.other_result)
    yield make_swap_mutator(messages.history.view, messages.history.no_view)
    for first, second in [
        ("lower", "higher"),
        ("raised", "lowered"),
        ("longer", "shorter"),
        ("länger", "kürzer"),
        ("plus long", "plus court"),
        ("nine", "six"),
        ("neun", "sechs"),
        ("neuf", "six"),
        ("niedriger", "höher"),
        ("inférieur", "supérieur"),
    ]:
        yield make_swap_mutator(first, second)
    for month in ("October", "Oktober", "octobre"):
        yield make_swap_mutator(month, "August")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("decision", "render", "verify"), PARTS, ids=["history", "follow-ups"])
def test_verification_detects_every_mutation(language, decision, render, verify):
    wording = create_wording(decision, language)
    blocks = render(decision, wording)
    assert verify(blocks, decision, wording) == []
    contents = [[block.text, *block.items] for block in blocks]
    mutations = [mutated for mutate in iter_text_mutations(wording) for mutated in iter_mutations(contents, mutate)]
    for index, content in enumerate(contents):
        replacements = [[], [content, content], [[*content, content[-1]]], [content[:-1] or [""]]]
        mutations += [[*contents[:index], *replacement, *contents[index + 1 :]] for replacement in replacements]
    assert len(mutations) > 100
    undetected = [
        [content for content in mutated if content not in contents]
        for mutated in mutations
        if not verify([LetterBlock(kind="list", text=text, items=items) for text, *items in mutated], decision, wording)
    ]
    assert undetected == []


def test_how_much_gives_nearest_sufficient_value_and_first_reversal():
    text = " ".join(build_letter(WITH_FOLLOW_UPS).text.split())
    assert "We tried 5 values from 18 months to 42 months." in text and "closest to yours: 36 months." in text
    assert "does not always work: with 24 months" in text
    assert "We tried the following: 54 months; 60 months. Nothing that we tried here was enough." in text


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (ValueContext(kind="above", share=0.52, peers=50), "That is about typical."),
        (ValueContext(kind="above", share=0.7, peers=50, trend=-1, pattern="lags"), "The model tends to"),
    ],
)
def test_why_states_no_position_that_a_story_would_not(context, expected):
    decision = replace(WITH_FOLLOW_UPS, follow_ups=[WhyAnswer(feature="duration", context=context)])
    text = builder.build_follow_up_blocks(decision, create_wording(decision, "en"))[1].text
    assert expected in text and "longer than" not in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_verification_detects_altered_staff_reason(language):
    wording, reason = create_wording(WITH_HISTORY, language), StaffReason("rule", "You live abroad.")
    section = build_section(OVERTURNED, wording, staff_reason=reason)
    assert verify_section(section, OVERTURNED, wording, staff_reason=reason) == []
    for other_reason in (None, replace(reason, source="person"), replace(reason, text="You live here.")):
        assert verify_section(section, OVERTURNED, wording, staff_reason=other_reason)
    section = replace(build_section(CORRECTED, wording), staff_reason=section.staff_reason)
    assert verify_section(section, CORRECTED, wording, staff_reason=reason)


@pytest.mark.parametrize(
    "decision",
    [
        replace(WITH_HISTORY, history=WITH_HISTORY.history[:1]),
        replace(WITH_HISTORY, history=[], follow_ups=WITH_FOLLOW_UPS.follow_ups[:1]),
        replace(
            WITH_FOLLOW_UPS,
            follow_ups=[WhyAnswer(feature="duration", context=None, typical=TypicalValue(value=18, score=0.9))],
        ),
    ],
    ids=["history of another decision", "follow-up on an override", "contradicting comparison"],
)
def test_inconsistent_records_stop_letter(decision):
    with pytest.raises(FormatError, match="fails the check"):
        build_letter(decision)


@pytest.mark.parametrize(("decision", "render"), [part[:2] for part in PARTS], ids=["history", "follow-ups"])
def test_renderer_bug_stops_letter(monkeypatch, decision, render):
    monkeypatch.setattr(builder, render.__name__, lambda *arguments: render(*arguments)[:-2])
    with pytest.raises(FormatError, match="fails the check"):
        build_letter(decision)


def test_letter_cannot_claim_review_that_did_not_happen():
    with pytest.raises(ConfigError, match="outcome of a review"):
        build_letter(WITH_FOLLOW_UPS, kind="contest")


def test_quotations_stay_text():
    letter = build_letter(WITH_HISTORY, kind="contest")
    page = BeautifulSoup(letter.html, "html.parser")
    assert page.select("img, b, script") == []
    assert page.get_text().count(MARKUP) == extract_pdf_text(letter).count(MARKUP) == 2
