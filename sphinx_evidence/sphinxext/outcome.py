"""What a build leaves in the cache, so that the next one need not work out what cannot have changed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from sphinx.domains import IndexEntry

from sphinx_evidence.core.inputs import Inputs
from sphinx_evidence.core.rules import Severity

if TYPE_CHECKING:
    from sphinx_evidence.claims.model import Citation
    from sphinx_evidence.claims.page import Condition


class Message(NamedTuple):
    """A finding, as Sphinx logs it."""

    severity: Severity
    rule: str
    place: str
    text: str


class Outcome(NamedTuple):
    """All that a build needs from the analysis, unless it has a page of ours or an export to write."""

    messages: list[Message]
    digests: dict[str, str]
    """Of the view of each page that shows anything."""
    exports: dict[str, str]
    """The digest of each file, by its name."""
    objects: list[tuple[str, str, str, str, str, int]]
    claim_index: list[tuple[str, list[IndexEntry]]]
    has_graph: bool


class OutcomeInputs(NamedTuple):
    """What an outcome rests on, beside the cache's context and the pages."""

    files: Inputs
    conditions: dict[Condition, bool]
    external: dict[Citation, bool]
    can_draw: bool | None
    """None when there is no graph to draw."""
    checkout: list[object] | None
    """None when no page shows anything that git says."""
    names_authors: bool
