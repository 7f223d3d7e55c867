"""The records that a line says this one supersedes, or is superseded by."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sphinx_evidence.claims.decisions.fields import SUPERSEDED, SUPERSEDES
from sphinx_evidence.claims.decisions.words import DATES

PARTLY = r"\b(?:in part|parts? of|partly|partially)\b"
_REFERENCE = re.compile(
    r"""\[(?P<text>[^\]]*)\]\(<?(?P<link>[^)\s>]+)[^)]*\)
      | (?::[\w:]+:|\{[\w:]+\})?`(?P<title>[^`<]*)<(?P<angled>[^>]+)>`_*
      | (?::[\w:]+:|\{[\w:]+\})`(?P<role>[^`]+)`
      | (?P<file>https?://\S+|[\w./-]+\.(?:md|rst)\b|\b\d{3,}-[a-z][\w-]*)
      | \b(?:adrs?|decision|record)[\W_]{0,3}(?P<named>\d+)
      | (?<![\w.-])(?P<bare>0\d+|\d+(?=\s*(?:$|[^\w\s]|and\b|(?-i:[A-Z]))))""",
    re.I | re.VERBOSE,
)
_FILLER = re.compile(r"(?:[\W_]|\b(?:the|previous|earlier|adrs?|decisions?|records?|made|in|from)\b)*", re.I)
_AND = re.compile(r"[\W_]*(?:and\b[\W_]*)?(?:adr\b[\W_]*)?", re.I)
_BLANK = re.compile(
    r"[\W_]*(?:$|(?:none|n/?a|null|no|nothing|tbd|link)\b|(?:adr)?[\W_]*(?:x{3,}|n{3,}))", re.I
)
_UNREAL = re.compile(r"\b(?:not|never|be|if|when|once|mostly)\b", re.I)
_CLAUSE = r"(?:^|[,;.(:–—→|-]|\band\b|\bnow\b|^\W*\w+\W)"
_SUBJECT = r"[\W_]*(?:(?:note|warning|important)\W+)?(?:this(?: \w+){0,2}? (?:is |was |has been )?(?:now )?)?"
_REPLACED = (
    rf"(?:{SUPERSEDED}(?: (?:on|in) [\d/-]+)?\W+by|(?:{SUPERSEDED}|deprecated)\W+(?:see|in favou?r of))"
)


@dataclass(frozen=True, slots=True)
class Reference:
    target: str
    """A link's target, a file name or a label."""
    number: int | None
    words: str
    """The words around it, which may hold the other record's title."""


def successors(line: str, *, in_status: bool) -> list[Reference] | None:
    """None unless the line says outright that this record is replaced; it need not name a record."""
    named = _after(_REPLACED, line, in_status)
    if named is None or _BLANK.match(named):
        return None
    found = list(_references(named, anywhere=True))
    return found if found or in_status else None


def predecessors(line: str, *, in_status: bool) -> list[Reference]:
    """Only records named straight after the verb: "the retry section of ADR 7" leaves ADR 7 live."""
    return list(_references(_after(SUPERSEDES, line, in_status) or "", anywhere=False))


def revisions(line: str, *, by_others: bool) -> Iterator[tuple[str, Reference]]:
    """The records that amend or partly supersede this one, or else those to which it does so."""
    verbs = {"amended": r"amended\W+by" if by_others else "amends"}
    if re.search(PARTLY, _REFERENCE.sub("", line), re.I):
        verbs["partly"] = rf"{SUPERSEDED}\b.{{0,20}}?\bby" if by_others else SUPERSEDES
    for kind, verb in verbs.items():
        match = re.search(rf"\b{verb}\b(.*)", line, re.I)
        if match and not _UNREAL.search(line[: match.start(1)]):
            yield from ((kind, reference) for reference in _references(match[1], anywhere=True))


def _after(verb: str, line: str, in_status: bool) -> str | None:
    """What follows ``verb`` at the start of a line or, in a status, of a clause."""
    match = re.search(rf"{_CLAUSE if in_status else '^'}{_SUBJECT}{verb}\b(.*)", line, re.I)
    if match is None or _UNREAL.search(line[: match.start(1)]):
        return None
    return None if re.search(PARTLY, _REFERENCE.sub("", line), re.I) else match[1]


def _references(words: str, *, anywhere: bool) -> Iterator[Reference]:
    """The first reference, and those that follow it in a list."""
    for pattern in DATES:
        words = re.sub(rf"(?<![/\w]){pattern.pattern}(?!-)", "", words, flags=re.I)
    end = 0
    for match in _REFERENCE.finditer(words):
        between = words[end : match.start()]
        if not ((anywhere and not end) or (_AND if end else _FILLER).fullmatch(between)):
            return
        end = match.end()
        target = match["link"] or match["angled"] or match["role"] or match["file"] or ""
        # A file that is named but absent may have been renumbered, so its number is no guide.
        label = "" if re.search(r"[./]", target) else f"{match['title'] or ''} {target}"
        number = match["named"] or match["bare"] or next(iter(re.findall(r"\d+", label)), "")
        yield Reference(target, int(number) if number else None, words.lower())
