"""The audit trail: what git knows about each claim and map that a build shows."""

from __future__ import annotations

import os
import weakref
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.claims.model import ViewEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project, name_for_words
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.git import BlobReader, GitError, NoGit, NoRepository, Repository
from sphinx_evidence.history.checkout import blob_id, checkout_at, history_state
from sphinx_evidence.history.events import Event, ancestry, events
from sphinx_evidence.history.kept_scans import Scans
from sphinx_evidence.history.lock_changes import LockChange, lock_changes
from sphinx_evidence.history.log import Commit, Edit, read_log
from sphinx_evidence.history.pairing import Pairing
from sphinx_evidence.history.scan import LOCK, MARKDOWN, Scanner
from sphinx_evidence.history.versions import Version, plain, wording_of
from sphinx_evidence.history.walk import Walk
from sphinx_evidence.maps.read import SUFFIXES


@dataclass(frozen=True)
class RecordPage:
    """A decision record, whose status is followed."""

    page: str


@dataclass(frozen=True)
class Removed:
    """A claim or a map that stood on a page, and stands nowhere now."""

    page: str
    last: Version


Item = Subject | ProjectMap | RecordPage | Removed
UNCOMMITTED = "uncommitted"
"""The id of the commit that stands for the working tree."""
_PAGES = (*MARKDOWN, ".rst")


@dataclass(frozen=True)
class Trail:
    events: Mapping[Item, Sequence[Event]] = field(default_factory=dict)
    """Newest first. A claim or map whose text is not in this repository's files has no entry."""
    commit_url: str | None = None
    missing: Literal["", "git", "repository", "access"] = ""
    """What was lacking, when there is no history at all."""
    shallow: bool = False
    ages: Mapping[str, int] = field(default_factory=dict)
    """By the id of a commit, a number that is greater for an older one."""
    lock_changes: Sequence[LockChange] = ()

    @property
    def removed(self) -> list[Removed]:
        return [item for item in self.events if isinstance(item, Removed)]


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
        self._is_told = (lambda page: False) if wanted else _pages_followed(project)
        self._page_name = cache(lambda file: project.page_name(repository.top / file, ()))
        conf = project.config.conf_folder(source)
        self._conf = Path(os.path.relpath(conf / "conf.py", repository.top)).as_posix()
        lock = project.config.lock_path
        self._lock = (
            lock.relative_to(repository.top).as_posix() if lock.is_relative_to(repository.top) else ""
        )
        self._source = "".join(f"{part}/" for part in source.relative_to(repository.top).parts)
        self._items = {
            file: items
            for file, items in self._by_file().items()
            if not wanted or any(item in wanted for item in items)
        }
        maps = {file for file, items in self._items.items() if any(map(_is_map_file, items))}
        holds = {(name, plain(expression)) for name, expression in project.holding}
        self._on_disk: dict[str, tuple[str, bytes | None]] = {}
        """The blob and the content of each file in the working tree that has been looked at."""
        self._scans = Scans(Scanner(holds, maps), project.cache, is_private=bool(project.config.withhold))

    def trail(self) -> Trail:
        repository = self._repository
        walk = Walk[Item](self._read, self._is_page, cache(self._tells_removals), self._adopt)
        for file, items in self._items.items():
            versions = self._read(file, self._working_blob(file)) or []
            for item, position in _recognise(items, versions):
                walk.follow(item, versions[position], position)

        head = repository.commit("HEAD")
        suffixes = {
            *_PAGES,
            *SUFFIXES,
            LOCK,
            *(Path(file).suffix.lower() or Path(file).name for file in self._items),
        }
        commits = [self._working_tree(head, tuple(suffixes))]
        commits += self._log(head, suffixes) if head else []
        walk.run(commits)
        in_lock = list(lock_changes(commits, self._lock, self._read))
        self._scans.save()

        descends = ancestry(commits, {step.commit for steps in walk.steps.values() for step in steps})
        found = {
            item: events(steps, descends, lambda name: self._project.own_name(name) or name)
            for item, steps in walk.steps.items()
        }
        for first, *others in self._items.values():
            if _is_map_file(first) and first in found:  # one file may be shown under several names
                found |= dict.fromkeys(others, found[first])
        url = self._project.config.commit_url or checkout_at(repository.top).commit_url
        ages = {commit.id: age for age, commit in enumerate(commits)}
        return Trail(found, url, "", any(commit.boundary for commit in commits), ages, in_lock)

    def _tells_removals(self, file: str) -> bool:
        """A file that Sphinx is told to leave out was never published, and nor is what it once said."""
        return bool(self._page_name(file)) and self._is_told(self._page_name(file))

    def _adopt(self, version: Version, commit: str) -> Removed | None:
        """None for what stands elsewhere now, perhaps where this build does not show it."""
        if version.kind != "claim" and not (version.kind == "map" and version.name):
            return None
        names = (version.name, *version.aliases, name_for_words(version.wording))
        if any(self._project.is_defined(name) for name in names if name):
            return None
        # A private folder may have been deleted together with the line that excluded it.
        conf = self._blobs(f"{commit}:{self._conf}") or b""
        page = self._project.page_name(self._repository.top / version.file, _excluded_in(conf))
        return Removed(page, version) if page else None

    def _by_file(self) -> dict[str, list[Item]]:
        top, index = self._repository.top, self._project.index
        written: list[tuple[Item, str]] = [(s, s.claim.place.file) for s in index.claims if s.claim]
        written += ((shown, shown.entry.file or shown.entry.place.file) for shown in index.maps.values())
        written += ((RecordPage(page), _record_file(self._project.pages[page])) for page in self._records())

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

    def _records(self) -> list[str]:
        """Return the decision records whose status a trail tells, or that bear on those or on a claim."""
        project = self._project
        told = [each for each in project.decisions.values() if self._is_told(each.page)]
        pages = [page for each in told for page in (each.page, *each.superseded_by)]
        pages += (s.page for s in project.index.claims if "supersedes" in s.outgoing)
        return [page for page in dict.fromkeys(pages) if page in project.decisions]

    def _is_page(self, file: str) -> bool:
        return file.startswith(self._source) and file.lower().endswith(_PAGES)

    def _log(self, head: str, suffixes: Collection[str]) -> list[Commit]:
        repository, cache = self._repository, self._project.cache
        key = digest_of(history_state(repository, head))
        kept: tuple[set[str], list[Commit]] | None = cache.load("log", key) if cache else None
        listed, commits = kept or (set(), [])
        if not listed.issuperset(suffixes):
            listed = {*listed, *suffixes}
            commits = read_log(repository, head, listed)
            if cache:
                cache.save("log", (listed, commits), key)
        return commits

    def _working_tree(self, head: str, suffixes: tuple[str, ...]) -> Commit:
        """Files are compared by what they say, so neither line endings nor the index matter."""
        edits = {file: Edit("", self._working_blob(file)) for file in self._items}
        for file, entry in (self._repository.files(head) if head else {}).items():
            if not entry.mode.startswith("100") or not (file in edits or file.lower().endswith(suffixes)):
                continue
            if not os.path.isfile(f"{self._repository.top}/{file}"):  # noqa: PTH113 (it never raises)
                edits[file] = Edit(entry.id, "")
            elif file in edits or self._is_page(file) or file == self._lock:
                edits[file] = Edit(entry.id, self._working_blob(file))
        return Commit(UNCOMMITTED, edits={head: {file: it for file, it in edits.items() if it.old != it.new}})

    def _working_blob(self, file: str) -> str:
        """The id that git would give it, so that a file that is as committed needs no second look."""
        if file not in self._on_disk:
            try:
                data = (self._repository.top / file).read_bytes()
                self._on_disk[file] = blob_id(data, like=checkout_at(self._repository.top).commit), data
            except OSError:
                self._on_disk[file] = UNCOMMITTED, None
        return self._on_disk[file][0]

    def _read(self, file: str, blob: str) -> list[Version] | None:
        if not blob:
            return []
        on_disk, data = self._on_disk.get(file, ("", None))
        return self._scans.of(file, blob, lambda: data if blob == on_disk else self._blobs(blob))


def pages_told(project: Project, page: str, entry: ViewEntry) -> Callable[[str], bool]:
    """Return a test for the pages, also former ones, whose whole story a directive tells."""
    if entry.targets or entry.pages:
        return lambda name: matches(name, entry.pages)
    is_own = bool(project.written_on(page) or project.maps_on(page))
    return lambda name: name == page or not is_own


def _pages_followed(project: Project) -> Callable[[str], bool]:
    if project.unplaced_withholds():  # they may name what was removed from any page
        return lambda name: True
    tests = [pages_told(project, page, entry) for page, entry in project.trails()]
    return lambda name: any(test(name) for test in tests)


@lru_cache(maxsize=8)
def _excluded_in(conf: bytes) -> list[str]:
    """Return each text that a ``conf.py`` may put in ``exclude_patterns``. An old one is never run."""
    from sphinx_evidence.code.languages.python.list_setting import ListSetting
    from sphinx_evidence.code.model import Unparsed

    try:
        return ListSetting(conf.decode("utf-8-sig", "replace"), "exclude_patterns").possible_items()
    except Unparsed:
        return []


def _record_file(page: Page) -> str:
    """A page that is only a stub has its status in the file that it includes."""
    return page.included[0] if page.decision and page.decision.is_included else page.file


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
    assert not isinstance(item, Removed)
    if isinstance(item, RecordPage):
        return "page", "", 1, ""
    if isinstance(item, Subject):
        assert item.claim
        return "claim", item.name, item.claim.place.line, wording_of(item.claim)
    valid, entry = item.validation.map, item.entry
    return "map", entry.name, 1 if entry.file else entry.place.line, plain(valid and valid.question)
