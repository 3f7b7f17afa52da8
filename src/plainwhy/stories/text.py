"""Small operations on the text of a story."""

import re
from functools import lru_cache

from babel import Locale
from babel.lists import format_list

from plainwhy.row_caches import register_row_cache
from plainwhy.stories.catalog import MAX_QUOTE_LENGTH

_LOCALE = Locale("en", "GB")  # no serial comma


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def join_with_and(items: list[str]) -> str:
    return format_list(items, locale=_LOCALE)


@register_row_cache
@lru_cache(maxsize=8192)
def escape_inline(text: str) -> str:
    """Normalize text from a schema or a row so that it cannot end a sentence."""
    return re.sub(r"(?<=[.!?]) ", "\N{NO-BREAK SPACE}", re.sub(r"[^\S\xa0\u202f]+", " ", text).strip().rstrip(".!? "))


def quote_value(value: object, quote: str = "“{text}”", *, max_length: int | None = MAX_QUOTE_LENGTH) -> str:
    """Return `value` on one line, in the quotation marks of the template `quote`, which it cannot close."""
    text = re.sub("[“”„«»]", '"', "".join(char if char.isprintable() else " " for char in str(value)))
    text = text.strip() if max_length is None or len(text) <= max_length else text[:max_length] + "…"
    return escape_inline(quote.format(text=text))
