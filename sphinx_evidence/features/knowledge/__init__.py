"""The knowledge base: typed components in Markdown files, and the relations between them."""

from sphinx_evidence.core.features import Feature
from sphinx_evidence.features.knowledge.config import KnowledgeSettings

FEATURE = Feature(
    __name__,
    title="Knowledge base",
    commands={"kb": "commands:command"},
    settings=KnowledgeSettings,
    is_configured=lambda settings: settings.knowledge_base,
    setup="directives:setup",
    build_step="build:KnowledgeStep",
    read_folder="project:read_base_alone",
)
