"""A factory that builds a report from synthetic explanations."""

from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.files import compute_file_sha256, write_jsonl
from plainwhy.report import write_report
from tests.gates.factories import evaluate_gate

QUALITY = ModelQuality(
    model="Forest",
    measured_on="rows",
    count=4,
    scores={"accuracy": 0.75},
    confusion={"bad": {"bad": 2, "good": 1}, "good": {"good": 1}},
)


def build_report(
    output_directory,
    explanations,
    *,
    set_aside=(),
    quality=QUALITY,
    title="Loans",
    schema=None,
    personal=False,
    study=None,
    **gate_options,
):
    stories_path = output_directory / "stories.jsonl"
    write_jsonl(stories_path, explanations)
    verdict = evaluate_gate(
        explanations, stories_sha256=compute_file_sha256(stories_path), set_aside=set_aside, **gate_options
    )
    usage_stats = {"requests": 10, "cost": None}
    write_report(
        output_directory,
        stories=stories_path,
        verdict=verdict,
        quality=quality,
        set_aside=set_aside,
        usage=usage_stats,
        title=title,
        schema=schema,
        personal=personal,
        study=study,
    )
    return output_directory / "index.html"
