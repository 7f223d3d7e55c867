"""A map that is written as an outline: the data of a map file, with the place of each item."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.labels import short_label
from sphinx_evidence.maps.model import Source
from sphinx_evidence.maps.rules import edges, header, reasoning, sources
from sphinx_evidence.maps.rules.view import MapView, Problem
from sphinx_evidence.maps.walks import loops

_PATH = re.compile(r"`\$\.(\w+)\[(\d+)\]`")


@dataclass(frozen=True, repr=False)
class Outline(MapDocument):
    content: Mapping[str, Any] = field(default_factory=dict)
    node_places: tuple[Place, ...] = ()
    edge_places: tuple[Place, ...] = ()
    marks: tuple[tuple[str, Source], ...] = ()
    """Each piece of evidence in its text, after the id of its node."""
    cited: tuple[tuple[str, Place], ...] = ()
    """The claims that its sentences only mention."""
    slips: tuple[Finding, ...] = ()
    """What could not be read as an outline."""

    @property
    def data(self) -> Any:
        return self.content

    def place(self, path: DataPath) -> Place:
        if len(path) < 2 or not isinstance(path[1], int):
            return self.node_places[0] if path == ("verdict",) else self.origin
        if path[0] == "sources":
            return self.marks[path[1]][1].quote.place
        return (self.node_places if path[0] == "nodes" else self.edge_places)[path[1]]

    def messages(self) -> Iterator[tuple[str, Place]]:
        """Yield each text that can be translated. None holds a relation or an address."""
        yield self.content["question"], self.origin
        for node, place in zip(self.content["nodes"], self.node_places, strict=True):
            is_claim = "claim" in node  # its words are translated where it is written
            if not (is_claim and node["label"] == short_label(node["claim"])):
                yield node["label"], place
            if not is_claim:
                yield node["text"], place
        yield from zip((edge["note"] for edge in self.content["edges"]), self.edge_places, strict=True)

    def problems(self, view: MapView) -> Iterator[Problem]:
        """Yield what the contract finds in the argument. The reader has reported missing words."""

        def line_of(path: re.Match[str]) -> str:
            return f"the item on line {self.place((path[1], int(path[2]))).line}"

        for rule in (header.ids, edges.ends, edges.repeats, sources.excerpts):
            for problem in rule(view):
                if problem.rule not in ("thin-excerpt", "duplicate-source"):
                    yield problem._replace(message=_PATH.sub(line_of, problem.message))
        # A loop is closed by an item that names another node, and that item is the one to edit.
        ordered = (sorted(loop, key=view.node_index.__getitem__) for loop in loops(view.links))
        loop_of = {name: loop for loop in ordered for name in loop}
        for index, edge in view.edges:
            if edge["to"] in loop_of.get(edge["from"], ()):
                yield reasoning.on_loop(edge["from"], loop_of[edge["from"]], ("edges", index))
