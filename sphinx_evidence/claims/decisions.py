"""Reading the status, date and supersessions of a decision record as people already write them."""

from __future__ import annotations

import calendar
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from sphinx_evidence.claims.outline import Section, outline

_SUPERSEDED = r"(?:super[sc]e+d+e?d|replaced)"
_SUPERSEDES = r"(?:super[sc]e+de?s|replaces)"
_RETIRED = {"superseded": _SUPERSEDED, "deprecated": r"depr[ei]ci?ated", "rejected": r"re?jec?ted"}
_HEDGE = re.compile(r"\b(?:part|parts|partly|partial|partially|mostly|not|never|be|if|when|once)\b", re.I)
_RELATION_LINE = re.compile(rf"(?:{_SUPERSEDES}|amend(?:s|ed)|extend(?:s|ed)|implemented by|see)\b", re.I)
_KEYS = r"status|date|created|decided|superseded[ _-]?by|supersedes"
_FIELD = re.compile(rf"[\W_]*({_KEYS})[\s*_`]*[:|][*_]*\s*(.*)", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_DATES = [
    re.compile(rf"(?<![\d-]){pattern}(?!\d)", re.I)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
        rf"\b{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -](?P<year>\d{{4}})",
        r"(?P<day>\d{1,2})[-/.](?P<month>\d{1,2})[-/.](?P<year>\d{4})(?P<either_order>)",
    )
]
_NAMES_A_RECORD = re.compile(r"[`\]]|adr\W?\d|\b0\d|^\W*\d+\W*$|\.(?:md|rst)\b", re.I)
_LONGEST_LINE = 600


@dataclass(frozen=True, slots=True)
class DecisionText:
    """What one page says about itself, before it is known to be a decision record."""

    title: str = ""
    status: str = ""
    """As written, without markup, date or successor."""
    retired_as: str = ""
    """``superseded``, ``deprecated`` or ``rejected``, however it was spelt."""
    date: date | None = None
    superseded_by: tuple[str, ...] = ()
    """The words that name a successor, markup and all."""
    supersedes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    has_usual_headings: bool = False


def read_decision(text: str, *, markdown: bool) -> DecisionText:
    front, sections = outline(text, markdown=markdown)
    statuses, dates, relations = [], [], []
    for key, value in _fields(front, sections):
        if key == "status":
            statuses.append(value)
        elif key in ("date", "created", "decided"):
            dates.append(value)
        elif key == "links":
            relations.append(value)
        elif _plain(value).lower() not in ("", "none", "n/a", "null", "na", "tbd", "no", "nothing"):
            relations.append(f"{'Supersedes' if key == 'supersedes' else 'Superseded by'} {value}")

    stated = next((line for line in statuses if _plain(line) and not _RELATION_LINE.match(_plain(line))), "")
    status = _status_words(stated)
    # Some records list each status that they have had. A bare word at the end of such a list is the latest.
    listed = [words for line in statuses if (words := _status_words(line)) and _is_bare(line, words)]
    if listed and _retired_as(listed[-1]):
        status = listed[-1]
    retired_as = _retired_as(status)
    if _is_placeholder(stated):
        status, retired_as, statuses = _plain(stated), "", []
    successors = tuple(_named_after(rf"{_SUPERSEDED}(?: (?:on|in) [\d/-]+)?\W+by", statuses, relations))
    if successors and not retired_as:
        status, retired_as = "Superseded", "superseded"

    headings = [_plain(section.heading).lower() for section in sections]
    titles = [*(line[6:] for line in front if line.startswith("title:")), ""]
    return DecisionText(
        title=sections[1].heading if len(sections) > 1 else titles[0].strip(" \"'"),
        status=status,
        retired_as=retired_as,
        date=next(filter(None, map(_date, [*dates, stated])), None),
        superseded_by=successors,
        supersedes=tuple(_named_after(_SUPERSEDES, statuses, relations)),
        labels=tuple(
            (a or b).lower() for a, b in re.findall(r"^(?:\.\. _(.+):|\((.+)\)=)\s*$", text, re.MULTILINE)
        ),
        has_usual_headings=any(re.match(r"[\d. ]*(context|decision)\b", name) for name in headings[2:]),
    )


def _fields(front: Sequence[str], sections: Sequence[Section]) -> Iterator[tuple[str, str]]:
    """Keys and values from the front matter, the lines around the title, and sections named for a key."""
    for line in _joined(front):
        if re.match(r"[A-Za-z]", line):
            yield from _field(re.sub(r"\s+#\s.*", "", line))
    for number, section in enumerate(sections):
        heading = _plain(section.heading).lower().lstrip("0123456789. ")
        lines = [line[:_LONGEST_LINE] for line in section.lines]
        if re.fullmatch(rf"(?:current |decision )?(?:{_KEYS})", heading):
            key = _key(heading.removeprefix("current ").removeprefix("decision "))
            for line in _joined(_table_rows(lines), wrap=True):
                yield from (_field(line) or [(key, line)])
        elif number <= 1 or heading in ("metadata", "meta") or _field(section.heading):
            for line in (section.heading if number > 1 else "", *_joined(_table_rows(lines))):
                yield from (_field(line) or [("links", line)])
        elif heading in ("links", "related", "related decisions", "more information"):
            yield from (("links", line) for line in _joined(lines))


def _field(line: str) -> list[tuple[str, str]]:
    match = _FIELD.match(line)
    return [(_key(match[1]), match[2].strip(" |"))] if match else []


def _key(name: str) -> str:
    return re.sub(r"[ _-]", "", name.lower())


def _joined(lines: Sequence[str], *, wrap: bool = False) -> list[str]:
    """Lines with their continuations: those indented under them or, with ``wrap``, after a loose end."""
    joined = [""]
    for line in lines:
        loose_end = wrap and re.search(rf"\b(?:by|{_SUPERSEDES}):?$", joined[-1], re.I)
        indented = joined[-1] and line[:2] == "  " and not _FIELD.match(line)
        if line.strip() and (loose_end or indented):
            joined[-1] += f" {line.strip()}"
        elif not loose_end:
            joined.append(line.strip()[:_LONGEST_LINE])
    return [line for line in joined if line]


def _table_rows(lines: Sequence[str]) -> list[str]:
    """Rewrite the cells of a table with its keys across the top, or of a list-table, as ``key: value``."""
    rows = list(lines)
    for at in range(len(rows) - 1):
        if re.fullmatch(rf"\s*\* - \W*({_KEYS})\W*", rows[at], re.I):
            rows[at], rows[at + 1] = f"{_plain(rows[at])}: {rows[at + 1].strip(' -')}", ""
        elif at + 2 < len(rows) and re.fullmatch(r"\s*\|[\s:|-]+", rows[at + 1]):
            keys, values = ([c.strip() for c in rows[i].strip(" |").split("|")] for i in (at, at + 2))
            if len(keys) > 2 or all(re.fullmatch(_KEYS, _plain(key), re.I) for key in keys):
                rows[at : at + 3] = [f"{k}: {v}" for k, v in zip(keys, values, strict=False)] + [""] * 3
    return rows


def _unstruck(line: str) -> str:
    return re.sub(r"~~.*?~~|<(?:s|del|strike)>.*?</\w+>", "", line)


def _plain(line: str) -> str:
    """Words without markup, emoji or the punctuation around them."""
    line = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", _unstruck(line))
    line = re.sub(r"<[^>]*>|:[\w:+-]+:(?=[`\s]|$)|\{[\w:-]+\}(?=`)|[*`]|(?<!\w)_+|_+(?!\w)", "", line)
    line = "".join(c for c in line if unicodedata.category(c) not in ("So", "Sk", "Cf") and c != "\ufe0f")
    return " ".join(line.split()).strip(" -–—+>.,;:!\"'{}[]")


def _status_words(line: str) -> str:
    words = _plain(line)
    for pattern in _DATES:
        words = pattern.split(words)[0] or pattern.sub("", words).lstrip(" :-–—")
    words = re.split(r"\s+by\b|[,;:(.]|\s[-–—→]", words)[0] + _caveat(words)
    return re.sub(r"\s+(?:on|as of|since|in|at)$", "", words.strip()).strip()[:80]


def _caveat(words: str) -> str:
    """The "(in part)" of "Superseded (in part) by …", which must not be cut off with the successor."""
    match = re.search(r"\((?:in part|partly|partially)\)", words, re.I)
    return f" {match[0]}" if match else ""


def _is_bare(line: str, words: str) -> bool:
    """One word, alone or with its date."""
    return " " not in words and (_plain(line) == words or _date(line) is not None)


def _retired_as(status: str) -> str:
    names = (name for name, spelt in _RETIRED.items() if re.match(rf"{spelt}\b", status, re.I))
    return "" if _HEDGE.search(status) else next(names, "")


def _is_placeholder(line: str) -> bool:
    """A template's list of choices, left as it was."""
    return len(re.findall(r"[|/]\s*(?:proposed|accepted|rejected|deprecated|super)", line, re.I)) > 1


def _named_after(verb: str, statuses: Sequence[str], relations: Sequence[str]) -> Iterator[str]:
    """What follows ``verb`` where it is said outright: at the start of a line or of a status's clause."""
    for lines, lead in ((statuses, r"(?:^|[,;.(:–—→-]|\band\b|\bnow\b|^\W*\w+\W)"), (relations, "^")):
        for line in map(_unstruck, lines):
            match = re.search(rf"{lead}[\W_]*(?:this \w+ (?:is |was |has been )?)?{verb}\b(.+)", line, re.I)
            if match is None or _HEDGE.search(line[: match.start(1)]):
                continue
            named = re.split(rf"\b(?:{_SUPERSEDED}|{_SUPERSEDES}|amend\w+) (?![^\[]*\])", match[1])[0]
            unlinked = re.sub(r"\[[^\]]*\]\([^)]*\)|`[^`]*`", "", named)
            partial = re.search(r"\b(?:in part|parts? of|partly|partially)\b", unlinked, re.I)
            if not partial and (lines is statuses or _NAMES_A_RECORD.search(named)):
                yield named.strip(" *_").removeprefix(": ")


def _date(text: str) -> date | None:
    """A date in any common form. 01/02/2024 can be read in two ways, so it is no date."""
    text = re.sub(r"\]\([^)]*\)|<[^>]*>", "", text)
    for pattern in _DATES:
        if match := pattern.search(text):
            name = match["month"].lower()
            year, day = int(match["year"]), int(match["day"])
            month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
            if "either_order" in pattern.groupindex:
                if max(day, month) <= 12 and day != month:
                    return None
                month, day = sorted((month, day))
            real = year and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
            return date(year, month, day) if real else None
    return None
