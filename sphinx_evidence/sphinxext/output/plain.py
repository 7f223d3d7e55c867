"""Views as standard docutils nodes, which every builder can write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from docutils import nodes
from sphinx.builders import Builder
from sphinx.errors import NoUri
from sphinx.util.nodes import make_refnode

from sphinx_evidence.core.i18n import _
from sphinx_evidence.render import blocks as view
from sphinx_evidence.render.claim_view import Card, MarkedWords, Mention

_INLINE: dict[str, type[nodes.TextElement]] = {
    **dict.fromkeys(("strong", "mark", "tag", "added"), nodes.strong),
    **dict.fromkeys(("emphasis", "removed"), nodes.emphasis),
    "code": nodes.literal,
}
_BRACKETS = {"tag": ("[", "]"), "added": ("{+", "+}"), "removed": ("[-", "-]")}
_TEXT_WIDTH = 68
_NO_WIDE_TABLES = ("man", "texinfo")


@dataclass
class PlainOutput:
    builder: Builder
    page: str
    level: int = 2
    """The level of a heading at the place being written."""
    is_in_table: bool = False
    """Not every writer can put one table in another."""

    def blocks(self, blocks: Iterable[view.Block]) -> list[nodes.Node]:
        return [node for block in blocks for node in self._block(block)]

    def foot(self, foot: view.Group) -> list[nodes.Node]:
        return self.blocks([foot])

    def card(self, card: Card, content: Sequence[nodes.Node]) -> list[nodes.Node]:
        statement, *body = content
        target = nodes.target(ids=[card.anchor, *card.old_anchors])
        if card.sign is None:
            inside = (statement, *self.blocks(card.before), *body, *self.blocks(card.after))
            return [target, *self._box(_("Claim"), inside)]
        assert isinstance(statement, nodes.Element)
        statement += nodes.Text(f" [{card.sign.words}]")
        wrong = [nodes.block_quote("", *self.blocks(card.before))] if card.before else []
        return [target, statement, *wrong, *body]

    def endnotes(self, cards: Iterable[Card]) -> list[nodes.Node]:
        """What a web page folds behind each claim's mark comes after the text, which it would break up."""
        notes: list[nodes.Node] = []
        for card in cards:
            title = view.para(view.Span(card.statement, "strong", view.Target("", card.anchor)))
            notes += (*self._block(title), self.aside(self.blocks(card.after)))
        return [nodes.rubric("", _("Evidence")), *notes] if notes else []

    def aside(self, content: Sequence[nodes.Node]) -> nodes.Node:
        return nodes.block_quote("", *content)

    def mention(self, mention: Mention, text: nodes.Node) -> list[nodes.Node]:
        words = ", ".join(tag.text for tag in mention.tags)
        return [self.link(mention.target, text), *([nodes.Text(f" [{words}]")] if words else [])]

    def marked_words(self, marked: MarkedWords, words: Sequence[nodes.Node]) -> list[nodes.Node]:
        trouble = ", ".join(tag.text for tag in marked.tags)
        return [
            nodes.target(ids=[marked.anchor]),
            *words,
            *([nodes.Text(f" [{trouble}]")] if trouble else []),
        ]

    def figure(self, figure: view.Figure) -> list[nodes.Node]:
        return self.blocks(figure.stand_in)

    def link(self, target: view.Target | str, text: nodes.Node) -> nodes.Node:
        if isinstance(target, str):
            return nodes.reference("", "", text, refuri=target) if target else text
        if target.file:
            return text
        try:
            return make_refnode(self.builder, self.page, target.page or self.page, target.anchor, text)
        except NoUri:  # the page is not part of this document
            return text

    def _span(self, span: view.Span) -> nodes.Node:
        words = span.text.join(_BRACKETS.get(span.style, ("", "")))
        words = words.replace("\r", " ").replace("\n", " ")
        return self.link(
            span.link, _INLINE[span.style]("", words) if span.style in _INLINE else nodes.Text(words)
        )

    def _block(self, block: view.Block) -> Iterator[nodes.Node]:
        match block:
            case view.Para():
                yield nodes.paragraph("", "", *map(self._span, block.spans))
            case view.Heading():
                yield nodes.rubric("", " ".join(block.text.split()))
            case view.Excerpt():
                yield nodes.paragraph("", "", nodes.emphasis("", f"“{' '.join(block.text.split())}”"))
            case view.Code():
                yield nodes.literal_block(
                    block.text, block.text, language=block.language or "text", force=True
                )
            case view.Fold():
                yield from self._unfolded(block)
            case view.Group(role="notice", blocks=(view.Heading() as heading, *rest)):
                yield from self._box(heading.text, self.blocks(rest))
            case view.Group(
                role="alert", blocks=(view.Para(spans=(view.Span(style="strong") as title,)), *rest)
            ):
                yield from self._box(title.text, self.blocks(rest))
            case view.Group(blocks=(view.Para(role="label") as label, *rest)):
                if block.anchor:
                    yield nodes.target(ids=[block.anchor])
                yield from self._box(label.spans[0].text, self.blocks(rest))
            case view.Group():
                if block.anchor:
                    yield nodes.target(ids=[block.anchor])
                yield from self.blocks(block.blocks)
            case view.Bullets():
                items = (nodes.list_item("", *self._block(item)) for item in block.items)
                if block.role == "steps":
                    yield nodes.enumerated_list("", *items, enumtype="arabic", prefix="", suffix=".")
                else:
                    yield nodes.bullet_list("", *items, bullet="-")
            case view.Table() if self.is_in_table or self.builder.format in _NO_WIDE_TABLES:
                yield from [nodes.target(ids=[block.anchor])] if block.anchor else ()
                yield self._list(block)
            case view.Table():
                yield self._table(block)
            case view.Figure():
                yield from self.figure(block)

    def _unfolded(self, fold: view.Fold) -> list[nodes.Node]:
        title = [view.Heading(fold.summary[0].text)] if fold.is_heading else []
        return self.blocks([*title, *fold.blocks])

    def _box(self, title: str, content: Iterable[nodes.Node]) -> list[nodes.Node]:
        if self.builder.format == "text":  # its writer runs an admonition's paragraphs together
            return [nodes.rubric("", title), nodes.block_quote("", *content)]
        return [nodes.admonition("", nodes.title("", title), *content)]

    def _list(self, table: view.Table) -> nodes.bullet_list:
        def labelled(title: str, blocks: Sequence[view.Block]) -> Sequence[view.Block]:
            if blocks and isinstance(blocks[0], view.Para):
                return [view.para(f"{title}: ", *blocks[0].spans), *blocks[1:]]
            return blocks

        rows = (zip(table.columns, cells, strict=True) for cells in table.rows)
        items = ([b for (title, _share), cell in row for b in labelled(title, cell.blocks)] for row in rows)
        return nodes.bullet_list("", *(nodes.list_item("", *self.blocks(item)) for item in items), bullet="-")

    def _table(self, table: view.Table) -> nodes.table:
        def row(cells: Iterable[Iterable[view.Block]]) -> nodes.row:
            return nodes.row("", *(nodes.entry("", *self.blocks(cell)) for cell in cells))

        group = nodes.tgroup(cols=len(table.columns))
        group += [nodes.colspec(colwidth=round(share * _TEXT_WIDTH / 100)) for _title, share in table.columns]
        group += nodes.thead("", row([view.para(title)] for title, _share in table.columns))
        group += nodes.tbody("", *(row(cell.blocks for cell in cells) for cells in table.rows))
        return nodes.table(
            "", group, ids=[table.anchor] if table.anchor else [], classes=["colwidths-given", "longtable"]
        )
