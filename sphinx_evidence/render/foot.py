"""The foot of a page: one line, which unfolds to the verification table and the page's one notice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.render.blocks import Block, Fold, Group, Heading, group, joined, para
from sphinx_evidence.render.notice import page_notice, period

_Part = TypeVar("_Part")


def foot(
    subjects: Sequence[Subject],
    maps: Sequence[ProjectMap],
    table: Block | None,
    notices: Sequence[Group],
    config: Config,
) -> Group | None:
    """``notices`` are those of the page's other parts, which join its own."""
    every = [page_notice(subjects, maps, config), *notices] if subjects or maps else notices
    if not every:
        return None
    notice = replace(every[0], blocks=tuple(dict.fromkeys(block for each in every for block in each.blocks)))
    facts = _facts(subjects, maps) if subjects or maps else [_("What was checked, and what was not")]
    line = para(*joined([*facts, _("checked does not mean true")]))
    inside = (Heading(_("Verification")), table, notice) if table else (notice,)
    return group(Fold(line.spans, inside, is_open=config.claim_display == "card"), role="foot")


def _facts(subjects: Sequence[Subject], maps: Sequence[ProjectMap]) -> list[str]:
    claims = sum(bool(subject.claim) for subject in subjects)
    sources = [source for subject in subjects for source in subject.sources]
    sources += (source for shown in maps for source in shown.sources.values())
    checks = {source.written: source.verdict for source in sources}.values()
    days = [check.checked or check.last_matched for check in checks if check.found or check.lost]
    checked = _("sources checked {when}", when=period(days)) if days else _("no source checked")
    if 0 < len(days) < len(checks):
        checked = _(
            "{n} of {total} sources checked {when}", n=len(days), total=len(checks), when=period(days)
        )
    return [
        ngettext("{n} claim", "{n} claims", claims) if claims else "",
        ngettext("{n} map", "{n} maps", len(maps)) if maps else "",
        checked,
    ]


def without_notices(part: _Part, notices: list[Group]) -> _Part:
    """They are added to ``notices``."""
    if not isinstance(part, Group):
        return part
    blocks = []
    for block in part.blocks:
        if isinstance(block, Group) and block.role == "notice":
            notices.append(block)
        else:
            blocks.append(without_notices(block, notices))
    return replace(part, blocks=tuple(blocks))
