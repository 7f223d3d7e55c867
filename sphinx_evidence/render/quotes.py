"""A source as readers see it: where it is, what it says, and what checking it found."""

from __future__ import annotations

import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from sphinx_evidence.claims.rating import weakness_words
from sphinx_evidence.claims.subjects import CheckedSource
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.problems import NotCheckedYet
from sphinx_evidence.render.blocks import (
    Block,
    Code,
    Excerpt,
    Group,
    Para,
    Span,
    Target,
    coded,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.code import language_of
from sphinx_evidence.render.links import file_address
from sphinx_evidence.render.words import check_tag, is_missing
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.model import Status

_MOST_LINES = 24


def address_shown(source: CheckedSource, config: Config) -> str:
    """A project file by its path from the root, which means more to a reader than one from the page."""
    address = source.evidence.address
    if not (source.verdict.local and source.evidence.path):
        return without_credentials(address) if is_web(address) else address
    return _from_root(address, source.written.place.file, config.root)


@lru_cache(maxsize=4096)
def _from_root(address: str, citing_file: str, root: Path) -> str:
    path, *rest = re.split("(#|::)", address.removeprefix("file://"), maxsplit=1)
    folder = Path(citing_file).parent.as_posix()
    path = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "".join([shown_path(path, root).lstrip("/"), *rest])


def local_file(source: CheckedSource, config: Config) -> str:
    """The project's file that was read for it, from the root; empty if there is none."""
    check = source.verdict
    if check.seen:
        return check.seen.file if check.seen.first else ""
    if not check.local or not (check.found or check.lost) or is_missing(check):
        return ""
    path = re.split("#|::", address_shown(source, config))[0]
    return unquote(path) if "%" in path and not os.path.lexists(config.root / path) else path


def _link(source: CheckedSource, config: Config) -> Target | str:
    if source.page:
        return Target(source.page)
    file = local_file(source, config)
    address = file and file_address(config, file)
    if not address:
        return source.verdict.link
    if code := source.verdict.seen:
        return f"{address}#L{code.first}"
    fragment = address_shown(source, config).partition("#")[2]
    locator = source.verdict.suggested_locator or source.written.locator
    if lines := re.search(r"\b(?:L|lines? )(\d+)(?:\s*[-–]\s*L?(\d+))?", locator, re.I):
        fragment = f"L{lines[1]}" + (f"-L{lines[2]}" if lines[2] else "")
    return f"{address}#{percent_encode(fragment)}" if fragment else address


def _pin(source: CheckedSource) -> str:
    """Return the pin in its address, which means nothing to a reader unless it is explained."""
    named = parse_address(source.evidence.address) if source.verdict.seen else None
    return (named and named.pin) or ""


def source_name(source: CheckedSource, config: Config) -> Span:
    address, link = address_shown(source, config), _link(source, config)
    address = address.removesuffix(f"@{_pin(source)}")
    if source.title:
        return Span(source.title, link=link)
    return Span(re.sub(r"^https?://", "", address), "" if is_web(address) else "code", link)


def source_facts(source: CheckedSource, config: Config) -> list[list[Span | str]]:
    """Who published it and where the quote is; when; and how far to trust it. Any of them may be empty."""
    address = (
        Span(address_shown(source, config), "code") if source.title and not source.verdict.link else None
    )
    return [
        joined([source.publisher, address, source.written.locator]),
        joined([_pin(source) and _("checksum of the code when it was cited: {pin}", pin=_pin(source))]),
        joined([source.published and _("published {date}", date=source.published)]),
        joined([source.accessed and _("accessed {date}", date=source.accessed)]),
        joined(
            [
                _("secondary source") if source.kind == "secondary" else None,
                source.stake and _("its stake: {stake}", stake=source.stake),
            ]
        ),
    ]


def _evidence(source: CheckedSource, config: Config) -> list[Block]:
    code, language = source.verdict.seen, language_of(local_file(source, config))
    if source.evidence.excerpt:
        return [
            Code(source.lines or source.evidence.excerpt, language)
            if language
            else Excerpt(source.evidence.excerpt)
        ]
    if not (code and code.snippet):
        return []
    lines = code.snippet.split("\n")
    return [
        Code("\n".join(lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]), language)
    ]


def excerpt_blocks(source: CheckedSource, config: Config) -> list[Block]:
    """The quote or code, the words that it leaves out, and what the source says in its place."""
    check, blocks = source.verdict, _evidence(source, config)
    left_out = (words for words in check.omitted if words)
    blocks += (para(_("Left out: “{words}”", words=words), role="quoted") for words in left_out)
    if check.diff:
        lead = _("The source now says:") if check.status is Status.CHANGED else _("The nearest passage:")
        now = (Span(words, "mark" if op == "added" else "") for op, words in check.diff if op != "removed")
        blocks.append(para(Span(lead, "strong"), " “", *joined(now, " "), "”", role="quoted"))
        if gone := [f"“{words}”" for op, words in check.diff if op == "removed"]:
            blocks.append(para(_("Only in the quote: {words}", words=", ".join(gone)), role="quoted"))
    return blocks


def check_line(source: CheckedSource) -> Para:
    check = source.verdict
    remarks = []
    if check.found:
        day = check.last_matched or check.checked
        remarks.append("" if check.local else str(day))
        if check.suggested_locator:
            remarks.append(_("now at {locator}", locator=check.suggested_locator))
        elif source.written.locator and not check.locator_checked:
            remarks.append(_("locator not machine-checked"))
        if check.weakness:
            remarks.append(weakness_words(check.weakness))
        if source.verdict.is_stale:
            remarks.append(_("stale"))
    elif check.lost:
        remarks.append("" if check.local else _("checked {date}", date=check.checked))
        if check.last_matched:
            remarks.append(_("last found {date}", date=check.last_matched))
    if check.archived:
        remarks.append(_("in an archived copy"))
    if check.unreachable_since:
        since = check.unreachable_since
        remarks.append(_("unreachable since {date}: {reason}", date=since, reason=check.reason))
    elif not check.found and not check.diff and not isinstance(check.problem, NotCheckedYet):
        remarks.append(check.reason)
    recorded = source.recorded and not check.found and not check.lost
    return para(
        check_tag(check),
        " ",
        *coded("; ".join(filter(None, remarks)), "muted"),
        *uncommitted_tag(source),
        *((" ", tag(_("recorded in the map"), "plain"), " ", source.recorded) if recorded else ()),
        role="check",
    )


def source_line(source: CheckedSource, config: Config) -> Para:
    return para(source_name(source, config), *uncommitted_tag(source), role="small")


def uncommitted_tag(source: CheckedSource) -> tuple[Span | str, ...]:
    """For the web only the lock can be, of which the page's foot tells."""
    return (" ", tag(_("not committed"), "warn")) if source.uncommitted and source.verdict.local else ()


def source_card(source: CheckedSource, config: Config, *, brief: bool = False) -> Group:
    """The check comes first, so that a small panel shows it. ``brief`` is for use under a rating's reason."""
    if brief:
        return group(*excerpt_blocks(source, config), source_line(source, config), role="source")
    facts = [part for line in source_facts(source, config) if line for part in (" · ", *line)][1:]
    return group(
        para(source_name(source, config), " ", *check_line(source).spans, role="check"),
        *excerpt_blocks(source, config),
        para(*facts, role="small") if facts else None,
        role="source",
    )
