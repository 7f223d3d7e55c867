"""The parts of a document's own text that it has taken back: comments, and struck-out or hidden words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from sphinx_evidence.markup import Element, Markup
from sphinx_evidence.sources.normalise import BARRIER

Stretch = tuple[int, int]

MAX_PARSED = 2 * 2**20
"""A longer document is not parsed, which would take minutes."""
STRUCK_TAGS = ("del", "s", "strike")
_WITHDRAWING_TAG = re.compile(
    rf"""<(?:({"|".join(STRUCK_TAGS)}|template)(?:\s[^<>]*)?
      | (?![^<>]*tabpanel)([a-z][\w-]*)\s(?:[^<>]*\s)?
        (?:hidden(?![\w-]|=.until)|style=[^<>]*(?:display\s*:\s*none|visibility\s*:\s*hidden|line-through))[^<>]*
    )(?<!/)>""",
    re.IGNORECASE | re.VERBOSE,
)
_EMPTY_TAGS = ("input", "img", "br", "hr", "link", "meta")
_INLINE_CODE = re.compile(r"(?<!`)(`++)[^\n]*?(?<!`)\1(?!`)")
_STRUCK = re.compile(r"(?<![~\\])~~(?![~\s])(?:(?!\n\s*\n).){1,2000}?(?<![~\s])~~(?!~)", re.DOTALL)


def stretches_of(markup: Markup, elements: Iterable[Element]) -> list[Stretch]:
    starts = list(accumulate((len(line) + 1 for line in markup.lines), initial=0))
    size = starts[-1] - 1

    def end(element: Element) -> int:
        if element.last > len(markup.lines):
            return size
        column = len(markup.lines[element.last - 1]) if element.end_column is None else element.end_column
        return starts[element.last - 1] + column

    return [(starts[element.first - 1] + element.column, end(element)) for element in elements]


def withdrawn_elements(html: str) -> Iterator[Stretch]:
    """In HTML as it is written. An element that is never closed ends with its line."""
    at = 0
    while opening := _WITHDRAWING_TAG.search(html, at):
        name, at = opening[1] or opening[2], opening.end()
        if name.lower() in _EMPTY_TAGS:
            continue
        depth = 1
        for tag in re.compile(rf"<(/?){name}(?![\w-])[^<>]*>", re.IGNORECASE).finditer(
            html, at, at + 100_000
        ):
            depth += -1 if tag[1] else 1
            if not depth:
                at = tag.end()
                break
        else:
            at = max(html.find("\n", at), at) if not opening[1] else at
        yield opening.start(), at


def struck_in_markdown(markup: Markup) -> list[Stretch]:
    """What code shows is not markup, so it strikes nothing out."""
    text = blanked("\n".join(markup.lines), stretches_of(markup, markup.walk("literal", "comment")))
    text = blanked(text, (code.span() for code in _INLINE_CODE.finditer(text)))
    return [*(struck.span() for struck in _STRUCK.finditer(text)), *withdrawn_elements(text)]


def blanked(text: str, stretches: Iterable[Stretch]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(stretches):
        if end > done:
            start = max(start, done)
            parts += (text[done:start], re.sub(r"\S", BARRIER, text[start:end]))
            done = end
    return "".join(parts) + text[done:]
