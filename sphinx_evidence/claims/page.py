"""A page as it was read. It stands apart from its entries, which a page with none of ours need not load."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.core.findings import Finding, Place

if TYPE_CHECKING:
    from sphinx_evidence.claims.model import Entry

Condition = tuple[str, str]
"""A directive that can leave content out (``only`` or ``ifconfig``), and its expression."""


@dataclass(frozen=True)
class Section:
    title: str
    ids: tuple[str, ...]
    """The anchors that the published section has, its labels' included."""
    place: Place
    """Of its title; in rST, of the line under it."""


@dataclass
class Page:
    name: str
    file: str
    title: str = ""
    entries: dict[int, Entry] = field(default_factory=dict)
    """In page order, by the serial number that the entry's placeholder carries."""
    conditions: dict[int, tuple[Condition, ...]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    decision: DecisionText | None = None
    sections: list[Section] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    """The files that it includes."""
    whole: bool = True
    """False when a file that it names is defective, and may be hiding quotes."""

    @property
    def has_front_matter_status(self) -> bool:
        return self.decision is not None and self.decision.is_in_front_matter
