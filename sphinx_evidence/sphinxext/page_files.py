"""Which files Sphinx would take for pages, also among those that no longer exist."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.matching import patmatch


@dataclass(frozen=True)
class PageFiles:
    folder: Path
    suffixes: tuple[str, ...]
    included: tuple[str, ...]
    excluded: tuple[str, ...]

    @staticmethod
    def of(app: Sphinx) -> PageFiles:
        config = app.config
        excluded = (*config.exclude_patterns, *config.templates_path, "**/_sources")
        folder = Path(app.srcdir).resolve()
        return PageFiles(folder, tuple(config.source_suffix), tuple(config.include_patterns), excluded)

    def page_name(self, file: str | Path, also_excluded: Sequence[str] = ()) -> str:
        """Return the name that a file at this real path has as a page. Empty if it would be none."""
        if not Path(file).is_relative_to(self.folder):
            return ""
        path = Path(file).relative_to(self.folder)
        name = path.as_posix()
        suffix = next(filter(name.endswith, self.suffixes), "")
        is_excluded = any(
            patmatch(p.as_posix(), glob)
            for p in (path, *path.parents)
            for glob in (*self.excluded, *also_excluded)
        )
        is_included = any(patmatch(name, glob) for glob in self.included)
        return name.removesuffix(suffix) if suffix and is_included and not is_excluded else ""
