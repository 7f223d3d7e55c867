"""Resolving the names in links, roles and options."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.sites.subjects import key_of
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.digraph import components
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.suggest import did_you_mean


@dataclass
class Resolver:
    index: Index
    hidden: Collection[str]
    """Ids and map names that exist, but not in this build."""
    _suggestions_left: int = 200
    """Each suggestion compares a name with all the others, so a flood of bad names gets only so many."""

    def lookup(self, name: str) -> Subject | None:
        return self.index.named.get(name)

    def problems(self, name: str, pin: str, place: Place) -> Iterator[Finding]:
        """What is wrong with a reference to a claim or map node."""
        target = self.lookup(name)
        if target is None:
            yield from self.unknown(name, place, "claim or map node", self.index.named)
        elif pin and pin != target.fingerprint:
            message = f"`{name}` has been reworded since it was pinned; it now reads “{target.wording}”"
            fix = f"If the link still holds, write `{name}@{target.fingerprint}`."
            yield finding("wording-changed", place, message, fix=fix)

    def unknown(self, name: str, place: Place, what: str, known: Collection[str]) -> Iterator[Finding]:
        if key := key_of(name, self.index.config):
            if key in self.index.site_records:
                yield finding(
                    "unknown-id", place, f"`{key[0]}` had no claim called `{key[1]}` when it was read"
                )
            else:
                yield finding("site-unchecked", place, f"`{name}` has not been read from its site")
            return
        owner = name.partition("#")[0]
        shown = self.index.maps.get(owner)
        if owner in self.hidden and shown is None:
            yield finding("hidden-target", place, f"`{name}` is left out of this build")
            return
        if shown and shown.validation.map is None:  # the map's own findings say what to do
            return
        fix = None
        if shown and shown.validation.map and name == owner:
            fix = f"`{name}` is a map: did you mean `{name}#{shown.validation.map.position.id}`?"
        elif ":" in name:
            fix = f"If it is another site's claim, add `{name.partition(':')[0]}` to the `sites` setting."
        elif self._suggestions_left:
            self._suggestions_left -= 1
            fix = did_you_mean(name, known)
        yield finding("unknown-id", place, f"no {what} is called `{name}`", fix=fix)


def connect(resolver: Resolver, subjects: Iterable[Subject]) -> Iterator[tuple[Subject, Finding]]:
    """Record every link at both of its ends, and yield what is wrong with the links of each subject."""
    for subject in subjects:
        for link in subject.links:
            yield from ((subject, item) for item in resolver.problems(link.target, link.pin, link.place))
            target = resolver.lookup(link.target)
            if target is None or (link.relation, target) in subject.link_places:
                continue
            if target is subject:
                where = f" in `:{link.relation}:`" if subject.claim else ""
                message = f"`{subject.name}` names itself{where}"
                yield subject, finding("dependency-cycle", link.place, message, fix="Remove the link.")
                continue
            join(subject, link.relation, target, link.place)
            if link.pin and link.pin != target.fingerprint:
                subject.reworded.append(target)
            if link.relation != "evidence" or subject.claim is None:
                continue
            if target.node and target.node.type == "evidence":
                subject.sources += (replace(quote, kind=subject.claim.kind) for quote in target.sources)
            else:
                yield (
                    subject,
                    finding("lends-no-check", link.place, f"`{link.target}` is not an evidence node"),
                )


def join(subject: Subject, relation: str, target: Subject, place: Place) -> None:
    if (relation, target) not in subject.link_places:
        subject.link_places[relation, target] = place
        subject.outgoing.setdefault(relation, []).append(target)
        target.incoming.setdefault(relation, []).append(subject)


def follow(relation: str) -> Callable[[Subject], list[Subject]]:
    return lambda subject: subject.outgoing.get(relation, [])


def cycles(index: Index, of_dependence: Iterable[list[Subject]]) -> Iterator[Finding]:
    """``of_dependence`` are the groups of ``depends-on``, which the search for risks has found already."""
    superseding = (subject for subject in index.claims if "supersedes" in subject.outgoing)
    of_succession = components(superseding, follow("supersedes"))
    for relation, groups in (("depends-on", of_dependence), ("supersedes", of_succession)):
        for group in groups:
            if len(group) > 1:
                yield _cycle(_loop(group, relation), relation)


def _cycle(loop: list[Subject], relation: str) -> Finding:
    """A loop through a map is reported at the item that leads out of it."""
    steps = list(zip(loop, [*loop[1:], loop[0]], strict=True))
    exits = [(start, end) for start, end in steps if start.in_map and end.in_map is not start.in_map]
    start, end = (exits or steps)[0]
    at = loop.index(start)
    names = [f"`{subject.name}`" for subject in (*loop[at:], *loop[: at + 1])]
    if len(names) > 12:
        names[6:-5] = [f"… {len(names) - 11} more …"]
    lead = "the map rests on itself" if exits else f"`:{relation}:` loops"
    return finding("dependency-cycle", start.link_places[relation, end], f"{lead}: {' → '.join(names)}")


def _loop(group: list[Subject], relation: str) -> list[Subject]:
    """One loop among claims that all reach each other."""
    members, path = set(group), dict[Subject, int]()
    subject = min(group, key=lambda member: member.name)
    while subject not in path:
        path[subject] = len(path)
        subject = next(target for target in subject.outgoing[relation] if target in members)
    return list(path)[path[subject] :]
