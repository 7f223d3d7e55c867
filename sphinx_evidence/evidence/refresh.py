"""Bringing the lock's records up to date with new readings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date

from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence.kinds.quote import recorded_verdict
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.address import is_skipped, is_web, without_credentials, without_fragment
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.lock import Key, Lock, Record
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import NO_LONGER_THERE, Status, WrittenSource
from sphinx_evidence.sources.readings import Reader, Reading

_FOUND = (Status.MATCHED, Status.MOVED)


class Refresh:
    """One run of `verify`. `records` is whole at every moment, so an interrupted run can save it."""

    def __init__(self, config: Config, lock: Lock, today: date, *, older_than: int | None = None) -> None:
        self._config = config
        self._today = today
        self._older_than = older_than
        self._before = dict(lock.records)
        self.records = dict(lock.records)
        self._lock, self._by_words = lock, lock.by_words

    def due(
        self, quotes: Iterable[WrittenSource], *, only_unchecked: bool = False, moved: bool = False
    ) -> list[WrittenSource]:
        """The quotes to read, one for each record. ``moved`` adds those that `--fix` would rewrite."""
        chosen: dict[Key, WrittenSource] = {}
        for quote in sorted(quotes, key=lambda quote: not quote.archive):
            if not is_web(quote.address) or not quote_parts(quote.excerpt) or self.skips(quote):
                continue
            if Key.of(quote) not in self.records or self._is_due(self.check(quote), only_unchecked, moved):
                chosen.setdefault(Key.of(quote), quote)
        return list(chosen.values())

    def _is_due(self, check: Verdict, only_unchecked: bool, moved: bool) -> bool:
        if check.status in (Status.UNCHECKED, Status.UNREACHABLE) or check.checked is None:
            return True
        if moved and check.status is Status.MOVED:
            return True
        if self._older_than is not None:
            return not 0 <= (self._today - check.checked).days < self._older_than
        return not only_unchecked

    def skips(self, quote: WrittenSource) -> bool:
        return is_web(quote.address) and is_skipped(quote.address, self._config.skip_hosts)

    def run(self, quotes: list[WrittenSource], *, allow_private: bool) -> Iterator[Reading]:
        reader = Reader(self._config, allow_private=allow_private, history=self._history)
        for reading in reader.read(quotes):
            self.record(reading)
            yield reading

    def check(self, quote: WrittenSource) -> Verdict:
        return recorded_verdict(
            quote, self.records.get(Key.of(quote)) or self._lock.record_for(quote), self._today
        )

    def record(self, reading: Reading) -> None:
        key = Key.of(reading.quote)
        old = self._history(reading.quote)
        if reading.result.status is Status.UNREACHABLE:
            lost = self._lock.record_for(reading.quote) if key not in self._before else None
            known = old or (lost and replace(lost, key=key))
            self.records[key] = self._failed(key, known, reading.result.reason)
            return
        new = self._read(key, reading)
        self.records[key] = old if old and self._is_fresh(old) and _news(old) == _news(new) else new

    def prune(self, quotes: Iterable[WrittenSource], cited_elsewhere: Callable[[set[str]], set[str]]) -> int:
        """Drop the records that none of the quotes has, and count them.

        ``cited_elsewhere`` picks the addresses that another site with this lock may still cite.
        """
        unused = self.records.keys() - map(Key.of, quotes)
        shared = cited_elsewhere({key.words[0] for key in unused}) if unused else set()
        unused = {key for key in unused if key.words[0] not in shared}
        for key in unused:
            del self.records[key]
        return len(unused)

    def _history(self, quote: WrittenSource) -> Record | None:
        record = self._before.get(Key.of(quote))
        return record if record and record.serves(quote) else None

    def _failed(self, key: Key, old: Record | None, reason: str) -> Record:
        """A failure says nothing about the quote, so the last result stands."""
        if old and old.result.status is not Status.UNREACHABLE:
            return replace(old, unreachable_since=old.unreachable_since or self._today, failure=reason)
        if old and old.result.reason == reason and self._is_fresh(old):
            return old
        first, last = self._matched_before(key)
        return Record(key, Result(Status.UNREACHABLE, reason), self._today, first, last)

    def _read(self, key: Key, reading: Reading) -> Record:
        result, origin = replace(reading.result, lines=()), reading.origin
        first, last = self._matched_before(key)
        if result.status in _FOUND:
            first, last = first or self._today, self._today
        elif first and result.status is Status.NOT_FOUND:
            result = replace(result, status=Status.CHANGED, reason=NO_LONGER_THERE)
        return Record(
            key,
            result,
            self._today,
            first,
            last,
            archive=without_credentials(reading.quote.archive) if reading.archived else "",
            final_address=""
            if origin.final_address == without_fragment(key.address)
            else origin.final_address,
            content_sha256=origin.content_sha256,
            extractor=origin.extractor,
        )

    def _matched_before(self, key: Key) -> tuple[date | None, date | None]:
        """When these words were in this source, under any locator: a new one does not erase that."""
        records = self._by_words.get(key.words, [])
        records = [record for record in records if (record.last_matched or self._today) <= self._today]
        return (
            min((r.first_matched for r in records if r.first_matched), default=None),
            max((r.last_matched for r in records if r.last_matched), default=None),
        )

    def _is_fresh(self, record: Record) -> bool:
        """Dates are renewed at half the allowed age, so that regular runs never let a record go stale."""
        limit = self._config.max_age_days / 2
        if self._older_than is not None:
            limit = min(limit, self._older_than)
        age = (self._today - record.checked).days
        return age == 0 or 0 < age < limit


def _news(record: Record) -> object:
    """What is worth a change to the lock. Many pages have a new digest on every visit."""
    result = record.result if record.result.occurrences > 1 else replace(record.result, context=())
    return result, record.archive, record.failure, record.extractor, record.final_address.partition("?")[0]
