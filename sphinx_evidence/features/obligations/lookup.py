"""Finding the units and tags that someone names on the command line."""

from __future__ import annotations

import os

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.obligations import reviews
from sphinx_evidence.features.obligations.model import Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace


def units_named(trace: Trace, target: str) -> list[tuple[Obligation, Unit]]:
    found = trace.find(target)
    if not found:
        sides = [side for o in trace.obligations for side in (o.units, o.hosts)]
        if problem := next((item for side in sides for item in side.problems), None):
            raise EvidenceError(one_line(f"`{target}` was not found, and {problem.message}"))
        names = [o.units.name(unit) for o in trace.obligations for unit in o.units.sizes]
        hint = did_you_mean(target, names) or "`sphinx-evidence obligations --json` lists them"
        raise EvidenceError(one_line(f"no obligation has a unit `{target}`; {hint}"))
    return found


def _is_at(answer: Answer, at: str, trace: Trace) -> bool:
    """``at`` is a host's name, a file, or a file and the line of the tag or of its host."""
    path, _, line = at.rpartition(":")
    path, line = (path, line) if line.isdecimal() else (at, "")
    files = (os.path.realpath(path), os.path.realpath(trace.library.config.root / path))
    lines = ("", str(answer.tag.place.line), str(answer.host.line))
    return at == answer.host.title or (os.path.realpath(answer.tag.place.file) in files and line in lines)


def _tags_naming(trace: Trace, target: str) -> list[list[Answer]]:
    units = {unit for _obligation, unit in units_named(trace, target)}
    uses = [[answer for _o, answer in use] for use in reviews.by_tag(trace).values()]
    uses = [answers for answers in uses if any(answer.target in units for answer in answers)]
    if not uses:
        above = (a.tag.target for o in trace.obligations for unit in units for a in o.covering(unit))
        hint = next((f"; review `{name}`, which covers it" for name in above), "")
        raise EvidenceError(one_line(f"no valid tag names `{target}`{hint}"))
    return uses


def tags_to_review(trace: Trace, target: str, at: str | None, *, only_one: bool) -> list[list[Answer]]:
    """Each tag as the answers that it gives."""
    uses = _tags_naming(trace, target)
    chosen = [answers for answers in uses if not at or _is_at(answers[0], at, trace)]
    if not chosen or (only_one and len(chosen) > 1):
        places = "".join(
            f"\n  --at {one_line(trace.where(a.tag))}  ({one_line(a.host.title)})" for a, *_ in uses
        )
        problem = "a note is for one tag" if chosen else f"no tag at {one_line(at or '')} names it"
        raise EvidenceError(f"{problem}; choose one of these:{places}")
    return chosen
