"""The settings of knowledge bases. The keys of ``substrate`` are those of a base's ``config.yaml``."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sphinx_evidence.core.settings import SWITCH, TEXT, Schema, count, read_table, setting, table_schema

STUBS = "evidence-kb"
"""The suffix of the stubs of a published base, and their folder among the doctrees."""
_STRING = {"type": "string"}
_LEVEL = {"enum": ["strict", "moderate", "relaxed"]}


def _either_spelling(properties: Mapping[str, Schema]) -> Schema:
    """Each key may be written with underscores, as in ``config.yaml``, or with hyphens, as in TOML."""
    both = {key.replace("-", "_"): schema for key, schema in properties.items()} | dict(properties)
    return {"type": "object", "properties": both, "additionalProperties": False}


def underscored(table: Mapping[str, Any], *, of_bases: bool = False) -> dict[str, Any]:
    """The names of bases stay as they are."""
    result = {}
    for key, value in table.items():
        name = key if of_bases else key.replace("-", "_")
        if isinstance(value, dict):
            result[name] = underscored(value, of_bases=name == "substrate_overrides")
        elif value is not None:
            result[name] = value
    return result


@dataclass(frozen=True)
class MaintainTable:
    report_by_severity: bool = setting(True, SWITCH)
    auto_tag_missing_sources: bool = setting(False, SWITCH)
    stale_threshold_days: int = setting(90, count())
    check_broken_references: bool = setting(True, SWITCH)
    check_orphans: bool = setting(True, SWITCH)


@dataclass(frozen=True)
class SubstrateTable:
    base_path: str | None = setting(None, _STRING)
    naming: str = setting("numeric-slug", {"enum": ["numeric", "slug", "numeric-slug"]})
    default_substrate: str = setting("", _STRING)
    auto_connect: bool = setting(False, SWITCH)
    auto_create_stubs: bool = setting(False, SWITCH)
    expand_max_depth: int = setting(3, count())
    template_style: str = setting("detailed", {"enum": ["minimal", "detailed"]})
    verification: Mapping[str, str] = setting({}, {"type": "object", "additionalProperties": _LEVEL})
    substrate_overrides: Mapping[str, Mapping[str, str]] = setting(
        {}, {"type": "object", "additionalProperties": _either_spelling({"default-level": _LEVEL})}
    )
    maintain: MaintainTable = setting(
        MaintainTable(),
        _either_spelling(table_schema(MaintainTable)["properties"]),
        read=lambda table: read_table(MaintainTable, table),
    )
    embeddings: str = setting("", _STRING)
    templates: str = setting("", _STRING)


SUBSTRATE_SCHEMA = _either_spelling(table_schema(SubstrateTable)["properties"])


@dataclass(frozen=True)
class KnowledgeSettings:
    knowledge_base: str | None = setting(
        None, TEXT, "The folder of a knowledge base, from the project root, to publish with the site."
    )
    substrate: SubstrateTable | None = setting(
        None,
        SUBSTRATE_SCHEMA,
        "A table of settings for knowledge bases, as in their `config.yaml`.",
        read=lambda table: read_table(SubstrateTable, underscored(table)) if table else None,
    )
