"""Making the records of other sites into subjects that links and roles can name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.map_nodes import claims_named
from sphinx_evidence.claims.model import Citation, ClaimEntry, MapEntry, Rating, ViewEntry, fingerprint
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.subjects import Fall, Subject, anchor
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.site_records import SiteRecord, export_of


def key_of(name: str, config: Config) -> tuple[str, str] | None:
    """For ``site:id``, the key of its record. None for any other name."""
    site, _colon, claim = name.partition(":")
    return (without_credentials(config.sites[site]), claim) if claim and site in config.sites else None


def names_used(pages: Iterable[Page], index: Index) -> dict[str, Place]:
    """Each name of another site's claim, with the first place that has it."""
    used: dict[str, Place] = {}
    config = index.config
    for entry in (entry for page in pages for entry in page.entries.values()) if config.sites else ():
        named: list[tuple[str, Place]] = []
        if isinstance(entry, ClaimEntry):
            named = [(link.target, link.place) for link in entry.claim.links]
        elif isinstance(entry, MapEntry):
            named = [(link.target, link.place) for link in claims_named(index.validate(entry)).values()]
        elif isinstance(entry, Citation) and not entry.is_map:
            named = [(entry.target, entry.place)]
        elif isinstance(entry, ViewEntry):
            named = [(name, entry.place) for name in entry.targets]
        for name, place in named:
            if key_of(name, config):
                used.setdefault(name, place)
    return used


def local_exports(config: Config) -> dict[str, Path]:
    """For each site that is given as a path, its ``evidence.json``, whether or not that is there."""
    return {site: config.root / export_of(path) for site, path in config.sites.items() if not is_web(path)}


def add_foreign(index: Index, used: dict[str, Place], today: date) -> None:
    if not used:
        return
    index.site_records = dict(index.checker.files.lock.sites)
    for site, export in local_exports(index.config).items():
        names = [name for name in used if name.partition(":")[0] == site]
        if names and index.checker.files.exists(export):
            _read_local(index, index.config.sites[site], {name: used[name] for name in names}, today)
    for name, place in sorted(used.items()):
        key = key_of(name, index.config)
        record = index.site_records.get(key) if key else None
        if record and record.id:
            site = name.partition(":")[0]
            subject = index.named.setdefault(f"{site}:{record.id}", _subject(site, record))
            index.named[name] = subject
            index.findings += _age(name, record, place, index.config, today)


def _read_local(index: Index, path: str, used: dict[str, Place], today: date) -> None:
    """Put today's records in the place of the lock's."""
    from sphinx_evidence.claims.sites.published import Published

    records = index.site_records
    keys = {name: key for name in used if (key := key_of(name, index.config))}
    try:
        site = Published(path, index.config)
        records |= {key: site.record(name, records.get(key), today) for name, key in keys.items()}
    except Unreadable as error:
        # The lock's good news is no answer for a file that is there and says something else.
        for name, key in keys.items():
            message = f"`{name}` is not checked: cannot read `{path}`: {error}"
            index.findings.append(
                finding("site-unchecked", used[name], message, fix="Build that site again.")
            )
            if key in records:
                records[key] = replace(records[key], failure=str(error))


def _subject(site: str, record: SiteRecord) -> Subject:
    name, at = f"{site}:{record.id}", anchor("site", site, record.id)
    subject = Subject(name, record.statement, record.statement, "", at, False, foreign=record, page_name=site)
    subject.rating = Rating(record.rating)
    subject.reason = _("Read from {site} on {date}.", site=site, date=record.read)
    if record.failure:
        subject.reason += " " + _("It could not be read since.")
    if record.fallen or record.at_risk:
        # An acknowledgement lapses when the trouble there becomes another.
        causes = sorted({(way.statement, way.how) for way in record.ways})
        subject.falls = [Fall("elsewhere", detail=fingerprint(repr((record.fallen, causes))))]
    return subject


def _age(name: str, record: SiteRecord, place: Place, config: Config, today: date) -> Iterator[Finding]:
    if record.failure:
        yield unreachable(name, record, place)
    elif (today - record.read).days > config.max_age_days:
        yield finding("quote-stale", place, f"`{name}` was last read on {record.read}")


def unreachable(name: str, record: SiteRecord, place: Place) -> Finding:
    message = f"cannot read `{record.site}`: {record.failure}; `{name}` is kept as it was on {record.read}"
    return finding("source-unreachable", place, message)
