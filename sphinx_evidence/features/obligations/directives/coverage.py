"""The ``evidence-coverage`` directive, and the entries that obligations leave on a page."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes

from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.sphinxext.base import OwnOptions


@dataclass(frozen=True, slots=True)
class CoverageEntry(FeatureEntry):
    name: str
    states: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DocstringEntry(FeatureEntry):
    file: str
    tags: tuple[tuple[bool, str, str], ...]
    """Whether each one excludes, its target and its reason."""


class CoverageDirective(OwnOptions):
    summary, manual_page = "The traceability matrix", "obligations"
    known = ("state",)

    def run(self) -> list[nodes.Node]:
        from sphinx_evidence.features.obligations.results import State

        block = self.read_block()
        if block.body:
            self.complain(block, "`evidence-coverage` takes no body", "Name an obligation on its first line.")
        states = (block.choose(word, list(State)) for word in block.words("state", ","))
        entry = CoverageEntry(block.place, " ".join(block.argument.split()), tuple(filter(None, states)))
        return [self.placeholder(block, entry)]
