"""The ``evidence-audit`` directive."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.sphinxext.base import OwnOptions


@dataclass(frozen=True, slots=True)
class AuditEntry(FeatureEntry):
    file: str
    short: bool
    pages: tuple[str, ...]


class AuditDirective(OwnOptions):
    summary, manual_page = "A saved audit report", "audit-reports"
    known = ("form", "page")

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        if block.body or not block.argument:
            self.complain(block, "`evidence-audit` takes the path of a saved JSON report, and no body")
            return [self.placeholder(block, None)]
        form = block.one("form")
        short = form is not None and block.choose(form, ("full", "short")) == "short"
        pages = tuple(word.value for word in block.words("page", ","))
        entry = AuditEntry(block.place, self.path_of(block, block.argument), short, pages)
        return [self.placeholder(block, entry)]
