"""The expectations that CFstories must meet before release."""

from collections.abc import Sequence

from plainwhy.gates.results import GateMetrics, GateVerdict
from plainwhy.gates.suites import Rule, Suite, each_at_most, has_rows, mean_at_most, run_suites
from plainwhy.images.checker import check_image_story
from plainwhy.images.settings import ImageGateSettings
from plainwhy.images.types import PictureExplanation, SkippedImage

_FIX_WRITER = "Repair the prompt or choose another writer."


def run_image_gate(
    explanations: Sequence[PictureExplanation],
    skipped: Sequence[SkippedImage],
    settings: ImageGateSettings,
    *,
    stories_sha256: str,
) -> GateVerdict:
    import pandas as pd

    results_before_repair = [explanation.first_try for explanation in explanations if explanation.first_try]
    attempt_table = pd.DataFrame(
        {
            "unusable": [int(result not in ("passed", "failed_check")) for result in results_before_repair],
            "failed_check": [int(result == "failed_check") for result in results_before_repair],
        }
    )
    limits = (
        ("unusable", "Guesses that could not be used", settings.max_unusable_rate),
        ("failed_check", "Guesses that failed the check", settings.max_failed_check_rate),
    )
    writer_rules = [
        Rule(f"{key}_rate", name, mean_at_most(key, limit), _FIX_WRITER, bool(results_before_repair))
        for key, name, limit in limits
    ]
    # Check again, since the stories may have been edited after their findings were stored.
    story_table = pd.DataFrame({"findings": [len(check_image_story(explanation)) for explanation in explanations]})
    story_rules = [
        Rule("count", "Stories", has_rows(), "Give at least one photograph that can be explained."),
        Rule(
            "findings",
            "Stories that failed the fact check",
            each_at_most("findings", 0),
            "Run the stories stage again.",
        ),
    ]
    skipped_table = pd.DataFrame(
        {"skipped": [int(item.cause == "unusable") for item in skipped] + [0] * len(explanations)}
    )
    check = mean_at_most("skipped", settings.max_skipped_share)
    skipped_rule = Rule("set_aside_share", "Photographs skipped", check, "Fix the files that the report lists.")
    results = run_suites(
        [
            Suite("The writer, before repair", attempt_table, writer_rules),
            Suite("The stories", story_table, story_rules),
            Suite("The photographs", skipped_table, [skipped_rule]),
        ]
    )
    measurements = {result.key: result.figure for result in results} | {"attempts": len(results_before_repair)}
    metrics = GateMetrics.model_validate(dict.fromkeys(GateMetrics.model_fields) | measurements)
    return GateVerdict(stories_sha256=stories_sha256, results=results, figures=metrics)
