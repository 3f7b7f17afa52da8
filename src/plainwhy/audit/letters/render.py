"""Render a letter as plain text and as HTML."""

import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template

from plainwhy.audit.letters.messages import load_messages
from plainwhy.audit.letters.types import LetterBlock, LetterDocument
from plainwhy.files import read_text, translate_read_errors
from plainwhy.report.templating import compute_csp_source
from plainwhy.stories.catalog import list_languages

TEXT_WIDTH = 78
_ASSETS_DIRECTORY = Path(__file__).parent


def render_text(document: LetterDocument) -> str:
    header = ["\n".join(lines) for lines in (document.sender, document.addressee, document.details) if lines]
    colon = load_messages(document.language).colon
    body = ["\n".join(_render_block(block, colon)) for block in document.body]
    footer = ["\n".join(document.closing), *map(_wrap_text, document.footnotes)]
    return "\n\n".join([*header, _underline(document.subject, "="), *body, *footer]) + "\n"


def _render_block(block: LetterBlock, colon: str) -> Iterator[str]:
    if block.kind in ("heading", "subheading"):
        yield _underline(block.text, "=" if block.kind == "heading" else "-")
    elif block.text:
        yield _wrap_text(block.text)
    # Render table rows as a list, since columns would misalign in a proportional font.
    rows = [f"{name}{colon} {' – '.join(rest)}" for name, *rest in block.rows[1:]]
    yield from (_wrap_text(item, initial_indent="- ", subsequent_indent="  ") for item in block.items + rows)


def _underline(text: str, character: str) -> str:
    return f"{text}\n{character * len(text)}"


def _wrap_text(text: str, *, initial_indent: str = "", subsequent_indent: str = "") -> str:
    return textwrap.fill(
        text,
        TEXT_WIDTH,
        initial_indent=initial_indent,
        subsequent_indent=subsequent_indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def render_html(document: LetterDocument) -> str:
    return _load_template().render(document=document)


def is_letter_file(path: Path) -> bool:
    """Return whether `path` holds a letter in any format and language."""
    headings = (_underline(load_messages(language).standing.rights, "=") for language in list_languages())
    markers = ["/Creator (plainwhy)", '<p class="addressee">', *headings]
    with translate_read_errors(path):
        content = path.read_bytes()
    return any(marker.encode() in content for marker in markers)


def get_style_csp_source() -> str:
    """Return the stylesheet's hash source for a Content-Security-Policy."""
    return compute_csp_source(_read_stylesheet())


def _read_stylesheet() -> str:
    return read_text(_ASSETS_DIRECTORY / "letter.css")


@cache
def _load_template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(
        read_text(_ASSETS_DIRECTORY / "letter.html.j2"),
        {"style": _read_stylesheet(), "style_csp_source": get_style_csp_source()},
    )
