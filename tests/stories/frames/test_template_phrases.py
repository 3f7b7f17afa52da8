from plainwhy.data.schema import Feature, Level, Schema, VerdictWording, Voice
from plainwhy.stories.frames import build_template_phrases

VOICE = Voice(verdicts={"1": VerdictWording(welcome=False, label="declined")})
LINES = Feature(kind="number", description="number of credit lines")


def build_phrases(voice=VOICE, **features):
    phrases = build_template_phrases(Schema(voice=voice, features=features))
    return {(key.form, key.level): text for key, text in phrases.items()}


def test_number_gets_every_form():
    assert build_phrases(x=LINES) == {
        ("says", None): "you have {value} credit lines",
        ("phrase", None): "{value} credit lines",
        ("high", None): "more credit lines",
        ("low", None): "fewer credit lines",
    }


def test_owner_fields_and_immutable_what_ifs_stay_empty():
    assert build_phrases(x=LINES.model_copy(update={"says": "{value}", "low": "few", "change": "never"})) == {}


def test_undescribed_feature_gets_no_phrase():
    assert build_phrases(number_of_credit_lines=LINES) == {}


def test_wording_shared_by_two_facts_is_withdrawn():
    levels = tuple(Level(value=value) for value in ("rent", "rented", "owned"))
    feature = Feature(kind="category", description="housing", levels=levels)
    assert build_phrases(x=feature) == {("says", "owned"): "you own your home"}


def test_forecast_label_gets_outcome_phrases():
    voice = Voice(verdicts={"1": VerdictWording(welcome=False, label="likely to leave")})
    assert list(build_phrases(voice).values()) == [
        "the model rates you as likely to leave",
        "rated you as likely to leave",
    ]
