"""Registering everything with Sphinx."""

from __future__ import annotations

import os
from pathlib import Path

from docutils.nodes import document
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from sphinx_evidence import __version__
from sphinx_evidence.core.cache import code_digest
from sphinx_evidence.core.features import features
from sphinx_evidence.sphinxext import hooks, inline_marks, nodes, settings
from sphinx_evidence.sphinxext.commands.reader import ReaderBuilder
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from sphinx_evidence.sphinxext.output import assets, search
from sphinx_evidence.sphinxext.output.transform import FillPlaceholders
from sphinx_evidence.sphinxext.rebuild import read_pages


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
    app.add_transform(inline_marks.NoteOriginals)
    app.add_transform(inline_marks.RestoreMarks)
    app.add_builder(ReaderBuilder)

    # Just before Sphinx settles the source suffixes, which a feature may add to.
    app.connect("config-inited", _set_up_features, priority=790)
    app.connect("config-inited", _watch_docstrings)
    app.connect("builder-inited", hooks.choose_language)
    app.connect("env-get-outdated", read_pages.changed_pages)
    app.connect("builder-inited", inline_marks.register_short_name, priority=900)
    app.connect("source-read", _note_source, priority=900)
    app.connect("include-read", _note_include, priority=900)
    app.connect("doctree-read", _collect, priority=900)
    app.connect("doctree-read", inline_marks.reduce_messages, priority=901)
    app.connect("env-updated", hooks.after_reading)
    app.connect("html-page-context", assets.link_assets)
    app.connect("html-collect-pages", search.drop_unused_words)
    app.connect("build-finished", hooks.after_writing)
    app.connect("build-finished", hooks.forget_language, priority=900)
    return {
        "version": __version__,
        "env_version": int(code_digest()[:12], 16),
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _set_up_features(app: Sphinx, _config: object) -> None:
    config = settings.project_config(app)[0]
    for feature in features():
        if feature.setup:
            feature.load(feature.setup)(app, config)


def _watch_docstrings(app: Sphinx, _config: object) -> None:
    if "autodoc-process-docstring" in app.events.events:
        app.connect("autodoc-process-docstring", _keep_options, priority=400)
        app.connect("autodoc-process-docstring", _note_base_classes)


def _keep_options(app: Sphinx, what: str, name: str, obj: object, options: object, lines: list[str]) -> None:
    from sphinx_evidence.markup.directive import with_options_indented

    lines[:] = with_options_indented(lines)


def _note_base_classes(app: Sphinx, what: str, name: str, *_rest: object) -> None:
    """autodoc does not read a page again when a docstring that it inherits is edited."""
    from sphinx_evidence.sphinxext.docstrings import definitions_of

    root = settings.project_config(app)[0].root
    for file, _name in definitions_of(name):
        if Path(file).is_relative_to(root) and "site-packages" not in file:
            app.env.note_dependency(file)


def _note_source(app: Sphinx, docname: str, source: list[str]) -> None:
    from sphinx_evidence.sphinxext.places import forget_files

    forget_files()
    EvidenceDomain.of(app.env).sources = [(Path(app.env.doc2path(docname)), source[0])]


def _note_include(app: Sphinx, path: Path, docname: str, content: list[str]) -> None:
    EvidenceDomain.of(app.env).sources.append((Path(os.path.normpath(app.srcdir / path)), content[0]))


def _collect(app: Sphinx, doctree: document) -> None:
    from sphinx_evidence.sphinxext.collector import collect

    collect(app, doctree)
    read_pages.note_contents(app, doctree)
