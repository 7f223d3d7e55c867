"""The defaults that a project's code gives, by name."""

from __future__ import annotations

import ast
import contextlib
import re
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

NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:tests?|testing|__tests__|(?:test|example|sample|demo)s?[-_]\w+|examples?|samples?|demos?|docs?|bench\w*|fixtures|scripts|_?vendor|\.[^/]+)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|[^/]*[._](?:test|spec|min)\.\w+|[^/]*\.pyi)$|/migrations/"
)
_OF_SETTINGS = re.compile(r"(?i)conf|setting|option|default")
_DATA = ("toml", "yaml", "json", "ini")
_GIVEN = re.compile(r"""(?<![\w-])([\w-]+)(?:["']|\s*[:=]|(?<=[A-Z]) +\w)""")
_LOOK_UPS = ("get", "getenv", "setdefault", "getattr")
_DECLARES = ("add_argument", "add_option", "addoption", "option", "define")


@dataclass(frozen=True, slots=True)
class Default:
    file: Path
    name: Name
    line: int
    kind: str = "value"
    """Or ``parameter``, or ``call`` for one that a declaration such as ``add_argument`` is given."""
    given: ast.expr | None = None

    @property
    def owners(self) -> Name:
        return tuple(step for step in self.name[:-1] if step != "__init__" and not step.isdigit())

    @property
    def is_setting(self) -> bool:
        holders = self.owners[:1] if self.kind == "parameter" else (*self.owners, self.file.stem)
        is_method = self.kind == "parameter" and len(self.owners) > 1
        return self.kind == "call" or (not is_method and any(map(_OF_SETTINGS.search, holders)))

    def value(self, code: Codebase) -> Value:
        """Raises ``Unknown``."""
        if self.given is None:
            return code.find(self.file, self.name).value()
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
            for default in _defaults_of(code, file, text):
                if (key := key_of(default.name[-1])) in keys:
                    found[key].append(default)
    return found


def _defaults_of(code: Codebase, file: Path, text: str) -> Iterator[Default]:
    module = code.module(file)
    if isinstance(module, PythonFile):
        yield from _declared(file, module.top.node.body, ())
        if re.search(
            rf"""\b(?:{"|".join(_LOOK_UPS + _DECLARES)})\(\s*(?:[\w.]+,\s*)?["'][-\w]+["'],""", text
        ):
            yield from _in_calls(file, module.top.node)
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
            given = node.args
            positional = [*given.posonlyargs, *given.args][::-1][: len(given.defaults)]
            named = [arg for arg, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default]
            for arg in (*positional, *named):
                yield Default(file, (*above, node.name, arg.arg), arg.lineno, "parameter")
        elif isinstance(node, ast.If | ast.Try):
            yield from _declared(file, [*node.body, *node.orelse], above)
        for target, value in assignments(node):
            if isinstance(target, ast.Name):
                yield Default(file, (*above, target.id), node.lineno)
                yield from _items(file, value, (*above, target.id))


def _items(file: Path, node: ast.expr, above: Name) -> Iterator[Default]:
    pairs: list[tuple[object, ast.expr]] = []
    if isinstance(node, ast.Dict):
        pairs = [
            (getattr(key, "value", None), item) for key, item in zip(node.keys, node.values, strict=True)
        ]
    elif isinstance(node, ast.Call) and "dict" in "".join(chain_of(node.func)[-1:]).lower():
        pairs = [(keyword.arg, keyword.value) for keyword in node.keywords]
        for first in node.args[:1]:
            yield from _items(file, first, (*above, "0"))
    for key, item in pairs:
        if isinstance(key, str):
            yield Default(file, (*above, key), item.lineno)
            yield from _items(file, item, (*above, key))


def _in_calls(file: Path, tree: ast.AST) -> Iterator[Default]:
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        function = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        arguments = call.args[function == "getattr" :]
        names = [a.value for a in arguments if isinstance(a, ast.Constant) and isinstance(a.value, str)]
        if function in _DECLARES:
            given = [keyword.value for keyword in call.keywords if keyword.arg == "default"]
            names = [name for name in names if name.startswith("--")] or names
        elif function in _LOOK_UPS and len(arguments) == 2 and isinstance(arguments[0], ast.Constant):
            holder = " ".join(chain_of(call.args[0] if function == "getattr" else call.func)[-2:])
            is_setting = (
                _OF_SETTINGS.search(holder.removesuffix("setdefault")) or "".join(names[:1]).isupper()
            )
            given = arguments[1:] if is_setting else []
        else:
            continue
        if names and given:
            yield Default(file, (names[0].partition("/")[0],), given[0].lineno, "call", given[0])
