"""Seeded edits of code from Python's own library: a change of meaning fails, and a reformat never does."""

import ast
import random
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from sphinx_evidence.core.findings import Place
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.model import WrittenSource

LIBRARY = Path(sysconfig.get_path("stdlib"))
MODULES = ["ftplib.py", "smtplib.py", "gzip.py", "http/server.py", "logging/handlers.py", "textwrap.py"]
STYLES = [(40, "double"), (79, "single"), (200, "single")]
SIMPLE = (ast.Assign, ast.AugAssign, ast.Return, ast.Raise, ast.Assert, ast.ImportFrom, ast.Expr)


def formatted(code, width, marks):
    settings = ["--line-length", str(width), "--config", f"format.quote-style = '{marks}'"]
    command = [sys.executable, "-m", "ruff", "format", "--isolated", *settings, "-"]
    return subprocess.run(command, input=code, capture_output=True, encoding="utf-8", check=True).stdout


def statements(code):
    """Each simple statement as an author would quote it, with its lines."""
    lines = code.split("\n")
    for node in ast.walk(ast.parse(code)):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, SIMPLE) and not is_docstring:
            rows = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]
            rows[-1] = rows[-1][: node.end_col_offset]
            written = b"\n".join(rows)[node.col_offset :].decode()
            if "#" not in written and "\\\n" not in written:
                yield node, " ".join(written.split())


def look(document, excerpt, locator=""):
    return examine(document, WrittenSource("a.py", locator, excerpt, Place("")))


def read(code):
    return extract(Content(code.encode(), "a.py", is_file=True), 2**20)


@pytest.mark.parametrize("module", MODULES)
def test_no_reformat_loses_a_quote(module):
    code = (LIBRARY / module).read_text("utf-8")
    versions = [code, *(formatted(code, *style) for style in STYLES)]
    documents = list(map(read, versions))
    chance = random.Random(module)
    for version in versions:
        for _node, excerpt in chance.sample(list(statements(version)), 40):
            assert [look(document, excerpt).status for document in documents] == ["matched"] * 4, excerpt


EDITS = {
    "another value": lambda name, value: f"{name} = {value + 1}",
    "a longer number": lambda name, value: f"{name} = {value}1",
    "multiplied": lambda name, value: f"{name} = {value} * 2",
    "wrapped and multiplied": lambda name, value: f"{name} = (\n{value}\n* 2)",
    "conditional": lambda name, value: f"{name} = {value} if DEBUG else 7",
    "commented out": lambda name, value: f"pass  # {name} = {value}",
    "negative": lambda name, value: f"{name} = -{value}",
}


def test_a_wrapped_edit_fails_though_the_old_words_stand_elsewhere():
    code = "def pack(mtime=0):\n    mtime = (\n        0\n        * 2\n    )\n"
    assert look(read(code), "mtime = 0", "L2").status == "changed"


@pytest.mark.parametrize(
    "module", ["ftplib.py", "smtplib.py", "gzip.py", "logging/handlers.py", "textwrap.py"]
)
def test_every_change_of_meaning_fails(module):
    code = (LIBRARY / module).read_text("utf-8")
    constants = [
        (node, excerpt)
        for node, excerpt in statements(code)
        if isinstance(node, ast.Assign) and f"{excerpt}\n" in code and excerpt.split(" = ")[-1].isdecimal()
    ]
    chance, before = random.Random(module), read(code)
    for (node, excerpt), edit in zip(chance.choices(constants, k=len(EDITS)), EDITS.values(), strict=True):
        name, _, value = excerpt.rpartition(" = ")
        lines = code.split("\n")
        lines[node.lineno - 1] = lines[node.lineno - 1].replace(excerpt, edit(name, int(value)))
        locator = f"L{node.lineno}"
        assert look(before, excerpt, locator).status == "matched"
        assert look(read("\n".join(lines)), excerpt, locator).status.is_lost, lines[node.lineno - 1]
