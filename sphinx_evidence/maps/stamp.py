"""Writing ``verification`` blocks into a map's own text, so that the rest of it stays as it was typed."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.positioned import DataPath, Tree
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.read import parse_text

_LINE_END = re.compile(r"\r\n|\r|\n|\Z")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def stamp(document: MapDocument, day: str, blocks: Sequence[Mapping[str, Any]]) -> MapDocument:
    """The valid map with a block for each source, and with ``day`` as its dates of retrieval and update."""
    assert document.tree is not None
    wanted = copy.deepcopy(document.data)
    wanted["updatedAt"] = day
    for source, block in zip(wanted["sources"], blocks, strict=True):
        earlier = source.get("verification") or {}
        source.update(retrievedAt=day, verification={**earlier, **block})
        if "archived" in earlier:
            source["verification"]["archived"] = block.get("archived", False)

    text = document.decoded.text
    writer = _Writer(text, document.tree, is_yaml=document.syntax == "yaml")
    edits = list(writer.update((), document.data, {"updatedAt": day}))
    for index, (old, new) in enumerate(zip(document.data["sources"], wanted["sources"], strict=True)):
        edits += writer.update(
            ("sources", index), old, {key: new[key] for key in ("retrievedAt", "verification")}
        )
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits):
        pieces += text[done : edit.start], edit.text
        done = edit.end
    stamped = parse_text(
        replace(document.decoded, text="".join(pieces) + text[done:]), document.origin, document.syntax
    )
    if stamped.data != wanted:
        raise EvidenceError(
            f"cannot write the results into {document.file} without changing its other values:"
            " write out the YAML anchors and aliases of its dates and sources"
        )
    return stamped


class _Writer:
    def __init__(self, text: str, tree: Tree, *, is_yaml: bool) -> None:
        self._text = text
        self._tree = tree
        self._is_yaml = is_yaml
        first_end = _LINE_END.search(text)
        self._newline = (first_end and first_end[0]) or "\n"
        indented = re.search(r"[\r\n]([ \t]+)[^\s#]", text)
        self._step = indented[1] if indented else "  "

    def update(self, path: DataPath, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[_Edit]:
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
                yield _Edit(members[key][0], members[key][3], self._member(key, value, members[key], is_flow))
            else:
                yield self._replace(*members[key][2:], value)
        if added:
            yield self._append([self._member(k, v, last, is_flow) for k, v in added.items()], last, is_flow)

    def _replace(self, start: int, end: int, value: Any) -> _Edit:
        written = json.dumps(value, ensure_ascii=False)
        old = self._text[start:end]
        if self._is_yaml and re.fullmatch(r'"\d{4}-\d\d-\d\d"', written) and not old.startswith('"'):
            written = f"'{value}'" if old.startswith("'") else value
        return _Edit(start, start + len(old.rstrip()), written if old else f" {written}")

    def _append(self, members: list[str], last: Sequence[int], is_flow: bool) -> _Edit:
        key_start, _, value_start, end = last
        if is_flow:
            return _Edit(end, end, "".join(f",{self._gap(key_start)}{member}" for member in members))
        gap = self._newline + self._indent(key_start)
        if self._text[end - 1] in "\r\n" or self._text[value_start : value_start + 1] in ("|", ">"):
            # A line added after a block scalar could become part of it, or change its last line break.
            return _Edit(key_start, key_start, "".join(member + gap for member in members))
        line_end = _LINE_END.search(self._text, end)
        at = line_end.start() if line_end else end
        return _Edit(at, at, "".join(gap + member for member in members))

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
