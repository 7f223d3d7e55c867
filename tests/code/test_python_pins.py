"""The pin of a Python declaration or a piece of data. Authors store these."""

import io
import random
import tokenize
from pathlib import Path

import pytest

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from tests.sources.changes import project_with, warnings
from tests.sources.test_real_edits import LIBRARY, STYLES, formatted

CODE = """\
import re
CAP = 12
WORD = re.compile("[a-z]+")

@cached
async def gives_up(tries: int, *, cap=CAP) -> bool:
    "Whether to stop."
    del tries.a, tries.b
    if tries >= cap and (WORD.match(f"{tries!r:>{CAP}} x") and not None):
        return [gives_up(n) for n in (1.5, b"a")]
"""


def pins(text, file="a.py"):
    path = Path("/project", file)
    code = Codebase(path.parent, {path: text}.get)
    return lambda name: code.find(path, tuple(name.split("."))).pin


@pytest.mark.parametrize(
    ("file", "text", "name", "first", "second"),
    [
        ("a.py", CODE, "gives_up", "caf6ce80", "43dc248cv2"),
        ("a.py", CODE, "WORD", "7902f79a", "1f4c2077v2"),
        ("a.py", CODE, "CAP", "98844113", "9beb4c78v2"),
        ("a.json", '{"a": {"b": [1, "x", null], "c": 2.5}}', "a", "98b41171", "98b41171v2"),
        ("a.yaml", "a: {c: 2.5, b: [1, x, null]}", "a", "98b41171", "98b41171v2"),
    ],
    ids=range(5),
)
def test_the_recipes_never_change(file, text, name, first, second):
    path = Path("/project", file).absolute()
    found = Codebase(path.parent, {path: text}.get).find(path, (name,))
    assert (found.first_pin, found.pin) == (first, second)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("gives_up", "stops", True),
        ('"Whether to stop."', "# when to stop", True),
        ("tries >= cap", "(tries >= (cap))", True),
        ("CAP = 12", "CAP = 3 * 4", True),
        ("CAP = 12", "CAP = 3", False),
        ("[a-z]+", "[a-z]*", False),
        ("@cached\n", "", False),
        ("async ", "", False),
    ],
)
def test_what_a_pin_covers(old, new, is_same):
    name = "gives_up".replace(old, new)
    assert (pins(CODE.replace(old, new))(name) == pins(CODE)("gives_up")) == is_same


def functions(code):
    path = Path("/project/a.py")
    base = Codebase(path.parent, {path: code}.get)
    found = (base.find(path, name) for name in base.module(path).names() if len(name) == 1)
    return [each for each in found if each.kind != "value"]


@pytest.mark.parametrize("module", ["gzip.py", "smtplib.py", "calendar.py"])
def test_no_reformat_changes_a_pin(module):
    code = (LIBRARY / module).read_text("utf-8")
    before = {each.name: each.pin for each in functions(code)}
    for style in STYLES:
        assert {each.name: each.pin for each in functions(formatted(code, *style))} == before


def test_changing_any_token_changes_the_pin():
    code = (LIBRARY / "fnmatch.py").read_text("utf-8")
    swaps = {"<": ">", "==": "!=", "+": "-", "and": "or", "or": "and", "not": "", "if": "while", "+=": "-="}
    tokens, tried = list(tokenize.generate_tokens(io.StringIO(code).readline)), 0
    for function in functions(code):
        body = [t for t in tokens if function.first < t.start[0] == t.end[0] <= function.last]
        for token in random.Random(function.first).sample(body, min(len(body), 60)):
            new = swaps.get(token.string)
            if token.type in (tokenize.NAME, tokenize.NUMBER) and new is None:
                new = f"{token.string}1"
            elif token.type == tokenize.STRING and not token.string.endswith('"""'):
                new = f"{token.string[:-1]}1{token.string[-1]}"
            lines = code.split("\n")
            row = lines[token.start[0] - 1]
            lines[token.start[0] - 1] = f"{row[: token.start[1]]}{new}{row[token.end[1] :]}"
            try:
                after = None if new is None else pins("\n".join(lines))(function.name[0])
            except Unknown:  # the edit broke the syntax
                continue
            assert after != function.pin, lines[token.start[0] - 1]
            tried += after is not None
    assert tried > 50


def test_a_changed_pin_gives_the_line_to_write(tmp_path):
    """@evidence docs/rules/sources.md#code-changed The address in its fix verifies."""
    (tmp_path / "a.py").write_text(CODE)
    (warning,) = warnings(project_with(tmp_path, source="a.py#gives_up@00000000"))
    assert (warning.rule, "a.py:5" in warning.message) == ("code-changed", True)
    assert project_with(tmp_path, source=warning.fix.split("`")[1]).index.claims[0].rating == "verified"
