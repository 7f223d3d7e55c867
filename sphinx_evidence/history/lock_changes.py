"""The commits in which the lock first has a quote from the web as lost, or no longer has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sphinx_evidence.history.log import Commit
from sphinx_evidence.history.versions import Version


class LockChange(NamedTuple):
    commit: Commit
    address: str
    excerpt_sha256: str
    status: str
    """``changed`` or ``not-found``; empty if it is no longer lost."""


def lock_changes(
    commits: Sequence[Commit], lock: str, read: Callable[[str, str], Sequence[Version] | None]
) -> Iterator[LockChange]:
    def lost(blob: str) -> dict[tuple[str, str], str]:
        return {(quote.wording, quote.name): quote.facts["check", ""] for quote in read(lock, blob) or ()}

    for commit in commits:
        edits = [each[lock] for each in commit.edits.values() if lock in each]
        # What a merge takes from one side is told there. At the edge of a clone nothing shows what was new.
        if (
            len(edits) < len(commit.edits)
            or commit.boundary
            or any(read(lock, b) is None for e in edits for b in e)
        ):
            continue
        now, before = lost(edits[0].new), [lost(edit.old) for edit in edits]
        for key in sorted({*now, *before[0]}):
            if all(side.get(key) != now.get(key) for side in before):
                yield LockChange(commit, *key, now.get(key, ""))
