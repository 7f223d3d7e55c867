"""What pages show of a claim that only the whole site, a source file or git can tell.

It is written on the subjects and their quotes before any view is made, where the pages' keys cover it.
"""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.history.checkout import checkout_at
from sphinx_evidence.history.cited import uncommitted_files
from sphinx_evidence.render.code import language_of, with_line_breaks
from sphinx_evidence.render.quotes import local_file

_NUMBERED = re.compile(r"(?:ADR[- ]?)?0*(\d+)(?:[.:]| [-–—]) ", re.I)


class Surroundings:
    def __init__(self, project: Project, *, is_published: bool) -> None:
        """A command publishes nothing, so it need not compare any file with the commit."""
        self._project, config, index = project, project.config, project.index
        self._is_published = is_published
        self._pages = {shown_path(page.file, config.root): name for name, page in project.pages.items()}
        self._text = cache(self._read)
        self.own_files, self.uncommitted = cache(self._own_files), cache(self._uncommitted)
        self.has_history = False
        """Known only if some page has a trail."""

        nodes = [node for shown in index.maps.values() for node in shown.nodes.values()]
        name_of = cache(self._page_name)
        for subject in chain(index.claims, nodes, index.components):
            subject.page_name = name_of(subject.page)
            subject.sources = list(map(self._placed, subject.sources))
        for shown in dict.fromkeys(index.map_at.values()):
            shown.sources = {name: self._placed(source) for name, source in shown.sources.items()}
        self._note_trails()

        accepted = [risk for subject in (*index.claims, *nodes) for risk in subject.risks if risk.accepted_by]
        if accepted and is_published:
            from sphinx_evidence.history.acceptances import note_credits

            note_credits(accepted, project)

    def _own_files(self, page: str) -> list[str]:
        """Return the real paths of the page's file, and of those in which its claims and maps stand."""
        project = self._project
        files = [project.pages[page].file, *project.pages[page].included]
        files += (subject.claim.place.file for subject in project.claims_on(page) if subject.claim)
        files += (shown.entry.file or shown.entry.place.file for shown in project.maps_on(page))
        real = map(project.index.checker.tree.real_path, dict.fromkeys(files))
        return [file for file in real if file.startswith(f"{project.config.root}{os.sep}")]

    def _uncommitted(self, page: str) -> list[str]:
        """Return those of them that differ from the commit, from the root. Generated pages are left out."""
        root, ignored = self._project.config.root, self._project.index.checker.tree.ignored
        files = filter(checkout_at(root).differs, self.own_files(page))
        return [shown_path(file, root) for file in files if Path(file) not in ignored]

    def _page_name(self, page: str) -> str:
        title = self._project.pages[page].title if page in self._project.pages else page
        number = _NUMBERED.match(title) if page in self._project.decisions else None
        return _("Decision {number}", number=number[1]) if number else title

    def _placed(self, source: CheckedSource) -> CheckedSource:
        config, checker = self._project.config, self._project.index.checker
        if self._is_published and (differing := uncommitted_files(source, checker)):
            source = replace(source, uncommitted=tuple(sorted(shown_path(f, config.root) for f in differing)))
        file = local_file(source, config)
        if file in self._pages:
            return replace(source, page=self._pages[file])
        if source.verdict.found and source.evidence.excerpt and language_of(file):
            return replace(source, lines=with_line_breaks(source.evidence.excerpt, self._text(file)))
        return source

    def _read(self, file: str) -> str:
        """The check has read this file, so it is inside the root and among the build's inputs."""
        try:
            return (self._project.config.root / file).read_text("utf-8", "replace")
        except OSError:
            return ""

    def _note_trails(self) -> None:
        trails = self._project.trails()
        if not trails:
            return
        from sphinx_evidence.history.trail import has_history
        from sphinx_evidence.render.trail import select

        self.has_history = has_history(self._project)
        for page, entry in trails if self.has_history else ():
            for item in select(self._project, page, entry):
                item.trail = item.trail or (page, entry.place)
