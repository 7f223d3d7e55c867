"""The entries of the ``obligations`` setting, checked, each with the line that it is written on."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import LINE_BREAK, NotText, decode
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.core.tables.obligations import ENTRY, KINDS
from sphinx_evidence.features.obligations import globs

_REFERENCE_DEFAULTS = {"prisma": ("model",), "typescript": ("type",), "python": ("class", "function")}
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
    no_exclusions: bool
    unique: bool
    single: bool


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    hosts: Selection
    references: tuple[Reference, ...]
    carriers: tuple[str, ...]
    disabled: bool

    @property
    def types(self) -> set[str]:
        return {self.hosts.type, *(reference.selection.type for reference in self.references)}


class _Lines:
    """The lines of one entry. tomllib gives no positions, so keys are looked up in the text."""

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
        pattern = re.compile(rf"""[^#]*?(?<![\w-]){re.escape(key)}["']?\s*[=:\].]""")
        return [n for n in range(start, len(self._lines)) if pattern.match(self._lines[n])] or [start]


def _entry_lines(config: Config) -> list[_Lines]:
    place, count = config.places.get("obligations", Place(str(config.root))), len(config.obligations)
    try:
        lines = LINE_BREAK.split(decode(Path(place.file).read_bytes()).text)
    except (OSError, NotText):
        lines = []
    starts = [number for number, line in enumerate(lines) if _HEADER.match(line)]
    if len(starts) != count:
        return [_Lines(place, lines[place.line - 1 :] if count == 1 else [])] * count
    ends = [*starts[1:], len(lines)]
    return [_Lines(Place(place.file, a + 1), lines[a:b]) for a, b in zip(starts, ends, strict=True)]


def read_entries(config: Config) -> tuple[list[Entry], list[Finding]]:
    """The entries that are well formed, and what is wrong with the others."""
    entries, findings = [], list[Finding]()
    if not config.obligations:
        return [], []
    for number, (table, lines) in enumerate(zip(config.obligations, _entry_lines(config), strict=True), 1):
        problems = list(_shape_problems(table)) or list(_problems(table, config.root))
        called = f"the obligation `{table['name']}`" if table.get("name") else f"obligation {number}"
        findings += (
            finding("invalid-config", lines.of(key, reference), f"in {called}, {message}", fix=fix)
            for reference, (key, message, fix) in problems
        )
        if not problems:
            entries.append(_entry(table, lines, config.root))
    return entries, findings


def _listed(value: Any) -> tuple[Any, ...]:
    return () if value is None else tuple(value) if isinstance(value, list | tuple) else (value,)


def _shape_problems(table: Mapping[str, Any]) -> Iterator[tuple[int | None, Problem]]:
    from jsonschema import Draft202012Validator

    for error in Draft202012Validator(ENTRY).iter_errors(table):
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


def _problems(table: Mapping[str, Any], root: Path) -> Iterator[tuple[int | None, Problem]]:
    yield from ((None, problem) for problem in _selection_problems(table, root, is_host=True))
    for index, reference in enumerate(_listed(table["reference"])):
        yield from ((index, problem) for problem in _selection_problems(reference, root, is_host=False))
        if not reference.get("checklist"):
            continue
        if reference["type"] not in _CHECKLISTS:
            yield (
                index,
                ("checklist", f"a `{reference['type']}` reference cannot be a checklist", "Remove it."),
            )
        for key in ("unique-evidence", "single-evidence-per-symbol"):
            if reference.get(key):
                fix = "Remove one: in a checklist every host cites every unit."
                yield index, (key, f"`checklist` contradicts `{key}`", fix)
        if _CARRIERS in table and not reference.get("no-evidence-exclude"):
            fix = "Remove the carriers, or set `no-evidence-exclude` on the checklist."
            yield (
                None,
                (_CARRIERS, f"`checklist` contradicts `{_CARRIERS}`: each host excludes for itself", fix),
            )


def _kinds(type_: str, *, is_host: bool) -> tuple[str, ...]:
    """A map's node has no comment, so it hosts nothing."""
    return ("claim",) if is_host and type_ == "claims" else KINDS[type_]


def _selection_problems(table: Mapping[str, Any], root: Path, *, is_host: bool) -> Iterator[Problem]:
    type_ = table["type"]
    needed, other = ("file", "files") if type_ == "swagger" else ("files", "file")
    if other in table:
        yield other, f"`{type_}` takes `{needed}`, not `{other}`", f"did you mean `{needed}`?"
    elif needed not in table and type_ != "claims":
        yield "type", f"`{needed}` is missing", f"Add `{needed}`."
    kinds = _kinds(type_, is_host=is_host)
    for kind in _listed(table.get("symbol")):
        if kind not in kinds:
            yield "symbol", f"`{kind}` is not a symbol of `{type_}` here", f"Use {_quoted(kinds)}."
    for key in ("root", "file"):
        if "://" in table.get(key, ""):
            yield key, f"`{key}` cannot be an address", _NOT_OURS["url"]
        elif "\0" in table.get(key, ""):
            yield key, f"`{key}` is not a path", None
        elif key in table and not Path(os.path.realpath(_path(table, root, key))).is_relative_to(root):
            fix = "Put `evidence.toml` in a folder that holds both."
            yield key, f"`{key}` is outside the project, and nothing there is read", fix
    for key in ("files", _CARRIERS):
        patterns = _listed(table.get(key))
        for pattern in filter(globs.escapes, patterns):
            yield key, f"the glob `{pattern}` leaves its root", "Set `root`, and write the glob from there."
        if patterns and all(pattern.startswith("!") for pattern in patterns):
            yield key, f"`{key}` only removes files", "Start with a glob that selects some."


def _path(table: Mapping[str, Any], root: Path, key: str) -> str:
    parts = (table.get(name, "").replace("\\", "/") for name in dict.fromkeys(("root", key)))
    return os.path.normpath(root.joinpath(*parts))


def _selection(table: Mapping[str, Any], root: Path, place: Place, *, is_host: bool) -> Selection:
    type_ = table["type"]
    every = _kinds(type_, is_host=is_host)
    kinds = _listed(table.get("symbol")) or (every if is_host else _REFERENCE_DEFAULTS.get(type_, every))
    files = (table["file"].replace("\\", "/"),) if "file" in table else _listed(table.get("files"))
    return Selection(type_, _path(table, root, "root"), files, kinds, place)


def _entry(table: Mapping[str, Any], lines: _Lines, root: Path) -> Entry:
    hosts = _selection(table, root, lines.place, is_host=True)
    switches = ("checklist", "require-review", "no-evidence-exclude", "unique-evidence")
    references = tuple(
        Reference(
            _selection(reference, root, lines.of("", index), is_host=False),
            *(reference.get(name, False) for name in (*switches, "single-evidence-per-symbol")),
        )
        for index, reference in enumerate(_listed(table["reference"]))
    )
    name = table.get("name") or f"{hosts.label} → {', '.join(r.selection.label for r in references)}"
    return Entry(name, hosts, references, _listed(table.get(_CARRIERS)), table.get("disabled", False))
