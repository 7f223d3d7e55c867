"""A valid evidence map, and the result of validating one."""

from __future__ import annotations

from dataclasses import dataclass, field

from sphinx_evidence.core.findings import Finding
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.sources.model import WrittenSource

NODE_TYPES = ("position", "claim", "evidence", "unknown")
RELATIONS = ("supports", "contradicts", "qualifies", "missing")
BEARING = ("supports", "qualifies")
"""The relations along which a node holds up what stands above it."""


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    type: str
    label: str
    text: str
    source_id: str | None
    claim: str = ""
    """The claim that it is, perhaps with a pin."""


@dataclass(frozen=True, slots=True)
class Edge:
    """Points from the reason (``start``) toward the position (``end``)."""

    start: str
    end: str
    relation: str
    note: str


@dataclass(frozen=True, slots=True)
class Source:
    id: str
    title: str
    publisher: str
    date: str
    retrieved_at: str
    quote: WrittenSource
    recorded: str | None
    """The day in the map's own ``verification`` block, which anyone can type."""
    statement: Statement = field(default_factory=Statement)
    """In an outline, the sentence that it is marked in."""
    stand_in: str = ""
    """In an outline, the words that today's value takes the place of."""


@dataclass(frozen=True, slots=True)
class EvidenceMap:
    """Its text is safe to encode: a lone surrogate or a control character is already U+FFFD."""

    title: str
    question: str
    verdict: str
    updated_at: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    sources: tuple[Source, ...]

    @property
    def position(self) -> Node:
        return next(node for node in self.nodes if node.type == "position")


@dataclass(frozen=True, slots=True)
class Validation:
    """What the map contract says about one map."""

    valid: bool
    receipt: str | None
    metrics: dict[str, int]
    findings: tuple[Finding, ...]
    """Breaches of the contract. Any one makes the map invalid."""
    advice: tuple[Finding, ...] = ()
    map: EvidenceMap | None = None
    """Private. Present when the map is valid."""
    document: MapDocument | None = field(default=None, compare=False, repr=False)
    """Private. Present with ``map``."""
