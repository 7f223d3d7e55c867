"""Knowing which pages to write again when something that they show has changed elsewhere.

Sphinx's environment is shared between builders and saved before writing, so it cannot say what an output
folder holds. Each folder has its own record, and a page is in it only while its file is known to be current.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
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
    """The pages to write. They leave the record now, in case this build is interrupted."""
    current = {page: digest for page, digest in _load(app).items() if digests.get(page) == digest}
    write_atomic(_path(app), json.dumps(current, sort_keys=True).encode())
    return sorted(digests.keys() - current.keys())


def note_written(app: Sphinx, digests: Mapping[str, str]) -> None:
    write_atomic(_path(app), json.dumps({**_load(app), **digests}, sort_keys=True).encode())
