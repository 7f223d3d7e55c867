"""Searching a file for tokens that should be absent from its live code and text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from sphinx_evidence.code.lexing import COMMENT, DOCSTRING
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.document import DEAD, HIDDEN, View
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.formats.charset import NOT_TEXT
from sphinx_evidence.sources.matching import Match, comparable

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\x00|\x28\xb5\x2f\xfd|%PDF-")


def lines_with(name: str, content: Content, max_bytes: int) -> list[int]:
    """The lines that hold the tokens of ``name``. Raises ``Unreadable``."""
    tokens = comparable(name)
    views = [view for view in _views(content, tokens, max_bytes) if not view.is_all_comment]
    return sorted(
        {view.lines.at(match.start) if view.lines else 1 for view in views for match in _live(view, tokens)}
    )


def _views(content: Content, tokens: str, max_bytes: int) -> Iterator[View]:
    """Only its name says what a file is, so that no first line or stray byte can hide the rest."""
    content = replace(content, trusts_name=True)
    if content.format in ("pdf", "docx"):
        yield from extract(content, max_bytes).views
        return
    if _PACKED.match(content.data):
        raise Unreadable("it is compressed")
    for reading in _readings(content, tokens):
        try:
            document = extract(reading, max_bytes)
        except Unreadable as error:
            if reading is not content or not str(error).startswith(NOT_TEXT):
                raise
        else:
            yield from document.views
            yield from [document.markup] if document.markup else []


def _readings(content: Content, tokens: str) -> Iterator[Content]:
    """The file and, if it has control bytes, its text with those left out and with spaces for them."""
    yield content
    if not _CONTROL.search(content.data) or content.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return
    for filler in (b"", b" "):
        text = _CONTROL.sub(filler, content.data).decode("utf-8", "replace")
        if _longest_word(tokens)[1:] in text:
            yield replace(content, data=text.encode())


def _longest_word(tokens: str) -> str:
    return max(re.findall(r"\w+", tokens), key=len, default="")


def _live(view: View, tokens: str) -> Iterator[Match]:
    text = view.haystack.text
    if _longest_word(tokens)[1:] not in text:  # most files are passed over without being split into tokens
        return
    matches = view.haystack.find(tokens)
    if view.is_code:
        matches = [match for match in matches if text[match.start] == tokens[0]]
    if view.code:
        matches += view.code.find(tokens, 0, len(text), at_least=1)
    for match in matches:
        kind = view.kinds[match.start : match.start + 1]
        if kind not in (COMMENT, DOCSTRING, DEAD, HIDDEN) or (kind == COMMENT and _may_be_live(view, match)):
            yield match


def _may_be_live(view: View, match: Match) -> bool:
    """What a lexer takes for a comment may be the rest of an address or a command, or be read by cgo."""
    start = match.start
    while start and view.kinds[start - 1 : start] == COMMENT:
        start -= 1
    around = view.text[max(start - 2, 0) : start + 2]
    return bool(re.fullmatch(r"\w://|.\w;\w", around)) or 'import "C"' in view.text
