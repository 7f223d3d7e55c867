"""What a text is read into, alike for Markdown and rST. Lines count from 1, and columns from 0."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

LITERAL_DIRECTIVE = re.compile(
    r"(?:code|source|literal|parsed-literal|doctest|test(?:code|output|setup|cleanup)|ipython|jupyter).*"
    r"|raw|math|highlight|mermaid|graphviz|digraph|uml|claim-source"
)
"""The names of directives whose content is not markup.

The fingerprints of reviews depend on it: a change would expire some that users have stored.
"""
DEEPEST = 40
"""No directive inside this many others is entered."""

_OPTION = re.compile(r":([\w-]+):(?!`)(.*)")
_YAML_OPTION = re.compile(r"([\w-]+):(.*)")

Kind = Literal[
    "front-matter", "heading", "prose", "html", "comment", "literal", "directive", "label", "definition"
]
"""A definition is a footnote, a citation or a link's target in rST."""


@dataclass(slots=True)
class Element:
    kind: Kind
    first: int
    last: int
    """Its first and last line in the whole text, markers included."""
    text: str = ""
    """As written, without its markers. Of a directive, all that follows its first line, dedented."""
    marker: str = ""
    """What opens it: a fence, ``..``, ``::``, ``>>>``, ``%`` or ``<!--``. Indented code has none."""
    info: str = ""
    """What follows an opening fence or, in rST, a directive's name as written."""
    name: str = ""
    """A directive's, in lower case and without ``evidence:``. A plain ``:::`` division has none."""
    argument: str = ""
    """The rest of a directive's first line."""
    children: list[Element] = field(default_factory=list)
    depth: int = 0
    """The number of directives around it."""
    level: int = 0
    labels: Sequence[str] = ()
    """A heading's level, and the labels above it."""
    column: int = 0
    end_column: int | None = None
    """Where a comment starts on its first line, and ends on its last. None is the end of the line."""
    is_inline: bool = False
    """It stands within prose. Of inline literals, only those that run over a line break are listed."""
    is_closed: bool = True
    drift: int = 0
    """What docutils adds to its lines, which it miscounts in a table."""
    node: Any = None
    """The parser's own token or section."""
    links: dict[str, Any] | None = None
    """The link definitions that serve in Markdown prose."""

    @property
    def rows(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @property
    def is_markdown(self) -> bool:
        """Of a directive. One inside ``eval-rst`` is not."""
        return self.marker != ".."

    @property
    def options(self) -> dict[str, str]:
        return self._split()[0]

    @property
    def body(self) -> list[str]:
        """A directive's rows after its options."""
        return self.rows[self._split()[1] :]

    def _split(self) -> tuple[dict[str, str], int]:
        rows = [row.rstrip() for row in self.rows]
        if self.is_markdown and rows[:1] == ["---"] and "---" in rows[1:]:
            end = rows.index("---", 1)
            return _options(rows[1:end], _YAML_OPTION), end + 1
        end = [*rows, ""].index("")
        options = _options(rows[:end], _OPTION)
        return options, end if options else 0

    def spans(self) -> Iterator[tuple[int, int, int | None]]:
        """The line, start and end of its part of each line."""
        for line in range(self.first, self.last + 1):
            start = self.column if line == self.first else 0
            yield line, start, self.end_column if line == self.last else None


def _options(rows: Sequence[str], pattern: re.Pattern[str]) -> dict[str, str]:
    options, name = dict[str, str](), ""
    for row in rows:
        if option := pattern.match(row):
            name = option[1]
            options[name] = option[2].strip()
        elif name:
            options[name] = f"{options[name]} {row.strip()}".strip()
    return options


class SyntaxProblem(NamedTuple):
    level: int
    """As in docutils: 3 is an error, and 4 is severe."""
    message: str
    line: int


@dataclass
class Markup:
    lines: list[str]
    elements: list[Element] = field(default_factory=list)
    """In order. Those in lists, quotations and tables stand here too; only a directive has children."""
    problems: list[SyntaxProblem] = field(default_factory=list)
    """Those outside directives, whose content need not be rST. Any text is valid Markdown."""

    def walk(self, *kinds: Kind) -> Iterator[Element]:
        """The elements of these kinds, or all, at any depth."""
        pending = self.elements[::-1]
        while pending:
            element = pending.pop()
            pending += reversed(element.children)
            if not kinds or element.kind in kinds:
                yield element

    def directives(self, *names: str) -> Iterator[Element]:
        return (element for element in self.walk("directive") if element.name in names)

    def without_comments(self) -> list[str]:
        """The lines, each in its place."""
        lines = list(self.lines)
        for comment in reversed(list(self.walk("comment"))):
            for number, start, end in comment.spans():
                line = lines[number - 1]
                lines[number - 1] = line[:start] if end is None else line[:start] + line[end:]
        return lines


def directive_name(written: str) -> str:
    return written.lower().removeprefix("evidence:")


def holds_markup(directive: Element) -> bool:
    if not directive.name:
        return directive.marker.startswith(":")
    return not LITERAL_DIRECTIVE.fullmatch(directive.name)
