"""Writing ``verification`` blocks into a map's own text, so that the rest of it stays as it was typed."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.edit import Writer, edited


def stamp(document: MapDocument, day: str, blocks: Sequence[Mapping[str, Any]]) -> MapDocument:
    """The valid map with a block for each source, and with ``day`` as its dates of retrieval and update."""
    wanted = copy.deepcopy(document.data)
    wanted["updatedAt"] = day
    for source, block in zip(wanted["sources"], blocks, strict=True):
        earlier = source.get("verification") or {}
        source.update(retrievedAt=day, verification={**earlier, **block})
        if "archived" in earlier:
            source["verification"]["archived"] = block.get("archived", False)

    writer = Writer(document)
    edits = list(writer.update((), document.data, {"updatedAt": day}))
    for index, (old, new) in enumerate(zip(document.data["sources"], wanted["sources"], strict=True)):
        edits += writer.update(
            ("sources", index), old, {key: new[key] for key in ("retrievedAt", "verification")}
        )
    stamped = edited(document, edits)
    if stamped.data != wanted:
        raise EvidenceError(
            f"cannot write the results into {document.file} without changing its other values:"
            " write out the YAML anchors and aliases of its dates and sources"
        )
    return stamped
