"""What `--fix` follows and what it must leave for a person, with the files of two moments given outright."""

import pytest

from sphinx_evidence.evidence.model import Statement, Unsure
from sphinx_evidence.evidence.moves import refuse_old_names
from tests.evidence.support import ROOT, case_of, check, files_of, repaired, source

BODY = "(x):\n    return x * 2 + 1\n"
OTHER = "(x):\n    return x - 7\n"
METHOD = "(self):\n        return self.x * 2 + 1\n"
READER = "def wait():\n    return LIMIT\n"
KEEP = "KEEP = 0\n"


def pinned(files, address):
    return f"{address}@{check(files, f'{address}@').seen.pin}"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def f{BODY}", "b.py": f"def f{BODY}"}, "unchanged"),
        ({"a.py": f"def f{BODY}"}, {"b.py": f"def f{BODY}"}, "b.py#f"),
        ({"a.py": f"def f{BODY}"}, {"b.py": f"def f{OTHER}"}, "b.py#f"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def g{BODY}"}, "a.py#g"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def g{OTHER}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def g{BODY}def h{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"b.py": f"def f{BODY}", "c.py": f"def f{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"tests/test_b.py": f"def f{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"b.js": "function f(x) { return x * 2 + 1 }"}, "refused"),
        ({"a.py": f"def f{BODY}def g{BODY}"}, {"a.py": f"def g{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def _f{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def g{BODY}", "b.py": f"def f{OTHER}"}, "refused"),
        (
            {"a.py": f"def f{BODY}"},
            {"a.py": f"def g{BODY}", "b.py": f"def f{OTHER}", "c.py": f"def h{BODY}"},
            "refused",
        ),
        ({"a.py": f"def f{BODY}"}, {"b.py": f"def f{OTHER}", "c.py": f"def h{BODY}"}, "b.py#f"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"def g{BODY}", "b.py": f"def f{BODY}"}, "b.py#f"),
        ({"a.py": f"def f{BODY}y = f(1)\n"}, {"a.py": f"def g{BODY}y = g(1)\n"}, "a.py#g"),
        ({"a.py": f"def f{BODY}y = f(1)\n"}, {"a.py": f"def _f{BODY}y = _f(1)\n"}, "a.py#_f"),
        ({"a.py": f"def f{BODY}y = f(1)\n"}, {"a.py": f"def g{BODY}y = 3\n"}, "refused"),
        ({"a.py": f"def f{BODY}y = f(1)\nz = f(2)\n"}, {"a.py": f"def g{BODY}y = g(1)\n"}, "a.py#g"),
        ({"a.py": f"def f{BODY}y = f(1)\n"}, {"a.py": "y = g(1)\n", "b.py": f"def g{BODY}"}, "b.py#g"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"class C:\n def f{BODY}"}, "a.py#C.f"),
        ({"a.py": f"def f{BODY}"}, {"a.py": f"class C:\n def g{BODY}"}, "refused"),
        ({"a.py": f"def f{BODY}", "b.py": f"def f{BODY}def (:"}, {"b.py": f"def f{BODY}"}, "refused"),
    ],
)
def test_a_function(before, after, expected):
    assert repaired(before, after, "a.py#f") == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (f"class D:\n    def f{METHOD}", "a.py#D.f"),
        (f"class C:\n    def g{METHOD}", "a.py#C.g"),
        (f"class D:\n    def g{METHOD}", "refused"),
        (f"class OldC:\n    def f{METHOD}", "refused"),
        (f"class C: pass\nclass D:\n    def f{METHOD}", "refused"),
        (f"class C: pass\nclass D:\n    def f{METHOD}c = D()\n", "refused"),
    ],
)
def test_a_method(after, expected):
    assert (
        repaired({"a.py": f"class C:\n    def f{METHOD}c = C()\n"}, {"a.py": after}, "a.py#C.f") == expected
    )


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a.py": "LIMIT = 5"}, {"b.py": "LIMIT = 5"}, "b.py#LIMIT"),
        ({"a.py": "LIMIT = 5"}, {"b.py": "LIMIT = 6"}, "b.py#LIMIT"),
        ({"a.py": "LIMIT = 5"}, {"a.py": "MOST = 5"}, "refused"),
        ({"a.py": "LIMIT = 5"}, {"a.py": "class C:\n    LIMIT = 5"}, "refused"),
        ({"a.py": "LIMIT = 5"}, {"a.py": KEEP, "b.py": "LIMIT = 5"}, "b.py#LIMIT"),
        ({"a.py": "LIMIT = 5"}, {"a.py": KEEP, "b.py": "LIMIT = 6"}, "refused"),
        ({"a.py": f"{KEEP}LIMIT = 5"}, {"b.py": "LIMIT = 6"}, "refused"),
        ({"a.py": "LIMIT = 5", "b.py": KEEP}, {"b.py": "LIMIT = 6"}, "refused"),
        ({"a.py": "LIMIT = 5", "b.py": KEEP}, {"a.py": KEEP, "b.py": "LIMIT = 5"}, "refused"),
        ({"a.py": "LIMIT = 5", "b.py": KEEP}, {"a.py": "b.LIMIT", "b.py": "LIMIT = 5"}, "b.py#LIMIT"),
        ({"a.py": f"LIMIT = 5\n{READER}"}, {"a.py": KEEP, "b.py": f"LIMIT = 5\n{READER}"}, "b.py#LIMIT"),
        (
            {"a.py": f"LIMIT = 5\n{READER}"},
            {"a.py": "def wait():\n    return 9", "b.py": "LIMIT = 5"},
            "refused",
        ),
        ({"a.py": "LIMIT = 5"}, {"a.py": KEEP, "b.py": "def LIMIT(): pass"}, "refused"),
        ({"a.yaml": "LIMIT: 5"}, {"b.yaml": "LIMIT: 5"}, "b.yaml#LIMIT"),
        ({"a.yaml": "LIMIT: 5"}, {"a.yaml": "b: 1", "b.yaml": "LIMIT: 5"}, "refused"),
    ],
)
def test_a_value(before, after, expected):
    assert repaired(before, after, f"{next(iter(before))}#LIMIT", "It is 5.") == expected


@pytest.mark.parametrize(
    ("words", "is_followed"),
    [
        ("The app limits it.", True),
        ("It is in `app`.", False),
        ("It is in app/ now.", False),
        ("It is in limits.py now.", False),
        ("It is in src/ now.", True),
        ("It is old_name.", False),
        ("It is old-name.", False),
        ("It is «old_name».", False),
    ],
)
def test_a_statement_that_gives_an_old_name(words, is_followed):
    files = {"src/app/limits.py": f"def old_name{BODY}"}, {"src/b.py": f"def fresh{BODY}"}
    expected = "src/b.py#fresh" if is_followed else "refused"
    assert repaired(*files, "src/app/limits.py#old_name", words) == expected


HELPED = "def helper(x):\n    return x + 1\ndef f(x):\n    return helper(x) * 2\n"


@pytest.mark.parametrize(
    "after",
    [
        {"a.py": HELPED.replace("* 2", "* 3")},
        {"a.py": HELPED.replace("+ 1", "+ 2")},
        {"b.py": HELPED.replace("* 2", "* 3")},
        {"b.py": HELPED.replace("+ 1", "+ 2")},
    ],
)
@pytest.mark.parametrize("excerpt", ["", "return helper(x)"])
def test_a_pin_is_never_renewed_over_a_change(after, excerpt):
    address = pinned({"a.py": HELPED}, "a.py#f")
    expected = "unchanged" if "a.py" in after else address.replace("a.py", "b.py")
    assert repaired({"a.py": HELPED}, after, source(address, excerpt)).partition(" | ")[0] == expected


@pytest.mark.parametrize(
    ("before", "after", "fields", "expected"),
    [
        (HELPED, HELPED, {}, "renewed"),
        (None, HELPED, {}, "renewed"),
        (HELPED, HELPED, {"is_shallow": True}, "refused"),
        (HELPED, HELPED, {"ignored": ["a.py"]}, "unchanged"),
        (HELPED, HELPED.replace("+ 1", "+ 2"), {}, "refused"),
        (KEEP, HELPED, {}, "refused"),
    ],
)
@pytest.mark.parametrize("excerpt", ["", "return helper(x)"])
def test_a_pin_of_the_first_version(before, after, fields, expected, excerpt):
    cited = source(f"a.py#f@{source('a.py#f').definition(files_of({'a.py': HELPED})).first_pin}", excerpt)
    written = repaired(before and {"a.py": before}, {"a.py": after}, cited, **fields).partition(" | ")[0]
    assert written == (pinned({"a.py": after}, "a.py#f") if expected == "renewed" else expected)


def test_a_pin_of_the_first_version_is_not_renewed_by_a_move():
    pin = source("a.py#f").definition(files_of({"a.py": HELPED})).first_pin
    assert repaired({"a.py": HELPED}, {"b.py": HELPED}, f"a.py#f@{pin}") == f"b.py#f@{pin}"


@pytest.mark.parametrize(
    ("before", "after", "fields", "expected"),
    [
        (5, 5, {}, "a.py#V=5"),
        (4, 5, {}, "a.py#V=5"),
        (6, 5, {}, "refused"),
        (5, 7, {}, "unchanged"),
        (5, 5, {"may_name": False}, "unchanged"),
        (5, 5, {"is_shallow": True}, "refused"),
        (5, 5, {"ignored": ["a.py"]}, "unchanged"),
    ],
)
def test_recording_a_value_among_rivals(before, after, fields, expected):
    files = {"a.py": f"V = {before}"}, {"a.py": f"V = {after}"}
    assert repaired(*files, "a.py#V", "It is 5, and not 6.", **fields) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [("6.1", "6.2", "package.json#dependencies.vite=6"), ("5.1", "6.2", "refused")],
)
def test_recording_a_version_among_rivals(before, after, expected):
    files = ({"package.json": f'{{"dependencies": {{"vite": "^{each}.0"}}}}'} for each in (before, after))
    assert repaired(*files, "package.json#dependencies.vite", "We use Vite 5 or 6.") == expected


TEST = "():\n    assert f(1) == 3\n"


@pytest.mark.parametrize(
    ("after", "words", "expected"),
    [
        ({"test_a.py": f"def test_f{TEST}"}, "It is so.", "unchanged"),
        ({"test_a.py": f"def test_g{TEST}"}, "It is so.", "test_a.py::test_g"),
        ({"test_a.py": f"def test_g{TEST}"}, "So says test_f.", "refused"),
        ({"test_b.py": f"def test_f{TEST}"}, "It is so.", "test_b.py::test_f"),
        ({"test_b.py": f"def test_f{TEST}def test_g{TEST}"}, "It is so.", "test_b.py::test_f"),
        ({"test_b.py": "def test_f():\n    assert True\n"}, "It is so.", "refused"),
        ({"test_a.py": f"def test_g{TEST}def test_h{TEST}"}, "It is so.", "refused"),
        ({"test_a.py": f"def check_f{TEST}"}, "It is so.", "refused"),
        ({"helpers.py": f"def check_f{TEST}"}, "It is so.", "refused"),
        ({"test_a.py": f"def test_twin{TEST}"}, "It is so.", "refused"),
    ],
)
def test_a_test(after, words, expected):
    before = {"test_a.py": f"def test_f{TEST}def test_twin{TEST}"}
    assert repaired(before, after, source("test_a.py::test_f", option="test"), words) == expected


WORDS = "The API allows many calls."
AROUND = f"It was written in spring.\n{WORDS}\nNobody has asked for more.\n"
CALL = "    send(mail, retries=3)\n"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"b.txt": AROUND}, "b.txt"),
        ({}, {"b.txt": f"It was written in spring.\n{WORDS}\nElse.\n"}, "b.txt"),
        ({}, {"b.txt": f"Quite another text.\n{WORDS}\nElse.\n"}, "refused"),
        ({}, {"b.txt": f"It was written in spring.\n{WORDS}\nElse.\n{WORDS}\nMore.\n"}, "refused"),
        (
            {"a.txt": f"{AROUND}{WORDS}\nMore.\n"},
            {"b.txt": f"It was written in spring.\n{WORDS}\nElse.\n"},
            "refused",
        ),
        ({}, {"b.md": AROUND}, "refused"),
        ({}, {"tests/b.txt": AROUND}, "refused"),
        ({}, {"b.txt": AROUND, "c.txt": AROUND}, "refused"),
        ({}, {"b.txt": AROUND, "c.txt": "Quite another text."}, "b.txt"),
        ({"b.txt": AROUND}, {"b.txt": f"{AROUND}More."}, "refused"),
        ({}, {"a.txt": AROUND.replace("many", "few"), "b.txt": AROUND}, "refused"),
    ],
)
def test_a_quote_in_another_file(before, after, expected):
    assert (
        repaired({"a.txt": AROUND, **before}, after, source("a.txt", WORDS)).partition(" | ")[0] == expected
    )


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (f"def f(other):\n    first()\n{CALL}    last()\n", "b.py"),
        (f"def g(mail):\n    prepare(mail)\n{CALL}    last()\n", "refused"),
        (f"def g(other):\n    first()\n{CALL}    last()\n", "refused"),
        (f"def f(mail):\n    prepare(mail)\n    #{CALL}    finish(mail)\n", "refused"),
    ],
)
def test_a_line_of_code_in_another_file(after, expected):
    before = {"a.py": f"def f(mail):\n    prepare(mail)\n{CALL}    finish(mail)\n"}
    assert repaired(before, {"b.py": after}, source("a.py", CALL.strip())).partition(" | ")[0] == expected


IN_F = f"def f(mail):\n    prepare(mail)\n{CALL}    finish(mail)\n"
IN_G = f"def g(other):\n    first()\n{CALL}    last()\n"
EMPTY_F = "def f(mail):\n    pass\n\n\n\n\n"


@pytest.mark.parametrize(
    ("before", "after", "may_name", "expected"),
    [
        (IN_F, IN_F, False, "unchanged"),
        (IN_F, IN_F, True, "a.py#f"),
        (IN_F, "\n" * 9 + IN_F, False, "a.py | L12"),
        (IN_F, "\n" * 9 + IN_F, True, "a.py#f"),
        (IN_F, "\n" * 9 + IN_G.replace("def g", "def f"), False, "a.py | L12"),
        (IN_F, EMPTY_F + IN_G, False, "refused"),
        (IN_F, EMPTY_F + IN_G, True, "refused"),
        (IN_F, EMPTY_F + CALL.lstrip(), False, "refused"),
        (f"a()\nb()\n{CALL.lstrip()}", EMPTY_F + IN_G, False, "refused"),
        (IN_F + IN_G, EMPTY_F + IN_G, False, "refused"),
        (IN_F + IN_G, "\n" * 9 + IN_G + IN_F, True, "a.py#f"),
        (None, "\n" * 9 + IN_F, False, "a.py | L12"),
        (None, "\n" * 9 + IN_G + IN_F, False, "refused"),
    ],
)
def test_a_line_locator(before, after, may_name, expected):
    cited = source("a.py", CALL.strip(), "L3")
    written = repaired(before and {"a.py": before}, {"a.py": after}, cited, may_name=may_name)
    assert written.removesuffix(f" | {CALL.strip()}") == expected


ROWS = "a = call(1, 'x')\nb = call(2, 'x')\nc = call(3, 'x')\n"


@pytest.mark.parametrize(
    ("after", "locator", "expected"),
    [
        (f"import os\n{ROWS}", "L3", "a.py | L4"),
        (ROWS.replace("3", "4"), "L3", "refused"),
        (ROWS.replace("3", "4") + "c = call(3, 'x')\n", "L3", "refused"),
        (f"import os\n{ROWS}c = call(3, 'x')\n", "L3", "refused"),
        (ROWS.replace("3", "4"), "", "refused"),
    ],
)
def test_a_like_line_in_the_cited_place(after, locator, expected):
    cited = source("a.py", "c = call(3, 'x')", locator)
    written = repaired({"a.py": ROWS}, {"a.py": after}, cited, may_name=False)
    assert written.removesuffix(f" | {cited.excerpt}") == expected


@pytest.mark.parametrize(
    ("code", "words", "others", "expected"),
    [
        ("# It allows 5 calls.\nV = 5", "It allows 5 calls.", [], "a.py#V"),
        ("# It allows 5 calls.\nV = 6", "It allows 5 calls.", [], "unchanged"),
        ("# It allows 5 calls.\nV = 6", "It allows 6 calls.", [], "unchanged"),
        ("# It allows 5 calls.\nV = 5", "It allows 5 calls of 6.", [], "unchanged"),
        ("# It allows 5 calls.\nV = 5", "It allows «5 calls».", [], "unchanged"),
        ("# It allows 5 calls.\nV = 5", "It allows 5 calls.", [source("b.txt", WORDS)], "unchanged"),
        ("# It allows 5 calls.\n\n\nV = 5", "It allows 5 calls.", [], "unchanged"),
        ("V = 5\n# It allows 5 calls.\n", "It allows 5 calls.", [], "unchanged"),
    ],
)
def test_a_comment_becomes_the_value_beside_it(code, words, others, expected):
    files = {"a.py": code}
    assert repaired(files, files, source("a.py", "It allows 5 calls."), words, others=others) == expected


@pytest.mark.parametrize(
    ("cited", "expected"),
    [(source("a.txt#L2", WORDS), f"b.txt#L9 | {WORDS}"), (source("a.txt"), "unchanged")],
)
def test_a_quote_keeps_its_place_in_another_file(cited, expected):
    assert repaired({"a.txt": AROUND}, {"b.txt": "\n" * 7 + AROUND}, cited) == expected


def test_words_that_became_a_comment_are_not_followed():
    before, after = (
        f"def f():\n    start()\n    {line}\n    stop()\n" for line in (f"log('{WORDS}')", f"# {WORDS}")
    )
    assert repaired({"a.py": before}, {"b.py": after}, source("a.py", WORDS)) == "refused"


@pytest.mark.parametrize(("before", "expected"), [(IN_F, "a.py#f"), (IN_G, "a.py#g"), (None, "unchanged")])
def test_a_quote_that_gained_a_twin_gets_the_name_that_it_had(before, expected):
    written = repaired(before and {"a.py": before}, {"a.py": IN_G + IN_F}, source("a.py", CALL.strip()))
    assert written.partition(" | ")[0] == expected


def test_a_quote_is_not_given_the_name_of_a_later_twin():
    files = {"a.py": f"{IN_F}def g():\n{CALL}"}
    assert repaired(files, files, source("a.py", CALL.strip(), "L3")).startswith("a.py#f |")


@pytest.mark.parametrize(("moved", "expected"), [("A", "refused"), ("C", "c.py#C.f"), ("D", "refused")])
def test_an_imported_name_is_followed_as_its_own_file_has_it(moved, expected):
    classes = {"A": "class A:\n    def f(self): return 1\n", "C": f"class C:\n    def f{METHOD}"}
    before = {"a.py": "from b import C as D", "b.py": "".join(classes.values())}
    assert (
        repaired(before, {"a.py": "", "c.py": classes.get(moved, classes["A"].replace("A", "D"))}, "a.py#D.f")
        == expected
    )


def test_an_old_path_counts_in_a_statement_with_no_markup():
    case = case_of({}, {}, source("a.py#f"), statement=Statement("It is in app/ now."))
    with pytest.raises(Unsure, match="`app`"):
        refuse_old_names(case, (ROOT / "app/a.py", ()), (ROOT / "a.py", ()))


ONE, TWO, THREE = (f"call({number}, 'x')" for number in (1, 2, 3))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"import os\n{TWO}\n{THREE}\n{ONE}\ndef f():\n",
            f"import os\ngo()\n{TWO}\n{THREE}\n{ONE}\ndef h():\n",
        ),
        (
            f"def g():\n    {ONE}\n    {THREE}\n\n    {TWO}\n    stop()\n    {TWO}\n    {THREE}\n",
            f"go()\ndef g():\n    {ONE}\n    {THREE}\n\n    {TWO}\n    stop()\n    {TWO}\n    {THREE}\n",
        ),
    ],
    ids=["other words around it", "a twin"],
)
def test_a_shift_is_not_followed_where_the_place_is_in_doubt(before, after):
    assert (
        repaired({"a.py": before}, {"a.py": after}, source("a.py", THREE, "L3"), may_name=False) == "refused"
    )


@pytest.mark.parametrize(
    ("before", "after", "locator", "expected"),
    [
        (f"\n{THREE}\ndef g():\n", {"b.py": f"\n{TWO}\n{THREE}\ndef g():\n"}, "L2", "refused"),
        (f"def g():\n    {THREE}\n", {"b.py": f"def g():\n    {THREE}\n"}, "L2", "b.py#g"),
        (
            f"def g():\n    {THREE}\n    {THREE}\n",
            {"a.py": f"def g():\n    {THREE}\n    {THREE}\n"},
            "",
            "unchanged",
        ),
    ],
)
def test_only_a_source_that_verifies_is_written(before, after, locator, expected):
    assert repaired({"a.py": before}, after, source("a.py", THREE, locator)).partition(" | ")[0] == expected


@pytest.mark.parametrize(("twin", "expected"), [("", "b.py"), (IN_G, "refused")])
def test_a_line_in_a_renamed_function_is_known_by_its_neighbours(twin, expected):
    steps = "    prepare(the, mail, with_, great, care, and_, no, haste, at, all)\n" * 2
    before, after = (f"def {name}(mail):\n{steps}{CALL}{steps}" for name in "fh")
    written = repaired({"a.py": before}, {"b.py": after + twin}, source("a.py", CALL.strip()))
    assert written.partition(" | ")[0] == expected


def test_an_imported_value_is_not_taken_for_another_on_its_line():
    before = {"a.py": "from b import B as C", "b.py": "A = 5; B = 5"}
    assert repaired(before, {"a.py": "", "b.py": KEEP, "c.py": "A = 5"}, "a.py#C", "It is 5.") == "refused"


def test_words_that_went_to_another_constant_did_not_just_shift():
    files = {"a.py": f"A = {THREE}"}, {"a.py": "\n" * 9 + f"B = [{THREE}]"}
    assert repaired(*files, source("a.py", THREE, "L1"), may_name=False) == "refused"


def test_a_test_keeps_its_name_in_reports():
    files = {"test_a.py": f"def test_f{TEST}"}, {"test_b.py": f"def test_f{TEST}"}
    assert repaired(*files, source('test_a.py::test_f as "it"', option="test")) == 'test_b.py::test_f as "it"'


def test_a_key_is_not_taken_for_a_namesake_on_its_line():
    text = '{"a": {"x": 5}, "b": {"x": 5}}'
    assert repaired({"a.json": text}, {"b.json": text}, "a.json#b.x", "It is 5.") == "b.json#b.x"
