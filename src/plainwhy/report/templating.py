"""The Jinja environment, number filters and content security policy of the report's pages."""

import base64
import hashlib
import math
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from plainwhy.data.formatting import format_number

ASSETS_DIRECTORY = Path(__file__).with_name("assets")


def create_environment(directory: Path = ASSETS_DIRECTORY) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(directory),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(figure=_format_number, share=_format_percent)
    return environment


def build_csp(*, style: str, script: str) -> str:
    """Return a content security policy that allows only this `style` and `script`, and no network requests."""
    return (
        f"default-src 'none'; style-src {compute_csp_source(style)}; script-src {compute_csp_source(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def compute_csp_source(content: str) -> str:
    """Return the hash source that allows an inline style or script in a content security policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def _format_number(number: float | None, unit: str = "", digits: int = 3) -> str:
    if number is None or not math.isfinite(number):
        return "–"
    # format_number groups four digits only beside a unit.
    return format_number(number, unit or " ", digits=digits).rstrip()


def _format_percent(share: float | None) -> str:
    if share is None:
        return "–"
    # Never round a nonzero share to 0%, or a partial share to 100%.
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"
