"""Registering everything with Sphinx."""

from __future__ import annotations

import hashlib
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from sphinx_evidence import __version__
from sphinx_evidence.sphinxext import build, collector, html_output, nodes, settings
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.features.registry import FEATURES
from sphinx_evidence.sphinxext.reader import Reader
from sphinx_evidence.sphinxext.transform import FillPlaceholders


def setup(app: Sphinx) -> ExtensionMetadata:
    """Called by Sphinx when ``"sphinx_evidence"`` is in ``extensions``."""
    app.require_sphinx((8, 1))
    settings.register(app)
    app.add_domain(EvidenceDomain)
    for name, directive in EvidenceDomain.directives.items():
        app.add_directive(name, directive)
    app.add_role("claim", EvidenceDomain.roles["claim"])
    for node in (nodes.evidence_entry, nodes.evidence_source, nodes.evidence_edge):
        app.add_node(node)
    app.add_post_transform(FillPlaceholders)
    app.add_builder(Reader)
    for feature in FEATURES:
        feature.register(app)

    app.connect("builder-inited", build.choose_language)
    app.connect("source-read", collector.note_source, priority=900)
    app.connect("include-read", collector.note_include, priority=900)
    app.connect("doctree-read", collector.collect, priority=900)
    app.connect("env-updated", build.after_reading)
    app.connect("html-page-context", html_output.link_assets)
    app.connect("build-finished", build.after_writing)
    app.connect("build-finished", build.forget_language, priority=900)
    return {
        "version": __version__,
        "env_version": _code_version(),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _code_version() -> int:
    """Changes with any file of ours, so that no upgrade, even from git, reuses old records or pages."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for suffix in ("py", "html", "css", "js"):
        for path in sorted(package.rglob(f"*.{suffix}")):
            digest.update(path.read_bytes())
    return int(digest.hexdigest()[:12], 16)
