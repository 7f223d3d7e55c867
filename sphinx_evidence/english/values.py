"""Whether some words give a value that the code has."""

from __future__ import annotations

import re
from datetime import date, time, timedelta
from typing import Any

from sphinx_evidence.english.amounts import Amount, amounts, is_same
from sphinx_evidence.english.folding import fold
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.units import (
    BINARY_SIZES,
    LETTERS,
    NO_UNIT,
    Unit,
    unit_in,
    unit_in_comment,
    unit_of,
)

_CONSTRAINT = re.compile(
    r"(?:[\w.\[\]-]+ ?(?=[<>=~!]))?(?:[<>=~!]=?|\^) ?v?(\d+(?:\.\d+)*)(?:[ ,.;|<>=~!^*].*)?"
)
_DIRECTIONS = {
    sign: re.compile(pattern, re.IGNORECASE)
    for sign, pattern in {
        ">=": r"\d(?:\+| (?:or|and) (?:later|newer|above|higher|greater|more|up)| onwards)"
        r"|\b(?:at least|minimum)\b",
        "<=": r"\d (?:or|and) (?:earlier|older|below|lower|less|fewer)|\b(?:at most|up to|maximum)\b",
        "<": r"\b(?:before|(?<!or )below|under|(?:less|fewer|older|earlier|lower) than)\b",
        ">": r"\b(?:(?<!or )(?<!and )above|over|exceeds?|(?:more|later|newer|higher|greater) than)\b",
        "!=": r"\b(?:except|other than)\b",
    }.items()
}
_NOT = r"(?:\b(?:not|never|cannot|no longer)|n['’]t)"
_NEGATION = re.compile(rf"(?:{_NOT}(?: \w+){{,2}}|\bno|\bnothing|^no(?: \w+){{,3}}) $", re.IGNORECASE)
_OPPOSITES = {"<": ">=", ">": "<="}
DENIES = (
    rf"(?:, not|\bnever|\binstead of|\brather than|{_NOT} (?:uses?|needs?|(?:run|depend)s?(?: as| on)?)) "
)
"""Before a name or a value that a sentence rules out."""
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_USUAL_TIMES = ("ms", "second", "minute", "hour", "day")
_NUMBER_AS_TEXT = re.compile(r"-?\d+(?:\.\d+(?= ?[A-Za-z]))? ?([A-Za-z%]*)")


def amount_of(data: Any, name: str, line: str = "") -> Amount | None:
    """The amount in a number, a length of time, or a setting's text such as ``30`` or ``30s``.

    Its unit may be in its name, or in a comment on its ``line``.
    """
    unit = unit_in(name) if unit_in(name).dimension else unit_in_comment(line)
    if isinstance(data, timedelta):
        return Amount("", data.total_seconds(), unit_of("second"))
    if isinstance(data, int | float) and not isinstance(data, bool):
        return Amount("", data, unit if unit.dimension else _unit_by_conversion(data, line))
    if isinstance(data, str) and (short := _in_short_units(data, name)):
        return short
    found = _NUMBER_AS_TEXT.fullmatch(data) if isinstance(data, str) else None
    if not found or not amounts(data):
        return None
    written = amounts(data)[0]
    if found[1] in (*LETTERS, *BINARY_SIZES) and written.text == data:
        # `500m` may be half a processor, so a bare 500 does not give it, nor does "500 million".
        sizes = (other for other in written.alternatives if other.unit.dimension == "size")
        return Amount(data, None, alternatives=(written, *sizes))
    if found[1] and not unit_of(found[1]).dimension:
        return None
    return Amount("", written.number, written.unit if found[1] else unit)


def _in_short_units(text: str, name: str) -> Amount | None:
    """A setting such as ``1m30s`` or ``15d``, or ``512m`` where the name speaks of memory."""
    if (size := re.fullmatch(r"(\d{1,15})([kmg])", text)) and re.search(r"(?i)mem|size|heap|shm", name):
        return Amount("", int(size[1]), unit_of(f"{size[2]}b"))
    if re.fullmatch(r"\d{1,15}[dw]|(?:\d{1,15}(?:[wdhm]|m?s)){2,}", text):
        seconds = sum(int(count) * _SECONDS[unit] for count, unit in re.findall(r"(\d+)(ms|[a-z])", text))
        return Amount("", seconds, unit_of("second"))
    return None


def _unit_by_conversion(number: float, line: str) -> Unit:
    """The unit in which a number is what its comment says, as in ``300  # 5 minutes``."""
    for said in amounts("".join(re.split(r"\s#|//", line)[1:])):
        for unit in map(unit_of, _USUAL_TIMES) if said.unit.dimension == "time" else ():
            if is_same(said, Amount("", number, unit)):
                return unit
    return NO_UNIT


def gives_amount(said: Amount, known: Amount) -> bool:
    """Whether the words give the code's value, which may leave its unit unsaid."""
    if known.number is None or known.unit.dimension:
        return is_same(said, known)
    if said.unit.dimension == "percent" and 0 < known.number <= 1:
        return is_same(said, Amount("", known.number * 100))
    # Code often counts bytes without saying so, and 5 * 2**20 is not "5 MiB" by chance.
    if said.unit.dimension == "size" and is_same(said, Amount("", known.number, unit_of("bytes"))):
        return True
    return is_same(said, known)


def gives_in_another_unit(said: Amount, known: Amount, *, in_any: bool = False) -> bool:
    """Whether a number with no unit is what the words say, in a unit that code often counts in."""
    if in_any and re.fullmatch(r"\d+m", known.text):  # thousandths, as of a processor
        return said.number == int(known.text[:-1]) / 1000
    if known.number is None or known.unit.dimension:
        return False
    names = [
        *_USUAL_TIMES,
        *(("ns", "µs", "kb", "mb", "gb", "%") if in_any else ()),
    ]
    dimensions = {meaning.unit.dimension for meaning in (said, *said.alternatives)}
    units = (unit for unit in map(unit_of, names) if unit.dimension in dimensions)
    return any(is_same(said, Amount("", known.number, unit)) for unit in units)


def fits_constraint(constraint: str, words: str) -> bool:
    """Whether words that give a constraint's version keep its operator: "3.11 or later" is not `<3.11`."""
    sign = re.search(r"[<>=~!^]=?", constraint)
    if sign is None or not _CONSTRAINT.fullmatch(constraint):
        return True
    said = directions_in(words)
    return sign[0] in said if said else sign[0] not in ("<", ">", "!=")


def directions_in(words: str, start: int = 0) -> set[str]:
    """The operators of the phrases that end after ``start``: `>=` for "or later" and for "never below"."""
    return {
        _OPPOSITES.get(sign, sign) if _NEGATION.search(words, 0, found.start()) else sign
        for sign, pattern in _DIRECTIONS.items()
        for found in pattern.finditer(words)
        if found.end() > start
    }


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
