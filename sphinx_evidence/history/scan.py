"""The claims and maps in one version of a file. An old version of a page cannot go through Sphinx."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from textwrap import dedent

from sphinx_evidence.claims.decisions.log import record_keys
from sphinx_evidence.claims.decisions.read import read_decision
from sphinx_evidence.claims.model import ClaimSource
from sphinx_evidence.claims.outline import OutlineReader, is_outline
from sphinx_evidence.claims.page import Condition
from sphinx_evidence.claims.read import (
    CLAIM_OPTIONS,
    read_acceptances,
    read_claim,
    read_kind,
    read_name,
    read_source,
    split_statement,
)
from sphinx_evidence.core.files import Decoded, NotText, decode
from sphinx_evidence.core.findings import Place
from sphinx_evidence.history.inline import inline_claims
from sphinx_evidence.history.versions import Version, acknowledgements, claim_version, map_version, plain
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.limits import MAX_BYTES
from sphinx_evidence.maps.read import SUFFIXES, parse_map, parse_text, syntax_of
from sphinx_evidence.markup import Element, holds_markup, read_markup
from sphinx_evidence.markup.directive import Block, Line, split_block
from sphinx_evidence.markup.marks import MAY_HAVE_ONE
from sphinx_evidence.markup.notebook import as_markdown
from sphinx_evidence.sources.address import without_fragment

LOCK = "evidence.lock"
MARKDOWN = (".md", ".markdown", ".myst")
_OUR_FENCE = re.compile(r"[`~:]{3}\s*\{(?:evidence:)?(?:claim|evidence-map)\}", re.IGNORECASE)
_OUR_NAME = re.compile(rf"(?:claim|evidence-map)(?:\}}\s| ?::)|{MAY_HAVE_ONE}", re.IGNORECASE)
_RST_BREAK = re.compile(r"(?<=\S)(?<!::)[ \t]*\n(?:[ \t]*\n)+(?=\S)")
"""A blank line before the margin ends every rST block but a simple table, and one that `::` announces."""
_SIMPLE_TABLE = re.compile(r"^=+ +=", re.MULTILINE)


@dataclass
class Scanner:
    holds: Collection[Condition]
    """The conditions known to hold in this build. What stands under any other is never read."""
    map_files: Collection[str] = ()
    """Files that are maps whatever their names and contents."""
    _read: dict[tuple[str, str, str, str], Version | None] = field(default_factory=dict)
    """Most directives are the same in one version of a page as in the next."""
    _blocks: dict[tuple[str, str], list[Version]] = field(default_factory=dict)
    """So are most blocks of an rST page, and docutils is slow."""

    def is_map_file(self, file: str) -> bool:
        return file in self.map_files or file.lower().endswith(SUFFIXES)

    def scan_with_record(self, file: str, data: bytes) -> list[Version]:
        """Also what a page says of itself as a decision record, since its file does not show if it is one."""
        versions, name = self.scan(file, data), file.lower()
        if not name.endswith((*MARKDOWN, ".rst")) or len(data) > MAX_BYTES:
            return versions
        text = read_decision(_text(data), markdown=name.endswith(MARKDOWN))
        facts = {("status", ""): plain(text.status), ("accepted", ""): "yes" if text.was_accepted else ""}
        links = tuple(
            ("supersedes", key) for old in text.supersedes for key in record_keys(old.target, old.number)
        )
        title = re.sub(r"^\W*(?:adr)?[\W\d]*", "", plain(text.title), flags=re.I)  # it may be renumbered
        return [*versions, Version("page", "", title, file, facts=facts, links=links, whole_file=True)]

    def scan(self, file: str, data: bytes) -> list[Version]:
        if file.endswith(LOCK):
            return list(_lost_quotes(file, _text(data)))
        text = _text(data) if len(data) <= MAX_BYTES else ""
        if self.is_map_file(file):
            if file not in self.map_files and "verdict" not in text and "nodes" not in text:
                text = ""  # not worth parsing, but it may be the ruin of a map
            document = parse_text(Decoded(text, "utf-8", b""), Place(file), syntax_of(file))
            return [map_version(document, "", file, whole_file=True)]
        name = file.lower()
        if name.endswith(".ipynb"):
            text, lines = as_markdown(text)
            return [replace(found, line=lines[found.line - 1]) for found in self._page(file, text, True)]
        markdown = name.endswith(MARKDOWN) or (not name.endswith(".rst") and bool(_OUR_FENCE.search(text)))
        if markdown or _SIMPLE_TABLE.search(text):
            return self._page(file, text, markdown)
        return list(self._by_blocks(file, text))

    def _by_blocks(self, file: str, text: str) -> Iterator[Version]:
        above = 0
        for start, end in pairwise([0, *(found.end() for found in _RST_BREAK.finditer(text)), len(text)]):
            block = text[start:end]
            if (file, block) not in self._blocks:
                self._blocks[file, block] = self._page(file, block, False)
            yield from (replace(found, line=found.line + above) for found in self._blocks[file, block])
            above += block.count("\n")

    def _page(self, file: str, text: str, markdown: bool) -> list[Version]:
        if not _OUR_NAME.search(text):
            return []
        found = read_markup(text, markdown=markdown, enter=self._may_hold_ours)
        versions = (self._version(directive, file) for directive in found.directives("claim", "evidence-map"))
        inline = (claim_version(claim, file) for claim in inline_claims(found, file))
        return sorted([*filter(None, versions), *inline], key=lambda version: version.line)

    def _may_hold_ours(self, directive: Element) -> bool:
        condition = directive.name, plain(directive.argument)
        if directive.name == "evidence-map":  # the marks in an outline are its nodes, and no claims
            return False
        if directive.name in ("only", "ifconfig") and condition not in self.holds:
            return False
        return holds_markup(directive) and bool(_OUR_NAME.search(directive.text))

    def _version(self, directive: Element, file: str) -> Version | None:
        key = file, directive.name, directive.argument, directive.text
        if key not in self._read:
            read = _claim if directive.name == "claim" else _inline_map
            self._read[key] = read(directive, file)
        version = self._read[key]
        return replace(version, line=directive.first) if version else None


def _lost_quotes(file: str, text: str) -> Iterator[Version]:
    """Yield the quotes that a lock has as lost. Each is named by its digest, and worded as its address."""
    for line in (line for line in text.split("\n") if '"changed"' in line or '"not-found"' in line):
        with contextlib.suppress(ValueError, RecursionError, KeyError, TypeError):
            row = json.loads(line)
            if row["status"] in ("changed", "not-found"):
                address, facts = without_fragment(plain(row["address"])), {("check", ""): row["status"]}
                yield Version("quote", plain(row["excerpt_sha256"]), address, file, facts=facts)


def _text(data: bytes) -> str:
    try:
        text = decode(data).text
    except NotText:
        text = data.decode("utf-8", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _block(directive: Element, file: str, *, wraps: bool = False) -> Block:
    rows = enumerate([directive.argument, *directive.rows], directive.first)
    lines = [Line(row, Place(file, number)) for number, row in rows]
    return split_block(lines, (*CLAIM_OPTIONS, "name", "show"), markdown=directive.is_markdown, wraps=wraps)


def _claim(directive: Element, file: str) -> Version | None:
    block = _block(directive, file, wraps=True)
    statement, _ = split_statement(block)
    if not statement:
        return None
    body, nested = "\n".join(["", *(line.text for line in block.body), ""]), []
    if "claim-source" in body.lower():
        markup = read_markup(body, markdown=directive.is_markdown, enter=_is_division)
        nested = [
            _nested_source(child, file, read_kind(block)) for child in markup.directives("claim-source")
        ]
    # The two markups differ in how they mark code, and converting a page rewords nothing.
    return claim_version(read_claim(block, statement.replace("``", "`"), nested), file)


def _is_division(directive: Element) -> bool:
    return not directive.name and holds_markup(directive)


def _nested_source(directive: Element, file: str, kind: str) -> ClaimSource:
    block = _block(directive, file)
    return read_source(block, block.argument, " ".join(line.text for line in block.body), None, kind)


def _inline_map(directive: Element, file: str) -> Version | None:
    block = _block(directive, file)
    if block.argument or not block.body:
        return None
    name = read_name(block, block.one("name")) or ""
    document: MapDocument
    if is_outline(block):
        document = OutlineReader(block, name, directive.is_markdown).read()
    else:
        document = parse_map(dedent("\n".join(line.text for line in block.body)) + "\n", block.place)
    version = map_version(document, name, file, whole_file=False)
    return replace(version, facts={**version.facts, **acknowledgements(read_acceptances(block))})
