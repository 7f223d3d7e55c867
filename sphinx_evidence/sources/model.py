"""A quote, and what is known about whether its source holds it."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Literal

from sphinx_evidence.code.definitions import Value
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


@dataclass(frozen=True, slots=True)
class Quote:
    """Words that a page or map says are in a source."""

    address: str
    """A URL, or a path from the folder of the citing file."""
    locator: str
    excerpt: str
    place: Place
    """Where the excerpt is written, with an absolute path: the citing file."""
    locator_place: Place | None = None
    """Where the locator's value starts, for ``verify --fix``."""
    archive: str = ""
    """The address of an archived copy."""
    address_place: Place | None = None
    """At or just before the address, for ``--fix``."""
    form: str = ""
    """``absence`` or ``test``, for evidence that an address alone does not describe."""


@dataclass(frozen=True, slots=True)
class CodeFact:
    """What a check found in code or data."""

    kind: str
    """``value``, ``pin``, ``name``, ``quote``, ``test`` or ``absence``."""
    name: str
    file: str = ""
    """From the project's root."""
    first: int = 0
    last: int = 0
    snippet: str = ""
    """The declaration, if it may be published."""
    value: Value | None = field(default=None, compare=False)
    shown: str = ""
    """The value as text, if it may be published. Of an absence, the files searched; of a test, its date."""
    pin: str = ""
    rule: str = ""
    """The one that reports this check, if any does. Its message is the check's reason."""

    is_private: bool = False
    """It rests on a file that git ignores."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.first}" if self.first else self.file

    @property
    def assignment(self) -> str:
        """The name with its value, if that may be published."""
        return f"{self.name} = {self.shown}" if self.value and self.shown else ""

    @property
    def now(self) -> str:
        if self.is_private:
            return f"`{self.name}` has a value that is not shown, since git ignores its file ({self.where})"
        if not self.shown:
            return f"`{self.name}` is a table or a list ({self.where})"
        value = self.shown if len(self.shown) <= 80 else f"{self.shown[:79]}…"
        verb = "defaults to" if self.value and self.value.is_default else "is"
        return f"`{self.name}` {verb} {value} ({self.where})"


DiffPart = tuple[Literal["same", "removed", "added"], str]
"""A run of words: in both texts, only in the quote, or only in the source."""


@dataclass(frozen=True, slots=True)
class Check:
    """The result of looking for one quote."""

    status: Status
    reason: str = ""
    """Why it is not simply matched, as a lower-case phrase with no absolute path in it."""
    local: bool = False
    """The source is a file in the project, read just now. Otherwise the result is the lock's."""
    checked: date | None = None
    """When the source was last read."""
    last_matched: date | None = None
    locator_checked: bool = False
    """False when there is no locator, or it is not one that a machine can check in this source."""
    suggested_locator: str = ""
    """For a moved quote, the locator that would be right."""
    only_line_shifted: bool = False
    """A moved quote that occurs once in its file and has only changed its line number."""
    omitted: tuple[str, ...] = ()
    """The source's words that each gap in the quote leaves out."""
    diff: tuple[DiffPart, ...] = ()
    """For a quote that is not there, the nearest passage against it."""
    archived: bool = False
    """The result comes from the archived copy."""
    unreachable_since: date | None = None
    """The last try failed, for ``reason``; the other fields are the last result before that."""
    link: str = ""
    """An http(s) address that opens the source at the quote; empty for a local file."""
    suggested_fragment: str = ""
    """For a quote that has left the ``#fragment`` of its address, the right one, without the ``#``."""
    weakness: str = ""
    """One of ``Weakness``, or a kind that a later release put in the lock."""
    maybe_twin: bool = False
    """For a moved quote: what was found may be another place with the same words."""
    fix: str = ""
    """What to do about it. A source that was not read has one when it can never be, as it is named."""
    lines: tuple[int, ...] = ()
    """In a local file, the first and last line of the quote or of the passage nearest to it."""
    code: CodeFact | None = None

    @property
    def gapped(self) -> bool:
        return bool(self.omitted)

    @property
    def found(self) -> bool:
        return self.status in (Status.MATCHED, Status.MOVED)

    @property
    def lost(self) -> bool:
        return self.status in (Status.CHANGED, Status.NOT_FOUND)


class Unreadable(Exception):
    """A source gave no text to search. The message says why, as a lower-case phrase."""


class Gone(Unreadable):
    """The source is not there, as opposed to there but out of reach."""
