"""The one table of units and scales, for claims, quotes and the audit."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: str = ""
    """Such as ``time``, or ``/time`` for a rate. It is empty when no unit is named."""
    sizes: tuple[float, ...] = (1,)
    """In the dimension's base unit. "MB" has two, as people use it for both."""


NO_UNIT = Unit()


def _units(dimension: str, table: dict[str, float]) -> dict[str, Unit]:
    return {name: Unit(dimension, (size,)) for spellings, size in table.items() for name in spellings.split()}


def _prefixed(dimension: str, forms: str, *bases: int) -> dict[str, Unit]:
    return {
        name: Unit(dimension, tuple(base**power for base in bases))
        for power, prefix in enumerate(("kilo", "mega", "giga", "tera", "peta"), 1)
        for name in forms.format(p=prefix[0], prefix=prefix).split()
    }


_DAY = 86_400
_UNITS = {
    **_units("percent", {"% percent pct": 1}),
    **_units("factor", {"x × times fold": 1}),
    **_units("time", {"ns nanosecond": 1e-9, "µs μs microsecond": 1e-6, "ms msec millisecond": 1e-3}),
    **_units("time", {"s sec second": 1, "min minute": 60, "h hr hour": 3600, "day": _DAY}),
    **_units("time", {"week": 7 * _DAY}),
    "month": Unit("time", (30.4375 * _DAY, 30 * _DAY)),
    **dict.fromkeys(("yr", "year"), Unit("time", (365.25 * _DAY, 365 * _DAY))),
    **_units("money", {"cent": 0.01}),
    **_units("size", {"byte": 1, "bit": 1 / 8}),
    **_prefixed("size", "{p}b {prefix}byte", 1024, 1000),
    **_prefixed("size", "{p}ib", 1024),
    **_prefixed("bandwidth", "{p}bps {p}bit {prefix}bit", 1000),
    **_prefixed("frequency", "{p}hz {prefix}hertz", 1000),
    **_units("mass", {"µg μg mcg microgram": 1e-6, "mg milligram": 1e-3, "g gram": 1, "kg kilogram": 1e3}),
    **_units("volume", {"ml millilitre milliliter": 1e-3, "litre liter": 1}),
    **_units("length", {"mm": 1e-3, "cm": 0.01, "metre meter": 1, "km kilometre kilometer": 1e3}),
    **_units("length", {"mile": 1609.344}),
    **_units("power", {"watt": 1, "kw kilowatt": 1e3}),
}
CURRENCIES = {
    **dict.fromkeys(("$", "us$", "usd", "dollar"), "USD"),
    **dict.fromkeys(("€", "eur", "euro"), "EUR"),
    **dict.fromkeys(("£", "gbp"), "GBP"),
    **dict.fromkeys(("¥", "jpy", "yen"), "JPY"),
}
BINARY_SIZES = {prefix: _UNITS[f"{prefix.lower()}b"] for prefix in ("Ki", "Mi", "Gi", "Ti")}
"""As Kubernetes writes them. Their case counts, since "mi" is a mile."""
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
SCALES |= {"billion": 10**9, "bn": 10**9, "trillion": 10**12}


class Letter(NamedTuple):
    """A letter after a number, which may be a scale or a unit."""

    scale: int
    units: tuple[Unit, ...]
    is_usually_scale: bool = True


LETTERS = {
    "k": Letter(10**3, (_UNITS["kb"],)),
    "K": Letter(10**3, (_UNITS["kb"],)),
    "M": Letter(10**6, (_UNITS["mb"],)),
    "m": Letter(10**6, (_UNITS["minute"], _UNITS["metre"]), is_usually_scale=False),
    "B": Letter(10**9, (_UNITS["byte"],), is_usually_scale=False),
}
UNIT_WORD = r"[ \u00a0\u202f-]?(%|×|per cent\b|[^\W\d_]+)"
"""What may be the unit after a number."""
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")
_SHORT_FORMS = {"millis": "ms", "micros": "µs", "us": "µs", "nanos": "ns", "secs": "s", "mins": "minute"}
_NOT_UNITS = frozenset(("min", "m", "g", "h", "x", "bit", "mm", "ml", "gram", "grams", "meter"))
"""In a name these are more often something else, as in ``SIZE_MIN`` and ``N_GRAMS``."""


def unit_named(word: str) -> Unit:
    """The unit with this name, in the singular or the plural. Else ``NO_UNIT``."""
    name = word.lower().replace("per cent", "percent")
    return BINARY_SIZES.get(word) or _UNITS.get(name) or _UNITS.get(name.removesuffix("s"), NO_UNIT)


def unit_of(word: str) -> Unit:
    """As ``unit_named``, for comparing with a value: "3 times" is then a plain count."""
    unit = unit_named(word)
    return NO_UNIT if unit.dimension == "factor" else unit


def per(period: Unit, counted: Unit = NO_UNIT) -> Unit:
    return Unit(f"{counted.dimension}/time", tuple(size / period.sizes[0] for size in counted.sizes))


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


def unit_in_comment(line: str) -> Unit:
    """The unit that ends a line of code, as in ``300  # seconds``. "5 minutes" there is a conversion."""
    comment = re.search(r"(?:\s[#;]|//|/\*)(.*)", line)
    words = re.findall(r"\w+|%", comment[1]) if comment else []
    if any(word[0].isdigit() or word.lower() in ("a", "an", "one", "half", "per", "every") for word in words):
        return NO_UNIT
    is_named = (
        at
        for at in range(len(words))
        if len(words) == 1 or (not at and words[0].endswith("s")) or words[at - 1].lower() == "in"
    )
    return next(
        (unit for at in is_named if (unit := unit_of(_SHORT_FORMS.get(words[at], words[at]))).dimension),
        NO_UNIT,
    )
