"""Scans kept between builds, so that a rebuild reads only the pages that have changed."""

from __future__ import annotations

import contextlib
import hashlib
import pickle
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from sphinx_evidence import __version__
from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.features.audit.pages import Page, page_bytes, parse_page
from sphinx_evidence.features.audit.scan import Scan, scan_page
from sphinx_evidence.sources.model import Unreadable


class KeptScans:
    """Keyed by all that a scan depends on. The file lies beside Sphinx's own pickles."""

    def __init__(self, path: Path, today: date, profiles: Sequence[str]) -> None:
        self._path, self._today, self._profiles = path, today, profiles
        self._old: dict[str, bytes] = {}
        self._new: dict[str, bytes] = {}
        with contextlib.suppress(Exception):  # a damaged pickle can raise anything
            self._old = dict(pickle.loads(path.read_bytes()))

    def scan(self, file: str, format: str) -> Scan:
        """A copy of its own for each caller, since a report changes its statements."""
        try:
            data = page_bytes(Path(file))
        except Unreadable as error:
            return scan_page(Page(file, error), self._today, self._profiles)
        inputs = repr((__version__, file, format, self._today, self._profiles)).encode("utf-8", "replace")
        key = hashlib.sha256(inputs + data).hexdigest()
        with contextlib.suppress(Exception):
            self._new[key] = self._new.get(key) or self._old[key]
            kept: Scan = pickle.loads(self._new[key])
            return kept
        scan = scan_page(parse_page(file, data, format), self._today, self._profiles)
        self._new[key] = pickle.dumps(scan)
        return scan

    def save(self) -> None:
        if self._new != self._old:
            write_atomic(self._path, pickle.dumps(self._new))
