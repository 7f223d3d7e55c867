import random

import pytest

from sphinx_evidence import render_map
from tests.site import a_map

expect = pytest.importorskip("playwright.sync_api").expect
QUEUE = "decisions/0001-keep-the-queue-in-sqlite.html"


def node(page, label):
    return page.locator(f'.evidence-node[aria-label$="{label}"]')


def lit(page):
    return sorted(page.locator(".evidence-node[data-lit]").evaluate_all("all => all.map(n => n.ariaLabel)"))


@pytest.mark.parametrize("width", [1280, 375])
def test_selecting_a_node_shows_its_quote_and_lights_its_path(built, visit, width):
    page = visit(built() / QUEUE, width)
    node(page, "Eight writers stall").click()
    detail = page.locator(".evidence-detail")
    expect(detail).to_contain_text("one webhook waited over two seconds")
    expect(detail.locator("blockquote")).to_contain_text("With 8 writers")
    expect(detail).to_be_in_viewport()
    assert lit(page) == [
        "claim: Fast enough",
        "matched: Eight writers stall",
        "position: Keep the queue in SQLite",
    ]
    expect(page.locator(".evidence-edge[data-lit]")).to_have_count(2)
    page.get_by_role("button", name="Close", exact=True).click()
    expect(detail).to_be_empty()
    assert lit(page) == []


def test_the_keyboard_reaches_moves_selects_and_clears(built, visit):
    page = visit(built() / QUEUE)
    page.locator(".evidence-lead a").last.focus()
    page.keyboard.press("Tab")
    expect(node(page, "Keep the queue in SQLite")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(node(page, "Loses nothing")).to_be_focused()
    page.keyboard.press("Enter")
    expect(node(page, "Loses nothing")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".evidence-detail")).to_contain_text("The queue flushes each write")
    page.keyboard.press("Escape")
    assert lit(page) == []
    page.keyboard.press("Space")
    assert len(lit(page)) == 3


def test_without_javascript_a_node_links_to_its_reasoning(built, visit):
    page = visit(built() / QUEUE, java_script_enabled=False)
    expect(page.locator(".evidence button:visible, .evidence input:visible")).to_have_count(0)
    node(page, "One host only").click()
    expect(page.locator(":target")).to_contain_text("A second host cannot use the same file.")


@pytest.fixture
def large(tmp_path):
    chance, data = random.Random(1), a_map()
    for number in range(60):
        end = chance.choice(data["nodes"])["id"]
        data["nodes"].append(
            {"id": f"n{number}", "type": "claim", "label": f"Reason {number}", "text": "Text."}
        )
        data["edges"].append({"from": f"n{number}", "to": end, "relation": "supports", "note": "Note."})
    (tmp_path / "large.html").write_text(render_map(data), "utf-8")
    return tmp_path / "large.html"


def test_tools_appear_only_when_a_map_needs_them(built, visit, large):
    expect(visit(large).locator(".evidence-figure .evidence-tools")).to_be_visible()
    expect(visit(built() / QUEUE).locator(".evidence-figure .evidence-tools")).to_be_hidden()


def test_zoom_pan_and_filter(visit, large):
    page = visit(large)
    frame, svg = page.locator(".evidence-frame"), page.locator("svg")
    width = svg.bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert svg.bounding_box()["width"] == pytest.approx(width * 1.25, abs=1)

    frame.scroll_into_view_if_needed()
    before = frame.evaluate("f => f.scrollLeft")
    page.mouse.move(700, 500)
    page.mouse.down()
    page.mouse.move(600, 500, steps=4)
    page.mouse.up()
    assert frame.evaluate("f => f.scrollLeft") == pytest.approx(before + 100, abs=2)
    assert lit(page) == []

    page.get_by_role("button", name="Fit").click()
    assert frame.evaluate("f => f.scrollWidth <= f.clientWidth")
    page.get_by_role("button", name="supports").click()
    expect(page.locator(".evidence-edge-word:visible")).to_have_text(["contradicts", "missing"])


def test_print_is_whole_and_on_white(visit, large):
    page = visit(large, color_scheme="dark")
    page.get_by_role("button", name="supports").click()
    page.emulate_media(media="print")
    assert page.locator(".evidence-frame").evaluate("f => f.scrollWidth <= f.clientWidth")
    expect(page.locator(".evidence-tools")).to_be_hidden()
    expect(page.locator(".evidence-edge:visible")).to_have_count(64)
    expect(page.locator(".evidence-question")).to_have_css("color", "rgb(0, 0, 0)")


def test_the_drawing_follows_the_width_of_the_window(built, visit):
    page = visit(built() / QUEUE)
    node(page, "Fast enough").click()
    for width, columns in ((375, 1), (1280, 0)):
        page.set_viewport_size({"width": width, "height": 900})
        expect(page.locator(".evidence-figure[data-narrow]")).to_have_count(columns)
        assert len(lit(page)) == 2
