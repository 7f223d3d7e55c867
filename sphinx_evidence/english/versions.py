"""The versions that a sentence gives, and of what."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sphinx_evidence.english.amounts import amounts
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.values import directions_in

_VERSION = re.compile(
    r"(?P<sign>[<>!]=?|[≥≤])? ?(?<![\w.,/#-])v?(?P<numbers>\d{1,20}(?:\.\d{1,20})*)(?:\.[x*])*"
    r"(?P<suffix>(?:[-+.]?[A-Za-z]|[-+]\d)[\w+-]*(?:\.\w+)*)?(?!\w|[.,]\d)"
)
_FILLERS = re.compile(r"(?:[\s:@=^~(`]|\b(?:version|release|is|at|of|least|major)\b)*$", re.IGNORECASE)
_AFTER = re.compile(r"\+|,? (?:or|and) \w+| onwards")
_JOINS = re.compile(r",? (?:to|through|and|or) ?|, ?| ?– ?")
_YEAR_OR_WORD = re.compile(r"(?:19|20)\d\d(?!\.\d)|\d+[A-Za-z]+$")
"""Such as 2024, 3D or 2FA."""
_SPAN = re.compile(r"(?<![\w.-])(\d\d?(\.\d+)?)-(?=\d\d?(?(2)\.\d+)(?!\w|[.-]\w))")
"""Two versions of one form with a hyphen between them, which is no suffix."""
_ENDINGS = re.compile(r"(?<=\w\w)(?:lang|js|db|ql)$")
"""What a product has in one of its names only, as with Go and `golang`."""


class StatedVersion(NamedTuple):
    text: str
    release: tuple[int, ...]
    suffix: str
    direction: str
    """An operator such as `>=`, or nothing."""
    is_own: bool
    """It follows one of the names that were asked about."""
    is_of_another: bool
    """It follows what looks like the name of another product."""


def _key(name: str) -> str:
    return _ENDINGS.sub("", re.sub(r"[\W_]", "", name).lower())


def _endings(words: str) -> set[str]:
    """The last word, the last two and the last three, each as one name."""
    last = words.split()[-3:]
    return {_key("".join(last[start:])) for start in range(len(last))}


def mentions(sentence: str, names: Collection[str]) -> bool:
    """Whether the sentence has one of the names, however it is spaced or capitalised."""
    keys = set(map(_key, names)) - {""}
    return any(keys & _endings(sentence[: word.end()]) for word in re.finditer(r"\w+", sentence))


def stated_versions(sentence: str, span: tuple[int, int], names: Collection[str]) -> Iterator[StatedVersion]:
    """The figures in a part of the sentence, less those that count or measure something."""
    keys = set(map(_key, names)) - {""}
    measures = {amount.text.split()[0] for amount in amounts(sentence) if amount.unit.dimension}
    sentence, done, is_own = _SPAN.sub(r"\1–", sentence), 0, False
    for found in _VERSION.finditer(sentence):
        before, after = sentence[done : found.start()], sentence[found.end() :]
        done = found.end()
        lead = _FILLERS.sub("", before)
        word = "".join(lead.split()[-1:])
        # The second version of "3.9 to 3.13" is of the same product as the first.
        is_own = bool(keys & _endings(lead)) or (is_own and bool(_JOINS.fullmatch(before)))
        is_product = word[:1].isupper() and word[-1:].isalnum() and word.lower() not in STOP_WORDS
        text = found[0].removeprefix(found["sign"] or "").strip()
        noun = re.match(r" ([a-z]+)", after)
        is_count = text.isdecimal() and noun and noun[1] not in STOP_WORDS and not _AFTER.match(after)
        is_plain_figure = is_count or _YEAR_OR_WORD.match(text) or text in measures
        is_announced = is_own or is_product or "version" in before[len(lead) :].lower()
        if span[0] <= found.start("numbers") < span[1] and (is_announced or not is_plain_figure):
            direction = found["sign"] or _direction(before, after)
            release = tuple(map(int, found["numbers"].split(".")))
            direction = {"≥": ">=", "≤": "<="}.get(direction, direction)
            yield StatedVersion(
                text, release, found["suffix"] or "", direction, is_own, is_product and not is_own
            )


def _direction(before: str, after: str) -> str:
    """From the words next to a version. A program may well run "under Node 18"."""
    ending = _AFTER.match(after)
    near = " ".join(word for word in before.split()[-4:] if word != "under")
    said = directions_in(f"0{ending[0]}" if ending else "") or directions_in(near)
    return min(said, default="")
