"""Finding the one thing in the code that a stated value is about, and comparing the two."""

from __future__ import annotations

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown, Value
from sphinx_evidence.code.languages.python.values import AT_RUN_TIME, Evaluator
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.python import parse
from sphinx_evidence.code.spelling import is_written, shown
from sphinx_evidence.english.amounts import Amount, amounts, is_same
from sphinx_evidence.english.values import amount_of, gives_amount, text_of
from sphinx_evidence.features.audit.in_code.defaults import Default, defaults_in, key_of
from sphinx_evidence.features.audit.in_code.stated import PYTHON, Stated

_MANIFESTS = (("pyproject.toml", "project", PYTHON), ("setup.cfg", "options", "python_requires"))
_THIS_PROJECT = re.compile(r"this (?:package|project|library|tool|extension|plugin|app|application)")
_AGREEMENTS = 3


class Pair(NamedTuple):
    stated: Stated
    default: Default
    data: Any
    agrees: bool
    has_rivals: bool = False
    """It may as well be about a namesake with the same value."""

    @property
    def shown(self) -> str:
        return shown(self.data, python=self.default.file.suffix == ".py")


class _Candidate(NamedTuple):
    default: Default
    dropped: str
    """What the page's name has that the code's lacks, as ``ACME_`` before ``TIMEOUT``."""
    pair: Pair | None
    """None where the two cannot be compared."""

    @property
    def holder(self) -> Hashable:
        return self.default.file, self.default.owners, self.dropped


def pairs_of(
    stated: Sequence[Stated], pages: Mapping[str, frozenset[str]], code: Codebase, texts: dict[Path, str]
) -> Iterator[Pair]:
    """``pages`` has the words of each page. A statement that cannot be settled gives no pair."""
    defaults = defaults_in(code, texts, {key for item in stated for key in _spellings(item.entry.name)})
    candidates = [list(_candidates(item, defaults, code)) for item in stated]
    described = _Described(stated, candidates)
    for item, found in zip(stated, candidates, strict=True):
        if item.entry.name == PYTHON:
            yield from _least_python(item, code)
            continue
        meant, is_sure = _meant(item, found, pages[item.place.file], described)
        pairs = [c.pair for c in sorted(meant, key=lambda c: c.default.address is None) if c.pair]
        if len(pairs) < len(meant) or len({pair.shown for pair in pairs}) != 1:
            continue
        has_a_defence = any(c.pair and c.pair.agrees for c in found if c.dropped == meant[0].dropped)
        is_conceded = f"`{pairs[0].shown}`" in item.text.replace("'", '"')  # "`1` (without a project, `8`)"
        if pairs[0].agrees or (is_sure and not is_conceded and (item.entry.owners or not has_a_defence)):
            yield pairs[0]._replace(has_rivals=not is_sure and len({c.holder for c in meant}) > 1)


def _spellings(name: str) -> dict[str, str]:
    """What the code may call it. Extensions of frameworks document `ACME_TIMEOUT`, and define `TIMEOUT`."""
    key = key_of(name)
    found = {key: ""}
    for cut in [0, *(gap.end() for gap in re.finditer("_", key))][:3] if key.isupper() else ():
        found.setdefault(key[cut:], key[:cut])
        found.setdefault(key[cut:].lower(), f"{key[:cut]} in lower case")
    return found


def _candidates(
    stated: Stated, defaults: Mapping[str, list[Default]], code: Codebase
) -> Iterator[_Candidate]:
    for key, dropped in _spellings(stated.entry.name).items():
        for default in defaults.get(key, ()):
            if default.kind == "switch" and default.name != (stated.entry.name,):
                continue  # `--strict` is off until it is given, whatever the setting `strict` is
            pair = _compared(stated, default, code)
            # `getattr(settings, "SIZE", None)` often only asks whether it is set.
            is_probe = isinstance(default.given, ast.Constant) and default.given.value is None
            # An argument is listed once more without its address, which a claim may be unable to follow.
            if pair or not (is_probe or default.inside or default.kind == "field"):
                yield _Candidate(default, dropped, pair)


def _compared(stated: Stated, default: Default, code: Codebase) -> Pair | None:
    with contextlib.suppress(Unknown):
        data = default.value(code).data
        agrees = _agrees(stated, data, default.name[-1])
        # What a look-up falls back on counts for nothing if a framework has set the name to None.
        if agrees or (agrees is False and (default.kind, stated.words.strip("`")) != ("call", "None")):
            return Pair(stated, default, data, agrees)
    return None


class _Described:
    """The classes, tables and files that a passage describes, as its many agreements with them show."""

    def __init__(self, stated: Sequence[Stated], candidates: Sequence[Sequence[_Candidate]]) -> None:
        self._names: dict[Hashable, set[str]] = defaultdict(set)
        for item, found in zip(stated, candidates, strict=True):
            for passage in self._passages(item):
                if any(not c.dropped or (c.pair and c.pair.agrees) for c in found):
                    self._names[passage].add(item.entry.name)
                for candidate in (c for c in found if c.pair and c.pair.agrees):
                    self._names[passage, candidate.holder].add(item.entry.name)

    @staticmethod
    def _passages(stated: Stated) -> list[Hashable]:
        """Its section, its page, and all the settings that start as it does."""
        name, page = stated.entry.name, stated.place.file
        section = tuple(heading for heading in stated.entry.headings if name not in heading)
        return [(page, section), page, *([name.partition("_")[0]] if name.isupper() else [])]

    def among(self, stated: Stated, found: Sequence[_Candidate]) -> list[_Candidate]:
        for passage in self._passages(stated):
            least = max(_AGREEMENTS, len(self._names[passage]) / 2)
            if chosen := [c for c in found if len(self._names[passage, c.holder]) >= least]:
                return chosen
        return []


def _meant(
    stated: Stated, found: Sequence[_Candidate], page: frozenset[str], described: _Described
) -> tuple[list[_Candidate], bool]:
    """All that the name may stand for, and whether that is sure enough to call the page wrong."""
    entry, exact = stated.entry, [c for c in found if not c.dropped]

    def having(test: Callable[[Default], object]) -> list[_Candidate]:
        return [candidate for candidate in exact if test(candidate.default)]

    if entry.owners:
        return having(lambda d: (d.file.stem, *d.owners)[-len(entry.owners) :] == entry.owners), True
    titled = set(re.findall(r"\w+", " ".join(entry.headings)))
    if under_its_heading := having(lambda d: d.owners and titled.issuperset(d.owners)):
        return under_its_heading, True
    is_option = entry.name.startswith("--")
    if is_option and (declared := having(lambda d: d.name == (entry.name,))):
        return declared, True
    if chosen := described.among(stated, found):
        return chosen, True
    is_distinct = entry.name.isupper() or "_" in key_of(entry.name)
    if likely := having(lambda d: d.is_setting or (entry.name.isupper() and d.kind == "value")):
        # The table of defaults outranks other files of settings.
        tables = [c for c in likely if "default" in (*c.default.owners, c.default.file.stem)[0].lower()]
        return [c for c in tables if c.default.kind == "value"] or likely, is_distinct or len(exact) == 1
    # That the page names its owner is a weak sign, so every namesake must agree.
    is_named = not is_option and having(lambda d: d.owners and page.issuperset(d.owners))
    is_alone = is_distinct and len(exact) == 1 and exact[0].default.kind == "value"
    return [*(is_named or ()), *exact] if is_named or is_alone else [], False


def _agrees(stated: Stated, data: Any, name: str) -> bool | None:
    """None where the two are not of one kind, and so may both be right."""
    words = stated.words.strip("`").removeprefix(f"{stated.entry.name} = ")
    if re.fullmatch("0[0-7]+", words) and data == int(words, 8):  # a file's mode
        return True
    said, known = amounts(words + stated.unit), amount_of(data, name)
    if known and len(said) == 1 and re.fullmatch(r"-?[\d,_.]+(?: ?[A-Za-z]+)?", words):
        return _amounts_agree(said[0], known, data)
    if is_written(words, data):
        return True
    # Code often has None, or nothing, where it works the documented default out later.
    if data is None or data in ("", (), [], {}):
        return None
    try:
        literal = _value_of(words.title() if words.lower() in ("true", "false") else words)
    except (Unknown, Unparsed, RecursionError):
        return None
    if is_written(shown(literal, python=True), data) or literal == str(data):
        return True
    if isinstance(data, str) and isinstance(literal, str):
        is_loose = data.lower() == literal.lower() or re.search(r"\.\.\.|[\\`]|<\w.*>", words)
        return None if is_loose else False
    if isinstance(data, tuple) and literal in data:  # a record that describes the setting
        return None
    if literal is None:  # "None, which means ..." tells what happens, and not what the code holds
        return False if data and stated.text.rstrip(".)").endswith(stated.words) else None
    if type(literal) is type(data) is list and sorted(map(repr, literal)) == sorted(map(repr, data)):
        return None  # the order may not matter
    return False if type(literal) is type(data) else None


def _value_of(words: str) -> Any:
    """A page may write a value as the code does: `60 * 60`, or `timedelta(hours=1)`."""

    def unknown(steps: list[str]) -> Value:
        raise Unknown(AT_RUN_TIME)

    def origin(steps: list[str]) -> str:
        return "datetime.timedelta" if steps[-1:] == ["timedelta"] else ".".join(["builtins", *steps])

    match parse(words).body:
        case [ast.Expr(value=node)]:
            return Evaluator(unknown, origin).value(node).data
    raise Unknown(AT_RUN_TIME)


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
            is_ours = who in ("it", key_of(str(project).lower())) or _THIS_PROJECT.fullmatch(who)
            if is_ours and isinstance(data, str) and data.startswith(">="):
                least, said = str(text_of(data)).split("."), stated.words.split(".")
                default = Default(found.file, found.name, found.first)
                yield Pair(stated, default, data, least[: len(said)] == said[: len(least)])
            return
