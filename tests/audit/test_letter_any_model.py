"""Every decision must produce a letter: verification must have no false positives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy import Explainer
from plainwhy.data.schema import Feature, Schema
from plainwhy.evidence.types import Counterfactual
from tests.audit.test_letter import LANGUAGES, build_letter, make_unchecked_explanation, normalize_whitespace
from tests.stories.factories import build_contribution, build_evidence

NUMBERS = st.one_of(st.integers(-(10**15), 10**15), st.floats(-1e18, 1e18).filter(lambda x: x == 0 or abs(x) > 1e-30))
CONTRIBUTIONS = st.sampled_from([0.0, 1e-12, 0.001, -0.001, 0.05, -0.05, 0.12, -0.12])


@pytest.mark.parametrize(
    ("estimator", "classes", "rule"),
    [
        (LogisticRegression(), [0, 1], {"outcome": 1, "threshold": 0.4}),
        (LogisticRegression(), ["accept", "refer", "reject"], {}),
        (LogisticRegression(), ["accept", "refer", "reject"], {"outcome": "reject", "threshold": 0.3}),
        (Ridge(), None, {}),
    ],
)
def test_letter_supports_custom_model_with_inferred_schema(estimator, classes, rule):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"income": rng.normal(3000, 900, 300).round(2), "debt": rng.exponential(2, 300)})
    rows = rows.assign(gender=rng.choice(["female", "male"], 300))
    risk = rows.debt - rows.income / 900 + (rows.gender == "male") + rng.normal(0, 1, 300)
    rows.loc[::7, "income"] = np.nan
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["income", "debt"]), (OneHotEncoder(), ["gender"])
    )
    model = make_pipeline(encoder, estimator).fit(
        rows, pd.qcut(risk, len(classes), labels=classes) if classes else risk
    )
    explainer = Explainer(model, rows, writer="template", **rule)
    explanations = explainer.explain(rows[:15]).explanations
    assert len(explanations) == 15
    for explanation in explanations:
        for schema in (explainer.schema, None):
            english_letter, *translated_letters = (
                build_letter(explanation, language=language, schema=schema) for language in LANGUAGES
            )
            assert (
                normalize_whitespace(explanation.story) in normalize_whitespace(english_letter.text)
                and english_letter.cautions == []
            )
            assert all("Income" in translated_letter.cautions[0] for translated_letter in translated_letters)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    language=st.sampled_from(LANGUAGES),
    unit=st.sampled_from(["", "%", "€", "$", "DM", "months", "1,000 km", "m²"]),
    description=st.text(min_size=1, max_size=12).filter(str.strip),
    old_value=NUMBERS,
    new_value=NUMBERS,
    note_value=st.one_of(st.none(), st.booleans(), st.text(max_size=80)),
    contributions=st.tuples(CONTRIBUTIONS, CONTRIBUTIONS),
    threshold=st.one_of(st.sampled_from([0.3, 0.35, 1 / 3]), st.floats(0.01, 0.99)),
)
def test_letter_supports_arbitrary_values(
    language, unit, description, old_value, new_value, note_value, contributions, threshold
):
    features = {
        "a": Feature(kind="number", description=description, unit=unit),
        "b": Feature(kind="text", description="note"),
    }
    decision_evidence = build_evidence(
        [build_contribution("a", old_value, contributions[0]), build_contribution("b", note_value, contributions[1])],
        threshold=threshold,
    )
    decision, opposite = ("bad", "good") if decision_evidence.score >= threshold else ("good", "bad")
    counterfactuals = [Counterfactual(changes={"a": new_value}, score=0.5, decision=opposite)]
    letter = build_letter(
        make_unchecked_explanation(decision_evidence, decision=decision, counterfactuals=counterfactuals),
        language=language,
        schema=Schema(features=features),
    )
    (table,) = (block.rows for block in letter.document.body if block.kind == "table")
    assert len(table) == 3 and "poor risk" not in letter.text
