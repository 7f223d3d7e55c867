"""Taking claims out of a source, since a quote must not be found in a copy of itself.

A build says where its own claims stand, in whatever kind of file. The markup reader finds those of any
other page, such as one of another site.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from sphinx_evidence.markup import Markup
from sphinx_evidence.sources.normalise import BARRIER

_DIRECTIVES = ("claim", "claim-source", "evidence-map")

LineRange = tuple[int, int]
"""A first and a last line. A last line of 0 stands for the end of a value in JSON or YAML."""


def claims_in(markup: Markup) -> list[LineRange]:
    return [(directive.first, directive.last) for directive in markup.directives(*_DIRECTIVES)]


def without_lines(text: str, ranges: Sequence[LineRange]) -> str:
    """With barriers in place of the words on these lines, so that every offset stays."""
    if not ranges:
        return text
    lines = text.split("\n")
    for first, last in ranges:
        for at in range(max(first, 1) - 1, min(last or _value_end(lines, first), len(lines))):
            lines[at] = re.sub(r"\S", BARRIER, lines[at])
    return "\n".join(lines)


def _value_end(lines: list[str], first: int) -> int:
    """A value goes on over the lines that are indented under its key."""
    key = next(
        (at for at in (first, first - 1) if 0 < at <= len(lines) and "excerpt" in lines[at - 1]), first
    )
    if key > len(lines):
        return first
    indent = len(lines[key - 1]) - len(lines[key - 1].lstrip(" -"))
    ends = (at for at in range(first, len(lines)) if lines[at][: indent + 1].strip())
    return next(ends, len(lines))
