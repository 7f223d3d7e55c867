"""Numbers and strings as the languages of C's family write them, and the widths of their integers."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

from sphinx_evidence.code.definitions import Unknown

OVERFLOWS = "its value may overflow its type, or be rounded"


class Width(NamedTuple):
    bits: int
    is_unsigned: bool = False


class Sized(int):
    """An integer of a known type."""

    width: Width


def sized(number: int, width: Width) -> Sized:
    """Declines where the language would wrap around."""
    low = 0 if width.is_unsigned else -(2 ** (width.bits - 1))
    if not low <= number < low + 2**width.bits:
        raise Unknown(OVERFLOWS)
    result = Sized(number)
    result.width = width
    return result


def single(number: float) -> float:
    """A 32-bit float keeps six digits."""
    if float(f"{number:.6g}") != number or (number and not 1e-37 < abs(number) < 1e38):
        raise Unknown(OVERFLOWS)
    return float(number)


def finite(data: Any) -> Any:
    if isinstance(data, float) and not math.isfinite(data):
        raise Unknown(OVERFLOWS)
    return data


def read_number(written: str, *, octal: bool = True) -> tuple[int | float, str]:
    """With its suffix. ``octal`` says what a leading zero means."""
    written = re.sub("[_']", "", written.lower())
    pattern = r"([-+]?)(0x[\da-f]+|0b[01]+|0o[0-7]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([a-z]\w*)?"
    found = re.fullmatch(pattern, written) if len(written) < 400 else None
    if not found:
        raise Unknown(f"the number `{written[:40]}` is in a form that is not read")
    sign, digits, suffix = found[1], found[2], found[3] or ""
    if digits[:2] in ("0x", "0b", "0o"):
        return int(sign + digits, 0), suffix
    if not digits.isdigit() or suffix[:1] in ("f", "d"):
        return finite(float(sign + digits)), suffix
    return int(sign + digits, 8 if octal and re.fullmatch("0[0-7]+", digits) else 10), suffix


_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}


def unescape(written: str) -> str:
    """Only the escapes that mean the same in each language that has them."""

    def one(found: re.Match[str]) -> str:
        code = found[1]
        if code[0] in "ux" and len(code) > 1:
            return chr(int(code[1:].strip("{}"), 16))
        if code not in _ESCAPES and code not in "\\\"'`/$":
            raise Unknown(f"the escape `\\{code.strip()}` is not read")
        return _ESCAPES.get(code, code)

    pattern = r"\\(u\{[\da-fA-F]{1,5}\}|u[\da-fA-F]{4}|x[0-7][\da-fA-F](?![\da-fA-F])|0\d|.)"
    result = re.sub(pattern, one, written, flags=re.DOTALL)
    return result.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
