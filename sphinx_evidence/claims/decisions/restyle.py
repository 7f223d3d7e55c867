"""Setting a record's title, status and date in the style that its text already has."""

from __future__ import annotations

import re

from docutils.utils import column_width

from sphinx_evidence.claims.decisions.fields import is_table_head
from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.markup import Element, read_markup
from sphinx_evidence.markup.writer import fields, readings
from sphinx_evidence.markup.writer.data import scalar
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Splice

_BARE = re.compile(r"[\W_]*+(?:[^\W\d]++[\W_]*+){0,3}|[^{<|]*+.[^}>|]*+.+|\W*\{.*|YYYY.*")
"""A status of a few words with no date or link, or a template's blank: nothing is lost by replacing it."""
_COMMENT = r"(?:\s*<!--.*)?"
_CHECK_BOX = re.compile(r"\[[ xX]\](?!\()")


class Record:
    """A decision record that is being edited. Its methods may raise ``Refused``."""

    def __init__(self, document: Document) -> None:
        self.document, self.markdown = document, document.syntax.is_markdown

    @property
    def lines(self) -> list[str]:
        return LINE_BREAK.split(self.document.text)

    def elements(self, kind: str) -> list[Element]:
        markup = read_markup(self.document.text, markdown=self.markdown)
        return [element for element in markup.walk() if element.kind == kind]

    def front_lines(self) -> range:
        """The numbers of the lines inside its front matter."""
        front = self.elements("front-matter")
        return range(front[0].first + 1, front[0].last) if front else range(0)

    def set_title(self, title: str) -> None:
        self._set_in_front("title", title)
        first = next(iter(self.elements("heading")), None)
        if first is None:
            heading = f"# {title}" if self.markdown else f"{title}\n{'=' * column_width(title)}"
            self._add_block(self.front_lines().stop, heading)
            return
        line = max(first.first, first.last - 1)
        found = re.fullmatch(r"(?:\s*#+ +|\s*)(.*?)(?: +#+)?\s*", self.lines[line - 1])
        assert found
        self._replace(line, found.span(1), title)

    def set_status(self, status: str, in_front_matter: str = "") -> None:
        if self.set_field("status", status, in_front_matter) or self._set_section(status):
            return
        if front := self.front_lines():
            end = self.document.line_span(front[-1])[1]
            line = f"\nstatus: {_yaml(_lowered(in_front_matter or status))}"
            self.document.apply(fields.add_blocks(self.document, end, line))
        else:
            self.add_line(f"Status: {status}")

    def add_line(self, line: str) -> None:
        """Add a paragraph to the Status section, or else under the title."""
        if section := self._status_section():
            after = max(
                number for number in range(section.start - 1, section.stop) if self.lines[number - 1].strip()
            )
        else:
            after = next((heading.last for heading in self.elements("heading")), self.front_lines().stop)
        self._add_block(after, line)

    def set_field(self, key: str, value: str, in_front_matter: str = "") -> bool:
        """Returns False if the record has no such line in its front matter, or before its first section."""
        if self._set_in_front(key, in_front_matter or value):
            return True
        lines = self.lines
        end = next((heading.first for heading in self.elements("heading")[1:]), len(lines))
        for number in range(self.front_lines().stop + 1, end + 1):
            line, following = lines[number - 1], "".join(lines[number : number + 1])
            found = re.fullmatch(rf"[\W_]*{key}[*_ ]*[:|][*_]* +(.*?){_COMMENT} *\|?\s*", line, re.I)
            if found and not (is_table_head(line, following) or _CHECK_BOX.search(line)):
                self._replace(number, found.span(1), _after(found[1], value, key))
                return True
        return False

    def _set_in_front(self, key: str, value: str) -> bool:
        """Line by line, since many records' front matter is not quite YAML, or has the key in a comment."""
        lines = self.lines
        for number in self.front_lines():
            if found := re.fullmatch(
                rf"(?:# *)?({key}): *(\".*\"|'.*'|.*?)( +#.*)?", lines[number - 1], re.I
            ):
                new = value if key == "title" else _after(found[2].strip("\"'"), _lowered(value), key)
                line = f"{found[1]}: {_yaml(new)}{found[3] or ''}"
                splice = Splice(*self.document.line_span(number), line)
                self.document.apply(
                    Edit(splice, readings.of_front_matter(found[0]), readings.of_front_matter(line))
                )
                return True
        return False

    def _status_section(self) -> range | None:
        """The numbers of the lines under the Status heading."""
        headings, lines = self.elements("heading"), self.lines
        for heading, after in zip(headings, [*headings[1:], None], strict=False):
            if lines[max(heading.first, heading.last - 1) - 1].strip("#* :").lower() == "status":
                return range(heading.last + 1, after.first if after else len(lines) + 1)
        return None

    def _set_section(self, status: str) -> bool:
        section, lines = self._status_section(), self.lines
        if section is None:
            return False
        first = next((number for number in section if lines[number - 1].strip()), None)
        is_prose = first in {element.first for element in self.elements("prose")}
        line = lines[first - 1] if first else ""
        found = re.fullmatch(rf"(?:\s|[-*+>] )*(.*?){_COMMENT}\s*", line)
        if first and found and is_prose and _BARE.fullmatch(found[1]) and not _CHECK_BOX.search(line):
            self._replace(first, found.span(1), status)
        else:
            self.add_line(status)
        return True

    def _replace(self, line: int, columns: tuple[int, int], markup: str) -> None:
        start = self.document.line_span(line)[0]
        self.document.apply(
            fields.set_markup(self.document, (start + columns[0], start + columns[1]), markup)
        )

    def _add_block(self, after: int, block: str) -> None:
        """``after`` is the number of a line, or 0 for the top."""
        if not after:
            self.document.apply(fields.add_blocks(self.document, 0, f"{block}\n\n"))
            return
        gap = "\n" if "".join(self.lines[after : after + 1]).strip() else ""
        end = self.document.line_span(after)[1]
        self.document.apply(fields.add_blocks(self.document, end, f"\n\n{block}{gap}"))


def _yaml(text: str) -> str:
    is_plain = re.match(r"[^\W\d]|\d{4}-\d\d-\d\d$", text) and not re.search(r": | #|:$", text)
    return text if is_plain else scalar(text, '"')


def _after(old: str, new: str, key: str) -> str:
    if key == "status" and not _BARE.fullmatch(old):
        return f"{old} → {new}"
    return _lowered(new) if old[:1].islower() else new


def _lowered(words: str) -> str:
    return words[:1].lower() + words[1:]
