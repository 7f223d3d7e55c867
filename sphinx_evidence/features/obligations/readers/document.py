"""What Markdown and rST have in common: an outline of sections, with tags in comments."""

from __future__ import annotations

import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.tags import OPENING, Row, Style, read_comment
from sphinx_evidence.markup import LITERAL_DIRECTIVE

_DEEPEST = 4
_EXPLICIT = re.compile(r"\s*\{#([^\s{}]+)\}$")
_IN_PROSE = re.compile(rf"^(?:[ \t>]|[-*+#]+ |\d+[.)] )*+({OPENING})", re.MULTILINE)
# Scripts that are written without spaces can be wrapped between any two characters.
_UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_WORD = re.compile(rf"[|{_UNSPACED}]|[^\s|{_UNSPACED}]+")
_RULER = re.compile(r"([-=])\1{2,}")


@dataclass(slots=True)
class SectionHeading:
    level: int
    text: str
    """As readers see it."""
    line: int
    first: int
    last: int
    """The first and last line of the heading's own markup."""
    labels: list[str] = field(default_factory=list)
    published: list[str] = field(default_factory=list)
    """The ids that Sphinx gives it."""
    anchor: str = ""


@dataclass
class DocumentOutline:
    headings: list[SectionHeading] = field(default_factory=list)
    comments: list[tuple[list[Row], str]] = field(default_factory=list)
    """Each one's rows, and the joint for another tag."""
    cuts: dict[int, list[tuple[int, int | None]]] = field(default_factory=dict)
    """By line, the stretches that readers do not see: comments and labels."""
    code: set[int] = field(default_factory=set)
    quoted: set[int] = field(default_factory=set)
    """Lines that start inside inline code."""
    directives: dict[int, int] = field(default_factory=dict)
    """The last line of each, by its first."""
    front_matter: int = 0
    """Its last line."""

    def cut(self, line: int, start: int = 0, end: int | None = None) -> None:
        self.cuts.setdefault(line, []).append((start, end))


def holds_code(directive: str) -> bool:
    name = directive.strip("{}").rpartition(":")[2]
    return name in ("eval-rst", "evidence-map") or bool(LITERAL_DIRECTIVE.fullmatch(name))


def slug(title: str) -> str:
    lowered = unicodedata.normalize("NFC", title).lower()
    return re.sub(r"[\s-]+", "-", re.sub(r"[^\w\s-]", "", lowered)).strip("-")


class DocumentSource(TaggedFile):
    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        self.lines = text.split("\n")
        self.outline = self.read_outline()
        self.root = self.add("file", Path(file).name, 1)
        self.root.spans.append((1, len(self.lines)))
        self._add_sections()
        starts = [unit.spans[0][0] for unit in self.units]
        for rows, joint in self.outline.comments:
            if any("@" in row[2] for row in rows):
                host = self.units[bisect_right(starts, rows[0][0]) - 1]
                read_comment(rows, file, Style.DOCUMENT, joint).attach(host)
        if "@" in text:
            self._report_prose()

    def read_outline(self) -> DocumentOutline:
        raise NotImplementedError

    def _add_sections(self) -> None:
        above: list[Unit] = []
        for heading in self.outline.headings:
            if heading.level > _DEEPEST:
                continue
            while above and above[-1].detail.level >= heading.level:
                closed = above.pop()
                closed.spans[0] = (closed.spans[0][0], heading.first - 1)
            explicit = _EXPLICIT.search(heading.text)
            title = heading.text[: explicit.start()] if explicit else heading.text
            heading.anchor = unicodedata.normalize("NFC", explicit[1]) if explicit else slug(title)
            unit = self.add(f"h{heading.level}", title, heading.line, above[-1] if above else self.root)
            unit.detail, unit.spans = heading, [(heading.first, len(self.lines))]
            above.append(unit)
        if len(self.units) > 1 and self.units[1].kinds == ("h1",):
            self.root.title = self.units[1].title

    def _report_prose(self) -> None:
        line, counted_to = 1, 0
        for found in _IN_PROSE.finditer(self.text):
            line += self.text.count("\n", counted_to, found.start())
            counted_to, column = found.start(), found.start(1) - found.start()
            cuts = self.outline.cuts.get(line, ())
            unseen = line <= self.outline.front_matter or any(
                start <= column and (end is None or column < end) for start, end in cuts
            )
            if not (unseen or line in self.outline.code or line in self.outline.quoted):
                message = f"`{found[1]}` is in visible text, where it answers nothing"
                fix = "Put it in a comment or, if it is an example, in a code block."
                place = Place(self.file, line, column + 1)
                self.findings.append(finding("misplaced-tag", place, message, fix=fix))

    @cached_property
    def anchors(self) -> tuple[dict[str, list[Unit]], dict[str, list[Unit]]]:
        """Sections by the names that authors give, and by those that Sphinx derives, which yield to them."""
        given: dict[str, list[Unit]] = {}
        derived: dict[str, list[Unit]] = {}
        for unit in self.units[1:]:
            for name in {unit.detail.anchor, *unit.detail.labels} - {""}:
                given.setdefault(name, []).append(unit)
            for name in {*unit.detail.published} - {""}:
                derived.setdefault(name, []).append(unit)
        return given, derived

    @cached_property
    def _heading_at(self) -> dict[int, SectionHeading]:
        return {
            n: heading for heading in self.outline.headings for n in range(heading.first, heading.last + 1)
        }

    def wording(self, unit: Unit) -> Iterable[str]:
        """A stored format: prose by the word, code by the line, and neither comments nor labels."""
        first, last = unit.spans[0]
        if unit is self.root and self.outline.front_matter:
            yield from _front_matter_words("\n".join(self.lines[1 : self.outline.front_matter - 1]))
            first = self.outline.front_matter + 1
        for number in range(first, last + 1):
            line = self.lines[number - 1]
            if heading := self._heading_at.get(number):
                if number == heading.first:
                    yield from (f"\nh{heading.level}", *_words(heading.text))
            elif number in self.outline.code:
                if line.strip():
                    yield "\n" + line.rstrip()
            else:
                for start, end in sorted(self.outline.cuts.get(number, ()), key=lambda cut: -cut[0]):
                    line = line[:start] + ("" if end is None else line[end:])
                yield from _words(line.lstrip("> \t") if self.type == "markdown" else line)


def _words(text: str) -> list[str]:
    return _WORD.findall(_RULER.sub(r"\1\1\1", text))


def _front_matter_words(text: str) -> Iterator[str]:
    from sphinx_evidence.core.positioned import ParseError
    from sphinx_evidence.core.positioned.from_yaml import parse_yaml

    try:
        yield json.dumps(parse_yaml(text, 50).data, sort_keys=True)
    except ParseError:
        yield from _words(text)
