"""Which pages are decision records, and which of them replace which."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fnmatch import fnmatchcase
from urllib.parse import unquote

from sphinx_evidence.claims.decisions import DecisionText

_NUMBERED = re.compile(r"(?:[am]?a?dr[-_ ]?)?(\d+)(?:[-_. ]|$)", re.I)
_FOLDER = re.compile(r"(?:^|[/_-])(?:m?adrs?|decisions?)(?:$|[/_-])", re.I)
_TEMPLATE = re.compile(
    r"(?:[\dxn]+|m?adr|short|long|bare|minimal|full|decision|record|template|[-_. ])+", re.I
)
_TARGET = re.compile(r"\]\(<?([^)\s>]+)[^)]*\)|`[^`<]*<([^>]+)>`|[:}]`([^`<]+)`|([\w./-]+\.(?:md|rst))\b")
_SUFFIX = re.compile(r"\.(?:md|markdown|rst|txt|html)$", re.I)
_NOT_YET = ("proposed", "draft", "pending", "rejected", "withdrawn", "on hold", "in review", "under review")


@dataclass
class Decision:
    page: str
    title: str
    status: str
    """As written; empty when the record states none."""
    retired_as: str
    date: date | None
    superseded_by: list[str] = field(default_factory=list)

    @property
    def retired(self) -> bool:
        return bool(self.retired_as)

    @property
    def rejected(self) -> bool:
        return self.retired_as == "rejected"


def matches(page: str, globs: Sequence[str]) -> bool:
    """Whether a glob names the page or a folder that holds it. ``*`` also crosses folders."""
    patterns = [_SUFFIX.sub("", glob.strip("/")).removesuffix(".*") for glob in globs]
    spellings = {form for p in patterns for form in (p, p.replace("**/", ""), f"{p}/*")}
    return any(fnmatchcase(page, spelling) for spelling in spellings)


def decision_log(texts: Mapping[str, DecisionText], globs: Sequence[str] = ()) -> dict[str, Decision]:
    """The records among all pages, in the order of their folders and numbers."""
    names = sorted(
        _records(texts, globs), key=lambda name: (posixpath.dirname(name), _number(name) or 0, name)
    )
    log = {
        name: Decision(name, text.title, text.status, text.retired_as, text.date)
        for name in names
        for text in [texts[name]]
    }
    finder = _Finder({name: texts[name] for name in names})
    for name in names:
        for words in texts[name].superseded_by:
            log[name].superseded_by += finder.named(words, name)
    for name in names:
        if texts[name].status.lower().startswith(_NOT_YET):
            continue
        for old in (log[page] for words in texts[name].supersedes for page in finder.named(words, name)):
            if re.search(r"\bpart", old.status, re.I):  # the older record knows better how much is left
                continue
            old.superseded_by.append(name)
            if not old.retired:
                old.status, old.retired_as = "Superseded", "superseded"
    for decision in log.values():
        decision.superseded_by = list(dict.fromkeys(decision.superseded_by))
    return log


def _number(page: str) -> int | None:
    match = _NUMBERED.match(posixpath.basename(page))
    return int(match[1]) if match else None


def _records(texts: Mapping[str, DecisionText], globs: Sequence[str]) -> Collection[str]:
    pages = [name for name, text in texts.items() if not _is_furniture(name, text)]
    if globs:
        return [name for name in pages if matches(name, globs)]
    found = set()
    for name in pages:
        text, base = texts[name], posixpath.basename(name)
        signs = (
            _number(name) is not None,
            bool(_FOLDER.search(posixpath.dirname(name)) or re.match(r"adr[-_ \d]", base, re.I)),
            bool(text.status),
            text.has_usual_headings,
        )
        if sum(signs) >= 2 or (text.status and re.match(r"adr\b", text.title, re.I)):
            found.add(name)
    folders = {posixpath.dirname(name) for name in found if _number(name) is not None}
    return found | {n for n in pages if _number(n) is not None and posixpath.dirname(n) in folders}


def _is_furniture(page: str, text: DecisionText) -> bool:
    """An index or a template, which stands among the records without being one."""
    base = posixpath.basename(page).lower()
    if base in ("index", "readme", "toc"):
        return not (text.status and text.has_usual_headings)
    if "template" in base and (_TEMPLATE.fullmatch(base) or (_number(page) is None and not text.status)):
        return True
    return bool(re.fullmatch(r"\{[^}]*\}|\[[^\]]*\]|NUMBER\. TITLE", text.title))


class _Finder:
    """Finds the records that some words name: by link, by label, or else by number."""

    def __init__(self, texts: Mapping[str, DecisionText]) -> None:
        self._texts = texts
        self._by_key: defaultdict[str | int, list[str]] = defaultdict(list)
        for name, text in texts.items():
            numbers = [n for n in (_number(name), _number(re.sub("[:/]", " ", text.title))) if n is not None]
            keys: set[str | int] = {posixpath.basename(name).lower(), *text.labels, *numbers[:1]}
            for key in keys:
                self._by_key[key].append(name)

    def named(self, words: str, origin: str) -> list[str]:
        found = []
        targets = [_SUFFIX.sub("", unquote("".join(t)).partition("#")[0]) for t in _TARGET.findall(words)]
        for target in targets:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), target)).lstrip("/")
            base = posixpath.basename(target.rstrip("/")).lower()
            found += [path] if path in self._texts else self._one(base, words, origin)
        if not found and "://" not in words:  # a number beside an address is another project's
            undated = re.sub(r"\d{4}-\d\d-\d\d|\]\([^)]*\)", "", words)
            listed = re.match(r"\W*(?:(?:the|adrs?|decisions?|records?|and|\d+)[\W_]*)+", undated, re.I)
            numbers = re.findall(r"\d+", listed[0]) if listed else re.findall(r"(?i)adr\W?(\d+)", undated)
            found = [page for number in numbers for page in self._one(int(number), words, origin)]
        return [page for page in found if page != origin]

    def _one(self, key: str | int, words: str, origin: str) -> list[str]:
        """The record with this key. Of several, the one in the same folder, or whose title is given."""
        pages = [page for page in self._by_key.get(key, ()) if page != origin]
        beside = [page for page in pages if posixpath.dirname(page) == posixpath.dirname(origin)]
        pages = beside or pages
        if len(pages) > 1:
            titles = {
                page: re.sub(r"^\W*(?:adr)?[\W\d]*", "", self._texts[page].title.lower()) for page in pages
            }
            pages = [page for page in pages if titles[page] and titles[page] in words.lower()]
        return pages if len(pages) == 1 else []
