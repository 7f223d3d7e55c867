"""Whether a stated value is the one that a definition gives."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.python.defaults import Default, Expression
from sphinx_evidence.code.languages.python.values import value_of_text
from sphinx_evidence.code.spelling import is_written, shown
from sphinx_evidence.english.amounts import Amount, amounts, is_same
from sphinx_evidence.english.values import amount_of, gives_amount, text_of
from sphinx_evidence.features.audit.in_code.defaults import key_of, value_of
from sphinx_evidence.features.audit.in_code.stated import PYTHON, Stated

_MANIFESTS = (("pyproject.toml", "project", PYTHON), ("setup.cfg", "options", "python_requires"))
_THIS_PROJECT = re.compile(r"this (?:package|project|library|tool|extension|plugin|app|application)")


class Pair(NamedTuple):
    stated: Stated
    default: Default
    data: Any
    agrees: bool
    has_rivals: bool = False
    """It may as well be about a namesake with the same value."""
    is_overwritten: bool = False
    """It only holds the place of a value that other code puts there."""

    @property
    def shown(self) -> str:
        if isinstance(self.data, Expression):
            return self.data.text
        return shown(self.data, python=self.default.file.suffix == ".py")


def compared(stated: Stated, default: Default, code: Codebase) -> Pair | None:
    is_same = _is_same_expression(stated.words, default.expression)
    with contextlib.suppress(Unknown):
        data = value_of(default, code).data
        agrees = is_same or _agrees(stated, data, default.name[-1])
        # What a look-up falls back on counts for nothing if a framework has set the name to None.
        if agrees or (agrees is False and (default.kind, stated.words.strip("`")) != ("call", "None")):
            return Pair(stated, default, data, agrees)
    return Pair(stated, default, default.expression, True) if is_same else None


def _is_same_expression(words: str, expression: Expression | None) -> bool:
    """A page may give what the code has, such as `settings.LOGIN_URL`, and not what that comes to."""
    with contextlib.suppress(RecursionError):
        return bool(expression and words.startswith("`") and expression.is_spelt(words.strip("`")))
    return False


def _agrees(stated: Stated, data: Any, name: str) -> bool | None:
    """None where the two are not of one kind, and so may both be right."""
    words = stated.words.strip("`").removeprefix(f"{stated.entry.name} = ")
    said, known = amounts(words + stated.unit), amount_of(data, name)
    if known and len(said) == 1 and re.fullmatch(r"-?[\d,_.]+(?: ?[A-Za-z]+)?", words):
        return _amounts_agree(said[0], known, data)
    if is_written(words, data):
        return True
    # Code often has None, or nothing, where it works the documented default out later.
    if data is None or data in ("", (), [], {}):
        return None
    try:
        literal = value_of_text(words.title() if words.lower() in ("true", "false") else words)
    except (Unknown, RecursionError):
        return None
    if is_written(shown(literal, python=True), data) or literal == str(data):
        return True
    if isinstance(data, str) and isinstance(literal, str):
        is_loose = data.lower().lstrip("0") == literal.lower().lstrip("0") or re.search(
            r"\.\.\.|[\\`]|<\w.*>", words
        )
        return None if is_loose else False
    if isinstance(data, tuple) and literal in data:  # a record that describes the setting
        return None
    if literal is None:  # "None, which means ..." tells what happens, and not what the code holds
        return False if data and stated.text.rstrip(".)").endswith(stated.words) else None
    if (
        isinstance(literal, list | tuple)
        and isinstance(data, list | tuple)
        and {*map(repr, literal)} == {*map(repr, data)}
    ):
        return None  # the order may not matter
    return False if type(literal) is type(data) else None


def _amounts_agree(said: Amount, known: Amount, data: Any) -> bool | None:
    if gives_amount(said, known):
        return True
    if said.number is None or known.number is None or isinstance(data, timedelta) > bool(said.unit.dimension):
        return None
    if said.unit.dimension and not known.unit.dimension:  # the code may count in any unit
        scaled = (known.number * size for size in (0.001, 1, 60, 1000, 1024, 3600, 86_400, 2**20))
        if any(is_same(Amount("", said.number * s), Amount("", n)) for n in scaled for s in said.unit.sizes):
            return None
    return False if known.number > 0 else None  # 0 and -1 often mean "work it out"


def least_python(stated: Stated, code: Codebase) -> Iterator[Pair]:
    for file, table, key in _MANIFESTS:
        with contextlib.suppress(Unknown):
            found = code.find(code.root / file, (table, key))
            project = code.find(found.file, ("project" if key == PYTHON else "metadata", "name")).value().data
            data, who = found.value().data, key_of(stated.entry.owners[0].strip("`").lower())
            is_ours = who in ("it", key_of(str(project).lower())) or _THIS_PROJECT.fullmatch(who)
            if is_ours and isinstance(data, str) and data.startswith(">="):
                least, said = str(text_of(data)).split("."), stated.words.split(".")
                default = Default(found.file, found.name, found.first, found.name)
                yield Pair(stated, default, data, least[: len(said)] == said[: len(least)])
            return
