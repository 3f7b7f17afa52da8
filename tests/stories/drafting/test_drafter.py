from types import SimpleNamespace

import pytest

from plainwhy.data.schema import Feature, Level, Schema, VerdictWording, Voice
from plainwhy.llm.base import LLMReply
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.llm.settings import WriterSettings
from plainwhy.stories.drafting import draft_phrases
from plainwhy.stories.frames.builder import MAX_WORDED_LEVELS

VOICE = Voice(verdicts={"1": VerdictWording(welcome=False, label="declined")})
SLEEP = Feature(kind="number", description="sleep duration", unit="h")


@pytest.fixture
def draft_entries(tmp_path):
    """Draft with a writer that answers `answer` to every request. Index the entries by form and level."""

    def draft(features, answer, **options):
        def write(requests):
            for index, request in enumerate(requests):
                assert not request.personal
                yield index, LLMReply(text=answer)

        writer = SimpleNamespace(name="stub", revision=answer, hosted=False, write=write)
        client = LLMClient(WriterSettings(), cache_dir=tmp_path, writer=writer)
        entries = draft_phrases(Schema(voice=VOICE, features=features), client, PromptLibrary(), **options)
        return {(entry.key.form, entry.key.level): entry for entry in entries}

    return draft


def build_category(description, *labels):
    levels = tuple(Level(value=index, label=label) for index, label in enumerate(labels))
    return Feature(kind="category", description=description, levels=levels)


def test_nothing_to_ask_does_not_touch_the_writer():
    features = {
        "debtinc": Feature(kind="number", description="debtinc"),
        "x1": Feature(kind="category", description="purpose", levels=(Level(value="A41"), Level(value="DebtCon"))),
        "x2": SLEEP.model_copy(update={"says": "you sleep {value}", "high": "more sleep"}),
        "x3": Feature(kind="number", description="number of credit lines"),  # fits a frame
    }
    client = LLMClient(WriterSettings(), writer=object())
    assert draft_phrases(Schema(voice=VOICE, features=features), client, PromptLibrary()) == []


def test_passing_fact_is_released_with_its_what_if_phrase(draft_entries):
    entries = draft_entries({"x": SLEEP}, "You have a sleep duration of {value} h.")
    assert {form: (entry.text, entry.first_try) for (form, _), entry in entries.items()} == {
        "says": ("you have a sleep duration of {value}", "passed"),
        "phrase": ("a sleep duration of {value}", None),
        "high": ("", "invalid"),
    }


def test_low_form_is_derived_from_high_form(draft_entries):
    entries = draft_entries({"x": SLEEP}, "a longer sleep duration")
    assert (entries["high", None].text, entries["low", None].text) == (
        "a longer sleep duration",
        "a shorter sleep duration",
    )


@pytest.mark.parametrize(
    ("answer", "expected_result", "is_suggested"),
    [
        ("", "missing", False),
        ("Bananas! Bananas!", "invalid", False),
        ("you commute on line 7\nAnything else?", "extra", False),
        ("you take line 7 to work", "failed_check", True),
        ("the sun shines", "invalid", False),
        ("you do not commute on line 7", "failed_check", False),
        ("you take a bus line", "failed_check", False),
    ],
)
def test_failed_draft_is_not_released(draft_entries, answer, expected_result, is_suggested):
    entry = draft_entries({"x": build_category("commute", "line 7")}, answer)["says", 0]
    assert (entry.text, entry.first_try, entry.suggestion) == ("", expected_result, answer * is_suggested)


def test_wording_shared_by_two_facts_is_withdrawn(draft_entries):
    entries = draft_entries({"x": build_category("pet", "rabbit", "a rabbit")}, "your pet is a rabbit")
    assert [(entry.text, entry.first_try) for entry in entries.values()] == [("", "passed")] * 2


def test_levels_per_feature_are_bounded(draft_entries):
    feature = build_category("home town", *(f"town {index}" for index in range(200)))
    assert len(draft_entries({"x": feature}, "?")) == MAX_WORDED_LEVELS


@pytest.mark.parametrize(("answer", "is_kept"), [("Housing may affect costs.", True), ("Housing costs money.", False)])
def test_assumption_must_be_hedged(draft_entries, answer, is_kept):
    entries = draft_entries({"x": build_category("housing", "owned")}, answer, assumptions=True)
    assert [entry.assumption for entry in entries.values() if entry.assumption] == [answer] * is_kept
