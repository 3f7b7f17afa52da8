"""Measure the prose reader on labelled stories, by subject.

python benchmarks/checker.py STORIES.jsonl [--flip COUNT] [--leave-one-out]

Each line is an input of `plainwhy check` with an `expected` object: `dataset` (the subject), `origin` ("natural" or
"corrupted") and `wrong_direction` (the features whose direction the story gets wrong). The labels cover directions
only, so a story counts as flagged if it has a `direction`, `value` or `unclear` finding. The optional labels
`wrong_value`, `invented` and `unsupported` are scored by their own kind of finding.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from plainwhy.stories.checker import check_stories
from plainwhy.stories.checker.types import CheckInput

FLAGGING_KINDS = {"direction", "value", "unclear"}
OPTIONAL_LABELS = {"wrong_value": "value", "invented": "invented", "unsupported": "unsupported"}
GROUPS = ("corrupted", "natural", "right")
THRESHOLDS = (0.15, 0.25, 0.4)  # candidates for `directions.MIN_TOTAL`

Record = dict[str, Any]
Results = dict[tuple[str, str], list[bool]]  # by subject and group: whether each verdict is correct


def flip_contributions(record: Record, count: int) -> Record:
    """Return a corrupted copy of `record`, with the signs of its `count` largest contributions reversed."""
    items = sorted(record["contributions"], key=lambda item: -abs(item["contribution"]))
    flipped = [item | {"contribution": -item["contribution"]} for item in items[:count]]
    expected = record["expected"] | {"origin": "corrupted", "wrong_direction": [item["feature"] for item in flipped]}
    return record | {"contributions": flipped + items[count:], "expected": expected}


def is_right(record: Record) -> bool:
    return not any(record["expected"].get(label) for label in ("wrong_direction", "wrong_value", "invented"))


def format_count(hits: list[bool] | None) -> str:
    return f"{sum(hits)} of {len(hits)}" if hits else "none"


def score_records(records: list[Record]) -> Results:
    results = defaultdict(list)
    for record, verdict in zip(records, check_stories(map(CheckInput.model_validate, records)), strict=True):
        expected = record["expected"]
        kinds = {finding.kind for finding in verdict.findings}
        if expected["wrong_direction"]:
            results[expected["dataset"], expected["origin"]].append(bool(kinds & FLAGGING_KINDS))
        elif is_right(record):
            results[expected["dataset"], "right"].append(not kinds & FLAGGING_KINDS)
        for label, kind in OPTIONAL_LABELS.items():
            if label in expected and not expected["wrong_direction"]:
                results[label, "with" if expected[label] else "without"].append(kind in kinds)
    return results


def compute_balanced_accuracy(results: Results, subjects: Iterable[str]) -> float:
    pooled = ([hit for subject in subjects for hit in results.get((subject, group), [])] for group in GROUPS)
    return fmean(fmean(hits) for hits in pooled if hits)


def cross_validate(records: list[Record]) -> Results:
    """Score each subject with the threshold that does best on the other subjects."""
    from plainwhy.stories.checker.prose import directions

    by_threshold = {}
    for threshold in THRESHOLDS:
        directions.MIN_TOTAL = threshold
        by_threshold[threshold] = score_records(records)
    subjects, results = {record["expected"]["dataset"] for record in records}, {}
    for subject in sorted(subjects):
        best = max(THRESHOLDS, key=lambda key: compute_balanced_accuracy(by_threshold[key], subjects - {subject}))
        print(f"Threshold without {subject}: {best}")
        results |= {key: hits for key, hits in by_threshold[best].items() if key[0] == subject}
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stories", type=Path)
    parser.add_argument("--flip", type=int, metavar="COUNT", help="also corrupt each right story's largest features")
    parser.add_argument("--leave-one-out", action="store_true", help="choose the threshold without each subject")
    arguments = parser.parse_args()
    records = [json.loads(line) for line in arguments.stories.read_text().splitlines()]
    if arguments.flip:
        records += [flip_contributions(record, arguments.flip) for record in records if is_right(record)]
    if arguments.leave_one_out and len({record["expected"]["dataset"] for record in records}) < 2:
        parser.error("--leave-one-out needs at least two values of expected.dataset.")
    start_time = time.process_time()
    results = cross_validate(records) if arguments.leave_one_out else score_records(records)
    print("| Subject | Corrupted, flagged | Naturally wrong, flagged | Right, not flagged |\n|---|---|---|---|")
    for subject in sorted({subject for subject, group in results if group in GROUPS}):
        print(f"| {subject} | {' | '.join(format_count(results.get((subject, group))) for group in GROUPS)} |")
    for label, kind in OPTIONAL_LABELS.items():
        if labelled := results.get((label, "with")):
            others = format_count(results.get((label, "without")))
            print(f"`{kind}`: in {format_count(labelled)} stories with that label, and in {others} without it")
    if not arguments.leave_one_out:
        print(f"{(time.process_time() - start_time) / len(records):.2f} CPU seconds a story, with model loading")


if __name__ == "__main__":
    main()
