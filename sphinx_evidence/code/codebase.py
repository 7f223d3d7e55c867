"""A project's code and data files, each parsed once."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import dedent

from sphinx_evidence.code.data import DataModule
from sphinx_evidence.code.definitions import Definition, Module, Name, Unknown, dotted
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.core.digraph import reachable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.suggest import nearest

MAX_PARSED = 5 * 2**20
_QUOTED = re.compile(r"""(?<!\w)(["'`])(?=\S*\w\w).*\1(?!\w)""")


class Missing(Unknown):
    """The file is fine, and has no such name."""


class Codebase:
    def __init__(self, root: Path, read: Callable[[Path], str | None]) -> None:
        """``read`` gives a file's text, or None if there is no such file, or raises ``Unknown``."""
        self.root, self._read = root, read
        self._modules: dict[Path, Module | Unknown | None] = {}
        self._texts: dict[Path, str] = {}
        self._by_line: dict[Path, dict[int, list[Name]]] = {}
        self._real: dict[Path, Path | None] = {}
        self._imports: dict[Path, set[Path]] = defaultdict(set)

    def module(self, path: Path) -> Module | None:
        if path not in self._modules:
            try:
                self._modules[path] = self._parse(path)
            except Unknown as error:
                self._modules[path] = error
        found = self._modules[path]
        if isinstance(found, Unknown):
            raise Unknown(str(found), found.fix)
        return found

    def imported(self, path: Path, by: Path) -> Module | None:
        if path not in self._real:  # a pin asks again for each use of an imported name
            real = Path(os.path.realpath(path))
            self._real[path] = real if real.is_relative_to(self.root) else None
        if (inside := self._real[path]) is None:
            return None
        self._imports[by].add(inside)
        return self.module(inside)

    def consulted(self, path: Path) -> set[Path]:
        """The file, and every other that has been looked for on its behalf."""
        return reachable([path], self._imports)

    def find(self, path: Path, name: Name) -> Definition:
        """Or ``Unknown``, with the cause."""
        module = self.module(path)
        if module is None:
            raise Missing("the file does not exist")
        try:
            found = module.find(name)
        except RecursionError:
            raise Unknown("it is imported through too many files") from None
        if found is None:
            raise Missing(f"the file has no `{dotted(name)}`", _suggestion(module, name))
        return found

    def lines(self, definition: Definition) -> list[str]:
        return self._texts[definition.file].split("\n", definition.last)[
            definition.first - 1 : definition.last
        ]

    def declaration(self, definition: Definition) -> str:
        """Its own text. One that shares a line with another is given by its name and value alone."""
        names = self._names_by_line(definition.file)
        others = (other for line in (definition.first, definition.last) for other in names.get(line, ()))
        if all(other[: len(definition.name)] == definition.name for other in others):
            return dedent("\n".join(self.lines(definition)))
        try:
            value = shown(definition.value().data, python=definition.file.suffix == ".py")
        except Unknown:
            return ""
        return f"{dotted(definition.name)} = {value}"

    def _names_by_line(self, path: Path) -> dict[int, list[Name]]:
        """For each line, the names whose declarations start there, or end there with none inside them."""
        if path not in self._by_line:
            module, by_line = self.module(path), defaultdict(list)
            names = list(module.names() if module else ())
            holders = {name[:-1] for name in names}
            for name in names:
                with contextlib.suppress(Unknown):
                    found = self.find(path, name)
                    by_line[found.first].append(name)
                    if name not in holders:
                        by_line[found.last].append(name)
            self._by_line[path] = by_line
        return self._by_line[path]

    def constants_read_by(self, start: Definition) -> list[Definition]:
        pending, seen = [start], {(start.file, start.first)}
        for definition in pending:
            for constant in _named_in(definition, self):
                if (constant.file, constant.first) not in seen and len(seen) <= 50:
                    seen.add((constant.file, constant.first))
                    pending.append(constant)
        return pending[1:]

    def _parse(self, path: Path) -> Module | None:
        text, language = self._read(path), language_module(path)
        if text is None:
            return None
        if language is None:
            kind = path.suffix or path.name
            raise Unknown(f"names cannot be looked up in `{kind}` files", "Quote the line with `:excerpt:`.")
        if len(text) > MAX_PARSED:
            raise Unknown(f"`{path.name}` is over {MAX_PARSED >> 20} MiB, which is too large to parse")
        self._texts[path] = text
        try:
            module: Module = importlib.import_module(language).read(text, path, self)
        except Unparsed as error:
            where = f"{shown_path(path, self.root)}:{error.line}"
            cause = _QUOTED.sub("…", str(error))  # this is published, and a parser may quote any text
            raise Unknown(f"{where} does not parse: {cause}", error.fix or "Correct the syntax.") from None
        except (RecursionError, MemoryError):
            raise Unknown(f"`{path.name}` is nested too deeply to parse") from None
        return module


def _suggestion(module: Module, name: Name) -> str:
    known = list(module.names())
    same_end = (dotted(other) for other in known if other[-1] == name[-1])
    match = next(same_end, None) or nearest(dotted(name), [dotted(other) for other in known])
    return f"did you mean `{match}`?" if match else ""


_DOTTED_NAME = re.compile(r"(?<![\w.\"'])[^\W\d]\w*(?:\.[^\W\d]\w*)*")


def _named_in(definition: Definition, code: Codebase) -> Iterator[Definition]:
    """Each word that is the name of a value beside the definition, or at the top of its file."""
    module = code.module(definition.file)
    if module is None or isinstance(module, DataModule):
        return
    for written in dict.fromkeys(_DOTTED_NAME.findall("\n".join(code.lines(definition)))):
        steps = tuple(written.split("."))
        beside = (*definition.name[:-1], *steps[steps[0] in ("self", "cls", "this") :][:1])
        for name in dict.fromkeys((beside, steps[:1], steps[:2], steps[:3])):
            with contextlib.suppress(Unknown):
                found = module.find(name) if name else None
                if found and found.kind == "value" and found.pin:  # an import from outside has no pin
                    yield found
                    break
