"""What the data formats share: a tree of keys and items, each with its lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from sphinx_evidence.code.arithmetic import MAX_LENGTH, check_size
from sphinx_evidence.code.definitions import Definition, Name, Reference, Unknown, Value, value_words
from sphinx_evidence.code.dependencies import (
    holds_requirements,
    names_a_version,
    package_key,
    requirements_in,
)
from sphinx_evidence.code.spelling import SpeltNumber, SpeltText

_SAME: Any = object()
_SETTING = re.compile(r"\s*(?:export )?\w[\w .-]*?\s*(?:=(?!=)|:(?![:/]))")
_VARIABLE = re.compile(r"\$\{(?P<name>[\w.-]+)(?:(?::-|-|:(?![?+]))(?P<default>[^{}$]*)\})?")


@dataclass(frozen=True)
class Noted:
    """Stands in a tree for a value of which there is more to say."""

    data: Any = None
    written: Any = _SAME
    """All that its pin covers, if that is more than the value. Its keys or items have names too."""
    doubt: str = ""
    """Why the value cannot be given."""
    is_default: bool = False
    first: Any = _SAME
    """What pins of version 1 took it for, if that was something else."""

    @property
    def pinned(self) -> Any:
        if self.written is _SAME and self.doubt:
            raise Unknown(self.doubt)
        return self.data if self.written is _SAME else self.written


def uncertain(doubt: str, written: Any = _SAME) -> Noted:
    """A value that cannot be given. Pins of version 1 had only the doubt, so its words are stored."""
    return Noted(written=written, doubt=doubt, first=f"Uncertain(reason={doubt!r})")


REPEATED = uncertain("the key is given twice")


def looks_like_setting(row: str) -> bool:
    return bool(_SETTING.match(row))


def running_on(text: str) -> Noted:
    """For a value that has swallowed the next setting, which may be a secret."""
    return uncertain("it runs on into a line that looks like another setting", text)


def with_defaults(text: str) -> Any:
    """The text with `${PORT:-8080}`, or Spring's `${PORT:8080}`, as its default."""
    variables = list(_VARIABLE.finditer(text))
    is_script = re.search(r"\s|\$\$", _VARIABLE.sub("", text))
    if not variables or is_script or any(found["default"] is None for found in variables):
        return text
    return Noted(SpeltText(_VARIABLE.sub(r"\g<default>", text), text), text, is_default=True)


@dataclass(eq=False)
class DataModule:
    file: Path
    data: Any
    lines_of: Callable[[Name], tuple[int, int]]
    """Is given keys and indexes only."""
    rows: list[str] = field(default_factory=list)
    """The file's lines, where it may list requirements."""

    def find(self, name: Name) -> Definition | None:
        path: Name = ()
        whole: Name = ()
        item, rest = self.data, name
        while rest:
            found = self._member(item, path, rest)
            if found is None:
                return None
            size, steps, item = found
            path, whole, rest = (*path, *steps), (*whole, ".".join(rest[:size])), rest[size:]
        first, last = self.lines_of(path)
        if self.rows and isinstance(item, Noted) and holds_requirements(self.file, path[:-1]):
            # A requirement has no key, and is found by its text.
            text = str(item.written).split("\n")[0]
            rows = enumerate(self.rows[first - 1 : last], first)
            own = [line for line, row in rows if re.search(rf"(?<![\w.-]){re.escape(text)}(?![\w.-])", row)]
            first, last = (own[0], own[0]) if own else (first, last)
        return _definition(whole, self.file, first, last, item)

    def _member(self, holder: Any, path: Name, rest: Name) -> tuple[int, Name, Any] | None:
        """How many steps of a name lead to the next item, the keys and indexes for them, and the item."""
        members = _members(holder)
        for size in range(1, len(rest) + 1):  # the quotation marks around a key with dots may be left out
            key = ".".join(rest[:size])
            if key in members:
                return size, (key,), members[key]
            aliases = self.aliases(holder, path)
            if known := aliases.get(key) or aliases.get(package_key(key)):
                return size, *known
        if isinstance(holder, Noted) and holder.doubt:
            raise Unknown(holder.doubt)
        return None

    def aliases(self, holder: Any, path: Name) -> dict[str, tuple[Name, Any]]:
        """The names of items with no key: a requirement's package, or the `name` of a table in a list."""
        found: dict[str, tuple[Name, Any]] = {}
        if holds_requirements(self.file, path):
            for package, (version, written) in requirements_in(_content(holder)).items():
                found[package] = (package,), Noted(version, written)
        for steps, label, item in self.labelled(holder):
            twice = uncertain(f"several items are named `{label}`, so it needs an index")
            found[label] = steps, twice if label in found else item
        return found

    def labelled(self, holder: Any) -> Iterator[tuple[Name, str, Any]]:
        """The index, the name and the item, for each item of a list that has a name."""
        for key, item in _members(holder).items():
            label = item.get("name") if key.isdecimal() and isinstance(item, dict) else None
            if isinstance(label, str) and not label.isdecimal():
                yield (key,), label, item

    def names(self) -> Iterator[Name]:
        """Level by level, since a YAML tree can hold itself. An item is called by its name if it has one."""
        level: list[tuple[Name, Name, Any]] = [((), (), self.data)]
        count = 0
        while level and count < MAX_LENGTH and len(level[0][0]) < 50:
            below = (each for name, path, holder in level for each in self._named(name, path, holder))
            level = list(islice(below, MAX_LENGTH - count))
            count += len(level)
            yield from (name for name, _path, _item in level)

    def _named(self, name: Name, path: Name, holder: Any) -> Iterator[tuple[Name, Name, Any]]:
        aliases = {
            label: found for label, found in self.aliases(holder, path).items() if found[1] is not holder
        }
        taken = {steps for steps, item in aliases.values() if not (isinstance(item, Noted) and item.doubt)}
        for label, (steps, item) in aliases.items():
            if steps in taken:
                yield (*name, label), (*path, *steps), item
        for key, item in _members(holder).items():
            is_requirement = bool(aliases) and isinstance(item, str) and key.isdecimal()
            if (key,) not in taken and not is_requirement:
                yield (*name, key), (*path, key), item

    def references(self) -> Iterator[Reference]:
        return iter(())


class Table:
    """Builds the tree for a format whose parser gives one setting at a time."""

    def __init__(self) -> None:
        self.data: dict[str, Any] = {}
        self.lines: dict[Name, tuple[int, int]] = {}

    def add(self, name: Name, item: Any, first: int, last: int) -> None:
        holder = self.data
        for step in name[:-1]:
            holder = holder.setdefault(step, {})
            if not isinstance(holder, dict):
                return  # the name of a value is used again for a table
        holder[name[-1]] = REPEATED if name[-1] in holder else item
        for size in range(1, len(name) + 1):
            start, end = self.lines.get(name[:size], (first, last))
            self.lines[name[:size]] = min(start, first), max(end, last)

    def lines_of(self, name: Name) -> tuple[int, int]:
        """What stands inside a value has the lines of the whole."""
        holders = (name[:size] for size in range(len(name), 0, -1))
        return next((self.lines[holder] for holder in holders if holder in self.lines), (1, 1))

    def module(self, file: Path) -> DataModule:
        return DataModule(file, self.data, self.lines_of)


def _content(item: Any) -> Any:
    """What has the item's keys, items or requirements."""
    while isinstance(item, Noted):
        item = item.data if item.written is _SAME else item.written
    return item


def _members(item: Any) -> dict[str, Any]:
    data = item.data if isinstance(item, Noted) and isinstance(item.data, dict) else _content(item)
    if isinstance(data, list):
        return {str(index): each for index, each in enumerate(data)}
    return data if isinstance(data, dict) else {}


def _definition(name: Name, file: Path, first: int, last: int, item: Any) -> Definition:
    def given(leaf: Any) -> Any:
        if isinstance(leaf, Noted):
            return ... if leaf.doubt else leaf.data
        # `python: 3.10` is the number 3.1 to YAML, and not to whoever wrote it.
        return leaf.spelling if isinstance(leaf, SpeltNumber) and names_a_version(name) else leaf

    def value() -> Value:
        if isinstance(item, Noted) and item.doubt:
            raise Unknown(item.doubt)
        return Value(_plain(item, given), isinstance(item, Noted) and item.is_default)

    def pinned(leaf: Any) -> Any:
        return leaf.pinned if isinstance(leaf, Noted) else given(leaf)

    def first_pinned(leaf: Any) -> Any:
        return leaf.first if isinstance(leaf, Noted) and leaf.first is not _SAME else pinned(leaf)

    return Definition(
        name,
        file,
        first,
        last,
        "value",
        value,
        first_pin_words=lambda: value_words(_plain(item, first_pinned)),
        pin_words=lambda: value_words(_plain(item, pinned)),
    )


def _plain(tree: Any, reading: Callable[[Any], Any]) -> Any:
    """The tree with one reading of each leaf. What aliases share is still shared, so it stays small."""
    done: dict[int, Any] = {}

    def plain(item: Any) -> Any:
        if id(item) not in done:
            if isinstance(item, dict):
                done[id(item)] = {key: plain(each) for key, each in item.items()}
            elif isinstance(item, list):
                done[id(item)] = [plain(each) for each in item]
            else:
                read = reading(item)
                done[id(item)] = read if read is item else plain(read)
        return done[id(item)]

    try:
        data = plain(tree)
    except RecursionError:
        raise Unknown("it is nested too deeply") from None
    check_size(data)
    return data
