"""Plain text and code, and the "as written" reading that every text format has."""

from __future__ import annotations

import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from sphinx_evidence.code.lexing import COMMENT, PLAIN, kinds_of, language_of
from sphinx_evidence.sources.document import (
    DEAD,
    REMARK,
    Document,
    Heading,
    Ruler,
    View,
    close_sections,
)
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.own_text import without_lines
from sphinx_evidence.sources.normalise import BARRIER, BLOCK, LINE, one_line, tidy

_COMMENT = re.compile(r"\s*(#+:?|//[/!]?|/?\*+|--|;+|%+|>+)(?:\s|$)")
_SPACES = re.compile(r"\s\s+")
_UNDERLINE = re.compile(r"([!-/:-@\[-`{-~])\1+\s*")
_NUMBERED = re.compile(r"(?:Appendix )?((?:\d+|[A-Z])(?:\.\d+)*)\.? +[A-Z](?:(?! \. |\.\.).){0,70}[^.,;:\s]")
_DOCUMENT_LANGUAGES = ("tex", "org", "groff", "typst", "wikitext")
_PROSE_SUFFIXES = ("", ".txt", ".text")


class Title(NamedTuple):
    """A heading, by its line in the file."""

    text: str
    level: int
    line: int


def read(content: Content, max_bytes: int) -> Document:
    written, doubt = decode_text(content)
    written = tidy(written)
    text = without_lines(written, content.own_lines)
    lines, name = text.split("\n"), PurePosixPath(content.name).name
    language = language_of(name, text)
    is_code = bool(language) or content.suffix not in _PROSE_SUFFIXES or name.startswith(".")
    titles = [] if is_code else list(underlined_titles(lines)) or list(_numbered_titles(lines))

    def kinds() -> str:
        found = kinds_of(written, language)
        if language in _DOCUMENT_LANGUAGES:
            return found.replace(COMMENT, DEAD)
        return found if is_code else found.replace(COMMENT, REMARK)

    view = line_view(lines, titles, kinds)
    view.is_code, view.language = is_code and language not in _DOCUMENT_LANGUAGES, language
    if language == "python":
        view.unindented = bytes(bool(line[:1].strip()) for line in lines)
    views = [view]
    if language not in _DOCUMENT_LANGUAGES and any(_COMMENT.match(line) for line in lines):
        comments = line_view(_comments(lines), titles)
        comments.find_kinds = lambda: (COMMENT if is_code else REMARK) * len(comments.text)
        comments.is_all_comment, comments.language = True, language
        views.append(comments)
    return Document(views, doubt=doubt, is_code=is_code)


def line_view(
    lines: Sequence[str], titles: Sequence[Title] = (), kinds: Callable[[], str] | None = None
) -> View:
    """``kinds`` gives a letter for each character of the joined lines, which must then be tidy."""
    # A source may have millions of lines, for which lists would take several times the memory.
    text, ruler = io.StringIO(), Ruler(array("q"), array("q"))
    offset, separator = 0, LINE
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            separator = BLOCK
            continue
        ruler.mark(offset, number)
        if words := one_line(tidy(line)):
            offset += text.write(separator + words if offset else words)
            separator = LINE
    view = View(text.getvalue(), ruler)
    add_titles(view, titles)
    if kinds:
        view.find_kinds = lambda: _of_words("\n".join(lines), kinds())
    return view


def _of_words(text: str, kinds: str) -> str:
    """A view has the same words as its text, with one character between them."""
    if not kinds.strip(PLAIN):
        return ""
    kept, done = io.StringIO(), len(text) - len(text.lstrip())
    for spaces in _SPACES.finditer(text, done):
        kept.write(kinds[done : spaces.start() + 1])
        done = spaces.end()
    return kept.getvalue() + kinds[done : len(text) + 1]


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


def _comments(lines: Iterable[str]) -> list[str]:
    """Comments without their markers, so that a quote can run over several of their lines."""
    return [line[marker.end() :] if (marker := _COMMENT.match(line)) else BARRIER for line in lines]
