"""Running the rules on a map."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.positioned import path_text
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.hints import kind_of
from sphinx_evidence.maps.model import Validation
from sphinx_evidence.maps.outline import Outline
from sphinx_evidence.maps.read import from_data
from sphinx_evidence.maps.receipt import receipt
from sphinx_evidence.maps.rules import CONTRACT_RULES
from sphinx_evidence.maps.rules.edges import signature
from sphinx_evidence.maps.rules.view import MapView, Problem

# fmt: off
declare(
    __name__,
    Rule("map-type", Severity.ERROR,
         "The map is not an object.",
         "Write one object with `title`, `question`, `verdict`, `updatedAt`, `nodes`, `edges`, `sources`."),
    in_contract=True,
)
# fmt: on


def validate_map(document: MapDocument | Mapping[str, Any], *, old_source_days: int = 1825) -> Validation:
    """Check a map, as ``load_map`` returns it or as plain data, against the contract.

    The result has every finding, the metrics, any advice and, for a valid map, its receipt. A source that
    was published more than ``old_source_days`` before the map's ``updatedAt`` gets advice.
    """
    from sphinx_evidence.maps import advice
    from sphinx_evidence.maps.build import build_map

    if not isinstance(document, MapDocument):
        document = from_data(document)
    view = _view(document)
    result = _judge(document, view)
    if not isinstance(document.data, dict):
        return result
    problems = list(advice.on_writing(document, view))
    if result.valid:
        problems += advice.on_argument(view, old_source_days)
        result = replace(result, map=build_map(document, view), document=document)
    return replace(result, advice=_placed(document, problems))


def check_contract(document: MapDocument) -> Validation:
    """``validate_map`` without the advice and the model, for a caller that shows neither."""
    return _judge(document, _view(document))


def _view(document: MapDocument) -> MapView:
    return MapView(document.data if isinstance(document.data, dict) else {})


def _judge(document: MapDocument, view: MapView) -> Validation:
    findings: tuple[Finding, ...]
    if document.error:
        findings = (document.error,)
    elif isinstance(document, Outline):
        found = (*document.slips, *_placed(document, document.problems(view)))
        findings = tuple(sorted(found, key=lambda item: item.line))
    elif not isinstance(document.data, dict):
        message = f"a map must be an object, not {kind_of(document.data)}"
        findings = _placed(document, [Problem("map-type", (), message)])
    else:
        findings = _placed(document, (problem for rule in CONTRACT_RULES for problem in rule(view)))
    return Validation(not findings, None if findings else receipt(view.data), _metrics(view), findings)


def _metrics(view: MapView) -> dict[str, int]:
    types = Counter(kind for _, node in view.nodes if isinstance(kind := node.get("type"), str))
    opposing = {signature(edge) for _, edge in view.edges if edge.get("relation") == "contradicts"}
    return {
        "claims": types["claim"],
        "contradictions": len(opposing),
        "evidence": types["evidence"],
        "sources": len(view.array("sources")),
        "unknowns": types["unknown"],
    }


def _placed(document: MapDocument, problems: Iterable[Problem]) -> tuple[Finding, ...]:
    """The problems as findings, in the order of the text."""
    findings = []
    for rule, path, message, fix, offset in problems:
        place = document.place(path) if offset is None else document.place_at(offset)
        json_path = None if isinstance(document, Outline) else path_text(path)
        findings.append(finding(rule, place, message, fix=fix, path=json_path))
    return tuple(sorted(findings, key=lambda item: (item.line, item.column)))
