"""Chromium, driven by Playwright, on pages opened from disk."""

import os
import shutil

import pytest
from filelock import FileLock

from tests.site import SHARED, Site, claim, directive

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="package")
def browser():
    # CI sets EVIDENCE_REQUIRE_BROWSER, so that these tests cannot be skipped there unnoticed.
    unavailable = pytest.fail if os.environ.get("EVIDENCE_REQUIRE_BROWSER") else pytest.skip
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        unavailable("Playwright is not installed")
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, NAMES)), None)
            )
        except Error:
            unavailable("no Chromium on the PATH, and none from `playwright install chromium`")
        yield launched
        launched.close()


SENTENCES = {
    "Context": ("Hookline gives up on a webhook after {}.", "12 attempts", "pacing.py#ATTEMPTS"),
    "Decision": ("No receiver gets more than {} a second.", "20 requests", "pacing.py#PER_SECOND"),
    "Consequences": ("A repeat comes after {}.", "60 seconds", "outbox.py#LEASE_SECONDS"),
}


def write_short_records(site):
    """The same three sentences and nothing else: plain, as claims, and as claims in running text."""
    texts = dict.fromkeys(("plain", "claims", "marked"), "---\norphan: true\n---\n# Limits\n")
    for title, (sentence, words, address) in SENTENCES.items():
        forms = {
            "plain": sentence.format(words),
            "claims": claim(sentence.format(words), source=f"/hookline/{address}"),
            "marked": sentence.format(f"{{evidence}}`{words} </hookline/{address}>`"),
        }
        texts = {name: f"{text}\n## {title}\n\n{forms[name]}\n" for name, text in texts.items()}
    for name, text in texts.items():
        site.write(f"short-{name}.md", text)


def build_example(site, theme):
    site.copy_example()
    write_short_records(site)
    for file in SHARED.glob("real/doubt/*.doubt.json"):
        shutil.copyfile(file, site.source / file.name)
        site.write(
            f"real-{file.stem}.md", "---\norphan: true\n---\n# Map\n" + directive("evidence-map", file.name)
        )
    result = site.build(strict=True, html_theme=theme, html_show_search_summary=False)
    assert result.status == 0, result.log


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The example site in a theme, with the shared real maps where they are present."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own  # one build serves every worker

    def build(theme="furo"):
        folder = shared / f"example-{theme}"
        with FileLock(f"{folder}.lock"):
            if not (folder / "done").exists():
                build_example(Site(folder), theme)
                (folder / "done").touch()
        return folder / "build/html"

    return build


@pytest.fixture
def visit(browser):
    contexts, trouble = [], []

    def open_page(path, width=1280, height=900, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(10_000)
        context.route("http*://**", lambda route: (trouble.append(route.request.url), route.abort()))
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
