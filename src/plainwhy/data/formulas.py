"""Formulas of derived features. A formula is evaluated as an arithmetic syntax tree, never executed as code."""

import ast
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.schema import Schema
from plainwhy.errors import SchemaError, suggest_close_match

if TYPE_CHECKING:
    import pandas as pd

MAX_FORMULA_LENGTH = 500

ColumnArrays = Mapping[str, NDArray[np.float64]]
CompiledFormula = Callable[[ColumnArrays], Any]

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}
_UNARY: dict[str, Callable[..., Any]] = {
    "round": np.round,
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "sqrt": np.sqrt,
    "log": np.log,
}
_BINARY: dict[str, Callable[..., Any]] = {"min": np.minimum, "max": np.maximum}
_IDENTIFIER = r"[^\W\d]\w*"
_NAME = re.compile(rf"`((?:[^`]|``)+)`|(?<![\w.])({_IDENTIFIER})\b(?!\s*\()")


def quote_column(column: str) -> str:
    """Return `column` as written in a formula, in backticks unless it is an identifier."""
    return column if re.fullmatch(_IDENTIFIER, column) else "`" + column.replace("`", "``") + "`"


def get_formula_inputs(formula: str) -> tuple[str, ...]:
    """Return the columns that `formula` reads, in order of appearance."""
    return _compile_formula(formula)[0] if formula else ()


def evaluate_formula(formula: str, columns: ColumnArrays) -> NDArray[np.float64]:
    """Evaluate `formula`. The result is NaN where an input is missing or the value is undefined."""
    with np.errstate(all="ignore"):
        result = _compile_formula(formula)[1](columns)
    return np.where(np.isfinite(result), result, np.nan)


def sort_derived_features(schema: Schema) -> list[str]:
    """Return the names of the derived features in dependency order."""
    dependencies = {
        name: get_formula_inputs(feature.formula) for name, feature in schema.features.items() if feature.formula
    }
    for name, inputs in dependencies.items():
        for column in (name, *inputs):
            if column not in schema.features:
                raise SchemaError(
                    f'The formula of {name} reads "{column}", which is not a feature.'
                    + (
                        suggest_close_match(column, schema.features)
                        or " Put `backticks` around names with spaces or symbols."
                    )
                )
            if schema.features[column].kind != "number":
                raise SchemaError(
                    f"The formula of {name} needs {column} to be a number. Change its kind or the formula."
                )
    try:
        return [name for name in TopologicalSorter(dependencies).static_order() if name in dependencies]
    except CycleError as error:
        raise SchemaError(
            f"Circular formula dependency: {' -> '.join(error.args[1])}. Remove one of these formulas."
        ) from None


def recompute_derived(schema: Schema, frame: "pd.DataFrame") -> "pd.DataFrame":
    """Return a copy of `frame` with every derived feature recomputed."""
    derived = frame.copy(deep=False)
    for name in sort_derived_features(schema):
        feature = schema.features[name]
        inputs = {column: derived[column].to_numpy(dtype=float) for column in get_formula_inputs(feature.formula)}
        values = evaluate_formula(feature.formula, inputs)
        derived[name] = np.round(values) if feature.integer else values
    return derived


@lru_cache(maxsize=1024)
def _compile_formula(formula: str) -> tuple[tuple[str, ...], CompiledFormula]:
    if len(formula) > MAX_FORMULA_LENGTH:
        raise SchemaError(f"A formula is longer than {MAX_FORMULA_LENGTH} characters. Shorten it.")
    columns: list[str] = []

    # Column names may be keywords or contain any character, so replace them with placeholders before parsing.
    def replace_name(match: re.Match[str]) -> str:
        columns.append(match[2] or match[1].replace("``", "`"))
        return f" column{len(columns) - 1} "

    try:
        tree = ast.parse(" ".join(_NAME.sub(replace_name, formula).split()), mode="eval")
        compiled = _compile_node(tree.body, {f"column{index}": name for index, name in enumerate(columns)})
    except (SyntaxError, ValueError, OverflowError, RecursionError):
        raise SchemaError(
            f'The formula "{formula}" is not arithmetic. Use column names, numbers, + - * / **, parentheses and '
            f"{', '.join([*_UNARY, *_BINARY])}; put `backticks` around a name with spaces or symbols."
        ) from None
    if not columns:
        raise SchemaError(f'The formula "{formula}" reads no column. Name the columns that it is derived from.')
    return tuple(dict.fromkeys(columns)), compiled


def _compile_node(node: ast.expr, names: Mapping[str, str]) -> CompiledFormula:
    def compile_call(function: Callable[..., Any], *operands: ast.expr) -> CompiledFormula:
        parts = [_compile_node(operand, names) for operand in operands]
        return lambda columns: function(*(part(columns) for part in parts))

    match node:
        case ast.Name(id=placeholder) if placeholder in names:
            return lambda columns: columns[names[placeholder]]
        case ast.Constant(value=int() | float() as literal):
            number = float(literal)
            return lambda _: number
        case ast.UnaryOp(op=ast.USub()):
            return compile_call(np.negative, node.operand)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return compile_call(_OPERATORS[type(node.op)], node.left, node.right)
        case ast.Call(func=ast.Name(id="round"), args=[operand, digits], keywords=[]):
            decimals = ast.literal_eval(digits)
            if isinstance(decimals, int) and abs(decimals) <= 15:
                return compile_call(lambda values: np.round(values, decimals), operand)
        case ast.Call(func=ast.Name(id=function), args=[operand], keywords=[]) if function in _UNARY:
            return compile_call(_UNARY[function], operand)
        case ast.Call(func=ast.Name(id=function), args=[left, right], keywords=[]) if function in _BINARY:
            return compile_call(_BINARY[function], left, right)
    raise ValueError("not arithmetic")
