"""An outline as a map file that Doubt accepts. It gets no words of a source but those that were cited."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx_evidence.claims.cite import Citer
from sphinx_evidence.claims.cite_forms import Citation, map_source
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.git import last_committed
from sphinx_evidence.maps.labels import short_label
from sphinx_evidence.maps.model import Validation
from sphinx_evidence.maps.read import syntax_of
from sphinx_evidence.maps.starter import map_text
from sphinx_evidence.maps.validate import validate_map
from sphinx_evidence.sources.address import is_web, without_credentials


def export_outline(shown: ProjectMap, project: Project, out: Path) -> tuple[str, Validation, list[str]]:
    """Return the file's text, its validation, and what had to be added or left out."""
    valid = shown.map
    if valid is None or shown.entry.outline is None:
        raise EvidenceError(f"the map `{shown.entry.name}` is not an outline")
    export = _Export(project, Citer(project.config, out.parent.resolve(), for_map=True, allow_private=False))
    export.edges += (
        {"from": e.start, "to": e.end, "relation": e.relation, "note": e.note} for e in valid.edges
    )
    nodes = [node for subject in shown.nodes.values() for node in export.nodes_for(subject)]
    head = {"title": valid.title, "question": valid.question, "verdict": valid.verdict}
    data = head | {
        "updatedAt": str(project.today),
        "nodes": nodes,
        "edges": export.edges,
        "sources": export.sources,
    }
    validation = validate_map(data)
    for item in validation.findings:
        raise EvidenceError(f"the outline cannot be written as a map file: {item.message}")
    return map_text(data, syntax_of(out)), validation, list(dict.fromkeys(export.remarks))


class _Export:
    def __init__(self, project: Project, citer: Citer) -> None:
        self._project, self._citer = project, citer
        self.edges: list[dict[str, str]] = []
        self.sources: list[dict[str, str]] = []
        self.remarks: list[str] = []

    def nodes_for(self, subject: Subject) -> Iterator[dict[str, Any]]:
        """In a file only evidence has a source, and only one. Each other source gets a node of its own."""
        node = subject.node
        assert node
        own = {"id": node.id, "type": node.type, "label": node.label, "text": node.text}
        own |= {"claim": node.claim} if node.claim else {}
        own["type"] = "claim" if node.type == "evidence" else node.type
        more = []
        for number, source in enumerate(subject.sources, 1):
            name = node.id if node.type == "evidence" and own["type"] == "claim" else f"{node.id}.{number}"
            if not self._add_source(name, source):
                continue
            if name == node.id:
                own |= {"type": "evidence", "sourceId": name}
                continue
            text = source.statement.text
            more.append(
                {"id": name, "type": "evidence", "label": short_label(text), "text": text, "sourceId": name}
            )
            self.edges.append(
                {"from": name, "to": node.id, "relation": "supports", "note": "It is cited there."}
            )
            self.remarks.append(f"`{name}` is a new node, since a source needs an evidence node of its own")
        return iter([own, *more])

    def _add_source(self, name: str, source: CheckedSource) -> bool:
        """Return False if it must be left out."""
        checker, today = self._project.index.checker, str(self._project.today)
        evidence, verdict = source.evidence, source.verdict
        file = evidence.file(checker.files)
        if file is None or not verdict.found:
            why = "it has no known date" if is_web(evidence.address) else "it does not hold"
            self.remarks.append(f"`{without_credentials(evidence.address)}` is left out of `{name}`: {why}")
            return False
        address = self._citer.relative(file) + "".join(re.split("(#|::)", evidence.address, maxsplit=1)[1:])
        named, seen = parse_address(evidence.address), verdict.seen
        # A file's node is not compared with its evidence, so the address must give the value.
        if named and not named.ending and seen and seen.kind == "value" and seen.value:
            address = self._citer.candidates(f"{file}#{named.bare.partition('#')[2]}", "")[0].address
        day = min(last_committed(file), today)
        if not day:
            self.remarks.append(f"git gives no date for {file.name}, so it is cited as today's working copy")
        citation = Citation(
            name, "", address, file.name, self._citer.project_name(), excerpt=evidence.excerpt
        )
        citation = replace(citation, published=day or today, accessed=today, locator=_locator(source, file))
        self.sources.append(map_source(citation) | ({} if day else {"title": f"{file.name} (working copy)"}))
        if self.sources[-1]["excerpt"] != evidence.excerpt:
            self.remarks.append(f"the excerpt of `{name}` has an editor's note, to reach the least length")
        return True


def _locator(source: CheckedSource, file: Path) -> str:
    if lines := source.verdict.lines:
        return f"L{lines[0]}" if lines[0] == lines[1] else f"L{lines[0]}-L{lines[1]}"
    return f"Section: {source.verdict.seen.name} in {file.name}" if source.verdict.seen else ""
