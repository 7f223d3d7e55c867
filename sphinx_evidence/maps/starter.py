"""The maps that ``init`` and ``decision new`` write. They cite nothing: a source must never be made up."""

from __future__ import annotations

import json
from datetime import date
from typing import Any

from sphinx_evidence.maps.document import Syntax
from sphinx_evidence.maps.labels import short_label

_YAML_FOOTER = """
# To add a source with its evidence node and edge: sphinx-evidence cite FILE some words --into THIS-FILE
"""
_HEAD = {
    "title": "Name the decision",
    "question": "What is the one question to settle?",
    "verdict": "Not decided yet: no evidence has been added.",
}
_NODES = (
    ("answer", "position", "Your answer", "State the one position that this map defends."),
    ("reason", "claim", "Your main reason", "State a reason that quoted evidence could bear out."),
    ("objection", "claim", "The best objection", "State it as those who disagree with you would."),
    ("gap", "unknown", "What you do not know", "Name the fact that could change your mind."),
)
_EDGES = (
    ("reason", "supports", "Say why the reason favours the answer."),
    ("objection", "contradicts", "Say why the objection counts against the answer."),
    ("gap", "missing", "Say how the answer depends on it."),
)
PLACEHOLDERS = frozenset([*_HEAD.values(), *(text for row in (*_NODES, *_EDGES) for text in row[2:])])


def starter_text(syntax: Syntax, updated: date, question: str = "", position: str = "") -> str:
    data = _starter(updated)
    if question:
        data.update(title=question, question=question)
    if position:
        data["verdict"] = position
        data["nodes"][0].update(label=short_label(position), text=position)
    return map_text(data, syntax) + (_YAML_FOOTER if syntax == "yaml" else "")


def map_text(data: dict[str, Any], syntax: Syntax) -> str:
    if syntax == "json":
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    import yaml

    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=110)


def starter_outline(name: str, position: str, *, markdown: bool) -> str:
    """Return the whole directive."""
    lead = position.replace("*", "").strip(". ")
    rows = [f":name: {name}", f":question: {_HEAD['question']}", "", f"**{lead}.**", ""]
    for (_id, _type, label, text), (_start, relation, note) in zip(_NODES[1:], _EDGES, strict=True):
        rows.append(f"- {relation}: **{label}.** {text} {note}")
    if markdown:
        return "\n".join(["```{evidence-map}", *rows, "```"])
    return "\n".join([".. evidence-map::", *(row and f"   {row}" for row in rows)])


def _starter(updated: date) -> dict[str, Any]:
    return {
        **_HEAD,
        "updatedAt": updated.isoformat(),
        "nodes": [dict(zip(("id", "type", "label", "text"), node, strict=True)) for node in _NODES],
        "edges": [
            {"from": start, "to": "answer", "relation": how, "note": why} for start, how, why in _EDGES
        ],
        "sources": [],
    }
