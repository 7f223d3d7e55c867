"""The ``evidence-map`` directive. It only notes where the map is; the analysis reads it."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import dedent

from docutils import nodes

from sphinx_evidence.claims.model import MapEntry
from sphinx_evidence.claims.read import read_name
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.directive import Block
from sphinx_evidence.render.map_view import PARTS
from sphinx_evidence.sphinxext.base import OwnOptions


def default_name(file: str) -> str:
    stem = re.sub(r"(?:\.doubt)?\.[^.]*$", "", Path(file).name, flags=re.I)
    return re.sub(r"[^\w.]+", "-", stem).strip("-.") or "map"


class MapDirective(OwnOptions):
    summary, manual_page = "A map, from a file or its body", "maps"
    known = ("name", "show")

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        return [self.placeholder(block, self._record(block))]

    def _record(self, block: Block) -> MapEntry | None:
        name = read_name(block, block.one("name"))
        show = tuple(filter(None, (block.choose(word, PARTS) for word in block.words("show")))) or PARTS
        if bool(block.argument) == bool(block.body):
            has = "both a path and a body" if block.body else "neither a path nor a body"
            self.complain(
                block, f"`evidence-map` has {has}", "Name a map file, or write the map as the body."
            )
            return None
        if block.argument:
            file = self.path_of(block, block.argument)
            return MapEntry(name or default_name(file), block.place, show, file=file)

        text = dedent("\n".join(line.text for line in block.body))
        first = block.body[0]
        indent = len(first.text) - len(text.partition("\n")[0])
        origin = Place(first.place.file, first.place.line, first.place.column + indent)
        if name is None:
            number = self.env.new_serialno("evidence-map") + 1
            name = default_name(f"{self.env.docname.replace('/', '-')}-map-{number}.json")
        return MapEntry(name, block.place, show, inline=text + "\n", origin=origin)
