"""A value as people read it, and as they write it after ``=``."""

from __future__ import annotations

import ast
import json
import re
import warnings
from datetime import date, time, timedelta
from typing import Any, Self

_PERIODS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1), ("millisecond", 0.001))
_WORDS = {"true": True, "false": False, "null": None, "none": None, "nil": None}


class SpeltNumber(float):
    """A number that is shown as its file has it, such as `0.50`."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


class SpeltText(str):
    """A text that may also be given as its file has it, such as `${PORT:-8080}` for `8080`."""

    spelling: str

    def __new__(cls, text: str, spelling: str = "") -> Self:  # unpickling gives only the text
        made = super().__new__(cls, text)
        made.spelling = spelling
        return made


def shown(data: Any, *, python: bool) -> str:
    """In the words of its own language: ``True`` in Python, and ``true`` elsewhere."""
    if isinstance(data, SpeltNumber):
        return data.spelling
    if isinstance(data, timedelta):
        seconds = data.total_seconds()
        fits = (period for period in _PERIODS if seconds and round(seconds / period[1], 6).is_integer())
        unit, size = next(fits, ("second", 1))
        return f"{seconds / size:.15g} {unit}{'' if seconds == size else 's'}"
    if isinstance(data, date | time):
        return data.isoformat()
    if isinstance(data, set | frozenset):
        return "{" + ", ".join(sorted(shown(item, python=python) for item in data)) + "}"
    if isinstance(data, list | tuple):
        items = ", ".join(shown(item, python=python) for item in data)
        return f"[{items}]" if isinstance(data, list) else f"({items}{',' if len(data) == 1 else ''})"
    if isinstance(data, dict):
        pairs = (f"{shown(key, python=python)}: {shown(item, python=python)}" for key, item in data.items())
        return "{" + ", ".join(pairs) + "}"
    if python and not isinstance(data, str):
        return repr(data)
    return json.dumps(data, ensure_ascii=False, default=lambda other: "…")


def in_address(data: Any) -> str:
    """What to write after ``=``."""
    is_plain = isinstance(data, str) and re.fullmatch(r"""[^\s"'<>`]+""", data)
    return data if is_plain else shown(data, python=False)


def literal_value(text: str) -> Any:
    """What the text after ``=`` stands for. Any text that is no literal stands for itself."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def is_written(text: str, data: Any) -> bool:
    """Whether ``text`` is a literal of this value, in Python's spelling or JSON's."""
    text = text.strip()
    if isinstance(data, SpeltNumber | SpeltText) and data.spelling in (text, literal_value(text)):
        return True
    if text in (shown(data, python=True), shown(data, python=False)) or (
        isinstance(data, str) and text == data
    ):
        return True
    if isinstance(data, timedelta):
        return _seconds(text) == data.total_seconds()
    if isinstance(data, bytes):
        return text == data.decode("latin-1")
    if text.lower() in _WORDS:
        return data is _WORDS[text.lower()] or (isinstance(data, str) and data.lower() == text.lower())
    if re.fullmatch(r"-?\d{1,3}(?:,\d{3})+", text):
        text = text.replace(",", "")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _is_equal(ast.literal_eval(text), data)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return False


def _seconds(text: str) -> float | None:
    """Of `7200`, `2h` or `2 hours`."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]*?)s?", re.sub("ms$", "milli", text))
    sizes = [size for unit, size in _PERIODS if found and unit.startswith(found[2] or "second")]
    return float(found[1]) * sizes[0] if found and sizes else None


def _is_equal(ours: Any, theirs: Any) -> bool:
    """As ``==``, but true is not 1, and a tuple may be written as a list."""
    if isinstance(ours, list | tuple) and isinstance(theirs, list | tuple):
        return len(ours) == len(theirs) and all(map(_is_equal, ours, theirs))
    return isinstance(ours, bool) == isinstance(theirs, bool) and bool(ours == theirs)
