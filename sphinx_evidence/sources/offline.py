"""The check that every build makes: files in the project are read, and the lock answers for the web."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.sources.address import is_web, local_path
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.formats import extract
from sphinx_evidence.sources.links import link
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.lock import Key, Record, read_lock
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import Check, Gone, Quote, Status, Unreadable

NOT_CHECKED_YET = "not checked yet, run `verify`"


class OfflineChecker:
    """Checks quotes without the network. Results hold no absolute path, since they go into pages."""

    def __init__(self, config: Config, today: date) -> None:
        self._config = config
        self._root = config.root.resolve()
        self._today = today
        self.lock = read_lock(config.lock_path)
        self.findings = self.lock.findings
        self._checks: dict[tuple[str, ...], Check] = {}
        self._documents: dict[tuple[Path, bool], Document | Unreadable] = {}

    def check(self, quote: Quote) -> Check:
        key = (quote.address, quote.locator, quote.excerpt, quote.archive, quote.place.file)
        if key not in self._checks:
            self._checks[key] = self._check(quote)
        return self._checks[key]

    def is_stale(self, check: Check) -> bool:
        if not check.found or check.last_matched is None:
            return False
        return (self._today - check.last_matched).days > self._config.max_age_days

    def _check(self, quote: Quote) -> Check:
        if not quote_parts(quote.excerpt):
            return Check(Status.UNCHECKED, "there is no excerpt to look for", link=link(quote))
        if not quote.address.strip():
            return Check(Status.UNCHECKED, "there is no source to look in")
        if is_web(quote.address):
            return recorded_check(quote, self.lock.records.get(Key.of(quote)))
        try:
            path = local_path(quote.address, Path(quote.place.file).parent)
        except Unreadable as error:
            return Check(Status.UNCHECKED, str(error))
        if not path.is_relative_to(self._root):
            return Check(Status.UNCHECKED, "the file is outside the project, so it is not read")
        return replace(self._check_file(quote, path), local=True, checked=self._today)

    def _check_file(self, quote: Quote, path: Path) -> Check:
        citing = path == Path(quote.place.file).resolve()
        document = self._document(path, citing)
        if isinstance(document, Unreadable):
            return Check(Status.CHANGED if isinstance(document, Gone) else Status.UNREACHABLE, str(document))
        check = examine(document, quote).as_check()
        if check.lost:
            reason = "the quote is not in the file" + (", apart from the citation itself" if citing else "")
            return replace(check, status=Status.CHANGED, reason=reason)
        return replace(check, last_matched=self._today) if check.found else check

    def _document(self, path: Path, citing: bool) -> Document | Unreadable:
        if (path, citing) not in self._documents:
            limit = self._config.max_source_bytes
            try:
                self._documents[path, citing] = extract(replace(read_file(path, limit), citing=citing), limit)
            except Unreadable as error:
                self._documents[path, citing] = error
        return self._documents[path, citing]


def recorded_check(quote: Quote, record: Record | None) -> Check:
    """What a record of the lock says about a quote."""
    if record and record.archive and not quote.archive:
        reason = "only an archived copy could be read, and this citation names none"
        return Check(Status.UNREACHABLE, reason, checked=record.checked, link=link(quote))
    if record is None or not record.serves(quote):
        return Check(Status.UNCHECKED, NOT_CHECKED_YET, link=link(quote))
    result, archived = record.result, bool(record.archive)
    return replace(
        result.as_check(),
        reason=record.failure or result.reason,
        checked=record.checked,
        last_matched=record.last_matched,
        archived=archived,
        unreachable_since=record.unreachable_since,
        link=link(quote, archived=archived, page=result.page, moved_to=result.suggested_locator),
    )
