"""Markdown's headings and comments, with MyST's labels, ``%`` comments and directives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from docutils.nodes import make_id
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from sphinx_evidence.features.obligations.model import Unparsed
from sphinx_evidence.features.obligations.readers.document import Document, Heading, Outline, holds_code
from sphinx_evidence.features.obligations.tags import Row, block_rows

_MAX_NESTING = 10
_INLINE = re.compile(r"\\.|(?<!`)(`++)(?:.*?[^`])\1(?!`)|<(code|pre)\b.*?</\2>|<!--(.*?)-->", re.DOTALL)
_HTML = re.compile(r"()<(code|pre|script|style|textarea)\b.*?</\2>|<!--(.*?)(?:-->|\Z)", re.DOTALL)
_QUOTE_MARGIN = re.compile(r"(?:[ \t]*>)+")
_BLOCK_ID = re.compile(r"\{[^{}]*#([^\s{}]+)[^{}]*\}")
_MARKUP = re.compile(r"[\\`*_\[<&]")


@cache
def _parser(*, nested: bool = False) -> MarkdownIt:
    """Blocks only: inline markup matters in headings alone."""
    parser = MarkdownIt("commonmark").enable("table").use(myst_block_plugin).use(colon_fence_plugin)
    parser.core.ruler.disable(["inline"])
    return parser if nested else parser.use(front_matter_plugin)


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


class MarkdownSource(Document):
    type = "markdown"

    def read_outline(self) -> Outline:
        self.outline = Outline()
        self._links: dict[str, object] = {}
        self._read(self.text, 0, 0)
        _publish(self.outline.headings)
        return self.outline

    def _read(self, text: str, offset: int, depth: int) -> None:
        outline = self.outline
        tokens = _parser(nested=depth > 0).parse(text, self._links)
        labels: list[str] = []
        scanned = 0
        for index, token in enumerate(tokens):
            if token.map is None or token.type == "paragraph_open":
                continue
            first, last = offset + token.map[0] + 1, offset + token.map[1]
            waiting, labels = labels, []
            if token.type == "myst_target" or (token.type == "inline" and _BLOCK_ID.fullmatch(token.content)):
                labels = [*waiting, _BLOCK_ID.sub(r"\1", token.content)]
                outline.cut(first)
            elif token.type == "heading_open" and not depth and not token.level:
                title = self._visible(tokens[index + 1].content)
                outline.headings.append(Heading(int(token.tag[1]), title, first, first, last, waiting))
            elif token.type == "inline" and first > scanned:  # the cells of a row share their line
                if "<!--" in token.content or "@" in token.content:
                    self._scan(first, last, _INLINE)
                    scanned = last
            elif token.type == "html_block":
                self._scan(first, last, _HTML)
                labels = waiting
            elif token.type == "myst_line_comment":
                self._percent_comment(first, last)
                labels = waiting
            elif token.type == "front_matter":
                outline.front_matter = last
            elif token.type in ("fence", "colon_fence", "code_block"):
                name = token.info.strip().partition(" ")[0]
                is_directive = name.startswith("{") or token.type == "colon_fence"
                if is_directive and not holds_code(name) and depth < _MAX_NESTING:
                    outline.directives[first] = last
                    self._read(token.content, first, depth + 1)
                else:
                    outline.code.update(range(first, last + 1))

    def _visible(self, markup: str) -> str:
        if not _MARKUP.search(markup):
            return " ".join(markup.split())
        parts: list[str] = []
        for child in _inline_parser().parseInline(markup, self._links)[0].children or ():
            if child.type == "code_inline" and parts:
                parts[-1] = re.sub(r"\{[\w:-]+\}$", "", parts[-1])  # a role's name
            if child.type in ("text", "code_inline", "softbreak", "hardbreak"):
                parts.append(child.content or " " * child.type.endswith("break"))
        return " ".join("".join(parts).split())

    def _percent_comment(self, first: int, last: int) -> None:
        rows: list[Row] = []
        for number, line in enumerate(self.lines[first - 1 : last], first):
            if (at := line.find("%")) >= 0:
                rows.append((number, at + 1, line[at + 1 :]))
                self.outline.cut(number, at)
        self.outline.comments.append((rows, f"\n{_margin(self.lines[first - 1][: rows[0][1] - 1])}% "))

    def _scan(self, first: int, last: int, pattern: re.Pattern[str]) -> None:
        """Find the HTML comments in some lines, outside inline code."""
        text = "\n".join(self.lines[first - 1 : last])
        line, counted_to = first, 0
        for found in pattern.finditer(text):
            line += text.count("\n", counted_to, found.start())
            counted_to, breaks = found.start(), found[0].count("\n")
            if found[3] is None:
                self.outline.quoted.update(range(line + 1, line + breaks + 1))
                continue
            if not found[0].endswith("-->"):
                raise Unparsed("a comment is never closed, and hides what follows", line, "Add `-->`.")
            column = found.start() - text.rfind("\n", 0, found.start()) - 1
            before = self.lines[line - 1][:column]
            rows = block_rows(found[3], line, column + 4, _QUOTE_MARGIN if ">" in before else None)
            for number, start, row in rows:
                end = start + len(row) + 3 if number == rows[-1][0] else None
                self.outline.cut(number, column if number == line else 0, end)
            # A line break would end the heading or table row that holds the comment.
            indent = "     " if rows[0][2].strip() else ""
            joint = f"\n{_margin(before)}{indent}" if pattern is _HTML or breaks else " --> <!-- "
            self.outline.comments.append((rows, joint))


def _margin(before: str) -> str:
    return re.sub(r"[^>\t]", " ", before)


def _publish(headings: Sequence[Heading]) -> None:
    """Work out the ids that docutils gives, and MyST's ``heading_anchors``."""
    taken: set[str] = set()
    serial = 0
    for heading in headings:
        for name in (*heading.labels, heading.text):
            published = make_id(name)
            while not published or published in taken:
                serial += 1
                published = f"id{serial}"
            taken.add(published)
            heading.published.append(published)
        heading.published.append(re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-"))
