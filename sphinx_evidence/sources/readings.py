"""Reading sources for `verify`: each is fetched and parsed once, however many quotes cite it."""

from __future__ import annotations

import hashlib
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.sources.address import (
    is_skipped,
    is_web,
    local_path,
    without_credentials,
    without_fragment,
)
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.examine import Result, examine
from sphinx_evidence.sources.fetch.client import Fetched, Fetcher
from sphinx_evidence.sources.formats import EXTRACTOR_VERSION, extract
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.lock import Record
from sphinx_evidence.sources.model import Status, WrittenSource
from sphinx_evidence.sources.relocate import corrected_quote


class Origin(NamedTuple):
    """Which bytes were read, and how."""

    final_address: str = ""
    content_sha256: str = ""
    content_type: str = ""
    extractor: str = ""


class OpenedSource(NamedTuple):
    document: Document
    origin: Origin


@dataclass(frozen=True, slots=True)
class Reading:
    quote: WrittenSource
    result: Result
    origin: Origin = field(default_factory=Origin)
    archived: bool = False
    corrected: Reading | None = None
    """For a moved quote, the reading of the same words with the suggested locator."""


Progress = Callable[[Iterator[Reading], int], Iterable[Reading]]
"""Passes on so many readings as they arrive, and may show how far the work has come."""


class Reader:
    def __init__(
        self,
        config: Config,
        *,
        allow_private: bool = False,
        history: Callable[[WrittenSource], Record | None] = lambda quote: None,
    ) -> None:
        self.config = config
        self._fetcher = Fetcher(config, allow_private=allow_private)
        self._history = history

    def open(self, address: str, citing_file: Path) -> OpenedSource:
        """One source, from the web or from anywhere on this machine. Raises `Unreadable`."""
        if is_web(address):
            return self._parse(self._fetcher.fetch(address))
        path = local_path(address, citing_file.parent, self.config.root)
        content = read_file(path, self.config.max_source_bytes)
        if path == citing_file.resolve():
            content = replace(content, own_lines=((1, sys.maxsize),))
        return self._parse(Fetched(content, str(path)))

    def read(self, quotes: Iterable[WrittenSource]) -> Iterator[Reading]:
        """One reading for each quote, as its source arrives."""
        failed: dict[WrittenSource, Reading] = {}
        for quote, source in self._sources(quotes, _file_or_page):
            reading = self._examine(quote, source)
            if self._wants_archive(reading, source):
                failed[quote] = reading
            else:
                yield reading
        for quote, source in self._sources(failed, lambda quote: quote.archive):
            yield self._better(failed[quote], self._examine(quote, source, archived=True))

    def _sources(
        self, quotes: Iterable[WrittenSource], address_of: Callable[[WrittenSource], str]
    ) -> Iterator[tuple[WrittenSource, OpenedSource | Unreadable]]:
        web, files = defaultdict(list), defaultdict(list)
        for quote in quotes:
            address = address_of(quote)
            if is_web(address):
                web[without_fragment(address)].append(quote)
            else:
                files[address, Path(quote.place.file)].append(quote)
        for (address, citing_file), group in files.items():
            source = _attempt(self.open, address, citing_file)
            yield from ((quote, source) for quote in group)
        # Parsing stays in this thread: it needs the processor, and PDFium allows no other.
        for address, fetched in self._fetcher.fetch_all(web) if web else ():
            source = fetched if isinstance(fetched, Unreadable) else _attempt(self._parse, fetched)
            yield from ((quote, source) for quote in web[address])

    def _parse(self, fetched: Fetched) -> OpenedSource:
        content = fetched.content
        digest = hashlib.sha256(content.data).hexdigest()
        extractor = f"{content.format}/{EXTRACTOR_VERSION}"
        origin = Origin(fetched.final_address, digest, content.content_type or "text/plain", extractor)
        document = extract(content, self.config.max_source_bytes)
        return OpenedSource(replace(document, doubt=fetched.doubt or document.doubt), origin)

    def _examine(
        self, quote: WrittenSource, source: OpenedSource | Unreadable, *, archived: bool = False
    ) -> Reading:
        if isinstance(source, Unreadable):
            return Reading(quote, Result(Status.UNREACHABLE, str(source)))
        record = self._history(quote)
        earlier = record.result if record and bool(record.archive) == archived else None
        result = examine(source.document, quote, earlier)
        corrected = None
        if (result.suggested_locator or result.suggested_fragment) and not result.maybe_twin:
            right = corrected_quote(quote, result.suggested_locator, result.suggested_fragment)
            corrected = Reading(right, examine(source.document, right), source.origin, archived)
        return Reading(quote, result, source.origin, archived, corrected)

    def _wants_archive(self, reading: Reading, source: OpenedSource | Unreadable) -> bool:
        """A passing failure must not let an old copy paper over what the original was seen to say."""
        archive = reading.quote.archive
        if reading.result.status is not Status.UNREACHABLE or not is_web(archive):
            return False
        record = self._history(reading.quote)
        seen = record is not None and not record.archive and record.result.status is not Status.UNREACHABLE
        return (isinstance(source, Gone) or not seen) and not is_skipped(archive, self.config.skip_hosts)

    def _better(self, original: Reading, copy: Reading) -> Reading:
        record = self._history(original.quote)
        # The copy may be older than words that the original is known to have held.
        outdated = (
            copy.result.status is Status.NOT_FOUND and record and record.first_matched and not record.archive
        )
        if copy.result.status is not Status.UNREACHABLE and not outdated:
            return copy
        address = without_credentials(original.quote.archive)
        reason = f"{original.result.reason}; and in the archived copy `{address}`, {copy.result.reason}"
        return replace(original, result=replace(original.result, reason=reason))


def _file_or_page(quote: WrittenSource) -> str:
    named = parse_address(quote.address)
    return named.path if named else quote.address


def _attempt(action: Callable[..., OpenedSource], *arguments: object) -> OpenedSource | Unreadable:
    try:
        return action(*arguments)
    except Unreadable as error:
        return error
