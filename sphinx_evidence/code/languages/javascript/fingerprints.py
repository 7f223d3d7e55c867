"""The words that a review's fingerprint of a script is taken from. This is a stored format."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING

from sphinx_evidence.code.languages.javascript.gaps import parse_around_gaps
from sphinx_evidence.code.syntax.tree import language
from sphinx_evidence.code.words import WORD, literal, unwrapped

if TYPE_CHECKING:
    from tree_sitter import Query

_WORD = re.compile(WORD)


class Wording:
    """The parser says only where comments and literals are, which the language fixes."""

    def __init__(self, data: bytes, grammar: str) -> None:
        from tree_sitter import QueryCursor

        root = parse_around_gaps(data, grammar)
        nodes = QueryCursor(_verbatim_query(grammar)).captures(root).get("found", ())
        self._data = data
        self._verbatim = sorted((node.start_byte, node.end_byte, node.type == "comment") for node in nodes)

    def _within(self, start: int, end: int) -> list[tuple[int, int, bool]]:
        """The bytes of each comment or literal in a range, and whether it is a comment."""
        return self._verbatim[bisect_left(self._verbatim, (start,)) : bisect_left(self._verbatim, (end,))]

    def words(self, start: int, end: int) -> list[str]:
        data = self._data
        words, position = list[str](), start
        for first, last, is_comment in self._within(start, end):
            if first >= position:
                words += _WORD.findall(data[position:first].decode())
                if not is_comment:
                    words.append(literal(data[first:last].decode()))
                position = last
        return unwrapped(words + _WORD.findall(data[position:end].decode()))

    def undocumented(self, start: int, end: int) -> str:
        """A declaration as written, with its indentation, less the JSDoc inside it."""
        data = self._data
        before = data[data.rfind(b"\n", 0, start) + 1 : start]
        parts, position = [before[len(before.rstrip()) :]], start
        for first, last, is_comment in self._within(start, end):
            if is_comment and data.startswith(b"/**", first):
                parts.append(data[position:first].rstrip())
                position = last
        # To the compiler, the separator after a member belongs to it. A variable's belongs to its statement.
        is_variable = before.rstrip().endswith((b"const", b"let", b"var"))
        if data[end : end + 1] in (b";", b",") and not is_variable:
            end += 1
        return b"".join([*parts, data[position:end]]).decode()


@cache
def _verbatim_query(grammar: str) -> Query:
    from tree_sitter import Query

    return Query(language(grammar), "[(comment) (string) (template_string) (regex)] @found")
