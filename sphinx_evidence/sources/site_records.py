"""What the lock keeps about a claim of another site."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any


@dataclass(frozen=True, slots=True)
class Way:
    """One way from another site's claim to something that has fallen."""

    chain: tuple[str, ...]
    """The links beyond that claim, each as the site before it names it. The last has fallen."""
    statement: str
    how: tuple[str, ...]
    borders: tuple[str, ...] = ()
    """Each link that leads into another site, with its pin. A way that crosses one twice is a loop."""


@dataclass(frozen=True, slots=True)
class SiteRecord:
    site: str
    """Its address or path."""
    name: str
    """The id or alias by which our pages name the claim."""
    read: date
    id: str = ""
    """Empty if the site has never had the claim."""
    statement: str = ""
    link: str = ""
    rating: str = "unverified"
    fallen: tuple[str, ...] = ()
    """How, in the words of `evidence.json`; or ``gone``."""
    at_risk: bool = False
    ways: tuple[Way, ...] = ()
    failure: str = ""
    """Why the tries since then have failed."""

    @property
    def key(self) -> tuple[str, str]:
        return self.site, self.name

    @property
    def recency(self) -> tuple[date, bool, str]:
        """For the two sides of a merge conflict. On the same day, bad news wins."""
        return self.read, bool(self.fallen or self.at_risk), repr(self)

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value} | {"read": str(self.read)}

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> SiteRecord:
        known = {key: value for key, value in row.items() if key in cls.__dataclass_fields__}
        known["read"], known["fallen"] = date.fromisoformat(row["read"]), tuple(row.get("fallen", ()))
        known["ways"] = tuple(map(way_from_json, row.get("ways", ())))
        return cls(**known)


def way_from_json(way: dict[str, Any]) -> Way:
    return Way(tuple(way["chain"]), way["statement"], tuple(way["how"]), tuple(way["borders"]))


def export_of(site: str) -> str:
    """The address or path of a site's ``evidence.json``."""
    is_file = site.partition("?")[0].lower().endswith(".json")
    return site if is_file else f"{site.rstrip('/')}/evidence.json"
