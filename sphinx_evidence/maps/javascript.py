"""JavaScript's view of JSON values.

The map format was defined by a JavaScript program, so what counts as empty, equal, long or white space
follows that language. Receipts and findings would differ otherwise.
"""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from typing import Any

SPACE = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
SURROGATE = re.compile("[\ud800-\udfff]")


def trim(text: str) -> str:
    return text.strip(SPACE)


def utf16(text: str) -> bytes:
    """Big-endian, so that the bytes sort as JavaScript sorts strings."""
    return text.encode("utf-16-be", "surrogatepass")


def length(text: str) -> int:
    """The length in UTF-16 units: an emoji counts twice."""
    return len(text) if text.isascii() else len(utf16(text)) // 2


def join_surrogates(text: str) -> str:
    """Make each surrogate pair the one character that JavaScript takes it for."""
    return text if text.isascii() else utf16(text).decode("utf-16-be", "surrogatepass")


def truthy(value: Any) -> bool:
    """As in Python, except that an empty array or object is true."""
    return bool(value) or isinstance(value, list | dict)


def identity(value: Any) -> Hashable:
    """A key that is equal for two values when ``===`` holds: no two containers, and never 1 and true."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        return object()
    return ("boolean", value) if isinstance(value, bool) else double(value)


def double(value: float) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def to_string(value: Any) -> str:
    """``String(value)``."""
    if isinstance(value, str):
        return value
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return ",".join(["" if item is None else to_string(item) for item in value])
    return "[object Object]" if isinstance(value, dict) else number_text(double(value))


def number_text(value: float) -> str:
    """The shortest digits that give ``value``, laid out as ECMA-262's Number::toString does."""
    if value == 0:
        return "0"
    if value < 0:
        return "-" + number_text(-value)
    if value == math.inf:
        return "Infinity"
    mantissa, _, exponent = repr(value).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or 0)  # the value is 0.DIGITS times 10**point
    digits = digits.rstrip("0")
    if len(digits) <= point <= 21:
        return digits.ljust(point, "0")
    if 0 < point <= 21:
        return f"{digits[:point]}.{digits[point:]}"
    if -6 < point <= 0:
        return f"0.{'0' * -point}{digits}"
    return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+d}"
