"""The map contract. Each rule yields problems; ``validate`` gives them their file, line and severity."""

from sphinx_evidence.maps.rules import edges, header, nodes, reasoning, sources, verification
from sphinx_evidence.maps.rules.view import MapRule

CONTRACT_RULES: tuple[MapRule, ...] = (
    header.texts,
    header.arrays,
    header.items_are_objects,
    header.ids,
    nodes.fields,
    nodes.citations,
    sources.fields,
    sources.dates,
    sources.excerpts,
    sources.all_cited,
    verification.records,
    edges.fields,
    edges.ends,
    edges.repeats,
    reasoning.evidence_is_used,
    reasoning.all_lead_to_one_position,
    reasoning.no_cycles,
)
