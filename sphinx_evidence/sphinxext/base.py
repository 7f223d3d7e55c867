"""A directive that reads its own lines, so that rST and MyST give the same options at the same places."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst.states import RSTState
from docutils.statemachine import StringList

from sphinx_evidence.claims.model import Entry
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.markup.directive import Block, Line, split_block
from sphinx_evidence.sphinxext.nodes import evidence_entry
from sphinx_evidence.sphinxext.places import place_of, places_of
from sphinx_evidence.sphinxext.raw_directive import RawDirective


class OwnOptions(RawDirective):
    known: ClassVar[Sequence[str]] = ()
    wraps: ClassVar[bool] = False
    summary: ClassVar[str]
    manual_page: ClassVar[str]
    """With ``summary`` and ``known``, for the manual's table of directives."""

    @property
    def markdown(self) -> bool:
        return not isinstance(self.state, RSTState)

    def read_block(self) -> Block:
        if self.markdown:
            dropped_blank = [""] if self.content_offset > 0 else []
            rows = [(text, 1) for text in ("".join(self.arguments), *dropped_blank, *self.content)]
            first = rows[0][0]
        else:
            first, *rest = self.block_text.split("\n")
            opening = re.match(r".*?::(?:\s+|$)", first)
            start = opening.end() if opening else 0
            indent = min((len(row) - len(row.lstrip()) for row in rest if row.strip()), default=0)
            rows = [(first[start:], start + 1), *((row[indent:], indent + 1) for row in rest)]
        self._lines = self._placed(first, rows)
        return split_block(self._lines, self.known, markdown=self.markdown, wraps=self.wraps)

    def _placed(self, opening: str, rows: list[tuple[str, int]]) -> list[Line]:
        """``rows`` are texts with the columns that they have if the directive stands in no file."""
        source, line = self.get_source_info()
        marker = f"{{{self.name}}}" if self.markdown else ""
        places = places_of(source, line, [opening, *(text for text, _ in rows[1:])], marker)
        if places is None:
            at = place_of(source, line)
            places = [Place(at.file, at.line + row, column) for row, (_, column) in enumerate(rows)]
        elif "docstring of " in (source or ""):
            self.env.note_dependency(places[0].file)  # autodoc notes only the heir's module
        return [Line(text, place) for (text, _), place in zip(rows, places, strict=True)]

    def parse_lines(self, block: Block, lines: Sequence[Line], into: nodes.Element) -> None:
        if not lines:
            return
        source, first = self.get_source_info()
        offset = next(row for row, line in enumerate(self._lines) if line is lines[0]) - 1
        items = [(source or "", (first or 1) + offset + row) for row in range(len(lines))]
        content = StringList([line.text for line in lines], items=items)
        self.state.nested_parse(content, offset if self.markdown else self.lineno + offset, into)

    def path_of(self, block: Block, written: str) -> str:
        """From the folder of the directive's file, or with a leading ``/`` from the source folder."""
        path = written.strip("\"'").replace("\\", "/").replace("\0", "")
        folder = self.env.srcdir if path.startswith("/") else Path(block.place.file).parent
        return os.path.normpath(folder / path.lstrip("/"))

    def complain(self, block: Block, message: str, fix: str | None = None) -> None:
        block.findings.append(finding("invalid-directive", block.place, message, fix=fix))

    def placeholder(self, block: Block, record: Entry | None, *children: nodes.Node) -> evidence_entry:
        node = evidence_entry("", *children, record=record, findings=block.findings)
        self.set_source_info(node)
        return node
