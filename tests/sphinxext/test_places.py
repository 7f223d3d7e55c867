"""A claim's place is true however it is nested, so findings point at it and `--fix` can edit it."""

import json
import os
import sys
from textwrap import indent

import pytest

from sphinx_evidence.history.scan import Scanner
from sphinx_evidence.sphinxext.commands.reader import read_project
from tests.command import run
from tests.site import LIMIT, quoted

OPTIONS = [":source: notes.txt", ":locator: L1", f":excerpt: {LIMIT}"]


def rst(statement, prefix=""):
    return indent("\n".join([f".. claim:: {statement}", *(f"   {row}" for row in OPTIONS)]), prefix) + "\n"


def myst(statement, fence="```"):
    return "\n".join([f"{fence}{{claim}} {statement}", *OPTIONS, fence]) + "\n"


def side_by_side(template, width=80):
    rows = zip(rst("Left.").splitlines(), rst("Right.").splitlines(), strict=True)
    return "".join(template.format(left.ljust(width), right.ljust(width)) + "\n" for left, right in rows)


GRID, SIMPLE = f"+{'-' * 82}+{'-' * 82}+\n", f"{'=' * 80}  {'=' * 80}\n"
PAGES = {
    "list.rst": ".. list-table::\n\n   * - " + rst("Listed.", " " * 7).lstrip(),
    "grid.rst": GRID + side_by_side("| {} | {} |") + GRID,
    "simple.rst": SIMPLE + "x".ljust(82) + rst("Simple.", " " * 82).lstrip() + SIMPLE,
    "stacked.md": "::::::{note}\n:::::{tip}\n::::{hint}\n"
    + myst("Same.", ":::") * 2
    + "::::\n:::::\n::::::\n",
    "short.md": ":::::{note}\n::::{tip}\n:::{hint}\n"
    "```{claim} A.\n```\n```{claim} B.\n```\n:::\n::::\n:::::\n",
    "quoted.md": indent(myst("Quoted."), "> "),
    "nested.md": f"::::{{claim}} Outer.\n:::{{claim-source}} notes.txt\n:locator: L1\n\n{LIMIT}\n:::\n::::\n",
}


def assert_fixed(site, *files):
    """Every locator is corrected, with nothing else touched, and each claim knows its line."""
    before = {file: file.read_text() for file in files}
    result = run("verify", site.source, "--fix")
    assert result.exit_code == 0, result.output
    assert {file: file.read_text() for file in files} == {
        file: text.replace("L1", "L3") for file, text in before.items()
    }
    claims = [subject.claim for subject in read_project(site.source).index.claims]
    lines = [
        (str(file), number)
        for file, text in before.items()
        for number, line in enumerate(text.splitlines(), 1)
        for _ in range(line.count("claim::") + line.count("{claim}"))
    ]
    assert sorted((claim.place.file, claim.place.line) for claim in claims) == sorted(lines)


def test_tables_and_nested_fences(site):
    assert_fixed(site, *(site.write(name, text.encode()) for name, text in PAGES.items()))


@pytest.mark.parametrize(("old", "width", "growth"), [("L1", 80, 0), ("L100-L101", 80, 0), ("L1", 0, 2)])
def test_a_table_keeps_its_columns(site, old, width, growth):
    site.write("notes.txt", "\n" * 11 + "Ten a day.\n")
    rows = [".. claim:: S.", "   :source:", "     notes.txt", f"   :locator: {old}", "   :excerpt:"]
    rows += ["     Ten a day."]
    width = width or max(map(len, rows))
    border = f"+{'-' * width}+\n"
    page = site.write("grid.rst", border + "".join(f"|{row.ljust(width)}|\n" for row in rows) + border)
    run("verify", site.source, "--fix")
    assert {len(line) for line in page.read_text().splitlines()} == {width + 2 + growth}
    assert ":locator: L12" in page.read_text()


BASE = f'''\
class Base:
    """{rst("On the first line.", "    ").lstrip()}
    More words.
    """

{rst("In a comment.", "    #: ")}    limit = 1

    size = 2
    """An attribute.

{rst("With an escape, a" + chr(92) * 2 + "b.", "    ")}    """

    def work(self):
        """Work.

        .. claim:: In a method.
           :id: inherited
           :source: notes.txt
           :excerpt: {LIMIT}
           :locator: L1"""
'''
HEIR = (
    "from placed_base import Base\n\n\nclass Heir(Base):\n    'Own.'\n\n    def work(self):\n        pass\n"
)


def test_docstrings_also_when_inherited(site, monkeypatch):
    monkeypatch.syspath_prepend(site.source)
    base = site.write("placed_base.py", BASE.encode())
    site.write("placed_heir.py", HEIR)
    site.replace("conf.py", '"myst_parser"', '"myst_parser", "sphinx.ext.autodoc"')
    shown = ("placed_base.Base", "placed_heir.Heir")
    site.write(
        "api.rst", "API\n===\n\n" + "".join(f".. autoclass:: {name}\n   :members:\n\n" for name in shown)
    )
    try:
        assert site.build("dummy").rules == []
        assert_fixed(site, base)
    finally:
        for name in ("placed_base", "placed_heir"):
            sys.modules.pop(name, None)


def notebook(split):
    texts = ["# Title", "Café.\n\n" + myst("First."), myst("Second.")]
    cells = [
        {"cell_type": "markdown", "id": f"c{n}", "metadata": {"source": "x"}, "source": split(text)}
        for n, text in enumerate(texts)
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}, indent=1)


SPLITS = pytest.mark.parametrize("split", [str, lambda text: text.splitlines(keepends=True)])


@SPLITS
def test_notebooks(site, split):
    pytest.importorskip("myst_nb", reason="myst-nb brings all of IPython, so the `test` extra leaves it out")
    site.replace("conf.py", '"myst_parser"', '"myst_nb"')
    # Sphinx shares the default suffixes between the builds of one process.
    site.configure(nb_execution_mode="off", source_suffix={".md": "myst-nb", ".ipynb": "myst-nb"})
    assert_fixed(site, site.write("book.ipynb", notebook(split).encode()))


@SPLITS
def test_the_trail_reads_a_notebook(split):
    text = notebook(split)
    lines = [number for number, line in enumerate(text.splitlines(), 1) if "{claim}" in line]
    found = Scanner(()).scan("book.ipynb", text.encode())
    assert [(version.wording, version.line) for version in found] == [
        ("First.", lines[0]),
        ("Second.", lines[1]),
    ]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("file", ["a.md", "part.inc"])
def test_a_file_restored_with_an_old_time_is_read_again(site, file, jobs):
    for name in "bcdefg":
        site.page(name)
    site.page("a", quoted(), "\n```{include} part.inc\n```\n")
    site.write("part.inc", quoted("Included."))
    assert site.build("dummy", jobs=jobs).rules == []
    site.replace(file, "100 requests", "999 requests")
    os.utime(site.source / file, (1, 1))
    assert site.build("dummy", jobs=jobs).rules == ["quote-changed"]


def test_a_citation_in_stacked_fences_names_its_own_line(site):
    site.write("a.md", "# A\n\n:::::{note}\n::::{tip}\n:::{hint}\nSee\n{claim}`none`.\n:::\n::::\n:::::\n")
    assert [finding[:2] for finding in site.build("dummy").findings] == [("a.md", 7)]
