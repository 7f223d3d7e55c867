"""Claims in running text, in both markups and every builder."""

import json

import pytest

from tests.command import run
from tests.site import LIMIT

CODE = "ATTEMPTS = 12\nTIMEOUT_MS = 30\nVERIFY = True\nHOST = 'a.example'\nCODES = [500, 503]\n"
FORMS = {
    "role.md": "# T\n\nFirst. It gives up\nafter {evidence}`12 attempts </a.py#ATTEMPTS>`. Last.\n",
    "link.md": '# T\n\nFirst. It gives up\nafter [12 attempts](a.py#ATTEMPTS "evidence"). Last.\n',
    "defined.md": '# T\n\nIt gives up\nafter [12 attempts][n].\n\n[n]: a.py#ATTEMPTS "evidence"\n',
    "role.rst": "T\n=\n\nIt gives up after :evidence:`12\nattempts </a.py#ATTEMPTS>`.\n",
    "cell.md": "# T\n\n| Rule |\n|-|\n| It gives up after {evidence}`12 attempts </a.py#ATTEMPTS>`. |\n",
}
SENTENCE = "It gives up after 12 attempts."


@pytest.fixture
def coded(site):
    site.write("a.py", CODE)
    return site


@pytest.mark.parametrize("name", FORMS)
def test_the_sentence_is_the_claim_and_fails_when_the_code_changes(coded, name):
    coded.write(name, FORMS[name])
    built = coded.build(strict=True)
    (claim,) = built.data["claims"]
    assert (built.log, claim["statement"], claim["rating"], claim["id"]) == ("", SENTENCE, "verified", None)
    assert (claim["sources"][0]["code"]["value"], claim["in_running_text"]) == ("12", True)
    assert built.dom(name.partition(".")[0]).css_first(f"#{claim['anchor']}")
    assert not list(built.out.glob("_downloads/*"))
    coded.replace("a.py", "12", "3")
    built = coded.build(strict=True)
    assert (built.status, built.findings) == (1, [(name, 5 if name == "cell.md" else 4, "value-changed")])
    assert "this says 12, but `ATTEMPTS` is 3 (a.py:1)" in built.log


@pytest.mark.parametrize(
    ("builder", "file"),
    [("text", "a.txt"), ("latex", "*.tex"), ("man", "*.1"), ("epub", "a.xhtml"), ("texinfo", "*.texi")],
)
def test_a_role_with_no_words_prints_todays_value(coded, builder, file):
    coded.page("a", "\nIt tries {evidence}`/a.py#ATTEMPTS` times on {evidence}`a.py#CODES`.\n")
    coded.replace("a.py", "12", "4711")
    built = coded.build(builder)
    text = next(built.out.glob(file)).read_text("utf-8")
    assert (built.rules, "4711" in text, "503" in text) == ([], True, True)


def test_a_printed_value_follows_the_code_in_a_rebuild(coded):
    coded.page("a", "\nIt calls {evidence}`/a.py#HOST` only.\n")
    coded.build()
    coded.replace("a.py", "a.example", "b.example")
    built = coded.build(strict=True)
    assert built.texts("a", ".evidence-inline") == ["b.example"]
    assert built.data["claims"][0]["statement"] == "It calls b.example only."


@pytest.mark.parametrize(
    ("text", "rules", "rating"),
    [
        ("It waits {evidence}`30 </a.py#TIMEOUT_MS>` seconds.", ["value-changed"], "unverified"),
        ("It waits {evidence}`/a.py#TIMEOUT_MS` seconds.", ["value-changed"], "unverified"),
        ("Since 2.0, all 3 wait {evidence}`30 ms </a.py#TIMEOUT_MS>`.", [], "verified"),
        ("It is {evidence}`` `True` </a.py#VERIFY>``.", [], "verified"),
        ("It is {evidence}`False </a.py#VERIFY>`.", ["value-changed"], "unverified"),
        ("It is {evidence}`on </a.py#VERIFY>`.", ["value-not-stated"], "unverified"),
        ("It is {evidence}`on </a.py#VERIFY=true>`.", [], "verified"),
        ("They are {evidence}`[500, 503] </a.py#CODES>`.", [], "verified"),
        ("They are {evidence}`[] </a.py#CODES>`.", ["value-not-stated"], "unverified"),
        (f'So: [{LIMIT}](notes.txt "evidence")', [], "verified"),
        ('So: [It allows no requests.](notes.txt "evidence")', ["quote-changed"], "unverified"),
        ('So: [The moon is jam.](a.md "evidence")', ["quote-changed"], "unverified"),
        ('So: [It is quick.](https://example.org/a#b "evidence")', [], "unverified"),
    ],
)
def test_what_the_marked_words_give(coded, text, rules, rating):
    coded.page("a", f"\n{text}\n")
    built = coded.build()
    assert (built.rules, built.data["claims"][0]["rating"]) == (rules, rating)
    assert len(built.log.splitlines()) == len(rules)


def test_words_keep_the_look_of_code_in_rst(coded):
    coded.write("a.rst", "T\n=\n\nIt is :evidence:`\\`True\\` </a.py#VERIFY>` at first.\n")
    built = coded.build(strict=True)
    assert (built.log, built.texts("a", ".evidence-inline code")) == ("", ["True"])


def test_a_heading_a_substitution_and_a_docstring_each_hold_one_claim(coded, monkeypatch):
    role = ":evidence:`12 </a.py#ATTEMPTS>`"
    monkeypatch.syspath_prepend(coded.source)
    coded.write("marked.py", f'def f():\n    """Go.\n\n    Up to {role} times.\n    """\n')
    coded.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.autodoc"])
    parts = ["T\n=", ".. contents::", f".. |n| replace:: {role}", f"Just {role}\n{'-' * 60}", "Only |n|."]
    coded.write("a.rst", "\n\n".join([*parts, ".. autofunction:: marked.f\n"]))
    built = coded.build(strict=True)
    assert built.log == ""
    assert [(c["statement"], c["file"], c["line"]) for c in built.data["claims"]] == [
        ("Just 12", "a.rst", 8),
        ("Only 12.", "a.rst", 6),
        ("Up to 12 times.", "marked.py", 4),
    ]


@pytest.mark.parametrize("name", ["role.md", "link.md"])
@pytest.mark.parametrize(("number", "rules"), [("12", []), ("21 000", ["value-changed"])])
def test_a_translation_is_shown_and_its_original_is_checked(coded, name, number, rules):
    original = FORMS[name].split("\n", 2)[2].replace("\n", " ").strip()
    translated = original.replace("It gives up after", "Ende nach").replace(
        "12 attempts", f"{number} Versuchen"
    )
    page = name[:4] + number[:2]  # Sphinx keeps each page's catalogue for the whole process
    coded.write(f"{page}.md", FORMS[name])
    coded.write(
        f"locales/de/LC_MESSAGES/{page}.po",
        f"msgid {json.dumps(original)}\nmsgstr {json.dumps(translated)}\n",
    )
    built = coded.build(language="de")
    assert (built.rules, len(built.log.splitlines())) == (rules, len(rules))
    assert built.texts(page, ".evidence-inline") == [f"{number} Versuchen"]
    (claim,) = built.data["claims"]
    assert (claim["statement"], claim["rating"]) == (SENTENCE, "unverified" if rules else "verified")


def test_a_role_of_that_name_is_not_displaced(coded):
    coded.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.extlinks"])
    coded.configure(extlinks={"evidence": ("https://example.org/%s", "item %s")})
    coded.page("a", "\nSee {evidence}`7`. It tries {evidence:evidence}`12 </a.py#ATTEMPTS>` times.\n")
    built = coded.build(strict=True)
    assert (built.log, "item 7" in built.text("a"), len(built.data["claims"])) == ("", True, 1)


def test_a_role_with_nothing_to_check_is_an_error(coded):
    coded.page("a", "\nSee {evidence}`notes.txt`.\n")
    assert coded.build().findings == [("a.md", 3, "invalid-directive")]


def test_check_sees_them_too(coded):
    coded.write("role.md", FORMS["role.md"].replace("12", "13"))
    assert "role.md:4:7: warning: this says 13" in run("check", coded.source).stdout
