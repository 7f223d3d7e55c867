"""The workflow behind ``impact``: what rests on a file, a folder or a declaration."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.claims.evidence import decisions_of, dependants, live_sources
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.features import offered
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.sources.locators import Lines, parse_fragment


@dataclass(frozen=True)
class Target:
    path: Path
    lines: tuple[int, int] | None = None

    def covers(self, file: Path, first: int, last: int) -> bool:
        if not file.is_relative_to(self.path):
            return False
        return self.lines is None or (first <= self.lines[1] and self.lines[0] <= last)


@dataclass(frozen=True)
class Impact:
    asked: str
    direct: list[tuple[Subject, CheckedSource]]
    indirect: list[Subject]
    decisions: list[str]
    obligations: list[tuple[Place, str]]


def impact(project: Project, asked: str) -> Impact:
    target = _target(project, asked)
    direct = [
        (subject, source)
        for subject, source in live_sources(project)
        if _rests_on(source, source.statement, target, project.index.checker)
    ]
    subjects = list(dict.fromkeys(subject for subject, _source in direct))
    indirect = dependants(subjects)
    of_obligations = offered("impact")
    obligations = of_obligations(project, target, [*subjects, *indirect]) if of_obligations else []
    return Impact(asked, direct, indirect, decisions_of([*subjects, *indirect], project), obligations)


def paths_meant(asked: str, code: Codebase) -> list[Path]:
    """The file or folder as written and, if it only imports the name, the file that defines that."""
    path, named = _path(asked, code.root), parse_address(asked)
    with contextlib.suppress(Unknown):  # `impact` gives the cause
        return [path, code.find(path, named.name).file] if named else [path]
    return [path]


def _written_path(asked: str) -> str:
    named = parse_address(asked)
    return named.path if named else asked.partition("#")[0]


def _path(asked: str, root: Path) -> Path:
    written = _written_path(asked)
    path = Path(os.path.realpath(written))
    return root / written.lstrip("/") if written.startswith("/") and not path.is_relative_to(root) else path


def _target(project: Project, asked: str) -> Target:
    """A file that is gone is a target too, if a claim still names it."""
    root, named = project.config.root, parse_address(asked)
    path = _path(asked, root)
    cited = (source.evidence.file(project.index.checker.files) for _subject, source in live_sources(project))
    if not os.path.lexists(path) and path not in cited:
        raise EvidenceError(f"{_written_path(asked)} does not exist, and no claim names it")
    if named:
        try:
            found = project.index.checker.files.code.find(path, named.name)
        except Unknown as error:
            raise EvidenceError(
                "; ".join(filter(None, (f"cannot find `{asked}`: {error}", error.fix)))
            ) from None
        return Target(found.file, (found.first, found.last))
    lines = [part for part in parse_fragment(asked.partition("#")[2]) if isinstance(part, Lines)]
    return Target(path, (lines[0].first, lines[0].last) if lines else None)


def _rests_on(source: CheckedSource, statement: Statement, target: Target, checker: Checker) -> bool:
    evidence, files = source.evidence, checker.files
    whole = [*evidence.searched(files), *([evidence.file(files)] if target.lines is None else [])]
    if any(file and file.is_relative_to(target.path) for file in whole):
        return True
    if not any(file.is_relative_to(target.path) for file in checker.files_read(evidence, statement)):
        return False
    return any(
        target.covers(part.file, part.first, part.last) for part in evidence.places(source.verdict, files)
    )
