"""The gate, report and publish stages.

Parameter names are also the ports of released Kubeflow components, so they are fixed: `telling` is the path of the
`GenerationStats`, and each `tally` that of an LLM's `Usage`.
"""

import shutil
from pathlib import Path

from plainwhy.data.schema_io import load_schema
from plainwhy.data.set_aside import SetAsideRow
from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.files import compute_file_sha256, open_atomic, read_json, read_jsonl, write_json
from plainwhy.gates import ExpectationResult, GateSettings, GateVerdict, decide_release, run_gate
from plainwhy.gates.story_metrics import measure_stories
from plainwhy.gates.suites import Rule, Suite, mean_at_most, run_suites
from plainwhy.llm.client import Usage
from plainwhy.report import write_report
from plainwhy.stories.generator import GenerationStats
from plainwhy.study.gate import find_translator_failure
from plainwhy.study.types import Study


def validate_stories(
    *,
    stories: Path,
    telling: Path,
    set_aside: Path,
    verdict: Path,
    gate: GateSettings,
    spec: str,
    drift: Path | None = None,
    validation: Path | None = None,
) -> None:
    """`drift` and `validation` are given with `block_release`. As rules of the gate, they bind every way out."""
    stats = read_json(telling, GenerationStats)
    gate_verdict = run_gate(
        measure_stories(stories, stats.attempts),
        attempts=stats.attempts,
        set_aside=[*read_jsonl(set_aside, SetAsideRow), *stats.withheld],
        llm_expected=spec != "template" and not stats.is_llm_needless,
        settings=gate,
        stories_sha256=compute_file_sha256(stories),
    )
    if drift:
        fix = "See reports/monitor.html. Fix the cause, or change monitor's baseline or limits in params.yaml."
        gate_verdict.results += _require_no_alerts(drift, "monitoring", "drift_alerts", "Drift alerts", fix)
    if validation:
        fix = "See reports/validation.html. Fix the model, or change the limits under validate in params.yaml."
        gate_verdict.results += _require_no_alerts(
            validation, "validation", "validation_alerts", "Validation alerts", fix
        )
    write_json(verdict, gate_verdict)


def _require_no_alerts(report: Path, suite_name: str, key: str, name: str, fix: str) -> list[ExpectationResult]:
    import pandas as pd

    from plainwhy.governance.verdict import Verdict

    table = pd.DataFrame({"alerts": [len(read_json(report, Verdict).alerts)]})
    return run_suites([Suite(suite_name, table, [Rule(key, name, mean_at_most("alerts", 0, unit="count"), fix)])])


def write_report_files(
    *,
    stories: Path,
    verdict: Path,
    quality: Path,
    schema: Path,
    set_aside: Path,
    telling: Path,
    wording_tally: Path,
    stories_tally: Path,
    page: Path,
    title: str,
    personal: bool,
    study: Path | None = None,
    validate: object = None,
    monitor: object = None,
) -> None:
    """`validate` and `monitor` are those sections of params.yaml. If one is set, the report links to its page."""
    optional_pages = (("Validation", "validation.html", validate), ("Monitoring", "monitor.html", monitor))
    write_report(
        page.parent,
        stories=stories,
        verdict=read_json(verdict, GateVerdict),
        quality=read_json(quality, ModelQuality),
        set_aside=[*read_jsonl(set_aside, SetAsideRow), *read_json(telling, GenerationStats).withheld],
        usage=(read_json(wording_tally, Usage) + read_json(stories_tally, Usage)).model_dump(),
        title=title,
        personal=personal,
        schema=load_schema(schema),
        study=read_json(study, Study) if study else None,
        linked_pages={text: url for text, url, section in optional_pages if section},
    )


def publish_stories(
    *, stories: Path, verdict: Path, out: Path, study: Path | None = None, phrasebook: Path | None = None
) -> None:
    study_failure = None
    if study and phrasebook:
        study_failure = find_translator_failure(read_json(study, Study), compute_file_sha256(phrasebook))
    decide_release(stories, read_json(verdict, GateVerdict), study_failure=study_failure).raise_if_withheld()
    with stories.open(encoding="utf-8") as source, open_atomic(out) as destination:
        shutil.copyfileobj(source, destination)
