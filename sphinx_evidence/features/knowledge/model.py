"""A component as read from its file. Plain tuples, so that the search cache can hold them as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from sphinx_evidence.features.knowledge.taxonomy import TYPES, Type

STUB = "stub"
"""The tag of a component that only marks a gap."""
BLANK = "[TBD"
"""Opens a marked blank, such as ``[TBD: target]``."""


class CitedSource(NamedTuple):
    url: str
    """A web address, or a path from the component's folder."""
    title: str = ""
    accessed: str = ""
    locator: str = ""
    excerpt: str = ""
    published: str = ""
    publisher: str = ""
    line: int = 1
    locator_at: Sequence[int] = ()
    url_at: Sequence[int] = ()
    """The line and column of the locator's value, and of the address."""

    def fields(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value and isinstance(value, str)}


class Link(NamedTuple):
    """One code on a Related or Evidence line."""

    label: str
    code: str
    note: str
    line: int


class Problem(NamedTuple):
    rule: str
    line: int
    message: str
    fix: str | None = None


class Component(NamedTuple):
    file: str
    """From the base's folder."""
    code: str
    """Empty only for a broken file whose code cannot be told."""
    title: str
    status: str = "active"
    created: str = ""
    updated: str = ""
    confidence: str = ""
    summary: str = ""
    """As plain text."""
    broken: bool = False
    tags: Sequence[str] = ()
    sources: Sequence[CitedSource] = ()
    links: Sequence[Link] = ()
    problems: Sequence[Problem] = ()

    @classmethod
    def from_json(cls, row: list[Any]) -> Component:
        *plain, sources, links, problems = row
        nested = (
            [CitedSource(*s) for s in sources],
            [Link(*k) for k in links],
            [Problem(*p) for p in problems],
        )
        return cls._make([*plain, *nested])

    @property
    def type(self) -> Type:
        return TYPES[self.code[:2]]

    @property
    def is_stub(self) -> bool:
        return STUB in self.tags

    @property
    def is_live(self) -> bool:
        return not (self.broken or self.is_stub or self.status == "deprecated")

    def folder(self, base: Path) -> Path:
        return (base / self.file).parent

    def brief(self) -> dict[str, Any]:
        """What every command's JSON says of it."""
        return {
            "code": self.code,
            "type": self.type.name,
            "title": self.title,
            "status": self.status,
            "file": self.file,
            "sourced": bool(self.sources),
        }


class LanguageModel(Protocol):
    """What ``--ask-model`` talks to. Another feature offers it."""

    model: str

    def ask(self, instruction: str, material: str) -> object: ...
