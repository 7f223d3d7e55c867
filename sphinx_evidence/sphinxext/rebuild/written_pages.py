"""Knowing which pages to write again when something that they show has changed elsewhere.

Sphinx's environment is shared between builders and saved before writing, so it cannot say what an output
folder holds. Each folder has its own record, which keeps a digest only while its file is current.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Set
from pathlib import Path

from sphinx.application import Sphinx

from sphinx_evidence.core.files import write_atomic


def _path(app: Sphinx) -> Path:
    output = hashlib.sha256(f"{app.builder.name} {app.outdir}".encode(errors="replace")).hexdigest()[:16]
    return Path(app.doctreedir) / f"evidence-{output}.json"


def _load(app: Sphinx) -> dict[str, str]:
    try:
        return dict(json.loads(_path(app).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def outdated(app: Sphinx, digests: Mapping[str, str]) -> list[str]:
    """The pages to write, also those that no longer show anything of ours.

    Their digests leave the record now, in case this build is interrupted.
    """
    recorded = {page: digest for page, digest in _load(app).items() if page in app.env.found_docs}
    stale = sorted(page for page in {*digests, *recorded} if digests.get(page) != recorded.get(page))
    if stale:
        _save(app, recorded | dict.fromkeys(stale, ""))
    return stale


def note_written(app: Sphinx, digests: Mapping[str, str], written: Set[str]) -> None:
    recorded = _load(app)
    kept = {page: digest for page, digest in recorded.items() if page not in written}
    if (current := kept | {page: digests[page] for page in written & digests.keys()}) != recorded:
        _save(app, current)


def _save(app: Sphinx, record: Mapping[str, str]) -> None:
    write_atomic(_path(app), json.dumps(record, sort_keys=True).encode())
