"""Adding one piece of evidence to a map: its source, its node and its edge."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.labels import short_label
from sphinx_evidence.maps.model import EvidenceMap
from sphinx_evidence.maps.read import edited
from sphinx_evidence.maps.validate import validate_map
from sphinx_evidence.markup.writer.edit import Refused


@dataclass(frozen=True)
class Evidence:
    source: Mapping[str, str]
    label: str
    text: str
    target: str | None
    """The node that it bears on. Without one, the position."""
    relation: str
    note: str


def add_evidence(document: MapDocument, evidence: Evidence) -> str:
    """Write the map if it stays valid, and return the new node's id."""
    name = shown_path(document.file)
    before = _valid(document, f"{name} is not a valid map")
    nodes = [node.id for node in before.nodes]
    target = evidence.target or before.position.id
    if target not in nodes:
        raise EvidenceError(
            f"{name} has no node `{target}`; {did_you_mean(target, nodes) or ', '.join(nodes)}"
        )
    for old in document.data["sources"]:
        if all(old[key] == evidence.source[key] for key in ("url", "excerpt")):
            raise EvidenceError(f"{name} already quotes this passage, as the source `{old['id']}`")

    taken, stem = {*nodes, *(source.id for source in before.sources)}, evidence.source["id"]
    choices = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
    new = next(choice for choice in choices if choice not in taken)
    label = short_label(evidence.label)
    items = {
        "nodes": {"id": new, "type": "evidence", "label": label, "text": evidence.text, "sourceId": new},
        "edges": {"from": new, "to": target, "relation": evidence.relation, "note": evidence.note},
        "sources": {**evidence.source, "id": new},
    }
    wanted = document.data | {key: [*document.data[key], item] for key, item in items.items()}
    wanted["updatedAt"] = max(before.updated_at, evidence.source["retrievedAt"])
    file = document.editable()
    try:
        file.set_data(wanted)
    except Refused as error:
        raise EvidenceError(f"cannot add to {name}: {error}, or paste the output of `--format map`") from None
    _valid(edited(document, file.text), f"this would make {name} invalid, so it was left as it is")
    file.save()
    return new


def _valid(document: MapDocument, lead: str) -> EvidenceMap:
    validation = validate_map(document)
    if validation.map is None:
        raise EvidenceError(f"{lead}: {validation.findings[0].message}")
    return validation.map
