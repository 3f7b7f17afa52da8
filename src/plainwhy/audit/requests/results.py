"""The results that a decision can have: its model's classes, which of them are adverse, and a reviewer's choice."""

import math
import re
from collections.abc import Sequence

from plainwhy.audit.decisions import SNAPSHOT_SAVED, get_snapshot_id
from plainwhy.audit.letters.types import get_final_result
from plainwhy.audit.store import Store
from plainwhy.audit.types import StoredDecision
from plainwhy.errors import ConfigError


def list_classes(store: Store, decision: StoredDecision) -> list[str]:
    """Return the model's classes from its snapshot, or else those that the explanation names."""
    explanation = decision.explanation
    with store.trail.begin_read() as transaction:
        snapshot = transaction.find_latest_event(SNAPSHOT_SAVED, get_snapshot_id(explanation.provenance))
    if snapshot:
        return snapshot.details["settings"]["classes"]
    verdicts = explanation.vocabulary.voice.verdicts if explanation.vocabulary else {}
    opposite = None if explanation.opposite == f"not {explanation.outcome}" else explanation.opposite
    return list(dict.fromkeys(filter(None, [str(explanation.decision), explanation.outcome, opposite, *verdicts])))


def resolve_new_result(store: Store, decision: StoredDecision, result: str | float | None) -> str | float:
    """Validate the result that a review overturns `decision` to. The default is the other of two classes."""
    explanation = decision.explanation
    old_result = get_final_result(explanation)
    if explanation.units == "target":
        try:
            estimate = float(math.nan if result is None else result)
        except ValueError:
            estimate = math.nan
        # "250.000" is a quarter of a million in a German letter.
        is_ambiguous = isinstance(result, str) and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", result.strip())
        if not math.isfinite(estimate) or is_ambiguous or estimate == old_result:
            raise ConfigError("Overturning an estimate needs a different one. Give it as a number without separators.")
        return estimate
    choices = [label for label in list_classes(store, decision) if label != old_result]
    if result is None and len(choices) == 1:
        return choices[0]
    if (label := str(result).strip()) not in choices or result is None:
        raise ConfigError(f'Overturning "{old_result}" needs a different result. Choose one of: {", ".join(choices)}.')
    return label


def is_adverse(store: Store, decision: StoredDecision, adverse: Sequence[str]) -> bool:
    """Return whether the result is in `adverse` or, if that is empty, is not welcome according to the schema."""
    explanation = decision.explanation
    result = get_final_result(explanation)
    if explanation.units == "target":
        from plainwhy.models.adapters.sklearn import AnomalyAdapter

        # An anomaly detector flags the scores above its normal range. No other estimate has a threshold.
        return explanation.outcome == AnomalyAdapter.score_name and float(result) > AnomalyAdapter.normal_range[1]
    if adverse:
        return result in adverse
    schema = store.get_schema(decision) or explanation.vocabulary
    verdicts = schema.voice.verdicts if schema else {}
    if not verdicts:
        raise ConfigError(
            f"The schema of decision {decision.number} does not say which result is adverse. Name the adverse "
            f"results, such as {explanation.outcome}."
        )
    if verdict := verdicts.get(str(result)):
        return not verdict.welcome
    return all(verdict.welcome for verdict in verdicts.values())
