"""Reading the body of an ``evidence-map`` as an outline. A build and the trail both read it here."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sphinx_evidence.claims.inline import inline_claim, stand_in
from sphinx_evidence.core.files import Decoded
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.maps.labels import short_label, slug
from sphinx_evidence.maps.model import RELATIONS, Source
from sphinx_evidence.maps.outline import Outline
from sphinx_evidence.markup.directive import Block
from sphinx_evidence.markup.lists import ListItem, plain_text, read_list
from sphinx_evidence.markup.marks import Mark, Marks

_RELATION = re.compile(r"\s*(\*\*|)(\w[\w -]{0,20}?)(?:\1:|:\1)(?:\s+|$)")
_LEAD = re.compile(r"\s*(\*\*|__)(\S.*?)\1[.:]?", re.DOTALL)
_CLAIM_ROLE = re.compile(r"\s*[{:](?:evidence:)?claim[}:]`(?:([^`]*?)\s*<([^`<>]+)>|([^`]+))`[\s.,:;–—-]*")
_HOLE = "\ue000"
"""Stands for a mark while the markup around it is read."""
_ID_WORDS = 5


def is_outline(block: Block) -> bool:
    """Whether the directive has ``:question:``, or a body that lacks only that."""
    if any(option.name == "question" for option in block.options):
        return True
    body = "\n".join(line.text for line in block.body)
    has_item = re.search(rf"^\s*[-*+] +(?:{'|'.join(RELATIONS)}):", body, re.MULTILINE)
    return bool(has_item) and not re.search(r"\bnodes\W?:", body)


@dataclass
class _Words:
    """An item as readers see it, after its relation."""

    lead: str = ""
    claim: str = ""
    text: str = ""
    note: str = ""
    sources: list[Source] = field(default_factory=list)


@dataclass
class OutlineReader:
    block: Block
    name: str
    markdown: bool
    marks: Marks = field(default_factory=Marks)
    expand: Callable[[str], str] = str
    """Puts the page's substitutions into some markup."""

    def read(self) -> Outline:
        self._nodes: list[tuple[dict[str, Any], Place]] = []
        self._edges: list[tuple[dict[str, Any], Place]] = []
        self._sources: list[tuple[str, Source]] = []
        self._slips: list[Finding] = []
        self._cited: list[tuple[str, Place]] = []
        self._id_of_claim: dict[str, str] = {}
        block = self.block
        question = self._plain(block.text("question"))
        if not question:
            fix = "Write `:question: Should we …?` under the directive's first line."
            self._slip("required-field", block.place, "the outline has no question", fix)
        start = block.body[0].place if block.body else block.place
        top, strays = read_list(block.body, start, markdown=self.markdown)
        for place in strays:
            fix = "Make it an item, indent it under one, or move it out of the map."
            self._slip("invalid-directive", place, "an outline holds only its position and a list", fix)

        items = _in_order(top)
        relations = [self._relation(item) for item, _parent in items[1:]]
        words = [self._position(top)]
        words += (self._item(item, at) for (item, _), (_, at) in zip(items[1:], relations, strict=True))
        self._taken = {slug(each.lead) for each in words}
        ids = [self._add_node(words[0], "position", top.place)]
        for (item, parent), (relation, _at), own in zip(items[1:], relations, words[1:], strict=True):
            kind = "unknown" if relation == "missing" else "evidence" if own.sources else "claim"
            ids.append(self._add_node(own, kind, item.place))
            edge = {"from": ids[-1], "to": ids[parent], "relation": relation, "note": own.note}
            self._edges.append((edge, item.place))
        return self._outline(question, words[0].text)

    def _outline(self, question: str, verdict: str) -> Outline:
        content = {
            "title": question,
            "question": question,
            "verdict": verdict,
            "updatedAt": "",
            "nodes": [node for node, _place in self._nodes],
            "edges": [edge for edge, _place in self._edges],
            "sources": [
                {"id": each.id, "url": each.quote.address, "excerpt": each.quote.excerpt, "retrievedAt": ""}
                for _node, each in self._sources
            ],
        }
        return Outline(
            self.block.place,
            "yaml",
            Decoded("", "utf-8", b""),
            content=content,
            node_places=tuple(place for _node, place in self._nodes),
            edge_places=tuple(place for _edge, place in self._edges),
            marks=tuple(self._sources),
            cited=tuple(self._cited),
            slips=tuple(self._slips),
        )

    def _slip(self, rule: str, place: Place, message: str, fix: str) -> None:
        self._slips.append(finding(rule, place, message, fix=fix))

    def _plain(self, markup: str) -> str:
        """A blank line is kept, since it ends a sentence."""
        paragraphs = self.expand(markup).split("\n\n")
        return "\n\n".join(plain_text(each, markdown=self.markdown) for each in paragraphs).strip()

    def _relation(self, item: ListItem) -> tuple[str, int]:
        """Return the relation, and the offset of what follows it."""
        found = _RELATION.match(item.text)
        relation = found[2].lower() if found else ""
        if relation not in RELATIONS:
            message = f"`{relation}` is not a relation" if found else "the item starts with no relation"
            usual = "Start it with `supports:`, `contradicts:`, `qualifies:` or `missing:`."
            self._slip("edge-relation", item.place, message, did_you_mean(relation, RELATIONS) or usual)
        return relation, found.end() if found else 0

    def _position(self, top: ListItem) -> _Words:
        words = self._words(top, 0, is_position=True)
        if not words.text:
            fix = "Answer the question in a paragraph above the list."
            self._slip("position-count", top.place, "the outline has no position", fix)
        if not top.children:
            fix = "List the reasons under the position, as `- supports: A reason. Why it counts.`"
            self._slip("unsupported-position", top.place, "the outline has no items", fix)
        return words

    def _item(self, item: ListItem, start: int) -> _Words:
        words = self._words(item, start, is_position=False)
        if not (words.text or words.claim):
            fix = "Write one sentence that states it, and one that says why it counts."
            self._slip("node-copy", item.place, "the item states nothing", fix)
        elif not words.note:
            message = f"the item has no note after “{words.claim or words.text}”"
            fix = "Add a sentence that says why it bears on what stands above it."
            self._slip("edge-note", item.place, message, fix)
        return words

    def _words(self, item: ListItem, start: int, *, is_position: bool) -> _Words:
        written = item.text[start:].replace(_HOLE, " ")
        marks = list(self.marks.find(written))
        rest = self.marks.replace(written, lambda mark: _HOLE)
        words, lead = _Words(), ""
        if bold := _LEAD.match(rest):
            lead, rest = self._plain(bold[0]), rest[bold.end() :]
        if not is_position and (role := _CLAIM_ROLE.match(rest)):
            words.claim, rest = (role[2] or role[3]).strip(), rest[role.end() :]
        cited = ((found[2] or found[3]).strip() for found in _CLAIM_ROLE.finditer(rest))
        self._cited += ((self.name + name if name.startswith("#") else name, item.place) for name in cited)
        # The blank line keeps the lead out of the first sentence.
        first, *pieces = f"{lead}\n\n{self._plain(rest).lstrip('–— ')}".split(_HOLE)
        text, spans = first, []
        for mark, piece in zip(marks, pieces, strict=False):
            own = self._marked_words(mark) or f"`{stand_in(mark.address)}`"
            own = f"`{mark.address}`" if not mark.words and own in text else own
            spans.append((len(text), len(text) + len(own)))
            text += own + piece

        for mark, (begin, end) in zip(marks, spans, strict=False):
            place = item.place_at(start + mark.start)
            words.sources += self._source(mark, text, begin, end, place)
        body = text.index("\n\n")
        ends = (end for _begin, end in split_sentences(text) if end > body)
        cut = next((end for end in ends if not any(a < end < b for a, b in spans)), len(text))
        cut = body if words.claim else cut
        words.lead = text[:body].rstrip(".: ")
        # Bold words that only start a sentence are a part of it, as well as the label.
        runs_on = lead[-1:].isalnum() and rest.lstrip()[:1].islower()
        words.text = " ".join((text if is_position else text[0 if runs_on else body : cut]).split())
        words.note = " ".join(text[cut:].split())
        return words

    def _marked_words(self, mark: Mark) -> str:
        if not mark.role:
            return self._plain(mark.words)
        words = mark.words if self.markdown else re.sub(r"\\(.)", r"\1", mark.words)
        return " ".join(words.replace("`", "").split())

    def _source(self, mark: Mark, text: str, start: int, end: int, place: Place) -> list[Source]:
        before, after = text[:start].rpartition("\n\n")[2], text[end:].partition("\n\n")[0]
        claim = inline_claim(before, text[start:end] if mark.words else "", after, mark.address, place)
        evidence = claim.sources[0].evidence
        if not mark.address or (claim.prints and not evidence.can_print):
            message = f"`{mark.address}` has no words to check, and names no value to print"
            self._slip("invalid-directive", place, message, "Write `the words <ADDRESS>`.")
            return []
        printed = text[start:end] if claim.prints else ""
        return [Source("", "", "", "", "", evidence.written, None, claim.as_statement, printed)]

    def _add_node(self, words: _Words, kind: str, place: Place) -> str:
        """Return the node's id. An item that names a node of this map, or a claim again, adds none."""
        owner, mark, node_id = words.claim.partition("@")[0].partition("#")
        is_own = mark and owner in ("", self.name)
        name = node_id if is_own else self._id_of_claim.get(words.claim, "")
        if not name:
            name = slug(words.lead) or self._free_id(words.claim.partition("@")[0] or words.text)
            text = words.claim or words.text
            node = {"id": name, "type": kind, "label": words.lead or short_label(text), "text": text}
            if words.claim:
                node["claim"], self._id_of_claim[words.claim] = words.claim, name
            if words.sources:
                node["sourceId"] = name
            self._nodes.append((node, place))
        for source in words.sources:
            earlier = sum(holder == name for holder, _source in self._sources)
            self._sources.append((name, replace(source, id=f"{name}.{earlier + 1}" if earlier else name)))
        return name

    def _free_id(self, text: str) -> str:
        """Two items may start alike, and the author chose neither id."""
        stem = "-".join(slug(text).split("-")[:_ID_WORDS]) or "item"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name


def _in_order(top: ListItem) -> list[tuple[ListItem, int]]:
    """Return the top and all its items as they are written, each with the index of its parent."""
    found: list[tuple[ListItem, int]] = []
    pending = [(top, 0)]
    while pending:
        found.append(pending.pop())
        pending += ((child, len(found) - 1) for child in reversed(found[-1][0].children))
    return found
