"""Mutation tests: letter verification must reject every incorrect decision section."""

import re
from dataclasses import dataclass, replace

import pytest

from plainwhy.audit.letters.builder import create_wording
from plainwhy.audit.letters.decision_section import build_section
from plainwhy.audit.letters.formatter import LetterFormatter
from plainwhy.audit.letters.messages import load_messages
from plainwhy.audit.letters.story import compose_template_explanation, verify_story
from plainwhy.audit.letters.types import DecisionSection
from plainwhy.audit.letters.verification import verify_section
from plainwhy.data.schema import Translation, VerdictLabels
from plainwhy.errors import InputError
from plainwhy.evidence.types import RecordedResult
from plainwhy.stories import composer
from plainwhy.stories.catalog import list_languages, load_catalog
from plainwhy.stories.values import ValueRenderer
from tests.audit.test_letter import (
    HOUSE_SCHEMA,
    LANGUAGES,
    build_letter,
    make_regression_explanation,
    make_unchecked_explanation,
)
from tests.credit import SCHEMA
from tests.stories.factories import DECLINED, build_contribution, build_evidence

EXPLANATION_WITH_AGE = make_unchecked_explanation(
    DECLINED,
    contributions=[
        *DECLINED.contributions,
        build_contribution("age", 22, 0.03),
        build_contribution("amount", 9055, 0.02),
        build_contribution("job", None, 0.0),
    ],
)


@dataclass
class DecisionText:
    story: list[str]  # its sentences
    section: DecisionSection


def build_verified_text(explanation, language, schema=SCHEMA):
    """Return a decision's story and section, and a function that returns the kinds of finding in a changed copy."""
    wording = create_wording(explanation, schema, language, None)
    composed = compose_template_explanation(explanation, wording.schema, language, wording.mark_untranslated)
    story = verify_story(composed)

    def get_finding_kinds(text, evidence=explanation):
        story_text = " ".join(text.story)
        changed = story if story_text == story.text else verify_story(composed.model_copy(update={"story": story_text}))
        findings = changed.findings or verify_section(text.section, evidence, wording, mentioned=changed.mentioned)
        return {finding.kind for finding in findings}

    section = build_section(explanation, wording, mentioned=story.mentioned)
    text = DecisionText([sentence.text for sentence in composed.sentences], section)
    assert get_finding_kinds(text) == set()
    return text, get_finding_kinds


def iter_mutations(content, mutate):
    """Yield copies of `content` (nested lists of strings), each with one string replaced by a result of `mutate`."""
    if isinstance(content, str):
        yield from mutate(content)
        return
    for index, part in enumerate(content):
        for mutated in iter_mutations(part, mutate):
            yield [*content[:index], mutated, *content[index + 1 :]]


def find_undetected_mutations(explanation, language, mutate, schema=SCHEMA):
    text, get_finding_kinds = build_verified_text(explanation, language, schema)
    mutations = [replace(text, story=mutated) for mutated in iter_mutations(text.story, mutate)]
    mutations += [
        replace(text, section=replace(text.section, **{name: mutated}))
        for name, content in vars(text.section).items()
        for mutated in iter_mutations(content, mutate)
    ]
    assert mutations
    return [mutation for mutation in mutations if not get_finding_kinds(mutation)]


def mutate_numbers(text):
    for match in re.finditer(r"\d+", text):
        yield f"{text[: match.start()]}{int(match[0]) + 200}{text[match.end() :]}"


def make_swap_mutator(first, second):
    return lambda text: [text.replace(old, new) for old, new in ((first, second), (second, first)) if old in text]


def make_effect_swapper(language, first, second):
    groups = (load_catalog(language).story[group] for group in ("effect", "top_effect", "slight_effect"))
    mutators = [make_swap_mutator(group[first][0], group[second][0]) for group in groups]
    return lambda text: [mutated for mutate in mutators for mutated in mutate(text)]


def drop_last_sentence(plan):
    return replace(plan, sentences=plan.sentences[:-1])


def make_result_swapper(wording):
    bad, good = (wording.vocabulary.voice.verdicts[name] for name in ("bad", "good"))
    pairs = [(bad.label, good.label), (bad.says[1:], good.says[1:]), (bad.would, good.would)]
    return lambda text: [mutated for pair in pairs if all(pair) for mutated in make_swap_mutator(*pair)(text)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_verification_detects_changed_number(language, credit_stories):
    overridden = make_unchecked_explanation(DECLINED, recorded=RecordedResult(score=0.9, matches=False))
    for explanation in (EXPLANATION_WITH_AGE, overridden, *credit_stories[:5]):
        assert find_undetected_mutations(explanation, language, mutate_numbers) == []
    assert find_undetected_mutations(make_regression_explanation(), language, mutate_numbers, HOUSE_SCHEMA) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_verification_detects_reversed_effect_or_result(language):
    overridden = make_unchecked_explanation(DECLINED, recorded=RecordedResult(decision="good", matches=False))
    swap_results = make_result_swapper(create_wording(overridden, SCHEMA, language, None))
    for explanation, mutate, schema in [
        (EXPLANATION_WITH_AGE, make_effect_swapper(language, "against", "for"), SCHEMA),
        (make_regression_explanation(), make_effect_swapper(language, "raised", "lowered"), HOUSE_SCHEMA),
        (EXPLANATION_WITH_AGE, swap_results, SCHEMA),
        (overridden, swap_results, SCHEMA),
    ]:
        assert find_undetected_mutations(explanation, language, mutate, schema) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_verification_detects_added_sentence(language):
    assert (
        find_undetected_mutations(EXPLANATION_WITH_AGE, language, lambda text: [f"{text} Zu arm."] if text else [])
        == []
    )


def test_verification_detects_wrong_locale_number_format():
    assert find_undetected_mutations(EXPLANATION_WITH_AGE, "de", make_swap_mutator("9.055", "9,055")) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("mutate", "expected_kind"),
    [
        (lambda text: text.story.pop(1), "omitted"),
        (lambda text: text.story.pop(3), "omitted"),
        (lambda text: text.story.insert(1, text.story.pop(3)), "rank"),
        (lambda text: text.story.insert(1, text.story.pop(-2)), "rank"),
        (lambda text: text.story.pop(), "counterfactual"),
        (lambda text: text.section.traits.clear(), "omitted"),
        (lambda text: text.section.traits.extend(text.section.traits), "invented"),
        (lambda text: setattr(text.section, "what_if_note", ""), "counterfactual"),
        (lambda text: text.section.data.pop(), "omitted"),
        (lambda text: text.section.data.append(["Religion", "-", "-"]), "invented"),
    ],
)
def test_verification_detects_omissions_and_reordering(language, mutate, expected_kind):
    text, get_finding_kinds = build_verified_text(EXPLANATION_WITH_AGE, language)
    mutate(text)
    assert expected_kind in get_finding_kinds(text)


def test_verification_detects_reasons_for_overridden_decision():
    text, get_finding_kinds = build_verified_text(EXPLANATION_WITH_AGE, "de")
    overridden = EXPLANATION_WITH_AGE.model_copy(update={"recorded": RecordedResult(decision="good", matches=False)})
    assert {"invented", "outcome"} <= get_finding_kinds(text, overridden)


def test_verification_detects_truncated_text():
    contributions = [build_contribution("area", 80, 0.2), build_contribution("note", "word " * 20 + "end", 0.0)]
    explanation = make_unchecked_explanation(build_evidence(contributions))
    assert find_undetected_mutations(explanation, "en", make_swap_mutator("word end”", "…”"), HOUSE_SCHEMA) == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("owner", "name", "add_bug"),
    [
        (
            ValueRenderer,
            "render_number",
            lambda render: lambda self, number, **options: render(self, 2 * number, **options),
        ),
        (ValueRenderer, "get_class_label", lambda get_label: lambda self, name: get_label(self, "good")),
        (
            LetterFormatter,
            "format_value",
            lambda render: lambda self, name, value: render(self, name, "A11" if value == "A12" else value),
        ),
        (composer, "plan_story", lambda plan_story: lambda *arguments: drop_last_sentence(plan_story(*arguments))),
    ],
    ids=["scaled number", "wrong class", "wrong label", "missing what-if"],
)
def test_renderer_bug_stops_letter(monkeypatch, language, owner, name, add_bug):
    monkeypatch.setattr(owner, name, add_bug(getattr(owner, name)))
    with pytest.raises(InputError, match="fails the check"):
        build_letter(EXPLANATION_WITH_AGE, language=language)


def test_identical_verdict_labels_fail_verification():
    shared_labels = VerdictLabels(says="Ihr Antrag wurde bearbeitet")
    schema = SCHEMA.model_copy(
        update={"translations": {"de": Translation(verdicts={"bad": shared_labels, "good": shared_labels})}}
    )
    with pytest.raises(InputError, match=r"fails the check \(outcome\)"):
        build_letter(EXPLANATION_WITH_AGE, language="de", schema=schema)


@pytest.mark.parametrize("language", list_languages())
def test_translated_messages_have_same_placeholders_as_english(language):
    def extract_placeholders(content):
        if isinstance(content, dict):
            return {key: extract_placeholders(value) for key, value in content.items() if key != "greeting"}
        return sorted(re.findall(r"\{\w+\}", content)) if isinstance(content, str) else len(content)

    assert extract_placeholders(load_messages(language).model_dump()) == extract_placeholders(
        load_messages("en").model_dump()
    )
