"""The sections of Markdown and rST, by anchor. A pin covers the words of one, and of those beneath it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from docutils.nodes import make_id

from sphinx_evidence.code.definitions import Definition, Files, Name, Reference, has_no_value
from sphinx_evidence.markup import read_markup

_PIN = re.compile(r"@[0-9a-f]{8}(?:v\d+)?\b")
_LINK_OR_ID = re.compile(r"\]\([^)]*\)|\s*\{#(?P<id>[\w-]+)\}$")


@dataclass
class _Page:
    sections: dict[str, Definition]

    def find(self, name: Name) -> Definition | None:
        return self.sections.get(".".join(name))

    def names(self) -> Iterator[Name]:
        return iter(dict.fromkeys(section.name for section in self.sections.values()))

    def references(self) -> Iterator[Reference]:
        return iter(())


def read(text: str, file: Path, files: Files) -> _Page:
    markup = read_markup(text, markdown=file.suffix.lower() not in (".rst", ".rest"))
    headings = [element for element in markup.elements if element.kind == "heading"]
    rows = markup.without_comments()
    for label in markup.walk("label"):  # one that ends a section belongs to the next
        rows[label.first - 1] = rows[label.first - 1] if label.is_inline else ""
    sections: dict[str, Definition] = {}
    other_names: dict[str, Definition] = {}
    seen: Counter[str] = Counter()
    for index, heading in enumerate(headings):
        ends = (other.first - 1 for other in headings[index + 1 :] if other.level <= heading.level)
        last = next(ends, len(rows))
        title = _LINK_OR_ID.sub("", heading.text)
        slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")  # as on GitHub
        anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1
        sections[anchor] = section = _section(anchor, file, heading.first, rows[heading.last : last], last)
        given = [found["id"] for found in _LINK_OR_ID.finditer(heading.text) if found["id"]]
        for name in (*given, *heading.labels, *map(make_id, (*heading.labels, title))):
            other_names.setdefault(name, section)
    return _Page(other_names | sections)


def _section(anchor: str, file: Path, first: int, rows: list[str], last: int) -> Definition:
    def words() -> list[str]:
        """Pins are left out, since one that stands in its own section could never hold."""
        return _PIN.sub("@", "\n".join(rows)).split()

    return Definition((anchor,), file, first, last, "type", has_no_value, words, pin_words=words)
