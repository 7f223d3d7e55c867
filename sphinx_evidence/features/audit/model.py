"""A checkable statement, what was found about it, and the report that holds them all."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from sphinx_evidence.claims.model import Rating, fingerprint
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.english.references import Reference

RISKS = ("high", "medium", "low")


class Stance(StrEnum):
    """How a passage stands to a statement, from the most telling to the least."""

    CONTRADICTS = "contradicts"
    SUPPORTS = "supports"
    LEANS = "leans"
    """It fits the statement, but not surely enough to bear it out."""
    UNDECIDED = "undecided"
    UNREAD = "unread"
    """The source gave no passage."""


class Basis(StrEnum):
    """Why a statement has its rating."""

    UNKNOWN_REFERENCE = "unknown-reference"
    SOURCE_DISAGREES = "source-disagrees"
    STATEMENTS_DISAGREE = "statements-disagree"
    PASSAGE = "passage"
    SECONDARY = "secondary"
    CLOSE_PASSAGE = "close-passage"
    REFERENCE_EXISTS = "reference-exists"
    MODEL_OPINION = "model-opinion"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    NOTHING_FOUND = "nothing-found"
    NOT_LOOKED_FOR = "not-looked-for"

    @property
    def rating(self) -> Rating:
        return _RATINGS.get(self, Rating.UNVERIFIED)


_RATINGS = {
    Basis.UNKNOWN_REFERENCE: Rating.FABRICATION_RISK,
    Basis.SOURCE_DISAGREES: Rating.DISPUTED,
    Basis.STATEMENTS_DISAGREE: Rating.DISPUTED,
    Basis.PASSAGE: Rating.VERIFIED,
    **dict.fromkeys((Basis.SECONDARY, Basis.CLOSE_PASSAGE, Basis.MODEL_OPINION), Rating.PLAUSIBLE),
}


@dataclass(frozen=True, slots=True)
class Flag:
    """A pattern that a statement shows."""

    rule: str
    message: str
    advice: bool = False
    """The sign is weak, so it is shown only on request and never fails."""
    fix: str | None = None


@dataclass(frozen=True, slots=True)
class Evidence:
    """One source that was opened for a statement, with its best passage."""

    address: str
    """A web address, or a file's absolute path."""
    origin: str
    """``link``, ``registry``, ``project``, ``folder``, ``search`` or ``code``."""
    stance: Stance = Stance.UNREAD
    kind: str = "primary"
    title: str = ""
    published: str = ""
    locator: str = ""
    passage: str = ""
    judge: str = ""
    """The model that decided the stance. Without one, words and figures did."""
    note: str = ""


@dataclass(eq=False, slots=True)
class Statement:
    text: str
    place: Place
    category: str
    id: str = ""
    links: tuple[str, ...] = ()
    """The addresses that the sentence carries, its footnotes' included."""
    references: tuple[Reference, ...] = ()
    citation: str = ""
    """The whole entry of a bibliography, when the sentence is the part of one that has its reference."""
    risk: str = "low"
    flags: list[Flag] = field(default_factory=list)
    ignored: frozenset[str] = frozenset()
    rivals: list[Statement] = field(default_factory=list)
    """The statements that disagree with it."""
    evidence: list[Evidence] = field(default_factory=list)
    basis: Basis = Basis.NOT_LOOKED_FOR
    needs: tuple[str, ...] = ()
    """The signs that it needs a source, by which `--top` ranks it."""
    opinion: str = ""
    """What a language model says of it, with no passage."""

    @property
    def rating(self) -> Rating:
        return self.basis.rating

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.text)


@dataclass(frozen=True, slots=True)
class Layer:
    name: str
    ran: bool = False
    model: str = ""
    note: str = ""
    """What kept it from doing all its work."""


LAYERS = ("extract", "documents", "links", "registries", "search", "judge", "review")


@dataclass
class Report:
    date: str
    files: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    unfalsifiable: list[Statement] = field(default_factory=list)
    profiles: tuple[str, ...] = ()
    layers: dict[str, Layer] = field(default_factory=lambda: {n: Layer(n, n == "extract") for n in LAYERS})
    not_english: list[str] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    """About files and comments, and not about statements."""
    code_files: Collection[Path] = ()
    """Those whose docstrings were read. They are not stored."""

    def flagged(self) -> Iterator[tuple[Statement, Flag]]:
        return ((statement, flag) for statement in self.statements for flag in statement.flags)


Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Gives back the items, and may show how far they are. It is also told their number and what they are."""
