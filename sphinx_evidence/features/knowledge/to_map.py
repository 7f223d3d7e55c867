"""A claim and its trail as an evidence map, or what a map would need that the base does not have."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx_evidence.core.dates import today
from sphinx_evidence.features.knowledge.change import relative
from sphinx_evidence.features.knowledge.graph import Graph
from sphinx_evidence.features.knowledge.model import CitedSource, Component
from sphinx_evidence.features.knowledge.settings import name_of
from sphinx_evidence.features.knowledge.text import shortened
from sphinx_evidence.maps.validate import validate_map
from sphinx_evidence.sources.address import host_of, is_web, without_credentials


@dataclass
class MapMaker:
    graph: Graph
    root: Path
    folder: Path
    """Where the map will be."""
    missing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _nodes: dict[str, dict[str, str]] = field(default_factory=dict)
    _edges: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    _sources: dict[str, dict[str, str]] = field(default_factory=dict)

    def make(self, claim: Component) -> dict[str, Any] | None:
        """None if the map would have no evidence: ``missing`` then says why."""
        self._node(claim, "position")
        self._support(claim)
        for relation, arguments in (
            ("supports", self.graph.arguments_for(claim)),
            ("contradicts", self.graph.against(claim)),
        ):
            for argument in (argument for argument in arguments if argument.is_live):
                self._node(argument, "claim")
                self._edge(argument, claim, relation)
                self._support(argument)
        if not self._sources:
            self.missing = self.missing or [
                f"`{claim.code}` has no quoted source, and no fact or data source is linked to it"
            ]
            return None
        counts = [
            sum(edge["relation"] == r and edge["to"] == claim.code for edge in self._edges.values())
            for r in ("supports", "contradicts", "missing")
        ]
        data = {
            "title": claim.title,
            "question": f"Does this hold: {claim.title.rstrip('.?')}?",
            "verdict": "Recorded as {}, with {} for, {} against and {} not quoted.".format(
                claim.status, *counts
            ),
            "updatedAt": str(today()),
            "nodes": list(self._nodes.values()),
            "edges": list(self._edges.values()),
            "sources": list(self._sources.values()),
        }
        if problems := validate_map(data).findings:
            self.missing += (f"{item.path}: {item.message}" for item in problems)
            return None
        return data

    def _node(self, component: Component, kind: str, **more: str) -> None:
        text = {"label": shortened(component.title, 60), "text": component.summary or component.title}
        self._nodes.setdefault(
            more.get("id", component.code), {"id": component.code, "type": kind, **text, **more}
        )

    def _edge(self, start: Component, end: Component, relation: str, node: str = "") -> None:
        note = next((tie.note for tie in self.graph.ties(end) if tie.code == start.code and tie.note), "")
        note = note or (
            f"A source of {end.code}."
            if start is end
            else f"The knowledge base links {start.code} to {end.code}."
        )
        self._edges[node or start.code, end.code] = {
            "from": node or start.code,
            "to": end.code,
            "relation": relation,
            "note": note,
        }

    def _support(self, holder: Component) -> None:
        for component in (
            holder,
            *(c for c in self.graph.evidence_for(holder) if c.is_live and c.code[:2] in ("FA", "DS")),
        ):
            usable = [
                name
                for at, source in enumerate(component.sources, 1)
                if (name := self._source(component, at, source))
            ]
            for name in usable:
                node = component.code if component is not holder and len(usable) == 1 else name
                quoted = (
                    {"label": f"Source of {holder.code}", "text": self._sources[name]["excerpt"]}
                    if component is holder
                    else {}
                )
                self._node(component, "evidence", id=node, sourceId=name, **quoted)
                self._edge(component, holder, "supports", node)
            if not usable and component is not holder:
                if not component.sources:
                    self.missing.append(f"`{component.code}` has no source")
                self._node(
                    component,
                    "unknown",
                    text=f"No quote bears this out: {component.summary or component.title}",
                )
                self._edge(component, holder, "missing")

    def _source(self, component: Component, at: int, source: CitedSource) -> str | None:
        name = f"{component.code}-source-{at}"
        if lacking := [f"`{key}`" for key in ("accessed", "locator", "excerpt") if not getattr(source, key)]:
            self.missing.append(f"source {at} of `{component.code}` lacks {', '.join(lacking)}")
            return None
        url = relative(without_credentials(source.url), component.folder(self.root), self.folder)
        entry = {
            "id": name,
            "title": source.title or url,
            "publisher": source.publisher or (host_of(url) if is_web(url) else name_of(self.root)),
            "date": source.published or source.accessed,
            "retrievedAt": source.accessed,
            "url": url,
            "locator": source.locator,
            "excerpt": source.excerpt,
        }
        alone = validate_map(
            {"updatedAt": str(today()), "nodes": [], "edges": [], "sources": [entry]}
        ).findings
        if faults := [
            item.message
            for item in alone
            if (item.path or "").startswith("$.sources[0].") and item.rule != "unused-source"
        ]:
            self.missing += (f"source {at} of `{component.code}`: {fault}" for fault in faults)
            return None
        if not source.published and name not in self._sources:
            entry["dateNote"] = "The day of publication is not recorded; `date` is the day of access."
            self.notes.append(
                f"source {at} of `{component.code}` has no `published`, so its `date` is the day of access"
            )
        self._sources[name] = entry
        return name
