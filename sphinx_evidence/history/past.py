"""Finding the last commit at which a source held, and setting up its repair or review."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.commit_snapshot import CommitSnapshot
from sphinx_evidence.core.git import BlobReader, GitError, Repository
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Case, Evidence, Statement, Unsure
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import Status, Weakness

_MOST_COMMITS = 100
"""Of those that touch a source's file."""


class History:
    def __init__(self, checker: Checker, repository: Repository | None, blobs: BlobReader) -> None:
        """``repository`` is None with no git, or outside a repository."""
        self._checker, self._repository, self._blobs = checker, repository, blobs
        self._config, self._today = checker.files.config, checker.files.today
        # Like a commit, and unlike a build's files, this does not know where claims are written.
        self._now = ProjectFiles(self._config, checker.tree, self._today)
        self._at, self._touched_since = cache(self._files_at), cache(self._list_touched)
        self._earlier = cache(self._before_changes)

    def case(
        self, subject: Subject, source: CheckedSource, verdict: Verdict, *, may_name: bool = False
    ) -> Case:
        statement = source.statement

        @cache
        def commit() -> str:
            if verdict.found and verdict.weakness in Weakness.unrecorded():
                return self._written_in(source)
            return self.last_held(source.evidence, statement)

        return Case(
            statement,
            verdict,
            self._now,
            then=lambda: self._at(commit()),
            touched=lambda: self._touched_since(commit()),
            check=lambda written, words: self._checker.check(parse_source(written), words),
            may_name=may_name,
            is_shallow=self._is_shallow,
        )

    def last_held(self, evidence: Evidence, statement: Statement) -> str:
        """The id of the commit. A quote held only where its place was in no doubt. Raises ``Unsure``."""
        if self._repository is None:
            raise Unsure("with no git history, nothing shows where it went")
        if evidence.file(self._now) is None:
            raise Unsure("it names no file of the project")
        is_cut = False
        for commit in self._commits(self._checker.files_read(evidence, statement)):
            files = self._at(commit)
            verdict = evidence.check(statement, files)
            if verdict.status is Status.MATCHED and verdict.weakness not in (
                Weakness.REPEATED,
                Weakness.LOOKALIKE,
            ):
                return commit
            is_cut |= isinstance(files.snapshot, CommitSnapshot) and files.snapshot.is_partial
        which = "that this shallow or partial clone has" if is_cut or self._is_shallow else "that was tried"
        raise Unsure(f"it holds at no commit {which}")

    def _written_in(self, source: CheckedSource) -> str:
        """The first commit whose pages have the source's pin, or else its name. Raises ``Unsure``."""
        ending = re.split("#|::", source.evidence.address, maxsplit=1)[-1]
        # The claim may have been on another page, and its address may have been repaired since.
        pages = {f":(top)*{suffix}" for suffix in (".md", ".rst", Path(source.written.place.file).suffix)}
        search = "log", "--format=%H", f"-S#{ending}" if "#" in source.evidence.address else f"-S{ending}"
        found = (
            self._repository.text(*search, "--", *sorted(pages), may_fail=True) if self._repository else ""
        )
        if not found:
            raise Unsure("it is not committed")
        return found.split()[-1]

    def _files_at(self, commit: str) -> ProjectFiles:
        assert self._repository
        config = self._config
        snapshot = CommitSnapshot(config.root, config.max_source_bytes, self._repository, self._blobs, commit)
        return ProjectFiles(config, snapshot, self._today)

    def _commits(self, files: set[Path]) -> Iterator[str]:
        """HEAD, then the parents of each commit that changed one of the files."""
        if self._head:
            yield self._head
            yield from self._earlier(frozenset(file for file in files if file.is_relative_to(self._now.root)))

    def _before_changes(self, files: frozenset[Path]) -> list[str]:
        assert self._repository
        paths = [f":(literal){os.path.relpath(file, self._repository.top)}" for file in sorted(files)]
        rows = self._repository.text("rev-list", f"-n{_MOST_COMMITS}", "HEAD", "--", *paths, may_fail=True)
        changes = [f"{commit}^@" for commit in rows.split()]
        parents = self._repository.text("rev-parse", *changes, may_fail=True) if changes else ""
        return list(dict.fromkeys(parents.split()))

    @cached_property
    def _head(self) -> str:
        return self._repository.commit("HEAD") if self._repository else ""

    @cached_property
    def _is_shallow(self) -> bool:
        return bool(self._repository and self._repository.shallow_commits())

    def _list_touched(self, commit: str) -> list[Path]:
        """The files that are new or edited since, committed or not."""
        assert self._repository
        run = self._repository.run
        names = run("diff-index", "-z", "--name-only", "--no-renames", "--diff-filter=AMT", commit)
        names += run("ls-files", "-z", "--others", "--exclude-standard")
        paths = {self._repository.top / os.fsdecode(name) for name in names.split(b"\0") if name}
        return sorted(path for path in paths if path.is_relative_to(self._now.root) and not path.is_symlink())


@contextmanager
def history_of(project: Project) -> Iterator[History]:
    try:
        repository = Repository.around(project.config.root)
    except GitError:
        yield History(project.index.checker, None, lambda blob: None)
        return
    with repository.blobs() as blobs:
        yield History(project.index.checker, repository, blobs)
