"""Feature factories, a sample loan table and CSV helpers for the data tests."""

from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import validate_rows


def make_number_feature(**options):
    return Feature(kind="number", description="number", **options)


def make_category_feature(*values, **options):
    return Feature(
        kind="category", description=f"one of {values}", levels=[Level(value=value) for value in values], **options
    )


LOAN_SCHEMA = Schema(
    features={
        "amount": make_number_feature(),
        "rate": make_number_feature(),
        "housing": make_category_feature("own", "for free", "None", "Süd"),
    }
)
CLEAN_CSV = "id,amount,rate,housing\n007,1169,4.25,own\n008,250,11.5,for free\n009,17882,-0.5,None\n010,4870,7,Süd\n"
EXPECTED_RECORDS = [[1169, 4.25, "own"], [250, 11.5, "for free"], [17882, -0.5, "None"], [4870, 7, "Süd"]]
EXPECTED_IDS = ("007", "008", "009", "010")


def write_loans_csv(directory, content):
    path = directory / "loans.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load_csv_rows(directory, content, schema=LOAN_SCHEMA, **options):
    return validate_rows(
        read_table(write_loans_csv(directory, content), expected=list(schema.features)), schema, **options
    )


def to_records(rows):
    return rows.frame.astype(object).where(rows.frame.notna(), None).to_numpy().tolist()
