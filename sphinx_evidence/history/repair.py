"""The engine of ``--fix``: the corrections to local sources that cannot hide a change.

None touches a statement, or takes a new value or excerpt from the code. A pin is renewed only for code
that git shows to be the same but for the spelling of its types.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.claims.evidence import live_sources
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import is_test_address, parse_address, split_test_address
from sphinx_evidence.code.definitions import Definition, Unknown, dotted
from sphinx_evidence.code.languages.javascript import Script
from sphinx_evidence.code.tests import find_test
from sphinx_evidence.history.moves import (
    Unsure,
    cited_test_now,
    declaration_now,
    definitions,
    enclosing,
    places_it_may_go,
    quote_now,
)
from sphinx_evidence.history.past import History, Tree, history_of
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.locators import Lines, parse_fragment, parse_locator
from sphinx_evidence.sources.model import Check, CodeFact, Quote, Status, Weakness
from sphinx_evidence.sources.readings import corrected_quote
from sphinx_evidence.sources.relocate import MAYBE_TWIN, Relocation, relocate

_IN_DOUBT = (Weakness.REPEATED, Weakness.LOOKALIKE)


def plan_repairs(project: Project, *, naming: bool) -> Relocation:
    """Nothing is written. With ``naming``, line locators and weak quotes also become named addresses."""
    repairs = Relocation()
    with history_of(project.config) as history:
        planner = _Planner(project, history, naming)
        for subject, source in live_sources(project):
            if source.quote in repairs.fixed or source.quote.form == "absence" or not source.check.local:
                continue
            try:
                if (right := planner.correction(subject, source)) != source.quote:
                    repairs.fixed[source.quote] = right
            except (Unsure, Unknown) as reason:
                repairs.refused[source.quote] = str(reason)
    return repairs


def fix_project(project: Project, *, write: bool) -> Relocation:
    """The workflow behind ``check --fix``."""
    plan = plan_repairs(project, naming=True)
    done = relocate(plan.fixed, write=write)
    # A source that still holds needs no word of why it could not be given a name.
    check = project.index.checker.check
    refused = {quote: why for quote, why in done.refused.items() if check(quote).status is not Status.MATCHED}
    return Relocation(done.fixed, refused | plan.refused)


class _Planner:
    def __init__(self, project: Project, history: History | None, naming: bool) -> None:
        self._checker, self._root = project.index.checker, project.config.root
        self._history, self._naming = history, naming
        self._now = Tree(project.config)

    def correction(self, subject: Subject, source: CheckedQuote) -> Quote:
        quote, check = source.quote, source.check
        path = file_of(quote, self._root)
        if path is None:
            return quote
        if quote.form == "test":
            is_missing = check.code and check.code.rule == "name-missing"
            return self._follow_test(subject, source, path) if is_missing else quote
        if check.code and check.code.rule == "code-changed":
            return self._follow_spelling(subject, source, path)
        if check.code:
            return self._follow_name(subject, source, path) if check.code.rule == "name-missing" else quote
        if not quote.excerpt:
            return quote
        if check.lost:
            return self._follow_quote(subject, source, path)
        if check.status is Status.MOVED:
            return self._follow_locator(subject, source, path)
        if check.weakness in _IN_DOUBT:
            with contextlib.suppress(Unsure):
                return self._name_as_it_was(subject, source, path, self._then(subject, source)) or quote
            return quote
        return self._named(subject, source, quote, path, check.lines)

    def _then(self, subject: Subject, source: CheckedQuote) -> Tree:
        if self._history is None:
            raise Unsure("with no git history, nothing shows where it went")
        tree = self._history.last_held(subject, source, self._checker.consulted(source.quote))
        if tree is None:
            is_cut = self._history.is_partial or self._history.repository.shallow_commits()
            which = "that this shallow or partial clone has" if is_cut else "that was tried"
            raise Unsure(f"it holds at no commit {which}")
        return tree

    def _destinations(self, path: Path, then: Tree) -> list[Path]:
        assert self._history
        return places_it_may_go(path, self._history.touched_since(then), self._root)

    def _follow_name(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        quote, named, then = source.quote, parse_address(source.quote.address), self._then(subject, source)
        assert named
        old = then.code.find(path, named.name)
        new = declaration_now(old, then, self._now, self._destinations(old.file, then))
        _refuse_old_names(subject, (*named.name, path.name), (*new.name, new.file.name))
        return replace(quote, address=readdressed(quote, path, new, self._root))

    def _follow_test(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        quote, then = source.quote, self._then(subject, source)
        assert self._history
        file, written = split_test_address(quote.address)
        old = find_test(then.code, path, written)
        other, name = cited_test_now(old.definition, then, self._now, self._history.touched_since(then))
        _refuse_old_names(subject, (*old.definition.name, path.name), (*name, other.name))
        mark = "#" if quote.address.strip().startswith(f"{file}#") else "::"
        if name != old.definition.name:
            is_title = isinstance(then.code.module(path), Script)
            written = (" > " if is_title else "::" if mark == "::" else ".").join(name) + old.case
        address = f"{_spelt(other, path, quote, self._root)}{mark}{written}"
        # A test that became a helper is no longer run, though nothing in it changed.
        if is_test_address(quote.address) and not is_test_address(address):
            raise Unsure(f"`{address}` is not named as a test")
        if subject.claim and subject.claim.marked and re.search("[<>`]", written):
            raise Unsure(f"`{address}` cannot be written in running text")
        find_test(self._now.code, other, written)
        return replace(quote, address=address)

    def _follow_spelling(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        """Renew a pin if its types were only spelt another way. Any other change is for a person."""
        quote, named = source.quote, parse_address(source.quote.address)
        if named and named.pin and path.suffix in (".py", ".pyi"):
            with contextlib.suppress(Unsure, Unknown):
                trees = self._then(subject, source), self._now
                if len({tree.plain_code.find(path, named.name).pin for tree in trees}) == 1:
                    pin = self._now.code.find(path, named.name).pin
                    return replace(quote, address=f"{quote.address.rpartition('@')[0]}@{pin}")
        return quote

    def _follow_quote(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        quote = source.quote
        if source.check.diff:
            with contextlib.suppress(Unsure):
                return self._follow_shift(subject, source, path)
            raise Unsure("its words have been edited")
        then = self._then(subject, source)
        other, found = quote_now(quote, path, then, self._now, self._destinations(path, then))
        _refuse_old_names(subject, [path.name], [other.name])
        fragment = quote.address.partition("#")[2]
        right = replace(
            quote, address=_spelt(other, path, quote, self._root) + (f"#{fragment}" if fragment else "")
        )
        there = self._now.examine(other, right, then.examine(path, quote))
        if there.status is Status.MOVED:
            right = corrected_quote(right, there.suggested_locator, there.suggested_fragment)
        if not self._checker.check(right).found:  # as when the words are those of another claim
            raise Unsure("no file has gained its words")
        return self._named(subject, source, right, other, found.lines)

    def _follow_shift(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        """A like line that slid into the cited place looks like an edit, until git shows both unchanged."""
        quote = source.quote
        file, mark, fragment = quote.address.partition("#")
        parts = [*parse_locator(quote.locator), *parse_fragment(fragment)]
        if not parts or not all(isinstance(part, Lines) for part in parts):
            raise Unsure(MAYBE_TWIN)
        then = self._then(subject, source)
        was = then.examine(path, quote)
        now = self._now.examine(path, replace(quote, address=file, locator=""))
        if now.status is not Status.MATCHED or not (was.lines and now.lines):
            raise Unsure(MAYBE_TWIN)
        shift = now.lines[0] - was.lines[0]
        old, new = ((tree.text(path) or "").split("\n") for tree in (then, self._now))
        # All the lines from its old place to its new one moved together.
        first, last = was.lines[0] - 1 - max(shift, 0), was.lines[1] - min(shift, 0)
        if first < 0 or first + shift < 0 or old[first:last] != new[first + shift : last + shift]:
            raise Unsure(MAYBE_TWIN)
        if not was.occurrences == now.occurrences == 1 or not self._is_in_same_place(was, now, path, then):
            raise Unsure(MAYBE_TWIN)

        def shifted(text: str) -> str:
            return re.sub(r"(?<![C\d])\d+", lambda number: str(int(number[0]) + shift), text)

        right = replace(quote, address=file + mark + shifted(fragment), locator=shifted(quote.locator))
        if self._checker.check(right).status is not Status.MATCHED:
            raise Unsure(MAYBE_TWIN)
        return self._named(subject, source, right, path, now.lines)

    def _follow_locator(self, subject: Subject, source: CheckedQuote, path: Path) -> Quote:
        quote, check = source.quote, source.check
        try:
            then = self._then(subject, source)
        except Unsure:  # what stands there now is all that can be known
            if check.maybe_twin:
                raise Unsure(MAYBE_TWIN) from None
        else:
            if named := self._name_as_it_was(subject, source, path, then):
                return named
            was = then.examine(path, quote)
            result = self._now.examine(path, quote, was)
            if result.maybe_twin or not self._is_in_same_place(was, result, path, then):
                raise Unsure(MAYBE_TWIN)
            check = result.as_check()
        right = corrected_quote(quote, check.suggested_locator, check.suggested_fragment)
        return self._named(subject, source, right, path, check.lines)

    def _is_in_same_place(self, was: Result, now: Result, path: Path, then: Tree) -> bool:
        """Words that left one function or section while another gained them did not just shift."""
        if set(was.context) & set(now.context) - {""}:
            return True
        old, new = enclosing(then, path, was.lines), enclosing(self._now, path, now.lines)
        if old or new:
            return [d.name for d in old[:1]] == [d.name for d in new[:1]]
        return now.only_line_shifted

    def _name_as_it_was(self, subject: Subject, source: CheckedQuote, path: Path, then: Tree) -> Quote | None:
        """Among twins, the cited one is in the declaration that it was in."""
        if not (self._naming and subject.claim):
            return None
        was = then.examine(path, source.quote)
        return self._first_that_verifies(source.quote, enclosing(then, path, was.lines)[:1])

    def _named(
        self, subject: Subject, source: CheckedQuote, quote: Quote, path: Path, lines: tuple[int, ...]
    ) -> Quote:
        """For a quote whose place is certain. A map must keep its locator, so only claims get names."""
        if not (self._naming and subject.claim and lines):
            return quote
        if source.check.weakness == Weakness.COMMENT:
            return self._value_of_comment(subject, source, quote, path, lines) or quote
        parts = [*parse_locator(quote.locator), *parse_fragment(quote.address.partition("#")[2])]
        if not parts or not all(isinstance(part, Lines) for part in parts):
            return quote
        return self._first_that_verifies(quote, enclosing(self._now, path, lines)[:1]) or quote

    def _first_that_verifies(self, quote: Quote, around: list[Definition]) -> Quote | None:
        for definition in around:
            right = replace(
                quote, address=f"{quote.address.partition('#')[0]}#{dotted(definition.name)}", locator=""
            )
            check = self._checker.check(right)
            if check.code and check.found and not check.weakness:
                return right
        return None

    def _value_of_comment(
        self, subject: Subject, source: CheckedQuote, quote: Quote, path: Path, lines: tuple[int, ...]
    ) -> Quote | None:
        """A comment on or just above a constant, whose value both the comment and the statement give."""
        beside = [
            d
            for d in definitions(self._now, path)
            if d.kind == "value" and lines[0] <= d.first <= lines[1] + 1
        ]
        if not beside or not subject.claim or subject.claim.marked or len(subject.claim.sources) > 1:
            return None
        name = dotted(min(beside, key=lambda definition: (definition.first, len(definition.name))).name)
        right = replace(quote, address=f"{quote.address.partition('#')[0]}#{name}", locator="", excerpt="")
        trial = replace(source, quote=right, check=Check(Status.UNCHECKED, code=CodeFact("value", name)))
        for words in (subject.claim.statement, quote.excerpt):
            claim = replace(subject.claim, statement=words)
            check = self._now.check(replace(subject, claim=claim, quotes=[trial]), trial)
            if not check.found or check.weakness:
                return None
        return right


def _refuse_old_names(subject: Subject, old: Iterable[str], new: Collection[str]) -> None:
    """A new address would hide that the sentence now names something that is gone."""
    if name := name_still_given(subject, old, new):
        raise Unsure(f"the statement gives the old name, `{name}`; correct it with `review`")


def name_still_given(subject: Subject, old: Iterable[str], new: Collection[str]) -> str | None:
    """The first of the old names that is not among the new ones, and that the statement has."""
    gone = (name for name in old if name not in new)
    return next(
        (name for name in gone if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", subject.wording)), None
    )


def readdressed(quote: Quote, path: Path, new: Definition, root: Path) -> str:
    """The address of another declaration, with the value or the pin that the quote's own address ends in."""
    named = parse_address(quote.address)
    assert named
    return f"{_spelt(new.file, path, quote, root)}#{dotted(new.name)}{named.ending}"


def _spelt(file: Path, old: Path, quote: Quote, root: Path) -> str:
    """A path in the manner in which the old one was written."""
    written = re.split("#|::", quote.address)[0]
    if file == old:
        return written
    if written.startswith("/"):
        return f"/{file.relative_to(root).as_posix()}"
    relative = Path(os.path.relpath(file, os.path.realpath(Path(quote.place.file).parent))).as_posix()
    return relative if relative.startswith("../") or not written.startswith(".") else f"./{relative}"
