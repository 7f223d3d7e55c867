"""The defaults that a project's code gives, by name."""

from __future__ import annotations

import ast
import contextlib
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Name, Unknown, Value
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.code.languages.python.scopes import Function, assignments, chain_of
from sphinx_evidence.code.languages.python.values import AT_RUN_TIME, Evaluator
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.features.audit.in_code.calls import OF_SETTINGS, default_given

NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:t|test[\w-]*|\w+_tests?|__tests__|e2e|(?:example|sample|demo)\w*(?:-\w+)?|sandbox|\w*_template"
    r"|docs?|bench\w*|fixtures|scripts|_?vendor|\.[^/]+)/"
    r"|(?:^|/)(?:test_[^/]*|tests\.py|conftest\.py|[^/]*[._](?:test|spec|min)\.\w+|[^/]*\.pyi)$|/migrations/"
    r"|[._-](?:example|sample|testing)\.\w+$"
)
_OF_A_RECORD = {"type", "help", "description", "doc", "required"}
"""Beside such a key, ``default`` is that of one setting, and not the first of several databases."""
_DATA = ("toml", "yaml", "json", "ini")
_QUOTED = re.compile(r"""["']([\w-]+)(?=["'/])""")
_GIVEN = re.compile(r"""(?<![\w-])([\w-]+)(?:["'/]|\s*[:=]|(?<=[A-Z])(?: +\w|\())""")


@dataclass(frozen=True, slots=True)
class Default:
    file: Path
    name: Name
    line: int
    kind: str = "value"
    """Or ``parameter``, ``field`` for one that ``__init__`` sets, or one of the kinds of ``Given``."""
    given: ast.expr | None = None
    """The value, where it has no address."""
    inside: Name = ()
    """The address, where the value is an argument of a call or an item of a record."""
    written: ast.expr | None = None
    """The value as Python has it, where it has an address."""

    @property
    def address(self) -> Name | None:
        return None if self.given else self.inside or self.name

    @property
    def owners(self) -> Name:
        return tuple(step for step in self.name[:-1] if step != "__init__" and not step.isdigit())

    @property
    def is_setting(self) -> bool:
        holders = self.owners[:1] if self.kind == "parameter" else (*self.owners, self.file.stem)
        is_method = self.kind == "parameter" and len(self.owners) > 1
        return self.kind == "call" or (not is_method and any(map(OF_SETTINGS.search, holders)))

    def spellings(self, code: Codebase) -> list[str]:
        """Of a value that names something: as the code has it, and by the full name of what it imports."""
        node, module = self.given or self.written, code.module(self.file)
        if not isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Lambda | ast.BoolOp | ast.IfExp):
            return []
        assert isinstance(module, PythonFile)
        is_name = isinstance(node, ast.Name | ast.Attribute)
        return [ast.unparse(node), module.origin(module.top, chain_of(node)) if is_name else ""]

    def value(self, code: Codebase) -> Value:
        """Raises ``Unknown``."""
        if self.given is None:
            return code.find(self.file, self.inside or self.name).value()
        module = code.module(self.file)
        assert isinstance(module, PythonFile)

        def constant(steps: list[str]) -> Value:
            if not steps[-1].isupper():  # it may be a local name, which hides the module's
                raise Unknown(AT_RUN_TIME)
            return code.find(self.file, tuple(steps)).value()

        return Evaluator(constant, lambda steps: module.origin(module.top, steps)).value(self.given)


def key_of(name: str) -> str:
    """An option ``--max-size`` sets ``max_size``."""
    return name.lstrip("-").replace("-", "_")


def code_files(folders: Sequence[Path]) -> list[Path]:
    """Tests and examples override defaults, and so do data files, unless they are called defaults."""
    found = [folder for folder in folders if folder.is_file()]
    for folder in folders:
        for file in map(Path, project_files(folder, lambda file: bool(language_module(Path(file))))):
            inner = file.relative_to(folder).as_posix()
            is_data = str(language_module(file)).endswith(_DATA)
            if not NOT_THE_PRODUCT.search(inner) and (not is_data or "default" in inner.lower()):
                found.append(file)
    return list(dict.fromkeys(found))


def defaults_in(code: Codebase, texts: dict[Path, str], keys: Collection[str]) -> dict[str, list[Default]]:
    """Only a file that may give one of the keys a value is parsed."""
    found = defaultdict(list)
    for file, text in texts.items():
        if not any(key_of(word) in keys for word in set(_GIVEN.findall(text))):
            continue
        with contextlib.suppress(Unknown, RecursionError):
            for default in _defaults_of(code, file, _lines_quoting(text, keys)):
                if (key := key_of(default.name[-1])) in keys:
                    found[key].append(default)
    return found


def _lines_quoting(text: str, keys: Collection[str]) -> list[int]:
    rows = enumerate(re.split(r"\r\n?|\n", text), 1)
    return [line for line, row in rows if any(key_of(word) in keys for word in _QUOTED.findall(row))]


def _defaults_of(code: Codebase, file: Path, lines: Sequence[int]) -> Iterator[Default]:
    module = code.module(file)
    if isinstance(module, PythonFile):
        yield from _declared(file, module.top.node.body, ())
        yield from _in_calls(file, module.top.node, (), lines)
    elif module:
        for name in module.names():
            with contextlib.suppress(Unknown):
                if (definition := code.find(file, name)).kind == "value":
                    yield Default(file, name, definition.first)


def _declared(file: Path, body: Sequence[ast.stmt], above: Name) -> Iterator[Default]:
    """Unlike ``Module.names``, this leaves out local variables, and enters ``dict(...)`` and its like."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _declared(file, node.body, (*above, node.name))
            own = {getattr(t, "id", ""): value for inner in node.body for t, value in assignments(inner)}
            name = getattr(own.get("name"), "value", None)
            if isinstance(name, str) and "default" in own:  # a class that describes one setting
                yield Default(file, (name,), own["default"].lineno, "call", own["default"])
        elif isinstance(node, Function):
            yield from _in_function(file, node, above)
        elif isinstance(node, ast.If | ast.Try):
            yield from _declared(file, [*node.body, *node.orelse], above)
        for target, value in assignments(node):
            if isinstance(target, ast.Name):
                yield from _assigned(file, value, (*above, target.id), node.lineno)


def _in_function(file: Path, node: Function, above: Name) -> Iterator[Default]:
    given = node.args
    positional = zip([*given.posonlyargs, *given.args][::-1], given.defaults[::-1], strict=False)
    for arg, value in (*positional, *zip(given.kwonlyargs, given.kw_defaults, strict=True)):
        if value:
            yield Default(file, (*above, node.name, arg.arg), arg.lineno, "parameter", written=value)
    for inner in node.body if above and node.name == "__init__" else ():
        for target, value in assignments(inner):
            if chain_of(target)[:-1] != ["self"]:
                continue
            name = (*above, chain_of(target)[1])
            if isinstance(value, ast.Constant | ast.List | ast.Tuple | ast.Dict):
                yield Default(file, name, inner.lineno, "field")
            else:  # a look-up that is kept in a field has an address
                yield from (d for d in _assigned(file, value, name, inner.lineno) if d.kind == "call")
    match [inner for inner in node.body if not isinstance(inner, ast.Expr)]:
        case [ast.Return(value=ast.expr() as value)] if node.name.isupper():  # a setting that is a property
            if not isinstance(value, ast.Call):
                yield Default(file, (*above, node.name), value.lineno, given=value)


def _assigned(file: Path, node: ast.expr, name: Name, line: int) -> Iterator[Default]:
    given = default_given(node) if isinstance(node, ast.Call) else None
    # A claim reads the default of a field, or of a variable of the environment, by its plain name.
    is_plain = not given or re.search(r"\b(?:[Ff]ield|getenv|environ\.get)$", ast.unparse(vars(node)["func"]))
    record = dict(_keyed(node)) if isinstance(node, ast.Dict) else {}
    if "default" in record and record.keys() & _OF_A_RECORD:
        yield Default(file, name, line, inside=(*name, "default"))
        return
    if given and not (given.name or given.step):  # made by a factory
        yield Default(file, name, line, given=given.value)
    elif is_plain or not given or not given.step:
        yield Default(file, name, line, written=given.value if given else node)
    else:
        yield Default(file, name, line, given=given.value)
        yield Default(file, name, line, inside=(*name, given.step))
    if given and given.step and given.name and given.kind == "call":
        yield Default(file, (given.name,), line, "call", inside=name if is_plain else (*name, given.step))
    yield from _items(file, node, name)


def _items(file: Path, node: ast.expr, above: Name) -> Iterator[Default]:
    if _is_dict(node):
        for first in vars(node)["args"][:1]:
            yield from _items(file, first, (*above, "0"))
    for key, item in _keyed(node):
        yield from _assigned(file, item, (*above, key), item.lineno)


def _is_dict(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and bool(
        re.search("(?i)dict|namespace", "".join(chain_of(node.func)[-1:]))
    )


def _keyed(node: ast.expr) -> list[tuple[str, ast.expr]]:
    pairs: list[tuple[object, ast.expr]] = []
    if isinstance(node, ast.Dict):
        pairs = [
            (getattr(key, "value", None), item) for key, item in zip(node.keys, node.values, strict=True)
        ]
    elif _is_dict(node):
        pairs = [(keyword.arg, keyword.value) for keyword in vars(node)["keywords"]]
    return [(key, item) for key, item in pairs if isinstance(key, str)]


def _in_calls(file: Path, holder: ast.AST, above: Name, lines: Sequence[int]) -> Iterator[Default]:
    """A call gives its setting's name in quotation marks, so only statements on these lines are entered."""
    pending = list(ast.iter_child_nodes(holder))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            if bisect_left(lines, first) == bisect_right(lines, node.end_lineno or first):
                continue
        if isinstance(node, ast.ClassDef | Function):
            yield from _in_calls(file, node, (*above, node.name), lines)
            continue
        pending += ast.iter_child_nodes(node)
        if isinstance(holder, Function) and isinstance(node, ast.Assign):
            yield from _in_local_table(file, node)
        if isinstance(node, ast.Call) and (given := default_given(node)) and given.name:
            name = (*above, given.name) if given.kind == "parameter" else (given.name,)
            yield Default(file, name, given.value.lineno, given.kind, given.value)


def _in_local_table(file: Path, node: ast.Assign) -> Iterator[Default]:
    if isinstance(node.value, ast.Dict) and "default" in "".join(chain_of(node.targets[0])[-1:]).lower():
        for key, item in zip(node.value.keys, node.value.values, strict=True):
            if isinstance(key, ast.Constant) and str(key.value).isupper():
                yield Default(file, (str(key.value),), item.lineno, "call", item)
