"""Write a self-contained page without scripts, whose first screen gives the verdict and its reasons."""

from pathlib import Path
from typing import Any

from plainwhy.files import read_text, write_text
from plainwhy.governance.verdict import Verdict
from plainwhy.report.templating import build_csp, create_environment

ASSETS_DIRECTORY = Path(__file__).with_name("assets")


def write_page(path: Path, template_name: str, verdict: Verdict, **variables: Any) -> None:
    """Render `template_name`, which extends page.html.j2."""
    style = read_text(ASSETS_DIRECTORY / "page.css")
    template = create_environment(ASSETS_DIRECTORY).get_template(template_name)
    write_text(
        path, template.render(verdict=verdict, style=style, policy=build_csp(style=style, script=""), **variables)
    )
