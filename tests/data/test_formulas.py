import numpy as np
import pandas as pd
import pytest

from plainwhy.data.formulas import get_formula_inputs, quote_column, recompute_derived
from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import InputError


def make_formula_schema(**formulas):
    return Schema(
        features={name: Feature(kind="number", description=name, formula=formula) for name, formula in formulas.items()}
    )


def test_recompute_derived_computes_chained_formulas_in_order_without_mutating_input():
    schema = make_formula_schema(
        payment_to_income="round(100 * monthly / pay, 1)", monthly="amount / term", amount="", term="", pay=""
    )
    frame = pd.DataFrame(
        {"payment_to_income": 0.0, "monthly": 0.0, "amount": [1200.0, 5, np.nan], "term": [12.0, 0, 3], "pay": 300.0}
    )
    derived = recompute_derived(schema, frame)
    np.testing.assert_array_equal(derived["monthly"], [100, np.nan, np.nan])
    np.testing.assert_array_equal(derived["payment_to_income"], [33.3, np.nan, np.nan])
    assert frame["monthly"].tolist() == [0, 0, 0]


def test_recompute_derived_rounds_integer_features():
    integer_feature = Feature(kind="number", description="third", formula="a / 3", integer=True)
    schema = Schema(features={**make_formula_schema(a="").features, "third": integer_feature})
    assert recompute_derived(schema, pd.DataFrame({"a": [5.0], "third": [0.0]}))["third"].tolist() == [2]


@pytest.mark.parametrize("name", ["class", "loan amount", "a-b", "2024", "µ", "round", "a`b", "column1", "e5", "a.b"])
def test_formula_supports_any_quoted_column_name(name):
    formula = f"-{quote_column(name)} * 1e2 + max(x, {quote_column(name)})"
    assert get_formula_inputs(formula) == (name, "x")
    frame = pd.DataFrame({name: [2.0], "x": [5.0], "y": [0.0]})
    assert recompute_derived(make_formula_schema(**{name: "", "x": "", "y": formula}), frame)["y"].tolist() == [-195]


@pytest.mark.parametrize(
    "formula",
    [
        "open(a)",
        "a.real",
        "a[0]",
        "a if a else a",
        "'a'",
        "a +",
        "a b",
        "round(a, a)",
        "round(a, 999)",
        "a % 2",
        "1 + 2",
        "-" * 499 + "(",
        "a+" * 400 + "a",
    ],
)
def test_formula_parser_rejects_invalid_or_unsupported_expressions(formula):
    with pytest.raises(InputError, match="formula"):
        get_formula_inputs(formula)


def test_overflowing_power_evaluates_to_nan():
    frame = pd.DataFrame({"a": [1.0], "b": [0.0]})
    assert recompute_derived(make_formula_schema(a="", b="a * 9 ** 9 ** 9"), frame)["b"].isna().all()


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"a": "b + 1", "b": "a - 1"}, "Circular"),
        ({"a": "a * 2"}, "Circular"),
        ({"term": "", "b": "terms"}, 'mean "term"'),
    ],
)
def test_recompute_derived_rejects_cycles_and_unknown_names(formulas, message):
    with pytest.raises(InputError, match=message):
        recompute_derived(make_formula_schema(**formulas), pd.DataFrame())
