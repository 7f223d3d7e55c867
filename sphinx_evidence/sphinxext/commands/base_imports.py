"""Making the reader of a base commit import that commit's code, where it would import the working tree's."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

_OURS = __name__.partition(".")[0]


def import_from_base(working: Path, base: Path) -> None:
    """``PYTHONPATH`` and an editable install lead into the working tree, by a path or by a finder."""
    twins = (_twin(entry, working, base) for entry in sys.path)
    sys.path[:] = [str(it) for pair in zip(twins, sys.path, strict=True) for it in pair if it]
    sys.meta_path.insert(0, _BaseFinder(working, base))


class _BaseFinder:
    def __init__(self, working: Path, base: Path) -> None:
        self._working, self._base = working, base

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] == _OURS:  # the snapshot must be of the kind that the other side reads
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is None:
            # What is compiled or generated, such as `_version.py`, is in no commit.
            folders = (_twin(folder, self._base, self._working) for folder in path or ())
            return PathFinder.find_spec(name, [str(folder) for folder in folders if folder])
        twin = _twin(spec.origin, self._working, self._base) if spec.origin and spec.has_location else None
        return spec_from_file_location(name, twin) if twin else spec


def _twin(path: str, tree: Path, other: Path) -> Path | None:
    """The same file or folder in the other tree, if that has it."""
    real = Path(path).resolve()
    if not real.is_relative_to(tree):
        return None
    twin = other / real.relative_to(tree)
    return twin if twin.exists() else None
