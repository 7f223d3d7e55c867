"""Noticing by content that a page must be read again.

Sphinx reads a page again only when its time is newer, which it is not after `cp -p`, `rsync -a` or `tar`.
Nor does it know that a file which was missing has appeared, or what the hooks of ``conf.py`` do to a page.
"""

from __future__ import annotations

import re
from collections.abc import Set
from functools import cache
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from sphinx_evidence.core.cache import file_digest
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.nodes import elements
from sphinx_evidence.sphinxext.rebuild.setup_state import SetupState, modules_of_hooks

_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|webp|svgz?|pdf|mp[34]|webm|zip|gz|xz)", re.I)
_INSERTS_A_FILE = re.compile(r"include::|:file:")


def note_contents(app: Sphinx, doctree: nodes.document) -> None:
    """Of the page just read, and of each file that its text came from."""
    env, domain = app.env, EvidenceDomain.of(app.env)
    files = {str(path) for path, _ in domain.sources} | _dependencies(env, env.docname)
    files |= modules_of_hooks(app, domain.setup_state)
    domain.contents[env.docname] = {file: file_digest(file) for file in files}
    # docutils notes no dependency on a file that it could not open.
    messages = (node for node in elements(doctree) if isinstance(node, nodes.system_message))
    if any(message["level"] >= 3 and _INSERTS_A_FILE.search(message.astext()) for message in messages):
        env.note_reread()


def changed_pages(
    app: Sphinx, env: BuildEnvironment, added: Set[str], changed: Set[str], removed: Set[str]
) -> list[str]:
    domain = EvidenceDomain.of(app.env)
    earlier: SetupState | None = domain.data.get("setup")
    domain.setup_state = domain.data["setup"] = SetupState.of(app)
    if earlier is None or domain.setup_state.differs_from(earlier):
        return list(domain.contents)
    content = cache(file_digest)

    def has_changed(name: str, files: dict[str, str | None]) -> bool:
        has_new_catalogue = not _dependencies(app.env, name) <= files.keys()
        return has_new_catalogue or any(content(file) != before for file, before in files.items())

    return [
        name
        for name, files in domain.contents.items()
        if name not in changed and name not in removed and has_changed(name, files)
    ]


def _dependencies(env: BuildEnvironment, page: str) -> set[str]:
    """Without images and archives, which may be large and add no text."""
    needed = (Path(env.srcdir, file) for file in env.dependencies.get(page, ()))
    return {str(file) for file in needed if not _MEDIA.fullmatch(file.suffix)}
