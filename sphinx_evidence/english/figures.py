"""Quantities, dates and versions in a sentence, in a form in which two spellings compare equal."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sphinx_evidence.core.dates import month_number
from sphinx_evidence.english.numbers import NOT_COUNTED, Number, is_plural, numbers
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.units import CURRENCIES, UNIT_WORD, unit_named
from sphinx_evidence.english.words import MASK, masked, stem, word_set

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
        return self.unit.partition("/")[0] in CURRENCIES.values()

    @property
    def is_round(self) -> bool:
        return self.value > 0 and self.step >= 10 and self.value / self.step < 100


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
_BOUND = "|".join(f"(?P<{name}>{words})" for name, words in _BOUNDS.items())
_BEFORE_QUANTITY = re.compile(
    rf"(?<![\w.,/:#{MASK}])(?<![A-Za-z{MASK}]-)(?:(?:{_BOUND}) |(?P<tilde>~ ?))?"
    r"(?P<currency>US\$|[$€£¥]|(?:USD|EUR|GBP) )?\Z",
    re.IGNORECASE,
)
_NOT_AFTER_QUANTITY = re.compile(r"[.,:/]?\d|(?:st|nd|rd|th)\b|(?<=\d\d\d0)s\b", re.IGNORECASE)
"""The rest of a ratio, an ordinal or a decade."""
_UNIT = re.compile(rf"{UNIT_WORD}(?: ([a-z]+)\b)?")
_RATE = re.compile(r"(?: (?:per|a|an|each|every) |/)([a-z]+)\b")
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
    # Between digits these spaces group thousands, which `numbers` must see.
    text = re.sub(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d)", " ", masked(sentence))
    found: list[Figure] = []
    if any(map(str.isdigit, text)):
        for read in (_dates, _versions):
            text, more = read(text)
            found += more
    found += filter(None, (_quantity(number, text) for number in numbers(text)))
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
    return is_plural(word) or bool(unit_named(word).dimension)


def _versions(text: str) -> tuple[str, list[Figure]]:
    found = []
    for match in _VERSION.finditer(text):
        group = match.lastgroup or ""
        name = (match["name"] or "").lower()
        if name in _LABELS:
            text = _without(text, *match.span(group))
            continue
        measures = name and _measure(text, match.end())[0][:1] not in ("", "#")
        if name in _SENTENCE_OPENERS or name in CURRENCIES or measures:
            continue
        if name and "." not in match[group] and _counts(text, match):
            continue
        parts = tuple(map(int, match[group].split(".")))
        found.append(Figure(match[group], match.start(group), "version", parts=parts))
        text = _without(text, *match.span(group))
    return text, found


def _measure(text: str, at: int) -> tuple[str, float, int]:
    """The unit that starts at ``at``, its size and its end."""
    match = _UNIT.match(text, at)
    if not match or match[1].lower() in NOT_COUNTED:
        return "", 1, at
    unit = unit_named(match[1])
    if name := unit.dimension or CURRENCIES.get(match[1].lower().removesuffix("s")):
        return name, unit.sizes[0], match.end(1)
    if text[at].isalpha():  # as in 3pm and 4xx
        return "", 1, at
    # In "500 concurrent users" the second word is what is counted.
    second = match[2] and is_plural(match[2])
    noun = 2 if second and not match[1].endswith("s") else 1
    return f"#{stem(match[noun])}", 1, match.end(noun)


def _quantity(number: Number, text: str) -> Figure | None:
    before = _BEFORE_QUANTITY.search(text, max(number.start - 24, 0), number.start)
    if not before or not _may_be_quantity(number, text):
        return None
    previous = text[max(before.start() - 12, 0) : before.start()].lower().split()
    if previous and previous[-1] in _LABELS and not before["currency"]:
        return None
    has_plus = text.startswith("+", number.end)
    end = number.end + 1 if has_plus else number.end
    if before["currency"]:
        unit, size = CURRENCIES[before["currency"].lower().strip()], 1.0
    else:
        unit, size, end = _measure(text, end)
    is_small_word = number.form == "words" and number.value < 100
    if is_small_word and (not unit or (number.value == 1 and unit.startswith("#"))):
        return None
    if (rate := _RATE.match(text, end)) and (period := unit_named(rate[1])).dimension == "time":
        unit, size, end = f"{unit}/time", size / period.sizes[0], rate.end()
    # The sign is left out, since in prose it is as often a dash.
    value, step = abs(number.value) * size, _step(number.digits) * number.scale * size
    bound = "over" if has_plus else _bound(before)
    return Figure(text[before.start() : end], before.start(), unit, value, step, bound)


def _may_be_quantity(number: Number, text: str) -> bool:
    if number.form not in ("digits", "words") or _NOT_AFTER_QUANTITY.match(text, number.end):
        return False
    if number.letter and number.scale == 1:  # metres or minutes as likely as millions
        return False
    is_vague = text[number.start : number.end].lower().startswith(("a ", "zero", "v"))
    return not is_vague and bool(re.fullmatch(r"\d{0,18}(?:\.\d{1,9})?", number.digits))


def _step(digits: str) -> float:
    """What the last significant digit is worth."""
    whole, _, decimals = digits.partition(".")
    trailing_zeros = len(whole) - len(whole.rstrip("0") or "0")
    return 10.0 ** (-len(decimals) if decimals else trailing_zeros)


def _bound(match: re.Match[str]) -> str:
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
