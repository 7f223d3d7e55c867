"""What the data formats share: a tree of keys and items, each with its lines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from sphinx_evidence.code.arithmetic import MAX_LENGTH, check_size
from sphinx_evidence.code.definitions import Definition, Name, Reference, Unknown, Value, value_words


@dataclass(frozen=True)
class Uncertain:
    """Stands in a tree for a value that cannot be given."""

    reason: str


REPEATED = Uncertain("the key is given twice")


@dataclass(eq=False)
class DataModule:
    file: Path
    data: Any
    lines_of: Callable[[Name], tuple[int, int]]

    def find(self, name: Name) -> Definition | None:
        found = self.data
        for step in name:
            if isinstance(found, Uncertain):
                raise Unknown(found.reason)
            members = _members(found)
            if step not in members:
                return None
            found = members[step]

        def value() -> Value:
            check_size(found)
            if isinstance(found, Uncertain):
                raise Unknown(found.reason)
            return Value(found)

        def words() -> Iterator[str]:
            return value_words(value().data)

        return Definition(name, self.file, *self.lines_of(name), "value", value, words)

    def names(self) -> Iterator[Name]:
        return islice(_names(self.data), MAX_LENGTH)

    def references(self) -> Iterator[Reference]:
        return iter(())


def _members(data: Any) -> dict[str, Any]:
    if isinstance(data, list):
        return {str(index): item for index, item in enumerate(data)}
    return data if isinstance(data, dict) else {}


def _names(data: Any) -> Iterator[Name]:
    """Level by level, since a YAML tree can hold itself."""
    level: list[tuple[Name, Any]] = [((), data)]
    while level and len(level[0][0]) < 50:
        below = (((*name, step), item) for name, value in level for step, item in _members(value).items())
        level = list(islice(below, MAX_LENGTH))
        yield from (name for name, _item in level)
