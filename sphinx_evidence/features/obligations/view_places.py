"""Where in the site a unit is published, if it is."""

from __future__ import annotations

import os
from functools import cache

from sphinx_evidence.claims.page import Page, Section
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.features.obligations.model import Unit
from sphinx_evidence.render.blocks import Target


class Places:
    def __init__(self, project: Project) -> None:
        self._real = cache(os.path.realpath)
        self._pages: dict[str, list[Page]] = {}
        self._sections: dict[tuple[str, str, int], Section] = {}
        for page in project.pages.values():
            self._pages.setdefault(self._real(page.file), []).insert(0, page)
            for file in page.included:
                self._pages.setdefault(self._real(file), []).append(page)
            for section in page.sections:
                self._sections[page.name, self._real(section.place.file), section.place.line] = section

    def sections(self, unit: Unit) -> list[Target]:
        """On each page that shows the unit's file, the section that it is. A file is its first section."""
        if unit.source.type not in ("markdown", "rst"):
            return []
        file, heading = self._real(unit.source.file), unit.detail
        heading = heading or next((section.detail for section in unit.source.units[1:2]), None)
        if heading is None:
            return []
        targets = []
        for page in self._pages.get(file, ()):
            section = self._sections.get((page.name, file, heading.line + (unit.source.type == "rst")))
            if section is None or self._real(page.file) != file:  # an include may shift the lines
                alike = [s for s in page.sections if s.title == heading.text]
                section = section if section in alike else alike[0] if len(alike) == 1 else None
            targets += [Target(page.name, section.ids[0])] if section else []
        return targets

    def target(self, unit: Unit) -> Target | None:
        if isinstance(unit.detail, Subject):
            return Target(unit.detail.page, unit.detail.anchor)
        if unit.kinds == ("file",):
            return next(
                (Target(page.name) for page in self._pages.get(self._real(unit.source.file), ())), None
            )
        return next(iter(self.sections(unit)), None)
