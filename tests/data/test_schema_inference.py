import numpy as np
import pandas as pd
import pytest

from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.column_names import describe_column, is_protected_name
from plainwhy.data.formulas import recompute_derived
from plainwhy.data.schema_inference import infer_schema
from plainwhy.data.schema_io import reconcile_schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import validate_rows
from tests.data.factories import to_records, write_loans_csv


def infer_schema_from_columns(directory, columns, **options):
    return infer_schema(read_table(write_loans_csv(directory, pd.DataFrame(columns).to_csv())), **options)


def get_level_values(feature):
    return [level.value for level in feature.levels]


def test_infer_schema_detects_kinds_without_hints(tmp_path):
    columns = {
        "flag": [0, 1, 1, 0, 0, 0],
        "insured": ["TRUE", "false", "", "true", "true", "true"],
        "zip": ["01067", "80331"] * 3,
        "cover": ["None", "NA", "rent", "Rent", "rent", ""],
        "rooms": ["1", "2", "?", "3", "2", "1"],
        "y": range(6),
    }
    features = infer_schema_from_columns(tmp_path, columns, exclude=["Y"]).features
    assert list(features) == ["flag", "insured", "zip", "cover", "rooms"]
    flag = features["flag"]
    assert (flag.kind, flag.integer, flag.minimum, flag.maximum, flag.step) == ("number", True, 0, 1, 1)
    assert [get_level_values(features[name]) for name in ("insured", "zip", "cover")] == [
        [False, True],
        ["01067", "80331"],
        ["NA", "None", "rent"],
    ]
    assert features["rooms"].kind == "number"


def test_hints_determine_feature_order_and_levels(tmp_path):
    hints = [
        ColumnHint("b", "category", ("007", "7")),
        ColumnHint("a", "category", (1, 2, 3)),
        ColumnHint("c", "category"),
    ]
    table = read_table(write_loans_csv(tmp_path, "a,b,c,d\n1,007,5,x\n2,007,4,x\n"))
    schema = infer_schema(table, hints=hints)
    assert {name: get_level_values(feature) for name, feature in schema.features.items()} == {
        "b": ["007", "7"],
        "a": [1, 2, 3],
        "c": [4, 5],
    }
    assert to_records(validate_rows(table, schema, hints=hints))[0] == ["007", 1, 5]
    assert reconcile_schema(schema, hints) == schema


def test_infer_schema_preserves_dataframe_dtypes():
    frame = pd.DataFrame(
        {"size": pd.Categorical(["S", "L"] * 2, ["S", "M", "L"], ordered=True), "code": list("1212"), "ok": [True] * 4}
    )
    features = infer_schema(read_table(frame.rename_axis("person"))).features
    assert [get_level_values(feature) for feature in features.values()] == [["S", "M", "L"], ["1", "2"], [False, True]]
    assert features["size"].ordered


def test_infer_schema_ignores_levels_in_ragged_rows(tmp_path):
    table = read_table(write_loans_csv(tmp_path, "note,housing\nx,own\nx,own\nask for,Ann,own\n"))
    assert get_level_values(infer_schema(table).features["housing"]) == ["own"]


@pytest.mark.parametrize("use_hints", [False, True])
def test_inferred_schema_excludes_ids_free_text_and_exact_extremes(tmp_path, use_hints):
    columns = {
        "ref": [f"secret{index}" for index in range(60)],
        "contact": ["secret@example.org", "secret@example.com"] * 30,
        "remark": [f"a secret of number {index}" for index in range(4)] + ["fine"] * 56,
        "customer_id": range(987_001, 987_061),
        "income": np.linspace(12_345.67, 98_765.43, 60),
    }
    hints = [ColumnHint(name, "category", tuple(dict.fromkeys(columns[name]))) for name in list(columns)[:4]]
    hints = [*hints, ColumnHint("income", "number")] if use_hints else []
    schema = infer_schema_from_columns(tmp_path, columns, hints=hints)
    assert "secret" not in schema.model_dump_json()
    assert "987" not in schema.model_dump_json()
    assert [feature.change for feature in schema.features.values()] == ["never"] * 4 + ["any"]
    assert (schema.features["income"].minimum, schema.features["income"].maximum) == (10_000, 100_000)
    first_record = to_records(validate_rows(read_table(tmp_path / "loans.csv"), schema, hints=hints))[0]
    assert (first_record[0], first_record[3]) == ("secret0", 987_001)


@pytest.mark.parametrize(
    ("values", "expected_bounds"),
    [([4, 72], (4, 75)), ([-124.35, -114.31], (-125, -114)), ([0.013, 0.97], (0.01, 1)), ([0, 0], (0, 1))],
)
def test_inferred_bounds_are_rounded_outward(tmp_path, values, expected_bounds):
    feature = infer_schema_from_columns(tmp_path, {"x": values}).features["x"]
    assert (feature.minimum, feature.maximum) == expected_bounds


@pytest.mark.parametrize(
    ("name", "expected_description"),
    [
        ("loan_amount", "loan amount"),
        ("debtToIncome", "debt to income"),
        ("LOAN-TERM", "loan term"),
        ("currentLTVRatio", "current LTV ratio"),
        ("dti", "DTI"),
        ("AGE", "age"),
        ("3", "column 3"),
    ],
)
def test_description_is_derived_from_column_name(name, expected_description):
    assert describe_column(name) == expected_description


def test_is_protected_matches_whole_words():
    protected_names = (
        "age AGE applicantAge age_at_loan_start car_owner_age date_of_birth DAYS_BIRTH sex_male CODE_GENDER "
    )
    protected_names += (
        "foreign_worker personal_status native-country alter famges gastarb sexe leeftijd Nationalité âge"
    )
    unprotected_names = (
        "mortgage average wage housing_median_age HouseAge age_of_account essex trace alternative man_hours"
    )
    assert [name for name in protected_names.split() if not is_protected_name(name)] == []
    assert [name for name in unprotected_names.split() if is_protected_name(name)] == []
    assert is_protected_name("attribute9", ["male single", "female"])


def make_loan_frame():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "amount": rng.integers(250, 20_000, 200),
            "term": rng.integers(4, 72, 200),
            "net pay": rng.uniform(900, 9000, 200).round(2),
            "fee": rng.uniform(0.01, 0.09, 200).round(3),
            "debts": rng.integers(0, 5000, 200),
        }
    )


@pytest.mark.parametrize(
    ("name", "compute_column", "expected_formula"),
    [
        ("x", lambda df: df["amount"] / df["term"], "amount / term"),
        ("x", lambda df: (df["amount"] / df["term"]).astype("float32"), "amount / term"),
        ("x", lambda df: (df["amount"] / df["term"]).round(2), "round(amount / term, 2)"),
        ("x", lambda df: (df["amount"] / df["term"]).round(), "round(amount / term)"),
        ("x", lambda df: (100 * df["debts"] / df["net pay"]).round(1), "round(100 * debts / `net pay`, 1)"),
        ("x", lambda df: df["amount"] / df["net pay"] / 12, "amount / `net pay` / 12"),
        ("x", lambda df: df["amount"] * df["fee"], "amount * fee"),
        ("x", lambda df: (df["amount"] * df["fee"]).round(2), "round(amount * fee, 2)"),
        ("x", lambda df: df["term"] * 12, "term * 12"),
        ("total", lambda df: df["amount"] + df["debts"], "amount + debts"),
        ("diff", lambda df: df["amount"] - df["debts"], "amount - debts"),
    ],
)
def test_formula_is_detected_when_derived_column_precedes_inputs(name, compute_column, expected_formula):
    frame = make_loan_frame()
    frame.loc[3, "debts"] = np.nan
    frame.insert(0, name, compute_column(frame))
    table = read_table(frame)
    schema = infer_schema(table)
    assert {name: feature.formula for name, feature in schema.features.items() if feature.formula} == {
        name: expected_formula
    }
    np.testing.assert_allclose(
        recompute_derived(schema, validate_rows(table, schema).frame)[name], frame[name], rtol=1e-6
    )


def test_shared_ratio_inputs_are_not_marked_derived():
    frame = make_loan_frame().eval("a = amount / term\nb = debts / term\nc = debts / amount")
    features = infer_schema(read_table(frame)).features
    assert {name for name, feature in features.items() if feature.formula} == {"a", "b", "c"}


def test_age_is_never_marked_derived():
    frame = make_loan_frame().eval("age = term + debts")
    features = infer_schema(read_table(frame)).features
    assert not features["age"].formula
    assert features["debts"].formula == "age - term"


def test_formula_detection_ignores_coincidental_and_approximate_matches():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(np.hstack([rng.poisson(0.3, (200, 25)), rng.integers(1, 6, (200, 25))])).join(
        make_loan_frame()
    )
    frame["nearly"] = frame["amount"] / frame["term"]
    frame.loc[150, "nearly"] += 1
    frame["copy"] = frame["amount"]
    features = infer_schema(read_table(frame)).features
    assert {name: feature.formula for name, feature in features.items() if feature.formula} == {"copy": "amount"}
