"""Make every picture of the manual and the README, with furo and Chromium.

Run it with ``python -m tools.screenshots``. The pictures show what cannot stand live in the manual: a page
at risk, which would fail its build, and a trail, which needs a known history.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tools.replay import DOCS, fences, replay

MARGIN = 16


def build(source: Path) -> Path:
    site = source.with_name(f"{source.name}-html")
    command = [sys.executable, "-m", "sphinx", "-Q", "-Dhtml_theme=furo", str(source), str(site)]
    subprocess.run(command, check=True)
    return site


def save(page: Page, name: str, first: str, last: str) -> None:
    """The text column, from the top of one element to the bottom of another."""
    column, top, bottom = (page.locator(part).first.bounding_box() for part in ("article", first, last))
    assert column and top and bottom
    page.add_style_tag(content=".content-icon-container { visibility: hidden; }")
    page.screenshot(
        path=DOCS / "_images" / name,
        clip={
            "x": column["x"] - MARGIN,
            "y": top["y"] - MARGIN / 2,
            "width": column["width"] + 2 * MARGIN,
            "height": bottom["y"] + bottom["height"] - top["y"] + MARGIN,
        },
    )


def record(page: Page, folder: Path) -> None:
    # A copy has no history, so the picture does not depend on who committed what.
    shutil.copytree(DOCS.parent / "example_site", folder, ignore=shutil.ignore_patterns("_build"))
    page.goto((build(folder) / "decisions/0001-keep-the-queue-in-sqlite.html").as_uri())
    page.locator(".evidence-inline").first.hover()
    save(page, "record.png", "h1", "#claim-one-queue-file + p")


def risk(page: Page, folder: Path) -> None:
    replay(DOCS / "decisions.md", folder, until="_images/risk.png")
    page.goto((build(folder / "docs") / "adr/0002-count-requests-in-memory.html").as_uri())
    save(page, "risk.png", "h1", "h1 + *")


def maps(page: Page, folder: Path) -> None:
    """The README's map, before and after its value changes."""
    shutil.copytree(DOCS / "sample", folder)
    outline = next(t.content for t in fences(DOCS.parent / "README.md") if "{evidence-map}" in t.content)
    (folder / "docs/map.md").write_text(f"# Map\n\n{outline}", "utf-8")
    (folder / "evidence.toml").touch()
    page.goto((build(folder / "docs") / "map.html").as_uri())
    save(page, "map.png", ".evidence-figure", ".evidence-figure")
    (folder / "src/limits.py").write_text("LIMIT = 60\n", "utf-8")
    page.goto((build(folder / "docs") / "map.html").as_uri())
    save(page, "fallen-map.png", ".evidence-verdict", ".evidence-figure")


def trail(page: Page, folder: Path) -> None:
    replay(DOCS / "trail.md", folder)
    (folder / "docs/history.md").write_text("# History\n\n```{evidence-trail} rate-limit\n```\n", "utf-8")
    page.goto((build(folder / "docs") / "history.html").as_uri())
    save(page, "trail.png", "h1 + *", "h1 + *")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route("http*://**", lambda route: route.abort())
        for picture, width in ((record, 900), (risk, 620), (maps, 760), (trail, 500)):
            page.set_viewport_size({"width": width, "height": 2400})
            picture(page, Path(folder, picture.__name__))


if __name__ == "__main__":
    main()
