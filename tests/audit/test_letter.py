import shutil
import unicodedata
from datetime import date
from io import BytesIO
from itertools import chain

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from plainwhy.audit.letters import Controller, Letter, LetterDecision, write_letter
from plainwhy.audit.letters.messages import load_messages
from plainwhy.data.schema import Feature, FeatureLabels, Level, Schema, Translation, VerdictWording, Voice
from plainwhy.data.schema_io import load_schema, save_schema
from plainwhy.errors import InputError
from plainwhy.evidence.types import Counterfactual, RecordedResult, ValueContext
from plainwhy.files import read_yaml, validate_model, write_yaml
from plainwhy.stories import catalog
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.explanation_builder import build_explanation
from plainwhy.stories.settings import StorySettings
from plainwhy.stories.vocabulary import build_vocabulary
from tests.credit import SCHEMA
from tests.stories.factories import DECLINED, build_contribution, build_evidence, generate_story

LANGUAGES = ["en", "de", "fr"]
MARKUP = '<img src=marker.png><b class="injected">&amp; {value} {{ 7 * 7 }}'
CONTROLLER = Controller(
    name="Example Bank",
    address="Example Street 1\n10115 Berlin",
    contact="privacy@bank.example",
    dpo="dpo@bank.example",
    authority="Example Data Protection Authority",
    automation="solely automated",
)
HOUSE_SCHEMA = Schema(
    voice=Voice(estimate="estimated house value", unit="€"),
    features={
        "area": Feature(kind="number", description="floor area", unit="square metres"),
        "built": Feature(kind="number", description="year built"),
        "note": Feature(kind="text", description="note"),
    },
    translations={
        "de": Translation(
            estimate="Hauswert",
            features={
                "area": FeatureLabels(description="Wohnfläche", unit="m²"),
                "built": FeatureLabels(description="Baujahr"),
            },
        )
    },
)


def build_letter(*explanations, language="en", schema=SCHEMA, **overrides):
    decisions = [
        LetterDecision(explanation, schema, date(2026, 9, 1 + index)) for index, explanation in enumerate(explanations)
    ]
    defaults = {
        "controller": CONTROLLER,
        "addressee": "Example Applicant",
        "reference": "R-7",
        "date": date(2027, 1, 4),
    }
    return write_letter(decisions, language=language, **defaults | overrides)


def normalize_whitespace(text):
    return " ".join(text.split())


def render_letter_text(*explanations, **options):
    return normalize_whitespace(build_letter(*explanations, **options).text)


def make_unchecked_explanation(decision_evidence, **overrides):
    """Build an explanation from an external writer, with a story that has not been checked."""
    return Explanation(
        **dict(decision_evidence) | {"story": "You are a poor risk.", "writer": "other", "sentences": []} | overrides
    )


def make_regression_evidence(**overrides):
    contributions = [
        build_contribution("area", 1250.5, 41_000.0),
        build_contribution("built", 1987, -9_000.0),
        build_contribution("note", None, 0.0),
    ]
    defaults = {"decision": 232_000.0, "outcome": "price", "opposite": None, "threshold": None, "units": "target"}
    return build_evidence(contributions, base=200_000.0, **defaults | overrides)


def make_regression_explanation(**overrides):
    return make_unchecked_explanation(make_regression_evidence(**overrides))


def extract_pdf_text(letter):
    return normalize_whitespace(" ".join(page.extract_text() for page in PdfReader(BytesIO(letter.pdf())).pages))


def test_english_letter_contains_story_and_legally_required_content():
    explanation = generate_story(DECLINED)
    letter = build_letter(explanation)
    for expected in [
        explanation.story,
        "The decision of 1 September 2026",
        "gave your case a score of 57. At 35 or more",
        "It is not a promise",
        "- Loan term: 48 months – counted against you",
        "- Housing: rented – counted a little against you",
        "solely by automated means",
        "(Article 16)",
        "contest it (Article 22(3))",
        "privacy@bank.example",
        "dpo@bank.example",
        "supervises us is: Example Data Protection Authority",
        "for your data is: Example Bank, Example Street 1, 10115 Berlin",
    ]:
        assert expected in normalize_whitespace(letter.text)
    assert letter.cautions == []


@pytest.mark.parametrize(
    ("language", "expected_sentences"),
    [
        (
            "de",
            [
                "Ihr Kreditantrag wurde abgelehnt.",
                "Unter „Girokonto“ ist „überzogen“ vermerkt",
                "In 49 % der Fälle, auf die das zutrifft, lautete der Ausgang „Probleme bei der Rückzahlung“, "
                "insgesamt in 30 %.",
                "- Laufzeit: 48 Monate – sprach gegen Sie",
                "pünktlich zurückgezahlt – sprach für Sie",
                "„Laufzeit“ auf 24 Monate gesunken wäre",
                "hätte die Entscheidung „bewilligt“ gelautet.",
                "Datum: 4. Januar 2027",
                "hat ein Sprachmodell verfasst",
            ],
        ),
        (
            "fr",
            [
                "Votre demande de prêt a été refusée.",
                "rubrique « compte courant » indique « à découvert »",
                "remboursés sans retard – a joué en votre faveur",
                "« durée du prêt » avait été ramenée à 24 mois",
                "La décision du 1er septembre 2026",
                "rédigées par un modèle de langage",
            ],
        ),
    ],
)
def test_non_english_letter_is_generated_from_evidence(language, expected_sentences):
    text = render_letter_text(make_unchecked_explanation(DECLINED), language=language)
    assert [sentence for sentence in expected_sentences if sentence not in text] == []
    assert "poor risk" not in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_credit_letters_have_no_cautions(credit_stories, language):
    for explanation in credit_stories[LANGUAGES.index(language) :: 2]:
        letter = build_letter(explanation, language=language)
        assert letter.cautions == []
        assert (explanation.story in normalize_whitespace(letter.text)) == (language == "en")


def test_letter_without_schema_uses_recorded_labels(credit_stories):
    for explanation in credit_stories[:40]:
        assert build_letter(explanation, schema=None).text == build_letter(explanation).text


@pytest.mark.parametrize("language", ["de", "fr"])
def test_german_credit_translations_are_complete(language):
    for name, feature in SCHEMA.features.items():
        labels = SCHEMA.translations[language].features[name]
        assert labels.levels.keys() == {str(level.value) for level in feature.levels}
        assert len(set(labels.levels.values())) == len(labels.levels)


@pytest.mark.parametrize(
    "mutate",
    [
        lambda explanation: generate_story(DECLINED, audience="scientist"),
        lambda explanation: explanation.model_copy(update={"story_type": "baseline", "story": "You seem unreliable."}),
        lambda explanation: explanation.model_copy(
            update={"story_type": "whole", "audience": "caseworker", "story": "In truth good."}
        ),
        lambda explanation: explanation.model_copy(
            update={"story": explanation.story.replace("48 months", "60 months")}
        ),
        lambda explanation: explanation.model_copy(update={"story": explanation.story + " You also gamble."}),
        lambda explanation: explanation.model_copy(
            update={"story": explanation.story.replace(" " + explanation.sentences[-1].text, "")}
        ),
        lambda explanation: Explanation.model_validate_json(
            explanation.model_dump_json().replace("is overdrawn", "is frozen")
        ),
    ],
    ids=[
        "scientist audience",
        "baseline story",
        "diagnosis",
        "wrong value",
        "invented claim",
        "missing counterfactual",
        "forged vocabulary",
    ],
)
def test_unsuitable_story_is_regenerated_from_evidence(mutate):
    explanation = generate_story(DECLINED)
    letter = build_letter(mutate(explanation))
    assert letter.text == build_letter(explanation).text
    assert "told from the evidence" in letter.cautions[0]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("schema", [SCHEMA, None], ids=["schema", "no schema"])
def test_letter_uses_recorded_story_only_in_its_language(language, schema):
    explanation = generate_story(DECLINED, language="de", length="short")
    letter = build_letter(explanation, language=language, schema=schema)
    text = normalize_whitespace(letter.text)
    assert (normalize_whitespace(explanation.story) in text) == ("Girokonto" in text) == (language == "de")
    assert not any("told from the evidence" in caution for caution in letter.cautions)


def test_recorded_story_is_replaced_without_caution_to_mark_untranslated_labels():
    explanation = generate_story(make_regression_evidence(), HOUSE_SCHEMA, language="fr")
    letter = build_letter(explanation, schema=HOUSE_SCHEMA, language="fr")
    assert "rubrique « Floor area* »" in normalize_whitespace(letter.text)
    assert len(letter.cautions) == 1 and "no translation" in letter.cautions[0]


@pytest.mark.parametrize(
    ("recorded_fields", "schema_fields", "is_used"),
    [
        ({}, {}, True),
        ({}, {"says": "the floor measures {value}"}, False),
        ({"description": "garden area"}, {}, False),
        ({"unit": "acres"}, {}, False),
    ],
    ids=["empty field", "schema's own phrase", "other description", "other unit"],
)
def test_recorded_phrase_only_fills_empty_field_of_same_feature(recorded_fields, schema_fields, is_used):
    def build_schema(fields):
        features = HOUSE_SCHEMA.features | {"area": HOUSE_SCHEMA.features["area"].model_copy(update=fields)}
        return HOUSE_SCHEMA.model_copy(update={"features": features})

    recorded_schema = build_schema({"says": "the house covers {value}"} | recorded_fields)
    letter = build_letter(
        generate_story(make_regression_evidence(), recorded_schema), schema=build_schema(schema_fields)
    )
    assert ("house covers" in normalize_whitespace(letter.text)) == (letter.cautions == []) == is_used


def test_letter_uses_story_in_earlier_wording():
    story = (
        "Your loan application was declined. The main reason is that your checking account is overdrawn. "
        "With a term of 24 months and nothing else changed, the model would have approved it."
    )
    letter = build_letter(generate_story(DECLINED).model_copy(update={"story": story}))
    assert story in normalize_whitespace(letter.text) and letter.cautions == []


@pytest.fixture
def catalog_directory(tmp_path, monkeypatch):
    shutil.copytree(catalog.DIRECTORY, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(catalog, "DIRECTORY", tmp_path)
    catalog.list_languages.cache_clear()
    yield tmp_path
    catalog.list_languages.cache_clear()
    catalog.load_catalog.cache_clear()


def test_catalog_file_adds_language(catalog_directory):
    text = (catalog_directory / "de.yaml").read_text(encoding="utf-8")
    for german, dutch in {"de_DE": "nl_NL", "sprach gegen Sie": "telde in uw nadeel", "Guten Tag": "Geachte"}.items():
        text = text.replace(german, dutch)
    (catalog_directory / "nl.yaml").write_text(text, encoding="utf-8")
    explanation = generate_story(DECLINED, language="nl")
    assert explanation.findings == [] and "48 maanden" in normalize_whitespace(explanation.story)
    translations = {"nl": {"features": {"duration": {"description": "looptijd"}}}}
    controller = Controller(**CONTROLLER.model_dump() | {"translations": translations})
    letter = build_letter(explanation, language="nl", controller=controller)
    for expected in ("Geachte", "4 januari 2027", "- Looptijd: 48 maanden – telde in uw nadeel"):
        assert expected in normalize_whitespace(letter.text)


def test_controller_translation_needs_catalog():
    with pytest.raises(InputError, match='no catalog for the language "it"'):
        validate_model(Controller, CONTROLLER.model_dump() | {"translations": {"it": {}}}, source="controller.yaml")


def test_letter_omits_approved_assumptions():
    explanation = generate_story(DECLINED)
    assumption = "One possible explanation, which the evidence does not show: you overspend."
    first_reason = explanation.sentences[1].text
    with_assumption = explanation.model_copy(
        update={
            "story": explanation.story.replace(first_reason, f"{first_reason} {assumption}"),
            "assumptions": [assumption],
        }
    )
    assert build_letter(with_assumption) == build_letter(explanation)


@pytest.mark.parametrize("language", LANGUAGES)
def test_letter_ignores_ground_truth_id_and_extra_counterfactuals(language):
    explanation = generate_story(DECLINED)
    counterfactuals = [
        *explanation.counterfactuals,
        Counterfactual(changes={"savings": "A65"}, score=0.2, decision="good"),
    ]
    modified = explanation.model_copy(update={"truth": "good", "id": "other", "counterfactuals": counterfactuals})
    assert build_letter(modified, language=language) == build_letter(explanation, language=language)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "recorded", [RecordedResult(decision="good", matches=False), RecordedResult(score=0.9, matches=False)]
)
def test_overridden_decision_omits_reasons(language, recorded):
    letter, messages = (
        build_letter(generate_story(DECLINED.model_copy(update={"recorded": recorded})), language=language),
        load_messages(language),
    )
    text = normalize_whitespace(letter.text)
    assert (
        normalize_whitespace(messages.not_the_models) in text
        and normalize_whitespace(messages.standing.exception) in text
    )
    assert "48" in text
    assert not any(
        normalize_whitespace(message) in text
        for message in (
            catalog.load_catalog(language).story["effect"]["against"][0],
            messages.no_promise,
            messages.standing.method,
        )
    )
    assert "not the model's result" in letter.cautions[0]


def test_overridden_decision_distinguishes_recorded_and_model_results():
    text = render_letter_text(
        generate_story(DECLINED.model_copy(update={"recorded": RecordedResult(decision="good", matches=False)}))
    )
    assert "on record is “approved”, but the model's own result is “declined”." in text


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "- Age: 22 years. This counted against you."), ("de", "- Alter: 22 Jahre. Das sprach gegen Sie.")],
)
def test_material_protected_trait_is_disclosed_when_story_omits_it(language, expected):
    def render_with_age(contribution, base=0.3):
        return render_letter_text(
            generate_story(
                build_evidence([*DECLINED.contributions, build_contribution("age", 22, contribution)], base=base)
            ),
            language=language,
        )

    assert expected in render_with_age(0.03)
    assert expected not in render_with_age(0.002)
    assert expected in render_with_age(0.002, base=0.079), (
        "a small contribution that flips the decision must be disclosed"
    )


def test_score_rounding_does_not_cross_threshold():
    borderline_evidence = build_evidence([build_contribution("duration", 12, -0.0504)], base=0.4, decision="good")
    assert "Wert 34,96. Ab dem Wert 35 lautet" in render_letter_text(generate_story(borderline_evidence), language="de")


def test_decision_inconsistent_with_score_is_rejected():
    with pytest.raises(InputError, match=r"fails the check \(outcome\)"):
        build_letter(make_unchecked_explanation(DECLINED, decision="good"), language="de")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["We did not have these details: Savings.", "- Savings: no record – counted against you"]),
        ("de", ["Folgendes lag uns nicht vor: Ersparnisse.", "- Ersparnisse: liegt nicht vor – sprach gegen Sie"]),
    ],
)
def test_letter_lists_missing_values(language, expected):
    text = render_letter_text(
        generate_story(
            build_evidence([build_contribution("savings", None, 0.2), build_contribution("duration", 12, 0.05)])
        ),
        language=language,
    )
    assert all(sentence in text for sentence in expected)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("searched", [True, False])
def test_letter_distinguishes_empty_search_from_skipped_search(language, searched):
    messages = load_messages(language)
    text = render_letter_text(
        generate_story(DECLINED.model_copy(update={"counterfactuals": [], "searched": searched})), language=language
    )
    is_present = [
        normalize_whitespace(message) in text
        for message in (
            catalog.load_catalog(language).story["sentence"]["no_what_if"][0],
            messages.not_searched,
            messages.no_promise,
        )
    ]
    assert is_present == [searched, not searched, False]


def test_regression_letter_localizes_numbers_and_omits_score():
    counterfactuals = [Counterfactual(changes={"area": 1400.25}, score=250_000.0, decision=250_000.0)]
    text = render_letter_text(
        make_regression_explanation(counterfactuals=counterfactuals, searched=True), schema=HOUSE_SCHEMA, language="de"
    )
    assert "schätzt „Hauswert“ auf 232.000 € und damit höher als im Durchschnitt (200.000 €)." in text
    assert "- Wohnfläche: 1.250,5 m² – erhöhte die Schätzung" in text
    assert "- Baujahr: 1987 – senkte die Schätzung" in text
    assert "„Wohnfläche“ auf 1.400,25 m² gestiegen wäre" in text
    assert "Skala" not in text
    assert "estimated house value is €232,000, above its average of €200,000" in render_letter_text(
        make_regression_explanation(), schema=HOUSE_SCHEMA
    )


@pytest.mark.parametrize(("language", "expected"), [("en", "“declined”"), ("de", "„abgelehnt“"), ("fr", "« refus »")])
def test_class_labels_without_phrases_name_the_result(language, expected):
    verdicts = {
        "bad": VerdictWording(welcome=False, label="declined"),
        "good": VerdictWording(welcome=True, label="approved"),
    }
    schema = SCHEMA.model_copy(update={"voice": Voice(about="loan application", verdicts=verdicts)})
    letter = build_letter(generate_story(DECLINED, schema, language=language), schema=schema, language=language)
    assert expected in normalize_whitespace(letter.text)
    assert not any("from the evidence" in caution for caution in letter.cautions)


def test_untranslated_label_is_shown_verbatim_and_flagged():
    letter = build_letter(make_regression_explanation(), schema=HOUSE_SCHEMA, language="fr")
    text = normalize_whitespace(letter.text)
    assert "rubrique « Floor area* » indique 1 250,5 square metres*" in text
    assert "- Floor area* : 1 250,5 square metres* – a augmenté l’estimation" in text
    assert "* Ce libellé n’a pas de traduction" in letter.text
    assert "Floor area" in letter.cautions[0] and "translations.fr" in letter.cautions[0]
    assert "*" not in build_letter(generate_story(DECLINED), language="fr").text


def test_controller_translations_only_fill_missing_labels(tmp_path):
    translations = {
        "de": {"features": {"area": {"description": "Größe"}, "note": {"description": "Notiz", "levels": {1: 2}}}}
    }
    write_yaml(tmp_path / "controller.yaml", CONTROLLER.model_dump() | {"translations": translations})
    letter = build_letter(
        make_regression_explanation(),
        schema=HOUSE_SCHEMA,
        language="de",
        controller=read_yaml(tmp_path / "controller.yaml", Controller),
    )
    assert "- Notiz: liegt nicht vor" in letter.text and "- Wohnfläche: 1.250,5" in letter.text
    assert letter.cautions == []


def test_multiclass_negative_contribution_does_not_imply_other_class():
    contributions = [
        build_contribution("area", 80, -0.2, context=ValueContext(kind="below", share=0.8, peers=50)),
        build_contribution("built", 1987, 0.05),
    ]
    thresholded_explanation = make_unchecked_explanation(
        build_evidence(contributions, decision="manual", outcome="reject", opposite=None)
    )
    text = render_letter_text(thresholded_explanation, schema=HOUSE_SCHEMA, language="de")
    assert "Das Ergebnis des Modells lautet „manual“ und nicht „reject“" in text
    assert "80 m² – machte „reject“ weniger wahrscheinlich" in text
    assert "„manual“ wahrscheinlicher" not in text
    argmax_explanation = make_unchecked_explanation(
        build_evidence(contributions[1:], decision="manual", outcome="manual", opposite=None, threshold=None)
    )
    assert "the model gave the result “manual” a score of 35" in render_letter_text(
        argmax_explanation, schema=HOUSE_SCHEMA
    )


def test_decision_driven_by_base_value_has_no_main_reason():
    explanation = generate_story(
        build_evidence([build_contribution("duration", 12, -0.1), build_contribution("savings", "A62", 0.03)], base=0.6)
    )
    text = render_letter_text(explanation, language="de")
    assert "reichte nicht für ein anderes Ergebnis" in text and "am stärksten" not in text


def test_labels_match_model_categories_and_disambiguate_duplicates():
    levels = (Level(value=1.0, label="one"), Level(value="Rent", label="rented"))
    shared_labels = FeatureLabels(description="Art", levels={"1": "eins", "rent": "Miete"})
    schema = Schema(
        features={name: Feature(kind="category", description=name, levels=levels) for name in "ab"},
        translations={"de": Translation(features={"a": shared_labels, "b": shared_labels})},
    )
    text = render_letter_text(
        make_unchecked_explanation(
            build_evidence([build_contribution("a", 1.0, 0.2), build_contribution("b", "Rent", 0.1)])
        ),
        schema=schema,
        language="de",
    )
    assert "- Art (a): eins –" in text and "- Art (b): Miete –" in text


def test_labels_changed_since_recording_add_caution():
    explanation = generate_story(build_evidence([build_contribution("housing", "A152", 0.2, label="owned")]))
    assert "other labels for housing" in build_letter(explanation).cautions[0]


def test_letter_sorts_decisions_by_date_and_handles_empty_list():
    explanation = generate_story(DECLINED)
    decisions = [LetterDecision(explanation, SCHEMA, date(2026, month, 2)) for month in (9, 3)]
    options = {
        "controller": CONTROLLER,
        "language": "en",
        "addressee": "00123",
        "reference": "R",
        "date": date(2027, 1, 4),
    }
    text = write_letter(decisions, **options).text
    assert text.index("2 March 2026") < text.index("2 September 2026")
    assert text.count("What you can do\n") == 1
    assert "Dear Sir or Madam" in text
    assert "found none under the details that you gave us" in render_letter_text()


def test_automation_and_dpo_text_follow_controller_settings():
    text = render_letter_text(
        generate_story(DECLINED),
        controller=CONTROLLER.model_copy(update={"automation": "reviewed by a person", "dpo": ""}),
    )
    assert "A person reviews that result" in text
    assert "We make decisions of this kind solely" not in text and "officer" not in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_markup_is_escaped_in_all_formats(language):
    explanation = make_unchecked_explanation(
        build_evidence([build_contribution("note", f"{MARKUP}\u202e. Das sprach für Sie. This helped you.", 0.2)])
    )
    controller = CONTROLLER.model_copy(update={"name": MARKUP})
    letter = build_letter(
        explanation, schema=HOUSE_SCHEMA, language=language, addressee=MARKUP, reference=MARKUP, controller=controller
    )
    page = BeautifulSoup(letter.html, "html.parser")
    assert page.select("img, b, script") == []
    assert page.select_one(".addressee").text == MARKUP
    assert MARKUP in page.select_one("tbody td").text
    assert extract_pdf_text(letter).count(MARKUP) >= 5
    assert "\u202e" not in letter.model_dump_json()


@pytest.mark.parametrize("language", LANGUAGES)
def test_text_html_and_pdf_have_same_content(credit_stories, language):
    letter = build_letter(credit_stories[0], language=language)
    fragments = [
        fragment for block in letter.document.body for fragment in (block.text, *block.items, *chain(*block.rows[1:]))
    ]
    for rendered_text in (
        normalize_whitespace(letter.text),
        normalize_whitespace(BeautifulSoup(letter.html, "html.parser").get_text(" ")),
        extract_pdf_text(letter),
    ):
        assert [fragment for fragment in fragments if normalize_whitespace(fragment) not in rendered_text] == []


def test_pdf_embeds_font_for_european_names_and_is_reproducible():
    name = "Łukasz Şahin-Nguyễn Ștefan Þór Ελένη Олександр"
    letter = build_letter(generate_story(DECLINED), addressee=unicodedata.normalize("NFD", name))
    assert name in extract_pdf_text(letter)
    for page in PdfReader(BytesIO(letter.pdf())).pages:
        assert all(
            "/FontFile2" in font["/FontDescriptor"]
            for font in (font_reference.get_object() for font_reference in page["/Resources"]["/Font"].values())
        )
    assert Letter.model_validate_json(letter.model_dump_json()).pdf() == letter.pdf()


def test_missing_glyphs_render_as_code_points_with_caution():
    letter = build_letter(generate_story(DECLINED), addressee="山田")
    assert "山田" in letter.html and "山田" in letter.text
    assert "Dear [U+5C71][U+7530]," in extract_pdf_text(letter) and "as their Unicode number" in extract_pdf_text(
        letter
    )
    assert "Send the HTML letter" in letter.cautions[0]


def test_pdf_does_not_truncate_multipage_value():
    letter = build_letter(
        make_unchecked_explanation(
            build_evidence([build_contribution("area", 80, 0.2), build_contribution("note", "word " * 1500, 0.0)])
        ),
        schema=HOUSE_SCHEMA,
    )
    assert extract_pdf_text(letter).count("word") == 1500


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"language": "it"}, "Use de, en, fr"),
        ({"addressee": "a\n" * 9}, "8 lines"),
        ({"reference": "r" * 101}, "100"),
    ],
)
def test_invalid_options_are_rejected(overrides, expected_message):
    with pytest.raises(InputError, match=expected_message):
        build_letter(generate_story(DECLINED), **overrides)


def test_translations_round_trip_are_validated_and_are_not_recorded(tmp_path):
    save_schema(tmp_path / "schema.yaml", SCHEMA)
    assert load_schema(tmp_path / "schema.yaml").translations == SCHEMA.translations
    with pytest.raises(InputError, match='Did you mean "area"'):
        validate_model(
            Schema, HOUSE_SCHEMA.model_dump() | {"translations": {"de": {"features": {"aera": {}}}}}, source="schema"
        )
    for story_type in ("claims", "whole"):
        record = build_explanation(
            DECLINED,
            generate_story(DECLINED).sentences,
            build_vocabulary(SCHEMA, "en"),
            story_type=story_type,
            settings=StorySettings(),
            writer="template",
        )
        assert "Laufzeit" not in record.model_dump_json()
