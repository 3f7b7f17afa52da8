"""Render messages, numbers, dates and labels in one language."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from decimal import Decimal, localcontext
from functools import lru_cache

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal

from plainwhy.caching import cache_by_identity
from plainwhy.data.column_names import is_code_name
from plainwhy.data.formatting import CURRENCY_SYMBOLS, find_level, format_number, get_display_digits
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.row_caches import register_row_cache
from plainwhy.stories.catalog import MAX_QUOTE_LENGTH, load_catalog, to_third_person
from plainwhy.stories.explanation import Audience
from plainwhy.stories.text import capitalize_first, escape_inline, quote_value

CHANGE_DIGITS, ESTIMATE_DIGITS = 15, 4  # significant digits
_MAX_YEAR = 2200
Slot = str | Callable[[], str]  # a function is called only if the template has the slot

_SLOT = re.compile(r"\{(\w+)\}")
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)(?:[ T]00:00(?::00)?)?")
# Any other label is quoted, since it may be a noun without its article, an adjective or a clause.
_QUANTITY_LABEL = re.compile(
    r"((under|over|less than|more than|at least|at most|up to|between) )?[$€£]?\d(?:[^:,;]|,\d)*"
)


def fill_template(template: str, **slots: Slot) -> str:
    """Fill `template` in one pass, so that a value that looks like a slot is not expanded."""
    if "{" not in template:
        return template
    text, fields = _split_template(template)
    for name, placeholder, is_capitalized, literal in fields:
        slot = slots.get(name, placeholder)
        value = slot if isinstance(slot, str) else slot()
        text += (capitalize_first(value) if is_capitalized else value) + literal
    return text


@lru_cache(maxsize=8192)
def _split_template(template: str) -> tuple[str, list[tuple[str, str, bool, str]]]:
    """Return the text before the first slot, and each slot's name, placeholder, capitalization and following text."""
    prefix, *parts = _SLOT.split(template)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return prefix, [(name.lower(), f"{{{name}}}", name[0].isupper(), literal) for name, literal in pairs]


def render_date(day: date, language: str) -> str:
    catalog = load_catalog(language)
    return re.sub(r"\b1\b", catalog.first_day, format_date(day, "long", locale=catalog.locale))


class ValueRenderer:
    def __init__(self, vocabulary: Schema, language: str, audience: Audience = "person") -> None:
        self.vocabulary, self.language, self.audience = vocabulary, language, audience
        self.catalog = load_catalog(language)
        self._locale = Locale.parse(self.catalog.locale)
        self._addressed_texts: dict[str, str] = {}
        self._render_cached_value = register_row_cache(cache_by_identity(maxsize=8192)(self._render_value))

    def address_audience(self, text: str) -> str:
        """Return a template or a phrase in the third person, unless the audience is the affected person."""
        if self.audience != "person" and text not in self._addressed_texts:
            self._addressed_texts[text] = to_third_person(text, self.language)
        return self._addressed_texts.get(text, text)

    def render_message(self, group: str, key: str, seed: str = "", /, **slots: Slot) -> str:
        """Fill one of the message's variants. The same `seed` always selects the same one."""
        variants = self.catalog.story[group][key]
        variant = variants[zlib.crc32(f"{seed} {key}".encode()) % len(variants) if len(variants) > 1 else 0]
        return fill_template(self.address_audience(variant), **slots)

    def render_phrase(self, phrase: str, /, **slots: Slot) -> str:
        """Fill a phrase of the vocabulary."""
        return fill_template(self.address_audience(escape_inline(phrase)), **slots)

    def render_number(self, number: float, *, digits: int, grouped: bool = False, min_decimals: int = 0) -> str:
        """Render the magnitude of `number`. A bare number that may be a year is not grouped by default."""
        whole, _, decimals = format_number(abs(number), digits=digits).replace(",", "").partition(".")
        decimals = decimals.ljust(min_decimals, "0")
        pattern = ("#,##0" if grouped or int(whole) > _MAX_YEAR else "0") + (
            f".{'0' * len(decimals)}" if decimals else ""
        )
        with localcontext(prec=len(pattern + whole)):  # the default of 28 digits is too few for a huge number
            return format_decimal(Decimal(f"{whole}.{decimals}"), pattern, locale=self._locale)

    def render_amount(
        self, number: float, unit: str = "", *, digits: int, signed: bool = False, min_decimals: int = 0
    ) -> str:
        kind = "currency" if unit in CURRENCY_SYMBOLS else {"": "plain", "%": "percent"}.get(unit, "unit")
        has_cents = kind == "currency" and "." in format_number(number, digits=digits)
        return self.render_message(
            "amount",
            kind,
            sign=self.render_message("sign", "minus" if number < 0 else "plus" if signed else "none"),
            number=self.render_number(
                number, digits=digits, grouped=bool(unit), min_decimals=2 if has_cents else min_decimals
            ),
            unit=escape_inline(unit),
        )

    def render_estimate(self, number: float) -> str:
        return self.render_amount(number, self.vocabulary.voice.unit, digits=ESTIMATE_DIGITS)

    def render_value(
        self,
        feature: Feature,
        value: FeatureValue,
        *,
        rounded: float | None = None,
        digits: int | None = None,
        max_length: int | None = MAX_QUOTE_LENGTH,
    ) -> str:
        return self._render_cached_value(feature, value, rounded, digits, max_length)

    def _render_value(
        self, feature: Feature, value: FeatureValue, rounded: float | None, digits: int | None, max_length: int | None
    ) -> str:
        if (level := find_level(feature, value)) and level.label:
            label = self.address_audience(level.label)
            if _QUANTITY_LABEL.fullmatch(label):
                return self.render_message("value", "label", label=escape_inline(label))
            return self.render_message("value", "quoted", quotation=self.quote(label))
        if isinstance(value, str) and (match := _MIDNIGHT.fullmatch(value)):
            with suppress(ValueError):  # such as 30 February
                return self.render_message(
                    "value", "date", date=render_date(date.fromisoformat(match[1]), self.language)
                )
        if feature.kind != "number" or isinstance(value, str):
            quotation = quote_value(self._render_cell(value), self.catalog.quote, max_length=max_length)
            return self.render_message("value", "quoted", quotation=quotation)
        number = value if rounded is None else rounded
        unit = feature.unit_one if self._locale.plural_form(abs(number)) == "one" else feature.unit
        amount = self.render_amount(number, unit or feature.unit, digits=digits or get_display_digits(number))
        if feature.nominal or is_code_name(feature.description):
            amount = amount.replace(self._locale.number_symbols["latn"]["group"], "")
        return self.render_message("value", "exact" if rounded is None else "rounded", amount=amount)

    def _render_cell(self, value: FeatureValue) -> str:
        if isinstance(value, bool):
            return self.catalog.affirmative if value else self.catalog.negative
        return value if isinstance(value, str) else format_number(value, digits=CHANGE_DIGITS)

    def get_class_label(self, name: object) -> str:
        label = self.vocabulary.voice.map_class_labels().get(str(name))
        return self.address_audience(label) if label else str(name)

    def render_class(self, name: object) -> str:
        return self.render_message("result", "quoted", quotation=self.quote(self.get_class_label(name)))

    def quote(self, text: str) -> str:
        return quote_value(text, self.catalog.quote, max_length=None)
