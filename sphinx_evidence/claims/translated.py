"""Whether a translation gives the figures of its original, however its language writes numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from sphinx_evidence.claims.model import Translation
from sphinx_evidence.core.dates import MONTH, month_number
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.english.amounts import amounts

_SIGNS = {"十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8, "兆": 12}
_SIGNS |= {"백": 2, "천": 3, "만": 4, "억": 8}
"""The power of ten that each stands for."""
_SCALE_WORDS = {
    3: r"k|thousand|tausend|tsd|mille|mila?|duizend|tusen|tys\w*|тыс\w*",
    5: r"lakhs?|लाख",
    6: r"mill?[ij]o\w+|mill[oó]n\w*|milh[ãõ]\w+|mio|mln|млн|миллион\w*",
    7: r"crores?|करोड़",
    9: r"billion|mill?[ij]ard\w*|mrd|mld|млрд|миллиард\w*",
}
_SCALES = [(re.compile(rf"\s?(?:{words})\b", re.I), power) for power, words in _SCALE_WORDS.items()]
_DIGITS = r"(?:\d{1,3}(?:[ \u00a0\u202f\u2009'’_٬]\d{3}(?!\d))+|\d+)(?:[.,٫．]\d+)*"
_NUMBER = re.compile(
    rf"(?P<minus>(?<![^\s(=:\[])[-−])?(?P<body>(?:{_DIGITS}[{''.join(_SIGNS)}]+)+(?:{_DIGITS})?|{_DIGITS})"
)
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{4}")
_VERSION = re.compile(r"\d+\.\d*[1-9]0")
_NAMES_VERSION = re.compile(r"(?:\b(?:[A-Z]\w*|version|release) |\bv)$")
"""After a name, as in "Python 3.10", the last 0 counts."""
_LONGEST = 60


class Figure(NamedTuple):
    start: int
    end: int
    value: Decimal | None
    """None for a version."""
    groups: tuple[str, ...] = ()
    """Its runs of digits, in ASCII, whatever stands between them."""
    power: int = 0
    """Of the word that follows it, such as "million"."""
    is_negative: bool = False

    def equals(self, other: Figure) -> bool:
        if self.value is not None and self.value == other.value:
            return True
        return bool(self.groups) and self[3:] == other[3:]


def figures(text: str, *, is_original: bool = False) -> list[Figure]:
    """An original is read as English, as its check reads it: there `1.000` is one, and "three" a figure."""
    found = [figure for number in _NUMBER.finditer(text) for figure in _read(number, is_original)]
    for amount in amounts(text) if is_original else ():
        if amount.number is not None and not amount.is_incidental and not re.search(r"\d", amount.text):
            found.append(Figure(amount.start, amount.start + len(amount.text), Decimal(str(amount.number))))
    return found


def compare(words: str, original: str, translation: str, code: Iterable[str] = ()) -> Translation:
    """How ``translation`` gives the figures of ``words``, which are ``original`` or a part of it.

    ``code`` holds what ``words`` have in code font, which no translation changes.
    """
    own, given = figures(words, is_original=True), figures(translation)
    written = figures(original, is_original=True)
    lacking, added = [], list(given)
    for figure in written:
        if twin := next(filter(figure.equals, added), None):
            added.remove(twin)
        else:
            lacking.append(figure)
    # The same digits may be followed by a word for "million" that we do not know.
    unscaled = {figure.groups for figure in lacking if figure.power}
    implied = _implied(original)
    added = [it for it in added if it.value not in implied and (it.power or it.groups not in unscaled)]
    if added and any(figure.equals(other) for figure in own for other in lacking):
        return Translation.DIFFERS
    is_found = all(any(map(figure.equals, given)) for figure in own)
    is_found = is_found and all(text in translation or figures(text) for text in code)
    says_more = words == original and any(not any(map(figure.equals, written)) for figure in added)
    return Translation.AGREES if is_found and not says_more else Translation.UNSURE


def differs(original: str, translation: str, place: Place) -> Finding:
    message = f"the translation says “{translation}”, but the original says “{original}”"
    return finding("value-changed", place, message, fix="Correct the translation.")


def _implied(original: str) -> set[Decimal]:
    """What another language may put in digits: the 1 of "a minute", or the 3 of "March"."""
    incidental = (amount.number for amount in amounts(original) if amount.is_incidental)
    months = (
        month_number(found["month"]) for found in re.finditer(rf"\b(?=[A-Z])(?i:{MONTH})(?!\w)", original)
    )
    return {Decimal(str(number)) for number in (*incidental, *months) if number is not None}


def _read(number: re.Match[str], is_original: bool) -> Iterator[Figure]:
    body = "".join(str(unicodedata.decimal(char, char)) for char in number["body"][:_LONGEST])
    if _DATE.fullmatch(body):
        yield from (Figure(*number.span(), Decimal(part)) for part in body.split("."))
        return
    value, groups, end, power = _value(body, is_original), re.findall(r"\d+", body), number.end(), 0
    if is_original and _VERSION.fullmatch(body) and _NAMES_VERSION.search(number.string, 0, number.start()):
        value = None
    if any(sign in body for sign in _SIGNS):
        value, groups = _counted(body), []
    for pattern, its_power in _SCALES:
        if value is not None and (word := pattern.match(number.string, number.end())):
            value, end, power = value * 10**its_power, word.end(), its_power
            break
    is_negative = bool(number["minus"])
    yield Figure(
        number.start(), end, -value if value and is_negative else value, tuple(groups), power, is_negative
    )


def _value(digits: str, is_original: bool) -> Decimal | None:
    digits = re.sub(r"[^\d.,]", "", digits.replace("٫", ",").replace("．", "."))
    separators = "," if is_original else ".,"
    grouped = re.fullmatch(
        rf"(?P<whole>[1-9]\d{{0,2}}(?P<mark>[{separators}])(?:\d{{2,3}}(?P=mark))*\d{{3}})"
        r"(?:(?!(?P=mark))[.,](?P<part>\d+))?",
        digits,
    )
    if grouped:
        return Decimal(f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['part'] or 0}")
    return Decimal(digits.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", digits) else None


def _counted(body: str) -> Decimal:
    """As in 1万2千500. A sign for ten thousand or more multiplies all since the last such sign."""
    total = section = last = Decimal(0)
    for piece in re.findall(rf"{_DIGITS}|\D", body):
        power = _SIGNS.get(piece)
        if power is None:
            last = _value(piece, is_original=False) or Decimal(0)
        elif power < 4:
            section, last = section + last * 10**power, Decimal(0)
        else:
            total, section, last = total + (section + last) * 10**power, Decimal(0), Decimal(0)
    return total + section + last
