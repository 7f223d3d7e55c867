"""The project at a glance, starting with what needs attention."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sphinx_evidence.claims.model import ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Group,
    Heading,
    Para,
    Span,
    Target,
    group,
    joined,
    para,
)
from sphinx_evidence.render.claim_view import risk_tag
from sphinx_evidence.render.tables import filtered, rating_counts, select, table_of_all
from sphinx_evidence.render.trouble import causes, page_link

_MOST = 20


def summary(project: Project, _page: str, entry: ViewEntry) -> tuple[Group, list[Subject]]:
    """The view, and the claims and map nodes that it speaks for."""
    pages = project.pages_for(entry)
    claims = select(project, entry)
    maps = list(dict.fromkeys(shown for page in pages for shown in project.maps_on(page)))
    live = [claim for claim in claims if claim.live]
    nodes = [node for shown in maps for node in shown.nodes.values() if node.live]
    nodes = [node for node in nodes if node.is_position or node.falls or not node.risks]
    here = set(pages)
    nodes += (part for part in project.index.components if part.page in here and part.live and part.falls)
    table = None if entry.pages else table_of_all(project)
    attention = list(_attention(project, pages, maps, [*live, *nodes]))

    risky = sum(bool(claim.risks) for claim in live)
    retired = len(claims) - len(live)
    counts = [
        Span(ngettext("{n} live claim", "{n} live claims", len(live)), link=filtered(table, "flag=live")),
        Span(_("{n} at risk", n=risky), link=filtered(table, "flag=at-risk")) if risky else None,
        ngettext("{n} superseded or retired", "{n} superseded or retired", retired) if retired else None,
        ngettext("{n} map", "{n} maps", len(maps)),
        ngettext("{n} decision", "{n} decisions", sum(page in project.decisions for page in pages)),
    ]
    view = group(
        Heading(_("Needs attention"), depth=0),
        *(attention or [para(_("Nothing has fallen, is at risk or is overdue."))]),
        Heading(_("Totals"), depth=0),
        para(*joined(rating_counts(live, table), " "), role="check") if live else None,
        para(*joined(counts), role="small"),
        role="summary",
    )
    return view, [*live, *nodes]


def _attention(
    project: Project, pages: Sequence[str], maps: Sequence[ProjectMap], subjects: Sequence[Subject]
) -> Iterator[Block]:
    invalid = [Span(m.entry.name, "code", Target(m.page, m.anchor)) for m in maps if not m.validation.valid]
    yield from _listed(_("Invalid maps"), "bad", [group(para(name)) for name in invalid])
    # The totals and the table of claims hold no node and no component, so those are counted apart.
    claims, nodes = [s for s in subjects if s.claim], [s for s in subjects if s.node]
    components = [s for s in subjects if s.kind]
    yield from _listed(_("Fallen"), "bad", [_troubled(s) for s in claims if s.falls])
    yield from _listed(_("Fallen in maps"), "bad", [_troubled(s) for s in nodes if s.falls])
    yield from _listed(_("Fallen in the knowledge base"), "bad", list(map(_troubled, components)))
    for title, members in ((_("At risk"), claims), (_("Maps at risk"), nodes)):
        yield from _listed(title, "bad", [_troubled(s) for s in members if s.open_risk and not s.falls])
    yield from _pages_at_risk(project, pages)
    due = [_due(s, _("review by {date}", date=s.claim.review_by)) for s in subjects if s.claim and s.overdue]
    due += (_due(s, _("something it relies on was reworded")) for s in subjects if s.reworded)
    yield from _listed(_("To review"), "warn", due)
    accepted = [_troubled(s) for s in subjects if s.risks and not (s.open_risk or s.falls)]
    yield from _listed(_("Accepted risks"), "warn", accepted)


def _pages_at_risk(project: Project, pages: Sequence[str]) -> Iterator[Block]:
    states = {page: project.is_acknowledged(page) for page in pages if page in project.page_risks}
    rows = [
        group(para(page_link(project, page), " ", risk_tag(acknowledged=states[page])))
        for page in sorted(states, key=states.__getitem__)
    ]
    title = _("Decisions at risk") if states.keys() <= project.decisions.keys() else _("Pages at risk")
    return _listed(title, "warn" if all(states.values()) else "bad", rows)


def _listed(title: str, tone: str, items: Sequence[Group]) -> Iterator[Block]:
    more = para(_("And {n} more.", n=len(items) - _MOST)) if len(items) > _MOST else None
    if items:
        heading = para(Span(f"{title} ({len(items)})", "strong"))
        yield group(heading, Bullets(tuple(items[:_MOST])), more, role="alert", tone=tone)


def _statement(subject: Subject) -> Para:
    return para(Span(subject.text, link=Target(subject.page, subject.anchor)))


def _troubled(subject: Subject) -> Group:
    return group(_statement(subject), *(replace(cause, role="small") for cause in causes(subject)))


def _due(subject: Subject, remark: str) -> Group:
    return group(_statement(subject), para(remark, role="small"))
