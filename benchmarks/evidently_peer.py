"""Run Evidently's default drift report on the Parquet pairs in a directory, and print one JSON line for each.

Evidently 0.7.23 does not import with pandas 3.1, so this script runs in an environment of its own.
"""

import json
import os
import sys
from pathlib import Path

import pandas as pd


def main(directory: Path) -> None:
    os.environ.update(DO_NOT_TRACK="1", EVIDENTLY_DISABLE_TELEMETRY="1")
    from evidently import Report
    from evidently.presets import DataDriftPreset

    for pair in sorted(directory.iterdir()):
        frames = [pd.read_parquet(pair / name) for name in ("current", "baseline")]
        summary, *columns = Report([DataDriftPreset()]).run(*frames).dict()["metrics"]
        drifted = [item["config"]["column"] for item in columns if has_drifted(item)]
        assert len(drifted) == summary["value"]["count"]
        print(
            json.dumps({"columns": drifted, "dataset": summary["value"]["share"] >= summary["config"]["drift_share"]})
        )


def has_drifted(metric: dict) -> bool:
    value, config = metric["value"], metric["config"]
    return value < config["threshold"] if "p_value" in config["method"] else value >= config["threshold"]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
