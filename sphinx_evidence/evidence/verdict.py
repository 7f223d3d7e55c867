"""The result of checking one piece of evidence. It holds only what may be published."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from sphinx_evidence.evidence.problems import CannotWorkOut, Problem
from sphinx_evidence.sources.model import DiffPart, Status


@dataclass(frozen=True, slots=True)
class Seen:
    """What a check found in code or data."""

    kind: str
    """The word for it in ``evidence.json``, such as ``value`` or ``pin``."""
    name: str
    file: str = ""
    """From the project's root."""
    first: int = 0
    last: int = 0
    snippet: str = ""
    """The declaration."""
    value: str = ""
    is_default: bool = False
    pin: str = ""
    printed: str = ""
    """For a claim with no words of its own, the words that the page shows."""

    @property
    def where(self) -> str:
        return f"{self.file}:{self.first}" if self.first else self.file

    @property
    def assignment(self) -> str:
        return f"{self.name} = {self.value}" if self.value else ""


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    problem: Problem | None = None
    seen: Seen | None = None
    summary: str = ""
    """For evidence that holds, what readers are told was found. Empty for a quote."""
    advice: str = ""
    """For weak evidence, the stronger form."""
    is_stale: bool = False
    """It was last matched longer ago than the settings allow."""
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
    lines: tuple[int, ...] = ()
    """In a local file, the first and last line of the quote or of the passage nearest to it."""

    @staticmethod
    def failed(problem: Problem, seen: Seen | None = None) -> Verdict:
        return Verdict(Status.CHANGED, problem, seen)

    @property
    def reason(self) -> str:
        """Why it is not simply matched."""
        return self.problem.message if self.problem else ""

    @property
    def is_undecided(self) -> bool:
        """It may hold or not. Readers must not be told that it has changed."""
        return isinstance(self.problem, CannotWorkOut)

    @property
    def gapped(self) -> bool:
        return bool(self.omitted)

    @property
    def found(self) -> bool:
        return self.status.is_found

    @property
    def lost(self) -> bool:
        return self.status.is_lost
