"""Checks that need a work tree: kept verdicts, absences, overwritten values and edits that ask for less."""

import subprocess
import sys
from dataclasses import replace

import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.strength import asks_less, only_searches_more
from tests.evidence.support import DAY, outcome, source, statement


def checker_of(root, texts, **options):
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return Checker(Config(root), DAY, **options)


def absence(root, terms, files):
    return source(terms, root=root, option="absent", companion=files)


def test_a_verdict_is_not_kept_for_another_statement(tmp_path):
    checker, cited = checker_of(tmp_path, {"a.py": "V = 5"}), source("a.py#V", root=tmp_path)
    assert [outcome(checker.check(cited, statement(f"It is {n}."))) for n in (5, 6)] == ["holds", "fails"]


@pytest.mark.parametrize(
    ("edit", "own_lines", "expected"),
    [({}, False, "holds"), ({"a.md": "No."}, False, "fails"), ({}, True, "fails")],
)
def test_a_verdict_is_kept_only_while_all_under_it_stands(tmp_path, edit, own_lines, expected):
    cited = source("a.md", "It allows many calls.", root=tmp_path)
    first = checker_of(tmp_path, {"a.md": cited.excerpt})
    assert first.check(cited).last_matched == DAY
    second = checker_of(tmp_path, edit, earlier=first.verdicts.get)
    second.leave_out([(str(tmp_path / "a.md"), 1, 1)] if own_lines else [])
    verdict = second.check(cited)
    assert (outcome(verdict), verdict.last_matched) == (expected, DAY if expected == "holds" else None)


@pytest.mark.parametrize(
    ("first", "last", "expected"), [(3, 4, "fails"), (4, 0, "fails"), (5, 5, "holds"), (3, 3, "holds")]
)
def test_a_claim_in_a_declaration_is_not_its_own_evidence(tmp_path, first, last, expected):
    checker = checker_of(tmp_path, {"a.py": "\n\ndef f(mail):\n    send(mail)\n    wait(mail)\n"})
    checker.leave_out([(str(tmp_path / "a.py"), first, last)])
    assert outcome(checker.check(source("a.py#f", "send(mail)", root=tmp_path))) == expected


def test_a_map_is_not_its_own_evidence(tmp_path):
    checker = checker_of(tmp_path, {"a.json": '{"excerpt": "It allows many calls."}'})
    cited = source("a.json", "It allows many calls.", root=tmp_path)
    own = replace(cited, written=replace(cited.written, place=Place(str(tmp_path / "a.json"), 1)))
    assert (outcome(checker.check(cited)), outcome(checker.check(own))) == ("holds", "fails")


def test_a_link_out_of_the_project_is_no_file_of_it(tmp_path):
    checker_of(tmp_path, {"a.py": "V = 5"})
    files = checker_of(tmp_path / "project", {"b.py": ""}).files
    assert [files.exists(tmp_path / name) for name in ("a.py", "project/b.py")] == [False, True]


@pytest.mark.parametrize(
    ("name", "text", "terms", "expected"),
    [
        ("a.py", "x = 1", "eval, exec", "holds"),
        ("a.py", "exec(x)", "eval, exec", "fails"),
        ("a.py", "exec(x)", "eval exec", "weak"),
        ("a.py", "x = 1", "eval exec", "holds"),
        ("a.py", "def f(): pass", "def main", "holds"),
        ("a.py", "exec(x)", "exec()", "fails"),
        ("a.py", "import os as o\no.system(x)", "os.system", "fails"),
        ("a.py", "from os import system", "import os", "fails"),
        ("pkg/a.py", "from . import json", "import json", "holds"),
        ("a.py", "import os as o\ndef (:\no.system(x)", "os.system", "fails"),
        ("pkg/a.py", "from . import b", "import pkg", "fails"),
        ("a.js", "console?.log(1)", "console.log", "fails"),
        ("a.c", "#include <a.h>\nint x = zlib;", "import zlib", "fails"),
        ("a.yaml", "uses: requests", "import requests", "fails"),
        ("a.txt", "It uses requests.", "import requests", "fails"),
        ("a.txt", "It has a, b.", ",", "fails"),
        ("a.txt", "It has a, b.", ", ", "fails"),
    ],
)
def test_an_absence(tmp_path, name, text, terms, expected):
    checker = checker_of(tmp_path, {name: text, "pkg/__init__.py": ""})
    assert outcome(checker.check(absence(tmp_path, terms, f"/{name}"))) == expected


def test_nothing_is_absent_from_no_files(tmp_path):
    assert outcome(checker_of(tmp_path, {}).check(absence(tmp_path, "eval", "/*.py"))) == "fails"


READS = "def f():\n    return 1\n"


@pytest.mark.parametrize(
    ("files", "cited", "weakness"),
    [
        ({"app/b.py": "from app import a\na.V = 6"}, "V", "overwritten"),
        ({"b.py": "from app import a\na.V = 6"}, "V", "overwritten"),
        ({"app/b.py": "from app import a\nsetattr(a, 'V', 6)"}, "V", "overwritten"),
        ({"app/b.py": "from app.a import T\nT.update(x)"}, "T.k", "overwritten"),
        ({"app/b.py": "from app import c\nc.V = 6", "app/c.py": "V = 5"}, "V", ""),
        ({"app/test_b.py": "from app import a\na.V = 6"}, "V", ""),
        ({}, "_P", "unused"),
        ({"app/b.js": "_P", "app/test_b.py": "_P", "app/c.py": ""}, "_P", "unused"),
        ({"app/b.py": "from app.a import _P"}, "_P", ""),
        ({"app/a.py": "_P = 5"}, "_P", ""),
        ({"app/a.py": f"_P = 5\n{READS}x = _P"}, "_P", ""),
    ],
)
def test_a_value_that_the_program_may_not_get(tmp_path, files, cited, weakness):
    own = {"app/__init__.py": "", "app/a.py": f"V = 5\n_P = 5\nT = {{'k': 5}}\n{READS}"}
    verdict = checker_of(tmp_path, own | files).check(source(f"app/a.py#{cited}=5", root=tmp_path))
    assert (verdict.found, verdict.weakness) == (True, weakness)


@pytest.mark.parametrize(
    ("terms", "files", "is_less", "is_more"),
    [
        ("a, b", "/[ab].py", False, False),
        ("a", "/[ab].py", True, False),
        ("a, b", "/a.py", True, False),
        ("a, b, c", "/a.py", True, False),
        ("a, c", "/*.py", True, False),
        ("c", "/*.py", False, False),
        ("a, b, c", "/[ab].py", False, True),
        ("a, b", "/*.py", False, True),
    ],
)
def test_an_edit_to_an_absence(tmp_path, terms, files, is_less, is_more):
    tree = checker_of(tmp_path, dict.fromkeys(("a.py", "b.py", "c.py"), "")).files
    old, new = absence(tmp_path, "a, b", "/[ab].py"), absence(tmp_path, terms, files)
    assert (asks_less(old, new, tree), only_searches_more(old, new, tree)) == (is_less, is_more)


def test_an_absence_that_searched_nothing_does_not_just_search_more(tmp_path):
    old, new = absence(tmp_path, "a", "/gone.py"), absence(tmp_path, "a", "/a.py")
    assert not only_searches_more(old, new, checker_of(tmp_path, {"a.py": ""}).files)


@pytest.mark.parametrize(
    ("old", "new", "is_less"),
    [
        ("V=5", "V=1..9", True),
        ("V=1..9", "V=0..9", True),
        ("V=1..9", "V=1..10", True),
        ("V=1..9", "V=1..9", False),
        ("V=1..9", "V=5", False),
        ("V=5", "W=1..9", False),
        ("V@00000000", "V=1..9", False),
    ],
)
def test_an_edit_to_a_value(old, new, is_less):
    edit = source(f"a.py#{old}"), source(f"a.py#{new}"), None
    assert (asks_less(*edit), only_searches_more(*edit)) == (is_less, False)


def test_a_quote_in_the_place_of_an_absence_does_not_just_search_more(tmp_path):
    old, new = absence(tmp_path, "a", "/a.py"), source("a.py", "a, b", root=tmp_path)
    assert not only_searches_more(old, new, checker_of(tmp_path, {"a.py": ""}).files)


def test_a_file_that_git_ignores_is_no_reader_of_a_value(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    texts = {".gitignore": "b.py", "app/a.py": f"_P = 5\n{READS}", "b.py": "from app.a import _P"}
    assert checker_of(tmp_path, texts).check(source("app/a.py#_P=5", root=tmp_path)).weakness == "unused"


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_verdict_is_not_kept_when_the_citing_file_becomes_its_source(tmp_path):
    cited = source("a.json", "It allows many calls.", root=tmp_path)
    first = checker_of(tmp_path, {"a.json": '{"excerpt": "It allows many calls."}'})
    assert first.check(cited).found
    (tmp_path / "index.md").symlink_to("a.json")
    assert checker_of(tmp_path, {}, earlier=first.verdicts.get).check(cited).lost
