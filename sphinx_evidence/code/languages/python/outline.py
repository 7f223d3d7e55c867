"""A Python file as its documentation sees it: what it declares, what is public, and its docstrings."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_evidence.code.languages.python.scopes import Declared, Scope
from sphinx_evidence.code.languages.python.syntax import (
    Function,
    decorators_of,
    first_line,
    parameters_of,
    parse,
    string_in,
    targets_of,
)
from sphinx_evidence.code.model import CodeComment, Declaration

_PROPERTIES = {"property", "cached_property", "setter", "getter", "deleter"}
_QUOTES = re.compile(r"""[rRuU]?('''|\"\"\"|'|")""")


class Docstring(NamedTuple):
    value: str
    first: int
    last: int
    node: ast.expr


class Part(NamedTuple):
    """One statement that declares a name."""

    declaration: Declaration
    first: int
    last: int
    docstring: Docstring | None


class Outline:
    def __init__(self, text: str) -> None:
        """Raises ``Unparsed``."""
        self._text, self._lines = text, text.split("\n")
        self._top = top = Scope(parse(text))
        self.docstring = _docstring(top.node.body[0]) if top.node.body else None
        listed = set(top.statements)
        self.imports = {
            name: binding.imported
            for name, bindings in top.bindings.items()
            for binding in bindings
            if binding.imported and binding.imported.name and binding.node in listed
        }
        """For each name, the last ``from`` that binds it."""
        self.stars = [imported for imported, _line in top.stars]
        self.parts: list[Part] = []
        """At any depth, in the order of the file."""
        self._declared: dict[str, Declaration] = {}
        self._exported = _all(top) if "__all__" in text else None
        self._declare(top, None)

    def _declare(self, scope: Scope, owner: Declaration | None) -> None:
        for declared in scope.declarations:
            statement = declared.statement
            if isinstance(statement, ast.ClassDef):
                self._declare(scope.of(statement), self._add(declared, "class", owner))
            elif isinstance(statement, Function) and owner:
                self._add(
                    declared, "attribute" if _PROPERTIES & decorators_of(statement) else "method", owner
                )
                if statement.name == "__init__":
                    self._declare_fields(statement, scope, owner)
            elif isinstance(statement, Function):
                self._add(declared, "function", None)
            elif len(declared.name) == 1:
                self._add(declared, "attribute", owner)

    def _declare_fields(self, init: Function, outer: Scope, owner: Declaration) -> None:
        instance = [parameter.arg for parameter, _default in parameters_of(init)[:1]]
        for declared in outer.of(init).declarations:
            if len(declared.name) == 2 and declared.name[0] in instance:
                self._add(declared, "attribute", owner)

    def _add(self, declared: Declared, kind: str, owner: Declaration | None) -> Declaration:
        name, statement = declared.name[-1], declared.statement
        names = owner.members if owner else self._declared
        if name not in names:
            names[name] = Declaration(name, (kind,), statement.lineno, owner, self._is_public(name, owner))
        found = names[name]
        if kind not in found.kinds and kind != "attribute":
            found.kinds = (kind,) if found.kinds == ("attribute",) else (*found.kinds, kind)
        lines = first_line(statement), statement.end_lineno or 0
        self.parts.append(Part(found, *lines, _docstring(declared.docstring)))
        return found

    def _is_public(self, name: str, owner: Declaration | None) -> bool:
        if owner:
            return owner.is_public and not name.startswith("_")
        return not name.startswith("_") if self._exported is None else name in self._exported

    def docstrings(self) -> Iterator[Docstring]:
        """Those of every definition and assignment, also inside a function; but not the module's own."""
        for node in ast.walk(self._top.node):
            body = getattr(node, "body", None)
            if not isinstance(body, list):
                continue
            is_definition = isinstance(node, ast.ClassDef | Function)
            for index, statement in enumerate(body):
                documents = any(targets_of(body[index - 1])) if index else is_definition
                if documents and (found := _docstring(statement)):
                    yield found

    def as_written(self, docstring: Docstring) -> CodeComment:
        """Its text before escapes are evaluated, so that each word has its true line and column."""
        string = docstring.node
        lines = self._lines[string.lineno - 1 : string.end_lineno]
        lines[-1] = _before(lines[-1], string.end_col_offset or 0)
        quotes = _QUOTES.match(lines[0], len(_before(lines[0], string.col_offset)))
        assert quotes
        inside = "\n".join(lines)[quotes.end() : -len(quotes[1])]
        return CodeComment(quotes[1], inside, string.lineno, quotes.end())

    def comments(self) -> Iterator[CodeComment]:
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(self._text).readline):
                if token.type == tokenize.COMMENT:
                    yield CodeComment("#", token.string[1:], token.start[0], token.start[1] + 1)


def _docstring(statement: ast.stmt | None) -> Docstring | None:
    if isinstance(statement, ast.Expr) and (text := string_in(statement)) is not None:
        return Docstring(text, statement.lineno, statement.end_lineno or 0, statement.value)
    return None


def _before(line: str, utf8_offset: int) -> str:
    return line[:utf8_offset] if line.isascii() else line.encode()[:utf8_offset].decode()


def _all(top: Scope) -> set[str] | None:
    """The names in ``__all__``, if it is written out and speaks of the module's own definitions.

    One that lists only imports, as a test module's does for its fixtures, decides nothing.
    """
    names: set[str] | None = None
    for node in top.statements:
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="__all__")))):
                return None
        targets = [node.target] if isinstance(node, ast.AugAssign) else targets_of(node)
        if any(getattr(target, "id", "") == "__all__" for target in targets):
            items = getattr(getattr(node, "value", None), "elts", None)
            if items is None or not all(isinstance(item, ast.Constant) for item in items):
                return None
            names = (names or set()) | {item.value for item in items}
    own = {declared.name[0] for declared in top.declarations if len(declared.name) == 1}
    return names if not names or names & own else None
