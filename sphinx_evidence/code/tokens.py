"""Code as tokens, in which what a formatter may change is set aside.

A quote is a fragment on one line, which no parser would accept. So one plain rule splits both it and its
source, whatever the language.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")

_TOKEN = re.compile(
    r"""(?P<prefix>[rRbBuUfFtT]{0,2})(?:
            (?P<long>\"\"\"|''')(?P<lines>(?s:\\.|.){0,20000}?)(?P=long)
          | (?P<mark>["'])(?P<line>(?:\\.|(?!(?P=mark))[^\\\n\f])*+)(?P=mark))
      | (?P<number>(?<![\w.])(?:0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?![\w.]))
      | \w+
      | \.\.\.|[=!]==?|\*\*=?|//=?|<<=?|>>=?|[-+*/%&|^<>:?]=|=>|->|::|&&|\|\||\?\?
      | (?!\\[\n\f])\S""",
    re.VERBOSE,
)
_BEFORE_AN_OPERAND = frozenset(
    "= += -= *= /= //= %= |= &= := => -> , ( [ { : return yield assert raise if elif while for in with del"  # noqa: SIM905
    " import except case".split()
)
_AFTER_AN_OPERAND = frozenset(",;:)]}=")
_WORD_OPERATORS = frozenset(("and", "or", "not", "in", "is", "if", "else", "instanceof"))
_MAY_BARE_A_LIST = frozenset(("=", "return", "yield", "import", "with", "del", "for", "in"))
_LOOSE = frozenset(("and", "or", "not", "if", "lambda"))
"""Operators that bind less tightly than the ``in`` before a bracket."""


@dataclass(slots=True)
class Token:
    text: str
    """Spelt in one way: a string has double quotation marks, and a number small letters."""
    start: int
    end: int
    opener: int = -1
    """The index of the bracket that it stands in, or closes."""
    is_optional: bool = False
    """A trailing comma, a semicolon that ends a line, or a bracket that only serves to wrap lines."""

    @property
    def is_string(self) -> bool:
        return len(self.text) > 1 and self.text[-1] == '"'

    @property
    def is_number(self) -> bool:
        return self.text[0].isdigit()

    @property
    def is_word(self) -> bool:
        return not self.is_string and (self.text[0].isalnum() or self.text[0] == "_")


def tokens_of(code: str, *, python: bool, fragment: bool = False) -> list[Token]:
    """``code`` has no comments. A ``fragment`` has lost its line breaks."""
    tokens: list[Token] = []
    open_at: list[int] = []
    for found in _TOKEN.finditer(code):
        token = Token(_spelling(found), found.start(), found.end(), open_at[-1] if open_at else -1)
        if python and open_at and token.is_string and tokens[-1].is_string:
            tokens[-1].text, tokens[-1].end = _joined(tokens[-1].text, token.text), token.end
            continue
        if token.text in OPENERS:
            open_at.append(len(tokens))
        elif token.text in CLOSERS and open_at:
            open_at.pop()
        tokens.append(token)
    _Layout(code, tokens, python, fragment).mark()
    return tokens


def _spelling(found: re.Match[str]) -> str:
    if found["number"]:
        return re.sub(r"^(?=\.)|(?<=\.)(?!\d)", "0", found[0].lower().replace("e+", "e"))
    if found["prefix"] is None:
        return found[0]
    prefix = "".join(sorted(found["prefix"].lower().replace("u", "")))
    content = re.sub(r"\s+", " ", found["lines"] or found["line"] or "")
    if "\\" in content and "r" not in prefix:
        content = re.sub(r"\\(x..|u....|.)", _escape, content)
    if "f" in prefix:  # a formatter also lays out what is between the braces
        content = re.sub(r"\{[^{}:]*", lambda field: field[0].replace("'", '"').replace(" ", ""), content)
    return f'{prefix}"{content}"'


def _escape(found: re.Match[str]) -> str:
    if found[1] in "'\"":
        return found[1]
    return found[0].lower() if len(found[1]) > 1 else found[0]


def _joined(first: str, second: str) -> str:
    """Python joins strings that stand side by side, and so do its formatters."""
    (prefix, _, head), (other, _, tail) = first.partition('"'), second.partition('"')
    content = (head[:-1] + tail).replace("  ", " ")
    return f'{max(prefix, other, key=len)}"{content}'


@dataclass
class _Layout:
    code: str
    tokens: list[Token]
    python: bool
    fragment: bool

    def mark(self) -> None:
        commas: dict[int, int] = {}
        loose: set[int] = set()
        for at, token in enumerate(self.tokens):
            if token.text == ",":
                commas[token.opener] = commas.get(token.opener, 0) + 1
            elif token.text in _LOOSE:
                loose.add(token.opener)
            elif token.text == ";":
                token.is_optional = self.fragment or self._ends_line(at)
            elif token.text in CLOSERS:
                self._close(at, commas.get(token.opener, 0), token.opener in loose)

    def _text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def _ends_line(self, at: int) -> bool:
        if at + 1 == len(self.tokens):
            return True
        return bool(self.code[self.tokens[at].end : self.tokens[at + 1].start].strip(" "))

    def _starts_statement(self, at: int) -> bool:
        return at == 0 or (at > 0 and self.tokens[at].opener < 0 and self._ends_line(at - 1))

    def _close(self, at: int, commas: int, is_loose: bool) -> None:
        closer = self.tokens[at]
        before = self._text(closer.opener - 1)
        if self.python and self._text(at + 1) == "=" and self._starts_statement(closer.opener):
            before = "for"  # the names on the left of `=` are written as those of a loop are
        groups = closer.text == ")" and closer.opener >= 0 and before in _BEFORE_AN_OPERAND
        if self._text(at - 1) == ",":
            # In `(1,)` the comma makes the tuple.
            makes_tuple = self.python and groups and commas == 1 and before not in ("import", "with")
            self.tokens[at - 1].is_optional = not makes_tuple
        if not groups or closer.opener + 1 == at or (is_loose and before == "in"):
            return
        opener = self.tokens[closer.opener]
        # Outside any other bracket, `x = (1, 2)` is `x = 1, 2`.
        is_bare = before in _MAY_BARE_A_LIST and (opener.opener < 0 or before == "for")
        if (not commas or is_bare) and self._ends_operand(at, before):
            opener.is_optional = closer.is_optional = True

    def _ends_operand(self, at: int, before: str) -> bool:
        after = self._text(at + 1)
        if not after or after in _AFTER_AN_OPERAND or (before, after) == ("for", "in"):
            return True
        if self.python and self.tokens[at + 1].opener < 0 and self._ends_line(at):
            return True
        return self.tokens[at + 1].is_word and after not in _WORD_OPERATORS
