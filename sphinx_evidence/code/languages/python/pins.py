"""The words of a Python declaration's pin. This is a stored format, held by golden tests.

A name gives what it stands for, not its spelling. A local, a helper or a constant gives a number, in the
order of first use. The words of each helper and constant follow the declaration's. Nothing is evaluated
but literals, so that reading more kinds of value never changes a pin.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from sphinx_evidence.code.definitions import Unknown, value_words
from sphinx_evidence.code.languages.python.annotations import plain_annotation
from sphinx_evidence.code.languages.python.first_pins import LEFT_OUT, tidied
from sphinx_evidence.code.languages.python.names import Named, PythonFile, is_enum_member, items_of
from sphinx_evidence.code.languages.python.scopes import Binding, Scope
from sphinx_evidence.code.languages.python.syntax import UNPARSED, Function, chain_of, decorators_of
from sphinx_evidence.code.languages.python.values import literal_of

_FOR_TYPE_CHECKERS = {"annotation", "returns", "type_params"}
_MARKERS = {"override", "final", "no_type_check"}
_NAMES_A_LOCAL = (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
_BUILT_IN_METHODS = frozenset(
    [
        "get",
        "items",
        "keys",
        "values",
        "pop",
        "update",
        "append",
        "extend",
        "add",
        "remove",
        "clear",
        "copy",
        "join",
        "split",
        "format",
        "encode",
        "decode",
        "read",
        "write",
        "close",
    ]
)
_CONSTRUCTORS = ("__init__", "__post_init__")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class _Place:
    """Where some code stands."""

    file: PythonFile
    scope: Scope
    part: int
    """The number of the declaration, helper or constant that holds it."""
    instance: Named | None = None
    """The class of ``self``, which may be an heir of the one that holds the code."""
    is_field: bool = False
    """It is taken out of a constructor, whose variables must therefore be followed too."""
    shadowed: frozenset[str] = frozenset()
    """The variables of the comprehensions and lambdas around it."""


class PinWords:
    def __init__(self, named: Named, instance: Named | None, *, is_deep: bool = False) -> None:
        """With ``is_deep``, helpers in the project's other files are covered as well."""
        self._file, self._is_deep = named.file, is_deep
        self._parts: list[tuple[Named, Named | None]] = [(named, instance)]
        self._numbers: dict[Hashable, int] = {named: 0}
        self._used: dict[Named, None] = {}
        self._locals: dict[tuple[int, str], int] = {}

    def __iter__(self) -> Iterator[str]:
        if imported := self._parts[0][0].bindings[0].imported:
            raise Unknown(f"it comes from `{imported.module}`, where it cannot be found in the project")
        for number, (named, instance) in enumerate(self._parts):  # the list grows as names are met
            yield "\1"
            yield from self._declaration(named, number, instance)

    def covered(self) -> list[Named]:
        """The helpers and constants whose words are among its own."""
        list(self)
        return [named for named in self._used if not isinstance(named.scope.node, Function)]

    def _declaration(self, named: Named, number: int, instance: Named | None) -> Iterator[str]:
        file = named.file
        for binding in _covered(named):
            is_field = isinstance(binding.scope.node, Function) and not named.declaration
            at = _Place(file, binding.scope, number, instance, is_field)
            yield from self._words(_conditions(binding), at)
            if binding.imported:
                yield ".".join(binding.imported.absolute(()))
            elif named.item or binding.expression:
                yield from self._words(named.item or binding.expression, at)
            elif isinstance(binding.node, ast.ClassDef | Function):
                yield from self._definition(binding.node, at)
            else:
                yield from self._words(binding.node, at)
        if not (named.item or isinstance(named.scope.node, Function)):
            yield from self._words(_changes(named), _Place(file, file.top, number))

    def _definition(self, node: ast.ClassDef | Function, at: _Place) -> Iterator[str]:
        """All but its name. Decorators, bases and defaults are looked up outside it."""
        decorators = [each for each in node.decorator_list if not _MARKERS.intersection(chain_of(each)[-1:])]
        inside = replace(at, scope=at.scope.of(node))
        if isinstance(node, ast.ClassDef):
            head, inside = [_bases(node), node.keywords], replace(inside, instance=None)
        else:
            head = [[node.args]]
        yield from (type(node).__name__, *self._words([decorators, *head], at), "body(")
        yield from (*self._words(tidied(node, "body"), inside), ")")

    def _words(self, node: Any, at: _Place) -> Iterator[str]:
        match node:
            case list():
                for item in node:
                    yield from self._words(item, at)
            case ast.expr():
                yield from self._expression(node, at)
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                if "overload" not in decorators_of(node):
                    yield from (self._declared(node.name, at), *self._definition(node, at))
            case ast.Import() | ast.ImportFrom() | ast.Global() | ast.Nonlocal():
                pass  # they show in what the names stand for
            case ast.AnnAssign() if isinstance(at.scope.node, ast.ClassDef):
                kind = plain_annotation(node.annotation, at.file.top.node)
                yield from ("field", *self._words([node.target, kind, node.value], at))
            case ast.AnnAssign():
                yield from self._words(ast.Assign([node.target], node.value) if node.value else [], at)
            case ast.arg():  # a caller may give it by its name
                yield self._local(node.arg, at) if node.arg in at.shadowed else node.arg
                yield from self._words(self._metadata(node.annotation, at), at)
            case ast.AST():
                yield from self._fields(node, at)
            case _ if node is not None:
                yield str(node)

    def _metadata(self, annotation: ast.expr | None, at: _Place) -> list[ast.expr]:
        """What ``Annotated`` adds to a type. Frameworks act on it, as on ``Depends(is_admin)``."""
        if annotation and (steps := chain_of(annotation)):
            alias = self._resolved(steps, at)[0]
            return [annotation] if isinstance(alias, Named) and _added_to_type(alias.expression) else []
        return _added_to_type(annotation)

    def _fields(self, node: ast.AST, at: _Place) -> Iterator[str]:
        yield type(node).__name__
        for name in sorted(set(node._fields) - LEFT_OUT - _FOR_TYPE_CHECKERS):
            value = tidied(node, name)
            if name == "name" and value and isinstance(node, _NAMES_A_LOCAL):
                value = self._local(value, at)
            if words := list(self._words(value, at)):
                yield from (f"{name}(", *words, ")")

    def _expression(self, node: ast.expr, at: _Place) -> Iterator[str]:
        if isinstance(node, ast.Constant):
            yield from value_words(node.value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and _is_member(node.id, at):
            yield self._declared(node.id, at)
        elif steps := _steps(node):
            yield from self._name(steps, at)
        elif item := self._item(node, at):
            yield from self._use(item, at)
        elif isinstance(node, ast.Call) and _is_cast(node, at):
            yield from self._words(node.args[1], at)
        else:
            yield from self._fields(node, replace(at, shadowed=at.shadowed | _own_variables(node)))

    def _declared(self, name: str, at: _Place) -> str:
        """The word for a name where it is defined. A class's members are reached by name from outside."""
        if not isinstance(at.scope.node, ast.ClassDef):
            return self._local(name, at)
        is_private = name.startswith("_") and not name.endswith("_")
        return "private" if is_private and name in _attributes_in(at.scope.node) else name

    def _local(self, name: str, at: _Place) -> str:
        return f"local {self._locals.setdefault((at.part, name), len(self._locals))}"

    def _name(self, steps: list[str], at: _Place) -> Iterator[str]:
        if steps[0] == UNPARSED:
            at.file.require_parsed()
        found, rest = self._resolved(steps, at)
        if isinstance(found, Named):
            yield from self._use(found, at)
        elif isinstance(found, PythonFile):
            yield f"module {_module_name(found)}"
        else:
            yield found
            yield from self._of_unknown_object(found, rest, at)
        yield from (f".{step}" for step in rest)

    def _of_unknown_object(self, word: str, steps: list[str], at: _Place) -> Iterator[str]:
        """What may settle the meaning of an attribute that its object's class does not show."""
        if steps and word in ("self", "cls") and (owner := _class_around(at.scope, at.file)):
            bases = (owner.file.origin(owner.scope, chain_of(base)) for base in _bases(owner.declaration))
            yield from filter(None, bases)
        elif steps and not word.startswith("import ") and (method := _only_method(steps[-1], at.file)):
            yield from self._use(method, replace(at, instance=None))

    def _resolved(self, steps: list[str], at: _Place) -> tuple[Named | PythonFile | str, list[str]]:
        """What the longest start of a dotted name stands for, or a word for that; and the other steps."""
        file, first = at.file, steps[0]
        holder = at.scope.holder_of(first)
        if holder and _is_global(first, holder):
            holder = file.top if first in file.top.bindings else None
        if first in at.shadowed:
            return self._local(first, at), steps[1:]
        if holder and isinstance(holder.node, Function) and not holder.bindings[first][0].imported:
            return self._in_function(steps, holder, at)
        found = file.resolve(holder, first) if holder else file.member(first)
        if found is None:
            stars = sorted(star.module for star, _line in file.top.stars if not file.open(star))
            return " ".join([first, *stars]), steps[1:]
        for size, step in enumerate([*steps[1:], ""], 1):
            if isinstance(found, Named) and all(binding.imported for binding in found.bindings):
                return _outside_name(found, steps[size:])
            inner = found.member(step) if step and isinstance(found, PythonFile) else _member(found, step)
            if inner is None:
                return found, steps[size:]
            found = inner
        return found, []

    def _in_function(self, steps: list[str], holder: Scope, at: _Place) -> tuple[Named | str, list[str]]:
        first, bindings = steps[0], tuple(holder.bindings[steps[0]])
        if first in ("self", "cls") and (owner := at.instance or _class_around(holder, at.file)):
            member = _member(owner, steps[1]) if steps[1:] else None
            return (member, steps[2:]) if member else (first, steps[1:])
        if at.is_field:
            return Named(at.file, holder, first, bindings), steps[1:]
        return (first if isinstance(bindings[0].node, ast.arg) else self._local(first, at)), steps[1:]

    def _item(self, node: ast.expr, at: _Place) -> Named | None:
        """For ``TABLE["key"]``, ``TABLE.get("key")`` and ``super().name``, the one thing that is read."""
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super"))):
                owner = _class_around(at.scope, at.file)
                return _inherited(owner, node.attr, set()) if owner else None
            case (
                ast.Subscript(value=table, slice=ast.Constant(value=key), ctx=ast.Load())
                | ast.Call(func=ast.Attribute(value=table, attr="get"), args=[ast.Constant(value=key), *_])
            ):
                found, rest = (
                    self._resolved(steps, at) if (steps := chain_of(table)) else (self._item(table, at), [])
                )
                if isinstance(found, Named) and not rest and isinstance(found.expression, ast.Dict):
                    item = items_of(found.expression).get(str(key))
                    return replace(found, item=item) if item and _is_fixed(found) else None
        return None

    def _use(self, named: Named, at: _Place) -> Iterator[str]:
        """The words that stand where it is used."""
        declaration, holder = named.declaration, named.scope.node
        if declaration and named.file is not self._file and not self._is_deep:
            yield ".".join((_module_name(named.file), *named.scope.name, named.name))
            return
        self._used[named] = None
        # Two exceptions, members of an enumeration or sentinels may differ only in their names.
        is_member = is_enum_member(named)
        is_sentinel = isinstance(named.expression, ast.Call) and chain_of(named.expression.func) == ["object"]
        if self._numbers.get(named) != 0 and (
            isinstance(declaration, ast.ClassDef) or is_member or is_sentinel
        ):
            yield named.name
        if is_member and isinstance(named.expression, ast.Call):  # `auto()` counts the members before it
            yield str(list(named.scope.bindings).index(named.name))
        if named.expression and _is_fixed(named):
            with suppress(Unknown):
                yield from value_words(literal_of(named.expression))
                return
        if named not in self._numbers:
            self._numbers[named] = len(self._parts)
            self._parts.append((named, at.instance if isinstance(holder, ast.ClassDef) else None))
        yield f"part {self._numbers[named]}"


def _covered(named: Named) -> list[Binding]:
    """Of a field, only what its class and its constructor give it. Other methods only change state."""
    if named.item:
        return [named.bindings[0]]
    bindings = [each for each in named.bindings if "overload" not in decorators_of(each.node)]
    if not isinstance(named.scope.node, ast.ClassDef):
        return bindings
    return [b for b in bindings if b.scope is named.scope or b.scope.name[-1] in _CONSTRUCTORS]


def _changes(named: Named) -> list[ast.AST]:
    """The statements elsewhere in its file that assign it, or change it in place."""
    changes = named.file.top.changes
    found = [*named.file.reassignments(named), *changes.get(f"{named.name}[]", ())]
    if not named.declaration:
        found += (
            node for key, nodes in changes.items() if key.startswith(f"{named.name}.") for node in nodes
        )
    if named.scope is named.file.top:
        found += _set_up_calls(named.scope, is_decorated=bool(named.declaration)).get(named.name, ())
    return found


@lru_cache(maxsize=32)
def _set_up_calls(top: Scope, *, is_decorated: bool) -> dict[str, list[ast.AST]]:
    """By name, statements such as ``session.mount(…)``, or else those under ``@name.register``."""
    found: dict[str, list[ast.AST]] = defaultdict(list)
    for statement in top.statements:
        calls = (
            getattr(statement, "decorator_list", []) if is_decorated else [getattr(statement, "value", None)]
        )
        for call in calls if is_decorated or isinstance(statement, ast.Expr) else ():
            steps = chain_of(call.func if isinstance(call, ast.Call) else call) if call else []
            if steps[1:]:
                found[steps[0]].append(statement)
    return dict(found)


def _is_fixed(named: Named) -> bool:
    first = named.bindings[0]
    is_plain = len(named.bindings) == 1 and not first.is_conditional and not isinstance(first.node, ast.arg)
    return is_plain and not _changes(named)


def _conditions(binding: Binding) -> list[ast.expr]:
    """The tests of the ``if`` statements around it."""
    line = binding.node.lineno
    around = ast.walk(binding.scope.node) if binding.is_conditional and not binding.imported else ()
    return [n.test for n in around if isinstance(n, ast.If) and n.lineno <= line <= (n.end_lineno or 0)]


def _member(owner: Named | PythonFile, name: str, seen: set[Named] | None = None) -> Named | None:
    """Of a class or, failing that, of the first of its bases that has it."""
    if not (isinstance(owner, Named) and isinstance(owner.declaration, ast.ClassDef)):
        return None
    scope = owner.scope.of(owner.declaration)
    own = Named(owner.file, scope, name, (*scope.bindings.get(name, ()), *scope.fields.get(name, ())))
    return own if own.bindings and _covered(own) else _inherited(owner, name, seen or set())


def _inherited(owner: Named, name: str, seen: set[Named]) -> Named | None:
    seen.add(owner)
    for node in getattr(owner.declaration, "bases", ()):
        steps = chain_of(node.value if isinstance(node, ast.Subscript) else node)
        base = owner.file.lookup(owner.scope, steps) if steps else None
        if isinstance(base, Named) and base not in seen and (found := _member(base, name, seen)):
            return found
    return None


def _bases(node: ast.AST | None) -> list[ast.expr]:
    """Without ``object``, which every class has whether it is written or not."""
    return [base for base in getattr(node, "bases", ()) if chain_of(base) != ["object"]]


def _class_around(scope: Scope, file: PythonFile) -> Named | None:
    while scope.outer:
        if isinstance(scope.node, ast.ClassDef):
            name = scope.node.name
            return Named(file, scope.outer, name, tuple(scope.outer.bindings[name]))
        scope = scope.outer
    return None


def _outside_name(named: Named, rest: list[str]) -> tuple[str, list[str]]:
    """Step by step, so that ``os.path.join`` is the same however much of it is imported."""
    names = sorted({binding.imported.absolute(()) for binding in named.bindings if binding.imported})
    if len(names) > 1 or not names[0]:
        return f"import {' or '.join(map('.'.join, names))}", rest
    return f"import {names[0][0]}", [*names[0][1:], *rest]


def _module_name(file: PythonFile) -> str:
    """With the package that holds it, but not the folders above that, which a change of layout renames."""
    path = file.path.parent if file.path.stem == "__init__" else file.path.with_suffix("")
    is_in_package = path.parent != file.files.root and file.is_package(path.parent)
    return f"{path.parent.name}.{path.name}" if is_in_package else path.name


@lru_cache(maxsize=16)
def _attributes_in(code: ast.AST) -> set[str]:
    return {node.attr for node in ast.walk(code) if isinstance(node, ast.Attribute)}


def _is_member(name: str, at: _Place) -> bool:
    return isinstance(at.scope.node, ast.ClassDef) and name not in at.shadowed


def _is_global(name: str, scope: Scope) -> bool:
    return any(isinstance(node, ast.Global) and name in node.names for node in scope.statements)


def _is_cast(call: ast.Call, at: _Place) -> bool:
    return len(call.args) == 2 and at.file.origin(at.scope, chain_of(call.func)) == "typing.cast"


def _own_variables(node: ast.expr) -> set[str]:
    if isinstance(node, ast.Lambda):
        return {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    targets = [each.target for each in node.generators] if isinstance(node, _COMPREHENSIONS) else []
    return {name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)}


def _added_to_type(annotation: ast.expr | None) -> list[ast.expr]:
    match annotation:
        case ast.Subscript(value=outer, slice=ast.Tuple(elts=[_type, *more])):
            return more if chain_of(outer)[-1:] == ["Annotated"] else []
    return []


def _steps(node: ast.expr) -> list[str]:
    """As ``chain_of``, with ``type(self)`` and ``self.__class__`` as ``self``."""
    match node:
        case ast.Attribute(value=ast.Call(func=ast.Name(id="type"), args=[ast.Name(id="self")])):
            return ["self", node.attr]
    return [step for step in chain_of(node) if step != "__class__"]


def _only_method(name: str, file: PythonFile) -> Named | None:
    """The one method of this name in the file, which a call on a value of unknown type may well mean."""
    owners = (Named(file, file.top, key, tuple(bindings)) for key, bindings in file.top.bindings.items())
    scopes = [
        file.top.of(owner.declaration) for owner in owners if isinstance(owner.declaration, ast.ClassDef)
    ]
    found = [
        Named(file, scope, name, tuple(scope.bindings[name])) for scope in scopes if name in scope.bindings
    ]
    return found[0] if len(found) == 1 and found[0].declaration and name not in _BUILT_IN_METHODS else None
