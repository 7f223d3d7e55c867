"""The defaults that a project's code gives, by name."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown, Value
from sphinx_evidence.code.languages import is_data, language_module
from sphinx_evidence.code.languages.python.calls import OF_SETTINGS
from sphinx_evidence.code.languages.python.defaults import Default, DefaultFinder
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.core.walk import project_files

NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:t|test[\w-]*|\w+_tests?|__tests__|e2e|(?:example|sample|demo)\w*(?:-\w+)?|sandbox|\w*_template"
    r"|docs?|bench\w*|fixtures|scripts|_?vendor|\.[^/]+)/"
    r"|(?:^|/)(?:test_[^/]*|tests\.py|conftest\.py|[^/]*[._](?:test|spec|min)\.\w+|[^/]*\.pyi)$|(?:^|/)migrations/"
    r"|[._-](?:example|sample|testing)\.\w+$"
)
_QUOTED = re.compile(r"""["']([\w-]+)(?=["'/])""")
_GIVEN = re.compile(r"""(?<![\w-])([\w-]+)(?:["'/]|\s*[:=]|(?<=[A-Z])(?: +\w|\())""")


def is_setting(default: Default) -> bool:
    """Whether a call declares it, or the name of what holds it speaks of settings."""
    if default.kind == "call":
        return True
    if default.kind == "parameter":
        is_of_method = len(default.owners) > 1
        return not is_of_method and any(map(OF_SETTINGS.search, default.owners))
    return any(map(OF_SETTINGS.search, (*default.owners, default.file.stem)))


def value_of(default: Default, code: Codebase) -> Value:
    """Raises ``Unknown``."""
    if default.address:
        return code.find(default.file, default.address).value()
    assert default.expression
    return default.expression.value()


def key_of(name: str) -> str:
    """An option ``--max-size`` sets ``max_size``."""
    return name.lstrip("-").replace("-", "_")


def code_files(folders: Sequence[Path]) -> list[Path]:
    """Tests and examples override defaults, and so do data files, unless they are called defaults."""
    found = [folder for folder in folders if folder.is_file()]
    for folder in folders:
        for file in map(Path, project_files(folder, lambda file: bool(language_module(Path(file))))):
            inner = file.relative_to(folder).as_posix()
            if not NOT_THE_PRODUCT.search(inner) and (not is_data(file) or "default" in inner.lower()):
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
        yield from DefaultFinder(module).find(lines)
    elif module:
        for name in module.names():
            with contextlib.suppress(Unknown):
                if (definition := code.find(file, name)).kind == "value":
                    yield Default(file, name, definition.first, name)
