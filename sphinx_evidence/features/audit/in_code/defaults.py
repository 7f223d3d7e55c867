"""The defaults that a project's code gives, by name."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterator, Set
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.python.calls import OF_SETTINGS
from sphinx_evidence.code.languages.python.defaults import Default, DefaultFinder
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.evidence.files import ProjectFiles

_QUOTED = re.compile(r"""["']([\w-]+)(?=["'/])""")


def is_setting(default: Default) -> bool:
    """Whether a call declares it, or the name of what holds it speaks of settings."""
    if default.kind == "call":
        return True
    if default.kind == "parameter":
        is_of_method = len(default.owners) > 1
        return not is_of_method and any(map(OF_SETTINGS.search, default.owners))
    return any(map(OF_SETTINGS.search, (*default.owners, default.file.stem)))


def key_of(name: str) -> str:
    """An option ``--max-size`` sets ``max_size``."""
    return name.lstrip("-").replace("-", "_")


def defaults_in(files: ProjectFiles, file: Path, keys: Set[str]) -> list[Default]:
    """Those that one file gives these keys, each with its value."""
    try:
        lines = _lines_quoting(files.text(file) or "", keys)
        return [_valued(default, files.code) for default in _declared(files.code, file, lines, keys)]
    except (Unknown, RecursionError):
        return []


def _valued(default: Default, code: Codebase) -> Default:
    if default.address is None:
        return default._replace(value=default.expression.value if default.expression else None)
    try:
        return default._replace(value=code.find(default.file, default.address).value())
    except Unknown:
        return default


def _lines_quoting(text: str, keys: Collection[str]) -> list[int]:
    rows = enumerate(re.split(r"\r\n?|\n", text), 1)
    return [line for line, row in rows if any(key_of(word) in keys for word in _QUOTED.findall(row))]


def _declared(code: Codebase, file: Path, lines: list[int], keys: Set[str]) -> Iterator[Default]:
    module = code.module(file)
    if isinstance(module, PythonFile):
        yield from DefaultFinder(module, lambda name: key_of(name) in keys).find(lines)
    elif module:
        for name in (name for name in module.names() if key_of(name[-1]) in keys):
            with contextlib.suppress(Unknown):
                if (definition := code.find(file, name)).kind == "value":
                    yield Default(file, name, definition.first, name)
