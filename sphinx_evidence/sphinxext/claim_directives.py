"""The ``claim`` and ``claim-source`` directives."""

from __future__ import annotations

import re
from dataclasses import replace

from docutils import nodes

from sphinx_evidence.claims.model import ClaimEntry, ClaimSource
from sphinx_evidence.claims.read import (
    CLAIM_OPTIONS,
    SOURCE_OPTIONS,
    read_claim,
    read_kind,
    read_source,
    split_statement,
)
from sphinx_evidence.markup.directive import Block
from sphinx_evidence.sphinxext.base import OwnOptions
from sphinx_evidence.sphinxext.nodes import evidence_source

_SCRIPT_ADDRESS = re.compile(r"\s*(?:javascript|vbscript|data):", re.I)


class ClaimDirective(OwnOptions):
    summary, manual_page = "One statement, with its sources and links", "claims"
    known = CLAIM_OPTIONS
    wraps = True

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        written, body_lines = split_statement(block)
        if not written:
            self.complain(block, "the claim has no statement", "Write it on the directive's first line.")

        statement, messages = self._statement(written)
        body = nodes.Element()
        body.document = self.state.document
        self.parse_lines(block, body_lines, body)
        claim = read_claim(block, " ".join(statement.astext().split()), self._take_sources(block, body))
        record = ClaimEntry(claim, claim.statement, written) if written else None
        node = self.placeholder(block, record, statement, *body.children)
        node["wording"] = [
            (isinstance(n, nodes.substitution_reference), n.astext()) for n in statement.children
        ]
        return [node, *messages]

    def _statement(self, written: str) -> tuple[nodes.paragraph, list[nodes.system_message]]:
        """Inline markup works in a statement, but HTML and script addresses stay text."""
        inline, messages = self.state.inline_text(written, self.lineno)
        statement = nodes.paragraph(written, "", *inline, classes=["evidence-statement"])
        self.set_source_info(statement)
        for node in list(statement.findall(nodes.Element, include_self=False)):
            address = node.get("refuri") or node.get("reftarget") or ""
            if isinstance(node, nodes.raw) or _SCRIPT_ADDRESS.match(address):
                node.parent.replace(node, nodes.Text(node.astext()))
        return statement, messages

    @staticmethod
    def _take_sources(block: Block, body: nodes.Element) -> list[ClaimSource]:
        """Only sources directly in the body: one under ``only`` or in a note is reported later."""
        taken = [child for child in body.children if isinstance(child, evidence_source)]
        kind = read_kind(block)
        for node in taken:
            body.remove(node)
            block.findings += node["findings"]
        return [replace(n["record"], kind=n["record"].kind or kind) for n in taken if n["record"]]


class ClaimSourceDirective(OwnOptions):
    summary, manual_page = "One more source, inside a claim", "claims"
    known = SOURCE_OPTIONS

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        excerpt = " ".join(" ".join(line.text for line in block.body).split())
        at = block.body[0].place if block.body else None
        record = read_source(block, block.argument, excerpt, at, kind="") if block.argument else None
        if record is None:
            self.complain(block, "`claim-source` has no address", "Write it on the directive's first line.")
        return [evidence_source(record=record, findings=block.findings, place=block.place)]
