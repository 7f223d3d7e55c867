"""INI, as Python's ``configparser`` reads it. Every value is text."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx_evidence.code.data import REPEATED, DataModule, Uncertain
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed

_TOP = "\0top"
"""The section of the keys that stand before any heading."""
_INTERPOLATED = re.compile(r"%\(\w+\)s|\$\{[\w:]+\}")


class _Parser(configparser.RawConfigParser):
    """Notes the line of each key as it reads it."""

    def __init__(self) -> None:
        self.line = 0
        self.keys_at: list[tuple[str, int]] = []
        super().__init__(strict=False, allow_no_value=True, inline_comment_prefixes=("#", ";"))

    def optionxform(self, optionstr: str) -> str:
        self.keys_at.append((optionstr, self.line))
        return optionstr

    def numbered(self, rows: list[str]) -> Iterator[str]:
        for self.line, row in enumerate([f"[{_TOP}]", *rows]):
            yield row


def read(text: str, file: Path, files: Files) -> DataModule:
    parser, rows = _Parser(), text.split("\n")
    try:
        parser.read_file(parser.numbered(rows))
    except (configparser.Error, AttributeError):
        raise Unparsed("it is not `key = value` under `[section]` headings", parser.line) from None
    lines, repeated = _lines(rows, {line: key for key, line in parser.keys_at})
    data: dict[str, Any] = {
        section: {
            key: REPEATED if (section, key) in repeated else _value(value) for key, value in keys.items()
        }
        for section, keys in parser.items()
        if keys
    }
    data = data.pop(_TOP, {}) | data

    def lines_of(name: Name) -> tuple[int, int]:
        return next(
            (lines[key] for key in (name, (_TOP, *name), ("DEFAULT", name[-1])) if key in lines), (1, 1)
        )

    return DataModule(file, data, lines_of)


def _value(text: str | None) -> Any:
    if text and _INTERPOLATED.search(text):
        return Uncertain(f"it is `{text}`, which takes in another value")
    return text and text.strip()


def _lines(rows: list[str], keys: dict[int, str]) -> tuple[dict[Name, tuple[int, int]], set[Name]]:
    lines: dict[Name, tuple[int, int]] = {}
    repeated: set[Name] = set()
    name: Name = (_TOP,)
    for number, row in enumerate(rows, 1):
        if number in keys:
            name = (name[0], keys[number])
            repeated |= {name} & lines.keys()
        elif heading := re.match(r"\[(.+)\]", row):
            name = (heading[1],)
        elif row.strip()[:1] in ("", "#", ";"):
            continue
        for holder in (name[:1], name):
            lines[holder] = lines.get(holder, (number,))[0], number
    return lines, repeated
