"""The ``claim-ledger`` directive."""

from __future__ import annotations

import re
from dataclasses import dataclass

from docutils import nodes

from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.claims.read import read_name
from sphinx_evidence.sphinxext.base import OwnOptions
from sphinx_evidence.sphinxext.map_directive import default_name


@dataclass(frozen=True, slots=True)
class LedgerEntry(FeatureEntry):
    name: str
    file: str
    artifact: str
    """The draft's absolute path; empty for the page itself."""


class LedgerDirective(OwnOptions):
    summary, manual_page = "A ledger, checked against its draft", "ledgers"
    known = ("name", "artifact")

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        if block.body or not block.argument:
            self.complain(block, "`claim-ledger` takes the path of a ledger, and no body")
            return [self.placeholder(block, None)]
        file, artifact = self.path_of(block, block.argument), block.text("artifact")
        name = read_name(block, block.one("name")) or re.sub(r"\.ledger$", "", default_name(file), flags=re.I)
        record = LedgerEntry(block.place, name, file, artifact and self.path_of(block, artifact))
        return [self.placeholder(block, record)]
