"""What authors write: claims, and the other entries of a page. These records are cached between builds.

The numerous ones have no slots, with which they would take three times as long to unpickle.
"""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.sources.model import WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.maps.outline import Outline

RELATIONS = ("supports", "contradicts", "qualifies", "depends-on", "supersedes")
DISPLAYS = ("paragraph", "card")
FLAGS = ("superseded", "overdue", "at-risk")


class Rating(StrEnum):
    """From the highest to the lowest."""

    VERIFIED = "verified"
    PLAUSIBLE = "plausible"
    UNVERIFIED = "unverified"
    DISPUTED = "disputed"
    FABRICATION_RISK = "fabrication-risk"

    @property
    def height(self) -> int:
        return _HEIGHTS[self]


_HEIGHTS = {rating: -rank for rank, rating in enumerate(Rating)}


class Translation(IntEnum):
    """How a translation gives the figures of a claim, from the best to the worst."""

    AGREES = 0
    UNSURE = 1
    """A figure is in only one of the two, as when it is spelt out."""
    DIFFERS = 2


def fingerprint(text: str) -> str:
    """Eight hex digits for a wording. Authors store these in their pages: the recipe must never change."""
    wording = " ".join(unicodedata.normalize("NFC", text).split())
    return hashlib.sha256(wording.encode("utf-8", "replace")).hexdigest()[:8]


@dataclass(frozen=True)
class Link:
    relation: str
    """One of ``RELATIONS``, or ``evidence``."""
    target: str
    pin: str
    place: Place


@dataclass(frozen=True)
class Acceptance:
    target: str
    pin: str
    reason: str
    place: Place
    written: str = ""
    """The option's whole value."""


@dataclass(frozen=True)
class ClaimSource:
    evidence: Evidence
    title: str = ""
    publisher: str = ""
    kind: str = "primary"
    stake: str = ""
    published: str = ""
    accessed: str = ""

    @property
    def written(self) -> WrittenSource:
        return self.evidence.written


@dataclass(frozen=True)
class Claim:
    statement: str
    """As plain text, before translation."""
    place: Place
    id: str | None = None
    category: str = ""
    owner: str = ""
    kind: str = "primary"
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    rating: Rating | None = None
    review_by: date | None = None
    sources: tuple[ClaimSource, ...] = ()
    links: tuple[Link, ...] = ()
    acceptances: tuple[Acceptance, ...] = ()
    written: str = ""
    """The statement with its markup."""
    body: str = ""
    """A digest of the body as written, by which ``diff`` tells that it changed."""
    marked: tuple[int, int] | None = None
    """For a claim in running text, the part of its statement that is marked."""
    prints: bool = False
    """It has no words of its own, and shows today's value in their place."""
    last_line: int = 0
    """Of its directive, or of marked words that are a quote."""
    option_places: Mapping[str, Place] = field(default_factory=dict, compare=False)
    """Where the value of its first option starts, and those of the options that ``review`` edits."""
    display: str = ""
    """One of ``DISPLAYS``, or empty for the project's setting."""

    @property
    def as_statement(self) -> Statement:
        evidence = tuple(source.evidence for source in self.sources)
        return Statement(self.statement, self.marked, self.written, self.prints, evidence)

    @property
    def checked_words(self) -> str:
        return self.statement[slice(*self.marked)] if self.marked else self.statement


@dataclass(frozen=True)
class ClaimEntry:
    claim: Claim
    shown: str
    """The statement as the page shows it, which may be a translation."""
    written: str = ""
    """The statement with its markup. Empty when the claim has no directive, and another view shows it."""
    translation: Translation = Translation.AGREES
    marked: tuple[int, int] | None = None
    """The marked part of ``shown``, which may have the same words elsewhere too."""


@dataclass(frozen=True, slots=True)
class MapEntry:
    name: str
    place: Place
    show: tuple[str, ...]
    file: str | None = None
    """The map's absolute path. The record holds nothing of its content."""
    inline: str = ""
    origin: Place | None = None
    """Where an inline body starts."""
    outline: Outline | None = None
    last_line: int = 0
    acceptances: tuple[Acceptance, ...] = ()
    option_places: Mapping[str, Place] = field(default_factory=dict)
    translations: Mapping[str, str] = field(default_factory=dict)
    """Of an outline's question, labels, texts and notes."""


@dataclass(frozen=True)
class Citation:
    """A role that names a claim, a map node or (with ``is_map``) a map."""

    target: str
    pin: str
    place: Place
    is_map: bool = False


@dataclass(frozen=True, slots=True)
class ViewEntry:
    """A directive that shows the project's data: a table, graph, log, summary or trail."""

    directive: str
    place: Place
    targets: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    ratings: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    depth: int = 2

    @property
    def is_filtered(self) -> bool:
        return bool(self.pages or self.tags or self.ratings or self.categories or self.flags)


@dataclass(frozen=True, slots=True)
class FeatureEntry:
    """The base of the records that the directives of other subjects leave."""

    place: Place


Entry = ClaimEntry | MapEntry | Citation | ViewEntry | FeatureEntry
