"""Which of a report's cases are runs of a test. One of the same name in another file or class never is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.tests.model import FoundTest, ReportedName, template
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.sources.tests.cargo import binaries_of
from sphinx_evidence.sources.tests.junit import Case

_ABSOLUTE = r"/|\w:|file:"
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")


class Tie(Enum):
    """How surely a case is a run of the test. The value says what its report leaves open."""

    SURE = ""
    FILE = "does not say which file its test of that name is in"
    NAME = "has names for its cases that fit another test too"
    SUBTEST = "gives the results of its subtests, and not its own"


class Run(NamedTuple):
    case: Case
    tie: Tie


class Matcher:
    def __init__(self, code: Codebase, read: Callable[[Path], str | None], cases: list[Case]) -> None:
        self._code, self._read, self._cases = code, read, cases
        self._starts_all = cache(self._starts_every_class)

    def runs(self, test: FoundTest, given: str = "") -> Iterator[Run]:
        """``given`` is the author's word for its name in reports, perhaps after its class and ``::``."""
        languages = {".py": self._python, ".go": self._go, ".java": self._java, ".rs": self._rust}
        is_script = test.file.suffix not in languages
        place_of = languages.get(test.file.suffix, self._script)
        named = ReportedName(template(given, r"\*"))
        for case in self._cases:
            if not given:
                tie = _by_title(test, case) if is_script else _by_name(test, case.name)
            elif "::" in given and named.fits(f"{case.classname}::{case.name}"):
                yield Run(case, Tie.SURE)
                continue
            else:
                tie = Tie.SURE if named.fits(case.name.strip()) else None
            if tie and (place := place_of(test, case)):
                yield Run(case, place if tie is Tie.SURE else tie)

    def _python(self, test: FoundTest, case: Case) -> Tie | None:
        end = "".join(f".{step}" for step in test.name[:-1])
        steps = case.classname.removesuffix(end).split(".")
        if not case.classname.endswith(end) or steps[-1] != test.file.stem:
            return None
        for size in range(len(steps)):
            if size and not self._is_prefix(test, case, steps[:size]):
                return None
            if files := self._files_meant(test, case, f"{'/'.join(steps[size:])}.py"):
                return _among(test, files)
        return None

    def _is_prefix(self, test: FoundTest, case: Case, steps: list[str]) -> bool:
        """Whether the steps may come from pytest's ``--junit-prefix``, and not from a folder."""
        is_folder = steps[0] in self._folders or steps[0] in self._code.listing(self._code.root, test.file)
        return not is_folder and self._starts_all(case.report, ".".join(steps))

    def _starts_every_class(self, report: Path, prefix: str) -> bool:
        classes = (case.classname for case in self._cases if case.report == report and case.classname)
        return all(name.startswith(f"{prefix}.") for name in classes)

    def _java(self, test: FoundTest, case: Case) -> Tie | None:
        found = re.search(r"(?m)^\s*package\s+([\w.]+)\s*;", self._read(test.file) or "")
        package = found[1].split(".") if found else []
        if re.split(r"[.$]", case.classname) != [*package, *test.name[:-1]]:
            return None
        return _among(test, self._files_meant(test, case, "/".join([*package, test.file.name])))

    def _go(self, test: FoundTest, case: Case) -> Tie | None:
        folder, text = self._manifest(test, "go.mod")
        module = re.search(r'(?m)^module\s+"?([^\s"]+)', text)
        if not module:
            return Tie.FILE
        package = PurePosixPath(module[1], *test.file.parent.relative_to(folder).parts)
        return Tie.SURE if case.classname == str(package) else None

    def _rust(self, test: FoundTest, case: Case) -> Tie | None:
        folder, text = self._manifest(test, "Cargo.toml")
        if not text:
            return Tie.FILE
        for binary, module in binaries_of(test.file, folder / "Cargo.toml", self._code):
            if case.classname == binary and f"{case.name}::".startswith("::".join([*module, *test.name, ""])):
                return Tie.SURE
        return None

    def _script(self, test: FoundTest, case: Case) -> Tie | None:
        file = next((each for each in (case.file, case.classname, *case.suites) if _SCRIPT.search(each)), "")
        return _among(test, self._files_meant(test, case, file)) if file else Tie.FILE

    def _manifest(self, test: FoundTest, name: str) -> tuple[Path, str]:
        folders = (f for f in test.file.parents if f.is_relative_to(self._code.root))
        texts = ((f, self._read(f / name)) for f in folders if not (f / name).is_symlink())
        return next(((folder, text) for folder, text in texts if text), (self._code.root, ""))

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in map(Path, project_files(self._code.root)):
            found[path.name].append(path)
        return found

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.parent for paths in self._files.values() for path in paths}
        return {step for folder in parents for step in folder.relative_to(self._code.root).parts}

    def _files_meant(self, test: FoundTest, case: Case, reported: str) -> list[Path]:
        """The files that fit a report's path best. It starts wherever the runner did, which is not said."""
        steps, own = PurePosixPath(reported.replace("\\", "/")).parts, test.file
        if steps[-1:] != (own.name,):
            return []
        files = {own, *self._files.get(own.name, ())}
        if re.match(_ABSOLUTE, reported):  # perhaps on another machine
            inner = {file: file.relative_to(self._code.root).parts for file in files}
            ranks = {file: len(parts) for file, parts in inner.items() if steps[-len(parts) :] == parts}
        else:
            starts = {f: f.parents[len(steps) - 1] for f in files if f.parts[-len(steps) :] == steps}
            # It most likely started in the nearest folder above its report.
            ranks = {
                f: len(start.parts) if start in case.report.parents else 0 for f, start in starts.items()
            }
        return [file for file, rank in ranks.items() if rank == max(ranks.values())]


def _among(test: FoundTest, files: list[Path]) -> Tie | None:
    if test.file not in files:
        return None
    return Tie.SURE if len(files) == 1 else Tie.FILE


def _by_name(test: FoundTest, name: str) -> Tie | None:
    """A name that is written out goes before one that is filled in."""
    own = {each.is_template for each in test.reported if each.fits(name)}
    if not own:
        return None
    rivals = {each.is_template for each in test.rivals if each.fits(name)}
    if False in own:
        return Tie.NAME if False in rivals else Tie.SURE
    if False in rivals:
        return None
    return Tie.NAME if rivals else Tie.SURE


def _by_title(test: FoundTest, case: Case) -> Tie | None:
    name = case.name.strip()
    has_full_path = re.match(_ABSOLUTE, case.file) and not _SCRIPT.search(case.classname)
    if case.classname == "test" or (has_full_path and case.classname == ".".join(case.suites)):
        # Node nests its suites. A test with subtests is one too, and its own failure leaves no trace.
        around = (" > ".join(case.suites[:size]) for size in range(1, len(case.suites) + 1))
        if tie := _by_name(test, " > ".join([*case.suites, name])):
            return tie
        return Tie.SUBTEST if any(_by_name(test, title) for title in around) else None
    # Mocha gives the titles around a test as its class. Most runners put them in its name.
    is_suite = case.suites == ("Mocha Tests",) and case.classname
    return _by_name(test, f"{case.classname} {name}" if is_suite else name)
