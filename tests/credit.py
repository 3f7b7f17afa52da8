"""The German Credit dataset and a small random forest, shared by the end-to-end tests."""

from functools import cache
from pathlib import Path

import pandas as pd

from plainwhy import Explainer
from plainwhy.data.schema import Level, Schema, VerdictWording, Voice
from plainwhy.data.schema_io import load_schema, save_schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import validate_rows
from plainwhy.models.training import TrainSettings, train_forest

REPOSITORY_ROOT = Path(__file__).parents[1]
SCHEMA = load_schema(REPOSITORY_ROOT / "examples/german-credit/schema.yaml")
_PHRASE_FIELDS = {"says", "phrase", "name", "more", "less"}


def remove_phrases(feature):
    levels = tuple(Level(**level.model_dump(exclude=_PHRASE_FIELDS)) for level in feature.levels)
    return feature.model_copy(update=dict.fromkeys(_PHRASE_FIELDS, "") | {"levels": levels})


# Only the words of a data dictionary, and the voice that --about and --class-labels give.
DICTIONARY_SCHEMA = Schema(
    voice=Voice(
        about="loan application",
        verdicts={
            "bad": VerdictWording(label="declined", welcome=False),
            "good": VerdictWording(label="approved", welcome=True),
        },
    ),
    features={name: remove_phrases(feature) for name, feature in SCHEMA.features.items()},
)
SMALL_LLM = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@cache
def load_table():
    frame = pd.read_csv(REPOSITORY_ROOT / "data/german.data", sep=" ", names=[*SCHEMA.features, "risk"])
    return frame.assign(risk=frame.risk.map({1: "good", 2: "bad"}), applicant=[f"{index:05}" for index in range(1000)])


def get_background():
    return load_table()[:800]


def get_rows(row_count):
    return load_table()[800 : 800 + row_count].copy()


@cache
def get_model():
    validated_rows = validate_rows(read_table(get_background()), SCHEMA, extras=["risk"])
    settings = TrainSettings(trees=30, candidates=1, folds=2, space={"max_depth": [6]})
    return train_forest(validated_rows.frame, validated_rows.extras["risk"], SCHEMA, settings)


def build_explainer(**overrides):
    defaults = {"target": "risk", "id": "applicant", "outcome": "bad", "threshold": 0.35, "schema": SCHEMA}
    return Explainer(get_model(), get_background(), **defaults | {"writer": "template"} | overrides)


def write_dictionary_schema(directory):
    """Write `DICTIONARY_SCHEMA`, which leaves phrases for an LLM to draft, and return the flag that names it."""
    save_schema(path := directory / "dictionary-schema.yaml", DICTIONARY_SCHEMA)
    return f"--schema={path}"
