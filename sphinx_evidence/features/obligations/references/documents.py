"""Documents and their sections: ``path`` and ``path#anchor``."""

from __future__ import annotations

import posixpath
import unicodedata
from functools import cached_property
from urllib.parse import unquote

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.document import DocumentSource
from sphinx_evidence.features.obligations.references.base import Population


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Documents(Population):
    @cached_property
    def _by_path(self) -> dict[str, TaggedFile]:
        return {_composed(path): source for path, source in self.files.items()}

    @cached_property
    def _path_of(self) -> dict[TaggedFile, str]:
        return {source: path for path, source in self._by_path.items()}

    @cached_property
    def units(self) -> list[Unit]:
        spaced = {source: path for source, path in self._path_of.items() if len(path.split()) > 1}
        for source, path in spaced.items():
            message = f"`{path}` has a space in it, and a target cannot"
            self.problems.append(finding("uncitable-path", Place(source.file), message))
        return [unit for unit in self.hosts if unit.source not in spaced]

    def _split(self, target: str) -> tuple[TaggedFile | None, str | None]:
        target = _composed(target)
        if whole := self._by_path.get(posixpath.normpath(target.replace("\\", "/"))):
            return whole, None
        path, _, anchor = target.rpartition("#")
        return self._by_path.get(posixpath.normpath(path.replace("\\", "/"))), anchor

    def find(self, target: str, citing: str) -> list[Unit]:
        source, anchor = self._split(target)
        if not isinstance(source, DocumentSource):
            return []
        if anchor is None:
            return [source.root]
        given, derived = source.anchors
        # A browser's address bar gives other scripts percent-encoded.
        return given.get(anchor) or given.get(unquote(anchor)) or derived.get(unquote(anchor), [])

    def name(self, unit: Unit) -> str:
        source = unit.source
        assert isinstance(source, DocumentSource)
        if unit is source.root:
            return self._path_of[source]
        given, heading = source.anchors[0], unit.detail
        own = (name for name in (heading.anchor, *heading.labels) if given.get(name) == [unit])
        return f"{self._path_of[source]}#{next(own, heading.anchor or heading.published[0])}"

    def may_hide(self, target: str) -> bool:
        source = self._split(target)[0]
        return bool(source and source.failure)

    def explain(self, target: str, host: TaggedFile) -> tuple[str, str] | None:
        start = target.replace("\\", "/").removeprefix("./") + " "
        path = next((path for path in self.files if path.startswith(start)), None) if self.problems else None
        return (
            (f"`{path}` has a space in it, and a target ends at the first", "Rename the file.")
            if path
            else None
        )
