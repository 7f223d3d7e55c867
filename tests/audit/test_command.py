import json
import sys

import pytest
from click.testing import CliRunner
from jsonschema import validate
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from sphinx_evidence.cli import main
from tests.audit.support import FIGURE, LOUD, layer, rules
from tests.site import REPOSITORY
from tests.sources.support import run

PAGE = """\
# Limits

The API allows 100 requests a minute. Backups stay for 30 days.

The `sync` job copies every file_name twice. Moon rocks are grey.
"""
NOTES = "# Notes\n\nThe API allows 60 requests a minute.\n\nBackups stay for 30 days.\n"


def test_text_output_reads_like_a_compiler_and_names_what_did_not_run(project):
    project.write("evidence.toml", LOUD)
    project.write("docs/a.md", f"# A\n\nWords come first. {FIGURE}\n")
    project.write("docs/b.RST", "B\n=\n\nThe queue is on disk.\n")
    project.write("docs/_build/c.md", FIGURE)
    result = project.run("docs", "docs/a.md")
    assert result.exit_code == 1
    assert result.stdout.startswith("docs/a.md:3:19: warning: “About 43%” has no source. Link to")
    assert result.stdout.endswith("[unsourced-precision]\n")
    assert "3 statements in 2 pages (3 unverified)\n1 finding\nnot run: searching documents," in result.stderr
    assert "Plausible can be wrong." in result.stderr


def test_standard_input_and_the_formats_for_programs(project):
    project.write("evidence.toml", LOUD)

    def piped(*options):
        return CliRunner().invoke(main, ["audit", "-", *options], input=FIGURE).stdout

    assert piped("--format", "github").startswith(
        "::warning file=<stdin>,line=1,col=1,title=unsourced-precision"
    )
    assert json.loads(piped("--format", "sarif"))["runs"][0]["results"][0]["ruleId"] == "unsourced-precision"
    schema = json.loads((REPOSITORY / "sphinx_evidence/schemas/audit-report.schema.json").read_text())
    validate(json.loads(piped("--json")), schema)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_other_encodings_give_the_same_report(project, encoding):
    assert project.report(PAGE.replace("\n", "\r\n").encode(encoding)) == project.report(PAGE)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"ok\ncaf\xe9", "on line 2, byte 0xE9"),
        (b"abcd" * 40 + b"\0", "not a text"),
        (b"a" * (6 << 20), "5 MiB"),
    ],
    ids=["latin-1", "binary", "large"],
)
def test_a_page_that_cannot_be_read_is_never_passed(project, data, cause):
    """@evidence docs/rules/audit.md#page-not-audited Another encoding, binary data and a huge file."""
    project.write("bad.md", data)
    project.write("good.md", "The queue is on disk.")
    result = project.run(".")
    assert (result.exit_code, cause in result.stdout, "[page-not-audited]" in result.stdout) == (
        1,
        True,
        True,
    )
    assert project.run("bad.md").exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.md"], "does not exist"),
        (["page.md", "--sources", "nowhere"], "do not exist"),
        (["page.md", "--ask-model"], "[audit.endpoint]"),
        (["page.md", "--judge"], "add --sources or --online"),
        (["page.md", "--report", "r.pdf"], ".json, .html or .md"),
        (["page.md", "--report", "page.md"], "one of the pages"),
        (["page.md", "--baseline", "none.json"], "cannot read none.json"),
        (["page.md", "--baseline", "page.md"], "page.md:1: it is not valid JSON"),
        (["page.md", "--judge", "--sources", "."], "the `judge` extra"),
    ],
)
def test_what_cannot_run_says_why(project, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "torch", None)
    project.write("page.md", PAGE)
    result = project.run(*arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_settings_exclude_files_and_set_severities(project):
    project.write("evidence.toml", '[audit]\nexclude = ["old/"]\n[severity]\nunsourced-precision = "info"\n')
    project.write("old/a.md", "Studies show that it works.")
    project.write("b.md", FIGURE)
    assert (project.run(".").exit_code, project.run(".").stdout) == (0, "")
    assert project.run(".", "--advice").stdout.startswith("b.md:1:1: info:")


def test_wording_alone_fails_only_where_it_is_turned_up(project):
    project.write("a.md", f"{FIGURE}\n\nStudies show that it works.\n\nThe suite would pass if it ran.\n")
    assert (project.run(".").exit_code, project.run(".", "--advice").stdout.count(": info: ")) == (0, 3)
    project.write("evidence.toml", '[severity]\nborrowed-authority = "warning"\n')
    assert (project.run(".").exit_code, project.run(".").stdout.count(": warning: ")) == (1, 1)


def test_a_baseline_fails_only_on_new_findings(project):
    project.write("evidence.toml", LOUD)
    project.write("a.md", FIGURE)
    project.write("b.md", "Studies show that it works.")
    assert project.run(".", "--update-baseline").exit_code == 0
    project.write("a.md", f"# Moved down\n\n{FIGURE.replace(' leave', chr(10) + 'leave')}")
    (project.folder / "b.md").rename(project.folder / "c.md")
    assert project.run(".").exit_code == 0
    assert project.run(".", "--no-baseline").stdout.count("warning") == 2

    project.write("a.md", f"{FIGURE}\n\n{FIGURE}\n\n{FIGURE.replace('43', '44')}")
    assert [line[:6] for line in project.run(".").stdout.splitlines()] == ["a.md:3", "a.md:5"]

    project.run(".", "--update-baseline")
    project.write("a.md", "Nothing is left here.")
    project.run("a.md", "--update-baseline")
    kept = json.loads((project.folder / "audit-baseline.json").read_text())["findings"]
    assert [(row["file"], row["rule"]) for row in kept] == [("c.md", "borrowed-authority")]


def test_named_documents_verify_and_dispute(project):
    """@evidence docs/rules/audit.md#source-disagrees
    A document gives another figure, and both sides are shown.
    """
    project.write("papers/notes.md", NOTES)
    project.write("papers/broken.pdf", b"%PDF-1.4 nothing")
    report = project.report(PAGE, "--sources", "papers", "--sources", "page.md")
    limit, backups, _, rocks = report["claims"]
    assert (limit["rating"], rules(limit)[0]) == ("disputed", "source-disagrees")
    assert [(s["address"], s["locator"], s["passage"]) for s in limit["sources"]] == [
        ("papers/notes.md", "Section: Notes", "The API allows 60 requests a minute.")
    ]
    assert (backups["rating"], backups["sources"][0]["passage"]) == ("verified", "Backups stay for 30 days.")
    assert (rocks["rating"], rocks["basis"]) == ("unverified", "nothing-found")  # its own page does not count
    assert "papers/broken.pdf" in layer(report, "documents")["note"]
    assert not layer(report, "links")["ran"]


def test_a_saved_report_is_neither_a_page_nor_a_source(project):
    project.write("page.md", PAGE)
    for _ in range(2):
        result = project.run(".", "--sources", ".", "--report", "r.md", "--report", "r.html", "--json")
    assert [claim["basis"] for claim in json.loads(result.stdout)["claims"]] == ["nothing-found"] * 4


def test_a_link_reaches_no_file_outside_the_project(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.md"
    outside.write_text(NOTES)
    project.write("in.md", NOTES)
    (project.folder / "empty").mkdir()
    text = f"Backups stay for [30 days]({outside}).\n\nBackups stay for [30 days](in.md)."
    assert [c["rating"] for c in project.report(text, "--sources", "empty")["claims"]] == [
        "unverified",
        "verified",
    ]


def test_reports_keep_text_as_text_and_end_with_their_limits(project):
    hostile = "1\\. \\<script>x\\</script> \\[a](b) | @all is 40% faster than `a|b`."
    project.write("page.md", f"{hostile}\n\nThe bar | is `x|y` here.\n\nIt is in arXiv:2319.00001.")
    project.write("evidence.toml", 'notice = "All is well."')
    for format in ("html", "markdown"):
        text = project.run("page.md", "--format", format).stdout
        tree = LexborHTMLParser(MarkdownIt().enable("table").render(text) if format == "markdown" else text)
        body = tree.css_first("main") or tree.body
        words = " ".join(body.text().split())
        assert "<script>x</script> [a](b) | @all is 40% faster than a|b." in words
        assert not body.css("script, a[href='b']")
        assert "The bar | is x|y here." in body.css_first("td").text()
        assert (
            words.index("Look at these first")
            < words.index("Fabrication risk (1)")
            < words.index("Unverified (")
        )
        assert "Not run: searching documents" in words
        assert words.endswith("Plausible can be wrong.")


@pytest.mark.parametrize("suffix", ["md", "rst"])
def test_emitted_claims_build_and_keep_their_ratings(site, monkeypatch, suffix):
    monkeypatch.chdir(site.source)
    text = PAGE.removeprefix("# Limits\n").replace("`", "``" if suffix == "rst" else "`")
    site.write(f"draft.{suffix}", text)
    site.write("papers/notes.txt", NOTES)
    claims = run("audit", f"draft.{suffix}", "--sources", "papers", "--emit", "claims", "--all").stdout
    site.write(f"draft.{suffix}", f"Draft\n=====\n\n{claims}".encode())
    built = site.build(strict=True)
    assert built.status == 0, built.log
    ratings = {name: claim["rating"] for name, claim in built.claims.items()}
    assert (ratings.pop("backups-stay-days"), list(ratings.values())) == ("verified", ["unverified"] * 3)
    assert "The sync job copies every file_name twice." in built.text("draft")


def test_the_starting_ledger_passes_or_says_what_is_left(project):
    project.write("page.md", PAGE)
    project.write("papers/notes.md", NOTES)
    ledger = project.run("page.md", "--sources", "papers", "--emit", "ledger")
    project.write("l.json", ledger.stdout.encode())
    checked = json.loads(run("ledger", "--ledger", "l.json", "--artifact", "page.md").stdout)
    assert (checked["ok"], checked["dispositions"]) == (True, {"qualified": 1, "verified": 1})
    assert "qualify, source or remove C1" in ledger.stderr

    project.write("page.md", "Acme currently supports three regions.")
    assert "must say “as of”" in project.run("page.md", "--emit", "ledger").stderr


def test_a_site_that_is_shared_among_processes_keeps_its_order(project):
    for number in range(100):
        project.write(f"p{number:02}.md", f"Acme is {number + 2}x faster than Bolt{number}.")
    claims = json.loads(project.run(".", "--json").stdout)["claims"]
    assert [(c["id"], c["file"]) for c in claims] == [(f"C{n + 1}", f"p{n:02}.md") for n in range(100)]
