"""Which statements give each name of a Python file its meaning. Nothing is evaluated here."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

Function = ast.FunctionDef | ast.AsyncFunctionDef
Holder = ast.Module | ast.ClassDef | Function

_CHANGES_IN_PLACE = frozenset(
    "append extend insert remove pop popitem clear sort reverse update setdefault add discard"  # noqa: SIM905
    " difference_update intersection_update".split()
)
_ASSIGNING = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.For, ast.With)
_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Binding:
    node: ast.stmt | ast.arg
    """The statement or the parameter."""
    scope: Scope
    """The one in which its expression is evaluated."""
    expression: ast.expr | None = None
    """What is assigned, where that is simply one expression."""
    imported: tuple[int, str, str] | None = None
    """The dots before the module, the module, and the name in it, if any."""
    is_conditional: bool = False


@dataclass(eq=False)
class Scope:
    node: Holder
    outer: Scope | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    stars: list[ast.ImportFrom] = field(default_factory=list)
    inner: dict[ast.AST, Scope] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.node, Function):
            self._bind_parameters(self.node.args)
        for statement in self.node.body:
            self._read(statement, is_conditional=False)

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

    def _bind_parameters(self, arguments: ast.arguments) -> None:
        positional = [*arguments.posonlyargs, *arguments.args]
        defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
        pairs = [
            *zip(positional, defaults, strict=True),
            *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
        ]
        pairs += ((rest, None) for rest in (arguments.vararg, arguments.kwarg) if rest)
        for parameter, default in pairs:
            self.bindings[parameter.arg].append(Binding(parameter, self.outer or self, default))

    def _read(self, node: ast.stmt, *, is_conditional: bool) -> None:
        def bind(
            name: str, value: ast.expr | None = None, imported: tuple[int, str, str] | None = None
        ) -> None:
            self.bindings[name].append(Binding(node, self, value, imported, is_conditional))

        if isinstance(node, ast.ClassDef | Function):
            bind(node.name)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bind(alias.asname or top, imported=(0, alias.name if alias.asname else top, ""))
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            self.stars.append(node)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                bind(alias.asname or alias.name, imported=(node.level, node.module or "", alias.name))
        elif not (
            isinstance(node, ast.AnnAssign) and node.value is None and not isinstance(self.node, ast.ClassDef)
        ):
            values = dict(assignments(node))
            for part in _own_parts(node):
                if isinstance(part, ast.stmt):
                    self._read(part, is_conditional=True)
                elif isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
                    bind(part.id, values.get(part))
                elif isinstance(part, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and part.name:
                    bind(part.name)

    @cached_property
    def members(self) -> dict[str, list[Binding]]:
        """Its own names and, of a class, the fields of its instances."""
        members = dict(self.bindings)
        for name, assigned in self._fields().items() if isinstance(self.node, ast.ClassDef) else ():
            own = members[name][0].node if name in members else None
            # `size: int` alone only announces what `__init__` assigns.
            if own is None or (isinstance(own, ast.AnnAssign) and not own.value):
                members[name] = assigned
        return members

    def _fields(self) -> dict[str, list[Binding]]:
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
            elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _CHANGES_IN_PLACE:
                found[_container(vars(node.func)["value"])].append(node)
        for function in functions if has_globals else ():
            for name, statement in _assigned_globals(function):
                found[name].append(statement)
        return found


def assignments(node: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value, also in ``a, b = 1, 2``."""
    if isinstance(node, ast.AnnAssign) and node.value:
        yield node.target, node.value
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            yield target, node.value
            if isinstance(target, ast.Tuple | ast.List) and isinstance(node.value, ast.Tuple | ast.List):
                items = [*target.elts, *node.value.elts]
                if len(items) == 2 * len(target.elts) and not any(isinstance(i, ast.Starred) for i in items):
                    yield from zip(target.elts, node.value.elts, strict=True)


def chain_of(node: ast.expr) -> list[str]:
    """The names in ``a.b.c``, or none for any other expression."""
    steps = []
    while isinstance(node, ast.Attribute):
        steps.append(node.attr)
        node = node.value
    return [node.id, *reversed(steps)] if isinstance(node, ast.Name) else []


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
