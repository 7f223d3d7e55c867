"""A map as it was written, valid or not."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sphinx_evidence.core.files import Decoded
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.positioned import DataPath, Lines, Span, Tree

Syntax = Literal["json", "yaml"]

if TYPE_CHECKING:
    from sphinx_evidence.markup.writer.document import Document


@dataclass(frozen=True, repr=False)
class MapDocument:
    """A map's data and text, and the position of each value. A path is like ``("sources", 0, "url")``."""

    origin: Place
    """Where the text starts: the top of a file, or the first character of a body in a page."""
    syntax: Syntax
    decoded: Decoded
    """The text, which is empty when there is none to read."""
    tree: Tree | None = None
    error: Finding | None = None
    """Why there is no data: the file is missing, too large or does not parse."""

    def __repr__(self) -> str:
        return f"<MapDocument {self.file}>"

    @property
    def file(self) -> str:
        return self.origin.file

    @property
    def data(self) -> Any:
        """The parsed JSON value, or None after an error."""
        return self.tree.data if self.tree else None

    def place(self, path: DataPath) -> Place:
        """Where the value at ``path`` starts or, if it is missing, the object that should hold it."""
        return self.place_at(self.tree.find(path)[0][2]) if self.tree else self.origin

    def span(self, path: DataPath) -> Span | None:
        """The value's extent in ``decoded.text``, quotes included; None unless it is written there.

        In YAML an anchor is part of its value, a block scalar (``|``, ``>``) ends after its last line
        break, and a value inside an alias or merged by ``<<`` has no span.
        """
        return self._extent(path, 2)

    def key_span(self, path: DataPath) -> Span | None:
        """The extent of the value's key. For an array item it is the empty span at the item's start."""
        return self._extent(path, 0)

    def place_at(self, offset: int) -> Place:
        """The place of an offset in ``decoded.text``."""
        if not self.decoded.text:
            return self.origin
        line, column = self._lines.position(offset)
        return Place(self.file, self.origin.line + line - 1, self.origin.column + column - 1)

    def editable(self) -> Document:
        """The map's file as it was read, for the writer."""
        from sphinx_evidence.markup.writer.document import Document
        from sphinx_evidence.markup.writer.syntaxes import Data

        return Document(Path(self.file), self.decoded, Data(is_yaml=self.syntax == "yaml"))

    def _extent(self, path: DataPath, first: int) -> Span | None:
        if self.tree is None or not self.decoded.text:
            return None
        member, found = self.tree.find(path)
        return Span(member[first], member[first + 1]) if found else None

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.decoded.text)
