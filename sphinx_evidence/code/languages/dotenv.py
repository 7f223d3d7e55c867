"""`.env` files. Every value is text."""

from __future__ import annotations

import io
import re
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream

from sphinx_evidence.code.data import (
    DataModule,
    Table,
    looks_like_setting,
    running_on,
    uncertain,
    with_defaults,
)
from sphinx_evidence.code.definitions import Files


def read(text: str, file: Path, files: Files) -> DataModule:
    table = Table()
    for binding in parse_stream(io.StringIO(text)):
        source, line = binding.original
        first = line + source.count("\n", 0, len(source) - len(source.lstrip()))
        rows = source.strip().split("\n")
        if binding.key:
            table.add((binding.key,), _value(binding.value, rows, table), first, first + len(rows) - 1)
        elif binding.error and (key := re.match(r"(?:export +)?([\w.]+) *=", rows[0])):
            table.add((key[1],), uncertain(f"line {first} does not parse"), first, first)
    return table.module(file)


def _value(text: str | None, rows: list[str], above: Table) -> Any:
    if text is None:
        return uncertain("it is taken from the environment", "")
    if any(map(looks_like_setting, rows[1:])):
        return running_on(text)
    if rows[0].partition("=")[2].lstrip().startswith("'"):
        return text
    variables, item = re.findall(r"\$\{?([A-Za-z_]\w*)", text), with_defaults(text)
    if variables and (isinstance(item, str) or above.data.keys() & variables):
        return uncertain("it takes in another variable", text)
    return item
