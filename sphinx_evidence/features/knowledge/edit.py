"""Writing a component's text, and editing it in place so that everything else stays byte for byte."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from sphinx_evidence.core.errors import EvidenceError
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
from sphinx_evidence.markup.writer.data import block_lines, end_of_value, scalar, with_data
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.markup.writer.syntaxes import Markdown

SECTIONS = ("Summary", "Details", "Related", "Evidence", "Notes")
Item = str | Mapping[str, str]


def _cleaned(item: Item) -> Item:
    return clean(item) if isinstance(item, str) else {key: clean(value) for key, value in item.items()}


def new_text(component: Component, summary: str, details: str, *, every_section: bool) -> str:
    """``summary`` and ``details`` are Markdown."""
    fields = {"code": component.code, "type": component.type.name, "title": component.title}
    fields |= {key: getattr(component, key) for key in ("status", "created", "updated", "confidence")}
    lines = ["---", *block_lines({key: clean(value) for key, value in fields.items() if value})]
    lines.append(f"tags: [{', '.join(scalar(clean(tag)) for tag in component.tags)}]")
    lines += block_lines({"sources": [_cleaned(source.fields()) for source in component.sources]})
    lines += ("---", "", f"# {escaped(component.title)}")
    for name, content in zip(SECTIONS, (summary, details, "", "", ""), strict=True):
        content = re.sub(r"(?m)^#{1,2}(?=\s)", "###", "\n".join(content.strip().splitlines()))
        if body_rows(f"\n{content}")[-1].fence:  # an open fence would swallow the sections after it
            content = "\n".join(map(escaped, content.splitlines()))
        if content or every_section or name == "Summary":
            lines += ("", f"## {name}", *(("", content) if content else ()))
    return "\n".join(lines).encode("utf-8", "replace").decode() + "\n"


def _edited(text: str, *edits: Edit) -> str:
    document = Document.of(text, Markdown())
    try:
        document.apply(*edits)
    except Refused as error:
        raise _cannot_edit(text, error) from None
    return document.text


def _cannot_edit(text: str, error: Refused) -> EvidenceError:
    code = re.search(r"(?im)^code: *\W?([\w-]+)", text)
    return EvidenceError(f"cannot edit `{code[1] if code else 'a component'}`: {error}; nothing was changed")


def _inserted(text: str, offset: int, new: str) -> str:
    return _edited(text, Edit(Splice(offset, offset, new), "", None))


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
        return self.yaml[start : end_of_value(self.yaml, start, end)]

    def appended(self, lines: Sequence[str]) -> str:
        """The text with these fields, as they are written, at the end of its front matter."""
        first = self.tree.root.start
        indent = " " * (first - max(self.yaml.rfind("\n", 0, first), self.yaml.rfind("\r", 0, first)) - 1)
        added = "".join(self.newline + indent + line for line in lines)
        return _inserted(self.text, self.start + len(self.yaml.rstrip("\r\n")), added)

    def with_field(self, name: str, value: object) -> str:
        try:
            yaml = with_data(self.yaml, self.data | {self.key(name) or name: value}, is_yaml=True)
        except Refused as error:
            raise _cannot_edit(self.text, error) from None
        return self.text[: self.start] + yaml + self.text[self.start + len(self.yaml) :]

    def with_addresses(self, new: Mapping[str, str]) -> str:
        """Replace the sources' addresses that are keys of ``new``."""

        def moved(source: Any) -> Any:
            if isinstance(source, list):
                return list(map(moved, source))
            if isinstance(source, dict):
                return {key: moved(value) if key.lower() == "url" else value for key, value in source.items()}
            return new.get(source, source) if isinstance(source, str) else source

        key = self.key("sources")
        return self.with_field(key, moved(self.data[key])) if key else self.text

    def with_items(self, name: str, items: Sequence[Item]) -> str:
        """Add to a list. One value that stands in a list's place becomes its first item."""
        old = self.data.get(self.key(name) or name) or []
        if not isinstance(old, list):
            old = [tag.strip() for tag in str(old).split(",")] if name == "tags" else [old]
        return self.with_field(name, [*old, *map(_cleaned, items)])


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
    return _inserted(text, at, "".join(newline + line for line in added))


def _with_section(text: str, rows: Sequence[Row], section: str, lines: Sequence[str]) -> str:
    """Add a section, in its usual place among the others."""
    newline = newline_of(text)
    later = [each.lower() for each in SECTIONS[SECTIONS.index(section) + 1 :]] if section in SECTIONS else []
    following = next((row for row in rows if row.is_heading and row.section in later), None)
    new = newline.join([f"## {section}", "", *lines, ""])
    if following:
        return _inserted(text, following.start, new + newline)
    ends_blank = rows and not rows[-1].text.strip()
    text = _ended(text, newline)
    return _inserted(text, len(text), ("" if ends_blank else newline) + new)


def _ended(text: str, newline: str) -> str:
    return text if text.endswith(("\r", "\n")) else text + newline


def remapped(text: str, new_for: Callable[[Reference, str], tuple[str | None, str | None]]) -> str:
    """``new_for`` is given a reference and its line, and may give a new code and a new link address."""
    edits: list[Edit] = []
    for row in body_rows(text):
        for reference in () if row.is_code else references(row.text):
            code, path = new_for(reference, row.text)
            if code and code != reference.code:
                splice = Splice(row.start + reference.start, row.start + reference.end, code)
                edits.append(Edit(splice, text[splice.start : splice.end], code))
            if path and reference.path:
                splice = Splice(row.start + reference.path[0], row.start + reference.path[1], path)
                edits.append(Edit(splice, unquote(text[splice.start : splice.end]), unquote(path)))
    return _edited(text, *edits) if edits else text
