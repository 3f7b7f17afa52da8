"""The names that alerts use. The writer and the checker share this data, and no formatting code."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from plainwhy.data.schema import FeatureValue


@dataclass(frozen=True)
class AlertVocabulary:
    names: Mapping[str, str] = field(default_factory=dict)  # by feature
    units: Mapping[str, str] = field(default_factory=dict)  # by feature
    value_labels: Mapping[tuple[str, FeatureValue], str] = field(default_factory=dict)  # by feature and value
    nominal_features: frozenset[str] = frozenset()  # their numbers are codes, without an order
    class_labels: Mapping[str, str] = field(default_factory=dict)
    adverse_classes: tuple[str, ...] = ()
    estimate_unit: str = ""
