"""JSON, also with the comments and trailing commas that settings files have."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from sphinx_evidence.code.data import REPEATED, DataModule
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.tree import Lines, ParseError

_MAX_DEPTH = 200
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")


def as_plain_json(text: str) -> str:
    """The text with spaces in place of its comments and trailing commas."""
    for extra in (_COMMENT, _LAST_COMMA):
        text = extra.sub(lambda found: re.sub(r"\S", " ", found[0]) if found[1] else found[0], text)
    return text


def read(text: str, file: Path, files: Files) -> DataModule:
    text = as_plain_json(text)
    lines = Lines(text)
    try:
        tree = parse_json(text, _MAX_DEPTH)
    except ParseError as error:
        raise Unparsed(str(error), lines.position(error.offset)[0], error.fix) from None

    def path_of(name: Name) -> tuple[str | int, ...]:
        path: list[str | int] = []
        data = tree.data
        for step in name:
            path.append(int(step) if isinstance(data, list) else step)
            data = data[path[-1]]
        return tuple(path)

    def lines_of(name: Name) -> tuple[int, int]:
        start, *_middle, end = tree.find(path_of(name))[0]
        return lines.position(start)[0], lines.position(end - 1)[0]

    for repeat in sorted(tree.repeats, key=lambda repeat: -len(repeat.path)):
        holder: Any = tree.data
        for step in repeat.path[:-1]:
            holder = holder[step]
        holder[repeat.path[-1]] = REPEATED
    return DataModule(file, tree.data, lines_of)
