"""Plain text and code, and the "as written" reading that every text format has."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sphinx_evidence.sources.document import Document, Heading, View, ViewBuilder, close_sections
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.citations import without_citations
from sphinx_evidence.sources.normalise import BARRIER, one_line, tidy

_COMMENT = re.compile(r"\s*(#+:?|//[/!]?|/?\*+|--|;+|%+|>+)(?:\s|$)")
_UNDERLINE = re.compile(r"([!-/:-@\[-`{-~])\1+\s*")
_NUMBERED = re.compile(r"(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)\.? +[A-Z](?:(?! \. |\.\.).){0,70}[^.,;:\s]")
_PROSE_SUFFIXES = ("", ".txt", ".text")


class Title(NamedTuple):
    """A heading, by its line in the file."""

    text: str
    level: int
    line: int


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    lines = without_citations(text, content)
    titles: list[Title] = []
    if content.suffix in _PROSE_SUFFIXES:
        titles = list(underlined_titles(lines)) or list(_numbered_titles(lines))
    views = [line_view(lines, titles)]
    if any(_COMMENT.match(line) for line in lines):
        views.append(line_view(_comments(lines), titles))
    return Document(views, doubt=doubt, is_code=content.suffix not in _PROSE_SUFFIXES)


def line_view(lines: Iterable[str], titles: Sequence[Title] = ()) -> View:
    builder = ViewBuilder()
    for number, line in enumerate(lines, 1):
        builder.add_line(line, number)
    view = builder.finish()
    add_titles(view, titles)
    return view


def add_titles(view: View, titles: Sequence[Title]) -> None:
    """Give the view its headings, each with the anchor that GitHub would make for it."""
    seen: dict[str, int] = {}
    for title in titles:
        text = one_line(tidy(title.text))
        slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
        seen[slug] = repeats = seen.get(slug, -1) + 1
        anchor = f"{slug}-{repeats}" if repeats else slug
        view.headings.append(Heading(text, title.level, view.lines.start_of(title.line), anchor=anchor))
    close_sections(view)
    view.anchors.update({heading.anchor: (heading.start, heading.end) for heading in view.headings})


def underlined_titles(lines: Sequence[str]) -> Iterator[Title]:
    """Headings as rST writes them: a level is the order in which its style first appears."""
    levels: dict[tuple[str, bool], int] = {}
    for at in range(len(lines) - 1):
        text, under = lines[at].strip(), _UNDERLINE.fullmatch(lines[at + 1])
        if not under or not text or _UNDERLINE.fullmatch(text) or len(under[0]) < min(len(text), 4):
            continue
        above = lines[at - 1].rstrip() if at else ""
        overlined = above == under[0].rstrip()
        if overlined or not (above or lines[at][0].isspace()):
            yield Title(text, levels.setdefault((under[1], overlined), len(levels) + 1), at + 1)


def _numbered_titles(lines: Sequence[str]) -> Iterator[Title]:
    """Headings as RFCs write them: ``2.1.  Limits``, unindented and alone in their paragraph."""
    for at, line in enumerate(lines):
        found = _NUMBERED.fullmatch(line.rstrip())
        alone = found and not any(
            other.strip() for other in (*lines[max(at - 1, 0) : at], *lines[at + 1 : at + 2])
        )
        if (
            found
            and alone
            and (found[1][0].isdigit() or "." in line.split()[0] or line.startswith("Appendix"))
        ):
            yield Title(line, found[1].count(".") + 1, at + 1)


def _comments(lines: Iterable[str]) -> Iterator[str]:
    """Comments without their markers. Code is left out, or commenting a line out would go unseen."""
    for line in lines:
        marker = _COMMENT.match(line)
        yield line[marker.end() :] if marker else BARRIER
