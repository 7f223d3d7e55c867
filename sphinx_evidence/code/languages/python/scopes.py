"""The one walk over a Python file: which statements give each name its meaning. Nothing is evaluated."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.imports import Imported, imports_in
from sphinx_evidence.code.languages.python.syntax import (
    Function,
    assignments,
    chain_of,
    parameters_of,
    targets_of,
)

Holder = ast.Module | ast.ClassDef | Function

CHANGES_IN_PLACE = frozenset(
    "append extend insert remove pop popitem clear sort reverse update setdefault add discard"  # noqa: SIM905
    " difference_update intersection_update".split()
)
_ASSIGNING = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For, ast.With)
_BLOCKS = (ast.If, ast.Try, ast.TryStar, ast.With)
_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Binding:
    node: ast.stmt | ast.arg
    """The statement or the parameter."""
    scope: Scope
    """The one in which its expression is evaluated."""
    expression: ast.expr | None = None
    """What is assigned, where that is simply one expression."""
    imported: Imported | None = None
    is_conditional: bool = False


class Declared(NamedTuple):
    """A class, a function, or one target of an assignment or annotation."""

    name: Name
    """It has several steps for a target such as ``self.size``."""
    statement: ast.stmt
    value: ast.expr | None
    docstring: ast.stmt | None
    """The statement that is its docstring, if that is a string."""


@dataclass(eq=False)
class Scope:
    node: Holder
    outer: Scope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    stars: list[tuple[Imported, int]] = field(default_factory=list)
    """Each ``import *``, with its line."""
    statements: list[ast.stmt] = field(default_factory=list)
    """Its own and those under ``if``, ``try`` and ``with``; not those in a loop or only for ``__main__``."""
    inner: dict[ast.AST, Scope] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.node, Function):
            for parameter, default in parameters_of(self.node):
                self.bindings[parameter.arg].append(Binding(parameter, self.outer or self, default))
        for statement in self.node.body:
            self._read(statement, is_conditional=False, is_listed=True)

    @property
    def name(self) -> Name:
        """The dotted name of its class or function."""
        if self.outer is None or isinstance(self.node, ast.Module):
            return ()
        return (*self.outer.name, self.node.name)

    def of(self, node: Holder) -> Scope:
        if node not in self.inner:
            self.inner[node] = Scope(node, self)
        return self.inner[node]

    def holder_of(self, name: str) -> Scope | None:
        """As Python looks a name up: a class's names are not seen from the functions in it."""
        scope: Scope | None = self
        while scope:
            if name in scope.bindings and (scope is self or not isinstance(scope.node, ast.ClassDef)):
                return scope
            scope = scope.outer
        return None

    def _read(self, node: ast.stmt, *, is_conditional: bool, is_listed: bool) -> None:
        def bind(name: str, value: ast.expr | None = None, imported: Imported | None = None) -> None:
            self.bindings[name].append(Binding(node, self, value, imported, is_conditional))

        is_block = isinstance(node, _BLOCKS)
        if is_listed and not is_block:
            self.statements.append(node)
        is_bare_annotation = isinstance(node, ast.AnnAssign) and node.value is None
        if isinstance(node, ast.ClassDef | Function):
            bind(node.name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for name, imported in imports_in(node):
                if name == "*":
                    self.stars.append((imported, node.lineno))
                else:
                    bind(name, imported=imported)
        elif not is_bare_annotation or isinstance(self.node, ast.ClassDef):
            values = dict(assignments(node))
            lists_inner = is_listed and is_block and not _is_main_guard(node)
            for part in _own_parts(node):
                if isinstance(part, ast.stmt):
                    self._read(part, is_conditional=True, is_listed=lists_inner)
                elif isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
                    bind(part.id, values.get(part))
                elif isinstance(part, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and part.name:
                    bind(part.name)

    @cached_property
    def declarations(self) -> list[Declared]:
        """What its ``statements`` declare, in their order."""
        found = []
        for statement, following in zip_longest(self.statements, self.statements[1:]):
            if isinstance(statement, ast.ClassDef | Function):
                found.append(Declared((statement.name,), statement, None, statement.body[0]))
            values = dict(assignments(statement))
            for target in targets_of(statement):
                if name := tuple(chain_of(target)):
                    found.append(Declared(name, statement, values.get(target), following))
        return found

    @cached_property
    def members(self) -> dict[str, list[Binding]]:
        """Its own names and, of a class, the fields of its instances."""
        members = dict(self.bindings)
        for name, assigned in self.fields.items() if isinstance(self.node, ast.ClassDef) else ():
            own = members[name][0].node if name in members else None
            # `size: int` alone only announces what `__init__` assigns.
            if own is None or (isinstance(own, ast.AnnAssign) and not own.value):
                members[name] = assigned
        return members

    @cached_property
    def fields(self) -> dict[str, list[Binding]]:
        """Of a class: what its methods assign to ``self``."""
        found: dict[str, list[Binding]] = defaultdict(list)
        for method in (node for node in self.node.body if isinstance(node, Function)):
            for statement in (node for node in ast.walk(method) if isinstance(node, _ASSIGNING)):
                values = dict(assignments(statement))
                is_sure = method.name == "__init__" and statement in method.body
                for part in _own_parts(statement):
                    if (
                        isinstance(part, ast.Attribute)
                        and isinstance(part.ctx, ast.Store)
                        and chain_of(part)[:-1] == ["self"]
                    ):
                        found[part.attr].append(
                            Binding(statement, self.of(method), values.get(part), None, not is_sure)
                        )
        return found

    @cached_property
    def changes(self) -> dict[str, list[ast.AST]]:
        """Of a module: by the last name of what it changes, each thing that may change a value from afar."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        functions: list[Function] = []
        has_globals = False
        for node in ast.walk(self.node):
            if isinstance(node, Function):
                functions.append(node)
            elif isinstance(node, ast.Global | ast.Nonlocal):
                has_globals = True
            elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Delete):
                for target in getattr(node, "targets", None) or [vars(node)["target"]]:
                    if name := _changed_by_storing(target):
                        found[name].append(node)
            elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in CHANGES_IN_PLACE:
                found[_container(vars(node.func)["value"])].append(node)
        for function in functions if has_globals else ():
            for name, statement in _assigned_globals(function):
                found[name].append(statement)
        return found


def names_used(node: ast.AST, scope: Scope) -> Iterator[tuple[list[str], int, Scope]]:
    """Each whole dotted name in this code, with its line and the scope in which it is looked up."""
    pending = [(node, scope)]
    while pending:
        node, scope = pending.pop()
        if isinstance(node, ast.Name | ast.Attribute) and (steps := chain_of(node)):
            yield steps, node.lineno, scope
            continue
        inner = scope.of(node) if isinstance(node, ast.ClassDef | Function) else scope
        # Decorators, bases and defaults are evaluated outside the body.
        for child in reversed(list(ast.iter_child_nodes(node))):
            pending.append((child, inner if isinstance(child, ast.stmt) else scope))


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq(), *_])):
            return True
    return False


def _own_parts(statement: ast.stmt) -> Iterator[ast.AST]:
    """What a statement holds, down to the statements in it and no further."""
    pending = list(ast.iter_child_nodes(statement))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (ast.stmt, *_OWN_SCOPE)):
            pending += reversed(list(ast.iter_child_nodes(node)))


def _assigned_globals(function: Function) -> Iterator[tuple[str, ast.stmt]]:
    statements = [node for node in ast.walk(function) if isinstance(node, ast.stmt)]
    names = {
        name for node in statements if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names
    }
    for statement in statements if names else ():
        for part in _own_parts(statement):
            if isinstance(part, ast.Name) and part.id in names and not isinstance(part.ctx, ast.Load):
                yield part.id, statement


def _container(node: ast.expr) -> str:
    """For ``a.b["c"]``, the mark of a change inside ``b``. ``globals()`` holds every name."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if (
        isinstance(node, ast.Call)
        and chain_of(node.func) in (["globals"], ["vars"], ["locals"])
        and not node.args
    ):
        return "*"
    return f"{getattr(node, 'attr', None) or getattr(node, 'id', '')}[]"


def _changed_by_storing(target: ast.expr) -> str:
    if isinstance(target, ast.Subscript):
        is_named = isinstance(target.slice, ast.Constant) and _container(target) == "*"
        return str(vars(target.slice)["value"]) if is_named else _container(target)
    steps = chain_of(target)
    return ".".join(steps[-2:]) if len(steps) > 1 else ""
