"""Every number that a statement gives, and whether it is a value that the code or a quote has.

``figures`` reads prose for the audit, and passes over a number that is only a label. Here any number
may be the one that is meant, as in "port 8080". Both use the same units and the same ``agreement``.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sphinx_evidence.english.figures import Figure, agreement, unit_named
from sphinx_evidence.sources.normalise import fold

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_PHRASES = {
    "once": 1,
    "twice": 2,
    "a single": 1,
    "half an": 0.5,
    "half a": 0.5,
    "a": 1,
    "an": 1,
    "every": 1,
    "per": 1,
}
_LARGE = "|".join(word for word in _SCALES if word != "k")
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_AMOUNT = re.compile(
    rf"""(?<![\w.])(?<![^\W\d]-)(?:
        v?(?P<label>\d+(?:\.\d+){{2,}}|\d{{4}}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?)
      | (?P<sign>(?<![^\s(=:\[])-|minus\ )?(?:(?P<based>0x[\da-f][\da-f_]*|0o[0-7][0-7_]*|0b[01][01_]*)
      | v?(?P<digits>(?:\d{{1,3}}(?:[,\u00a0\u202f\u2009]\d{{3}}(?!\d))+
            |\d{{1,3}}(?:\ 000)+(?!\d)|\d+(?:_\d+)*|(?=\.\d))
          (?:\.\d+)?(?:e[-+]?\d{{1,3}}(?!\w))?)(?:(?P<scale>k|\ (?:{_LARGE}))\b)?
      | (?P<words>(?:{_WORD}|a(?=\ (?:{_LARGE})))(?:(?:[ -]|(?<=hundred)\ and\ )(?:{_WORD}|{_LARGE}))*)\b)
      | (?P<phrase>{"|".join(_PHRASES)})\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_UNIT = re.compile(r"[ \u00a0\u202f-]?(%|per cent\b|[^\W\d_]+)")
_RATE = re.compile(r"(?:[ -]?[^\W\d_]++){0,3}?(?: (?:per|a|an|each|every) |/)([a-z]+)\b")
_DECIMAL_SIZES = ("kb", "mb", "gb", "tb", "pb", "kilobyte", "megabyte", "gigabyte", "terabyte")


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: str = ""
    """Such as ``time``, or ``/time`` for a rate. It is empty when no unit is named."""
    sizes: tuple[float, ...] = (1,)
    """In the dimension's base unit. "MB" has two, as people use it for both."""


NO_UNIT = Unit()


@dataclass(frozen=True, slots=True)
class Amount:
    text: str
    number: float | None
    """None for a version, a date or a time of day."""
    unit: Unit = NO_UNIT
    is_incidental: bool = False
    """A word such as "one", "an hour" or "v2", which may give a value and is often no figure."""
    start: int = 0


def unit_of(word: str) -> Unit:
    dimension, size = unit_named(word)
    if word.lower().removesuffix("s") in _DECIMAL_SIZES:
        return Unit(dimension, (size, 1000 ** round(math.log(size, 1024))))
    return Unit(dimension, (size,)) if dimension not in ("", "factor") else NO_UNIT


def per(period: Unit, counted: Unit = NO_UNIT) -> Unit:
    return Unit(f"{counted.dimension}/time", tuple(size / period.sizes[0] for size in counted.sizes))


@lru_cache(maxsize=2**16)  # rating and advice each ask about every statement and quote
def amounts(sentence: str) -> tuple[Amount, ...]:
    return tuple(_amounts(fold(sentence)))


def _amounts(text: str) -> Iterator[Amount]:
    done = 0
    for found in _AMOUNT.finditer(text):
        if found.start() < done or len(found[0]) > 100:
            continue
        if found["label"]:
            yield Amount(found["label"], None, NO_UNIT, found[0][0] in "vV", found.start())
            continue
        unit, done = _unit_at(text, found.end())
        phrase = (found["phrase"] or "").lower()
        if phrase in ("a", "an", "every", "per", "half a", "half an") and unit.dimension not in (
            "time",
            "size",
        ):
            done = found.end()
            continue
        is_incidental = (
            (bool(phrase) and phrase != "twice") or found[0].lower() == "one" or found[0][0] in "vV"
        )
        shown = text[found.start() : done]
        yield Amount(shown, _number(found), unit, is_incidental, found.start())


def _number(found: re.Match[str]) -> float:
    if found["phrase"]:
        return _PHRASES[found["phrase"].lower()]
    number: float
    if found["based"]:
        number = int(found["based"].replace("_", ""), 0)
    elif found["words"]:
        number = _spelt(found["words"].lower())
    else:
        digits = re.sub(r"[\s,_]", "", found["digits"])
        number = int(digits) if digits.isdecimal() else float(digits)
        number *= _SCALES.get((found["scale"] or "").strip().lower(), 1)
    return -number if found["sign"] else number


def _spelt(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words):
        if word in ("dozen", "hundred"):
            group = max(group, 1) * _SCALES[word]
        elif word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return total + group


def _unit_at(text: str, at: int) -> tuple[Unit, int]:
    """The unit after a number, and where it ends."""
    word = _UNIT.match(text, at)
    unit = unit_of(word[1]) if word else NO_UNIT
    end = word.end() if word and unit.dimension else at
    rate = _RATE.match(text, end)
    if rate and unit.dimension != "time" and (period := unit_of(rate[1])).dimension == "time":
        return per(period, unit), end
    return unit, end


def is_same(said: Amount, known: Amount) -> bool:
    """When both name a unit, they are converted first. Otherwise the bare numbers are compared."""
    if said.number is None or known.number is None:
        return said.text == known.text
    if not (said.unit.dimension and known.unit.dimension):
        return _agree(said.number, known.number)
    if said.unit.dimension != known.unit.dimension:
        # `MAX_BYTES` may well be "10 MB a day".
        counted = {unit.dimension.partition("/")[0] for unit in (said.unit, known.unit)}
        if len(counted) > 1 and "" not in counted:
            return False
        return _agree(said.number, known.number)
    sizes = ((ours, theirs) for ours in said.unit.sizes for theirs in known.unit.sizes)
    return any(_agree(said.number * ours, known.number * theirs) for ours, theirs in sizes)


def _agree(said: float, known: float) -> bool:
    if isinstance(said, int) and isinstance(known, int):
        return said == known  # a float would round a long number
    return agreement(Figure("", 0, "", said), Figure("", 0, "", known)) == "same"


def not_quoted(statement: str, quote: str) -> list[Amount]:
    """The statement's figures that the quote does not give."""
    stated = [amount for amount in amounts(statement) if not amount.is_incidental]
    missing = [said for said in stated if not any(is_same(said, known) for known in amounts(quote))]
    # A quote may give one as part of a name, such as `sha256`.
    in_names = amounts(" ; ".join(re.findall(r"(?<=[^\W\d_])-?(\d+)", quote))) if missing else ()
    return [said for said in missing if not any(is_same(said, known) for known in in_names)]


def has_other_figures(statement: str, quote: str) -> bool:
    """Whether both have figures, and share none."""
    stated = [amount for amount in amounts(statement) if not amount.is_incidental]
    if not stated or all(amount.is_incidental for amount in amounts(quote)):
        return False
    return len(not_quoted(statement, quote)) == len(stated)
