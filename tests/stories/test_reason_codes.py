import numpy as np
import pandas as pd
from scipy.special import expit

from plainwhy import Explainer

COLUMNS = ["arrears", "defaults", "inquiries", "debt", "cards", "limit", "savings"]
OPTIONS = {"classes": ["good", "bad"], "outcome": "bad", "writer": "template"}
BACKGROUND = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 7)), columns=COLUMNS)
ROW = pd.DataFrame([[7, 6, 5, 4, 3, 2, -9]], columns=COLUMNS)


def predict(rows):
    return expit(rows.sum(axis=1) / 20)


def test_reason_codes_are_four_largest_distinct_reasons_for_decision():
    explainer = Explainer(predict, BACKGROUND, **OPTIONS)
    assert "reason_codes" not in explainer.explain(ROW).explanations[0].model_dump()
    codes = {"arrears": "A1", "defaults": "A1", "debt": "D4", "cards": "C5", "limit": "L6", "savings": "S7"}
    features = {
        name: feature.model_copy(update={"reason_code": codes.get(name, "")})
        for name, feature in explainer.schema.features.items()
    }
    schema = explainer.schema.model_copy(update={"features": features})
    (explanation,) = Explainer(predict, BACKGROUND, schema=schema, **OPTIONS).explain(ROW).explanations
    assert explanation.reason_codes == ["A1", "inquiries", "D4", "C5"]
