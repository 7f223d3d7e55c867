"""The check that every build makes: files in the project are read, and the lock answers for the web."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.address import CodeAddress, parse_address, split_test_address
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.inputs import Inputs, State
from sphinx_evidence.sources.address import is_web, local_path, local_spellings
from sphinx_evidence.sources.formats import LFS_POINTER, Content, extract
from sphinx_evidence.sources.local import how_to_reach, is_build_output, is_path, meant_files, read_file
from sphinx_evidence.sources.matching import GAVE_UP, is_one_word, quote_parts
from sphinx_evidence.sources.model import Check, Gone, Quote, Status, Unreadable, Weakness

# The search and the lock are imported where they are used: a rebuild often has no quote to look for.
if TYPE_CHECKING:
    from sphinx_evidence.code.codebase import Codebase
    from sphinx_evidence.sources.document import Document
    from sphinx_evidence.sources.examine import Result
    from sphinx_evidence.sources.lock import Lock, Record
    from sphinx_evidence.sources.tests.checks import Results

NOT_CHECKED_YET = "not checked yet, run `verify`"


class KeptCheck(NamedTuple):
    check: Check
    others: tuple[tuple[str, State], ...]
    """The files that were looked for through imports, as they were."""


class OfflineChecker:
    """Checks quotes without the network. Results hold no absolute path, since they go into pages."""

    def __init__(
        self, config: Config, today: date, earlier: Mapping[Hashable, KeptCheck] | None = None
    ) -> None:
        """``earlier`` is the ``checks`` of a checker that had the same settings and date."""
        self._config = config
        self._root = config.root.resolve()
        self._today = today
        self._earlier = earlier or {}
        self.inputs = Inputs(config.root, config.max_source_bytes)
        self.checks: dict[Hashable, KeptCheck] = {}
        """By the quote and the state of the file that it names."""
        self._distinct: dict[Check, Check] = {}
        self._states: dict[tuple[str, str], Hashable] = {}
        self._paths: dict[tuple[str, str], Path] = {}
        self._documents: dict[Path, Document | Unreadable] = {}
        self._own_lines: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self._lock_state = self.inputs.note(config.lock_path)
        self.findings: list[Finding] = self.lock.findings if os.path.lexists(config.lock_path) else []

    @cached_property
    def code(self) -> Codebase:
        from sphinx_evidence.code.codebase import Codebase

        return Codebase(self._root, self._code_text)

    @cached_property
    def lock(self) -> Lock:
        from sphinx_evidence.sources.lock import read_lock

        return read_lock(self._config.lock_path)

    def leave_out(self, written: Iterable[tuple[str, int, int]]) -> None:
        """Before any ``check``: the file and lines of each claim and excerpt, where no quote counts."""
        for file, first, last in written:
            self._own_lines[self.inputs.note_place(file)].add((first, last))

    def check(self, quote: Quote) -> Check:
        if quote.form == "absence":
            return self._check_absence(quote)
        if quote.form == "test":
            return self._check_test(quote)
        named = parse_address(quote.address)
        source = (named.path if named else quote.address, quote.place.file)
        if source not in self._states:
            self._states[source] = (*source, self._state(*source))
        key = (self._states[source], quote.address, quote.locator, quote.excerpt, quote.archive)
        kept = self.checks.get(key) or self._earlier.get(key)
        if kept is None or any(self.inputs.note(path) != state for path, state in kept.others):
            check = self._check(quote)
            check = self._distinct.setdefault(check, check)  # most are alike, and one is quicker to store
            others = self.code.consulted(self._paths[source]) if check.code and source in self._paths else ()
            kept = KeptCheck(check, tuple((str(path), self.inputs.note(path)) for path in sorted(others)))
        self.checks[key] = kept
        return kept.check

    def consulted(self, quote: Quote) -> set[Path]:
        """The file that a checked source names, and those that its imports led to."""
        named = parse_address(quote.address)
        address = named.path if named else quote.address
        key = (
            self._states.get((address, quote.place.file)),
            quote.address,
            quote.locator,
            quote.excerpt,
            quote.archive,
        )
        others = self.checks[key].others if key in self.checks else ()
        with contextlib.suppress(Unreadable):
            return {self._locate(address, quote.place.file), *(Path(path) for path, _state in others)}
        return set()

    def _state(self, address: str, citing_file: str) -> Hashable:
        if is_web(address):
            return self._lock_state
        try:
            paths = local_spellings(address, Path(citing_file).parent, self._root)
        except Unreadable:
            paths = []
        states = [self.inputs.note(path) for path in (*paths, *meant_files(address, citing_file, self._root))]
        return tuple((state, frozenset(self._own_lines.get(state[0], ()))) for state in states)

    def is_stale(self, check: Check) -> bool:
        if not check.found or check.last_matched is None:
            return False
        return (self._today - check.last_matched).days > self._config.max_age_days

    def _check(self, quote: Quote) -> Check:
        from sphinx_evidence.sources.links import link

        has_excerpt = bool(quote_parts(quote.excerpt))
        nothing = Check(Status.UNCHECKED, "there is no excerpt to look for", link=link(quote))
        if not quote.address.strip():
            return Check(Status.UNCHECKED, "there is no source to look in") if has_excerpt else nothing
        if is_web(quote.address):
            return recorded_check(quote, self.lock.record_for(quote), self._today) if has_excerpt else nothing
        named = parse_address(quote.address)
        try:
            path = self._locate(named.path if named else quote.address, quote.place.file)
        except Unreadable as error:
            fix = how_to_reach(quote.address, quote.place.file, self._root)
            return Check(Status.UNCHECKED, str(error), fix=fix) if has_excerpt or fix else nothing
        # Beside an excerpt, the fragment of a file in another language is only a hint for readers.
        if named and (language_module(path) or not has_excerpt or named.value or named.pin):
            return self._dated(self._check_code(quote, path, named))
        if not has_excerpt and (os.path.lexists(path) or not is_path(quote.address)):
            return nothing
        return self._dated(self._check_file(quote, path))

    def _dated(self, check: Check) -> Check:
        return replace(
            check, local=True, checked=self._today, last_matched=self._today if check.found else None
        )

    def _check_code(self, quote: Quote, path: Path, named: CodeAddress) -> Check:
        from sphinx_evidence.sources.code_checks import check_code

        check = check_code(self.code, path, named, quote, lambda file: self._own_lines.get(str(file), ()))
        if not os.path.lexists(path):
            return replace(check, fix=how_to_reach(named.path, quote.place.file, self._root))
        return check

    def _check_absence(self, quote: Quote) -> Check:
        from sphinx_evidence.sources.absence import check_absence

        self.inputs.is_complete = False  # a new file can undo it
        return self._dated(check_absence(quote, self._root, self._document))

    def _check_test(self, quote: Quote) -> Check:
        file, name = split_test_address(quote.address)
        if self._config.test_results:
            self.inputs.is_complete = False  # a report may appear, change or go
        try:
            self._state(file, quote.place.file)
            path = self._locate(file, quote.place.file)
        except Unreadable as error:
            return Check(Status.UNCHECKED, str(error), fix="Name a test in the project, as `FILE::TEST`.")
        return self._dated(self._results.check(path, name))

    @cached_property
    def _results(self) -> Results:
        from sphinx_evidence.sources.tests.checks import Results

        return Results(self._config, self.code, self._code_text)

    def _code_text(self, path: Path) -> str | None:
        from sphinx_evidence.sources.formats.charset import decode_text

        self.inputs.note(path)
        try:
            return decode_text(read_file(path, self._config.max_source_bytes))[0]
        except Gone:
            return None
        except Unreadable as error:
            raise Unknown(str(error)) from None

    def _locate(self, address: str, citing_file: str) -> Path:
        if (address, citing_file) not in self._paths:
            path = local_path(address, Path(citing_file).parent, self._root)
            if not path.is_relative_to(self._root):
                raise Unreadable("the file is outside the project, so it is not read")
            self._paths[address, citing_file] = path
        return self._paths[address, citing_file]

    def _check_file(self, quote: Quote, path: Path) -> Check:
        from sphinx_evidence.sources.examine import examine

        is_citing = path == Path(self.inputs.note_place(quote.place.file))
        # A map or a ledger holds nothing but its own claims.
        is_own_data = is_citing and path.suffix.lower() in (".json", ".yaml", ".yml")
        document = extract(Content(b""), 0) if is_own_data else self._document(path)
        if isinstance(document, Gone):
            fix = how_to_reach(quote.address, quote.place.file, self._root)
            return Check(Status.CHANGED, str(document), fix=fix)
        if isinstance(document, Unreadable):
            fetch = "Run `git lfs pull` before the build." if str(document) == LFS_POINTER else ""
            return Check(Status.UNREACHABLE, str(document), fix=fetch)
        check = examine(document, quote).as_check()
        if check.status is Status.NOT_FOUND:
            reason = "the quote is not in the file" + (
                ", apart from the citation itself" if is_citing else ""
            )
            return replace(check, status=Status.CHANGED, reason=reason)
        if check.reason.startswith(GAVE_UP):
            return replace(check, fix="Quote more words, so that fewer places are like them.")
        return check

    def _document(self, path: Path) -> Document | Unreadable:
        if path not in self._documents:
            limit, own = self._config.max_source_bytes, tuple(sorted(self._own_lines.get(str(path), ())))
            try:
                content = replace(read_file(path, limit), own_lines=own)
                if content.format != "html" and is_build_output(path, self._root):
                    content = Content(b"")
                self._documents[path] = extract(content, limit)
            except Unreadable as error:
                self._documents[path] = error
        return self._documents[path]


def recorded_check(quote: Quote, record: Record | None, today: date) -> Check:
    """What a record of the lock says about a quote."""
    from sphinx_evidence.sources.links import link

    if record and record.archive and not quote.archive:
        reason = "only an archived copy could be read, and this citation names none"
        return Check(Status.UNREACHABLE, reason, checked=record.checked, link=link(quote))
    if record is None or not record.serves(quote):
        return Check(Status.UNCHECKED, NOT_CHECKED_YET, link=link(quote))
    result, archived = record.result, bool(record.archive)
    check = result.as_check()
    latest = max(record.checked, record.last_matched or record.checked)
    if check.found and (latest - today).days > 1:  # one day allows for the clocks of two machines
        return Check(
            Status.UNCHECKED, f"the lock dates its check in the future, on {latest}", link=link(quote)
        )
    if check.found and not check.weakness and record.extractor.endswith("/1"):
        check = replace(check, weakness=_weakness_on_record(quote, result))
    return replace(
        check,
        reason=record.failure or result.reason,
        checked=record.checked,
        last_matched=record.last_matched,
        archived=archived,
        unreachable_since=record.unreachable_since,
        link=link(quote, archived=archived, page=result.page, moved_to=result.suggested_locator),
    )


def _weakness_on_record(quote: Quote, result: Result) -> str:
    """The first extractor noted no weakness, but its records show two kinds."""
    if is_one_word(quote.excerpt):
        return Weakness.ONE_WORD
    return Weakness.REPEATED if result.occurrences > 1 and not result.locator_checked else ""
