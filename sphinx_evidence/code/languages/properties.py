"""Java's `.properties` files. Every value is text."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import javaproperties

from sphinx_evidence.code.data import (
    DataModule,
    Table,
    looks_like_setting,
    running_on,
    uncertain,
    with_defaults,
)
from sphinx_evidence.code.definitions import Files
from sphinx_evidence.code.model import Unparsed


def read(text: str, file: Path, files: Files) -> DataModule:
    table, line = Table(), 1
    try:
        for element in javaproperties.parse(text):
            rows = element.source.removesuffix("\n").split("\n")
            if isinstance(element, javaproperties.KeyValue):
                table.add((element.key,), _value(element.value, rows), line, line + len(rows) - 1)
            line += len(rows)
    except javaproperties.InvalidUEscapeError:
        raise Unparsed("`\\u` is not followed by four hex digits", line) from None
    return table.module(file)


def _value(text: str, rows: list[str]) -> Any:
    if any(map(looks_like_setting, rows[1:])):
        return running_on(text)
    item = with_defaults(text.rstrip())
    return uncertain("it takes in another value", text) if isinstance(item, str) and "${" in item else item
