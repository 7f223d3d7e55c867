"""Finding the records in all of a project's files."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.core.ignored import Ignored
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.features.contracts.carriers import LANGUAGES, PYTHON, SHELL, Language, records
from sphinx_evidence.features.contracts.config import ContractSettings
from sphinx_evidence.features.contracts.model import MARKER, Record

_NEEDLE = MARKER.encode()
_SCRIPT = re.compile(rb"#![^\n]*\b(?:(python)|(?:ba|z|k|da)?sh\b)")
_FIRST_READ = 2**16
_COARSEST_CLOCK = 2 * 10**9
"""In nanoseconds. A file that is younger could be edited again and keep its times."""
_FIXED_TIMES = 10**18
"""September 2001. An older time of change comes from an image that gives all its files the same."""


@dataclass
class FoundRecords:
    records: list[Record] = field(default_factory=list)
    unreadable: list[UnreadableFile] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.records or self.unreadable)


def scan_project(config: Config, skip: Collection[str], cache: Cache) -> FoundRecords:
    """A rebuild opens only the files that have changed, or that hold a record."""
    if os.name == "nt":  # there, every time of a file can be set back
        return scan(config.root, config, skip)
    empty = _EmptyFiles(cache.load("without-contracts") or set())
    found = scan(config.root, config, skip, empty)
    if empty.now != empty.earlier:
        cache.save("without-contracts", empty.now)
    return found


class _EmptyFiles:
    """The files that hold no record, each known by a stamp that any edit changes."""

    def __init__(self, earlier: set[int]) -> None:
        self.earlier, self.now = earlier, set[int]()
        self._settled = time.time_ns() - _COARSEST_CLOCK

    def read(self, path: str, language: Language | None, limit: int) -> tuple[str, Language] | None:
        status = os.lstat(path)
        # Unlike the time of modification, no program can set the time of change back.
        stamp = hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        read = None if stamp in self.earlier else _read(path, language, limit)
        if not read and _FIXED_TIMES < status.st_ctime_ns < self._settled:
            self.now.add(stamp)
        return read


def scan(
    root: Path, config: Config, skip: Collection[str] = (), empty: _EmptyFiles | None = None
) -> FoundRecords:
    """``skip`` holds the absolute paths of folders to leave out."""
    read_file = empty.read if empty else _read
    found: dict[str, tuple[str, Language] | UnreadableFile] = {}

    def may_hold_one(path: str) -> bool:
        _stem, dot, suffix = path.rpartition(os.sep)[2].rpartition(".")
        language = LANGUAGES.get(suffix.lower()) if dot else None
        if dot and not language:
            return False
        try:
            if read := read_file(path, language, config.max_source_bytes):
                found[path] = read
        except OSError as error:
            found[path] = UnreadableFile(path, (error.strerror or "unknown error").lower())
        except Unreadable:
            found[path] = UnreadableFile(path, "its encoding is not known", fix="Save it as UTF-8.")
        return path in found

    result, ignored = FoundRecords(), Ignored(root)
    ignore = config.of(ContractSettings).skip_contracts if root == config.root else ()
    for path in project_files(root, may_hold_one, ignore=ignore, skip=skip):
        read = found.pop(path)
        if Path(path) in ignored:  # as by the user's own settings for git
            continue
        if isinstance(read, UnreadableFile):
            result.unreadable.append(read)
        else:
            result.records += records(path, *read)
    result.records.sort(key=lambda record: record.place)
    return result


def _read(path: str, language: Language | None, limit: int) -> tuple[str, Language] | None:
    """The text of a file that mentions the marker. Most do not, so this avoids all that it can."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        data = os.read(descriptor, _FIRST_READ)
        if language is None and (script := _SCRIPT.match(data)):
            language = PYTHON if script[1] else SHELL
        if language is None:
            return None
        if len(data) == _FIRST_READ:
            if os.fstat(descriptor).st_size > limit:
                return None
            data += b"".join(iter(lambda: os.read(descriptor, 2**24), b""))
    finally:
        os.close(descriptor)
    narrow = data.replace(b"\0", b"") if b"\0" in data else data  # UTF-16
    if _NEEDLE not in narrow.lower():
        return None
    from sphinx_evidence.sources.formats import Content
    from sphinx_evidence.sources.formats.charset import decode_text

    try:
        text = decode_text(Content(data))[0]
    except Unreadable:
        if b"\0" in data:  # a program, in which the marker is only data
            return None
        raise
    return None if "\0" in text else (text, language)
