"""Writing ``evidence.json``, ``evidence.csv`` and the badge beside the pages."""

from __future__ import annotations

from pathlib import Path

from sphinx_evidence.core.cache import digest_of, file_digest
from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.sphinxext.rebuild.build import Build

_NAMES = ("evidence.json", "evidence.csv", "evidence-badge.svg")


def write_exports(build: Build, folder: Path) -> None:
    """Unless the files there are those that were last written from the same rows."""
    outcome, cache = build.outcome, build.context.cache
    key = digest_of(([shown.rows for shown in outcome.shown.values()], outcome.decisions, outcome.badge))
    paths = [folder / name for name in _NAMES]
    written = cache.load("exports", key)
    if written and written == _contents(paths):
        return
    from sphinx_evidence.render.export import Files

    files = Files(build.context.today, outcome.decisions)
    write_atomic(paths[0], files.json(map(build.rows, list(outcome.shown))))
    write_atomic(paths[1], files.csv())
    write_atomic(paths[2], outcome.badge)
    cache.save("exports", _contents(paths), key)


def _contents(paths: list[Path]) -> list[str] | None:
    """None unless all can be read."""
    digests = list(filter(None, map(file_digest, paths)))
    return digests if len(digests) == len(paths) else None
