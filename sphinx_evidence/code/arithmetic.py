"""Arithmetic on constants, within bounds: no expression may take long or fill the memory."""

from __future__ import annotations

import operator
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from sphinx_evidence.code.definitions import AT_RUN_TIME, Unknown

MAX_BITS = 4096
MAX_LENGTH = 100_000
"""Of a string or a list."""

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "|": operator.or_,
    "&": operator.and_,
    "^": operator.xor,
}
_SIZED = (str, bytes, list, tuple)
TOO_LARGE = "its value is too large to work out"


def calculate(left: Any, sign: str, right: Any) -> Any:
    """With Python's meaning of each sign."""
    if sign not in _OPERATORS or (sign == "%" and not isinstance(left, int | float | timedelta)):
        raise Unknown(AT_RUN_TIME)
    if _would_be_huge(left, sign, right):
        raise Unknown(TOO_LARGE)
    try:
        result = _OPERATORS[sign](left, right)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Unknown(f"its value cannot be worked out: {error}") from None
    if isinstance(result, complex):
        raise Unknown("its value is not a real number")
    return bounded(result)


def bounded(data: Any) -> Any:
    if isinstance(data, int) and data.bit_length() > MAX_BITS:
        raise Unknown(TOO_LARGE)
    if isinstance(data, _SIZED) and len(data) > MAX_LENGTH:
        raise Unknown(TOO_LARGE)
    return data


def _would_be_huge(left: Any, sign: str, right: Any) -> bool:
    """For the operators that could take long to find that out."""
    if isinstance(left, int) and isinstance(right, int) and sign in ("**", "<<"):
        bits = right if sign == "<<" else (abs(left).bit_length() - 1) * right
        return bits > MAX_BITS
    for sized, count in ((left, right), (right, left)):
        if sign == "*" and isinstance(sized, _SIZED) and isinstance(count, int):
            return len(sized) * count > MAX_LENGTH
    return False


def check_size(data: Any) -> None:
    """Lists that hold each other twice over are small in memory, and endless to print."""
    pending, seen = [data], 0
    while pending:
        item = pending.pop()
        seen += 1 + len(item) // 100 if isinstance(item, str | bytes) else 1
        if seen + len(pending) > MAX_LENGTH:
            raise Unknown(TOO_LARGE)
        if isinstance(item, dict):
            pending += (*item, *item.values())
        elif isinstance(item, list | tuple | set | frozenset):
            pending += item
