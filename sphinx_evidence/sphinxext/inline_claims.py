"""Finding the claims in running text: the ``evidence`` role, and Markdown links with that title."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from docutils.utils import get_source_line

from sphinx_evidence.claims.inline import MARK, inline_claim, sentence_around, stand_in
from sphinx_evidence.claims.model import Claim, ClaimEntry, Translation
from sphinx_evidence.claims.translated import differs
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.markup.marks import split_role
from sphinx_evidence.sphinxext.nodes import is_marked_link
from sphinx_evidence.sphinxext.places import place_of, places_of

ORIGINAL = "evidence_original"
"""The attribute in which a mark has the index of its ``Original`` while the page is read."""
_NOT_WORDS = (
    nodes.footnote_reference,
    nodes.citation_reference,
    nodes.raw,
    nodes.system_message,
    nodes.image,
)


@dataclass
class Original:
    """A claim as its author wrote it, and what translation has made of it."""

    claim: Claim
    translation: Translation = Translation.AGREES
    shown: str = ""
    """The translated paragraph, if the mark stands in no sentence of it."""


def role_node(raw: str, content: str) -> nodes.inline:
    """Backticks in the words keep the look of inline code."""
    words, address = split_role(content)
    pieces = re.split(r"`+", words) if words else ["", stand_in(address)]
    parts = (nodes.literal(piece, piece) if at % 2 else nodes.Text(piece) for at, piece in enumerate(pieces))
    return nodes.inline(
        raw, "", *(p for p in parts if p.astext()), evidence_address=address, prints=not words
    )


def note_originals(marks: list[nodes.Element], page_text: str) -> list[Original]:
    """Before translation and smart quotes: a claim is checked as its author wrote it."""
    originals: list[Original] = []
    taken: set[Place] = set()
    for block, own in _by_block(marks).items():
        if isinstance(block, nodes.substitution_definition):  # its sentence is where it is used
            continue
        for mark, claim in zip(own, _claims(block, own, page_text, taken), strict=True):
            (unlink(mark) if is_marked_link(mark) else mark)[ORIGINAL] = len(originals)
            originals.append(Original(claim))
    return originals


def unlink(link: nodes.Element) -> nodes.inline:
    """The mark that takes its place, before Sphinx copies the file that it names or warns of it."""
    words = link.children if link.get("refexplicit", True) else []
    key = _key(link)
    mark = nodes.inline("", "", *(words or [nodes.literal("", key)]), evidence_address=key, prints=not words)
    for inner in mark.findall(nodes.inline, include_self=False):
        inner["classes"] = [name for name in inner["classes"] if name not in ("xref", "download", "myst")]
    link.parent.replace(link, mark)
    return mark


def entry_of(mark: nodes.Element, originals: list[Original], findings: list[Finding]) -> ClaimEntry | None:
    block, at = _block_of(mark), mark.attributes.pop(ORIGINAL, None)
    # One that came in through a substitution has no original.
    original = Original(_claims(block, [mark], "", set())[0]) if at is None else originals[at]
    claim = original.claim
    address = claim.sources[0].written.address
    if "<autosummary>" in claim.place.file:  # a copy of a docstring's first sentence
        return None
    if not address or (claim.prints and not claim.sources[0].evidence.can_print):
        message = f"`{address}` has no words to check, and names no value to print"
        findings.append(
            finding("invalid-directive", claim.place, message, fix="Write `the words <ADDRESS>`.")
        )
        return None
    before, words, after = text_around(block, mark)
    sentence, marked = sentence_around(before, claim.checked_words if claim.prints else words, after)
    shown = original.shown or sentence
    if original.translation is Translation.DIFFERS:
        findings.append(differs(claim.statement, shown, claim.place))
    return ClaimEntry(
        claim, shown, claim.checked_words, original.translation, None if original.shown else marked
    )


def words_of(block: nodes.Element) -> str:
    """Its text, without the numbers of footnotes and the like."""
    return text_around(block, nodes.inline())[0]


def _key(mark: nodes.Element) -> str:
    return str(mark.get("evidence_address") or mark.get("refuri") or mark.get("reftarget") or "")


def _block_of(mark: nodes.Element) -> nodes.Element:
    block = mark.parent
    while block.parent is not None and issubclass(type(block), nodes.Inline):
        block = block.parent
    return block


def _by_block(marks: list[nodes.Element]) -> dict[nodes.Element, list[nodes.Element]]:
    blocks = defaultdict(list)
    for mark in marks:
        blocks[_block_of(mark)].append(mark)
    return blocks


def text_around(block: nodes.Element, mark: nodes.Element) -> tuple[str, str, str]:
    parts: list[list[str]] = [[]]
    pending: list[nodes.Node] = block.children[::-1]
    while pending:
        node = pending.pop()
        if node is mark:
            parts.append([])
        elif isinstance(node, nodes.Text):
            parts[-1].append(node.astext())
        elif not isinstance(node, _NOT_WORDS):
            pending += node.children[::-1]
    return "".join(parts[0]), mark.astext(), "".join(parts[-1])


def _claims(
    block: nodes.Element, marks: list[nodes.Element], page_text: str, taken: set[Place]
) -> list[Claim]:
    """``taken`` has the places of the page's earlier paragraphs and marks, and gains those of these."""
    source, line = get_source_line(block)
    written = block.rawsource
    if isinstance(block.parent, nodes.entry) and not any(
        mark.rawsource.startswith((":", "`")) for mark in marks
    ):
        written = written.replace("|", "\\|")  # as a Markdown table has it
    rows = (places_of(source, line, written.split("\n"), taken=taken) if written.strip() else None) or []
    addresses = _link_addresses(written, page_text) if any(map(is_marked_link, marks)) else iter(())
    claims, done = [], 0
    for mark in marks:
        address = next(addresses, _key(mark)) if is_marked_link(mark) else _key(mark)
        before, words, after = text_around(block, mark)
        if mark.get("prints") or not mark.get("refexplicit", True):
            words = ""
        at = _start(written, done, mark, words)
        done = max(at + 1, done)
        row = written.count("\n", 0, max(at, 0))
        place = place_of(source, (line or 1) + row)
        if rows and at >= 0:
            place = replace(rows[row], column=rows[row].column + at - written.rfind("\n", 0, at) - 1)
        elif alone := places_of(
            mark.source or source, mark.line or line, _own_rows(mark, words), taken=taken
        ):
            place = alone[0]
        taken.add(place)
        claims.append(inline_claim(before, words, after, address, place))
    taken.update(rows[:1])
    return claims


def _own_rows(mark: nodes.Element, words: str) -> list[str]:
    """How a mark starts, for a paragraph that is not in its file as the parser gives it."""
    return [f"[{words}]"] if is_marked_link(mark) or not mark.rawsource else mark.rawsource.split("\n")


def _start(written: str, done: int, mark: nodes.Element, words: str) -> int:
    """Where the mark starts in the text of its paragraph, or -1."""
    first_word = re.escape("".join(words.split()[:1]))
    pattern = rf"\[\W*{first_word}" if is_marked_link(mark) else rf"[{{:](?:{MARK}:)?{MARK}[}}:]`"
    if mark.rawsource.startswith("`"):  # the role's name stands last
        pattern = re.escape(mark.rawsource)
    found = re.compile(pattern).search(written, done)
    return found.start() if found else -1


def _link_addresses(written: str, page_text: str) -> Iterator[str]:
    """From the text itself, since MyST drops the fragment of a link to a file."""
    from sphinx_evidence.markup.markdown import parser

    definitions: dict[str, Any] = {}
    if "]:" in page_text and len(re.findall(r"\]\(", written)) < written.count("]"):
        parser().parse(page_text, definitions)
    for token in parser("myst_role").parseInline(written, definitions)[0].children or ():
        if token.type == "link_open" and str(token.attrs.get("title", "")).lower() == MARK:
            address = str(token.attrs["href"])
            yield address if "://" in address else unquote(address)
