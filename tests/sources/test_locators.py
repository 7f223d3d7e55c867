from dataclasses import replace

import pytest

from sphinx_evidence.sources.locators import (
    Anchor,
    Lines,
    Pages,
    Section,
    Times,
    parse_fragment,
    parse_locator,
)
from tests.sources.support import look

PAGE = """<h1>Guide</h1>
<section id="limits"><h2>2. Limits<a class="headerlink" href="#limits">¶</a></h2><p>Keys are short.</p>
<h3 id="user-content-rate">2.1 Rate</h3><p>Ten calls a second.</p>
<dl><dt id="burst">burst</dt><dd>Bursts are smoothed.</dd></dl></section>
<a name="old"></a><h2>3. Billing</h2><div id="box">Invoices are monthly.</div><p>Taxes are extra.</p>"""


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("L12", [Lines(12, 12)]),
        ("l12–L18", [Lines(12, 18)]),
        ("Lines 12 to 18", [Lines(12, 18)]),
        ("L3, L10-L12", [Lines(3, 12)]),
        ("p. 7", [Pages("7", "7")]),
        ("pp. 7-9", [Pages("7", "9")]),
        ("page iv", [Pages("iv", "iv")]),
        ("04:10", [Times(250, 250)]),
        ("1:04:10-1:05:00", [Times(3850, 3900)]),
        ("§ 2.1, p. 7", [Pages("7", "7"), Section("2.1")]),
        ("p. 7, Section: Limits", [Pages("7", "7"), Section("Limits")]),
        ("Section: L2 cache", [Section("L2 cache")]),
        ("Heading: Page 5 layout (p. 9)", [Pages("9", "9"), Section("Page 5 layout")]),
        ("Chapter 3", [Section("Chapter 3")]),
        ("#rate", [Anchor("rate")]),
        ("", []),
    ],
)
def test_parsing(text, parts):
    assert parse_locator(text) == parts


@pytest.mark.parametrize(
    ("fragment", "parts"),
    [
        ("L10-L20", [Lines(10, 20)]),
        ("L10-20", [Lines(10, 20)]),
        ("page=3&zoom=100", [Pages("3", "3", physical=True)]),
        ("t=90", [Times(90, 90)]),
        ("caf%C3%A9:~:text=x", [Anchor("café")]),
        (":~:text=x", []),
    ],
)
def test_parsing_a_fragment(fragment, parts):
    assert parse_fragment(fragment) == parts


@pytest.mark.parametrize(
    "locator",
    ["Section: Rate", "section: RATE", "§ 2.1", "§2", "Chapter 2", "Section: Limits", "Heading: 2.1. Rate",
     "Section: Limits → Rate", "Section: Guide > Rate", "Section: 7.4 Rate", "Rate", "#rate"],
)  # fmt: skip
def test_a_section_holds_its_subsections(locator):
    result = look(PAGE, "a.html", "Ten calls a second.", locator)
    assert (result.status, result.locator_checked) == ("matched", True)


@pytest.mark.parametrize(("locator", "right"), [("Section: Billing", "Section: 2.1 Rate"), ("§ 3", "§ 2.1")])
def test_a_quote_in_another_section_has_moved(locator, right):
    result = look(PAGE, "a.html", "Ten calls a second.", locator)
    assert (result.status, result.suggested_locator, result.only_line_shifted) == ("moved", right, False)


@pytest.mark.parametrize(
    "locator", ["Section: bin and files fields", "p. 7", "L3", "04:10", "Section: Billing → Rate"]
)
def test_a_locator_that_cannot_be_checked_is_not_a_move(locator):
    result = look(PAGE, "a.html", "Ten calls a second.", locator)
    assert (result.status, result.locator_checked) == ("matched", False)


@pytest.mark.parametrize(
    ("fragment", "excerpt", "status"),
    [
        ("limits", "Ten calls", "matched"),
        ("limits", "Taxes are extra", "moved"),
        ("rate", "Keys are short", "moved"),
        ("burst", "Bursts are smoothed", "matched"),
        ("old", "Taxes are extra", "matched"),
        ("old", "Ten calls", "moved"),
    ],
)
def test_the_fragment_is_a_locator(fragment, excerpt, status):
    result = look(PAGE, f"a.html#{fragment}", excerpt)
    assert (result.status, result.locator_checked) == (status, True)


def test_a_container_names_only_itself():
    page = "<h1>T</h1><p>Intro.</p><div id=a>First part.</div><div id=b>Second part.</div>"
    assert [look(page, f"a.html#{name}", "Second part.").status for name in "ab"] == ["moved", "matched"]


def test_a_wrong_fragment_gets_the_right_one():
    result = look(PAGE, "a.html#old", "Ten calls", "Section: Rate")
    assert (result.suggested_fragment, result.suggested_locator) == ("rate", "")


def test_a_heading_that_was_there_and_has_gone_is_a_move_for_good():
    result = look(PAGE, "a.html", "Ten calls", "Section: Rate")
    for _ in range(2):
        result = look(PAGE.replace("Rate", "Speed"), "a.html", "Ten calls", "Section: Rate", earlier=result)
        assert (result.status, result.suggested_locator) == ("moved", "Section: 2.1 Speed")


def test_deleting_the_cited_occurrence_of_a_repeated_quote_is_a_move():
    paid, free = (
        "<p>For paid plans: backups run daily. Ask us.</p>",
        "<p>Formerly, backups run daily. No more.</p>",
    )
    first = look(paid + free, "a.html", "backups run daily")
    assert look(paid, "a.html", "backups run daily", earlier=first).status == "matched"
    assert look(free + paid, "a.html", "backups run daily", earlier=first).status == "matched"
    moved = look(free, "a.html", "backups run daily", earlier=first)
    assert moved.status == "moved"
    assert look(free, "a.html", "backups run daily", earlier=moved).status == "moved"
    stored = replace(first, context=("For paid plans:", ". Ask us. Formerly, backups run"))  # by a release
    found = [look(page, "a.html", "backups run daily", earlier=stored).status for page in (paid, free)]
    assert found == ["matched", "moved"]


def test_lines_must_hold_the_whole_quote():
    source = "one\ntwo three\n\nfour\nfive\n"
    assert look(source, "a.py", "three four", "L2-L4").status == "matched"
    for locator in ("L2", "L3-L9", "L90"):
        result = look(source, "a.py", "three four", locator)
        assert (result.status, result.suggested_locator, result.only_line_shifted) == ("moved", "L2-L4", True)


def test_a_repeated_quote_is_more_than_shifted_and_goes_to_the_nearest_line():
    result = look("same\n" + "x\n" * 20 + "same\n", "a.py", "same", "L19")
    assert (result.suggested_locator, result.only_line_shifted) == ("L22", False)
