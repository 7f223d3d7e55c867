"""The one reader of numbers in prose: in digits or in words, with any scale."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.units import LETTERS, SCALES
from sphinx_evidence.english.words import word_set

NOT_COUNTED = STOP_WORDS | word_set("more less fewer other another out because after before since until")
"""After a number, such a word is not what it counts."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_PHRASES = {"once": 1, "twice": 2, "a single": 1, "half an": 0.5, "half a": 0.5}
_PHRASES |= dict.fromkeys(("a", "an", "every", "per"), 1)
_LARGE = "|".join(SCALES)
_BELOW_HUNDRED = rf"""(?:(?:{"|".join(_TENS)})(?:[ -](?:{"|".join(_SMALL[1:10])})\b)?|{"|".join(_SMALL)})\b"""
_NUMBER = re.compile(
    rf"""(?<![\w.])(?<![^\W\d]-)(?:
        v?(?P<label>\d+(?:\.\d+){{2,}}|\d{{4}}-\d\d-\d\d|\d\d?:\d\d(?::\d\d)?)
      | (?P<sign>(?<![^\s(=:\[])-|minus\ )?(?:(?P<based>0x[\da-f][\da-f_]*|0o[0-7][0-7_]*|0b[01][01_]*)
      | v?(?P<digits>(?:\d{{1,3}}(?:[,\u00a0\u202f\u2009]\d{{3}}(?!\d))+
            |\d{{1,3}}(?:\ 000)+(?!\d)|\d+(?:_\d+)*|(?=\.\d))
          (?:\.\d+)?(?:e[-+]?\d{{1,3}}(?!\w))?)
          (?:\ ?(?P<scale>{_LARGE})\b|(?P<letter>\ ?(?-i:[{"".join(LETTERS)}]))\b)?
      | (?P<words>(?:{_BELOW_HUNDRED}|a(?=\ (?:{_LARGE})\b))
          (?:[ -](?:{_LARGE})\b(?:(?:[ -]|(?<=hundred)\ and\ ){_BELOW_HUNDRED})?)*))
      | (?P<phrase>{"|".join(map(re.escape, _PHRASES))})\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_NEXT_WORDS = re.compile(r" ([^\W\d_]+)(?: ([a-z]+)\b)?")
_MAX_LENGTH = 100


class Number(NamedTuple):
    start: int
    end: int
    form: Literal["digits", "based", "words", "phrase", "label"]
    """A ``phrase`` is such as "twice" or "an". A ``label`` is a version, a date or a time of day."""
    digits: str
    """Without its sign, separators and scale. Of a label, its text without any "v"."""
    value: float = 0
    scale: int = 1
    """What its digits were multiplied by to give the value."""
    letter: str = ""
    """The one of ``LETTERS`` that ends it, whether or not that was taken for a scale."""


def numbers(text: str) -> Iterator[Number]:
    """All the numbers in a folded text, in order."""
    for found in _NUMBER.finditer(text):
        if len(found[0]) > _MAX_LENGTH:
            continue
        sign = -1 if found["sign"] else 1
        if found["label"]:
            yield Number(*found.span(), "label", found["label"])
        elif found["phrase"]:
            yield Number(*found.span(), "phrase", "", _PHRASES[found["phrase"].lower()])
        elif found["based"]:
            yield Number(
                *found.span(), "based", found["based"], sign * int(found["based"].replace("_", ""), 0)
            )
        elif found["words"]:
            value = _spelt(found["words"].lower())
            yield Number(*found.span(), "words", str(value), sign * value)
        else:
            yield _in_digits(found, sign)


def _in_digits(found: re.Match[str], sign: int) -> Number:
    digits = re.sub(r"[\s,_]", "", found["digits"])
    value = sign * (int(digits) if digits.isdecimal() else float(digits))
    scale, letter = SCALES.get((found["scale"] or "").lower(), 1), (found["letter"] or "").strip()
    if letter and _is_scale(found):
        scale = LETTERS[letter].scale
    elif letter != (found["letter"] or ""):  # it stands apart, as in "300 K", and is no part of the number
        return Number(found.start(), found.end("digits"), "digits", digits, value)
    return Number(*found.span(), "digits", digits, value * scale, scale, letter)


def _is_scale(found: re.Match[str]) -> bool:
    """Whether the letter multiplies the number, as in "2M", "$5m" and "2m requests", but not in "30m"."""
    text, is_joined = found.string, found["letter"] in LETTERS
    is_usual = LETTERS[found["letter"].strip()].is_usually_scale
    if (is_joined and is_usual) or text.endswith(tuple("$€£¥"), 0, found.start()):
        return True
    return (is_joined or is_usual) and _plural_follows(text, found.end())


def _plural_follows(text: str, at: int) -> bool:
    """As the next word, or after one that describes it."""
    following = _NEXT_WORDS.match(text, at)
    if not following or following[1] in NOT_COUNTED or following[1] in ("between", "across", "unless"):
        return False
    return any(word and is_plural(word) for word in following.groups())


def is_plural(word: str) -> bool:
    return word.islower() and word.endswith("s") and word not in NOT_COUNTED


def _spelt(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words):
        if word in ("dozen", "hundred"):
            group = max(group, 1) * SCALES[word]
        elif word in SCALES:
            total, group = total + max(group, 1) * SCALES[word], 0
        else:
            group += _WORDS.get(word, 0)
    return total + group
