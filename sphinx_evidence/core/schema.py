"""Checking data against a JSON Schema."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from sphinx_evidence.core.suggest import did_you_mean


def problems(value: Any, schema: Mapping[str, Any]) -> Iterator[tuple[tuple[str | int, ...], str, str]]:
    """The path, message and keyword of each way in which ``value`` fails."""
    from jsonschema import Draft202012Validator  # a project with no settings need not load it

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
