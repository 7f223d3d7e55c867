"""Which name a passage is about: that of its list item, its term, its directive or its heading."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath

from sphinx_evidence.features.audit.prose.page import Paragraph, Prose
from sphinx_evidence.features.audit.sentences import is_record, is_under_record, worded
from sphinx_evidence.markup import Markup, read_markup

NAME = r"(?:--)?[A-Za-z_][\w.-]*"

_ALONE = re.compile(
    rf"(?:-\w(?: \S+)?, |\[[\w:.-]+\] )?({NAME})"
    r"(?:\(.*\)|[ =][<A-Z\[].*| \(.*\)| ?: .*|:| [-–—] .*| ?/ ?--no-.*)?"
)
_MARKUP = re.compile(r"^#+ |:\w+:(?=`)|[`*\\'\"]|\[(?=[^\]]*\]\()|\]\([^)]*\)| \{#[^}]*\}")
_LEADS = re.compile(
    rf"(?:`-\w`[,/ ]+)?(?:`([^`]+)`|({NAME}))(?:$| ?[:(]|, | [-–—]+ |(?<=[`A-Z]) (?=[A-Z]|or `-))"
)
_EITHER = re.compile(r"`+([^`]+)`+(?: or | ?/ ?)`+([^`]+)`+:?")
_OPTION_ROW = re.compile(r"(?:-\w(?: \S+)?, )?(--[\w-]+)(?:[ =]\S+)?(?:, -\w(?: \S+)?)?  ")
_FIELD = re.compile(r":(?:param|parameter|arg|keyword|key|ivar|var) (?:[^:]* )?(\w+):")
_DIRECTIVE = re.compile(r"(?:\.\. +([\w:-]+?)::|[`:~]{3,}\{([\w:-]+)\}) *(.*)")
DESCRIBES_A_VALUE = re.compile(r"(?:\w+:)?(?:data|attribute|confval|setting|(?:cmd)?option|envvar|describe)")
_HAS_MEMBERS = re.compile(r"(?:\w+:)?(?:auto)?(?:class|function|exception|decorator|\w*method)")
_VERSION_NOTE = re.compile(r"version-?(?:changed|removed|added)|deprecated")
_OF_THE_PAST = re.compile(
    r"(?i)migrat|upgrad|deprecat|removed|porting|breaking|announce|no longer|\d{4}-\d\d-\d\d"
    r"|version[-_ ]?history|[-_]\d+\.x$"
)
_RELEASES = re.compile(r"(?i)releases?|whats_?new|changes|changelogs?(?:\.d)?|news\w*")
_FIRST_CELL = re.compile(r"\* +- +(?:\.\. +[\w:-]+:: +)?(.+)")
_UNDERLINE = re.compile(r"(\W)\1{2,}")
_BULLET = re.compile(r"(?:[-*+]|\d+\.) +")


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    owners: tuple[str, ...]
    """The classes and functions that the page says it belongs to, the outermost first."""
    line: int
    headings: tuple[str, ...] = field(default=(), compare=False)


def name_in(written: str) -> str:
    """The name that a term, a cell or a heading consists of, less its markup and its type."""
    if either := _EITHER.fullmatch(written.strip()):  # of two names for one thing, the longer is more its own
        written = max(either.groups(), key=len)
    found = _ALONE.fullmatch(_MARKUP.sub("", written).strip())
    return found[1].rstrip(".") if found else ""


class Outline:
    def __init__(self, file: str, prose: Prose) -> None:
        self.file, self.format, self.rows = file, prose.format, prose.rows
        self._paragraphs, self._prose = prose.paragraphs, prose
        path = PurePath(file)
        is_old = any(map(_OF_THE_PAST.search, (path.parent.name, path.stem)))
        self._is_of_the_past = is_old or is_record(prose, path) or bool(_RELEASES.fullmatch(path.parent.name))

    @cached_property
    def markup(self) -> Markup:
        return self._prose.markup or read_markup("\n".join(self.rows), markdown=self.format == "markdown")

    @cached_property
    def _has_fenced_directives(self) -> bool:
        return self.format == "markdown" and any(
            (found := _DIRECTIVE.match(row.strip()))
            and any(p.fullmatch(found[2] or "") for p in (DESCRIBES_A_VALUE, _HAS_MEMBERS, _VERSION_NOTE))
            for row in self.rows
        )

    def row(self, line: int) -> str:
        return self.rows[line - 1] if line <= len(self.rows) else ""

    def around(self, line: int) -> Iterator[tuple[int, str]]:
        """The line, then the first line of each thing that holds it. Neither parser keeps terms' places."""
        margin = len(self.row(line)) + 1
        for number in range(line, 0, -1):
            row = self.row(number)
            indent = len(row) - len(row.lstrip(" \t:" if row.startswith(": ") else None))
            if row.strip() and indent < margin:
                yield number, row.strip()
                margin = indent
            if not margin:
                break
        if self._has_fenced_directives:
            holding = [d.first for d in self.markup.walk("directive") if d.first < line <= d.last]
            yield from ((number, self.row(number).strip()) for number in reversed(holding))

    def _directives(self, line: int) -> Iterator[tuple[str, str]]:
        found = (_DIRECTIVE.match(row) for _, row in self.around(line))
        return ((match[1] or match[2], match[3]) for match in found if match)

    def tells_of_the_past(self, paragraph: Paragraph) -> bool:
        """Whether it stands in a changelog, a guide to upgrading or a note on a version."""
        return (
            self._is_of_the_past
            or is_under_record(paragraph.headings)
            or any(map(_OF_THE_PAST.search, worded(paragraph.headings)))
            or any(_VERSION_NOTE.fullmatch(name) for name, _ in self._directives(paragraph.line))
        )

    def owners(self, line: int) -> list[str]:
        """The classes and functions whose directives hold the line, as written, from the outermost."""
        holders = (argument for name, argument in self._directives(line) if _HAS_MEMBERS.fullmatch(name))
        return [argument.partition("(")[0].strip() for argument in holders][::-1]

    def named(self, name: str, paragraph: Paragraph, line: int = 0) -> Entry:
        *path, name = name.split(".")
        owners = [owner.rpartition(".")[2] for owner in self.owners(paragraph.line)]
        own = [step for step in path[-1:] if step.lower() not in ("settings", "config", "self")]
        return Entry(name, tuple(own or owners), line or paragraph.line, paragraph.headings)

    def entry_of(self, paragraph: Paragraph, offset: int) -> Entry | None:
        """What a default with no subject of its own, at this offset of the paragraph, belongs to."""
        name, line = self._subject(paragraph, offset)
        return self.named(name, paragraph, line) if name else None

    def _subject(self, paragraph: Paragraph, offset: int) -> tuple[str, int]:
        if paragraph.kind == "cell":
            return self._first_cell(paragraph)
        for line, row in self.around(paragraph.line):
            if parameter := _FIELD.match(row) or _OPTION_ROW.match(row):
                return parameter[1], line
            if directive := _DIRECTIVE.match(row):
                is_value = DESCRIBES_A_VALUE.fullmatch(directive[1] or directive[2])
                return name_in(directive[3]) if is_value else "", line
            if line == paragraph.line and (name := _leading(paragraph.text[:offset])):
                lines = (paragraph.text[start:offset] for start in paragraph.breaks)
                has_more_items = any(re.match(r"\s*`?\w+_\w+`?(?::| -) ", rest) for rest in lines)
                return "" if has_more_items else name, line
            if bullet := _BULLET.match(row):
                item = re.sub("`+", "`", row[bullet.end() :].replace("*", ""))
                name = _leading(re.sub(r"^(`[^`]+`) (?:=|[a-z]+s) ", r"\1: ", item))  # "`DEBUG` turns on ..."
                if name or not re.match(r"(?i)default|description:", paragraph.text):
                    return name, line
            elif line != paragraph.line:
                # Some authors indent all that stands under a heading.
                is_under_heading = _UNDERLINE.fullmatch(row) or paragraph.text.startswith("Default")
                if name_in(row) or not is_under_heading or (row.endswith(":") and not _BULLET.match(row)):
                    return name_in(row), line
        return self._subject_above(paragraph)

    def _first_cell(self, paragraph: Paragraph) -> tuple[str, int]:
        """Of its row. Docutils counts the lines of a table's cells one too far."""
        for line, row in self.around(paragraph.line):
            if (first := _FIRST_CELL.fullmatch(row)) and line != paragraph.line:
                return name_in(first[1]), line
        index = next(at for at, other in enumerate(self._paragraphs) if other is paragraph)
        for cell in takewhile(lambda other: other.kind == "cell", self._paragraphs[index::-1]):
            opening = re.escape(cell.text.strip("`").partition("`")[0][:12])
            rows = (self.row(line) for line in (cell.line, cell.line - 1))
            if any(re.match(rf"(?: {{0,4}}|\s*(?:\|\s*|\* +- +))[`*]*{opening}", row) for row in rows):
                return "" if cell is paragraph else name_in(cell.text), cell.line
        return "", 0

    def _subject_above(self, paragraph: Paragraph) -> tuple[str, int]:
        """A name that is a paragraph of its own or a rubric, or else the heading."""
        index = next(at for at, other in enumerate(self._paragraphs) if other is paragraph)
        line = paragraph.line
        rubric, title = self._rubric_above(line)
        for above in reversed(self._paragraphs[:index]):
            if above.headings != paragraph.headings or above.line < rubric:
                break
            line = above.line
            if above.kind == "text" and re.fullmatch(r"(?:`[^`]+`(?: or `[^`]+`)?|[A-Z]+_\w+):?", above.text):
                return name_in(above.text), line
        return name_in(title or "".join(paragraph.headings[-1:])), line

    def _rubric_above(self, line: int) -> tuple[int, str]:
        for number in range(line, 0, -1) if self.format == "rst" else ():
            if _UNDERLINE.fullmatch(row := self.row(number).rstrip()):
                break
            if row.startswith(".. rubric:: ") and "_" in row:  # and not "Notes"
                return number, row.removeprefix(".. rubric:: ")
        return 0, ""


def _leading(text: str) -> str:
    """The name with which an item opens. A plain word, as in "Note:", is none."""
    found = _LEADS.match(text)
    if not found or (found[2] and not re.search(r"_|^--|^(?!default)[a-z]+$", found[2])):
        return ""
    is_one_of_several = found[0].endswith(", ") and text[found.end() :].startswith("`")
    is_type = found[1] in ("bool", "int", "float", "str", "bytes", "list", "dict", "tuple")
    return "" if is_one_of_several or is_type else name_in(found[1] or found[2])
