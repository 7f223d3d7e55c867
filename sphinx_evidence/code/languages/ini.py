"""INI, as Python's ``configparser`` reads it. Every value is text."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx_evidence.code.data import (
    REPEATED,
    DataModule,
    Noted,
    looks_like_setting,
    running_on,
    uncertain,
    with_defaults,
)
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.spelling import SpeltText

_TOP = "\0top"
"""The section of the keys that stand before any heading."""
_INTERPOLATED = re.compile(r"%\(\w+\)s|\$\{[\w:]+\}")
_MAY_BE_COMMENT = re.compile(r"(?:^|\s)[#;].*")
_SURELY_ENDED = re.compile(
    r"(?:[-+]?\d[\w.%]*|true|false|yes|no|on|off)\s+[#;].*|[#;](?: .*)?", re.IGNORECASE
)
_GOES_ON = re.compile(  # a requirement with a marker, `a=1 ; b=2`, a colour, or quoted text
    r"""[^#;]+; *\(?(?:python|platform|sys|os|implementation)_\w+ *(?:[<>=!~]+|(?:not )?in) *["'][^#]*"""
    r"|\w+=[^#;\s]*(?: *; *\w+=[^#;\s]*)+|#[\da-fA-F]+\b|\"[^\"]*\""
)
_NOT_INI = "it is not keys and values under headings in square brackets"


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
    fix = "Quote the line with `:excerpt:`." if file.suffix == ".conf" else None
    try:
        parser.read_file(parser.numbered(rows))
    except (configparser.Error, AttributeError):
        raise Unparsed(_NOT_INI, parser.line, fix) from None
    for key, line in parser.keys_at if fix else ():
        if not re.fullmatch(r"[\w.-]+", key) and not looks_like_setting(rows[line - 1]):
            raise Unparsed(_NOT_INI, line, fix)  # many other formats have this suffix
    lines, repeated = _lines(rows, {line: key for key, line in parser.keys_at})

    def lines_of(name: Name) -> tuple[int, int]:
        names = (name, (_TOP, *name), ("DEFAULT", name[-1]), name[:2], (_TOP, name[0]))
        return next((lines[key] for key in names if key in lines), (1, 1))

    def value(name: Name, parsed: str | None) -> Any:
        first, last = lines_of(name)
        return REPEATED if name in repeated else _value(parsed, rows[first - 1 : last])

    data: dict[str, Any] = {
        section: {key: value((section, key), parsed) for key, parsed in keys.items()}
        for section, keys in parser.items()
        if keys
    }
    return DataModule(file, data.pop(_TOP, {}) | data, lines_of, rows)


def _value(parsed: str | None, rows: list[str]) -> Any:
    """``parsed`` lacks all that may be a comment, and ``rows`` are the lines as written."""
    if parsed is None:
        return None
    after_key = re.split("[=:]", rows[0], maxsplit=1)[-1].strip()
    below = [row.strip() for row in rows[1:] if row.strip()[:1] not in ("", "#", ";")]
    # Programs differ on whether ` ;` starts a comment. A pin covers it unless it surely does.
    whole = [_uncommented(row) if _SURELY_ENDED.fullmatch(row) else row for row in (after_key, *below)]
    written, text = "\n".join(whole).strip(), "\n".join(map(_uncommented, whole)).strip()
    interpolated = uncertain(f"it is `{parsed}`, which takes in another value", written)
    first = interpolated.first if _INTERPOLATED.search(parsed) else parsed.strip()
    if any(map(looks_like_setting, below)):
        if whole[0]:
            return replace(running_on(written), first=first)
        pairs = (re.split(r"\s*[=:]\s*", row, maxsplit=1) for row in text.split("\n"))
        return Noted({key: "".join(rest) for key, *rest in pairs}, written, first=first)  # entry points, say
    if _INTERPOLATED.search(parsed):
        return interpolated
    item = with_defaults(text)
    item = item if isinstance(item, Noted) else Noted(SpeltText(text, written))
    return replace(item, written=written, first=first)


def _uncommented(row: str) -> str:
    goes_on = _GOES_ON.match(row)
    start = goes_on.end() if goes_on else 0
    return (row[:start] + _MAY_BE_COMMENT.sub("", row[start:])).strip()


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
