"""The words of a validation for features, values, classes and scores, as the model's stories have them."""

import re

from plainwhy.data.formatting import CURRENCY_SYMBOLS, format_value
from plainwhy.data.noun_phrases import unquote_description
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.governance.validation.intervals import Estimate
from plainwhy.models.predictor import Predictor
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.values import ValueRenderer
from plainwhy.stories.vocabulary import build_vocabulary


def format_share(share: float) -> str:
    """Return a whole percentage, but never 0% or 100% for a share between them."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def format_share_interval(share: Estimate) -> str:
    """Return whole percentages, or add a decimal if those would be equal or exclude `share.value`."""
    low, high = round(100 * share.low), round(100 * share.high)
    decimals = 0 if low < high and low <= 100 * share.value <= high else 1
    return f"{100 * share.low:.{decimals}f}–{100 * share.high:.{decimals}f}%"


class FeatureWording:
    def __init__(self, schema: Schema) -> None:
        vocabulary = build_vocabulary(schema, SOURCE_LANGUAGE)
        self._renderer = ValueRenderer(vocabulary, SOURCE_LANGUAGE, "caseworker")
        self._features, self.voice = vocabulary.features, vocabulary.voice

    def describe_feature(self, name: str) -> str:
        description = self._features[name].description if name in self._features else name
        return unquote_description(description)

    def format_value(self, name: str, value: FeatureValue | None) -> str:
        label = format_value(self._features[name], value)
        has_tenths = self._features[name].unit in CURRENCY_SYMBOLS and re.search(r"\d\.\d$", label)
        return f"{label}0" if has_tenths else self._renderer.address_audience(label)


class Wording(FeatureWording):
    def __init__(self, predictor: Predictor) -> None:
        super().__init__(predictor.schema)
        self._classes = predictor.classes

    def format_estimate(self, number: float) -> str:
        return self._renderer.render_estimate(number)

    def get_class_label(self, class_index: int) -> str:
        return self._renderer.get_class_label(self._classes[class_index])

    def describe_observed(self, class_index: int, target: str) -> str:
        """Return what the class means in the column `target`. A verdict's label would name the decision instead."""
        name = self._classes[class_index]
        verdict = self.voice.verdicts.get(name)
        return (verdict and verdict.observed) or self.voice.outcomes.get(name) or f"{target}: {name}"
