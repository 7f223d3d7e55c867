"""Every number that a statement gives, with its unit, and whether a value or a quote has the same.

Here any number may be the one that is meant, as in "port 8080". ``figures`` picks out, from the same
numbers, those that the audit takes for a statistic.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from sphinx_evidence.english.folding import fold
from sphinx_evidence.english.numbers import Number, numbers
from sphinx_evidence.english.units import LETTERS, NO_UNIT, UNIT_WORD, Unit, per, unit_of

_UNIT = re.compile(UNIT_WORD)
_RATE = re.compile(r"(?:[ -]?[^\W\d_]++){0,3}?(?: (?:per|a|an|each|every) |/)([a-z]+)\b")
_LARGEST = 1e250
"""Past this, a number times a unit may not fit in a float."""
_NEED_A_UNIT = ("a", "an", "every", "per", "half a", "half an")


@dataclass(frozen=True, slots=True)
class Amount:
    text: str
    number: float | None
    """None where only its text can be compared, as for a version, a date or a time of day."""
    unit: Unit = NO_UNIT
    is_incidental: bool = False
    """A word such as "one", "an hour" or "v2", which may give a value and is often no figure."""
    start: int = 0
    alternatives: tuple[Amount, ...] = ()
    """What else it may mean, as `30m` and `0600` may. One with a unit counts only against its like."""


@lru_cache(maxsize=2**16)  # rating and advice each ask about every statement and quote
def amounts(sentence: str) -> tuple[Amount, ...]:
    """The numbers of a sentence in order, each with its unit."""
    text = fold(sentence)
    return tuple(_with_spans_joined(_amounts(text), text))


def _amounts(text: str) -> Iterator[Amount]:
    for number in numbers(text):
        written = text[number.start : number.end].lower()
        if number.form == "label":
            yield Amount(number.digits, None, NO_UNIT, written.startswith("v"), number.start)
            continue
        unit, end = _unit_at(text, number.end)
        if written in _NEED_A_UNIT and unit.dimension not in ("time", "size"):
            continue
        if not unit.dimension and text.endswith(("$", "€"), 0, number.start):
            unit = Unit("money")
        is_phrase = number.form == "phrase" and written != "twice"
        is_incidental = is_phrase or written == "one" or written.startswith("v")
        yield _with_alternatives(
            Amount(text[number.start : end], number.value, unit, is_incidental, number.start), number
        )


def _with_spans_joined(found: Iterable[Amount], text: str) -> list[Amount]:
    """Join the parts of "1 hour 30 minutes". "A quarter of an hour" is left out, since it is no hour."""
    joined: list[Amount] = []
    for amount in found:
        last, end = joined[-1] if joined else None, amount.start + len(amount.text)
        if amount.unit.dimension != "time" or amount.number is None:
            joined.append(amount)
        elif text.startswith(" and a half", end):
            joined.append(replace(amount, text=f"{amount.text} and a half", number=amount.number + 0.5))
        elif last and last.number is not None and _goes_on(last, amount, text):
            number = last.number * last.unit.sizes[0] / amount.unit.sizes[0] + amount.number
            joined[-1] = Amount(text[last.start : end], number, amount.unit, start=last.start)
        elif not (amount.is_incidental and re.search(r"(?:quarters?|thirds?) of $", text[: amount.start])):
            joined.append(amount)
    return joined


def _goes_on(first: Amount, second: Amount, text: str) -> bool:
    is_larger = first.unit.dimension == "time" and first.unit.sizes[0] > second.unit.sizes[0]
    return is_larger and text[first.start + len(first.text) : second.start] in (" ", " and ")


def _with_alternatives(amount: Amount, number: Number) -> Amount:
    if re.fullmatch("0[0-7]{2,}", number.digits) and number.value == int(number.digits):  # a file's mode
        return replace(amount, alternatives=(replace(amount, number=int(number.digits, 8)),))
    if not number.letter:
        return amount
    letter = LETTERS[number.letter]
    measured = [replace(amount, number=number.value / number.scale, unit=unit) for unit in letter.units]
    if number.scale > 1:
        return replace(amount, alternatives=tuple(measured))
    scaled = replace(amount, number=number.value * letter.scale)
    return replace(measured[0], alternatives=(*measured[1:], scaled))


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
    """Whether they are equal, in any of their meanings."""
    for ours, theirs in product((said, *said.alternatives), (known, *known.alternatives)):
        has_guessed_unit = (ours is not said and ours.unit.dimension) or (
            theirs is not known and theirs.unit.dimension
        )
        if has_guessed_unit and ours.unit.dimension != theirs.unit.dimension:
            continue
        if _is_equal(ours, theirs):
            return True
    return False


def _is_equal(said: Amount, known: Amount) -> bool:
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
    if max(abs(said.number), abs(known.number)) > _LARGEST:
        return False
    sizes = ((ours, theirs) for ours in said.unit.sizes for theirs in known.unit.sizes)
    return any(_agree(said.number * ours, known.number * theirs) for ours, theirs in sizes)


def _agree(said: float, known: float) -> bool:
    if isinstance(said, int) and isinstance(known, int):
        return said == known  # a float would round a long number
    return max(abs(said), abs(known)) <= _LARGEST and math.isclose(said, known, rel_tol=1e-9)


def has_figures(text: str) -> bool:
    return any(not amount.is_incidental for amount in amounts(text))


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
    if not stated or not has_figures(quote):
        return False
    return len(not_quoted(statement, quote)) == len(stated)


def has_rival_figures(statement: str, quote: str) -> bool:
    """Whether the quote has only other figures, and one of them measures the same kind of thing."""
    ours, theirs = (
        {a.unit.dimension for a in amounts(text) if not a.is_incidental} for text in (statement, quote)
    )
    return has_other_figures(statement, quote) and bool(ours & theirs)
