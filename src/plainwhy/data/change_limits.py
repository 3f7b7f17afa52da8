"""Infer what advice may ask of a feature, where the schema does not say. The rules read English names and units."""

import re
from dataclasses import dataclass
from typing import Literal

from plainwhy.data.code_lists import UNKNOWN_LABEL
from plainwhy.data.column_names import tokenize_name
from plainwhy.data.schema import Feature, FeatureValue

MAX_WAIT_YEARS = 3
WAIT_COST = 3.0
_UNITS_PER_YEAR = {"year": 1, "yr": 1, "month": 12, "mth": 12, "mo": 12, "week": 52, "day": 365}
_TIME_UNIT = re.compile(rf"\b({'|'.join(_UNITS_PER_YEAR)})s?\b")
_ELAPSED_TIME = re.compile(
    r"\b(since|tenure|seniority|age|oldest|experience|history|employed|employment|emp length|residence|stayed|lived"
    r"|(years|yrs|months|weeks|days|time) (at|in|with|on|as))\b"
)
# A count within a period, or a rate, mentions a unit of time but does not measure elapsed time.
_PERIOD = re.compile(r"\b(per|rate|ratio|in (the )?(last|past)|arrears|overdue|late)\b")
# Running totals and diagnoses.
_IRREVERSIBLE = re.compile(
    r"\b(cumulative|lifetime|to date|so far|total( \w+)? (charge[sd]|paid|spent|billed)|diseases?|diagnos\w+)\b"
)
_DEBT = re.compile(r"\b(debts?|dti|owed?|amount due|outstanding|arrears|overdue|inquiries|delinquen\w+|derogatory)\b")
# A model may favor more of these in its data, but nobody should be advised to borrow more, pay more or gain weight.
_HARMFUL_INCREASE = re.compile(
    r"\b((loan|credit|mortgage|requested) (amount|amnt|amt|size)|amount (of (the |a )?(loan|credit)|requested|borrowed)"
    r"|charges|fees?|bmi|body mass|glucose|blood (pressure|sugar)|(?<!hdl )cholesterol(?! hdl))\b|(^|\| )loan$"
)
# Likewise, nobody should be advised to earn or own less, or to damage their credit score.
_HARMFUL_DECREASE = re.compile(
    r"\b(credit score|fico|income|salary|savings|assets|(property|home) value|value of (\w+ )?(property|home))\b"
)
_RELATIVE = re.compile(r"\b(to|ratio|rate|share|percent\w*|pct|tax(es)?|(of|over) (\w+ )?income)\b")
_REPAYMENT = re.compile(r"\b(paid|repaid|payments?|coverage|since|until|to debt)\b")  # more of these may be better
# Nobody can become a child or undo a habit's past, and nobody should be advised to smoke.
_UNREACHABLE_LEVEL = re.compile(r"^(never \w+ed|child|children|smokes|smoker|current smoker|unemployed)$")
# A third party reports these, so a blank is not the person's omission.
_THIRD_PARTY = re.compile(r"\b(score|rating|fico|bureau|inquiry|inquiries|since|credit lines?)\b")


@dataclass(frozen=True)
class ChangeLimits:
    direction: Literal["any", "up", "down", "never"]
    max_change: float | None  # in the feature's unit, or in levels
    cost: float
    can_supply: bool
    excluded_levels: frozenset[FeatureValue]


def infer_change_limits(name: str, feature: Feature) -> ChangeLimits:
    """Return the limits of advice on `feature`. A `max_change` in the schema turns off the inferred direction too."""
    text = " | ".join(" ".join(tokenize_name(part)) for part in (feature.description, name))
    labels = {level.value: " ".join(tokenize_name(level.label or str(level.value))) for level in feature.levels}
    direction, max_change, cost = feature.change, feature.max_change, 1.0
    if max_change is None and direction in ("any", "up"):
        if feature.kind == "number" and _is_elapsed_time(text, feature.unit):
            unit = _TIME_UNIT.search(f"{feature.unit.casefold()} {text}")
            # Without a unit, the limit assumes years, which errs on the short side.
            direction, max_change, cost = "up", MAX_WAIT_YEARS * _UNITS_PER_YEAR[unit[1] if unit else "year"], WAIT_COST
        elif feature.levels and _is_elapsed_time(f"{text} | {' '.join(labels.values())}", ""):
            # Without an order, no level is known to be the next one, and another may be decades away.
            direction, max_change, cost = ("up", 1, WAIT_COST) if feature.ordered else ("never", None, cost)
        elif direction == "any" and _IRREVERSIBLE.search(text):
            direction = "never"
        elif direction == "any" and feature.kind == "number":
            direction = _infer_direction(text)
    can_supply = not _THIRD_PARTY.search(text) if feature.can_supply is None else feature.can_supply
    excluded_levels = frozenset(
        value for value, label in labels.items() if UNKNOWN_LABEL.search(label) or _UNREACHABLE_LEVEL.search(label)
    )
    return ChangeLimits(
        direction, max_change, feature.cost or cost, can_supply and direction != "never", excluded_levels
    )


def _infer_direction(text: str) -> Literal["any", "up", "down"]:
    if (_DEBT.search(text) and not _REPAYMENT.search(text)) or _HARMFUL_INCREASE.search(text):
        return "down"
    return "up" if _HARMFUL_DECREASE.search(text) and not _RELATIVE.search(text) else "any"


def _is_elapsed_time(text: str, unit: str) -> bool:
    has_time_unit = _TIME_UNIT.match(unit.casefold()) if unit else _TIME_UNIT.search(text)
    is_unitless_duration = not unit and re.search(r"\b(tenure|seniority|age|emp length)\b", text)
    return bool((has_time_unit or is_unitless_duration) and _ELAPSED_TIME.search(text) and not _PERIOD.search(text))
