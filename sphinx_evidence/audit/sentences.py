"""A page's sentences, each with what its surroundings say about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from sphinx_evidence.audit.extract import split_sentences
from sphinx_evidence.audit.figures import Figure, figures
from sphinx_evidence.audit.prose.page import CLAIM, NOTE, Link, Paragraph, Prose
from sphinx_evidence.audit.references import Reference, references
from sphinx_evidence.audit.words import any_of, masked
from sphinx_evidence.core.findings import Place
from sphinx_evidence.sources.address import is_web

_RECORD = re.compile(
    r"change-?\s?log|changes\b|release[-_ ]?(?:notes?|history)|what'?s[-_ ]?new|^(?:news|history|releases)\b"
    r"|licen[cs]e|code[-_ ]of[-_ ]conduct",
    re.IGNORECASE,
)
_DATED_NAME = re.compile(r"(?:19|20)\d\d[-_/]\d\d")
_WORKED = any_of(r"examples?|exercises?|scenarios?|tutorial|walkthrough|samples?|assumptions?|templates?")
_FOR_INSTANCE = any_of(
    r"""for (?:example|instance)|e\.g|such as|an example|(?:this|our|the|above|following) example|let's
    |suppose|imagine|assum(?:e|ing)|(?-i:Say)|say,|consider (?:a|an|the)|hypothetical\w*"""
)
_CITING_WORDS = any_of(r"sources?|see|stud(?:y|ies)|papers?|reports?|surveys?|benchmarks?|here|details|data")


@dataclass
class Sentence:
    text: str
    place: Place
    paragraph: Paragraph
    start: int
    links: list[Link]
    """With offsets in the paragraph. A footnote's own links stand in for it."""
    linked_nearby: bool
    """Its paragraph, or the words that lead into its list or quote, point to a source."""
    on_record: bool
    """The page is a changelog, a licence or the like, which is its own source."""
    dated: bool
    in_example: bool
    """It stands in a worked example, whose figures are made up on purpose."""

    @cached_property
    def plain(self) -> str:
        return masked(self.text)

    @property
    def figures(self) -> tuple[Figure, ...]:
        return figures(self.text)

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(link.address for link in self.links))

    @cached_property
    def references(self) -> list[Reference]:
        return references(self.text, self.addresses)

    @property
    def sourced(self) -> bool:
        return bool(self.links or self.linked_nearby or self.references)

    @cached_property
    def supposed(self) -> bool:
        return self.in_example or bool(_FOR_INSTANCE.search(self.plain))

    @property
    def narrates(self) -> bool:
        """It is running text, where statements about the world are made."""
        return self.paragraph.kind != "reference" and not self.on_record


def sentences_of(prose: Prose, file: str) -> Iterator[Sentence]:
    path = PurePath(file)
    on_record = any(_RECORD.search(name) for name in (path.stem, path.parent.name, prose.title))
    dated = prose.dated or bool(_DATED_NAME.search(f"{path.parent.name}/{path.name}"))
    lead: Paragraph | None = None
    for paragraph in prose.paragraphs:
        if paragraph.kind == "text" or (lead and lead.headings != paragraph.headings):
            lead = None
        nearby = _cites(paragraph) or bool(lead and lead.text.rstrip().endswith(":") and lead.links)
        supposed = any(map(_WORKED.search, paragraph.headings[-1:])) or _supposes(lead)
        in_record = on_record or any(map(_RECORD.search, paragraph.headings))
        for start, end in split_sentences(paragraph.text):
            text = " ".join(paragraph.text[start:end].split())
            links = [
                link._replace(address=address)
                for link in paragraph.links
                if start <= link.start < end
                for address in _resolved(link.address, prose)
            ]
            supposed = supposed or bool(_FOR_INSTANCE.match(text))
            place = _place(prose, file, paragraph.line_at(start), text)
            yield Sentence(text, place, paragraph, start, links, nearby, in_record, dated, supposed)
        lead = paragraph if paragraph.kind == "text" else lead


def _supposes(lead: Paragraph | None) -> bool:
    return bool(lead and _FOR_INSTANCE.search(lead.text))


def _cites(paragraph: Paragraph) -> bool:
    return any(
        link.address.startswith((NOTE, CLAIM))
        or is_web(link.address)
        or _CITING_WORDS.search(paragraph.text, max(link.start - 30, 0), link.end + 12)
        for link in paragraph.links
    )


def _resolved(address: str, prose: Prose) -> list[str]:
    return (address.startswith(NOTE) and prose.notes.get(address.removeprefix(NOTE))) or [address]


def _place(prose: Prose, file: str, line: int, text: str) -> Place:
    """Neither parser keeps columns, so the sentence's first words are looked up in their line."""
    line = min(line, len(prose.rows))
    row, opening = prose.rows[line - 1], text.lstrip("`")
    found = (row.find(words) for words in (opening[:24], opening[:8], opening.partition(" ")[0]))
    return Place(file, line, next((at for at in found if at >= 0), 0) + 1)
