"""JavaScript and TypeScript: names, values and pins. Relative imports and re-exports are followed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Files, Name, Reference
from sphinx_evidence.code.languages.javascript.imports import Resolver, Starred, Target
from sphinx_evidence.code.languages.javascript.paths import pinned_files
from sphinx_evidence.code.languages.javascript.references import references
from sphinx_evidence.code.languages.javascript.scopes import (
    Binding,
    Link,
    Scope,
    form_of,
    links_in,
    members_of,
)
from sphinx_evidence.code.languages.javascript.syntax import METHODS, grammar_of, key_of, unwrapped
from sphinx_evidence.code.languages.javascript.tokens import ScriptTokens
from sphinx_evidence.code.languages.javascript.values import Values
from sphinx_evidence.code.syntax.assignments import targets
from sphinx_evidence.code.syntax.entries import Entry, Import
from sphinx_evidence.code.syntax.module import Found, SyntaxModule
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

if TYPE_CHECKING:
    from tree_sitter import Node

_MUTATORS = ("push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin")


class Script(SyntaxModule):
    evaluator, tokens, is_script = Values, ScriptTokens, True
    never_constants = ("property_identifier", "type_identifier")

    def __init__(self, root: Node, file: Path, files: Files) -> None:
        self.scope = Scope(file)
        self._definitions: set[Node] = set()
        """The assignments that declare a name, and so do not count as changing it."""
        super().__init__(root, file, files)

    def declare(self, body: Node, scope: Name) -> None:
        for binding in (Scope(self.file) if scope else self.scope).read(body):
            node, label = binding.node, binding.label
            if binding.statement.type == "export_statement" and (value := field(binding.statement, "value")):
                self.scope.exports["default"] = Link(None, chain(value) or ("default",))
                self._bind((*scope, "default"), [value], None, value)
            elif binding.form == "assignment":
                self._assignment(node)
            elif binding.form in ("constant", "variable"):
                self._variable(binding, scope)
            elif label and node.type != "module":  # pins of version 1 leave out `module A {}`
                self._bind((*scope, text(label)), [*preceding(node, "decorator"), node], label, node)

    def _members(self, body: Node | None, owner: Name) -> None:
        for node, label in members_of(body):
            if key_of(node) and node.type != "property_signature":
                # A constructor may assign even a readonly field, unless it is static.
                is_fixed = has_token(node, "readonly") and has_token(node, "static")
                is_variable = not (is_fixed or node.type == "enum_assignment")
                value = node if node.type in METHODS else field(node, "value")
                parts = [*preceding(node, "decorator"), node]
                self._bind((*owner, key_of(node)), parts, label, value, is_variable=is_variable)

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
        form = form_of(inner)
        if form == "function":
            self.add(Entry(name, parts, label, "function"))
            self._defaults(field(inner, "parameters"), name)
        elif form:
            self.add(Entry(name, parts, label, "type"))
            body = field(inner, "body")
            if body and form == "namespace":
                self.declare(body, name)
            else:
                self._members(body, name)
        else:
            self.add(Entry(name, parts, label, value=inner, is_variable=is_variable))

    def add(self, entry: Entry) -> None:
        if entry.holder and form_of(entry.value) == "function":  # a method of an object
            self._bind(entry.name, entry.parts, entry.label, entry.value)
        else:
            super().add(entry)

    def _defaults(self, parameters: Node | None, function: Name) -> None:
        earlier: set[str] = set()
        for item in inside(parameters):
            label, value = field(item, "pattern", "left"), field(item, "value", "right")
            if label and value and chain(label):
                # `(a, b = a)` names the parameter, and not a constant of the same name.
                used = {text(node) for node in walk(value) if node.type == "identifier"}
                doubt = "it depends on another parameter" if used & earlier else ""
                name = (*function, text(label))
                self.add(Entry(name, [item], label, value=value, is_default=True, doubt=doubt))
            elif (label or item).type == "object_pattern" and "".join(text(value).split()) in ("", "{}"):
                self._defaults(label or item, function)
            earlier.update(map(text, walk(label or item)))

    def _variable(self, binding: Binding, scope: Name) -> None:
        pattern, value = field(binding.node, "name"), field(binding.node, "value")
        arguments = inside(field(value, "arguments"))
        if binding.form == "constant" and arguments and text(field(value, "function")) == "require":
            module = Link(text(arguments[0])[1:-1], (), line=first_line(arguments[0]))
            for name, link in links_in(pattern, module).items():
                self.scope.imports[name] = link._replace(is_pinned=len(link.path) < 2)
        elif pattern == binding.label:
            is_variable = binding.form == "variable"
            self._bind((*scope, binding.name), [binding.node], pattern, value, is_variable=is_variable)

    def _assignment(self, node: Node) -> None:
        """CommonJS exports, and methods on a prototype."""
        left, value = field(node, "left"), field(node, "right")
        steps = chain(left)
        if steps[:1] == ("module",):
            steps = steps[1:]
        if value is None or not (steps[:1] == ("exports",) or "prototype" in steps[1:-1]):
            return
        self._definitions.add(node)
        name = tuple(step for step in steps if step not in ("exports", "prototype"))
        items = [(name, node, value)]
        if not name and unwrapped(value).type == "object":
            items = [((key_of(i),), i, field(i, "value") or i) for i in inside(unwrapped(value)) if key_of(i)]
        for name, part, item in items:
            if len(name) == 1:
                self.scope.exports[name[0]] = Link(None, chain(item) or name)
            if name and chain(item) != name and text(item) != "void 0":
                label = field(left, "property") if part == node else field(part, "key", "name")
                self._bind(name, [part], label, item, is_variable=part == node)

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

    def resolve(self, name: Name, seen: set[tuple[Path, Name]]) -> Found | None:
        if name in self.entries:
            return self, self.entries[name]
        return _PinnedImports(self).find(name)

    def imports(self) -> Iterator[Import]:
        """For pins. A file of the project goes by its name and folder, however the path is spelt."""
        for alias, link in self.scope.imports.items():
            module = (link.module or "").removeprefix("node:")
            if module.startswith((".", "@/", "~/")):
                start = self.file.parent.relative_to(self.files.root).as_posix() if module[0] == "." else ""
                path = re.sub(r"(?:/index)?(?:\.[cm]?[jt]sx?)?$", "", posixpath.normpath(f"{start}/{module}"))
                steps = [step for step in path.split("/") if step not in ("", "@", "~", "src")]
                module = "/".join([".", *steps[-2:]])
            yield Import(alias, (module, *link.path[link.path[:1] == ("default",) :]), link.line)

    def is_private(self, entry: Entry) -> bool:
        exported = {link.path[:1] for link in self.scope.exports.values()}
        return bool(exported) and len(entry.name) == 1 and entry.name not in exported

    def _references(self) -> Iterator[Reference]:
        return references(self.root, self.scope, self.files)

    def assigned(self, node: Node) -> Iterator[Name]:
        if node.type == "call_expression":
            function, arguments = chain(field(node, "function")), inside(field(node, "arguments"))
            if function[1:] and function[-1] in _MUTATORS:
                yield (*function[:-1], "*")
            elif function in (("Object", "assign"), ("Object", "defineProperty")) and arguments:
                yield from ((*steps, "*") for steps in targets(arguments[0]) if chain(arguments[0]))
        elif node not in self._definitions:
            yield from (tuple(step.lstrip("#") for step in steps) for steps in super().assigned(node))


class _PinnedImports(Resolver):
    """Follows what a pin of version 1 follows, from one script."""

    def __init__(self, start: Script) -> None:
        self._start = start
        self._modules: dict[Scope, Script] = {start.scope: start}

    def find(self, name: Name) -> Found | None:
        """The entries for a name that the script imports or exports."""
        scope = self._start.scope
        if name[0] in scope.imports:
            places = self.follow(scope, Link(None, name), set())
        else:
            places = self.follow_export(Target(scope, name, False), set())
        for place in places:
            module = self._modules[place.scope]
            if place.path in module.entries:
                return module, module.entries[place.path]
        return None

    def follows(self, link: Link) -> bool:
        return link.is_pinned

    def open(self, scope: Scope, link: Link) -> Scope | None:
        for path in pinned_files(scope.file, link.module or ""):
            module = self._modules[scope].imported(path)
            if isinstance(module, Script):
                self._modules[module.scope] = module
                return module.scope
        return None

    def givers(self, scope: Scope, name: str) -> Iterator[tuple[Scope, Link]]:
        for starred in self.starred(Starred(scope), set()):
            module = self._modules[starred.scope]
            if link := starred.link(name):
                yield starred.scope, link
            elif module.root.has_error and name not in starred.hidden and _may_export(module.root, name):
                raise module.unparsed(module.root)


def _may_export(root: Node, name: str) -> bool:
    """Whether a part that does not parse may give the name."""
    pattern = re.compile(rf"export\s*\*|(?<![\w$]){re.escape(name)}(?![\w$])")
    return any(pattern.search(text(statement)) for statement in root.children if statement.has_error)


def read(source: str, file: Path, files: Files) -> SyntaxModule:
    return Script(parse(source, grammar_of(file)), file, files)
