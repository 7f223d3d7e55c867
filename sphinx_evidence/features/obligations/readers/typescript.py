"""A TypeScript module's exported declarations, their members and their JSDoc."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from sphinx_evidence.features.obligations.model import Source, Unit
from sphinx_evidence.features.obligations.readers import typescript_syntax as syntax
from sphinx_evidence.features.obligations.readers.typescript_scope import Declared, Link, Scope

_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_FORMS = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "function"),
    **dict.fromkeys(("function_signature", *_FUNCTION_VALUES), "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), "shape"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
}
_VARIABLES = ("lexical_declaration", "variable_declaration")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "property_signature")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_TYPE_ONLY = re.compile(rb"(?:export\s+)?type\s+(?!as\s+\w+\s*$)[\s\S]|export\s+type[{*]")
_MODIFIER = re.compile(rb"\b(?:public|private|protected|readonly|override|static|get|set|accessor)\b")
_NO_UNIT = {b"private", b"protected", b"get", b"set", b"accessor"}


class _Declaration(NamedTuple):
    form: str
    node: Node
    statement: Node
    """Where its JSDoc and its ``export`` stand."""
    inner: tuple[str, ...] = ()
    """The rest of the name in ``namespace A.B.C``."""


class TypeScriptSource(Source):
    type = "typescript"

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        self._data = text.encode()
        root = syntax.parse(file, self._data)
        self._docs = syntax.doc_comments(self, root, self._data)
        self._used: set[int] = set()
        self.scope = Scope(file)
        self._ambient_file = bool(re.search(r"\.d\.[cm]?ts$", file))
        self._declare(self._read_body(root, self.scope, ambient=False), self.scope, None)
        for start in self._docs.keys() - self._used:
            for _line, comment in self._docs[start]:
                where = "on something that is not an exported declaration or a public member of one"
                fix = "Move it directly above one. Enums, constructors and accessors hold no tags."
                comment.refuse(self, where, fix)
        self._docs.clear()

    def _text(self, node: Node | None) -> str:
        if node is None:
            return ""
        text = self._data[node.start_byte : node.end_byte].decode()
        return text[1:-1] if text[:1] in "'\"" else text

    def _field(self, node: Node, name: str) -> str:
        return self._text(node.child_by_field_name(name))

    def _read_body(self, body: Node, scope: Scope, *, ambient: bool) -> dict[str, list[_Declaration]]:
        """Note the imports and exports, and return the declarations by name."""
        found: dict[str, list[_Declaration]] = {}
        for statement in body.named_children:
            kind, node = statement.type, statement
            if kind == "comment":
                continue
            if kind == "import_statement":
                self._read_import(statement, scope)
                continue
            exported, default = kind == "export_statement", False
            if exported:
                default = any(child.type in ("default", "=") for child in statement.children)
                inner = statement.child_by_field_name("declaration")
                if inner is None and not default:
                    self._read_export(statement, scope)
                    continue
                node = inner or _unwrap(_code(statement)[-1])
            for name, declaration in self._declarations(node, statement, scope, default):
                found.setdefault(name, []).extend([declaration] if declaration else [])
                if exported or ambient:
                    scope.exports["default" if default else name] = Link(None, (name,))
        return found

    def _declarations(
        self, node: Node, statement: Node, scope: Scope, default: bool
    ) -> Iterator[tuple[str, _Declaration | None]]:
        if node.type in ("ambient_declaration", "expression_statement"):
            node = _code(node)[0]
            if statement.type == "expression_statement" and node.type != "internal_module":
                return
        kind = node.type
        if form := _FORMS.get(kind):
            name = node.child_by_field_name("name")
            if name is None or name.type != "string":  # `declare module "x"` belongs to another module
                first, *inner = (part.strip() for part in (self._text(name) or "default").split("."))
                yield first, _Declaration(form, node, statement, tuple(inner))
        elif kind in _VARIABLES:
            constant = self._field(node, "kind") == "const"
            for declarator in _code(node):
                name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
                simple = constant and name and name.type == "identifier"
                form = "function" if simple and value and _unwrap(value).type in _FUNCTION_VALUES else "data"
                yield from ((self._text(n), _Declaration(form, declarator, statement)) for n in _bound(name))
        elif kind == "import_alias":
            alias, target = _code(node)
            scope.imports[self._text(alias)] = Link(None, tuple(self._text(target).split(".")))
            yield self._text(alias), None
        elif default and kind in ("identifier", "member_expression"):
            scope.exports["default"] = Link(None, tuple(self._text(node).split(".")))
        elif default:
            yield "default", _Declaration("data", node, statement)

    def _read_import(self, statement: Node, scope: Scope) -> None:
        for clause in statement.named_children:
            if clause.type not in ("import_clause", "import_require_clause"):
                continue
            module = self._field(statement, "source") or self._field(clause, "source")
            line = statement.start_point[0] + 1
            for part in clause.named_children:
                if part.type == "identifier":
                    path = ("default",) if clause.type == "import_clause" else ()
                    scope.imports[self._text(part)] = Link(module, path, False, line)
                elif part.type == "namespace_import":
                    scope.imports[self._text(_code(part)[0])] = Link(module, (), False, line)
                elif part.type == "named_imports":
                    for item in _code(part):
                        name = self._field(item, "name")
                        scope.imports[self._field(item, "alias") or name] = Link(module, (name,), False, line)

    def _read_export(self, statement: Node, scope: Scope) -> None:
        def type_only(node: Node) -> bool:
            return bool(_TYPE_ONLY.match(self._data, node.start_byte, node.end_byte))

        whole = Link(
            self._field(statement, "source") or None, (), type_only(statement), statement.start_point[0] + 1
        )
        clause = _code(statement)[0]
        if clause.type == "export_clause":
            for item in _code(clause):
                name = self._field(item, "name")
                link = whole._replace(path=(name,), type_only=whole.type_only or type_only(item))
                scope.exports[self._field(item, "alias") or name] = link
        elif clause.type == "namespace_export":
            scope.exports[self._text(clause.children[-1])] = whole
        elif whole.module:
            scope.stars.append(whole)

    def _declare(self, found: dict[str, list[_Declaration]], scope: Scope, parent: Unit | None) -> None:
        public = {link.path[0] for link in scope.exports.values() if link.module is None}
        public |= {link.path[0] for name, link in scope.imports.items() if name in public and not link.module}
        for name, parts in found.items():
            if name not in public or not parts:
                continue
            forms = {part.form for part in parts}
            for part in parts:
                # A namespace beside a function is that function's own machinery.
                machinery = part.form == "namespace" and "function" in forms
                kind = {"function": "function", "data": "property"}.get(part.form, "type")
                unit = self._unit(scope.declared, name, "function" if machinery else kind, part.node, parent)
                own = part.node if part.node.type == "variable_declarator" else part.statement
                self._extend(unit, own, {part.statement.start_byte, *_starts(part.statement), own.start_byte})
                unit.detail.is_value &= unit.kinds[-1] != "type"
                if part.form in ("class", "shape"):
                    self._add_members(unit, part, merged_with_class="class" in forms)
            if "function" not in forms and "namespace" in forms:
                self._add_namespace(unit, [part for part in parts if part.form == "namespace"], scope)

    def _add_namespace(self, unit: Unit, parts: Sequence[_Declaration], outer: Scope) -> None:
        scope = unit.detail.scope = Scope(self.file, outer)
        found: dict[str, list[_Declaration]] = {}
        for part in parts:
            body = part.node.child_by_field_name("body")
            if part.inner:
                scope.exports[part.inner[0]] = Link(None, part.inner[:1])
                found.setdefault(part.inner[0], []).append(part._replace(inner=part.inner[1:]))
            elif body:
                ambient = self._ambient_file or _is_ambient(part.node)
                # In an ambient namespace everything is exported, unless it has an export list.
                listed = ambient and any(c.type == "export_clause" for s in body.children for c in s.children)
                for name, inner in self._read_body(body, scope, ambient=ambient and not listed).items():
                    found.setdefault(name, []).extend(inner)
        self._declare(found, scope, unit)

    def _unit(self, names: dict[str, Unit], name: str, kind: str, node: Node, parent: Unit | None) -> Unit:
        unit = names.get(name)
        if unit is None:
            title = f"{parent.title}.{name}" if parent else name
            unit = names[name] = self.add(kind, title, node.start_point[0] + 1, parent)
            unit.detail = Declared()
        elif kind not in unit.kinds:
            unit.kinds += (kind,)
        return unit

    def _extend(self, unit: Unit, node: Node, starts: Iterable[int], first: Node | None = None) -> None:
        """Add one declaration to the unit, with the JSDoc that stands before any of ``starts``."""
        first = first or node
        line = first.start_point[0] + 1
        for start in sorted(starts):
            for opening, comment in self._docs.get(start, ()):
                if start not in self._used or not (unit.parent and unit.parent.spans[-1][0] == opening):
                    comment.attach(unit)
                line = min(line, opening)
            self._used.add(start)
        unit.spans.append((line, node.end_point[0] + 1))
        unit.detail.ranges.append((first.start_byte, node.end_byte))

    def _add_members(self, owner: Unit, part: _Declaration, *, merged_with_class: bool) -> None:
        body = part.node.child_by_field_name("body") or part.node.child_by_field_name("value")
        decorator = None
        for node in (member for shape in _shapes(body) for member in shape.named_children):
            kind = node.type
            if kind in ("decorator", "comment"):
                decorator = decorator or (node if kind == "decorator" else None)
                continue
            name = node.child_by_field_name("name") if kind in _METHODS or kind in _FIELDS else None
            if name and kind in _METHODS and part.form == "class" and self._text(name) == "constructor":
                for parameter in _code(node.child_by_field_name("parameters")):
                    bound = parameter.child_by_field_name("pattern")
                    if bound and self._modifiers(parameter, bound):
                        self._add_member(owner, parameter, bound, None, on_class=True)
            elif name:
                self._add_member(owner, node, name, decorator, on_class=merged_with_class)
            decorator = None

    def _modifiers(self, node: Node, name: Node) -> set[bytes]:
        start, end = node.start_byte, name.start_byte
        if start == end:
            return set()
        before = (c for c in node.children if c.end_byte <= end and c.type in ("decorator", "comment"))
        return set(_MODIFIER.findall(self._data, max((c.end_byte for c in before), default=start), end))

    def _add_member(self, owner: Unit, node: Node, name: Node, first: Node | None, *, on_class: bool) -> None:
        modifiers = self._modifiers(node, name)
        if modifiers & _NO_UNIT or name.type in ("private_property_identifier", "computed_property_name"):
            return
        key = f"prototype.{self._text(name)}" if on_class and b"static" not in modifiers else self._text(name)
        kind = "function" if node.type in _METHODS or _is_callable(node) else "property"
        unit = self._unit(owner.members, key, kind, node, owner)
        unit.detail.is_value = on_class
        starts = {node.start_byte, *(_starts(node) if node.start_byte < name.start_byte else ())}
        self._extend(unit, node, starts | {first.start_byte} if first else starts, first)

    @cached_property
    def _verbatim(self) -> list[tuple[int, int, bool]]:
        return syntax.verbatim_ranges(self.file, self._data)

    def wording(self, unit: Unit) -> Iterable[str]:
        return [
            word
            for start, end in unit.detail.ranges
            for word in syntax.words(self._data, start, end, self._verbatim)
        ]


def _code(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _starts(node: Node) -> Iterator[int]:
    """JSDoc may also follow a decorator."""
    for child in node.children:
        if child.type != "comment":
            yield child.start_byte
            if child.type != "decorator":
                return


def _unwrap(node: Node) -> Node:
    while node.type in _WRAPPERS or node.type in ("type_annotation", "parenthesized_type"):
        node = _code(node)[0]
    return node


def _is_callable(member: Node) -> bool:
    """Whether a field is written as a function. No type is looked up."""
    written = filter(None, (member.child_by_field_name("value"), member.child_by_field_name("type")))
    return any(_unwrap(node).type in ("function_type", *_FUNCTION_VALUES) for node in written)


def _is_ambient(node: Node | None) -> bool:
    while node and node.type != "ambient_declaration":
        node = node.parent
    return node is not None


def _shapes(node: Node | None) -> Iterator[Node]:
    if node and node.type in ("class_body", "interface_body", "object_type"):
        yield node
    elif node and node.type in ("intersection_type", "parenthesized_type"):
        for part in _code(node):
            yield from _shapes(part)


def _bound(pattern: Node | None) -> Iterator[Node]:
    """The names that a variable's pattern binds."""
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := pattern.child_by_field_name("value") or pattern.child_by_field_name("left"):
        yield from _bound(inner)
    else:
        for part in _code(pattern):
            yield from _bound(part)
