"""Prisma's schema language: models and views, their fields, and the comments that document them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sphinx_evidence.code.words import unwrapped
from sphinx_evidence.features.obligations.model import TaggedFile, Unit, Unparsed
from sphinx_evidence.features.obligations.tags import Comment, Row, Style, read_comment, read_starred

_TOKEN = re.compile(
    r"""(?P<doc>///[^\n]*) | (?P<remark>//[^\n]*) | (?P<block>/\*.*?\*/) | (?P<end>\n)
      | (?P<string>"(?:[^"\\\n]|\\.)*+") | (?P<name>\w[\w-]*) | (?P<bad>"|/\*) | (?P<mark>@@|\S)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENTS = ("doc", "remark", "block")
_MODELS = ("model", "view")
_BLOCKS = (*_MODELS, "enum", "type", "generator", "datasource")
_PAIRS = {"(": ")", "[": "]"}
_MOVE = "Put it in a `///` comment directly above a model or field."


class _Token(NamedTuple):
    kind: str
    text: str
    line: int
    column: int


class _Statement(NamedTuple):
    """The tokens of one line, or of more while a bracket is open. A blank line has none."""

    words: list[_Token]
    comments: list[_Token]


class PrismaSource(TaggedFile):
    """A unit's ``detail`` is its statements, each as a list of words."""

    type = "prisma"

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        self.models: list[Unit] = []
        self._ledger: Unit | None = None
        opener: _Token | None = None
        model: Unit | None = None
        waiting: list[_Token] = []
        for words, comments in _statements(text):
            waiting += comments
            if not words:
                if not comments and not opener:
                    self._detach(waiting)
                    waiting = []
                continue
            unit = None
            if opener is None:
                opener = words[0]
                unit = model = self._open(words)
            elif words[0].text == "}":
                if model:
                    model.spans.append((opener.line, words[0].line))
                opener = model = None
            elif words[-1].text == "{":
                raise Unparsed(f"the `{opener.text}` block is never closed", opener.line, "Add its `}`.")
            elif model:
                model.detail.append([word.text for word in words])
                unit = None if words[0].text == "@@" else self._field(words, model)
            self._document(unit, waiting)
            waiting = []
        if opener:
            raise Unparsed(f"the `{opener.text}` block is never closed", opener.line, "Add its `}`.")
        self._detach(waiting)

    def _open(self, words: Sequence[_Token]) -> Unit | None:
        texts = [word.text for word in words]
        if len(words) != 3 or texts[0] not in _BLOCKS or words[1].kind != "name" or texts[2] != "{":
            message = f"`{' '.join(texts[:3])}` does not open a block, as `model Name {{` does"
            raise Unparsed(message, words[0].line)
        if texts[0] not in _MODELS:
            return None
        model = self.add("model", texts[1], words[0].line)
        model.detail = [texts[:2]]
        self.models.append(model)
        return model

    def _field(self, words: Sequence[_Token], model: Unit) -> Unit:
        texts = [word.text for word in words]
        shape = "".join("n" if w.kind == "name" else "s" if w.kind == "string" else w.text for w in words)
        if not re.fullmatch(r"nn(?:\(s\))?(?:\[\]|\?)?(?:@n(?:\.n)*(?:\(.*\))?)*", shape):
            message = f"`{' '.join(texts[:3])}` is not a field, which has a name, a type and attributes"
            raise Unparsed(message, words[0].line)
        if texts[0] in model.members:
            raise Unparsed(f"`{model.title}` has two fields called `{texts[0]}`", words[0].line)
        kind = "relation" if ("@", "relation") in pairwise(texts) else "column"
        unit = model.members[texts[0]] = self.add(kind, f"{model.title}.{texts[0]}", words[0].line, model)
        unit.detail, unit.spans = [texts], [(words[0].line, words[-1].line)]
        return unit

    def _document(self, unit: Unit | None, tokens: Sequence[_Token]) -> None:
        for comment in self._comments(tokens):
            if unit:
                comment.attach(unit)
                unit.spans.append((tokens[0].line, unit.line))
            else:
                comment.refuse(self, "in a comment that documents no model or field", _MOVE)

    def _detach(self, tokens: Sequence[_Token]) -> None:
        """A comment that stands alone at the top level may hold exclusions."""
        for comment in self._comments(tokens):
            if comment.tags and self._ledger is None:
                self._ledger = self.add("detached comment", "///", tokens[0].line)
                self._ledger.detail = [[]]
            comment.withdrawal = ""
            if self._ledger:
                comment.attach(self._ledger)
                self._ledger.spans.append((tokens[0].line, tokens[-1].line))
            else:
                self.findings += comment.findings

    def _comments(self, tokens: Sequence[_Token]) -> Iterator[Comment]:
        if not any("@" in token.text for token in tokens):
            return
        rows: list[Row] = []
        for token in tokens:
            slashes = len(token.text) - len(token.text.lstrip("/"))
            row = (token.line, token.column + slashes, token.text[slashes:])
            if token.kind == "block":
                yield read_starred(token.text, self.file, token.line, token.column)
            elif token.kind == "doc":
                rows.append(row)
            else:
                read_comment([row], self.file, Style.CODE).refuse(self, "in a `//` comment", _MOVE)
        if rows:
            margin = next(token.column for token in tokens if token.kind == "doc")
            yield read_comment(rows, self.file, Style.CODE, f"\n{' ' * margin}/// ")

    def wording(self, unit: Unit) -> Iterable[str]:
        """A stored format. The order of a model's lines means nothing, so they are sorted."""
        head, *rest = map(unwrapped, unit.detail)
        return [word for words in (head, *sorted(rest)) for word in (*words, "\n")]


def _statements(text: str) -> Iterator[_Statement]:
    statement = _Statement([], [])
    brackets: list[_Token] = []
    line, line_start = 1, 0
    for found in _TOKEN.finditer(text + "\n"):
        token = _Token(found.lastgroup or "", found[0], line, found.start() - line_start)
        if "\n" in token.text:
            line, line_start = line + token.text.count("\n"), found.start() + token.text.rfind("\n") + 1
        if token.kind == "bad":
            raise Unparsed(f"a {'comment' if token.text == '/*' else 'string'} is never closed", token.line)
        if token.kind in _COMMENTS:
            statement.comments.append(token)
            continue
        words = statement.words
        starts_another = words and (token.text == "}" or words[-1].text in ("{", "}"))
        if not brackets and (token.kind == "end" or starts_another):
            yield statement
            statement = _Statement([], [])
        if token.text in _PAIRS:
            brackets.append(token)
        elif token.text in _PAIRS.values():
            if not brackets:
                raise Unparsed(f"`{token.text}` closes nothing", token.line)
            if _PAIRS[brackets[-1].text] != token.text:
                break
            brackets.pop()
        if token.kind != "end":
            statement.words.append(token)
    if brackets:
        raise Unparsed(f"`{brackets[-1].text}` is never closed", brackets[-1].line)
