"""Noticing a changed page by its content.

Sphinx reads a page again only when its time is newer, which it is not after `cp -p`, `rsync -a` or `tar`.
"""

from __future__ import annotations

from collections.abc import Set
from functools import cache
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_evidence.core.cache import digest
from sphinx_evidence.sphinxext.domain import EvidenceDomain


def note_contents(env: BuildEnvironment) -> None:
    """Of the page just read, the files that it includes, and the modules whose docstrings it shows."""
    domain = EvidenceDomain.of(env)
    needed = (Path(env.srcdir, file) for file in env.dependencies.get(env.docname, ()))
    files = [*(path for path, _ in domain.sources), *(path for path in needed if path.suffix == ".py")]
    domain.contents[env.docname] = {str(path): _content(str(path)) for path in files}


def changed_pages(
    app: Sphinx, env: BuildEnvironment, added: Set[str], changed: Set[str], removed: Set[str]
) -> list[str]:
    content = cache(_content)
    return [
        name
        for name, files in EvidenceDomain.of(app.env).contents.items()
        if name not in changed
        and name not in removed
        and any(content(file) != before for file, before in files.items())
    ]


def _content(file: str) -> str | None:
    try:
        return digest(Path(file).read_bytes())
    except OSError:
        return None
