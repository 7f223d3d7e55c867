"""A record's status, date and supersessions, from the fields that it gives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sphinx_evidence.claims.decisions.fields import SUPERSEDED, SUPERSEDES, Field
from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.claims.decisions.references import PARTLY, predecessors, revisions, successors
from sphinx_evidence.claims.decisions.words import DATES, find_date, plain

_RETIRED = {"superseded": SUPERSEDED, "deprecated": r"depr[ei]ci?ated", "rejected": r"re?jec?ted"}
_USUAL = "|".join(["proposed|draft|pending|accepted|approved|implemented", *_RETIRED.values()])
_ACCEPTED_WORD = (
    r"(?:(?:fully|partly|partially) )?"
    r"(?:ac+epted|ap+roved|adopted|agreed|decided|ratified|final|finali[sz]ed|implemented|done|completed?"
    r"|active|current|effective|in effect|in force|amended|updated"
    r"|akzeptiert|angenommen|acceptée?|aceptad[oa]|aceit[oa])"
)
_ACCEPTED = re.compile(
    rf"{_ACCEPTED_WORD}(?:(?: and | ?[/&] ?){_ACCEPTED_WORD})*(?: with .*| as amended| ?\(?{PARTLY}\)?)?"
    rf"|(?:(?:partly|partially) )?(?:{SUPERSEDED}|{_RETIRED['deprecated']})\b[^|/]*",
    re.I,
)
"""The whole status must match, since "Approved for discussion" and "Accepted if it scales" decide nothing."""
_CONDITION = re.compile(
    r"\b(?:pending|awaiting|not yet|subject to|if|unless|once|to be|(?:provisional|conditional)\w*)\b",
    re.I,
)
_RELATION = re.compile(rf"(?:{SUPERSEDES}|amend(?:s|ed)|extend(?:s|ed)|implemented by|see)\b", re.I)
_SENTENCE = re.compile(r"^this(?: \w+){0,2}? (?:is|was|has been) (?:now )?", re.I)
_NEXT_STATUS = re.compile(rf"\s*(?:→|->|=>|[,;](?: then| now)?)\s*(?=[*_]*(?:{_USUAL})\b)", re.I)


def _by_kind(fields: Iterable[Field]) -> tuple[list[str], list[str], list[str]]:
    """The statuses, the dates, and the remarks about other records."""
    statuses, dates, remarks = list[str](), list[str](), list[str]()
    for key, value in fields:
        if key == "status":
            statuses.append(_ticked(value))
        elif key == "date":
            dates.append(value)
        else:
            remarks.append(value if key == "remark" else f"{key} {value}")
    return statuses, dates, remarks


def with_status(text: DecisionText, fields: Iterable[Field]) -> DecisionText:
    statuses, dates, remarks = _by_kind(fields)
    choices = next(filter(_is_choices, statuses[:1]), "")
    statuses = [line for line in statuses if plain(line) and not _is_choices(line)]
    said = [*((line, True) for line in statuses), *((line, False) for line in remarks)]
    replaced = [found for line, own in said if (found := successors(line, in_status=own)) is not None]
    stated = _current([line for line in statuses if not _is_relation(line)])
    status = _status_words(stated) or plain(choices)
    retired_as = _retired_as(status) if stated else ""
    # A proposal can be replaced too, and has then never been accepted.
    was_accepted = bool(_ACCEPTED.fullmatch(status) if stated else replaced)
    onwards = next((line[line.index(stated) :] for line in statuses if stated and stated in line), "")
    if not retired_as and _CONDITION.search(plain(onwards).partition(". ")[0]):
        was_accepted = False
    if replaced and not retired_as:
        status, retired_as = "Superseded", "superseded"

    return replace(
        text,
        status=status,
        retired_as=retired_as,
        was_accepted=was_accepted,
        date=next(filter(None, map(find_date, [*dates, stated])), None),
        superseded_by=tuple(reference for found in replaced for reference in found),
        supersedes=tuple(reference for line, own in said for reference in predecessors(line, in_status=own)),
        revised_by=tuple(found for line, _own in said for found in revisions(line, by_others=True)),
        revises=tuple(found for line, _own in said for found in revisions(line, by_others=False)),
    )


def _ticked(line: str) -> str:
    """Of statuses with check boxes, only one that is ticked."""
    if not re.search(r"\[[ xX]\](?!\()", line):
        return line
    match = re.search(r"\[[xX]\](?!\()((?:(?!\[[ xX]\]).)*)", line)
    return match[1].strip(" /|") if match else ""


def _is_choices(line: str) -> bool:
    """A template's list of statuses, left as it was."""
    return len(re.findall(rf"[|/]\s*(?:{_USUAL})", line, re.I)) > 1


def _is_relation(line: str) -> bool:
    """A line that only relates this record to another, or is a template's blank for doing so."""
    words = _SENTENCE.sub("", plain(line))
    blank = re.match(rf"{SUPERSEDED} by\W*(?:none|n/a|nothing|(?:adr)?\W*(?:x{{3}}|n{{3}}))", words, re.I)
    return bool(blank or _RELATION.match(words))


def _current(lines: Sequence[str]) -> str:
    """The first line, unless the record lists the statuses that it has had: then the latest."""
    entries = [entry for line in lines for entry in _NEXT_STATUS.split(line)]
    listed = [entry for entry in entries if _is_bare(entry)]
    days = list(map(find_date, listed))
    if len(listed) > 1 and all(days):
        return max(zip(days, range(len(listed)), listed, strict=True))[-1]
    # Three or more with no date at all are a template's choices, not a history.
    if (
        listed
        and (any(days) or len(listed) < 3)
        and (listed[0] is entries[0] or _retired_as(_status_words(listed[-1])))
    ):
        return listed[-1]
    return entries[0] if entries else ""


def _is_bare(entry: str) -> bool:
    """A usual status, alone or with its date."""
    words = _status_words(entry)
    alone = _SENTENCE.sub("", plain(entry)) == words
    return bool(re.fullmatch(_USUAL, words, re.I)) and (alone or find_date(entry) is not None)


def _status_words(line: str) -> str:
    words = _SENTENCE.sub("", plain(line))
    for pattern in DATES:
        words = pattern.split(words)[0] or pattern.sub("", words).lstrip(" :-–—")
    caveat = re.search(rf" \({PARTLY}\)", words, re.I)  # it must not be cut off with the successor
    words = re.split(r"\s+(?:by|in favou?r of)\b|[,;:(.]|\s[-–—→]", words)[0].strip() + (
        caveat[0] if caveat else ""
    )
    return re.sub(r"\s+(?:on|as of|since|in|at)$", "", words)[:80]


def _retired_as(status: str) -> str:
    names = (name for name, spelt in _RETIRED.items() if re.match(rf"{spelt}\b", status, re.I))
    return "" if re.search(PARTLY, status, re.I) else next(names, "")
