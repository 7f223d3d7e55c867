"""Make the pictures of the manual and the README from the example site, with furo and Chromium.

python tools/screenshots.py
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
RECORD = "decisions/0001-keep-the-queue-in-sqlite.html"
MARGIN = 16


def save(page: Page, name: str, first: str, last: str) -> None:
    """The text column, from the top of one element to the bottom of another."""
    column, top, bottom = (page.locator(part).first.bounding_box() for part in ("article", first, last))
    assert column and top and bottom
    page.screenshot(
        path=ROOT / "docs/_images" / name,
        clip={
            "x": column["x"] - MARGIN,
            "y": top["y"] - MARGIN / 2,
            "width": column["width"] + 2 * MARGIN,
            "height": bottom["y"] + bottom["height"] - top["y"] + MARGIN,
        },
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        # A copy has no history, so the pictures do not depend on who committed what.
        source, site = Path(folder, "source"), Path(folder, "html")
        shutil.copytree(ROOT / "example_site", source, ignore=shutil.ignore_patterns("_build"))
        subprocess.run([sys.executable, "-m", "sphinx", "-qW", "-Dhtml_theme=furo", source, site], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 900, "height": 2400})
        page.route("http*://**", lambda route: route.abort())

        page.goto((site / RECORD).as_uri())
        save(page, "map.png", ".evidence-map", ".evidence-map")
        page.locator(".evidence-inline").first.hover()
        save(page, "record.png", "h1", "#claim-one-queue-file + p")
        page.goto((site / "guarantees.html").as_uri())
        page.locator("#claim-durable summary").click()
        save(page, "claim.png", "#delivery h2", "#delivery")


if __name__ == "__main__":
    main()
