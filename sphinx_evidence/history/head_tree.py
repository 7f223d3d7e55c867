"""What ``diff`` asks of the work tree about a source of the base."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence import strength
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Evidence
from sphinx_evidence.evidence.problems import NameMissing
from sphinx_evidence.history.versions import Lines, SourceVersion
from sphinx_evidence.sources.model import WrittenSource


@dataclass(frozen=True)
class HeadTree:
    project: Project
    top: Path

    def still_has(self, lines: Lines) -> bool:
        """Whether the base's evidence, or an edited form of it, is in the place where it was."""
        file = self.top / lines.file
        address = f"{file}#{lines.name}" if lines.name else str(file)
        written = WrittenSource(address, "", "" if lines.name else lines.text, Place(str(self.top / "-")))
        verdict = self.project.index.checker.check(parse_source(written))
        if verdict.seen:  # a name that the file now only imports has moved
            is_here = self.project.config.root / verdict.seen.file == file
            return is_here and not isinstance(verdict.problem, NameMissing)
        return verdict.found or bool(verdict.diff)

    def asks_less(self, old: SourceVersion, new: SourceVersion) -> bool:
        return strength.asks_less(self._evidence(old), self._evidence(new), self.project.index.checker.files)

    def only_searches_more(self, old: SourceVersion, new: SourceVersion) -> bool:
        files = self.project.index.checker.files
        return strength.only_searches_more(self._evidence(old), self._evidence(new), files)

    def _evidence(self, source: SourceVersion) -> Evidence:
        # The sources of an invalid map were never read.
        written = source.written or WrittenSource("", "", "", Place("-"))
        return parse_source(replace(written, place=Place(str(self.top / written.place.file))))
