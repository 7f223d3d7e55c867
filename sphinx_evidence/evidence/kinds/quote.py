"""A quote: some words are in a file of the project, or were in a page on the web when `verify` read it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.evidence.model import Case, Change, Evidence, Part, Statement, Unsure
from sphinx_evidence.evidence.problems import FileMissing, NotChecked, NotCheckedYet, Problem
from sphinx_evidence.evidence.publishing import published
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.address import is_web
from sphinx_evidence.sources.links import link
from sphinx_evidence.sources.matching import GAVE_UP, is_one_word, quote_parts
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

# The search is imported where it is used, since reading a page does not need it.
if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.sources.examine import Result
    from sphinx_evidence.sources.lock import Record

_GAP = re.compile(r"\s+(?:\[(?:…|\.\.\.)\]|…|\.\.\.)\s+")


@dataclass(frozen=True)
class Quote(Evidence):
    @classmethod
    def parse(cls, written: WrittenSource) -> Self:
        return cls(written)

    def for_marked_words(self, words: str) -> Evidence:
        return Quote(replace(self.written, excerpt=words))

    @property
    def path(self) -> str:
        return "" if is_web(self.address) else self.address.strip()

    def check(self, statement: Statement, files: ProjectFiles) -> Verdict:
        from sphinx_evidence.sources.local import is_path

        quote, has_excerpt = self.written, bool(quote_parts(self.excerpt))
        nothing = Verdict(Status.UNCHECKED, NotChecked("there is no excerpt to look for"), link=link(quote))
        if not quote.address.strip():
            return (
                Verdict(Status.UNCHECKED, NotChecked("there is no source to look in"))
                if has_excerpt
                else nothing
            )
        if is_web(quote.address):
            return (
                recorded_verdict(quote, files.lock.record_for(quote), files.today) if has_excerpt else nothing
            )
        try:
            path = files.locate(quote.address, quote.place.file)
        except Unreadable as error:
            fix = files.how_to_reach(quote.address, quote.place.file)
            return Verdict(Status.UNCHECKED, NotChecked(str(error), fix)) if has_excerpt or fix else nothing
        if not has_excerpt and (files.exists(path) or not is_path(quote.address)):
            return nothing
        return replace(published(self._look_in(path, files), files.exposure), local=True)

    def _look_in(self, path: Path, files: ProjectFiles) -> Verdict:
        from sphinx_evidence.sources.examine import examine
        from sphinx_evidence.sources.formats import LFS_POINTER, Content, extract

        quote = self.written
        is_citing = path == files.real_path(quote.place.file)
        # A map or a ledger holds nothing but its own claims.
        is_own_data = is_citing and path.suffix.lower() in (".json", ".yaml", ".yml")
        try:
            document = extract(Content(b""), 0) if is_own_data else files.document(path)
        except Gone as error:
            return Verdict.failed(
                FileMissing(str(error), files.how_to_reach(quote.address, quote.place.file))
            )
        except Unreadable as error:
            fetch = "Run `git lfs pull` before the build." if str(error) == LFS_POINTER else ""
            return Verdict(Status.UNREACHABLE, NotChecked(str(error), fetch))
        verdict = verdict_for(examine(document, quote))
        if verdict.status is Status.NOT_FOUND:
            reason = "the quote is not in the file" + (
                ", apart from the citation itself" if is_citing else ""
            )
            return replace(verdict, status=Status.CHANGED, problem=Problem(reason))
        if verdict.reason.startswith(GAVE_UP):
            fix = "Quote more words, so that fewer places are like them."
            return replace(verdict, problem=NotChecked(verdict.reason, fix))
        return verdict

    def places(self, verdict: Verdict, files: ProjectFiles) -> list[Part]:
        file = self.file(files)
        return [quoted_part(self, verdict, file)] if file else []

    def repair(self, case: Case) -> WrittenSource:
        from sphinx_evidence.evidence.kinds.quote_repair import QuoteRepair

        file = self.file(case.now)
        return QuoteRepair(self, file, case).result() if file and self.excerpt else self.written

    def change(self, case: Case) -> Change:
        return excerpt_change(self, case)

    def confirmed(self, case: Case) -> WrittenSource:
        return with_new_excerpt(self, case)


def quoted_part(evidence: Evidence, verdict: Verdict, file: Path, name: str = "") -> Part:
    """The quote in its file, or the passage that stands in its place."""
    from sphinx_evidence.sources.nearest import source_text

    first, last = verdict.lines or (0, 0)
    return Part(file, first, last, name, evidence.excerpt if verdict.found else source_text(verdict.diff))


def excerpt_change(evidence: Evidence, case: Case) -> Change:
    from sphinx_evidence.sources.nearest import source_text

    return Change(evidence.excerpt, source_text(case.verdict.diff))


def with_new_excerpt(evidence: Evidence, case: Case) -> WrittenSource:
    """The source with the nearest passage as its excerpt. Raises ``Unsure``."""
    from sphinx_evidence.evidence.old_values import refuse_old_value, text_given
    from sphinx_evidence.sources.nearest import source_text

    if not case.verdict.diff or case.statement.marked:
        raise Unsure(case.verdict.reason)
    # Part by part, so that the words which the author left out stay out.
    parts = []
    for part in _GAP.split(evidence.excerpt):
        verdict = case.check(replace(evidence.written, excerpt=part), case.statement)
        parts.append(source_text(verdict.diff) or part)
    right = replace(evidence.written, excerpt=" … ".join(parts))
    if case.check(right, case.statement).lost:
        raise Unsure("the nearest passage is no exact quote; choose one with `sphinx-evidence cite`")
    refuse_old_value(text_given(case.statement.text, evidence.excerpt, right.excerpt))
    return right


def verdict_for(result: Result) -> Verdict:
    """The verdict that a search gives, with all that it found."""
    return Verdict(
        result.status,
        Problem(result.reason) if result.reason else None,
        locator_checked=result.locator_checked,
        suggested_locator=result.suggested_locator,
        suggested_fragment=result.suggested_fragment,
        only_line_shifted=result.only_line_shifted,
        omitted=result.omitted,
        diff=result.diff,
        weakness=result.weakness,
        maybe_twin=result.maybe_twin,
        lines=result.lines,
    )


def recorded_verdict(quote: WrittenSource, record: Record | None, today: date) -> Verdict:
    """What a record of the lock says about a quote."""
    if record and record.archive and not quote.archive:
        problem = NotChecked("only an archived copy could be read, and this citation names none")
        return Verdict(Status.UNREACHABLE, problem, checked=record.checked, link=link(quote))
    if record is None or not record.serves(quote):
        return Verdict(Status.UNCHECKED, NotCheckedYet("not checked yet, run `verify`"), link=link(quote))
    result, archived = record.result, bool(record.archive)
    verdict = verdict_for(result)
    latest = max(record.checked, record.last_matched or record.checked)
    if verdict.found and (latest - today).days > 1:  # one day allows for the clocks of two machines
        problem = NotChecked(f"the lock dates its check in the future, on {latest}")
        return Verdict(Status.UNCHECKED, problem, link=link(quote))
    if verdict.found and not verdict.weakness and record.extractor.endswith("/1"):
        verdict = replace(verdict, weakness=_weakness_on_record(quote, result))
    return replace(
        verdict,
        problem=Problem(record.failure) if record.failure else verdict.problem,
        checked=record.checked,
        last_matched=record.last_matched,
        archived=archived,
        unreachable_since=record.unreachable_since,
        link=link(quote, archived=archived, page=result.page, moved_to=result.suggested_locator),
    )


def _weakness_on_record(quote: WrittenSource, result: Result) -> str:
    """The first extractor noted no weakness, but its records show two kinds."""
    if is_one_word(quote.excerpt):
        return Weakness.ONE_WORD
    return Weakness.REPEATED if result.occurrences > 1 and not result.locator_checked else ""
