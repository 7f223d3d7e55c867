"""Everything that the extension adds to one page."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from sphinx_evidence.claims.model import Citation, ClaimEntry, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject, anchor
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render import tables
from sphinx_evidence.render.blocks import Block, Group, Heading, Target, group
from sphinx_evidence.render.claim_view import Card, Mention, banner, card, link_lines, mention
from sphinx_evidence.render.notice import invalid, page_notice

_SEARCH_FROM = 9
"""Rows from which a page's own table gets a search box without being asked."""


@dataclass
class PageView:
    head: Group | None = None
    parts: dict[int, Card | Mention | Block] = field(default_factory=dict)
    """By the serial number of the entry that each one shows."""
    foot: Group | None = None
    sections: dict[str, list[Block]] = field(default_factory=dict)
    """What to show after the own text of the section that has an id."""

    @cached_property
    def digest(self) -> str:
        """Of the finished view. A build asks before writing and after."""
        return hashlib.sha256(repr(self).encode()).hexdigest()


def page_view(project: Project, page: str, show: Callable[[FeatureEntry], Block | None]) -> PageView:
    """``show`` gives the view of another subject's directive."""
    view = PageView(head=banner(project, page))
    own = project.claims_on(page)
    rated, tabled = [*own, *project.cited_on(page)], set[Subject]()
    for serial, entry in project.pages[page].entries.items():
        at = project.index.anchors.get((page, serial), "")
        if isinstance(entry, ClaimEntry) and not entry.written:
            tabled.add(project.index.claim_at[page, serial])
        elif isinstance(entry, ClaimEntry):
            subject = project.index.claim_at[page, serial]
            aliases = [
                a for a in entry.claim.aliases if project.index.named[a] is subject and a != subject.name
            ]
            old = tuple(anchor("claim", alias) for alias in dict.fromkeys(aliases) if at == subject.anchor)
            view.parts[serial] = card(subject, at, old, project)
        elif isinstance(entry, MapEntry):
            view.parts[serial] = _map(project, page, serial, entry, at)
        elif isinstance(entry, Citation):
            if found := _mention(project, entry):
                view.parts[serial] = found
        elif isinstance(entry, FeatureEntry):
            if block := show(entry):
                view.parts[serial] = block
        else:
            view.parts[serial], subjects = _project_view(project, page, entry)
            rated += subjects
            tabled.update(subjects if entry.directive == "claim-table" else ())

    table = None
    if not tabled.issuperset(own):
        table = tables.claim_table(own, project, page, searchable=len(own) >= _SEARCH_FROM)
    if rated:
        notice = page_notice(list(dict.fromkeys(rated)), project.config)
        view.foot = group(table and Heading(_("Verification")), table, notice, role="foot")
    return view


def _map(project: Project, page: str, serial: int, entry: MapEntry, at: str) -> Group:
    from sphinx_evidence.render.map_view import MapView

    shown = project.index.map_at[page, serial]
    if shown.validation.map is None:
        title = _("The evidence map “{name}” is invalid, so it is not shown", name=entry.name)
        return invalid(title, shown.validation.findings, project.config, at)

    def node_anchor(node_id: str) -> str:
        first = at == anchor("map", entry.name)
        return shown.nodes[node_id].anchor if first else anchor(at, node_id)

    def outside_links(node_id: str) -> list[Block]:
        return link_lines(shown.nodes[node_id])

    return MapView(
        shown.validation, shown.quotes, project.config, at, node_anchor, entry.show, outside_links
    ).build()


def _mention(project: Project, citation: Citation) -> Mention | None:
    if not citation.is_map:
        subject = project.index.named.get(citation.target)
        return mention(subject) if subject else None
    shown = project.index.maps.get(citation.target)
    if shown is None:
        return None
    valid = shown.validation.map
    return Mention(Target(shown.page, shown.anchor), (), valid.question if valid else "")


def _project_view(project: Project, page: str, entry: ViewEntry) -> tuple[Block, list[Subject]]:
    """A directive's view, and the claims whose ratings it shows."""
    if entry.directive == "claim-graph":
        from sphinx_evidence.render.claim_graph import claim_graph

        return claim_graph(project, entry)
    if entry.directive == "evidence-summary":
        from sphinx_evidence.render.summary import summary

        return summary(project, entry)
    if entry.directive == "evidence-trail":
        from sphinx_evidence.render.trail import trail

        return trail(project, page, entry), []
    if entry.directive == "decision-log":
        decisions = tables.logged(project, entry)
        rated = [claim for d in decisions if not d.retired for claim in project.claims_on(d.page)]
        return tables.decision_table(decisions, project), rated
    filtered = entry.pages or entry.tags or entry.ratings or entry.categories or entry.flags
    subjects = ([] if filtered else project.claims_on(page)) or tables.select(project, entry)
    return tables.claim_table(subjects, project, page, searchable=True), subjects
