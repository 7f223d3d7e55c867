"""Telling whether a statement still gives a value that its evidence has lost."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from typing import Any

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.code.spelling import literal_value
from sphinx_evidence.english.amounts import Amount, amounts, not_quoted
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.values import amount_of, gives_amount, gives_in_another_unit, text_of
from sphinx_evidence.evidence.model import Unsure

_LITERAL = re.compile(r""""[^"\n]+"|'[^'\n]+'|\b[A-Za-z]+\d+\b|\b(?i:true|false)\b""")
_NAMED_NUMBER = re.compile(r"(?:(\w+) ?[=:] ?)?(?<![\w.])(\d[\w.]*)")
_WORD = re.compile(r"[^\W_]+(?:\.\d+)*")
_WORDS = {
    "True": "true|enabled|on by default",
    "False": "false|disabled|off by default",
    "None": "none|null|nil",
}


def value_given(statement: str, name: str, old: Any, new: Any) -> str | None:
    """The words of the statement that give the ``old`` value, or an item of it, and not the ``new`` one."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = (value_given(statement, str(key), item, new.get(key)) for key, item in old.items())
        return next(filter(None, found), None)
    if isinstance(old, list | tuple | set | frozenset):
        kept = list(new) if isinstance(new, list | tuple | set | frozenset) else [new]
        return next(
            filter(None, (value_given(statement, name, item, None) for item in old if item not in kept)), None
        )
    if old == new and type(old) is type(new):
        return None
    was, now = amount_of(old, name), amount_of(new, name)
    if was:
        if now and any(_may_give(said, now) for said in amounts(statement) if not said.is_incidental):
            return None  # as in "raised from 100 to 200"
        return next((said.text for said in amounts(statement) if _may_give(said, was)), None)
    if old is None or isinstance(old, bool):
        gives_old, gives_new = (
            re.search(rf"(?i)\b(?:{_WORDS.get(str(each), '(?!)')})\b", statement) for each in (old, new)
        )
        return gives_old[0] if gives_old and not gives_new else None
    return _word_given(statement, text_of(old) or "", text_of(new) or "")


def _may_give(said: Amount, known: Amount) -> bool:
    return gives_amount(said, known) or gives_in_another_unit(said, known)


def _word_given(statement: str, before: str, after: str) -> str | None:
    """A word or a number of the statement that only the text ``before`` has."""
    gone = set(_WORD.findall(before.lower())) - set(_WORD.findall(after.lower())) - STOP_WORDS
    return next((word for word in _WORD.findall(statement) if word.lower() in gone), None)


def text_given(statement: str, before: str, after: str, *, is_code: bool = False) -> str | None:
    """The words of the statement that give a figure or a word which only the text ``before`` has.

    In code, only literals count, and names such as ``sha256``. Other names come and go in any rewrite.
    """
    if figures := set(not_quoted(statement, after)) - set(not_quoted(statement, before)):
        return min(amount.text for amount in figures)
    if not is_code:
        return _word_given(statement, before, after)
    old, new = (Counter(_NAMED_NUMBER.findall(text)) for text in (before, after))
    changed = (
        (name, number)
        for name, number in old - new
        if name or old[name, number] > sum(n == number for _, n in new.elements())
    )
    for name, number in changed:
        if given := value_given(statement, name, literal_value(number), None):
            return given
    literals = " ".join(match[0] for match in _LITERAL.finditer(before))
    return _word_given(re.sub(r"(?<=[A-Z])-(?=\d)", "", statement), literals, after)


def constant_given(statement: str, old: Definition, then: Codebase, now: Codebase) -> str | None:
    """The words of the statement that give the earlier value of ``old``, or of a constant that it reads."""
    for earlier in (old, *then.constants_read_by(old)):
        with contextlib.suppress(Unknown):
            values = earlier.value().data, now.find(earlier.file, earlier.name).value().data
            if given := value_given(statement, earlier.name[-1], *values):
                return given
    return None


def refuse_old_value(given: str | None) -> None:
    """New evidence under a statement that still gives the old value would only hide the change."""
    if given:
        raise Unsure(f"the statement still says {given}, and the evidence no longer does; edit it first")
