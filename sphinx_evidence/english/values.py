"""Whether some words give a value that the code has."""

from __future__ import annotations

import re
from datetime import date, time, timedelta
from typing import Any

from sphinx_evidence.english.amounts import NO_UNIT, Amount, Unit, amounts, is_same, per, unit_of
from sphinx_evidence.sources.normalise import fold
from sphinx_evidence.sources.stop_words import STOP_WORDS

_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_SHORT_FORMS = {"millis": "ms", "micros": "µs", "us": "µs", "nanos": "ns", "secs": "s", "mins": "minute"}
_NOT_UNITS = frozenset(("min", "m", "g", "h", "x", "bit", "mm", "ml", "gram", "grams", "meter", "meters"))
"""In a name these are more often something else, as in ``SIZE_MIN`` and ``N_GRAMS``."""
_CONSTRAINT = re.compile(
    r"(?:[\w.\[\]-]+ ?(?=[<>=~!]))?(?:[<>=~!]=?|\^) ?v?(\d+(?:\.\d+)*)(?:[ ,.;|<>=~!^*].*)?"
)
_NUMBER_AS_TEXT = re.compile(r"-?\d+(?:\.\d+(?= ?[A-Za-z]))? ?([A-Za-z%]*)")


def unit_in(name: str) -> Unit:
    """The unit that a name such as ``TIMEOUT_MS``, ``maxBytes`` or ``PER_SECOND`` gives."""
    words = [word.lower() for word in _NAME_WORD.findall(name)]
    units = [NO_UNIT if word in _NOT_UNITS else unit_of(_SHORT_FORMS.get(word, word)) for word in words]
    if "per" in words[:-1]:
        at = words.index("per")
        period = unit_of(words[at + 1])
        counted = units[at - 1] if at else NO_UNIT
        return per(period, counted) if period.dimension == "time" else counted
    # A short form counts only at the end of a longer name: `S` and `US_REGIONS` name no unit.
    if len(words) > 1 and units[-1].dimension:
        return units[-1]
    named = (unit for word, unit in zip(words, units, strict=True) if len(word) > 3 and word.endswith("s"))
    return next((unit for unit in named if unit.dimension), NO_UNIT)


def amount_of(data: Any, name: str) -> Amount | None:
    """For a number, a length of time, or a setting's text such as ``30`` or ``30s``."""
    if isinstance(data, timedelta):
        return Amount("", data.total_seconds(), unit_of("second"))
    if isinstance(data, int | float) and not isinstance(data, bool):
        return Amount("", data, unit_in(name))
    found = _NUMBER_AS_TEXT.fullmatch(data) if isinstance(data, str) else None
    if not found or (found[1] and not unit_of(found[1]).dimension) or not amounts(data):
        return None
    written = amounts(data)[0]
    return Amount("", written.number, written.unit if found[1] else unit_in(name))


def gives_amount(said: Amount, known: Amount) -> bool:
    is_share = (
        said.unit.dimension == "percent" and not known.unit.dimension and isinstance(known.number, float)
    )
    if is_share and known.number and 0 < known.number < 1:
        return is_same(said, Amount("", known.number * 100))
    # Code often counts bytes without saying so, and 5 * 2**20 is not "5 MiB" by chance.
    in_bytes = Amount("", known.number, unit_of("bytes"))
    if not known.unit.dimension and said.unit.dimension == in_bytes.unit.dimension:
        return is_same(said, known) or is_same(said, in_bytes)
    return is_same(said, known)


def text_of(data: Any) -> str | None:
    """The words that a statement must hold for this value. Of a version constraint, that is its version."""
    if isinstance(data, date | time):
        return data.isoformat()
    if isinstance(data, bytes):
        data = data.decode("latin-1")
    if not isinstance(data, str):
        return None
    constraint = _CONSTRAINT.fullmatch(data)
    return constraint[1] if constraint else " ".join(data.split())


def find_text(text: str, words: str) -> tuple[int, int] | None:
    """Where the words hold the text whole: ``example.org`` is not in ``api.example.org``."""
    if text.lower() in STOP_WORDS | {"off", "all", "yes"} or not re.search(r"\w", text):
        return None  # any sentence may have it by chance
    found = re.search(rf"(?<!\w)(?<!\w[./@:-])v?{re.escape(fold(text))}(?!\w|[./@:-]\w)", fold(words))
    return found.span() if found else None
