"""What to suggest in a fix: the nearest known name, or the choices."""

from __future__ import annotations

from collections.abc import Collection, Iterable

CLOSE = 75
"""How alike two names must be, in per cent, where there are thousands to pick from."""


def nearest(name: str, known: Collection[str], least: int = 60) -> str | None:
    """The known name that ``name`` is probably a slip for, if any is ``least`` per cent alike."""
    from rapidfuzz import fuzz, process

    found = process.extractOne(
        name[:200], list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=least
    )
    return found[0] if found else None


def slip_for(name: str, known: Collection[str]) -> str | None:
    """The one known name from which a long ``name`` differs by one letter, or by a swap of two."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(name) < 8:
        return None
    found = process.extract(name, known, scorer=OSA.distance, score_cutoff=1, limit=2)
    return found[0][0] if len(found) == 1 and found[0][1] else None


def did_you_mean(name: str, known: Collection[str], least: int = 60) -> str | None:
    match = nearest(name, known, least)
    return f"did you mean `{match}`?" if match else None


def either(choices: Iterable[str]) -> str:
    *first, last = choices
    return f"{', '.join(first)} or {last}" if first else last
