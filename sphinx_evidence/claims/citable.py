"""What can be cited in a file, and the usual claim about a dependency, an image or a section."""

from __future__ import annotations

import contextlib
from pathlib import Path

from sphinx_evidence.code.codebase import Missing
from sphinx_evidence.code.definitions import Definition, Name, Unknown, dotted
from sphinx_evidence.code.dependencies import versioned
from sphinx_evidence.code.languages import is_data, is_page
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.evidence.versions import VersionWording
from sphinx_evidence.sources.model import WrittenSource

_LONGEST = 100


def names_in(file: Path, config: Config) -> list[str]:
    """A line for each name, with its value, in the order of the file. Raises ``Unknown``."""
    checker = Checker(config, today())
    if checker.tree.is_ignored(file):
        raise Unknown("git ignores the file, so its names are not listed")
    module = checker.files.code.module(file)
    if module is None:
        raise Missing("the file does not exist")
    names = list(module.names())
    if is_data(file):  # a plain list is one line, and a table is given by its keys
        holders = {name[:-1] for name in names}
        names = [name for name in names if name in holders or not (name[1:] and name[-1].isdecimal())]
        holders = {name[:-1] for name in names}
        names = [name for name in names if name not in holders]
    rows = []
    for name in names:
        with contextlib.suppress(Unknown):
            definition = checker.files.code.find(file, name)
            rows.append((definition.first, dotted(name) + _ending(definition, file, name, checker)))
    return [row for _line, row in sorted(rows, key=lambda row: row[0])]


def _ending(definition: Definition, file: Path, name: Name, checker: Checker) -> str:
    if definition.kind != "value":
        return ""
    source = WrittenSource(f"{file}#{dotted(name)}", "", "", Place(str(file)))
    if not is_data(file) and checker.is_private(parse_source(source)):
        return "  (from a file that git ignores)"
    try:
        text = shown(definition.value().data, python=file.suffix == ".py")
    except Unknown as error:
        return f"  ({error})"
    return f" = {text}" if len(text) <= _LONGEST else f" = {text[: _LONGEST - 1]}…"


def usual_claim(definition: Definition, *, for_map: bool) -> tuple[str, str] | None:
    """The end of the address and a statement, where an exact value would fail at each routine update.

    A map's source has no statement of its own to give the version, so there the address records it.
    """
    name = dotted(definition.name)
    if is_page(definition.file):
        return f"@{definition.pin}", f"What the section `{name}` says."
    kind = versioned(definition.file, definition.name) if is_data(definition.file) else None
    wording = VersionWording(definition, kind, Statement()) if kind else None
    if wording and wording.is_dependency:
        return "=*" if for_map else "", f"We use `{definition.name[-1]}`."
    if wording and wording.versions and wording.versions.image and wording.versions.named:
        release = ".".join(map(str, wording.versions.named[0][:2]))
        image = f"{wording.versions.image}:{release}"
        return f"={image}" if for_map else "", f"We use `{image}`."
    return None
