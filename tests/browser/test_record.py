"""An auditor's tasks on the example site: narrowing a table, coming back to it, and printing."""

import pytest

from tests.browser.test_graph import QUEUE, node
from tests.browser.test_pages import THEMES
from tests.browser.test_reading import ROWS
from tests.history.support import Repo
from tests.site import claim, quoted

expect = pytest.importorskip("playwright.sync_api").expect
RATINGS = f"{ROWS} td:nth-child(2) .evidence-tag:first-child"
FIFTH = "decisions/0005-run-on-two-hosts.html"


def test_all_that_is_not_verified_by_a_box_or_by_typing(built, visit):
    page = visit(built() / "claims.html")
    others = sorted(word for word in page.locator(RATINGS).all_inner_texts() if word != "verified")
    assert len(set(others)) == 3
    page.get_by_label("anything not verified").check()
    assert sorted(page.locator(RATINGS).all_inner_texts()) == others
    page.get_by_label("anything not verified").uncheck()
    page.get_by_label("Search this table").fill("Not verified")
    assert sorted(page.locator(RATINGS).all_inner_texts()) == others
    page.get_by_label("Search this table").fill("not verified one host")
    expect(page.locator(RATINGS)).to_have_text(["disputed"])


@pytest.mark.parametrize("theme", ["furo", "alabaster"])
def test_ratings_and_order_outlive_back_a_reload_and_sharing(built, visit, theme):
    page = visit(built(theme) / "claims.html", height=500)
    for rating in ("plausible", "disputed"):
        page.get_by_label(rating, exact=True).check()
    for _ in range(2):
        page.get_by_role("button", name="Claim", exact=True).click()
    rows, address = page.locator(ROWS).all_inner_texts(), page.url
    assert set(page.locator(RATINGS).all_inner_texts()) == {"plausible", "disputed"}
    assert rows == sorted(rows, reverse=True)
    page.locator(f"{ROWS} a").first.click()
    page.wait_for_url(lambda url: url != address)
    shared = visit(built(theme) / "index.html", height=500)
    for tab, move in ((page, page.go_back), (page, page.reload), (shared, lambda: shared.goto(address))):
        move()
        expect(tab.locator(ROWS)).to_have_text(rows, use_inner_text=True)
        expect(tab.get_by_label("plausible", exact=True)).to_be_checked()
        expect(tab.locator("th[aria-sort=descending]")).to_have_text("Claim")
    expect(shared.get_by_label("Search this table")).to_be_in_viewport()


def test_a_filtered_table_prints_what_is_shown_and_says_so(built, visit):
    page = visit(built() / "claims.html")
    total = page.locator(ROWS).count()
    page.get_by_label("disputed", exact=True).check()
    page.get_by_label("Search this table").fill("host")
    page.emulate_media(media="print")
    expect(page.locator(ROWS)).to_have_count(1)
    expect(page.get_by_text(f"Showing 1 of {total} rows: disputed, “host”")).to_be_visible()


def test_each_count_of_the_summary_leads_to_that_many_rows(built, visit):
    page = visit(built() / "index.html")
    counts = page.locator(".evidence-summary a[href*='table=']")
    assert counts.count() == 6
    for number in range(6):
        words = counts.nth(number).inner_text()
        counts.nth(number).click()
        expect(page.locator(ROWS)).to_have_count(int(words.split()[0]))
        page.go_back()


def test_decision_5_has_its_sentence_and_its_count_in_its_foot(built, visit):
    page = visit(built() / FIFTH)
    foot = page.locator(".evidence-foot")
    foot.get_by_text("3 claims ·").click()
    expect(foot.locator(ROWS)).to_have_count(3)
    expect(foot).to_contain_text("each has its own queue, in /var/lib/hookline/outbox.db, and")
    expect(page.get_by_text("Status: accepted · Date: 2026-12-25")).to_be_visible()
    expect(foot.get_by_role("link", name="evidence.csv")).to_have_attribute("href", "../evidence.csv")


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("scripts", [True, False])
def test_a_tip_shows_on_hover_and_is_no_part_of_the_bare_sentence(built, visit, theme, scripts):
    page = visit(built(theme) / FIFTH, java_script_enabled=scripts)
    page.locator(".evidence-mention > a[href*=single-host]").hover()
    expect(page.locator(".evidence-tip:visible")).to_contain_text("All workers run on one host.")
    if scripts:
        page.evaluate("for (const sheet of document.styleSheets) sheet.disabled = true")
        sentence = page.locator("p", has_text="They share nothing").first.inner_text()
        assert "in /var/lib/hookline/outbox.db, and delivers" in sentence


@pytest.mark.parametrize("width", [1280, 375])
def test_a_selected_node_outlives_back_and_a_reload_until_escape(built, visit, width):
    page = visit(built() / QUEUE, width=width)
    node(page, "Eight writers stall").click()
    page.goto((built() / "index.html").as_uri())
    for move in (page.go_back, page.reload):
        move()
        expect(node(page, "Eight writers stall")).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".evidence-detail blockquote")).to_be_visible()
    page.locator("h1").click()
    page.keyboard.press("Escape")
    expect(page.locator(".evidence-detail")).to_be_empty()
    page.reload()
    expect(page.locator(".evidence-node[aria-pressed=true]")).to_have_count(0)


def test_the_counterevidence_card_leads_to_its_quote(built, visit):
    page = visit(built() / QUEUE)
    page.locator(".evidence-lead a").first.click()
    expect(page.locator(":target > blockquote")).to_be_in_viewport()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_printed_decision_says_what_was_checked_against_what_and_when(
    visit, tmp_path, monkeypatch, scripts
):
    pdfium = pytest.importorskip("pypdfium2")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798156800")
    repo = Repo(tmp_path)
    front = "---\nstatus: accepted\ndate: 2026-01-02\n---\n# 1. Limit requests\n"
    repo.write("adr/0001-limit.md", front + quoted(source="../notes.txt") + claim("Nobody minds."))
    head = repo.commit()
    repo.replace("notes.txt", "41", "42")
    page = visit(repo.build().out / "adr/0001-limit.html", java_script_enabled=scripts)
    printed = " ".join(
        " ".join(p.get_textpage().get_text_range() for p in pdfium.PdfDocument(page.pdf())).split()
    )
    assert head in printed.replace(" ", "")
    for words in (
        "Status: accepted",
        "Checked on 2026-12-25",
        "this commit does not have: src/notes.txt",
        "1 quote was found in the project’s own files",
        "1 has no source of its own",
        "the rest of this page was not checked",
    ):
        assert words in printed
