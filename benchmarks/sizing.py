"""Run the production pipeline on distinct credit decisions with the local Kubeflow runner, and measure each task.

    python -m benchmarks.sizing --rows 100000 1000000

Times are CPU time on one thread, and memory is the peak resident set size. It needs Linux, and 25 kB of disk a row.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml
from more_itertools import ilen

from benchmarks.harness import format_number, print_header, print_row
from benchmarks.projects import create_credit_workspace
from plainwhy.stages.artifacts import PAGE, RELEASED

THRESHOLD = 0.6  # only a declined row gets the search for counterfactuals, which is most of the cost
OPTIONAL_SECTIONS = {"validate": {}, "monitor": {}, "record": {"store": ".plainwhy/audit"}}


def configure_project(project: Path, *, parallelism: int, sections: list[str], light: bool) -> None:
    params = yaml.safe_load((project / "params.yaml").read_text())
    params["decision"]["threshold"] = THRESHOLD
    if light:
        params["counterfactuals"]["method"], params["stories"]["length"] = "none", "short"
    (project / "params.yaml").write_text(yaml.safe_dump(params | {name: OPTIONAL_SECTIONS[name] for name in sections}))
    (project / "kubeflow.yaml").write_text(yaml.safe_dump({"parallelism": parallelism}))


def run_pipeline(project: Path) -> pd.DataFrame:
    """Return one row of measurements for each task that ran."""
    usage_path = project / "usage.jsonl"
    search_path = [str(Path(__file__).with_name("task_probe")), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = {
        "PYTHONPATH": os.pathsep.join(search_path),
        "TASK_USAGE": str(usage_path),
    } | dict.fromkeys(("OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    command = [sys.executable, "-m", "plainwhy", "kubeflow", "run", "--local", "--production"]
    subprocess.run(command, cwd=project, env=os.environ | env, stdout=sys.stderr, check=True)
    return pd.DataFrame(map(json.loads, usage_path.read_text().splitlines()))


def print_results(project: Path, usage: pd.DataFrame, report_directory: Path | None) -> None:
    with (project / RELEASED.path).open("rb") as stories_file:
        story_count, story_bytes = ilen(stories_file), stories_file.tell()
    report = project / PAGE.path
    print(f"\n{story_count:,} stories: {story_bytes / 1e6:,.0f} MB. Report: {report.stat().st_size / 1e6:,.1f} MB.")
    print_usage(usage)
    if report_directory:
        shutil.copyfile(report, report_directory / f"{story_count}.html")


def print_usage(usage: pd.DataFrame) -> None:
    print_header("Task", "Tasks", "CPU, all (s)", "CPU, longest (s)", "Peak (MB)", "Outputs over 1 MB (MB)")
    for name, tasks in usage.groupby("task", sort=False):
        sizes = pd.DataFrame(list(tasks["output_bytes"]), dtype=float).sum() / 1e6
        outputs = ", ".join(f"`{port}` {format_number(size)}" for port, size in sizes[sizes > 1].items())
        figures = (tasks["cpu_seconds"].sum(), tasks["cpu_seconds"].max(), tasks["peak_bytes"].max() / 1e6)
        print_row(f"`{name}`", len(tasks), *map(format_number, figures), outputs)
    print(f"\n{format_number(usage['cpu_seconds'].sum() / 60)} CPU minutes in all.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000], help="one run for each row count")
    parser.add_argument("--model", choices=("scorecard", "boosting", "forest"), default="scorecard")
    parser.add_argument("--sections", nargs="*", choices=OPTIONAL_SECTIONS, default=[], help="optional stages to add")
    parser.add_argument("--parallelism", type=int, default=os.cpu_count(), help="shards that run at a time")
    parser.add_argument("--reports", type=Path, help="a directory that keeps each run's report, as ROWS.html")
    parser.add_argument("--light", action="store_true", help="no counterfactuals, and short stories")
    options = parser.parse_args()
    with create_credit_workspace(options.model) as workspace:
        for row_count in options.rows:
            project = workspace.create_project(row_count)
            configure_project(project, parallelism=options.parallelism, sections=options.sections, light=options.light)
            print_results(project, run_pipeline(project), options.reports)
            shutil.rmtree(project)


if __name__ == "__main__":
    main()
