"""Markdown, as rendered and as written."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import chain

from sphinx_evidence.markup import Element
from sphinx_evidence.markup.markdown import inline_tokens, read_markdown
from sphinx_evidence.sources.document import DEAD, BlockStart, Document, painted
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.formats.own_text import claims_in, without_lines
from sphinx_evidence.sources.formats.plain import Title, line_view
from sphinx_evidence.sources.formats.withdrawn import (
    MAX_PARSED,
    Stretch,
    blanked,
    stretches_of,
    struck_in_markdown,
    withdrawn_elements,
)
from sphinx_evidence.sources.normalise import tidy

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|</?[a-zA-Z][^<>]*>", re.DOTALL)
_ROLE = re.compile(r"\{[\w:-]+\}$")
_HEADING_ID = re.compile(r"\s*\{#[\w-]+\}$")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.{1,500}?)</h\1>", re.IGNORECASE | re.DOTALL)
_FIELD = re.compile(r"(\w+):(.*)")
_MAX_NESTING = 5
_USUAL_DEAD = re.compile(r"<!--.*?(?:-->|\Z)|~~[^~]{1,2000}~~(?!~)|%(?<![^\n]%)[^\n]*", re.DOTALL)
_MAY_HIDE = re.compile(r"<|~~|% |^\s*%|claim|evidence-map", re.IGNORECASE | re.MULTILINE)


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    text = without_lines(tidy(text), content.own_lines)
    if len(text) > MAX_PARSED:
        doubt = doubt or "the Markdown is too long to be read as rendered"
        view = line_view(text.split("\n"), kinds=lambda: painted(len(text), _marked_as_dead(text)))
        return Document([view], doubt=doubt)
    comments: list[Stretch] = []
    struck: list[Stretch] = []
    shown = text
    if _MAY_HIDE.search(text):
        markup = read_markdown(text)
        comments, struck = stretches_of(markup, markup.walk("comment")), struck_in_markdown(markup)
        text = without_lines(text, claims_in(markup))
        # The renderer knows HTML comments, and leaves them out.
        of_myst = stretches_of(markup, (it for it in markup.walk("comment") if it.marker == "%"))
        shown = blanked(text, [*struck, *of_myst])
    lines = shown.split("\n")
    body_start, front_matter = _front_matter(lines)
    rendered = [""] * len(lines)
    titles: list[Title] = []
    starts: list[BlockStart] = []
    _render("\n".join(lines[body_start:]), body_start, rendered, titles, starts)
    dead = [(start, end, DEAD) for start, end in (*comments, *struck)]
    return Document(
        [line_view(rendered, titles), line_view(text.split("\n"), titles, lambda: painted(len(text), dead))],
        doubt=doubt,
        title=front_matter.get("title") or (titles[0].text if titles else ""),
        publisher=front_matter.get("publisher") or front_matter.get("author", ""),
        published=stated_date(front_matter.get("date", "")),
        block_starts=lambda: starts,
    )


def _marked_as_dead(text: str) -> Iterator[tuple[int, int, str]]:
    """By their markers alone, so in a block of code too."""
    comments = (found.span() for found in _USUAL_DEAD.finditer(text))
    return ((start, end, DEAD) for start, end in chain(comments, withdrawn_elements(text)))


def _front_matter(lines: list[str]) -> tuple[int, dict[str, str]]:
    if lines[0].rstrip() != "---":
        return 0, {}
    end = next((at for at in range(1, len(lines)) if lines[at].rstrip() in ("---", "...")), -1)
    fields = filter(None, map(_FIELD.fullmatch, lines[1 : max(end, 0)]))
    values = {field[1].lower(): field[2].strip() for field in fields}
    return end + 1, {name: value.strip("\"'") for name, value in values.items() if value[:1] not in "[{|>"}


def _render(
    text: str, first: int, rendered: list[str], titles: list[Title], starts: list[BlockStart], depth: int = 0
) -> None:
    """Put each piece of visible text on the line that it was written on."""
    # A source is seldom MyST, so a line that starts with `%` or `:::` is taken for text.
    for element in read_markdown(text, enter=lambda _: False, extensions=()).elements:
        start, end, visible = first + element.first - 1, first + element.last, element.text
        if element.kind == "comment" or element.is_inline:
            continue
        if element.kind == "directive" and depth < _MAX_NESTING:
            if not element.info.startswith(("{code", "{literal", "{math", "{raw")):
                _render(element.text, start + 1, rendered, titles, starts, depth + 1)
            continue
        if element.kind == "heading":
            visible = _HEADING_ID.sub("", _inline_text(element))
            titles.append(Title(visible, element.level, start + 1))
        elif element.kind in ("prose", "label"):
            visible = _inline_text(element)
        elif element.kind == "html":
            visible = _without_tags(element.text)
            for heading in _HTML_HEADING.finditer(element.text):
                number = start + element.text.count("\n", 0, heading.start()) + 1
                titles.append(Title(_without_tags(heading[2]), int(heading[1]), number))
        elif element.marker:
            start += 1
        if visible.strip():
            at = min(start, end - 1)
            starts.append(BlockStart(at + 1, len(rendered[at].split()), element.kind in ("prose", "html")))
        for at, line in enumerate(visible.split("\n"), start):
            if line:
                rendered[min(at, end - 1)] += f" {line}"


def _inline_text(element: Element) -> str:
    parts: list[str] = []
    for child in inline_tokens(element):
        if child.type == "code_inline" and parts:
            parts[-1] = _ROLE.sub("", parts[-1])
        if child.type in ("text", "code_inline"):
            parts.append(child.content.replace("\n", " "))
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type == "html_inline":
            parts.append(" " if child.content.lower().startswith("<br") else _without_tags(child.content))
    return "".join(parts)


def _without_tags(markup: str) -> str:
    return html.unescape(_TAG.sub(lambda tag: "\n" * tag[0].count("\n"), markup))
