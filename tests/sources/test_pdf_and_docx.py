import random

import pytest

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.formats import Content, extract
from tests.sources.builders import PICTURE, docx, encrypted_pdf, lines, paragraph, pdf, text
from tests.sources.support import look

BODIES = [
    lines(
        "1 Overview",
        "The queue has a simple imple-",
        "mentation and a well-",
        "known port. It serves 10-",
        "20 users.",
    ),
    lines("2 Limits", "Messages are kept for", "a while. Large messages are"),
    lines("never split in two.", "That is all.", "Thank you."),
]
MANUAL = pdf([text("Queue Manual", 760) + body + text(f"Page {n + 41}", 40) for n, body in enumerate(BODIES)])
WORD = docx(
    paragraph("Grenzen", "berschrift1")
    + paragraph(
        "<w:r><w:t>Back</w:t></w:r><w:del><w:r><w:t>never</w:t></w:r></w:del><w:ins><w:r><w:t>ups run</w:t>"
        "<w:tab/><w:t>10</w:t></w:r></w:ins>"
        '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>'
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t> hidden</w:t></w:r><w:r><w:t> times.</w:t></w:r>"
    )
    + paragraph("Prices", "Heading1")
    + f"<w:tbl><w:tr><w:tc>{paragraph('Free')}</w:tc><w:tc>{paragraph('5 GB')}</w:tc></w:tr></w:tbl>",
    styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
)


@pytest.mark.parametrize(
    ("excerpt", "locator"),
    [
        ("a simple implementation and a well-known port.", "p. 1"),
        ("a simple imple- mentation", "page 41"),
        ("It serves 10-20 users.", "§ 1"),
        ("Large messages are never split in two.", "p. 2"),
        ("Large messages are never split in two.", "pp. 42-43, Section: Limits"),
        ("Queue Manual", "p. 3"),
    ],
)
def test_a_pdf_quote_may_cross_a_line_a_hyphen_or_a_page(excerpt, locator):
    result = look(MANUAL, "download", excerpt, locator, content_type="text/html")
    assert (result.status, result.locator_checked) == ("matched", True)


@pytest.mark.parametrize(
    "excerpt", ["It serves 1020 users.", "a simple imple", "Large messages are split in two."]
)
def test_line_breaks_excuse_nothing_else(excerpt):
    assert look(MANUAL, "a.pdf", excerpt).status == "not-found"


def test_a_hyphenated_word_is_no_difference_in_a_diff():
    diff = look(MANUAL, "a.pdf", "The queue has a fast implementation and a well-known port.").diff
    assert [part for part in diff if part[0] != "same"] == [("removed", "fast"), ("added", "simple")]


def test_a_wrong_page_gets_the_printed_one_and_the_link_gets_the_physical_one():
    result = look(MANUAL, "a.pdf", "That is all.", "p. 900")
    assert (result.status, result.suggested_locator, result.page) == ("moved", "p. 43", 3)
    assert look(MANUAL, "a.pdf#page=43", "That is all.").suggested_fragment == "page=3"


def test_page_labels():
    data = pdf(BODIES, catalog="/PageLabels << /Nums [0 << /S /r >> 2 << /S /D >>] >>")
    assert look(data, "a.pdf", "Messages are kept", "p. ii").locator_checked
    statuses = [look(data, "a.pdf", "That is all.", f"p. {page}").status for page in ("1", "3", "2", "ii")]
    assert statuses == ["matched", "matched", "moved", "moved"]


def test_a_number_that_ends_a_page_is_not_taken_for_its_page_number():
    data = pdf([lines("Intro.", "We allow", "300"), lines("requests a day.", "More.")])
    assert look(data, "a.pdf", "We allow requests a day.").status == "not-found"


@pytest.mark.parametrize(
    "data",
    [
        pdf(
            [lines("Scope", "Only queues."), lines("Still scope.", "Limits", "Ten a day.")],
            outline=[("Scope", 0), ("Limits", 1)],
        ),
        pdf(
            [
                text("Scope", 730, size=16)
                + lines("Only queues.", "Still scope.")
                + text("Limits", 600, size=16)
                + text("Ten a day.", 580)
            ]
        ),
    ],
    ids=["outline", "type size"],
)
def test_pdf_sections(data):
    assert look(data, "a.pdf", "Still scope.", "Section: Scope").locator_checked
    assert look(data, "a.pdf", "Ten a day.", "Section: Scope").suggested_locator == "Section: Limits"


def test_a_raised_digit_is_an_exponent_and_a_loose_accent_is_composed():
    data = pdf([text("Micha¨el has 10", 700) + text("6", 703.5, size=7, x=142.5) + text("rows.", 700, x=150)])
    assert look(data, "a.pdf", "Michaël has 10⁶ rows.").status == "matched"
    assert look(data, "a.pdf", "has 106 rows.").status == "not-found"


def test_a_footnotes_number_is_set_apart_from_its_first_word():
    data = pdf([text("5", 703.5, size=7) + text("This is a note.", 700, x=75.9) + text("3D is flat.", 650)])
    statuses = [look(data, "a.pdf", words).status for words in ("This is a note.", "3D is flat.")]
    assert statuses == ["matched", "matched"]


def test_a_miss_on_a_scanned_page_is_unreachable():
    data = pdf([*BODIES, PICTURE])
    assert look(data, "a.pdf", "Words in the picture.", "p. 4").status == "unreachable"
    assert look(data, "a.pdf", "Words in the picture.", "p. 1").status == "not-found"


def test_docx_text_and_headings():
    assert look(WORD, "a.docx", "Backups run 10³ times.", "Heading: Grenzen").locator_checked
    assert look(WORD, "a", "Free 5 GB", "Heading: Grenzen").suggested_locator == "Section: Prices"


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (pdf([PICTURE]), "a.pdf", "the PDF has no text layer"),
        (encrypted_pdf(), "a.pdf", "the PDF is encrypted"),
        (MANUAL[:200], "a.pdf", "the PDF is broken"),
        (b"", "a.pdf", "the PDF is broken"),
        (WORD[:200], "a.docx", "the DOCX is broken"),
        (docx("<w:p>"), "a.docx", "the DOCX is broken"),
        (docx("", prolog='<!DOCTYPE d [<!ENTITY a "b">]>'), "a.docx", "XML entities"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "a.docx", "encrypted"),
        (docx(" " * 200_000), "a.docx", "larger than 100000 bytes"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_says_why(data, name, reason):
    with pytest.raises(Unreadable, match=reason):
        extract(Content(data, name), 100_000)


@pytest.mark.parametrize(("data", "name"), [(MANUAL, "a.pdf"), (WORD, "a.docx")], ids=["pdf", "docx"])
def test_damage_gives_a_result_or_a_reason(data, name):
    chance = random.Random(1)
    outcomes = set()
    for _ in range(300):
        damaged = bytearray(data)
        for _ in range(chance.randint(1, 8)):
            damaged[chance.randrange(len(data))] = chance.randrange(256)
        try:
            outcomes.add(look(bytes(damaged), name, "That is all.", "p. 1").status)
        except Unreadable:
            outcomes.add("unreadable")
    assert "unreadable" in outcomes
