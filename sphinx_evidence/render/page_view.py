"""Everything that the extension adds to one page."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import singledispatchmethod
from itertools import chain

from sphinx_evidence.claims.model import Citation, ClaimEntry, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject, anchor
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render import tables
from sphinx_evidence.render.blocks import Block, Group, Target, group, para
from sphinx_evidence.render.claim_view import (
    Card,
    MarkedWords,
    Mention,
    card,
    history_link,
    marked_words,
    mention,
)
from sphinx_evidence.render.foot import foot, without_notices
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.render.trouble import banner
from sphinx_evidence.render.views import VIEWS

_ViewFunction = Callable[[Project, str, ViewEntry], tuple[Block, list[Subject]]]
END = "the end"
"""In ``PageView.sections``, the place after the page's last section. No id has a space in it."""
_SEARCH_FROM = 9
"""Rows from which a page's own table gets a search box without being asked."""


@dataclass
class PageView:
    head: Group | None = None
    parts: dict[int, Card | MarkedWords | Mention | Block] = field(default_factory=dict)
    """By the serial number of the entry that each one shows."""
    foot: Group | None = None
    sections: dict[str, list[Block]] = field(default_factory=dict)
    """What to show after the own text of the section that has an id."""


def page_view(
    project: Project, page: str, show: Callable[[FeatureEntry], Block | None], edited: Iterable[str]
) -> PageView:
    """``show`` gives the view of a feature's entry. ``edited`` has the page's uncommitted files."""
    head = [block for block in (tables.status_line(project, page), banner(project, page)) if block]
    view, parts = PageView(head=group(*head) if head else None), _Parts(project, page, show)
    notices: list[Group] = []
    for serial, entry in project.pages[page].entries.items():
        if part := parts.make(entry, serial):
            view.parts[serial] = without_notices(part, notices) if isinstance(entry, FeatureEntry) else part

    own, table = project.claims_on(page), None
    held = list(dict.fromkeys([*own, *project.cited_on(page)]))
    rated = list(dict.fromkeys([*held, *parts.rated]))
    maps = [shown for shown in project.maps_on(page) if shown.validation.map]
    sources = chain(*(subject.sources for subject in rated), *(shown.sources.values() for shown in maps))
    uncommitted = {*edited, *(file for source in sources for file in source.uncommitted)}
    claims = [subject for subject in held if subject.claim]
    if not parts.listed.issuperset(own or claims):
        table = tables.claim_table(claims, project, page, searchable=len(claims) >= _SEARCH_FROM)
        rated = held  # the foot counts what its table lists
    view.foot = foot(rated, maps, table, notices, project, uncommitted)
    return view


class _Parts:
    """Makes what stands in the place of each entry of one page: one method for each kind of entry."""

    def __init__(self, project: Project, page: str, show: Callable[[FeatureEntry], Block | None]) -> None:
        self._project, self._index, self._page, self._show = project, project.index, page, show
        self.rated: list[Subject] = []
        """The claims whose ratings the view directives show."""
        self.listed: set[Subject] = set()
        """Those that are in a table already."""

    @singledispatchmethod
    def make(self, entry: FeatureEntry, serial: int) -> Card | MarkedWords | Mention | Block | None:
        return self._show(entry)

    @make.register(ClaimEntry)
    def _claim(self, entry: ClaimEntry, serial: int) -> Card | MarkedWords | None:
        subject = self._index.claim_at[self._page, serial]
        if not entry.written:
            self.listed.add(subject)
            return None
        at = self._index.anchors.get((self._page, serial), "")
        if entry.claim.marked:
            return marked_words(subject, at, self._project.config)
        aliases = [a for a in entry.claim.aliases if self._index.named[a] is subject and a != subject.name]
        old = tuple(anchor("claim", alias) for alias in dict.fromkeys(aliases) if at == subject.anchor)
        return card(subject, at, old, self._project)

    @make.register(MapEntry)
    def _map(self, entry: MapEntry, serial: int) -> Group:
        from sphinx_evidence.render.map_view import MapView

        shown, config = self._index.map_at[self._page, serial], self._project.config
        at = self._index.anchors.get((self._page, serial), "")
        if shown.validation.map is None:
            title = _("The evidence map “{name}” is invalid, so it is not shown", name=entry.name)
            return invalid(title, shown.validation.findings, config, at)

        def node_anchor(node_id: str) -> str:
            first = at == anchor("map", entry.name)
            return shown.nodes[node_id].anchor if first else anchor(at, node_id)

        history = history_link(shown)
        return MapView(shown, config, at, node_anchor, entry.show, alone=False, history=history).build()

    @make.register(Citation)
    def _citation(self, citation: Citation, serial: int) -> Mention | None:
        if not citation.is_map:
            subject = self._index.named.get(citation.target)
            return mention(subject, self._project.config) if subject else None
        shown = self._index.maps.get(citation.target)
        if shown is None:
            return None
        valid = shown.validation.map
        return Mention(Target(shown.page, shown.anchor), (), (para(valid.question),) if valid else ())

    @make.register(ViewEntry)
    def _view(self, entry: ViewEntry, serial: int) -> Block:
        view = VIEWS[entry.directive]
        function: _ViewFunction = pkgutil.resolve_name(f"{__package__}.{view.function}")
        block, subjects = function(self._project, self._page, entry)
        self.rated += subjects
        if view.lists_claims:
            self.listed.update(subjects)
        return block
