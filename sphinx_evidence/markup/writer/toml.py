"""Setting lists in a TOML file, so that its comments and its order stay as they were typed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomli

from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.markup.writer.syntaxes import Syntax


class Toml(Syntax):
    def read(self, text: str) -> str:
        try:
            return "".join(sorted(_rows((), tomli.loads(text))))
        except tomli.TOMLDecodeError:
            return "unparsed"


def _rows(path: tuple[str, ...], value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _rows((*path, key), item)
    else:
        yield f"{path}={value!r}\n"


def set_lists(document: Document, table: Sequence[str], lists: Mapping[str, list[str]]) -> None:
    """Give these keys of a table their values, or raise ``Refused``."""
    for key, items in lists.items():
        row = next(_rows((*table, key), items))
        old = document.syntax.read(document.text).splitlines(keepends=True)
        was = next((each for each in old if each.startswith(f"{(*table, key)}=")), "")
        for splice in _splices(document, table, key, json.dumps(items, ensure_ascii=False)):
            if not document.apply_each({key: [Edit(splice, was, row)]}):
                break
        else:
            raise Refused(f"`{key}` cannot be set there")


def _splices(document: Document, table: Sequence[str], key: str, value: str) -> Iterator[Splice]:
    """The places where the key may stand or go. Only the reading of the result shows which is right."""
    text, newline, end = document.text, document.newline, len(document.text)
    for old in re.finditer(rf"(?m)^[ \t]*(?:[\w-]+\.)*{key} *= *(\[[^\]]*\])", text):
        yield Splice(*old.span(1), value)
    name = re.escape(".".join(table))
    if own := re.search(rf"(?m)^[ \t]*\[{name}\][^\r\n]*(?:\r?\n\w+ = \[.*\])*", text):
        yield Splice(own.end(), own.end(), f"{newline}{key} = {value}")
    if dotted := re.search(rf"(?m)^{table[-1]}\.", text):
        yield Splice(dotted.start(), dotted.start(), f"{table[-1]}.{key} = {value}{newline}")
    gap = "" if not text else newline if text.endswith("\n") else newline * 2
    yield Splice(end, end, f"{gap}[{'.'.join(table)}]{newline}{key} = {value}{newline}")
