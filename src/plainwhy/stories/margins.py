"""The thresholds behind a story's qualitative claims. The planner and the reader both apply them to the evidence."""

import math
from typing import Literal

from plainwhy.data.schema import Voice
from plainwhy.evidence.types import Contribution, Evidence, ValueContext
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.checker.verifier import select_by_sign

# Distances from the threshold in log-odds, so that they suit a threshold of 0.02 as well as one of 0.5.
CLOSE_MARGIN, CLEAR_MARGIN = 0.25, 1.5
EQUAL_RATIO = 0.85  # of the smaller contribution to the larger
UNUSUAL_SHARE = 0.9  # of the background, on one side of a value


def get_side(record: Evidence | CheckInput) -> Literal[-1, 1]:
    """Return the sign of the contributions that support the result."""
    if record.units == "target":
        return 1 if sum(item.contribution for item in record.contributions) >= 0 else -1
    return 1 if str(record.decision) == str(record.outcome) else -1


def is_supported(record: Evidence | CheckInput) -> bool:
    """Return False if the contributions net against the decision, so that the base value decided it."""
    return record.units == "target" or get_side(record) * sum(item.contribution for item in record.contributions) > 0


def is_binary(record: Evidence | CheckInput) -> bool:
    return record.opposite is not None and record.opposite != f"not {record.outcome}"


def get_outcome_welcome(record: Evidence | CheckInput, voice: Voice) -> bool | None:
    """Return whether a higher score is good news, or None if that depends on which other class loses by it."""
    verdicts, outcome = voice.verdicts, str(record.outcome)
    others = {verdict.welcome for name, verdict in verdicts.items() if name != outcome}
    if outcome not in verdicts:
        return not others.pop() if is_binary(record) and len(others) == 1 else None
    welcome = verdicts[outcome].welcome
    return welcome if is_binary(record) or (len(verdicts) > 2 and others == {not welcome}) else None


def _get_threshold(record: Evidence | CheckInput) -> float | None:
    return 0.5 if record.threshold is None and is_binary(record) else record.threshold


def _compute_logit(probability: float) -> float:
    return math.log(max(probability, 1e-300) / max(1 - probability, 1e-300))


def is_almost_enough(counterweight: Contribution, record: Evidence | CheckInput) -> bool:
    """Return whether the decision was close, and would have changed had `counterweight` been half as large again."""
    score, threshold = record.score or 0, _get_threshold(record) or 0
    gap = _compute_logit(score) - _compute_logit(threshold) if record.units == "log-odds" else score - threshold
    return get_closeness(record) == "close" and abs(gap) <= abs(counterweight.contribution) / 2


def is_near_baseline(record: Evidence | CheckInput) -> bool:
    """Return whether an estimate equals the baseline to the four digits stated, or within the sampling error."""
    noise, base = math.hypot(*(item.noise for item in record.contributions)), record.base or 0
    return abs((record.output or 0) - base) <= max(noise, 1e-3 * abs(base))


def get_closeness(record: Evidence | CheckInput) -> Literal["close", "clear"] | None:
    threshold = _get_threshold(record)
    # The score says nothing about how near a third class came.
    if (
        not (is_binary(record) or record.decision == record.outcome)
        or record.score is None
        or threshold is None
        or not 0 < threshold < 1
    ):
        return None
    margin = abs(_compute_logit(record.score) - _compute_logit(threshold))
    return "close" if margin < CLOSE_MARGIN else "clear" if margin > CLEAR_MARGIN else None


def are_about_equal(first: Contribution, second: Contribution) -> bool:
    smaller, larger = sorted((abs(first.contribution), abs(second.contribution)))
    return smaller >= EQUAL_RATIO * larger


def is_unusual(context: ValueContext) -> bool:
    return context.share >= UNUSUAL_SHARE


def is_outweighed_by_rest(reasons: list[Contribution], record: Evidence | CheckInput) -> bool:
    """Return whether the supporting contributions other than `reasons` add up to more than they do."""
    names = {item.feature for item in reasons}
    rest = [item for item in select_by_sign(record.contributions, get_side(record)) if item.feature not in names]
    rest_total = sum(abs(item.contribution) - item.noise for item in rest)
    return len(rest) > 2 and rest_total > sum(abs(item.contribution) + item.noise for item in reasons)
