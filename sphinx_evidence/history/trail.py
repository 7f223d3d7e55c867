"""The audit trail: what git knows about each claim and map that a build shows."""

from __future__ import annotations

import os
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.cache import digest
from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.history.events import Event, ancestry, events
from sphinx_evidence.history.git import BlobReader, GitError, NoGit, NoRepository, Repository
from sphinx_evidence.history.log import Commit, Edit, read_log
from sphinx_evidence.history.pairing import Pairing
from sphinx_evidence.history.remote import commit_url
from sphinx_evidence.history.scan import MARKDOWN, Scanner
from sphinx_evidence.history.versions import Version, plain
from sphinx_evidence.history.walk import Walk
from sphinx_evidence.maps.read import SUFFIXES

Item = Subject | ProjectMap
UNCOMMITTED = "uncommitted"
"""The id of the commit that stands for the working tree, and of each blob in it."""
_PAGES = (*MARKDOWN, ".rst")


@dataclass(frozen=True)
class Trail:
    events: Mapping[Item, Sequence[Event]] = field(default_factory=dict)
    """Newest first. A claim or map whose text is not in this repository's files has no entry."""
    commit_url: str | None = None
    missing: Literal["", "git", "repository", "access"] = ""
    """What was lacking, when there is no history at all."""
    shallow: bool = False


_trails: dict[int, Trail] = {}


def trail_of(project: Project) -> Trail:
    """Git is read once for each analysis of a project, however many directives ask."""
    key = id(project)
    if key not in _trails:
        _trails[key] = _trail(project)
        weakref.finalize(project, _trails.pop, key)
    return _trails[key]


def trail_for(project: Project, items: Collection[Item]) -> Trail:
    """Follows only what is in the files of ``items``."""
    return _trail(project, items)


def has_history(project: Project) -> bool:
    try:
        Repository.around(_source_folder(project))
    except GitError:
        return False
    return True


def _source_folder(project: Project) -> Path:
    page = next(iter(project.pages.values()))
    return Path(page.file).parents[page.name.count("/")].resolve()


def _trail(project: Project, wanted: Collection[Item] = ()) -> Trail:
    source = _source_folder(project)
    try:
        repository = Repository.around(source)
        with repository.blobs() as blobs:
            return _Reading(project, source, repository, blobs, wanted).trail()
    except NoGit:
        return Trail(missing="git")
    except NoRepository:
        return Trail(missing="repository")
    except GitError:  # its words name this machine's folders, which have no place in a page
        return Trail(missing="access")


class _Reading:
    def __init__(
        self,
        project: Project,
        source: Path,
        repository: Repository,
        blobs: BlobReader,
        wanted: Collection[Item],
    ) -> None:
        self._project, self._repository, self._blobs = project, repository, blobs
        self._source = "".join(f"{part}/" for part in source.relative_to(repository.top).parts)
        self._items = {
            file: items
            for file, items in self._by_file().items()
            if not wanted or any(item in wanted for item in items)
        }
        maps = {file for file, items in self._items.items() if any(map(_is_map_file, items))}
        holds = {(name, plain(expression)) for name, expression in project.holding}
        self._scanner = Scanner(holds, maps)
        self._cache_name = "some-scans" if wanted else "scans"
        self._cache_key = digest(repr((sorted(holds), sorted(maps))).encode())
        kept = project.cache.load(self._cache_name, self._cache_key) if project.cache else None
        self._kept: dict[tuple[str, str], list[Version]] = kept or {}
        self._scans: dict[tuple[str, str], list[Version]] = {}
        """By file and content, so an edit or a new commit costs only the scan of what is new."""
        self._versions: dict[tuple[str, str], list[Version] | None] = {}

    def trail(self) -> Trail:
        repository = self._repository
        walk = Walk[Item](self._read, self._is_page)
        for file, items in self._items.items():
            versions = self._read(file, UNCOMMITTED) or []
            for item, position in _recognise(items, versions):
                walk.follow(item, versions[position], position)

        head = repository.commit("HEAD")
        suffixes = {
            *_PAGES,
            *SUFFIXES,
            *(Path(file).suffix.lower() or Path(file).name for file in self._items),
        }
        commits = [self._working_tree(head, tuple(suffixes))]
        commits += read_log(repository, head, suffixes) if head else []
        walk.run(commits)
        if self._project.cache and self._scans.keys() != self._kept.keys():
            self._project.cache.save(self._cache_name, self._scans, self._cache_key)

        descends = ancestry(commits, {step.commit for steps in walk.steps.values() for step in steps})
        found = {
            item: events(steps, descends, lambda name: self._project.own_name(name) or name)
            for item, steps in walk.steps.items()
        }
        for first, *others in self._items.values():
            if _is_map_file(first) and first in found:  # one file may be shown under several names
                found |= dict.fromkeys(others, found[first])
        url = self._project.config.commit_url
        url = url or commit_url(repository.text("remote", "get-url", "origin", may_fail=True))
        return Trail(found, url, shallow=any(commit.boundary for commit in commits))

    def _by_file(self) -> dict[str, list[Item]]:
        top, index = self._repository.top, self._project.index
        written: list[tuple[Item, str]] = [(s, s.claim.place.file) for s in index.claims if s.claim]
        written += ((shown, shown.entry.file or shown.entry.place.file) for shown in index.maps.values())

        @cache
        def tracked_as(file: str) -> str | None:
            path = Path(os.path.realpath(file))
            ours = git_root(path.parent) == top and path.is_relative_to(self._project.config.root)
            return path.relative_to(top).as_posix() if ours else None

        items = defaultdict[str, list[Item]](list)
        for item, file in written:
            if name := tracked_as(file):
                items[name].append(item)
        return items

    def _is_page(self, file: str) -> bool:
        return file.startswith(self._source) and file.lower().endswith(_PAGES)

    def _working_tree(self, head: str, suffixes: tuple[str, ...]) -> Commit:
        """Files are compared by what they say, so neither line endings nor the index matter."""
        top = self._repository.top
        edits = dict.fromkeys(self._items, Edit("", UNCOMMITTED))
        for file, entry in (self._repository.files(head) if head else {}).items():
            if not entry.mode.startswith("100") or not (file in edits or file.lower().endswith(suffixes)):
                continue
            if not os.path.isfile(top / file):  # noqa: PTH113 (it never raises)
                edits[file] = Edit(entry.id, "")
            elif file in edits or self._is_page(file):
                edits[file] = Edit(entry.id, UNCOMMITTED)
        return Commit(UNCOMMITTED, edits={head: edits})

    def _read(self, file: str, blob: str) -> list[Version] | None:
        if not blob:
            return []
        if (file, blob) not in self._versions:
            data = self._on_disk(file) if blob == UNCOMMITTED else self._blobs(blob)
            self._versions[file, blob] = None if data is None else self._scan(file, data)
        return self._versions[file, blob]

    def _scan(self, file: str, data: bytes) -> list[Version]:
        key = (file, digest(data))
        if key not in self._scans:
            self._scans[key] = self._kept[key] if key in self._kept else self._scanner.scan(file, data)
        return self._scans[key]

    def _on_disk(self, file: str) -> bytes | None:
        try:
            return (self._repository.top / file).read_bytes()
        except OSError:
            return None


def _is_map_file(item: Item) -> bool:
    return isinstance(item, ProjectMap) and item.entry.file is not None


def _recognise(items: Sequence[Item], versions: Sequence[Version]) -> Iterator[tuple[Item, int]]:
    """Where in a file's scan each thing is that Sphinx found in that file."""
    pairing = Pairing(
        [(v.kind, v.name, v.line, v.wording) for v in versions], [_marks(item) for item in items]
    )
    pairing.by(lambda marks: marks[1] and marks[:3])
    pairing.by(lambda marks: marks[1] and marks[:2])
    pairing.by(lambda marks: marks[3] and (marks[0], marks[3]))
    pairing.by(lambda marks: (marks[0], marks[2]))
    return ((items[new], old) for new, old in sorted(pairing.pairs.items()))


def _marks(item: Item) -> tuple[str, str, int, str]:
    if isinstance(item, Subject):
        assert item.claim
        return "claim", item.name, item.claim.place.line, plain(item.claim.statement)
    valid, entry = item.validation.map, item.entry
    return "map", entry.name, 1 if entry.file else entry.place.line, plain(valid and valid.question)
