"""Deciding which tags answer which obligations.

A file can be a host of several obligations, so a tag is reported only when none of them takes it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.suggest import nearest
from sphinx_evidence.features.obligations import globs
from sphinx_evidence.features.obligations.model import Tag, Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace
from sphinx_evidence.features.obligations.tags import apparent_targets

_MOST_SUGGESTIONS = 200
"""Each one compares with every name, so a renamed folder must not ask for thousands."""


@dataclass(slots=True)
class _Refusals:
    host: Unit
    tried: list[tuple[Obligation, list[Unit], bool]] = field(default_factory=list)
    """Each obligation, what the target names in it, and whether the host may hold the tag."""


class TagMatcher:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._settled: set[Tag] = set()
        self._refused: dict[Tag, _Refusals] = {}
        self._suggestions = 0
        self._lost: dict[str, tuple[Place, str, set[Tag]]] = {}
        """By module that was not found: the place and spelling of its first import, and its tags."""

    def take(self, obligation: Obligation) -> None:
        """Fill in the obligation's answers."""
        units = obligation.units
        is_empty = not units.units
        for host in obligation.hosts.declarations:
            for tag in host.tags:
                if not tag.target or not tag.reason:
                    self._settle(tag, _incomplete(tag))
                elif not tag.is_review:
                    self._weigh(obligation, host, tag)
                    if is_empty and not units.problems:  # the reference is the one thing to fix
                        self._settle(tag)
        for source in obligation.hosts.files.values():
            if source.failure:
                for target in apparent_targets(source.text):
                    obligation.doubtful.update(units.find(target, source.file))
                    if target.startswith("{@link"):
                        _doubt_namesakes(obligation, target)

    def _settle(self, tag: Tag, problem: Finding | None = None) -> None:
        self._settled.add(tag)
        self._trace.findings += [problem] if problem else []

    def _weigh(self, obligation: Obligation, host: Unit, tag: Tag) -> None:
        units = obligation.units
        found = units.find(tag.target, host.source.file)
        counted = [unit for unit in found if unit in units.sizes]
        if len(counted) > 1:
            counted = [unit for unit in counted if units.selects(unit)] or counted
        eligible = obligation.hosts.selects(host) or (tag.excludes and _may_carry(obligation, host))
        if not (counted and eligible):
            self._refused.setdefault(tag, _Refusals(host)).tried.append((obligation, found, eligible))
            if eligible and not found and (link := units.lost_import(tag.target, host.source)):
                file, name = host.source.file, link.module or ""
                module = os.path.normpath(f"{file}/../{name}") if name.startswith(".") else name
                self._lost.setdefault(module, (Place(file, link.line), name, set()))[2].add(tag)
                obligation.doubtful_hosts.add(host)
                _doubt_namesakes(obligation, tag.target)
                self._settle(tag)
            elif eligible and not found and units.may_hide(tag.target):
                self._settle(tag)
        elif len(counted) > 1:
            message = (
                f"`{tag.target}` names {len(counted)} units: {', '.join(map(self._trace.where, counted))}"
            )
            self._settle(tag, finding("ambiguous-target", tag.place, message))
        elif tag.excludes and (refusal := _refusal(obligation, host, tag)):
            self._settle(tag, refusal)
        else:
            self._settled.add(tag)
            obligation.answers.setdefault(counted[0], []).append(Answer(tag, host, counted[0]))

    def leftovers(self, is_dormant: Callable[[Unit, Tag], bool]) -> Iterator[Finding]:
        """``is_dormant`` knows the tags that belong to a disabled entry."""
        for place, name, tags in self._lost.values():
            lost = (
                "the tag that links through it does"
                if len(tags) == 1
                else f"the {len(tags)} tags that link through it do"
            )
            yield finding(
                "unresolved-import", place, f"`{name}` leads to no file of the project, so {lost} not count"
            )
        for tag, refusals in self._refused.items():
            if tag not in self._settled and not is_dormant(refusals.host, tag):
                yield self._complaint(tag, refusals)

    def _complaint(self, tag: Tag, refusals: _Refusals) -> Finding:
        host = refusals.host
        for obligation, found, _eligible in refusals.tried:
            if any(unit in obligation.units.sizes for unit in found):
                return _misplaced(obligation, host, tag)
        for obligation, found, _eligible in refusals.tried:
            if found:
                return self._uncounted(obligation, found[0], tag)
        open_to_it = [obligation for obligation, _found, eligible in refusals.tried if eligible]
        if not open_to_it:
            return _misplaced(refusals.tried[0][0], host, tag)
        message, fix = f"`{tag.target}` names nothing in {_labels(open_to_it)}", None
        self._suggestions += 1
        if self._suggestions <= _MOST_SUGGESTIONS:
            for obligation in open_to_it:
                if why := obligation.units.explain(tag.target, host.source):
                    message = f"`{tag.target}` is not a target: {why[0]}"
                    return finding("unknown-target", tag.place, message, fix=why[1])
            names = [name for o in open_to_it for name in o.units.spellings(tag.target, host.source)]
            fix = f"did you mean `{match}`?" if (match := nearest(tag.target, names)) else None
        return finding("unknown-target", tag.place, message, fix=fix)

    def _uncounted(self, obligation: Obligation, unit: Unit, tag: Tag) -> Finding:
        if unit.withdrawn:
            message = f"`{tag.target}` ({self._trace.where(unit)}) is withdrawn by `{unit.withdrawn}`"
            return finding("withdrawn-target", tag.place, message)
        message = f"`{tag.target}` names a `{unit.kinds[0]}`, which `{obligation.name}` does not count"
        above = next(
            (u for u in unit.lineage() if u in obligation.units.sizes and obligation.units.selects(u)), None
        )
        fix = f"did you mean `{obligation.units.name(above)}`?" if above else None
        return finding("unknown-target", tag.place, message, fix=fix)


def _doubt_namesakes(obligation: Obligation, link: str) -> None:
    """Where a ``{@link}`` cannot be followed, its last name must do."""
    last = link.rstrip("} ").split()[-1].rpartition(".")[2]
    obligation.doubtful.update(obligation.units.by_last_name.get(last, ()))


def _labels(obligations: list[Obligation]) -> str:
    return " or ".join(dict.fromkeys(f"`{o.reference.selection.label}`" for o in obligations))


def _incomplete(tag: Tag) -> Finding:
    if not tag.target:
        return finding("missing-reason", tag.place, f"`@{tag.name}` has no target")
    lacks, fix = (
        ("description", "Say what you checked.")
        if tag.is_review
        else ("reason", "Say why, after the target.")
    )
    return finding("missing-reason", tag.place, f"`@{tag.name} {tag.target}` has no {lacks}", fix=fix)


def _may_carry(obligation: Obligation, host: Unit) -> bool:
    """In code, an exclusion may sit on any public declaration, unless each host must answer for itself."""
    in_code = obligation.entry.hosts.type in ("typescript", "python", "prisma")
    return in_code and not obligation.reference.checklist and not host.withdrawn


def _misplaced(obligation: Obligation, host: Unit, tag: Tag) -> Finding:
    if host.withdrawn:
        message = f"`@{tag.name}` is on `{host.title}`, which `{host.withdrawn}` has withdrawn"
        return finding("misplaced-tag", tag.place, message, fix="Move it to a public declaration.")
    kinds = ", ".join(f"`{kind}`" for kind in obligation.entry.hosts.kinds)
    message = (
        f"`@{tag.name}` is on the {host.kinds[0]} `{host.title}`, which is no host of `{obligation.name}`"
    )
    return finding("misplaced-tag", tag.place, message, fix=f"Move it to one of its hosts: {kinds}.")


def _refusal(obligation: Obligation, host: Unit, tag: Tag) -> Finding | None:
    if obligation.reference.no_exclusions:
        message = f"`{obligation.name}` accepts no exclusion of `{tag.target}`"
        return finding("refused-exclusion", tag.place, message, fix="Answer it with a citation.")
    carriers = obligation.entry.carriers
    if carriers and not globs.matches(obligation.hosts.path_of(host.source), carriers):
        message = f"`{obligation.name}` accepts exclusions only in `{', '.join(carriers)}`"
        return finding("refused-exclusion", tag.place, message, fix="Move it there.")
    return None
