"""Studies with chosen scores."""

from plainwhy.study.gate import run_study_gate
from plainwhy.study.settings import StudyGate
from plainwhy.study.types import FormatErrorCounts, MetricScore, RoleScores, Trial

PASSING_SCORES = RoleScores(
    faults=FormatErrorCounts(asked=20, returned=19, rows=1),
    scores={
        "all": {
            "completeness.overlap": MetricScore(value=0.8, valid=4, asked=4),
            "stability.overlap": MetricScore(value=None, valid=0, asked=4),
        }
    },
)
NO_REPLY_SCORES = RoleScores(faults=FormatErrorCounts(asked=20, rows=20))


def evaluate_study(explainer, translator, /, *, candidate=NO_REPLY_SCORES, **gate):
    def build_trials(*role_scores):
        return {
            "own": Trial(
                spec="local:x",
                roles=dict(zip(("explainer", "translator"), role_scores, strict=True)),
                phrasebook_sha256="1",
            )
        }

    return run_study_gate(
        {},
        {"writer": build_trials(explainer, translator), "other": build_trials(candidate, candidate)},
        StudyGate(**gate),
    )
