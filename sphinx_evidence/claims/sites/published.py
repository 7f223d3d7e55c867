"""Reading another site's ``evidence.json``. Nothing in it is trusted."""

from __future__ import annotations

import json
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urljoin

from sphinx_evidence.claims.model import fingerprint
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.lock import validator
from sphinx_evidence.sources.site_records import SiteRecord, Way, export_of, way_from_json

if TYPE_CHECKING:
    from sphinx_evidence.sources.fetch.client import Fetcher

EXPORT_VERSION = 1
_MOST_WAYS = 20
_MALFORMED = "it is not an `evidence.json` as sphinx-evidence writes it"


class Published:
    """Every method may raise ``Unreadable``."""

    def __init__(self, address: str, config: Config, fetcher: Fetcher | None = None) -> None:
        """With no ``fetcher``, the address is a path."""
        self._site, self._fetcher = without_credentials(address), fetcher
        self._file = export_of(address)
        if fetcher and is_web(address):
            content = fetcher.fetch(self._file).content
        else:
            content = read_file(config.root / self._file, config.max_source_bytes)
        try:
            data = json.loads(content.data)
            if data["version"] > EXPORT_VERSION:
                raise Unreadable(f"it has version {data['version']:d}, from a newer sphinx-evidence")
            self._claims: dict[str, Any] = {
                name: claim for claim in data["claims"] for name in (*claim["aliases"], claim["id"]) if name
            }
            for shown in data.get("maps", ()):
                # An older release did not say how a node stands.
                for node in (node for node in shown.get("nodes", ()) if "risks" in node):
                    name = f"{shown['name']}#{node['id']}"
                    self._claims[name] = node | {"id": name, "statement": node["text"], "page": shown["page"]}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise Unreadable(_MALFORMED) from None

    def record(self, our_name: str, earlier: SiteRecord | None, today: date) -> SiteRecord:
        site, _, name = our_name.partition(":")
        if name not in self._claims:
            known = earlier or SiteRecord(self._site, name, today)
            known = replace(known, id=known.id and name)  # an alias can go while its claim stays
            return replace(known, read=today, fallen=("gone",), at_risk=False, ways=(), failure="")
        try:
            record = self._record(site, name, today)
            row = json.dumps(record.as_json(), ensure_ascii=False).encode("utf-8", "replace")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise Unreadable(_MALFORMED) from None
        if not (record.statement and validator("site_record").is_valid(json.loads(row))):
            raise Unreadable(_MALFORMED)
        return SiteRecord.from_json(json.loads(row))

    def _record(self, site: str, name: str, today: date) -> SiteRecord:
        claim = self._claims[name]
        border = f"{site}:{claim['id']}@{fingerprint(claim['statement'])}"
        # A risk that came through this very link has gone round a loop of sites. To pass it on
        # would keep it alive after its cause is mended.
        ways = [way for risk in claim["risks"] for way in self._ways(risk) if border not in way.borders]
        has_more = claim.get("risk_count", 0) > len(claim["risks"])
        return SiteRecord(
            self._site,
            name,
            today,
            claim["id"],
            claim["statement"],
            self._link(claim["page"], claim["anchor"]),
            claim["rating"],
            tuple(sorted({fall["how"] for fall in claim["fallen"]})),
            bool(ways or has_more),
            tuple(sorted(set(ways), key=lambda way: (len(way.chain), repr(way)))[:_MOST_WAYS]),
        )

    def _ways(self, risk: dict[str, Any]) -> list[Way]:
        chain = tuple(risk["chain"])
        if "beyond" in risk:
            return [replace(way, chain=chain + way.chain) for way in map(way_from_json, risk["beyond"])]
        cause = self._claims.get(risk["cause"], {"statement": "", "fallen": []})  # a component is no claim
        return [Way(chain, cause["statement"], tuple(sorted({fall["how"] for fall in cause["fallen"]})))]

    def _link(self, page: str, anchor: str) -> str:
        if not is_web(self._site):
            return ""
        base = urljoin(without_credentials(self._file), ".")
        if {"", ".", ".."} & set(page.split("/")):
            return base
        path = f"{page}/".removesuffix("index/") if self._has_folders else f"{page}.html"
        return f"{base}{quote(path, errors='replace')}#{quote(anchor, errors='replace')}"

    @cached_property
    def _has_folders(self) -> bool:
        """Every HTML builder writes a search page, and `dirhtml` gives it a folder."""
        assert self._fetcher
        try:
            self._fetcher.fetch(urljoin(self._file, "search.html"))
        except Gone:
            try:
                return bool(self._fetcher.fetch(urljoin(self._file, "search/")))
            except Unreadable:
                return False
        except Unreadable:
            return False
        return False
