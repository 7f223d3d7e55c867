"""One page's statements, and all that can be said of each from the page alone."""

from __future__ import annotations

import contextlib
import gc
import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path

from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.english.references import references
from sphinx_evidence.english.statements import LONGEST_SENTENCE, UNFALSIFIABLE, classify
from sphinx_evidence.english.words import is_english
from sphinx_evidence.features.audit.disagree import Comparable, comparable
from sphinx_evidence.features.audit.in_code.in_pages import PageUses, uses_of
from sphinx_evidence.features.audit.model import Flag, Statement
from sphinx_evidence.features.audit.neighbours import against_the_one_before
from sphinx_evidence.features.audit.pages import PageProse, read_page
from sphinx_evidence.features.audit.patterns import flags_of
from sphinx_evidence.features.audit.profiles import watched
from sphinx_evidence.features.audit.prose.page import Prose
from sphinx_evidence.features.audit.ranking import needs_of
from sphinx_evidence.features.audit.sentences import Sentence, is_audited, sentences_of

Extractor = Callable[[Sequence[str]], Mapping[int, str]]
"""A second opinion on sentences that the rules passed over: a category for each that is checkable."""
_PAGES_FOR_A_WORKER = 40


@dataclass
class PageScan:
    file: str
    read: bool = True
    english: bool = True
    statements: list[Statement] = field(default_factory=list)
    comparables: list[Comparable] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    """Where each sentence is, checkable or not."""
    conditional: set[str] = field(default_factory=set)
    """The sentences under ``only`` or ``ifconfig``, which a published report must not give away."""
    uses: PageUses | None = None
    """Only for a comparison with code."""


def scan_files(
    files: Sequence[Path],
    format: str | None,
    today: date,
    profiles: Sequence[str],
    extractor: Extractor | None,
    for_code: bool = False,
) -> Iterator[PageScan]:
    """In order. A large site is shared out among the processors."""
    scan = partial(
        _scan_file, format=format, today=today, profiles=profiles, extractor=extractor, for_code=for_code
    )
    workers = min(os.cpu_count() or 1, len(files) // _PAGES_FOR_A_WORKER, 8)
    pool = None
    if workers > 1 and extractor is None:
        with contextlib.suppress(OSError, NotImplementedError):  # some sandboxes have no semaphores
            pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    try:
        yield from pool.map(scan, files, chunksize=8) if pool else map(scan, files)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command itself answers Ctrl-C
    gc.set_threshold(50_000)  # parsers make many small objects, and the usual pace costs a sixth of the time


def _scan_file(
    file: Path,
    format: str | None,
    today: date,
    profiles: Sequence[str],
    extractor: Extractor | None,
    for_code: bool,
) -> PageScan:
    return scan_page(read_page(file, format), today, profiles, extractor, for_code)


def scan_page(
    page: PageProse,
    today: date,
    profiles: Sequence[str],
    extractor: Extractor | None = None,
    for_code: bool = False,
) -> PageScan:
    file, prose = page
    if not isinstance(prose, Prose):
        problem = finding("page-not-audited", Place(file), f"cannot read the page: {prose}")
        return PageScan(file, read=False, problems=[problem])
    scan = PageScan(file, english=is_english(" ".join(paragraph.text for paragraph in prose.paragraphs)))
    for line, message, fix in prose.complaints:
        scan.problems.append(finding("invalid-audit-comment", Place(file, line), message, fix=fix))
    sentences = []
    for sentence in sentences_of(prose, file):
        scan.lines.setdefault(sentence.text, sentence.place.line)
        if sentence.paragraph.conditional:
            scan.conditional.add(sentence.text)
        if is_audited(sentence, prose):
            sentences.append(sentence)
    for index, category in enumerate(_categories(sentences, scan.english, extractor)):
        sentence = sentences[index]
        conflicts = against_the_one_before(sentences[index - 1], sentence) if index and scan.english else []
        if statement := _statement(sentence, category or ("factual" if conflicts else None), today, profiles):
            statement.flags += conflicts
            statement.ignored = prose.ignored | sentence.paragraph.ignored
            scan.statements.append(statement)
            if scan.english and (entry := comparable(statement, sentence)):
                scan.comparables.append(entry)
    if for_code:
        scan.uses = uses_of(file, prose, sentences)
    return scan


def _categories(
    sentences: Sequence[Sentence], english: bool, extractor: Extractor | None
) -> list[str | None]:
    found = [classify(s.text, cited=bool(s.links and references("", s.addresses))) for s in sentences]
    if not english:  # only a reference looks the same in every language
        found = [category if category == "citation" else None for category in found]
    if extractor:
        passed_over = [index for index, category in enumerate(found) if category is None]
        for index, category in extractor([sentences[index].text for index in passed_over]).items():
            found[passed_over[index]] = category
    return found


def _statement(
    sentence: Sentence, category: str | None, today: date, profiles: Sequence[str]
) -> Statement | None:
    stake = None if sentence.text.endswith("?") else watched(sentence, profiles)
    if category is None and not stake:
        return None
    flags = flags_of(sentence, today)
    if stake and sentence.narrates:
        flags = _with_high_stakes(flags, stake, sentence)
    if category is None or (category == UNFALSIFIABLE and (stake or any(not f.advice for f in flags))):
        category = "factual"  # a dose in an instruction, or a boast with a rival in it, can still be wrong
    statement = Statement(sentence.text, sentence.place, category, links=sentence.addresses, flags=flags)
    statement.references = tuple(
        r for r in sentence.references if not (sentence.supposed and r.registry == "pypi")
    )
    statement.needs = needs_of(sentence, flags)
    if statement.references:
        statement.citation = _bibliography_entry(sentence)
    if stake:
        statement.risk = "high"
    elif category in ("statistical", "citation", "entity") and sentence.narrates and not sentence.supposed:
        statement.risk = "low" if sentence.sourced else "medium"
    return statement


def _with_high_stakes(flags: list[Flag], stake: str, sentence: Sentence) -> list[Flag]:
    if not (flags or sentence.links or sentence.linked_nearby or sentence.supposed):
        return [Flag("high-stakes-unsourced", f"{stake} has no source")]
    return [replace(flag, advice=False) for flag in flags]


def _bibliography_entry(sentence: Sentence) -> str:
    """The whole of its list item, if that cites one work."""
    item = sentence.paragraph
    if item.kind != "item" or len(item.text) > LONGEST_SENTENCE:
        return ""
    cited = references(item.text, (link.address for link in item.links))
    return item.text if len(cited) == 1 else ""
