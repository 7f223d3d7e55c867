"""Joining each map's nodes to the project's claims, so that they are one graph."""

from __future__ import annotations

from dataclasses import replace

from sphinx_evidence.claims.links import Resolver, join
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.maps.labels import short_label
from sphinx_evidence.maps.model import BEARING


def resolve_claims(resolver: Resolver, maps: list[ProjectMap]) -> None:
    """Give each node that is a claim the words of that claim. Pins are compared with them afterwards."""
    for shown in maps:
        for subject in shown.nodes.values():
            if claim := _claim_named_by(subject, resolver):
                assert subject.node
                subject.same_as, subject.text, subject.wording = claim, claim.text, claim.wording
                label = subject.node.label
                if label == short_label(subject.node.claim):  # an item with no lead of its own
                    label = claim.node.label if claim.node and not claim.links else short_label(claim.text)
                subject.node = replace(subject.node, label=label, text=claim.text)


def _claim_named_by(subject: Subject, resolver: Resolver) -> Subject | None:
    """The node may name another map's node, which names a claim in turn. A loop is reported later."""
    path = [subject]
    while path[-1].node and path[-1].links:
        target = resolver.lookup(path[-1].links[0].target)
        if target is None or target in path:
            break
        path.append(target)
    return path[-1] if len(path) > 1 else None


def connect_nodes(shown: ProjectMap) -> None:
    """Record that each node depends on what supports or qualifies it."""
    document = shown.validation.document
    assert shown.map and document
    if shown.in_retired_record:  # history must not put a live claim at risk
        return
    for index, edge in enumerate(shown.map.edges):
        if edge.relation not in BEARING:
            continue
        start, end = shown.nodes[edge.start], shown.nodes[edge.end]
        # Reasons for a node that is a claim are reasons for that claim, unless it is another site's.
        holder = end.same_as if end.same_as and not end.same_as.foreign else end
        # The claim comes first, so that a chain names it once, and not the node as well.
        for reason in filter(None, (start.same_as, start)):
            if reason is not holder:
                join(holder, "depends-on", reason, document.place(("edges", index)))
