"""Turning a page that has just been parsed into its record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.claims.decisions.read import read_decision
from sphinx_evidence.claims.page import Condition, Page, Section
from sphinx_evidence.core.features import features
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.markup.notebook import as_markdown
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.inline_marks import PageMarks
from sphinx_evidence.sphinxext.nodes import elements, evidence_edge, evidence_entry, evidence_source, is_mark
from sphinx_evidence.sphinxext.places import place_of, places_of
from sphinx_evidence.sphinxext.rebuild.record import Record

if TYPE_CHECKING:
    from sphinx_evidence.claims.model import Citation, ClaimEntry, Entry

_BROKEN_FENCE = re.compile(r"^[ >]*`{3,}\{(?:evidence:)?(claim|claim-source|evidence-map)\}.*`", re.MULTILINE)
_BLANK = re.compile(r"^\W*(?:TBD|TODO)\W*$|^\[[^\]]+ [^\]]+\]$|(?<![{\w$])\{[A-Za-z]+(?: [^{}\s:]+){2,}\}")
"""What a record's template leaves to be filled in."""


def _decision(app: Sphinx) -> DecisionText:
    """What the page says of itself or, if it is only a stub, what it includes first."""
    sources = EvidenceDomain.of(app.env).sources

    def is_markdown(path: Path) -> bool:
        suffix = (path if path.suffix in (".md", ".rst") else sources[0][0]).suffix
        return suffix == ".md" or "markdown" in (app.config.source_suffix.get(suffix) or "")

    def read(path: Path, text: str) -> DecisionText:
        if path.suffix == ".ipynb":
            return read_decision(as_markdown(text)[0], markdown=True)
        return read_decision(text, markdown=is_markdown(path))

    own, *included = (read(path, text) for path, text in sources[:2])
    is_stub = included and not (own.status or own.has_usual_headings)
    return replace(included[0], is_included=True) if is_stub else own


def _wording(node: evidence_entry, doctree: nodes.document, app: Sphinx) -> str:
    """The statement before translation, with rST substitutions expanded so that a pin notices them."""

    def expanded(name: str) -> str:
        definition = doctree.substitution_defs.get(doctree.substitution_names.get(name.lower(), name))
        if definition:
            return definition.astext()
        return app.config[name] if name in ("version", "release") else name

    parts = (expanded(text) if substituted else text for substituted, text in node.attributes.pop("wording"))
    return " ".join("".join(parts).split())


def _record(node: evidence_entry, doctree: nodes.document, app: Sphinx, found: list[Finding]) -> Entry | None:
    from sphinx_evidence.claims.model import ClaimEntry, MapEntry

    record: Entry | None = node.attributes.pop("record")
    if isinstance(record, MapEntry) and "outline" in node:
        from sphinx_evidence.sphinxext.map_directive import with_outline

        return with_outline(record, node, app.env)
    if not isinstance(record, ClaimEntry):
        return record
    claim = replace(record.claim, statement=_wording(node, doctree, app))
    entry = ClaimEntry(claim, " ".join(node[0].astext().split()), record.written)
    statement = node[0]
    if isinstance(statement, nodes.Element) and statement.get("translated"):
        return _compared(entry, statement, found)
    return entry


def _compared(entry: ClaimEntry, statement: nodes.Element, found: list[Finding]) -> ClaimEntry:
    from sphinx_evidence.claims.model import Translation
    from sphinx_evidence.claims.translated import compare, differs
    from sphinx_evidence.sphinxext.inline_claims import words_of

    original = entry.claim.statement
    translation = compare(
        original, original, words_of(statement), re.findall(r"`+([^`]+)`+", entry.claim.written)
    )
    if translation is Translation.DIFFERS:
        found.append(differs(original, entry.shown, entry.claim.place))
    return replace(entry, translation=translation)


def collect(app: Sphinx, doctree: nodes.document) -> None:
    domain, name = EvidenceDomain.of(app.env), app.env.docname
    path = app.env.doc2path(name)
    page = Page(name, str(path), decision=_decision(app), included=[str(p) for p, _ in domain.sources[1:]])
    cited: Counter[tuple[int, str]] = Counter()

    for node in elements(doctree):
        record: Entry | None = None
        if isinstance(node, nodes.literal_block):
            node = _taken_by_a_feature(node)
        if isinstance(node, evidence_entry):
            page.findings += node.attributes.pop("findings")
            record = _record(node, doctree, app, page.findings)
        elif isinstance(node, addnodes.pending_xref) and node.get("refdomain") == "evidence":
            record = _citation(node, cited)
        elif is_mark(node) and not _is_a_copy(node):
            from sphinx_evidence.sphinxext.inline_claims import entry_of

            record = entry_of(node, PageMarks.of(doctree).originals, page.findings)
        elif isinstance(node, evidence_source):
            fix = "Put it directly in a claim's body; in Markdown, give the claim the longer fence."
            page.findings.append(
                finding("invalid-directive", node["place"], "`claim-source` is not in a claim", fix=fix)
            )
            node.parent.remove(node)
        elif isinstance(node, nodes.section) and node["ids"] and node.children:
            at = place_of(node.source or node[0].source, node.line or node[0].line)
            page.sections.append(Section(node[0].astext(), tuple(node["ids"]), at))
        elif isinstance(node, nodes.paragraph) and "```{" in node.rawsource:
            page.findings += _broken_fences(node)
        elif isinstance(node, nodes.paragraph) and (blank := _BLANK.search(node.rawsource)):
            page.findings += _placeholder(node, blank)
        if record:
            node.attributes.update(page=name, serial=len(page.entries))
            conditions = tuple(_conditions(node))
            for serial, entry in enumerate((record, *_cited_in(record)), len(page.entries)):
                page.entries[serial] = entry
                if conditions:
                    page.conditions[serial] = conditions

    if page.entries or page.has_front_matter_status:
        _mark_edges(doctree, name)
    domain.records[name] = Record.of(page)


def _cited_in(record: Entry) -> Iterator[Citation]:
    from sphinx_evidence.claims.model import Citation, MapEntry
    from sphinx_evidence.claims.read import split_pin

    if isinstance(record, MapEntry) and record.outline:
        yield from (Citation(*split_pin(name), place) for name, place in record.outline.cited)


def _taken_by_a_feature(node: nodes.literal_block) -> nodes.Element:
    language = node.get("language", "").lower()
    for feature in features():
        if language in feature.fences:
            entry: evidence_entry = feature.load(feature.fences[language])(node)
            return entry
    return node


def _ancestors(node: nodes.Element) -> Iterator[nodes.Element]:
    while node.parent is not None:
        node = node.parent
        yield node


def _is_a_copy(node: nodes.Element) -> bool:
    """In a table of contents, or in a substitution that only counts where it is used."""
    return any(
        isinstance(above, nodes.substitution_definition) or "contents" in above["classes"]
        for above in _ancestors(node)
    )


def _conditions(node: nodes.Element) -> Iterator[Condition]:
    return ((a.tagname, a["expr"]) for a in _ancestors(node) if a.tagname in ("only", "ifconfig"))


def _citation(node: addnodes.pending_xref, cited: Counter[tuple[int, str]]) -> Citation | None:
    from sphinx_evidence.claims.model import Citation

    for above in _ancestors(node):
        if isinstance(above, nodes.topic) and "contents" in above["classes"]:  # a copy of a heading's role
            node.replace_self(node.children)
            return None
        if isinstance(above, nodes.substitution_definition):
            return None
    if node.get("intersphinx"):
        return None
    place = place_of(node.source, node.line)
    # A role is given its paragraph's first line. Its own is that plus the line breaks before it.
    block = next((a for a in _ancestors(node) if isinstance(a, nodes.paragraph)), None)
    if block is not None and block.line == node.line:
        pattern = rf"(?:(?:claim|map)[:}}]`|<){re.escape(node['reftarget'])}[`>@]"
        starts = [role.start() for role in re.finditer(pattern, block.rawsource)][cited[id(block), pattern] :]
        cited[id(block), pattern] += 1
        place = _place_in(block, node.source, starts[0] if starts else 0)
    return Citation(node["reftarget"], node.get("pin", ""), place, node["reftype"] == "map")


def _place_in(paragraph: nodes.paragraph, source: str | None, offset: int) -> Place:
    """The line that holds this offset of a paragraph's source."""
    row = paragraph.rawsource.count("\n", 0, offset)
    places = places_of(source, paragraph.line, paragraph.rawsource.split("\n"))
    if places:
        return Place(places[row].file, places[row].line)
    return place_of(source, (paragraph.line or 1) + row)


def _broken_fences(node: nodes.paragraph) -> Iterator[Finding]:
    for match in _BROKEN_FENCE.finditer(node.rawsource):
        place = _place_in(node, node.source, match.start())
        yield finding("broken-fence", place, f"this `{match[1]}` is read as plain text, and is not checked")


def _placeholder(node: nodes.paragraph, blank: re.Match[str]) -> Iterator[Finding]:
    """It is reported only if the page turns out to be a decision record."""
    if blank[0].split()[0] in "".join(child for child in node.children if isinstance(child, nodes.Text)):
        words = " ".join(blank[0].split())
        yield finding(
            "placeholder-text", _place_in(node, node.source, blank.start()), f"“{words}” is placeholder text"
        )


def _mark_edges(doctree: nodes.document, page: str) -> None:
    """Make room under the title and at the very end, outside any ``only``."""
    sections = [child for child in doctree.children if isinstance(child, nodes.section)]
    (sections[0] if sections else doctree).insert(1 if sections else 0, evidence_edge(page=page, edge="head"))
    last = doctree[-1] if isinstance(doctree[-1], nodes.section) else doctree
    last.append(evidence_edge(page=page, edge="foot"))
