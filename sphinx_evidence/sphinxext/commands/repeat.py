"""The workflow behind ``check --against``: building a published record again, and comparing the two."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence import __version__
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.dates import as_of
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.git import Repository
from sphinx_evidence.history.record import Json, differences, read_record
from sphinx_evidence.sphinxext.commands.reader import find_source, read_export


class Repetition(NamedTuple):
    differences: list[Finding]
    notes: list[str]
    """What limits the comparison."""
    export: Json
    """What this checkout gives."""


def repeat(source: Path | None, address: str, tags: Sequence[str], *, allow_private: bool) -> Repetition:
    record = read_record(address, load_config(find_source(source))[0], allow_private=allow_private)
    build = record.data.get("build", {})
    with as_of(date.fromisoformat(record.data["date"])):
        export, root = read_export(source, [*build.get("tags", ()), *tags], build.get("language"))
    ours = json.loads(export)
    found = list(differences(record, ours, root))
    notes = list(_notes(build))
    if found and ours["build"]["commit"] and Repository.around(root).shallow_commits():
        notes.append(
            "this clone is shallow, so it may not show who accepted a risk; run `git fetch --unshallow`"
        )
    return Repetition(found, notes, ours)


def _notes(build: Json) -> Iterator[str]:
    if not build.get("commit"):
        yield "the record names no commit"
    if build.get("uncommitted"):
        yield "the record was built with changes that its commit does not have"
    if build.get("version") != __version__:
        release = f"sphinx-evidence {build['version']}" if build else "an earlier sphinx-evidence"
        yield f"the record is by {release}, and this is {__version__}; only keys that both write are compared"
