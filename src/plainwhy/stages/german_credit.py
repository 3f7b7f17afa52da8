"""The stages that prepare the German Credit example's tables and train its model."""

from pathlib import Path

import pandas as pd

from plainwhy.data.schema_io import load_schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import validate_rows
from plainwhy.errors import DataError
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.files import write_text
from plainwhy.models.serialization import save_reproducibly
from plainwhy.models.training import TrainSettings, train_forest

COLUMNS = (
    "checking_account", "duration", "credit_history", "purpose", "amount", "savings", "employment", "installment_rate",
    "sex_and_marital_status", "other_debtors", "residence", "property", "age", "other_plans", "housing",
    "number_credits", "job", "dependants", "telephone", "foreign_worker",
)  # fmt: skip
# The schema does not describe these columns, since the model does not read them.
GROUP_LABELS = {
    "sex_and_marital_status": {
        "A91": "divorced or separated man",
        "A92": "single man or non-single woman",
        "A93": "married or widowed man",
        "A94": "single woman",
    },
    "foreign_worker": {"A201": "no", "A202": "yes"},
}


def prepare_tables(
    *,
    source: Path,
    schema: Path,
    background: Path,
    rows: Path,
    test_share: float,
    seed: int,
    target: str,
    id: str,
    erased: Path | None = None,
) -> None:
    from sklearn.model_selection import train_test_split

    column_names = [*COLUMNS, target]
    table = pd.read_csv(source, sep=" ", header=None, dtype=str)
    is_german_credit = table.shape[1] == len(column_names) and table.iloc[:, -1].isin(["1", "2"]).all()
    if not is_german_credit or load_schema(schema).features.keys() - set(COLUMNS):
        raise DataError(
            f"{source} is not German Credit as {schema} describes it. For your own data, use plainwhy init."
        )
    table.columns = column_names
    table = table.replace(GROUP_LABELS)
    table[target] = table[target].map({"1": "good", "2": "bad"})
    table.insert(0, id, [f"{line_number:04}" for line_number in range(1, len(table) + 1)])
    parts = train_test_split(table, test_size=test_share, stratify=table[target], random_state=seed)
    for path, part in zip((background, rows), parts, strict=True):
        is_erased = pd.Series(ErasureList.load(erased).contains_each(part[id]), index=part.index)
        write_text(path, part[~is_erased].sort_index().to_csv(index=False, lineterminator="\n"))


def train_model(*, background: Path, schema: Path, model: Path, train: TrainSettings, target: str) -> None:
    feature_schema = load_schema(schema)
    rows = validate_rows(read_table(background), feature_schema, extras=[target])
    if rows.set_aside:
        raise DataError(rows.set_aside[0].format_without_values(rows.source))
    save_reproducibly(train_forest(rows.frame, rows.extras[target], feature_schema, train), model)
