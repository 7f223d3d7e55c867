"""Registering everything with Sphinx."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from docutils.nodes import document
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from sphinx_evidence import __version__
from sphinx_evidence.features.obligations.autodoc import register_autodoc
from sphinx_evidence.sphinxext import assets, build, nodes, settings
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.features.registry import register_configured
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
    register_autodoc(app)

    # Just before Sphinx settles the source suffixes, which a feature may add to.
    app.connect("config-inited", _register_features, priority=790)
    app.connect("builder-inited", build.choose_language)
    app.connect("source-read", _note_source, priority=900)
    app.connect("include-read", _note_include, priority=900)
    app.connect("doctree-read", _collect, priority=900)
    app.connect("env-updated", build.after_reading)
    app.connect("html-page-context", assets.link_assets)
    app.connect("build-finished", build.after_writing)
    app.connect("build-finished", build.forget_language, priority=900)
    return {
        "version": __version__,
        "env_version": _code_version(),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _register_features(app: Sphinx, _config: object) -> None:
    register_configured(app, settings.project_config(app)[0])


def _note_source(app: Sphinx, docname: str, source: list[str]) -> None:
    EvidenceDomain.of(app.env).sources = [(Path(app.env.doc2path(docname)), source[0])]


def _note_include(app: Sphinx, path: Path, docname: str, content: list[str]) -> None:
    EvidenceDomain.of(app.env).sources.append((Path(os.path.normpath(app.srcdir / path)), content[0]))


def _collect(app: Sphinx, doctree: document) -> None:
    from sphinx_evidence.sphinxext.collector import collect

    collect(app, doctree)


def _code_version() -> int:
    """Changes with any file of ours, so that no upgrade, even from git, reuses old records or pages.

    By content, since Sphinx writes it into the search index, which two installations must build alike.
    """
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(set(folders) - {"__pycache__", "cli"})
        for name in sorted(name for name in names if name.endswith((".py", ".html", ".css", ".js"))):
            with open(f"{folder}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                digest.update(stream.read())
    return int(digest.hexdigest()[:12], 16)
