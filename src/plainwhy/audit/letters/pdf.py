"""Render a letter as an A4 PDF with embedded fonts."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO
from threading import Lock
from typing import Any
from xml.sax.saxutils import escape

import pymupdf_fonts
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import CondPageBreak, Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Spacer, Table

from plainwhy.audit.letters.messages import load_messages
from plainwhy.audit.letters.types import LetterBlock, LetterDocument

REGULAR_FONT, BOLD_FONT = "NotoSans", "NotoSans-Bold"
TEXT_COLOR, MUTED_COLOR, RULE_COLOR = map(HexColor, ("#1b1f24", "#555d68", "#d5d9df"))
MARGIN = 22 * mm
WIDTH = A4[0] - 2 * MARGIN
_PADDING = 6  # points of padding that ReportLab's page frame adds, and a table cell's default

_BODY = ParagraphStyle(
    "body", fontName=REGULAR_FONT, fontSize=9.5, leading=13.5, spaceAfter=6, textColor=TEXT_COLOR, allowWidows=0
)
_SMALL = ParagraphStyle("small", _BODY, fontSize=8.5, leading=12, textColor=MUTED_COLOR)
_CELL = ParagraphStyle("cell", _SMALL, textColor=TEXT_COLOR, spaceAfter=0)
_COLUMN = ParagraphStyle("column", _CELL, fontName=BOLD_FONT)
_DETAILS = ParagraphStyle("details", _SMALL, alignment=TA_RIGHT)
_OPENING = ParagraphStyle("opening", _BODY, spaceAfter=3, keepWithNext=1)
_ITEM = ParagraphStyle("item", _BODY, leftIndent=14, bulletIndent=3, spaceAfter=3, bulletFontName=REGULAR_FONT)
_TITLE = ParagraphStyle("title", _BODY, fontName=BOLD_FONT, fontSize=14, leading=19, spaceAfter=8)
_HEADINGS = {
    "heading": ParagraphStyle("heading", _BODY, fontName=BOLD_FONT, fontSize=11.5, spaceBefore=14, spaceAfter=5),
    "subheading": ParagraphStyle("subheading", _BODY, fontName=BOLD_FONT, spaceBefore=8, spaceAfter=3),
}
# ReportLab's fonts are global and hold a file position, so they are not thread-safe.
_FONT_LOCK = Lock()


def render_pdf(document: LetterDocument) -> bytes:
    """Return the PDF. The output is deterministic."""

    def draw_footer(canvas: Any, page_template: Any) -> None:
        canvas.setFont(REGULAR_FONT, 8)
        canvas.setFillColor(MUTED_COLOR)
        canvas.drawRightString(A4[0] - MARGIN, 12 * mm, f"{document.footer} {page_template.page}")

    document = _escape_unsupported(document)
    with _FONT_LOCK:
        buffer = BytesIO()
        SimpleDocTemplate(
            buffer,
            pagesize=A4,
            leftMargin=MARGIN - _PADDING,
            rightMargin=MARGIN - _PADDING,
            topMargin=16 * mm,
            bottomMargin=18 * mm,
            title=document.subject,
            author=document.sender[0],
            subject="",
            creator="plainwhy",
            lang=document.language,
            initialFontName=REGULAR_FONT,
            invariant=True,
        ).build(list(_iter_flowables(document)), onFirstPage=draw_footer, onLaterPages=draw_footer)
    return buffer.getvalue()


@cache
def _load_glyphs() -> frozenset[str]:
    """Register the fonts, and return the characters that both support."""
    fonts = [
        TTFont(name, BytesIO(pymupdf_fonts.myfont(code)))
        for name, code in ((REGULAR_FONT, "notos"), (BOLD_FONT, "notosbo"))
    ]
    for font in fonts:
        registerFont(font)
    return frozenset.intersection(*(frozenset(map(chr, font.face.charToGlyph)) for font in fonts))


def find_unsupported_characters(document: LetterDocument) -> set[str]:
    """Return the characters of `document` that the fonts lack."""
    with _FONT_LOCK:
        return set(document.model_dump_json()) - _load_glyphs()


def _escape_unsupported(document: LetterDocument) -> LetterDocument:
    # Show code points: a missing glyph would silently lose a character, and an error would block the letter.
    if not (unsupported_characters := find_unsupported_characters(document)):
        return document
    codes = {ord(char): f"[U+{ord(char):04X}]" for char in unsupported_characters}
    escaped_document = LetterDocument.model_validate_json(document.model_dump_json().translate(codes))
    escaped_document.footnotes.append(load_messages(document.language).standing.unprintable)
    return escaped_document


def _build_paragraph(lines: str | list[str], style: ParagraphStyle, **options: str) -> Paragraph:
    markup = "<br/>".join(map(escape, [lines] if isinstance(lines, str) else lines))
    # ReportLab would break a French number at its narrow space.
    return Paragraph(markup.replace("\N{NARROW NO-BREAK SPACE}", "\N{NO-BREAK SPACE}"), style, **options)


def _build_cell(text: str, width_fraction: float) -> Paragraph | str:
    """Return `text` itself if it fits on one line, since a table draws a string far faster than a paragraph."""
    is_plain = text.isprintable() and text == " ".join(text.split())
    fits_line = stringWidth(text, _CELL.fontName, _CELL.fontSize) <= WIDTH * width_fraction - _PADDING
    return text if is_plain and fits_line else _build_paragraph(text, _CELL)


def _build_table(
    cells: list[list[Any]], width_fractions: tuple[float, ...], *style: tuple[Any, ...], **options: Any
) -> Table:
    all_cells = (0, 0), (-1, -1)
    base_style = [("FONTNAME", *all_cells, REGULAR_FONT), ("VALIGN", *all_cells, "TOP"), ("LEFTPADDING", *all_cells, 0)]
    return Table(cells, [WIDTH * fraction for fraction in width_fractions], style=[*base_style, *style], **options)


def _iter_flowables(document: LetterDocument) -> Iterator[Flowable]:
    sender = [
        _build_paragraph(document.sender[0], ParagraphStyle("name", _TITLE, spaceAfter=1)),
        _build_paragraph(" · ".join(document.sender[1:]), _SMALL),
    ]
    yield _build_table(
        [[sender]], (1,), ("LINEBELOW", (0, 0), (-1, -1), 0.5, RULE_COLOR), ("BOTTOMPADDING", (0, 0), (-1, -1), 6)
    )
    # Position the address for a window envelope.
    yield Spacer(0, 16 * mm)
    header_cells = [[_build_paragraph(document.addressee, _BODY), _build_paragraph(document.details, _DETAILS)]]
    yield _build_table(header_cells, (0.52, 0.48), ("RIGHTPADDING", (1, 0), (1, 0), 0), minRowHeights=[34 * mm])
    yield _build_paragraph(document.subject, _TITLE)
    for block in document.body[:-1]:
        yield from _render_block(block)
    # Avoid a last page that holds only the closing.
    yield KeepTogether(
        [*_render_block(document.body[-1]), Spacer(0, 8), *(_build_paragraph(line, _BODY) for line in document.closing)]
    )
    for note in document.footnotes:
        yield _build_paragraph(note, ParagraphStyle("note", _SMALL, spaceBefore=10))


def _render_block(block: LetterBlock) -> Iterator[Flowable]:
    if block.kind == "table":
        width_fractions = (0.29, 0.39, 0.32) if len(block.rows[0]) == 3 else (0.4, 0.6)
        header, *rows = block.rows
        cells = [[_build_paragraph(text, _COLUMN) for text in header]]
        cells += [list(map(_build_cell, row, width_fractions)) for row in rows]
        font = ("FONT", (0, 0), (-1, -1), _CELL.fontName, _CELL.fontSize, _CELL.leading)
        color = ("TEXTCOLOR", (0, 0), (-1, -1), _CELL.textColor)
        rules = ("LINEBELOW", (0, 1), (-1, -1), 0.25, RULE_COLOR), ("LINEBELOW", (0, 0), (-1, 0), 0.6, TEXT_COLOR)
        padding = ("TOPPADDING", (0, 0), (-1, -1), 2), ("BOTTOMPADDING", (0, 0), (-1, -1), 2.5)
        yield _build_table(
            cells, width_fractions, font, color, *rules, *padding, repeatRows=1, splitInRow=40, spaceAfter=8
        )
    elif block.kind == "list":
        yield _build_paragraph(block.text, _OPENING)
        yield from (_build_paragraph(item, _ITEM, bulletText="•") for item in block.items)
        yield Spacer(0, 4)
    elif block.kind == "paragraph":
        yield _build_paragraph(block.text, _BODY)
    else:
        # Require space for the heading and a few lines. keepWithNext would move a whole table to the next page.
        yield CondPageBreak(28 * mm)
        yield _build_paragraph(block.text, _HEADINGS[block.kind])
