"""reStructuredText. A page reads the same with and without its project's extensions."""

from __future__ import annotations

import re

from docutils import nodes

from sphinx_evidence.features.audit.prose.page import NOTE, Paragraph, Prose, add_role, directive_kind
from sphinx_evidence.markup import Element
from sphinx_evidence.markup.rst import doctree

_OPTION = re.compile(r":[\w-]+:(?!`)")
_OPENS_WITH_TEXT = re.compile("note|warning|tip|hint|important|caution|danger|attention|seealso")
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


def _prose_start(directive: Element) -> int | None:
    """How many of a directive's lines hold its arguments and options. None if it holds no prose."""
    if directive_kind(directive.name) is None:
        return None
    rows = [directive.argument, *directive.rows, ""]
    start = next((index for index, row in enumerate(rows) if row.strip()), 0)
    has_arguments = directive.argument and not _OPENS_WITH_TEXT.fullmatch(directive.name)
    return rows.index("", start) if has_arguments or _OPTION.match(rows[start]) else start


def read(text: str, prose: Prose) -> None:
    document = doctree(text, _prose_start)
    if prose.format == "rst":  # and not a part of a page in Markdown
        prose.markup = vars(document)["reading"].markup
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
            title = self._label(node, "heading")
            self._prose.heading(level, title.text)
        elif isinstance(node, nodes.term | nodes.option_group):
            self._label(node, "term")
        elif isinstance(node, nodes.paragraph | nodes.line):
            self._line = node.line or self._line
            paragraph = Paragraph(self._line, kind)
            self._inline(node, paragraph)
            self._prose.add(paragraph)
            if isinstance(node.parent, nodes.footnote | nodes.citation):
                for name in node.parent["names"]:
                    self._prose.notes.setdefault(name, []).extend(link.address for link in paragraph.links)
        elif isinstance(node, nodes.FixedTextElement):
            self._prose.add_other(Paragraph(self._line, "code", node.astext()))
            self._prose.data()
        elif isinstance(node, nodes.field_name):
            self._prose.dated |= node.astext().lower() in ("date", "created", "last-modified", "updated")
        elif not isinstance(node, (*_NOT_PROSE, nodes.TextElement)):
            self._container(node, kind, level)

    def _label(self, node: nodes.Element, kind: str) -> Paragraph:
        """Docutils notes no reliable line for a heading or a term."""
        written = (node.rawsource or node.astext().partition(" ")[0]).strip().partition("=")[0]
        rows = self._prose.rows
        lines = (
            i + 1
            for i in range(self._line - 1, len(rows))
            if rows[i].lstrip("-*| ").startswith(written.lstrip("-*"))
        )
        label = Paragraph(next(lines, self._line), kind)
        if isinstance(node, nodes.option_group):
            label.add_code(node.astext())
        else:
            self._inline(node, label)
        self._prose.add_other(label)
        return label

    def _container(self, node: nodes.Element, kind: str, level: int) -> None:
        element = node.get("element")
        name = element.name if element else ""
        if element:
            self._line = element.first
            self._prose.add_directive(name, element.argument, element.text, element.first)
        inner = directive_kind(name) if name else _KINDS.get(type(node), "text")
        if inner is None:
            self._prose.data()
            return
        if name == "list-table":
            inner = "cell"
        keeps = kind in ("reference", "cell") or inner == "text"
        with self._prose.inside(name):
            self.read(node, kind if keeps else inner, level + 1 if isinstance(node, nodes.section) else level)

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
