"""A source as readers see it: where it is, what it says, and what checking it found."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote as percent_encode

from sphinx_evidence.claims.rating import weakness_words
from sphinx_evidence.claims.subjects import CheckedQuote
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render.blocks import (
    Block,
    Code,
    Excerpt,
    Group,
    Para,
    Span,
    coded,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.words import status_tag
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.model import Status
from sphinx_evidence.sources.offline import NOT_CHECKED_YET


def address_shown(source: CheckedQuote, config: Config) -> str:
    """A project file by its path from the root, which means more to a reader than one from the page."""
    address = source.quote.address
    if not source.check.local or source.quote.form == "absence":
        return without_credentials(address) if is_web(address) else address
    return _from_root(address, source.quote.place.file, config.root)


@lru_cache(maxsize=4096)
def _from_root(address: str, citing_file: str, root: Path) -> str:
    path, *rest = re.split("(#|::)", address.removeprefix("file://"), maxsplit=1)
    folder = Path(citing_file).parent.as_posix()
    path = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "".join([shown_path(path, root).lstrip("/"), *rest])


def source_name(source: CheckedQuote, config: Config) -> Span:
    address, link = address_shown(source, config), source.check.link
    code = source.check.code
    if code and config.file_url:
        link = (
            f"{config.file_url.replace('{path}', percent_encode(code.file))}#L{code.first}"
            if code.first
            else ""
        )
    elif source.check.local and config.file_url:
        path, _hash, fragment = address.partition("#")
        locator = source.check.suggested_locator or source.quote.locator
        if lines := re.search(r"\b(?:L|lines? )(\d+)(?:\s*[-–]\s*L?(\d+))?", locator, re.I):
            fragment = f"L{lines[1]}" + (f"-L{lines[2]}" if lines[2] else "")
        link = config.file_url.replace("{path}", percent_encode(path))
        link += f"#{percent_encode(fragment)}" if fragment else ""
    if source.title:
        return Span(source.title, link=link)
    return Span(re.sub(r"^https?://", "", address), "" if is_web(address) else "code", link)


def source_facts(source: CheckedQuote, config: Config) -> list[list[Span | str]]:
    """Who published it and where the quote is; when; and how far to trust it. Any of them may be empty."""
    address = Span(address_shown(source, config), "code") if source.title and not source.check.link else None
    return [
        joined([source.publisher, address, source.quote.locator]),
        joined([source.published and _("published {date}", date=source.published)]),
        joined([source.accessed and _("accessed {date}", date=source.accessed)]),
        joined(
            [
                _("secondary source") if source.kind == "secondary" else None,
                source.stake and _("its stake: {stake}", stake=source.stake),
            ]
        ),
    ]


def excerpt_blocks(source: CheckedQuote) -> list[Block]:
    """The quote, the words that it leaves out, and what the source says in its place."""
    check = source.check
    blocks: list[Block] = [Excerpt(source.quoted_words)] if source.quoted_words else []
    if check.code and check.code.snippet and not blocks:
        blocks.append(Code(check.code.snippet))
    left_out = (words for words in check.omitted if words)
    blocks += (para(_("Left out: “{words}”", words=words), role="quoted") for words in left_out)
    if check.diff:
        lead = _("The source now says:") if check.status is Status.CHANGED else _("The nearest passage:")
        now = (Span(words, "mark" if op == "added" else "") for op, words in check.diff if op != "removed")
        blocks.append(para(Span(lead, "strong"), " “", *joined(now, " "), "”", role="quoted"))
        if gone := [f"“{words}”" for op, words in check.diff if op == "removed"]:
            blocks.append(para(_("Only in the quote: {words}", words=", ".join(gone)), role="quoted"))
    return blocks


def check_line(source: CheckedQuote) -> Para:
    check = source.check
    remarks = []
    if check.found:
        day = check.last_matched or check.checked
        remarks.append(_("read in this build, {date}", date=day) if check.local else str(day))
        if check.suggested_locator:
            remarks.append(_("now at {locator}", locator=check.suggested_locator))
        elif source.quote.locator and not check.locator_checked:
            remarks.append(_("locator not machine-checked"))
        if check.weakness:
            remarks.append(weakness_words(check.weakness))
        if source.stale:
            remarks.append(_("stale"))
    elif check.lost:
        remarks.append(_("checked {date}", date=check.checked))
        if check.last_matched:
            remarks.append(_("last found {date}", date=check.last_matched))
    if check.archived:
        remarks.append(_("in an archived copy"))
    if check.unreachable_since:
        since = check.unreachable_since
        remarks.append(_("unreachable since {date}: {reason}", date=since, reason=check.reason))
    elif not check.found and not check.diff and check.reason != NOT_CHECKED_YET:
        remarks.append(check.reason)
    recorded = source.recorded and not check.found and not check.lost
    return para(
        status_tag(check.status),
        " ",
        *coded("; ".join(filter(None, remarks)), "muted"),
        *((" ", tag(_("recorded in the map"), "plain"), " ", source.recorded) if recorded else ()),
        role="check",
    )


def source_card(source: CheckedQuote, config: Config) -> Group:
    facts = [
        source_name(source, config),
        *(p for line in source_facts(source, config) if line for p in (" · ", *line)),
    ]
    return group(*excerpt_blocks(source), para(*facts, role="small"), check_line(source), role="source")
