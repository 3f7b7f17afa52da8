"""Parse an LLM's reply as data, and count its format errors before any repair."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from plainwhy.data.schema import FeatureValue
from plainwhy.llm.base import LLMReply
from plainwhy.study.columns import EncodedColumn
from plainwhy.study.types import AnswerKind, Changes, FormatErrorCounts, StudyTask, Weights

_LINE = re.compile(r'\s*"?([0-9]{1,6})"?(?::|[.)]\s)(.*)')
_MAX_MAGNITUDE = 1e30  # sums of squares stay finite below this


class ParsedAnswer(NamedTuple):
    answer: Any  # the recoverable part, or None
    error: Literal["columns", "invalid"] | None = None


_INVALID = ParsedAnswer(None, "invalid")


def parse_reply(
    reply: LLMReply, kind: AnswerKind, task: StudyTask, rows: list[int]
) -> tuple[list[Any], FormatErrorCounts]:
    """Return an answer or None for each of `rows`, and the error counts. Unnumbered lines are ignored."""
    lines = reply.text.splitlines()
    answers: dict[int, ParsedAnswer] = {}
    extra_count = 0
    for line_number, line in enumerate(lines, start=1):
        if not (line_match := _LINE.match(line)):
            continue
        index = int(line_match[1]) - 1
        if index in answers or not 0 <= index < len(rows):
            extra_count += 1
        elif reply.failure == "truncated" and line_number == len(lines):  # 0.3 may be a truncated 0.35
            answers[index] = _INVALID
        else:
            answers[index] = _parse_answer(line_match[2].strip().removesuffix(","), kind, task, rows[index])
    errors = [parsed.error for parsed in answers.values()]
    return [answers.get(index, _INVALID).answer for index in range(len(rows))], FormatErrorCounts(
        asked=len(rows),
        returned=len(answers),
        rows=min(len(rows), len(rows) - len(answers) + extra_count),
        columns=errors.count("columns"),
        invalid=errors.count("invalid"),
    )


def _parse_answer(text: str, kind: AnswerKind, task: StudyTask, row_index: int) -> ParsedAnswer:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = text
    answer: Any
    match kind:
        case "predictions" if task.classes:
            answer = _find_index([text.strip('"'), content], task.classes)
        case "predictions":
            answer = _parse_number(content)
        case "probabilities":
            answer = _parse_number(content)
            answer = answer if answer is not None and 0 <= answer <= 1 else None
        case "explanations":
            answer = content if isinstance(content, str) and any(map(str.isalpha, content)) else None
        case "influential":
            return _parse_names(content, task)
        case "counterfactuals":
            return _parse_changes(content, task, row_index)
        case _:
            return _parse_weights(content, task)
    return _INVALID if answer is None else ParsedAnswer(answer)


def _find_index(spellings: Iterable[Any], choices: Iterable[str]) -> int | None:
    """Return the index in `choices` of an exact match, else of a case-insensitive one, else None."""
    candidates, names = [str(spelling).strip() for spelling in spellings], list(choices)
    exact_matches = (index for index, name in enumerate(names) if name.strip() in candidates)
    case_matches = (
        index for index, name in enumerate(names) if name.strip().casefold() in map(str.casefold, candidates)
    )
    return next(exact_matches, next(case_matches, None))


def _parse_number(content: Any) -> float | None:
    try:
        number = float(re.sub(r"^\$|,(?=[0-9]{3}\b)", "", str(content)))
    except ValueError:
        return None
    return number if abs(number) <= _MAX_MAGNITUDE else None


def _parse_names(content: Any, task: StudyTask) -> ParsedAnswer:
    if not (content and isinstance(content, list)):
        return _INVALID
    indices = [_find_index([name], task.names) for name in content]
    names = [task.names[index] for index in dict.fromkeys(indices) if index is not None]
    if None in indices:
        return ParsedAnswer(names or None, "columns")
    return ParsedAnswer(names, "invalid" if len(names) == len(task.columns) > 1 else None)


def _parse_weights(content: Any, task: StudyTask) -> ParsedAnswer:
    column_count = len(task.columns)
    if isinstance(content, dict):
        by_index = {_find_index([name], task.names): value for name, value in content.items()}
        has_all_columns, cells = (
            by_index.keys() == set(range(column_count)),
            [by_index.get(index) for index in range(column_count)],
        )
    elif isinstance(content, list):
        has_all_columns, cells = len(content) == column_count, (content + [None] * column_count)[:column_count]
    else:
        return _INVALID
    weights: Weights = list(map(_parse_number, cells))
    error: Literal["columns", "invalid"] | None = "invalid" if None in weights or not any(weights) else None
    return ParsedAnswer(weights if any(weights) else None, error if has_all_columns else "columns")


def _parse_changes(content: Any, task: StudyTask, row_index: int) -> ParsedAnswer:
    if not isinstance(content, dict):
        return _INVALID
    changes: Changes = {}
    for name, raw_value in content.items():
        if (index := _find_index([name], task.names)) is None:
            return ParsedAnswer(None, "columns")
        if (value := _parse_value(raw_value, task.columns[index])) is None:
            return _INVALID
        if value != task.rows[row_index][index]:
            changes[task.names[index]] = value
    return ParsedAnswer(changes) if changes else _INVALID


def _parse_value(raw_value: Any, column: EncodedColumn) -> FeatureValue | None:
    """Parse a value of `column`; return None if it is outside the column's range or levels."""
    if column.is_numeric:
        number = _parse_number(raw_value)
        return number if number is not None and column.low <= number <= column.high else None
    if column.feature.kind == "text":
        return raw_value if isinstance(raw_value, str) else None
    values = column.values or []
    index = _find_index([raw_value], [*map(column.format_cell, values), *map(str, values)])
    return None if index is None else values[index % len(values)]
