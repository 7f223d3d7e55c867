"""A claim, map or page at one moment, as plain values that can be compared."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sphinx_evidence.claims.model import Acceptance, Claim
from sphinx_evidence.core.i18n import _
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.model import Edge, Node
from sphinx_evidence.maps.validate import check_contract
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.model import WrittenSource

Facts = Mapping[tuple[str, str], str]
"""Values by aspect and part, such as ``("verdict", "")`` or ``("acknowledgement", "single-host")``."""
_UNPRINTABLE = dict.fromkeys(
    [*range(0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd"
)


class Lines(NamedTuple):
    """A part of a file that a source rests on."""

    file: str
    first: int
    name: str
    text: str
    is_shown: bool = True
    """Whether its text may be published. Otherwise it serves only to find the line that changed."""


@dataclass(frozen=True, slots=True)
class SourceVersion:
    id: str
    """Empty in a claim."""
    address: str
    target: str
    """A path from the top of the repository, which stays the same when the citing page moves."""
    details: str
    excerpt: str
    check: str = ""
    # The rest is known only from a full reading, and tells a reviewer why the check changed.
    reason: str = field(default="", compare=False)
    now_says: str = field(default="", compare=False)
    meaning: str = field(default="", compare=False)
    """The value, the pin or the quoted words: what stays the same when code is moved or reformatted."""
    value: str = field(default="", compare=False)
    """The cited value with its name, if that may be published."""
    parts: tuple[Lines, ...] = field(default=(), compare=False)
    written: WrittenSource | None = field(default=None, compare=False)
    """With its citing file named from the top of the repository."""

    @property
    def words(self) -> str:
        named = f"{self.address} ({self.details})" if self.details else self.address
        return f"{named} “{self.excerpt}”" if self.excerpt else named


@dataclass(frozen=True, eq=False, slots=True)
class Version:
    kind: Literal["claim", "map", "page", "settings", "quote"]
    name: str
    """Empty for a claim with no id, or a map with no name of its own."""
    wording: str
    """A claim's statement, a map's question or a page's title."""
    file: str
    """From the top of the repository."""
    line: int = 1
    aliases: tuple[str, ...] = ()
    facts: Facts = field(default_factory=dict)
    links: tuple[tuple[str, str], ...] = ()
    """A claim's relations, each with its target."""
    sources: tuple[SourceVersion, ...] = ()
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    readable: bool = True
    """False for a map that does not parse: it says nothing, rather than having lost everything."""
    whole_file: bool = False


def plain(value: object) -> str:
    """One line that every output can write. Wrapping a text differently is not a change."""
    if not isinstance(value, str):
        return ""
    line = " ".join(value.split())
    return line if line.isprintable() else line.translate(_UNPRINTABLE)


def acknowledgements(acceptances: Iterable[Acceptance]) -> dict[tuple[str, str], str]:
    return {
        ("acknowledgement", plain(item.target)): plain(item.reason + (f" (@{item.pin})" if item.pin else ""))
        for item in acceptances
    }


def wording_of(claim: Claim) -> str:
    """Return its statement. Where the page prints a value, the bare name would read as a word of it."""
    if not (claim.prints and claim.marked):
        return plain(claim.statement)
    value = _("[the value of {name}]", name=claim.checked_words)
    return plain(claim.statement[: claim.marked[0]] + value + claim.statement[claim.marked[1] :])


def claim_version(claim: Claim, file: str) -> Version:
    facts = acknowledgements(claim.acceptances)
    facts["lowered-rating", ""] = claim.rating.value if claim.rating else ""
    facts["review-date", ""] = str(claim.review_by or "")
    facts["owner", ""] = plain(claim.owner)
    sources = (
        _source(
            file,
            "",
            source.evidence.address,
            source.written.address if source.written.companion else source.evidence.excerpt,
            *(source.written.locator, source.title, source.publisher, source.published, source.stake),
            source.kind if source.kind != "primary" else "",
        )
        for source in claim.sources
    )
    return Version(
        "claim",
        claim.id or "",
        wording_of(claim),
        file,
        claim.place.line,
        claim.aliases,
        facts,
        links=tuple((link.relation, plain(link.target)) for link in claim.links),
        sources=tuple(sources),
    )


def map_version(document: MapDocument, name: str, file: str, *, whole_file: bool) -> Version:
    """Whatever can be made of a map. Making a map invalid must not hide what else was done to it."""
    validation = check_contract(document)
    data = document.data if isinstance(document.data, dict) else {}
    facts = {(key, ""): plain(data.get(key)) for key in ("verdict", "title")}
    facts["validity", ""] = "valid" if validation.valid else "invalid"
    facts["receipt", ""] = validation.receipt or ""
    nodes = _rows(data, "nodes", "id", "type", "label", "text", "sourceId", "claim")
    edges = _rows(data, "edges", "from", "to", "relation", "note")
    sources = _rows(data, "sources", "id", "url", "excerpt", "locator", "title", "publisher", "date")
    return Version(
        "map",
        name,
        plain(data.get("question")),
        file,
        document.origin.line,
        facts=facts,
        sources=tuple(_source(file, *row) for row in sources),
        nodes=tuple(Node(*row) for row in nodes),
        edges=tuple(Edge(*row) for row in edges),
        readable=bool(data),
        whole_file=whole_file,
    )


def _rows(data: Mapping[str, Any], array: str, *keys: str) -> Iterator[list[str]]:
    items = data.get(array)
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            yield [plain(item.get(key)) for key in keys]


def _source(file: str, name: str, address: str, excerpt: str, *details: str) -> SourceVersion:
    address = plain(without_credentials(address))
    target = (
        address if ":" in address else posixpath.normpath(posixpath.join(posixpath.dirname(file), address))
    )
    return SourceVersion(name, address, target, plain(", ".join(filter(None, details))), plain(excerpt))
