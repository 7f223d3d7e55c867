"""Writing claims, in both markups."""

import pytest

from tests.site import LIMIT, claim, directive, quoted

MYST = f"""\
# A

````{{claim}} The *limit* is
100 a minute.
:id: limit
:category: vendor
:tags: api, limits
:source: ./notes.txt
:locator: L3
:excerpt: {LIMIT[:27]}
  {LIMIT[28:]}
:published: 2026-03-02

Body with **markup**.

```{{claim-source}} ./notes.txt
:kind: secondary

The broker was unavailable
for 41 minutes
```
````

See {{claim}}`limit` and {{evidence:claim}}`the limit <limit>`.
"""
RST = f"""\
A
=

.. claim:: The *limit* is
   100 a minute.
   :id: limit
   :category: vendor
   :tags: api, limits
   :source: ./notes.txt
   :locator: L3
   :excerpt: {LIMIT[:27]}
      {LIMIT[28:]}
   :published: 2026-03-02

   Body with **markup**.

   .. claim-source:: ./notes.txt
      :kind: secondary

      The broker was unavailable
      for 41 minutes

See :claim:`limit` and :evidence:claim:`the limit <limit>`.
"""


def test_rst_and_myst_give_the_same_claim_and_page(site):
    results = []
    for name, text in (("a.md", MYST), ("a.rst", RST)):
        path = site.write(name, text)
        built = site.build(strict=True, clean=True)
        path.unlink()
        assert (built.status, built.log) == (0, "")
        data = {k: v for k, v in built.claims["limit"].items() if k not in ("file", "line")}
        results.append((data, built.dom("a").css_first("div.body").html))
    assert results[0] == results[1]
    data = results[0][0]
    assert (data["statement"], data["rating"], data["tags"]) == (
        "The limit is 100 a minute.",
        "verified",
        ["api", "limits"],
    )
    assert [(s["kind"], s["status"]) for s in data["sources"]] == [
        ("primary", "matched"),
        ("secondary", "matched"),
    ]


@pytest.mark.parametrize(("name", "text"), [("a.md", MYST), ("a.rst", RST)], ids=["md", "rst"])
def test_findings_have_the_line_to_edit(site, name, text):
    for old, new in (
        ("tags", "tgas"),
        ("03-02", "02-30"),
        ("41", "14"),
        ("<limit>", "<limt>"),
        ("secondary", "third"),
    ):
        text = text.replace(old, new)
    site.write(name, text.replace(" and {", " and\n{").replace(" and :", " and\n:"))
    lines = (site.source / name).read_text().split("\n")
    expected = [
        (name, next(n for n, line in enumerate(lines, 1) if words in line), rule)
        for words, rule in (
            ("tgas", "invalid-option"),
            ("02-30", "invalid-option"),
            ("third", "invalid-option"),
            ("The broker", "quote-changed"),
            ("limt", "unknown-id"),
        )
    ]
    for _ in range(2):
        built = site.build()
        assert (built.status, built.findings) == (1, expected)
    assert "did you mean `tags`?" in built.log and "did you mean `limit`?" in built.log


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Fixed in issue #42 and never seen since.", None),
        ('"At least once" is the guarantee: nothing more.', None),
        ('"One" and "two"', None),
        ("[see] {this} & *that*, C:\\new", None),
        ('"Wholly \\"quoted\\": yes"', 'Wholly "quoted": yes'),
        ("First half\nsecond half", "First half second half"),
        ("|\n  Block\n  scalar", "Block scalar"),
    ],
)
@pytest.mark.parametrize("last", [True, False])
def test_myst_never_shortens_an_excerpt(site, written, meant, last):
    after = {} if last else {"category": "kept"}
    site.page("a", claim(id="c", source="https://example.org/", excerpt=written, **after))
    built = site.build(strict=True)
    assert (built.status, built.claims["c"]["sources"][0]["excerpt"]) == (0, meant or written)
    assert built.claims["c"]["category"] == after.get("category")


def test_a_true_start_with_a_false_end_is_not_verified(site):
    site.page("a", quoted(id="c", excerpt=f"{LIMIT[:27]} #1 in the world"))
    assert site.build().claims["c"]["rating"] == "unverified"


@pytest.mark.parametrize(
    "text",
    [
        "```{claim} Words.\n---\nid: c\ntags:\n  - x\n  - y\n---\nBody.\n```",
        "```{claim} Words.\n:id: c\n:tags: [x, y]\nBody.\n```",
        ":::{claim} `Words`.\n:ID: c\n:tags: x\n:tags: y\n\nBody.\n:::",
        "```{claim}\n:id: c\n:tags: x y\n\n`Words`.\n\nBody.\n```",
        "- item\n\n  ```{claim} Words.\n  :id: c\n  :tags: x,y\n\n  Body.\n  ```",
        "```{eval-rst}\n.. claim:: Words.\n   :id: c\n   :tags: x, y\n\n   Body.\n```",
    ],
)
def test_other_ways_to_write_a_claim(site, text):
    site.page("a", f"\n{text}\n")
    built = site.build(strict=True)
    assert (built.status, built.claims["c"]["statement"], built.claims["c"]["tags"]) == (
        0,
        "Words.",
        ["x", "y"],
    )
    assert built.texts("a", ".evidence-claim > p") == ["Words.", "Body."]


@pytest.mark.parametrize(
    ("text", "line", "rule"),
    [
        ("```{claim} Use `put` here.\n:id: c\n```", 3, "broken-fence"),
        ("```{claim} Words.\n\n:id: c\n```", 5, "invalid-option"),
        ("```{claim} Words.\n:id: two words\n```", 4, "invalid-option"),
        ("```{claim} Words.\n:id: c\n:id: d\n```", 5, "invalid-option"),
        ("```{claim} Words.\n:id: c\n:accept-risk: c\n```", 5, "invalid-option"),
        ("```{claim} Words.\n:rating: certain\n```", 4, "invalid-option"),
        ("```{claim} Words.\n:id: c\ndepends-on: a\n```", 5, "invalid-option"),
        ("```{claim} Words.\n:id: c\n:depends-on : a\n```", 5, "invalid-option"),
        ("```{claim} Words.\n:id: c\n:depends-on a\n```", 5, "invalid-option"),
        ("```{claim} Words\n:depends on: a\n:id: c\n```", 4, "invalid-option"),
        ("```{claim} Words.\n:owner: me\n :depends-on: a\n```", 5, "invalid-option"),
        ("```{claim}\n```", 3, "invalid-directive"),
        ("```{claim-source} ./notes.txt\nWords.\n```", 3, "invalid-directive"),
        ("```{evidence-map}\n```", 3, "invalid-directive"),
        ("```{claim-table} all\n```", 3, "invalid-directive"),
        ("```{claim-table}\n:rating: good\n```", 4, "invalid-option"),
        ("```{claim-graph} nobody\n```", 3, "unknown-id"),
        ("{evidence:map}`nothing`", 3, "unknown-id"),
    ],
)
def test_a_slip_is_an_error_at_its_line(site, text, line, rule):
    """
    @evidence docs/rules/claims.md#broken-fence Inline code in the first line of a backtick fence.
    @evidence docs/rules/claims.md#invalid-option Options that are misplaced, repeated or malformed.
    @evidence docs/rules/claims.md#invalid-directive No statement, no path, and a source outside a claim.
    @evidence docs/rules/claims.md#unknown-id A graph and a role that name nothing.
    """
    site.page("a", f"\n{text}\n")
    built = site.build()
    assert (built.status, built.findings) == (1, [("a.md", line, rule)])


def test_an_excerpt_without_a_source_warns(site):
    """@evidence docs/rules/claims.md#incomplete-source It is reported at the excerpt's line."""
    site.page("a", claim(excerpt=LIMIT))
    assert site.build().findings == [("a.md", 4, "incomplete-source")]


def test_a_page_with_claims_gets_one_table_and_a_notice_of_its_own_facts(site):
    site.page(
        "a", quoted(id="x"), claim("Bare."), claim("Web.", source="https://example.org/", excerpt=LIMIT)
    )
    site.page("b", claim("Other."), directive("claim-table"))
    built = site.build(strict=True)
    assert built.texts("a", ".evidence-claims td:nth-child(2) .evidence-tag") == [
        "verified",
        "unverified",
        "unverified",
    ]
    assert "not checked yet, run verify" in built.text("a", ".evidence-claims")
    notice = built.text("a", ".evidence-notice")
    for fact in ("3 claims", "1 has no source", "1 quote was found", "1 source has not been checked"):
        assert fact in notice
    assert built.texts("b", ".evidence-claims td:first-child") == ["Other."]
    assert "No quote was checked" in built.text("b", ".evidence-notice")


def test_the_notice_can_be_reworded_but_not_removed(site):
    site.page("a", quoted())
    site.configure(evidence_notice="Ask <legal>.")
    notice = site.build(strict=True).text("a", ".evidence-notice")
    assert "Ask <legal>." in notice and "1 quote was found" in notice and "page was not checked" in notice
    site.configure(evidence_notice=" ")
    built = site.build()
    assert (built.status, built.rules) == (1, ["invalid-config"])
    assert "not that it is true" in built.text("a", ".evidence-notice")


def test_settings_come_from_toml_and_conf_py(site):
    site.page("a", claim(review_by="2001-01-01"))
    site.write("evidence.toml", '[severity]\noverdue = "warning"\nunverified = "warning"\n')
    site.configure(evidence_severity={"unverified": "error"}, evidence_max_age_dais=3)
    built = site.build()
    assert built.findings == [
        ("a.md", 3, "overdue"),
        ("a.md", 3, "unverified"),
        ("conf.py", 7, "invalid-config"),
    ]
    assert "did you mean `evidence_max_age_days`?" in built.log and "2 evidence errors" in built.log


def test_a_label_above_a_claim_still_works(site):
    site.page("a", "\n(here)=", claim(id="c"), "\n{ref}`back <here>`\n")
    built = site.build(strict=True)
    assert built.status == 0 and built.dom("a").css("#here")


def test_file_url_links_a_quote_to_its_lines(site):
    site.page("sub/a", quoted(source="../notes.txt"))
    site.configure(evidence_file_url="https://example.org/blob/main/{path}")
    links = site.build(strict=True).dom("sub/a").css(".evidence-source a")
    assert [link.attributes["href"] for link in links] == ["https://example.org/blob/main/notes.txt#L3"]


def test_an_rst_substitution_is_part_of_the_wording(site):
    site.write("a.rst", "T\n=\n\n.. |limit| replace:: 100\n\n.. claim:: The limit is |limit|.\n   :id: c\n")
    assert site.build(strict=True).claims["c"]["statement"] == "The limit is 100."


def test_each_citation_in_a_paragraph_has_its_own_line(site):
    site.page("a", "\nOne `x`\n{claim}`x`\nand\n{claim}`x`.\n")
    assert [line for _, line, _ in site.build().findings] == [4, 6]


def test_a_claim_named_like_a_page_leaves_links_to_the_page_alone(site):
    site.page("postgres", claim(id="postgres"), "\n[the page](postgres)\n")
    assert site.build(strict=True).log == ""


def test_a_claim_in_a_docstring_is_reported_at_its_line_in_the_module(site, monkeypatch):
    function = 'def {}():\n    """\n    Words.\n\n    .. claim:: Safe.\n       :id: safe\n    """\n'
    site.write("claimed_module.py", function.format("one") + "\n\n" + function.format("two"))
    monkeypatch.syspath_prepend(site.source)
    site.replace("conf.py", '"myst_parser"', '"myst_parser", "sphinx.ext.autodoc"')
    site.write("a.rst", "T\n=\n\n.. automodule:: claimed_module\n   :members:\n")
    built = site.build()
    assert built.findings == [("claimed_module.py", 14, "duplicate-id")]
    assert "already used at claimed_module.py:5" in built.log
