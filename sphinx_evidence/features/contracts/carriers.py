"""Finding the records in one file's text: in comments, and in fenced blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sphinx_evidence.code.lexing import DOCSTRING, STRING, kinds_of
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.contracts.model import MARKER, Record
from sphinx_evidence.markup import Element, holds_markup, read_markup


@dataclass(frozen=True)
class Language:
    lexer: str
    """Its name in Pygments."""
    comment: str = ""
    """A pattern for what opens a comment line."""
    quotes: tuple[str, ...] = ()
    """The delimiters of strings that may run over several lines."""


_SLASHES = r"//[/!]?|/\*[*!]?|\*|"
MARKDOWN, RST, SHELL = Language("markdown"), Language("rst"), Language("bash", "#", ("<<", '"', "'"))
PYTHON = Language("python", "#", ('"""', "'''"))
LANGUAGES = {
    suffix: language
    for suffixes, language in {
        "md markdown mdx myst tmpl": MARKDOWN,
        "rst rest": RST,
        "py pyi pyw": PYTHON,
        "sh bash zsh ksh": SHELL,
        "yml yaml": Language("yaml", "#"),  # a block of text is often a script, with real comments
        "toml": Language("toml", "#", ('"""', "'''")),
        "js jsx mjs cjs": Language("javascript", _SLASHES, ("`",)),
        "ts tsx mts cts": Language("typescript", _SLASHES, ("`",)),
        "go": Language("go", _SLASHES, ("`",)),
        "rs": Language("rust", _SLASHES, ('"',)),
        "c h cc cpp cxx hpp hh": Language("cpp", _SLASHES, ('R"',)),
        "sql": Language("sql", r"--|/\*|\*|", ("'",)),
    }.items()
    for suffix in suffixes.split()
}
_MENTION = re.compile(rf"{MARKER}:[ \t]*$", re.IGNORECASE | re.MULTILINE)
_FENCE_INFO = re.compile(rf"(?:\{{(?:code|code-block|sourcecode)\}}\s+)?{MARKER}", re.IGNORECASE)
_RST_START = re.compile(rf"(\s*)\.\.\s+(?:{MARKER}:|(?:code|code-block|sourcecode)::\s+{MARKER})\s*", re.I)
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s|$)")


def records(file: str, text: str, language: Language) -> Iterator[Record]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if language is MARKDOWN:
        return _in_markdown(file, text)
    if language is RST:
        return _in_rst(file, text.expandtabs().split("\n"), 0)
    return _in_comments(file, text, language)


def _in_comments(file: str, text: str, language: Language) -> Iterator[Record]:
    lines, kinds, index, counted = text.split("\n"), "", 0, 0
    for mention in _MENTION.finditer(text):
        index, counted = index + text.count("\n", counted, mention.start()), mention.start()
        opening = re.fullmatch(rf"\s*({language.comment})\s*{MARKER}:\s*", lines[index], re.IGNORECASE)
        if opening is None:
            continue
        if not kinds and _may_be_in_string(text, mention.start(), language):
            kinds = kinds_of(text, language.lexer)
        if kinds and kinds[mention.start()] in (STRING, DOCSTRING):
            continue
        in_block = "*" in opening[1] or not opening[1]
        if in_block and text.rfind("/*", 0, mention.start()) <= text.rfind("*/", 0, mention.start()):
            continue
        marker = r"(?:\*(?!/)|(?=[^*\s]))" if in_block else re.escape(opening[1])
        body = []
        for at in range(index + 1, len(lines)):
            row, closes, _rest = lines[at].partition("*/") if in_block else (lines[at], "", "")
            line = re.match(rf"(\s*)({marker})(.*)", row)
            if line is None or not (line[3] if line[2] else line[1]).startswith(("  ", "\t", " \t")):
                break
            body.append((at + 1, line[3]))
            if closes:
                break
        yield Record.parse(Place(file, index + 1), body)


def _may_be_in_string(text: str, offset: int, language: Language) -> bool:
    """Lexing is slow, and is spared where every long string before this place looks closed."""
    counts = ((quote, text.count(quote, 0, offset)) for quote in language.quotes)
    return any(count % 2 or (count and quote in ("<<", 'R"')) for quote, count in counts)


def _in_markdown(file: str, text: str) -> Iterator[Record]:
    """A fence inside a directive such as ``note`` is part of the page. In any other fence it is quoted."""

    def enter(directive: Element) -> bool:
        return directive.name not in ("", "eval-rst") and holds_markup(directive)

    for fence in read_markup(text, markdown=True, enter=enter).walk("literal", "directive"):
        if fence.name == "eval-rst":
            yield from _in_rst(file, fence.rows, fence.first)
        elif _FENCE_INFO.fullmatch(fence.info) and (fence.name or fence.kind == "literal"):
            rows = enumerate(fence.rows, fence.first + 1)
            body = [(number, row) for number, row in rows if not (fence.name and _OPTION.match(row))]
            record = Record.parse(Place(file, fence.first), body)
            if not fence.is_closed:
                record.findings.append(finding("contract-syntax", record.place, "the fence is never closed"))
            yield record


def _in_rst(file: str, lines: Sequence[str], above: int) -> Iterator[Record]:
    for element in read_markup("\n".join(lines), markdown=False).walk("comment", "directive"):
        if opening := _RST_START.fullmatch(lines[element.first - 1]):
            rows = _rst_body(lines, element, len(opening[1]))
            yield Record.parse(Place(file, above + element.first), [(above + n, row) for n, row in rows])
        elif element.kind == "comment" and MARKER.lower() in element.text.lower():
            yield from _in_rst(file, lines[element.first : element.last], above + element.first)


def _rst_body(lines: Sequence[str], opening: Element, indent: int) -> Iterator[tuple[int, str]]:
    """A record in a comment may repeat the two dots on each line."""
    for number, row in enumerate(lines[opening.first :], opening.first + 1):
        if opening.kind == "comment" and row.startswith(" " * indent + "..  "):
            row = row.replace("..", "  ", 1)
        if row[: indent + 1].strip():
            return
        if opening.kind == "comment" or not _OPTION.match(row):
            yield number, row
