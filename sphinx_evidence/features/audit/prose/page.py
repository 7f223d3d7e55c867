"""What every format is read into: paragraphs with their lines, links and surroundings."""

from __future__ import annotations

import contextlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sphinx_evidence.claims.inline import MARK
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.english.words import addresses
from sphinx_evidence.features.audit.rules import IN_CODE, PATTERNS
from sphinx_evidence.markup import Markup
from sphinx_evidence.sources.normalise import tidy

EVERYTHING = "*"
NOTE = "note:"
"""Starts the address of a link to a footnote or a citation on the page."""
CLAIM = "claim:"
"""Starts the address of a role that cites a claim, a map or a bibliography."""
DEEPEST = 12

_ORDER = re.compile(r"\s*audit:\s*([\w-]+)([^\n]*)", re.IGNORECASE)
_REASON = re.compile(r"(?:^|\s)(?:--|—|because\b|\().*")
_ORDERS = ("ignore", "ignore-file", "off", "on")
_PROSE_DIRECTIVE = re.compile(
    r"note|warning|tip|hint|important|caution|danger|attention|error|seealso|admonition|topic|sidebar|margin"
    r"|only|ifconfig|container|compound|div|card|grid(?:-item(?:-card)?)?|dropdown|tabs?|tab-set|tab-item"
    r"|group-tab|figure|table|list-table|glossary|hlist|highlights|pull-quote|epigraph|toggle|info|details"
)
_CODE_DIRECTIVE = re.compile(r"code|code-block|sourcecode|code-cell|doctest|testcode|testsetup|ipython")
_REFERENCE_DIRECTIVE = re.compile(
    r"(?:py|c|cpp|js|rst|http|std):.*|function|class|method|attribute|property|data|exception|decorator"
    r"|(?:class|static)method|module|(?:cmd)?option|envvar|confval|describe|object|auto\w+|setting"
    r"|version-?(?:added|changed|removed)|deprecated"
)


class Link(NamedTuple):
    start: int
    end: int
    address: str


class Code(NamedTuple):
    """Words in code font, or the target of a role."""

    start: int
    text: str
    role: str = ""


@dataclass(slots=True)
class Paragraph:
    line: int
    kind: str = "text"
    """``text``, ``item``, ``cell``, ``quote``, or ``reference`` for the description of an API or option."""
    text: str = ""
    """On one line, with code in backticks."""
    breaks: list[int] = field(default_factory=list)
    """The offset at which each further line of the file starts."""
    links: list[Link] = field(default_factory=list)
    codes: list[Code] = field(default_factory=list)
    info: str = ""
    """The language of a block of code, or the name of a directive."""
    headings: tuple[str, ...] = ()
    ignored: frozenset[str] = frozenset()
    conditional: bool = False
    after_data: bool = False
    """It closely follows output, a table or a picture, from which it may take its figures."""

    def add(self, text: str) -> None:
        for number, row in enumerate(tidy(text).split("\n")):
            if number:
                self.text += "" if self.text.endswith(" ") else " "
                self.breaks.append(len(self.text))
            self.text += row.replace("`", "'")

    def add_code(self, code: str, role: str = "") -> None:
        self.codes.append(Code(len(self.text), " ".join(code.split()), role))
        self.text += f"`{' '.join(tidy(code).replace('`', ' ').split()) or '…'}`"
        self.skip(code)

    def skip(self, markup: str) -> None:
        """Count the lines of something that is not read."""
        self.breaks += [len(self.text)] * markup.count("\n")

    def link(self, start: int, address: str) -> None:
        self.links.append(Link(start, len(self.text), address))

    def line_at(self, offset: int) -> int:
        return self.line + bisect_right(self.breaks, offset)


def directive_kind(name: str) -> str | None:
    """How a directive's body is read. An unknown one may hold code, so it is left alone, as is a claim."""
    name = name.lower()
    if _PROSE_DIRECTIVE.fullmatch(name):
        return "text"
    return "reference" if _REFERENCE_DIRECTIVE.fullmatch(name) else None


def add_role(paragraph: Paragraph, name: str, content: str) -> None:
    """What a reader sees of a role, alike in rST and MyST."""
    name, start = name.lower().removeprefix("evidence:"), len(paragraph.text)
    titled = re.fullmatch(r"(.+?)\s*<([^<>]+)>", content, re.DOTALL)
    title, target = titled.groups() if titled else ("", content)
    if name in ("rfc", "pep", "cve", "doi", "arxiv"):
        key = target.partition("#")[0].strip().lstrip("!")
        label = {"cve": "CVE-", "doi": "doi:", "arxiv": "arXiv:"}.get(name, f"{name.upper()} ") + key
        paragraph.add(f"{title} ({label})" if title else label)
    elif name == MARK and title:
        for index, piece in enumerate(re.split("`+", title.strip())):
            (paragraph.add_code if index % 2 else paragraph.add)(piece)
    elif name in ("emphasis", "strong", "dfn", "abbr", "term", "sub", "sup", "pypi") or title:
        paragraph.codes.append(Code(start, target, name))
        paragraph.add(title or content)
    else:
        paragraph.add_code(content, name)
    if name in ("claim", "map", MARK) or name.startswith(("cite", "footcite")):
        paragraph.link(start, CLAIM + target)
    elif name == "pypi":
        paragraph.link(start, f"https://pypi.org/project/{target}")
    elif name in ("ref", "doc", "issue", "pr", "download") or name.startswith("external"):
        paragraph.link(start, f"#{target}")


@dataclass
class Prose:
    rows: list[str]
    """The file's lines as written."""
    format: str
    paragraphs: list[Paragraph] = field(default_factory=list)
    others: list[Paragraph] = field(default_factory=list)
    """What is no prose, but may name things: each ``heading``, ``term``, ``directive`` and block of ``code``.

    The last two have their text as written, and a directive's starts with its argument.
    """
    markup: Markup | None = None
    """The page's elements, if its reader came by them."""
    notes: dict[str, list[str]] = field(default_factory=dict)
    """The addresses in each footnote, by its label."""
    title: str = ""
    dated: bool = False
    """The page gives its own date, so "currently" has one."""
    complaints: list[tuple[int, str, str | None]] = field(default_factory=list)
    """The line, message and fix for each comment to us that is not understood."""
    ignored: frozenset[str] = frozenset()
    _near_data: int = 0
    _headings: list[tuple[int, str]] = field(default_factory=list)
    _next: frozenset[str] = frozenset()
    _until_on: frozenset[str] = frozenset()

    def heading(self, level: int, title: str) -> None:
        self._headings = [*(above for above in self._headings if above[0] < level), (level, title)]
        self.title, self._near_data = self.title or title, 0

    def data(self) -> None:
        """Note a block of code or output, a table or a picture."""
        self._near_data = 2

    def add(self, paragraph: Paragraph) -> None:
        if not paragraph.text.strip():
            return
        linked = {link.address for link in paragraph.links}
        paragraph.links += (Link(*a.span(), a[0]) for a in addresses(paragraph.text) if a[0] not in linked)
        self._surround(paragraph)
        paragraph.after_data = self._near_data > 0
        if paragraph.kind == "text":
            self._near_data -= 1
        self.paragraphs.append(paragraph)
        if paragraph.kind == "cell":
            self.data()

    def add_other(self, other: Paragraph) -> None:
        """Its line may be too early, since no parser tells where a block's own text starts."""
        opening = other.text.partition("\n")[0].strip() if other.kind == "code" else ""
        lines = range(other.line, len(self.rows) + 1)
        other.line = next((line for line in lines if opening in self.rows[line - 1]), other.line)
        self._surround(other)
        self.others.append(other)

    def add_directive(self, name: str, argument: str, body: str, line: int) -> None:
        if _CODE_DIRECTIVE.fullmatch(name):
            code = re.sub(r"\A(?:[ \t]*(?::[\w-]+:.*)?\n)*", "", body)
            language = argument if name.startswith(("code", "source")) else "python"
            self.add_other(Paragraph(line + 1, "code", code, info=language.strip()))
        else:
            self.add_other(Paragraph(line, "directive", f"{argument}\n{body}", info=name))

    def _surround(self, paragraph: Paragraph) -> None:
        paragraph.headings = tuple(title for _, title in self._headings)
        paragraph.ignored |= self._next | self._until_on

    @contextlib.contextmanager
    def inside(self, directive: str) -> Iterator[None]:
        """Mark the paragraphs that some builds leave out."""
        first = len(self.paragraphs)
        yield
        for paragraph in self.paragraphs[first:] if directive.lower() in ("only", "ifconfig") else ():
            paragraph.conditional = True

    def end_block(self) -> None:
        """An ``ignore`` comment covers one whole block, such as a list or a table."""
        self._next = frozenset()

    def comment(self, text: str, line: int, within: Paragraph | None = None) -> bool:
        """Obey a comment that is addressed to the audit, and say whether it was one."""
        if not (order := _ORDER.match(text)):
            return False
        verb, words = order[1].lower(), _REASON.sub("", order[2]).replace(",", " ").lower().split()
        known = [rule.id for rule in (*IN_CODE, *PATTERNS)]
        for word in (word for word in words if word not in known):
            self.complaints.append((line, f"`{word}` is not a rule of the audit", did_you_mean(word, known)))
        rules = frozenset(words or [EVERYTHING])
        if verb not in _ORDERS:
            self.complaints.append((line, f"`audit: {verb}` means nothing", did_you_mean(verb, _ORDERS)))
        elif verb == "ignore-file":
            self.ignored |= rules
        elif verb != "ignore":
            self._until_on = self._until_on | rules if verb == "off" else frozenset()
        elif within and within.text.strip():
            within.ignored |= rules
        else:
            self._next |= rules
        return True


def blocks_with_leads(prose: Prose) -> Iterator[tuple[Paragraph, Paragraph | None]]:
    """Each block of code, with the paragraph straight above it."""
    above = None
    for part in sorted([*prose.paragraphs, *prose.others], key=lambda part: part.line):
        if part.kind == "code":
            yield part, above
        above = None if part.kind in ("code", "heading", "directive") else part


def only_lines(found: re.Match[str]) -> str:
    """Return what takes the place of a match, so that the lines after it keep their numbers."""
    return "\n" * found[0].count("\n")
