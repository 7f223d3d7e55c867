"""Obligations in a build: findings, the matrix, cited sections and claims, and autodoc."""

import json
import sys

import pytest
from click.testing import CliRunner

from sphinx_evidence.cli import main
from tests.obligations.support import SPEC, Repo, entry, function, side
from tests.site import a_map, claim, directive

RETRIES, LIMITS = "docs/spec.md#retries", "docs/spec.md#limits"
URL = 'file-url = "https://code.example/{path}"'
CLAIMS = {"type": "claims"}


@pytest.fixture
def repo(site, monkeypatch):
    monkeypatch.chdir(site.source)
    site.page("matrix", directive("evidence-coverage"))
    return Repo(site.source)


def rows(built):
    return [
        [" ".join(td.text().split()) for td in tr.css("td")] for tr in built.dom("matrix").css("tbody tr")
    ]


def links(built, page, selector):
    return {a.text(): a.attributes["href"] for a in built.dom(page).css(f"{selector} a")}


def test_a_build_and_check_fail_until_the_unit_is_answered(site, repo):
    repo.spec()
    repo.write("src/a.py", function("f", f"@evidence {RETRIES} Why."))
    for _ in range(2):
        built = site.build()
        assert (built.status, built.findings) == (1, [("docs/spec.md", 11, "unanswered-unit")])
    checked = CliRunner().invoke(main, ["check", "--json"])
    assert [item["rule"] for item in json.loads(checked.stdout)["findings"]] == ["unanswered-unit"]

    repo.write("src/a.py", function("g", f"@evidence {LIMITS} Why.", f"@evidence {RETRIES} Why."))
    built, clean = site.build(strict=True, jobs=2), site.build(clean=True)
    assert built.status == 0 and "Implemented in g()" in built.text("docs/spec", "#limits")
    assert all(built.read(name) == clean.read(name) for name in ("matrix.html", "docs/spec.html"))
    repo.write("src/a.py", function("g"))
    assert "Implemented in" not in site.build().text("docs/spec")


def test_the_matrix_shows_every_state_with_links(site, repo):
    repo.write("docs/spec.md", SPEC + "\n## Größe\n\n## Old\n")
    repo.configure(URL, entry("python", side("markdown", symbol="h2", require_review=True), name="<b>spec"))
    tags = (
        f"@evidence {RETRIES} Counts <i>tries</i>.",
        f"@evidenceExclude {LIMITS} The proxy does it.",
        "@evidence docs/spec.md#old Once.",
        f"@evidenceReview docs/spec.md#old #{'0' * 12} Long ago.",
    )
    repo.write("src/a.py", function("f", *tags))
    for target in (RETRIES, LIMITS):
        repo.run("review", target, "--note", "Read.", "--write")
    built, note = site.build(), "Review, from an unsigned note (src/a.py:{}): {}".format
    assert rows(built) == [
        [
            f"Retries {RETRIES}",
            "answered",
            "f() reviewed Counts <i>tries</i>. (src/a.py:3) " + note(4, "Read."),
        ],
        [
            f"Limits {LIMITS}",
            "excluded",
            "not needed, says f() reviewed The proxy does it. (src/a.py:5) " + note(6, "Read."),
        ],
        ["Größe docs/spec.md#größe", "missing", "none"],
        [
            "Old docs/spec.md#old",
            "review expired",
            "f() review expired Once. (src/a.py:7) " + note(8, "Long ago."),
        ],
    ]
    found = links(built, "matrix", "table")
    assert found["src/a.py:3"] == "https://code.example/src/a.py#L3"
    page, anchor = found["Größe"].split(".html#")
    assert built.texts(page, f"section#{anchor} > h2") == ["Größe¶"]
    assert "<b>spec" in built.text("matrix") and "Nothing checked that the reason" in built.text("matrix")
    assert "proxy" in site.build("text").read("matrix.txt")
    assert "The proxy does it." in site.build("latex").read("test.tex")


def test_the_matrix_can_be_narrowed_and_never_looks_whole_when_it_is_not(site, repo):
    repo.spec(checklist=True)
    repo.write("src/a.py", function("f", f"@evidence {RETRIES} Why."))
    repo.write("src/b.py", "def (")
    site.page("matrix", directive("evidence-coverage", "spec", state="missing"))
    site.page("typo", directive("evidence-coverage", "spek", state="lost"))
    built = site.build()
    assert rows(built) == [[f"Limits {LIMITS}", "missing", "Not answered by: f"]]
    assert "could not be checked in full" in built.text("matrix")
    assert {("typo.md", 3, "unknown-id"), ("typo.md", 4, "invalid-option")} <= set(built.findings)
    repo.replace("evidence.toml", "checklist", "cheklist")
    built = site.build()
    assert ("evidence.toml", 5, "invalid-config") in built.findings and "cheklist" in built.text("matrix")


def test_every_id_that_sphinx_publishes_names_its_section(site, repo):
    site.configure(myst_heading_anchors=2)
    repo.write("docs/a.md", "# T\n\n## 再試行\n\n(x_y)=\n## 2. It's on\n\n## Again\n\n## Again\n")
    repo.write("docs/b.rst", "T\n=\n\n再試行\n------\n\n.. _x_z:\n\n2. It's on\n----------\n")
    repo.write("docs/c.txt", "Included\n--------\n")
    site.write("d.rst", "D\n=\n\n.. include:: docs/c.txt\n")
    built = site.build()
    tags = ["@evidence docs/c.txt#included Why."]
    for name in ("a.md", "b.rst"):
        sections = built.dom(f"docs/{name[0]}").css("section section")
        tags += (f"@evidence docs/{name}#{node.id} At {node.id}." for node in sections if node.id != "again")
    repo.write("src/a.py", function("f", *tags))
    repo.configure(entry("python", [side("markdown"), side("rst", files=["docs/*.rst", "docs/*.txt"])]))
    built = site.build()
    assert set(built.rules) == {"unanswered-unit"} and "Implemented in f()" in built.text("d", "#included")
    for page in ("docs/a", "docs/b"):
        for node in built.dom(page).css("section section"):
            assert node.id == "again" or f"At {node.id}." in node.text()


def test_claims_and_nodes_are_units_and_show_what_implements_them(site, repo):
    site.write("m.json", a_map())
    site.page("a", claim(id="x", aliases="old"), claim(id="y"), claim(), directive("evidence-map", "m.json"))
    repo.configure(entry("python", CLAIMS))
    repo.write("src/a.py", function("f", "@evidence claim:old Keeps it.", "@evidence m#adopt Uses one."))
    result = repo.check()
    assert [target for target, state in result.states().items() if state == "answered"] == [
        "claim:x",
        "m#adopt",
    ]
    assert result.findings[:2] == [("a.md", 10, "unanswered-unit"), ("m.json", 13, "unanswered-unit")]
    built = site.build()
    assert built.findings == result.findings
    assert "Implemented in f() Keeps it. (src/a.py:3)" in built.text("a", "#claim-x")
    assert "Implemented in f() Uses one." in built.text("a", "#node-m--adopt")
    assert links(built, "matrix", "table")["Text of adopt."] == "a.html#node-m--adopt"


def test_a_claim_that_this_build_leaves_out_may_be_cited(site, repo):
    site.page("a", claim(id="x"))
    site.write("b.rst", "B\n=\n\n.. only:: internal\n\n   .. claim:: It is private.\n      :id: private\n")
    repo.configure(entry("python", CLAIMS))
    repo.write("src/a.py", function("f", "@evidence claim:x Why.", "@evidence claim:private Why."))
    built = site.build()
    assert built.findings == []
    assert "private" not in built.text("matrix")
    repo.write("src/a.py", function("f", "@evidence claim:x Why.", "@evidence claim:privat Why."))
    assert repo.check().rules == ["unknown-target"]


def test_code_that_cites_a_fallen_claim_is_at_risk(site, repo):
    """@evidence docs/rules/obligations.md#code-at-risk
    A dispute reaches the code, also through a dependency.
    """
    site.page("a", claim(id="x"), claim(id="y", depends_on="x"))
    repo.configure(entry("python", side("claims", files="a.md")))
    repo.write("src/a.py", function("f", "@evidence claim:x Why.") + function("g", "@evidence claim:y Why."))
    assert site.build(strict=True).status == 0
    steps = json.loads(repo.run("impact", "claim:x", "--json").stdout)["impact"]
    assert [(step["depth"], step["kind"]) for step in steps] == [
        (1, "function"),
        (1, "claim"),
        (2, "function"),
    ]

    for relation in ("contradicts", "supersedes"):
        site.page("b", claim(id="z", **{relation: "x"}))
        built = site.build()
        assert built.findings[1:] == [("src/a.py", 3, "code-at-risk"), ("src/a.py", 9, "code-at-risk")]
        assert "Code at risk (2) f() (src/a.py:3) It cites “A statement.”" in built.text("matrix")
        assert "Implemented in f() at risk" in built.text("a", "#claim-x")


def test_claims_can_be_a_checklist_with_reviews_of_their_wording(site, repo):
    site.page("a", claim("Keep it short.", id="x"))
    repo.configure(entry("python", side("claims", checklist=True, require_review=True)))
    tags = ("@evidence claim:x Why.", "@evidenceReview claim:x #03dbf1bd8f39 Read.")
    repo.write("src/a.py", function("f", *tags) + function("g"))
    assert repo.check().findings == [("src/a.py", 8, "unanswered-unit")]
    site.replace("a.md", "short", "brief")
    assert repo.check().rules == ["expired-review", "unanswered-unit"]


def test_a_claim_hosts_the_comments_in_its_body(site, repo):
    repo.spec(CLAIMS)
    site.page(
        "a", claim("It retries.", f"% @evidence {RETRIES} Says so."), f"\n% @evidence {LIMITS} Outside.\n"
    )
    site.write("b.rst", f"B\n=\n\n.. claim:: It is slow.\n\n   .. @evidence {LIMITS} Says so.\n")
    result = repo.check()
    assert result.findings == [("a.md", 8, "misplaced-tag")]
    assert result.answers(RETRIES) + result.answers(LIMITS) == [
        ("It retries.", "Says so."),
        ("It is slow.", "Says so."),
    ]


@pytest.mark.parametrize(
    "extensions", [["sphinx.ext.autodoc"], ["sphinx.ext.napoleon", "sphinx.ext.autodoc"]]
)
def test_autodoc_shows_tags_as_links(site, repo, monkeypatch, extensions):
    repo.spec()
    site.configure(extensions=["myst_parser", "sphinx_evidence", *extensions])
    tags = (f"@evidence {RETRIES} Counts *all", "  tries.", f"@evidenceReview {RETRIES} Read.", "")
    more = (f"@evidenceExclude {LIMITS} Not here.", "", "Like so::", "", "    @evidence a b")
    numpy = ("", "Returns", "-------", "int") if len(extensions) > 1 else ()
    repo.write("src/shown.py", function("f", "", *tags, *more, *numpy))
    site.write("api.rst", "API\n===\n\n.. autofunction:: shown.f\n")
    monkeypatch.syspath_prepend(site.source / "src")
    try:
        built = site.build(strict=True)
    finally:
        sys.modules.pop("shown", None)
    assert (built.status, built.log) == (0, "")
    assert links(built, "api", "dd") == {
        "Retries": "docs/spec.html#retries",
        "Limits": "docs/spec.html#limits",
    }
    text = built.text("api", "dd")
    assert "Counts *all tries." in text and text.count("@evidence") == 1 and "Read." not in text


def test_no_text_of_an_ignored_file_is_published(site, repo):
    repo.spec()
    repo.write("src/a.py", function("hidden_name", f"@evidence {RETRIES} A hidden reason."))
    site.write(".gitignore", "src/\n")
    (site.folder / ".gitignore").write_text("a.py\n")
    built = site.build()
    assert "in a file that git ignores" in built.text("matrix")
    assert "hidden " not in built.text("matrix") + built.text("docs/spec")
    assert "hidden_name" not in built.read("matrix.html") + built.read("docs/spec.html")
