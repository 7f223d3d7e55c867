"""The claims and maps in each version of a file, kept between builds by git's id for that version."""

from __future__ import annotations

import pickle
from collections.abc import Callable

from sphinx_evidence.core.cache import Cache, digest_of
from sphinx_evidence.history.scan import Scanner
from sphinx_evidence.history.versions import Version

_Key = tuple[str, str, bool]
"""A file, a blob, and whether the file is read as a map."""


class Scans:
    def __init__(self, scanner: Scanner, cache: Cache | None, *, is_private: bool) -> None:
        if cache and is_private:
            # Sphinx keeps the cache inside the site by default, and it would be published with it.
            cache.save("scans", {})
            cache = None
        self._scanner, self._cache = scanner, cache
        self._conditions = digest_of(sorted(scanner.holds))
        # Pickled one by one, since a trail of a few claims needs few of them.
        self._kept: dict[_Key, bytes] = (cache.load("scans", self._conditions) if cache else None) or {}
        self._new: dict[_Key, list[Version]] = {}
        self._used: dict[_Key, list[Version] | None] = {}

    def of(self, file: str, blob: str, content: Callable[[], bytes | None]) -> list[Version] | None:
        """None if there is no ``content``, as in a partial clone."""
        key = file, blob, file in self._scanner.map_files
        if key in self._used:
            return self._used[key]
        if key in self._kept:
            self._used[key] = pickle.loads(self._kept[key])
        elif (data := content()) is None:
            self._used[key] = None
        else:
            self._used[key] = self._new[key] = self._scanner.scan_with_record(file, data)
        return self._used[key]

    def save(self) -> None:
        if self._cache and self._new:
            new = {key: pickle.dumps(versions) for key, versions in self._new.items()}
            self._cache.save("scans", self._kept | new, self._conditions)
