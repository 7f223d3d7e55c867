"""A sentence verifies a value only if it could not verify another, and the program really gets that value."""

import pytest

from tests.evidence.test_conformance import before_and_after, outcome
from tests.site import claim
from tests.sources.changes import warnings

ENUM = "from enum import Enum, auto\nclass M(Enum):\n    A = 'fast'\n    B = auto()\n"


def judged(root, files, statement, **options):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return outcome(root, statement, options)


@pytest.mark.parametrize(
    ("code", "statement", "expected"),
    [
        ("V = 'RS256'", "Tokens are signed with RS256, never HS256.", "weak"),
        ("V = 'RS256'", "Tokens are signed with `RS256`, never `HS256`.", "weak"),
        ("V = 'RS256'", "`V` is `RS256`; `--alg` and `sign()` use it.", "holds"),
        ("V = 'RS256'", "It is `HS256`.", "fails"),
        ("V = 'wal'", "It is `wal` since 2019.", "weak"),
        ("V = True", "It is `True`, and `False` turns it off.", "weak"),
        ("V = 300", "It lasts 5 minutes.", "weak"),
        ("V = 200", "It lasts 5 minutes.", "fails"),
        ("V = 300  # in seconds", "It lasts 5 minutes.", "holds"),
        ("V = 300  # 5 minutes", "It lasts 300 seconds.", "holds"),
        ("V = 5  # seconds", "It lasts 5 minutes.", "fails"),
        ("V = 1", "It samples 100% of calls.", "holds"),
        ("V = 80", "It warns at 80%.", "holds"),
        ("V = '<4'", "It needs a version before 4.", "holds"),
        ("V = '==3.11'", "It needs Python 3.11 or later.", "fails"),
        ("V = '>3.11'", "It needs Python 3.11 or later.", "fails"),
        ("V = '!=3.11'", "It needs Python 3.11.", "fails"),
        ("V = {'b', 'a'}", "They are `a` and `b`; see `load`.", "holds"),
        ("V = ['a']", "They are `a` and `b`.", "fails"),
        ("V = ['ab', 'cd']", "They are ab and cd.", "weak"),
        ("V = ['a']", "The only one is `a`.", "weak"),
        ("V = ['a', 'b']", "One is `a`.", "weak"),
        ("V = [502, 504]", "It retries 502, 503 and 504.", "fails"),
        (f"{ENUM}V = M.A", "It is `fast`.", "holds"),
        (f"{ENUM}V = M.A", "It is `M.A`.", "holds"),
        (f"{ENUM}V = M.B", "It is `B`.", "holds"),
        (f"{ENUM}V = M.B", "It is `M.A`.", "fails"),
        ("V = []\nALIAS = V\nALIAS.append(1)", "It is `[]`.", "fails"),
        ("V = 'HS256'", "It is `RS256`, never HS256.", "fails"),
        ("V = 1800  # seconds", "It lasts half an hour.", "holds"),
        ("V = 3600  # seconds", "It lasts half an hour.", "fails"),
        ("V = 3600  # seconds", "It lasts a quarter of an hour.", "fails"),
        ("V = 5400  # seconds", "It lasts an hour and a half.", "holds"),
        ("V = 5400  # seconds", "It lasts 1 hour 30 minutes.", "holds"),
        ("V = 365  # days", "It lasts 1 year.", "holds"),
        ("V = 500  # cents", "It costs $500.", "fails"),
        ("V = 500  # cents", "It costs $5.", "holds"),
        ("V = 300  # 5 minutes", "It lasts 300 minutes.", "fails"),
        ("# In seconds\nV = 30", "It lasts 30 minutes.", "fails"),
        ("V = '1m30s'", "It lasts 90 seconds.", "holds"),
        ("V = '15d'", "It lasts 15 days.", "holds"),
        ("V = 2**1024", "It lasts 5 seconds.", "fails"),
        ("V = ['png', 'jpg']", "They are png, jpg and gif.", "fails"),
        ("V = (640, 480)", "It is `(480, 640)`.", "fails"),
        ("V = []", "It is `[]`.", "holds"),
        ("from decimal import Decimal\nV = Decimal('0.25')", "It is 0.25.", "holds"),
        ("from decouple import config\nV = config('V', default=7)", "It is 7.", "holds"),
        ("V = 7\ndef f[T](x: T) -> T := :\n    return V", "It is 7.", "holds"),
        ("V = 7\ndef f(:\n    global V\n    V = 8", "It is 7.", "fails"),
    ],
)
def test_a_statement(tmp_path, code, statement, expected):
    assert judged(tmp_path, {"a.py": code}, statement, source="a.py#V")[0] == expected


@pytest.mark.parametrize(
    ("code", "value", "statement", "expected"),
    [
        ("V = 60", "60", "It allows 100 calls.", "fails"),
        ("V = 10", "10", "It takes 10,240 KB.", "holds"),
        ("V = 30000", "30000", "It waits 30 seconds.", "holds"),
        ("V = 'db:15'", "db:15", "It runs version 16.", "fails"),
        ("V = 'db:15'", "db:15", "It runs version 15.", "holds"),
        ("V = True", "true", "It is on since 2019.", "holds"),
    ],
)
def test_figures_beside_a_recorded_value(tmp_path, code, value, statement, expected):
    assert judged(tmp_path, {"a.py": code}, statement, source=f"a.py#V={value}")[0] == expected


def test_no_advice_turns_minutes_into_a_bare_number(tmp_path):
    (found,) = warnings(judged(tmp_path, {"a.py": "V = 200"}, "It lasts 5 minutes.", source="a.py#V")[1])
    assert ("in a unit that the code does not give" in found.message, "200" in found.fix) == (True, False)


def test_a_recorded_value_warns_of_a_change_to_its_rival(tmp_path):
    statement, options = "It is RS256; HS256 is weaker.", {"source": "a.py#V"}
    assert before_and_after(tmp_path, "a.py", "V = 'RS256'", "V = 'HS256'", statement, options) == (
        "fails",
        "weak",
    )


CLASS = "class C:\n    v = 30\n"
PARSER = "p = Parser()\np.add_argument('-v', '--v', default=30)\n"


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        ({"a.py": "V = 30", "b.py": "import a\ndef main():\n    a.V = 60"}, "V", "weak"),
        ({"a.py": "V = 30", "b.py": "import a\ndef set_v(v):\n    a.V = v"}, "V", "holds"),
        ({"a.py": "V = 30", "tests/b.py": "import a\na.V = 60"}, "V", "holds"),
        ({"a.py": "V = 30", "b.py": "import c\nc.V = 60"}, "V", "holds"),
        ({"a.py": "T = {'v': 30}", "b.py": "from a import T\nT['v'] = 60"}, "T.v", "weak"),
        ({"a.py": f"{CLASS}c = C()\nc.v = 60"}, "C.v", "weak"),
        ({"a.py": f"{CLASS}    def __init__(self, v=60):\n        self.v = v"}, "C.v", "fails"),
        ({"a.py": f"{CLASS}    def __init__(self, v=0):\n        self.v = v or self.v"}, "C.v", "holds"),
        ({"a.py": f"{CLASS}    def set(self, v):\n        self.v = v"}, "C.v", "holds"),
        ({"a.py": "_V = 30\ndef f(): return 60"}, "_V", "weak"),
        ({"a.py": "_V = 30\ndef f(): return _V"}, "_V", "holds"),
        ({"a.py": "_V = 30\ndef f(): ...", "b.py": "from a import _V"}, "_V", "holds"),
        ({"a.py": "if x:\n    class C: v = 60\nelse:\n    class C: v = 30"}, "C.v", "fails"),
        (
            {"a.py": "class M(type): 'v'\nclass B: ...\nB = M('B', (B,), {})\nclass C(B): v = 30"},
            "C.v",
            "fails",
        ),
        ({"a.py": PARSER}, "p.v", "holds"),
        ({"a.py": f"{PARSER}p.set_defaults(v=5)"}, "p.v", "fails"),
        ({"a.py": f"{CLASS}    def __post_init__(self):\n        self.v = 5"}, "C.v", "fails"),
        ({"a.py": "class B:\n    def __init__(self): self.v = 5\nclass C(B): v = 30"}, "C.v", "fails"),
        ({"a.py": "T = {'v': 30}", "b.py": "import a\na.T.update(v=5)"}, "T.v", "weak"),
        ({"a.py": "V = 30", "b.py": "import a\nsetattr(a, 'V', 5)"}, "V", "weak"),
        ({"a.hpp": "struct C { int v = 30; C() : v(5) {} };"}, "C.v", "fails"),
        (
            {"a.hpp": "struct C { int v = 30; C(); };", "a.cpp": '#include "a.hpp"\nC::C() { v = 5; }'},
            "C.v",
            "weak",
        ),
        ({"a.tf": "locals { v = 30 }", "override.tf": "locals { v = 5 }"}, "locals.v", "fails"),
        ({"a.py": "import typer\ndef f(v: int = typer.Option(30)): ..."}, "f.v", "holds"),
        ({"a.ts": "export const T = {v: 30}", "b.ts": "import {T} from './a'; T.v = 60"}, "T.v", "weak"),
        ({"a.ts": "const V = 30; export function f() { return 60 }"}, "V", "weak"),
        ({"a.ts": "enum E { A = 30 }\nexport const V = E.A"}, "V", "holds"),
        ({"A.java": "class A { int v = 30; void set(int n) { this.v = n; } }"}, "A.v", "holds"),
        ({"A.java": "class A { int v = 30; void grow() { v += 1; } }"}, "A.v", "fails"),
        ({"A.java": "class A { private static final int V = 30; int f() { return 60; } }"}, "A.V", "weak"),
        ({"a.go": "package a\nconst v = 30\nfunc f() {}", "b.go": "package a\nvar W = v"}, "v", "holds"),
        ({"a.rs": "const V: u8 = 30;\nfn f() {}"}, "V", "weak"),
        (
            {
                "c/a.go": "package c\nvar V = 30",
                "go.mod": "module m.org/m",
                "main.go": 'package main\nimport "m.org/m/c"\nfunc main() { c.V = 60 }',
            },
            "V",
            "weak",
        ),
    ],
)
def test_what_the_program_gets(tmp_path, files, name, expected):
    assert judged(tmp_path, files, "It is 30.", source=f"{next(iter(files))}#{name}")[0] == expected


def test_a_rebuild_sees_a_new_file_that_overwrites_a_value(site):
    site.write("a.py", "V = 30\n")
    site.page("a", claim("It is 30.", id="v", source="a.py#V"))
    assert site.build().claims["v"]["rating"] == "verified"
    site.write("main.py", "import a\na.V = 60\n")
    assert site.build().claims["v"]["rating"] == "plausible"


def test_a_source_that_disagrees_outweighs_one_that_holds(site):
    site.write("a.py", "def f(): ...\nV = 100\n")
    quote = "```{claim-source} notes.txt\nThe API allows 60 calls a minute.\n```"
    site.write("notes.txt", "The API allows 60 calls a minute.\n")
    site.page("a", claim("It allows 100 calls a minute.", quote, id="v", source="a.py#V"))
    assert site.build().claims["v"]["rating"] == "plausible"


def test_readers_are_not_told_that_an_unknown_value_has_changed(site):
    site.write("a.py", "V = load()\n")
    site.page("a", claim("It is 30.", id="v", source="a.py#V"), claim("So.", depends_on="v"))
    text = site.build().text("a")
    assert ("could not be worked out" in text, "no longer" in text) == (True, False)


@pytest.mark.parametrize(
    ("file", "code", "absent", "expected"),
    [
        ("shop/a.py", "import shop.billing as b", "shop.billing", "fails"),
        ("shop/a.py", "from . import billing", "shop.billing", "fails"),
        ("shop/web/a.py", "def f():\n    from ..billing import x", "import shop.billing", "fails"),
        ("shop/a.py", "import shop\nshop . billing", "shop.billing", "fails"),
        ("shop/a.py", "from os import *\nsystem('x')", "os.system", "fails"),
        ("shop/a.py", "from other import billing", "shop.billing", "holds"),
        ("shop/a.py", "from . import billing_v2, json", "import shop.billing, import json", "holds"),
        ("shop/a.py", "import os\nos.system", "from os import system", "fails"),
        ("shop/a.py", "from . import billing_v2", "shop.billing", "holds"),
        ("shop/a.py", "from shop import (billing", "shop.billing", "fails"),
        ("shop/a.py", "exec(x)", "eval, exec", "fails"),
        ("shop/a.py", "exec(x)", "eval exec", "weak"),
        ("shop/a.py", "f(a)", "f(a, b)", "holds"),
        ("shop/a.ts", "import { pay } from './billing'", "shop/billing", "fails"),
        ("shop/a.ts", "import * as cp from 'node:child_process'; cp.exec()", "child_process.exec", "fails"),
        ("shop/a.jsx", "const a = <a>see http://x.org {eval(y)}</a>;", "eval", "fails"),
        ("shop/a.go", 'package a\nimport e "os/exec"\nvar c = e.Command', "os/exec.Command", "fails"),
        ("shop/a.go", 'package a\nimport "m.org/shop/billing"', "shop.billing", "fails"),
        ("shop/a.go", 'package a\n// #include <openssl/ssl.h>\nimport "C"', "openssl", "fails"),
        ("shop/src/a.rs", "use shop::{billing};", "shop::billing", "fails"),
        ("shop/src/a.rs", "use super::billing::pay;", "crate::billing", "fails"),
        ("shop/A.java", "import java.sql.*;\nclass A { Statement s; }", "java.sql.Statement", "fails"),
        ("shop/a.py", "eval('x')", "eval()", "fails"),
        ("shop/a.py", "from shop.billing import x", "shop.billing.*", "fails"),
        ("shop/a.go", 'package a\nimport (\n"os/exec"\n)', 'import "os/exec"', "fails"),
        ("shop/a.vue", "<script>import { get } from 'lodash'</script>", "import lodash", "fails"),
        ("shop/a.js", "console?.log(1)", "console.log", "fails"),
        ("shop/a.rs", 'fn f() { reqwest::get("a"); }', "import reqwest", "fails"),
        ("shop/a.cpp", "using namespace std;\nint n = system(0);", "std::system", "fails"),
        ("shop/a.ini", "[a]\ncmd = make;curl y", "curl", "fails"),
        ("shop/a.ini", "[a]\ncmd = make\n; curl y", "curl", "holds"),
    ],
)
def test_an_absence(tmp_path, file, code, absent, expected):
    assert judged(tmp_path, {file: code}, "Never.", absent=absent, in_=file)[0] == expected


def test_a_list_that_has_changed_shows_only_the_texts_that_the_author_typed(tmp_path):
    files = {"a.py": "V = ['serve', '--token=hunter2']"}
    for statement, source in (("It serves.", 'a.py#V=["serve"]'), ("They are `serve` and `x`.", "a.py#V")):
        result, project = judged(tmp_path, files, statement, source=source)
        assert result == "fails"
        assert "hunter2" not in repr((project.findings, project.index.claims[0].sources[0].verdict))


def test_a_member_of_an_enumeration_is_recorded_by_its_name(tmp_path):
    code = "from enum import Enum\nclass M(Enum):\n    {} = 2\nV = M.{}"
    edit = code.format("SAFE", "SAFE"), code.format("FAST", "FAST")
    assert before_and_after(tmp_path, "a.py", *edit, "It is SAFE.", {"source": "a.py#V"})[0] == "fails"


@pytest.mark.parametrize(("last", "is_right"), [("3.12", True), ("3.13", False)])
def test_both_ends_of_a_span_of_versions_are_checked(tmp_path, last, is_right):
    files = {"pyproject.toml": '[project]\nrequires-python = ">=3.9,<3.13"'}
    source = "pyproject.toml#project.requires-python"
    result = judged(tmp_path, files, f"It runs on Python 3.9 to {last}.", source=source)[0]
    assert (result != "fails") == is_right
