import pytest

from plainwhy.errors import InputError
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.generator import GenerationStats
from plainwhy.stories.migration import load_phrasebook, load_review
from plainwhy.stories.phrase_types import PhrasebookEntry, PhraseKey
from plainwhy.stories.phrasebook import Phrasebook, build_phrasebook
from plainwhy.stories.review import ClaimReview, Review
from plainwhy.stories.review_editor import ReviewEditor
from tests.credit import DICTIONARY_SCHEMA as SCHEMA
from tests.credit import SCHEMA as WORDED_SCHEMA
from tests.stories.factories import build_client, build_contribution, build_evidence, build_generator, generate_story

EVIDENCE = build_evidence([build_contribution("housing", "A152", 0.2), build_contribution("duration", 6, -0.15)])
RENTED, TERM = PhraseKey(feature="housing", level="A152", form="says"), PhraseKey(feature="duration", form="says")
ASSUMPTION = "Rent may leave less money for payments."


def build_drafts(**fields):
    entries = build_phrasebook(SCHEMA, None, PromptLibrary()).entries
    draft = PhrasebookEntry(**{"key": RENTED, "first_try": "passed"} | fields)
    return Phrasebook(writer="local:scripted", entries=entries | {RENTED.id: draft})


def get_main_reason(phrasebook, review=None, schema=SCHEMA, **settings):
    return generate_story(EVIDENCE, schema, phrasebook=phrasebook, review=review, **settings).sentences[1]


def edit_review(phrasebook, *steps):
    """Apply each (method, arguments) as its own command would, and return the review."""
    review = Review()
    for method, *arguments in steps:
        editor = ReviewEditor(SCHEMA, phrasebook, review)
        method(editor, *arguments)
        review = editor.review
    return review


def test_draft_is_used_and_attributed_to_llm():
    explanation = generate_story(EVIDENCE, SCHEMA, phrasebook=build_drafts(text="you rent your housing"))
    assert "you rent your housing" in explanation.story.lower() and explanation.writer == "local:scripted"
    assert [sentence.source for sentence in explanation.sentences] == ["template", "llm", "template"]


def test_draft_with_template_words_is_not_attributed_to_llm():
    assert get_main_reason(build_drafts(text="your housing is rented")).source == "template"


def test_failed_draft_is_marked_as_replaced():
    sentence = get_main_reason(build_drafts(first_try="failed_check"))
    assert (sentence.source, sentence.repair) == ("template", "replaced")


def test_schema_phrase_wins_over_draft():
    sentence = get_main_reason(build_drafts(text="you rent your housing"), schema=WORDED_SCHEMA)
    assert "you rent your home" in sentence.text.lower() and sentence.source == "template"


def test_suggestion_and_assumption_need_their_own_approval():
    phrasebook = build_drafts(first_try="failed_check", suggestion="you are a tenant", assumption=ASSUMPTION)
    editor = ReviewEditor(SCHEMA, phrasebook, Review())
    for phrase_id in editor.list_ids_in_use():
        editor.approve_phrase(phrase_id)
    story = generate_story(EVIDENCE, SCHEMA, phrasebook=phrasebook, review=editor.review, approved_only=True).story
    assert "tenant" not in story and "payments" not in story
    editor.approve_phrase(RENTED.id, use_suggestion=True)
    editor.approve_assumption(RENTED.id)
    explanation = generate_story(EVIDENCE, SCHEMA, phrasebook=phrasebook, review=editor.review)
    assert "are a tenant" in explanation.story and explanation.assumptions[0] in explanation.story
    assert explanation.assumptions == [f"One possible explanation, which the evidence does not show: r{ASSUMPTION[1:]}"]


def test_free_edit_is_released_only_once_approved():
    phrasebook, edit = build_drafts(), (ReviewEditor.edit_phrase, RENTED.id, "you are a tenant")
    assert get_main_reason(phrasebook, edit_review(phrasebook, edit)).source == "template"
    sentence = get_main_reason(phrasebook, edit_review(phrasebook, edit, (ReviewEditor.approve_phrase, RENTED.id)))
    assert "are a tenant" in sentence.text and sentence.source == "reviewer"


def test_approval_lapses_when_dictionary_entry_changes():
    phrasebook = build_drafts()
    review = edit_review(
        phrasebook, (ReviewEditor.edit_phrase, RENTED.id, "you are a tenant"), (ReviewEditor.approve_phrase, RENTED.id)
    )
    housing = SCHEMA.features["housing"]
    levels = tuple(level.model_copy(update={"label": f"not {level.label}"}) for level in housing.levels)
    schema = SCHEMA.model_copy(
        update={"features": SCHEMA.features | {"housing": housing.model_copy(update={"levels": levels})}}
    )
    assert "“not rented”" in get_main_reason(phrasebook, review, schema).text


def test_whole_sentence_edit_applies_only_to_its_effect():
    phrasebook = build_drafts()
    review = edit_review(
        phrasebook, (ReviewEditor.edit_phrase, TERM.id, "However, your loan term of {value} worked in your favour.")
    )
    assert (
        "However, your loan term of 6 months worked in your favour."
        in generate_story(EVIDENCE, SCHEMA, review=review).story
    )
    negated = [item.model_copy(update={"contribution": -item.contribution}) for item in EVIDENCE.contributions]
    assert "However" not in generate_story(build_evidence(negated, decision="good"), SCHEMA, review=review).story


@pytest.mark.parametrize(
    "text",
    [
        "your loan term is 48 months",
        "The main reason is that your loan term is 48 months.",
        "The main reason is that your loan term is {value}, as long loans are risky.",
        "The main reason is that your loan amount is {value}.",
    ],
)
def test_malformed_edit_is_rejected(text):
    with pytest.raises(InputError, match="fails the check"):
        edit_review(build_drafts(), (ReviewEditor.edit_phrase, TERM.id, text))


def test_approved_only_withholds_unapproved_fact():
    phrasebook, stats = build_drafts(text="you rent your housing"), GenerationStats()
    review = edit_review(phrasebook, (ReviewEditor.approve_phrase, TERM.id))
    generator = build_generator(SCHEMA, phrasebook=phrasebook, review=review, approved_only=True)
    assert list(generator.generate_stories([EVIDENCE], stats)) == []
    assert stats.withheld[0].cause.endswith(f"approve {RENTED.id}")


def test_approval_does_not_pass_to_new_draft():
    review = edit_review(build_drafts(text="you rent your housing"), (ReviewEditor.approve_phrase, RENTED.id))
    assert "rent your housing" in get_main_reason(build_drafts(text="you have rented housing"), review).text


def test_listing_shows_sample_sentence_beside_dictionary_entry():
    editor = ReviewEditor(SCHEMA, build_drafts(text="you rent your housing", suggestion="you are a tenant"), Review())
    lines = list(editor.list_lines(feature="housing", pending=True))
    assert lines[1:3] == [
        f"{RENTED.id}  pending   llm       One reason is that you rent your housing.  [housing: rented]",
        "            suggestion, unchecked and not released: One reason is that you are a tenant.",
    ]


def test_files_round_trip_and_keep_unknown_format_1_claims(tmp_path):
    phrasebook = build_drafts(text="you rent your housing", assumption=ASSUMPTION)
    review = edit_review(
        phrasebook, (ReviewEditor.approve_phrase, RENTED.id), (ReviewEditor.approve_assumption, RENTED.id)
    )
    review = review.model_copy(
        update={"claims": {"0123456789": ClaimReview(wording="A former sentence.", approved=True)}}
    )
    phrasebook.save(tmp_path / "phrasebook.yaml")
    review.save(tmp_path / "review.yaml")
    assert load_phrasebook(tmp_path / "phrasebook.yaml", SCHEMA) == phrasebook
    assert load_review(tmp_path / "review.yaml", SCHEMA) == review


def test_other_language_asks_no_llm(tmp_path):
    client = build_client(lambda request: pytest.fail("The LLM was asked."), tmp_path)
    assert build_phrasebook(SCHEMA, client, PromptLibrary(), language="de").writer == "template"


def test_sentence_that_does_not_fit_row_is_dropped_without_other_edits():
    phrasebook = build_drafts(text="you rent your housing")
    review = edit_review(
        phrasebook, (ReviewEditor.edit_phrase, TERM.id, "However, your loan term of {value} helped you a little.")
    )
    story = generate_story(EVIDENCE, SCHEMA, phrasebook=phrasebook, review=review).story
    assert "However" not in story and "rent your housing" in story


def test_closing_sentence_applies_only_to_last_reason():
    review = edit_review(
        build_drafts(), (ReviewEditor.edit_phrase, TERM.id, "Lastly, your loan term of {value} counted against you.")
    )
    contributions = [
        build_contribution("housing", "A152", 0.3),
        build_contribution("duration", 48, 0.2),
        build_contribution("amount", 900, 0.1),
    ]
    stories = [generate_story(build_evidence(contributions[:count]), SCHEMA, review=review).story for count in (2, 3)]
    assert ["Lastly" in story for story in stories] == [True, False]
