"""The map that ``init`` writes. It cites nothing, because a source must never be made up."""

from __future__ import annotations

import json
import textwrap
from datetime import date
from typing import Any

from sphinx_evidence.maps.document import Syntax

_YAML_FOOTER = """
# To add a source with its evidence node and edge: sphinx-evidence cite FILE some words --into THIS-FILE
"""


def starter_text(syntax: Syntax, updated: date, question: str = "", position: str = "") -> str:
    data = _starter(updated)
    if question:
        data.update(title=question, question=question)
    if position:
        data["verdict"] = position
        data["nodes"][0].update(label=textwrap.shorten(position, 60, placeholder="…"), text=position)
    if syntax == "json":
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    import yaml

    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110) + _YAML_FOOTER


def _starter(updated: date) -> dict[str, Any]:
    nodes = (
        ("answer", "position", "Your answer", "State the one position that this map defends."),
        ("reason", "claim", "Your main reason", "State a reason that quoted evidence could bear out."),
        ("objection", "claim", "The best objection", "State it as those who disagree with you would."),
        ("gap", "unknown", "What you do not know", "Name the fact that could change your mind."),
    )
    edges = (
        ("reason", "supports", "Say why the reason favours the answer."),
        ("objection", "contradicts", "Say why the objection counts against the answer."),
        ("gap", "missing", "Say how the answer depends on it."),
    )
    return {
        "title": "Name the decision",
        "question": "What is the one question to settle?",
        "verdict": "Not decided yet: no evidence has been added.",
        "updatedAt": updated.isoformat(),
        "nodes": [dict(zip(("id", "type", "label", "text"), node, strict=True)) for node in nodes],
        "edges": [{"from": start, "to": "answer", "relation": how, "note": why} for start, how, why in edges],
        "sources": [],
    }
