"""What a build leaves in the cache, so that the next one works out only what an edit can have changed."""

from __future__ import annotations

from typing import NamedTuple

from sphinx_evidence.core.rules import Severity
from sphinx_evidence.core.snapshot import States


class Message(NamedTuple):
    """A finding as Sphinx logs it. Messages sort as findings do."""

    file: str
    line: int
    column: int
    rule: str
    message: str
    severity: Severity
    text: str


class PageNames(NamedTuple):
    """The names by which a page is connected to others. A file in which claims stand is a name too."""

    defined: dict[str, str]
    """Each name that the page defines, with the id that it stands for if a link can name it in this build."""
    coupled: tuple[str, ...]
    """Names elsewhere that can change the rating or the risks of a claim here, or be changed by it."""
    depended_on: tuple[str, ...]
    """The targets of ``:depends-on:``, which are coupled only while their page is troubled."""
    stood_for: tuple[str, ...]
    """The claims that nodes of its maps are. Those depend on the reasons that the maps give for them."""
    linked: tuple[str, ...]
    """The targets of all its links. Both ends of a link show it."""
    cited: tuple[str, ...]
    """Ids cited or shown here, with no back-link."""
    is_troubled: bool
    """Something on it has fallen or is at risk."""


class Watch(NamedTuple):
    """What a table, a graph or a trail takes from other pages."""

    digest: str
    """The field of their ``PageState`` that changes when the view may."""
    globs: tuple[str, ...] = ()
    """Every page, if there is none."""


class PageState(NamedTuple):
    """What the analysis found out about one page, and from what."""

    record_digest: str
    """Of the page as it was read."""
    dependencies: States
    is_always_changed: bool
    """It also rests on something that is not among its dependencies."""
    is_needed_by_all: bool
    """No analysis is right without it, as when its trail puts links on other pages."""
    names: PageNames
    watches: tuple[Watch, ...]
    messages: list[Message]
    findings: bytes
    """What the messages were made from, pickled. Only ``check`` wants them, so a build leaves this empty."""
    standing_digest: str
    """Of its place in the decision log, which other records can change."""
    trails_digest: str
    """Of its trails that tell of other pages, and so put links there."""
    wording_digest: str
    """Of its entries, without their positions."""
    detail_digest: str
    """Of all that any other page can show of it."""
    counts_digest: str
    """Of all that a summary's counts can show of it."""
    names_digest: str
    """Of the names and conditions that decide what a trail may tell."""
    own_digest: str
    """Of what only its own view and rows rest on."""
    cited: tuple[str, ...]
    """The real paths of the files that its sources name."""
    uncommitted: tuple[str, ...]
    """Its own files and its evidence that differ from the commit, from the root."""
    reports: tuple[str, ...]
    """The test reports that its checks have read, from the root."""


class Listing(NamedTuple):
    """A page's part of the inventory, the search and the claim index."""

    named: list[tuple[str, str, str, int]]
    """Each name, with its kind, anchor and rank in a search."""
    claims: list[tuple[str, str, str, bool]]
    """Each claim's id, anchor and words, and whether it is live."""


class Shown(NamedTuple):
    """What readers get of one page."""

    key: str
    """Covers the states of all the pages that it shows anything of. Empty if it must always be made."""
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
    pages: dict[str, PageState]
    shown: dict[str, Shown]
    """In the order of the exports: live pages first."""
    decisions: list[str]
    """The pages of the decision log, in its order."""
    muted: list[Muted]
    dependencies: States
    messages: list[Message]
    findings: bytes
    """This, ``messages`` and ``dependencies`` are those of no one page."""
    has_features: bool
    has_link_errors: bool
    """An id is unknown or repeated, or links loop. What is said of that rests on every page."""
    badge: bytes

    def all_messages(self) -> list[Message]:
        return sorted({*self.messages, *(item for page in self.pages.values() for item in page.messages)})
