"""The audit in a build. Each part is loaded only for a project that uses it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.directives import AuditEntry
from sphinx_evidence.features.audit.tracked import tracked_findings
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of

if TYPE_CHECKING:
    from sphinx_evidence.render.blocks import Block


class AuditStep(BuildStep[AuditEntry]):
    def check(self, project: Project) -> Iterable[Finding]:
        table, findings = audit_table(self.config), list[Finding]()
        if table.track:
            findings += tracked_findings(self.config, self.context.tree, self.context.cache)
        if table.pages or any(entries_of(project.pages, AuditEntry)):
            from sphinx_evidence.features.audit.build.prose import ProseStep

            self._prose = ProseStep(self.context)
            findings += self._prose.check(project)
        return findings

    def view(self, page: str, entry: AuditEntry) -> Block:
        return self._prose.view(page, entry)
