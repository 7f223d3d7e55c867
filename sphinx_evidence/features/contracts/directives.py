"""The ``external-contracts`` directive, and the fence that holds a record."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.features.contracts.model import Record
from sphinx_evidence.sphinxext.base import OwnOptions
from sphinx_evidence.sphinxext.nodes import evidence_entry
from sphinx_evidence.sphinxext.places import place_of


@dataclass(frozen=True, slots=True)
class FenceEntry(FeatureEntry):
    text: str

    @property
    def record(self) -> Record:
        return Record.parse(self.place, enumerate(self.text.split("\n"), self.place.line + 1))


@dataclass(frozen=True, slots=True)
class RegisterEntry(FeatureEntry):
    source: str


class RegisterDirective(OwnOptions):
    summary, manual_page = "The register of external contracts", "contracts"
    known = ("source",)

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        if block.body or block.argument:
            self.complain(block, "`external-contracts` takes no argument and no body", "Use `:source: TEXT`.")
        return [self.placeholder(block, RegisterEntry(block.place, block.text("source")))]


def take_fence(node: nodes.literal_block) -> evidence_entry:
    """A fence is a literal block to the parser. None is left for the highlighter, which would warn."""
    record = FenceEntry(place_of(node.source, node.line), node.astext())
    entry = evidence_entry(record=record, findings=[], ids=node["ids"])
    entry.source, entry.line = node.source, node.line
    node.parent.replace(node, entry)
    return entry
