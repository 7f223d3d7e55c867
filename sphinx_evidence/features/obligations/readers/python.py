"""Python's public names and their docstrings."""

from __future__ import annotations

import ast
import contextlib
import io
import re
import sys
import tokenize
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sphinx_evidence.features.obligations.model import Source, Unit, Unparsed
from sphinx_evidence.features.obligations.readers.code_words import CLOSERS, OPENERS, WORD, literal, unwrapped
from sphinx_evidence.features.obligations.tags import (
    HINT,
    OPENING,
    Comment,
    Row,
    Style,
    block_rows,
    read_comment,
)

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_BLOCKS = (ast.If, ast.Try, ast.TryStar, ast.With)
_PROPERTIES = ("property", "cached_property", "setter", "getter", "deleter")
_QUOTES = re.compile(r"""[rRuU]?('''|\"\"\"|'|")""")
_IN_COMMENT = re.compile(rf"#[#: \t]*(?={OPENING})")
_TOKEN = re.compile(
    rf"""(?P<skip>\#[^\n]*|\\\n) | (?P<end>\n[ \t]*)
      | (?P<string>[A-Za-z]{{0,2}}(?P<long>'''|\"\"\")(?:\\.|.)*?(?P=long)
          | (?i:[ft]r?|r[ft])(?P<f>['"])(?:\\.|\{{\{{|\{{[^{{}}\n]*\}}|(?!(?P=f))[^\n])*+(?P=f)
          | [A-Za-z]{{0,2}}(?P<short>['"])(?:\\.|(?!(?P=short))[^\n])*+(?P=short))
      | {WORD}""",
    re.VERBOSE | re.DOTALL,
)


class PythonSource(Source):
    type = "python"

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        self.imports: dict[str, tuple[int, str]] = {}
        """For each name that ``from`` binds: the dots before the module, and the dotted name."""
        self.stars: list[tuple[int, str]] = []
        self._lines = text.split("\n")
        self._taken: set[int] = set()
        self._hints = len(HINT.findall(text))
        tree = _parse(text)
        statements = list(_flatten(tree.body))
        self._exported = _all(statements) if "__all__" in text else None
        self.module = self.add("module", Path(file).name, 1)
        self.module.spans.append((1, len(self._lines)))
        self._document(self.module, tree.body[:1])
        self._declare(statements, self.module)
        if self._hints > 0:
            self._report_strays(tree)

    def _declare(self, statements: Sequence[ast.stmt], owner: Unit) -> None:
        in_class = owner is not self.module
        for index, node in enumerate(statements):
            if isinstance(node, ast.ClassDef):
                if unit := self._unit(node.name, "class", node, owner, node.body[:1]):
                    self._declare(list(_flatten(node.body)), unit)
            elif isinstance(node, _FUNCTIONS):
                kind = "function" if not in_class else "attribute" if _is_property(node) else "method"
                self._unit(node.name, kind, node, owner, node.body[:1])
                if in_class and node.name == "__init__":
                    self._declare_fields(node, owner)
            elif isinstance(node, ast.ImportFrom) and not in_class:
                for alias in node.names:
                    if alias.name == "*":
                        self.stars.append((node.level, node.module or ""))
                    else:
                        dotted = f"{node.module}.{alias.name}" if node.module else alias.name
                        self.imports[alias.asname or alias.name] = (node.level, dotted)
            else:
                for target in _assigned(node):
                    if isinstance(target, ast.Name):
                        self._unit(target.id, "attribute", node, owner, statements[index + 1 : index + 2])

    def _declare_fields(self, init: ast.FunctionDef | ast.AsyncFunctionDef, owner: Unit) -> None:
        own = [argument.arg for argument in (*init.args.posonlyargs, *init.args.args)][:1]
        statements = list(_flatten(init.body))
        for index, node in enumerate(statements):
            for target in _assigned(node):
                if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) in own:
                    self._unit(target.attr, "attribute", node, owner, statements[index + 1 : index + 2])

    def _unit(
        self, name: str, kind: str, node: ast.stmt, owner: Unit, doc: Sequence[ast.stmt]
    ) -> Unit | None:
        """Overloads, a property's setter and the branches of an ``if`` make one unit."""
        listed = self._exported if owner is self.module else None
        if name.startswith("_") if listed is None else name not in listed:
            return None
        unit = owner.members.get(name)
        if unit is None:
            title = name if owner is self.module else f"{owner.title}.{name}"
            unit = owner.members[name] = self.add(kind, title, node.lineno, owner)
        elif kind not in unit.kinds and kind != "attribute":
            unit.kinds = (kind,) if unit.kinds == ("attribute",) else (*unit.kinds, kind)
        decorators = getattr(node, "decorator_list", None)
        unit.spans.append((decorators[0].lineno if decorators else node.lineno, node.end_lineno or 0))
        self._document(unit, doc)
        return unit

    def _document(self, unit: Unit, statements: Sequence[ast.stmt]) -> None:
        if statements and (comment := self._docstring(statements[0])):
            comment.attach(unit)
            unit.spans.append((statements[0].lineno, statements[0].end_lineno or 0))

    def _docstring(self, node: ast.stmt) -> Comment | None:
        """Read as written, not as evaluated, so that every tag has its true line and column."""
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return None
        string = node.value
        if not isinstance(string.value, str) or not (hints := len(HINT.findall(string.value))):
            return None
        if id(node) not in self._taken:
            self._taken.add(id(node))
            self._hints -= hints
        lines = self._lines[string.lineno - 1 : string.end_lineno]
        lines[-1] = _before(lines[-1], string.end_col_offset or 0)
        start = len(_before(lines[0], string.col_offset))
        quotes = _QUOTES.match(lines[0], start)
        assert quotes
        margin = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        inside = "\n".join(lines)[quotes.end() : -len(quotes[1])]
        first, *rest = block_rows(inside, string.lineno, quotes.end())
        # The first row starts after the quotes, and counts as level with them.
        rows: list[Row] = [(first[0], first[1] - len(margin), margin + first[2]), *rest]
        return read_comment(rows, self.file, Style.DOCSTRING, f"\n{margin}")

    def _report_strays(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            is_definition = isinstance(node, (*_FUNCTIONS, ast.ClassDef))
            body = getattr(node, "body", None)
            for index, statement in enumerate(body if isinstance(body, list) else ()):
                documents = any(_assigned(body[index - 1])) if index and body else is_definition
                if documents and id(statement) not in self._taken and (found := self._docstring(statement)):
                    where = "in the docstring of something that is not public"
                    found.refuse(
                        self, where, "Move it to a public name, which `__all__` lists if there is one."
                    )
        if not _IN_COMMENT.search(self.text):
            return
        with contextlib.suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
                if token.type == tokenize.COMMENT and (marker := _IN_COMMENT.match(token.string)):
                    row = (token.start[0], token.start[1] + marker.end(), token.string[marker.end() :])
                    comment = read_comment([row], self.file, Style.CODE)
                    comment.refuse(self, "in a `#` comment", "Move it into the docstring.")

    def wording(self, unit: Unit) -> Iterable[str]:
        read_to = 0
        for first, last in sorted(unit.spans, key=lambda span: (span[0], -span[1])):
            if last > read_to:
                yield from _words("\n".join(self._lines[first - 1 : last]))
                read_to = last


def _before(line: str, utf8_offset: int) -> str:
    return line[:utf8_offset] if line.isascii() else line.encode()[:utf8_offset].decode()


def _parse(text: str) -> ast.Module:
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


def _words(code: str) -> Iterator[str]:
    """Each statement's depth and words, without comments and docstrings. A stored format."""
    widths: list[int] = []
    words: list[str] = []
    width = brackets = strings = 0
    for token in _TOKEN.finditer(f"\n{code}\n"):
        text = token[0]
        if token["skip"] or (token["end"] and brackets > 0):
            continue
        if not token["end"]:
            brackets += (text in OPENERS) - (text in CLOSERS)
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
