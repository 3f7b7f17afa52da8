"""Capture the screenshot of a report that docs/ shows. Requires Chromium on PATH.

Usage: python scripts/screenshot_report.py reports/index.html DECISION_ID docs/report.png
"""

import shutil
import sys
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright


def main(report_path: Path, decision_id: str, output_path: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        page = browser.new_page(viewport={"width": 1360, "height": 1200})
        page.goto(f"{report_path.resolve().as_uri()}#id={quote(decision_id)}")
        page.locator(".sentence").nth(1).dispatch_event("click")
        page.evaluate("scrollTo(0, 0)")
        bottom = page.evaluate("document.querySelector('.explorer').getBoundingClientRect().bottom")
        page.screenshot(path=output_path, clip={"x": 0, "y": 0, "width": 1360, "height": bottom + 20})


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
