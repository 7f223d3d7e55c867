"""pip's lists of requirements, by package. `-r` is followed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from sphinx_evidence.code.data import DataModule, Noted, Table
from sphinx_evidence.code.definitions import Definition, Files, Name
from sphinx_evidence.code.dependencies import package_key, requirements_in

_LINE = re.compile(r"^(?=[ \t]*[^\s#])(?:[^\n\\#]|\\\n?|(?<=\S)#)*", re.MULTILINE)
_INCLUDE = re.compile(r"(?:-r *|--requirement[ =]+)(\S+)")


@dataclass(eq=False)
class _Requirements(DataModule):
    files: Files | None = None
    included: list[Path] = field(default_factory=list)

    def find(self, name: Name) -> Definition | None:
        modules = [self]
        for module in modules:
            if found := DataModule.find(module, (package_key(".".join(name)),)):
                return found
            others = (self.files.imported(path, self.file) for path in module.included if self.files)
            modules += [each for each in others if isinstance(each, _Requirements) and each not in modules]
        return None


def read(text: str, file: Path, files: Files) -> DataModule:
    rows, included, lines = [], [], {}
    line, counted = 1, 0
    for found in _LINE.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        row = found[0].replace("\\\n", " ").strip()
        if include := _INCLUDE.fullmatch(row):
            included.append(file.parent / include[1])
        egg = re.search(r"[#&]egg=([\w.-]+)", row)
        rows.append(egg[1] if egg else re.sub(r"\s--.*", "", row))  # less options, such as `--hash`
        for package in requirements_in(rows[-1:]):
            lines[package] = line, line + found[0].count("\n")
    table = Table()
    for package, (version, written) in requirements_in(rows).items():
        table.add((package,), Noted(version, written), *lines[package])
    return _Requirements(file, table.data, table.lines_of, files=files, included=included)
