"""Everyday tasks of a reader, on the example site."""

import gzip

import pytest

from sphinx_evidence.render.html import STATIC
from tests.browser.test_graph import QUEUE, node
from tests.browser.test_pages import THEMES

expect = pytest.importorskip("playwright.sync_api").expect
PHONE = {"width": 375, "height": 667, "has_touch": True, "is_mobile": True}
ROWS = ".evidence-claims tbody tr:visible"
HEIGHTS = """() => [
  document.querySelector("section:has(> h1)").offsetHeight,
  [...document.querySelectorAll("section > p")].reduce((sum, p) => sum + p.offsetHeight, 0),
]"""


@pytest.mark.parametrize("theme", THEMES)
def test_healthy_claims_take_hardly_any_room(built, visit, theme):
    page = visit(built(theme) / "short-plain.html")
    for width in (1280, 375):
        page.set_viewport_size({"width": width, "height": 900})
        measured = []
        for name in ("plain", "claims", "marked"):
            page.goto((built(theme) / f"short-{name}.html").as_uri())
            measured.append(page.evaluate(HEIGHTS))
        plain, claims, marked = measured
        print(f"{theme} at {width} px: {claims[0] / plain[0]:.2f} times as tall")
        assert claims[0] / plain[0] <= 1.25
        assert marked[1] == plain[1]


def test_styles_and_scripts_are_light():
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in STATIC.iterdir()) < 25_000


def test_the_first_screen_tells_the_risk_and_a_tapped_node_is_in_view(built, visit):
    page = visit(built() / QUEUE, **PHONE)
    for words in ("All workers run on one host", "Decision 5 says otherwise", "Risk accepted"):
        expect(page.locator(".evidence-alert p", has_text=words)).to_be_in_viewport(ratio=1)
    expect(page.locator(".evidence-keys")).to_be_hidden()
    node(page, "Eight writers stall").tap()
    for width, height in ((375, 667), (667, 375)):
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator(".evidence-figure[data-narrow]")).to_have_count(int(width < height))
        for part in ("blockquote", ".evidence-check"):
            expect(page.locator(f".evidence-detail {part}")).to_be_in_viewport(ratio=1)


def test_tab_goes_from_a_node_to_its_source_and_the_panel_has_the_whole_path(built, visit):
    page = visit(built() / QUEUE)
    node(page, "One host only").press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator(".evidence-detail a")).to_be_focused()
    page.keyboard.press("Escape")
    expect(node(page, "One host only")).to_be_focused()
    node(page, "Eight writers stall").click()
    expect(page.locator(".evidence-detail")).to_contain_text(
        "Fast enough → supports Keep the queue in SQLite"
    )


def test_a_tables_filters_are_in_its_address(built, visit):
    page = visit(built() / "index.html")
    page.get_by_role("link", name="2 at risk").click()
    expect(page.locator(ROWS)).to_have_count(2)
    page.get_by_label("Any state").select_option("")
    page.get_by_label("Search this table").fill("verified")
    expect(page.locator(ROWS, has_text="unverified")).to_have_count(0)
    page.get_by_label("Search this table").fill("host")
    page.get_by_label("disputed", exact=True).check()
    page.locator(f"{ROWS} a").first.click()
    expect(page.locator("#claim-single-host > details")).to_have_attribute("open", "")
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator(ROWS)).to_have_count(1)
        expect(page.get_by_label("Search this table")).to_have_value("host")


def test_the_first_tap_on_a_citation_shows_its_tip_inside_the_window(built, visit):
    page = visit(built() / "decisions/0005-run-on-two-hosts.html", **PHONE)
    link = page.locator(".evidence-mention > a[href*=single-host]")
    link.evaluate("a => a.scrollIntoView({block: 'end', behavior: 'instant'})")
    link.tap()
    expect(page.locator(".evidence-tip:visible")).to_be_in_viewport(ratio=1)
    assert "0005" in page.url
    link.tap()
    page.wait_for_url("**/0001*#claim-single-host")


def test_a_link_opens_a_fold_and_a_reload_keeps_it_open(built, visit):
    page = visit(built() / QUEUE)
    page.locator(".evidence-lead a").first.click()
    expect(page.locator(":target")).to_be_in_viewport()
    page.locator(".evidence-foot > details > summary").click()
    page.wait_for_function("history.state?.evidenceFolds.at(-1)")
    page.reload()
    expect(page.locator(".evidence-notice")).to_be_visible()
    page.locator(".evidence-answers > p", has_text="Implemented in put()").get_by_role("link").click()
    expect(page.locator("td > :target")).to_contain_text("hookline.outbox.put")


def test_folds_work_and_print_without_javascript(built, visit):
    page = visit(built() / "guarantees.html", java_script_enabled=False)
    page.locator("#claim-durable summary").click()
    expect(page.locator("#claim-durable pre")).to_be_visible()
    closed = page.locator("article").bounding_box()["height"]
    page.emulate_media(media="print")
    assert page.locator("article").bounding_box()["height"] > closed + 500


def test_print_ignores_the_selection_and_the_themes_skip_link(built, visit):
    page = visit(built() / QUEUE)
    node(page, "Fast enough").click()
    page.emulate_media(media="print")
    expect(page.locator(".skip-to-content:visible, .evidence-edge-word:not(:visible)")).to_have_count(0)
    expect(page.locator(".evidence-edge:not([data-lit])").first).to_have_css("opacity", "1")


def test_search_puts_a_claim_first_and_keeps_the_graph_out_of_snippets(built, visit):
    page = visit(built() / "search.html")
    page.goto(page.url + "?q=survives+crash")
    expect(page.locator("#search-results a").first).to_have_attribute("href", "guarantees.html#claim-durable")
    text = page.evaluate("html => Search.htmlToText(html)", (built() / QUEUE).read_text("utf-8"))
    assert ("message broker" in text, "Select a node" in text) == (True, False)
