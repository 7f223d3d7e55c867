"""What pages show of a claim that only the whole site, a source file or git can tell.

It is written on the subjects and their quotes before any view is made, where the pages' keys cover it.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from itertools import chain

from sphinx_evidence.claims.model import ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render.code import language_of, with_line_breaks
from sphinx_evidence.render.quotes import local_file

_NUMBERED = re.compile(r"(?:ADR[- ]?)?0*(\d+)(?:[.:]| [-–—]) ", re.I)


class Surroundings:
    def __init__(self, project: Project) -> None:
        self._project, config, index = project, project.config, project.index
        self._pages = {shown_path(page.file, config.root): name for name, page in project.pages.items()}
        self._text = cache(self._read)
        self.has_history = False
        """Known only if some page has a trail."""

        nodes = (node for shown in index.maps.values() for node in shown.nodes.values())
        name_of = cache(self._page_name)
        for subject in chain(index.claims, nodes, index.components):
            subject.page_name = name_of(subject.page)
            subject.sources = list(map(self._placed, subject.sources))
        for shown in dict.fromkeys(index.map_at.values()):
            shown.sources = {name: self._placed(source) for name, source in shown.sources.items()}
        self._note_trails()

        accepting = {risk.accepted_by for s in index.claims for risk in s.risks if risk.accepted_by}
        if accepting:
            self._note_credits(accepting)

    def links_to_remote(self, source: CheckedSource) -> bool:
        config = self._project.config
        return not (config.file_url or source.page) and bool(local_file(source, config))

    def _page_name(self, page: str) -> str:
        title = self._project.pages[page].title if page in self._project.pages else page
        number = _NUMBERED.match(title) if page in self._project.decisions else None
        return _("Decision {number}", number=number[1]) if number else title

    def _placed(self, source: CheckedSource) -> CheckedSource:
        file = local_file(source, self._project.config)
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
        trails = [
            (name, entry)
            for name, page in self._project.pages.items()
            for entry in page.entries.values()
            if isinstance(entry, ViewEntry) and entry.directive == "evidence-trail"
        ]
        if not trails:
            return
        from sphinx_evidence.history.trail import has_history
        from sphinx_evidence.render.trail import select

        self.has_history = has_history(self._project)
        for page, entry in trails if self.has_history else ():
            for item in select(self._project, page, entry):
                item.trail = item.trail or (page, entry.place)

    def _note_credits(self, accepting: set[Subject]) -> None:
        from sphinx_evidence.history.acceptances import credit
        from sphinx_evidence.history.trail import trail_for

        events = trail_for(self._project, accepting).events
        for subject in self._project.index.claims:
            for risk in subject.risks:
                if holder := risk.accepted_by:
                    holder.credits[risk.cause.name] = credit(events.get(holder, ()), risk.cause.name)
