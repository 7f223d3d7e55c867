"""A page's sentences, each with what its surroundings say about it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path, PurePath
from typing import NamedTuple

from sphinx_evidence.core.findings import Place
from sphinx_evidence.english.figures import Figure, figures
from sphinx_evidence.english.references import Reference, references
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.statements import LONGEST_SENTENCE
from sphinx_evidence.english.words import any_of, masked, names
from sphinx_evidence.features.audit.prose.page import CLAIM, EVERYTHING, NOTE, Link, Paragraph, Prose
from sphinx_evidence.sources.address import is_web

_RECORD = re.compile(
    r"change-?\s?log|changes(?![a-z])|release[-_ ]?(?:notes?|history)|what'?s[-_ ]?new"
    r"|^(?:news|history|releases)\b|licen[cs]e|code[-_ ]of[-_ ]conduct|transcript|meeting[-_ ]notes",
    re.IGNORECASE,
)
_DATED_NAME = re.compile(r"(?:19|20)\d\d[-_/]\d\d")
_DATED_HEAD = re.compile(
    r"(?:date|created|updated|revised|reviewed|published)\b[\W ]{0,12}[\w ,-]{0,16}(?:19|20)\d\d",
    re.IGNORECASE,
)
_OF_ITS_DAY = re.compile(
    r"(?:rfcs?|peps?|adrs?|decisions|decision[-_]records|propos(?:als|ed)|blog|_?posts|newsletters?)(?:[-_]?\d.*)?",
    re.IGNORECASE,
)
_OLD_RELEASE = re.compile(
    r"(?:(?:version|release)[-_]?|v)?\d+(?:[._][\dx]+)+|(?:version|release)[-_]?\d+"
    r"|versions|versioned[-_]\w+|archived?|archives|legacy|old|previous|releases",
    re.IGNORECASE,
)
_TOP_FILES = (".git", "evidence.toml", "pyproject.toml")
_SPECIMENS = re.compile(
    r"(?:^|[-_ ])(?:examples|exercises|(?<!asked[-_ ])questions|quiz|template|style[-_ ]?guide)$",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"(?:^|[-_ ])(?:api|references?|ref|man\d?|commands|cli)$", re.IGNORECASE)
_WORKED = any_of(r"examples?|exercises?|scenarios?|tutorial|walkthrough|samples?|assumptions?|templates?")
_FOR_INSTANCE = any_of(
    r"""for (?:example|instance)|e\.g|such as|an example|(?:this|our|the|above|following) example|let's
    |suppose|imagine|assum(?:e|ing)|(?-i:Say)|say,|consider (?:a|an|the)|hypothetical\w*"""
)
_ABOUT = re.compile(
    r"about(?:[-_ ](?:us|the[-_ ](?:authors?|publisher|project|team)))?"
    r"|our[-_ ](?:story|history)|who[-_ ]we[-_ ]are",
    re.IGNORECASE,
)
_WE = any_of(r"we|our")
_SOURCES = any_of(r"references?|sources?|bibliography")
_SHORT_PAGE = 40
_OFTEN = 5
_KEYED = re.compile(
    r"\[(?:\d{1,3}|[A-Z][\w-]*\d{2,4}[a-z]?|@[^\]]{1,200})\]|[:\\]cite[tp]?[:{]"
    r"|\bISBN\b|`<?https?://[^`]+/[^`/]{20,}"
)
"""A citation that is no link: a key in brackets, a book's number, or an article's address set as code."""
_PAPER = re.compile(r"\.pdf$|/papers?/|/abs/|openreview\.net|aclanthology\.org")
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
    source_above: bool
    """Its section has cited a paper, its short page lists references, or it is a quote under a link."""
    first_hand: bool
    """The page is a dated account, or a worked demonstration, by the people who did the work."""
    on_record: bool
    """The page is a changelog, a licence or the like, which is its own source."""
    dated: bool
    in_example: bool
    """It stands in a worked example, whose figures are made up on purpose."""
    page: str
    """All the prose of its page."""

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
    def quoted(self) -> bool:
        """The words are somebody else's, and the author cannot change them."""
        return self.paragraph.kind == "quote" or self.plain.startswith('"')

    def in_quotes(self, start: int) -> bool:
        """Whether the words at ``start`` are quoted, though the sentence around them may be the author's."""
        return self.quoted or self.plain.count('"', 0, start) % 2 == 1

    @property
    def names_something(self) -> bool:
        """The first word is a name too, unless the page also has it in lower case."""
        first = self.plain.partition(" ")[0]
        is_common = "-" in first or first.lower() in _words_of(self.page)
        return bool(names(self.plain if is_common else f"- {self.plain}"))

    def is_topic(self, name: str) -> bool:
        """Whether the page keeps coming back to ``name``, as a manual does to its own product."""
        return self.page.count(name) >= _OFTEN

    @property
    def is_own_history(self) -> bool:
        """It stands where a project or its authors tell of themselves, and so are the source."""
        return any(map(_ABOUT.fullmatch, (PurePath(self.place.file).stem, *self.paragraph.headings)))

    @property
    def narrates(self) -> bool:
        """It is running text, where statements about the world are made."""
        return self.paragraph.kind != "reference" and not self.on_record


class _PageTraits(NamedTuple):
    on_record: bool
    dated: bool
    first_hand: bool
    lists_sources: bool
    of_specimens: bool
    text: str


def _traits_of(prose: Prose, path: PurePath) -> _PageTraits:
    paragraphs = prose.paragraphs
    head = " ".join(paragraph.text for paragraph in paragraphs[:6] if len(paragraph.text) < 100)
    header = takewhile(str.strip, prose.rows)  # as a PEP has it, in the manner of an email
    dated = (
        prose.dated
        or any(map(_DATED_HEAD.match, header))
        or bool(_DATED_NAME.search(f"{path.parent.name}/{path.name}") or _DATED_HEAD.search(head))
    )
    ours = sum(bool(_WE.search(paragraph.text)) for paragraph in paragraphs)
    shown = sum(paragraph.after_data for paragraph in paragraphs)
    headings = (heading for paragraph in paragraphs for heading in paragraph.headings[-1:])
    return _PageTraits(
        on_record=is_record(prose, path),
        dated=dated,
        first_hand=ours >= 3 and (dated or shown >= 5),
        lists_sources=len(paragraphs) < _SHORT_PAGE and any(map(_SOURCES.fullmatch, headings)),
        of_specimens=bool(_SPECIMENS.search(path.stem)),
        text=" ".join(paragraph.text for paragraph in paragraphs),
    )


def _with_leads(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[Paragraph, Paragraph | None]]:
    """Each paragraph and, for a list item or a quote, the running text of its section that leads into it."""
    lead: Paragraph | None = None
    for paragraph in paragraphs:
        if paragraph.kind == "text" or (lead and lead.headings != paragraph.headings):
            lead = None
        yield paragraph, lead
        if paragraph.kind == "text":
            lead = paragraph


def is_record(prose: Prose, path: PurePath) -> bool:
    """Whether the page is a changelog, a licence or the like."""
    return any(_RECORD.search(name) for name in (path.stem, path.parent.name, prose.title))


def is_under_record(headings: Sequence[str]) -> bool:
    return any(map(_RECORD.search, worded(headings)))


def worded(headings: Sequence[str]) -> list[str]:
    """The heading of a setting such as ``CHANGELOG_RETENTION`` does not make its section a changelog."""
    return [heading for heading in headings if " " in heading or "_" not in heading]


def sentences_of(prose: Prose, file: str) -> Iterator[Sentence]:
    page = _traits_of(prose, PurePath(file))
    cited_under: tuple[str, ...] | None = None
    for paragraph, lead in _with_leads(prose.paragraphs):
        linking_lead = lead.text if lead and lead.links else None
        nearby = _cites(paragraph) or (linking_lead or "").rstrip().endswith(":")
        if _cites_a_paper(paragraph):
            cited_under = paragraph.headings
        quotes_a_link = paragraph.kind == "quote" and linking_lead is not None
        supposed = page.of_specimens or any(map(_WORKED.search, paragraph.headings[-1:])) or _supposes(lead)
        on_record = page.on_record or is_under_record(paragraph.headings)
        for start, end in split_sentences(paragraph.text):
            text = " ".join(paragraph.text[start:end].split())
            supposed = supposed or bool(_FOR_INSTANCE.match(text))
            yield Sentence(
                text,
                _place(prose, file, paragraph.line_at(start), text),
                paragraph,
                start,
                _links_within(paragraph, start, end, prose),
                linked_nearby=nearby,
                source_above=page.lists_sources or cited_under == paragraph.headings or quotes_a_link,
                first_hand=page.first_hand,
                on_record=on_record,
                dated=page.dated,
                in_example=supposed,
                page=page.text,
            )


def is_audited(sentence: Sentence, prose: Prose) -> bool:
    is_silenced = EVERYTHING in prose.ignored | sentence.paragraph.ignored
    return not is_silenced and len(sentence.text) <= LONGEST_SENTENCE


@lru_cache(maxsize=1)
def _words_of(page: str) -> frozenset[str]:
    """Those with a space on each side. Searching the page for each sentence would take quadratic time."""
    return frozenset(page.split(" ")[1:-1])


def _cites_a_paper(paragraph: Paragraph) -> bool:
    return any(references("", [link.address]) or _PAPER.search(link.address) for link in paragraph.links)


def _links_within(paragraph: Paragraph, start: int, end: int, prose: Prose) -> list[Link]:
    return [
        link._replace(address=address)
        for link in paragraph.links
        if start <= link.start < end
        for address in _resolved(link.address, prose)
    ]


def is_reference_page(file: str) -> bool:
    path = PurePath(file)
    # Further up, a folder called "api" may well be the whole project.
    below = any(name.lower() == "reference" for name in path.parts[-4:-2])
    return below or any(_REFERENCE.search(name) for name in (path.stem, path.parent.name))


@lru_cache(maxsize=1)  # each sentence of a page asks
def is_of_its_day(file: str) -> bool:
    """Whether the page tells how things stood: a proposal, a record, a post or an old release's manual."""
    path = Path(file)
    if any(_OF_ITS_DAY.fullmatch(name) for name in (path.stem, path.parent.name)):
        return True
    # Folders above the project, such as an unpacked `acme-1.2`, say nothing of its pages.
    tops = (folder for folder in path.parents if any(os.path.lexists(folder / name) for name in _TOP_FILES))
    top = next(tops, path.parent.parent)
    return any(_is_old_release(folder) for folder in path.parents if top in folder.parents)


def _is_old_release(folder: Path) -> bool:
    """`v1` may be the version of today's API, so it is old only beside a later one."""
    if major := re.fullmatch(r"v(\d+)", folder.name):
        return folder.with_name(f"v{int(major[1]) + 1}").is_dir()
    return bool(_OLD_RELEASE.fullmatch(folder.name))


def _supposes(lead: Paragraph | None) -> bool:
    return bool(lead and _FOR_INSTANCE.search(lead.text))


def _cites(paragraph: Paragraph) -> bool:
    return bool(_KEYED.search(paragraph.text)) or any(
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
