"""Reading a whole project for a command, with Sphinx's own reader and a cached environment."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Callable, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from sphinx.application import Sphinx
from sphinx.builders.dummy import DummyBuilder
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.logging import is_suppressed_warning

from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.sphinxext.commands.imported import forget_edited_modules, note_imported_modules
from sphinx_evidence.sphinxext.commands.summary import Summary, summary_of_build
from sphinx_evidence.sphinxext.commands.workspace import kept_workspace, temporary_workspace
from sphinx_evidence.sphinxext.context import READER
from sphinx_evidence.sphinxext.rebuild.build import Build

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from sphinx_evidence.claims.project import Project

_Taken = TypeVar("_Taken")
_USUAL_FOLDERS = (".", "docs", "doc", "docs/source", "doc/source", "source")
_HTML_TAGS = ("html", "format_html", "builder_html")


class ReaderBuilder(DummyBuilder):
    name = READER
    epilog = ""
    take: Callable[[Build], object] = staticmethod(lambda build: None)
    """Works out what the command wants, once all pages are read."""
    reading: list[str]
    """The file of the page being read, if any."""

    def init(self) -> None:
        self.events.connect("env-purge-doc", self._note_page, 500)
        self.events.connect("env-updated", lambda app, env: self.reading.clear(), 0)

    def _note_page(self, app: Sphinx, env: BuildEnvironment, page: str) -> None:
        """Sphinx clears a page just before it opens the file, and its own errors do not name that."""
        self.reading[:] = [str(env.doc2path(page))]

    def get_outdated_docs(self) -> set[str]:
        return set()

    def write_documents(self, docnames: Set[str]) -> None:
        """Nothing is written, so nothing needs resolving."""


def find_source(start: Path | None) -> Path:
    """The folder with ``conf.py``: the one given, the configured one, or one in a usual place."""
    folder = (start or Path.cwd()).resolve()
    folder = folder.parent if folder.name == "conf.py" else folder
    if not folder.is_dir():
        raise EvidenceError(f"{start} is not a folder")
    config = load_config(folder)[0]
    if config.conf_dir:
        at_root = start is None or folder == config.root
        return (config.root / (config.source_dir or ".")).resolve() if at_root else folder
    candidates = [folder, *([config.root / config.source_dir] if config.source_dir else [])]
    candidates += (folder / name for name in _USUAL_FOLDERS)
    if start is None:
        candidates += (parent for parent in folder.parents if parent.is_relative_to(config.root))
        candidates += (config.root / name for name in _USUAL_FOLDERS)
    for candidate in candidates:
        if (candidate / "conf.py").is_file():
            return candidate.resolve()
    raise EvidenceError(
        f"found no conf.py in or under {shown_path(folder)}; "
        "name the Sphinx source folder, or set `source-dir` or `conf-dir` in evidence.toml"
    )


def source_around(page: Path) -> Path:
    """The nearest folder above a page that has a ``conf.py``, else the root of the page's project."""
    folders = page.resolve().parents
    config = load_config(folders[0])[0]
    return next((f for f in folders if not config.conf_dir and (f / "conf.py").is_file()), config.root)


def read_project(
    path: Path | None, *, tags: Sequence[str] = (), cache: bool = True, fresh: bool = False
) -> Project:
    """The project as an HTML build with these ``tags`` would see it. ``fresh`` empties the cache first."""
    return _read(path, tags, _whole_project, cache=cache, fresh=fresh)


def read_summary(path: Path | None, *, tags: Sequence[str] = (), fresh: bool = False) -> Summary:
    """Quicker than ``read_project``: like a rebuild, it analyses only what has changed since last time."""
    return _read(path, tags, _summary, fresh=fresh)


def read_reached(path: Path | None, targets: Sequence[str]) -> Project:
    """As much of the project as ``impact`` needs for these targets."""
    from sphinx_evidence.sphinxext.commands.reach import project_reached

    return _read(path, (), lambda build: project_reached(build, targets))


def read_export(path: Path | None, tags: Sequence[str], language: str | None) -> tuple[bytes, Path]:
    """Return the ``evidence.json`` of a build from nothing, and the project's root."""
    from sphinx_evidence.render.export import Files
    from sphinx_evidence.sphinxext.output.exports import about_build

    def export(build: Build) -> tuple[bytes, Path]:
        build.context.only_reads = False  # so that the code which wrote the record runs again
        files = Files(about_build(build), build.outcome.decisions)
        return b"".join(files.json(map(build.rows, list(build.outcome.shown)))), build.context.config.root

    with temporary_workspace() as work:
        return _read_in(work, find_source(path), tags, export, {"language": language} if language else {})


def _whole_project(build: Build) -> Project:
    build.project.findings = _not_suppressed(build.project.findings, build)
    build.project.suppressed = build.context.app.config.suppress_warnings
    return build.project


def _summary(build: Build) -> Summary:
    summary = summary_of_build(build.outcome, build.context.config)
    return summary._replace(findings=_not_suppressed(summary.findings, build))


def _read(
    path: Path | None,
    tags: Sequence[str],
    take: Callable[[Build], _Taken],
    *,
    cache: bool = True,
    fresh: bool = False,
) -> _Taken:
    source = find_source(path)
    forget_edited_modules()
    if cache:
        # A cache that is busy, full or not writable costs only speed. Any other trouble shows again below.
        with contextlib.suppress(OSError, _FileTrouble), kept_workspace(source, tags, fresh=fresh) as work:
            return _read_in(work, source, tags, take, {})
    with temporary_workspace() as work:
        return _read_in(work, source, tags, take, {})


def _read_in(
    work: Path, source: Path, tags: Sequence[str], take: Callable[[Build], _Taken], overrides: dict[str, str]
) -> _Taken:
    taken: list[_Taken] = []
    reading: list[str] = []
    already_imported = set(sys.modules)
    config = load_config(source)[0]
    conf = config.conf_folder(source)
    try:
        # What conf.py or an extension prints is not a result, so it stays off stdout.
        with contextlib.redirect_stdout(sys.stderr), patch_docutils(conf), docutils_namespace():
            app = _start(source, conf, work, tags, overrides)
            cast(ReaderBuilder, app.builder).take = lambda build: taken.append(take(build))
            cast(ReaderBuilder, app.builder).reading = reading
            app.build()
    except EvidenceError:
        raise
    except Exception as error:  # conf.py and other extensions can raise anything
        raise _failure(error, reading[0] if reading else source) from None
    note_imported_modules(already_imported, config.root)
    return taken[0]


def _failure(error: Exception, where: str | Path) -> EvidenceError:
    lines = [line for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    reason = lines[0] if len(lines) == 1 else f"{lines[0]} {lines[-1]}"
    if isinstance(error, UnicodeDecodeError):
        reason = f"it is not {error.encoding.upper().removesuffix('-SIG')} text ({reason})"
    is_of_a_file = isinstance(error, OSError) or isinstance(error.__cause__, OSError)
    kind = _FileTrouble if is_of_a_file else EvidenceError
    return kind(f"Sphinx cannot read {shown_path(where)}: {reason}")


class _FileTrouble(EvidenceError):
    """Sphinx could not read or write some file, which may be one of the cache."""


def _not_suppressed(findings: list[Finding], build: Build) -> list[Finding]:
    """A build honours ``suppress_warnings``, and an error fails it even so."""
    hidden = build.context.app.config.suppress_warnings
    return [
        item
        for item in findings
        if item.severity is Severity.ERROR or not is_suppressed_warning("evidence", item.rule, hidden)
    ]


def _start(source: Path, conf: Path, work: Path, tags: Sequence[str], overrides: dict[str, str]) -> Sphinx:
    folders, quiet = (source, conf, work / "out", work / "doctrees"), io.StringIO()
    if not any(tag.startswith("builder_") for tag in tags):
        tags = [*_HTML_TAGS, *tags]
    try:
        return Sphinx(*folders, READER, overrides, status=quiet, warning=quiet, tags=tags)
    except Exception as error:
        if READER not in str(error):
            raise
        file = shown_path(conf / "conf.py")
        raise ExtensionOff(f'{file} does not list "sphinx_evidence" in `extensions`') from None


class ExtensionOff(EvidenceError):
    """The project does not use the extension."""
