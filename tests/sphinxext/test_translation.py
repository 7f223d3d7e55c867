"""Claims in translated builds."""

import io
import itertools
import json

import pytest
from babel.messages.pofile import read_po

from tests.site import claim

CODE = "TRIES = 12\nROWS = 1000\nVERIFY = True\n"
_NAMES = itertools.count()


def page(site, suffix, text, translations=None):
    """Each page has a new name, since Sphinx keeps a catalogue for the whole process."""
    name = f"translated{next(_NAMES)}"
    site.write("a.py", CODE)
    site.write(f"{name}.{suffix}", ("# T\n\n" if suffix == "md" else "T\n=\n\n") + text + "\n")
    pairs = {"": "Content-Type: text/plain; charset=utf-8\n", **(translations or {})}.items()
    quoted = ([json.dumps(it, ensure_ascii=False) for it in pair] for pair in pairs)
    site.write(f"locales/de/LC_MESSAGES/{name}.po", "".join(f"msgid {a}\nmsgstr {b}\n\n" for a, b in quoted))
    return name


def outcome(site, name):
    """The marked words, the ratings, and our findings. Sphinx itself must have none."""
    built = site.build(language="de")
    assert len(built.log.splitlines()) == len(built.rules), built.log
    assert "translation.invalid" not in built.read(f"{name}.html")
    return (
        built.texts(name, "div.body .evidence-inline"),
        [c["rating"] for c in built.data["claims"]],
        built.rules,
    )


MESSAGES = [
    ("md", "Up to {evidence}`12\ntries </a.py#TRIES>`.", "Up to 12 tries."),
    ("md", "It is {evidence}`` `True` </a.py#VERIFY>``.", "It is `True`."),
    (
        "md",
        "It is [`True`](a.py#VERIFY 'evidence'), [so](https://a.example).",
        "It is `True`, [so](https://a.example).",
    ),
    ("md", '[Up to **[12](a.py#TRIES "evidence")**]', "[Up to **12**]"),
    ("md", 'Up to [12][n].\n\n[n]: a.py#TRIES "evidence"', "Up to 12."),
    ("md", '## Just [12](a.py#TRIES "evidence")', "Just 12"),
    ("md", "| {evidence}`12 </a.py#TRIES>` |\n|-|", "12"),
    ("md", "Up to {evidence}`/a.py#TRIES`.", "Up to {evidence}`TRIES`."),
    ("md", 'Up to [](a.py#TRIES "evidence").', "Up to {evidence}`TRIES`."),
    ("rst", "It is :evidence:`\\`True\\` </a.py#VERIFY>`.", "It is ``True``."),
    (
        "rst",
        "Just :evidence:`12 </a.py#TRIES>`\\ x, ``:evidence:`a <b>```.",
        "Just 12x, ``:evidence:`a <b>```.",
    ),
    ("rst", "Just `12 </a.py#TRIES>`:evidence:.", "Just 12."),
    ("rst", ".. versionadded:: 1\n   Up to :evidence:`12 </a.py#TRIES>`.", "Up to 12."),
    ("rst", "Term :evidence:`12 </a.py#TRIES>`\n   T", "Term 12"),
]


@pytest.mark.parametrize(("suffix", "text", "message"), MESSAGES)
def test_a_message_has_no_address_and_its_translation_gets_the_mark(site, suffix, text, message):
    name = page(site, suffix, text, {message: f"Neu {message}"})
    template = site.build("gettext", clean=True).read(f"{name}.pot")
    assert {it.id for it in read_po(io.StringIO(template))} == {"", "T", message}
    words, ratings, rules = outcome(site, name)
    assert (words[0] in ("12", "12 tries", "True"), ratings, rules) == (True, ["verified"], [])
    assert "Neu " in site.build(language="de").text(name)


@pytest.mark.parametrize(
    ("translation", "words", "rating", "rules"),
    [
        ("Höchstens 1.000 Zeilen in 5 Sekunden.", "1.000", "verified", []),
        ("Höchstens *1 000* Zeilen.", "1 000", "verified", []),
        ("Höchstens {evidence}`1000 Zeilen <ROWS>`.", "1000 Zeilen", "verified", []),
        ("Höchstens tausend Zeilen in 5 Sekunden.", "†", "plausible", []),
        ("Höchstens 100 Zeilen in 5 Sekunden.", "†", "unverified", ["value-changed"]),
        (
            "Höchstens {evidence}`5 Zeilen <ROWS>` in 1000 Sekunden.",
            "5 Zeilen",
            "unverified",
            ["value-changed"],
        ),
    ],
)
def test_where_the_mark_goes_and_what_it_says(site, translation, words, rating, rules):
    text = "At most {evidence}`1,000 rows </a.py#ROWS>` in 5 seconds."
    name = page(site, "md", text, {"At most 1,000 rows in 5 seconds.": translation})
    assert outcome(site, name) == ([words], [rating], rules)


@pytest.mark.parametrize(
    ("suffix", "form"),
    [("md", "{{evidence}}`{} <{}>`"), ("md", '[{}]({} "evidence")'), ("rst", ":evidence:`{} <{}>`")],
)
def test_a_catalogue_with_old_addresses_is_used_and_the_page_s_are_checked(site, suffix, form):
    def sentence(template, file, tries, rows):
        return template.format(form.format(tries, f"{file}#TRIES"), form.format(rows, f"{file}#ROWS"))

    old = sentence("Try {0} on {1}.", "gone.py", "12 times", "1000 rows")
    translation = sentence("Bei {1} gibt es {0}.", "gone.py", "12 Versuche", "1000 Zeilen")
    name = page(site, suffix, old.replace("gone.py", "a.py"), {old: translation})
    assert outcome(site, name) == (["1000 Zeilen", "12 Versuche"], ["verified"] * 2, [])
    site.replace("a.py", "12", "13")
    assert outcome(site, name)[1:] == (["verified", "unverified"], ["value-changed"])
    site.write(f"{name}.{suffix}", "T\n=\n\nTry 12 times on 1000 rows.\n")
    assert outcome(site, name) == ([], [], [])
    assert "Bei 1000 Zeilen gibt es 12 Versuche." in site.build(language="de").text(name)


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("md", "Up to {evidence}`/a.py#TRIES`.", "Up to {evidence}`TRIES`."),
        ("md", "It is {evidence}`on </a.py#VERIFY=true>`.", "It is on."),
        ("rst", "Up to |n|.\n\n.. |n| replace:: :evidence:`12 </a.py#TRIES>`", "Up to |n|."),
    ],
)
def test_a_claim_never_vanishes(site, suffix, text, message):
    name = page(site, suffix, text, {message: "Ganz anders."})
    assert outcome(site, name)[1:] == (["verified"], [])


@pytest.mark.parametrize(
    ("figure", "rating", "rules"),
    [("12", "verified", []), ("zwölf", "plausible", []), ("21", "unverified", ["value-changed"])],
)
def test_a_translated_statement(site, figure, rating, rules):
    text = claim("It tries 12 times.", id="x", source="a.py#TRIES") + claim(
        source="a.py#ROWS=1000", supports="x"
    )
    name = page(site, "md", text, {"It tries 12 times.": f"Es gibt {figure} Versuche."})
    assert outcome(site, name) == ([], [rating, "verified"], rules)
    assert site.build(language="de").rules == rules
