"""Following a quote that has moved, and giving it a name where one certainly means the same place."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.code.definitions import Definition, dotted
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.model import Case, Evidence, Statement, Unsure
from sphinx_evidence.evidence.moves import (
    definitions,
    enclosing,
    examined,
    path_like,
    quote_now,
    refuse_old_names,
)
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.locators import Lines, parse_fragment, parse_locator
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource
from sphinx_evidence.sources.relocate import MAYBE_TWIN, corrected_quote


class QuoteRepair:
    def __init__(self, evidence: Evidence, path: Path, case: Case) -> None:
        self._evidence, self._quote, self._path = evidence, evidence.written, path
        self._case, self._now = case, case.now

    def result(self) -> WrittenSource:
        """The source as it should be written. May raise ``Unsure``."""
        verdict = self._case.verdict
        if verdict.lost:
            return self._follow_quote()
        if verdict.status is Status.MOVED:
            return self._follow_locator()
        if verdict.weakness in (Weakness.REPEATED, Weakness.LOOKALIKE):
            with contextlib.suppress(Unsure):
                return self._name_as_it_was(self._case.then()) or self._quote
            return self._quote
        return self._named(self._quote, verdict.lines)

    def _check(self, other: WrittenSource) -> Verdict:
        return self._case.check(other, self._case.statement)

    def _follow_quote(self) -> WrittenSource:
        quote = self._quote
        if self._case.verdict.diff:
            with contextlib.suppress(Unsure):
                return self._follow_shift()
            raise Unsure("its words have been edited")
        then = self._case.then()
        other, found = quote_now(quote, self._path, self._case)
        refuse_old_names(self._case, (self._path, ()), (other, ()))
        fragment = quote.address.partition("#")[2]
        right = replace(
            quote, address=path_like(self._evidence, other, self._now) + (f"#{fragment}" if fragment else "")
        )
        there = examined(self._now, other, right, examined(then, self._path, quote))
        if there.status is Status.MOVED:
            right = corrected_quote(right, there.suggested_locator, there.suggested_fragment)
        if not self._check(right).found:  # as when the words are those of another claim
            raise Unsure("no file has gained its words")
        return self._named(right, found.lines, other)

    def _follow_shift(self) -> WrittenSource:
        """A like line that slid into the cited place looks like an edit, until git shows both unchanged."""
        quote = self._quote
        file, mark, fragment = quote.address.partition("#")
        parts = [*parse_locator(quote.locator), *parse_fragment(fragment)]
        if not parts or not all(isinstance(part, Lines) for part in parts):
            raise Unsure(MAYBE_TWIN)
        then = self._case.then()
        was = examined(then, self._path, quote)
        now = examined(self._now, self._path, replace(quote, address=file, locator=""))
        if now.status is not Status.MATCHED or not (was.lines and now.lines):
            raise Unsure(MAYBE_TWIN)
        shift = now.lines[0] - was.lines[0]
        old, new = ((tree.text(self._path) or "").split("\n") for tree in (then, self._now))
        # All the lines from its old place to its new one moved together.
        first, last = was.lines[0] - 1 - max(shift, 0), was.lines[1] - min(shift, 0)
        if first < 0 or old[first:last] != new[first + shift : last + shift]:
            raise Unsure(MAYBE_TWIN)
        if not was.occurrences == now.occurrences == 1 or not self._is_in_same_place(was, now, then):
            raise Unsure(MAYBE_TWIN)

        def shifted(text: str) -> str:
            return re.sub(r"(?<![C\d])\d+", lambda number: str(int(number[0]) + shift), text)

        right = replace(quote, address=file + mark + shifted(fragment), locator=shifted(quote.locator))
        if self._check(right).status is not Status.MATCHED:
            raise Unsure(MAYBE_TWIN)
        return self._named(right, now.lines)

    def _follow_locator(self) -> WrittenSource:
        quote = self._quote
        check: Verdict | Result = self._case.verdict
        try:
            then = self._case.then()
        except Unsure:  # what stands there now is all that can be known
            if check.maybe_twin:
                raise Unsure(MAYBE_TWIN) from None
        else:
            if named := self._name_as_it_was(then):
                return named
            was = examined(then, self._path, quote)
            result = examined(self._now, self._path, quote, was)
            if result.maybe_twin or not self._is_in_same_place(was, result, then):
                raise Unsure(MAYBE_TWIN)
            check = result
        right = corrected_quote(quote, check.suggested_locator, check.suggested_fragment)
        return self._named(right, check.lines)

    def _is_in_same_place(self, was: Result, now: Result, then: ProjectFiles) -> bool:
        """Words that left one function or section while another gained them did not just shift."""
        if set(was.context) & set(now.context) - {""}:
            return True
        old, new = enclosing(then, self._path, was.lines), enclosing(self._now, self._path, now.lines)
        if old or new:
            return [d.name for d in old[:1]] == [d.name for d in new[:1]]
        return now.only_line_shifted

    def _name_as_it_was(self, then: ProjectFiles) -> WrittenSource | None:
        """Among twins, the cited one is in the declaration that it was in."""
        if not self._case.may_name:
            return None
        was = examined(then, self._path, self._quote)
        return self._first_that_verifies(self._quote, enclosing(then, self._path, was.lines)[:1])

    def _named(
        self, quote: WrittenSource, lines: tuple[int, ...], moved_to: Path | None = None
    ) -> WrittenSource:
        """For a quote whose place is certain: the same source with a name, where that is allowed and sure."""
        if not (self._case.may_name and lines):
            return quote
        if self._case.verdict.weakness == Weakness.COMMENT:
            return self._value_of_comment(quote, lines, moved_to or self._path) or quote
        parts = [*parse_locator(quote.locator), *parse_fragment(quote.address.partition("#")[2])]
        if not parts or not all(isinstance(part, Lines) for part in parts):
            return quote
        return (
            self._first_that_verifies(quote, enclosing(self._now, moved_to or self._path, lines)[:1]) or quote
        )

    def _first_that_verifies(self, quote: WrittenSource, around: list[Definition]) -> WrittenSource | None:
        for definition in around:
            right = replace(
                quote, address=f"{quote.address.partition('#')[0]}#{dotted(definition.name)}", locator=""
            )
            check = self._check(right)
            if check.seen and check.found and not check.weakness:
                return right
        return None

    def _value_of_comment(
        self, quote: WrittenSource, lines: tuple[int, ...], path: Path
    ) -> WrittenSource | None:
        """A comment on or just above a constant, whose value both the comment and the statement give."""
        beside = [
            d
            for d in definitions(self._now, path)
            if d.kind == "value" and lines[0] <= d.first <= lines[1] + 1
        ]
        statement = self._case.statement
        if not beside or statement.marked or len(statement.evidence) > 1:
            return None
        name = dotted(min(beside, key=lambda definition: (definition.first, len(definition.name))).name)
        right = replace(quote, address=f"{quote.address.partition('#')[0]}#{name}", locator="", excerpt="")
        for words in (statement.text, quote.excerpt):
            verdict = self._case.check(right, Statement(words, markup=statement.markup))
            if not verdict.found or verdict.weakness:
                return None
        return right
