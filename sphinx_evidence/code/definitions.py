"""What a name in a file of code or data stands for. Each language in ``languages/`` gives these."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

Name = tuple[str, ...]
"""The steps of a dotted name."""
PIN_VERSION = "v2"
"""Ends a pin. One of version 1 has only its eight digits."""
AT_RUN_TIME = "its value is computed at run time"


class Unknown(Exception):
    """Something cannot be worked out without running the code. The message is a lower-case phrase."""

    def __init__(self, reason: str, fix: str = "") -> None:
        super().__init__(reason)
        self.fix = fix


class Value(NamedTuple):
    data: Any
    """None, a boolean, a number, a string, bytes, a date or a ``timedelta``; or a list or dict of those."""
    is_default: bool = False
    """The environment or a caller may give another."""
    member: str = ""
    """For a member of an enumeration, its name. That is also its ``data`` if it has none written out."""

    @property
    def is_single(self) -> bool:
        return not isinstance(self.data, list | tuple | dict | set | frozenset)


@dataclass(frozen=True, eq=False)
class Definition:
    name: Name
    file: Path
    """Where it is defined, which is not the file that was asked if that only imports it."""
    first: int
    last: int
    """Its lines, with any decorators."""
    kind: Literal["value", "function", "type"]
    value: Callable[[], Value]
    """Raises ``Unknown``."""
    first_pin_words: Callable[[], Iterable[str]]
    """What a pin of version 1 is taken from. Authors store pins, so the words for given code never change."""
    constants: Callable[[], Iterable[Definition]] = tuple
    """The project's constants that it names itself. Raises ``Unknown``."""
    pin_words: Callable[[], Iterable[str]] | None = None
    """What today's pin is taken from, if that is not simply its value. These never change either."""
    deep_words: Callable[[], Iterable[str]] | None = None
    """As those, with its helpers in every file. They stay the same when it, or a helper, changes file."""
    helpers: Callable[[], Iterable[Definition]] = tuple
    """All else that its pin covers. Raises ``Unknown``."""
    is_private_constant: bool = False
    """Nothing outside the project can read it."""

    @property
    def pin(self) -> str:
        """Raises ``Unknown``, as do the other two."""
        return _digest(self.pin_words or (lambda: value_words(self.value().data))) + PIN_VERSION

    @property
    def first_pin(self) -> str:
        return _digest(self.first_pin_words)

    @property
    def deep_pin(self) -> str:
        return _digest(self.deep_words) if self.deep_words else self.pin


def _digest(words: Callable[[], Iterable[str]]) -> str:
    try:
        text = "\0".join(words())
    except RecursionError:
        raise Unknown("it is nested too deeply") from None
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:8]


class Reference(NamedTuple):
    """An import, or a use of something imported."""

    name: Name
    """In full, however it is spelt: after ``from .billing import x``, ``x.y`` is ``shop.billing.x.y``."""
    line: int
    is_import: bool = False


class Module(Protocol):
    """One parsed file. A language's ``read(text, file, files)`` makes it, or raises ``Unparsed``."""

    def find(self, name: Name) -> Definition | None:
        """May raise ``Unknown``, as for a loop of imports."""

    def names(self) -> Iterator[Name]:
        """All that ``find`` knows in this file itself."""

    def references(self) -> Iterator[Reference]:
        """Its imports and their uses. Raises ``Unknown`` for a language whose imports are not resolved."""


@runtime_checkable
class Program(Module, Protocol):
    """A file of code, which may overwrite what another defines."""

    def overwrites(self, last_name: str) -> Iterator[tuple[Definition, int]]:
        """What it assigns under a dotted name with this end, and the line. Setters are left out."""


class Files(Protocol):
    """The rest of the project, for following imports."""

    root: Path

    def imported(self, path: Path, by: Path) -> Module | None:
        """None if the project has no such file. Raises ``Unknown`` if it has one that cannot be read."""

    def text(self, path: Path, by: Path) -> str | None:
        """The text of a file of the project, or None. Raises ``Unknown`` if it cannot be read."""

    def listing(self, folder: Path, by: Path) -> Sequence[str]:
        """The sorted names in a folder of the project."""


def has_no_value() -> Value:
    raise Unknown(
        "it is a declaration, and not a value", "Pin it: `sphinx-evidence cite` prints the address."
    )


def dotted(name: Sequence[str]) -> str:
    """As an address spells it."""
    return ".".join(step if re.fullmatch(r"[\w$/-]+", step) else f'"{step}"' for step in name)


def value_words(data: Any) -> Iterator[str]:
    """A value's part in a pin, alike in every language. The order of keys and of a set does not count."""
    if isinstance(data, dict):
        yield from ("{", *sorted("\1".join((*value_words(k), *value_words(v))) for k, v in data.items()), "}")
    elif isinstance(data, set | frozenset):
        yield from ("{", *sorted("\1".join(value_words(item)) for item in data), "}")
    elif isinstance(data, list | tuple):
        yield from ("[", *(word for item in data for word in value_words(item)), "]")
    elif isinstance(data, timedelta):
        yield f"{data.total_seconds()!r}s"
    elif isinstance(data, date | time):
        yield data.isoformat()
    elif isinstance(data, bytes):
        yield f"bytes {data.hex()}"
    elif isinstance(data, int) and not isinstance(data, bool):
        yield hex(data)  # Python refuses to write a very long number in decimal
    else:
        yield json.dumps(data, default=str)
