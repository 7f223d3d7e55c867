"""reStructuredText, through docutils, with stand-ins for every directive and role.

So nothing is included, imported or run, and a page reads the same with and without its project's extensions.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, roles

from sphinx_evidence.features.audit.prose.page import NOTE, Paragraph, Prose, add_role, directive_kind

_OPTION = re.compile(r":[\w-]+:(?!`)")
_OPENS_WITH_TEXT = (
    "note",
    "warning",
    "tip",
    "hint",
    "important",
    "caution",
    "danger",
    "attention",
    "seealso",
)
_KINDS: dict[type, str] = {
    nodes.list_item: "item",
    nodes.definition: "item",
    nodes.footnote: "item",
    nodes.citation: "item",
    nodes.table: "cell",
    nodes.block_quote: "quote",
    nodes.field_body: "reference",
    nodes.option_list: "reference",
}
_NOT_PROSE = (nodes.system_message, nodes.substitution_definition, nodes.thead)


class _AnyDirective(Directive):
    has_content = True
    option_spec: ClassVar = {}

    def run(self) -> list[nodes.Node]:
        kind, name = directive_kind(self.name), self.name.lower()
        if kind is None:
            return [nodes.literal_block()]
        start = 0
        if (self.content_offset < self.lineno and name not in _OPENS_WITH_TEXT) or (
            self.content and _OPTION.match(self.content[0])
        ):  # arguments come first
            start = next((i for i, row in enumerate(self.content) if not row.strip()), len(self.content))
        body = nodes.container(kind="cell" if name == "list-table" else kind, directive=name)
        self.state.nested_parse(self.content[start:], self.content_offset + start, body)
        return [body]


def _any_role(name: str, rawtext: str, text: str, *_: Any, **__: Any) -> tuple[list[nodes.Node], list[Any]]:
    return [nodes.inline(rawtext, role=name, content=utils.unescape(text))], []


@contextlib.contextmanager
def _stand_ins() -> Iterator[None]:
    """Docutils has one global look-up for each, which Sphinx too swaps while it reads."""
    saved = directives.directive, roles.role
    directives.directive = lambda *_: (_AnyDirective, [])
    roles.role = lambda *_: (_any_role, [])  # type: ignore[assignment]
    try:
        yield
    finally:
        directives.directive, roles.role = saved


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.line_length_limit = 2**31
    return settings


def read(text: str, prose: Prose) -> None:
    document = utils.new_document("", _settings())
    with _stand_ins():
        Parser().parse(text, document)
    _Reader(prose, document).read(document, "text", 0)


class _Reader:
    def __init__(self, prose: Prose, document: nodes.document) -> None:
        self._prose, self._line = prose, 1
        targets = list(document.findall(nodes.target))
        self._targets = {n: t.get("refuri", "") for t in targets for n in (*t["names"], *t["dupnames"])}
        self._anonymous = iter([target.get("refuri", "") for target in targets if target.get("anonymous")])

    def read(self, parent: nodes.Element, kind: str, level: int) -> None:
        ordered = False
        for node in parent.children:
            if not isinstance(node, nodes.Element):
                continue
            if isinstance(node, nodes.comment):
                line = self._comment_line(node)
                ordered |= self._prose.comment(node.astext(), line)
                self._line = line + 1
                continue
            self._block(node, kind, level)
            if ordered and not isinstance(node, nodes.target):
                self._prose.end_block()
                ordered = False

    def _comment_line(self, node: nodes.comment) -> int:
        """Docutils notes no reliable line for a comment."""
        first, rows = node.astext().partition("\n")[0], self._prose.rows
        return next((i + 1 for i in range(self._line - 1, len(rows)) if first in rows[i]), self._line)

    def _block(self, node: nodes.Element, kind: str, level: int) -> None:
        if isinstance(node, nodes.title):
            title = Paragraph(self._line)
            self._inline(node, title)
            self._prose.heading(level, title.text)
        elif isinstance(node, nodes.paragraph | nodes.line):
            self._line = node.line or self._line
            paragraph = Paragraph(self._line, kind)
            self._inline(node, paragraph)
            self._prose.add(paragraph)
            if isinstance(node.parent, nodes.footnote | nodes.citation):
                for name in node.parent["names"]:
                    self._prose.notes.setdefault(name, []).extend(link.address for link in paragraph.links)
        elif isinstance(node, nodes.FixedTextElement):
            self._prose.data()
        elif isinstance(node, nodes.field_name):
            self._prose.dated |= node.astext().lower() in ("date", "created", "last-modified", "updated")
        elif not isinstance(node, (*_NOT_PROSE, nodes.TextElement)):
            inner = _KINDS.get(type(node)) or node.get("kind", "text")
            keeps = kind in ("reference", "cell") or inner == "text"
            with self._prose.inside(node.get("directive", "")):
                self.read(node, kind if keeps else inner, level + isinstance(node, nodes.section))

    def _inline(self, parent: nodes.Element, paragraph: Paragraph) -> None:
        for node in parent.children:
            start, lines = len(paragraph.text), len(paragraph.breaks)
            if not isinstance(node, nodes.Element):
                paragraph.add(node.astext())
                continue
            if isinstance(node, nodes.target):
                continue
            if "role" in node:
                add_role(paragraph, node["role"], node["content"])
            elif isinstance(node, nodes.literal | nodes.substitution_reference | nodes.problematic):
                paragraph.add_code(node.astext())
            elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
                paragraph.text = paragraph.text.rstrip()
                paragraph.link(max(len(paragraph.text) - 1, 0), NOTE + node.get("refname", ""))
            else:
                self._inline(node, paragraph)
            if isinstance(node, nodes.reference):
                named = next(self._anonymous, "") if node.get("anonymous") else ""
                address = node.get("refuri") or named or self._targets.get(node.get("refname"))
                paragraph.link(start, address or f"#{node.get('refname', '')}")
            paragraph.skip("\n" * (node.rawsource.count("\n") - (len(paragraph.breaks) - lines)))
