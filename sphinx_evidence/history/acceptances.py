"""Who accepted a risk and when, according to git."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Credit, Risk
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.trail import UNCOMMITTED, trail_for
from sphinx_evidence.history.versions import plain


def note_credits(accepted: Sequence[Risk], project: Project) -> None:
    """Give each claim or node that accepts one of these risks its ``credits``."""
    claims = {risk.accepted_by for risk in accepted if risk.accepted_by and risk.accepted_by.claim}
    events = trail_for(project, claims).events if claims else {}
    blamed = cache(_last_editor)
    for risk in accepted:
        holder, cause = risk.accepted_by, risk.cause.name
        assert holder and risk.acceptance
        if holder.claim:
            holder.credits[cause] = _credit(events.get(holder, ()), cause)
        else:  # the options of a map's directive are no part of the map's own history
            holder.credits[cause] = blamed(risk.acceptance.place)


def _last_editor(place: Place) -> tuple[Credit, ...]:
    """Return who last changed a line. Nothing when that is older than this clone, or is not committed."""
    try:
        repository = Repository.around(Path(place.file).parent)
        lines = f"-L{place.line},{place.line}"
        commit = repository.text("blame", "-w", "-M", "--porcelain", lines, "--", place.file).split()[0]
        if commit in repository.shallow_commits():
            return ()
        listed = repository.text("rev-list", "-1", "--encoding=UTF-8", "--format=%aN%n%as", commit, "--")
    except GitError:
        return ()
    _header, author, day = listed.split("\n")
    return (Credit(plain(author), day),)


def _credit(events: Sequence[Event], cause: str) -> tuple[Credit, ...]:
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
