"""The ``obligations`` setting."""

from typing import Any

SCHEMA: dict[str, Any] = {"type": "array", "items": {"type": "object"}}
"""Each entry is checked against ``ENTRY`` by itself, so that a slip in one has its own line."""

KINDS: dict[str, tuple[str, ...]] = {
    "markdown": ("file", "h1", "h2", "h3", "h4"),
    "rst": ("file", "h1", "h2", "h3", "h4"),
    "swagger": ("operation",),
    "prisma": ("model", "column", "relation"),
    "typescript": ("type", "function", "property"),
    "python": ("class", "function", "method", "attribute"),
    "claims": ("claim", "node"),
}


def _texts(about: str) -> dict[str, Any]:
    text = {"type": "string", "minLength": 1}
    return {**text, "type": ["string", "array"], "items": text, "minItems": 1, "description": about}


def _text(about: str) -> dict[str, Any]:
    return {"type": "string", "minLength": 1, "description": about}


def _switch(about: str) -> dict[str, Any]:
    return {"type": "boolean", "description": about}


_SELECTION = {
    "files": _texts("Globs from `root`, applied in order. One that starts with `!` removes files."),
    "symbol": _texts("The kinds of unit that count."),
    "root": _text("A folder in the project, from its root."),
}
REFERENCE: dict[str, Any] = {
    "required": ["type"],
    "additionalProperties": False,
    "properties": {
        "type": {"enum": list(KINDS)},
        **_SELECTION,
        "file": _text("For `swagger`: the one document."),
        "checklist": _switch("Every host answers every unit."),
        "require-review": _switch("Every citation and exclusion needs a current review."),
        "no-evidence-exclude": _switch("Exclusions are refused."),
        "unique-evidence": _switch("At most one host cites each unit."),
        "single-evidence-per-symbol": _switch("Each host cites exactly one unit."),
    },
}
ENTRY: dict[str, Any] = {
    "type": "object",
    "required": ["type", "reference"],
    "additionalProperties": False,
    "properties": {
        "name": _text("What findings and pages call it."),
        "type": {"enum": [name for name in KINDS if name != "swagger"]},
        **_SELECTION,
        "disabled": _switch("Check the entry's settings and nothing else."),
        "evidence-exclude-carriers": _texts("Globs of those of its files that may hold exclusions."),
        "reference": {
            **REFERENCE,
            "type": ["object", "array"],
            "items": {"type": "object", **REFERENCE},
            "minItems": 1,
            "description": "What the hosts must answer: one table, or a list of them.",
        },
    },
}
