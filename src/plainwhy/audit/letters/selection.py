"""The rules for what a letter mentions. The renderer and the verifier both apply them to the evidence."""

from plainwhy.data.formulas import get_formula_inputs, sort_derived_features
from plainwhy.data.schema import Schema
from plainwhy.data.schema_io import is_protected_feature
from plainwhy.evidence.types import Contribution, Evidence
from plainwhy.stories.checker.verifier import get_sign
from plainwhy.stories.plan import MIN_RELATIVE_CONTRIBUTION

MAX_LISTED_ITEMS = 3  # more features or numbers than this are counted instead of listed


def is_slight(item: Contribution, evidence: Evidence) -> bool:
    """Return whether `item` is small relative to the largest contribution, and too small to cross the threshold."""
    max_magnitude = max(abs(contribution.contribution) for contribution in evidence.contributions)
    margin = evidence.score - evidence.threshold if evidence.threshold is not None else None
    crosses_threshold = (
        evidence.units == "probability" and margin is not None and (margin >= 0) != (margin - item.contribution >= 0)
    )
    return abs(item.contribution) < MIN_RELATIVE_CONTRIBUTION * max_magnitude and not crosses_threshold


def find_influential_protected(evidence: Evidence, schema: Schema) -> list[Contribution]:
    candidates = (item for item in evidence.contributions if get_sign(item) and not is_slight(item, evidence))
    return [item for item in candidates if is_protected_feature(item.feature, schema.features[item.feature])]


def list_dependents(name: str, schema: Schema) -> list[str]:
    """Return the features that are derived from `name`, directly or not."""
    names = [name]
    for derived in sort_derived_features(schema):
        if not set(names).isdisjoint(get_formula_inputs(schema.features[derived].formula)):
            names.append(derived)
    return names[1:]
