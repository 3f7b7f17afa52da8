"""Planned stories, by name, for the rewrites in rewrites.yaml."""

from functools import cache

from plainwhy.evidence.types import Counterfactual, ValueContext
from tests.credit import DICTIONARY_SCHEMA
from tests.stories.factories import DECLINED, build_contribution, build_evidence, generate_story

_CLOSE = build_evidence(
    [
        build_contribution(
            "duration", 48, 0.12, context=ValueContext(kind="above", share=0.93, peers=80, trend=1, pattern="follows")
        ),
        build_contribution("savings", None, 0.07),
        build_contribution("amount", 9000, 0.04, context=ValueContext(kind="above", share=0.95, peers=50)),
        build_contribution("housing", "A152", -0.1),
    ],
    base=0.25,
    counterfactuals=[Counterfactual(changes={"amount": 6000}, score=0.3, decision="good")],
)
_APPROVED = build_evidence(
    [
        build_contribution("checking_account", "A14", -0.12),
        build_contribution("savings", "A64", -0.11),
        build_contribution("duration", 9, -0.07, context=ValueContext(kind="below", share=0.8, peers=80)),
        build_contribution("amount", 5000, 0.03),
    ],
    base=0.33,
    decision="good",
    searched=True,
)


@cache
def get_planned_story(name):
    if name == "declined":
        return generate_story(DECLINED)
    return generate_story({"close": _CLOSE, "approved": _APPROVED}[name], DICTIONARY_SCHEMA)
