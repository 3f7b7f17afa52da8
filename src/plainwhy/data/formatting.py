"""Format feature values for display."""

import math

import numpy as np

from plainwhy.data.column_names import is_code_name
from plainwhy.data.schema import Feature, FeatureValue, Level

NO_RECORD = "no record"
CURRENCY_SYMBOLS = ("$", "€", "£")


def format_number(number: float, unit: str = "", *, digits: int = 10) -> str:
    """Format `number` with at most `digits` significant digits, never rounding the integer part."""
    integer_digits = math.floor(math.log10(abs(number))) + 1 if number else 1
    decimals = max(0, digits - integer_digits)
    # A four-digit number without a unit may be a year, so it gets no thousands separator.
    text = f"{abs(number):{',' if unit or integer_digits > 4 else ''}.{decimals}f}"
    text = text.rstrip("0").rstrip(".") if decimals else text
    sign = "-" if number < 0 else ""
    if unit in CURRENCY_SYMBOLS:
        return f"{sign}{unit}{text}"
    if unit in ("", "%"):
        return f"{sign}{text}{unit}"
    return f"{sign}{text} {unit.removesuffix('s') if text == '1' and len(unit) > 3 else unit}"


def get_display_digits(number: float) -> int:
    """Return the significant digits to display: all of an entered value, fewer of a computed one.

    Rounding an entered value could move it across one of the model's split thresholds.
    """
    is_exact = float(f"{number:.12g}") == number
    return 12 if is_exact else max(6, len(str(int(abs(number)))) + 2)


def round_for_reading(number: float, *, digits: int, tolerance: float = math.inf) -> float:
    """Round a number with more than two decimals to `digits` significant digits, or to an integer if it is larger.

    It keeps more digits if the error would exceed `tolerance`.
    """
    if number in (round(number, 2), float(np.float32(round(number, 2)))):
        return number
    rounded = float(round(number)) if abs(number) >= 10 ** (digits - 1) else float(f"{number:.{digits}g}")
    return (
        rounded
        if abs(rounded - number) <= tolerance
        else round_for_reading(number, digits=digits + 1, tolerance=tolerance)
    )


def find_level(feature: Feature, value: FeatureValue | None) -> Level | None:
    return next((level for level in feature.levels if level.value == value), None)


def format_value(feature: Feature, value: FeatureValue | None, *, digits: int | None = None) -> str:
    if value is None:
        return NO_RECORD
    if (level := find_level(feature, value)) and level.label:
        return level.label
    if value in feature.value_labels:
        return feature.value_labels[float(value)]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    label = format_number(value, feature.unit, digits=digits or get_display_digits(value))
    return label.replace(",", "") if feature.nominal or is_code_name(feature.description) else label


def round_to_125(size: float, *, up: bool = False) -> float:
    """Round a positive `size` down, or `up`, to 1, 2 or 5 times a power of ten."""
    mantissa, exponent = f"{size:e}".split("e")
    digits = [digit for digit in (1, 2, 5, 10) if (digit >= float(mantissa) if up else digit <= float(mantissa))]
    return float(f"{min(digits) if up else max(digits, default=1)}e{exponent}")
