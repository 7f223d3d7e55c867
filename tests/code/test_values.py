"""Names and values in Python and the data formats, and what a statement must say of them."""

import pytest

from tests.site import claim
from tests.sources.changes import project_with, verdict, warnings


def found(root, name, text, address, statement="It is so.", **options):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, "utf-8")
    project = project_with(root, statement, source=f"/{name}#{address}", **options)
    return project.index.claims[0].sources[0].verdict, warnings(project)


@pytest.mark.parametrize(
    ("name", "text", "address", "value", "line"),
    [
        ("a.py", "A, B = 1, 2\nC = -(B ** 3) // A", "C", "-8", 2),
        ("a.py", "H = 'a'\nURL = f'//{H}/' + 'b'", "URL", '"//a/b"', 2),
        ("a.py", "import datetime as dt\nT = dt.timedelta(hours=1) * 2", "T", "2 hours", 2),
        ("a.py", "import os\nN = int(os.environ.get('N', '8'))", "N", "8", 2),
        ("a.py", "from pydantic import Field\nclass S:\n    n: int = Field(4, gt=0)", "S.n", "4", 3),
        ("a.py", "from dataclasses import field\nclass S:\n    n: int = field(default=4)", "S.n", "4", 3),
        ("a.py", "class A:\n    n = 2\nclass B(A):\n    pass", "B.n", "2", 2),
        ("a.py", "class A:\n    def __init__(self):\n        self._n = 2", "A._n", "2", 3),
        ("a.py", "N = 3\ndef f(\n    *, n=N\n):\n    n = 9", "f.n", "3", 3),
        ("a.py", "D = {'a.b': {'port': 80}, 'c': run()}", 'D."a.b".port', "80", 1),
        ("a.py", "D = dict(port=80)", "D.port", "80", 1),
        ("a.toml", '[[r]]\nn = 1\n[[r]]\ns = """\nn = 5\n"""\n"a.b" = 2', 'r.1."a.b"', "2", 7),
        ("a.yaml", "base: &b\n  n: 1\nprod:\n  <<: *b\n  m: 2", "prod.n", "1", 2),
        ("a.yml", "on:\n  python: 3.10", "on.python", '"3.10"', 2),
        ("a.yaml", "n: 1\n---\nn: 2", "1.n", "2", 3),
        ("a.json", '{\n// the limit\n"a": [0, {"n": 5},],\n}', "a.1.n", "5", 3),
        ("a.ini", "[DEFAULT]\nn = 1\n[tool:a]\nMax = 7 ; seven", "tool:a.Max", '"7"', 4),
        ("A.PY", "\ufeffN = 1\r\nM = 2\r\n", "M", "2", 2),
    ],
)
def test_a_value_and_its_line(tmp_path, name, text, address, value, line):
    code = found(tmp_path, name, text + "\n", address)[0].seen
    assert (code.value, code.first) == (value, line)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.py", "N = 1\nN += 1", "assigned twice, on lines 1 and 2"),
        ("a.py", "N = 1\ndef f():\n    global N\n    N = 2", "assigned twice"),
        ("a.py", "N = 1\nglobals()['N'] = 2", "assigned twice"),
        ("a.py", "N = 1\nfor N in x:\n    pass", "assigned twice"),
        ("a.py", "if x:\n    N = 1", "under a condition"),
        ("a.py", "N = 1\nfrom local import *", "`import *` on line 2"),
        ("a.py", "M = []\nM.append(1)\nN = len(M)", "it uses `M`, and it is changed on line 2"),
        ("a.py", "def timedelta(hours): ...\nN = timedelta(hours=1)", "computed at run time"),
        ("a.py", "N = {'a': 1, 'b': 2}\nN['a'] = 3", "changed on line 2"),
        ("a.py", "from other import N", "comes from `other`"),
        ("a.py", "N = M\nM = N", "loop"),
        ("a.py", "from a import N", "comes from `a`"),
        ("a.py", "N = 9**9**9", "too large"),
        ("a.py", "N = 'x' * 10**9", "too large"),
        (
            "a.py",
            "A0 = [0]\n" + "".join(f"A{n + 1} = [A{n}, A{n}]\n" for n in range(60)) + "N = A60",
            "too large",
        ),
        ("a.py", "N = " + "1+" * 50_000 + "1", "too deeply"),
        ("a.py", "N = 1 / 0", "division by zero"),
        ("a.py", "x = 1\nN = (", "a.py:2 does not parse"),
        ("a.toml", "N = 1\nN = 2", "a.toml:2 does not parse"),
        ("a.json", '{"N": 1, "N": 2}', "given twice"),
        ("a.json", "[" * 100_000, "does not parse"),
        ("a.yaml", "N: 1\nN: 2", "given twice"),
        ("a.yaml", "N: !Ref other", "only the program that reads it"),
        (
            "a.yaml",
            "a0: &a0 [0]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)) + "N: *a60",
            "too large",
        ),
        ("a.ini", "N = 1\nN = 2", "given twice"),
        ("a.rb", "N = 1", "cannot be looked up in `.rb` files"),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_worked_out_warns_with_the_cause(tmp_path, name, text, cause):
    """@evidence docs/rules/sources.md#value-unknown Each cause is named, and none passes."""
    (warning,) = found(tmp_path, name, text + "\n", "N", "It is 1.")[1]
    assert (warning.rule, cause in warning.message) == ("value-unknown", True), warning.message


def test_a_missing_name_gets_the_nearest(tmp_path):
    """@evidence docs/rules/sources.md#name-missing The fix names what the file has."""
    (warning,) = found(tmp_path, "a.py", "class C:\n    MAX_TRIES = 1\n", "MAX_TRIES")[1]
    assert (warning.rule, warning.fix.partition("?")[0]) == ("name-missing", "did you mean `C.MAX_TRIES`")


def test_imports_are_followed_and_a_loop_is_refused(tmp_path):
    found(tmp_path, "src/pkg/__init__.py", "from .limits import *\n", "X")
    found(
        tmp_path, "src/pkg/limits.py", "from pkg import base as b\nN = b.HALF * 2\nfrom .a import LOOP\n", "X"
    )
    found(tmp_path, "src/pkg/base.py", "HALF = 50\n", "X")
    code = found(tmp_path, "src/pkg/a.py", "from pkg import N\nfrom .limits import LOOP\n", "N")[0].seen
    assert (code.value, code.where) == ("100", "src/pkg/limits.py:2")
    assert "loop" in warnings(project_with(tmp_path, source="src/pkg/a.py#LOOP"))[0].message


def test_a_rebuild_notices_an_edit_to_an_imported_file(site):
    site.write("a.py", "from b import HALF\nN = 2 * HALF\n")
    site.page("a", claim("It is 100.", source="a.py#N"))
    assert site.build().rules == ["value-unknown"]
    for half, rules in ((50, []), (40, ["value-changed"])):
        site.write("b.py", f"HALF = {half}\n")
        assert site.build().rules == rules


@pytest.mark.parametrize(
    ("code", "statement", "expected"),
    [
        ("N = 1500", "It holds 1,500 rows.", "holds"),
        ("N = 1500", "It holds one thousand five hundred rows.", "holds"),
        ("N = 25", "It shows twenty-five rows.", "holds"),
        ("N = 2_000_000", "It holds 2 million rows.", "holds"),
        ("N = 1", "It has one worker.", "holds"),
        ("N = 1", "One token makes 100 requests a minute.", "fails"),
        ("N = -1", "It is -1 at first.", "holds"),
        ("N = 1", "It is -1 at first.", "fails"),
        pytest.param("N = 3", "It has 3 " + "重" * 2000, "holds", id="a long run of letters"),
        ("N = 8080", "It listens on port 8080.", "holds"),
        ("N = 0.25", "It samples 25% of calls.", "holds"),
        ("N = 256", "It uses SHA-256.", "fails"),
        ("N = 100", "After 100 requests it answers 429.", "weak"),
        ("N_SECONDS = 3600", "It lasts an hour.", "holds"),
        ("N_SECONDS = 30", "It lasts 30 minutes.", "fails"),
        ("N_BYTES = 50_000_000", "It takes 50 MB.", "holds"),
        ("N_BYTES = 50_000_000", "It takes 50 MiB.", "fails"),
        ("N = 5 * 2**20", "It takes 5 MiB.", "holds"),
        ("N = 5 * 2**20", "It takes 5 KiB.", "fails"),
        ("N_PER_SECOND = 5", "It allows 300 calls a minute.", "holds"),
        ("N_PER_SECOND = 5", "It allows 5 calls a minute.", "fails"),
        ("N_MIN = 5", "It needs 5 bytes.", "holds"),
        ("N = '30s'", "It waits 30 seconds.", "holds"),
        ("N = 'example.org'", "It calls api.example.org.", "fails"),
        ("N = 'on'", "It runs on Linux.", "fails"),
        ("N = '>=3.1'", "It needs Python 3.10.", "fails"),
        ("N = '>=3.10,<4'", "It needs Python 3.10+.", "holds"),
        ("N = '1.2.3'", "This is version 1.2.3.", "holds"),
        ("N = None", "It is `None` at first.", "holds"),
        ("N = True", "It is true that it checks.", "fails"),
        ("N = [1, 2]", "There are some.", "weak"),
        ("N = [1, 2]", "There are 2.", "fails"),
        ("def N(): ...", "It is there.", "weak"),
    ],
)
def test_what_a_statement_gives(tmp_path, code, statement, expected):
    """@evidence docs/rules/sources.md#value-not-stated Own words do not give a value."""
    name = code.removeprefix("def ").replace("(", " ").split()[0]
    assert verdict(tmp_path, "a.py", code + "\n", statement, source=f"a.py#{name}") == expected


@pytest.mark.parametrize(
    ("code", "written", "statement", "expected"),
    [
        ("N = 4", "4", "It tries a few times.", "holds"),
        ("N = 4", "4", "It tries 5 times in all.", "fails"),
        ("N = 4", "4", "After 4 tries it answers 503.", "holds"),
        ("N = 1", "true", "It is on.", "fails"),
        ("N = None", "null", "There is no limit.", "holds"),
        ("N = 'a b'", '"a b"', "It is named.", "holds"),
        ("from datetime import timedelta\nN = timedelta(minutes=120)", "2h", "It is long.", "holds"),
    ],
)
def test_a_value_in_the_address(tmp_path, code, written, statement, expected):
    assert verdict(tmp_path, "a.py", code + "\n", statement, source=f"a.py::N={written}") == expected


def test_the_warning_shows_both_sides_and_names_what_rested_on_it(site):
    """@evidence docs/rules/sources.md#value-changed It gives both values and both places."""
    site.write("src/limits.py", "# A minute's worth.\nLIMIT = 60\n")
    site.page(
        "a",
        claim("It allows 100 calls.", id="a", source="/src/limits.py#LIMIT"),
        claim(id="b", depends_on="a"),
    )
    built = site.build()
    assert built.findings == [("a.md", 5, "value-changed"), ("a.md", 12, "at-risk")]
    assert "this says 100, but `LIMIT` is 60 (src/limits.py:2)" in built.log
    assert "`a`, which no longer agrees with the code" in built.log


def test_each_of_two_values_must_be_given(site):
    site.write("a.toml", "limit = 100\nwindow-seconds = 60\nburst = 100\n")

    def both(statement, other):
        return claim(statement, f"```{{claim-source}} a.toml#{other}\n```", source="a.toml#limit")

    site.page(
        "a",
        both("It allows 100 calls in 60 seconds.", "window-seconds"),
        both("It allows 100 calls in 20 seconds.", "window-seconds"),
        both("It allows 100 calls.", "window-seconds=60"),
    )
    assert [each["rating"] for each in site.build().data["claims"]] == ["plausible", "unverified", "verified"]


def test_a_quote_must_be_inside_its_declaration(tmp_path):
    text = "def a():\n    timeout = {}\n\ndef b():\n    timeout = 30\n"
    options = {"source": "a.py#a", "excerpt": "timeout = 30"}
    assert [verdict(tmp_path, "a.py", text.format(n), **options) for n in (30, 5)] == ["holds", "fails"]


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("src/deep/b.py", "import os, requests", "not-absent"),
        ("src/b.py", "x = 1-requests.get(url)", "not-absent"),
        ("src/b.py", '"""No requests here."""\n# import requests\nmax_requests = Requests()', None),
        ("src/http.py", "import requests", None),
        ("tests/b.py", "import requests", None),
    ],
)
def test_absence(site, file, text, expected):
    """@evidence docs/rules/sources.md#not-absent A new file with the token fails a rebuild."""
    site.write("src/a.py", "import os\n")
    site.write("src/http.py", "import requests\n")
    site.page("a", claim(id="a", absent="requests", **{"in": "/src/**/*.py !/src/http.py"}))
    assert site.build(strict=True).claims["a"]["rating"] == "verified"
    site.write(file, text)
    built = site.build()
    assert (built.rules, f"{file}:1" in built.log) == (([expected], True) if expected else ([], False))


@pytest.mark.parametrize("globs", ["/gone/*.py", "a.py !gone.py", "../*.py", "a.py !a.py"])
def test_a_glob_that_matches_nothing_warns(tmp_path, globs):
    (tmp_path / "a.py").write_text("")
    assert [item.rule for item in warnings(project_with(tmp_path, absent="x", in_=globs))] == [
        "value-unknown"
    ]
