"""The knowledge base: typed components in Markdown files, and the relations between them."""

from sphinx_evidence.core.features import Feature

FEATURE = Feature(
    __name__,
    title="Knowledge base",
    commands={"kb": "commands:command"},
    build_step="directives:Knowledge",
    read_folder="project:read_base_alone",
)
