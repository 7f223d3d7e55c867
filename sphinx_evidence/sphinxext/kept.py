"""What a build leaves in the cache, so that the next one works out only what an edit can have changed."""

from __future__ import annotations

from typing import NamedTuple

from sphinx_evidence.core.inputs import Answers
from sphinx_evidence.core.rules import Severity


class Message(NamedTuple):
    """A finding as Sphinx logs it. Messages sort as findings do."""

    file: str
    line: int
    column: int
    rule: str
    message: str
    severity: Severity
    text: str


class Footprint(NamedTuple):
    """The names by which a page is connected to others. A file in which claims stand is a name too."""

    gives: dict[str, str]
    """Each with the id that it stands for, if a link can name it in this build."""
    ties: tuple[str, ...]
    """Those that can change the rating or the risks of a claim here, or be changed by it."""
    needs: tuple[str, ...]
    """Those of ``:depends-on:``, which are ties only while their page is troubled."""
    links: tuple[str, ...]
    """All that its claims link to. Both ends of a link show it."""
    cites: tuple[str, ...]
    """Those that it shows without their knowing."""
    is_troubled: bool
    """Something on it has fallen or is at risk."""


class Watch(NamedTuple):
    """What a view takes from other pages."""

    aspect: str
    """The field of their ``Facts`` that changes when the view may."""
    globs: tuple[str, ...] = ()
    """Every page, if there is none."""


class Facts(NamedTuple):
    """What the analysis found out about one page, and from what."""

    record: str
    """A digest of the page as it was read."""
    inputs: Answers
    is_volatile: bool
    """It also rests on what is not among its inputs, so it counts as changed in every build."""
    is_needed_by_all: bool
    """No analysis is right without it, as when its trail puts links on other pages."""
    footprint: Footprint
    watches: tuple[Watch, ...]
    messages: list[Message]
    findings: bytes
    """What the messages were made from, pickled. Only ``check`` wants them, so a build leaves this empty."""
    # The rest are digests.
    standing: str
    """Its place in the decision log, which other records can change."""
    trails: str
    """What it does to the pages that its trails tell of."""
    wording: str
    """Its entries, without their positions."""
    detail: str
    """All that any other page can show of it."""
    tally: str
    """All that a count can show of it."""
    outline: str
    """The names and conditions that decide what a trail may tell."""
    private: str
    """What only its own view and rows rest on."""


class Listing(NamedTuple):
    """A page's part of the inventory, the search and the claim index."""

    named: list[tuple[str, str, str, int]]
    """Each name, with its kind, anchor and rank in a search."""
    claims: list[tuple[str, str, str, bool]]
    """Each claim's id, anchor and words, and whether it is live."""


class Shown(NamedTuple):
    """What readers get of one page."""

    key: str
    """Covers the facts of all the pages that it shows anything of. Empty if it must always be made."""
    digest: str
    """Of its view; empty when it shows nothing."""
    view: str
    rows: str
    """This and ``view`` are the names of parts in the cache."""
    listing: bytes
    """A pickled ``Listing``, which is wanted only for a moment."""
    counts: dict[str, int]
    """For the badge, and the last line of ``check``."""
    has_graph: bool


class Muted(NamedTuple):
    """A retired decision record, which raises no warnings."""

    page: str
    file: str
    status: str


class Outcome(NamedTuple):
    facts: dict[str, Facts]
    shown: dict[str, Shown]
    """In the order of the exports: live pages first."""
    decisions: list[str]
    """The pages of the decision log, in its order."""
    muted: list[Muted]
    inputs: Answers
    messages: list[Message]
    findings: bytes
    """This, ``messages`` and ``inputs`` are those of no one page."""
    has_features: bool
    is_tangled: bool
    """An id is unknown or repeated, or links loop. What is said of that rests on every page."""
    badge: bytes

    def all_messages(self) -> list[Message]:
        return sorted({*self.messages, *(item for facts in self.facts.values() for item in facts.messages)})
