from pathlib import Path

import pytest

from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.schema import Schema
from plainwhy.data.schema_io import load_schema, mark_immutable, reconcile_schema, save_schema
from plainwhy.errors import InputError
from tests.data.factories import LOAN_SCHEMA, make_category_feature, make_number_feature


def load_schema_from_text(directory, text):
    (directory / "schema.yaml").write_text(text)
    return load_schema(directory / "schema.yaml")


def get_level_reprs(feature):
    return [repr(level.value) for level in feature.levels]


def test_schema_round_trips_through_yaml(tmp_path):
    mixed_type_feature = make_category_feature(
        "yes", "007", "1", 2, 2.5, 1e-7, 1e22, True, "true", "null", "1e3", "", " a", "2027-01-04", "=", "<<"
    )
    for schema in (
        Schema(features={"on": mixed_type_feature, "2024": make_number_feature(step=0.5)}),
        load_schema(Path(__file__).parents[2] / "schema.yaml"),
    ):
        save_schema(tmp_path / "schema.yaml", schema)
        assert load_schema(tmp_path / "schema.yaml").model_dump_json() == schema.model_dump_json()
    assert "change: any" not in (tmp_path / "schema.yaml").read_text()


def test_load_schema_does_not_coerce_ambiguous_yaml_scalars(tmp_path):
    schema = load_schema_from_text(
        tmp_path,
        """
        voice: {verdicts: {1: {says: a, would: b, welcome: no}}}
        features:
          on:
            kind: category
            description: 2024
            levels: [{value: yes, label: no}, {value: 010}, {value: 1:30}, {value: null}, {value: 3}, {value: true}]
        """,
    )
    assert get_level_reprs(schema.features["on"]) == ["'yes'", "'010'", "'1:30'", "'null'", "3", "True"]
    assert (schema.features["on"].levels[0].label, schema.voice.verdicts["1"].welcome) == ("no", False)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("{a: {kind: category, description: a, levels: [{value: 1}, {value: 1.0}]}}", "more than once"),
        ("{a: {kind: number, description: a}, a: {kind: number, description: b}}", "given twice"),
        ("{a: {kind: number, description: a, formula: b * 2}}", "not a feature"),
        ("{a: {kind: number, description: a, step: .inf}}", "step: Input should be a finite number"),
        ("{a: {kind: number, description: a, chnage: never}}", "chnage"),
        ("{}", "no features"),
        ("{a", "not valid YAML"),
    ],
)
def test_load_schema_rejects_invalid_schema(tmp_path, features, message):
    with pytest.raises(InputError, match=f"schema.yaml.*{message}"):
        load_schema_from_text(tmp_path, f"features: {features}")


def test_named_features_are_marked_immutable():
    assert [feature.change for feature in mark_immutable(LOAN_SCHEMA, [" Rate"]).features.values()] == [
        "any",
        "never",
        "any",
    ]
    with pytest.raises(InputError, match='Did you mean "housing"'):
        mark_immutable(LOAN_SCHEMA, ["housng"])


def test_reconcile_uses_model_column_order_and_level_types():
    schema = Schema(
        features={
            "a": make_category_feature("1", 2.0),
            "b": make_category_feature("yes", "no"),
            "c": make_category_feature(7),
            "d": make_category_feature("3"),
        }
    )
    hints = [
        ColumnHint("d", "number"),
        ColumnHint("c", "category", ("007",)),
        ColumnHint("b", "category", (False, True)),
        ColumnHint("a", "category", (1, 2, 3)),
    ]
    features = reconcile_schema(schema, hints).features
    assert [get_level_reprs(feature) for feature in features.values()] == [
        ["3"],
        ["'007'"],
        ["True", "False"],
        ["1", "2"],
    ]


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"homes": make_category_feature("own")}, 'reads "home", which the schema lacks'),
        (
            {"home": make_category_feature("own"), "pets": make_number_feature()},
            '"pets", which the model does not read',
        ),
        ({"home": make_category_feature("rentt")}, 'never seen. Did you mean "rent"'),
        ({"home": make_category_feature("own", "Own")}, "more than once"),
        ({"home": make_category_feature("own", ordered=True)}, "its position in the order"),
        ({"home": make_number_feature()}, "kind: category"),
    ],
)
def test_reconcile_rejects_schema_incompatible_with_model(features, message):
    with pytest.raises(InputError, match=message):
        reconcile_schema(Schema(features=features), [ColumnHint("home", "category", ("own", "rent"))])
