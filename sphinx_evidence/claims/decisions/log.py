"""Which pages are decision records, and which of them replace which."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fnmatch import translate
from functools import cache
from urllib.parse import unquote

from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.claims.decisions.references import Reference

NUMBERED = re.compile(r"^(?:(?:[a-z]+[-_])?m?adr[-_ ]?)?(\d+)(?:[-_. ]|$)", re.I)
_FOLDER = re.compile(r"(?:^|[/_-])(?:m?adrs?|decisions?)(?:$|[/_-])", re.I)
_SUBJECT = r"(?:(?:architectur(?:e|al)|arch|design|technical|tech|engineering)[-_ ])"
_OWN_FOLDER = re.compile(
    r"(?:^|/)(?:\d+[-_])?"
    rf"(?:{_SUBJECT}?(?:m?adrs?|decision[-_ ](?:records?|logs?))|{_SUBJECT}decisions?)(?:$|/)",
    re.I,
)
"""Unlike ``credit-decisions`` or ``adr-reporting``, a name that can only mean records."""
_PLAIN_FOLDER = re.compile(r"(?:^|/)(?:\d+[-_])?decisions?(?:$|/)", re.I)
"""It may also hold the pages of an API."""
_ADR_NUMBER = re.compile(r"\W*(?:[a-z]+[-_])?m?adr[-_ #:]{0,2}(?!(?:19|20)\d\d(?!\d|-\d))\d", re.I)
"""Not with a year: ADR is also the name of a treaty and of a hotel's daily rate."""
_TEMPLATE = re.compile(
    r"(?:[\dxn]|(?:^[a-z]+-)?m?adr|short|long|bare|minimal|full|decision|record|template|[-_. ])+", re.I
)
_SUFFIX = re.compile(r"\.(?:md|markdown|rst|txt|html)$", re.I)
_INDEXES = ("index", "readme", "toc")


@dataclass
class Decision:
    page: str
    title: str
    status: str
    """As written; empty when the record states none."""
    retired_as: str
    date: date | None
    took_effect: bool
    """It was accepted, whatever has become of it since. No other record supersedes anything."""
    is_sure: bool
    """It cannot be an ordinary page that only looks like a record."""
    superseded_by: list[str] = field(default_factory=list)
    amended_by: list[str] = field(default_factory=list)
    partly_superseded_by: list[str] = field(default_factory=list)

    def note_revision(self, kind: str, page: str) -> None:
        pages = self.amended_by if kind == "amended" else self.partly_superseded_by
        pages += [] if page in pages else [page]

    @property
    def retired(self) -> bool:
        return bool(self.retired_as)


def matches(page: str, globs: Sequence[str]) -> bool:
    """Whether a glob names the page or a folder that holds it. ``*`` also crosses folders."""
    return bool(globs and _pattern(*globs).match(page))


@cache
def _pattern(*globs: str) -> re.Pattern[str]:
    # A space may be part of a folder's name, or stand between two globs.
    patterns = [
        _SUFFIX.sub("", g.strip("/")).removesuffix(".*") for glob in globs for g in (glob, *glob.split())
    ]
    spellings = {form for p in patterns for form in (p, p.replace("**/", ""), f"{p}/*")}
    return re.compile("|".join(map(translate, sorted(spellings))))


def decision_log(texts: Mapping[str, DecisionText], globs: Sequence[str] = ()) -> dict[str, Decision]:
    """The records among all pages, in the order of their folders and numbers."""
    names = sorted(
        _records(texts, globs), key=lambda name: (posixpath.dirname(name), _number(name) or 0, name)
    )
    records = {name: texts[name] for name in names}
    # Retiring a page silences its warnings, so a guess is enough only to list it.
    sure = set(names) if globs else _sure_records(records)
    accepted = _accepted_records(records)
    log = {
        name: Decision(
            name,
            text.title,
            text.status,
            text.retired_as if name in sure else "",
            text.date,
            name in accepted,
            name in sure,
        )
        for name, text in records.items()
    }
    finder = _Finder(records)
    for name in names:
        log[name].superseded_by = finder.named(texts[name].superseded_by, name)
        for kind, reference in texts[name].revised_by:
            for newer in finder.named([reference], name):
                log[name].note_revision(kind, newer)
    _revive_until_accepted(log, records, finder)
    for name in names:
        if name not in sure or name not in accepted:
            continue
        for kind, reference in texts[name].revises:
            for older in finder.named([reference], name):
                log[older].note_revision(kind, name)
        for old in map(log.__getitem__, finder.named(texts[name].supersedes, name)):
            if re.search(r"\bpart", old.status, re.I):  # the older record knows better how much is left
                old.note_revision("partly", name)
                continue
            old.superseded_by.append(name)
            if old.page in sure and not old.retired:
                old.status, old.retired_as = "Superseded", "superseded"
    for decision in log.values():
        decision.superseded_by = list(dict.fromkeys(decision.superseded_by))
    return log


def _accepted_records(records: Mapping[str, DecisionText]) -> set[str]:
    """In a folder where no record says "accepted", as is usual with MADR, to have no status means that."""
    saying_so = {
        posixpath.dirname(name) for name, text in records.items() if text.was_accepted and not text.retired_as
    }
    return {
        name
        for name, text in records.items()
        if text.was_accepted or (not text.status and posixpath.dirname(name) not in saying_so)
    }


def _revive_until_accepted(
    log: Mapping[str, Decision], records: Mapping[str, DecisionText], finder: _Finder
) -> None:
    """A record that calls itself superseded stays live while all its successors have another status."""
    claiming = defaultdict(list)
    for name, text in records.items():
        for older in finder.named(text.supersedes, name):
            claiming[older].append(name)
    for name, decision in log.items():
        successors = decision.superseded_by if records[name].superseded_by else claiming[name]
        waiting = [page for page in successors if records[page].status and not log[page].took_effect]
        decision.superseded_by = [page for page in decision.superseded_by if page not in waiting]
        if decision.retired_as == "superseded" and waiting and waiting == successors:
            decision.status, decision.retired_as = "To be superseded", ""


def stem(page: str) -> str:
    """The part of a page's name that tells it from the other records."""
    parts = page.lower().rstrip("/").split("/")
    return parts[-2] if parts[-1] in _INDEXES and len(parts) > 1 else parts[-1]


def _number(page: str) -> int | None:
    match = NUMBERED.match(stem(page))
    return int(match[1]) if match else None


def record_keys(name: str, number: int | None = None) -> set[str]:
    """Return what a record's name, or a reference to it, has in common with any other of either."""
    page = _SUFFIX.sub("", unquote(name).partition("#")[0])
    return {str(key) for key in (_unnumbered(page), _number(page), number) if key}


def _unnumbered(page: str) -> str:
    return NUMBERED.sub("", stem(page), count=1)


def _records(texts: Mapping[str, DecisionText], globs: Sequence[str]) -> Collection[str]:
    pages = [name for name, text in texts.items() if not _is_furniture(name, text)]
    if globs:
        return [name for name in pages if matches(name, globs)]
    found = set()
    for name in pages:
        text, base = texts[name], posixpath.basename(name)
        signs = (
            _number(name) is not None,
            bool(_FOLDER.search(posixpath.dirname(name)) or re.search(r"(?:^|[-_])adr[-_ \d]", base, re.I)),
            0 < len(text.status.split()) <= 3,
            text.has_usual_headings,
        )
        if sum(signs) >= 2 or (text.status and re.match(r"adr\b", text.title, re.I)):
            found.add(name)
    folders = {posixpath.dirname(name) for name in found if _number(name) is not None}
    return found | {n for n in pages if _number(n) is not None and posixpath.dirname(n) in folders}


def _sure_records(records: Mapping[str, DecisionText]) -> set[str]:
    """A number, a status or a Context heading can each stand on an ordinary page, and so can all three."""
    sure = {name for name, text in records.items() if _proves_itself(name, text)}
    series = {_series(name) for name in sure} - {None}
    return sure | {name for name in records if _series(name) in series}


def _proves_itself(page: str, text: DecisionText) -> bool:
    folder = posixpath.dirname(page)
    if _PLAIN_FOLDER.search(folder) and (_number(page) is not None or text.has_usual_headings):
        return True
    is_named_so = _OWN_FOLDER.search(folder) or _ADR_NUMBER.match(stem(page)) or _ADR_NUMBER.match(text.title)
    return bool(is_named_so) or text.has_context_and_decision


def _series(page: str) -> tuple[str, int] | None:
    """What the numbered records of one log share: their folder, and the width of their numbers."""
    match = NUMBERED.match(stem(page))
    return (posixpath.dirname(page), len(match[1])) if match else None


def _is_furniture(page: str, text: DecisionText) -> bool:
    """An index or a template, which stands among the records without being one."""
    base = posixpath.basename(page).lower()
    if base in _INDEXES:  # some projects give each record a folder
        return not text.status
    if "template" in base and (_TEMPLATE.fullmatch(base) or (_number(page) is None and not text.status)):
        return True
    return text.date is None and bool(re.fullmatch(r"\{[^}]*\}|\[[^\]]*\]|NUMBER\. TITLE", text.title))


class _Finder:
    """Finds the record that a reference names: by path, file name or label, or else by number."""

    def __init__(self, texts: Mapping[str, DecisionText]) -> None:
        self._texts = texts
        self._by_key: defaultdict[str | int | None, list[str]] = defaultdict(list)
        for name, text in texts.items():
            numbers = [n for n in (_number(name), _number(re.sub("[:/]", " ", text.title))) if n is not None]
            keys: set[str | int] = {stem(name), _unnumbered(name), *text.labels, *numbers[:1]}
            for key in keys - {""}:
                self._by_key[key].append(name)

    def named(self, references: Sequence[Reference], origin: str) -> list[str]:
        found = []
        for reference in references:
            target = _SUFFIX.sub("", unquote(reference.target).partition("#")[0])
            path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target)).lstrip("/")
            # A record that was renumbered keeps the rest of its name; one at another address may not be ours.
            keys = (stem(target), reference.number, "" if "://" in target else _unnumbered(target))
            candidates = (self._one(key, reference.words, origin) for key in keys)
            if path in self._texts:
                found.append(path)
            else:
                found += next(filter(None, candidates), [])
        return [page for page in found if page != origin]

    def _one(self, key: str | int | None, words: str, origin: str) -> list[str]:
        """The record with this key. Of several, the one in the same folder, or whose title is given."""
        pages = [page for page in self._by_key.get(key, ()) if page != origin]
        beside = [page for page in pages if posixpath.dirname(page) == posixpath.dirname(origin)]
        pages = beside or pages
        if len(pages) > 1:
            titles = {p: re.sub(r"^\W*(?:adr)?[\W\d]*", "", self._texts[p].title.lower()) for p in pages}
            pages = [page for page in pages if titles[page] and titles[page] in words]
        return pages if len(pages) == 1 else []
