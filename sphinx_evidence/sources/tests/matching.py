"""Which of a report's cases are runs of a test. One of the same name in another file or class never is."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.tests import FoundTest
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.sources.tests.junit import Case

Matches = Iterator[tuple[Case, bool]]
"""Each case, and whether the report shows that it is from the test's file."""

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_PLACEHOLDER = r"%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+"


class Matcher:
    def __init__(self, code: Codebase, read: Callable[[Path], str | None], cases: list[Case]) -> None:
        self._code, self._read, self._cases = code, read, cases

    def matches(self, test: FoundTest) -> Matches:
        languages = {".py": self._python, ".go": self._go, ".java": self._java, ".rs": self._rust}
        return languages.get(test.definition.file.suffix, self._script)(test)

    def _named(self, name: str, tail: str) -> Iterator[Case]:
        """``tail`` has the characters with which a runner starts the name of one case."""
        return (c for c in self._cases if c.name.startswith(name) and c.name[len(name) :][:1] in tail)

    def _python(self, test: FoundTest) -> Matches:
        *classes, name = test.definition.name
        end = "".join(f".{step}" for step in classes)
        for case in self._named(name + test.case, "[ "):
            if case.classname.endswith(end):
                module = case.classname.removesuffix(end).replace(".", "/")
                yield from self._if_in(test, case, f"{module}.py")

    def _java(self, test: FoundTest) -> Matches:
        *classes, name = test.definition.name
        found = re.search(r"(?m)^\s*package\s+([\w.]+)\s*;", self._read(test.definition.file) or "")
        package = found[1].split(".") if found else []
        for case in self._named(name, "([{"):
            if re.split(r"[.$]", case.classname) == [*package, *classes]:
                yield from self._if_in(test, case, "/".join([*package, test.definition.file.name]))

    def _go(self, test: FoundTest) -> Matches:
        folder, text = self._manifest(test, "go.mod")
        module = re.search(r'(?m)^module\s+"?([^\s"]+)', text)
        package = module and PurePosixPath(module[1], *test.definition.file.parent.relative_to(folder).parts)
        for case in self._named(".".join(test.definition.name), "/"):
            if package is None or case.classname == str(package):
                yield case, package is not None

    def _rust(self, test: FoundTest) -> Matches:
        """As cargo-nextest names them: the crate, and then the binary if it is not the library."""
        folder, text = self._manifest(test, "Cargo.toml")
        crate = text and self._code.find(folder / "Cargo.toml", ("package", "name")).value().data
        top, *modules = test.definition.file.relative_to(folder).with_suffix("").parts
        binaries = [crate, f"{crate}::bin/{crate}"]
        if modules[:1] in (["lib"], ["main"]):
            binaries = [binaries[modules[0] == "main"]]
        if top == "tests" and modules:
            binaries = [f"{crate}::{modules.pop(0)}"]
        path = [step for step in modules if step not in ("lib", "main", "mod")]
        for case in self._named("::".join([*path, *test.definition.name]), ":"):
            if not crate or case.classname in binaries:
                yield case, bool(crate)

    def _script(self, test: FoundTest) -> Matches:
        pattern = _pattern(test.definition.name, test.is_template)
        others = [_pattern(titles, True) for titles in test.others if test.is_template]
        for case in self._cases:
            file = next((t for t in (case.file, case.classname, *case.suites) if _SCRIPT.search(t)), "")
            # Most runners put the titles around a test in its name; Node's nests its suites.
            suites = case.suites if case.classname == "test" else ()
            title = " > ".join([*suites, case.name.strip()])
            if pattern.fullmatch(title):
                fits = [other for other in others if other.fullmatch(title)]
                if all(".*" in other.pattern for other in fits):  # else another test has exactly this title
                    found = self._if_in(test, case, file) if file else [(case, False)]
                    yield from ((case, is_sure and not fits) for case, is_sure in found)

    def _manifest(self, test: FoundTest, name: str) -> tuple[Path, str]:
        folders = (f for f in test.definition.file.parents if f.is_relative_to(self._code.root))
        texts = ((f, self._read(f / name)) for f in folders if not (f / name).is_symlink())
        return next(((folder, text) for folder, text in texts if text), (self._code.root, ""))

    @cached_property
    def _files(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in map(Path, project_files(self._code.root)):
            found[path.name].append(path)
        return found

    def _if_in(self, test: FoundTest, case: Case, reported: str) -> Matches:
        """A report's paths start wherever the runner did, which it does not say."""
        steps, own = PurePosixPath(reported.replace("\\", "/")).parts, test.definition.file
        if steps[-1:] != (own.name,):
            return
        files = {own, *self._files[own.name]}
        if re.match(r"/|\w:|file:", reported):  # perhaps on another machine
            inner = {file: file.relative_to(self._code.root).parts for file in files}
            ranks = {file: len(parts) for file, parts in inner.items() if steps[-len(parts) :] == parts}
        else:
            starts = {f: f.parents[len(steps) - 1] for f in files if f.parts[-len(steps) :] == steps}
            # It most likely started in the nearest folder above its report.
            ranks = {
                f: len(start.parts) if start in case.report.parents else 0 for f, start in starts.items()
            }
        best = [file for file, rank in ranks.items() if rank == max(ranks.values())]
        if own in best:
            yield case, len(best) == 1


def _pattern(titles: tuple[str, ...], is_template: bool) -> re.Pattern[str]:
    pieces = (re.split(_PLACEHOLDER, title) if is_template else [title] for title in titles)
    return re.compile("(?: > | › | )".join(".*".join(map(re.escape, parts)) for parts in pieces), re.S)
