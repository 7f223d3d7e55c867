"""Filling the placeholders with this build's views, in the form that the builder can write."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes
from sphinx.builders import Builder
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import traverse_parent

from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.nodes import elements, evidence_edge, evidence_entry, is_mark

if TYPE_CHECKING:
    from sphinx_evidence.render.page_view import PageView

_WORDS_ONLY = ("gettext", "linkcheck")
"""Builders that want the author's own words and addresses, not our rendering of them."""
_ONE_TREE = ("latex", "man", "texinfo")
_PLACEHOLDERS = (evidence_entry, evidence_edge)
_STRUCTURE = (nodes.section, nodes.compound, addnodes.start_of_file, addnodes.only)
"""The nodes that can hold a section."""


def _is_ours(node: nodes.Element) -> bool:
    if isinstance(node, addnodes.pending_xref):
        return node.get("refdomain") == "evidence" and "serial" in node
    return isinstance(node, _PLACEHOLDERS) or (is_mark(node) and "serial" in node)


class FillPlaceholders(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **kwargs: Any) -> None:
        domain = EvidenceDomain.of(self.env)
        builder = domain.builder
        assert builder
        self._annotate_sections(domain, builder)
        # One tree can hold many pages (singlehtml, latex), so each placeholder knows its own.
        changes: dict[int, tuple[nodes.Element, dict[int, list[nodes.Node]]]] = {}
        for node in reversed(list(filter(_is_ours, elements(self.document)))):
            if inner := changes.pop(id(node), None):
                _replace_children(*inner)
            page = node.get("page", "")
            domain.resolved.add(page)
            if builder.name in _WORDS_ONLY:
                new = [*node.children, *_addresses(node, domain), *_outline_words(node, domain)]
            else:
                from sphinx_evidence.sphinxext.output.fill import fill, output_for

                output = output_for(builder, page, _heading_level(node))
                output.is_in_table = any(traverse_parent(node, nodes.table))
                new = fill(node, _view(domain, page), output)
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
            added = view.sections if (view := _view(domain, page)) else {}
            if added or joined:
                pending += ((child, page) for child in node.children if isinstance(child, _STRUCTURE))
            if not added or builder.name in _WORDS_ONLY:
                continue
            from sphinx_evidence.render.page_view import END
            from sphinx_evidence.sphinxext.output.fill import output_for

            if END in added and isinstance(node, nodes.document | addnodes.start_of_file):
                last = node[-1] if isinstance(node[-1], nodes.section) else node
                last.extend(output_for(builder, page, 2).blocks(added[END]))
            blocks = [block for name in node["ids"] for block in added.get(name, ())]
            if blocks and isinstance(node, nodes.section):
                end = _end_of_own_text(node)
                node[end:end] = output_for(builder, page, _heading_level(node) + 1).blocks(blocks)


def _end_of_own_text(section: nodes.section) -> int:
    children = enumerate(section.children)
    ends = (at for at, child in children if isinstance(child, nodes.section | evidence_edge) and at > 1)
    return next(ends, len(section))


def _view(domain: EvidenceDomain, page: str) -> PageView | None:
    return domain.build.view(page) if domain.build else None


def _replace_children(parent: nodes.Element, new: dict[int, list[nodes.Node]]) -> None:
    """All at once: ``replace_self`` searches the parent each time, which is quadratic on a long page."""
    parent[:] = [node for child in parent.children for node in new.get(id(child), [child])]


def _heading_level(node: nodes.Element) -> int:
    level = 1
    while node.parent is not None:
        node = node.parent
        level += isinstance(node, nodes.section)
    return level


def _outline_words(node: nodes.Element, domain: EvidenceDomain) -> list[nodes.Node]:
    """Return a paragraph for each text of an outline, for `gettext` to extract."""
    from sphinx_evidence.claims.model import MapEntry, fingerprint

    if not (isinstance(node, evidence_entry) and "serial" in node and domain.project):
        return []
    entry = domain.project.pages[node["page"]].entries.get(node["serial"])
    outline = entry.outline if isinstance(entry, MapEntry) else None
    paragraphs: list[nodes.Node] = []
    for text, place in outline.messages() if outline else ():
        paragraph = nodes.paragraph(text, text)
        paragraph.source, paragraph.line = place.file, place.line
        vars(paragraph)["uid"] = fingerprint(text)  # without one, a message is passed over
        paragraphs.append(paragraph)
    return paragraphs


def _addresses(node: nodes.Element, domain: EvidenceDomain) -> list[nodes.Node]:
    """Source addresses as their authors wrote them: linkcheck would take a text fragment for an anchor."""
    from sphinx_evidence.sources.address import is_web

    if (
        not (isinstance(node, evidence_entry) or is_mark(node))
        or "serial" not in node
        or domain.project is None
    ):
        return []
    slot, index = (node["page"], node["serial"]), domain.project.index
    sources = [*(index.claim_at[slot].sources if slot in index.claim_at else ())]
    sources += index.map_at[slot].sources.values() if slot in index.map_at else ()
    links: list[nodes.Node] = []
    for address in (
        a for source in sources for a in (source.written.address, source.written.archive) if is_web(a)
    ):
        link = nodes.reference(refuri=address.strip())
        link.source, link.line = get_source_line(node)
        links.append(link)
    return links
