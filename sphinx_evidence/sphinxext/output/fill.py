"""One placeholder's part of a view, as the nodes that its builder can write."""

from __future__ import annotations

from dataclasses import replace

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder

from sphinx_evidence.render.claim_view import Card, MarkedWords, Mention
from sphinx_evidence.render.page_view import PageView
from sphinx_evidence.render.printable import printable
from sphinx_evidence.sphinxext.output.assets import writes_web_pages
from sphinx_evidence.sphinxext.output.html import HtmlOutput
from sphinx_evidence.sphinxext.output.plain import PlainOutput


def output_for(builder: Builder, page: str, level: int) -> PlainOutput:
    if writes_web_pages(builder):
        return HtmlOutput(builder, page, level)
    from sphinx_evidence.sphinxext.output.epub import EpubOutput
    from sphinx_evidence.sphinxext.output.latex import LatexOutput

    return {"latex": LatexOutput, "html": EpubOutput}.get(builder.format, PlainOutput)(builder, page, level)


def _make_printable(claim: nodes.Element) -> None:
    """A claim's own words stay in the page's tree, and are in no view."""
    for text in list(claim.findall(nodes.Text)):
        if (cleaned := printable(text.astext())) != text.astext():
            text.parent.replace(text, nodes.Text(cleaned))


def fill(node: nodes.Element, view: PageView | None, output: PlainOutput) -> list[nodes.Node]:
    view = view or PageView()
    part: object = getattr(view, node["edge"]) if "edge" in node else view.parts.get(node.get("serial", -1))
    if isinstance(part, Card | MarkedWords):
        _make_printable(node)
    if isinstance(part, Card):
        return output.card(part, node.children)
    if isinstance(part, MarkedWords):
        words = [nodes.literal("", part.printed)] if part.printed else list(node.children)
        return output.marked_words(
            replace(part, tip=()) if isinstance(node.parent, nodes.title) else part, words
        )
    if isinstance(part, Mention):
        # Search results repeat a heading's whole text, and would show the tip's markup.
        return output.mention(
            replace(part, tip=()) if isinstance(node.parent, nodes.title) else part, node[0]
        )
    if node.get("edge") == "foot" and view.foot:
        folded = (card for card in view.parts.values() if isinstance(card, Card) and card.sign)
        return [*output.endnotes(folded), *output.foot(view.foot)]
    if part:
        return output.blocks([part])  # type: ignore[list-item]
    # A role that we cannot resolve is left for intersphinx.
    return [node] if isinstance(node, addnodes.pending_xref) else list(node.children)
