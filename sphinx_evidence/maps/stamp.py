"""Writing ``verification`` blocks into a map's own text, so that the rest of it stays as it was typed."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Refused


def stamp(document: MapDocument, day: str, blocks: Sequence[Mapping[str, Any]]) -> Document:
    """The valid map with a block for each source, and with ``day`` as its dates of retrieval and update."""
    wanted = copy.deepcopy(document.data)
    wanted["updatedAt"] = day
    for source, block in zip(wanted["sources"], blocks, strict=True):
        if not block:
            continue
        earlier = source.get("verification") or {}
        source.update(retrievedAt=day, verification={**earlier, **block})
        if "archived" in earlier:
            source["verification"]["archived"] = block.get("archived", False)

    file = document.editable()
    try:
        file.set_data(wanted)
    except Refused as error:
        raise EvidenceError(f"cannot write the results into {document.file}: {error}") from None
    return file
