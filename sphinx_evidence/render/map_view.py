"""An evidence map as readers see it: summary, graph, reasoning, sources and notice."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sphinx_evidence.claims.subjects import CheckedSource
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.graph.model import Box, Diagram
from sphinx_evidence.maps.model import Edge, EvidenceMap, Node, Validation
from sphinx_evidence.render import quotes, words
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Figure,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
    cell,
    group,
    joined,
    para,
)
from sphinx_evidence.render.figure import drawable, not_drawn
from sphinx_evidence.render.map_leads import main_unknown, strongest_counterevidence
from sphinx_evidence.render.notice import map_notice

PARTS = ("summary", "graph", "outline", "sources")
_DEEPEST = 3
"""Deeper reasons start a new list: phones run out of width, and LaTeX out of list levels."""


@dataclass
class MapView:
    validation: Validation
    checked: Mapping[str, CheckedSource]
    config: Config
    anchor: str
    node_anchor: Callable[[str], str]
    show: Collection[str] = PARTS
    outside_links: Callable[[str], Sequence[Block]] = lambda node_id: ()
    """What claims elsewhere say about a node."""
    alone: bool = True
    """It is a page of its own, so it folds nothing and has its own notice."""
    fallen: bool = False
    """One of its nodes has."""
    history: Span | None = None

    def __post_init__(self) -> None:
        assert self.validation.map
        self.map: EvidenceMap = self.validation.map
        self.nodes = {node.id: node for node in self.map.nodes}
        self.reasons: defaultdict[str, list[Edge]] = defaultdict(list)
        self.uses: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in self.map.edges:
            self.reasons[edge.end].append(edge)
            self.uses[edge.start].append(edge)
        self.first_edge = self._nearest_first()
        self.drawn = "graph" in self.show and drawable(len(self.nodes), len(self.map.edges), self.config)
        self.outlined = "outline" in self.show or ("graph" in self.show and not self.drawn)

    def build(self) -> Group:
        blocks: list[Block] = list(self._summary())
        if "graph" in self.show:
            blocks.append(self._figure() if self.drawn else not_drawn(len(self.nodes), len(self.map.edges)))
        if self.outlined:
            fallen = self.fallen or not self.drawn
            blocks += self._part(_("Reasoning"), self._outline(anchored=True), is_open=fallen)
        else:  # other pages and sites link to nodes whether or not they are shown
            blocks += (self._unlisted(node) for node in self.map.nodes)
        if "sources" in self.show and self.checked:
            lost = any(source.verdict.lost for source in self.checked.values())
            blocks += self._part(_("Sources"), self._source_table(), is_open=lost or not self.drawn)
        if self.alone:
            blocks.append(map_notice(self.checked.values(), self.validation.receipt or "", self.config))
        return group(*blocks, role="map", anchor=self.anchor)

    def _part(self, title: str, block: Block, *, is_open: bool) -> list[Block]:
        if self.alone or self.config.claim_display == "card":
            return [Heading(title), block]
        return [Fold((Span(title),), (block,), is_open, is_heading=True)]

    def _nearest_first(self) -> dict[str, Edge]:
        """For each node, nearest to the position first, the edge that starts its shortest way there."""
        first: dict[str, Edge] = {}
        queue = deque([self.map.position.id])
        while queue:
            for edge in self.reasons[queue.popleft()]:
                if first.setdefault(edge.start, edge) is edge:
                    queue.append(edge.start)
        return first

    def _name(self, node: Node, style: str = "strong") -> Span:
        return Span(node.label, style, Target("", self.node_anchor(node.id)) if self.outlined else "")

    def _source(self, node: Node) -> CheckedSource | None:
        return self.checked.get(node.source_id or "")

    def _summary(self) -> Iterator[Block]:
        updated = _("updated {date}", date=self.map.updated_at)
        yield para(*joined([_("Evidence map"), self.map.title, updated, self.history]), role="kicker")
        if "summary" not in self.show:
            return
        yield Heading(self.map.question, "question", depth=0)
        yield group(para(_("Verdict"), role="label"), para(self.map.verdict), role="verdict", tone="info")

        doubted = {node.id for node in self.map.nodes if (cited := self._source(node)) and cited.verdict.lost}
        yield group(
            self._lead(_("Strongest counterevidence"), strongest_counterevidence(self.map, doubted), "bad"),
            self._lead(_("Main unknown"), main_unknown(self.map), "open"),
            role="pair",
        )
        counts = self.validation.metrics
        found = sum(source.verdict.found for source in self.checked.values())
        lost = sum(source.verdict.lost for source in self.checked.values())
        untried = len(self.checked) - found - lost
        figures = [
            ngettext("{n} claim", "{n} claims", counts["claims"]),
            ngettext("{n} piece of evidence", "{n} pieces of evidence", counts["evidence"]),
            ngettext("{n} contradiction", "{n} contradictions", counts["contradictions"]),
            ngettext("{n} unknown", "{n} unknowns", counts["unknowns"]),
            ngettext("{n} quote found", "{n} quotes found", found) if found else None,
            ngettext("{n} quote missing from its source", "{n} quotes missing from their sources", lost)
            if lost
            else None,
            ngettext("{n} quote not checked", "{n} quotes not checked", untried) if untried else None,
        ]
        yield para(*joined(figures), role="small")

    def _lead(self, title: str, edge: Edge | None, tone: str) -> Group:
        heading = para(title, role="label")
        if edge is None:
            nothing = _("None is recorded, which does not show that there is none.")
            return group(heading, para(nothing), role="lead", tone="plain")
        node = self.nodes[edge.start]
        text = (para(self._name(node)), para(node.text), para(edge.note, role="small"))
        return group(heading, *text, role="lead", tone=tone)

    def _figure(self) -> Figure:
        boxes = tuple(self._box(node) for node in self.map.nodes)
        arrows = tuple(words.arrow(edge.start, edge.end, edge.relation) for edge in self.map.edges)
        return Figure(
            Diagram(_("Graph of “{title}”", title=self.map.title), boxes, arrows),
            tuple(Target("", self.node_anchor(name)) if self.outlined else None for name in self.nodes),
            tuple(map(self._detail, self.map.nodes)),
            () if self.outlined else (self._outline(anchored=False),),
        )

    def _box(self, node: Node) -> Box:
        shape, tone = words.NODE_LOOKS[node.type]
        caption, source = words.type_word(node.type), self._source(node)
        if source and source.verdict.lost:
            caption, tone = f"{caption}: {words.check_tag(source.verdict).text}", "bad"
        elif node.type == "evidence" and any(edge.relation == "contradicts" for edge in self.uses[node.id]):
            tone = "bad"
        return Box(node.id, caption, node.label, shape, tone, strong=node.type == "position")

    def _title(self, node: Node, *before: Span | str) -> Para:
        kind = Span(f"({words.type_word(node.type)})", "muted")
        return para(*before, Span(node.label, "strong"), " ", kind)

    def _detail(self, node: Node) -> Group:
        source = self._source(node)
        uses = (
            para(
                words.relation_tag(e.relation),
                " ",
                Span(self.nodes[e.end].label, "strong"),
                ": ",
                e.note,
                role="use",
            )
            for e in self.uses[node.id]
        )
        card = quotes.source_card(source, self.config) if source else None
        return group(self._title(node), card, para(node.text), *uses, self._path(node))

    def _path(self, node: Node) -> Para | None:
        """The shortest way to the position, when that is more than the next step."""
        steps: list[Span | str] = []
        name = node.id
        while name != self.map.position.id:
            edge = self.first_edge[name]
            name = edge.end
            steps += (f" → {words.relation_word(edge.relation)} ", Span(self.nodes[name].label, "strong"))
        return para(_("Path:"), " ", node.label, *steps, role="small") if len(steps) > 2 else None

    def _unlisted(self, node: Node) -> Group:
        links = self.outside_links(node.id)
        if links:
            return group(self._title(node), *links, role="reason", anchor=self.node_anchor(node.id))
        return group(anchor=self.node_anchor(node.id))

    def _outline(self, *, anchored: bool) -> Group:
        position = self.map.position
        waiting: deque[Node] = deque()

        def entry(node: Node, edge: Edge | None, depth: int) -> Group:
            lead = (words.relation_tag(edge.relation), " ") if edge else ()
            tone = words.RELATION_LOOKS[edge.relation][2] if edge else "info"
            note = para(_("Why: {note}", note=edge.note), role="small") if edge else None
            if edge and self.first_edge[node.id] is not edge:  # told in full where it is nearest the position
                return group(para(*lead, self._name(node, "")), note, role="reason", tone=tone)
            return group(
                self._title(node, *lead),
                para(node.text),
                note,
                self._cited(node),
                *(self.outside_links(node.id) if anchored else ()),
                reasons(node, depth + 1),
                role="reason",
                tone=tone,
                anchor=self.node_anchor(node.id) if anchored else "",
            )

        def reasons(node: Node, depth: int) -> Block | None:
            if not self.reasons[node.id]:
                return None
            if depth > _DEEPEST:
                waiting.append(node)
                return para(_("Its reasons follow below."), role="small")
            return Bullets(
                tuple(entry(self.nodes[e.start], e, depth) for e in self.reasons[node.id]), "reasons"
            )

        blocks = [entry(position, None, 0)]
        while waiting:
            node = waiting.popleft()
            blocks.append(
                group(para(_("Reasons for"), " ", self._name(node)), reasons(node, 1), role="reason")
            )
        return group(*blocks, role="outline")

    def _cited(self, node: Node) -> Para | None:
        source = self._source(node)
        if source is None:
            return None
        name, status = quotes.source_name(source, self.config), words.check_tag(source.verdict)
        return para(_("Source:"), " ", name, " ", status, role="small")

    def _source_table(self) -> Table:
        rows = tuple(
            (
                cell(
                    para(quotes.source_name(source, self.config)),
                    *(
                        para(*facts, role="small")
                        for facts in quotes.source_facts(source, self.config)
                        if facts
                    ),
                ),
                cell(*quotes.excerpt_blocks(source, self.config)),
                cell(quotes.check_line(source)),
            )
            for source in self.checked.values()
        )
        return Table(_("Sources"), ((_("Source"), 33), (_("Quote"), 47), (_("Check"), 20)), rows, "sources")
