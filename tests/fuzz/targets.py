"""Our own parsers, each with what must hold for any text. ``tools/fuzz.py`` drives them."""

import contextlib
import json
from datetime import date
from itertools import islice
from pathlib import Path

from sphinx_evidence.claims.decisions.read import read_decision
from sphinx_evidence.claims.decisions.restyle import Record
from sphinx_evidence.code.address import parse_address, split_test_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.positioned import ParseError
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.from_yaml import parse_yaml
from sphinx_evidence.english.amounts import amounts, is_same
from sphinx_evidence.english.values import amount_of, text_of
from sphinx_evidence.features.contracts import carriers
from sphinx_evidence.features.contracts.rules import Checker
from sphinx_evidence.features.knowledge import edit, read, tables
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import TYPES
from sphinx_evidence.features.knowledge.terms import terms, title_key
from sphinx_evidence.features.obligations.model import Unparsed
from sphinx_evidence.features.obligations.readers import markdown, prisma, python
from sphinx_evidence.features.obligations.tags import read_starred
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Refused
from sphinx_evidence.markup.writer.syntaxes import Markdown, Rst
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.locators import parse_fragment, parse_locator
from sphinx_evidence.sources.tests.junit import read_report
from tests.contracts.samples import body, comment, fence
from tests.site import EXAMPLE
from tests.sources.support import quote


def _paths(value, path=()):
    yield path, value
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for step, child in children:
        yield from _paths(child, (*path, step))


def positioned(text):
    for parse in (parse_json, parse_yaml):
        try:
            tree = parse(text, 30)
        except ParseError as error:
            assert 0 <= error.offset <= len(text)
            continue
        for path, value in _paths(tree.data):
            (_key, _key_end, start, end), found = tree.find(path)
            if parse is parse_json and isinstance(value, str | bool):
                assert found and json.loads(text[start:end]) == value


_SOURCES = [
    extract(Content(b"# 1 One\n\nSome words.\n\n## 1.2 Two\n\nMore.", "a.md", is_file=True), 999),
    extract(Content(b"WEBVTT\n\n00:01.000 --> 00:05.000\nSome words.\n", "a.vtt"), 999),
]


def locators(text):
    parse_locator(text)
    parse_fragment(text)
    for document in _SOURCES:
        assert examine(document, quote(f"a#{text}", "Some words.", text)).status.is_found


def tags(text):
    text = text.replace("\r", "\n")
    read_starred(f"/**{text}*/", "a.ts", 1, 0)
    for reader, wrapped in (
        (markdown.MarkdownSource, text),
        (prisma.PrismaSource, text),
        (python.PythonSource, f'def f():\n    """{text}"""\n'),
    ):
        with contextlib.suppress(Unparsed, RecursionError):
            source = reader("/a", wrapped)
            for unit in source.units:
                list(source.wording(unit))
                assert all(1 <= tag.place.line <= wrapped.count("\n") + 1 for tag in unit.tags)


_CHECKER = Checker([Path(__file__).parent], date(2026, 6, 1), 30)


def contracts(text):
    for suffix in ("md", "rst", "py", "c", "sql"):
        for record in carriers.records("/a", text, carriers.LANGUAGES[suffix]):
            assert all(
                1 <= item.line <= text.count("\n") + text.count("\r") + 1 for item in _CHECKER.check(record)
            )


def components(text):
    """An edit is refused, or adds just what was asked for."""
    terms(text), title_key(text)
    before = read.parse("components/facts/FA-00001.md", text)
    if before is None or before.broken:
        return
    try:
        edits = {
            "tags": edit.FrontMatter(text).with_items("tags", ["new"]),
            "sources": edit.FrontMatter(text).with_items("sources", [{"url": "new"}]),
            "updated": edit.FrontMatter(text).with_field("updated", "2026-01-02"),
            "links": edit.with_lines(text, "Related", ["- **New**: [EV-98765]"]),
        }
    except EvidenceError:  # to refuse is safe
        return
    for name, edited in edits.items():
        after = read.parse(before.file, edited)
        if not after.broken:
            assert (after.code, after.status) == (before.code, before.status)
            assert {s.url for s in after.sources} >= {s.url for s in before.sources}
            assert {*after.tags} >= {*before.tags}
            assert {k.code for k in after.links} >= {k.code for k in before.links}
            assert name != "links" or "EV-98765" in {k.code for k in after.links}


_MEMBERS = [
    Component("components/facts/FA-00001.md", "FA-00001", "A | b"),
    Component("x.md", "FA-00002", "C"),
]


def indexes(text):
    """One repair is enough."""
    for members in (_MEMBERS, []):
        once, _faults = tables.type_index(text, TYPES["FA"], members, "2026-01-02")
        assert tables.type_index(once, TYPES["FA"], members, "2026-01-02")[1] == []
    counts = dict.fromkeys(TYPES, 2)
    assert tables.main_index(tables.main_index(text, counts, "2026-01-02")[0], counts, "2026-01-02")[1] == []


def code(text):
    """Each name gives a value and a pin, or says why it cannot."""
    parse_address(text), split_test_address(text)
    for suffix in ("py", "toml", "yaml", "json", "ini", "ts", "go", "rs", "java", "cpp"):
        file = Path(f"/a.{suffix}")
        files = Codebase(Path("/"), {file: text}.get)
        with contextlib.suppress(Unknown):
            for name in islice(files.module(file).names(), 20):
                with contextlib.suppress(Unknown):
                    assert len(files.find(file, name).pin) == 10
                with contextlib.suppress(Unknown):
                    data = files.find(file, name).value().data
                    shown(data, python=True), amount_of(data, name[-1]), text_of(data)


def figures(text):
    for amount in amounts(text):
        assert 0 <= amount.start < len(text)
        is_same(amount, amount)


def reports(text):
    with contextlib.suppress(Unknown, Unreadable):
        read_report(text.encode(), Path("/junit.xml"))


def records(text):
    for syntax in (Markdown(), Rst()):
        record = Record(Document.of(text, syntax))
        with contextlib.suppress(Refused):
            record.set_title("T")
            record.set_status("Accepted")
        read_decision(record.document.text, markdown=syntax.is_markdown)


def _example(*globs):
    return [path.read_text("utf-8") for glob in globs for path in sorted(EXAMPLE.glob(glob))]


SEEDS = {
    code: [
        "from datetime import timedelta\nA = 2**3\nB = {'c': A / 2}\ndef f(x=timedelta(days=A)): return -x\n",
        '[a]\nb = 1.5\nc = "x"\nd = 2026-01-02\n',
        "a: &x [1, .inf]\nb:\n  <<: {c: *x}\n",
        "export const A = 1 << 3, B = `x${A}`;\nenum E { X, Y }\n",
        "package a\nconst (\n A = iota\n B\n)\n",
        "const A: u8 = 7 % 2 as u8;\nclass C { static final long B = 1L; }\n#define D (1/2)\n",
    ],
    figures: ["It takes 1,000.5 MiB a day, twenty-five times, or -3 to 2 million %."],
    reports: ['<testsuite timestamp="2026-01-02T03:04"><testcase name="a"><failure/></testcase></testsuite>'],
    records: ["---\nstatus: x\n---\n# A\n\n## Status\n\nAmends ADR 1\n", "==\nAb\n==\n\n:Status: Draft\n"],
    positioned: ['{"a": [1, "b\\n", {"c": null}], "a": true}', "a:\n  - &x b # c\n  - *x\nd: >\n  e\n"],
    locators: [
        "L1-L2, p. 7-9",
        "Section: One → Two",
        "§ 1.2",
        "1:04:10-1:05:00",
        "page=7&t=250",
        ":~:text=a,b",
    ],
    tags: [
        "\n * @evidence {@link a.b} Why.\n * @evidenceReview a.md#b #3fa94c01be77 Read.\n ",
        "# A {#b}\n\n<!-- @evidenceExclude a.md#b Why. -->\n\n(c)=\n## D\n",
        '/// @evidence prisma:A.b Why.\nmodel A {\n  b Int @id @map("x")\n  @@index([b])\n}\n',
    ],
    contracts: [
        comment(reverify="targets.py::tags"),
        f"````{{note}}{fence()}````\n",
        "/* external-contract:\n" + body(" *   ") + " */\n",
        ".. external-contract:\n" + body("   "),
    ],
    components: _example("substrate-*/components/facts/FA-*", "substrate-*/components/claims/CL-*"),
    indexes: _example(
        "substrate-*/components/facts/INDEX.md",
        "substrate-*/components/votes/INDEX.md",
        "substrate-*/INDEX.md",
    ),
}
