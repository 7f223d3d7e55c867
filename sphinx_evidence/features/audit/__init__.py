"""The audit of ordinary prose."""

from sphinx_evidence.core.features import Feature
from sphinx_evidence.features.audit.config import AuditSettings

FEATURE = Feature(
    __name__,
    title="Prose audit",
    commands={"audit": "commands:command"},
    checks_docs=True,
    settings=AuditSettings,
    is_configured=lambda settings: settings.audit.pages or settings.audit.track,
    directives={"evidence-audit": "directives:AuditDirective"},
    build_step="build:AuditStep",
    offers={"language-model": "endpoint:endpoint_from", "update-record": "tracked:update_record"},
)
