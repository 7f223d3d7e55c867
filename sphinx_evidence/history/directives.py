"""Finding the directives in a page's text. An old version of a page cannot go through Sphinx."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from sphinx_evidence.sources.formats.citations import indent_end

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FENCE_INFO = re.compile(r"\{([^\s{}]+)\}\s*(.*)")
_MARKERS = r"\s*(?:(?:[-*+]|\(?(?:\d+|#|[a-zA-Z])[.)])\s+)*"
_EXPLICIT = re.compile(rf"({_MARKERS})\.\.(?:\s+(?:(\w[\w.:+-]*?) ?::(?:\s+|$))?(.*))?$")
_LEAD_IN = re.compile(_MARKERS)


@dataclass(frozen=True, slots=True)
class Directive:
    name: str
    line: int
    rows: tuple[str, ...]
    """The rest of its first line, then its content without the indentation."""
    markdown: bool

    def children(self) -> Iterator[Directive]:
        return directives(self.rows[1:], self.line + 1, markdown=self.markdown and self.name != "eval-rst")


def directives(rows: Sequence[str], first_line: int, *, markdown: bool) -> Iterator[Directive]:
    """The outermost directives. Code blocks and comments hold none."""
    return _in_markdown(rows, first_line) if markdown else _in_rst(rows, first_line)


@cache
def block_parser() -> MarkdownIt:
    """MyST's own block parser, less the inline rules that take most of its time."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.colon_fence import colon_fence_plugin
    from mdit_py_plugins.deflist import deflist_plugin

    return MarkdownIt("commonmark").use(colon_fence_plugin).use(deflist_plugin).disable("inline")


def _in_markdown(rows: Sequence[str], first_line: int) -> Iterator[Directive]:
    text = "\n".join(rows) + "\n"
    if "{" not in text:
        return
    for token in block_parser().parse(text):
        if token.type not in ("fence", "colon_fence") or not token.map:
            continue
        content, line = token.content.removesuffix("\n").split("\n"), first_line + token.map[0]
        if info := _FENCE_INFO.fullmatch(token.info.strip()):
            yield Directive(_short(info[1]), line, (info[2], *content), markdown=True)
        elif token.type == "colon_fence":  # a plain division
            yield from _in_markdown(content, line + 1)


def _in_rst(rows: Sequence[str], first_line: int) -> Iterator[Directive]:
    end = 0
    for start, row in enumerate(rows):
        if start < end:
            continue
        explicit = _EXPLICIT.match(row) if ".." in row else None
        if explicit and not explicit[2] and (explicit[3] or "").startswith("["):
            continue  # a footnote's body is ordinary text
        if explicit:
            if not explicit[2] and not explicit[3] and not "".join(rows[start + 1 : start + 2]).strip():
                continue  # an empty comment takes nothing with it
            end = indent_end(rows, start, len(explicit[1]))
            if explicit[2]:
                content = _dedent(rows[start + 1 : end])
                yield Directive(_short(explicit[2]), first_line + start, (explicit[3], *content), False)
        elif row.rstrip().endswith("::") and (lead_in := _LEAD_IN.match(row)):
            end = indent_end(rows, start, lead_in.end())


def _dedent(rows: Sequence[str]) -> list[str]:
    indent = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=0)
    return [row[indent:].rstrip() for row in rows]


def _short(name: str) -> str:
    return name.lower().removeprefix("evidence:")
