"""An evidence map as readers see it: summary, graph, reasoning, sources and notice."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from sphinx_evidence.claims.rating import summary_words, weakness_words
from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.graph.model import Arrow, Diagram
from sphinx_evidence.maps.model import BEARING, Edge, EvidenceMap, Node
from sphinx_evidence.render import quotes, trouble, words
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
    coded,
    group,
    joined,
    para,
)
from sphinx_evidence.render.claim_view import link_lines, rating_line
from sphinx_evidence.render.figure import drawable, not_drawn
from sphinx_evidence.render.map_leads import main_unknown, strongest_counterevidence
from sphinx_evidence.render.node_box import node_box, troubled_nodes
from sphinx_evidence.render.notice import map_notice

PARTS = ("summary", "graph", "outline", "sources")
_DEEPEST = 3
"""Deeper reasons start a new list: phones run out of width, and LaTeX out of list levels."""


@dataclass
class MapView:
    shown: ProjectMap
    config: Config
    anchor: str
    node_anchor: Callable[[str], str]
    show: Collection[str] = PARTS
    alone: bool = True
    """It is a page of its own, so it folds nothing and has its own notice."""
    history: Span | None = None

    def __post_init__(self) -> None:
        assert self.shown.map
        self.map: EvidenceMap = self.shown.map
        self.subjects, self.checked = self.shown.nodes, self.shown.sources
        self.nodes = {name: subject.node for name, subject in self.subjects.items() if subject.node}
        self.troubled = troubled_nodes(self.shown)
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
            is_open = bool(self.troubled) or not self.drawn
            blocks += self._part(_("Reasoning"), self._outline(anchored=True), is_open=is_open)
        else:  # other pages and sites link to nodes whether or not they are shown
            blocks += (self._unlisted(node) for node in self.nodes.values())
        if "sources" in self.show and self.checked:
            lost = any(source.verdict.lost for source in self.checked.values())
            blocks += self._part(_("Sources"), self._source_table(), is_open=lost or not self.drawn)
        if self.alone:
            blocks.append(map_notice(self.checked.values(), self.shown.validation.receipt or "", self.config))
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
        return Span(_lead_of(node), style, Target("", self.node_anchor(node.id)) if self.outlined else "")

    def _sources(self, node: Node) -> list[CheckedSource]:
        """In a file, a node that is not evidence can name a source, on which it does not rest."""
        return self.subjects[node.id].sources or ([self.checked[node.source_id]] if node.source_id else [])

    def _summary(self) -> Iterator[Block]:
        is_repeat = "summary" in self.show and self.map.title == self.map.question
        updated = self.map.updated_at and _("updated {date}", date=self.map.updated_at)
        facts = [_("Evidence map"), None if is_repeat else self.map.title, updated, self.history]
        yield para(*joined(facts), role="kicker")
        if "summary" not in self.show:
            return
        yield Heading(self.map.question, "question", depth=0)
        position = self.map.position
        tone = self.troubled.get(position.id, "info")
        label = para(_("Verdict"), role="label")
        yield group(label, para(self.map.verdict), *self._trouble(position), role="verdict", tone=tone)

        doubted = set(self.troubled)
        yield group(
            self._lead(_("Strongest counterevidence"), strongest_counterevidence(self.map, doubted), "bad"),
            self._lead(_("Main unknown"), main_unknown(self.map), "open"),
            role="pair",
        )
        counts = self.shown.validation.metrics
        found = sum(source.verdict.found for source in self.checked.values())
        lost = sum(source.verdict.lost for source in self.checked.values())
        untried = len(self.checked) - found - lost
        figures = [
            ngettext("{n} claim", "{n} claims", counts["claims"]),
            ngettext("{n} piece of evidence", "{n} pieces of evidence", counts["evidence"]),
            ngettext("{n} contradiction", "{n} contradictions", counts["contradictions"]),
            ngettext("{n} unknown", "{n} unknowns", counts["unknowns"]),
            ngettext("{n} source matched", "{n} sources matched", found) if found else None,
            ngettext("{n} source does not match", "{n} sources do not match", lost) if lost else None,
            ngettext("{n} source not checked", "{n} sources not checked", untried) if untried else None,
        ]
        yield para(*joined(figures), role="small")

    def _lead(self, title: str, edge: Edge | None, tone: str) -> Group:
        heading = para(title, role="label")
        if edge is None:
            nothing = _("None is recorded, which does not show that there is none.")
            return group(heading, para(nothing), role="lead", tone="plain")
        node = self.nodes[edge.start]
        text = (para(self._name(node)), _rest(node), para(edge.note, role="small"))
        return group(heading, *text, *self._trouble(node), role="lead", tone=tone)

    def _trouble(self, node: Node) -> Iterator[Para | None]:
        """Yield how the node has fallen, or what it rests on that has."""
        subject = self.subjects[node.id]
        if node.id not in self.troubled:
            return
        subject = subject.same_as if subject.same_as and subject.same_as.falls else subject
        if subject.falls:
            told = [*trouble.how_fallen(subject), *trouble.code_now(subject)]
            yield para(Span(_("Fallen."), "strong"), " ", *told, role="small")
        for risk in subject.risks:
            lead = Span(_("Accepted risk.") if risk.acceptance else _("At risk."), "strong")
            told = trouble.rests_on(replace(risk, chain=risk.chain[-1:]), quoting=False)
            yield para(lead, " ", *told, role="small")
        yield trouble.more_risks(subject)

    def _figure(self) -> Figure:
        boxes = tuple(node_box(each, self.troubled.get(name, "")) for name, each in self.subjects.items())
        arrows = tuple(map(self._arrow, self.map.edges))
        return Figure(
            Diagram(_("Graph of “{title}”", title=self.map.title), boxes, arrows),
            tuple(Target("", self.node_anchor(name)) if self.outlined else None for name in self.nodes),
            tuple(map(self._detail, self.nodes.values())),
            () if self.outlined else (self._outline(anchored=False),),
        )

    def _arrow(self, edge: Edge) -> Arrow:
        """The way that a risk takes is marked."""
        arrow = words.arrow(edge.start, edge.end, edge.relation)
        if edge.relation in BEARING and edge.start in self.troubled and edge.end in self.troubled:
            return replace(arrow, alarm=self.troubled[edge.end])
        return arrow

    def _title(self, node: Node, *before: Span | str) -> Para:
        kind = Span(f"({words.type_word(node.type)})", "muted")
        claim = self.subjects[node.id].same_as
        name = Span(_lead_of(node), "strong", trouble.link_to(claim) if claim else "")
        return para(*before, name, " ", kind)

    def _state(self, node: Node) -> Iterator[Para | None]:
        claim = self.subjects[node.id].same_as
        yield rating_line(claim) if claim else None
        yield from self._trouble(node)

    def _detail(self, node: Node) -> Group:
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
        cards = (quotes.source_card(source, self.config) for source in self._sources(node))
        return group(self._title(node), *cards, _rest(node), *self._state(node), *uses, self._path(node))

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
        links = link_lines(self.subjects[node.id])
        if links:
            return group(self._title(node), *links, role="reason", anchor=self.node_anchor(node.id))
        return group(anchor=self.node_anchor(node.id))

    def _outline(self, *, anchored: bool) -> Group:
        position = self.nodes[self.map.position.id]
        waiting: deque[Node] = deque()

        def entry(node: Node, edge: Edge | None, depth: int) -> Group:
            lead = (words.relation_tag(edge.relation), " ") if edge else ()
            tone = self.troubled.get(node.id) or (words.RELATION_LOOKS[edge.relation][2] if edge else "info")
            note = para(_("Why: {note}", note=edge.note), role="small") if edge else None
            if edge and self.first_edge[node.id] is not edge:  # told in full where it is nearest the position
                return group(para(*lead, self._name(node, "")), note, role="reason", tone=tone)
            return group(
                self._title(node, *lead),
                _rest(node),
                note,
                *(block for source in self._sources(node) for block in self._cited(source, node)),
                *self._state(node),
                *(link_lines(self.subjects[node.id]) if anchored else ()),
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

    def _cited(self, source: CheckedSource, node: Node) -> Iterator[Block]:
        """Yield the quote, unless it is the node's own words, and where it is from."""
        if source.evidence.excerpt not in node.text:
            yield from quotes.excerpt_blocks(source, self.config)
        name, status = quotes.source_name(source, self.config), words.check_tag(source.verdict)
        weakness = (
            Span(f" {weakness_words(source.verdict.weakness)}", "muted") if source.verdict.weakness else None
        )
        yield para(
            _("Source:"), " ", name, " ", status, weakness, *quotes.uncommitted_tag(source), role="small"
        )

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
                cell(
                    *quotes.excerpt_blocks(source, self.config)
                    or [para(*coded(summary_words(source.verdict)))]
                ),
                cell(quotes.check_line(source)),
            )
            for source in self.checked.values()
        )
        return Table(_("Sources"), ((_("Source"), 33), (_("Quote"), 47), (_("Check"), 20)), rows, "sources")


def _lead_of(node: Node) -> str:
    """Return the label or, where that is only the first words of the text, the whole text."""
    is_cut = node.label.endswith("…") and node.text.startswith(node.label[:-1])
    return node.text if is_cut else node.label


def _rest(node: Node) -> Para | None:
    """Return what the text says beyond its lead."""
    lead = _lead_of(node)
    rest = node.text.removeprefix(f"{lead}. ")
    return None if rest in (lead, f"{lead}.") else para(rest)
