"""Markdown that was not written for Sphinx, as blocks. HTML and directives in it stay text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from markdown_it.tree import SyntaxTreeNode

from sphinx_evidence.core.i18n import _
from sphinx_evidence.markup.markdown import parser
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Cell,
    Code,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
)

_STYLES = {"strong": "strong", "em": "emphasis", "s": "removed"}


@dataclass(frozen=True)
class MarkdownBlocks:
    words: Callable[[str], Iterator[Span]]
    """Splits plain text into spans, some of which may be links."""
    address: Callable[[str], Target | str]
    """Where a link leads; empty if it cannot be followed from the site."""

    def of(self, text: str) -> list[Block]:
        return self._blocks(SyntaxTreeNode(parser("strikethrough", html=False).parse(text)).children)

    def _blocks(self, nodes: Sequence[SyntaxTreeNode]) -> list[Block]:
        return [block for node in nodes for block in self._block(node)]

    def _block(self, node: SyntaxTreeNode) -> Iterator[Block]:
        match node.type:
            case "heading":
                yield Heading(
                    "".join(span.text for span in self._spans(node)), depth=1 if node.tag <= "h2" else 2
                )
            case "paragraph":
                yield Para(tuple(self._spans(node)))
            case "fence" | "code_block":
                yield Code(node.content.rstrip("\n"))
            case "bullet_list" | "ordered_list":
                items = tuple(Group(tuple(self._blocks(item.children))) for item in node.children)
                yield Bullets(items, "steps" if node.type == "ordered_list" else "")
            case "blockquote":
                yield Group(tuple(self._blocks(node.children)), "aside")
            case "table":
                head, *rows = (row.children for part in node.children for row in part.children)
                columns = tuple(
                    ("".join(s.text for s in self._spans(cell)) or "–", 100 // len(head)) for cell in head
                )
                if rows:
                    yield Table(
                        _("Table"),
                        columns,
                        tuple(tuple(Cell((Para(tuple(self._spans(c))),)) for c in row) for row in rows),
                    )

    def _spans(
        self, node: SyntaxTreeNode, style: str = "", link: Target | str | None = None
    ) -> Iterator[Span]:
        for child in node.children:
            if child.type == "text":
                spans = self.words(child.content) if not link else [Span(child.content, link=link)]
                yield from (replace(span, style=span.style or style) for span in spans)
            elif child.type == "code_inline":
                yield Span(child.content, "code", link or "")
            elif child.type in ("softbreak", "hardbreak"):
                yield Span(" ")
            else:
                inner = self.address(str(child.attrs["href"])) if child.type == "link" else link
                yield from self._spans(child, _STYLES.get(child.type, style), inner)
