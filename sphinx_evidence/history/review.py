"""What a change does to a project's evidence, in the order in which a reviewer should read it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.core.rules import RULES, Severity
from sphinx_evidence.history.causes import Cause, causes_of
from sphinx_evidence.history.changes import Change, Naming, compare
from sphinx_evidence.history.head_tree import HeadTree
from sphinx_evidence.history.pairing import pair
from sphinx_evidence.history.snapshot import EVERY_RULE, MAP_CONTRACT, OPEN, Remark, Remarks, Snapshot
from sphinx_evidence.history.versions import SourceVersion, Version

LEADING = {
    "Counterevidence removed": ("counterevidence-removed",),
    "Unknowns removed": ("unknown-removed",),
    "Maps removed": ("map-removed",),
    "Checks removed or weakened": (),
    "Verdicts changed": ("verdict",),
    "Newly at risk": ("risk-added",),
    "Evidence replaced under an unchanged statement": (),
    "Claims reworded": (),
    "Ratings dropped": (),
}
SECTIONS = LEADING | {
    "Accepted risks": ("acknowledgement", "risk-changed"),
    "Ratings changed": ("rating", "standing"),
    "Reworded": ("wording", "question", "title", "counterevidence-changed", "unknown-changed"),
    "Added": ("claim-added", "map-added", "counterevidence-added", "unknown-added"),
    "Removed": ("claim-removed",),
    "Renamed or moved": ("id", "file", "node-id"),
    "Sources": ("source", "check", "node-source"),
    "Decisions": ("status",),
    "Validity of maps": ("validity",),
    "No longer at risk": ("risk-removed",),
    "Other changes": (
        "node",
        "link",
        "note",
        "lowered-rating",
        "review-date",
        "owner",
        "receipt",
        "tags",
        "category",
        "body",
        "severity",
    ),
}
"""Each heading, with the kinds of change or the whole aspects that go under it."""
_SECTION_OF = {name: title for title, names in SECTIONS.items() for name in names}
_ORDER = {title: position for position, title in enumerate(SECTIONS)}


@dataclass(frozen=True, slots=True)
class Entry:
    subject: Version
    """As it is now or, if it was removed, as it was."""
    change: Change
    remark: str
    line: int
    in_base: bool
    """The subject is gone, so its file and line are those of the base."""
    replaces_evidence: bool = False
    weakens: bool = False
    """After it, a build passes where it would have failed."""
    cause: Cause | None = None
    """The change to code that explains it. It is then told there."""

    @property
    def section(self) -> str:
        if self.weakens:
            return "Checks removed or weakened"
        if self.replaces_evidence:
            return "Evidence replaced under an unchanged statement"
        if self.change.kind == "wording-changed":
            return "Claims reworded"
        if (
            self.change.kind == "rating-changed"
            and Rating(self.change.after).height < Rating(self.change.before).height
        ):
            return "Ratings dropped"
        # An acknowledgement that has lapsed leaves its claim as exposed as a new risk does.
        lapsed = self.change.aspect == "risk" and self.change.after == OPEN
        return (
            _SECTION_OF.get("risk-added" if lapsed else self.change.kind) or _SECTION_OF[self.change.aspect]
        )

    @property
    def leading(self) -> bool:
        return self.section in LEADING


def review(base: Snapshot, head: Snapshot, tree: HeadTree) -> tuple[list[Entry], list[Cause]]:
    originals, new = list(base.versions), list(head.versions)
    old = _relocated(originals, base.source, head)
    pairing = pair(old, new)
    renamed = {old[i].name: new[j].name for j, i in pairing.pairs.items() if old[i].kind != "page"}
    names = {version.name for version in new if version.kind != "page"}
    renamed |= {alias: v.name for v in (*old, *new) for alias in v.aliases if alias not in names}

    def naming(target: str) -> str:
        name, mark, node = target.partition("#")
        for _ in range(2):  # an alias in the base, of a claim that has since been renamed
            name = name if name in names else renamed.get(name) or name
        return name + mark + node

    causes = causes_of(((old[i], new[j]) for j, i in pairing.pairs.items()), head.reach)
    entries: list[Entry] = []
    for position, version in enumerate(new):
        earlier = old[pairing.pairs[position]] if position in pairing.pairs else None
        for change in _changed(earlier, version, naming) if earlier else _added(version, naming):
            entry = _entry(version, change, head.versions[version], in_base=False)
            if change.aspect == "wording":
                entry = replace(entry, remark=str(head.reach[version]()))
            if earlier and change.aspect == "standing" and _is_live(earlier):
                entry = replace(entry, weakens=bool(earlier.sources))  # its checks no longer warn
            if earlier and change.aspect == "source" and change.before:
                entry = _judged(entry, earlier, tree)
            entries.append(replace(entry, cause=_cause_of(entry, causes)))
    for version in (originals[position] for position in pairing.old):
        has_evidence = bool(version.sources) or any(relation == "evidence" for relation, _ in version.links)
        for change in _removed(version, naming):
            weakens = change.kind == "claim-removed" and has_evidence and _is_live(version)
            entries.append(replace(_entry(version, change, {}, in_base=True), weakens=weakens))
    entries += _severity_changes(base, head) if base.source else ()
    entries.sort(key=lambda e: (_ORDER[e.section], e.subject.kind == "page", e.subject.file, e.line))
    return entries, causes


def _is_live(version: Version) -> bool:
    return version.facts.get(("standing", ""), "live") == "live"


def _severity_changes(base: Snapshot, head: Snapshot) -> Iterator[Entry]:
    defaults = {MAP_CONTRACT: "error", EVERY_RULE: "warning"}
    levels = [level.value for level in Severity]  # from the highest
    for name, (_level, place) in (base.severities | head.severities).items():
        default = RULES[name].severity.value if name in RULES else defaults.get(name)
        before, after = (side.severities.get(name, (default,))[0] for side in (base, head))
        if default and before and after and before != after:
            subject, change = Version("settings", "", "", place.file), Change("severity", name, before, after)
            is_lower = levels.index(after) > levels.index(before)
            yield Entry(subject, change, "", place.line, name not in head.severities, weakens=is_lower)


def _judged(entry: Entry, old: Version, tree: HeadTree) -> Entry:
    """Return the entry of a source that was changed or removed, with what that does to its check."""
    new, change = entry.subject, entry.change
    # A source whose page has moved is told with its new address.
    spellings = ((s, replace(s, address=now.address)) for s in old.sources for now in (s, *new.sources))
    was = next(source for source, spelt in spellings if spelt.words == change.before)
    now = next((source for source in new.sources if source.words == change.after), None)
    is_dropped = now is None and len(new.sources) < len(old.sources)
    successors = [now] if now else [source for source in new.sources if source not in old.sources]
    if _is_live(new) and (is_dropped or any(tree.asks_less(was, source) for source in successors)):
        return replace(entry, weakens=True)
    is_same_statement = new.kind == "claim" and old.wording == new.wording
    return replace(entry, replaces_evidence=is_same_statement and _replaces_evidence(was, now, tree))


def _replaces_evidence(was: SourceVersion, now: SourceVersion | None, tree: HeadTree) -> bool:
    """Following a source that moved replaces nothing. Turning to a twin of one that is still there does."""
    if now and tree.only_searches_more(was, now):
        return False
    if now is None or was.meaning != now.meaning:
        return True
    if not (was.parts and now.parts):
        return (was.target.partition("#")[0], was.excerpt) != (now.target.partition("#")[0], now.excerpt)
    before, after = was.parts[0], now.parts[0]
    is_elsewhere = before.file != after.file or (bool(before.name) and before.name != after.name)
    return is_elsewhere and tree.still_has(before)


def _cause_of(entry: Entry, causes: Sequence[Cause]) -> Cause | None:
    return next((cause for cause in causes if cause.breaks and _explains(cause, entry)), None)


def _explains(cause: Cause, entry: Entry) -> bool:
    subject, change = entry.subject, entry.change
    broken = [version for version, reason in cause.claims.items() if reason]
    if change.aspect in ("check", "rating"):
        return subject in broken
    if change.kind != "risk-added" or change.after != OPEN:
        return False
    if subject.kind != "page":
        return any(version.name == change.part.partition("#")[0] for version in broken)
    labels = (*(version.name for version in broken), *cause.dependants)
    return any(version.file == subject.file for version in broken) or any(
        f" {label}," in entry.remark for label in labels
    )


def _relocated(versions: Sequence[Version], source: str, head: Snapshot) -> list[Version]:
    """When the whole source folder has moved, nothing in it has."""

    def moved(version: Version) -> Version:
        inside = posixpath.relpath(version.file, source)
        file = version.file if inside.startswith("../") else posixpath.join(head.source, inside)
        return replace(version, file=posixpath.normpath(file))

    return list(versions if source == head.source else map(moved, versions))


def _entry(version: Version, change: Change, remarks: Remarks, *, in_base: bool) -> Entry:
    remark = remarks.get((change.aspect, change.start), Remark())
    return Entry(version, change, remark.text, remark.line or version.line, in_base)


def _changed(old: Version, new: Version, naming: Naming) -> list[Change]:
    changes = compare(old, new, naming)
    if new.kind == "page":
        return [change for change in changes if change.aspect in ("status", "risk")]
    if _silenced(new) and not _silenced(old):
        changes += (replace(change, now=_silenced(new)) for change in _kept_contradictions(old, new, naming))
    # A receipt changes with anything, so it is news only when nothing else explains it.
    told = [change for change in changes if change.aspect != "receipt"] or changes
    if any(change.aspect == "validity" for change in told):  # an invalid map's quotes are not checked
        return [change for change in told if change.aspect != "check"]
    return told


def _silenced(version: Version) -> str:
    """Why a claim disputes nothing, whatever it says that it contradicts."""
    standing = version.facts.get(("standing", ""), "live")
    if standing != "live":
        return standing
    lost = any(source.check in ("changed", "not-found") for source in version.sources)
    return "quote-lost" if lost and version.kind == "claim" else ""


def _contradictions(version: Version, naming: Naming) -> list[Change]:
    targets = dict.fromkeys(naming(target) for relation, target in version.links if relation == "contradicts")
    return [Change("counterevidence", target, version.wording, "") for target in targets]


def _kept_contradictions(old: Version, new: Version, naming: Naming) -> Iterator[Change]:
    kept = {change.part for change in _contradictions(new, naming)}
    return (change for change in _contradictions(old, naming) if change.part in kept)


def _added(version: Version, naming: Naming) -> list[Change]:
    facts = version.facts.items()
    changes = [
        Change(*key, "", value) for key, value in facts if key[0] in ("risk", "acknowledgement", "status")
    ]
    if version.kind != "page":
        changes.append(Change(version.kind, "", "", version.wording or version.name))
    if version.facts.get(("validity", "")) == "invalid":
        changes.append(Change("validity", "", "", "invalid"))
    return changes + [replace(c, before="", after=c.before) for c in _contradictions(version, naming)]


def _removed(version: Version, naming: Naming) -> list[Change]:
    if version.kind == "page":
        return [Change("status", "", status, "")] if (status := version.facts.get(("status", ""))) else []
    return [*_contradictions(version, naming), Change(version.kind, "", version.wording or version.name, "")]
