import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainwhy.llm.base import LLMReply
from plainwhy.study.parsing import parse_reply
from plainwhy.study.types import AnswerKind, FormatErrorCounts
from tests.study.tasks import build_task


def parse_text(text, kind, rows=(0,), classes=(), failure=None):
    return parse_reply(LLMReply(text=text, failure=failure), kind, build_task(classes=classes), list(rows))


@pytest.mark.parametrize(
    ("kind", "text", "expected_answer", "error_field"),
    [
        ("predictions", "$1,250.5", 1250.5, None),
        ("predictions", "1,25", None, "invalid"),
        ("predictions", "NaN", None, "invalid"),
        ("predictions", "1e999", None, "invalid"),
        ("probabilities", "0", 0, None),
        ("probabilities", "35", None, "invalid"),
        ("influential", '["B", "a", "a"]', ["b", "a"], None),
        ("influential", '["a", "income"]', ["a"], "columns"),
        ("influential", '["a", "b", "c", "d"]', list("abcd"), "invalid"),
        ("influential", "[]", None, "invalid"),
        ("influential", "list('ab')", None, "invalid"),
        ("importance", "[1, -2, 0, 0.5]", [1, -2, 0, 0.5], None),
        ("importance", '{"d": 1, "c": 2, "b": 3, "a": 4}', [4, 3, 2, 1], None),
        ("importance", "[1, 2]", [1, 2, None, None], "columns"),
        ("importance", "[1, 2, 3, 4, 5]", [1, 2, 3, 4], "columns"),
        ("importance", "[0, 0, 0, 0]", None, "invalid"),
        ("importance", "[1, NaN, true, 1]", [1, None, None, 1], "invalid"),
        ("importance", "[" * 100_000, None, "invalid"),
        ("counterfactuals", '{"a": 5, "b": 2}', {"a": 5}, None),
        ("counterfactuals", '{"a": 1}', None, "invalid"),
        ("counterfactuals", '{"a": 500}', None, "invalid"),
        ("counterfactuals", '{"result": 1}', None, "columns"),
        ("explanations", '"It is high."', "It is high.", None),
        ("explanations", "[1, 2]", None, "invalid"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_parse_single_answer(kind, text, expected_answer, error_field):
    assert parse_text(f"1: {text}", kind) == (
        [expected_answer],
        FormatErrorCounts(asked=1, returned=1, **{error_field: 1} if error_field else {}),
    )


def test_parse_counts_missing_extra_and_duplicate_rows():
    answers, error_counts = parse_text(
        "Sure!\n```\n3: YES\n1: no\n1: yes\n```", "predictions", [0, 1, 2], ("no", "yes")
    )
    assert (answers, error_counts) == ([0, None, 1], FormatErrorCounts(asked=3, returned=2, rows=2))
    assert parse_text("1: 1\n2: 1\n3: 1\n4: 1", "predictions")[1].rows == 1


def test_parse_accepts_json_object_with_one_line_per_row():
    assert parse_text('{\n "1": ["a"],\n "2": ["b"]\n}', "influential", [0, 1]) == (
        [["a"], ["b"]],
        FormatErrorCounts(asked=2, returned=2),
    )


def test_bare_number_is_not_parsed_as_row_number():
    assert parse_text("1.5", "predictions") == ([None], FormatErrorCounts(asked=1, rows=1))


def test_truncated_line_is_discarded():
    assert parse_text("1: 120\n2: 13", "predictions", [0, 1], failure="truncated")[0] == [120, None]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('1: []{},"abN-e9.\n', max_size=30), st.sampled_from(AnswerKind.__args__))
def test_arbitrary_reply_yields_one_entry_per_row(text, kind):
    answers, error_counts = parse_text(f"1: {text}", kind, [0, 1])
    assert len(answers) == 2
    assert error_counts.columns + error_counts.invalid <= error_counts.returned <= error_counts.asked
