"""Finding the one thing in the code that a stated value is about, and comparing the two."""

from __future__ import annotations

import ast
import contextlib
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.spelling import is_written, shown
from sphinx_evidence.english.amounts import Amount, amounts, is_same
from sphinx_evidence.english.values import amount_of, gives_amount, text_of
from sphinx_evidence.features.audit.in_code.defaults import Default, defaults_in, key_of
from sphinx_evidence.features.audit.in_code.stated import PYTHON, Stated

_MANIFESTS = (("pyproject.toml", "project", PYTHON), ("setup.cfg", "options", "python_requires"))
_SHARING_A_PREFIX = 5


class Pair(NamedTuple):
    stated: Stated
    default: Default
    data: Any
    agrees: bool

    @property
    def shown(self) -> str:
        return shown(self.data, python=self.default.file.suffix == ".py")


def pairs_of(
    stated: Sequence[Stated], pages: Mapping[str, frozenset[str]], code: Codebase, texts: dict[Path, str]
) -> Iterator[Pair]:
    """``pages`` has the words of each page. A statement that cannot be settled gives no pair."""
    keys = {key_of(item.entry.name) for item in stated}
    # Frameworks' extensions document `ACME_TIMEOUT`, and define `TIMEOUT`.
    prefixes = Counter(key.partition("_")[0] for key in keys if key.isupper())
    short = {k: k.partition("_")[2] for k in keys if prefixes[k.partition("_")[0]] >= _SHARING_A_PREFIX}
    defaults = defaults_in(code, texts, keys | set(short.values()))
    for item in stated:
        key = key_of(item.entry.name)
        with contextlib.suppress(Unknown):
            if item.entry.name == PYTHON:
                yield from _least_python(item, code)
                continue
            found = defaults.get(key) or [d for d in defaults.get(short.get(key, ""), ()) if d.is_setting]
            meant = _meant(item, found, pages[item.place.file])
            values = [default.value(code).data for default in meant]
            if len({shown(data, python=True) for data in values}) == 1:
                agrees = _agrees(item, values[0], meant[0].name[-1])
                if agrees is not None:
                    yield Pair(item, meant[0], values[0], agrees)


def _meant(stated: Stated, found: Sequence[Default], page: frozenset[str]) -> list[Default]:
    """All that the name may stand for, the best one to cite first."""
    entry = stated.entry
    if entry.owners:
        return [d for d in found if (d.file.stem, *d.owners)[-len(entry.owners) :] == entry.owners]
    titled = set(re.findall(r"\w+", " ".join(entry.headings)))
    is_distinct = entry.name.isupper() or "_" in key_of(entry.name)
    is_option = entry.name.startswith("--")
    if under_its_heading := [d for d in found if d.owners and titled.issuperset(d.owners)]:
        return under_its_heading
    likely = [d for d in found if d.is_setting or (is_distinct and d.kind == "value")]
    if not likely:  # that the page names its owner is a weak sign, so every namesake must agree
        named = [d for d in found if d.owners and page.issuperset(d.owners) and not is_option]
        return named and [*named, *found]
    # The table of defaults outranks other files of settings, and an option's declaration its namesakes.
    likely = [d for d in likely if d.kind == "value" and "default" in " ".join(d.owners).lower()] or likely
    if any(default.name == (entry.name,) for default in likely) and is_option:
        likely = [d for d in likely if d.kind == "parameter" or d.name == (entry.name,)]
    return sorted(likely, key=lambda default: (default.kind == "call", not default.is_setting))


def _agrees(stated: Stated, data: Any, name: str) -> bool | None:
    """None where the two are not of one kind, and so may both be right."""
    words = stated.words.strip("`")
    said, known = amounts(words + stated.unit), amount_of(data, name)
    if known and len(said) == 1 and re.fullmatch(r"-?[\d,_.]+(?: ?[A-Za-z]+)?", words):
        return _amounts_agree(said[0], known, data)
    if is_written(words, data):
        return True
    # Code often has None, or nothing, where it works the documented default out later.
    if data is None or data in ("", (), [], {}):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            literal = ast.literal_eval(words.title() if words.lower() in ("true", "false") else words)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
    if isinstance(data, str) and isinstance(literal, str):
        return None if data.lower() == literal.lower() or "..." in literal or "\\" in words else False
    return False if type(literal) is type(data) or (literal is None and data) else None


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


def _least_python(stated: Stated, code: Codebase) -> Iterator[Pair]:
    for file, table, key in _MANIFESTS:
        with contextlib.suppress(Unknown):
            found = code.find(code.root / file, (table, key))
            project = code.find(found.file, ("project" if key == PYTHON else "metadata", "name")).value().data
            data, who = found.value().data, key_of(stated.entry.owners[0].strip("`").lower())
            is_ours = who in ("it", key_of(str(project).lower())) or who.startswith("this ")
            if is_ours and isinstance(data, str) and data.startswith(">="):
                least, said = str(text_of(data)).split("."), stated.words.split(".")
                default = Default(found.file, found.name, found.first)
                yield Pair(stated, default, data, least[: len(said)] == said[: len(least)])
            return
