"""A source as it is written, and the words for what looking in it can find."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sphinx_evidence.core.findings import Place

MIN_EXCERPT, MAX_EXCERPT = 40, 500
"""The limits that the map contract sets for an excerpt. `cite` aims for them too."""


NO_LONGER_THERE = "the quote is no longer in the source"


class Status(StrEnum):
    MATCHED = "matched"
    MOVED = "moved"
    """Found, but outside its locator."""
    CHANGED = "changed"
    """No longer there."""
    NOT_FOUND = "not-found"
    """The source was read, and the quote has never been in it."""
    UNREACHABLE = "unreachable"
    UNCHECKED = "unchecked"

    @property
    def is_found(self) -> bool:
        return self in (Status.MATCHED, Status.MOVED)

    @property
    def is_lost(self) -> bool:
        return self in (Status.CHANGED, Status.NOT_FOUND)


class Weakness(StrEnum):
    """Why a quote that is there cannot make a claim more than plausible."""

    COMMENT = "comment"
    REPEATED = "repeated"
    LOOKALIKE = "lookalike"
    NO_HEADING = "no-heading"
    ONE_WORD = "one-word"
    NEGATED = "negated"
    SPACING = "spacing"
    FIGURES = "figures"
    EXISTS = "exists"
    NO_RESULT = "no-result"
    RIVALS = "rivals"
    OTHER_UNIT = "other-unit"
    OLD_PIN = "old-pin"
    OVERWRITTEN = "overwritten"
    UNUSED = "unused"
    PHRASE = "phrase"

    @classmethod
    def unrecorded(cls) -> set[Weakness]:
        """Those that go when today's value, or today's pin, is written in the address."""
        return {cls.RIVALS, cls.OTHER_UNIT, cls.OLD_PIN}


@dataclass(frozen=True, slots=True)
class WrittenSource:
    """A source as a page or a map gives it, before its kind is known."""

    address: str
    """A URL, or a path from the folder of the citing file. With another ``option``, that option's value."""
    locator: str
    excerpt: str
    place: Place
    """Where the excerpt is written, or else the address. Its file is the citing file, as an absolute path."""
    locator_place: Place | None = None
    archive: str = ""
    """The address of an archived copy."""
    address_place: Place | None = None
    """Where the address starts, or the claim in running text that holds it."""
    option: str = "source"
    """The option that gave it, or ``mark`` in running text."""
    companion: str = ""
    """The value of the option that goes with ``option``, as `:in:` goes with `:absent:`."""
    editors_note: str = ""
    """What follows the excerpt in a map, in square brackets, and is no part of the quote."""


DiffPart = tuple[Literal["same", "removed", "added"], str]
"""A run of words: in both texts, only in the quote, or only in the source."""
