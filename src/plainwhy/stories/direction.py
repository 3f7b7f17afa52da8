"""The direction of a decision, and the effect of the contributions that support or oppose it."""

from dataclasses import dataclass
from typing import Literal

from plainwhy.data.schema import Voice
from plainwhy.evidence.types import Evidence
from plainwhy.stories.margins import get_outcome_welcome, get_side

Effect = Literal["against", "for", "more likely", "less likely", "raised", "lowered"]

_EFFECT_PAIRS: dict[Effect, Effect] = {"against": "for", "more likely": "less likely", "raised": "lowered"}
OPPOSITE_EFFECT = _EFFECT_PAIRS | {second: first for first, second in _EFFECT_PAIRS.items()}


@dataclass(frozen=True)
class DecisionDirection:
    side: Literal[-1, 1]  # the sign of the contributions that support the decision
    supporting: Effect
    result: str = ""  # the class that is made more or less likely

    def get_effect(self, sign: float) -> Effect:
        return self.supporting if sign * self.side > 0 else OPPOSITE_EFFECT[self.supporting]


def get_direction(evidence: Evidence, voice: Voice) -> DecisionDirection:
    side, decision, outcome = get_side(evidence), str(evidence.decision), evidence.outcome
    if evidence.units == "target":
        return DecisionDirection(side, "raised" if side > 0 else "lowered")
    if decision in voice.verdicts and (is_welcome := get_outcome_welcome(evidence, voice)) is not None:
        return DecisionDirection(side, "for" if is_welcome == (side > 0) else "against")
    if decision in (outcome, evidence.opposite):
        return DecisionDirection(side, "more likely", decision)
    # With three or more classes, a contribution against the outcome need not favor the decided class.
    return DecisionDirection(side, "less likely", outcome)
