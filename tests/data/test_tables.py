import csv
import gzip
import io
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainwhy.data.limits import LIMITS
from plainwhy.data.schema import Schema
from plainwhy.data.tables import read_table
from plainwhy.data.validation import parse_extra_numbers, validate_rows
from plainwhy.errors import InputError
from tests.data.factories import (
    CLEAN_CSV,
    EXPECTED_IDS,
    EXPECTED_RECORDS,
    LOAN_SCHEMA,
    load_csv_rows,
    make_category_feature,
    make_number_feature,
    to_records,
    write_loans_csv,
)

HEADER, *DATA_LINES = CLEAN_CSV.splitlines(keepends=True)
BODY = "".join(DATA_LINES)
GERMAN_CSV = CLEAN_CSV.replace(",", ";").replace(".", ",")
CSV_VARIANTS = {
    "clean": CLEAN_CSV,
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "pipes": CLEAN_CSV.replace(",", "|"),
    "spaces": CLEAN_CSV.replace("for free", '"for free"').replace(",", "   ").replace("\n", " \n"),
    "spaces and decimal commas": GERMAN_CSV.replace("for free", '"for free"').replace(";", " "),
    "decimal commas": GERMAN_CSV,
    "dot thousands separators": GERMAN_CSV.replace("1169", "1.169").replace("17882", "17.882").replace("4870", "4.870"),
    "padded": CLEAN_CSV.replace("for free", '"for free" ').replace(",", ", "),
    "bom": CLEAN_CSV.encode("utf-8-sig"),
    "utf-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "cp1252 with crlf": GERMAN_CSV.replace("\n", "\r\n").encode("cp1252"),
    "cr line endings": CLEAN_CSV.replace("\n", "\r"),
    "sep directive": "sep=~\n" + CLEAN_CSV.replace(",", "~"),
    "title": "Loans, all branches\n\n" + CLEAN_CSV,
    "padded title": "Loans,,,\nExported:,2027-01-04,,\n,,,\n" + CLEAN_CSV,
    "title that names a column": "amount\n" + CLEAN_CSV,
    "blank rows": HEADER + "\n,,,\n" + BODY.replace("\n", "\n  \n"),
    "trailing separators": CLEAN_CSV.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + BODY.replace("\n", ",\n"),
    "units row": HEADER + ",EUR,%,\n" + BODY,
    "sql client output": HEADER + "--,------,----,---\n" + BODY + "\n(4 rows affected)\n",
    "concatenated files": HEADER + "".join(DATA_LINES[:2]) + HEADER + "".join(DATA_LINES[2:]),
    "subtotal": HEADER + "".join(DATA_LINES[:2]) + "Subtotal,1419,,\n" + "".join(DATA_LINES[2:]),
    "total": CLEAN_CSV + "Total,24171,22.25,\n\nSource: the loan book\n",
    "total without a label": CLEAN_CSV + ",24171,,\n",
    "german total": GERMAN_CSV + "Summe;24.171;22,25;\n",
    "code fence": "```csv\n" + CLEAN_CSV + "```\n",
    "header case": " ID ,Amount,RATE , Housing\n" + BODY,
    "row names": HEADER + "".join(f"{index},{line}" for index, line in enumerate(DATA_LINES, start=1)),
    "pandas index": "," + HEADER + "".join(f"{index},{line}" for index, line in enumerate(DATA_LINES)),
}


def assert_expected_rows(table):
    rows = validate_rows(table, LOAN_SCHEMA, id_column="id")
    assert (to_records(rows), rows.ids, rows.set_aside) == (EXPECTED_RECORDS, EXPECTED_IDS, ())
    assert validate_rows(table, LOAN_SCHEMA).ids == ("1", "2", "3", "4")


@pytest.mark.parametrize("expected_columns", [(), tuple(LOAN_SCHEMA.features)])
@pytest.mark.parametrize("variant", CSV_VARIANTS)
def test_read_table_normalizes_csv_variants(tmp_path, variant, expected_columns):
    assert_expected_rows(read_table(write_loans_csv(tmp_path, CSV_VARIANTS[variant]), expected=expected_columns))


def test_expected_columns_locate_header_below_full_width_title(tmp_path):
    assert_expected_rows(
        read_table(write_loans_csv(tmp_path, "Who,Loan,Loan,Home\n" + CLEAN_CSV), expected=["amount", "rate"])
    )


def test_row_numbers_match_spreadsheet_numbering(tmp_path):
    text = 'Loans\n\nnote,amount,rate,housing\n"two\nlines",1,2,own\n\n,3,4,own\n'
    assert load_csv_rows(tmp_path, text).row_numbers == (4, 6)


@pytest.mark.parametrize("last_line", ["Total,900,3", "average,,3", "Ann Lee,,"])
def test_last_row_resembling_footer_is_kept(tmp_path, last_line):
    assert (
        len(read_table(write_loans_csv(tmp_path, f"name,a,b\nBo Ek,10,5\nCy Oh,20,6\nDi Wu,30,8\n{last_line}\n"))) == 4
    )


def test_single_column_with_decimal_commas_is_parsed(tmp_path):
    assert to_records(
        load_csv_rows(tmp_path, "rate\n1,5\n2,25\n", Schema(features={"rate": make_number_feature()}))
    ) == [[1.5], [2.25]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('ab ,;|"\t\né€', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_quoted_text_round_trips(tmp_path_factory, notes, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([["n", "note", "m"], *([7, note, 8] for note in notes)])
    table = read_table(write_loans_csv(tmp_path_factory.getbasetemp(), buffer.getvalue()), expected=["n", "note"])
    assert table.get_column("note").text.to_pylist() == [note.strip() for note in notes]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n,,\n\n", "is empty"),
        (HEADER, "no rows"),
        (BODY, "row 1 contains numbers.*Add a header"),
        (CLEAN_CSV.replace("own", '"own'), "row 2: a cell opens with a quote"),
        (CLEAN_CSV.replace("own", '"own').replace("None", '"None"'), "row 2: a cell opens with a quote"),
        ("a,b\n1,5,2\n3,5,4\n", "no row fits the header"),
        ('[{"a": 1, "b": 2}]', "not a CSV"),
        (CLEAN_CSV.encode("utf-16-le"), "not a CSV"),
        (gzip.compress(CLEAN_CSV.encode(), mtime=0), "Unpack"),
        (b"\xd0\xcf\x11\xe0rest", "Save it as .xlsx"),
        (b"PK\x03\x04cut", "damaged"),
        (b"PAR1\0cut", "damaged"),
        ("a,b\n1," + "x" * 120_000, "characters in one cell"),
        ("a,b\n1," + "x" * 200_000, "characters in one cell"),
        ("a," * 600_000, "characters in one line"),
        ("a," * 6000, "5,000 columns"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_read_table_rejects_invalid_file_with_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"loans.csv.*{message}"):
        read_table(write_loans_csv(tmp_path, content))


def make_clean_frame():
    return pd.DataFrame(EXPECTED_RECORDS, columns=list(LOAN_SCHEMA.features)).assign(id=EXPECTED_IDS)


def write_workbook(directory, edit_workbook=lambda workbook: None):
    workbook = openpyxl.Workbook()
    for row in [
        ["Loans"],
        [],
        ["id", *LOAN_SCHEMA.features],
        *([int(row_id), *record] for row_id, record in zip(EXPECTED_IDS, EXPECTED_RECORDS, strict=True)),
    ]:
        workbook.active.append(row)
    for cell in workbook.active["A"][3:]:
        cell.number_format = "000"
    edit_workbook(workbook)
    workbook.save(directory / "loans.xlsx")
    return directory / "loans.xlsx"


def write_parquet(directory):
    make_clean_frame().to_parquet(directory / "loans.parquet")
    return directory / "loans.parquet"


@pytest.mark.parametrize(
    ("limit_name", "make_source"),
    [
        *(
            (limit_name, lambda directory: write_loans_csv(directory, CLEAN_CSV))
            for limit_name in ("bytes", "rows", "columns", "cells")
        ),
        *((limit_name, write_parquet) for limit_name in ("rows", "uncompressed bytes")),
        *((limit_name, write_workbook) for limit_name in ("rows", "bytes of workbook XML")),
        ("cells", lambda _: make_clean_frame()),
    ],
)
def test_read_table_enforces_size_limits(tmp_path, monkeypatch, limit_name, make_source):
    monkeypatch.setitem(LIMITS, limit_name, 3)
    with pytest.raises(InputError, match=f"limit of 3 {limit_name}"):
        read_table(make_source(tmp_path))


def test_workbook_with_title_formatted_ids_and_notes_sheet_is_read(tmp_path):
    assert_expected_rows(
        read_table(write_workbook(tmp_path, lambda workbook: workbook.create_sheet("Notes", 0).append(["Read me"])))
    )


def test_workbook_preserves_numeric_cells_and_fills_merged_cells(tmp_path):
    def edit_workbook(workbook):
        workbook.active["C4"], workbook.active["C5"] = 1.234, "2,5"
        workbook.active.merge_cells("D4:D5")

    assert to_records(validate_rows(read_table(write_workbook(tmp_path, edit_workbook)), LOAN_SCHEMA))[:2] == [
        [1169, 1.234, "own"],
        [250, 2.5, "own"],
    ]


@pytest.mark.parametrize(
    ("edit_workbook", "message"),
    [
        (lambda workbook: workbook.copy_worksheet(workbook.active), "a table on both"),
        (lambda workbook: workbook.active.cell(4, 2, "=1+1"), "cell B4: a formula has no saved result"),
    ],
)
def test_workbook_with_multiple_tables_or_uncached_formula_is_rejected(tmp_path, edit_workbook, message):
    with pytest.raises(InputError, match=message):
        read_table(write_workbook(tmp_path, edit_workbook))


def test_read_table_reads_parquet(tmp_path):
    assert_expected_rows(read_table(write_parquet(tmp_path)))


@pytest.mark.parametrize(
    "transform",
    [
        lambda frame: frame.set_index("id"),
        lambda frame: frame.set_index("id", drop=False),
        lambda frame: frame.set_axis([5, 5, 2, 0]),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype(str),
        lambda frame: frame.astype("category"),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.astype({"rate": "float32", "amount": "Sparse[int]"}),
        lambda frame: frame.assign(rate=frame["rate"].map(Decimal), when=pd.Timestamp("2027-01-04"), tags=[[1]] * 4),
    ],
)
def test_read_table_accepts_any_dataframe_dtypes_and_index(transform):
    assert_expected_rows(read_table(transform(make_clean_frame())))


def test_dataframe_preserves_large_ids_float_precision_and_missing_values():
    frame = pd.DataFrame(
        {"id": [2**60 + 1, 2**60 + 2], 0: [0.1 + 0.2, np.nan], "code": [2.0, np.nan], "y": [1.125, 250]}
    )
    schema = Schema(features={"0": make_number_feature(), "code": make_category_feature(1, 2)})
    rows = validate_rows(read_table(frame), schema, id_column="id", extras=["y"])
    assert rows.ids == (str(2**60 + 1), str(2**60 + 2))
    assert to_records(rows) == [[0.1 + 0.2, 2], [None, None]]
    assert parse_extra_numbers(rows, "y").tolist() == [1.125, 250]
