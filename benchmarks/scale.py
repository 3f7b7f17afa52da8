"""Time `dvc repro` on 100,000 distinct decisions beside the baseline, then the report in a browser."""

import shutil
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import (
    choose_size,
    format_number,
    format_ratio_cells,
    format_verdict,
    print_header,
    print_row,
    report_failure,
)
from benchmarks.interfaces import compile_kernels, run_project
from benchmarks.projects import HELD_OUT_TASK, create_workspace
from benchmarks.revisions import CURRENT, extract_baseline

DECISION_COUNT = choose_size(100_000, 2000)
MAX_BASELINE_RATIO, MAX_PEAK_GIGABYTES = 1 / 3, 1


def measure_report_latencies(report_path: Path) -> list[float]:
    """Return the seconds until the first story renders, and for the first search, which decompresses every row."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        start_time = time.perf_counter()
        page.goto(report_path.as_uri())
        page.wait_for_selector(".story")
        render_time = time.perf_counter()
        page.fill("#search", "zebra")
        page.wait_for_selector("#detail > .note")
        return [render_time - start_time, time.perf_counter() - render_time]


def main() -> None:
    baseline = extract_baseline()
    with create_workspace() as workspace:
        compile_kernels(workspace, (CURRENT, baseline))
        usage, project = run_project(workspace, DECISION_COUNT, CURRENT)
        report_path = project / "reports/index.html"
        print_header(f"{HELD_OUT_TASK}, {DECISION_COUNT:,} decisions", "Value")
        print_row("`dvc repro` (s)", format_number(usage.seconds))
        print_row("Report (MB)", format_number(report_path.stat().st_size / 1e6))
        with report_failure("The report in Chromium"):
            render_seconds, search_seconds = measure_report_latencies(report_path)
            print_row("The report opens in (s)", format_number(render_seconds))
            print_row("Its first search (s)", format_number(search_seconds))
        with report_failure("plainwhy release"):
            release_usage = CURRENT.run_command("plainwhy", "release", "--out", "release.zip", cwd=project)
            print_row("`plainwhy release` (s)", format_number(release_usage.seconds))
        shutil.rmtree(project)
        baseline_usage, _ = run_project(workspace, DECISION_COUNT, baseline)
    print_header("`dvc repro`", "plainwhy", baseline.name, "Ratio", "Target", "Met")
    print_row("Seconds", *format_ratio_cells(usage.seconds, baseline_usage.seconds, MAX_BASELINE_RATIO))
    print_row(
        "Peak of the largest process (GB)",
        *(format_number(item.peak_gigabytes) for item in (usage, baseline_usage)),
        "",
        f"under {MAX_PEAK_GIGABYTES} GB",
        format_verdict(usage.peak_gigabytes < MAX_PEAK_GIGABYTES),
    )
