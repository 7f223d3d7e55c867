"""TOML 1.1. `tomli` gives the values, and a scan of the statements gives their lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from sphinx_evidence.code.data import DataModule
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed

_PIECE = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|(?P<comment>\#[^\n]*)|[\[\]{}\n=]''',
    re.DOTALL,
)


def read(text: str, file: Path, files: Files) -> DataModule:
    try:
        data = tomli.loads(text)
    except ValueError as error:
        line = re.search(r" \(at line (\d+).*", str(error))
        raise Unparsed(
            str(error).removesuffix(line[0] if line else ""), int(line[1]) if line else 1
        ) from None

    @cache
    def every_key() -> dict[Name, tuple[int, int]]:
        return _lines(text)

    def lines_of(name: Name) -> tuple[int, int]:
        """What stands in an inline table or an array has the lines of the whole."""
        holders = (name[:size] for size in range(len(name), 0, -1))
        return next((every_key()[holder] for holder in holders if holder in every_key()), (1, 1))

    return DataModule(file, data, lines_of, text.split("\n"))


def _statements(text: str) -> Iterator[tuple[str, int, int]]:
    """Each table's heading, or what stands before a `=`, with its first and last line."""
    start = depth = 0
    line = first = 1
    key = ""
    for piece in _PIECE.finditer(text + "\n"):
        depth += (piece[0] in ("[", "{")) - (piece[0] in ("]", "}"))
        if not key and not depth and (piece[0] in ("=", "\n") or piece["comment"]):
            key = text[start : piece.start()].strip() or "#"
        if piece[0] == "\n" and not depth:
            if key != "#":
                yield key, first, line
            start, first, key = piece.end(), line + 1, ""
        line += piece[0].count("\n")


def _steps(key: str) -> Name:
    steps = []
    data: Any = tomli.loads(f"{key} = 0")
    while isinstance(data, dict):
        ((step, data),) = data.items()
        steps.append(step)
    return tuple(steps)


def _lines(text: str) -> dict[Name, tuple[int, int]]:
    lines: dict[Name, tuple[int, int]] = {}
    counts: dict[Name, int] = {}  # of the tables so far in each array of tables
    table: Name = ()
    for key, first, last in _statements(text):
        if key.startswith("["):
            table, steps = (), _steps(key.strip("[]"))
            for at, step in enumerate(steps, 1):
                table += (step,)
                if key.startswith("[[") and at == len(steps):
                    counts[table] = counts.get(table, 0) + 1
                if table in counts:
                    table += (str(counts[table] - 1),)
        name = table if key.startswith("[") else table + _steps(key)
        for size in range(1, len(name) + 1):
            lines[name[:size]] = lines.get(name[:size], (first,))[0], last
    return lines
