"""The one walk over a script: what its statements declare, import and export. Nothing is evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.javascript.syntax import (
    FUNCTION_VALUES,
    METHODS,
    bound_names,
    unquoted,
    unwrapped_type,
)
from sphinx_evidence.code.syntax import tree
from sphinx_evidence.code.syntax.tree import chain, first_line, has_token, inside, text

if TYPE_CHECKING:
    from tree_sitter import Node

_FORMS = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "function"),
    **dict.fromkeys(("function_signature", *FUNCTION_VALUES, *METHODS), "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), "shape"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
    "enum_declaration": "enum",
}
_FIELDS = ("field_definition", "public_field_definition", "property_signature", "enum_assignment")
_TYPE_ONLY = re.compile(r"(?:export\s+)?type\s+(?!as\s+\w+\s*$)[\s\S]|export\s+type[{*]")


class Link(NamedTuple):
    """A path of names, from the exports of a module or, with none, from the scope's own names."""

    module: str | None
    path: Name
    type_only: bool = False
    line: int = 1
    is_pinned: bool = True
    """Pins of version 1 do not follow ``import x =``, ``export =``, ``export declare const``, or a nested
    pattern before ``require``."""

    def extended(self, steps: Name, type_only: bool = False) -> Link:
        return self._replace(path=(*self.path, *steps), type_only=self.type_only or type_only)


class Binding(NamedTuple):
    """One declaration of a name."""

    name: str
    form: str
    """As ``form_of``, or ``constant``, ``variable``, ``value`` for an exported expression, ``link`` for a
    name that is exported as the default, or ``assignment``, which has no name."""
    node: Node
    statement: Node
    """Where its JSDoc and its ``export`` stand."""
    label: Node | None = None

    @property
    def value(self) -> Node | None:
        """Of a constant or variable that is not part of a pattern."""
        return tree.field(self.node, "value") if tree.field(self.node, "name") == self.label else None


@dataclass(slots=True, eq=False)
class Scope:
    """The names of a module or a namespace. It holds no node, so it may outlive the tree."""

    file: Path
    outer: Scope | None = None
    declared: set[str] = field(default_factory=set)
    imports: dict[str, Link] = field(default_factory=dict)
    exports: dict[str, Link] = field(default_factory=dict)
    aliases: dict[str, Link] = field(default_factory=dict)
    """The constants that only rename something, exported or not."""
    stars: list[Link] = field(default_factory=list)

    def holder_of(self, name: str) -> Scope:
        """The nearest scope that has the name, or else the module's."""
        scope = self
        while scope.outer and name not in scope.declared and name not in scope.imports:
            scope = scope.outer
        return scope

    def read(self, body: Node, *, exports_all: bool = False) -> list[Binding]:
        """Note the imports and exports of a body, and return its declarations in order."""
        found: list[Binding] = []
        for statement in inside(body):
            if statement.type == "import_statement":
                self._read_import(statement)
            elif statement.type != "export_statement":
                found += self._declare(statement, statement, is_exported=exports_all)
            elif declaration := tree.field(statement, "declaration"):
                found += self._declare(declaration, statement, is_exported=True)
            elif has_token(statement, "default", "="):
                found.append(self._read_default(statement))
            else:
                self._read_export(statement)
        self.declared.update(binding.name for binding in found)
        return found

    def _declare(self, node: Node, statement: Node, *, is_exported: bool) -> list[Binding]:
        is_ambient = node.type == "ambient_declaration"
        if is_ambient or node.type == "expression_statement":
            node = inside(node)[0]
        label, is_pinned = tree.field(node, "name"), True
        if node.type == "assignment_expression":
            return [Binding("", "assignment", node, statement)]
        if node.type == "import_alias":
            alias, target = inside(node)
            self.imports[text(alias)] = Link(None, chain(target), is_pinned=False)
            if is_exported:
                self.exports[text(alias)] = Link(None, (text(alias),), is_pinned=False)
            return []
        if node.type in ("lexical_declaration", "variable_declaration"):
            found, is_pinned = list(self._variables(node, statement)), not is_ambient
        elif node.type in _FORMS and label and label.type != "string":  # not `declare module "other"`
            name = text(label).partition(".")[0].strip()  # `namespace A.B` declares `A`
            found = [Binding(name, _FORMS[node.type], node, statement, label)]
        else:
            return []
        for binding in found if is_exported else ():
            exported = "default" if has_token(statement, "default") else binding.name
            self.exports[exported] = Link(None, (binding.name,), is_pinned=is_pinned)
        return found

    def _variables(self, node: Node, statement: Node) -> Iterator[Binding]:
        is_constant = text(node.children[0]) == "const"
        form = "constant" if is_constant else "variable"
        for declarator in inside(node):
            pattern, value = tree.field(declarator, "name"), tree.field(declarator, "value")
            for label in bound_names(pattern):
                yield Binding(text(label), form, declarator, statement, label)
            if is_constant and value and (path := chain(unwrapped_type(value))):
                self.aliases |= links_in(pattern, Link(None, path))

    def _read_default(self, statement: Node) -> Binding:
        """``export default`` or ``export =``, with an expression."""
        node = unwrapped_type(inside(statement)[-1])
        form = _FORMS.get(node.type, "link" if node.type in ("identifier", "member_expression") else "value")
        label = tree.field(node, "name") if node.type in _FORMS else None
        name = text(label) or "default"
        path = chain(node) if form == "link" else ()
        self.exports["default"] = Link(None, path or (name,), is_pinned=not has_token(statement, "="))
        return Binding(name, form, node, statement, label)

    def _read_import(self, statement: Node) -> None:
        for clause in inside(statement):
            module = unquoted(tree.field(statement, "source") or tree.field(clause, "source"))
            whole = Link(module, (), line=first_line(statement))
            if clause.type == "import_require_clause":
                self.imports[text(inside(clause)[0])] = whole._replace(is_pinned=False)
            for part in inside(clause) if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.imports[text(part)] = whole.extended(("default",))
                elif part.type == "namespace_import":
                    self.imports[text(inside(part)[0])] = whole
                else:
                    for item in inside(part):
                        name = unquoted(tree.field(item, "name"))
                        self.imports[text(tree.field(item, "alias")) or name] = whole.extended((name,))

    def _read_export(self, statement: Node) -> None:
        module = unquoted(tree.field(statement, "source")) or None
        whole = Link(module, (), _is_type_only(statement), first_line(statement))
        clause = inside(statement)[0]
        if clause.type == "export_clause":
            for item in inside(clause):
                link = whole.extended((unquoted(tree.field(item, "name")),), _is_type_only(item))
                self.exports[unquoted(tree.field(item, "alias", "name"))] = link
        elif clause.type == "namespace_export":
            self.exports[unquoted(clause.children[-1])] = whole
        elif module:
            self.stars.append(whole)


def form_of(node: Node | None) -> str:
    """``function``, ``class``, ``shape``, ``namespace`` or ``enum``. Empty for any other node."""
    return _FORMS.get(node.type, "") if node else ""


def links_in(pattern: Node | None, source: Link) -> dict[str, Link]:
    """What each name stands for in ``const x = source`` or ``const { x, y: z } = source``."""
    if pattern and pattern.type == "identifier":
        return {text(pattern): source}
    found = {}
    for part in inside(pattern) if pattern and pattern.type == "object_pattern" else ():
        if part.type == "shorthand_property_identifier_pattern":
            found[text(part)] = source.extended((text(part),))
        elif part.type == "pair_pattern":
            found |= links_in(
                tree.field(part, "value"), source.extended((unquoted(tree.field(part, "key")),))
            )
    return found


def members_of(body: Node | None) -> Iterator[tuple[Node, Node]]:
    """Each method and field of a class, an interface, an object type or an enum, with its name."""
    if body and body.type in ("intersection_type", "parenthesized_type"):
        for part in inside(body):
            yield from members_of(part)
    elif body and body.type in ("class_body", "interface_body", "object_type", "enum_body"):
        for node in inside(body):
            if node.type in (*METHODS, *_FIELDS) and (label := tree.field(node, "name", "property")):
                yield node, label


def _is_type_only(node: Node) -> bool:
    """By its text, since the grammar does not know every place where ``type`` may stand."""
    return bool(_TYPE_ONLY.match(text(node)))
