"""Writing a component's text, and editing it in place so that everything else stays byte for byte."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sphinx_evidence.core.positioned import Tree
from sphinx_evidence.core.positioned.from_yaml import parse_yaml
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.read import MAX_DEPTH
from sphinx_evidence.features.knowledge.text import (
    Reference,
    Row,
    body_rows,
    clean,
    escaped,
    front_matter,
    newline_of,
    references,
)

SECTIONS = ("Summary", "Details", "Related", "Evidence", "Notes")
_BARE = re.compile(r"[A-Za-z][\w./-]*(?: [\w./-]+)*|\d{4}-\d\d-\d\d", re.ASCII)
_NOT_TEXT = ("null", "true", "false", "yes", "no", "on", "off", "y", "n")
Item = str | Mapping[str, str]
Edit = tuple[int, int, str]


def scalar(value: str) -> str:
    """Text to any YAML reader, whichever version of YAML it follows."""
    value = clean(value)
    return (
        value
        if _BARE.fullmatch(value) and value.lower() not in _NOT_TEXT
        else json.dumps(value, ensure_ascii=False)
    )


def _block(item: Item, indent: str) -> list[str]:
    pairs = (
        [scalar(item)]
        if isinstance(item, str)
        else [f"{key}: {scalar(value)}" for key, value in item.items()]
    )
    return [f"{indent}{'  ' if at else '- '}{pair}" for at, pair in enumerate(pairs)]


def _flow(item: Item) -> str:
    return (
        scalar(item)
        if isinstance(item, str)
        else f"{{{', '.join(f'{k}: {scalar(v)}' for k, v in item.items())}}}"
    )


def new_text(component: Component, summary: str, details: str, *, every_section: bool) -> str:
    """``summary`` and ``details`` are Markdown."""
    fields = {"code": component.code, "type": component.type.name, "title": component.title}
    fields |= {key: getattr(component, key) for key in ("status", "created", "updated", "confidence")}
    lines = ["---", *(f"{key}: {scalar(value)}" for key, value in fields.items() if value)]
    lines.append(f"tags: [{', '.join(map(scalar, component.tags))}]")
    lines.append("sources:" if component.sources else "sources: []")
    lines += (line for source in component.sources for line in _block(source.fields(), "  "))
    lines += ("---", "", f"# {escaped(component.title)}")
    for name, content in zip(SECTIONS, (summary, details, "", "", ""), strict=True):
        content = re.sub(r"(?m)^#{1,2}(?=\s)", "###", "\n".join(content.strip().splitlines()))
        if body_rows(f"\n{content}")[-1].fence:  # an open fence would swallow the sections after it
            content = "\n".join(map(escaped, content.splitlines()))
        if content or every_section or name == "Summary":
            lines += ("", f"## {name}", *(("", content) if content else ()))
    return "\n".join(lines).encode("utf-8", "replace").decode() + "\n"


def applied(text: str, edits: Iterable[Edit]) -> str:
    parts, done = list[str](), 0
    for start, end, new in sorted(edits):
        parts += (text[done:start], new)
        done = end
    return "".join([*parts, text[done:]])


class FrontMatter:
    """Of a component that could be read."""

    def __init__(self, text: str) -> None:
        head = front_matter(text)
        assert head
        self.text, self.yaml, self.start, self.newline = text, head[1], head.start(1), newline_of(text)
        self.tree: Tree = parse_yaml(self.yaml, MAX_DEPTH)
        self.data: dict[str, Any] = self.tree.data

    def key(self, name: str) -> str | None:
        return name if name in self.data else next((key for key in self.data if key.lower() == name), None)

    def written(self, key: str) -> str:
        """A field's own lines."""
        start, _key_end, _value, end = self.tree.find((key,))[0]
        return self.yaml[start : self._end_of(start, end)]

    def _end_of(self, start: int, end: int) -> int:
        """A block's span runs on to the next key, over the comments before it."""
        rows = self.yaml[start:end].rstrip().splitlines(keepends=True)
        while len(rows) > 1 and rows[-1].strip()[:1] in ("", "#") and rows[-1][:1] != " ":
            rows.pop()
        return start + len("".join(rows).rstrip())

    def _with(self, start: int, end: int, new: str) -> str:
        return applied(self.text, [(self.start + start, self.start + end, new)])

    def _with_lines(self, at: int, lines: Sequence[str]) -> str:
        """After the line that holds the offset ``at``."""
        end = at + len(re.split(r"[\r\n]", self.yaml[at:], maxsplit=1)[0])
        return self._with(end, end, "".join(self.newline + line for line in lines))

    def appended(self, lines: Sequence[str]) -> str:
        first = self.tree.root.start
        indent = " " * (first - max(self.yaml.rfind("\n", 0, first), self.yaml.rfind("\r", 0, first)) - 1)
        return self._with_lines(len(self.yaml.rstrip()), [indent + line for line in lines])

    def with_field(self, name: str, value: str) -> str:
        if (key := self.key(name)) is None:
            return self.appended([f"{name}: {scalar(value)}"])
        start, end = self.tree.find((key,))[0][2:]
        mark = self.yaml[start : start + 1] if self.yaml[start : start + 1] in ("'", '"') else ""
        return self._with(
            start, self._end_of(start, end), f"{mark}{value}{mark}" if start < end else f" {value}"
        )

    def with_addresses(self, new: Mapping[str, str]) -> str:
        """Replace the sources' addresses that are keys of ``new``."""
        key = self.key("sources") or ""
        value, edits = self.data.get(key), []
        listed = (
            [((key, at), item) for at, item in enumerate(value)]
            if isinstance(value, list)
            else [((key,), value)]
        )
        for path, item in listed:
            name = (
                next((name for name in item if name.lower() == "url"), None)
                if isinstance(item, dict)
                else None
            )
            url = item[name] if isinstance(item, dict) and name else item
            if isinstance(url, str) and new.get(url, url) != url:
                start, end = self.tree.find((*path, name) if name else path)[0][2:]
                edits.append((self.start + start, self.start + end, scalar(new[url])))
        return applied(self.text, edits)

    def with_items(self, name: str, items: Sequence[Item]) -> str:
        """Add to a list, in the style in which it is written."""
        key, block = self.key(name), [line for item in items for line in _block(item, "  ")]
        if key is None:
            return self.appended([f"{name}:", *block])
        _key, key_end, start, end = self.tree.find((key,))[0]
        value = self.data[key]
        if value in (None, "", []):
            emptied = FrontMatter(self._with(key_end, max(end, self.yaml.index(":", key_end) + 1), ":"))
            return emptied._with_lines(key_end, block)
        if not isinstance(value, list):
            old = [part.strip() for part in str(value).split(",")] if name == "tags" else [value]
            return self._with(
                key_end,
                self._end_of(start, end),
                f": [{', '.join([*map(_as_flow, old), *map(_flow, items)])}]",
            )
        last = self.tree.find((key, len(value) - 1))[0]
        if self.yaml[end - 1] == "]" and self.yaml[start] == "[":
            return self._with(last[3], last[3], "".join(f", {_flow(item)}" for item in items))
        dashes = re.findall(r"(?<![^\r\n])( *)-(?!\S)", self.yaml[key_end:end])
        return self._with_lines(
            self._end_of(last[2], last[3]), [row for item in items for row in _block(item, dashes[0])]
        )


def _as_flow(value: Any) -> str:
    return scalar(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def with_lines(text: str, section: str, lines: Sequence[str], *, apart: bool = False) -> str:
    """Add lines at the end of a section, or of its list. ``apart`` sets them off as a paragraph."""
    newline, rows, name = newline_of(text), body_rows(text), section.lower()
    if rows and rows[-1].fence:  # it would swallow what comes after it
        return with_lines(_ended(text, newline) + rows[-1].fence + newline, section, lines, apart=apart)
    title = next(
        (r.section for r in rows if r.section == name or (r.section.startswith(name) and not apart)), None
    )
    inside = [row for row in rows if row.section == title and row.text.strip()]
    if not inside:
        return _with_section(text, rows, section, lines)
    listed = [r for r in inside if not r.is_code and re.match(r"[-*+]\s|\s+\S", r.text)] if not apart else []
    last = (listed or inside)[-1]
    at = last.start + len(last.text)
    added = lines if listed else ["", *lines]
    return applied(text, [(at, at, "".join(newline + line for line in added))])


def _with_section(text: str, rows: Sequence[Row], section: str, lines: Sequence[str]) -> str:
    """Add a section, in its usual place among the others."""
    newline = newline_of(text)
    later = [each.lower() for each in SECTIONS[SECTIONS.index(section) + 1 :]] if section in SECTIONS else []
    following = next((row for row in rows if row.is_heading and row.section in later), None)
    new = newline.join([f"## {section}", "", *lines, ""])
    if following:
        return applied(text, [(following.start, following.start, new + newline)])
    ends_blank = rows and not rows[-1].text.strip()
    return _ended(text, newline) + ("" if ends_blank else newline) + new


def _ended(text: str, newline: str) -> str:
    return text if text.endswith(("\r", "\n")) else text + newline


def remapped(text: str, new_for: Callable[[Reference, str], tuple[str | None, str | None]]) -> str:
    """``new_for`` is given a reference and its line, and may give a new code and a new link address."""
    edits: list[Edit] = []
    for row in body_rows(text):
        for reference in () if row.is_code else references(row.text):
            code, path = new_for(reference, row.text)
            if code and code != reference.code:
                edits.append((row.start + reference.start, row.start + reference.end, code))
            if path and reference.path:
                edits.append((row.start + reference.path[0], row.start + reference.path[1], path))
    return applied(text, edits)
