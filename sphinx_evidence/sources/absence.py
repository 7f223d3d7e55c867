"""Checking that no live code or text in some files holds certain tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.lexing import COMMENT, DOCSTRING
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.sources.code_checks import failed
from sphinx_evidence.sources.document import DEAD, HIDDEN, View
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.formats.charset import NOT_TEXT
from sphinx_evidence.sources.matching import Match, comparable
from sphinx_evidence.sources.model import Check, CodeFact, Quote, Status, Unreadable
from sphinx_evidence.sources.searched import searched_files

_MOST_NAMED = 3
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\x00|\x28\xb5\x2f\xfd|%PDF-")


def check_absence(quote: Quote, root: Path, read: Callable[[Path], Content], max_bytes: int) -> Check:
    """The quote's address holds the globs, and its excerpt the tokens. ``read`` may raise ``Unreadable``."""
    fact, tokens = CodeFact("absence", quote.excerpt), comparable(quote.excerpt)

    def lines_in(file: Path) -> list[int]:
        try:
            views = [view for view in _views(read(file), tokens, max_bytes) if not view.is_all_comment]
        except Unreadable as error:
            reason = f"`{shown_path(file, root)}` cannot be read: {error}"
            raise Unknown(reason, "Leave it out with `!` in `:in:`.") from None
        return sorted({v.lines.at(m.start) if v.lines else 1 for v in views for m in _live(v, tokens)})

    try:
        files = searched_files(quote.address, Path(quote.place.file).parent, root)
        places = [(shown_path(file, root), line) for file in files for line in lines_in(file)]
    except Unknown as error:
        message = f"cannot tell whether `{quote.excerpt}` is absent: {error}"
        return failed(fact, "value-unknown", message, error.fix)
    if not places:
        return Check(Status.MATCHED, code=CodeFact("absence", quote.excerpt, shown=str(len(files))))
    named = ", ".join(f"{file}:{line}" for file, line in places[:_MOST_NAMED])
    if len(places) > _MOST_NAMED:
        named += f" and {len(places) - _MOST_NAMED} more"
    file, line = places[0]
    fix = f"Remove it there. If the statement allows for it, add `!/{file}` to `:in:`."
    message = f"this says that `{quote.excerpt}` is absent, but it is in {named}"
    return failed(CodeFact("absence", quote.excerpt, file, line, line), "not-absent", message, fix)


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
    yield from (
        m for m in matches if view.kinds[m.start : m.start + 1] not in (COMMENT, DOCSTRING, DEAD, HIDDEN)
    )
