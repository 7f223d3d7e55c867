"""Maps that are written as outlines: how they are read, refused and shown."""

import io
import json
from textwrap import indent

import jsonschema
import pytest
from babel.messages.pofile import read_po

from tests.maps.outlines import CACHE, FIRST, nodes_of, outline, with_outline
from tests.site import LIMIT, REPOSITORY, directive

BOTH = pytest.mark.parametrize("suffix", ["md", "rst"])
TOP = "**Keep it.** Yes.\n\n"


@BOTH
def test_the_outline_of_a_decision(site, suffix):
    built = with_outline(site, CACHE, suffix).build(strict=True)
    assert (built.status, built.log) == (0, "")
    jsonschema.validate(
        built.data, json.loads((REPOSITORY / "sphinx_evidence/schemas/evidence.schema.json").read_bytes())
    )
    (shown,) = built.data["maps"]
    assert shown["verdict"] == "Keep the cache. Yes, while it fits in memory."
    assert [(n["id"], n["type"], n["label"], n["rating"]) for n in shown["nodes"]] == [
        ("keep-the-cache", "position", "Keep the cache", "unverified"),
        ("fast", "claim", "Fast", "unverified"),
        ("lives", "evidence", "Lives", "verified"),
        ("it-holds-only-500-entries", "evidence", "It holds only 500 entries", "verified"),
        ("one-host", "claim", "We run on one host", "unverified"),
        ("nobody-has-measured-it-at", "unknown", "Nobody has measured it at peak load", "unverified"),
    ]
    assert [tuple(edge.values()) for edge in shown["edges"]][:2] == [
        ("fast", "keep-the-cache", "supports", "Speed is why we want it."),
        ("lives", "fast", "supports", "Most visits fall within that."),
    ]
    assert list(built.claims) == ["one-host"]
    assert built.texts("a", ".evidence-lead")[0] == (
        "Strongest counterevidence It holds only 500 entries A sale would need more."
    )
    assert "TTL_SECONDS is 60" in built.text("a", ".evidence-sources")
    assert 'href="hosts.html#claim-one-host"' in built.read("a.html")


ITEMS = [
    ("- supports: It is\n  quick. That\n  helps.", "It is quick.", "That helps."),
    ("- supports: It is\nquick. That helps.", "It is quick.", "That helps."),
    ("* Supports: It is *very* quick. Good. And cheap.", "It is very quick.", "Good. And cheap."),
    ("1. supports: It is quick. Good.", "It is quick.", "Good."),
    ("- **supports:** It is quick! Good.", "It is quick!", "Good."),
    ("-\tsupports:\tIt is quick. Good.", "It is quick.", "Good."),
    ("  - supports: It is quick. Good.", "It is quick.", "Good."),
    ("- supports: It is quick\n\n  Good.", "It is quick", "Good."),
    ("- supports: It came in\n  2019. Good.", "It came in 2019.", "Good."),
    ("- supports: Some, e.g. Redis 7.2, are quick. Good.", "Some, e.g. Redis 7.2, are quick.", "Good."),
    ("- supports: **Quick**: It is. Good.", "It is.", "Good."),
    ("- supports: **Quick** — it is so. Good.", "it is so.", "Good."),
    ("- supports: **Redis** is quick. Good.", "Redis is quick.", "Good."),
    ("- supports: It calls ``get()`` once. ``put`` is rare.", "It calls get() once.", "put is rare."),
    ("- supports: A <b> & 5 < 6 stay text. Good.", "A <b> & 5 < 6 stay text.", "Good."),
    ("- supports: 它很快。这很重要。", "它很快。", "这很重要。"),
    ("- missing: Does it fit? It must.", "Does it fit?", "It must."),
    ("- supports: It lives <|cache.py#TTL_SECONDS> seconds. Good.", "It lives 60 seconds.", "Good."),
    ("- supports: NAME is <|cache.py#NAME>. Only <|cache.py#SIZE>.", "NAME is front page.", "Only 500."),
    ("- supports: It <evicts|test_cache.py::test_evicts>. Good.", "It evicts.", "Good."),
    ("- supports: It holds <500|cache.py#SIZE> for <60|cache.py#TTL_SECONDS> s. Good.", None, "Good."),
    ("- supports: **Holds <500|cache.py#SIZE>.** It is big. Good.", "It is big.", "Good."),
    (f"- supports: <{LIMIT}|notes.txt> Good.", LIMIT, "Good."),
    (f"- supports: <{LIMIT} The broker was|notes.txt> down. Good.", f"{LIMIT} The broker was down.", "Good."),
    ("- supports: @one-host@. That is simple.", "We run on one host.", "That is simple."),
    ("- supports: **Alone.** @one-host@ Simple.", "We run on one host.", "Simple."),
    ("- supports: It is simple. See @one-host@ too.", "It is simple.", "See one-host too."),
]


@BOTH
def test_everyday_items(site, suffix):
    """Each is the one item of a map of its own."""
    maps = (
        outline(TOP + item, suffix, f":name: m{at}\n:question: Q?") for at, (item, *_) in enumerate(ITEMS)
    )
    built = with_outline(site, CACHE, suffix, *maps).build(strict=True)
    assert built.log == ""
    for (item, text, note), shown in zip(ITEMS, built.data["maps"][1:], strict=True):
        assert text in (None, shown["nodes"][1]["text"]), item
        assert note in built.text("a", f"#map-{shown['name']}"), item
        assert [source["status"] for source in shown["sources"]] == ["matched"] * item.count("|"), item
    assert "<b>" not in built.read("a.html")


MARKUP = [
    ("md", '- supports: It holds [**500**](cache.py#SIZE "evidence"). Good.', "It holds 500.", 1),
    ("md", "- supports: It holds [500][size]. Good.", "It holds 500.", 1),
    ("md", "- supports: See [the docs](https://example.org). Good.", "See the docs.", 0),
    ("md", "- supports: It is {{ pace }}. Good.", "It is very_quick.", 0),
    ("md", "% - missing: Old.\n- supports: It is. <!-- no --> Good.\n<!--\n- missing: X.\n-->", "It is.", 0),
    ("md", "- supports: Press {kbd}`q` to stop. Good.", "Press q to stop.", 0),
    ("md", "- supports: {claim}`Alone <one-host>` Good.", "We run on one host.", 0),
    ("rst", "- supports: See `the docs <https://example.org>`_. Good.", "See the docs.", 0),
    ("rst", "- supports: It is |pace| in |version|. Good.", "It is very_quick in 1.", 0),
    ("rst", ".. - missing: Old.\n\n- supports: It is. Good.\n\n..\n   - missing: X.", "It is.", 0),
    ("rst", "- supports: It is. Good.\n.. - missing: Old.", "It is.", 0),
    ("rst", "#. supports: It holds `500 <cache.py#SIZE>`:evidence:. Good.", "It holds 500.", 1),
]


@pytest.mark.parametrize(("suffix", "item", "text", "sources"), MARKUP)
def test_what_only_one_markup_has(site, suffix, item, text, sources):
    site.configure(myst_enable_extensions=["substitution"], myst_substitutions={"pace": "very_quick"})
    defined = (
        '\n[size]: cache.py#SIZE "evidence"\n' if suffix == "md" else "\n.. |pace| replace:: very_quick\n"
    )
    built = with_outline(site, TOP + item, suffix, defined).build(strict=True)
    assert built.log == ""
    (shown,) = built.data["maps"]
    assert ([node["text"] for node in shown["nodes"][1:]], len(shown["sources"])) == ([text], sources)
    assert shown["edges"][0]["note"] == "Good."


@BOTH
def test_an_item_can_be_another_node_or_the_same_claim_again(site, suffix):
    body = """\
        Keep it.

        - supports: It is quick on all pages. One.
            - supports: @one-host@ Two.
            - supports: @cache#cheap@ Three.
        - supports: **Cheap.** It costs little. Four.

          - qualifies: @one-host@ Five.
        - supports: It is quick on all days. Six.
        """
    built = with_outline(site, body, suffix).build(strict=True)
    assert [(edge["from"], edge["to"]) for edge in built.data["maps"][0]["edges"]] == [
        ("it-is-quick-on-all", "keep-it"),
        ("one-host", "it-is-quick-on-all"),
        ("cheap", "it-is-quick-on-all"),
        ("cheap", "keep-it"),
        ("one-host", "cheap"),
        ("it-is-quick-on-all-2", "keep-it"),
    ]
    assert len(nodes_of(built)) == 5


GOOD = "- supports: **A.** It is. Good.\n"
BAD = [
    (TOP + "- suports: It is. Good.", [(2, "edge-relation")], "did you mean `supports`?"),
    (TOP + "- It is. Good.", [(2, "edge-relation")], "Start it with `supports:`"),
    (TOP + "- supports: **A.** It is.", [(2, "edge-note")], "no note after “It is.”"),
    (TOP + "- supports: @one-host@", [(2, "edge-note")], "Add a sentence"),
    (TOP + GOOD + "- supports:", [(3, "node-copy")], "states nothing"),
    (TOP + GOOD + "-", [(3, "edge-relation"), (3, "node-copy")], ""),
    (TOP, [(0, "unsupported-position")], "has no items"),
    ("", [(-4, "position-count"), (-4, "unsupported-position")], "Answer the question"),
    (GOOD, [(0, "position-count")], "above the list"),
    (
        TOP + GOOD + "- qualifies: **A.** It is too. So.",
        [(3, "duplicate-node")],
        "already used by the item on line",
    ),
    (TOP + GOOD + "- supports: @#a@ Again.", [(3, "duplicate-edge")], "as the item on line"),
    (TOP + GOOD + "  - supports: @#a@ So.", [(3, "self-edge")], ""),
    (TOP + GOOD + "  - supports: @cache#b@ So.", [(3, "unknown-node")], "no node has the id `b`"),
    (TOP + GOOD + "  - supports: @#keep-it@ So.", [(2, "reasoning-cycle"), (3, "reasoning-cycle")], ""),
    (TOP + GOOD + "- supports: @one-hots@ So.", [(3, "unknown-id")], "did you mean `one-host`?"),
    (TOP + GOOD + "- supports: It is. See @nobody@.", [(3, "unknown-id")], ""),
    (TOP + GOOD + "\nA last word.", [(4, "invalid-directive")], "move it out of the map"),
    (TOP + GOOD + "\n| a | b |\n|---|---|", [(4, "invalid-directive")], ""),
    (TOP + "- supports: It is\n  <|notes.txt>. Good.", [(3, "invalid-directive")], "no words to check"),
    (TOP + f"- supports: <{'Many words. ' * 50}|notes.txt> Good.", [(2, "oversized-excerpt")], ""),
    (
        TOP + "- refutes: It is. Good.\n  - supports: It is.\n- missing: @#nope@ So.",
        [(2, "edge-relation"), (3, "edge-note"), (4, "unknown-node")],
        "",
    ),
]


@BOTH
@pytest.mark.parametrize(("body", "expected", "words"), BAD, ids=range(len(BAD)))
def test_a_slip_is_an_error_at_its_own_line(site, suffix, body, expected, words):
    built = with_outline(site, body, suffix).build("text")
    assert built.findings == [(f"a.{suffix}", FIRST[suffix] + row, rule) for row, rule in expected]
    assert (built.status, words in built.log, "$." in built.log) == (1, True, False)


@BOTH
def test_an_outline_with_no_question_is_not_read_as_yaml(site, suffix):
    built = with_outline(site, CACHE, suffix, options=":name: cache").build("text")
    assert (built.rules, "`:question:" in built.log) == (["required-field"], True)


def test_a_nested_directive_is_refused_and_never_shown(site):
    body = TOP + GOOD + "\n.. only:: staff\n\n   - missing: A SECRET. So."
    built = with_outline(site, body, "rst").build()
    assert (built.rules, "SECRET" in built.read("a.html")) == (["invalid-directive"], False)


def test_a_slip_in_a_path_and_a_quote_of_itself_are_not_passed_over(site):
    body = (
        TOP
        + "- supports: It holds <500|/../no.py#SIZE>. Good.\n- supports: <Only this page says so|a.md>. So."
    )
    assert with_outline(site, body).build().rules == ["source-never-checked", "at-risk", "quote-changed"]


PLACES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "quoted": lambda text: text.replace("\n", "\n> ").replace("\n> ", "\n", 1),
    "in a note": lambda text: text.replace("\n```{", "````{note}\n```{") + "````\n",
    "colons": lambda text: text.replace("```", ":::"),
    "yaml options": lambda text: text.replace(":name: cache\n:question: S", "---\nquestion: S").replace(
        "cache?\n\n", "cache?\n---\n"
    ),
}


@pytest.mark.parametrize("place", PLACES)
def test_a_finding_has_its_line_wherever_the_outline_stands(site, place):
    page = with_outline(site).source / "a.md"
    site.write("a.md", PLACES[place](page.read_text()).encode())
    site.replace("cache.py", "500", "5")
    line = next(n for n, row in enumerate(page.read_text().split("\n"), 1) if "500 entries" in row)
    assert site.build().findings == [("a.md", line, "value-changed")]


def test_in_a_table_a_docstring_and_an_included_file(site, monkeypatch):
    site.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.autodoc"])
    monkeypatch.syspath_prepend(site.source)

    def named(name, suffix):
        return outline(
            TOP + "- supports: It holds <5|/cache.py#SIZE>. Good.", suffix, f":name: {name}\n:question: Q?"
        )

    site.write("part.inc", named("shared", "md"))
    cell = named("cell", "rst").replace("\n", "\n       ").strip()
    with_outline(site, CACHE, "rst", f"\n.. list-table::\n\n   * - {cell}\n")
    site.write("outlined.py", f'def f():\n    """Do it.\n{indent(named("doc", "rst"), "    ")}    """\n')
    site.write("d.rst", "D\n=\n\n.. autofunction:: outlined.f\n")
    for page in "bc":
        site.page(page, directive("include", "part.inc"))
    built = site.build()
    assert [(file, line) for file, line, rule in built.findings if rule == "value-changed"] == [
        ("a.rst", 24),
        ("outlined.py", 10),
        ("part.inc", 8),
    ]
    assert set(built.rules) == {"value-changed", "at-risk"}
    assert "This page is at risk" in built.text("c")
    assert "It holds 5" in site.build("text").read("a.txt")


def test_under_only_it_is_left_out_of_everything(site):
    with_outline(site).page("a", "\n````{only} staff", outline(), "````\n")
    built = site.build(strict=True)
    assert (built.log, built.data["maps"]) == ("", [])
    assert not any(b"peak" in file.read_bytes() for file in built.out.glob("*.*"))
    assert "peak load" in site.build(tags=["staff"], clean=True).text("a")


@pytest.mark.parametrize("builder", ["text", "latex", "man", "texinfo", "epub", "singlehtml", "xml"])
def test_every_builder_shows_it(site, builder):
    built = with_outline(site).build(builder, strict=True)
    assert (built.status, built.log) == (0, "")
    files = (file for file in built.out.rglob("*.*") if "search" not in file.name)
    assert any(b"Each host would have its own" in file.read_bytes() for file in files)


def translated(site, name, change):
    """Sphinx keeps a catalogue for the whole process, so each test gives the page a name of its own."""
    (site.source / "a.md").rename(site.source / f"{name}.md")
    catalogue = read_po(io.StringIO(site.build("gettext", clean=True).read(f"{name}.pot")))
    pairs = [("", "Content-Type: text/plain; charset=utf-8\n")]
    pairs += ((message.id, change(message.id)) for message in catalogue if message.id)
    text = "".join(f"msgid {json.dumps(a)}\nmsgstr {json.dumps(b)}\n\n" for a, b in pairs)
    site.write(f"locales/de/LC_MESSAGES/{name}.po", text)
    return [message for message, _ in pairs[1:]], site.build(language="de", clean=True)


def test_a_translation_changes_words_and_no_id_or_check(site):
    body = CACHE + "- supports: It is <|cache.py#NAME>. Good.\n"
    before = nodes_of(with_outline(site, body).build())
    messages, built = translated(site, "outline-de", lambda text: f"DE {text}")
    assert "An entry lives for 60 seconds." in messages
    assert not [text for text in messages if "cache.py" in text or "supports" in text or "one-host" in text]
    assert built.log == ""
    for words in ("DE Should we keep", "DE Speed is why", "DE It is front page", "DE Keep the cache. Yes"):
        assert words in built.text("outline-de")
    assert [(n["id"], n["fingerprint"], n["rating"]) for n in nodes_of(built).values()] == [
        (n["id"], n["fingerprint"], n["rating"]) for n in before.values()
    ]


def test_a_translation_with_another_figure_is_reported(site):
    _messages, built = translated(with_outline(site), "outline-wrong", lambda text: text.replace("60", "90"))
    assert built.findings == [("outline-wrong.md", 10, "value-changed")]
    assert nodes_of(built)["lives"]["rating"] == "unverified"


def test_a_box_says_how_it_was_checked(site):
    body = CACHE + (
        "- supports: **Web.** <They say that it is quick|https://example.org/a>. Good.\n"
        "- supports: **Tried.** It <evicts|test_cache.py::test_evicts>. Good.\n"
    )
    built = with_outline(site, body).build()
    boxes = built.dom("a").css(".evidence-figure:not([data-narrow]) .evidence-node")
    looks = {b.attrs["aria-label"]: b.css_first(".evidence-shape").attrs["data-line"] for b in boxes}
    assert looks["matched: Lives"] == looks["weak: Tried"] == "solid"
    assert looks["unchecked: Web"] == looks["claim: unverified: We run on one host"] == "dashed"
