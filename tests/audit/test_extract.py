import pytest

from sphinx_evidence.english.figures import agreement, figures
from sphinx_evidence.english.references import references
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.statements import categorise
from tests.audit.support import FIGURE, offline


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith et al. (2020) found it, e.g. in v1.2.", "etcd agrees."],
        ["It reads `a. B` first.", "Then it stops!", "Why?"],
        ["He said “It works.”", "J. R. Smith did not."],
        ["Disks, tapes etc. are slow.", "So are disks, tapes etc.", "Nobody minds."],
        ["See https://example.org/a.B for it.", "It is 3.5 ms."],
        ["它很快。", "它很小。"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = f" {' '.join(sentences)}\n"
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@pytest.mark.parametrize(
    ("sentence", "category"),
    [
        ("The queue keeps its messages on disk.", "factual"),
        (FIGURE, "statistical"),
        ("RFC 9110 defines the status codes.", "citation"),
        ("Smith et al. (2020) report fewer defects.", "citation"),
        ("The library is maintained by Acme.", "entity"),
        ("Long locks cause timeouts under load.", "causal"),
        ("The broker was rewritten in March 2019.", "temporal"),
        ("Set the timeout to 30 seconds.", None),
        ("To start it, run the installer.", None),
        ("I think that the design is sound.", None),
        ("Is the queue durable?", None),
        ("Imagine a queue that holds 10 million messages.", None),
        ("$ pip install thing --upgrade", None),
        ("It is a delightful, best-in-class relay.", None),
    ],
)
def test_categories(sentence, category):
    assert categorise(sentence) == category


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("It takes 2 minutes.", "It takes 120 seconds.", "same"),
        ("It does 100 requests a minute.", "It does 6,000 requests per hour.", "same"),
        ("It does 100 requests a minute.", "It does 100 requests/s.", "differs"),
        ("It holds 1 GB.", "It holds 1024 MiB.", "same"),
        ("It cost $1.5 million.", "It cost 1,500,000 dollars.", "same"),
        ("It has over 1000 seats.", "It has 987 seats.", "differs"),
        ("It has over 1000 seats.", "It has 1200 seats.", "same"),
        ("It has over 1000 seats.", "It has more than 500 seats.", "open"),
        ("It has about 1000 seats.", "It has 987 seats.", "same"),
        ("It has 1000 seats.", "It has 987 seats.", "rounded"),
        ("It waits three days.", "It waits 72 hours.", "same"),
        ("It came out on 5 March 2024.", "It came out on 2024-03-05.", "same"),
        ("It came out in 2024.", "It came out on March 5, 2024.", "same"),
        ("It came out in March 2024.", "It came out in 2024.", "open"),
        ("It needs Python 3.10.", "It needs Python 3.1.", "differs"),
        ("It needs version 2.0.", "It needs v2.", "same"),
    ],
)
def test_figures_compare_across_spellings(ours, theirs, expected):
    (said,), (source,) = figures(ours), figures(theirs)
    assert (said.unit, agreement(said, source)) == (source.unit, expected)


def test_labels_and_code_are_not_figures():
    assert figures("Listing 10-4 in chapter 3 sets `n = 500` for SHA-256 on port 8080.") == ()


def test_references_are_found_in_words_and_links():
    text = (
        "See RFC 793, PEP-8, cve-2021-44228, arXiv:1706.03762v2, (doi:10.1000/a(1)b). and pip `My_Lib==1.2`."
    )
    assert list(map(str, references(text, ["https://peps.python.org/pep-0484/"]))) == [
        *("doi:10.1000/a(1)b", "arXiv:1706.03762", "RFC 793", "CVE-2021-44228"),
        *("PEP 8", "PEP 484", "my-lib==1.2"),
    ]
    assert references("The test `x==1.0` is true.") == []


MARKDOWN = f"""\
---
title: {FIGURE}
---
# Title

The first line is here and
goes on. The *second* one has `a
b` in it. The third is [linked](https://example.org/a
"title") too.
The fourth has a note.[^n]

```python
{FIGURE}
```

    {FIGURE}

<!-- {FIGURE} -->
<pre>{FIGURE}</pre>

$$
{FIGURE}
$$

````{{note}}
:class: wide

The fifth is in a note, by {{rfc}}`9110`.
```{{mermaid}}
{FIGURE}
```
````

```{{claim}} {FIGURE}
{FIGURE}
```

| Head is a cell |
|---|
| The sixth is in a cell. ~~{FIGURE}~~ |

[^n]: <https://example.org/n>
"""
RST = f"""\
Title
=====

.. meta::
   :description: {FIGURE}
The first line is here and
goes on. The *second* one has ``a
b`` in it. The third is `linked
<https://example.org/a>`_ too.
The fourth has a note [#n]_.

.. code-block:: python

   {FIGURE}

::

   {FIGURE}

.. {FIGURE}

.. include:: missing.rst

.. note::
   :class: wide


   The fifth is in a note, by :rfc:`9110`.

   .. unknown-to-us:: {FIGURE}

      {FIGURE}

.. claim:: {FIGURE}

   {FIGURE}

.. list-table::

   * - The sixth is in a cell.

.. [#n] https://example.org/n
"""


@pytest.mark.parametrize(("text", "format"), [(MARKDOWN, "markdown"), (RST, "rst")], ids=["md", "rst"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_both_markups_give_the_same_prose_on_the_right_lines(text, format, newline):
    found = offline(text.replace("\n", newline), format).statements
    assert [(s.id, s.place.line, s.text, s.links) for s in found] == [
        ("C1", 6, "The first line is here and goes on.", ()),
        ("C2", 7, "The second one has `a b` in it.", ()),
        ("C3", 8, "The third is linked too.", ("https://example.org/a",)),
        ("C4", 10, "The fourth has a note.", ("https://example.org/n",)),
        ("C5", 28, "The fifth is in a note, by RFC 9110.", ()),
        ("C6", 40, "The sixth is in a cell.", ()),
    ]


def test_plain_text_has_paragraphs_lists_and_blocks_of_code():
    text = f"Title\n=====\n\nThe first is\nwrapped. The second is not.\n- The third is.\n\n    {FIGURE}\n"
    found = offline(text, "text").statements
    assert [(s.place.line, s.place.column, s.text) for s in found] == [
        (4, 1, "The first is wrapped."),
        (5, 10, "The second is not."),
        (6, 3, "The third is."),
    ]


def test_praise_is_marked_as_unfalsifiable_and_not_rated():
    report = offline("It is a delightful, best-in-class relay.")
    assert (report.statements, len(report.unfalsifiable)) == ([], 1)


def test_another_language_is_named_and_keeps_its_references():
    report = offline("Der Dienst speichert jede Nachricht auf der Platte. " * 12 + "Siehe RFC 9110.")
    assert (report.not_english, [s.text for s in report.statements]) == (["/page.md"], ["Siehe RFC 9110."])
