"""What a Python file offers to those who import it, as plain records that can be kept between builds.

Nothing here looks into another file: ``packages.py`` follows names from one to the next.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.expressions import Expression, expression_of
from sphinx_evidence.code.languages.python.names import Named, PythonFile
from sphinx_evidence.code.languages.python.scopes import Binding, Scope
from sphinx_evidence.code.languages.python.syntax import (
    Function,
    chain_of,
    decorators_of,
    names_a_metaclass,
    parameters_of,
    parse_expression,
    string_in,
)

CALL = "()"
"""The step of a name that stands for calling what is before it."""

_KEEPS_SIGNATURE = re.compile(
    r"(?:static|class|abstract\w*)method|(?:async)?contextmanager|(?:lru_)?cache|final|override|total_ordering"
    r"|runtime_checkable|unique|no_type_check"
)
_MAKES_FIELDS = re.compile(r"dataclass|define|frozen|mutable")
_IS_PROPERTY = re.compile(r"\w*property|reify")
_FILLS_MODULE = re.compile(r"\b(?:globals|locals|vars)\(\)|modules\[__name__\]|\b__path__ *\+?=|\bexec\(")
_FILLS_CLASS = re.compile(
    r"""setattr(?:__)?\((?:self|cls), *[^"' ]|__dict__(?:\.update| *=|\[)|vars\(self\)"""
)
_SETS_ON_SELF = re.compile(r"\b(?:self|cls)\.(\w+)(?:(?:, *[\w.]+)*|: [^=\n]+) *=(?!=)")


class Signature(NamedTuple):
    parameters: dict[str, Expression | None]
    """Each with its default."""
    takes_more_positions: bool = False
    takes_more_keywords: bool = False
    is_decorated: bool = False
    """By something that may change what it accepts."""


@dataclass(eq=False, slots=True)
class Member:
    kind: Literal["module", "class", "function", "import", "value"]
    name: Name
    """In full, from the top package."""
    module: Name
    file: Path
    line: int = 1
    members: dict[str, Member] = field(default_factory=dict)
    target: Name = ()
    """What an import stands for, in full. As the module spells it, what a value is or a function returns."""
    bases: tuple[Name, ...] = ()
    """A class's, as its module spells them. Of a module, those from which it imports ``*``."""
    signature: Signature | None = None
    """Of a function, or of a class whose fields are its parameters."""
    doubt: str = ""
    """Why it may have members that are not listed."""
    docstring: tuple[int, str] = (0, "")
    """Its first line, and its text as written."""


def api_of(file: PythonFile, name: Name, text: str) -> Member:
    """The module of this dotted name. Raises ``Unknown`` if a part of it does not parse."""
    file.require_parsed()
    return _Reader(file, name, text).module()


def members_within(holder: Member) -> Iterator[Member]:
    """Itself, then all that it defines at any depth."""
    yield holder
    for member in holder.members.values():
        if member.kind != "import":
            yield from members_within(member)


class _Reader:
    def __init__(self, file: PythonFile, name: Name, text: str) -> None:
        self._file, self._name, self._text, self._rows = file, name, text, text.split("\n")
        self._package = name if file.path.stem == "__init__" else name[:-1]

    def module(self) -> Member:
        top = self._file.top
        module = Member("module", self._name, self._name, self._file.path)
        module.bases = tuple(star.absolute(self._package) for star, _line in top.stars)
        self._fill(module, top)
        if _FILLS_MODULE.search(self._text):
            module.doubt = "its module makes names at run time"
        return module

    def _fill(self, holder: Member, scope: Scope) -> None:
        holder.docstring = self._docstring(scope.node)
        for name, bindings in list(scope.bindings.items()):
            if bindings:
                holder.members[name] = self._member((*holder.name, name), scope, bindings)
        for hook in ("__getattr__", "__getattribute__"):
            if not all(_serves_listed_names(binding.node) for binding in scope.bindings.get(hook, ())):
                holder.doubt = f"`{hook}` may make it"

    def _member(self, name: Name, scope: Scope, bindings: list[Binding]) -> Member:
        # A demonstration at the foot of a module may import the module's own names.
        own = [
            each for each in bindings if not (each.imported and each.imported.absolute(self._package) == name)
        ]
        bindings = own or bindings
        first = bindings[0]
        member = Member("value", name, self._name, self._file.path, first.node.lineno)
        meanings = {
            binding.imported or binding.node
            for binding in bindings
            if not decorators_of(binding.node) & {"overload", "setter", "deleter"}
        }
        declaration = Named(self._file, scope, name[-1], tuple(bindings)).declaration
        if len(meanings) > 1:
            return member
        if first.imported:
            member.kind, member.target = "import", first.imported.absolute(self._package)
        elif isinstance(declaration, ast.ClassDef):
            self._class(member, declaration, scope.of(declaration))
        elif declaration:
            self._function(member, declaration)
        elif first.expression and scope.outer is None:  # an attribute of a class is there to be replaced
            member.target = tuple(chain_of(first.expression))
        return member

    def _class(self, member: Member, node: ast.ClassDef, scope: Scope) -> None:
        member.kind = "class"
        member.bases = tuple(_type_in(base) or ("?",) for base in node.bases)
        self._fill(member, scope)
        source = "\n".join(self._rows[node.lineno - 1 : node.end_lineno])
        for found in _SETS_ON_SELF.finditer(source):
            name = (*member.name, found[1])
            member.members.setdefault(found[1], Member("value", name, self._name, member.file, member.line))
        decorators = _decorators(node)
        if any(map(_MAKES_FIELDS.fullmatch, decorators)) or member.bases[-1:] == (("NamedTuple",),):
            member.signature = Signature(dict(self._fields(scope)))
        if _FILLS_CLASS.search(source):
            member.doubt = "its class sets attributes at run time"
        if not all(map(_MAKES_FIELDS.fullmatch, decorators)):
            member.doubt = "a decorator may add to its class"
        if names_a_metaclass(node):
            member.doubt = "a metaclass may add to its class"

    def _fields(self, scope: Scope) -> Iterator[tuple[str, Expression | None]]:
        for name, statement, value, _docstring in scope.declarations:
            if isinstance(statement, Function):
                continue
            is_plain = value is not None and not isinstance(value, ast.Call)
            default = expression_of(self._file, value) if value and is_plain else None
            yield name[0], default
            yield name[0].lstrip("_"), default  # as attrs names the parameter

    def _function(self, member: Member, node: Function) -> None:
        member.line, member.docstring = node.lineno, self._docstring(node)
        decorators = _decorators(node)
        if any(map(_IS_PROPERTY.fullmatch, decorators)):
            return
        defaults = {
            parameter.arg: expression_of(self._file, default) if default else None
            for parameter, default in parameters_of(node)
        }
        member.kind = "function"
        member.signature = Signature(
            defaults, bool(node.args.vararg), bool(node.args.kwarg), bool(decorators)
        )
        if node.returns and not node.decorator_list:
            member.target = _type_in(node.returns)

    def _docstring(self, node: ast.Module | ast.ClassDef | Function) -> tuple[int, str]:
        if not node.body or string_in(node.body[0]) is None:
            return 0, ""
        string = node.body[0]
        rows = self._rows[string.lineno - 1 : string.end_lineno]
        # Blanks stand for the quotes, so that each word keeps its column.
        text = re.sub(r"""\A.*?(?:"{3}|'{3}|["'])""", lambda found: " " * len(found[0]), "\n".join(rows))
        return string.lineno, re.sub(r"""(?:"{3}|'{3}|["'])(?: *#.*)?\s*\Z""", "", text)


def _decorators(node: ast.ClassDef | Function) -> list[str]:
    """The last name of each, but for those that are known to change nothing."""
    called = (each.func if isinstance(each, ast.Call) else each for each in node.decorator_list)
    names = ("".join(chain_of(each)[-1:]) for each in called)
    return [name for name in names if not _KEEPS_SIGNATURE.fullmatch(name)]


def _type_in(node: ast.expr | None) -> Name:
    """The class that a base or an annotation names, less its parameters."""
    if text := string_in(node):
        node = parse_expression(text)
    node = node.value if isinstance(node, ast.Subscript) else node
    return tuple(chain_of(node)) if node else ()


def _serves_listed_names(node: ast.AST) -> bool:
    """Whether a ``__getattr__`` answers only for names that it compares with, as one for old names does."""
    if not isinstance(node, Function):
        return False
    for statement in node.body:
        match statement:
            case ast.If(test=ast.Compare(ops=[ast.Eq() | ast.In()], comparators=[other]), orelse=[]):
                if not isinstance(other, ast.Call | ast.Attribute):
                    continue
        if any(isinstance(part, ast.Return) for part in ast.walk(statement)):
            return False
    return True
