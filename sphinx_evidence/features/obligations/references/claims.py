"""The project's claims (``claim:id``) and map nodes (``map#node``)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from sphinx_evidence.claims.collect import read_map
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.findings import Place
from sphinx_evidence.features.obligations import globs
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.references.base import Population
from sphinx_evidence.features.obligations.settings import Selection


class Statements(TaggedFile):
    """The claims or nodes of one file. A unit's ``detail`` is its subject."""

    type = "claims"

    def wording(self, unit: Unit) -> Iterable[str]:
        """A stored format."""
        return str(unit.detail.wording).split()

    def excerpt(self, unit: Unit) -> list[tuple[int, str]]:
        return [(unit.line, unit.detail.wording)]


def project_units(project: Project) -> dict[Subject, Unit]:
    sources: dict[str, Statements] = {}
    units: dict[Subject, Unit] = {}

    def add(subject: Subject, kind: str, place: Place) -> None:
        source = sources.setdefault(place.file, Statements(place.file, ""))
        units[subject] = source.add(kind, subject.text, place.line)
        units[subject].detail = subject

    for subject in project.index.claims:
        if subject.claim:
            add(subject, "claim", subject.claim.place)
    for shown in project.index.maps.values():
        document = read_map(shown.entry) if shown.nodes else None
        for index, subject in enumerate(shown.nodes.values()):
            assert document
            add(subject, "node", document.place(("nodes", index)))
    return units


class Claims(Population):
    form = re.compile(r"claim:|[^\s/]+#")

    def __init__(
        self, selection: Selection, library: Library, project: Project, every: dict[Subject, Unit]
    ) -> None:
        super().__init__(selection, library)
        self._project = project
        self._own = {subject: unit for subject, unit in every.items() if self._takes(unit.source)}

    def _takes(self, source: TaggedFile) -> bool:
        path, patterns = self.path_of(source), self.selection.files
        return not path.startswith("../") and (not patterns or globs.matches(path, patterns))

    def load(self) -> None:
        """Sphinx has read the claims already."""

    def selects(self, unit: Unit) -> bool:
        """History owes nothing, and is owed nothing."""
        return unit.source.type == "claims" and unit.detail.live and super().selects(unit)

    @cached_property
    def declarations(self) -> list[Unit]:
        """A claim hosts the comments in its body, which the page's own reader finds."""
        from sphinx_evidence.features.obligations.readers.document import DocumentSource

        declared = list(self._own.values())
        for source in dict.fromkeys(unit.source for unit in declared):
            markup = {".md": "markdown", ".rst": "rst"}.get(Path(source.file).suffix.lower())
            if markup is None:
                continue
            page = self.files[self.path_of(source)] = self.library.source(markup, source.file)
            self.problems += [page.failure] if page.failure else []
            tags = [tag for section in page.units for tag in section.tags]
            if isinstance(page, DocumentSource):
                for unit in source.units:
                    assert isinstance(page, DocumentSource)
                    last = page.outline.directives.get(unit.line, 0)
                    unit.tags = [tag for tag in tags if unit.line <= tag.place.line <= last]
            declared += page.units
        return declared

    @cached_property
    def units(self) -> list[Unit]:
        return [unit for subject, unit in self._own.items() if subject.name and self.selects(unit)]

    @cached_property
    def sizes(self) -> Counter[Unit]:
        """History can still be cited, so that the citation is shown as at risk and not as a slip."""
        sizes = Counter(self.units)
        sizes.update({unit: 0 for subject, unit in self._own.items() if subject.name and not subject.live})
        return sizes

    def find(self, target: str, citing: str) -> list[Unit]:
        subject = self._project.index.named.get(target.removeprefix("claim:"))
        fits = subject and bool(subject.claim) == target.startswith("claim:")
        return [self._own[subject]] if subject in self._own and subject and fits else []

    def may_hide(self, target: str) -> bool:
        owner = target.removeprefix("claim:").partition("#")[0]
        shown = self._project.index.maps.get(owner)
        return owner in self._project.hidden or bool(shown and not shown.validation.valid)

    def name(self, unit: Unit) -> str:
        return f"claim:{unit.detail.name}" if unit.detail.claim else str(unit.detail.name)
