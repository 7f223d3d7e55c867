"""The parts of the knowledge base that talk to Sphinx."""

from __future__ import annotations

from sphinx.application import Sphinx

from sphinx_evidence.core.config import Config
from sphinx_evidence.features.knowledge.config import STUBS, KnowledgeSettings


def setup(app: Sphinx, config: Config) -> None:
    """Once a base has been published, the hooks must also run to clear up after it."""
    if config.of(KnowledgeSettings).knowledge_base or (app.doctreedir / STUBS).exists():
        from sphinx_evidence.features.knowledge.directives.codes import link_codes
        from sphinx_evidence.features.knowledge.directives.pages import register

        register(app)
        app.connect("doctree-read", link_codes, priority=800)
