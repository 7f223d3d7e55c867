"""Filling the placeholders with this build's views, in the form that the builder can write."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.builders import Builder
from sphinx.transforms.post_transforms import SphinxPostTransform

from sphinx_evidence.render.claim_view import Card, Mention
from sphinx_evidence.render.page_view import PageView
from sphinx_evidence.sources.address import is_web
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.epub_output import EpubOutput
from sphinx_evidence.sphinxext.html_output import HtmlOutput, writes_web_pages
from sphinx_evidence.sphinxext.latex_output import LatexOutput
from sphinx_evidence.sphinxext.nodes import evidence_edge, evidence_entry
from sphinx_evidence.sphinxext.plain_output import PlainOutput

_WORDS_ONLY = ("gettext", "linkcheck")
"""Builders that want the author's own words and addresses, not our rendering of them."""
_ONE_TREE = ("latex", "man", "texinfo")
_STRUCTURE = (nodes.section, nodes.compound, addnodes.start_of_file, addnodes.only)
"""The nodes that can hold a section."""


def _output_for(builder: Builder) -> type[PlainOutput]:
    if writes_web_pages(builder):
        return HtmlOutput
    return {"latex": LatexOutput, "html": EpubOutput}.get(builder.format, PlainOutput)


def _is_ours(node: nodes.Node) -> bool:
    if isinstance(node, addnodes.pending_xref):
        return node.get("refdomain") == "evidence" and "serial" in node
    return isinstance(node, evidence_entry | evidence_edge)


class FillPlaceholders(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        domain = EvidenceDomain.of(self.env)
        builder = domain.builder
        assert builder
        self._annotate_sections(domain, builder)
        # One tree can hold many pages (singlehtml, latex), so each placeholder knows its own.
        changes: dict[int, tuple[nodes.Element, dict[int, list[nodes.Node]]]] = {}
        for node in reversed(list(self.document.findall(_is_ours))):
            assert isinstance(node, nodes.Element)
            if inner := changes.pop(id(node), None):
                _replace_children(*inner)
            page = node.get("page", "")
            domain.resolved.add(page)
            if builder.name in _WORDS_ONLY:
                new = [*node.children, *_addresses(node, domain)]
            else:
                output = _output_for(builder)(builder, page, _heading_level(node))
                new = _fill(node, domain.views.get(page, PageView()), output)
            if node["ids"] and node not in new:  # a label just above the directive
                new.insert(0, nodes.target(ids=node["ids"]))
            changes.setdefault(id(node.parent), (node.parent, {}))[1][id(node)] = new
        for change in changes.values():
            _replace_children(*change)

    def _annotate_sections(self, domain: EvidenceDomain, builder: Builder) -> None:
        pending: list[tuple[nodes.Element, str]] = [(self.document, self.env.docname)]
        joined = builder.name == "singlehtml" or builder.format in _ONE_TREE
        while pending:
            node, page = pending.pop()
            page = node["docname"] if isinstance(node, addnodes.start_of_file) else page
            domain.resolved.add(page)
            added = domain.views[page].sections if page in domain.views else {}
            if added or joined:
                pending += ((child, page) for child in node.children if isinstance(child, _STRUCTURE))
            blocks = [block for name in node["ids"] for block in added.get(name, ())]
            if blocks and isinstance(node, nodes.section) and builder.name not in _WORDS_ONLY:
                own = (
                    at
                    for at, child in enumerate(node.children)
                    if isinstance(child, nodes.section | evidence_edge) and at > 1
                )
                end = next(own, len(node))
                node[end:end] = _output_for(builder)(builder, page, _heading_level(node) + 1).blocks(blocks)


def _replace_children(parent: nodes.Element, new: dict[int, list[nodes.Node]]) -> None:
    """All at once: ``replace_self`` searches the parent each time, which is quadratic on a long page."""
    parent[:] = [node for child in parent.children for node in new.get(id(child), [child])]


def _fill(node: nodes.Element, view: PageView, output: PlainOutput) -> list[nodes.Node]:
    part: object = getattr(view, node["edge"]) if "edge" in node else view.parts.get(node.get("serial", -1))
    if isinstance(part, Card):
        return output.card(part, node.children)
    if isinstance(part, Mention):
        # Search results repeat a heading's whole text, and would show the tip's markup.
        return output.mention(
            replace(part, tip="") if isinstance(node.parent, nodes.title) else part, node[0]
        )
    if part:
        return output.blocks([part])  # type: ignore[list-item]
    # A role that we cannot resolve is left for intersphinx.
    return [node] if isinstance(node, addnodes.pending_xref) else list(node.children)


def _heading_level(node: nodes.Element) -> int:
    level = 1
    while node.parent is not None:
        node = node.parent
        level += isinstance(node, nodes.section)
    return level


def _addresses(node: nodes.Element, domain: EvidenceDomain) -> list[nodes.Node]:
    """Source addresses as their authors wrote them: linkcheck would take a text fragment for an anchor."""
    if domain.project is None or not isinstance(node, evidence_entry) or "serial" not in node:
        return []
    slot, index = (node["page"], node["serial"]), domain.project.index
    sources = [*(index.claim_at[slot].quotes if slot in index.claim_at else ())]
    sources += index.map_at[slot].quotes.values() if slot in index.map_at else ()
    links: list[nodes.Node] = []
    for address in (
        a for source in sources for a in (source.quote.address, source.quote.archive) if is_web(a)
    ):
        link = nodes.reference(refuri=address.strip())
        link.source, link.line = node.source, node.line
        links.append(link)
    return links
