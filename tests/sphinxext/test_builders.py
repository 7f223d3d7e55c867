"""Every builder, and the places where Sphinx extensions tend to go wrong."""

import json
import posixpath
import re
import subprocess
import sys
import zipfile
from collections import Counter
from xml.etree import ElementTree

import pytest
import sphinx
from selectolax.lexbor import LexborHTMLParser
from sphinx.builders import linkcheck

from tests.site import CONF, LIMIT, a_map, claim, directive, quoted

ASSUMPTION = "All workers run on one host."
NOTICE = "What was checked, and what was not"


@pytest.mark.parametrize(
    ("builder", "file"),
    [
        ("text", "decisions/0001-keep-the-queue-in-sqlite.txt"),
        ("man", "hookline.1"),
        ("texinfo", "hookline.texi"),
        ("latex", "hookline.tex"),
        ("xml", "decisions/0001-keep-the-queue-in-sqlite.xml"),
        ("epub", "decisions/0001-keep-the-queue-in-sqlite.xhtml"),
    ],
)
def test_the_example_says_the_same_in_every_format(site, builder, file):
    site.copy_example()
    built = site.build(builder, strict=True)
    assert (built.status, built.log) == (0, "")
    text = " ".join(built.read(file).split())
    for words in (ASSUMPTION, NOTICE, "This decision is at risk.", "A second host cannot use the same file."):
        assert words in text


def test_the_example_tells_its_story(site):
    site.copy_example()
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert built.claims["single-host"]["fallen"] == [{"how": "disputed", "by": "two-hosts"}]
    assert [(page["page"][10:14], page["acknowledged"]) for page in built.data["pages_at_risk"]] == [
        ("0001", True),
        ("0004", True),
    ]
    assert all(m["metrics"]["contradictions"] and m["metrics"]["unknowns"] for m in built.data["maps"])
    local = [
        s
        for item in (*built.data["claims"], *built.data["maps"])
        for s in item["sources"]
        if "://" not in s["address"]
    ]
    assert {source["status"] for source in local} == {"matched"}


@pytest.mark.parametrize("builder", ["html", "dirhtml", "singlehtml"])
def test_ids_are_unique_and_links_arrive(site, builder):
    site.copy_example()
    site.write(
        "again.md",
        "---\norphan: true\n---\n# Again\n" + directive("evidence-map", "decisions/queue.doubt.json") * 2,
    )
    site.replace("index.md", "\nclaims\n", "\nclaims\nagain\n")
    built = site.build(builder, strict=True)
    pages = {
        p.relative_to(built.out).as_posix(): LexborHTMLParser(p.read_text("utf-8"))
        for p in built.out.rglob("*.html")
    }
    ids = {name: Counter(node.id for node in dom.css("[id]")) for name, dom in pages.items()}
    followed = 0
    for name, dom in pages.items():
        assert not [i for i, n in ids[name].items() if n > 1 and re.search("(claim|node|map|copy)-", i)]
        for link in dom.css(".evidence a[href], .evidence-mention a[href]"):
            path, _, fragment = link.attributes["href"].partition("#")
            path = path.partition("?")[0]
            if not path.startswith("https:"):
                target = posixpath.join(posixpath.dirname(name), path) if path else name
                target = posixpath.normpath(target if target.endswith(".html") else f"{target}/index.html")
                assert not fragment or fragment in ids[target], (name, link.html)
                followed += target in pages
    assert followed > 100


def test_latex_has_vector_figures_and_its_links_have_labels(site):
    site.copy_example()
    tex = site.build("latex", strict=True).read("hookline.tex")
    assert tex.count("\\begin{tikzpicture}") == 13 and "\\usepackage{tikz}" in tex
    labels = Counter(re.findall(r"\\label\{\\detokenize\{(.*?)\}\}", tex))
    assert set(re.findall(r"\\hyperref\[\\detokenize\{(.*?)\}\]", tex)) <= labels.keys()
    assert max(labels.values()) == 1


def test_latex_needs_no_tikz_without_a_graph(site):
    site.page("a", quoted())
    assert "tikz" not in site.build("latex", strict=True).read("test.tex")


def test_epub_is_well_formed_and_has_the_graphs(site):
    site.copy_example()
    site.build("epub")
    with zipfile.ZipFile(site.build("epub", strict=True).out / "Hookline.epub") as book:
        names = [
            name for name in book.namelist() if name.endswith((".xhtml", ".svg")) and "_static" not in name
        ]
        assert all(ElementTree.fromstring(book.read(name)) is not None for name in names)
    assert sum(name.startswith("_images/evidence-") for name in names) == 13


def test_linkcheck_sees_source_addresses_as_written(site, monkeypatch):
    seen = {}
    monkeypatch.setattr(
        linkcheck.HyperlinkAvailabilityChecker, "check", lambda self, links: seen.update(links) or []
    )
    data = a_map()
    data["sources"][0]["url"] = "https://example.org/map"
    site.write("queue.json", data)
    web = claim(source="https://example.org/a#b", excerpt=LIMIT, archive="https://example.org/old")
    site.page("a", web, directive("evidence-map", "queue.json", show="graph"))
    assert site.build("linkcheck", strict=True).status == 0
    assert sorted(seen) == ["https://example.org/a#b", "https://example.org/map", "https://example.org/old"]
    assert seen["https://example.org/old"].lineno == 3


def test_gettext_extracts_the_authors_words_and_a_translation_keeps_pins(site):
    site.page("a", quoted("The limit.", id="x", body="Why so."))
    assert re.findall(r'msgid "(.+)"', site.build("gettext", strict=True, clean=True).read("a.pot")) == [
        "Page a",
        "The limit.",
        "Why so.",
    ]
    pin = site.build().claims["x"]["fingerprint"]
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'
    site.write("locales/fr/LC_MESSAGES/a.po", f'{header}msgid "The limit."\nmsgstr "La limite."\n')
    site.write("locales/fr/LC_MESSAGES/sphinx_evidence.po", f'{header}msgid "verified"\nmsgstr "vérifié"\n')
    built = site.build(language="fr", strict=True)
    assert built.texts(
        "a", ".evidence-claims td:first-child a, .evidence-claims td:nth-child(2) .evidence-tag"
    ) == [
        "La limite.",
        "vérifié",
    ]
    assert (built.claims["x"]["fingerprint"], built.claims["x"]["rating"]) == (pin, "verified")


@pytest.mark.parametrize("condition", ["{only} internal", "{ifconfig} version == 'internal'"])
def test_a_claim_that_is_left_out_leaks_nowhere(site, condition):
    site.replace("conf.py", '"myst_parser"', '"myst_parser", "sphinx.ext.ifconfig"')
    site.write("secret.json", a_map(verdict="Confidential."))
    hidden = claim("Confidential.", id="hush", contradicts="open") + directive("evidence-map", "secret.json")
    site.page("a", quoted(id="open"), f"\n`````{condition}\n{hidden}\n`````\n")
    site.page("b", *map(directive, ("claim-table", "claim-graph", "evidence-summary")))
    built = site.build(strict=True)
    assert (built.status, built.claims["open"]["rating"]) == (0, "verified")
    for file in (*built.out.glob("*.html"), *built.out.glob("evidence*"), built.out / "searchindex.js"):
        assert not re.search("confidenti|hush", file.read_text("utf-8"), re.I), file
    shown = site.build(tags=["internal"], version="internal")
    assert shown.claims["open"]["rating"] == "disputed" and "Confidential." in shown.text("b")


@pytest.mark.parametrize("suffix", ["md", "rst"])
def test_an_included_claim_is_one_claim(site, suffix):
    text = {
        "md": quoted(id="shared", source="../notes.txt"),
        "rst": f"\n\n.. claim:: S.\n   :id: shared\n   :source: ../notes.txt\n   :excerpt: {LIMIT}\n",
    }
    site.write("parts/shared.inc", text[suffix])
    for page in "ab":
        include = {
            "md": "# T\n\n```{include} parts/shared.inc\n```\n",
            "rst": "T\n=\n\n.. include:: parts/shared.inc\n",
        }
        site.write(f"{page}.{suffix}", include[suffix])
    built = site.build(strict=True)
    assert [(c["page"], c["file"], c["rating"]) for c in built.data["claims"]] == [
        ("a", "parts/shared.inc", "verified")
    ]
    assert built.texts("b", ".evidence-claim .evidence-tag")[0] == "verified"


def test_a_role_in_a_heading_stays_out_of_the_contents(site):
    site.write("index.md", "# Home\n\n```{toctree}\na\n```\n")
    site.write(
        "a.rst", "T\n=\n\n.. contents::\n\nOn :claim:`x`\n--------------\n\n.. claim:: Words.\n   :id: x\n"
    )
    for builder in ("latex", "html"):
        built = site.build(builder, strict=True)
        assert (built.status, built.log) == (0, "")
    assert built.texts("index", ".toctree-l2") == ["On x"]
    assert built.texts("a", ".contents li li") == ["On x"]
    assert "<span" not in built.read("searchindex.js")


def search_index(built):
    return json.loads(built.read("searchindex.js").removeprefix("Search.setIndex(").removesuffix(")"))


def as_list(pages):
    return pages if isinstance(pages, list) else [pages]


@pytest.mark.skipif(sphinx.version_info < (8, 2), reason="Sphinx 8.1 cannot leave words out of its search")
@pytest.mark.parametrize("display", ["paragraph", "card"])
def test_a_search_does_not_find_a_page_by_its_notice_or_a_version(site, display):
    site.configure(evidence_claim_display=display)
    site.write("notes.txt", "Zebras doze on the savanna.")
    site.page("a", claim("Zebras sleep.", id="zebra", source="notes.txt", excerpt="doze on the savanna"))
    built = site.build(strict=True)
    assert "is not thereby wrong" in built.text("a")
    index = search_index(built)
    page = index["docnames"].index("a")
    words = {word for word, pages in index["terms"].items() if page in as_list(pages)}
    assert {"sleep", "savanna"} <= words
    version = built.claims["zebra"]["fingerprint"]
    assert f"zebra@{version}" in built.text("a")
    assert not {"build", "wrong", "valu", "project", version} & words


def test_claims_and_nodes_are_in_search_and_other_sites_link_to_them(site, tmp_path):
    site.write("queue.json", a_map())
    site.page("a", claim("Zebras sleep.", id="zebra"), directive("evidence-map", "queue.json"))
    built = site.build(strict=True)
    index = search_index(built)
    assert {"zebra", "queue", "queue#trial"} <= {item[4] for item in index["objects"][""]}
    assert {"sleep", "outag"} <= index["terms"].keys()
    assert "Zebras sleep." in built.text("evidence-claims")

    other = type(site)(tmp_path / "other")
    other.replace("conf.py", '"myst_parser"', '"myst_parser", "sphinx.ext.intersphinx"')
    other.configure(intersphinx_mapping={"one": ("https://example.org/one", str(built.out / "objects.inv"))})
    other.write("a.rst", "T\n=\n\n:claim:`zebra` :claim:`one:queue#trial` :external:evidence:map:`queue`\n")
    linked = other.build(strict=True)
    assert (linked.status, linked.log) == (0, "")
    assert [
        a.attributes["href"].partition("one/")[2] for a in linked.dom("a").css("div.body a.external")
    ] == [
        "a.html#claim-zebra",
        "a.html#node-queue--trial",
        "a.html#map-queue",
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        ("pacing.py", "ATTEMPTS = 12", "ATTEMPTS = 3", "value-changed"),
        ("pacing.py", "PER_SECOND = 20", "PER_SECOND = 500", "value-changed"),
        ("outbox.py", 'synchronous = FULL")', 'synchronous = OFF")', "quote-changed"),
        ("pacing.py", "import random", "import random, sqlite3", "not-absent"),
    ],
)
def test_the_example_fails_when_its_code_breaks_a_promise(site, file, old, new, rule):
    site.copy_example()
    site.replace(f"hookline/{file}", old, new)
    built = site.build("dummy", strict=True)
    assert (built.status, rule in built.rules) == (1, True)


@pytest.mark.parametrize("when", ["mute()", "def setup(app): app.connect('builder-inited', mute)"])
def test_a_lost_quote_fails_the_build_though_the_site_disables_all_loggers(site, when):
    """In a process of its own, since it would silence the other tests too."""
    mute = "import logging.config\ndef mute(*_): logging.config.dictConfig({'version': 1})"
    site.write("conf.py", f"{CONF}{mute}\n{when}\n")
    site.page("home", quoted(excerpt="The API allows 500 requests."))
    command = [sys.executable, "-m", "sphinx", "-qW", site.source, site.folder / "out"]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (built.returncode, "[evidence.quote-changed]" in built.stderr) == (1, True)
