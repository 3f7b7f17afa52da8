"""The eleven properties and their metrics."""

from typing import Literal, NamedTuple

StudyRole = Literal["explainer", "translator"]


class MetricDefinition(NamedTuple):
    label: str
    from_paper: bool = False  # uses the paper's definition; the others are more robust alternatives
    bounds: tuple[float, float] | None = None  # None if unbounded


class PropertyDefinition(NamedTuple):
    title: str
    question: str
    metrics: dict[str, MetricDefinition]
    applies_to_translator: bool = True  # False if stories make no statement of this kind


_UNIT_RANGE, _SIGNED_RANGE = (0.0, 1.0), (-1.0, 1.0)
_PAPER_COSINE = {"paper_cosine": MetricDefinition("Cosine, as in the paper", True, _SIGNED_RANGE)}
_OVERLAP = {"overlap": MetricDefinition("Overlap of features", bounds=_UNIT_RANGE)}
_WEIGHT_METRICS = {
    "sign_agreement": MetricDefinition("Sign agreement", bounds=_UNIT_RANGE),
    "rank_correlation": MetricDefinition("Rank correlation", bounds=_SIGNED_RANGE),
    "overlap": MetricDefinition("Overlap of the top three", bounds=_UNIT_RANGE),
}
_REPEAT_METRICS = (
    _PAPER_COSINE
    | _OVERLAP
    # beyond_habit: the overlap within a row minus its mean overlap with other rows
    | {"beyond_habit": MetricDefinition("Overlap beyond that of other rows", bounds=_SIGNED_RANGE)}
)

PROPERTIES = {
    "accuracy": PropertyDefinition(
        "Accuracy",
        "Does it predict the true outcome?",
        {
            "accuracy": MetricDefinition("Accuracy", True, _UNIT_RANGE),
            "balanced_accuracy": MetricDefinition("Balanced accuracy", bounds=_UNIT_RANGE),
            "agreement": MetricDefinition("Agreement with the model", bounds=_UNIT_RANGE),
            "rmse": MetricDefinition("RMSE, lower is better", True),
            "rank_correlation": MetricDefinition("Rank correlation with the model", bounds=_SIGNED_RANGE),
        },
        applies_to_translator=False,
    ),
    "selectivity": PropertyDefinition(
        "Selectivity", "Does it name the features that DiCE changes?", _PAPER_COSINE | _OVERLAP
    ),
    "fidelity": PropertyDefinition(
        "Fidelity",
        "Does it know the linear model's coefficients?",
        _PAPER_COSINE | _WEIGHT_METRICS,
        applies_to_translator=False,
    ),
    "completeness": PropertyDefinition(
        "Completeness",
        "Do its contributions match SHAP's?",
        _PAPER_COSINE
        | {"cosine": MetricDefinition("Cosine with signed values", bounds=_SIGNED_RANGE)}
        | _WEIGHT_METRICS
        | {"conveyed": MetricDefinition("Reasons conveyed at the first attempt", bounds=_UNIT_RANGE)},
    ),
    "contrastness": PropertyDefinition(
        "Contrastness",
        "Do its counterfactuals flip the decision, or raise the estimate by 20% to 40%?",
        {
            "flipped": MetricDefinition("Decisions flipped", True, _UNIT_RANGE),
            "mean_change": MetricDefinition("Mean change, aiming at 0.2 to 0.4", True),
            "on_target": MetricDefinition("Changes of 20% to 40%", bounds=_UNIT_RANGE),
            "changes": MetricDefinition("Features changed"),
        },
    ),
    "certainty": PropertyDefinition(
        "Certainty",
        "Do its probabilities match the model's?",
        {
            "rmse": MetricDefinition("RMSE, lower is better", True, _UNIT_RANGE),
            "rank_correlation": MetricDefinition("Rank correlation with the model", bounds=_SIGNED_RANGE),
        },
        applies_to_translator=False,
    ),
    "importance": PropertyDefinition(
        "Degree of importance", "Do its weights match LIME's?", _PAPER_COSINE | _WEIGHT_METRICS
    ),
    "consistency": PropertyDefinition(
        "Consistency", "Does it name the same features for different models?", _REPEAT_METRICS
    ),
    "stability": PropertyDefinition(
        "Stability", "Does it name the same features when it is asked again?", _REPEAT_METRICS
    ),
    "robustness": PropertyDefinition(
        "Robustness",
        "How often is its first answer malformed? Lower is better.",
        {
            "row_error_rate": MetricDefinition("Rows missing or extra", True, _UNIT_RANGE),
            "column_error_rate": MetricDefinition(
                "Wrong columns, or wording that failed the fact check", True, _UNIT_RANGE
            ),
            "invalid_rate": MetricDefinition("Invalid outputs", True, _UNIT_RANGE),
        },
    ),
    "comprehensibility": PropertyDefinition(
        "Comprehensibility",
        "How hard is its text to read? Lower is easier, except for Flesch. It says nothing of truth.",
        {
            "flesch_kincaid": MetricDefinition("Flesch-Kincaid", True),
            "flesch": MetricDefinition("Flesch", True),
            "dale_chall": MetricDefinition("Dale-Chall", True),
            "ari": MetricDefinition("ARI", True),
            "linsear_write": MetricDefinition("Linsear Write", True),
            "spache": MetricDefinition("Spache", True),
        },
    ),
}

METRICS = {
    f"{name}.{key}": metric for name, definition in PROPERTIES.items() for key, metric in definition.metrics.items()
}
