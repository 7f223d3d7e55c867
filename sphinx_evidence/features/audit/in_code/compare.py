"""The comparison of pages and docstrings with the code, for the command, builds and ``--fix`` alike."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.core.suggest import CLOSE, did_you_mean
from sphinx_evidence.features.audit.in_code.agreement import Pair, outcome_of
from sphinx_evidence.features.audit.in_code.flags import Flags
from sphinx_evidence.features.audit.in_code.in_pages import PageUses
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.names import check_name
from sphinx_evidence.features.audit.in_code.pairing import pairs_of
from sphinx_evidence.features.audit.in_code.paths import check_path
from sphinx_evidence.features.audit.in_code.record import Record, Row
from sphinx_evidence.features.audit.in_code.stated import PYTHON, Stated
from sphinx_evidence.features.audit.in_code.uses import FlagUse, NameUse, Outcome, PathUse, Site, Use, WordUse
from sphinx_evidence.features.audit.in_code.words import check_words


@dataclass
class Comparison:
    code: CodeIndex
    record: Record
    outcomes: list[Outcome] = field(default_factory=list)
    defaults: list[tuple[Stated, Pair | str]] = field(default_factory=list)
    """Those of the pages, each with its pair or the reason why it has none."""
    note: str = ""
    """What kept it from doing all its work."""

    @property
    def pairs(self) -> list[Pair]:
        return [pair for _stated, pair in self.defaults if isinstance(pair, Pair)]

    def ask_git(self) -> None:
        """Call wrong what is absent today, and was there when its line was written."""
        from sphinx_evidence.features.audit.in_code.history import once_had

        absent = [each for each in self.outcomes if each.status == "absent" and not each.site.is_foreign]
        # Git shows only that a word was there, which says nothing of one that still is.
        absent = [o for o in absent if o.kind != "name" or o.name.rpartition(".")[2] not in self.code.words]
        try:
            repository = Repository.around(self.code.root)
            gone = dict(once_had(absent, self.code.folders, repository))
            if repository.shallow_commits():
                self.note = "the clone is shallow, so some names that are gone are missed"
        except GitError as error:
            self.note = f"names that are gone were not looked for in history: {error}"
            return
        self.outcomes = [self.gone(each, gone[each]) if each in gone else each for each in self.outcomes]

    def gone(self, outcome: Outcome, how: str) -> Outcome:
        """The outcome for an absent name that is known to have been the project's."""
        fix = outcome.fix
        if outcome.kind == "name" and "." not in outcome.name:
            fix = did_you_mean(outcome.name, sorted(self.code.own_names), CLOSE)
        return outcome._replace(
            status="wrong", message=f"`{outcome.name}` is gone: {how}", fix=fix, is_gone=True
        )

    def next_record(self) -> Record:
        """What resolves now, and what is gone but still in use. Updating it never hides a finding."""
        rows: set[Row] = set()
        for outcome in self.outcomes:
            row = outcome.kind, outcome.name
            if outcome.kind in ("name", "flag", "path") and not outcome.site.is_history:
                is_word = outcome.kind == "name" and "." not in outcome.name
                is_own = outcome.status == "holds" and (not is_word or self.code.defines(outcome.name))
                if is_own or outcome.is_gone or row in self.record.rows:
                    rows.add(row)
        # A name that is given two defaults on one page is recorded only if both are the code's.
        doubtful = {
            self.record.key_of(s) for s, pair in self.defaults if not (isinstance(pair, Pair) and pair.agrees)
        }
        rows.update(row for row in self.record.rows if row[:3] in doubtful)
        for pair in self.pairs:
            key, default = self.record.key_of(pair.stated), pair.default
            if key not in doubtful and not (
                pair.has_rivals or pair.stated.is_history or pair.stated.entry.name == PYTHON
            ):
                rows.add((*key, self.code.shown(default.file), dotted(default.name)))
        return Record(self.code.root, rows)


def compare(pages: Sequence[PageUses], code: CodeIndex, record: Record) -> Comparison:
    comparison, flags = Comparison(code, record), Flags(code)
    comparison.defaults = [each for each in pairs_of(pages, code, record) if not each[0].is_claimed]
    outcomes = [
        outcome_of(Site(s.place, s.text, s.ignored, "", s.is_history), s.entry.name, pair, code.root)
        for s, pair in comparison.defaults
    ]
    declared = {name for page in pages for name in page.declared}
    for page in pages:
        outcomes += _checked(page.uses, page.defined, declared, code, flags)
    for facts in code.facts.values():
        outcomes += _checked(facts.uses, frozenset(), declared, code, flags)
    seen = set()
    wrong = {(o.site.place.file, o.site.place.line, o.kind, o.name) for o in outcomes if o.status == "wrong"}
    for outcome in outcomes:
        site = outcome.site
        key = site.place.file, site.place.line, outcome.kind, outcome.name
        if outcome.is_left and (*key[:3], outcome.name.rpartition(".")[2]) in wrong:
            continue
        if key in seen or (site.excuse and outcome.status == "holds"):
            continue
        seen.add(key)
        if site.excuse:
            outcome = outcome._replace(status="unsettled", message=site.excuse)
        elif outcome.status == "absent" and (outcome.kind, outcome.name) in record.rows:
            outcome = comparison.gone(outcome, "the code had it when it was recorded")
        comparison.outcomes.append(outcome)
    return comparison


def _checked(
    uses: Iterable[Use], defined: Set[str], declared: Set[str], code: CodeIndex, flags: Flags
) -> Iterator[Outcome]:
    """The uses of one page, or of one file's docstrings."""
    words, flag_uses = list[WordUse](), list[FlagUse]()
    for use in uses:
        if isinstance(use, NameUse):
            with contextlib.suppress(RecursionError):  # classes that inherit from each other's members
                for result in check_name(use, code, defined, declared):
                    if isinstance(result, WordUse):
                        words.append(result)
                    else:
                        yield result
        elif isinstance(use, PathUse):
            yield check_path(use, code)
        elif isinstance(use, FlagUse):
            flag_uses.append(use)
        else:
            words.append(use)
    yield from check_words([use for use in words if use.word not in defined], code)
    yield from flags.check(flag_uses)
