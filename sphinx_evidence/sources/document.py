"""A source's text, with the landmarks that locators name. Every format is read into this."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, MutableSequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from sphinx_evidence.code.lexing import MAX_LEXED, PLAIN
from sphinx_evidence.sources.matching import Haystack
from sphinx_evidence.sources.normalise import BLOCK, LINE, one_line, tidy

if TYPE_CHECKING:
    from sphinx_evidence.sources.code_search import CodeSearch

T = TypeVar("T")
DEAD, HIDDEN, REMARK, RAISED = "xhr^"
"""Kinds of text, beside those of code: a document's comment or struck-out text with its markers; the same
where no marker shows; a line of plain text that starts like a comment; and a footnote's mark."""
_STRENGTH = {"": 0, " ": 1, LINE: 2, BLOCK: 3}


class Page(NamedTuple):
    number: int
    label: str
    """The number printed on it, which may be roman."""


class Cue(NamedTuple):
    """When a caption is shown, in seconds."""

    start: float
    end: float


class BlockStart(NamedTuple):
    """Where a paragraph, list item, table cell or piece of code starts in rendered markup."""

    line: int
    words_before: int
    is_prose: bool


@dataclass(slots=True)
class Heading:
    title: str
    level: int
    start: int
    end: int = 0
    """Where its section ends: at the next heading that is not beneath it."""
    anchor: str = ""


@dataclass(slots=True)
class Ruler(Generic[T]):
    """Consecutive stretches of a text, such as its pages."""

    starts: MutableSequence[int] = field(default_factory=list)
    values: MutableSequence[T] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.starts)

    def mark(self, offset: int, value: T) -> None:
        self.starts.append(offset)
        self.values.append(value)

    def at(self, offset: int) -> T:
        return self.values[max(bisect_right(self.starts, offset) - 1, 0)]

    def start_of(self: Ruler[int], value: int) -> int:
        """Where line ``value`` starts, or the next line that has any text."""
        return self.starts[min(bisect_left(self.values, value), len(self.starts) - 1)] if self else 0


@dataclass(eq=False)
class View:
    """One reading of a source. Markdown has two, for example: as written and as rendered."""

    text: str = ""
    lines: Ruler[int] = field(default_factory=Ruler)
    pages: Ruler[Page] = field(default_factory=Ruler)
    cues: Ruler[Cue] = field(default_factory=Ruler)
    headings: list[Heading] = field(default_factory=list)
    anchors: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The stretch of text that each ``#fragment`` names."""
    find_kinds: Callable[[], str] = str
    is_code: bool = False
    language: str = ""
    unindented: bytes = b""
    """In Python, whether each line starts at the margin."""
    is_all_comment: bool = False
    """It holds a file's comments without their markers."""

    @cached_property
    def haystack(self) -> Haystack:
        return Haystack(self.text, typeset=bool(self.pages))

    @cached_property
    def kinds(self) -> str:
        """One letter for each character of the text, or nothing when it is all alike."""
        return self.find_kinds()

    @cached_property
    def code(self) -> CodeSearch | None:
        from sphinx_evidence.sources.code_search import CodeSearch

        if not self.is_code or len(self.text) > MAX_LEXED:
            return None
        return CodeSearch(self.haystack.text, self.kinds or PLAIN * len(self.text), self.language)


@dataclass
class Document:
    views: list[View]
    """The first is the one that a reader sees."""
    markup: View | None = None
    """An HTML file's own lines. They hold hidden text, so only a line locator searches them."""
    doubt: str = ""
    """Why the text may not be what a person gets. A miss is then `unreachable`, for this reason."""
    scanned: tuple[Page, ...] = ()
    """Pages that are only a picture. A miss on one of them is `unreachable` too."""
    is_code: bool = False
    """It is quoted by the line, and not by the sentence."""
    title: str = ""
    publisher: str = ""
    published: str = ""
    """YYYY-MM-DD, and only when the source states it."""
    block_starts: Callable[[], Iterable[BlockStart]] = tuple
    """The first view runs these together wherever no blank line parts them."""


class ViewBuilder:
    """Collects tidy text, so that a reader can note offsets in `view` as it goes."""

    def __init__(self) -> None:
        self.view = View()
        self.offset = 0
        self._parts: list[str] = []
        self._pending = ""
        self._marked: list[tuple[int, int, str]] = []

    def add(self, text: str, kind: str = PLAIN) -> None:
        text = tidy(text)
        if text[:1].isspace():
            self.separate(" ")
        if words := one_line(text):
            self._parts.append(self._pending + words if self._parts else words)
            self.offset += len(self._parts[-1])
            if kind != PLAIN:
                self._marked.append((self.offset - len(words), self.offset, kind))
            self._pending = " " if text[-1].isspace() else ""

    def separate(self, separator: str) -> None:
        if _STRENGTH[separator] > _STRENGTH[self._pending]:
            self._pending = separator

    def last_character(self) -> str:
        return self._pending or (self._parts[-1][-1] if self._parts else "")

    def finish(self) -> View:
        self.view.text = "".join(self._parts)
        if self._marked:
            self.view.find_kinds = partial(painted, self.offset, self._marked)
        close_sections(self.view)
        return self.view


def painted(size: int, stretches: Iterable[tuple[int, int, str]]) -> str:
    """The kinds of a text that is plain but for these stretches."""
    kinds = bytearray(PLAIN.encode() * size)
    for start, end, kind in stretches:
        kinds[start:end] = kind.encode() * (end - start)
    return kinds.decode()


def close_sections(view: View) -> None:
    """Put the headings in order and work out where each one's section ends."""
    view.headings.sort(key=lambda heading: heading.start)
    open_sections: list[Heading] = []
    for heading in view.headings:
        while open_sections and open_sections[-1].level >= heading.level:
            open_sections.pop().end = heading.start
        heading.end = len(view.text)
        open_sections.append(heading)
