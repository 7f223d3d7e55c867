"""The graph of links between claims: around some of them, or across the project."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sphinx_evidence.claims.model import ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.i18n import _
from sphinx_evidence.graph.model import Box, Diagram
from sphinx_evidence.render import words
from sphinx_evidence.render.blocks import Bullets, Figure, Group, Target, group, joined, para
from sphinx_evidence.render.claim_view import is_shown_by_map, name_link, rating_line, state_tags
from sphinx_evidence.render.figure import drawable, not_drawn
from sphinx_evidence.render.quotes import source_card
from sphinx_evidence.render.tables import select
from sphinx_evidence.render.trouble import trouble

_LONGEST_LABEL = 110


def claim_graph(project: Project, _page: str, entry: ViewEntry) -> tuple[Group, list[Subject]]:
    """The view, and the claims and map nodes in it."""
    centres = [project.index.named[name] for name in entry.targets if name in project.index.named]
    subjects = _around(centres, entry.depth) if entry.targets else _linked(select(project, entry))
    if not subjects:
        return group(para(_("No claim matches."), role="note")), []

    inside = set(subjects)
    links = {
        subject: [(r, end) for r, ends in subject.outgoing.items() for end in ends if end in inside]
        for subject in subjects
    }
    arrows = tuple(words.arrow(s.anchor, end.anchor, r) for s in subjects for r, end in links[s])
    outline = Bullets(tuple(_entry(subject, links[subject]) for subject in subjects))
    if not drawable(len(subjects), len(arrows), project.config):
        return group(not_drawn(len(subjects), len(arrows)), outline), subjects
    figure = Figure(
        Diagram(_("Graph of claims"), tuple(_box(s, s in centres) for s in subjects), arrows),
        tuple(None if s.foreign else Target(s.page, s.anchor) for s in subjects),
        tuple(_detail(subject, project) for subject in subjects),
        (outline,),
    )
    return group(figure), subjects


def _linked(chosen: Sequence[Subject]) -> list[Subject]:
    """A claim with no links adds nothing to a graph of links; the table is the place for it."""
    linked = [subject for subject in chosen if subject.incoming or subject.outgoing] or chosen
    return list(dict.fromkeys([*linked, *(n for s in linked for n in _neighbours(s) if not n.claim)]))


def _neighbours(subject: Subject) -> Iterator[Subject]:
    for links in (subject.outgoing, subject.incoming):
        for ends in links.values():
            # A node that is a claim is drawn once, as that claim.
            yield from (end for end in ends if not (end.same_as and is_shown_by_map(subject, end)))


def _around(centres: Sequence[Subject], depth: int) -> list[Subject]:
    found, edge = dict.fromkeys(centres), list(centres)
    while edge and depth:
        edge = list(dict.fromkeys(n for subject in edge for n in _neighbours(subject) if n not in found))
        found |= dict.fromkeys(edge)
        depth -= 1
    return list(found)


def _box(subject: Subject, central: bool) -> Box:
    tags = state_tags(subject)
    caption = ", ".join(tag.text for tag in tags[:2])
    tone = tags[1].tone if len(tags) > 1 and tags[0].tone != "bad" else tags[0].tone
    if subject.node:
        return Box(subject.anchor, caption, subject.node.label, words.NODE_LOOKS[subject.node.type][0], tone)
    label = subject.text if len(subject.text) <= _LONGEST_LABEL else subject.label
    return Box(subject.anchor, caption, label, "rounded", tone, strong=central)


def _entry(subject: Subject, links: Sequence[tuple[str, Subject]]) -> Group:
    return group(
        para(name_link(subject), " ", *joined(state_tags(subject), " "), " ", subject.text),
        *(para(words.relation_tag(relation), " ", name_link(end), role="small") for relation, end in links),
    )


def _detail(subject: Subject, project: Project) -> Group:
    return group(
        para(name_link(subject), " ", subject.text),
        rating_line(subject),
        para(*trouble(subject), role="small") if subject.falls or subject.risks else None,
        *(source_card(source, project.config) for source in subject.sources),
    )
