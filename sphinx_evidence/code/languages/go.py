"""Go. A name may be in any file of the same package."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.arithmetic import calculate
from sphinx_evidence.code.definitions import AT_RUN_TIME, Definition, Files, Name, Unknown
from sphinx_evidence.code.syntax.entries import Entry, Import
from sphinx_evidence.code.syntax.literals import OVERFLOWS, Sized, Width, read_number
from sphinx_evidence.code.syntax.module import Found, SyntaxModule
from sphinx_evidence.code.syntax.tokens import Tokens
from sphinx_evidence.code.syntax.tree import chain, field, first_line, inside, parse, text, walk
from sphinx_evidence.code.syntax.values import Evaluator, Nanoseconds, nanoseconds

if TYPE_CHECKING:
    from tree_sitter import Node

_FLAG_TYPES = {kind: kind.lower() for kind in ("Int", "Int64", "Uint", "Uint64", "Float64")}
_FLAG_TYPES |= {"Duration": "time.Duration", "String": "", "Bool": ""}


class _Values(Evaluator):
    def named(self, steps: Name) -> Any:
        if steps == ("iota",):
            return self.position
        return Nanoseconds(nanoseconds(steps[1])) if steps[:-1] == ("time",) else super().named(steps)

    def other(self, node: Node) -> Any:
        if node.type in ("int_literal", "float_literal"):
            number, suffix = read_number(text(node))
            if not suffix:
                return number
        elif node.type == "raw_string_literal":
            return text(node)[1:-1].replace("\r", "")
        elif (flag := re.fullmatch(r"p?flag\.(\w+)", text(field(node, "function")))) and not self.as_first:
            arguments = inside(field(node, "arguments"))
            if len(arguments) == 3 and flag[1] in _FLAG_TYPES:
                self.is_default = True
                return self.declared(arguments[1], _FLAG_TYPES[flag[1]])
        elif node.type == "call_expression" and len(arguments := inside(field(node, "arguments"))) == 1:
            kind = text(field(node, "function"))
            if kind == "time.Duration" or self.type_of(kind):
                return self.cast(arguments[0], kind)
        elif node.type == "composite_literal" and (kind := text(field(node, "type"))).startswith("[]"):
            return [self.declared(item, kind[2:]) for item in inside(field(node, "body"))]
        return super().other(node)

    def type_of(self, kind: str) -> Width | str | None:
        if found := re.fullmatch(r"(u?)int(\d*)", {"byte": "uint8", "rune": "int32"}.get(kind, kind)):
            return Width(int(found[2] or 64), bool(found[1]))
        return {"float32": "single", "float64": "double"}.get(kind)

    def convert(self, data: Any, kind: str) -> Any:
        if kind == "time.Duration" and isinstance(data, int | float):
            return Nanoseconds(super().convert(data, "int64"))
        return super().convert(data, kind)

    def operate(self, left: Any, sign: str, right: Any) -> Any:
        if isinstance(left, Nanoseconds) or isinstance(right, Nanoseconds):
            if left != int(left) or right != int(right):
                raise Unknown(AT_RUN_TIME)
            return self.convert(super().operate(int(left), sign, int(right)), "time.Duration")
        if not (isinstance(left, float) or isinstance(right, float)):
            return super().operate(left, sign, right)
        # Constants are exact, and beside a typed integer `2.0` is an integer too.
        exact = calculate(Fraction(str(left)), sign, Fraction(str(right)))
        is_typed = isinstance(left, Sized) or isinstance(right, Sized)
        if is_typed or abs(exact) > 1e300 or Fraction(str(float(exact))) != exact:
            raise Unknown(OVERFLOWS)
        return float(exact)

    def promoted(self, width: Width) -> Width:
        return width


class _Tokens(Tokens):
    has_optional_semicolons = True


class _Module(SyntaxModule):
    evaluator, tokens = _Values, _Tokens

    def declare(self, body: Node, scope: Name) -> None:
        for node in inside(body):
            label = field(node, "name")
            if node.type in ("function_declaration", "method_declaration"):
                receiver = field(node, "receiver")
                owner = [text(n) for n in walk(receiver) if n.type == "type_identifier"] if receiver else []
                self.add(Entry((*owner[:1], text(label)), [node], label, "function"))
            elif node.type in ("type_spec", "type_alias"):
                self.add(Entry((text(label),), [node], label, "type", type=text(field(node, "type"))))
            elif node.type == "type_declaration":
                self.declare(node, ())
            elif node.type in ("const_declaration", "var_declaration"):
                self._group(node)

    def _group(self, node: Node) -> None:
        specs = [s for c in inside(node) for s in (inside(c) if c.type == "var_spec_list" else [c])]
        is_variable, model = node.type == "var_declaration", node
        for position, spec in enumerate(specs):
            # A constant with no value repeats the one before it.
            model = spec if is_variable or field(spec, "value") else model
            labels = [label for label in spec.children_by_field_name("name") if label.is_named]
            values = inside(field(model, "value"))
            parts = [spec] if model == spec else [model, spec]
            counts = any(n.type == "iota" for value in values for n in walk(value))
            for index, label in enumerate(labels):
                value = values[index] if len(values) == len(labels) else None
                self.add(
                    Entry(
                        (text(label),),
                        parts,
                        label,
                        value=value,
                        type=text(field(model, "type")),
                        is_variable=is_variable,
                        position=position if counts else 0,
                    )
                )

    def add(self, entry: Entry) -> None:
        if entry.name != ("_",):
            super().add(entry)

    def keys(self, literal: Node) -> Iterator[tuple[str, Node, Node | None]]:
        while literal.type in ("unary_expression", "literal_element", "composite_literal"):
            literal = inside(literal)[-1]
        for item in inside(literal) if literal.type == "literal_value" else ():
            if item.type == "keyed_element":
                key, value = inside(item)
                yield ".".join(chain(inside(key)[0])) or text(key).strip('"'), item, value

    def scopes(self, scope: Name, name: Name) -> list[Name]:
        return [name]

    def receiver(self, entry: Entry) -> str:
        return text(field(next(iter(inside(field(entry.parts[-1], "receiver"))), None), "name"))

    def is_private(self, entry: Entry) -> bool:
        return not entry.name[0][0].isupper()

    def imports(self) -> Iterator[Import]:
        declarations = (node for node in inside(self.root) if node.type == "import_declaration")
        for spec in (spec for node in declarations for spec in walk(node) if spec.type == "import_spec"):
            path = tuple(text(field(spec, "path")).strip('"`').split("/"))
            # By custom, a package is named after the last step of its path that is no version.
            last = path[-2] if path[1:] and re.fullmatch(r"v\d+", path[-1]) else path[-1]
            alias = text(field(spec, "name")) or re.sub(r"^go-|[-.]go$|\.v\d+$", "", last)
            yield Import("*" if alias == "." else alias, path, first_line(spec))

    def spellings(self, name: Name) -> list[Name]:
        """With and without the host and the folders at its start."""
        is_hosted = "." in name[0]
        is_use = name[-1][:1].isupper()
        return [name[start:] for start in range(len(name) - 1 if is_hosted or is_use else 1)] or [name]

    def in_another_package(self, name: Name) -> Found | None:
        full = self.origin(name[:1]) if name[1:] else ()
        for top in self.file.parents if full else ():
            if found := re.search(
                r'(?m)^module\s+"?([^\s"]+)', self.files.text(top / "go.mod", self.file) or ""
            ):
                module = tuple(found[1].split("/"))
                folder = top.joinpath(*full[len(module) :])
                names = self.files.listing(folder, self.file) if full[: len(module)] == module else ()
                file = next((n for n in names if n.endswith(".go") and not n.endswith("_test.go")), None)
                other = self.imported(folder / file) if file else None
                return other.resolve(name[1:], set()) if other else None
        return None

    @cached_property
    def package(self) -> str:
        return next((text(inside(n)[0]) for n in inside(self.root) if n.type == "package_clause"), "")

    @cached_property
    def _others(self) -> list[SyntaxModule]:
        listed = (self.file.with_name(name) for name in self.files.listing(self.file.parent, self.file))
        paths = (path for path in listed if path.suffix == ".go" and path != self.file)
        is_test = self.file.name.endswith("_test.go")
        modules = (self.imported(path) for path in paths if is_test or not path.name.endswith("_test.go"))
        return [other for other in modules if isinstance(other, _Module) and other.package == self.package]

    def resolve(self, name: Name, seen: set[tuple[Path, Name]]) -> Found | None:
        if name in self.entries:
            return self, self.entries[name]
        found = [(other, other.entries[name]) for other in self._others if name in other.entries]
        # Under build tags, several files may each define it.
        return (found[0][0], [entry for _other, entries in found for entry in entries]) if found else None

    def find(self, name: Name) -> Definition | None:
        files = [] if name in self.entries else [m.file.name for m in self._others if name in m.entries]
        if len(files) > 1:
            raise Unknown(f"it is defined in both `{files[0]}` and `{files[1]}`", "Name one of those files.")
        return super().find(name)

    def check_unassigned(self, entry: Entry, as_first: bool) -> None:
        for module in (self, *self._others):
            SyntaxModule.check_unassigned(module, entry, as_first)


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    return _Module(parse(source, "go"), file, files)
