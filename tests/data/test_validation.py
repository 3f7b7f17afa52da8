import numpy as np
import pytest

from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.schema import Schema
from plainwhy.data.validation import parse_extra_numbers, set_aside_rows
from plainwhy.errors import InputError
from tests.data.factories import (
    CLEAN_CSV,
    EXPECTED_RECORDS,
    load_csv_rows,
    make_category_feature,
    make_number_feature,
    to_records,
)


def load_column(directory, cells, feature, *, separator=";", adjacent_cell="k", **options):
    text = "".join(
        f'"{cell}"{separator}"{adjacent_cell if index else "other"}"\n' for index, cell in enumerate(["x", *cells])
    )
    return load_csv_rows(directory, text, Schema(features={"x": feature}), **options)


def get_column_values(rows):
    return [value for (value,) in to_records(rows)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["1.234,5", "2.000", "1,5E+03"], [1234.5, 2000, 1500]),
        (["1\u202f234,5", "2 000", "3'000"], [1234.5, 2000, 3000]),
        (["$5", "-$6.5", "$-7", "($8)", "USD 9"], [5, -6.5, -7, -8, 9]),
        (["5 €", "−6,5 €", "7-", "+8", "（９）"], [5, -6.5, -7, 8, -9]),
        (["0.125", "1.250"], [0.125, 1.25]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1", "", "NA", "nan", "NULL", "?", "n.a.", "#N/A"], [1, *[None] * 7]),
        (["TRUE", "false", ""], [1, 0, None]),
    ],
)
def test_localized_number_formats_are_parsed(tmp_path, cells, expected):
    assert get_column_values(load_column(tmp_path, cells, make_number_feature())) == expected


@pytest.mark.parametrize("cell", ["abc", "inf", "1e999", "1.2.3", "12 34", "5k", "-", "--5", "true", "2²", "#DIV/0!"])
def test_non_numeric_cell_rejects_row(tmp_path, cell):
    rows = load_column(tmp_path, ["5", cell, "6.5"], make_number_feature())
    assert (get_column_values(rows), rows.ids, rows.row_numbers) == ([5, 6.5], ("1", "3"), (2, 4))
    (rejected_row,) = rows.set_aside
    assert (rejected_row.row, rejected_row.id, rejected_row.column, rejected_row.cause) == (
        3,
        "2",
        "x",
        "x is not a finite number",
    )
    assert rejected_row.message.startswith(f'loans.csv, row 3: x is "{cell}"')


@pytest.mark.parametrize(
    ("cells", "feature", "options", "expected"),
    [
        (["1.234"], make_number_feature(), {"separator": ","}, [1.234]),
        (["1,234", "950"], make_number_feature(), {"separator": ","}, [1234, 950]),
        (["1.234"], make_number_feature(), {"adjacent_cell": "2,5"}, [1234]),
        (["1,234"], make_number_feature(), {"adjacent_cell": "2,5"}, [1.234]),
        (["1.234"], make_number_feature(minimum=200, maximum=20000), {}, [1234]),
        (["1,234"], make_number_feature(minimum=0, maximum=5), {}, [1.234]),
        (["45%", "7 %"], make_number_feature(unit="%"), {}, [45, 7]),
        (["45%", "7%"], make_number_feature(minimum=0, maximum=1), {}, [0.45, 0.07]),
        (["12 months"], make_number_feature(unit="months"), {}, [12]),
    ],
)
def test_number_format_is_resolved_from_file_or_schema(tmp_path, cells, feature, options, expected):
    assert get_column_values(load_column(tmp_path, cells, feature, **options)) == expected


@pytest.mark.parametrize(
    ("cells", "feature", "options"),
    [
        (["7", "1.234"], make_number_feature(), {}),
        (["7", "1,234"], make_number_feature(), {"separator": "\t"}),
        (["950", "1.234"], make_number_feature(), {"separator": ","}),
        (["7", "1.234"], make_number_feature(minimum=200, maximum=20000), {"separator": ","}),
        (["7", "1.234"], make_number_feature(), {"separator": ",", "adjacent_cell": "1,2"}),
        (["1.5", "1.234", "2,5"], make_number_feature(), {}),
        (["7", "45%"], make_number_feature(), {}),
        (["$7", "€8"], make_number_feature(), {}),
    ],
)
def test_ambiguous_number_raises(tmp_path, cells, feature, options):
    with pytest.raises(InputError, match=r"^loans\.csv, row 3: x is "):
        load_column(tmp_path, cells, feature, **options)


@pytest.mark.parametrize(
    ("levels", "cells", "expected"),
    [
        (["rent", "for free"], ["Rent", " FOR\u00a0 free ", "NA", ""], ["rent", "for free", None, None]),
        (["None", "NA"], ["None", "NA", "none", "null"], ["None", "NA", "None", None]),
        ([" Private", "a", "A"], ["Private", "a", "A "], [" Private", "a", "A"]),
        ([1, 2], ["1", "2.0", "2,0"], [1, 2, 2]),
        ([1.0, 2.5], ["1", "2,5"], [1.0, 2.5]),
        (["007", "7"], ["007", "7"], ["007", "7"]),
        ([False, True], ["TRUE", "0", "yes", "Falsch"], [True, False, True, False]),
    ],
)
def test_category_is_normalized_to_fitted_value_and_type(tmp_path, levels, cells, expected):
    assert list(map(repr, get_column_values(load_column(tmp_path, cells, make_category_feature(*levels))))) == list(
        map(repr, expected)
    )


def test_unknown_or_ambiguous_category_rejects_row(tmp_path):
    rows = load_column(tmp_path, ["Rentt", "OWN", "rent"], make_category_feature("rent", "own", "Own"))
    assert get_column_values(rows) == ["rent"]
    assert [row.message for row in rows.set_aside] == [
        'loans.csv, row 2: x is "Rentt", which the model has never seen. Did you mean "rent"?',
        'loans.csv, row 3: x is "OWN", which could be "own" or "Own". Write it exactly as one of them.',
    ]
    assert not any("Rentt" in row.cause or "OWN" in row.cause for row in rows.set_aside)


def test_accepts_unseen_hint_allows_unknown_categories(tmp_path):
    hints = [ColumnHint("x", "category", (1, 2), accepts_unseen=True)]
    rows = load_column(tmp_path, ["1", "9", "nine"], make_category_feature(1, 2), hints=hints)
    assert (get_column_values(rows), len(rows.set_aside)) == ([1, 9], 1)


@pytest.mark.parametrize("line", ["011,5,6", "011,1,250,6,own", "011,1,250,6,"])
def test_ragged_row_is_rejected(tmp_path, line):
    rows = load_csv_rows(tmp_path, CLEAN_CSV + f"{line}\n012,1,2,\n", id_column="id")
    assert to_records(rows) == [*EXPECTED_RECORDS, [1, 2, None]]
    assert [(row.row, row.column) for row in rows.set_aside] == [(6, None)]


def test_blank_rounded_and_duplicate_ids_reject_rows(tmp_path):
    extra_lines = ',1,2,own\n007,1169,4.25,own\n008,9,9,own\n1.23E+15,1,2,own\n"=""0011""",1,2,own\n'
    rows = load_csv_rows(tmp_path, CLEAN_CSV + extra_lines, id_column="id")
    assert rows.ids == ("007", "009", "010", "0011")
    assert [(row.row, row.id) for row in rows.set_aside] == [
        (3, "008"),
        (6, None),
        (7, "007"),
        (8, "008"),
        (9, "1.23E+15"),
    ]


@pytest.mark.parametrize(
    ("header", "message"),
    [("id,amout,rate,housing", 'no column "amount". Did you mean "amout"'), ("rate,amount,rate,housing", "2 columns")],
)
def test_missing_or_duplicate_column_raises(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        load_csv_rows(tmp_path, f"{header}\n1,2,3,own\n")


def test_column_matches_at_most_one_feature(tmp_path):
    schema = Schema(features={"b": make_number_feature(), "B": make_number_feature()})
    assert to_records(load_csv_rows(tmp_path, "B,b\n1,2\n", schema)) == [[2, 1]]
    with pytest.raises(InputError, match='no column "B"'):
        load_csv_rows(tmp_path, "c,b\n1,2\n", schema)


def test_extra_columns_are_parsed_and_stay_aligned_after_row_rejection(tmp_path):
    text = "amount;rate;housing;paid;label\n1;0,5;own;1.250; bad \n2;x;own;3;\n3;1,5;own;;\n4;2,5;own;7;NA\n"
    rows = load_csv_rows(tmp_path, text, extras=["paid", "label"])
    assert rows.extras["label"].tolist() == ["bad", None, "NA"]
    np.testing.assert_array_equal(parse_extra_numbers(rows, "paid"), [1250, np.nan, 7])
    with pytest.raises(InputError, match="row 2: label is not a finite number"):
        parse_extra_numbers(rows, "label")

    remaining_rows = set_aside_rows(rows, {0: "the model refuses it"}, "amount")
    assert (remaining_rows.ids, remaining_rows.row_numbers, remaining_rows.extras["paid"].tolist()) == (
        ("3", "4"),
        (4, 5),
        [None, "7"],
    )
    assert remaining_rows.frame["amount"].to_dict() == {0: 3, 1: 4}
    assert [row.row for row in remaining_rows.set_aside] == [2, 3]
    assert remaining_rows.set_aside[0].message == "loans.csv, row 2: the model refuses it."
