"""Changing JSON or YAML in place, so that comments, order, quotes and indentation stay as they were typed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.core.positioned import DataPath, ParseError, Tree
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.tree import Member
from sphinx_evidence.markup.writer.edit import Refused, Splice, spliced

_MAX_DEPTH = 100
_DAY = r"\d{4}-\d\d-\d\d"
_PLAIN = re.compile(r"(?:[A-Za-z]|\.{0,2}/)[\w./#=@-]*(?: [\w./-]+)*|\d{4}-\d\d-\d\d", re.ASCII)
_NOT_TEXT = ("null", "true", "false", "yes", "no", "on", "off", "y", "n")
_FLOW_START = re.compile(r"(?:&\S+\s+)?[{\[]")
_LINE_END = re.compile(r"[\r\n]|\Z")


def parse_data(text: str, *, is_yaml: bool) -> Tree:
    if not is_yaml:
        return parse_json(text, _MAX_DEPTH)
    from sphinx_evidence.core.positioned.from_yaml import parse_yaml

    return parse_yaml(text, _MAX_DEPTH)


def scalar(value: object, quote: str = "") -> str:
    """A value as every YAML reader takes it: in the given quotation marks, or in none if that is safe."""
    if isinstance(value, str) and quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, str) and not quote and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT:
        return value
    return json.dumps(value, ensure_ascii=False)


def block_lines(value: Any, step: str = "  ", spell: Callable[[Any], str] = scalar) -> list[str]:
    """A mapping or a list in YAML's block style."""
    lines: list[str] = []
    if isinstance(value, Mapping):
        for key, item in value.items():
            if item and isinstance(item, Mapping | list):
                lines += (f"{scalar(key)}:", *(step + line for line in block_lines(item, step, spell)))
            else:
                lines.append(f"{scalar(key)}: {spell(item)}")
        return lines
    for item in value:
        first, *rest = (
            block_lines(item, step, spell) if item and isinstance(item, Mapping | list) else [spell(item)]
        )
        lines += (f"- {first}", *(f"  {line}" for line in rest))
    return lines


def end_of_value(text: str, start: int, end: int) -> int:
    """Where a value's own text ends. A block's span runs on over the comments before the next key."""
    rows = text[start:end].rstrip().splitlines(keepends=True)
    is_text = re.search(r"""(?m)(?:^|\s)[|>][+-]?\s*$|\A["']""", text[start:end])
    while len(rows) > 1 and rows[-1].strip()[:1] in ("", "#") and not (is_text and rows[-1][0] == " "):
        rows.pop()
    return start + len("".join(rows).rstrip())


def with_data(text: str, wanted: object, *, is_yaml: bool) -> str:
    """The text, changed to hold ``wanted``. That may change and add values, but not remove any."""
    try:
        tree = parse_data(text, is_yaml=is_yaml)
        result = spliced(text, _Changes(text, tree, is_yaml).of((), tree.data, wanted, in_flow=not is_yaml))
        # YAML's anchors can carry an edit elsewhere.
        if parse_data(result, is_yaml=is_yaml).data == wanted:
            return result
    except ParseError:
        pass
    raise Refused("its other values would change too; write out its YAML anchors and aliases")


class _Changes:
    def __init__(self, text: str, tree: Tree, is_yaml: bool) -> None:
        self._text, self._tree, self._is_yaml = text, tree, is_yaml
        first_break = LINE_BREAK.search(text)
        self._newline = first_break[0] if first_break else "\n"
        indented = re.search(r"[\r\n]([ \t]+)[^\s#]", text)
        self._step = indented[1] if indented else "  "
        self._colon = ":" if not is_yaml and re.match(r'\s*\{"[^"]*":\S', text) else ": "

    def of(self, path: DataPath, old: Any, new: Any, *, in_flow: bool) -> Iterator[Splice]:
        """The splices that turn the value at ``path`` from ``old`` into ``new``."""
        if old == new:
            return
        member, _found = self._tree.find(path)
        members = self._tree.members(member[2])
        if not members or type(old) is not type(new):
            yield from self._replace(member, new, in_flow=in_flow)
            return
        in_flow = in_flow or bool(_FLOW_START.match(self._text, member[2]))
        added: Any
        if isinstance(new, dict):
            kept: Sequence[str | int] = [key for key in new if key in members]
            added = {
                key: item for key, item in new.items() if key not in members and old.get(key, ()) != item
            }
        else:
            kept, added = range(min(len(old), len(new))), new[len(old) :]
        for key in kept:
            yield from self.of((*path, key), old[key], new[key], in_flow=in_flow)
        if added:
            last = max(members.values())
            yield self._add_in_flow(added, last) if in_flow else self._add_in_block(added, member, last)

    def _replace(self, member: Member, new: Any, *, in_flow: bool) -> Iterator[Splice]:
        key_start, key_end, start, end = member
        end = end_of_value(self._text, start, end)
        if new and isinstance(new, dict | list) and in_flow:
            yield Splice(start, end, self._flow(new, self._gap(key_start)))
        elif new and isinstance(new, dict | list):
            colon = self._text.index(":", key_end) + 1
            margin = self._newline + self._indent(key_start) + self._step
            yield Splice(colon, max(end, colon), "")
            at = self._line_end(max(end, colon))  # a comment stays on the key's line
            yield Splice(
                at, at, "".join(margin + line for line in block_lines(new, self._step, self._scalar))
            )
        else:
            first = self._text[start : start + 1]
            quote = first if first in ("'", '"') else ""
            written = scalar(new, quote if self._is_yaml else '"')
            yield Splice(start, end, written if start < end else f" {written}")

    def _add_in_flow(self, added: Any, last: Member) -> Splice:
        gap = self._gap(last[0])
        if isinstance(added, list):
            written = [self._flow(item, gap) for item in added]
        else:
            written = [json.dumps(key) + self._colon + self._flow(item, gap) for key, item in added.items()]
        gap = gap or " " * self._is_yaml
        return Splice(last[3], last[3], "".join(f",{gap}{each}" for each in written))

    def _add_in_block(self, added: Any, holder: Member, last: Member) -> Splice:
        key_start, _key_end, start, end = last
        lines = block_lines(added, self._step, self._scalar)
        if isinstance(added, list):
            dash = re.compile(r"(?<![^\r\n])( *)-(?!\S)").search(self._text, holder[1])
            margin = self._newline + (dash[1] if dash else "")
        else:
            margin = self._newline + self._indent(key_start)
            if self._text[start : start + 1] in ("|", ">"):
                # A line added after a block scalar could become part of it, or change its last line break.
                return Splice(key_start, key_start, "".join(line + margin for line in lines))
        at = self._line_end(end_of_value(self._text, start, end))
        return Splice(at, at, "".join(margin + line for line in lines))

    def _scalar(self, value: Any) -> str:
        """Some readers take a plain day for a date, so a day is quoted if the file's others are."""
        is_day = isinstance(value, str) and re.fullmatch(_DAY, value)
        quoted = re.search(rf"""(["']){_DAY}\1""", self._text) if is_day else None
        return scalar(value, quoted[1] if quoted else "")

    def _flow(self, value: Any, gap: str) -> str:
        """A value in brackets: on lines of its own if ``gap``, the space before its neighbour, has one."""
        if self._is_yaml and not isinstance(value, dict | list):
            return self._scalar(value)
        colon = self._colon
        if self._newline in gap:
            written = json.dumps(value, ensure_ascii=False, indent=self._step, separators=(",", colon))
            return written.replace("\n", gap)
        return json.dumps(value, ensure_ascii=False, separators=(f",{gap}", colon))

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.search(self._text, offset)
        assert found
        return found.start()

    def _gap(self, start: int) -> str:
        """What stands between the comma and a member: a new line, a space or nothing."""
        before = self._line_before(start)
        if not before.strip():
            return self._newline + before
        return " " if before.endswith(" ") else ""

    def _indent(self, start: int) -> str:
        return " " * len(self._line_before(start))

    def _line_before(self, offset: int) -> str:
        nearby = self._text[max(offset - 1000, 0) : offset]  # a minified file is one long line
        return nearby[max(nearby.rfind("\n"), nearby.rfind("\r")) + 1 :]
