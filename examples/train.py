"""Train a random forest on an example table, and write the input files for `plainwhy init`.

python examples/train.py student|fifa TABLE OUTPUT_DIRECTORY
"""

import sys
from pathlib import Path

import pandas as pd
import skops.io
from sklearn.model_selection import train_test_split

from plainwhy.data.schema_io import load_schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import validate_rows
from plainwhy.errors import InputError, PlainwhyError
from plainwhy.models.training import TrainSettings, train_forest

TARGET_COLUMNS = {"student": "G3", "fifa": "Man of the Match"}
MIN_PASSING_GRADE = 10


def build_labels(example: str, target_values: pd.Series) -> pd.Series:
    if example == "student":
        return target_values.astype(int).ge(MIN_PASSING_GRADE).map({True: "pass", False: "fail"})
    return target_values.map({"Yes": "award", "No": "no award"})


def main(example: str, table_path: Path, output_directory: Path) -> None:
    schema = load_schema(Path(__file__).with_name(example) / "schema.yaml")
    rows = validate_rows(read_table(table_path), schema, extras=[TARGET_COLUMNS[example]])
    if rows.set_aside:
        raise InputError(rows.set_aside[0].message)
    labeled_rows = rows.frame.assign(result=build_labels(example, rows.extras[TARGET_COLUMNS[example]]))
    train_rows, test_rows = train_test_split(labeled_rows, test_size=0.2, stratify=labeled_rows.result, random_state=0)
    output_directory.mkdir(parents=True, exist_ok=True)
    model = train_forest(train_rows[list(schema.features)], train_rows.result, schema, TrainSettings())
    skops.io.dump(model, output_directory / "model.skops")
    train_rows.to_csv(output_directory / "train.csv", index=False)
    test_rows.to_csv(output_directory / "test.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in TARGET_COLUMNS:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except PlainwhyError as error:
        sys.exit(str(error))
