"""The entries of the ``obligations`` setting, checked, each with the line that it is written on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import read_settings_text, rows_with_key
from sphinx_evidence.core.files import NotText
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.settings import read_table
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.obligations import globs
from sphinx_evidence.features.obligations.config import (
    KINDS,
    OBLIGATION_SCHEMA,
    ObligationSettings,
    ObligationTable,
    ReferenceTable,
    SelectionTable,
)

_REFERENCE_DEFAULTS = {
    "swagger": ("operation",),
    "prisma": ("model",),
    "typescript": ("type",),
    "python": ("class", "function"),
}
_CHECKLISTS = ("markdown", "rst", "claims")
_CARRIERS = "evidence-exclude-carriers"
_HEADER = re.compile(r"\s*\[\[[^\]]*\bobligations\s*\]\]")
_NOT_OURS = {
    "package": "Installed packages are not read. Name files in the project with `files`.",
    "url": "Addresses are not fetched. Keep a copy in the project, and name it with `file`.",
}

Problem = tuple[str, str, str | None]
"""The key at fault, the message and the fix."""


@dataclass(frozen=True, slots=True)
class Selection:
    type: str
    root: str
    """An absolute path."""
    files: tuple[str, ...]
    kinds: tuple[str, ...]
    place: Place = field(compare=False)

    @property
    def label(self) -> str:
        return ", ".join(self.files) or self.type


@dataclass(frozen=True, slots=True)
class Reference:
    selection: Selection
    checklist: bool
    require_review: bool
    plain_review: bool
    no_exclusions: bool
    unique: bool
    single: bool


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str
    hosts: Selection
    references: tuple[Reference, ...]
    carriers: tuple[str, ...]
    disabled: bool

    @property
    def types(self) -> set[str]:
        return {self.hosts.type, *(reference.selection.type for reference in self.references)}


class _Lines:
    """The lines of one entry."""

    def __init__(self, place: Place, lines: list[str]) -> None:
        self.place, self._lines = place, lines

    def of(self, key: str, reference: int | None = None) -> Place:
        start = 0
        if reference is not None:
            start = self._find("reference", 0)[0]
            types = self._find("type", start)
            # Of several references, each is taken to start where its `type` is.
            start = types[min(reference, len(types) - 1)] if reference else start
        return Place(self.place.file, self.place.line + (self._find(key, start)[0] if key else start))

    def _find(self, key: str, start: int) -> list[int]:
        return rows_with_key(self._lines, key, start) or [start]


def _entry_lines(config: Config, count: int) -> list[_Lines]:
    place = config.places.get("obligations", Place(str(config.root)))
    try:
        lines = read_settings_text(Path(place.file)).split("\n")
    except (OSError, NotText):
        lines = []
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    if len(starts) != count:
        return [_Lines(place, lines[place.line - 1 :] if count == 1 else [])] * count
    ends = [*starts[1:], len(lines)]
    return [_Lines(Place(place.file, a + 1), lines[a:b]) for a, b in zip(starts, ends, strict=True)]


def read_entries(config: Config) -> tuple[list[Declaration], list[Finding]]:
    """The entries that are well formed, and what is wrong with the others."""
    entries, findings = [], list[Finding]()
    tables = config.of(ObligationSettings).obligations
    if not tables:
        return [], []
    for number, (given, lines) in enumerate(zip(tables, _entry_lines(config, len(tables)), strict=True), 1):
        problems = list(_shape_problems(given))
        if not problems:
            table = read_table(ObligationTable, given)
            problems = list(_problems(table, config.root))
            if not problems:
                entries.append(_entry(table, lines, config.root))
        called = f"the obligation `{given['name']}`" if given.get("name") else f"obligation {number}"
        findings += (
            finding("invalid-config", lines.of(key, reference), f"in {called}, {message}", fix=fix)
            for reference, (key, message, fix) in problems
        )
    return entries, findings


def _shape_problems(table: Mapping[str, object]) -> Iterator[tuple[int | None, Problem]]:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(OBLIGATION_SCHEMA).iter_errors(table):
        path = list(error.absolute_path)
        reference = (
            next((s for s in path[1:2] if isinstance(s, int)), 0) if path[:1] == ["reference"] else None
        )
        key = next((step for step in reversed(path) if isinstance(step, str)), "")
        schema: Any = error.schema
        given: Any = error.instance
        if error.validator == "additionalProperties":
            for name in given.keys() - schema["properties"].keys():
                fix = _NOT_OURS.get(name) or did_you_mean(str(name), schema["properties"])
                yield reference, (str(name), f"`{name}` is not a setting", fix)
        elif error.validator == "enum" and given == "swagger":
            yield reference, (key, "`swagger` cannot be a host", "Make it the `reference` of another entry.")
        elif error.validator == "enum":
            fix = did_you_mean(str(given), schema["enum"]) or f"Use one of {_quoted(schema['enum'])}."
            yield reference, (key, f"`{given}` is not a type", fix)
        else:
            yield reference, (key, f"`{key}`: {error.message}" if key else error.message, None)


def _quoted(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _problems(table: ObligationTable, root: Path) -> Iterator[tuple[int | None, Problem]]:
    for problem in (
        *_selection_problems(table, root),
        *_glob_problems(_CARRIERS, table.evidence_exclude_carriers),
    ):
        yield None, problem
    for index, reference in enumerate(table.reference):
        for problem in (*_selection_problems(reference, root), *_checklist_problems(reference)):
            yield index, problem
        if reference.checklist and table.evidence_exclude_carriers and not reference.no_evidence_exclude:
            message = f"`checklist` contradicts `{_CARRIERS}`: each host excludes for itself"
            fix = "Remove the carriers, or set `no-evidence-exclude` on the checklist."
            yield None, (_CARRIERS, message, fix)


def _checklist_problems(reference: ReferenceTable) -> Iterator[Problem]:
    if not reference.checklist:
        return
    if reference.type not in _CHECKLISTS:
        yield "checklist", f"a `{reference.type}` reference cannot be a checklist", "Remove it."
    fix = "Remove one: in a checklist every host cites every unit."
    if reference.unique_evidence:
        yield "unique-evidence", "`checklist` contradicts `unique-evidence`", fix
    if reference.single_evidence_per_symbol:
        yield "single-evidence-per-symbol", "`checklist` contradicts `single-evidence-per-symbol`", fix


def _kinds(table: SelectionTable) -> tuple[str, ...]:
    """A map's node has no comment, so it hosts nothing."""
    return ("claim",) if isinstance(table, ObligationTable) and table.type == "claims" else KINDS[table.type]


def _file(table: SelectionTable) -> str:
    return table.file if isinstance(table, ReferenceTable) else ""


def _selection_problems(table: SelectionTable, root: Path) -> Iterator[Problem]:
    given = {"file": _file(table), "files": table.files}
    needed, other = ("file", "files") if table.type == "swagger" else ("files", "file")
    if given[other]:
        yield other, f"`{table.type}` takes `{needed}`, not `{other}`", f"did you mean `{needed}`?"
    elif not given[needed] and table.type != "claims":
        yield "type", f"`{needed}` is missing", f"Add `{needed}`."
    kinds = _kinds(table)
    for kind in table.symbol:
        if kind not in kinds:
            yield "symbol", f"`{kind}` is not a symbol of `{table.type}` here", f"Use {_quoted(kinds)}."
    yield from _path_problems("root", table.root, _path(root, table.root), root)
    yield from _path_problems("file", _file(table), _path(root, table.root, _file(table)), root)
    yield from _glob_problems("files", table.files)


def _path_problems(key: str, written: str, path: str, root: Path) -> Iterator[Problem]:
    if "://" in written:
        yield key, f"`{key}` cannot be an address", _NOT_OURS["url"]
    elif "\0" in written:
        yield key, f"`{key}` is not a path", None
    elif written and not Path(os.path.realpath(path)).is_relative_to(root):
        fix = "Put `evidence.toml` in a folder that holds both."
        yield key, f"`{key}` is outside the project, and nothing there is read", fix


def _glob_problems(key: str, patterns: tuple[str, ...]) -> Iterator[Problem]:
    for pattern in filter(globs.escapes, patterns):
        yield key, f"the glob `{pattern}` leaves its root", "Set `root`, and write the glob from there."
    if patterns and all(pattern.startswith("!") for pattern in patterns):
        yield key, f"`{key}` only removes files", "Start with a glob that selects some."


def _path(root: Path, *parts: str) -> str:
    return os.path.normpath(root.joinpath(*(part.replace("\\", "/") for part in parts)))


def _selection(table: SelectionTable, root: Path, place: Place) -> Selection:
    kinds = _kinds(table)
    if isinstance(table, ReferenceTable):
        kinds = _REFERENCE_DEFAULTS.get(table.type, kinds)
    files = (_file(table).replace("\\", "/"),) if _file(table) else table.files
    return Selection(table.type, _path(root, table.root), files, table.symbol or kinds, place)


def _entry(table: ObligationTable, lines: _Lines, root: Path) -> Declaration:
    hosts = _selection(table, root, lines.place)
    references = tuple(
        Reference(
            _selection(reference, root, lines.of("", index)),
            checklist=reference.checklist,
            require_review=reference.require_review,
            plain_review=reference.require_plain_review,
            no_exclusions=reference.no_evidence_exclude,
            unique=reference.unique_evidence,
            single=reference.single_evidence_per_symbol,
        )
        for index, reference in enumerate(table.reference)
    )
    name = table.name or f"{hosts.label} → {', '.join(r.selection.label for r in references)}"
    return Declaration(name, hosts, references, table.evidence_exclude_carriers, table.disabled)
