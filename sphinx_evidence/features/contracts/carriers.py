"""Finding the records in one file's text: in comments, and in fenced blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.contracts.model import MARKER, Record
from sphinx_evidence.markup import LITERAL_DIRECTIVE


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
_RST_DIRECTIVE = re.compile(r"\s*\.\.\s+([\w:.+-]+?)::")
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s|$)")
_DEEPEST = 10


def records(file: str, text: str, language: Language) -> Iterator[Record]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if language is MARKDOWN:
        return _fenced(file, text, 0, 0)
    if language is RST:
        return _in_rst(file, text.expandtabs().split("\n"), 0)
    return _in_comments(file, text, language)


def _in_comments(file: str, text: str, language: Language) -> Iterator[Record]:
    lines, strings, index, counted = text.split("\n"), _Strings(text, language), 0, 0
    for mention in _MENTION.finditer(text):
        index, counted = index + text.count("\n", counted, mention.start()), mention.start()
        opening = re.fullmatch(rf"\s*({language.comment})\s*{MARKER}:\s*", lines[index], re.IGNORECASE)
        if opening is None or strings.hold(mention.start()):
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


class _Strings:
    """Which places in a file are inside a string. It is lexed only when one may be."""

    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language
        self._tokens: Iterator[tuple[int, bool]] | None = None
        self._token = (0, False)

    def hold(self, offset: int) -> bool:
        """Offsets must be asked for in rising order."""
        if self._tokens is None:
            counts = ((quote, self._text.count(quote, 0, offset)) for quote in self._language.quotes)
            if not any(count % 2 or (count and quote in ("<<", 'R"')) for quote, count in counts):
                return False
            self._tokens = self._lex()
        while self._token[0] <= offset:
            self._token = next(self._tokens, (len(self._text), False))
        return self._token[1]

    def _lex(self) -> Iterator[tuple[int, bool]]:
        """Where each token ends, and whether it is a string."""
        from pygments.lexers import get_lexer_by_name

        for start, kind, value in get_lexer_by_name(self._language.lexer).get_tokens_unprocessed(self._text):
            yield start + len(value), str(kind).startswith("Token.Literal.String")


def _fenced(file: str, text: str, above: int, depth: int) -> Iterator[Record]:
    """A fence inside a directive such as ``note`` is part of the page. In any other fence it is quoted."""
    from sphinx_evidence.history.directives import block_parser

    for token in block_parser().parse(text):
        if token.type not in ("fence", "colon_fence") or token.map is None:
            continue
        info, first = token.info.strip(), above + token.map[0] + 1
        rows = token.content.removesuffix("\n").split("\n") if token.content else []
        if _FENCE_INFO.fullmatch(info) and (token.type == "fence" or info.startswith("{")):
            body = [
                row for row in enumerate(rows, first + 1) if not (info[0] == "{" and _OPTION.match(row[1]))
            ]
            record = Record.parse(Place(file, first), body)
            if token.map[1] - token.map[0] < len(rows) + 2:
                record.findings.append(finding("contract-syntax", record.place, "the fence is never closed"))
            yield record
        elif (name := re.match(r"\{([\w:-]+)\}", info)) and depth < _DEEPEST:
            if name[1] == "eval-rst":
                yield from _in_rst(file, rows, first)
            elif not LITERAL_DIRECTIVE.fullmatch(name[1]):
                yield from _fenced(file, token.content, first, depth + 1)


def _in_rst(file: str, lines: Sequence[str], above: int) -> Iterator[Record]:
    quoted_beyond: int | None = None  # the indentation of the line that opened a literal block
    for index, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if not line.strip() or (quoted_beyond is not None and indent > quoted_beyond):
            continue
        directive = _RST_DIRECTIVE.match(line)
        literal = LITERAL_DIRECTIVE.fullmatch(directive[1]) if directive else line.rstrip().endswith("::")
        quoted_beyond = indent if literal else None
        if _RST_START.fullmatch(line):
            quoted_beyond, body = indent, []
            for at in range(index + 1, len(lines)):
                row = lines[at]
                if not directive and row.startswith(" " * indent + "..  "):
                    row = row.replace("..", "  ", 1)
                if row[: indent + 1].strip():
                    break
                if not (directive and _OPTION.match(row)):
                    body.append((above + at + 1, row))
            yield Record.parse(Place(file, above + index + 1), body)
