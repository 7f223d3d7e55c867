"""The check that every build and command makes. It reads the project's files, and the lock for the web."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.snapshot import Dependency, States, WorkTree, files_among, ignored_among
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.evidence.verdict import Verdict

_NO_STATEMENT = Statement()


class Basis(NamedTuple):
    """All that a verdict was worked out from. Many verdicts share one."""

    states: States
    own_lines: dict[str, set[tuple[int, int]]]
    """Of the files that were read, for those that hold claims themselves."""


KeptVerdicts = dict[Hashable, tuple[Verdict, Basis]]
"""Of one citing file, by what was checked."""


class Checker:
    def __init__(
        self,
        config: Config,
        today: date,
        tree: WorkTree | None = None,
        earlier: Callable[[str], KeptVerdicts] = lambda citing_file: {},
        cache: Cache | None = None,
    ) -> None:
        """``earlier`` returns the ``verdicts`` of a checker that had the same settings and date."""
        self.tree = tree or WorkTree(config.root, config.max_source_bytes)
        self.files = ProjectFiles(config, self.tree, today, cache)
        self.verdicts: dict[str, KeptVerdicts] = defaultdict(dict)
        self._earlier = earlier
        # Equal values are made one object, which is far quicker to store.
        self._distinct: dict[Verdict, Verdict] = {}
        self._bases: dict[frozenset[Dependency], Basis] = {}

    def leave_out(self, written: Iterable[tuple[str, int, int]]) -> None:
        """Before any ``check``: the file and lines of each claim and excerpt, where no quote counts."""
        for file, first, last in written:
            self.files.own_lines.setdefault(self.tree.real_path(file), set()).add((first, last))

    def check(self, evidence: Evidence, statement: Statement = _NO_STATEMENT) -> Verdict:
        return self._kept(evidence, statement)[0]

    def check_in_full(self, evidence: Evidence, statement: Statement) -> Verdict:
        """For ``review``, which shows its user the code: a verdict that withholds only what git ignores."""
        return self._check(evidence, statement, Exposure.CODE)[0]

    def is_private(self, evidence: Evidence, statement: Statement = _NO_STATEMENT) -> bool:
        """Whether the verdict owes anything to a file that git ignores."""
        return self._check(evidence, statement, Exposure.CODE)[2]

    def files_read(self, evidence: Evidence, statement: Statement) -> set[Path]:
        return set(map(Path, files_among(self._kept(evidence, statement)[1].states)))

    def dependencies_of(self, citing_file: str) -> dict[Dependency, object]:
        """All that the verdicts for one file rest on."""
        bases = {id(basis): basis for _verdict, basis in self.verdicts[citing_file].values()}
        return {key: state for basis in bases.values() for key, state in basis.states.items()}

    def _kept(self, evidence: Evidence, statement: Statement) -> tuple[Verdict, Basis]:
        citing, key = evidence.written.place.file, _key(evidence, statement)
        kept = self.verdicts[citing].get(key)
        if kept is None:
            kept = self._earlier(citing).get(key)
            if kept is None or not self._stands(kept[1]):
                verdict, dependencies, _is_private = self._check(evidence, statement, self.files.exposure)
                kept = self._distinct.setdefault(verdict, verdict), self._basis(frozenset(dependencies))
            self.verdicts[citing][key] = kept
        return kept

    def _stands(self, basis: Basis) -> bool:
        return self.tree.is_unchanged(basis.states) and self._own_lines(basis.states) == basis.own_lines

    def _basis(self, dependencies: frozenset[Dependency]) -> Basis:
        if dependencies not in self._bases:
            states = self.tree.states_of(dependencies)
            self._bases[dependencies] = Basis(states, self._own_lines(states))
        return self._bases[dependencies]

    def _own_lines(self, states: States) -> dict[str, set[tuple[int, int]]]:
        own = self.files.own_lines
        return {file: own[file] for file in files_among(states) if file in own}

    def _check(
        self, evidence: Evidence, statement: Statement, exposure: Exposure
    ) -> tuple[Verdict, set[Dependency], bool]:
        """The verdict, what it rests on, and whether it owes anything to a file that git ignores."""
        with self.files.recording() as dependencies:
            with self.files.recording() as read:
                verdict = verdict_of(evidence, statement, self.files.exposing(exposure))
            is_private = False
            if any(ignored_among(read, self.tree)):
                # A verdict that is the same without the ignored files gives nothing of them away.
                with self.files.without_ignored.recording():
                    public = verdict_of(evidence, statement, self.files.without_ignored.exposing(exposure))
                is_private = public != verdict
            if is_private:
                verdict = verdict_of(evidence, statement, self.files.exposing(Exposure.TYPED))
        return verdict, dependencies, is_private


def verdict_of(evidence: Evidence, statement: Statement, files: ProjectFiles) -> Verdict:
    """The evidence's own check, with its dates."""
    verdict = evidence.check(statement, files)
    if verdict.local or verdict.seen:
        return replace(
            verdict, local=True, checked=files.today, last_matched=files.today if verdict.found else None
        )
    return aged(verdict, files)


def aged(verdict: Verdict, files: ProjectFiles) -> Verdict:
    """The verdict, marked as stale if its match is too old."""
    age = (files.today - verdict.last_matched).days if verdict.found and verdict.last_matched else 0
    return replace(verdict, is_stale=True) if age > files.config.max_age_days else verdict


def _key(evidence: Evidence, statement: Statement) -> Hashable:
    """All that decides a verdict but the files. Positions are left out, so that editing prose keeps it."""
    own = evidence.written
    key = own.option, own.address, own.locator, own.excerpt, own.archive, own.companion
    if not evidence.reads_statement:
        return key
    others = tuple(_key(other, _NO_STATEMENT) for other in statement.evidence)
    return key, statement.text, statement.marked, statement.markup, statement.prints, others
