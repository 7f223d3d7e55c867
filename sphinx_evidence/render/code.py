"""Code as code: its language, its line breaks and its colours."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from textwrap import dedent

_PROSE = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm", ".xhtml", ".tex", ".pdf", ".docx")
_GAP = r"(\s++(?:(?:#|//).*+\n\s*+)*?)"
"""Space, and the comments that a quote of code may leave out."""
_KINDS = (
    ("Token.Comment", "comment"),
    ("Token.Literal.String.Doc", "comment"),
    ("Token.Literal.String", "string"),
    ("Token.Literal.Number", "number"),
    ("Token.Keyword", "keyword"),
    ("Token.Operator.Word", "keyword"),
    (("Token.Name.Function", "Token.Name.Class", "Token.Name.Tag"), "name"),
)


def language_of(file: str) -> str:
    """Pygments' name for it; empty for prose."""
    suffix = posixpath.splitext(file)[1].lower()
    return "" if suffix in _PROSE else _language(suffix)


@cache
def _language(suffix: str) -> str:
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(f"file{suffix}")
    return lexer.aliases[0] if lexer and lexer.aliases else ""


def with_line_breaks(excerpt: str, text: str) -> str:
    """The excerpt as the file lays it out, and nothing more of the file. Empty if it is not there as such."""
    words = excerpt.split()
    found = re.search(_GAP.join(map(re.escape, words)), text)
    if found is None:
        return ""
    before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
    gaps = ("\n" + gap.rpartition("\n")[2] if "\n" in gap else gap for gap in found.groups())
    indent = before[: len(before) - len(before.lstrip())]
    return dedent("".join(gap + word for gap, word in zip((indent, *gaps), words, strict=True)))


def tokens(text: str, language: str) -> Iterator[tuple[str, str]]:
    """Each piece of the text, with its kind if it has a colour."""
    if not language:
        yield text, ""
        return
    from pygments.lexers import get_lexer_by_name

    for token, piece in get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(text):
        yield piece, next((kind for start, kind in _KINDS if str(token).startswith(start)), "")
