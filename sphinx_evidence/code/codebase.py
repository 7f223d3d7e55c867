"""A project's code and data files, each parsed once."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from textwrap import dedent

from sphinx_evidence.code.definitions import Definition, Module, Name, Reference, Unknown, dotted
from sphinx_evidence.code.languages import reader_module
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.core.digraph import reachable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.suggest import nearest

MAX_PARSED = 5 * 2**20
_QUOTED = re.compile(r"""(?<!\w)(["'`])(?=\S*\w\w).*\1(?!\w)""")


class Missing(Unknown):
    """The file is fine, and has no such name."""


def list_folder(folder: Path) -> list[str]:
    """The sorted names in a folder on disk, or none if it is no folder."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except (OSError, ValueError):
        return []


class Codebase:
    def __init__(
        self,
        root: Path,
        read: Callable[[Path], str | None],
        listing: Callable[[Path], Sequence[str]] = list_folder,
        real_path: Callable[[Path], str | Path] = os.path.realpath,
    ) -> None:
        """The three functions are its only access to files.

        ``read`` gives a file's text, or None if there is no such file, or raises ``Unknown``. ``listing``
        gives the sorted names in a folder. ``real_path`` removes ``..`` and symbolic links from a path, so
        that no import is followed out of the project.
        """
        self.root, self._read = root, read
        self._listing, self._real_path = cache(listing), real_path
        self._known = cache(lambda path: _KnownNames(self.module(path)))
        self._modules: dict[Path, Module | Unknown | None] = {}
        self._lines: dict[Path, list[str]] = {}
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
        inside = self._consult(path, by)
        return self.module(inside) if inside else None

    def text(self, path: Path, by: Path) -> str | None:
        inside = self._consult(path, by)
        return self._read(inside) if inside else None

    def listing(self, folder: Path, by: Path) -> Sequence[str]:
        inside = self._consult(folder, by)
        return self._listing(inside) if inside else ()

    def _consult(self, path: Path, by: Path) -> Path | None:
        """The real path, or None outside the project. It is noted as a dependency of ``by``."""
        if path not in self._real:  # a pin asks again for each use of an imported name
            real = Path(self._real_path(path))
            self._real[path] = real if real.is_relative_to(self.root) else None
        if inside := self._real[path]:
            self._imports[by].add(inside)
        return inside

    def consulted(self, path: Path) -> set[Path]:
        """The file, and every other file or folder that has been looked for on its behalf."""
        return reachable([path], self._imports)

    def find(self, path: Path, name: Name) -> Definition:
        """The definition of a name, also through imports. Raises ``Unknown``."""
        module = self.module(path)
        if module is None:
            raise Missing("the file does not exist")
        try:
            found = module.find(name)
        except RecursionError:
            raise Unknown("it is imported through too many files") from None
        if found is None:
            raise Missing(f"the file has no `{dotted(name)}`", self._known(path).suggestion(name))
        return found

    def references(self, path: Path) -> list[Reference]:
        """A file's imports and their uses, by line. Raises ``Unknown``."""
        module = self.module(path)
        if module is None:
            raise Missing("the file does not exist")
        return sorted(set(module.references()), key=lambda found: (found.line, found))

    def constants_read_by(self, definition: Definition) -> list[Definition]:
        """The constants outside a declaration that it names, then those that they name, each once."""
        found, seen = [definition], {(definition.file, definition.name)}
        for reader in found:
            with contextlib.suppress(Unknown, RecursionError):
                for constant in reader.constants():
                    if (constant.file, constant.name) not in seen:
                        seen.add((constant.file, constant.name))
                        found.append(constant)
        return [constant for constant in found[1:] if not _is_member(constant, definition)]

    def covered_by(self, definition: Definition) -> list[Definition]:
        """The helpers and constants outside a declaration that are part of its pin."""
        with contextlib.suppress(Unknown, RecursionError):
            return [each for each in definition.helpers() if not _is_member(each, definition)]
        return []

    def lines(self, definition: Definition) -> list[str]:
        return self._lines[definition.file][definition.first - 1 : definition.last]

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

    def _parse(self, path: Path) -> Module | None:
        text, language = self._read(path), reader_module(path)
        if text is None:
            return None
        if language is None:
            kind = path.suffix or path.name
            raise Unknown(f"names cannot be looked up in `{kind}` files", "Quote the line with `:excerpt:`.")
        if len(text) > MAX_PARSED:
            raise Unknown(f"`{path.name}` is over {MAX_PARSED >> 20} MiB, which is too large to parse")
        self._lines[path] = text.split("\n")
        try:
            module: Module = importlib.import_module(language).read(text, path, self)
        except Unparsed as error:
            where = f"{shown_path(path, self.root)}:{error.line}"
            cause = _QUOTED.sub("…", str(error))  # this is published, and a parser may quote any text
            raise Unknown(f"{where} does not parse: {cause}", error.fix or "Correct the syntax.") from None
        except (RecursionError, MemoryError):
            raise Unknown(f"`{path.name}` is nested too deeply to parse") from None
        return module


def _is_member(inner: Definition, outer: Definition) -> bool:
    return inner.file == outer.file and inner.name[: len(outer.name)] == outer.name


class _KnownNames:
    """A module's names, listed once however many claims miss them."""

    def __init__(self, module: Module | None) -> None:
        names = list(module.names() if module else ())
        self._all = [dotted(name) for name in names]
        self._by_end = {name[-1]: dotted(name) for name in reversed(names)}

    def suggestion(self, name: Name) -> str:
        match = self._by_end.get(name[-1]) or nearest(dotted(name), self._all)
        return f"did you mean `{match}`?" if match else ""
