"""The declarations of the tabular stages. Runners and generated files are derived from them.

Input and output keys are the ports of released Kubeflow components, so they are fixed.
"""

from plainwhy.models.locations import REGISTRY_URI
from plainwhy.stages.artifacts import (
    BACKGROUND,
    ERASED,
    EVIDENCE,
    FINAL_SCHEMA,
    GENERATION_STATS,
    METRICS,
    MODEL,
    PAGE,
    PHRASE_PROMPTS,
    PHRASEBOOK,
    QUALITY,
    RELEASED,
    REVIEW,
    ROWS,
    SCHEMA,
    SET_ASIDE,
    STORIES,
    STORIES_USAGE,
    STORY_PROMPTS,
    VERDICT,
    WORDING_USAGE,
)
from plainwhy.stages.params import ModelParams
from plainwhy.stages.types import Artifact, Sharding, Stage

TRAINING_STAGES = (
    Stage(
        name="prepare",
        summary="Name German Credit's columns, and split it.",
        function="german_credit.prepare_tables",
        inputs={"source": Artifact("${prepare.source}", "dataset"), "schema": SCHEMA, "erased": ERASED},
        outputs={"background": BACKGROUND, "rows": ROWS},
        params=("prepare.test_share", "prepare.seed", "columns.target", "columns.id"),
    ),
    Stage(
        name="train",
        summary="Tune a random forest pipeline by randomized cross-validated search.",
        function="german_credit.train_model",
        inputs={"background": BACKGROUND, "schema": SCHEMA},
        outputs={"model": MODEL},
        params=("train", "columns.target"),
    ),
)

EXPLANATION_STAGES = (
    Stage(
        name="evidence",
        summary="Score each row, and find its contributions and counterfactuals.",
        function="evidence.build_evidence",
        inputs={"model": MODEL, "background": BACKGROUND, "rows": ROWS, "schema": SCHEMA, "erased": ERASED},
        outputs={"evidence": EVIDENCE, "set_aside": SET_ASIDE, "quality": QUALITY, "final_schema": FINAL_SCHEMA},
        params=("columns", "decision", "model.trust_pickle", "attributions", "counterfactuals"),
        sharding=Sharding(
            over="rows",
            prepare="shards.score_rows",
            function="shards.build_shard_evidence",
            merge={"evidence": "shards.merge_lines", "set_aside": "shards.merge_lines"},
        ),
    ),
    Stage(
        name="wording",
        summary="Have the LLM draft a phrase for each feature, level and outcome, and check it.",
        function="stories.write_phrasebook",
        inputs={"schema": FINAL_SCHEMA, **PHRASE_PROMPTS},
        outputs={"phrasebook": PHRASEBOOK, "tally": WORDING_USAGE},
        params=("writer", "stories", "data.personal"),
    ),
    Stage(
        name="stories",
        summary="Compose each story, and read it back against its evidence.",
        function="stories.write_stories",
        inputs={
            "evidence": EVIDENCE,
            "schema": FINAL_SCHEMA,
            "phrasebook": PHRASEBOOK,
            "review": REVIEW,
            **STORY_PROMPTS,
        },
        outputs={"out": STORIES, "telling": GENERATION_STATS, "tally": STORIES_USAGE},
        params=("writer", "stories", "data.personal"),
        sharding=Sharding(
            over="evidence",
            function="stories.write_stories",
            merge={
                "out": "shards.merge_lines",
                "telling": "shards.merge_stats",
                "tally": "shards.merge_usage",
            },
        ),
    ),
    Stage(
        name="gate",
        summary="Judge the writer and the stories with Great Expectations.",
        function="release.validate_stories",
        inputs={"stories": STORIES, "telling": GENERATION_STATS, "set_aside": SET_ASIDE},
        outputs={"verdict": VERDICT},
        params=("gate", "writer.spec"),
    ),
)

REPORT = Stage(
    name="report",
    summary="Write the report, even if the gate failed.",
    function="release.write_report_files",
    inputs={
        "stories": STORIES,
        "verdict": VERDICT,
        "quality": QUALITY,
        "schema": FINAL_SCHEMA,
        "set_aside": SET_ASIDE,
        "telling": GENERATION_STATS,
        "wording_tally": WORDING_USAGE,
        "stories_tally": STORIES_USAGE,
    },
    outputs={
        "page": PAGE,
        "metrics": METRICS,
        "importance": Artifact(
            "reports/plots/importance.csv",
            "plot",
            axes=("bar_horizontal_sorted", "mean_abs_contribution", "feature"),
        ),
        "scores": Artifact("reports/plots/scores.csv", "plot", axes=("linear", "score", "rows")),
    },
    params=("title", "data.personal"),
)
PUBLISH = Stage(
    name="publish",
    summary="Release the stories, if they are the ones that passed the gate.",
    function="release.publish_stories",
    # The page is an input so that it is written before a failed gate stops the run.
    inputs={"stories": STORIES, "verdict": VERDICT, "page": PAGE},
    outputs={"out": RELEASED},
    enforces_gate=True,
    tracks_all_params=True,
)


RECORD = Stage(
    name="record",
    summary="Record the released explanations, and what their replay needs, in the audit store.",
    function="record.record_released",
    inputs={
        "stories": RELEASED,
        "verdict": VERDICT,
        "model": MODEL,
        "background": BACKGROUND,
        "schema": SCHEMA,
        "erased": ERASED,
    },
    outputs={"receipt": Artifact("build/receipt.json")},
    params=("record", "columns", "decision", "model.trust_pickle"),
    stores=("record.store",),
    # An experiment records nothing, so DVC must not take its run as the recording of the same stories.
    always_changed=True,
)


# DVC cannot see a remote model change, so these always run. Each writes a file that changes only with the model.
_DOWNLOAD = Stage(
    name="download",
    summary="Download the model that the MLflow URI refers to now.",
    function="remote_model.download_model",
    inputs={},
    outputs={"model": MODEL},
    params=("model.uri",),
    always_changed=True,
)
_PROBE = Stage(
    name="probe",
    summary="Score the background at the scoring URL, to detect a change of model.",
    function="remote_model.probe_endpoint",
    inputs={"background": BACKGROUND, "schema": SCHEMA, "erased": ERASED},
    outputs={"model": MODEL},
    params=("model.uri", "model.batch_rows", "model.timeout_seconds", "columns", "decision"),
    always_changed=True,
)


def get_remote_model_stages(model: ModelParams) -> tuple[Stage, ...]:
    if model.uri is None:
        return ()
    return (_DOWNLOAD,) if REGISTRY_URI.fullmatch(model.uri) else (_PROBE,)
