"""What to suggest in a fix: the nearest known name, or the choices."""

from __future__ import annotations

from collections.abc import Collection, Iterable


def nearest(name: str, known: Collection[str]) -> str | None:
    """The known name that ``name`` is probably a slip for, if any is close."""
    from rapidfuzz import fuzz, process

    found = process.extractOne(
        name[:200], list(known), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=60
    )
    return found[0] if found else None


def did_you_mean(name: str, known: Collection[str]) -> str | None:
    match = nearest(name, known)
    return f"did you mean `{match}`?" if match else None


def either(choices: Iterable[str]) -> str:
    *first, last = choices
    return f"{', '.join(first)} or {last}" if first else last
