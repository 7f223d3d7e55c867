"""Setting a record's title, status and date in the style that its text already has. Lines end in LF."""

from __future__ import annotations

import json
import re

from docutils.utils import column_width

from sphinx_evidence.markup import Element, read_markup

_BARE = re.compile(r"[\W_]*+(?:[^\W\d]++[\W_]*+){0,3}|[^{<|]*+.[^}>|]*+.+|\W*\{.*|YYYY.*")
"""A status of a few words with no date or link, or a template's blank: nothing is lost by replacing it."""


class Draft:
    def __init__(self, text: str, *, markdown: bool) -> None:
        self.markdown = markdown
        front = re.match(r"---[ \t]*\n(.*?)\n---[ \t]*\n", text, re.DOTALL) if markdown else None
        self.front = front[1].split("\n") if front else []
        self.lines = text[front.end() if front else 0 :].split("\n")

    def __str__(self) -> str:
        return "\n".join([*(("---", *self.front, "---") if self.front else ()), *self.lines])

    def headings(self) -> list[Element]:
        return list(read_markup("\n".join(self.lines), markdown=self.markdown).walk("heading"))

    def words_of(self, heading: Element) -> str:
        return self.lines[max(heading.first, heading.last - 1) - 1].strip("#* :")

    def set_title(self, title: str) -> None:
        self.front = [
            f"title: {json.dumps(title)}" if line.startswith("title:") else line for line in self.front
        ]
        first = next(iter(self.headings()), None)
        if first is None:
            self.lines[:0] = [f"# {title}", ""] if self.markdown else [title, "=" * column_width(title), ""]
        elif first.first == first.last:
            self.lines[first.first - 1] = f"{'#' * first.level} {title}"
        else:
            rule = self.lines[first.last - 1][0] * max(column_width(title), 3)
            self.lines[first.first - 1 : first.last] = [rule, title, rule][first.first - first.last + 2 :]

    def set_status(self, status: str, in_front_matter: str = "") -> None:
        if not (self.set_field("status", status, in_front_matter) or self._set_section(status)):
            if self.front:
                self.front.append(f"status: {_lowered(in_front_matter or status)}")
            else:
                self.add_line(f"Status: {status}")

    def add_line(self, line: str) -> None:
        """In the Status section, or else under the title."""
        section = self._status_section()
        at = section[1] if section else next((heading.last for heading in self.headings()), 0)
        while section and not self.lines[at - 1].strip():
            at -= 1
        self.lines[at:at] = ["", line, *[""] * any(self.lines[at : at + 1])]

    def set_field(self, key: str, value: str, in_front_matter: str = "") -> bool:
        """False if the record has no such line in its front matter, or before its first section."""
        for at, line in enumerate(self.front):
            if found := re.fullmatch(rf"(?:# *)?({key}): *(.*)", line, re.I):
                old = found[2].strip("\"'")
                new = _after(old, _lowered(in_front_matter or value), key)
                self.front[at] = f"{found[1]}: {json.dumps(new) if ': ' in new or new[0] in '[{' else new}"
                return True
        end = next((heading.first for heading in self.headings()[1:]), len(self.lines))
        for at, line in enumerate(self.lines[:end]):
            if found := re.fullmatch(rf"([\W_]*{key}[*_ ]*[:|][*_]* +)(.*?)( *\|?\s*)", line, re.I):
                self.lines[at] = found[1] + _after(found[2], value, key) + found[3]
                return True
        return False

    def _status_section(self) -> tuple[int, int] | None:
        headings = self.headings()
        for heading, after in zip(headings, [*headings[1:], None], strict=False):
            if self.words_of(heading).lower() == "status":
                return heading.last, after.first - 1 if after else len(self.lines)
        return None

    def _set_section(self, status: str) -> bool:
        section = self._status_section()
        if section is None:
            return False
        at = next((at for at in range(*section) if self.lines[at].strip()), None)
        if at is not None and _BARE.fullmatch(self.lines[at]):
            self.lines[at] = status
        else:
            self.add_line(status)
        return True


def _after(old: str, new: str, key: str) -> str:
    if key == "status" and not _BARE.fullmatch(old):
        return f"{old} → {new}"
    return _lowered(new) if old[:1].islower() else new


def _lowered(words: str) -> str:
    return words[:1].lower() + words[1:]
