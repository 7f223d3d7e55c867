"""Checking data against a JSON Schema, without the cost of importing jsonschema when all is well."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from sphinx_evidence.core.suggest import did_you_mean

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "array": (list,),
    "object": (dict,),
}
_NOTES = ("description", "title", "default", "$schema")


def problems(value: Any, schema: Mapping[str, Any]) -> Iterator[tuple[tuple[str | int, ...], str, str]]:
    """The path, message and keyword of each way in which ``value`` fails."""
    if _plainly_fits(value, schema):
        return

    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(schema).iter_errors(value):
        at, keyword = tuple(error.absolute_path), str(error.validator)
        given: Any = error.instance
        known: Any = error.schema
        if keyword == "additionalProperties" and "patternProperties" not in known:
            for key in (key for key in given if key not in known.get("properties", ())):
                hint = did_you_mean(str(key), known.get("properties", ()))
                yield (*at, key), f"unknown key{f'; {hint}' if hint else ''}", keyword
        else:
            blank = keyword == "pattern" and not given.strip()
            yield at, "it cannot be empty" if blank else error.message[:300], keyword


def _plainly_fits(value: Any, schema: Any) -> bool:
    """False also for any keyword that is not known here: jsonschema then decides."""
    if isinstance(schema, bool):
        return schema
    try:
        return all(_meets(value, keyword, rule, schema) for keyword, rule in schema.items())
    except (TypeError, AttributeError, KeyError):
        return False


def _meets(value: Any, keyword: str, rule: Any, schema: Mapping[str, Any]) -> bool:
    match keyword:
        case "type":
            return type(value) in _TYPES[rule]
        case "enum":
            return isinstance(value, str) and value in rule
        case "minimum":
            return bool(value >= rule)
        case "pattern":
            return bool(re.search(rule, value))
        case "required":
            return all(key in value for key in rule)
        case "items":
            return all(_plainly_fits(item, rule) for item in value)
        case "properties":
            return all(_plainly_fits(item, rule[key]) for key, item in value.items() if key in rule)
        case "additionalProperties":
            known = schema.get("properties", ())
            return all(_plainly_fits(item, rule) for key, item in value.items() if key not in known)
    return keyword in _NOTES
