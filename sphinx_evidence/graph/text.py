"""Measuring and wrapping labels without a font, so that a layout is the same on every machine.

Widths are those of Arial and Helvetica, rounded up; other scripts get a generous guess.
"""

from __future__ import annotations

import unicodedata

_EMS = {
    char: width
    for chars, width in (
        ("ijl'|", 0.25),
        (" .,:;!/\\[]ftI", 0.29),
        ('r()-`"{}*', 0.38),
        ("cksvxyzJ", 0.51),
        ("FTZ+<=>~", 0.62),
        ("ABEKPSVXY&", 0.68),
        ("CDHNRUw", 0.73),
        ("GOQ", 0.79),
        ("Mm%", 0.89),
        ("W@…—", 1.02),
    )
    for char in chars
}


def _ems(char: str) -> float:
    base = unicodedata.normalize("NFD", char)[0]
    if base in _EMS:
        return _EMS[base]
    if base.isascii():
        return 0.57
    category = unicodedata.category(char)
    if category in ("Mn", "Cf"):
        return 0
    if category == "So":  # emoji are drawn wider than the type size
        return 1.3
    if unicodedata.east_asian_width(char) in "WF":
        return 1.02
    return 0.9 if char.isupper() else 0.72


def measure(text: str, size: float) -> float:
    return size * sum(map(_ems, text))


def wrap(text: str, size: float, width: float, most: int) -> tuple[str, ...]:
    """Lines no wider than ``width``; past ``most`` lines the rest becomes an ellipsis."""
    lines = [""]
    for word in text.split():
        joined = f"{lines[-1]} {word}".lstrip()
        if measure(joined[:200], size) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for char in word:
            if lines[-1] and measure(lines[-1] + char, size) > width:
                lines += _break_word(lines.pop())
            lines[-1] += char
            if len(lines) > most:
                return (*lines[: most - 1], lines[most - 1][:-2] + "…")
    return tuple(lines)


def _break_word(start: str) -> list[str]:
    """Break the start of an overlong word after its last hyphen or slash, if it has one late enough."""
    at = max(start.rfind(mark) for mark in "-/_.") + 1
    return [start[:at], start[at:]] if at > len(start) / 2 else [start, ""]
