"""The names that the examples of one page use. An example may be a fragment, and may go on from the last."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.api import CALL
from sphinx_evidence.code.languages.python.imports import imports_in
from sphinx_evidence.code.languages.python.syntax import Function, parse_around_gaps
from sphinx_evidence.code.model import Unparsed

_PROMPT = re.compile(r"\s*(?:>>>|\.\.\.:?|In \[\d*\]:)(?: |$)")
_HAS_PROMPT = re.compile(r"(?m)^\s*(?:>>>|In \[\d*\]:)")
_LONGEST = 20
"""Steps of a name. A variable that is assigned from itself again and again would add to them without end."""


class Use(NamedTuple):
    steps: Name
    """After ``t = kiln.Timer()``, those of ``t.start`` are ``kiln``, ``Timer``, ``()`` and ``start``."""
    line: int
    written: int
    """How many of the last steps stand on this line, and not in an earlier import or assignment."""
    origin: str
    """``import``, ``imported``, ``earlier`` for an object from another example, or ``unbound``."""
    keywords: tuple[tuple[str, int], ...] = ()
    """If it is called: each keyword, with its line."""


class _Meaning(NamedTuple):
    steps: Name
    origin: str


class Examples:
    def __init__(self) -> None:
        self._known: dict[str, _Meaning | None] = {}
        """None for a name that an example has given some meaning of its own."""
        self.defined: set[str] = set()
        """The functions, classes and attributes that the examples make."""

    def uses(self, text: str) -> list[Use]:
        """Those of the next example. Lines count from 1."""
        if _HAS_PROMPT.search(text):
            prompts = map(_PROMPT.match, text.split("\n"))
            text = "\n".join(prompt.string[prompt.end() :] if prompt else "" for prompt in prompts)
        try:
            found = list(self._within(parse_around_gaps(dedent(text))[0]))
        except (Unparsed, RecursionError):
            return []
        for name, meaning in self._known.items():
            if meaning and CALL in meaning.steps and meaning.origin == "imported":
                self._known[name] = meaning._replace(origin="earlier")
        return found

    def imported_as(self, name: str) -> Name | None:
        """What an example has imported under this name."""
        meaning = self._known.get(name)
        return meaning.steps if meaning and meaning.origin == "imported" else None

    def _within(self, node: ast.AST) -> Iterator[Use]:
        for child in ast.iter_child_nodes(node):
            yield from self._visit(child)

    def _visit(self, node: ast.AST) -> Iterator[Use]:
        match node:
            case ast.Import() | ast.ImportFrom():
                yield from self._import(node)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.withitem(optional_vars=ast.Name(id=name), context_expr=value)
            ):
                yield from self._visit(value)
                self._assign(name, value, is_entered=isinstance(node, ast.withitem))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.ClassDef():
                outer = dict(self._known)
                yield from self._within(node)
                self._known = outer
                if isinstance(node, ast.ClassDef | Function):
                    self._known[node.name] = None
                    self.defined.add(node.name)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                for part in reversed(list(ast.iter_child_nodes(node))):  # its variables are bound last
                    yield from self._visit(part)
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self._known[name] = None
            case ast.Attribute(ctx=ast.Store()):
                self.defined.add(node.attr)
            case ast.Call() | ast.Attribute():
                yield from self._chain(node)
            case _:
                yield from self._within(node)

    def _import(self, node: ast.Import | ast.ImportFrom) -> Iterator[Use]:
        for alias, (name, imported) in zip(node.names, imports_in(node), strict=True):
            self._known[name] = None if imported.level else _Meaning(imported.absolute(()), "imported")
            steps = tuple(alias.name.split(".")) if isinstance(node, ast.Import) else imported.absolute(())
            if not imported.level:
                yield Use(steps, alias.lineno, len(steps), "import")

    def _assign(self, name: str, value: ast.expr, *, is_entered: bool) -> None:
        meaning = self._meaning(value)
        if meaning and is_entered:  # most objects give themselves, but not all
            meaning = meaning._replace(origin="earlier" if meaning.origin == "imported" else meaning.origin)
        self._known[name] = meaning if meaning and len(meaning.steps) < _LONGEST else None

    def _meaning(self, node: ast.expr) -> _Meaning | None:
        if isinstance(node, ast.Name):
            return self._known.get(node.id, _Meaning((node.id,), "unbound"))
        if not isinstance(node, ast.Call | ast.Attribute):
            return None
        before = self._meaning(node.func if isinstance(node, ast.Call) else node.value)
        step = CALL if isinstance(node, ast.Call) else node.attr
        return before and before._replace(steps=(*before.steps, step))

    def _chain(self, node: ast.Call | ast.Attribute) -> Iterator[Use]:
        """Each call in ``a.b(x).c``, and the whole."""
        named = node.func if isinstance(node, ast.Call) else node
        inner, written = named, 0
        while isinstance(inner, ast.Attribute):
            inner, written = inner.value, written + 1
        meaning = self._meaning(named)
        # Without a call or an import, `kiln.toml` may be any text that happens to parse.
        if meaning and (meaning.origin != "unbound" or isinstance(node, ast.Call)):
            keywords = tuple((each.arg, each.lineno) for each in getattr(node, "keywords", ()) if each.arg)
            yield Use(meaning.steps, named.end_lineno or named.lineno, written, meaning.origin, keywords)
        yield from self._visit(inner)
        for argument in (*node.args, *node.keywords) if isinstance(node, ast.Call) else ():
            yield from self._visit(argument)
