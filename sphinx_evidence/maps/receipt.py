"""The receipt: a digest that changes when a map's data does, and not when its formatting does."""

from __future__ import annotations

import hashlib
import json
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from json.encoder import encode_basestring
from typing import Any

from sphinx_evidence.core.positioned.tree import levels
from sphinx_evidence.maps.javascript import SURROGATE, double, to_string, utf16

_INDEX = re.compile("0|[1-9][0-9]{0,9}")
_MAX_INDEX = 2**32 - 2
_WRITTEN_ALIKE = {str, bool, type(None), dict, list}


def receipt(data: Mapping[str, Any]) -> str:
    """The receipt of a valid map's data."""
    snapshots = [
        {"id": s["id"], "retrievedAt": s["retrievedAt"], "excerptSha256": excerpt_digest(s["excerpt"])}
        for s in data["sources"]
    ]
    payload = {"contract": "doubt-evidence-receipt-v1", "map": data, "sourceSnapshots": snapshots}
    if _is_plain(data):
        text = json.dumps(
            payload, ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":")
        )
    else:
        text = canonical(payload)
    # Only a lone surrogate fails to encode, and `\udXXX` is how JSON.stringify writes one.
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


def excerpt_digest(excerpt: str) -> str:
    """The ``excerptSha256`` of an excerpt, exactly as the map's data has it."""
    text = excerpt if excerpt.isascii() else SURROGATE.sub("\ufffd", excerpt)
    return hashlib.sha256(text.encode()).hexdigest()


def _is_plain(data: object) -> bool:
    """Whether Python writes it as JavaScript does: only numbers and the order of odd keys differ."""
    return all(
        types <= _WRITTEN_ALIKE and all(key.isascii() and not key.isdigit() for key in set().union(*objects))
        for objects, types in levels(data)
    )


def canonical(value: Any) -> str:
    """Compact JSON with sorted keys, as JavaScript writes it. The nesting limit bounds the recursion."""
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        return "{" + ",".join([label + canonical(value[key]) for key, label in _order(tuple(value))]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([canonical(item) for item in value]) + "]"
    return "null" if value is None or math.isinf(double(value)) else to_string(value)


@lru_cache(maxsize=64)
def _order(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each key with its JSON. A map's objects have few shapes, so each shape is sorted once."""
    return [(key, encode_basestring(key) + ":") for key in sorted(keys, key=_rank)]


def _rank(key: str) -> tuple[int, bytes]:
    """A JavaScript object lists the keys that could index an array first, in numeric order."""
    index = int(key) if _INDEX.fullmatch(key) else _MAX_INDEX + 1
    return min(index, _MAX_INDEX + 1), utf16(key)
