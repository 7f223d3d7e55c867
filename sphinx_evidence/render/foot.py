"""The foot of a page: one line, which unfolds to the verification table and the page's one notice."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sphinx_evidence import __version__
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.history.checkout import checkout_at
from sphinx_evidence.history.remote import site_of
from sphinx_evidence.render.blocks import (
    Block,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    Target,
    filled,
    group,
    joined,
    para,
)
from sphinx_evidence.render.notice import page_notice, period
from sphinx_evidence.sources.address import without_credentials

_Part = TypeVar("_Part")
_MOST_FILES = 10


def foot(
    subjects: Sequence[Subject],
    maps: Sequence[ProjectMap],
    table: Block | None,
    notices: Sequence[Group],
    project: Project,
    uncommitted: Collection[str],
) -> Group | None:
    """``notices`` are those of the page's other parts, which join its own."""
    config = project.config
    every = [page_notice(subjects, maps, config), *notices] if subjects or maps else notices
    if not every:
        return None
    heading, *told = dict.fromkeys(block for each in every for block in each.blocks)
    notice = replace(every[0], blocks=(heading, *_origin(project, sorted(uncommitted)), *told, _exports()))
    facts = _facts(subjects, maps) if subjects or maps else [_("What was checked, and what was not")]
    commit = checkout_at(config.root).commit[:8]
    if uncommitted:
        facts.append(_("commit {commit} with uncommitted changes", commit=commit))
    else:
        facts.append(_("commit {commit}", commit=commit) if commit else _("no git commit"))
    line = para(*joined([*facts, _("checked does not mean true")]))
    inside = (Heading(_("Verification")), table, notice) if table else (notice,)
    return group(Fold(line.spans, inside, is_open=config.claim_display == "card"), role="foot")


def _origin(project: Project, uncommitted: Sequence[str]) -> Iterator[Para]:
    """Yield against what the page was checked, when and by what, in words that serve on paper too."""
    checkout = checkout_at(project.config.root)
    link = without_credentials(project.config.commit_url or checkout.commit_url)
    sentence = _("Checked on {date} by {tool}, against commit {commit} of {repository}.")
    if not checkout.commit:
        sentence = _("Checked on {date} by {tool}. Git gave no commit, so nothing names the files’ version.")
    elif not checkout.commit_url:
        sentence = _("Checked on {date} by {tool}, against commit {commit}.")
    parts = filled(
        sentence,
        date=str(project.today),
        tool=f"sphinx-evidence {__version__}",
        commit=Span(checkout.commit, "code", link.replace("{commit}", checkout.commit)),
        repository=site_of(checkout.commit_url).partition("://")[2],
    )
    yield para(*parts)
    if uncommitted:
        files = joined((Span(file, "code") for file in uncommitted[:_MOST_FILES]), ", ")
        more = len(uncommitted) - _MOST_FILES
        rest = _("And {n} more.", n=more) if more > 0 else ""
        lead = Span(_("Checked with changes that this commit does not have:"), "strong")
        yield para(lead, " ", *files, ". ", rest)


def _exports() -> Para:
    sentence = _("The whole site’s record is in {json} and {csv}. To repeat its checks, run {command}.")
    files = {
        kind: Span(f"evidence.{kind}", link=Target("", file=f"evidence.{kind}")) for kind in ("json", "csv")
    }
    command = Span("sphinx-evidence check --against evidence.json", "code")
    return para(*filled(sentence, command=command, **files), role="small")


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
