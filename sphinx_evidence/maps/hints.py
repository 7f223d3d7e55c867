"""The words of findings about maps: how a value is shown, and what its author probably meant."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from sphinx_evidence.core.suggest import either, nearest
from sphinx_evidence.maps.fields import day, is_address, is_bounded
from sphinx_evidence.maps.javascript import to_string, trim

_NOISE = re.compile(r"[\W_]+")
_LONGEST_SHOWN = 80
_YEAR_FIRST = re.compile(r"\s*(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", re.ASCII)
_HOST = re.compile(r"www\.|[\w.-]{1,200}\.(?:com|org|net|io|dev|gov|edu)(?:/|\Z)")
_LOCATOR_SLIPS = (
    (re.compile(r"(?:pp|pages|pg)\.?\s*(\d.*)", re.I), r"page \1"),
    (re.compile(r"(?:lines?|l)[.:]?\s*(\d.*)", re.I), r"lines \1"),
    (re.compile(r"(\d:\d\d)"), r"0\1"),
    (re.compile(r"(?:section|sec\.)\s*(\d[\d.]*)", re.I), r"§ \1"),
    (re.compile(r"(section|chapter|heading)\s+(.+)", re.I), r"\1: \2"),
    (re.compile(r"#+\s*(.+)"), r"Section: \1"),
)


def shown(value: Any) -> str:
    """A value for a one-line message: short, and with what cannot be seen written as an escape."""
    if isinstance(value, list | dict):
        return kind_of(value)
    text = to_string(value)
    if len(text) > _LONGEST_SHOWN:
        text = text[: _LONGEST_SHOWN - 1] + "…"
    if not text.isprintable():
        text = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return f"`{text}`" if text else "an empty string"


def kind_of(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return f"`{to_string(value)}`"
    names: dict[type, str] = {str: "a string", list: "an array", dict: "an object"}
    return names.get(type(value), "a number")


def one_of(choices: Collection[str]) -> str:
    return either(f"`{choice}`" for choice in choices)


def state_of(item: Mapping[str, Any], key: str) -> str:
    """What is there in place of a good value, to follow the field's name."""
    return f"is {shown(item[key])}" if key in item else "is missing"


class Speller:
    """Finds the known name that a wrong one was meant to be.

    Comparing every wrong name with every known one is quadratic, so the comparisons are rationed. After
    that, a slip of case, spacing or punctuation is still recognised.
    """

    def __init__(self, known: Collection[str], comparisons: int = 1_000_000) -> None:
        self._known = known
        self._comparisons = comparisons
        self._by_letters: dict[str, str] | None = None
        self._answers: dict[str, str | None] = {}

    def nearest(self, name: object) -> str | None:
        if not isinstance(name, str):
            return None
        if name not in self._answers:
            self._answers[name] = self._search(name)
        return self._answers[name]

    def fix(self, name: object) -> str | None:
        match = self.nearest(name)
        if not match:
            return None
        alike = unicodedata.normalize("NFC", match) == unicodedata.normalize("NFC", str(name))
        return f"did you mean {shown(match)}{', whose accents are encoded another way' if alike else ''}?"

    def _search(self, name: str) -> str | None:
        if self._by_letters is None:
            self._by_letters = {letters(known): known for known in self._known}
        if letters(name) and (match := self._by_letters.get(letters(name))):
            return match
        if self._comparisons <= 0:
            return None
        self._comparisons -= len(self._known)
        return nearest(name, self._known)


def letters(name: str) -> str:
    """``name`` without case or punctuation, so that ``source_id`` equals ``sourceId``."""
    return _NOISE.sub("", unicodedata.normalize("NFKC", name)).casefold()


def date_fix(text: str) -> str | None:
    """Suggest the date only when the year comes first: 01/02/2026 could be either of two."""
    match = _YEAR_FIRST.match(text)
    meant = f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}" if match else None
    return f"did you mean `{meant}`?" if day(meant) else None


def address_fix(text: str) -> str | None:
    address = trim(text)
    scheme, separator, rest = address.partition("://")
    if separator:
        meant = f"{scheme.lower()}://{rest}"
    elif _HOST.match(address):
        meant = f"https://{address}"
    else:
        meant = address if not address or ":" in address or is_address(address) else f"./{address}"
    return f"did you mean {shown(meant)}?" if is_address(meant) else None


def locator_fix(text: str) -> str | None:
    for pattern, template in _LOCATOR_SLIPS:
        match = pattern.fullmatch(trim(text)[:200])
        if match and is_bounded(meant := match.expand(template)):
            return f"did you mean {shown(meant)}?"
    return None


def is_slip(written: str, meant: str) -> bool:
    """Whether a field's name is a typing slip for another. Fields of one's own are allowed, so be sure."""
    from rapidfuzz.distance import OSA

    allowed = 0 if len(meant) <= 2 else 1 if len(meant) <= 7 else 2
    return OSA.distance(letters(written), letters(meant), score_cutoff=allowed) <= allowed
