"""Writing ``evidence.json``, ``evidence.csv`` and the badge beside the pages."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from sphinx_evidence import __version__
from sphinx_evidence.core.cache import digest, digest_of, file_digest
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import read_bytes, shown_path, write_atomic
from sphinx_evidence.history.checkout import checkout_at
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.rebuild.build import Build

_NAMES = ("evidence.json", "evidence.csv", "evidence-badge.svg")


def write_exports(build: Build, folder: Path) -> None:
    """Unless the files there are those that were last written from the same rows."""
    outcome, cache, about = build.outcome, build.context.cache, about_build(build)
    rows = [shown.rows for shown in outcome.shown.values()]
    key = digest_of((rows, outcome.decisions, outcome.badge, about))
    paths = [folder / name for name in _NAMES]
    written = cache.load("exports", key)
    if written and written == _contents(paths):
        return
    from sphinx_evidence.render.export import Files

    files = Files(about, outcome.decisions)
    write_atomic(paths[0], files.json(map(build.rows, list(outcome.shown))))
    write_atomic(paths[1], files.csv())
    write_atomic(paths[2], outcome.badge)
    cache.save("exports", _contents(paths), key)


def about_build(build: Build) -> dict[str, Any]:
    """Return the ``build`` of ``evidence.json``: all that someone needs to repeat it."""
    context, states = build.context, build.outcome.pages.values()
    root, pages = context.config.root, context.page_files
    checkout = checkout_at(root)
    uncommitted = {file for state in states for file in state.uncommitted}
    deleted = filter(pages.page_name, checkout.deleted(str(pages.folder), pages.suffixes))
    uncommitted.update(shown_path(file, root) for file in deleted)
    cited = {shown_path(file, root): file for state in states for file in state.cited if os.path.isfile(file)}  # noqa: PTH113
    return {
        "commit": checkout.commit or None,
        "uncommitted": sorted(uncommitted),
        "date": str(context.today),
        "version": __version__,
        "language": context.app.config.language,
        "tags": sorted(context.app.tags),
        "test_reports": sorted({file for state in states for file in state.reports}),
        "files": {name: _text_digest(Path(cited[name]), context) for name in sorted(cited)},
    }


def _text_digest(file: Path, context: BuildContext) -> str | None:
    """None for a file that cannot be read, or that git ignores: a secret can be guessed from its digest."""
    checkout = checkout_at(context.config.root)
    if (not checkout.commit or checkout.differs(str(file))) and file in context.tree.ignored:
        return None
    try:
        data = read_bytes(file, context.config.max_source_bytes)
    except Unreadable:
        return None
    # Git may give the files of one commit other line endings on Windows.
    return digest(data if b"\0" in data else data.replace(b"\r\n", b"\n"))


def _contents(paths: list[Path]) -> list[str] | None:
    """None unless all can be read."""
    digests = list(filter(None, map(file_digest, paths)))
    return digests if len(digests) == len(paths) else None
