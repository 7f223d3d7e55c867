"""YAML, as another way to write JSON.

PyYAML's own loaders follow YAML 1.1, where ``no`` is false, ``04:10`` is 250 and a date is an object. So
only its parser is used, and the values are built here from its events, with JSON's types.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from sphinx_evidence.core.positioned.tree import (
    DataPath,
    Member,
    ParseError,
    Repeat,
    Span,
    TooLarge,
    Tree,
    empty,
    leftovers,
    number,
    too_deep,
)

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_COMMENT = re.compile(r"[ \t]+#")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_BREAK_SPACE = re.compile(r"^[ -]*(?:\w+:)?\xa0", re.MULTILINE)
_QUOTE_IT = "Put the whole text in double quotes."
# The C parser's words, then the Python one's, for the slips that are commonly made.
_CAUSES = (
    ("mapping values are not allowed", "a colon and a space stand in unquoted text, or the line is "
     "indented too far", "Put text that holds `: ` in double quotes, and line up the keys of one object."),
    ("cannot start any token", "unquoted text cannot start with this character", _QUOTE_IT),
    ("escape", "a backslash in double quotes starts no valid escape", "Write `\\\\`, or use single quotes."),
    ("unexpected end of stream", "a quote is never closed", "Add the closing quote."),
    ("expected key|expected '-'|expected <block end>", "the indentation is uneven, or text follows a "
     "closing quote", "Line up the keys of one object, and quote the whole of a text or none of it."),
)  # fmt: skip

ALIAS_ALLOWANCE = 1_000_000
"""Characters that aliases may repeat in all, beyond ten times the length of the text."""


class _Value(NamedTuple):
    data: Any
    size: int
    """About how many characters it has, with every alias written out."""
    height: int


@dataclass(slots=True)
class _Open:
    """A container whose end has not been read yet."""

    data: Any
    event: Any
    members: dict[str | int, Member] = field(default_factory=dict)
    key: Any = None
    """The event of the key that awaits its value."""
    size: int = 1
    height: int = 0
    end: int = 0


def parse_yaml(text: str, max_depth: int) -> Tree:
    """Parse ``text``, or raise ParseError. Of two equal keys the last wins."""
    if bad := _UNPRINTABLE.search(text):
        code = ord(bad[0])
        fix = f"Delete it, or write `\\u{code:04x}` inside double quotes."
        raise ParseError(f"the control character U+{code:04X} is not allowed in YAML", bad.start(), fix)
    builder = _Builder(text, max_depth)
    try:
        for event in yaml.parse(text, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise leftovers(text) or _explain(error, text, max_depth) from None
    if builder.tree is None:
        raise empty()
    return builder.tree


def _explain(error: yaml.MarkedYAMLError, text: str, max_depth: int) -> ParseError:
    problem = error.problem or "cannot be read"
    # These two are noticed only further on; the context is where the author must look.
    late = "end of stream" in problem or "expected ':'" in problem
    mark = error.context_mark if late else error.problem_mark
    at = min(mark.index, len(text)) if mark else 0
    if "depth" in problem:  # the C parser reads ahead, and can meet its own limit before we meet ours
        return too_deep(max_depth, at)
    if text.startswith("\t", at):
        return ParseError("a tab cannot indent YAML", at, "Indent with spaces.")
    previous_line = text.rfind("\n", 0, max(text.rfind("\n", 0, at), 0)) + 1
    if space := _NO_BREAK_SPACE.search(text, previous_line, at + 80):
        return ParseError("a no-break space is not a space to YAML", space.end() - 1, "Type a plain space.")
    for words, cause, fix in _CAUSES:
        if re.search(words, problem):
            return ParseError(cause, at, fix)
    return ParseError(f"the YAML does not parse: {problem} {error.context or ''}".strip(), at)


class _Builder:
    def __init__(self, text: str, max_depth: int) -> None:
        self.tree: Tree | None = None
        self._text = text
        self._max_depth = max_depth
        self._allowance = ALIAS_ALLOWANCE + 10 * len(text)
        self._open: list[_Open] = []
        self._anchors: dict[str, _Value] = {}
        self._members: dict[int, dict[str | int, Member]] = {}
        self._repeats: list[Repeat] = []
        self._cut_short: list[tuple[DataPath, int]] = []

    def take(self, event: Any) -> None:
        start = event.start_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            self._close(event)
        elif not isinstance(event, yaml.NodeEvent):
            return
        elif self.tree is not None:
            if not (isinstance(event, yaml.ScalarEvent) and event.value == ""):  # a closing `---` is harmless
                raise ParseError("a second YAML document starts here", start, "Keep one document in a file.")
        elif getattr(event, "tag", None):
            fix = "Remove the tag. If the `!` is part of the text, put the text in double quotes."
            raise ParseError("YAML tags are not allowed", start, fix)
        elif self._open and self._open[-1].key is None and isinstance(self._open[-1].data, dict):
            if not isinstance(event, yaml.ScalarEvent):
                raise ParseError("a key must be text", start, "Put text that starts with `{` in quotes.")
            self._open[-1].key = event
        elif isinstance(event, yaml.ScalarEvent):
            self._scalar(event)
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event)
        elif len(self._open) == self._max_depth:
            raise too_deep(self._max_depth, start)
        else:
            self._open.append(_Open({} if isinstance(event, yaml.MappingStartEvent) else [], event))

    def _scalar(self, event: Any) -> None:
        data, start, end = event.value, event.start_mark.index, event.end_mark.index
        if not event.style:
            if data in _WORDS:
                data = _WORDS[data]
            elif _NUMBER.fullmatch(data):
                data = number(data)
            elif comment := _COMMENT.match(self._text, end):
                self._cut_short.append((self._path(), comment.end() - 1))
        self._add(_Value(data, len(event.value) + 1, 0), start, end, event.anchor)

    def _alias(self, event: Any) -> None:
        start = event.start_mark.index
        value = self._anchors.get(event.anchor)
        if value is None:
            fix = "Define the anchor first. If the `*` is part of the text, put the text in double quotes."
            raise ParseError(f"the alias `*{event.anchor}` names no complete value before it", start, fix)
        self._allowance -= value.size
        if self._allowance < 0:
            fix = "Write the values out, or repeat less."
            raise TooLarge("YAML aliases expand to far more than the file holds, past the limit", start, fix)
        if len(self._open) + value.height > self._max_depth:
            raise too_deep(self._max_depth, start)
        self._add(value, start, event.end_mark.index, None)

    def _close(self, event: Any) -> None:
        done = self._open.pop()
        start = done.event.start_mark.index
        self._members[start] = done.members
        # A block's end event comes after any blank lines and comments, which are not part of it.
        end = event.end_mark.index if done.event.flow_style else done.end
        self._add(_Value(done.data, done.size, done.height + 1), start, end, done.event.anchor)

    def _add(self, value: _Value, start: int, end: int, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = value
        if not self._open:
            members = self._members
            self.tree = Tree(
                value.data, Span(start, end), lambda at: members.get(at, {}), self._repeats, self._cut_short
            )
            return
        parent = self._open[-1]
        parent.size += value.size
        parent.height = max(parent.height, value.height)
        parent.end = end
        if parent.key is None:
            parent.members[len(parent.data)] = (start, start, start, end)
            parent.data.append(value.data)
        else:
            self._set(parent, value.data, start, end)
            parent.key = None

    def _set(self, parent: _Open, data: Any, start: int, end: int) -> None:
        key, key_start, key_end = parent.key.value, parent.key.start_mark.index, parent.key.end_mark.index
        parent.size += len(key)
        if key == "<<" and not parent.key.style:
            for merged in data if isinstance(data, list) else [data]:
                if not isinstance(merged, dict):
                    raise ParseError("`<<` can merge only objects", start, "Name an object's anchor.")
                parent.data.update({k: v for k, v in merged.items() if k not in parent.data})
            return
        if parent.event.flow_style and start == end and ":" not in self._text[key_end:start]:
            raise ParseError("a comma inside `{ }` cuts unquoted text short", key_start, _QUOTE_IT)
        if key in parent.members:
            self._repeats.append(Repeat(self._path(), parent.members[key][0], key_start))
        parent.members[key] = (key_start, key_end, start, end)
        parent.data[key] = data

    def _path(self) -> DataPath:
        """The path of the value being read."""
        return tuple(len(level.data) if level.key is None else level.key.value for level in self._open)
