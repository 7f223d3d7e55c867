"""C and C++. No preprocessor is run, so what it would decide is declined."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.definitions import AT_RUN_TIME, Files, Name, Unknown, Value
from sphinx_evidence.code.syntax.entries import Entry, Import
from sphinx_evidence.code.syntax.literals import Width, read_number, single, sized
from sphinx_evidence.code.syntax.module import SyntaxModule
from sphinx_evidence.code.syntax.tree import (
    chain,
    field,
    first_line,
    has_token,
    inside,
    last_line,
    parse,
    text,
    walk,
)
from sphinx_evidence.code.syntax.values import Evaluator, duration

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_CONDITIONAL = "it is under `#if`, so its value depends on the build"
# Its braces open in one `#if` and close in another, which no grammar can follow.
_LINKAGE = re.compile(
    r'^#[ \t]*if[^\n]*__cplusplus[^\n]*\n\s*(?:extern "C"\s*\{|\})[ \t;]*(?:/[/*][^\n]*)?\s*#[ \t]*endif',
    re.M,
)
_BITS = {
    "char": 8,
    "short": 16,
    "short int": 16,
    "int": 32,
    "": 32,
    "long": 64,
    "long int": 64,
    "long long": 64,
}


class _Values(Evaluator):
    def other(self, node: Node) -> Any:
        items = inside(node)
        if node.type == "number_literal":
            return _number(text(node))
        if node.type == "preproc_arg":
            return self.data(_expansion(node))
        if node.type == "concatenated_string":
            return "".join(str(self.data(item)) for item in items)
        if node.type == "call_expression" and (unit := _unit(text(items[0]))) and len(inside(items[1])) == 1:
            return duration(self.data(inside(items[1])[0]), unit)
        return super().other(node)

    def declared(self, node: Node, kind: str) -> Any:
        is_braced = node.type in ("initializer_list", "argument_list") and len(inside(node)) == 1
        if is_braced and (_unit(kind) or self.type_of(kind)):
            node = inside(node)[0]
        return super().declared(node, kind)

    def convert(self, data: Any, kind: str) -> Any:
        return (
            duration(data, unit)
            if (unit := _unit(kind)) and isinstance(data, int)
            else super().convert(data, kind)
        )

    def type_of(self, kind: str) -> Width | str | None:
        kind = " ".join(kind.removeprefix("std::").replace("size_t", "uint64_t").split())
        if found := re.fullmatch(r"(u?)int(8|16|32|64)_t", kind):
            return Width(int(found[2]), bool(found[1]))
        if bits := kind and _BITS.get(re.sub(r"(?:un)?signed ?", "", kind)):
            return Width(bits, "unsigned" in kind)
        return {"float": "single", "double": "double", "auto": "any"}.get(kind)


def _unit(kind: str) -> str:
    return kind.rpartition("::")[2] if re.fullmatch(r"(?:std::)?chrono::\w+", kind) else ""


def _number(written: str) -> int | float:
    number, suffix = read_number(written)
    if isinstance(number, float) and suffix in ("", "f"):
        return single(number) if suffix else number
    if not isinstance(number, int) or suffix.strip("ul"):
        raise Unknown(f"the number `{written}` is in a form that is not read")
    # A literal takes the first type that holds it, which may be unsigned unless it is decimal.
    is_unsigned = "u" in suffix or (
        written.lstrip("+-")[0] == "0" and "l" not in suffix and abs(number).bit_length() == 32
    )
    is_long = "l" in suffix or abs(number).bit_length() > 31 + is_unsigned
    return sized(number, Width(64 if is_long else 32, is_unsigned))


def _expansion(body: Node) -> Node:
    root = parse(f"int _ = {text(body)}\n;", "cpp")
    declarators = inside(root)[0].children_by_field_name("declarator") if len(inside(root)) == 1 else []
    value = field(declarators[0], "value") if len(declarators) == 1 and not root.has_error else None
    if value is None:
        raise Unknown(AT_RUN_TIME)
    return value


class _Module(SyntaxModule):
    evaluator = _Values

    def declare(self, body: Node, scope: Name, doubt: str = "") -> None:
        for node in inside(body):
            self._declare(node, scope, doubt)

    def _declare(self, node: Node, scope: Name, doubt: str) -> None:
        label, inner = field(node, "name"), field(node, "body")
        name = (*scope, *chain(label))
        if node.type.startswith(("preproc_if", "preproc_el")):
            self._conditional(node, scope, doubt)
        elif node.type == "preproc_def":
            self.add(Entry(chain(label), [node], label, value=field(node, "value"), doubt=doubt))
        elif node.type == "preproc_function_def":
            self.add(Entry(chain(label), [node], label, "function"))
        elif node.type in ("namespace_definition", "linkage_specification") and inner:
            self.declare(inner if inner.type == "declaration_list" else node, name, doubt)
        elif node.type == "template_declaration":
            self.declare(node, scope, "it is in a template, so its value may depend on the arguments")
        elif node.type in _TYPES and inner:
            if label:
                self.add(Entry(name, [node], label, "type"))
            is_open = node.type == "enum_specifier" and text(node.children[1]) not in ("class", "struct")
            for within in dict.fromkeys([name, scope] if is_open else [name]):
                self.declare(inner, within, doubt)
        elif node.type == "enumerator":
            self.add(Entry(name, [node], label, value=field(node, "value"), doubt=doubt))
        elif node.type in ("declaration", "field_declaration", "function_definition", "type_definition"):
            if (kind := field(node, "type")) and (kind.type == "enum_specifier" or field(kind, "name")):
                self._declare(kind, scope, doubt)
            for declarator in node.children_by_field_name("declarator"):
                self._declarator(node, declarator, scope, doubt)

    def _conditional(self, node: Node, scope: Name, doubt: str) -> None:
        tested, first = (*inside(node), None, None)[:2]
        is_unset = text(node.children[0]).endswith("ifndef") and not field(node, "alternative")
        if not (
            is_unset and first and first.type == "preproc_def" and text(field(first, "name")) == text(tested)
        ):
            if text(field(node, "condition")) != "0":
                self.declare(node, scope, _CONDITIONAL)
            elif other := field(node, "alternative"):
                self._declare(other, scope, doubt)
            return
        # An include guard, or a default that the compiler's command line may replace.
        value, label = field(first, "value"), field(first, "name")
        self.add(Entry(chain(label), [first], label, value=value, doubt=doubt, is_default=True))
        is_guard = not value or re.search(r"_(?:H|HPP|INCLUDED)_*$", text(label))
        for item in inside(node)[2:]:
            self._declare(item, scope, doubt if is_guard else _CONDITIONAL)

    def _declarator(self, node: Node, declarator: Node, scope: Name, doubt: str) -> None:
        label, layers = declarator, {}
        while label.type.endswith("_declarator") and inside(label):
            layers[label.type] = label
            label = field(label, "declarator") or inside(label)[-1]
        name, kind = (*scope, *(chain(label) or [text(label)])), text(field(node, "type"))
        if layers.keys() & {"pointer_declarator", "array_declarator"}:
            kind += "*"
        if node.type == "type_definition":
            self.add(Entry(name, [node], label, "type", type=kind))
        elif function := layers.get("function_declarator"):
            self.add(Entry(name, [node], label, "function"))
            for parameter in inside(field(function, "parameters")):
                if field(parameter, "default_value") and (inner := field(parameter, "declarator")):
                    self._declarator(parameter, inner, name, doubt)
        elif value := field(declarator, "value") or _default(node, declarator):
            words = {text(child) for child in node.children}
            is_constant = "constexpr" in words or ("const" in words and "pointer_declarator" not in layers)
            doubt = _doubt_about(node) or doubt
            # A constructor may give any member another value.
            is_default = node.type != "declaration" and "static" not in words
            self.add(
                Entry(
                    name,
                    [node],
                    label,
                    value=value,
                    type=kind,
                    doubt=doubt,
                    is_default=is_default,
                    is_variable=not is_constant and node.type != "optional_parameter_declaration",
                )
            )

    def keys(self, literal: Node) -> Iterator[tuple[str, Node, Node | None]]:
        for item in inside(literal) if literal.type == "initializer_list" else ():
            if item.type == "initializer_pair" and len(inside(item)) == 2:
                yield text(inside(item)[0]).lstrip("."), item, field(item, "value")

    @cached_property
    def _directives(self) -> Counter[str]:
        """Also those in functions and in what does not parse."""
        return Counter(re.findall(r"^[ \t]*#[ \t]*(?:define|undef)[ \t]+(\w+)", text(self.root), re.M))

    def value(self, entries: list[Entry], as_first: bool = False) -> Value:
        if len(entries) == 1 and self._directives[entries[0].name[-1]] > 1:
            raise Unknown(f"`{entries[0].name[-1]}` is defined more than once, or undefined")
        return super().value(entries, as_first)

    def operand(self, entries: list[Entry], as_first: bool) -> Value:
        found, body = self.value(entries, as_first), entries[0].value
        if body and body.type == "preproc_arg" and _expansion(body).type == "binary_expression":
            raise Unknown(
                f"the macro `{entries[0].name[-1]}` has no brackets, so its meaning depends on its place"
            )
        return found

    @cached_property
    def _included(self) -> list[Path]:
        guards = [
            node
            for node in inside(self.root)
            if node.type == "preproc_ifdef"
            and inside(node)[1:2]
            and text(inside(node)[0]) == text(field(inside(node)[1], "name"))
        ]
        paths = (
            text(field(n, "path"))
            for body in (self.root, *guards)
            for n in inside(body)
            if n.type == "preproc_include"
        )
        return [self.file.parent / path[1:-1] for path in paths if path.startswith('"')]

    def imports(self) -> Iterator[Import]:
        for node in walk(self.root):
            path = (
                chain(inside(node)[-1])
                if node.type in ("using_declaration", "namespace_alias_definition")
                else ()
            )
            if path and node.type == "using_declaration":
                yield Import("*" if has_token(node, "namespace") else path[-1], path, first_line(node))
            elif path:
                yield Import(text(field(node, "name")), path, first_line(node))

    def is_private(self, entry: Entry) -> bool:
        return self.file.suffix in (".c", ".cc", ".cpp", ".cxx") and text(entry.parts[-1]).startswith(
            ("static", "#")
        )

    def elsewhere(self, name: Name) -> Iterator[tuple[Path, Name]]:
        return ((path, name) for path in self._included)


def _doubt_about(declaration: Node) -> str:
    if any(child.type == "bitfield_clause" for child in declaration.children):
        return "it is a bit field, which may not hold its value"
    before = declaration.prev_sibling
    if before and before.has_error and last_line(before) == first_line(declaration):
        return f"line {first_line(declaration)} does not parse"
    return ""


def _default(node: Node, declarator: Node) -> Node | None:
    """In `int a, b = 2;` it is not the first value of the declaration."""
    after = declarator.next_named_sibling
    return after if after in node.children_by_field_name("default_value") else None


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    source = _LINKAGE.sub(lambda found: "\n" * found[0].count("\n"), source)
    root = parse(source, "c" if file.suffix == ".c" else "cpp")
    if root.has_error and file.suffix == ".h" and not (as_c := parse(source, "c")).has_error:
        root = as_c
    return _Module(root, file, files)
