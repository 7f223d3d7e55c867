"""Giving Sphinx a knowledge base's pages, with nothing written into the source folder.

Each page has a small stub beside Sphinx's own cache, with its title and the pages under it. Everything else
is a view, so a page is read again only when those change.
"""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.parsers import Parser
from sphinx.project import Project

from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.knowledge.config import STUBS, KnowledgeSettings
from sphinx_evidence.sphinxext.nodes import evidence_entry
from sphinx_evidence.sphinxext.settings import project_config

if TYPE_CHECKING:
    from sphinx_evidence.features.knowledge.graph import Base

_MOST_IN_CONTENTS = 300
"""Many themes repeat the whole table of contents on every page, which makes a build quadratic."""


@dataclass(frozen=True, slots=True)
class KnowledgeEntry(FeatureEntry):
    key: str


@dataclass(frozen=True)
class Published:
    base: Base
    texts: dict[str, str]
    prefix: str


_STATE: WeakKeyDictionary[Sphinx, Published | str] = WeakKeyDictionary()


def published(app: Sphinx) -> Published | None:
    state = _STATE.get(app)
    return state if isinstance(state, Published) else None


def problem(app: Sphinx) -> str:
    """Why a base that the settings name is not published."""
    state = _STATE.get(app)
    return state if isinstance(state, str) else ""


def register(app: Sphinx) -> None:
    app.add_source_suffix(f".{STUBS}", STUBS)
    app.add_source_parser(_StubParser)
    app.connect("builder-inited", _add_pages, priority=600)
    app.connect("env-get-outdated", _after_a_switch)
    app.connect("doctree-read", _add_to_contents, priority=400)  # before Sphinx collects the toctrees
    app.connect("html-page-context", _hide_stub, priority=400)


# external-contract:
#   source: https://www.sphinx-doc.org/en/master/extdev/projectapi.html
#   version: Sphinx 9.0
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: An absolute path in Project._docname_to_path is read, though it is outside the source folder.
#   reverify: tests/knowledge/test_publish.py::test_a_base_outside_the_source_folder_is_published
class _Project(Project):
    stubs: dict[str, Path]
    left_out: list[str]

    def discover(self, exclude_paths: Iterable[str] = (), include_paths: Iterable[str] = ("**",)) -> set[str]:
        super().discover([*exclude_paths, f"**.{STUBS}", *self.left_out], include_paths)
        self.docnames.update(self.stubs)
        self._docname_to_path.update(self.stubs)
        self._path_to_docname.update((path, name) for name, path in self.stubs.items())
        return self.docnames

    def doc2path(self, docname: str, absolute: bool) -> Any:
        """The relative form is published in the search index, so it must not tell where a stub is."""
        path = super().doc2path(docname, absolute)
        return path if absolute or docname not in self.stubs else type(path)(f"{docname}.{STUBS}")


def _add_pages(app: Sphinx) -> None:
    config = project_config(app)[0]
    written = config.of(KnowledgeSettings).knowledge_base
    folder = Path(app.doctreedir, STUBS)
    if not written and not folder.exists():
        return
    root = Path(os.path.realpath(config.root / (written or "")))
    project = _Project(app.srcdir, app.project.source_suffix)
    inside = written and root.is_relative_to(app.srcdir) and root != Path(app.srcdir)
    project.stubs = {}
    project.left_out = [glob.escape(root.relative_to(app.srcdir).as_posix())] if inside else []
    app.project = app.env.project = project
    app.env.find_files(app.config, app.builder)
    if not written:
        return
    try:
        base, texts = _read(root, config.root, written)
    except EvidenceError as error:
        _STATE[app] = str(error)
        return
    prefix = "kb"
    while any(name == prefix or name.startswith(f"{prefix}/") for name in project.docnames):
        prefix = "knowledge-base" if prefix == "kb" else f"{prefix}-"
    _STATE[app] = Published(base, texts, prefix)
    folder.mkdir(parents=True, exist_ok=True)
    for key, stub in _stubs(base, prefix).items():
        path, data = folder / f"{key}.{STUBS}", json.dumps({"key": key, **stub}).encode()
        if not path.is_file() or path.read_bytes() != data:
            path.write_bytes(data)
        project.stubs[f"{prefix}/{key}"] = path
    app.env.find_files(app.config, app.builder)


def _read(root: Path, project_root: Path, written: str) -> tuple[Base, dict[str, str]]:
    from sphinx_evidence.features.knowledge.graph import read_base
    from sphinx_evidence.features.knowledge.journal import is_interrupted
    from sphinx_evidence.features.knowledge.settings import has_components

    if not Path(os.path.realpath(root / "components")).is_relative_to(project_root):
        raise EvidenceError(f"`{written}` is outside the project root, so it is not read")
    if not has_components(root):
        raise EvidenceError(f"`{written}` is not a knowledge base: it has no `components` folder")
    if is_interrupted(root):
        raise EvidenceError(f"a command is changing `{written}`, or was interrupted while it did")
    return read_base(root)


def _stubs(base: Base, prefix: str) -> dict[str, dict[str, Any]]:
    from sphinx_evidence.features.knowledge.taxonomy import TYPES
    from sphinx_evidence.features.knowledge.view_words import map_titles, type_words

    is_listed = len(base.by_code) <= _MOST_IN_CONTENTS
    stubs: dict[str, dict[str, Any]] = {name: {"title": title} for name, title in map_titles().items()}
    for code, kind in TYPES.items():
        if members := base.sound(code):
            under = [f"{prefix}/{component.code}" for component in members if is_listed]
            stubs[kind.folder] = {"title": type_words(code)[1], "under": under}
    stubs["index"] = {"title": _("Knowledge base"), "under": [f"{prefix}/{key}" for key in stubs]}
    return stubs | {
        component.code: {"title": component.title, "orphan": not is_listed} for component in base.sound()
    }


class _StubParser(Parser):
    supported = (STUBS,)

    def parse(self, inputstring: str, document: nodes.document) -> None:
        stub, page = (
            json.JSONDecoder().raw_decode(inputstring, inputstring.index('{"key"'))[0],
            document.settings.env.docname,
        )
        entry = evidence_entry(record=KnowledgeEntry(Place(""), stub["key"]), findings=[])
        title = nodes.title("", stub["title"], support_smartquotes=False)
        section = nodes.section("", title, entry, ids=[f"kb-{stub['key'].lower()}"])
        if stub.get("under"):
            section += _toctree(page, stub["under"])
        if stub.get("orphan"):
            document.settings.env.metadata[page]["orphan"] = True
        document += section


def _toctree(page: str, under: list[str]) -> nodes.compound:
    switches: dict[str, Any] = dict.fromkeys(("glob", "includehidden", "titlesonly"), False)
    entries = [(None, name) for name in under]
    tree = addnodes.toctree(
        parent=page,
        entries=entries,
        includefiles=under,
        maxdepth=-1,
        caption=None,
        hidden=True,
        numbered=0,
        **switches,
    )
    return nodes.compound("", tree, classes=["toctree-wrapper"])


def _add_to_contents(app: Sphinx, doctree: nodes.document) -> None:
    """At the end of the root page, unless its author has put it somewhere there."""
    site = published(app)
    if site and app.env.docname == app.config.root_doc:
        index = f"{site.prefix}/index"
        if not any(index in tree["includefiles"] for tree in doctree.findall(addnodes.toctree)):
            last = next(
                (node for node in reversed(doctree.children) if isinstance(node, nodes.section)), doctree
            )
            last.append(_toctree(app.env.docname, [index]))


def _after_a_switch(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    """When a base comes or goes, so do the links that codes make on every page."""
    indexes = (name for name in (*added, *removed) if name.endswith("/index"))
    is_ours = (name.startswith(("kb/", "knowledge-base")) for name in indexes)
    return sorted(env.found_docs - added) if any(is_ours) and isinstance(app.project, _Project) else []


def _hide_stub(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
    if (site := published(app)) and page.startswith(f"{site.prefix}/"):
        context.update(sourcename="", page_source_suffix="", show_source=False)
