"""Run the named benchmarks, or the default ones, and print their results as Markdown tables."""

import argparse
import multiprocessing
import os
import platform
import sys
import time

from benchmarks.harness import BASELINE_VARIABLE, DEFAULT_BASELINE, REDUCED_VARIABLE, print_failure, run_part

DEFAULT_PARTS = (
    "trees",
    "black_box",
    "counterfactuals",
    "latency",
    "interfaces",
    "audit",
    "commands",
    "hosted",
    "scale",
)
OPTIONAL_PARTS = ("advice", "live", "sizing", "monitoring", "validation", "fairness", "pictures")
MODULE_NAME_OVERRIDES = {"pictures": "images"}  # every other part has a module of the same name


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"default: {', '.join(DEFAULT_PARTS)}. Optional: {', '.join(OPTIONAL_PARTS)}",
    )
    parser.add_argument("--baseline", default=DEFAULT_BASELINE, metavar="REVISION", help="the commit to compare with")
    parser.add_argument("--reduced", action="store_true", help="smaller inputs, to test the benchmarks themselves")
    options = parser.parse_args()
    if unknown_parts := set(options.parts) - set(all_parts := DEFAULT_PARTS + OPTIONAL_PARTS):
        parser.error(f"unknown benchmark {unknown_parts.pop()!r}. Choose from: {', '.join(all_parts)}")
    return options


def main() -> None:
    options, failed_parts = parse_options(), []
    os.environ.update({BASELINE_VARIABLE: options.baseline, REDUCED_VARIABLE: "1" if options.reduced else ""})
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    if options.reduced:
        print("\nThe inputs are reduced, so these figures do not test the targets.")
    for part in options.parts or DEFAULT_PARTS:
        print(f"\n## {part}", flush=True)
        start_time, module_name = time.perf_counter(), f"benchmarks.{MODULE_NAME_OVERRIDES.get(part, part)}"
        # In a process of its own, a part cannot affect the next one, even if it is killed.
        process = multiprocessing.get_context("spawn").Process(target=run_part, args=(module_name,))
        process.start()
        process.join()
        if process.exitcode:
            failed_parts.append(part)
        if process.exitcode < 0:
            print_failure(part, f"Killed by signal {-process.exitcode}")
        print(f"\nThis part took {time.perf_counter() - start_time:,.0f} s.", flush=True)
    if failed_parts:
        sys.exit(f"These parts failed: {', '.join(failed_parts)}")


if __name__ == "__main__":
    main()
