"""Telling whether a statement still gives a value that its evidence has lost."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from typing import Any

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.english.amounts import amounts, not_quoted
from sphinx_evidence.english.values import amount_of, find_text, gives_amount, text_of
from sphinx_evidence.evidence.model import Unsure

_LITERAL = re.compile(
    r""""(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<word>(?<![\w.])[\d.][\w.]*|\b[A-Z]\w*\d\w*|\b(?i:true|false)\b)"""
)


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
        said = (each for each in amounts(statement) if gives_amount(each, was))
        return next((each.text for each in said if not (now and gives_amount(each, now))), None)
    text = str(old) if isinstance(old, bool) else text_of(old)
    if text and text != text_of(new) and (span := find_text(text.lower(), statement.lower())):
        return statement[slice(*span)]
    return None


def text_given(statement: str, before: str, after: str) -> str | None:
    """The words of the statement that give a figure or a literal which only the text ``before`` has."""
    if figures := set(not_quoted(statement, after)) - set(not_quoted(statement, before)):
        return min(amount.text for amount in figures)
    gone = _literals(before) - _literals(after)
    return next(filter(None, (value_given(statement, "", literal, None) for literal in gone)), None)


def _literals(text: str) -> Counter[str]:
    found = (match["double"] or match["single"] or match["word"] for match in _LITERAL.finditer(text))
    return Counter(
        literal.replace("_", "").rstrip(".") if literal[0].isdigit() else literal for literal in found
    )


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
