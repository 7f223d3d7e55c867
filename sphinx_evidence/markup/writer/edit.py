"""A change to a text, and the refusal to make one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from sphinx_evidence.core.errors import EvidenceError


class Refused(EvidenceError):
    """An edit cannot be made safely. The message says why, as a lower-case phrase."""


class Splice(NamedTuple):
    """Replace ``text[start:end]``."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """A splice, with what it is meant to do to the reading of the document."""

    splice: Splice
    was: str
    means: str | None
    """None for new blocks: the edit may add anything in one place, and change nothing."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text after all the splices, whose offsets are those of the original."""
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if start < done:
            raise Refused("another edit changes the same words")
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]
