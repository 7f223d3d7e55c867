"""Scans kept between builds, so that a rebuild reads only the pages that have changed."""

from __future__ import annotations

import contextlib
import pickle
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from sphinx_evidence.core.cache import Cache, digest
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.features.audit.pages import PageProse, page_bytes, parse_page
from sphinx_evidence.features.audit.scan import PageScan, scan_page


class ScanCache:
    """The date and the profiles are part of the cache's context, so a scan's key is only its page."""

    def __init__(self, cache: Cache, today: date, profiles: Sequence[str]) -> None:
        self._cache, self._today, self._profiles = cache, today, profiles
        self._old: dict[str, bytes] = cache.load("audit") or {}
        self._new: dict[str, bytes] = {}

    def scan(self, file: str, format: str) -> PageScan:
        """A copy of its own for each caller, since a report changes its statements."""
        try:
            data = page_bytes(Path(file))
        except Unreadable as error:
            return scan_page(PageProse(file, error), self._today, self._profiles)
        key = digest(repr((file, format)).encode() + data)
        with contextlib.suppress(Exception):  # it is missing, or damaged, which can raise anything
            self._new[key] = self._new.get(key) or self._old[key]
            kept: PageScan = pickle.loads(self._new[key])
            return kept
        scan = scan_page(parse_page(file, data, format), self._today, self._profiles)
        self._new[key] = pickle.dumps(scan)
        return scan

    def save(self) -> None:
        if self._new != self._old:
            self._cache.save("audit", self._new)
