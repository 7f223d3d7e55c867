"""Opening sources for the audit, each once."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.features.audit.passages import OpenedSource, PassageIndex
from sphinx_evidence.features.audit.prose import FORMATS
from sphinx_evidence.features.audit.registries import RegistryRecord
from sphinx_evidence.sources.address import is_web, local_path, without_credentials, without_fragment
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.fetch.client import Fetched, Fetcher
from sphinx_evidence.sources.formats import extract
from sphinx_evidence.sources.formats.plain import line_view
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.normalise import one_line

_DOCUMENTS = (*FORMATS, ".html", ".htm", ".xhtml", ".pdf", ".docx", ".vtt", ".srt", ".csv", ".log")
_REPORT = "verified means that a source was found, not that it is right"


class SourceOpener:
    def __init__(self, config: Config, audited: Collection[str], *, allow_private: bool) -> None:
        self._config, self._audited = config, frozenset(audited)
        self._fetcher = Fetcher(config, allow_private=allow_private)
        self._documents: dict[str, Document | Unreadable] = {}
        self._libraries: dict[tuple[str, str, str], PassageIndex] = {}

    def resolve(self, link: str, page: str) -> str | None:
        """A link as an address that can be opened. A page can reach no file outside its project."""
        if is_web(link):
            return without_fragment(link)
        with contextlib.suppress(Unreadable, OSError):
            path = local_path(link, Path(page).parent)
            # One audited page does not vouch for another.
            if path.is_relative_to(self._config.root) and path.is_file() and str(path) not in self._audited:
                return str(path)
        return None

    def fetch(self, addresses: Iterable[str]) -> Iterator[str]:
        """Read web pages side by side, yielding each address as it is done."""
        wanted = [address for address in dict.fromkeys(addresses) if address not in self._documents]
        if not wanted:
            return
        for address, fetched in self._fetcher.fetch_all(wanted):
            self._documents[address] = fetched if isinstance(fetched, Unreadable) else self._read(fetched)
            yield address

    def document(self, address: str) -> Document | Unreadable:
        """Of a file, or of a web page that has been fetched."""
        if address not in self._documents:
            try:
                content = read_file(Path(address), self._config.max_source_bytes)
                self._documents[address] = self._read(Fetched(content, address))
            except Unreadable as error:
                self._documents[address] = error
        return self._documents[address]

    def library(self, address: str, origin: str, kind: str) -> PassageIndex | Unreadable:
        document = self.document(address)
        if isinstance(document, Unreadable):
            return document
        if (key := (address, origin, kind)) not in self._libraries:
            self._libraries[key] = PassageIndex(
                OpenedSource(without_credentials(address), origin, document, kind)
            )
        return self._libraries[key]

    def of_record(self, record: RegistryRecord) -> OpenedSource:
        """A work's own text where its registry serves that, and else its abstract."""
        document = self._read(Fetched(record.full_text, "")) if record.full_text else None
        if not isinstance(document, Document):
            view = line_view([record.abstract])
            del view.lines.starts[:]  # its lines are ours, and would make a false locator
            document = Document([view])
        named = replace(document, title=record.title, publisher=" ".join(record.authors))
        return OpenedSource(record.address, "registry", named)

    def files_in(self, places: Iterable[Path]) -> list[str]:
        found: list[Path] = []
        for place in places:
            if not place.exists():
                raise EvidenceError(f"the sources in {shown_path(place)} do not exist")
            whole = place.resolve()
            # Papers and exports are often kept out of git, so nothing is ignored here but hidden files.
            inside = (path for path in sorted(whole.rglob("*")) if path.suffix.lower() in _DOCUMENTS)
            shown = (
                path for path in inside if not any(part[0] == "." for part in path.relative_to(whole).parts)
            )
            found += (path for path in shown if not path.is_symlink()) if whole.is_dir() else [whole]
        return [file for file in map(str, dict.fromkeys(found)) if file not in self._audited]

    def _read(self, fetched: Fetched) -> Document | Unreadable:
        content = fetched.content
        try:
            document = extract(content, self._config.max_source_bytes)
        except Unreadable as error:
            return error
        if _REPORT in one_line(document.views[0].text).lower():
            return Unreadable("it holds the report of an audit, which only repeats the statements")
        doubt = fetched.doubt or document.doubt
        return Unreadable(doubt) if doubt and not content.is_file else document
