"""Time `plainwhy explain` on one row and `dvc repro` on 200, beside the baseline. Each has its default settings."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.harness import (
    ResourceUsage,
    choose_size,
    format_number,
    format_ratio_cells,
    print_header,
    print_row,
    report_failure,
)
from benchmarks.projects import HELD_OUT_TASK, Workspace, add_ids, create_workspace
from benchmarks.revisions import CURRENT, Revision, extract_baseline

MAX_BASELINE_RATIO = 0.5
PROJECT_ROW_COUNT, EXPLAIN_RUN_COUNT = choose_size(200, 30), choose_size(3, 1)


def compile_kernels(workspace: Workspace, revisions: Sequence[Revision]) -> None:
    """Run each revision once, untimed. Only the first use after an installation compiles the kernels."""
    for revision in revisions:
        output_path = workspace.directory / "warm-up.jsonl"
        workspace.run_explain(workspace.write_rows(20), output_path, revision)
        output_path.unlink()
        output_path.with_suffix(".source.yaml").unlink(missing_ok=True)


def run_project(workspace: Workspace, row_count: int, revision: Revision) -> tuple[ResourceUsage, Path]:
    """Run `dvc repro` in a new project, and check that it released every row."""
    project = workspace.create_project(row_count, revision)
    usage = revision.run_command("dvc", "repro", cwd=project)
    with (project / "reports/explanations.jsonl").open("rb") as explanations_file:
        assert sum(1 for _ in explanations_file) == row_count
    return usage, project


def time_explain(workspace: Workspace, revisions: Sequence[Revision]) -> list[float]:
    """Return each revision's median seconds for one declined row. The revisions alternate."""
    rows, rows_path = workspace.task.test_rows, workspace.directory / "declined.csv"
    add_ids(rows[workspace.task.predict_adverse(rows)].head(1)).to_csv(rows_path, index=False)
    runs = [
        [
            workspace.run_explain(rows_path, workspace.directory / f"{run_index}-{index}.jsonl", revision).seconds
            for index, revision in enumerate(revisions)
        ]
        for run_index in range(EXPLAIN_RUN_COUNT)
    ]
    return list(map(median, zip(*runs, strict=True)))


def main() -> None:
    baseline = extract_baseline()
    with create_workspace() as workspace:
        compile_kernels(workspace, (CURRENT, baseline))
        print_header(HELD_OUT_TASK, "plainwhy (s)", f"{baseline.name} (s)", "Ratio", "Target", "Met")
        with report_failure("plainwhy explain"):
            seconds = time_explain(workspace, (CURRENT, baseline))
            print_row("`plainwhy explain` on one declined row", *format_ratio_cells(*seconds, MAX_BASELINE_RATIO))
        usage, project = run_project(workspace, PROJECT_ROW_COUNT, CURRENT)
        baseline_usage, _ = run_project(workspace, PROJECT_ROW_COUNT, baseline)
        cells = format_ratio_cells(usage.seconds, baseline_usage.seconds, MAX_BASELINE_RATIO)
        print_row(f"`dvc repro` on {PROJECT_ROW_COUNT} rows", *cells)
        print_header(f"In that project of {PROJECT_ROW_COUNT} rows", "Seconds")
        for label, command in {
            "`plainwhy --help`": ("plainwhy", "--help"),
            "`dvc repro` with nothing to do": ("dvc", "repro"),
            "`plainwhy check`": ("plainwhy", "check", "reports/explanations.jsonl"),
            "`plainwhy release`": ("plainwhy", "release", "--out", workspace.directory / "release.zip"),
            "`plainwhy generate --kubeflow`": ("plainwhy", "generate", "--kubeflow"),
        }.items():
            with report_failure(label):
                print_row(label, format_number(CURRENT.run_command(*command, cwd=project).seconds))
