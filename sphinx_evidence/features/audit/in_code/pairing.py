"""Finding the one thing in the code that a stated value is about."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.code.languages.python.defaults import Default
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.features.audit.in_code.agreement import Pair, compared, least_python
from sphinx_evidence.features.audit.in_code.defaults import is_setting, key_of
from sphinx_evidence.features.audit.in_code.in_pages import PageUses
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.record import Record
from sphinx_evidence.features.audit.in_code.stated import PYTHON, Stated

_AGREEMENTS = 3
_OF_A_FUNCTION = re.compile(r"` (?:keyword )?(?:argument|parameter)\b|\b(?:argument|parameter) `")


class _Change(NamedTuple):
    """How the code's name differs from the page's."""

    prefix: str
    """What it lacks, as ``TIMEOUT`` lacks the ``acme`` of ``ACME_TIMEOUT``."""
    form: str
    """``case`` if it is in the other case, or ``constant`` for ``DEFAULT_TIMEOUT``."""


class _Candidate(NamedTuple):
    default: Default
    change: _Change
    pair: Pair | None
    """None where the two cannot be compared."""

    @property
    def holder(self) -> Hashable:
        return self.default.file, self.default.owners, self.change

    @property
    def is_exact(self) -> bool:
        return not any(self.change)

    @property
    def is_handed_on(self) -> bool:
        """A parameter that is None mostly passes on what it is given."""
        return self.default.kind == "parameter" and self.default.is_none

    def is_close(self, root: Path) -> bool:
        """It lacks no prefix but the name of what holds it, as `api_url` in `mailgun.py` lacks `MAILGUN_`."""
        default, prefix = self.default, self.change.prefix
        holder = (default.file.stem, *default.owners)[-1].lower()
        folders = {"", *default.file.relative_to(root).parts}
        is_in_package = folders >= {*prefix.split("_")} and "_" in default.name[-1]
        return not self.is_handed_on and (prefix == holder or (is_in_package and default.kind != "parameter"))


def pairs_of(
    pages: Sequence[PageUses], code: CodeIndex, record: Record
) -> Iterator[tuple[Stated, Pair | str]]:
    """Each stated value with its pair, or with the reason why it has none."""
    stated = [(item, page) for page in pages for item in page.stated]
    tables = {page.file: code.data_files(page.tables) for page in pages}
    keys = {key for item, _page in stated for key in _spellings(item.entry.name)}
    defaults = code.defaults(keys, {file for named in tables.values() for file in named})
    documented = {key_of(item.entry.name) for item, _page in stated}
    candidates = [
        [
            c
            for c in _candidates(item, defaults, documented)
            if code.gives_defaults(c.default.file, tables[page.file])
        ]
        for item, page in stated
    ]
    described = _Described([item for item, _page in stated], candidates)
    for (item, page), found in zip(stated, candidates, strict=True):
        if item.entry.name == PYTHON:
            yield item, least_python(item, code.manifest) or "no manifest gives that project's least Python"
            continue
        meant, is_sure = _in_table(item, found, tables[page.file]), True
        if not meant:
            meant, is_sure = _meant(item, found, page.words, described, code.root)
        pair = _settled(meant, found, is_sure)
        if pair and _has_namesakes(pair, meant, found, described):
            pair = pair._replace(has_rivals=True)
        yield item, _as_recorded(item, found, pair, record) or pair or _why_not(meant or found)


def _as_recorded(
    stated: Stated, found: Sequence[_Candidate], pair: Pair | None, record: Record
) -> Pair | None:
    """The pair with the definition that it once agreed with, however unsure that would be today."""
    recorded = record.definitions_of(stated)
    own = [c for c in found if c.pair and (c.default.file, dotted(c.default.name)) in recorded]
    # The definition may have moved to another file.
    own = own or [c for c in found if c.pair and any(dotted(c.default.name) == name for _, name in recorded)]
    if pair and pair.agrees and stated.entry.owners:
        return None
    return max((c.pair for c in own if c.pair), key=lambda pair: pair.agrees, default=None)


def _why_not(found: Sequence[_Candidate]) -> str:
    if not found:
        return "the code gives no default under that name"
    default, pair = found[0].default, found[0].pair
    if len(found) > 1:
        return "the name could mean several things"
    if pair:
        return f"the page may not mean `{dotted(default.name)}`, which is {pair.shown}"
    if default.value is None:
        return f"`{dotted(default.name)}` is worked out at run time"
    return f"`{dotted(default.name)}` is {shown(default.value.data, python=True)}, which may stand for it"


def _in_table(stated: Stated, found: Sequence[_Candidate], tables: Collection[Path]) -> list[_Candidate]:
    """The key of that name in a data file which the page gives as the home of its defaults."""
    owners = stated.entry.owners
    own = [c for c in found if c.is_exact and c.default.file in tables]
    if owners:
        return [c for c in own if c.default.owners[-1:] == owners[-1:]]
    return [c for c in own if not c.default.owners] or own


def _has_namesakes(
    pair: Pair, meant: Sequence[_Candidate], found: Sequence[_Candidate], described: _Described
) -> bool:
    """Whether the page leaves open which of the things of that name it means."""
    stated, default = pair.stated, pair.default
    if _OF_A_FUNCTION.search(stated.text) and default.kind == "value" and not stated.entry.name.isupper():
        return True
    titled = set(re.findall(r"\w+", " ".join(stated.entry.headings)))
    if stated.entry.owners or titled.intersection(default.owners) or described.among(stated, found):
        return False
    places = {(c.default.file, c.default.line) for c in meant}
    others = (c for c in found if c.is_exact and (c.default.file, c.default.line) not in places)
    # One that is known to have another value is not what the page describes.
    return any(c.default.address and not c.is_handed_on and (not c.pair or c.pair.agrees) for c in others)


def _settled(meant: Sequence[_Candidate], found: Sequence[_Candidate], is_sure: bool) -> Pair | None:
    pairs = [c.pair for c in sorted(meant, key=lambda c: c.default.address is None) if c.pair]
    if len(pairs) < len(meant) or len({pair.agrees or pair.shown for pair in pairs}) != 1:
        return None
    pair, stated = pairs[0], pairs[0].stated
    verdicts = {c.pair.agrees for c in found if c.pair and c.change == meant[0].change}
    # A look-up may never fall back, because something else has given the value before.
    if all(c.default.kind == "fallback" for c in meant):
        is_sure &= _is_distinct(stated.entry.name)
        if len(verdicts) > 1:
            return None
    is_conceded = f"`{pair.shown}`" in stated.text.replace("'", '"')  # "`1` (without a project, `8`)"
    if not pair.agrees and (not is_sure or is_conceded or (True in verdicts and not stated.entry.owners)):
        return None
    rivals = {c.default.owners for c in meant if c.default.owners} if is_sure else {c.holder for c in meant}
    return pair._replace(has_rivals=len(rivals) > 1)


def _is_distinct(name: str) -> bool:
    return name.isupper() or bool(re.search("_|[a-z][A-Z]", key_of(name)))


def _spellings(name: str) -> dict[str, _Change]:
    """What the code may call it. Extensions of frameworks document `ACME_TIMEOUT`, and define `TIMEOUT`."""
    key = key_of(name)
    found: dict[str, _Change] = {}
    for cut in [0, *(gap.end() for gap in re.finditer("_", key))][:3]:
        prefix, rest = key[:cut].rstrip("_").lower(), key[cut:]
        found.setdefault(rest, _Change(prefix, ""))
        found.setdefault(rest.swapcase(), _Change(prefix, "case"))
        found.setdefault(f"DEFAULT_{rest.upper()}", _Change(prefix, "constant"))
    return found


def _candidates(
    stated: Stated, defaults: Mapping[str, list[Default]], documented: Collection[str]
) -> Iterator[_Candidate]:
    for key, change in _spellings(stated.entry.name).items():
        is_another = change.form == "constant" or (change.prefix and not change.form and key.islower())
        if is_another and key in documented:
            continue  # `read_timeout` is not `timeout`, if that has an entry of its own
        for default in defaults.get(key, ()):
            if default.kind == "switch" and default.name != (stated.entry.name,):
                continue  # `--strict` is off until it is given, whatever the setting `strict` is
            pair = compared(stated, default)
            # `getattr(settings, "SIZE", None)` often only asks whether it is set.
            is_probe = default.address is None and default.is_none
            # An argument is listed once more without its address, which a claim may be unable to follow.
            is_repeat = default.address is not None and (
                default.kind == "call" or default.address != default.name
            )
            if pair or not (is_probe or is_repeat or default.kind in ("field", "fallback")):
                yield _Candidate(default, change, pair)


class _Described:
    """The classes, tables and files that a passage describes, as its many agreements with them show."""

    def __init__(self, stated: Sequence[Stated], candidates: Sequence[Sequence[_Candidate]]) -> None:
        self._names: dict[Hashable, set[str]] = defaultdict(set)
        for item, found in zip(stated, candidates, strict=True):
            for passage in self._passages(item):
                if any(c.is_exact or (c.pair and c.pair.agrees) for c in found):
                    self._names[passage].add(item.entry.name)
                for c in found:
                    if c.pair and c.pair.agrees and (c.is_exact or not c.is_handed_on):
                        self._names[passage, c.holder].add(item.entry.name)

    @staticmethod
    def _passages(stated: Stated) -> list[Hashable]:
        """Its section, its page, and all the settings that start as it does."""
        name, page = stated.entry.name, stated.place.file
        section = tuple(heading for heading in stated.entry.headings if name not in heading)
        return [(page, section), page, *([name.partition("_")[0]] if "_" in name or name.isupper() else [])]

    def among(self, stated: Stated, found: Sequence[_Candidate]) -> list[_Candidate]:
        for passage in self._passages(stated):
            least = max(_AGREEMENTS, len(self._names[passage]) / 2)
            if chosen := [c for c in found if len(self._names[passage, c.holder]) >= least]:
                return chosen
        return []


def _meant(
    stated: Stated, found: Sequence[_Candidate], page: frozenset[str], described: _Described, root: Path
) -> tuple[list[_Candidate], bool]:
    """All that the name may stand for, and whether that is sure enough to call the page wrong."""
    entry, exact = stated.entry, [c for c in found if c.is_exact]

    def having(test: Callable[[Default], object]) -> list[_Candidate]:
        return [candidate for candidate in exact if test(candidate.default)]

    if entry.owners:
        return having(lambda d: (d.file.stem, *d.owners)[-len(entry.owners) :] == entry.owners), True
    titled = set(re.findall(r"\w+", " ".join(entry.headings)))
    called = re.findall(r"(\w+)\(", "".join(entry.headings[-1:]))
    if under_its_heading := having(lambda d: d.owners and (titled >= {*d.owners} or d.owners[-1] in called)):
        return under_its_heading, True
    is_option = entry.name.startswith("--")
    if is_option and (declared := having(lambda d: d.name == (entry.name,))):
        return declared, True
    if having(lambda d: d.kind == "call"):  # which outranks the parameter that the setting is passed to
        found = [c for c in found if c.is_exact or c.default.kind != "parameter"]
    if chosen := described.among(stated, found):
        return _narrowed(chosen, page), True
    is_distinct = _is_distinct(entry.name)
    if likely := having(lambda d: is_setting(d) or (entry.name.isupper() and d.kind == "value")):
        if not is_distinct and all(c.default.owners and c.default.file.suffix != ".py" for c in likely):
            return [], False  # `delete` of one section may not be that of another
        # The table of defaults outranks other files of settings.
        tables = [c for c in likely if "default" in (*c.default.owners, c.default.file.stem)[0].lower()]
        return [c for c in tables if c.default.kind == "value"] or likely, is_distinct or len(exact) == 1
    # That the page names its owner is a weak sign, so every namesake must agree.
    is_named = not is_option and having(lambda d: d.owners and page.issuperset(d.owners))
    if is_named and all(c.pair for c in exact):
        return [*is_named, *exact], False
    if not is_distinct:
        return [], False
    given = [c for c in exact if not (c.is_handed_on or (is_option and c.default.kind == "parameter"))]
    given = given or [c for c in found if c.is_close(root)]
    # A helper function's parameter is seldom what gives a setting its default, but it must not differ.
    own = [c for c in given if c.default.kind != "parameter" or "__init__" in c.default.name]
    is_one = len({c.default.owners for c in own if c.default.owners}) < 2
    return own if is_one and all(c.pair and c.pair.agrees for c in given) else [], False


def _narrowed(chosen: Sequence[_Candidate], page: frozenset[str]) -> list[_Candidate]:
    """Less what is only derived from the exact name, and the twins of a class that the page names."""
    chosen = [c for c in chosen if c.pair or c.is_exact or not any(other.is_exact for other in chosen)]
    named = [c for c in chosen if c.default.owners and page.issuperset(c.default.owners)]
    return [c for c in chosen if c in named or all(c.change != other.change for other in named)]
