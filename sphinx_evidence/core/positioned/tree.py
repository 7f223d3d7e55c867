"""Parsed data with the position of each value, whichever syntax it came from."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from sphinx_evidence.core.files import LINE_BREAK

DataPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value: ``("nodes", 2, "label")``."""

Member = tuple[int, int, int, int]
"""Where a key starts and ends, then its value. An array item's key is the empty span at its start."""

_PLAIN_KEY = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_CONFLICT = re.compile(r"(?<![^\r\n])(?:<{7}|={7}|>{7})(?![^ \r\n])")


class Span(NamedTuple):
    """``text[start:end]``."""

    start: int
    end: int


class Repeat(NamedTuple):
    """A key that one object has twice, and the offset of each."""

    path: DataPath
    earlier: int
    later: int


class ParseError(ValueError):
    """The text is not data. The message names the cause."""

    def __init__(self, message: str, offset: int, fix: str | None = None) -> None:
        super().__init__(message)
        self.offset = offset
        self.fix = fix


class TooLarge(ParseError):
    """The text may be well formed, but it is past a limit."""


@dataclass(frozen=True, slots=True)
class Tree:
    data: Any
    root: Span
    members: Callable[[int], Mapping[str | int, Member]]
    """The members of the container that starts at an offset; none for any other value."""
    repeats: Sequence[Repeat] = ()
    cut_short: Sequence[tuple[DataPath, int]] = ()
    """Unquoted YAML text that a comment follows on the same line, and the offset of the ``#``."""

    def find(self, path: DataPath) -> tuple[Member, bool]:
        """The member at ``path`` and True, or its nearest written ancestor and False."""
        member = (self.root.start, self.root.start, *self.root)
        for step in path:
            child = self.members(member[2]).get(step)
            if child is None:
                return member, False
            member = child
        return member, True


class Lines:
    """Turns offsets into lines and columns, both counted from 1."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


def path_text(path: DataPath) -> str:
    """``path`` as a JSON path, such as ``$.nodes[2].label``."""
    text = "$"
    for step in path:
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += f".{step}" if _PLAIN_KEY.fullmatch(step) else f"[{json.dumps(step)}]"
    return text


def number(text: str) -> int | float:
    """The value of a JSON number. Python refuses very long integers, so those become floats."""
    return int(text) if len(text) < 300 and text.lstrip("-").isdigit() else float(text)


def levels(data: Any) -> Iterator[tuple[list[dict[str, Any]], set[type]]]:
    """For ``data``, then its members, then theirs: the objects among them, and the types of them all.

    A level at a time, so that the strings, which are nearly all of a large file, are passed over in C.
    """
    values = [data]
    while values:
        types = set(map(type, values))
        objects = [value for value in values if type(value) is dict] if dict in types else []
        arrays = [value for value in values if type(value) is list] if list in types else []
        yield objects, types
        values = list(chain.from_iterable(chain(map(dict.values, objects), arrays)))


def too_deep(max_depth: int, offset: int) -> TooLarge:
    message = f"values are nested more than {max_depth} deep, which is the limit"
    return TooLarge(message, offset, "Flatten the nested value, or keep it in another file.")


def empty() -> ParseError:
    return ParseError("the file is empty", 0, "Write the data, or restore the file.")


def leftovers(text: str) -> ParseError | None:
    """The error for what pasting or merging left behind, which explains any other syntax error."""
    if text.lstrip().startswith("```"):
        fix = "Delete the lines of backticks."
        return ParseError("the data is wrapped in a Markdown code fence", text.index("`"), fix)
    marker = _CONFLICT.search(text)
    if not marker:
        return None
    fix = "Finish the merge: keep one version, and delete the marker lines."
    return ParseError(f"a merge conflict marker (`{marker[0]}`) is left in the file", marker.start(), fix)
