"""The audit of ordinary prose."""

from sphinx_evidence.core.features import Feature

FEATURE = Feature(
    __name__,
    title="Prose audit",
    commands={"audit": "commands:command"},
    build_step="directives:Audit",
)
