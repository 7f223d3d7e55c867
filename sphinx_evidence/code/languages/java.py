"""Java. Classes of the same package, and imported ones, are looked for under the same source folder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.definitions import AT_RUN_TIME, Files, Name, Unknown
from sphinx_evidence.code.syntax.entries import Entry, Import
from sphinx_evidence.code.syntax.literals import Width, read_number, single, sized
from sphinx_evidence.code.syntax.module import SyntaxModule
from sphinx_evidence.code.syntax.tree import chain, field, first_line, has_token, inside, parse, text
from sphinx_evidence.code.syntax.values import Evaluator, duration, is_number, nanoseconds

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASSES = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_NUMBERS: dict[str, Width | str] = {
    **{"byte": Width(8), "short": Width(16), "int": Width(32), "integer": Width(32), "long": Width(64)},
    **{"float": "single", "double": "double", "object": "any", "number": "any"},
}


class _Values(Evaluator):
    def other(self, node: Node) -> Any:
        if node.type.endswith(("integer_literal", "decimal_floating_point_literal")):
            number, suffix = read_number(text(node))
            if isinstance(number, int):
                return sized(number, Width(64 if suffix else 32))
            return single(number) if suffix == "f" else number
        if node.type == "method_invocation":
            owner, method = ".".join(chain(field(node, "object"))), text(field(node, "name"))
            arguments = inside(field(node, "arguments"))
            if owner in ("Duration", "java.time.Duration") and len(arguments) == 1:
                return duration(self.data(arguments[0]), method.removeprefix("of"))
            if (owner, method) == ("List", "of"):
                return [self.data(item) for item in arguments]
            if not self.as_first:
                return self._wrapped(owner, method, [self.data(item) for item in arguments])
        return super().other(node)

    def _wrapped(self, owner: str, method: str, arguments: list[Any]) -> Any:
        unit = re.fullmatch(r"(?:.*\.)?TimeUnit\.(\w+)", owner)
        if unit and method.startswith("to") and len(arguments) == 1 and is_number(arguments[0]):
            return sized(arguments[0] * nanoseconds(unit[1]) // nanoseconds(method[2:]), Width(64))
        if (owner, method) in (("Set", "of"), ("Arrays", "asList")):
            return arguments
        if (owner, method) in (("Path", "of"), ("Paths", "get")) and len(arguments) == 1:
            return arguments[0]
        raise Unknown(AT_RUN_TIME)

    def type_of(self, kind: str) -> Width | str | None:
        return _NUMBERS.get(kind.lower())


class _Module(SyntaxModule):
    evaluator = _Values

    def declare(self, body: Node, scope: Name) -> None:
        for node in inside(body):
            label = field(node, "name")
            name = (*scope, text(label))
            if node.type in _CLASSES:
                self.add(Entry(name, [node], label, "type"))
                self.declare(field(node, "body") or node, name)
            elif node.type in ("method_declaration", "constructor_declaration"):
                self.add(Entry(name, [node], label, "function"))
            elif node.type == "enum_constant":
                self.add(Entry(name, [node], label, "type"))
            elif node.type == "enum_body_declarations":
                self.declare(node, scope)
            elif node.type in ("field_declaration", "constant_declaration"):
                self._fields(node, scope)

    def _fields(self, node: Node, scope: Name) -> None:
        shared = [child for child in inside(node) if child.type != "variable_declarator"]
        is_final = node.type == "constant_declaration" or any(c.type == "final" for c in shared[0].children)
        for item in node.children_by_field_name("declarator"):
            label = field(item, "name")
            self.add(
                Entry(
                    (*scope, text(label)),
                    [*shared, item],
                    label,
                    value=field(item, "value"),
                    type=text(field(node, "type")),
                    is_variable=not is_final,
                )
            )

    def scopes(self, scope: Name, name: Name) -> Iterator[Name]:
        name = name[1:] if name[0] == "this" and name[1:] else name
        yield from (full for full in super().scopes(scope, name) if full in self.entries)
        yield name

    def is_private(self, entry: Entry) -> bool:
        return has_token(entry.parts[0], "private")

    def imports(self) -> Iterator[Import]:
        for node in inside(self.root):
            if node.type == "import_declaration" and (path := chain(inside(node)[0])):
                yield Import("*" if inside(node)[-1].type == "asterisk" else path[-1], path, first_line(node))

    @cached_property
    def _package(self) -> Name:
        found = (chain(inside(node)[0]) for node in inside(self.root) if node.type == "package_declaration")
        return next(found, ())

    def spellings(self, name: Name) -> list[Name]:
        """A class of the same package needs no import."""
        return [name, (*self._package, *name)] if name[0][:1].isupper() else [name]

    def elsewhere(self, name: Name) -> Iterator[tuple[Path, Name]]:
        package = self._package
        exact = [(*each.name, *name[1:]) for each in self.all_imports if each.alias == name[0]]
        wild = [(*each.name, *name) for each in self.all_imports if each.alias == "*"]
        if name[:1] in self.entries or len(package) >= len(self.file.parents):
            return
        for full in exact or [(*package, *name), *wild]:
            at = next((index for index, step in enumerate(full) if step[:1].isupper()), None)
            if at is not None and (at < len(full) - 1 or exact):
                yield self.file.parents[len(package)].joinpath(*full[:at], f"{full[at]}.java"), full[at:]


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    return _Module(parse(source, "java"), file, files)
