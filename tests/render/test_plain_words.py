"""What a reader who knows nothing of this tool makes of a page."""

import re

import pytest

from tests.command import run
from tests.site import Site, a_map, claim, directive, quoted
from tests.sphinxext.rebuilds import same_as_clean


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("example"))
    site.copy_example()
    return site.build(strict=True)


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_sentence_with_printed_values_is_everywhere_as_on_its_page(site, language):
    site.write("hosts.toml", 'queue = "/var/q.db"\nhosts = 2\n')
    sentence = (
        "The queue of all {evidence}`/hosts.toml#hosts` hosts is the queue in {evidence}`/hosts.toml#queue`."
    )
    site.page("a", f"\n{sentence}\n\n{sentence}\n")
    built = site.build(language=language)
    shown = ["The queue of all 2 hosts is the queue in /var/q.db."] * 4
    assert built.texts("a", ".evidence-claims td:first-child") == shown
    assert [each["statement"] for each in built.data["claims"]] == shown


def test_each_foot_counts_the_rows_of_its_table(example):
    pages = [file.relative_to(example.out).as_posix()[:-5] for file in example.out.rglob("*.html")]
    counted = {page: len(example.dom(page).css(".evidence-foot tbody tr")) for page in pages}
    assert counted["decisions/0005-run-on-two-hosts"] == 3
    for page, rows in counted.items():
        if rows:
            assert example.text(page, ".evidence-foot > details > summary").startswith(f"{rows} claim"), page
            assert f"cover {rows} claim" in example.text(page, ".evidence-notice")


def test_the_summary_counts_claims_apart_from_the_knowledge_base(example):
    summary = example.text("index", ".evidence-summary")
    assert re.findall(r"Fallen[ a-z]*\(\d\)|\d disputed", summary) == [
        "Fallen (1)",
        "Fallen in the knowledge base (1)",
        "1 disputed",
    ]
    assert [each["id"] for each in example.data["components"] if each["fallen"]] == ["CL-00001"]


def test_the_example_has_one_word_for_an_accepted_risk_and_no_bare_pin(example):
    for file in example.out.rglob("*.html"):
        page = file.relative_to(example.out).as_posix()[:-5]
        ours = example.text(page, ".evidence")
        assert not re.search(r"(?i)acknowledg|pinned|Excluded by|\(@\w+\)", ours), page
    assert "checksum of this wording: two-hosts@" in example.text(
        "decisions/0005-run-on-two-hosts", "section"
    )
    assert "Review, from an unsigned note (hookline/pacing.py:" in example.text("coverage", "section")


def test_a_citation_keeps_its_sentence_whole_and_its_tip_names_the_file(site, monkeypatch):
    site.write("outbox.py", "def take():\n    return 1\n")
    site.configure(evidence_file_url="https://code.example/{path}")
    monkeypatch.chdir(site.source)
    (pin,) = set(re.findall(r"@\w+v2", run("cite", "outbox.py#take").stdout))
    site.page("a", claim("It takes.", id="x", source=f"./outbox.py#take{pin}"))
    site.page("b", "\nBecause {claim}`it takes <x>`, we wait.\n")
    built = site.build(strict=True)
    assert "take has not changed since it was cited outbox.py#take" in built.text("b", ".evidence-tip")
    page = built.dom("b")
    assert page.css_first(".evidence-tip a").attributes["href"] == "https://code.example/outbox.py#L1"
    assert page.css_first(".evidence-sign").attributes["aria-label"] == "verified"
    page.css_first("[hidden]").decompose()
    assert page.css_first("section > p").text() == "Because it takes, we wait."


def test_a_missing_file_is_called_missing(site):
    site.page("a", quoted(id="x", source="./gone.txt"), claim(depends_on="x"))
    built = site.build()
    assert "no longer in" not in built.text("a") + built.claims["x"]["reason"]
    assert "1 quoted file is missing." in built.text("a", ".evidence-notice")
    assert "which cites a file that is missing" in built.log


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        (
            "adr/0001-a.md",
            "---\nstatus: accepted\ndate: 2026-03-04\n---\n# A\n",
            "Status: accepted · Date: 2026-03-04",
        ),
        ("adr/0001-a.md", "---\nstatus: <b>odd\n---\n# A\n" + claim(), "Status: odd"),
        (
            "adr/0001-a.rst",
            ":Status: Proposed\n:Date: 2026-03-04\n\nA\n=\n",
            "Status: Proposed · Date: 2026-03-04",
        ),
        ("adr/0001-a.md", "# A\n\nStatus: accepted\n", ""),
        ("adr/0001-a.rst", "A\n=\n\n:Status: Proposed\n", ""),
        ("blog.md", "---\ndate: 2026-03-04\n---\n# A\n", ""),
    ],
)
def test_a_status_in_front_matter_is_shown_under_the_title(site, name, content, shown):
    site.write(name, content)
    assert site.build(strict=True).text(name.partition(".")[0], "h1 + .evidence") == shown


def test_the_status_under_the_title_follows_a_later_record(site):
    site.write("adr/0001-a.md", "---\nstatus: accepted\n---\n# 1. A\n")
    site.write("adr/0002-b.md", "# 2. B\n\nStatus: proposed\n\nSupersedes ADR-1\n")
    site.build()
    site.replace("adr/0002-b.md", "proposed", "accepted")
    assert same_as_clean(site).text("adr/0001-a", "h1 + .evidence") == "Status: Superseded by 2. B"


def test_an_entry_of_a_map_has_its_quote(site):
    site.write("queue.json", a_map())
    site.page("a", directive("evidence-map", "queue.json"))
    built = site.build()
    entry = built.dom("a").css_first(".evidence-lead a").attributes["href"]
    assert (
        built.text("a", f"{entry} blockquote")
        == "The broker was unavailable for 41 minutes during the drill."
    )
