"""A quote is never found in a claim's own text, or in our output."""

import json

import pytest

from tests.site import LIMIT, a_map, claim, quoted
from tests.sources.builders import lines, pdf
from tests.sources.support import look

WORDS = "The moon is made of jam."
RST = [".. claim:: It is so.", "   :source: {}", f"   :excerpt: {WORDS}"]


def ratings(site):
    return [each["rating"] for each in site.build().data["claims"]]


@pytest.mark.parametrize(("first", "rest"), [("#. ", "   "), ("(a) ", "    "), (":Field: ", "   " * 3)])
def test_in_any_kind_of_list(site, first, rest):
    site.write("a.rst", "A\n=\n\n" + first + f"\n{rest}".join(RST).format("a.rst") + "\n")
    assert ratings(site) == ["unverified"]


def test_in_a_docstring_or_an_attribute_s_comment(site, monkeypatch):
    monkeypatch.syspath_prepend(site.source)
    rows = [row.format("quoting.py") for row in RST]
    comment, docstring = "\n#: ".join(["#: A value.", "", *rows]), "\n    ".join(["A call.", "", *rows])
    site.write("quoting.py", f'{comment}\nX = 1\n\ndef f():\n    """{docstring}\n    """\n'.encode())
    site.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.autodoc"])
    site.write("a.rst", "A\n=\n\n.. automodule:: quoting\n   :members:\n")
    assert ratings(site) == ["unverified"] * 2


def test_two_claims_that_quote_each_other(site):
    site.page("a", claim(WORDS, source="b.md", excerpt=WORDS))
    site.page("b", claim(WORDS, source="a.md", excerpt=WORDS))
    assert ratings(site) == ["unverified"] * 2


def test_a_map_s_excerpt_and_not_its_other_words(site):
    site.write("m.json", a_map())
    site.page("a", "```{evidence-map} m.json\n```\n", quoted(source="m.json", locator=""))
    site.page("b", claim(source="m.json", excerpt="Yes, for now."))
    assert ratings(site) == ["unverified", "verified"]


@pytest.mark.parametrize(
    ("builder", "file"),
    [("html", "a.html"), ("html", "_sources/a.md.txt"), ("html", "evidence.json"), ("text", "a.txt")],
)
def test_our_own_output(site, builder, file):
    (site.folder / "evidence.toml").write_text("")
    site.page("a", quoted(LIMIT))
    output = site.build(builder).out / file
    assert "100 requests" in output.read_text("utf-8")
    site.page("b", claim(source=f"/build/{builder}/{file}", excerpt=LIMIT))
    assert [each["rating"] for each in site.build(clean=True).data["claims"]] == ["verified", "unverified"]


def test_a_notebook_gives_its_prose_code_and_output_but_not_its_claims():
    cells = [
        {"cell_type": "markdown", "source": ["It is **very** quick.\n", claim(WORDS)]},
        {"cell_type": "code", "source": "# RUNS = 9\nRUNS = 3", "outputs": [{"text": ['It took "2" ms.\n']}]},
    ]
    quotes = ("It is very quick.", "RUNS = 3", 'It took "2" ms.', "RUNS = 9", WORDS)
    found = [look(json.dumps({"cells": cells}), "a.ipynb", each).status for each in quotes]
    assert found == ["matched", "matched", "matched", "changed", "not-found"]


def test_a_pdf_that_differs_only_in_spaces_is_weak():
    data = pdf([lines("It is sent atleast once. The ti me is short.")])
    found = [look(data, "a.pdf", each) for each in ("It is sent at least once.", "The time is short.")]
    assert [(each.status, each.weakness) for each in found] == [("matched", "spacing")] * 2
