"""Code as the words that a fingerprint is taken from.

The words come from our own patterns and not from a parser's tree, so no upgrade of a parser changes them.
What a formatter adds when it wraps a line is left out. This is a stored format, held by golden tests.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

WORD = r"[0-9A-Za-z_$]+|\S"
OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
_BEFORE_VALUE = frozenset(("=", ">", "return", "if", "elif", "while", "assert", "import", "in", "with"))
_BEFORE_TUPLE = _BEFORE_VALUE | frozenset(("yield", "else", "and", "or", "not", "is", *"([{,:+*%<"))


@dataclass(slots=True)
class _Bracket:
    at: int
    commas: int = 0


def unwrapped(words: Sequence[str]) -> list[str]:
    """Without trailing separators, a union's leading bar, and parentheses around a whole value."""
    kept: list[str] = []
    dropped: set[int] = set()
    brackets: list[_Bracket] = []
    for index, word in enumerate(words):
        if word in OPENERS:
            brackets.append(_Bracket(len(kept)))
        elif word == "," and brackets:
            brackets[-1].commas += 1
        elif word == "|" and kept[-1:] in (["="], [":"]):
            continue
        elif word in CLOSERS and brackets:
            bracket = brackets.pop()
            before = kept[bracket.at - 1] if bracket.at else ""
            lone_tuple = word == ")" and bracket.commas == 1 and before in _BEFORE_TUPLE - {"import", ">"}
            if kept[-1] == ";" or (kept[-1] == "," and not lone_tuple):
                kept.pop()
            is_filled = len(kept) > bracket.at + 1
            if word == ")" and is_filled and _is_whole_value(before, bracket, words[index + 1 : index + 3]):
                dropped.add(bracket.at)
                continue
        kept.append(word)
    return [word for index, word in enumerate(kept) if index not in dropped]


def _is_whole_value(before: str, bracket: _Bracket, after: Sequence[str]) -> bool:
    ends_value = list(after) in ([], [":"]) or after[0] == ";"
    return before in _BEFORE_VALUE and ends_value and (before == "import" or not bracket.commas)


def literal(text: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in text.split("\n"))
