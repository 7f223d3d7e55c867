"""Finding records that share a number, as they do when two branches each add the next one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator

from sphinx_evidence.claims.decisions.log import NUMBERED, Decision, stem
from sphinx_evidence.claims.decisions.words import DATES

_DAY = re.compile(r"(?:19|20)\d\d(?:[01]\d(?:[0-3]\d\d*)?)?|[1-9]\d[01]\d[0-3]\d")
"""A year, a month, a day or a moment, in digits alone."""
_PART = re.compile(r"\.\d+|[-_]0\d{2,}")
"""After a number, as in `4.1` or `2026-003`."""
_COMPANION = re.compile(
    r"\..+|[-_ ](?:appendix|appendices|annex|addendum|amendment|attachment|notes?)(?![a-z]).*"
)
"""What a translation or an appendix adds to its record's name: `0002-queue.de`, `0002-queue-appendix`."""


def same_numbers(decisions: Iterable[Decision]) -> Iterator[tuple[Decision, Decision, str]]:
    """Yield each record that has the number of an earlier one, with that one and the number."""
    first: dict[tuple[object, ...], Decision] = {}
    for decision in sorted(decisions, key=lambda decision: (stem(decision.page), decision.page)):
        if decision.is_sure and (number := _number(decision)):
            own_folder = stem(decision.page) != posixpath.basename(decision.page).lower()
            folder = decision.page.split("/")[: -2 if own_folder else -1]
            earlier = first.setdefault((*folder, number), decision)
            rest = stem(decision.page).removeprefix(stem(earlier.page))
            if earlier is not decision and not _COMPANION.fullmatch(rest):
                yield decision, earlier, number.rpartition(" ")[2]


def _number(decision: Decision) -> str:
    """Return the number after the name of its series, if any. Empty if it has none, or a date instead."""
    name = stem(decision.page)
    if not NUMBERED.match(name):
        name = re.sub(r"^(\d+)[.:] .*|^(adr[-_ ]?\d+)\b.*|.*", r"\1\2", decision.title.lower(), count=1)
    found = NUMBERED.match(name)
    if found is None or any(pattern.match(name, found.start(1)) for pattern in DATES):
        return ""
    part = _PART.match(name, found.end(1))
    if _DAY.fullmatch(found[1]) and not part:
        return ""
    series = re.sub(r"[-_]?m?adr.?$", "", name[: found.start(1)])
    return f"{series} {int(found[1])}{part[0] if part else ''}"
