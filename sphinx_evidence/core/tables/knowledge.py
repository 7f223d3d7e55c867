"""The ``substrate`` setting. Its keys are those of a knowledge base's ``config.yaml``."""

from typing import Any

DEFAULTS: dict[str, Any] = {
    "naming": "numeric-slug",
    "auto_connect": False,
    "auto_create_stubs": False,
    "expand_max_depth": 3,
    "template_style": "detailed",
}
MAINTAIN_DEFAULTS: dict[str, Any] = {
    "report_by_severity": True,
    "auto_tag_missing_sources": False,
    "stale_threshold_days": 90,
    "check_broken_references": True,
    "check_orphans": True,
}
_TEXT, _SWITCH, _COUNT = {"type": "string"}, {"type": "boolean"}, {"type": "integer", "minimum": 0}
_LEVEL = {"enum": ["strict", "moderate", "relaxed"]}


def _table(properties: dict[str, Any]) -> dict[str, Any]:
    """Each key may also be written with hyphens."""
    both = properties | {key.replace("_", "-"): value for key, value in properties.items()}
    return {"type": "object", "properties": both, "additionalProperties": False}


PROPERTIES: dict[str, Any] = {
    "base_path": _TEXT,
    "naming": {"enum": ["numeric", "slug", "numeric-slug"]},
    "default_substrate": _TEXT,
    "auto_connect": _SWITCH,
    "auto_create_stubs": _SWITCH,
    "expand_max_depth": _COUNT,
    "template_style": {"enum": ["minimal", "detailed"]},
    "verification": {"type": "object", "additionalProperties": _LEVEL},
    "substrate_overrides": {"type": "object", "additionalProperties": _table({"default_level": _LEVEL})},
    "maintain": _table({key: _SWITCH if type(v) is bool else _COUNT for key, v in MAINTAIN_DEFAULTS.items()}),
    "embeddings": _TEXT,
    "templates": _TEXT,
}
SCHEMA = _table(PROPERTIES)
