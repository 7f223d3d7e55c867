"""Whether a stated value is the one that a definition gives."""

from __future__ import annotations

import re
from datetime import timedelta
from pathlib import Path
from textwrap import shorten
from typing import Any, NamedTuple

from sphinx_evidence.code.definitions import Unknown, dotted
from sphinx_evidence.code.languages.python.defaults import Default
from sphinx_evidence.code.languages.python.expressions import Expression
from sphinx_evidence.code.languages.python.values import value_of_text
from sphinx_evidence.code.spelling import is_written, shown
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.english.amounts import Amount, amounts, is_same
from sphinx_evidence.english.values import amount_of, gives_amount, text_of
from sphinx_evidence.features.audit.in_code.defaults import key_of
from sphinx_evidence.features.audit.in_code.manifest import Manifest
from sphinx_evidence.features.audit.in_code.stated import Stated
from sphinx_evidence.features.audit.in_code.uses import Outcome, Site

_THIS_PROJECT = re.compile(r"this (?:package|project|library|tool|extension|plugin|app|application)")


class Pair(NamedTuple):
    stated: Stated
    default: Default
    data: Any
    agrees: bool
    has_rivals: bool = False
    """It may as well be about a namesake with the same value."""

    @property
    def shown(self) -> str:
        if isinstance(self.data, Expression):
            return self.data.text
        return shown(self.data, python=self.default.file.suffix == ".py")


def compared(stated: Stated, default: Default) -> Pair | None:
    """None if the two cannot be compared."""
    expression, words = default.expression, stated.words.strip("`")
    # A page may give what the code has, such as `settings.LOGIN_URL`, and not what that comes to.
    is_same = bool(expression and stated.words.startswith("`") and expression.is_spelt(words))
    if default.value:
        agrees = is_same or _agrees(stated, default.value.data, default.name[-1])
        # What a look-up falls back on counts for nothing if a framework has set the name to None.
        if agrees or (agrees is False and (default.kind, words) != ("call", "None")):
            return Pair(stated, default, default.value.data, agrees)
    return Pair(stated, default, expression, True) if is_same else None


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
        # A text may be given without its quotation marks, but so may the name of what it stands for.
        is_text = isinstance(data, str) and stated.words[0] == "`" and re.fullmatch(r"[a-z][a-z\d/-]*", words)
        return False if is_text and words not in data.lower() and data.lower() not in words else None
    if is_written(shown(literal, python=True), data) or literal == str(data):
        return True
    if isinstance(data, str) and isinstance(literal, str):
        is_loose = _bare(data) == _bare(literal) or re.search(r"\.\.\.|[\\`]|<\w.*>", words)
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
    is_one_for_several = isinstance(data, list) and len(data) > 1 and type(literal) is type(data[0])
    return False if type(literal) is type(data) or is_one_for_several else None


def _bare(text: str) -> str:
    return text.lower().replace(" ", "").lstrip("0").rstrip("/")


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


def least_python(stated: Stated, manifest: Manifest) -> Pair | None:
    default, who = manifest.least_python, key_of(stated.entry.owners[0].strip("`").lower())
    if not (default and default.value and (who in ("it", manifest.name) or _THIS_PROJECT.fullmatch(who))):
        return None
    least, said = str(text_of(default.value.data)).split("."), stated.words.split(".")
    return Pair(stated, default, default.value.data, least[: len(said)] == said[: len(least)])


def outcome_of(site: Site, name: str, pair: Pair | str, root: Path) -> Outcome:
    """A string is the reason why the value has no pair."""
    if isinstance(pair, str):
        return Outcome(site, "default", name, "unsettled", pair)
    stated, default = pair.stated, pair.default
    said, known = (shorten(text, 200, placeholder=" …") for text in (stated.words.strip("`"), pair.shown))
    where = f"{shown_path(default.file, root)}:{default.line}"
    message = f"this says {said}{stated.unit}, but `{dotted(default.name)}` is {known} ({where})"
    return Outcome(
        site, "default", name, "holds" if pair.agrees else "wrong", message, None, "code-disagrees"
    )
