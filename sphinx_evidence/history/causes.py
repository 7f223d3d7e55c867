"""The changes to code and other files that claims rest on, each with all that it affects."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from sphinx_evidence.history.snapshot import Reach
from sphinx_evidence.history.versions import Lines, SourceVersion, Version

LOST = ("changed", "not-found")


@dataclass(eq=False)
class Cause:
    file: str
    """From the top of the repository; or an address on the web."""
    line: int
    name: str
    before: str
    after: str
    claims: dict[Version, str] = field(default_factory=dict)
    """Each that cites it, with why it no longer holds; that is empty for one that still does."""
    dependants: dict[str, None] = field(default_factory=dict)
    decisions: dict[str, None] = field(default_factory=dict)

    @property
    def breaks(self) -> bool:
        return any(self.claims.values())

    @property
    def reach(self) -> str:
        """Such as "2 statements and ADR 4 rely on this"."""
        count = len(self.claims) + len(self.dependants)
        names = [f"{count} statement{'' if count == 1 else 's'}", *list(self.decisions)[:5]]
        if len(self.decisions) > 5:
            names.append(f"{len(self.decisions) - 5} more decisions")
        listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
        return f"{listed} {'relies' if len(names) == count == 1 else 'rely'} on this"


def causes_of(
    pairs: Iterable[tuple[Version, Version]], reach: Mapping[Version, Callable[[], Reach]]
) -> list[Cause]:
    """For sources that the change left as they were written, while what they name changed."""
    causes: dict[tuple[str, int, str], Cause] = {}
    for old, new in pairs:
        written = {source.words: source for source in old.sources}
        is_live = new.facts.get(("standing", ""), "live") == "live"
        for source in (source for source in new.sources if source.words in written and is_live):
            for found in _changes(written[source.words], source):
                cause = causes.setdefault((found.file, found.line, found.name), found)
                cause.claims[new] = source.reason if source.check in LOST else cause.claims.get(new, "")
                resting = reach[new]()
                cause.dependants |= dict.fromkeys(resting.claims)
                cause.decisions |= dict.fromkeys(resting.decisions)
    for cause in causes.values():
        for version in cause.claims:
            cause.dependants.pop(version.name, None)
    return sorted(causes.values(), key=lambda cause: (not cause.breaks, cause.file, cause.line))


def _changes(old: SourceVersion, new: SourceVersion) -> Iterator[Cause]:
    is_newly_lost = new.check in LOST and old.check not in LOST
    if not is_newly_lost and (old.check in LOST or old.meaning == new.meaning):
        return  # as after a reformat
    earlier = {part.name: part for part in old.parts}
    changed = [(earlier.get(part.name), part) for part in new.parts]
    changed = [(was, now) for was, now in changed if was is None or was.text.split() != now.text.split()]
    for was, now in [pair for pair in changed if pair[0]] or changed[:1]:
        line = _first_difference(was, now) if now.first else was.first if was else 0
        yield Cause(now.file, line or 1, now.name, _shown(was, old, new), _shown(now, new, new))
    if not changed and is_newly_lost:
        yield _loss(old, new)


def _shown(part: Lines | None, source: SourceVersion, today: SourceVersion) -> str:
    """What a report may give of the part: its text, or else the cited value alone."""
    if part is None:
        return ""
    is_shown = all(each.is_shown for each in today.parts or [part])
    return part.text if is_shown else source.value


def _loss(old: SourceVersion, new: SourceVersion) -> Cause:
    """For evidence that has no lines now to compare with."""
    for was in old.parts or new.parts:
        return Cause(was.file, was.first or 1, was.name, _shown(was, old, new), "")
    return Cause(new.address, 0, "", new.excerpt, new.now_says)


def _first_difference(was: Lines | None, now: Lines) -> int:
    rows = now.text.split("\n")
    pairs = zip_longest(was.text.split("\n") if was else (), rows, fillvalue="")
    differs = (at for at, (old, new) in enumerate(pairs) if old.split() != new.split())
    return now.first + min(next(differs, 0), len(rows) - 1)
