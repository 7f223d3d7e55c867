"""What is read from files: units, which are also the hosts of tags, and the tags on them."""

from __future__ import annotations

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sphinx_evidence.code.model import Unparsed as Unparsed
from sphinx_evidence.core.findings import Finding, Place


@dataclass(slots=True, eq=False)
class Tag:
    name: str
    """As written, without its ``@``."""
    target: str
    reason: str
    fingerprint: str
    place: Place
    end: tuple[int, int]
    """The line of the reason's last character, and the length of that line up to there."""
    joint: str
    """The text that, put at ``end``, opens a place for another tag in the same comment."""

    @property
    def excludes(self) -> bool:
        return self.name.startswith("evidenceExclude")

    @property
    def is_review(self) -> bool:
        return self.name.endswith("Review")

    @property
    def review_name(self) -> str:
        return "evidenceExcludeReview" if self.excludes else "evidenceReview"


@dataclass(slots=True, eq=False)
class Unit:
    """A heading, declaration, operation or claim. One object stands for it in every obligation."""

    source: TaggedFile
    kinds: tuple[str, ...]
    """More than one where a type and a value share a name."""
    title: str
    line: int
    parent: Unit | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)
    """The first and last line of each of its parts."""
    members: dict[str, Unit] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    withdrawal: str = ""
    """``@internal`` or the like, on this very declaration."""
    detail: Any = None
    """Whatever its reader needs later."""

    @property
    def place(self) -> Place:
        return Place(self.source.file, self.line)

    @property
    def withdrawn(self) -> str:
        unit: Unit | None = self
        while unit and not unit.withdrawal:
            unit = unit.parent
        return unit.withdrawal if unit else ""

    @property
    def fingerprint(self) -> str:
        known = self.source.fingerprints
        if self not in known:
            known[self] = digest(self.source.wording(self))
        return known[self]

    def lineage(self) -> Iterator[Unit]:
        """Itself, then its ancestors."""
        unit: Unit | None = self
        while unit:
            yield unit
            unit = unit.parent


def digest(words: Iterable[str]) -> str:
    """Twelve hex digits. Authors store these in their files: the recipe must never change."""
    text = json.dumps([unicodedata.normalize("NFC", word) for word in words], separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class TaggedFile:
    """One file, read as one type. Its text has ``\\n`` for every line ending."""

    type: ClassVar[str] = ""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.units: list[Unit] = []
        """In the order of the file."""
        self.findings: list[Finding] = []
        """About tags that no obligation could accept."""
        self.failure: Finding | None = None
        self.fingerprints: dict[Unit, str] = {}

    def add(self, kind: str, title: str, line: int, parent: Unit | None = None) -> Unit:
        unit = Unit(self, (kind,), title, line, parent)
        self.units.append(unit)
        return unit

    def wording(self, unit: Unit) -> Iterable[str]:
        """What a review of ``unit`` vouches for, as words that layout does not change."""
        raise NotImplementedError

    def earlier_fingerprint(self, unit: Unit) -> str:
        """What an earlier release gave, which reviews may still hold."""
        return unit.fingerprint

    def as_written(self, unit: Unit) -> Iterable[str]:
        """In TypeScript, each part of a declaration, less its documentation."""
        raise NotImplementedError

    def excerpt(self, unit: Unit) -> list[tuple[int, str]]:
        """The unit as written, with line numbers."""
        lines = self.text.split("\n")
        numbers = sorted({n for first, last in unit.spans for n in range(first, last + 1)})
        return [(n, lines[n - 1]) for n in numbers if n <= len(lines)]
