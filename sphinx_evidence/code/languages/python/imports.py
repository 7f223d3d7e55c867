"""The dotted names of Python's modules, and the files that an import may mean."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name


class Imported(NamedTuple):
    """What an import gives a name."""

    level: int
    """The dots before the module."""
    module: str
    name: str = ""
    """Empty for the module itself."""

    def absolute(self, package: Name) -> Name:
        """Its full name, when it is written in a module of this package."""
        base = package[: max(len(package) - self.level + 1, 0)] if self.level else ()
        return (*base, *(step for step in (*self.module.split("."), self.name) if step))


def imports_in(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Imported]]:
    """Each name that the statement binds, or ``*``, with what it stands for."""
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            name = "" if alias.name == "*" else alias.name
            yield alias.asname or alias.name, Imported(statement.level, statement.module or "", name)
        elif alias.asname:
            yield alias.asname, Imported(0, alias.name)
        else:
            top = alias.name.partition(".")[0]
            yield top, Imported(0, top)


def package_names(file: Path, from_root: PurePath, is_package: Callable[[Path], bool]) -> list[Name]:
    """The names of a file's package: first the one that ``import`` uses, then those that its path gives."""
    by_init: Name = ()
    for folder in file.parents[:-1]:
        if not is_package(folder):
            break
        by_init = (folder.name, *by_init)
    folders = from_root.parts[:-1]
    after_src = folders[folders.index("src") + 1 :] if "src" in folders else folders
    return list(dict.fromkeys((by_init or after_src, after_src, folders, by_init)))


def module_files(
    imported: Imported, importer: Path, root: Path, is_package: Callable[[Path], bool]
) -> Iterator[Path]:
    """The files that may hold the module, in the folders that are likely to be on Python's path."""
    parents = [folder for folder in importer.parents if folder.is_relative_to(root)]
    if imported.level:
        starts = parents[imported.level - 1 : imported.level]
    else:
        outside = [folder for folder in parents if not is_package(folder)]
        starts = [*outside, *(folder / "src" for folder in outside), *parents[-1:]]
    for start in starts:
        base = start.joinpath(*imported.module.split("."))
        yield base / "__init__.py"
        if imported.module:
            yield Path(f"{base}.py")
