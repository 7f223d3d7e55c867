"""The check that every build makes: files in the project are read, and the lock answers for the web."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.address import CodeAddress, parse_address, split_test_address
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.core.cache import Cache, digest_of
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.inputs import Answers, Inputs, IsIgnored, Leads, Question
from sphinx_evidence.sources.address import is_web, local_path, local_spellings
from sphinx_evidence.sources.formats import LFS_POINTER, Content, extract
from sphinx_evidence.sources.local import how_to_reach, is_build_output, is_path, meant_files, read_file
from sphinx_evidence.sources.matching import GAVE_UP, is_one_word, quote_parts
from sphinx_evidence.sources.model import Check, Gone, Quote, Status, Unreadable, Weakness
from sphinx_evidence.sources.publishing import Exposure, published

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
    others: Answers
    """What it rests on beside the files that its quote names, such as those that imports led to."""


KeptChecks = dict[Hashable, KeptCheck]
"""Of one citing file, by each quote and the state of the files that it names."""


class OfflineChecker:
    """Checks quotes without the network. Results hold no absolute path, since they go into pages."""

    def __init__(
        self,
        config: Config,
        today: date,
        inputs: Inputs | None = None,
        earlier: Callable[[str], KeptChecks] = lambda citing_file: {},
        cache: Cache | None = None,
    ) -> None:
        """``earlier`` gives the ``checks`` of a checker that had the same settings and date."""
        self._config = config
        self._root = config.root.resolve()
        self._today = today
        self._earlier, self._cache = earlier, cache
        self.inputs = inputs or Inputs(config.root, config.max_source_bytes)
        self.checks: dict[str, KeptChecks] = defaultdict(dict)
        self.asked: dict[str, set[Question]] = defaultdict(set)
        """By citing file, all that its checks rest on."""
        self._made: dict[tuple[str, Hashable], KeptCheck] = {}
        self._distinct: dict[Check, Check] = {}
        self._states: dict[tuple[str, str], Hashable] = {}
        self._paths: dict[tuple[str, str], Path] = {}
        self._documents: dict[Path, Document | Unreadable] = {}
        self._code_files: set[str] = set()
        self._own_lines: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self.inputs.ask(str(config.lock_path))
        self.findings: list[Finding] = self.lock.findings if os.path.lexists(config.lock_path) else []

    @cached_property
    def code(self) -> Codebase:
        from sphinx_evidence.code.codebase import Codebase

        return Codebase(self._root, self._code_text)

    @cached_property
    def _public_code(self) -> Codebase:
        """The code as it is in a fresh clone."""
        from sphinx_evidence.code.codebase import Codebase

        return Codebase(self._root, lambda path: None if self.is_ignored(path) else self._code_text(path))

    @cached_property
    def lock(self) -> Lock:
        from sphinx_evidence.sources.lock import read_lock

        # Checking each record against the schema takes far longer than loading it.
        key = digest_of(self.inputs.ask(str(self._config.lock_path)))
        lock: Lock | None = self._cache.load("lock", key) if self._cache else None
        if lock is None:
            lock = read_lock(self._config.lock_path)
            if self._cache:
                self._cache.save("lock", lock, key)
        return lock

    def leave_out(self, written: Iterable[tuple[str, int, int]]) -> None:
        """Before any ``check``: the file and lines of each claim and excerpt, where no quote counts."""
        for file, first, last in written:
            self._own_lines[self.inputs.ask(Leads(file))].add((first, last))

    def check(self, quote: Quote) -> Check:
        citing, key = quote.place.file, self._key(quote)
        kept = self._made.get((citing, key)) or self._earlier(citing).get(key)
        if kept is None or not self.inputs.unchanged(kept.others):
            check = self._check(quote, self._exposure)
            if not _holds_more_than_it_shows(check):
                check = self._distinct.setdefault(check, check)  # most are alike, and one is quicker to store
            kept = KeptCheck(check, {other: self.inputs.ask(other) for other in self._others(quote, check)})
        self._made[citing, key] = kept
        if not _holds_more_than_it_shows(kept.check):  # Sphinx's cache is often inside the published folder
            self.checks[citing][key] = kept
        self.asked[citing].update(kept.others)
        return kept.check

    def check_in_full(self, quote: Quote) -> Check:
        """For ``review``, which shows its user the code: a check that withholds only what git ignores."""
        return self._check(quote, partial(self._exposure, show_code=True))

    def is_ignored(self, path: Path) -> bool:
        return bool(self.inputs.ask(IsIgnored(path)))

    def _exposure(self, path: Path, *, show_code: bool = False) -> Exposure:
        return Exposure.of(is_ignored=self.is_ignored(path), show_code=show_code or self._config.show_code)

    def consulted(self, quote: Quote) -> set[Path]:
        """The file that a checked source names, and those that its imports led to."""
        kept = None if quote.form else self._made.get((quote.place.file, self._key(quote)))
        others = (Path(other) for other in (kept.others if kept else ()) if isinstance(other, str))
        with contextlib.suppress(Unreadable):
            return {self._locate(_path_in(quote), quote.place.file), *others}
        return set()

    def _key(self, quote: Quote) -> Hashable:
        citing = quote.place.file
        if quote.form == "absence":
            from sphinx_evidence.sources.searched import files_or_reason

            question = (files_or_reason, quote.address, Path(citing).parent, self._root)
            self.asked[citing].add(question)
            found = self.inputs.ask(question)
            state = found if isinstance(found, str) else self._state(found, citing)
        else:
            source = (_path_in(quote), citing)
            if source not in self._states:
                self._states[source] = self._state(self._meanings(*source), citing)
            state = self._states[source]
        return state, quote.form, quote.address, quote.locator, quote.excerpt, quote.archive

    def _meanings(self, address: str, citing_file: str) -> list[Path]:
        """Each file that decides what an address says."""
        if is_web(address):
            return [self._config.lock_path]
        try:
            paths = local_spellings(address, Path(citing_file).parent, self._root)
        except Unreadable:
            paths = []
        return [*paths, *meant_files(address, citing_file, self._root)]

    def _state(self, files: Iterable[Path | str], citing_file: str) -> Hashable:
        names = list(dict.fromkeys(map(str, files)))
        self.asked[citing_file].update(names)
        states = map(self.inputs.ask, names)
        return tuple((state, frozenset(self._own_lines.get(state[0], ()))) for state in states)

    def _others(self, quote: Quote, check: Check) -> list[Question]:
        path = self._paths.get((_path_in(quote), quote.place.file))
        if path is None:
            return []
        if quote.form == "test":
            # Reports are matched with the help of manifests, which are read only once for all tests.
            return [IsIgnored(path), *sorted(self._code_files), *self._results.questions(self.inputs)]
        files = sorted(self.code.consulted(path)) if check.code else []
        return [*map(str, files), *map(IsIgnored, files or [path])]

    def is_stale(self, check: Check) -> bool:
        if not check.found or check.last_matched is None:
            return False
        return (self._today - check.last_matched).days > self._config.max_age_days

    def _check(self, quote: Quote, exposure_of: Callable[[Path], Exposure]) -> Check:
        from sphinx_evidence.sources.links import link

        if quote.form == "absence":
            return self._check_absence(quote)
        if quote.form == "test":
            return self._check_test(quote, exposure_of)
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
            return self._dated(self._check_code(quote, path, named, exposure_of(path)))
        if not has_excerpt and (os.path.lexists(path) or not is_path(quote.address)):
            return nothing
        return self._dated(published(self._check_file(quote, path), exposure_of(path)))

    def _dated(self, check: Check) -> Check:
        return replace(
            check, local=True, checked=self._today, last_matched=self._today if check.found else None
        )

    def _check_code(self, quote: Quote, path: Path, named: CodeAddress, exposure: Exposure) -> Check:
        from sphinx_evidence.sources.code_checks import check_code

        def checked(code: Codebase, exposure: Exposure) -> Check:
            check = check_code(
                code, path, named, quote, lambda file: self._own_lines.get(str(file), ()), exposure
            )
            return published(check, exposure)

        check = checked(self.code, exposure)
        # An import may have led to an ignored file. It counts only if the result is another without it.
        if exposure is not Exposure.TYPED and any(map(self.is_ignored, self.code.consulted(path))):
            without = checked(self._public_code, exposure)
            if without != check or (check.code and without.code and check.code.value != without.code.value):
                check = checked(self.code, Exposure.TYPED)
        if not os.path.lexists(path):
            return replace(check, fix=how_to_reach(named.path, quote.place.file, self._root))
        return check

    def _check_absence(self, quote: Quote) -> Check:
        from sphinx_evidence.sources.absence import check_absence

        return self._dated(check_absence(quote, self._root, self._content, self._config.max_source_bytes))

    def _check_test(self, quote: Quote, exposure_of: Callable[[Path], Exposure]) -> Check:
        file, name = split_test_address(quote.address)
        self._results.questions(self.inputs)  # asked before the reports are read
        try:
            path = self._locate(file, quote.place.file)
        except Unreadable as error:
            return Check(Status.UNCHECKED, str(error), fix="Name a test in the project, as `FILE::TEST`.")
        return self._dated(self._results.check(path, name, exposure_of(path)))

    @cached_property
    def _results(self) -> Results:
        from sphinx_evidence.sources.tests.checks import Results

        return Results(self._config, self.code, self._code_text)

    def _code_text(self, path: Path) -> str | None:
        from sphinx_evidence.sources.formats.charset import decode_text

        self.inputs.ask(str(path))
        self._code_files.add(str(path))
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

        is_citing = path == Path(self.inputs.ask(Leads(quote.place.file)))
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

    def _content(self, path: Path) -> Content:
        own = tuple(sorted(self._own_lines.get(self.inputs.ask(Leads(str(path))), ())))
        return replace(read_file(path, self._config.max_source_bytes), own_lines=own)

    def _document(self, path: Path) -> Document | Unreadable:
        if path not in self._documents:
            try:
                content = self._content(path)
                if content.format != "html" and is_build_output(path, self._root):
                    content = Content(b"")
                self._documents[path] = extract(content, self._config.max_source_bytes)
            except Unreadable as error:
                self._documents[path] = error
        return self._documents[path]


def _holds_more_than_it_shows(check: Check) -> bool:
    return bool(check.code and check.code.value and not check.code.shown)


def _path_in(quote: Quote) -> str:
    """Its address, less any name of code or of a test."""
    if quote.form == "test":
        return split_test_address(quote.address)[0]
    named = parse_address(quote.address)
    return named.path if named else quote.address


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
