"""JavaScript and TypeScript. Relative imports and re-exports are followed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from sphinx_evidence.code.definitions import Files, Name, Unknown
from sphinx_evidence.code.languages.javascript.tokens import ScriptTokens
from sphinx_evidence.code.languages.javascript.values import Values, key_of, unwrapped
from sphinx_evidence.code.syntax.module import Entry, SyntaxModule, targets
from sphinx_evidence.code.syntax.tree import chain, error_line, field, inside, parse, preceding, text, walk
from sphinx_evidence.core.files import shown_path

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = {".tsx": "typescript.tsx"} | dict.fromkeys((".ts", ".mts", ".cts"), "typescript.typescript")
_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs")
_FUNCTIONS = {
    *("function_declaration", "generator_function_declaration", "function_signature", "method_definition"),
    *("method_signature", "abstract_method_signature", "function_expression", "generator_function"),
    "arrow_function",
}
_TYPES = {
    *(
        "class",
        "class_declaration",
        "abstract_class_declaration",
        "interface_declaration",
        "enum_declaration",
    ),
    *("type_alias_declaration", "internal_module"),
}
_FIELDS = ("field_definition", "public_field_definition", "enum_assignment")
_MUTATORS = ("push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin")
_EXPORTED = "\2export"
"""Starts a name that another file asks for, since a file may export one thing under the name of another."""


class Script(SyntaxModule):
    evaluator, tokens = Values, ScriptTokens
    never_constants = ("property_identifier", "type_identifier")

    def __init__(self, root: Node, file: Path, files: Files) -> None:
        self._imports: dict[str, tuple[str, Name]] = {}
        self._exports: dict[str, tuple[str, Name]] = {}
        self._stars: list[str] = []
        self._definitions: set[Node] = set()
        super().__init__(root, file, files)

    def declare(self, body: Node, scope: Name) -> None:
        for node in inside(body):
            if node.type in ("import_statement", "export_statement") and not scope:
                self._link(node)
            if node.type == "export_statement" and (value := field(node, "value")):
                self._bind((*scope, "default"), [value], None, value)
            elif node.type in ("export_statement", "ambient_declaration", "expression_statement"):
                self.declare(node, scope)
            elif node.type in ("lexical_declaration", "variable_declaration"):
                for item in inside(node):
                    self._variable(item, scope, is_variable=text(node.children[0]) != "const")
            elif node.type == "assignment_expression":
                self._assignment(node)
            elif key := key_of(node) if node.type in (*_FUNCTIONS, *_TYPES, *_FIELDS) else "":
                parts, label = [*preceding(node, "decorator"), node], field(node, "name", "property")
                is_fixed = node.type == "enum_assignment" or any(c.type == "readonly" for c in node.children)
                value = field(node, "value") if node.type in _FIELDS else node
                # A constructor may assign even a readonly field.
                is_static = node.type == "enum_assignment" or any(c.type == "static" for c in node.children)
                self._bind((*scope, key), parts, label, value, is_variable=not (is_fixed and is_static))

    def _bind(
        self,
        name: Name,
        parts: list[Node],
        label: Node | None,
        value: Node | None,
        *,
        is_variable: bool = False,
    ) -> None:
        inner = unwrapped(value) if value else None
        if inner and inner.type in _FUNCTIONS:
            self.add(Entry(name, parts, label, "function"))
            self._defaults(field(inner, "parameters"), name)
        elif inner and inner.type in _TYPES:
            self.add(Entry(name, parts, label, "type"))
            if body := field(inner, "body"):
                self.declare(body, name)
        else:
            self.add(Entry(name, parts, label, value=inner, is_variable=is_variable))

    def add(self, entry: Entry) -> None:
        if entry.holder and entry.value and entry.value.type in _FUNCTIONS:  # a method of an object
            self._bind(entry.name, entry.parts, entry.label, entry.value)
        else:
            super().add(entry)

    def _defaults(self, parameters: Node | None, function: Name) -> None:
        for item in inside(parameters):
            label, value = field(item, "pattern", "left"), field(item, "value", "right")
            if label and value and chain(label):
                # `(a, b = a)` names the parameter, and not a constant of the same name.
                earlier = {
                    text(n)
                    for other in inside(parameters)
                    if other.end_byte <= item.start_byte
                    for n in walk(field(other, "pattern", "left") or other)
                }
                doubt = (
                    "it depends on another parameter"
                    if any(n.type == "identifier" and text(n) in earlier for n in walk(value))
                    else ""
                )
                self.add(
                    Entry((*function, text(label)), [item], label, value=value, is_default=True, doubt=doubt)
                )
            elif (label or item).type == "object_pattern" and "".join(text(value).split()) in ("", "{}"):
                self._defaults(label or item, function)

    def _variable(self, item: Node, scope: Name, *, is_variable: bool) -> None:
        label, value = field(item, "name"), field(item, "value")
        arguments = inside(field(value, "arguments"))
        if label and arguments and text(field(value, "function")) == "require" and not is_variable:
            source = text(arguments[0])[1:-1]
            if chain(label):
                self._imports[text(label)] = source, ()
            for part in inside(label):
                self._imports[text(field(part, "value") or part)] = source, (key_of(part),)
        elif chain(label):
            self._bind((*scope, text(label)), [item], label, value, is_variable=is_variable)

    def _assignment(self, node: Node) -> None:
        """CommonJS exports, and methods on a prototype."""
        left, value = field(node, "left"), field(node, "right")
        steps = chain(left)[chain(left)[:1] == ("module",) :]
        if value is None or not (steps[:1] == ("exports",) or "prototype" in steps[1:-1]):
            return
        self._definitions.add(node)
        name = tuple(step for step in steps if step not in ("exports", "prototype"))
        items = [(name, node, value)]
        if not name and unwrapped(value).type == "object":
            items = [((key_of(i),), i, field(i, "value") or i) for i in inside(unwrapped(value)) if key_of(i)]
        for name, part, item in items:
            if len(name) == 1:
                self._exports[name[0]] = "", chain(item) or name
            if name and chain(item) != name and text(item) != "void 0":
                label = field(left, "property") if part == node else field(part, "key", "name")
                self._bind(name, [part], label, item, is_variable=part == node)

    def _link(self, node: Node) -> None:
        source = text(field(node, "source"))[1:-1]
        links = self._imports if node.type == "import_statement" else self._exports
        if declaration := field(node, "declaration"):
            labels = [text(field(item, "name")) for item in (declaration, *inside(declaration))]
            is_default = any(child.type == "default" for child in node.children)
            links |= {"default": ("", (labels[0],))} if is_default else {n: ("", (n,)) for n in labels if n}
        elif value := field(node, "value"):
            links["default"] = "", chain(value) or ("default",)
        elif any(child.type == "*" for child in node.children):
            self._stars.append(source)
        else:
            for item in walk(node):
                if item.type in ("import_specifier", "export_specifier"):
                    links[text(field(item, "alias", "name"))] = source, (text(field(item, "name")),)
                elif item.type in ("namespace_import", "namespace_export"):
                    links[text(inside(item)[0])] = source, ()
                elif item.type == "import_clause" and chain(inside(item)[0]):
                    links[text(inside(item)[0])] = source, ("default",)

    def keys(self, literal: Node) -> Iterator[tuple[str, Node, Node | None]]:
        literal = unwrapped(literal)
        for item in inside(literal) if literal.type == "object" else ():
            yield key_of(item), item, field(item, "value") or item

    def scopes(self, scope: Name, name: Name) -> Iterator[Name]:
        """A class's members need `this`, but those of an enum or a namespace do not."""
        for size in range(len(scope), 0, -1):
            kinds = {entry.parts[-1].type for entry in self.entries.get(scope[:size], ())}
            if name[0] == "this" and name[1:]:
                yield (*scope[:size], *(step.lstrip("#") for step in name[1:]))
            elif kinds & {"enum_declaration", "internal_module"}:
                yield (*scope[:size], *name)
        yield name

    def elsewhere(self, name: Name) -> Iterator[tuple[Path, Name]]:
        is_asked = name[0] == _EXPORTED
        name = name[is_asked:]
        if not name:
            return
        link = (None if is_asked else self._imports.get(name[0])) or self._exports.get(name[0])
        for source, start in [link] if link else [(star, name[:1]) for star in self._stars]:
            if not source:
                yield self.file, (*start, *name[1:])
            elif path := self._located(source):
                yield path, (_EXPORTED, *start, *name[1:])

    def _located(self, source: str) -> Path | None:
        if not source.startswith("."):
            return None
        base = self.file.parent / source
        paths = [Path(f"{base}{end}") for end in (*_SUFFIXES, *(f"/index{suffix}" for suffix in _SUFFIXES))]
        if base.suffix in (*_SUFFIXES, ".mts", ".cts"):  # TypeScript imports `a.ts` as `a.js`
            typed = base.with_suffix(base.suffix.replace("j", "t"))
            paths = [typed, base] if self.file.suffix in _GRAMMARS else [base, typed]
        return next((path for path in paths if self.imported(path)), None)

    def assigned(self, node: Node) -> Iterator[Name]:
        if node.type == "call_expression":
            function, arguments = chain(field(node, "function")), inside(field(node, "arguments"))
            if function[1:] and function[-1] in _MUTATORS:
                yield (*function[:-1], "*")
            elif function in (("Object", "assign"), ("Object", "defineProperty")) and arguments:
                yield from ((*steps, "*") for steps in targets(arguments[0]) if chain(arguments[0]))
        elif node not in self._definitions:
            yield from (tuple(step.lstrip("#") for step in steps) for steps in super().assigned(node))


class _Unparsed(SyntaxModule):
    """The grammar has gaps. One such file behind `export *` must not hide what its neighbours declare."""

    allows_errors = True

    def declare(self, body: Node, scope: Name) -> None:
        pass

    def find(self, name: Name) -> NoReturn:
        where = f"{shown_path(self.file, self.files.root)}:{error_line(self.root)}"
        raise Unknown(f"{where} does not parse", "Correct the syntax, or quote the line with `:excerpt:`.")

    def resolve(self, name: Name, seen: set[tuple[Path, Name]]) -> None:
        word = "".join(name[1:2])
        if re.search(rf"export\s*\*|(?<![\w$]){re.escape(word)}(?![\w$])", text(self.root)):
            self.find(name)


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    root = parse(source, _GRAMMARS.get(file.suffix.lower(), "javascript"))
    return (_Unparsed if root.has_error else Script)(root, file, files)
