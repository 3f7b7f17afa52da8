"""Factories of synthetic explanations for the gate and report tests."""

from plainwhy.evidence.types import Contribution, Counterfactual
from plainwhy.gates import GateSettings, run_gate
from plainwhy.gates.story_metrics import compute_story_metrics
from plainwhy.stories.explanation import Attempt, Explanation, Sentence

CONTRIBUTIONS = [
    Contribution(feature="duration", description="loan term", value=48, label="48 months", contribution=0.3),
    Contribution(feature="savings", description="savings", value=None, contribution=0.15),
    Contribution(feature="history", description="credit history", value="A34", label="all repaid", contribution=-0.05),
]


def make_reason(text="The main reason is your loan term of 48 months.", source="llm", **overrides):
    return Sentence(**{"text": text, "role": "reason", "features": ["duration"], "source": source} | overrides)


def make_explanation(id="1", sentences=None, **overrides):
    sentences = sentences or [
        Sentence(text="Your loan was declined.", role="decision", source="template"),
        make_reason(),
        make_reason("Your good record helped you.", role="counterweight", features=["history"]),
        make_reason("With a term of 24 months, it would have passed.", "template", role="counterfactual"),
    ]
    fields = {
        "id": id,
        "decision": "bad",
        "outcome": "bad",
        "opposite": "good",
        "score": 0.7,
        "threshold": 0.5,
        "units": "probability",
        "base": 0.3,
        "output": 0.7,
        "method": "exact",
        "contributions": CONTRIBUTIONS,
        "counterfactuals": [Counterfactual(changes={"duration": 24}, score=0.4, decision="good")],
        "searched": True,
        "story": " ".join(sentence.text for sentence in sentences),
        "writer": "local:small",
        "sentences": sentences,
    }
    return Explanation(**fields).model_copy(update=overrides)


def make_scored_explanation(id, score, **overrides):
    """Return an explanation whose base makes its contributions add up to `score`."""
    total = sum(item.contribution for item in overrides.get("contributions", CONTRIBUTIONS))
    return make_explanation(id, score=score, output=score, base=score - total, **overrides)


def make_attempts(**result_counts):
    return [
        Attempt(request=f"{result}{index}", result=result)
        for result, count in result_counts.items()
        for index in range(count)
    ]


def evaluate_gate(explanations, **overrides):
    options = {
        "attempts": make_attempts(passed=10),
        "set_aside": [],
        "llm_expected": True,
        "settings": GateSettings(max_failed_check_rate=0.25, min_llm_share=0.9),
        "stories_sha256": "",
    }
    options |= overrides
    drafted_ids = {attempt.request for attempt in options["attempts"]}
    return run_gate((compute_story_metrics(item, drafted_ids=drafted_ids) for item in explanations), **options)
