"""Rust. Paths from `crate`, `self` and `super` are followed through the usual layout of files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.definitions import AT_RUN_TIME, Files, Name, Unknown
from sphinx_evidence.code.syntax.entries import Entry, Import
from sphinx_evidence.code.syntax.literals import Width, read_number, sized
from sphinx_evidence.code.syntax.module import SyntaxModule
from sphinx_evidence.code.syntax.tree import (
    chain,
    field,
    first_line,
    has_token,
    inside,
    parse,
    preceding,
    text,
    walk,
)
from sphinx_evidence.code.syntax.values import Evaluator, duration

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = ("struct_item", "enum_item", "union_item", "trait_item", "type_item", "mod_item")
_WRAPPERS = (("Path", "new"), ("PathBuf", "from"), ("String", "from"), ("Some",))
_ROOTS = ("lib.rs", "main.rs", "mod.rs")


class _Values(Evaluator):
    _expected: Width | str | None = None
    """A literal with no suffix has the type that is expected of it."""

    def declared(self, node: Node, kind: str) -> Any:
        self._expected = self.type_of(kind)
        return super().declared(node, kind)

    def cast(self, node: Node | None, kind: str) -> Any:
        outer, self._expected = self._expected, Width(32)
        data = super().cast(node, kind)
        self._expected = outer
        return data

    def other(self, node: Node) -> Any:
        if node.type in ("integer_literal", "float_literal"):
            number, suffix = read_number(text(node), octal=False)
            if not suffix and isinstance(number, int) and isinstance(self._expected, Width):
                return sized(number, self._expected)
            return self.convert(number, suffix) if suffix else number
        if node.type == "reference_expression":
            return self.data(field(node, "value"))
        if raw := node.type == "raw_string_literal" and re.fullmatch(r'r(#*)"(.*)"\1', text(node), re.S):
            return raw[2]
        if node.type == "call_expression":
            function, arguments = chain(field(node, "function")), inside(field(node, "arguments"))
            if function[-2:] in _WRAPPERS and len(arguments) == 1 and not self.as_first:
                return self.data(arguments[0])
            if function[-2:-1] != ("Duration",) or len(arguments) != 1:
                raise Unknown(AT_RUN_TIME)
            return duration(self.declared(arguments[0], "u64"), function[-1].removeprefix("from_"))
        return super().other(node)

    def type_of(self, kind: str) -> Width | str | None:
        if found := re.fullmatch(r"([iu])(8|16|32|64|128|size)", kind):
            return Width(int(found[2].replace("size", "64")), found[1] == "u")
        return {"f32": "single", "f64": "double"}.get(kind)

    def promoted(self, width: Width) -> Width:
        return width


class _Module(SyntaxModule):
    evaluator = _Values

    def declare(self, body: Node, scope: Name, doubt: str = "") -> None:
        for node in inside(body):
            label, parts = (
                field(node, "name"),
                [*preceding(node, "attribute_item"), node] if node.type != "attribute_item" else [],
            )
            name, kind, inner = (*scope, text(label)), text(field(node, "type")), field(node, "body")
            is_conditional = any(re.match(r"#\[\s*cfg\s*\((?!test\))", text(part)) for part in parts[:-1])
            why = "it is under `#[cfg]`, so its value depends on the build" if is_conditional else doubt
            if node.type in ("const_item", "static_item", "enum_variant"):
                if any(child.type == "mutable_specifier" for child in node.children):
                    why = "it is `static mut`, so it may be changed"
                self.add(Entry(name, parts, label, value=field(node, "value"), type=kind, doubt=why))
            elif node.type in ("function_item", "function_signature_item", "macro_definition"):
                self.add(Entry(name, parts, label, "function"))
            elif node.type in _TYPES:
                self.add(Entry(name, parts, label, "type", type=kind))
                if inner:
                    self.declare(inner, name, why)
            elif node.type == "impl_item" and inner:
                self.declare(inner, (*scope, re.split(r"::|[&\s]", kind.partition("<")[0])[-1]), why)

    def keys(self, literal: Node) -> Iterator[tuple[str, Node, Node | None]]:
        for item in inside(field(literal, "body")) if literal.type == "struct_expression" else ():
            if item.type == "field_initializer":
                yield text(field(item, "field")), item, field(item, "value")

    def scopes(self, scope: Name, name: Name) -> Iterator[Name]:
        """A module does not see the names around it, and a type's own need `Self`."""
        module = scope
        while module and (module not in self.entries or self.entries[module][0].parts[-1].type != "mod_item"):
            module = module[:-1]
        yield (*scope[: len(module) + 1], *name[1:]) if name[0] == "Self" else (*module, *name)

    @cached_property
    def _uses(self) -> list[tuple[Name, str, Name]]:
        """The module that has it, the name that it gives or `*`, and the path."""
        modules = (
            (name, field(found[0].parts[-1], "body"))
            for name, found in self.entries.items()
            if found[0].parts[-1].type == "mod_item"
        )
        return [
            (scope, *use)
            for scope, body in (((), self.root), *modules)
            for node in inside(body)
            if node.type == "use_declaration"
            and not any("cfg" in text(a) for a in preceding(node, "attribute_item"))
            for use in _imports(field(node, "argument"), ())
        ]

    def is_private(self, entry: Entry) -> bool:
        declaration = entry.parts[-1]
        return len(entry.name) == 1 and not has_token(declaration, "visibility_modifier")

    def imports(self) -> Iterator[Import]:
        for node in walk(self.root):
            if node.type == "use_declaration":
                yield from (Import(*use, first_line(node)) for use in _imports(field(node, "argument"), ()))
            elif node.type == "extern_crate_declaration":
                yield Import(text(field(node, "alias", "name")), chain(field(node, "name")), first_line(node))

    def spellings(self, name: Name) -> list[Name]:
        """A path inside the crate is also known from the crate's top, with and without the crate's name."""
        steps = self.file.with_suffix("").parts
        if name[0] not in ("crate", "self", "super") or "src" not in steps:
            return [name]
        top = len(steps) - steps[::-1].index("src")
        module = () if name[0] == "crate" else steps[top : -1 if self.file.name in _ROOTS else None]
        rest = tuple(step for step in name if step not in ("crate", "self", "super"))
        inner = (*module[: len(module) - name.count("super")], *rest)
        manifest = self.files.text(Path(*steps[: top - 1], "Cargo.toml"), self.file) or ""
        crates = re.findall(r'(?m)^name\s*=\s*"(.+?)"', manifest)[:1]
        return [inner, *((crate.replace("-", "_"), *inner) for crate in ("crate", *crates))]

    def elsewhere(self, name: Name) -> Iterator[tuple[Path, Name]]:
        if "crate" in name:
            rest = name[name.index("crate") + 1 :]
            folder = next((p for p in self.file.parents if p.name == "src"), self.file.parent)
            yield from _modules(folder, rest)
        elif name[0] == "super":
            own = self.file.parent if self.file.name in _ROOTS else self.file.with_suffix("")
            yield from ((path, name[1:]) for path in _files(own.parent))
        elif step := next((step for step in name if step in ("self", "super")), None):
            at = name.index(step)
            yield self.file, (*name[: at - (step == "super")], *name[at + 1 :])
        else:
            yield from self._used(name)

    def _used(self, name: Name) -> Iterator[tuple[Path, Name]]:
        own = self.entries.get(name[:1])
        if (
            own
            and len(name) > 1
            and own[0].parts[-1].type == "mod_item"
            and len(own[0].parts) == 1
            and not field(own[0].parts[-1], "body")
        ):
            folder = self.file.parent if self.file.name in _ROOTS else self.file.with_suffix("")
            yield from ((path, name[1:]) for path in _files(folder / name[0]))
        yield from ((self.file, other) for other in self._through_use(name, is_own=bool(own)))

    def _through_use(self, name: Name, *, is_own: bool) -> list[Name]:
        uses = [
            (scope, alias, path, name[len(scope) :])
            for scope, alias, path in self._uses
            if name[: len(scope)] == scope
        ]
        exact = [(*scope, *path, *rest[1:]) for scope, alias, path, rest in uses if rest[:1] == (alias,)]
        # A glob of another crate, or of this module's own child, would lead back here for ever.
        globs = [
            (*scope, *path, *rest)
            for scope, alias, path, rest in uses
            if alias == "*"
            and rest
            and path
            and (scope or not is_own)
            and (path[0] in ("crate", "super", "self") or (*scope, path[0]) in self.entries)
            and rest[0] != path[0]
        ]
        return exact or globs


def _files(module: Path) -> list[Path]:
    """Those that may hold the module whose children are in this folder."""
    return [module.parent / f"{module.name}.rs", *(module / name for name in _ROOTS)]


def _modules(folder: Path, name: Name) -> Iterator[tuple[Path, Name]]:
    for size in range(len(name) - 1, -1, -1):
        yield from ((path, name[size:]) for path in _files(folder.joinpath(*name[:size])))


def _imports(node: Node | None, prefix: Name) -> Iterator[tuple[str, Name]]:
    if node is None:
        return
    if node.type in ("use_list", "scoped_use_list"):
        for item in inside(field(node, "list") or node):
            yield from _imports(item, (*prefix, *chain(field(node, "path"))))
    elif node.type == "use_wildcard":
        yield "*", (*prefix, *chain(next(iter(inside(node)), None)))
    else:
        steps = chain(field(node, "path") if node.type == "use_as_clause" else node)
        if path := prefix if steps == ("self",) else (*prefix, *steps):
            yield text(field(node, "alias")) or path[-1], path


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    return _Module(parse(source, "rust"), file, files)
