"""From a valid map's data to the model that is rendered."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.fields import split_excerpt
from sphinx_evidence.maps.model import Edge, EvidenceMap, Node, Source
from sphinx_evidence.maps.outline import Outline
from sphinx_evidence.maps.rules.view import Item, MapView
from sphinx_evidence.sources.model import WrittenSource

_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"\w[\w.:-]*(?:#.+|@[0-9A-Fa-f]+)?")


def build_map(document: MapDocument, view: MapView) -> EvidenceMap:
    node_ids, source_ids = _safe_ids(view.node_index), _safe_ids(view.source_index)
    nodes = (_node(n, node_ids[n["id"]], source_ids.get(_cited(n))) for _, n in view.nodes)
    edges = (
        Edge(node_ids[e["from"]], node_ids[e["to"]], e["relation"], _safe(e["note"])) for _, e in view.edges
    )
    sources: Iterable[Source]
    if isinstance(document, Outline):
        sources = (source for _node_id, source in document.marks)
    else:
        sources = (_source(document, index, s, source_ids[s["id"]]) for index, s in view.sources)
    title, question, verdict = (_safe(view.data[key]) for key in ("title", "question", "verdict"))
    updated = view.data["updatedAt"]
    return EvidenceMap(title, question, verdict, updated, tuple(nodes), tuple(edges), tuple(sources))


def _node(node: Item, name: str, source_id: str | None) -> Node:
    """The contract allows any field, so a `claim` that cannot be an id is the author's own."""
    claim = node.get("claim")
    reference = _safe(claim) if isinstance(claim, str) and _REFERENCE.fullmatch(claim) else ""
    return Node(name, node["type"], _safe(node["label"]), _safe(node["text"]), source_id, reference)


def _cited(node: Item) -> str:
    """The contract lets a node that is not evidence have any empty value here."""
    return node.get("sourceId") or ""


def _source(document: MapDocument, index: int, source: Item, name: str) -> Source:
    archive, record = source.get("archiveUrl"), source.get("verification")
    excerpt, note = split_excerpt(_safe(source["excerpt"]))
    quote = WrittenSource(
        address=_safe(source["url"]),
        locator=_safe(source["locator"]),
        excerpt=excerpt,
        place=document.place(("sources", index, "excerpt")),
        locator_place=document.place(("sources", index, "locator")),
        address_place=document.place(("sources", index, "url")),
        archive=_safe(archive) if isinstance(archive, str) else "",
        editors_note=note,
    )
    title, publisher = _safe(source["title"]), _safe(source["publisher"])
    recorded = record["checkedAt"][:10] if record else None
    return Source(name, title, publisher, source["date"], source["retrievedAt"], quote, recorded)


def _safe(text: str) -> str:
    """Text that every writer can encode. A form feed in a quote from a PDF must still match as a space."""
    return _UNSAFE.sub(lambda match: " " if match[0] in "\v\f\x85" else "\ufffd", text)


def _safe_ids(ids: Collection[str]) -> dict[str, str]:
    """Each id made safe, and still different from every other."""
    safe = {}
    taken = set(ids)
    for number, name in enumerate(ids):
        candidate = _safe(name)
        if candidate != name:
            while candidate in taken:
                candidate += f"-{number}"
            taken.add(candidate)
        safe[name] = candidate
    return safe
