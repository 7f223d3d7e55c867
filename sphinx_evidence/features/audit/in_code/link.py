"""Rewriting the values that agree with the code as claims in running text."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.claims.inline import MARK, inline_claim
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.claims.values import bind
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import Decoded, read_text, shown_path
from sphinx_evidence.features.audit.in_code.agreement import Pair
from sphinx_evidence.features.audit.pages import MAX_PAGE_BYTES, conf_above, format_of
from sphinx_evidence.features.audit.prose import read_prose
from sphinx_evidence.features.audit.prose.page import CLAIM
from sphinx_evidence.history.past import Tree
from sphinx_evidence.sources.code_checks import check_code
from sphinx_evidence.sources.model import Status

_EXTENSION = "sphinx_evidence"
_NO_ROOM = "the markup there cannot hold a role"


class Rewrite(NamedTuple):
    file: Path
    old: Decoded
    new: str


class _Edit(NamedTuple):
    line: int
    start: int
    end: int
    role: str


@dataclass
class Links:
    rewrites: list[Rewrite] = field(default_factory=list)
    made: int = 0
    left: Counter[str] = field(default_factory=Counter)
    """The agreeing values that stay as they are, by the reason."""


def plan_links(pairs: Iterable[Pair], config_of: Callable[[Path], Config]) -> Links:
    """Nothing is written. ``config_of`` gives the settings that a build of a folder would read."""
    links, by_page, sites = Links(), defaultdict(list), set()
    code_of = cache(lambda conf: Tree(config_of(conf.parent)).code)
    for pair in pairs:
        if pair.agrees and not pair.stated.is_history:
            by_page[Path(pair.stated.place.file)].append(pair)
    for page, own in by_page.items():
        conf = _site_of(page)
        if conf is None:
            links.left["no Sphinx build reads the page"] += len(own)
            continue
        edits = [_edit(pair, code_of(conf)) for pair in own]
        links.left.update(edit for edit in edits if isinstance(edit, str))
        old, wanted = read_text(page, MAX_PAGE_BYTES), [edit for edit in edits if isinstance(edit, _Edit)]
        safe = _harmless(old.text, wanted, format_of(page))
        links.left += Counter({_NO_ROOM: len(wanted) - len(safe)})
        if safe:
            links.rewrites.append(Rewrite(page, old, _applied(old.text, safe)))
            links.made += len(safe)
            sites.add(conf)
    for conf in sorted(sites):
        old = read_text(conf, MAX_PAGE_BYTES)
        if not re.search(rf"""(?m)^[^#\n]*["']{_EXTENSION}["']""", old.text):
            links.rewrites.insert(0, Rewrite(conf, old, _with_extension(old.text, conf)))
    return links


def _site_of(page: Path) -> Path | None:
    """The ``conf.py`` above it, if that reads such pages."""
    conf = conf_above(page)
    if conf is None or not page.is_absolute() or format_of(page) == "text":
        return None
    return conf if format_of(page) == "rst" or "myst" in read_text(conf, MAX_PAGE_BYTES).text else None


def _edit(pair: Pair, code: Codebase) -> _Edit | str:
    """Or the reason why there is none."""
    stated, default = pair.stated, pair.default
    if default.address is None:
        return "the code gives the default no name that a claim could cite"
    if pair.has_rivals:
        return "the name could mean several things that have this value"
    if not default.file.is_relative_to(code.root):
        return "the code is outside the root of the build"
    address = f"/{default.file.relative_to(code.root).as_posix()}#{dotted(default.address)}"
    if stated.span is None or re.search(r"[\\<]", stated.words + address):
        return _NO_ROOM
    if not _build_verifies(pair, address, code):
        return "a build would not verify those words"
    if format_of(stated.place.file) == "rst":
        words = stated.words.replace("`", "\\`")
        role = f":{MARK}:`{words} <{address}>`"
    elif stated.words.startswith("`"):
        role = f"{{{MARK}}}`` {stated.words} <{address}>``"
    else:
        role = f"{{{MARK}}}`{stated.words} <{address}>`"
    return _Edit(stated.place.line, *stated.span, role)


def _build_verifies(pair: Pair, address: str, code: Codebase) -> bool:
    """By the very steps that a build takes."""
    stated, named = pair.stated, parse_address(address)
    parts = stated.text[: stated.start], stated.words, stated.text[stated.start + len(stated.words) :]
    before, words, after = (part.replace("`", "") for part in parts)
    claim = inline_claim(before, words, after, address, stated.place)
    quote = claim.sources[0].quote
    if named is None or quote.form or not words.strip():
        return False
    subject = Subject("", claim.statement, claim.statement, "", "", history=False)
    check = check_code(code, pair.default.file, named, quote, lambda file: ())
    subject.quotes = [CheckedQuote(quote, check, False, "", "", "", "")]
    bind(subject, claim)
    return subject.quotes[0].check.status is Status.MATCHED and not subject.quotes[0].check.weakness


def _applied(text: str, edits: Sequence[_Edit]) -> str:
    rows = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    for line, start, end, role in sorted(edits, reverse=True):
        rows[line - 1] = rows[line - 1][:start] + role + rows[line - 1][end:]
    return "".join(rows)


def _harmless(text: str, edits: list[_Edit], format: str) -> list[_Edit]:
    """Those after which the page reads as it did. In rST, no role can stand in emphasis or a drawn table."""

    def reading(page: str) -> tuple[list[str], int]:
        paragraphs = read_prose(page, format).paragraphs
        claims = sum(link.address.startswith(CLAIM) for p in paragraphs for link in p.links)
        return [paragraph.text for paragraph in paragraphs], claims

    words, claims = reading(text)

    def among(some: list[_Edit]) -> list[_Edit]:
        if not some or reading(_applied(text, some)) == (words, claims + len(some)):
            return some
        return among(some[: len(some) // 2]) + among(some[len(some) // 2 :]) if len(some) > 1 else []

    return among(edits)


def _with_extension(text: str, conf: Path) -> str:
    """Without it, the build would not know the role."""
    ending = "\r\n" if "\r\n" in text else "\n"
    if not re.search(r"(?m)^[^#\n]*(?:\bextensions\b|import \*|exec\()", text):
        gap = ending if text and not text.endswith("\n") else ""
        return f'{text}{gap}extensions = ["{_EXTENSION}"]{ending}'
    lists = list(re.finditer(r"(?m)^extensions(?: *:[^=\n]+)? *= *[\[(](?:(\r?\n[ \t]+)|(?=\s*\S))", text))
    if len(lists) == 1:
        at = lists[0].end()
        mark = "'" if text[at : at + 1] == "'" else '"'
        new = f"{text[:at]}{mark}{_EXTENSION}{mark},{lists[0][1] or ' '}{text[at:]}"
        try:
            ast.parse(new)
            return new
        except (SyntaxError, ValueError):
            pass
    raise EvidenceError(f'add "{_EXTENSION}" to `extensions` in {shown_path(conf)}, and run this again')
