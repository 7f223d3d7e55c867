import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
THEMES = ["furo", "sphinx_rtd_theme", "pydata_sphinx_theme", "alabaster"]
OURS = ".evidence, .evidence-claim, .evidence-mention"

LAYOUT_FAULTS = """ours => {
  const faults = [];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const frame of document.querySelectorAll(".evidence-frame")) {
    if (frame.scrollWidth > frame.clientWidth + 1) faults.push("a graph does not fit");
  }
  for (const element of document.querySelectorAll(`:is(${ours}) *`)) {
    const text = [...element.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
    if (!text || !element.getClientRects().length) continue;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    if (size < 11) faults.push(`${size}px: ${element.textContent}`);
    const shape = element.closest(".evidence-node, .evidence-edge-word")?.firstElementChild;
    const [inner, outer] = [element, shape ?? element].map((e) => e.getBoundingClientRect());
    const spill = Math.max(outer.left - inner.left, inner.right - outer.right);
    if (spill > 0.5) faults.push(`clipped: ${element.textContent}`);
  }
  return faults;
}"""


def distinct_pages(site):
    """The pages of components are much alike, so the longest stands for the rest."""
    files = sorted(site.rglob("*.html"), key=lambda file: (file.stat().st_size, file))
    by_kind = {
        re.sub(r"[A-Z]{2}-\d{5}\.html", "", str(file)): file for file in files if "_static" not in file.parts
    }
    return sorted(by_kind.values())


@pytest.mark.parametrize("width", [1400, 375])
@pytest.mark.parametrize("theme", THEMES)
def test_nothing_is_clipped_tiny_or_too_wide(built, visit, theme, width):
    files = [file for file in distinct_pages(built(theme)) if 'class="evidence"' in file.read_text("utf-8")]
    page = visit(files[0], width)
    for file in files:
        page.goto(file.as_uri())
        assert page.evaluate(LAYOUT_FAULTS, OURS) == [], file.name
    assert len(files) >= 9


@pytest.mark.parametrize(
    ("theme", "scheme", "width"),
    [
        *((theme, "light", 1280) for theme in THEMES),
        ("furo", "dark", 375),
        ("pydata_sphinx_theme", "dark", 1280),
        ("alabaster", "dark", 375),  # a light site on a dark system
    ],
)
def test_axe_finds_nothing(built, visit, theme, scheme, width):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    for name in ("index", "claims", "decisions/0001-keep-the-queue-in-sqlite"):
        page = visit(built(theme) / f"{name}.html", width, color_scheme=scheme)
        if name != "index":
            page.locator(".evidence-node").last.click()
        result = axe.run(page, context=".evidence", options={"resultTypes": ["violations"]})
        assert result.violations_count == 0, result.generate_report()


def test_colours_follow_the_sites_own_switch(built, visit):
    page = visit(built() / "index.html", color_scheme="light")
    colour = "e => getComputedStyle(e).color"
    light = page.locator(".evidence-tag").first.evaluate(colour)
    page.evaluate("document.body.dataset.theme = 'dark'")
    assert page.locator(".evidence-tag").first.evaluate(colour) != light


def test_a_table_sorts_and_searches(built, visit):
    page = visit(built() / "claims.html")
    ratings = page.locator(".evidence-claims tbody tr:visible td:nth-child(2) .evidence-tag:first-child")
    for worst_or_best in ("disputed", "verified"):
        page.get_by_role("button", name="Rating").click()
        expect(ratings.first).to_have_text(worst_or_best)
    page.get_by_label("Search this table").fill("RISK broker")
    expect(ratings).to_have_count(0)
    page.get_by_label("Search this table").fill("accepted RISK")
    expect(ratings).to_have_count(2)
    expect(page.locator(".evidence-claims [role=status]")).to_contain_text("Showing 2 of ")


@pytest.mark.parametrize("width", [1280, 375])
def test_a_cited_claim_shows_its_statement_on_hover_and_focus(built, visit, width):
    page = visit(built() / "guarantees.html", width)
    link, tip = page.locator(".evidence-mention a").first, page.locator(".evidence-tip").first
    expect(tip).to_be_hidden()
    link.focus()
    expect(tip).to_contain_text("A webhook can arrive twice")
    expect(tip).to_be_visible()
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    link.hover()
    expect(tip).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_site_search_finds_a_claim_by_its_id(built, visit):
    page = visit(built("alabaster") / "search.html")
    page.goto(page.url + "?q=receiver-limit")
    expect(page.locator("#search-results a[href*='#claim-receiver-limit']")).to_be_visible()


SERIOUS_VIOLATIONS = """async () => {
  for (const animation of document.getAnimations()) animation.cancel();  // colours fade between schemes
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const serious = violations.filter((v) => ["serious", "critical"].includes(v.impact));
  return serious.map((v) => [v.id, v.nodes[0].html]);
}"""


@pytest.mark.parametrize("quarter", range(4))  # so that the workers can share them
def test_no_page_of_the_example_has_a_serious_violation(built, visit, quarter):
    """Whole pages, the theme's own parts included."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    files = distinct_pages(built())
    page, serious, colours = visit(files[0]), {}, set()
    for file in files[quarter::4]:
        page.goto(file.as_uri())
        page.evaluate(axe.axe_script)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            for rule, html in page.evaluate(SERIOUS_VIOLATIONS):
                serious[file.name, scheme, rule] = html
            colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (serious, len(files) > 20, len(colours)) == ({}, True, 2)
