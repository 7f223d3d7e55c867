"""What a page says of itself as a decision record."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx_evidence.claims.decisions.references import Reference


@dataclass(frozen=True, slots=True)
class DecisionText:
    """What one page says about itself, before it is known to be a decision record."""

    title: str = ""
    status: str = ""
    """As written, without markup, date or successor."""
    retired_as: str = ""
    """``superseded``, ``deprecated`` or ``rejected``, however it was spelt."""
    was_accepted: bool = False
    """Its status means accepted, or is one that only an accepted record gets later."""
    date: date | None = None
    superseded_by: tuple[Reference, ...] = ()
    supersedes: tuple[Reference, ...] = ()
    revised_by: tuple[tuple[str, Reference], ...] = ()
    revises: tuple[tuple[str, Reference], ...] = ()
    """What leaves the older record live, each with its kind: ``amended`` or ``partly``."""
    labels: tuple[str, ...] = ()
    is_in_front_matter: bool = False
    """Its status or its date stands where Sphinx does not show it."""
    is_included: bool = False
    """The page is only a stub, and this is what the first file that it includes says."""
    has_usual_headings: bool = False
    has_context_and_decision: bool = False
