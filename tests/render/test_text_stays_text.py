import csv
import io
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from sphinx_evidence import render_map
from tests.site import a_map, claim, directive

NASTY = (
    "</script><script>alert(1)</script><img src=x onerror=alert(1)> "
    "{{ 7*7 }} \"]; \\input{x} $&%#_ 'javascript:x"
)


def nasty_map():
    data = a_map(title=NASTY, question=NASTY, verdict=NASTY)
    for node in data["nodes"]:
        node.update(id=NASTY + node["id"], label=NASTY, text=NASTY)
    for edge in data["edges"]:
        edge.update({"from": NASTY + edge["from"], "to": NASTY + edge["to"], "note": NASTY})
    for source in data["sources"]:
        source.update(
            title=NASTY, publisher=NASTY, excerpt=NASTY, locator=f"p. 1 {NASTY}", archiveUrl="javascript:x"
        )
        source["url"] = f"https://example.org/{NASTY}"
    return data


@pytest.fixture
def nasty(site):
    site.write("m.json", nasty_map())
    fields = dict.fromkeys(("category", "owner", "title", "publisher", "stake", "locator", "excerpt"), NASTY)
    site.page(
        "a",
        directive("evidence-map", "m.json"),
        claim(f"={NASTY} [a](javascript:alert(1))", id="x", source="javascript:alert(1)", **fields),
        claim(id="y", depends_on="x", accept_risk=f"x {NASTY}") + claim(contradicts="x") + "\n{claim}`x`\n",
        *map(directive, ("claim-table", "claim-graph", "evidence-summary")),
    )
    return site


def assert_inert(html, scripts):
    dom = LexborHTMLParser(html.replace("<template", "<div").replace("</template", "</div"))
    assert len(dom.css("script")) == scripts
    assert not dom.css("img, [onerror], [href^='javascript' i]")
    assert dom.css_first(".evidence-question").text() == NASTY


def test_in_a_site(nasty):
    built = nasty.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert_inert(built.dom("a").css_first("div.body").html, scripts=0)
    assert "<script>alert" not in built.read("evidence-claims.html")
    ElementTree.fromstring(built.dom("a").css_first("svg.evidence-svg").html.replace("&nbsp;", " "))
    row = next(csv.DictReader(io.StringIO(built.read("evidence.csv"))))
    assert row["statement"].startswith("'=") and row["category"] == NASTY


def test_in_the_standalone_page():
    assert_inert(render_map(nasty_map()), scripts=1)


def test_in_latex(nasty):
    tex = nasty.build("latex", strict=True).read("test.tex")
    assert "\\input{x}" not in tex and "\\begin{tikzpicture}" in tex


def test_in_epub(nasty):
    built = nasty.build("epub", strict=True)
    for file in (built.out / "a.xhtml", *built.out.glob("_images/*.svg")):
        assert not [e for e in ElementTree.parse(file).iter() if e.tag.endswith("script") and e.text]


def test_characters_that_cannot_be_encoded(site):
    site.write("m.json", a_map(verdict="a\ud83d\x00b"))
    site.page("a", directive("evidence-map", "m.json"))
    assert "a\ufffd\ufffdb" in site.build(strict=True).text("a")
