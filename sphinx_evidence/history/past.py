"""A source as it was at the last commit at which it held."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.claims.values import bind
from sphinx_evidence.code.address import parse_address, split_test_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.python.annotations import with_plain_annotations
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.git import BlobReader, GitError, Repository
from sphinx_evidence.sources.code_checks import check_code
from sphinx_evidence.sources.examine import Result, examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.local import file_of, read_file
from sphinx_evidence.sources.model import Check, Quote, Status, Unreadable, Weakness
from sphinx_evidence.sources.tests.checks import Results

_MOST_COMMITS = 100
"""Of those that touch a source's file."""


class Tree:
    """The project's files at one commit or, with none, as they are now."""

    def __init__(self, config: Config, history: History | None = None, commit: str = "") -> None:
        self.commit, self._config, self._history = commit, config, history
        self.code = Codebase(config.root, self.text)

    def content(self, path: Path) -> Content | None:
        if self._history is None:
            try:
                return read_file(path, self._config.max_source_bytes)
            except Unreadable:
                return None
        data = self._history.blob(self.commit, path)
        return None if data is None else Content(data, path.name, is_file=True)

    def text(self, path: Path) -> str | None:
        content = self.content(path)
        try:
            return decode_text(content)[0] if content else None
        except Unreadable as error:
            raise Unknown(str(error)) from None

    @cached_property
    def plain_code(self) -> Codebase:
        """With one spelling for each of Python's type annotations. Its line numbers are not the files'."""

        def read(path: Path) -> str | None:
            text = self.text(path)
            return with_plain_annotations(text) if text and path.suffix in (".py", ".pyi") else text

        return Codebase(self._config.root, read)

    def examine(self, path: Path, quote: Quote, earlier: Result | None = None) -> Result:
        try:
            if content := self.content(path):
                return examine(extract(content, self._config.max_source_bytes), quote, earlier)
        except (Unreadable, Unknown) as error:
            return Result(Status.UNREACHABLE, str(error))
        return Result(Status.CHANGED, "the file does not exist")

    def check(self, subject: Subject, source: CheckedQuote) -> Check:
        """As a build would have judged today's claim."""
        quote = source.quote
        path, named = file_of(quote, self._config.root), parse_address(quote.address)
        assert path
        if quote.form == "test":  # reports are not in git, so only the source counts
            without_reports = replace(self._config, test_results=())
            return Results(without_reports, self.code, self.text).check(
                path, split_test_address(quote.address)[1]
            )
        if not (named and source.check.code):
            return self.examine(path, quote).as_check()
        then = replace(source, check=check_code(self.code, path, named, quote, lambda file: ()))
        if subject.claim is None:
            return then.check
        trial = replace(subject, wording=subject.claim.statement)
        trial.quotes = [then if each is source else each for each in subject.quotes]
        bind(trial, subject.claim)
        return trial.quotes[next(at for at, each in enumerate(subject.quotes) if each is source)].check


@dataclass
class History:
    config: Config
    repository: Repository
    _blobs: BlobReader

    def __post_init__(self) -> None:
        self._trees: dict[str, Tree] = {}
        self._touched: dict[str, list[Path]] = {}
        self._listing = cache(self.repository.files)
        self._earlier = cache(self._before_changes)
        self.is_partial = False
        """A file of an earlier commit was asked for, and this clone does not have it."""

    def blob(self, commit: str, path: Path) -> bytes | None:
        """None if the commit has no such file. Raises ``Unknown`` if this clone lacks its content."""
        name = os.path.relpath(path, self.repository.top).replace(os.sep, "/")
        entry = self._listing(commit, posixpath.dirname(name)).get(name)
        if entry is None or not entry.mode.startswith("100"):
            return None
        data = self._blobs(entry.id)
        if data is None:
            self.is_partial = True
            raise Unknown(f"this partial clone lacks `{name}` as it was at {commit[:8]}")
        return data

    def last_held(self, subject: Subject, source: CheckedQuote, files: set[Path]) -> Tree | None:
        """A quote held only where its place was in no doubt."""
        for commit in self._commits(files):
            if commit not in self._trees:
                self._trees[commit] = Tree(self.config, self, commit)
            tree = self._trees[commit]
            check = tree.check(subject, source)
            if check.status is Status.MATCHED and check.weakness not in (
                Weakness.REPEATED,
                Weakness.LOOKALIKE,
            ):
                return tree
        return None

    def _commits(self, files: set[Path]) -> Iterator[str]:
        """HEAD, then the parents of each commit that changed one of the files."""
        if not self._head:
            return
        yield self._head
        yield from self._earlier(frozenset(files))

    def _before_changes(self, files: frozenset[Path]) -> list[str]:
        paths = [f":(literal){os.path.relpath(file, self.repository.top)}" for file in sorted(files)]
        rows = self.repository.text("rev-list", f"-n{_MOST_COMMITS}", "HEAD", "--", *paths, may_fail=True)
        changes = [f"{commit}^@" for commit in rows.split()]
        parents = self.repository.text("rev-parse", *changes, may_fail=True) if changes else ""
        return list(dict.fromkeys(parents.split()))

    @cached_property
    def _head(self) -> str:
        return self.repository.commit("HEAD")

    def touched_since(self, tree: Tree) -> list[Path]:
        """The files that are new or edited since, committed or not."""
        if tree.commit not in self._touched:
            run = self.repository.run
            names = run("diff-index", "-z", "--name-only", "--no-renames", "--diff-filter=AMT", tree.commit)
            names += run("ls-files", "-z", "--others", "--exclude-standard")
            paths = (self.repository.top / os.fsdecode(name) for name in names.split(b"\0") if name)
            inside = (
                path for path in paths if path.is_relative_to(self.config.root) and not path.is_symlink()
            )
            self._touched[tree.commit] = sorted(set(inside))
        return self._touched[tree.commit]


@contextmanager
def history_of(config: Config) -> Iterator[History | None]:
    """None with no git, or outside a repository."""
    try:
        repository = Repository.around(config.root)
    except GitError:
        yield None
        return
    with repository.blobs() as blobs:
        yield History(config, repository, blobs)
