import json

import pytest

from sphinx_evidence.core import cache
from sphinx_evidence.features.audit import scan
from tests.audit.support import FIGURE, LOUD
from tests.site import EXAMPLE, LIMIT, directive
from tests.sources.support import run

WRONG = "The broker was unavailable for 14 minutes during the drill."


@pytest.fixture
def audited(site, monkeypatch):
    monkeypatch.chdir(site.source)
    site.write("evidence.toml", "")
    private = "\n```{only} internal\nThe secret launch is in May 2031.\n```\n"
    site.page("a", f"\n{LIMIT} {WRONG}\n", private, directive("evidence-audit", "/audit.json", form="short"))
    site.write("b.rst", f"Bee\n===\n\n{FIGURE}\n")
    site.page("report", directive("evidence-audit", "audit.json"))
    run("audit", "a.md", "b.rst", "--sources", "notes.txt", "--report", "audit.json")
    return site


def test_a_saved_report_is_shown_in_full_or_short(audited):
    built = audited.build(strict=True)
    short, full = built.text("a", ".evidence-audit"), built.text("report", ".evidence-audit")
    assert (built.status, short.startswith(f"Verification (2 claims checked) {WRONG} disputed")) == (0, True)
    assert ("41 minutes" in short, FIGURE in short, FIGURE in full, "secret" in short + full) == (
        True,
        False,
        True,
        False,
    )
    assert full.startswith("1 disputed 1 unverified 1 verified")
    assert all("Plausible can be wrong." in built.text(p, ".evidence-notice") for p in ("a", "report"))
    assert built.dom("report").css_first(".evidence-audit a[href='b.html']").text() == "b.rst:4"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_changed_sentence_loses_its_rating_on_every_page_that_shows_it(audited, jobs):
    """@evidence docs/rules/audit.md#audit-outdated One sentence is reworded, and another only moves."""
    audited.configure(evidence_severity={"audit-outdated": "warning"})
    assert audited.build(jobs=jobs).rules == []
    audited.replace("a.md", "100 requests", "900 requests")
    audited.replace("b.rst", "===\n", "===\n\n\n")
    built = audited.build(jobs=jobs)
    assert built.rules == ["audit-outdated"] * 2
    for page in ("a", "report"):
        text = built.text(page, ".evidence-audit")
        assert "1 sentence has changed since the audit." in text
        assert "changed its earlier wording was rated verified" in text
    assert ("1 verified" in text, "b.rst:6" in text) == (False, True)
    assert built.read("report.html") == audited.build(clean=True).read("report.html")


@pytest.mark.parametrize("builder", ["text", "latex", "man", "singlehtml", "epub"])
def test_other_builders_write_it(audited, builder):
    assert audited.build(builder).status == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer release"),
        ('"line": 3', '"line": "x"', "$.claims[0].line"),
        ("{", "", "JSON"),
    ],
)
def test_a_damaged_report_fails_the_build_and_is_not_shown(audited, old, new, cause):
    """@evidence docs/rules/audit.md#audit-unreadable A newer version, a wrong field and broken JSON."""
    audited.replace("audit.json", old, new)
    built = audited.build()
    assert (built.status, built.rules, cause in built.log) == (1, ["audit-unreadable"], True)
    assert "This audit report cannot be shown" in built.text("report")


def test_chosen_pages_are_audited_in_every_build_less_the_baseline(site, monkeypatch):
    monkeypatch.chdir(site.source)
    site.write("evidence.toml", '[audit]\npages = ["guide/*"]\n' + LOUD)
    site.page("guide/a", f"\n{FIGURE}\n")
    site.write("guide/b.rst", "Bee\n===\n\n.. include:: part.inc\n")
    site.write("guide/part.inc", "Studies show that it works.\n")
    site.page("other", f"\n{FIGURE}\n")
    expected = [("guide/a.md", 3, "unsourced-precision"), ("guide/part.inc", 1, "borrowed-authority")]
    for _ in range(2):
        built = site.build(strict=True)
        assert (built.status, built.findings) == (1, expected)
    run("audit", "guide/a.md", "--update-baseline")
    assert site.build().findings == expected[1:]
    site.write("guide/part.inc", "It works.\n")
    assert site.build(strict=True).status == 0


@pytest.mark.parametrize("cause", ["-E", "upgrade"])
def test_scans_are_kept_until_the_environment_or_our_code_is_new(site, monkeypatch, cause):
    site.write("evidence.toml", '[audit]\npages = ["a"]\n' + LOUD)
    site.page("a", f"\n{FIGURE}\n")
    assert site.build().rules == ["unsourced-precision"]
    monkeypatch.setattr(scan, "flags_of", lambda sentence, today: [])
    assert site.build().rules == ["unsourced-precision"]
    if cause == "upgrade":
        monkeypatch.setattr(cache, "code_digest", lambda: "upgraded")
    assert site.build(fresh=cause == "-E").rules == []


def test_the_examples_saved_report_is_current(monkeypatch):
    monkeypatch.chdir(EXAMPLE)
    fresh = json.loads(run("audit", "audit-draft.md", "--sources", "measurements", "--json").stdout)
    assert fresh["claims"] == json.loads((EXAMPLE / "audit.json").read_text("utf-8"))["claims"]
