"""Telling which of the earlier claims, maps and pages each of the later ones is."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from sphinx_evidence.history.versions import Version

T = TypeVar("T")
_ALIKE = 60
"""How alike two wordings must be, in per cent, to be one claim or map reworded."""
_MOST_GUESSES = 250_000


class Pairing(Generic[T]):
    """Pairs things off by one key after another, from the surest to the weakest."""

    def __init__(self, old: Sequence[T], new: Sequence[T]) -> None:
        self.old, self.new = dict(enumerate(old)), dict(enumerate(new))
        """What is not paired yet, by position."""
        self.pairs: dict[int, int] = {}
        """The old position for each new one."""

    def by(self, key: Callable[[T], Hashable]) -> None:
        """An empty key pairs nothing."""
        self.by_any(lambda item: [key(item)])

    def by_any(self, keys: Callable[[T], Iterable[Hashable]]) -> None:
        if not (self.old and self.new):
            return
        waiting = defaultdict[Hashable, deque[int]](deque)
        for position, item in self.old.items():
            for key in filter(None, keys(item)):
                waiting[key].append(position)
        for position, item in list(self.new.items()):
            for key in keys(item):
                while waiting.get(key) and position in self.new:
                    self.join(waiting[key].popleft(), position)

    def join(self, old: int, new: int) -> None:
        if old in self.old and new in self.new:
            del self.old[old], self.new[new]
            self.pairs[new] = old


def pair(
    old: Sequence[Version], new: Sequence[Version], also: Callable[[Version], Iterable[str]] = lambda _: ()
) -> Pairing[Version]:
    """``also`` gives names that a version is known by without stating them."""
    pairing = Pairing(old, new)
    pairing.by(lambda v: (v.name or v.whole_file) and (v.kind, v.file, v.name))
    pairing.by(lambda v: v.name and (v.kind, v.name))
    pairing.by(lambda v: v.whole_file and v.file)
    pairing.by_any(lambda v: [(v.kind, name) for name in (v.name, *v.aliases, *also(v)) if name])
    pairing.by(lambda v: v.wording and (v.kind, v.file, v.wording))
    pairing.by(lambda v: v.wording and (v.kind, v.wording))
    if 0 < len(pairing.old) * len(pairing.new) <= _MOST_GUESSES:
        _by_likeness(pairing)
    pairing.by(lambda v: v.kind == "map" and not v.name and v.file)  # an inline map that did not parse
    return pairing


def _by_likeness(pairing: Pairing[Version]) -> None:
    from rapidfuzz.fuzz import ratio

    def likeness(old: Version, new: Version) -> float:
        if old.kind == new.kind == "map":
            before, after = ({node.text for node in version.nodes} for version in (old, new))
            return 200 * len(before & after) / (len(before) + len(after) or 1)
        # Two different ids are the author's word that these are two claims.
        if old.kind == new.kind == "claim" and not (old.name and new.name):
            return ratio(old.wording, new.wording) - (0 if old.file == new.file else 20)
        return 0

    scores = [(-likeness(old, new), i, j) for i, old in pairing.old.items() for j, new in pairing.new.items()]
    for _, i, j in sorted(score for score in scores if -score[0] >= _ALIKE):
        pairing.join(i, j)
