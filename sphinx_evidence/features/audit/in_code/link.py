"""Rewriting the values that agree with the code as claims in running text."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sphinx_evidence.claims.inline import MARK, inline_claim
from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.features.audit.in_code.agreement import Pair
from sphinx_evidence.features.audit.in_code.enable import EXTENSION, with_extension
from sphinx_evidence.features.audit.pages import conf_above, format_of
from sphinx_evidence.markup.writer import fields
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused
from sphinx_evidence.markup.writer.syntaxes import Markdown, Rst

SiteReader = Callable[[Path], tuple[set[Path], list[str]]]
"""For a ``conf.py``, gives the pages that its build reads and the extensions that it loads."""
_Stores = Mapping[str, Sequence[str]]
_STORE = re.compile(r"""(?:\.(?P<attribute>\w+)|\[["'](?P<key>\w+)["']\]) *=(?!=)(?P<value>.*)""")
_NOT_READ = "no Sphinx build reads the page"
_NO_ROOM = "the markup there cannot hold a role"


@dataclass
class Links:
    documents: list[Document] = field(default_factory=list)
    """Edited, and not yet saved."""
    made: int = 0
    left: Counter[str] = field(default_factory=Counter)
    """The agreeing values that stay as they are, by the reason."""


def plan_links(
    pairs: Iterable[Pair], texts: Iterable[str], config_of: Callable[[Path], Config], read_site: SiteReader
) -> Links:
    """Nothing is written. ``texts`` are the code's, and ``config_of`` gives the settings for a folder."""
    links, stores = Links(), _stores(texts)
    by_site: dict[Path | None, dict[Path, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        page = Path(pair.stated.place.file)
        if pair.agrees and pair.stated.is_history:
            links.left["the page does not describe today's code"] += 1
        elif pair.agrees:
            by_site[conf_above(page)][page].append(pair)
    for conf, pages in by_site.items():
        if conf is None:
            links.left[_NOT_READ] += sum(map(len, pages.values()))
        else:
            _link_site(conf, config_of(conf.parent), read_site, pages, links, stores)
    return links


def _link_site(
    conf: Path,
    config: Config,
    read_site: SiteReader,
    pages: Mapping[Path, Sequence[Pair]],
    links: Links,
    stores: _Stores,
) -> None:
    try:
        files, extensions = read_site(conf)
    except EvidenceError as error:
        links.left[f"{error}, so the pages of its build are not known"] += sum(map(len, pages.values()))
        return
    checker, edited = Checker(config, today()), []
    for page, pairs in pages.items():
        if page not in files:
            links.left[_NOT_READ] += len(pairs)
            continue
        document = Document.open(page, Rst() if format_of(page) == "rst" else Markdown())
        edits = {}
        for number, pair in enumerate(pairs):
            try:
                edits[number] = [_edit(pair, document, checker, stores)]
            except Refused as reason:
                links.left[str(reason)] += 1
        refused = document.apply_each(edits)
        links.left.update(_NO_ROOM for _number in refused)
        links.made += len(edits) - len(refused)
        if len(edits) > len(refused):
            edited.append(document)
    # conf.py comes first, so that an interrupted run leaves no role that the build does not know.
    if edited and EXTENSION not in extensions:
        links.documents.append(with_extension(conf))
    links.documents += edited


def _edit(pair: Pair, document: Document, checker: Checker, stores: _Stores) -> Edit:
    """The edit that makes the value a claim. Raises ``Refused``, with the reason why it cannot be one."""
    stated, default = pair.stated, pair.default
    if default.address is None:
        raise Refused("the code gives the default no name that a claim could cite")
    if pair.has_rivals:
        raise Refused("the name could mean several things that have this value")
    if _is_overwritten(pair, stores):
        raise Refused("other code overwrites that value")
    if not default.file.is_relative_to(checker.files.root):
        raise Refused("the code is outside the root of the build")
    name = dotted(default.address)
    address = f"/{default.file.relative_to(checker.files.root).as_posix()}#{name}"
    if stated.span is None or re.search(r"[\\<]", stated.words + address):
        raise Refused(_NO_ROOM)
    if not _build_verifies(pair, address, checker):
        raise Refused("a build would not verify those words")
    line = document.line_span(stated.place.line)[0]
    start, end = line + stated.span[0], line + stated.span[1]
    written = document.text[start:end]
    if written.strip("` ") != stated.words.strip("` "):
        raise Refused(_NO_ROOM)
    if not document.syntax.is_markdown:
        if re.match("`[^`]", written):  # the default role, which the project may have made a link
            raise Refused(_NO_ROOM)
        return fields.set_markup(document, (start, end), fields.role(stated.words, address, is_myst=False))
    # GitHub starts a leading `/` at the repository's top, which need not be the project's root.
    path = Path(os.path.relpath(default.file, document.path.parent)).as_posix()
    link = f'[{written}]({fields.link_address(f"{path}#{name}")} "{MARK}")'
    return fields.set_markup(document, (start, end), link)


def _build_verifies(pair: Pair, address: str, checker: Checker) -> bool:
    stated = pair.stated
    parts = stated.text[: stated.start], stated.words, stated.text[stated.start + len(stated.words) :]
    before, words, after = (part.replace("`", "") for part in parts)
    claim = inline_claim(before, words, after, address, stated.place)
    verdict = checker.check(claim.sources[0].evidence, claim.as_statement)
    return bool(
        words.strip() and verdict.found and verdict.seen and verdict.seen.value and not verdict.weakness
    )


def _stores(texts: Iterable[str]) -> _Stores:
    """By the name of an attribute or a key, each expression that some line assigns to it."""
    stores = defaultdict(list)
    for text in texts:
        for found in _STORE.finditer(text):
            stores[found["attribute"] or found["key"]].append(found["value"])
    return stores


def _is_overwritten(pair: Pair, stores: _Stores) -> bool:
    """Whether it is filled in from a setting of its name, or is empty until something fills it in."""
    name = pair.default.name[-1]
    if pair.default.kind != "value":
        return False
    from_setting = re.compile(rf"""[."']{re.escape(name)}\b""", re.IGNORECASE)
    return any(pair.data in (None, "") or from_setting.search(value) for value in stores.get(name, ()))
