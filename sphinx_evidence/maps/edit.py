"""Editing a map's own text, so that the rest of it stays as it was typed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.read import parse_text

_LINE_END = re.compile(r"\r\n|\r|\n|\Z")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(document: MapDocument, edits: Iterable[Edit]) -> MapDocument:
    """The caller must see that its data is as wanted: YAML's anchors can carry an edit elsewhere."""
    text, pieces, done = document.decoded.text, list[str](), 0
    for edit in sorted(edits):
        pieces += text[done : edit.start], edit.text
        done = edit.end
    decoded = replace(document.decoded, text="".join(pieces) + text[done:])
    return parse_text(decoded, document.origin, document.syntax)


class Writer:
    def __init__(self, document: MapDocument) -> None:
        assert document.tree
        text = self._text = document.decoded.text
        self._tree = document.tree
        self._is_yaml = document.syntax == "yaml"
        first_end = _LINE_END.search(text)
        self._newline = (first_end and first_end[0]) or "\n"
        indented = re.search(r"[\r\n]([ \t]+)[^\s#]", text)
        self._step = indented[1] if indented else "  "

    def update(self, path: DataPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Edit]:
        """Give the object at ``path`` the members of ``new``."""
        (_, _, start, _), _ = self._tree.find(path)
        members = self._tree.members(start)
        if not members:  # an alias: `stamp` finds that nothing was written, and says so
            return
        is_flow = bool(re.match(r"(?:&\S+\s+)?\{", self._text[start : start + 200]))
        last = max(members.values())
        added = {}
        for key, value in new.items():
            if key in old and old[key] == value:
                continue
            if key not in members:
                added[key] = value
            elif isinstance(value, dict) and self._tree.members(members[key][2]):
                yield from self.update((*path, key), old[key], value)
            elif isinstance(value, dict):
                yield Edit(members[key][0], members[key][3], self._member(key, value, members[key], is_flow))
            else:
                yield self._replace(*members[key][2:], value)
        if added:
            yield self._append([self._member(k, v, last, is_flow) for k, v in added.items()], last, is_flow)

    def add_item(self, key: str, item: Mapping[str, str]) -> Edit:
        """Put an object at the end of one of the map's lists."""
        (key_start, key_end, start, end), _ = self._tree.find((key,))
        items = list(self._tree.members(start).values())
        if self._is_yaml and not (items and self._text[start] == "["):
            import yaml

            dash = re.match(r" *(?=-)", self._line_before(items[0][2])) if items else None
            gap = self._newline + (dash[0] if dash else self._indent(key_start))
            lines = yaml.safe_dump([dict(item)], sort_keys=False, allow_unicode=True, width=110).splitlines()
            block = "".join(gap + line for line in lines)
            if not items:
                return Edit(key_end, end, f":{block}")
            line_end = _LINE_END.search(self._text, len(self._text[: items[-1][3]].rstrip()))
            assert line_end
            return Edit(line_end.start(), line_end.start(), block)
        outer = self._gap(key_start)
        gap = self._gap(items[-1][2]) if items else outer + self._step * (self._newline in outer)
        indent = self._step if self._newline in gap else None
        written = gap + json.dumps(item, ensure_ascii=False, indent=indent).replace("\n", gap)
        return (
            Edit(items[-1][3], items[-1][3], f",{written}")
            if items
            else Edit(start, end, f"[{written}{outer}]")
        )

    def _replace(self, start: int, end: int, value: Any) -> Edit:
        written = json.dumps(value, ensure_ascii=False)
        old = self._text[start:end]
        if self._is_yaml and re.fullmatch(r'"\d{4}-\d\d-\d\d"', written) and not old.startswith('"'):
            written = f"'{value}'" if old.startswith("'") else value
        return Edit(start, start + len(old.rstrip()), written if old else f" {written}")

    def _append(self, members: list[str], last: Sequence[int], is_flow: bool) -> Edit:
        key_start, _, value_start, end = last
        if is_flow:
            return Edit(end, end, "".join(f",{self._gap(key_start)}{member}" for member in members))
        gap = self._newline + self._indent(key_start)
        if self._text[end - 1] in "\r\n" or self._text[value_start : value_start + 1] in ("|", ">"):
            # A line added after a block scalar could become part of it, or change its last line break.
            return Edit(key_start, key_start, "".join(member + gap for member in members))
        line_end = _LINE_END.search(self._text, end)
        at = line_end.start() if line_end else end
        return Edit(at, at, "".join(gap + member for member in members))

    def _member(self, key: str, value: Any, like: Sequence[int], is_flow: bool) -> str:
        """A key and its value, spaced like the member ``like`` of the same object."""
        if not is_flow and isinstance(value, dict):
            inner = self._newline + self._indent(like[0]) + self._step
            return f"{key}:" + "".join(
                f"{inner}{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in value.items()
            )
        if not is_flow:
            return f"{key}: {json.dumps(value, ensure_ascii=False)}"
        colon = ":" if self._text[like[1] : like[2]] == ":" else ": "
        gap = self._gap(like[0])
        if self._newline in gap:
            written = json.dumps(value, ensure_ascii=False, indent=self._step, separators=(",", colon))
        else:
            written = json.dumps(value, ensure_ascii=False, separators=(f",{gap}", colon))
        return f'"{key}"{colon}' + written.replace("\n", gap)

    def _gap(self, key_start: int) -> str:
        """What stands between the comma and a key: a new line, a space or nothing."""
        before = self._line_before(key_start)
        return self._newline + before if not before.strip() else " " * before.endswith(" ")

    def _indent(self, key_start: int) -> str:
        return " " * len(self._line_before(key_start))

    def _line_before(self, offset: int) -> str:
        nearby = self._text[max(offset - 1000, 0) : offset]
        return nearby[max(nearby.rfind("\n"), nearby.rfind("\r")) + 1 :]
