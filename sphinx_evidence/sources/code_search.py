"""A quote in code or settings, which are compared by tokens so that a formatter cannot break it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from sphinx_evidence.code.lexing import COMMENT, DOCSTRING, KEYWORD, OPERATOR, STRING
from sphinx_evidence.code.tokens import CLOSERS, OPENERS, Token, tokens_of
from sphinx_evidence.sources.matching import Match

_SOFT = frozenset("(),;")
"""The tokens that may be optional. The search leaves them out, and compares them afterwards."""
_NEEDS_NO_SPACE = frozenset("()[]{},;=:")
_GIVES_A_VALUE = frozenset(("=", ":", ":=", "=>", "+=", "?=", "return"))
_ENDS_A_VALUE = frozenset((*",;)]}{:=\\", "=>"))
_ARITHMETIC = frozenset((*"+-*/%|&^", "**", "//", "<<", ">>"))
_CONDITIONS = frozenset(("if", "unless", "and", "or", "not", "in", "is"))
_NAME = re.compile(r'"?[^\W\d]')


class CodeSearch:
    def __init__(self, text: str, kinds: str, language: str) -> None:
        self._kinds, self._language, self._python = kinds, language, language == "python"
        parts: list[str] = []
        done = 0
        for comment in re.finditer(f"[{COMMENT}{DOCSTRING}]+", kinds):
            parts += (text[done : comment.start()], " " * len(comment[0]))
            done = comment.end()
        self._code = "".join(parts) + text[done:]
        self.tokens = tokens_of(self._code, python=self._python)
        self._other_values: dict[object, list[Match]] = {}
        self._starts = [token.start for token in self.tokens]

    @cached_property
    def _skeleton(self) -> tuple[str, list[int], list[int]]:
        """The hard tokens as one text, with the offset in it and the index of each."""
        indexes = [at for at, token in enumerate(self.tokens) if token.text not in _SOFT]
        texts = [self.tokens[at].text for at in indexes]
        return _joined(texts), list(accumulate((len(text) + 1 for text in texts), initial=0)), indexes

    def find(self, quote: str, start: int, end: int, *, at_least: int = 2) -> Iterator[Match]:
        """Each occurrence that starts between the offsets, if the quote has ``at_least`` so many tokens."""
        ours = tokens_of(quote, python=self._python, fragment=True)
        hard = [at for at, token in enumerate(ours) if token.text not in _SOFT]
        if len(hard) < at_least:
            return
        skeleton, offsets, indexes = self._skeleton
        wanted = _joined([ours[at].text for at in hard])
        at = offsets[bisect_left(indexes, bisect_left(self._starts, start))] - 1
        while (at := skeleton.find(wanted, at + 1)) >= 0:
            first = bisect_left(offsets, at)
            if self.tokens[indexes[first]].start >= end:
                return
            if match := self._aligned(ours, hard, indexes[first : first + len(hard)]):
                yield match

    def _aligned(self, ours: list[Token], hard: list[int], theirs: list[int]) -> Match | None:
        tokens = self.tokens
        for (a, b), (c, d) in zip(pairwise(hard), pairwise(theirs), strict=True):
            if not _spellings(ours[a + 1 : b]) & _spellings(tokens[c + 1 : d]):
                return None
            is_spaced = ours[a].end < ours[b].start, tokens[c].end < tokens[d].start
            if b == a + 1 and d == c + 1 and is_spaced[0] != is_spaced[1] and not self._is_layout(c, d):
                return None
        first = self._reach(ours[: hard[0]][::-1], theirs[0], -1)
        last = self._reach(ours[hard[-1] + 1 :], theirs[-1], 1)
        return None if first is None or last is None else Match(tokens[first].start, tokens[last].end)

    def _is_layout(self, left: int, right: int) -> bool:
        """A space means something in `rm -r / tmp`, and in a setting's value."""
        sides = self.tokens[left], self.tokens[right]
        kinds = self._kinds[sides[0].end - 1], self._kinds[sides[1].start]
        if kinds == (STRING, STRING):
            return False
        return OPERATOR in kinds or KEYWORD in kinds or any(side.text in _NEEDS_NO_SPACE for side in sides)

    def _reach(self, ours: Sequence[Token], at: int, step: int) -> int | None:
        """The token that answers the last of the brackets and commas at one end of a quote."""
        for token in ours:
            next_at = at + step
            while self._is_optional(next_at) and self.tokens[next_at].text != token.text:
                next_at += step
            if 0 <= next_at < len(self.tokens) and self.tokens[next_at].text == token.text:
                at = next_at
            elif not (token.is_optional or (token.text == "," and self._text(next_at) in CLOSERS)):
                return None
        return at

    def _text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def _is_optional(self, at: int) -> bool:
        return 0 <= at < len(self.tokens) and self.tokens[at].is_optional

    def _gap(self, at: int) -> str:
        """What stands between a token and the one before it."""
        return self._code[self.tokens[at - 1].end : self.tokens[at].start]

    def _starts_statement(self, at: int) -> bool:
        gap = self._gap(at)
        opener = self._text(self.tokens[at].opener)
        is_wrapped = opener in ("(", "[") or (self._python and opener == "{")
        return bool(gap.strip(" ")) and "\\" not in gap and not is_wrapped

    def span_of(self, match: Match) -> tuple[int, int] | None:
        """The first and last token of a match, unless it ends inside a token or a comment."""
        last = bisect_left(self._starts, match.end) - 1
        if last < 0 or self.tokens[last].end != match.end:
            return None
        return max(bisect_right(self._starts, match.start) - 1, 0), last

    def value_goes_on(self, first: int, last: int) -> bool:
        """Whether the tokens end with a value, which the source makes longer."""
        token, at = self.tokens[last], last + 1
        if at == len(self.tokens) or not (token.is_word or token.is_string or token.text in CLOSERS):
            return False
        following, giver = self.tokens[at], self._giver(first, last)
        kind, is_glued = self._kinds[following.start], not self._gap(at)
        if self._starts_statement(at):  # few languages let a line go on from the one above
            return giver is not None and kind == OPERATOR and self._goes_on_below(at)
        if following.text == ",":
            is_tuple = self._python and following.opener < 0 and self._text(giver or 0) != ":"
            return giver is not None and (kind == STRING or is_tuple)
        if following.text in _ENDS_A_VALUE or self._closes_tag(at):
            return False
        if giver is None:
            is_literal = token.is_number or token.is_string
            return (
                is_literal and following.text in _ARITHMETIC and (kind == OPERATOR or not self._is_flag(at))
            )
        if kind == KEYWORD:  # a style sheet's values are keywords
            return following.text in _CONDITIONS or self._language in ("css", "scss", "less")
        if is_glued or kind in (OPERATOR, STRING):
            return True
        # `margin: 0 auto` goes on. `A=1 make` and `id="a" class="b"` do not.
        return bool(self._gap(giver + 1)) and self._text(at + 1) != "="

    def _goes_on_below(self, at: int) -> bool:
        text = self.tokens[at].text
        is_spaced_operator = text in ("+", "*", "/", "?") and not self._is_flag(at)
        return not self._python and (text in (".", "&&", "||", "??") or is_spaced_operator)

    def _is_flag(self, at: int) -> bool:
        """As in `-v` or `/tmp`: a sign with a space before it and none after."""
        return bool(self._gap(at)) and at + 1 < len(self.tokens) and not self._gap(at + 1)

    def _closes_tag(self, at: int) -> bool:
        text = self.tokens[at].text
        return (text == ">" and not self._gap(at)) or (text in "/?" and self._text(at + 1) == ">")

    def _giver(self, first: int, last: int) -> int | None:
        """The `=` or `:` among these tokens that the value at their end belongs to."""
        at = last
        while at >= first:
            token = self.tokens[at]
            if token.text in _GIVES_A_VALUE:
                return at
            if token.text in CLOSERS and token.opener >= 0:
                at = token.opener
            elif token.text in (",", ";") or (token.text in OPENERS and not token.is_optional):
                return None
            if at > first and self._starts_statement(at) and self._text(at - 1) not in _GIVES_A_VALUE:
                return None
            at -= 1
        return None

    @cached_property
    def _givers(self) -> dict[str, list[int]]:
        """By name, each `=` or `:` that gives it a value."""
        givers: dict[str, list[int]] = {}
        for at, token in enumerate(self.tokens):
            if token.text in ("=", ":", ":=", "+=", "-=", "*=") and (name := self._name_before(at)):
                givers.setdefault(name, []).append(at)
        return givers

    def _name_before(self, at: int) -> str:
        """With its dots and hyphens, and without the type in `LIMIT: int = 1`."""
        is_typed = self._text(at) == "=" and self._text(at - 2) == ":" and not self._starts_statement(at - 1)
        first = last = at - 3 if is_typed else at - 1
        if first < 0:
            return ""
        while first > 1 and self._text(first - 1) in (".", "-") and not self._gap(first):
            first -= 2
        name = "".join(token.text for token in self.tokens[first : last + 1])
        return name if _NAME.match(name) else ""

    def other_values(self, first: int, last: int) -> Iterator[Match]:
        """When these tokens give a name its value, each other place that gives that name another."""
        own = self._giver(first, last)
        if own is None or any(token.text in OPENERS for token in self.tokens[first:own]):
            return
        name, value = self._name_before(own), self._value(own, last - own)
        key = (name, self._manner(own), repr(value))
        if key not in self._other_values:  # many claims may quote one repeated line
            self._other_values[key] = list(self._others(own, name, last - own))
        yield from self._other_values[key]

    def _others(self, own: int, name: str, count: int) -> Iterator[Match]:
        value = self._value(own, count)
        for at in self._givers.get(name, ()):
            passes_it_on = self._text(at + 1) == name
            if at == own or passes_it_on or self._manner(at) != self._manner(own):
                continue
            if self._value(at, count) != value:
                yield Match(self.tokens[at - 1].start, self.tokens[at].end)

    def _manner(self, giver: int) -> tuple[bool, bool]:
        """A key is no rival to a variable, nor is an argument."""
        return self._text(giver) == ":", self._text(self.tokens[giver].opener) == "("

    def _value(self, giver: int, count: int) -> tuple[list[str], bool]:
        last = min(giver + count, len(self.tokens) - 1)
        return [token.text for token in self.tokens[giver : last + 1]], self.value_goes_on(giver, last)


def _joined(texts: Sequence[str]) -> str:
    return "\0" + "\0".join(texts) + "\0"


def _spellings(soft: Sequence[Token]) -> set[str]:
    """With and without the optional ones."""
    return {"".join(t.text for t in soft), "".join(t.text for t in soft if not t.is_optional)}
