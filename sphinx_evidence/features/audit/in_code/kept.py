"""Results that last from one build to the next, each for as long as the files that it read are the same."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.snapshot import States, WorkTree
from sphinx_evidence.evidence.files import ProjectFiles

T = TypeVar("T")


class Kept:
    def __init__(self, config: Config, tree: WorkTree, cache: Cache | None = None) -> None:
        self.files, self.tree, self._cache = ProjectFiles(config, tree, today()).without_ignored, tree, cache
        self._old: dict[Hashable, tuple[Any, States]] = (cache and cache.load("audit-code")) or {}
        self._new: dict[Hashable, tuple[Any, States]] = {}

    def __call__(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``function(files, *arguments)``. The caller must not change it."""
        key = function.__name__, arguments
        if key not in self._new:
            if key in self._old and self.tree.is_unchanged(self._old[key][1]):
                self._new[key] = self._old[key]
            else:
                with self.files.recording() as read:
                    made = function(self.files, *arguments)
                self._new[key] = made, self.tree.states_of(read)
        result: T = self._new[key][0]
        self.tree.note(self._new[key][1])
        return result

    def save(self) -> None:
        if self._cache:
            self._cache.save("audit-code", self._new)
