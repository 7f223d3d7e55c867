"""Who accepted a risk and when, according to git."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sphinx_evidence.claims.subjects import Credit
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.trail import UNCOMMITTED
from sphinx_evidence.history.versions import plain


def credit(events: Sequence[Event], cause: str) -> tuple[Credit, ...]:
    """The commit that wrote the acceptance or its pin, then the last one to reword it, if any did.

    Nothing when the acceptance is older than this clone, or is not committed as it stands.
    """
    reworded: tuple[Credit, ...] = ()
    for event in events:
        for change in event.changes:
            if (change.aspect, change.part) != ("acknowledgement", cause) or not change.after:
                continue
            if event.commit.id == UNCOMMITTED:
                return ()
            author = Credit(plain(event.commit.author), event.commit.date)
            if not change.before or _pin(change.before) != _pin(change.after):
                return (author, *(other for other in reworded if other != author))
            reworded = reworded or (author,)
    return ()


def _pin(acknowledgement: str) -> list[str]:
    return re.findall(r" \(@(\w+)\)$", acknowledgement)
