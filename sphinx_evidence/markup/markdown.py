"""Markdown and MyST, through the parser that MyST itself uses."""

from __future__ import annotations

import copy
import importlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.markup.model import DEEPEST, Element, Markup, directive_name, holds_markup

_PLUGINS: dict[str, tuple[str, dict[str, bool]]] = {
    "admon": ("admon_plugin", {}),
    "colon_fence": ("colon_fence_plugin", {}),
    "deflist": ("deflist_plugin", {}),
    "front_matter": ("front_matter_plugin", {}),
    "myst_blocks": ("myst_block_plugin", {}),
    "myst_role": ("myst_role_plugin", {}),
    "footnote": ("footnote_plugin", {"inline": False, "move_to_end": False, "always_match_refs": True}),
    # With these settings "$5 and $10" stays money.
    "dollarmath": ("dollarmath_plugin", {"allow_space": False, "allow_digits": False}),
}
MYST = ("colon_fence", "deflist", "footnote", "front_matter", "myst_blocks")
"""The extensions that decide where a block of MyST starts and ends."""

_DIRECTIVE = re.compile(r"\{([^\s{}]+)\}\s*(.*)")
_BLOCK_ID = re.compile(r"\{[^{}]*#([^\s{}]+)[^{}]*\}")
_IN_PROSE = re.compile(
    r"\\.|(?<!`)(`++)(?:.*?[^`])\1(?!`)|<(code|pre)\b.*?</\2>|<!--(?P<comment>.*?)-->", re.DOTALL
)
_IN_HTML = re.compile(
    r"<(code|pre|script|style|textarea)\b.*?</\1>|<!--(?P<comment>.*?)(?:-->|\Z)", re.DOTALL
)


@cache
def parser(*extensions: str, html: bool = True) -> MarkdownIt:
    """CommonMark with tables. An extension is ``strikethrough``, or one of the plugins above."""
    made = MarkdownIt("commonmark", {"html": html}).enable("table")
    if "strikethrough" in extensions:
        made.enable("strikethrough")
    for module, (plugin, options) in _PLUGINS.items():
        if module in extensions:
            made.use(getattr(importlib.import_module(f"mdit_py_plugins.{module}"), plugin), **options)
    return made


def inline_tokens(element: Element) -> list[Token]:
    """The inline markup of prose or a heading. It takes most of a parser's time, so it is read on demand."""
    return parser().parseInline(element.text, element.links)[0].children or []


def read_markdown(
    text: str, enter: Callable[[Element], bool] = holds_markup, extensions: tuple[str, ...] = MYST
) -> Markup:
    lines = LINE_BREAK.split(text)
    reader = _Reader(lines, parser(*extensions), enter)
    return Markup(lines, reader.read("\n".join(lines).replace("\0", "\ufffd"), 0, 0))


class _Reader:
    def __init__(self, lines: list[str], parser: MarkdownIt, enter: Callable[[Element], bool]) -> None:
        self._lines, self._parser, self._enter = lines, parser, enter
        self._links: dict[str, Any] = {}
        self._scanned_to = 0

    def read(self, text: str, above: int, depth: int) -> list[Element]:
        tokens: list[Token] = []
        self._parser.block.parse(text, self._parser, self._links, tokens)
        elements: list[Element] = []
        labels: list[str] = []
        for index, token in enumerate(tokens):
            if token.map is None or token.type in ("paragraph_open", "heading_open"):
                continue
            element = Element("prose", above + token.map[0] + 1, above + token.map[1], token.content)
            element.depth, element.node, element.links = depth, token, self._links
            if token.type == "inline" and tokens[index - 1].type == "heading_open":
                opening = element.node = tokens[index - 1]
                element.kind, element.level, element.labels = "heading", int(opening.tag[1]), labels
                element.last = above + (opening.map or token.map)[1]
            elif not self._classify(element, token):
                labels = []
                continue
            elements += (element, *self._within(element))
            if element.kind == "label":
                labels = [*labels, _BLOCK_ID.sub(r"\1", element.text)]
            elif element.kind not in ("comment", "html"):
                labels = []
        return elements

    def _classify(self, element: Element, token: Token) -> bool:
        """False for a token that holds no text of its own, such as the start of a list."""
        match token.type:
            case "inline":
                element.kind = "label" if _BLOCK_ID.fullmatch(token.content) else "prose"
            case "myst_target":
                element.kind = "label"
            case "html_block":
                element.kind = "html"
            case "front_matter":
                element.kind = "front-matter"
            case "myst_line_comment":
                element.kind, element.marker = "comment", "%"
                element.column = self._lines[element.first - 1].find("%")
            case "code_block":
                element.kind = "literal"
            case "fence" | "colon_fence":
                self._fence(element, token)
            case _:
                return False
        return True

    def _fence(self, element: Element, token: Token) -> None:
        element.marker, element.info = token.markup, token.info.strip()
        element.is_closed = element.last - element.first > len(element.rows)
        if token.type == "fence" and not element.info.startswith("{"):
            element.kind = "literal"
            return
        element.kind = "directive"
        if named := _DIRECTIVE.fullmatch(element.info):
            element.name, element.argument = directive_name(named[1]), named[2]
        if element.depth >= DEEPEST or not self._enter(element):
            return
        if element.name == "eval-rst":
            from sphinx_evidence.markup.rst import read_embedded

            element.children = read_embedded(element, self._lines, self._enter)
            return
        if "]:" in element.text:  # its definitions do not serve in what stands above it
            self._links = copy.deepcopy(self._links)
        # The empty first line keeps a block of options from being taken for front matter.
        element.children = self.read(f"\n{element.text}", element.first - 1, element.depth + 1)

    def _within(self, element: Element) -> Iterator[Element]:
        """HTML comments and inline code, found in the lines as written so that columns are true."""
        if element.kind == "heading" and _BLOCK_ID.fullmatch(element.text):
            yield Element("label", element.first, element.first, element.text, is_inline=True)
        elif element.kind == "html":
            yield from self._scan(element, _IN_HTML)
        elif element.kind in ("prose", "heading") and element.first > self._scanned_to:
            self._scanned_to = element.last  # the cells of a row share their line
            if element.last > element.first or "<!--" in self._lines[element.first - 1]:
                yield from self._scan(element, _IN_PROSE)

    def _scan(self, element: Element, pattern: re.Pattern[str]) -> Iterator[Element]:
        text = "\n".join(self._lines[element.first - 1 : element.last])
        line, counted_to = element.first, 0
        for found in pattern.finditer(text):
            line += text.count("\n", counted_to, found.start())
            counted_to = found.start()
            inner = Element("literal", line, line + found[0].count("\n"), found[0], depth=element.depth)
            inner.column = found.start() - text.rfind("\n", 0, found.start()) - 1
            inner.end_column = found.end() - text.rfind("\n", 0, found.end()) - 1
            if found["comment"] is not None:
                inner.kind, inner.marker, inner.text = "comment", "<!--", found["comment"]
                inner.is_inline, inner.is_closed = element.kind != "html", found[0].endswith("-->")
                yield inner
            elif inner.last > inner.first:
                inner.is_inline = True
                yield inner
