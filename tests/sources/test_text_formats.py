import pytest

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.formats import Content, extract
from tests.sources.support import LIMIT, look

ARTICLE = "<p>" + "This page has plenty to say about other things. " * 40 + "</p>"
MARKDOWN = """---
title: "Limits"
date: 2024-03-02
---
# Guide

## Rate `limits`

The API allows **100 requests** a [minute](https://example.org/m)
for each {term}`key`. It is ~~not~~ fixed.

| Plan | Calls |
|---|---|
| Free | *ten* |

```sh
# not a heading
```

```{note}
Retries are _free_.
```

Billing
-------
> Invoices are
> monthly.
"""
RST = """=====
Guide
=====

Rate ``limits``
===============

The API allows **100 requests** a `minute
<https://example.org/m>`_ for each :class:`~api.Key`, as a * b. See_ this::

    max_size = 3

Billing
=======

- Invoices are *monthly*.
"""
VTT = """WEBVTT

NOTE not spoken

intro
04:10.000 --> 04:13.500 align:start
<v Ana>We never &amp; ever

04:13.500 --> 04:16.000
<i>drop</i> messages.

1:05:00.000 --> 1:05:02.000
Goodbye.
"""
SRT = "1\n00:04:10,000 --> 00:04:13,500\n{\\an8}We never & ever\n\n"
SRT += "2\n00:04:13,500 --> 00:04:16,000\ndrop messages.\n"


def visible(html: str) -> str:
    return " ".join(extract(Content(html.encode(), "a.html"), LIMIT).views[0].text.split())


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>t</title><style>a{}</style><p>a<!-- b --><script>c</script><template>d</template>", "a"),
        ("un<b>bro</b>ken<p>next</p>line<br>after", "unbroken next line after"),
        ("<table><tr><td>1<td>5<tr><th>x</table><ul><li>a<li>b</ul>", "1 5 x a b"),
        ("&lt;a&gt; &eacute;&#x41;&nbsp;&amp;lt;", "<a> éA &lt;"),
        ('a <span hidden>b</span><i style="color:red; display: none">c</i><img alt="d">', "a"),
        ('<div role="tabpanel" hidden>tab</div><details><summary>s</summary>more</details>', "tab s more"),
        ("10<sup>-6</sup> and 2<sup>nd</sup> in 2020<sup><a href=#n>1</a></sup>", "10⁻⁶ and 2nd in 20201"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=range(8),
)
def test_html_gives_its_visible_text(html, text):
    assert visible(html) == text


def test_a_quote_is_not_found_in_our_own_rendering_of_it():
    page = '<p>It is</p><blockquote class="x evidence-quote">never safe</blockquote><p>safe</p>'
    assert [look(page, "a.html", words).status for words in ("never safe", "It is safe")] == ["not-found"] * 2
    assert look(page, "a.html", "never safe", "L1", is_file=True).status == "not-found"


def test_an_html_file_has_lines_only_for_a_line_locator():
    page = "<p>Hello</p>\n<script>limit = 3</script>"
    assert look(page, "a.html", "limit = 3", "L2", is_file=True).locator_checked
    assert look(page, "a.html", "limit = 3", is_file=True).status == "not-found"


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ('<div id="root"></div><script src="a.js"></script>', "JavaScript"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "JavaScript"),
        (
            "<nav>Home, products, pricing and all the rest</nav><div id=app></div><script></script>",
            "JavaScript",
        ),
        ("<h1>Welcome back</h1><input type=PASSWORD>", "login"),
        ("<p>Please sign in to continue.</p>", "login"),
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies</p>", "bot challenge"),
        ('<meta http-equiv="Refresh" content="0; URL=/new">Moved', "another address"),
        ("<title>Page not found</title>Sorry", "missing address"),
        ("", "no text"),
    ],
)
def test_a_page_that_stands_in_the_way_is_unreachable(page, reason):
    result = look(page, "a.html", "The API allows 100 requests.")
    assert result.status == "unreachable"
    assert reason in result.reason


@pytest.mark.parametrize(
    "page",
    [
        ARTICLE + "<input type=password><noscript>Please enable JavaScript</noscript>",
        "<script>track()</script><p>Our pricing is described elsewhere now.</p>",
        "<input type=password><p>The API allows 300 requests.</p>",
    ],
    ids=range(3),
)
def test_a_real_page_is_not_excused(page):
    assert look(page, "a.html", "The API allows 100 requests.").status == "not-found"


@pytest.mark.parametrize(
    ("data", "content_type"),
    [
        ("<p>Привет, мир".encode("utf-16"), "text/html; charset=koi8-r"),
        ("<meta charset=koi8-r><p>Привет, мир".encode("cp1251"), 'text/html; Charset="windows-1251"'),
        ("<meta charset=koi8-r><p>Привет, мир".encode("koi8-r"), "text/html"),
        ("<meta charset=koi8-r><p>Привет, мир".encode("koi8-r"), "text/html; charset=utf-8"),
        ("<p>Привет, мир".encode(), "text/html; charset=iso-8859-1"),
        ("<p>Привет, мир".encode(), "text/html; charset=base64"),
        ("<p>Привет, мир".encode(), "text/html; charset=nonsense"),
        ("<!DOCTYPE html><p>Привет, <b>мир".encode(), "application/octet-stream"),
        ("<html><p>Привет, <b>мир".encode(), "application/pdf"),
    ],
    ids=range(9),
)
def test_charset_and_content_type(data, content_type):
    assert look(data, "page", "Привет, мир", content_type=content_type).status == "matched"


def test_text_in_an_unknown_charset_is_unreachable_unless_the_guess_finds_the_quote():
    result = look("Привет, мир".encode("cp1251"), "a.txt", "Привет, мир")
    assert (result.status, result.reason) == (
        "unreachable",
        "the source is not UTF-8 and declares no charset",
    )
    french = "Le délai est fixé à trente secondes, après quoi la requête échoue."
    assert look(french.encode("cp1252"), "a.txt", "fixé à trente secondes").status == "matched"


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png", "not in a format that can be read"),
        (b"<dl><dd>" * 30_000, "a.html", "nests its elements"),
        (b"WEBVTT\n", "a.vtt", "no cues"),
    ],
    ids=range(3),
)
def test_what_cannot_be_read_says_why(data, name, reason):
    with pytest.raises(Unreadable, match=reason):
        look(data, name, "words")


@pytest.mark.parametrize(
    ("source", "name", "excerpt", "locator"),
    [
        (MARKDOWN, "a.md", "allows 100 requests a minute for each key.", "L9-L10"),
        (MARKDOWN, "a.MD", "allows **100 requests** a [minute]", "Section: Rate limits"),
        (MARKDOWN, "a.md", "Free ten", "L14"),
        (MARKDOWN, "a.md#user-content-rate-limits", "Retries are free.", "L21"),
        (MARKDOWN, "a.md#billing", "Invoices are monthly.", "L26-27"),
        (
            RST,
            "a.rst",
            "allows 100 requests a minute for each Key, as a * b. See this: max_size = 3",
            "L8-L11",
        ),
        (RST, "a.rst", "allows **100 requests**", "Section: Guide → Rate limits"),
        (RST, "a.rst", "Invoices are monthly.", "Section: Billing"),
        (
            "1.  Intro\n\n   Hi.\n\n2.1.  Limits\n\n   Keys are\n   short.\n",
            "rfc.txt",
            "Keys are short.",
            "§ 2.1",
        ),
        ("x = 1\n# Never more than\n# ten tries.\n", "a.py", "Never more than ten tries.", "L2-L3"),
        ("a\x0cb\u2028c\nsecond\n", "a.c", "second", "L2"),
        (VTT, "a.vtt", "We never & ever drop messages.", "04:10"),
        (VTT, "talk", "Goodbye.", "1:04:10-1:05:00"),
        (SRT, "a.srt", "We never & ever drop messages.", "00:04:12"),
    ],
    ids=range(14),
)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_text_is_found_at_its_locator(source, name, excerpt, locator, newline, encoding):
    result = look(source.replace("\n", newline).encode(encoding), name, excerpt, locator)
    assert (result.status, result.locator_checked) == ("matched", True)


@pytest.mark.parametrize(
    ("source", "name", "excerpt"),
    [
        (MARKDOWN, "a.md", "It is not fixed."),
        (MARKDOWN, "a.md", "It is fixed."),
        (RST, "a.rst", "as a b"),
        ("x = 1\n# y = 2\n", "a.py", "x = 1 y = 2"),
        (VTT, "a.vtt", "not spoken"),
        (SRT, "a.srt", "ever 2"),
    ],
    ids=range(6),
)
def test_rendering_adds_no_false_match(source, name, excerpt):
    assert look(source, name, excerpt).status == "not-found"


def test_the_right_locator_for_each_kind():
    assert look(VTT, "a.vtt", "drop messages", "00:30").suggested_locator == "04:13-04:16"
    assert (
        look(MARKDOWN, "a.md", "Retries are free", "Section: Billing").suggested_locator
        == "Section: Rate limits"
    )
    assert look(RST, "a.rst", "Invoices are monthly", "L1").suggested_locator == "L16"


def test_scrolling_captions_are_read_once():
    source = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:00:01.500><c> never</c>\n\n"
        "00:02.000 --> 00:03.000\nwe never\ndrop<00:00:02.500><c> them</c>\n"
    )
    assert look(source, "a.vtt", "we never drop them", "00:01").occurrences == 1
    assert look(source, "a.vtt", "never we never").status == "not-found"
