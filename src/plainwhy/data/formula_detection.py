"""Detect columns that are computed from others, so that counterfactuals keep them consistent."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from plainwhy.data.arrays import FloatArray
from plainwhy.data.column_names import tokenize_name
from plainwhy.data.formulas import evaluate_formula, get_formula_inputs, quote_column

MAX_COLUMNS = 150  # the search is cubic in columns
_MIN_ROWS = 20
_MAX_ROWS = 20_000
_PROBE_ROWS = 24
_MAX_TRIALS = 8  # formulas verified on all rows, per column and template
_UNROUNDED_DECIMALS = 7  # values with this many decimals are treated as unrounded
_FLOAT32_EPSILON = 5e-7  # relative

_TEMPLATES = (
    *("{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} / {b}", "{a} * 12", "{a} / 12", "{a} * 100", "{a} / 100"),
    *("{a} ** 2", "{a} ** 3", "sqrt({a})", "log({a})", "log({a} + 1)", "log({a}) / log(10)", "log({a}) / log(2)"),
    *(template.replace("k", scale) for scale in ("12", "100") for template in ("k * {a} / {b}", "{a} / {b} / k")),
    *(template.replace("k", scale) for scale in ("12", "100") for template in ("k * {a} * {b}", "{a} * {b} / k")),
)
_RESULT_WORDS = {"ratio", "per", "share", "pct", "percent", "total", "sum", "net", "diff", "difference", "margin"}
_RESULT_WORDS |= {"dti", "ltv", "utilization", "utilisation", "profit", "remaining", "avg", "average", "to"}


@dataclass(frozen=True)
class _Relation:
    column: str
    formula: str
    rank: tuple[float, ...]  # of the equivalent forms of one relation, the highest rank is used


def find_formulas(numbers: Mapping[str, FloatArray], *, excluded: Collection[str] = ()) -> dict[str, str]:
    """Return a formula for each derived column. Columns in `excluded` are never treated as derived."""
    sampled = {name: values[:: -(-len(values) // _MAX_ROWS)] for name, values in numbers.items()}
    varied = [name for name, values in sampled.items() if _count_distinct(values) > 2][:MAX_COLUMNS]
    columns = {name: sampled[name] for name in varied}
    if len(columns) < 2:
        return {}
    formulas: dict[str, str] = {}
    for relation in sorted(_iter_relations(columns, excluded), key=lambda relation: relation.rank, reverse=True):
        if relation.column not in formulas and relation.column not in _find_dependencies(relation.formula, formulas):
            formulas[relation.column] = relation.formula
    return formulas


def _count_distinct(values: FloatArray) -> int:
    return len(np.unique(values[~np.isnan(values)]))


def _find_dependencies(formula: str, formulas: Mapping[str, str]) -> set[str]:
    visited, pending = set(), list(get_formula_inputs(formula))
    while pending:
        if (name := pending.pop()) not in visited:
            visited.add(name)
            pending += get_formula_inputs(formulas.get(name, ""))
    return visited


def _count_decimals(values: FloatArray) -> int:
    known = values[~np.isnan(values)]
    for decimals in range(_UNROUNDED_DECIMALS):
        rounded = np.round(known, decimals)
        if np.allclose(rounded, known, rtol=1e-13, atol=0) or np.array_equal(rounded.astype(np.float32), known):
            return decimals
    return _UNROUNDED_DECIMALS


def _compute_tolerance(values: FloatArray, decimals: int) -> FloatArray:
    return 0.5 * 10.0**-decimals + _FLOAT32_EPSILON * np.abs(values)


def _iter_relations(columns: Mapping[str, FloatArray], excluded: Collection[str]) -> Iterator[_Relation]:
    names = list(columns)
    decimals = {name: _count_decimals(values) for name, values in columns.items()}
    matrix = np.column_stack(list(columns.values()))
    # Prefer rows without zeros and missing values, which satisfy too many formulas.
    probes = matrix[np.argsort(-(np.abs(matrix) > 0).sum(axis=1), kind="stable")[:_PROBE_ROWS]]
    targets = [index for index, name in enumerate(names) if name not in excluded and _count_distinct(columns[name]) > 3]
    for template in _TEMPLATES:
        if "{b}" not in template:
            left = right = np.arange(len(names))
        elif "{a} + {b}" in template or "{a} * {b}" in template:
            left, right = np.triu_indices(len(names), 1)
        else:
            left, right = np.nonzero(~np.eye(len(names), dtype=bool))
        results = evaluate_formula(template.format(a="a", b="b"), {"a": probes[:, left], "b": probes[:, right]})
        for index in targets:
            pairs = np.flatnonzero((left != index) & (right != index))
            for result, value in zip(results, probes[:, index], strict=True):
                pairs = pairs[~(np.abs(result[pairs] - value) > _compute_tolerance(value, decimals[names[index]]))]
                if not len(pairs):
                    break
            for pair in pairs[np.argsort(np.isnan(results[:, pairs]).sum(axis=0), kind="stable")[:_MAX_TRIALS]]:
                if relation := _verify_relation(
                    names[index], template, names[left[pair]], names[right[pair]], columns, decimals
                ):
                    yield relation
    for source, index in product(range(len(names)), targets):
        template = _fit_affine_template(probes[:, source], probes[:, index]) if source != index else ""
        if template and (
            relation := _verify_relation(names[index], template, names[source], names[source], columns, decimals)
        ):
            yield relation


def _fit_affine_template(source: FloatArray, target: FloatArray) -> str:
    """Return the template of a copy or an unrounded affine function of `source`, or "" if `target` is neither."""
    is_known = ~np.isnan(source + target)
    source, target = source[is_known], target[is_known]
    if len(source) < 3 or not np.ptp(source) or not np.ptp(target):
        return ""
    low, high = source.argmin(), source.argmax()
    slope = (target[high] - target[low]) / (source[high] - source[low])
    offset = target[low] - slope * source[low]
    tolerance = _FLOAT32_EPSILON * np.abs(target).max()
    if np.abs(slope * source + offset - target).max() > tolerance:
        return ""
    term = "{a}" if f"{slope:.12g}" == "1" else f"{slope:.12g} * {{a}}"
    return term if abs(offset) <= tolerance else f"{term} {'-' if offset < 0 else '+'} {abs(offset):.12g}"


def _verify_relation(
    name: str, template: str, a: str, b: str, columns: Mapping[str, FloatArray], decimals: Mapping[str, int]
) -> _Relation | None:
    formula = template.format(a=quote_column(a), b=quote_column(b))
    result = evaluate_formula(formula, columns)
    is_defined = ~np.isnan(result) & ~np.isnan(columns[name])
    values, error = columns[name][is_defined], np.abs(result - columns[name])[is_defined]
    if is_defined.sum() < max(_MIN_ROWS, 0.8 * (~np.isnan(columns[name])).sum()):
        return None
    tolerance = _compute_tolerance(values, decimals[name])
    if (error > tolerance).any():
        return None
    # Reject a copy of one input: it satisfies any formula whose other input is nearly always 0 or 1.
    is_copy = any((np.abs(columns[source][is_defined] - values) > tolerance).sum() < 3 for source in (a, b))
    if is_copy and template != "{a}":
        return None
    rounded = decimals[name] < _UNROUNDED_DECIMALS and bool((error > _FLOAT32_EPSILON * np.abs(values) + 1e-9).any())
    # Real rounding produces errors near the tolerance. Without them, this is a near miss or a relation solved for the
    # wrong column.
    if rounded and (_count_distinct(values) < 8 or (error > tolerance / 2).mean() < 0.15):
        return None
    # Rounding errors span the whole tolerance only in the column that was rounded.
    error_ratio = float((error / tolerance).mean()) if rounded else 0.0
    # A quotient rarely has few decimals, so if all three columns do, the product is the derived one.
    is_exact_product = "**" in template or (
        max(decimals[name], decimals[a], decimals[b]) < _UNROUNDED_DECIMALS
        and "{a} * " in template
        and "/ {b}" not in template
    )
    has_result_name = bool(_RESULT_WORDS.intersection(tokenize_name(name)))
    rank = (
        error_ratio,
        decimals[name] == _UNROUNDED_DECIMALS,
        is_exact_product,
        has_result_name,
        list(columns).index(name),
        -len(formula),
    )
    if rounded:
        formula = f"round({formula}, {decimals[name]})" if decimals[name] else f"round({formula})"
    return _Relation(name, formula, rank)
