"""JUnit's tests. Surefire reports the name of a method, and Gradle its display name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.syntax.tree import chain, field, inside, text
from sphinx_evidence.code.tests.model import (
    FoundTest,
    ReportedName,
    nodes_of,
    own_function,
    steps_of,
    template,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_CASE_NAMES = {  # by default
    "ParameterizedTest": "[{index}] {arguments}",
    "RepeatedTest": "repetition {currentRepetition} of {totalRepetitions}",
    "TestFactory": "{any}",
    "TestTemplate": "{any}",
}
Annotations = dict[str, dict[str, "Node"]]
"""The arguments of each annotation, by name."""


def find(code: Codebase, path: Path, written: str) -> FoundTest:
    name = steps_of(written)
    methods = _methods(code, path, name[:-1], set())
    file, declared = methods.pop(name[-1], (path, name))
    definition = own_function(code, file, declared)
    own = _annotations(code, file, declared)
    around = (_annotations(code, path, name[:size]) for size in range(1, len(name)))
    is_skipped = any("Disabled" in each or "Ignore" in each for each in (own, *around))
    rivals = (each for other in methods for each in _reported(other, _annotations(code, *methods[other])))
    reported = tuple(_reported(name[-1], own))
    return FoundTest(path, name, definition, is_skipped, reported, tuple(rivals), _listed(own))


def _methods(
    code: Codebase, path: Path, owner: Name, seen: set[tuple[Path, Name]]
) -> dict[str, tuple[Path, Name]]:
    """Where each method of a class is declared, also those that it inherits within the project."""
    module = code.module(path)
    if module is None or (path, owner) in seen:
        return {}
    seen.add((path, owner))
    methods: dict[str, tuple[Path, Name]] = {}
    for base in _bases(code, path, owner):
        nested = ((*owner[:size], *base) for size in reversed(range(len(owner))))
        known = next(filter(None, map(module.find, nested)), None)
        if known:
            methods |= _methods(code, known.file, known.name, seen)
        else:
            methods |= _methods(code, path.with_name(f"{base[0]}.java"), base, seen)
    return methods | {name[-1]: (path, name) for name in module.names() if name[:-1] == owner}


def _bases(code: Codebase, path: Path, owner: Name) -> Iterator[Name]:
    for node in nodes_of(code, path, owner):
        for part in inside(node):
            if part.type in ("superclass", "super_interfaces", "extends_interfaces"):
                listed = inside(part)[0]
                for base in inside(listed) if listed.type == "type_list" else [listed]:
                    yield tuple(re.findall(r"\w+", text(base).partition("<")[0]))


def _annotations(code: Codebase, path: Path, name: Name) -> Annotations:
    found: Annotations = {}
    modifiers = (
        part for node in nodes_of(code, path, name) for part in inside(node) if part.type == "modifiers"
    )
    for annotation in (each for part in modifiers for each in inside(part)):
        found["".join(chain(field(annotation, "name"))[-1:])] = {
            text(field(given, "key")) or "value": field(given, "value") or given
            for given in inside(field(annotation, "arguments"))
        }
    return found


def _string(node: Node | None) -> str:
    """The text of a string. One that is put together is a placeholder."""
    if node and node.type != "string_literal":
        return "{any}"
    return re.sub(r"\\(.)", r"\1", text(node)[1:-1]).strip()


def _reported(method: str, annotations: Annotations) -> Iterator[ReportedName]:
    for spelling in {method, method.replace("_", " ")}:
        yield ReportedName(re.escape(spelling) + r"(?: ?[(\[{].*)?")
    if shown := _string(annotations.get("DisplayName", {}).get("value")):
        yield ReportedName(template(shown, r"\{any\}"), shown == "{any}")
    for kind in _CASE_NAMES.keys() & annotations.keys():
        pattern = _string(annotations[kind].get("name")) or _CASE_NAMES[kind]
        # In a message format, `''` is a quotation mark, and a single one is dropped.
        yield ReportedName(template(re.sub("'('?)", r"\1", pattern), r"\{[^}]*\}"), True)


def _listed(annotations: Annotations) -> int:
    repeats = text(annotations.get("RepeatedTest", {}).get("value"))
    count = int(repeats) if repeats.isdecimal() else 0
    for source in ("ValueSource", "CsvSource"):
        for key, value in annotations.get(source, {}).items():
            if value.type == "element_value_array_initializer" and key != "nullValues":
                count += len(inside(value))
    count -= text(annotations.get("CsvSource", {}).get("useHeadersInDisplayName")) == "true"
    return max(count, 1)
