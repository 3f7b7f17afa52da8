"""Measure time and memory, and print result tables.

Each measurement runs in a separate process, so that tools share no imports, caches or memory.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.tasks import Task

TOOL_TIMEOUT_SECONDS, MAX_MEMORY_GIGABYTES = 90, 8  # a tool that exceeds either limit is aborted
BASELINE_VARIABLE, DEFAULT_BASELINE, REDUCED_VARIABLE = "BENCHMARK_BASELINE", "c6153d1", "BENCHMARK_REDUCED"
Tool = Callable[[Task, pd.DataFrame], Any]

_failed_steps: list[str] = []


class ToolMeasurement(NamedTuple):
    output: Any
    cold_seconds: float  # for one row in a new process, including the tool's imports
    warm_seconds: float  # for all rows after the cold call, including the tool's setup
    peak_gigabytes: float


class ResourceUsage(NamedTuple):
    seconds: float
    peak_gigabytes: float  # of the largest process


def run_part(module_name: str) -> None:
    """Run a benchmark module's `main`, and exit with 1 if it or one of its steps failed."""
    sys.stdout.reconfigure(line_buffering=True)
    sys.argv[1:] = []
    with report_failure(module_name):
        import_module(module_name).main()
    sys.exit(bool(_failed_steps))


@contextmanager
def report_failure(step_name: str) -> Iterator[None]:
    """Print an exception instead of raising it, so that the remaining steps run."""
    try:
        yield
    except Exception:
        _failed_steps.append(step_name)
        print_failure(step_name, traceback.format_exc().rstrip())


def print_failure(step_name: str, details: str) -> None:
    print(f"\n**Failed: {step_name}**\n\n```\n{details}\n```\n", flush=True)


def choose_size(full_size: int, reduced_size: int) -> int:
    return reduced_size if os.environ.get(REDUCED_VARIABLE) else full_size


def call_in_subprocess(function: Callable[..., Any], *arguments: Any, timeout: float | None = None) -> Any:
    """Return `function(*arguments)`, or None if the call exceeds `timeout` seconds or raises MemoryError."""
    # Use forkserver, because a spawned process would inherit this process's peak memory.
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        try:
            return pool.apply_async(function, arguments).get(timeout)
        except (multiprocessing.TimeoutError, MemoryError):
            return None


def get_peak_gigabytes() -> float:
    return _convert_rss_to_gigabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def _convert_rss_to_gigabytes(max_rss: float) -> float:
    return max_rss * (1 if sys.platform == "darwin" else 1024) / 1e9


def time_call(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Return the result of `function(*arguments)` and the elapsed seconds."""
    start_time = time.perf_counter()
    return function(*arguments), time.perf_counter() - start_time


def measure_tool(tool: Tool, task: Task, rows: pd.DataFrame, *, timeout: float | None = None) -> ToolMeasurement | None:
    """Measure `tool` in a subprocess. Return None if it exceeds `timeout` seconds or MAX_MEMORY_GIGABYTES."""
    return call_in_subprocess(_measure_cold_and_warm, tool, task, rows, timeout=timeout)


def _measure_cold_and_warm(tool: Tool, task: Task, rows: pd.DataFrame) -> ToolMeasurement:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_GIGABYTES * 10**9,) * 2)
    _, cold_seconds = time_call(tool, task, rows.head(1))
    output, warm_seconds = time_call(tool, task, rows)
    # Noise dominates a run of under 2 seconds, so report the minimum of three runs.
    if warm_seconds < 2:
        for _ in range(2):
            warm_seconds = min(warm_seconds, time_call(tool, task, rows)[1])
    return ToolMeasurement(output, cold_seconds, warm_seconds, get_peak_gigabytes())


def run_command(
    *argv: object, cwd: Path | None = None, env: Mapping[str, str] | None = None, max_status: int = 0
) -> ResourceUsage:
    """Run a program of this virtual environment, and return its resource usage from start to exit.

    `env` adds to this process's environment. An exit status above `max_status` raises RuntimeError.
    """
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    full_env = os.environ | {"PATH": search_path, **(env or {})}
    # A child's ru_maxrss starts at its parent's, so a small intermediate process starts the command.
    probe = [sys.executable, "-I", "-S", Path(__file__).with_name("command_probe.py"), *map(str, argv)]
    process = subprocess.run(probe, cwd=cwd, env=full_env, capture_output=True, text=True, check=False)
    if not 0 <= process.returncode <= max_status or "Traceback (most recent call last)" in process.stderr:
        command_line = " ".join(map(str, argv))
        raise RuntimeError(f"{command_line} exited with status {process.returncode}:\n{process.stderr[-3000:]}")
    seconds, max_rss = map(float, process.stdout.split())
    return ResourceUsage(seconds, _convert_rss_to_gigabytes(max_rss))


def print_header(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def format_number(number: float) -> str:
    """Round to an integer from 10 up, and to two significant digits below. Further digits are not reproducible."""
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"


def format_verdict(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def format_ratio_cells(value: float, reference: float, max_ratio: float) -> tuple[str, ...]:
    """Return the cells for `value`, `reference`, their ratio, its target `max_ratio`, and whether that is met."""
    ratio = value / reference
    return *map(format_number, (value, reference, ratio)), f"{max_ratio:.3g}", format_verdict(ratio <= max_ratio)
