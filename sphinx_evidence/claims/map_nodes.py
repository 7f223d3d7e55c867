"""A valid map's nodes as subjects: with their sources checked, and in the words that readers see."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from sphinx_evidence.claims.model import Link, Translation
from sphinx_evidence.claims.read import split_pin
from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap, Subject, anchor
from sphinx_evidence.claims.translated import compare, differs
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.maps.checks import check_source
from sphinx_evidence.maps.model import Source, Validation


def _checked(source: Source, checker: Checker) -> CheckedSource:
    evidence, verdict = check_source(source.quote, checker, source.statement)
    details = (source.title, source.publisher, source.date, source.retrieved_at[:10])
    return CheckedSource(evidence, verdict, *details, recorded=source.recorded, statement=source.statement)


def claims_named(validation: Validation) -> dict[str, Link]:
    """Return, by node id, the link to the claim that a node is."""
    valid, document = validation.map, validation.document
    if valid is None or document is None:
        return {}
    return {
        node.id: Link("depends-on", *split_pin(node.claim), document.place(("nodes", index, "claim")))
        for index, node in enumerate(valid.nodes)
        if node.claim
    }


def add_nodes(shown: ProjectMap, checker: Checker) -> None:
    """Set the map's ``sources``, ``nodes`` and ``map``, if it is valid."""
    entry, valid, document = shown.entry, shown.validation.map, shown.validation.document
    if valid is None or document is None:
        return
    shown.sources = {source.id: _checked(source, checker) for source in valid.sources}
    marks: dict[str, list[Source]] = defaultdict(list)
    for node_id, source in entry.outline.marks if entry.outline else ():
        marks[node_id].append(source)

    def filled(text: str, node_id: str) -> str:
        """With today's value in the place of each mark that has no words."""
        for source in marks[node_id]:
            seen = shown.sources[source.id].verdict.seen
            text = text.replace(source.stand_in, seen.printed) if seen and seen.printed else text
        return text

    def said(text: str, node_id: str = "") -> str:
        return filled(entry.translations.get(text, text), node_id)

    links = claims_named(shown.validation)
    for index, written in enumerate(valid.nodes):
        node = replace(written, label=said(written.label, written.id), text=said(written.text, written.id))
        name, at = f"{entry.name}#{node.id}", anchor("node", entry.name, node.id)
        wording, place = filled(written.text, node.id), document.place(("nodes", index))
        subject = shown.nodes[node.id] = Subject(
            name, node.text, wording, shown.page, at, shown.in_retired_record, node=node, place=place
        )
        subject.in_map, subject.links = shown, (links[node.id],) if node.id in links else ()
        subject.sources = [shown.sources[source.id] for source in marks[node.id]]
        if node.type == "evidence" and node.source_id and not entry.outline:
            subject.sources = [shown.sources[node.source_id]]
        _compare_translations(subject, shown)
    shown.map = replace(
        valid,
        title=said(valid.title),
        question=said(valid.question),
        verdict=said(valid.verdict, valid.position.id),
        edges=tuple(replace(edge, note=said(edge.note, edge.start)) for edge in valid.edges),
    )


def _compare_translations(subject: Subject, shown: ProjectMap) -> None:
    """A translation must give the figures of the words that are marked in it."""
    for statement, place in ((source.statement, source.written.place) for source in subject.sources):
        if statement.prints or not statement.marked:
            continue
        words = statement.text[slice(*statement.marked)]
        for original, translation in shown.entry.translations.items():
            if statement.text.rstrip(".: ") in original:
                result = compare(words, original, translation)
                subject.translation = max(subject.translation, result)
                if result is Translation.DIFFERS:
                    shown.findings.append(differs(original, translation, place))
