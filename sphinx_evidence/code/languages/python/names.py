"""Following a dotted name through a Python file's scopes and imports."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path

from sphinx_evidence.code.definitions import Files, Name, Unknown, Value
from sphinx_evidence.code.languages.python.calls import option_default, other_default
from sphinx_evidence.code.languages.python.imports import Imported, module_files
from sphinx_evidence.code.languages.python.scopes import Binding, Scope
from sphinx_evidence.code.languages.python.syntax import Function, Gap, chain_of, decorators_of
from sphinx_evidence.core.files import shown_path

_SECONDARY = {"overload", "setter", "deleter"}
"""Decorators of a definition that only goes with another of the same name."""
_PLAIN_BASES = {"object", "TestCase", "IsolatedAsyncioTestCase"}
"""These give a class nothing that a project would cite."""
LOOP = "its imports or aliases go round in a loop"


@dataclass(frozen=True)
class Named:
    """A name with all that binds it, or an item of a table or list that such a name holds."""

    file: PythonFile
    scope: Scope
    name: str
    bindings: tuple[Binding, ...]
    item: ast.expr | None = None
    is_option: bool = False

    @property
    def declaration(self) -> ast.ClassDef | Function | None:
        """The one that counts among overloads, or a property's getter."""
        nodes = [b.node for b in self.bindings if isinstance(b.node, ast.ClassDef | Function)]
        plain = [node for node in nodes if not _SECONDARY & decorators_of(node)]
        return (plain or nodes)[-1] if nodes and self.item is None else None

    @property
    def expression(self) -> ast.expr | None:
        return self.item or self.bindings[0].expression

    @property
    def is_argument(self) -> bool:
        """A parameter, or an option of a command."""
        return self.is_option or isinstance(self.bindings[0].node, ast.arg)


class PythonFile:
    def __init__(self, path: Path, top: Scope, files: Files, gaps: Sequence[Gap] = ()) -> None:
        self.path, self.top, self.files, self._gaps = path, top, files, gaps
        self.values: dict[tuple[Named, bool], Value | Unknown] = {}
        """What ``evaluation`` has worked out so far."""
        self._importing: set[str] = set()
        self.open = cache(self._open)

    def require_parsed(self, name: str = "") -> None:
        """Raise ``Unknown`` if a part of the file does not parse and, with a ``name``, may bind that."""
        for gap in self._gaps:
            if not name or gap.may_bind(name):
                where = f"{shown_path(self.path, self.files.root)}:{gap.error.line}"
                raise Unknown(f"{where} does not parse", gap.error.fix or "")

    def names(self) -> Iterator[Name]:
        pending: list[tuple[Name, Scope]] = [((), self.top)]
        while pending:
            prefix, scope = pending.pop(0)
            for name, bindings in scope.members.items():
                if bindings[0].imported or (isinstance(scope.node, Function) and not bindings[0].expression):
                    continue
                yield (*prefix, name)
                named = Named(self, scope, name, tuple(bindings))
                if named.declaration:
                    pending.append(((*prefix, name), scope.of(named.declaration)))
                elif isinstance(named.expression, ast.Dict):
                    yield from ((*prefix, name, key) for key in items_of(named.expression))

    def member(self, name: str) -> Named | PythonFile | None:
        self.require_parsed(name)
        if name in self.top.bindings:
            return self.resolve(self.top, name)
        if name in self._importing:
            return None  # two modules may well import `*` from each other
        self._importing.add(name)
        try:
            starred = (self.open(star) for star, _line in reversed(self.top.stars))
            found = next(filter(None, (other.member(name) for other in starred if other)), None)
        finally:
            self._importing.remove(name)
        return found or (self.open(Imported(1, name)) if self.path.stem == "__init__" else None)

    def resolve(self, scope: Scope, name: str) -> Named | PythonFile | None:
        """What a name of this scope stands for, after any imports."""
        if scope is self.top:
            self.require_parsed(name)
        bindings = tuple(scope.bindings[name])
        sources = {binding.imported for binding in bindings}
        named = Named(self, scope, name, bindings)
        imported = bindings[0].imported
        if len(sources) > 1 or imported is None:
            return named
        if name in self._importing:
            raise Unknown(LOOP)
        self._importing.add(name)
        try:
            other = self.open(imported)
            found = other.member(imported.name) if other and other is not self and imported.name else None
            submodule = Imported(imported.level, f"{imported.module}.{imported.name}".strip("."))
            return found or self.open(submodule) or named
        finally:
            self._importing.remove(name)

    def _open(self, imported: Imported) -> PythonFile | None:
        """The project's file for the module of an import."""
        paths = module_files(imported, self.path, self.files.root, self.is_package)
        return next(filter(None, map(self._file, paths)), None)

    def is_package(self, folder: Path) -> bool:
        return self._file(folder / "__init__.py") is not None

    def _file(self, path: Path) -> PythonFile | None:
        found = self.files.imported(path, self.path)
        return found if isinstance(found, PythonFile) else None

    def lookup(self, scope: Scope, steps: Sequence[str]) -> Named | PythonFile | None:
        holder = scope.holder_of(steps[0])
        start = self.resolve(holder, steps[0]) if holder else self.member(steps[0])
        return descend(start, steps[1:], as_attributes=True) if start else None

    def may_come_from_outside(self, name: Name) -> bool:
        """Whether an import or a base class that the project does not have may give this name."""
        for size in range(len(name), 0, -1):
            found = descend(self, name[:size])
            if isinstance(found, Named):
                is_imported = any(binding.imported for binding in found.bindings)
                return is_imported or (size == len(name) - 1 and _has_outside_base(found, set()))
        return any(self.open(star) is None for star, _line in self.top.stars)

    def origin(self, scope: Scope, steps: Sequence[str]) -> str:
        """The full name of something from outside the project, such as ``os.environ.get``."""
        holder = scope.holder_of(steps[0]) if steps else None
        if holder is None:
            return ".".join(["builtins", *steps])
        bindings = holder.bindings[steps[0]]
        if len(bindings) == 1 and isinstance(made := bindings[0].expression, ast.Call):
            maker = chain_of(made.func)  # as in `env = environ.Env()`
            is_imported = maker and any(each.imported for each in self.top.bindings.get(maker[0], ()))
            return ".".join([f"{self.origin(self.top, maker)}()", *steps[1:]]) if is_imported else ""
        sources = {binding.imported for binding in bindings}
        source = sources.pop() if len(sources) == 1 else None
        if source is None or source.level:
            return ""
        return ".".join((*source.absolute(()), *steps[1:]))

    def reassignments(self, named: Named) -> list[ast.AST]:
        """From outside its own scope: through ``global``, or as an attribute of its class."""
        holder, changes = named.scope.node, self.top.changes
        if isinstance(holder, ast.ClassDef):
            return [*changes.get(f"{holder.name}.{named.name}", ()), *changes.get(f"cls.{named.name}", ())]
        return changes.get(named.name, [])


def is_enum_member(named: Named) -> bool:
    bases = (step for base in getattr(named.scope.node, "bases", ()) for step in chain_of(base)[-1:])
    return not named.declaration and any(base.endswith(("Enum", "Flag", "Choices")) for base in bases)


def _has_outside_base(named: Named, seen: set[Named]) -> bool:
    if not isinstance(named.declaration, ast.ClassDef) or named in seen:
        return False
    seen.add(named)
    for steps in map(chain_of, named.declaration.bases):
        base = named.file.lookup(named.scope, steps) if steps else None
        if isinstance(base, Named) and base.declaration:
            if _has_outside_base(base, seen):
                return True
        elif not _PLAIN_BASES.intersection(steps[-1:]):
            return True
    return False


@lru_cache(maxsize=64)
def items_of(node: ast.expr | None) -> dict[str, ast.expr]:
    """The keys of a table, the items of a list or the arguments of a call, where all are written out."""
    if isinstance(node, ast.Dict):  # a spread or a computed key may replace any item before it
        pairs = list(zip(node.keys, node.values, strict=True))
        sure = list(takewhile(lambda pair: isinstance(pair[0], ast.Constant), reversed(pairs)))
        return {str(vars(key)["value"]): item for key, item in reversed(sure)}
    items = getattr(node, "elts", None) or (node.args if isinstance(node, ast.Call) else [])
    named = {keyword.arg: keyword.value for keyword in getattr(node, "keywords", ()) if keyword.arg}
    if isinstance(node, ast.Set) or any(isinstance(item, ast.Starred) for item in items):
        return named
    return {str(index): item for index, item in enumerate(items)} | named


def descend(
    start: Named | PythonFile, steps: Sequence[str], *, as_attributes: bool = False
) -> Named | PythonFile | None:
    """An address also reaches into tables and functions. Code reaches only the attributes of a class."""
    found: Named | PythonFile | None = start
    for step in steps:
        if isinstance(found, PythonFile):
            found = found.member(step)
        elif found and isinstance(found.declaration, ast.ClassDef):
            found = _attribute(found, step, set())
        elif found is None or as_attributes:
            return None
        elif found.declaration:
            local = _local(found, found.declaration, step)
            found = local if local and local.expression else _option(found, found.declaration, step) or local
        elif item := items_of(found.expression).get(step):
            found = replace(found, item=item)
        else:
            found = _option(found, found.scope.node, step, of=found.name)
    return found


def _option(holder: Named, code: ast.AST, name: str, of: str = "") -> Named | None:
    """The default of a command's option, from a function or from a call on the parser ``of``."""
    calls = (node for node in ast.walk(code) if isinstance(node, ast.Call))
    found = [
        default
        for call in calls
        if of in ("", *chain_of(call.func)[:1]) and (default := option_default(call, name))
    ]
    if found and (line := other_default(code, name)):
        raise Unknown(f"line {line} may give it another default")
    if len(found) > 1:
        raise Unknown(f"`{name}` is declared twice, on lines {found[0].lineno} and {found[1].lineno}")
    return replace(holder, item=found[0], is_option=True) if found else None


def _local(function: Named, declaration: ast.ClassDef | Function, name: str) -> Named | None:
    rivals = [binding for binding in function.bindings if not _SECONDARY & decorators_of(binding.node)]
    if len(rivals) > 1:
        first, second = (binding.node.lineno for binding in rivals[:2])
        raise Unknown(f"`{function.name}` is defined twice, on lines {first} and {second}")
    scope = function.scope.of(declaration)
    return Named(function.file, scope, name, tuple(scope.bindings[name])) if name in scope.bindings else None


def _attribute(owner: Named, name: str, seen: set[Named]) -> Named | None:
    """Of a class, or of those of its bases that the project has."""
    node = owner.declaration
    if not isinstance(node, ast.ClassDef) or owner in seen:
        return None
    seen.add(owner)
    owner.file.require_parsed(name)
    scope = owner.scope.of(node)
    own = Named(owner.file, scope, name, tuple(scope.members[name])) if name in scope.members else None
    if own and own.bindings[0].scope is scope:
        return own
    bases = (owner.file.lookup(owner.scope, steps) for steps in map(chain_of, node.bases) if steps)
    inherited = {_attribute(base, name, set(seen)) for base in bases if isinstance(base, Named)} - {None}
    if own:  # a field of its instances, which a base may also have as an attribute of the class
        shadowed = (
            b
            for other in inherited
            if other
            for b in other.bindings
            if b.scope is other.scope and b.expression
        )
        return replace(own, bindings=(*own.bindings, *shadowed))
    if len(inherited) > 1:
        raise Unknown(f"`{owner.name}` inherits it from more than one class")
    return inherited.pop() if inherited else None
