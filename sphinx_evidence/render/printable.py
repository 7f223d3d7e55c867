"""Keeping control characters, from whatever source, out of all that we write for readers."""

from __future__ import annotations

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_IN_A_REPR = re.compile(r"\\(?:x[01789]|ud|uff)")


def printable(value: _Value, its_repr: str = "") -> _Value:
    """A text, or a view or other plain value, with U+FFFD for each control character but white space."""
    # Nearly every view has none, and its `repr` shows that far sooner than a walk through it.
    is_clean = not isinstance(value, str) and not _IN_A_REPR.search(its_repr or repr(value))
    cleaned: _Value = value if is_clean else _cleaned(value)
    return cleaned


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return _CONTROL.sub("\ufffd", value) if _CONTROL.search(value) else value
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        make = getattr(value, "_make", type(value))
        return make(map(_cleaned, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: _cleaned(getattr(value, field.name)) for field in fields(value)})
    return value
