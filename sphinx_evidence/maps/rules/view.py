"""What the rules look at: a map that may be wrong in any way, indexed once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.maps.fields import KNOWN_FIELDS, day
from sphinx_evidence.maps.hints import Speller, kind_of, one_of, shown, state_of

Item = dict[str, Any]


class Problem(NamedTuple):
    rule: str
    path: DataPath
    message: str
    fix: str | None = None
    offset: int | None = None
    """Where in the text to point, when that is not the value at ``path``."""


class MapView:
    def __init__(self, data: Item) -> None:
        self.data = data
        self.updated = day(data.get("updatedAt"))
        # Objects only, each with its index: one rule reports the rest, so that no other has to.
        self.nodes, self.edges, self.sources = map(self._objects, ("nodes", "edges", "sources"))
        self.node_index, self.source_index = _first_uses(self.nodes), _first_uses(self.sources)
        self.field_spellers = {kind: Speller(known) for kind, known in KNOWN_FIELDS.items()}

    def array(self, name: str) -> list[Any]:
        value = self.data.get(name)
        return value if isinstance(value, list) else []

    def _objects(self, name: str) -> list[tuple[int, Item]]:
        return [(index, item) for index, item in enumerate(self.array(name)) if isinstance(item, dict)]

    def has_node(self, name: object) -> bool:
        return isinstance(name, str) and name in self.node_index

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        """The start and end of each edge that joins two different nodes."""
        ends = ((edge.get("from"), edge.get("to")) for _, edge in self.edges)
        known = self.node_index
        return [
            (start, end)
            for start, end in ends
            if isinstance(start, str) and isinstance(end, str) and start != end
            if start in known and end in known
        ]

    def misspelling(self, path: DataPath, item: Item) -> str | None:
        """The fix for the absent field at ``path``, if ``item`` has it under a similar name."""
        if path[-1] in item:
            return None
        kind = next((step for step in reversed(path[:-1]) if isinstance(step, str)), "map")
        for key in item:
            if key not in KNOWN_FIELDS[kind] and self.field_spellers[kind].nearest(key) == path[-1]:
                return f"did you mean `{path[-1]}` where it says {shown(key)}?"
        return None

    def not_text(self, rule: str, path: DataPath, item: Item) -> Problem:
        """The problem with a field that should be a non-empty string."""
        key = str(path[-1])
        value = item.get(key)
        if key not in item:
            return Problem(rule, path, f"`{key}` is missing", self.misspelling(path, item))
        if value is None or value == "":
            return Problem(rule, path, f"`{key}` is empty")
        fix = None if isinstance(value, list | dict) else "Put the value in double quotes."
        return Problem(rule, path, f"`{key}` must be a string, not {kind_of(value)}", fix)

    def not_one_of(self, rule: str, path: DataPath, item: Item, choices: Sequence[str]) -> Problem:
        """The problem with a field that should be one of a few words."""
        key = str(path[-1])
        fix = self.misspelling(path, item) or Speller(choices).fix(item.get(key))
        return Problem(rule, path, f"`{key}` {state_of(item, key)}, and must be {one_of(choices)}", fix)


MapRule = Callable[[MapView], Iterator[Problem]]


def is_text(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _first_uses(items: list[tuple[int, Item]]) -> dict[str, int]:
    """The index at which each id is first given."""
    first: dict[str, int] = {}
    for index, item in items:
        if is_text(item.get("id")):
            first.setdefault(item["id"], index)
    return first
