"""Paragraphs and nested lists, by their indentation alone, so that they read alike in Markdown and rST."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from textwrap import dedent

from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup import read_markup
from sphinx_evidence.markup.directive import Line

# A wrapped line may start with a figure and a full stop, so a number needs a word and a colon after it.
_BULLET = re.compile(r"\s*(?:[-*+•](?:\s+|$)|(?:\d+|#)[.)]\s+(?=\W*\w+\W*:))")
_OTHER_BLOCK = re.compile(r"\s*(?:```|~~~|:::|\.\. |#+ |\+[-=]{2}|\|.*\|\s*\||\|.* \|\s*$|[-=*_ ]{3,}$)")
_DEFINED_LINK = re.compile(r"(?<!\w)\[([^\[\]]+)\]\[[^\[\]]*\]")
_ROLE_TARGET = re.compile(r"\s*<[^<>]+>$")


@dataclass
class ListItem:
    """An item or, with an indent of -1, the text above the list."""

    place: Place
    indent: int = -1
    lines: list[Line] = field(default_factory=list)
    children: list[ListItem] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def place_at(self, offset: int) -> Place:
        """The place of an offset in ``text``."""
        before = self.text[:offset].split("\n")
        start = self.lines[len(before) - 1].place
        return replace(start, column=start.column + len(before[-1]))


def read_list(lines: Sequence[Line], start: Place, *, markdown: bool) -> tuple[ListItem, list[Place]]:
    """Return the tree, and where each block starts that is neither the top text nor part of an item."""
    top = ListItem(start)
    path, strays = [top], []
    holder: ListItem | None = top
    is_after_blank = False
    for line in _without_comments(lines, markdown):
        if not line.text.strip():
            is_after_blank = True
            continue
        indent = len(line.text.expandtabs(4)) - len(line.text.expandtabs(4).lstrip())
        is_other = bool(_OTHER_BLOCK.match(line.text))
        bullet = None if is_other else _BULLET.match(line.text)
        while (bullet or is_after_blank) and path[-1].indent >= indent:
            path.pop()
        if bullet:
            holder = ListItem(_after(line, len(line.text) - len(line.text.lstrip())).place, indent)
            path[-1].children.append(holder)
            path.append(holder)
        elif is_other or (is_after_blank and path[-1] is top and top.children):
            if holder:
                strays.append(line.place)
            holder = None
        elif is_after_blank:
            holder = path[-1]
            holder.lines.append(Line("", line.place))
        if holder:
            holder.lines.append(_after(line, bullet.end() if bullet else 0))
        is_after_blank = False
    return top, strays


def _after(line: Line, count: int) -> Line:
    return Line(line.text[count:], replace(line.place, column=line.place.column + count))


def _without_comments(lines: Sequence[Line], markdown: bool) -> Iterator[Line]:
    texts = [line.text for line in lines]
    if markdown:
        texts = ["" if text.lstrip().startswith("% ") else text for text in texts]
    if ("<!--" if markdown else "..") in "\n".join(texts):
        margin = len(texts[0]) - len(dedent("\n".join(texts)).split("\n")[0])
        markup = read_markup("\n".join(text[margin:] for text in texts), markdown=markdown)
        texts = [" " * margin + text for text in markup.without_comments()]
    return (Line(text, line.place) for text, line in zip(texts, lines, strict=False))


def plain_text(markup: str, *, markdown: bool) -> str:
    """Return the words that a reader sees of some inline markup, on one line."""
    markup = " ".join(markup.split())
    if not re.search(r"[\\`*_\[<&|]", markup):
        return markup
    return " ".join("".join(_of_markdown(markup) if markdown else _of_rst(markup)).split())


def _of_markdown(markup: str) -> Iterator[str]:
    from sphinx_evidence.markup.markdown import parser

    for token in parser("myst_role").parseInline(markup)[0].children or ():
        if token.type == "myst_role":
            yield _ROLE_TARGET.sub("", token.content)
        else:
            yield _DEFINED_LINK.sub(r"\1", token.content) if token.type == "text" else token.content


def _of_rst(markup: str) -> Iterator[str]:
    from docutils import nodes

    from sphinx_evidence.markup.rst import doctree

    # In a line block, no text is taken for a list or a title.
    return (line.astext() for line in doctree(f"| {markup}", lambda directive: None).findall(nodes.line))
