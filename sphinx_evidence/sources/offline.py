"""The check that every build makes: files in the project are read, and the lock answers for the web."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.inputs import Inputs
from sphinx_evidence.sources.address import is_web, local_path, local_spellings
from sphinx_evidence.sources.formats import extract
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import Check, Gone, Quote, Status, Unreadable

# The search and the lock are imported where they are used: a rebuild often has no quote to look for.
if TYPE_CHECKING:
    from sphinx_evidence.sources.document import Document
    from sphinx_evidence.sources.lock import Lock, Record

NOT_CHECKED_YET = "not checked yet, run `verify`"


class OfflineChecker:
    """Checks quotes without the network. Results hold no absolute path, since they go into pages."""

    def __init__(self, config: Config, today: date, earlier: Mapping[Hashable, Check] | None = None) -> None:
        """``earlier`` is the ``checks`` of a checker that had the same settings and date."""
        self._config = config
        self._root = config.root.resolve()
        self._today = today
        self._earlier = earlier or {}
        self.inputs = Inputs(config.root, config.max_source_bytes)
        self.checks: dict[Hashable, Check] = {}
        """By the quote and the state of the files that decide it."""
        self._distinct: dict[Check, Check] = {}
        self._states: dict[tuple[str, str], Hashable] = {}
        self._paths: dict[tuple[str, str], tuple[Path, bool]] = {}
        self._documents: dict[tuple[Path, bool], Document | Unreadable] = {}
        self._lock_state = self.inputs.note(config.lock_path)
        self.findings: list[Finding] = self.lock.findings if os.path.lexists(config.lock_path) else []

    @cached_property
    def lock(self) -> Lock:
        from sphinx_evidence.sources.lock import read_lock

        return read_lock(self._config.lock_path)

    def check(self, quote: Quote) -> Check:
        source = (quote.address, quote.place.file)
        if source not in self._states:
            self._states[source] = (*source, self._state(*source))
        key = (self._states[source], quote.locator, quote.excerpt, quote.archive)
        check = self.checks.get(key) or self._earlier.get(key)
        if check is None:
            check = self._check(quote)
            check = self._distinct.setdefault(check, check)  # most are alike, and one is quicker to store
        self.checks[key] = check
        return check

    def _state(self, address: str, citing_file: str) -> Hashable:
        if is_web(address):
            return self._lock_state
        try:
            paths = local_spellings(address, Path(citing_file).parent)
        except Unreadable:
            return None
        return self.inputs.note_place(citing_file), *map(self.inputs.note, paths)

    def is_stale(self, check: Check) -> bool:
        if not check.found or check.last_matched is None:
            return False
        return (self._today - check.last_matched).days > self._config.max_age_days

    def _check(self, quote: Quote) -> Check:
        from sphinx_evidence.sources.links import link
        from sphinx_evidence.sources.lock import Key

        if not quote_parts(quote.excerpt):
            return Check(Status.UNCHECKED, "there is no excerpt to look for", link=link(quote))
        if not quote.address.strip():
            return Check(Status.UNCHECKED, "there is no source to look in")
        if is_web(quote.address):
            return recorded_check(quote, self.lock.records.get(Key.of(quote)))
        try:
            path, citing = self._locate(quote.address, quote.place.file)
        except Unreadable as error:
            return Check(Status.UNCHECKED, str(error))
        return replace(self._check_file(quote, path, citing), local=True, checked=self._today)

    def _locate(self, address: str, citing_file: str) -> tuple[Path, bool]:
        """The file, and whether it is the citing file itself."""
        if (address, citing_file) not in self._paths:
            path = local_path(address, Path(citing_file).parent)
            if not path.is_relative_to(self._root):
                raise Unreadable("the file is outside the project, so it is not read")
            self._paths[address, citing_file] = path, path == Path(citing_file).resolve()
        return self._paths[address, citing_file]

    def _check_file(self, quote: Quote, path: Path, citing: bool) -> Check:
        from sphinx_evidence.sources.examine import examine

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
    from sphinx_evidence.sources.links import link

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
