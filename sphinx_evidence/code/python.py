"""Python's names, imports, docstrings and comments, and the words that a fingerprint is taken from."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import sys
import tokenize
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sphinx_evidence.code.model import CodeComment, Declaration, Unparsed
from sphinx_evidence.code.words import CLOSERS, OPENERS, WORD, literal, unwrapped

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = (ast.If, ast.Try, ast.TryStar, ast.With)
_PROPERTIES = ("property", "cached_property", "setter", "getter", "deleter")
_QUOTES = re.compile(r"""[rRuU]?('''|\"\"\"|'|")""")
_TOKEN = re.compile(
    rf"""(?P<skip>\#[^\n]*|\\\n) | (?P<end>\n[ \t]*)
      | (?P<string>[A-Za-z]{{0,2}}(?P<long>'''|\"\"\")(?:\\.|.)*?(?P=long)
          | (?i:[ft]r?|r[ft])(?P<f>['"])(?:\\.|\{{\{{|\{{[^{{}}\n]*\}}|(?!(?P=f))[^\n])*+(?P=f)
          | [A-Za-z]{{0,2}}(?P<short>['"])(?:\\.|(?!(?P=short))[^\n])*+(?P=short))
      | {WORD}""",
    re.VERBOSE | re.DOTALL,
)


class Docstring(NamedTuple):
    statement: ast.Expr
    value: str


class Part(NamedTuple):
    """One statement that declares a name."""

    declaration: Declaration
    first: int
    last: int
    docstring: Docstring | None


class PythonModule:
    def __init__(self, text: str) -> None:
        """Raises ``Unparsed``."""
        self._text, self._lines = text, text.split("\n")
        self.tree = parse(text)
        self.docstring = _docstring(self.tree.body[:1])
        self.declared: dict[str, Declaration] = {}
        self.parts: list[Part] = []
        """At any depth, in the order of the file."""
        self.imports: dict[str, tuple[int, str]] = {}
        """For each name that ``from`` binds: the dots before the module, and the dotted name."""
        self.stars: list[tuple[int, str]] = []
        statements = list(_flatten(self.tree.body))
        self._exported = _all(statements) if "__all__" in text else None
        self._declare(statements, None)

    def _declare(self, statements: Sequence[ast.stmt], owner: Declaration | None) -> None:
        for index, node in enumerate(statements):
            if isinstance(node, ast.ClassDef):
                declared = self._add(node.name, "class", node, owner, node.body[:1])
                self._declare(list(_flatten(node.body)), declared)
            elif isinstance(node, _FUNCTIONS) and owner:
                kind = "attribute" if _is_property(node) else "method"
                self._add(node.name, kind, node, owner, node.body[:1])
                if node.name == "__init__":
                    self._declare_fields(node, owner)
            elif isinstance(node, _FUNCTIONS):
                self._add(node.name, "function", node, None, node.body[:1])
            elif isinstance(node, ast.ImportFrom) and not owner:
                self._read_import(node)
            else:
                for target in _assigned(node):
                    if isinstance(target, ast.Name):
                        self._add(target.id, "attribute", node, owner, statements[index + 1 : index + 2])

    def _read_import(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            if alias.name == "*":
                self.stars.append((node.level, node.module or ""))
            else:
                dotted = f"{node.module}.{alias.name}" if node.module else alias.name
                self.imports[alias.asname or alias.name] = (node.level, dotted)

    def _declare_fields(self, init: ast.FunctionDef | ast.AsyncFunctionDef, owner: Declaration) -> None:
        own = [argument.arg for argument in (*init.args.posonlyargs, *init.args.args)][:1]
        statements = list(_flatten(init.body))
        for index, node in enumerate(statements):
            for target in _assigned(node):
                if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) in own:
                    self._add(target.attr, "attribute", node, owner, statements[index + 1 : index + 2])

    def _add(
        self, name: str, kind: str, node: ast.stmt, owner: Declaration | None, doc: Sequence[ast.stmt]
    ) -> Declaration:
        names = owner.members if owner else self.declared
        found = names.get(name)
        if found is None:
            found = names[name] = Declaration(name, (kind,), node.lineno, owner, self._is_public(name, owner))
        elif kind not in found.kinds and kind != "attribute":
            found.kinds = (kind,) if found.kinds == ("attribute",) else (*found.kinds, kind)
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else node.lineno
        self.parts.append(Part(found, first, node.end_lineno or 0, _docstring(doc)))
        return found

    def _is_public(self, name: str, owner: Declaration | None) -> bool:
        if owner:
            return owner.is_public and not name.startswith("_")
        return not name.startswith("_") if self._exported is None else name in self._exported

    def docstrings(self) -> Iterator[Docstring]:
        """Of every definition and assignment, also inside a function; but not the module's own."""
        for node in ast.walk(self.tree):
            body = getattr(node, "body", None)
            if not isinstance(body, list):
                continue
            is_definition = isinstance(node, (*_FUNCTIONS, ast.ClassDef))
            for index, statement in enumerate(body):
                documents = any(_assigned(body[index - 1])) if index else is_definition
                if documents and (found := _docstring([statement])):
                    yield found

    def as_written(self, docstring: Docstring) -> CodeComment:
        """Not as evaluated, so that each word has its true line and column."""
        string = docstring.statement.value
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


def _docstring(statements: Sequence[ast.stmt]) -> Docstring | None:
    match statements:
        case [ast.Expr(value=ast.Constant(value=str(value))) as statement]:
            return Docstring(statement, value)
    return None


def _before(line: str, utf8_offset: int) -> str:
    return line[:utf8_offset] if line.isascii() else line.encode()[:utf8_offset].decode()


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        fix = f"Correct the syntax. It is read by Python {version}, so newer syntax needs a newer Python."
        raise Unparsed(error.msg, error.lineno or text.count("\n", 0, text.find("\0")) + 1, fix) from None
    except (ValueError, MemoryError) as error:
        raise Unparsed(str(error) or "it is nested too deeply") from None


def _flatten(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run on import, also those under ``if``, ``try`` and ``with``."""
    for node in body:
        if not isinstance(node, _BLOCKS):
            yield node
        elif not (isinstance(node, ast.If) and _is_main_guard(node.test)):
            handled = (inner for handler in getattr(node, "handlers", ()) for inner in handler.body)
            rest = (*getattr(node, "orelse", ()), *getattr(node, "finalbody", ()))
            yield from _flatten((*node.body, *handled, *rest))


def _is_main_guard(test: ast.expr) -> bool:
    is_name = isinstance(test, ast.Compare) and getattr(test.left, "id", "") == "__name__"
    return is_name and isinstance(getattr(test, "ops", [None])[0], ast.Eq)


def _assigned(node: ast.stmt) -> Iterator[ast.expr]:
    if isinstance(node, ast.Assign):
        pending = node.targets[::-1]
        while pending:
            target = pending.pop()
            if isinstance(target, ast.Tuple | ast.List):
                pending += target.elts[::-1]
            else:
                yield target.value if isinstance(target, ast.Starred) else target
    elif isinstance(node, ast.AnnAssign):
        yield node.target
    elif type(node).__name__ == "TypeAlias":  # Python 3.12
        yield vars(node)["name"]


def _all(statements: Sequence[ast.stmt]) -> set[str] | None:
    """The names in ``__all__``, if it is written out and speaks of the module's own definitions.

    One that lists only imports, as a test module's does for its fixtures, decides nothing.
    """
    names: set[str] | None = None
    for node in statements:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            if getattr(getattr(node.value.func, "value", None), "id", "") == "__all__":
                return None
        elif any(
            getattr(target, "id", "") == "__all__"
            for target in ([node.target] if isinstance(node, ast.AugAssign) else _assigned(node))
        ):
            items = getattr(getattr(node, "value", None), "elts", None)
            if items is None or not all(isinstance(item, ast.Constant) for item in items):
                return None
            names = (names or set()) | {item.value for item in items}
    own = {getattr(node, "name", "") for node in statements}
    own |= {getattr(target, "id", "") for node in statements for target in _assigned(node)}
    return names if not names or names & own else None


def _is_property(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return any(getattr(d, "attr", getattr(d, "id", "")) in _PROPERTIES for d in node.decorator_list)


def words_of(code: str) -> Iterator[str]:
    """Each statement's depth and words, without comments and docstrings. A stored format."""
    widths: list[int] = []
    words: list[str] = []
    width = brackets = strings = 0
    for token in _TOKEN.finditer(f"\n{code}\n"):
        text = token[0]
        if token["skip"] or (token["end"] and brackets > 0):
            continue
        if not token["end"]:
            if text in OPENERS:
                brackets += 1
            elif text in CLOSERS:
                brackets -= 1
            strings = strings + 1 if token["string"] else 0
            words.append(literal(text))
            continue
        if strings and words[0] in ("def", "async", "class") and words[-strings - 1] == ":":
            del words[-strings:]
        elif strings == len(words):
            words.clear()
        if words:
            widths = [*(outer for outer in widths if outer < width), width]
            yield f"\n{len(widths)}"
            yield from unwrapped(words)
        words, strings, width = [], 0, len(text.expandtabs())
