"""A setting is one dataclass field, which serves the TOML file, ``conf.py``, the schema and the manual."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields
from typing import Any, TypeVar

T = TypeVar("T")
Schema = dict[str, Any]

REQUIRED = MISSING
TEXT: Schema = {"type": "string", "pattern": r"\S"}
TEXTS: Schema = {"type": "array", "items": TEXT}
SWITCH: Schema = {"type": "boolean"}


def count(minimum: int = 0) -> Schema:
    return {"type": "integer", "minimum": minimum}


def setting(
    default: Any,
    schema: Schema,
    about: str = "",
    *,
    read: Callable[[Any], object] | None = None,
    published: Schema | None = None,
) -> Any:
    """``read`` converts a value that fits ``schema``. ``published`` adds keywords that only editors check."""
    schema = {**schema, "description": about} if about else schema
    metadata = {"schema": schema, "read": read, "published": published or {}}
    if default is REQUIRED:
        return field(metadata=metadata)
    return field(default_factory=lambda: default, metadata=metadata)


def table_setting(default: Any, kind: type, about: str = "", *, keywords: Schema | None = None) -> Any:
    """A setting that is a table, with the fields of the dataclass ``kind`` as its keys."""
    return setting(
        default, table_schema(kind) | (keywords or {}), about, read=lambda it: read_table(kind, it)
    )


def table_schema(kind: type) -> Schema:
    keys = {each.name.replace("_", "-"): each for each in fields(kind)}
    properties = {key: each.metadata["schema"] for key, each in keys.items()}
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    if required := [key for key, each in keys.items() if each.default_factory is MISSING]:
        schema["required"] = required
    return schema


def read_table(kind: type[T], table: Mapping[str, Any], **others: object) -> T:
    """Fill the dataclass ``kind`` from checked values. Keys that it does not declare are left out."""
    given = {key.replace("-", "_"): value for key, value in table.items()}
    values = {}
    for each in fields(kind):  # type: ignore[arg-type]
        if each.metadata and each.name in given:
            # JSON Schema takes 4.0 for an integer, and `range` does not.
            read = int if each.metadata["schema"].get("type") == "integer" else each.metadata["read"]
            values[each.name] = read(given[each.name]) if read else given[each.name]
    return kind(**values, **others)
