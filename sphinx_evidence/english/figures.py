"""Quantities, dates and versions in a sentence, in a form in which two spellings compare equal."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sphinx_evidence.core.dates import month_number
from sphinx_evidence.english.words import MASK, masked, stem, word_set
from sphinx_evidence.sources.stop_words import STOP_WORDS

Agreement = Literal["same", "rounded", "differs", "open"]
"""``open``: the source's figure neither bears the statement's out nor rules it out."""


@dataclass(frozen=True, slots=True)
class Figure:
    text: str
    start: int
    unit: str
    """``date``, ``version``, a dimension such as ``time``, a currency, or ``#`` and the thing counted."""
    value: float = 0
    """In the dimension's base unit; a rate is per second."""
    step: float = 0
    """What its last significant digit is worth."""
    bound: str = ""
    """``over``, ``under``, ``about``, or ``limit`` for "up to"."""
    parts: tuple[int, ...] = ()
    """Of a date or a version, from the most significant."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_quantity(self) -> bool:
        return not self.parts

    @property
    def is_money(self) -> bool:
        return self.unit.partition("/")[0] in _CURRENCIES.values()

    @property
    def is_round(self) -> bool:
        return self.value > 0 and self.step >= 10 and self.value / self.step < 100


def _units(dimension: str, table: dict[str, float]) -> dict[str, tuple[str, float]]:
    return {name: (dimension, size) for spellings, size in table.items() for name in spellings.split()}


def _prefixed(dimension: str, forms: str, base: int) -> dict[str, tuple[str, float]]:
    prefixes = enumerate(("kilo", "mega", "giga", "tera", "peta"), 1)
    return _units(dimension, {forms.format(p=p[0], prefix=p): base**power for power, p in prefixes})


_DAY = 86_400
_UNITS = {
    **_units("percent", {"% percent pct": 1}),
    **_units("factor", {"x × times fold": 1}),
    **_units("time", {"ns nanosecond": 1e-9, "µs μs microsecond": 1e-6, "ms msec millisecond": 1e-3}),
    **_units("time", {"s sec second": 1, "min minute": 60, "h hr hour": 3600, "day": _DAY}),
    **_units("time", {"week": 7 * _DAY, "month": 30.4375 * _DAY, "yr year": 365.25 * _DAY}),
    **_units("size", {"byte": 1, "bit": 1 / 8}),
    # People write MB for MiB so often that telling them apart would only raise false disputes.
    **_prefixed("size", "{p}b {p}ib {prefix}byte", 1024),
    **_prefixed("bandwidth", "{p}bps {p}bit {prefix}bit", 1000),
    **_prefixed("frequency", "{p}hz {prefix}hertz", 1000),
    **_units("mass", {"µg μg mcg microgram": 1e-6, "mg milligram": 1e-3, "g gram": 1, "kg kilogram": 1e3}),
    **_units("volume", {"ml millilitre milliliter": 1e-3, "litre liter": 1}),
    **_units("length", {"mm": 1e-3, "cm": 0.01, "metre meter": 1, "km kilometre kilometer": 1e3}),
    **_units("length", {"mile": 1609.344}),
    **_units("power", {"watt": 1, "kw kilowatt": 1e3}),
}
_CURRENCIES = {
    **dict.fromkeys(("$", "us$", "usd", "dollar"), "USD"),
    **dict.fromkeys(("€", "eur", "euro"), "EUR"),
    **dict.fromkeys(("£", "gbp"), "GBP"),
    **dict.fromkeys(("¥", "jpy", "yen"), "JPY"),
}
_SCALES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
_SCALES |= {"bn": 1e9, "billion": 1e9, "trillion": 1e12}
_SPELT = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER_WORDS = {"one": 1, **{word: n for n, word in enumerate(_SPELT, 2)}, "fifteen": 15, "twenty": 20}
_NUMBER_WORDS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}
_BOUNDS = {
    "over": "over|more than|at least|above|in excess of|upwards of|greater than|exceeds?|exceeding",
    "under": "under|less than|fewer than|below",
    "about": "about|around|roughly|approximately|nearly|almost|close to|an estimated|circa",
    "limit": "up to|at most|no more than|a maximum of|as (?:much|many|high) as",
}
_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
_YEAR = r"(?:1[6-9]|20)\d\d"
_DATE = re.compile(
    rf"""(?<![\w./-])(?:(?P<iso>{_YEAR}-\d\d-\d\d)
      | (?:(?P<before>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?)?(?P<month>{_MONTH})\.?
        (?:\ (?P<after>\d\d?)(?:st|nd|rd|th)?)?,?\ (?:of\ )?(?P<year>{_YEAR})
      | (?P<alone>{_YEAR})(?![.,]\d|[%+/]))(?!\w)""",
    re.VERBOSE,
)
_BEFORE_YEAR = re.compile(
    r"(?:\b(?:in|since|until|till|from|to|by|of|before|after|during|between|and|early|late|mid|year|the|a"
    r"|around|circa|his|her|their|its|Q[1-4])[ -]|\(|[a-z.], )$",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?<![\w.-])(?:(?:[Vv]ersions? |[Rr]elease |v)(?P<said>\d{1,4}(?:\.\d{1,4}){0,3})"
    r"|(?P<long>\d{1,4}\.\d{1,4}\.\d{1,4})"
    r"|(?P<name>[A-Z][\w+#.]*[\w+#]|[a-z]+[A-Z]\w*) (?P<named>\d{1,4}(?:\.\d{1,4}){0,2}))(?![.,]?\d|[%\w])"
)
_QUANTITY = re.compile(
    rf"""(?<![\w.,/:\#{MASK}])(?<![A-Za-z{MASK}]-)
    (?:(?:{"|".join(f"(?P<{k}>{v.replace(' ', '[ ]')})" for k, v in _BOUNDS.items())})\ |(?P<tilde>~\ ?))?
    (?P<currency>US\$|[$€£¥]|(?:USD|EUR|GBP)\ )?
    (?P<number>\d{{1,3}}(?:[,\ ]\d{{3}}(?!\d)){{1,6}}(?:\.\d{{1,9}})?|\d{{1,18}}(?:\.\d{{1,9}})?
      |(?:{"|".join(_NUMBER_WORDS)})\b)(?![.,:/]?\d|st\b|nd\b|rd\b|th\b|(?<=\d\d\d0)s\b)
    (?:\ ?(?P<scale>{"|".join(_SCALES)})\b)?(?P<plus>\+)?""",
    re.VERBOSE | re.IGNORECASE,
)
_UNIT = re.compile(r"[ -]?(%|×|per cent\b|[^\W\d_]+)(?: ([a-z]+)\b)?")
_RATE = re.compile(r"(?: (?:per|a|an|each|every) |/)([a-z]+)\b")
_NOT_COUNTED = STOP_WORDS | word_set("more less fewer other another out because after before since until")
_LABELS = word_set(
    """chapter section figure table step listing appendix page line part item example rule level phase rfc
    pep cve port issue article note option tier stage day week iso error code status"""
)
_SENTENCE_OPENERS = STOP_WORDS | word_set(
    "over about around nearly almost only just roughly approximately after before since all only today"
)


@lru_cache(maxsize=4096)
def figures(sentence: str) -> tuple[Figure, ...]:
    """In order. A number that only labels something, such as a chapter or a port, is not a figure."""
    text = masked(sentence).replace("\xa0", " ").replace("\u202f", " ")
    found: list[Figure] = []
    if any(map(str.isdigit, text)):
        for read in (_dates, _versions):
            text, more = read(text)
            found += more
    found += filter(None, (_quantity(match, text) for match in _QUANTITY.finditer(text)))
    return tuple(sorted(found, key=lambda figure: figure.start))


def _without(text: str, start: int, end: int) -> str:
    return text[:start] + MASK * (end - start) + text[end:]


def _dates(text: str) -> tuple[str, list[Figure]]:
    found = []
    for match in _DATE.finditer(text):
        parts: tuple[int, ...]
        if match["iso"]:
            parts = tuple(map(int, match["iso"].split("-")))
        elif match["month"]:
            day = match["before"] or match["after"]
            parts = (int(match["year"]), month_number(match["month"][:3]), *([int(day)] if day else ()))
        elif _BEFORE_YEAR.search(text, max(match.start() - 9, 0), match.start()) and not _counts(text, match):
            parts = (int(match["alone"]),)
        else:
            continue
        found.append(Figure(match[0], match.start(), "date", parts=parts))
        text = _without(text, *match.span())
    return text, found


def _counts(text: str, number: re.Match[str]) -> bool:
    """Whether a unit or a plural follows, as in "from 2000 users"."""
    after = _UNIT.match(text, number.end())
    word = after[1] if after else ""
    plural = word.islower() and word.endswith("s") and word not in _NOT_COUNTED
    return plural or _singular(word) in _UNITS


def _versions(text: str) -> tuple[str, list[Figure]]:
    found = []
    for match in _VERSION.finditer(text):
        group = match.lastgroup or ""
        name = (match["name"] or "").lower()
        if name in _LABELS:
            text = _without(text, *match.span(group))
            continue
        measures = name and _measure(text, match.end())[0][:1] not in ("", "#")
        if name in _SENTENCE_OPENERS or name in _CURRENCIES or measures:
            continue
        if name and "." not in match[group] and _counts(text, match):
            continue
        parts = tuple(map(int, match[group].split(".")))
        found.append(Figure(match[group], match.start(group), "version", parts=parts))
        text = _without(text, *match.span(group))
    return text, found


def _singular(word: str) -> str:
    word = word.lower().replace("per cent", "percent")
    return word if word in _UNITS else word.removesuffix("s")


def unit_named(word: str) -> tuple[str, float]:
    """Its dimension, which is empty for any other word, and its size."""
    return _UNITS.get(_singular(word), ("", 1))


def _measure(text: str, at: int) -> tuple[str, float, int]:
    """The unit that starts at ``at``, its size and its end."""
    match = _UNIT.match(text, at)
    if not match or match[1].lower() in _NOT_COUNTED:
        return "", 1, at
    word = _singular(match[1])
    if word in _UNITS or word in _CURRENCIES:
        return *_UNITS.get(word, (_CURRENCIES.get(word, ""), 1)), match.end(1)
    if text[at].isalpha():  # as in 3pm and 4xx
        return "", 1, at
    # In "500 concurrent users" the second word is what is counted.
    second = match[2] and match[2].endswith("s") and match[2] not in _NOT_COUNTED
    noun = 2 if second and not match[1].endswith("s") else 1
    return f"#{stem(match[noun])}", 1, match.end(noun)


def _quantity(match: re.Match[str], text: str) -> Figure | None:
    written, scale = match["number"].lower(), (match["scale"] or "").lower()
    before = text[max(match.start() - 12, 0) : match.start()].lower().split()
    if before and before[-1] in _LABELS and not match["currency"]:
        return None
    if match["currency"]:
        unit, size, end = _CURRENCIES[match["currency"].lower().strip()], 1.0, match.end()
    else:
        unit, size, end = _measure(text, match.end())
        if match["scale"] == "m":  # metres or minutes as likely as millions
            return None
    spelt = written in _NUMBER_WORDS
    if spelt and not scale and (not unit or (written == "one" and unit[0] == "#")):
        return None
    if (rate := _RATE.match(text, end)) and (period := _UNITS.get(_singular(rate[1]), ("", 1)))[0] == "time":
        unit, size, end = f"{unit}/time", size / period[1], rate.end()
    digits = str(_NUMBER_WORDS[written]) if spelt else re.sub("[, ]", "", written)
    whole, _, decimals = digits.partition(".")
    step = 10.0 ** (-len(decimals) if decimals else len(whole) - len(whole.rstrip("0") or "0"))
    size *= _SCALES.get(scale, 1)
    return Figure(
        text[match.start() : end], match.start(), unit, float(digits) * size, step * size, _bound(match)
    )


def _bound(match: re.Match[str]) -> str:
    if match["plus"]:
        return "over"
    return next((name for name in _BOUNDS if match[name]), "about" if match["tilde"] else "")


def agreement(said: Figure, source: Figure) -> Agreement:
    """How a statement's figure stands to a source's figure of the same unit."""
    if said.parts:
        return _agreement_of_parts(said, source)
    if math.isclose(said.value, source.value, rel_tol=1e-9):
        opposed = {said.bound, source.bound} in ({"over", "under"}, {"over", "limit"})
        return "differs" if opposed else "same"
    if said.bound in ("over", "under"):
        beyond = (source.value > said.value) == (said.bound == "over")
        if source.bound in ("over", "under"):
            return "same" if beyond and source.bound == said.bound else "open"
        return "same" if beyond else "differs"
    if source.bound in ("over", "under"):
        return "open" if (said.value > source.value) == (source.bound == "over") else "differs"
    return _agreement_if_near(said, source)


def _agreement_of_parts(said: Figure, source: Figure) -> Agreement:
    """For dates and versions."""
    shared = min(len(said.parts), len(source.parts))
    if said.parts[:shared] != source.parts[:shared]:
        return "differs"
    finer = said.parts[shared:] if said.unit == "date" else [part for part in said.parts[shared:] if part]
    return "open" if finer else "same"


def _agreement_if_near(said: Figure, source: Figure) -> Agreement:
    gap = abs(said.value - source.value)
    near = gap <= 0.1 * max(said.value, source.value)
    if near and (said.bound == "about" or source.bound == "about"):
        return "same" if said.bound == "about" else "open"
    if near and gap <= said.step / 2 and said.step > source.step:
        return "rounded"
    return "open" if near and gap <= source.step / 2 and source.step > said.step else "differs"


def without_figures(sentence: str) -> str:
    """The sentence less its numbers and units. What is counted stays."""
    for figure in reversed(figures(sentence)):
        counted = figure.unit[1:].partition("/")[0] if figure.unit.startswith("#") else ""
        sentence = f"{sentence[: figure.start]} {counted} {sentence[figure.end :]}"
    return sentence
