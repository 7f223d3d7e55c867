"""What happens once in each build: analyse the project, report its findings, and write its exports."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.model import FeatureEntry, Page, first_graph
from sphinx_evidence.claims.project import Project, analyse
from sphinx_evidence.core import i18n
from sphinx_evidence.core.catalogue import Severity
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.core.findings import Finding, finding, settle
from sphinx_evidence.core.reporters import describe, one_line
from sphinx_evidence.graph import engine
from sphinx_evidence.render import export, links
from sphinx_evidence.render.blocks import Block
from sphinx_evidence.render.page_view import PageView, page_view
from sphinx_evidence.sphinxext import digests, html_output, latex_output, settings
from sphinx_evidence.sphinxext.domain import ClaimIndex, EvidenceDomain
from sphinx_evidence.sphinxext.features.base import Feature
from sphinx_evidence.sphinxext.features.registry import FEATURES

logger = logging.getLogger(__name__)
READER = "evidence-reader"
"""The builder with which commands read a project. It writes nothing and reports nothing."""


def choose_language(app: Sphinx) -> None:
    i18n.use_language(app.config.language or "en", [Path(app.srcdir, d) for d in app.config.locale_dirs])
    ClaimIndex.localname, ClaimIndex.shortname = i18n._("Claim index"), i18n._("claims")


def forget_language(app: Sphinx, exception: Exception | None) -> None:
    """The catalogue belongs to the process, which may go on to render a map on its own."""
    i18n.use_language("en")


# external-contract:
#   source: https://www.sphinx-doc.org/en/master/extdev/event_callbacks.html
#   version: Sphinx 9.0
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: env-updated fires even when no page is out of date, and what it returns is written again.
#   reverify: tests/contracts/test_assumptions.py::test_sphinx_rewrites_what_env_updated_returns
def after_reading(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Runs in every build, even with no page out of date. Returns the pages to write again."""
    domain = EvidenceDomain.of(env)
    with _failures(app):
        project, features = _analyse(app, domain)
        domain.project = project
        if app.builder.name == READER:
            return []
        _report(app, project.findings)
        links.forget_remote()
        views = ((name, _view(project, name, features)) for name in project.pages)
        domain.views = {name: view for name, view in views if domain.pages[name].entries or view.sections}
        domain.builder, domain.resolved = app.builder, set()
        html_output.copy_assets(app)
        latex_output.require_packages(app, project)
        return digests.outdated(app, {name: view.digest for name, view in domain.views.items()})
    return []


def _analyse(app: Sphinx, domain: EvidenceDomain) -> tuple[Project, list[Feature]]:
    config, findings = settings.project_config(app)
    pages = {name: replace(page, title=_title(app, page)) for name, page in sorted(domain.pages.items())}
    features = [feature(app, config) for feature in FEATURES]
    for feature in features:
        feature.expand(pages)

    def extend(index: Index) -> None:
        for feature in features:
            feature.extend(index)

    project = analyse(
        pages,
        config,
        today(),
        holds=partial(settings.holds, app),
        is_external=partial(settings.is_external, app),
        earlier=[*findings, *_missing_layout(pages)],
        extend=extend,
    )
    if more := [item for feature in features for item in feature.check(project)]:
        project.findings = settle([*project.findings, *more], config.severity, preview=config.preview)
    return project, features


def _view(project: Project, page: str, features: Sequence[Feature]) -> PageView:
    def show(entry: FeatureEntry) -> Block | None:
        return next(filter(None, (feature.view(page, entry) for feature in features)), None)

    view = page_view(project, page, show)
    for feature in features:
        feature.annotate(page, view)
    return view


def _title(app: Sphinx, page: Page) -> str:
    title = " ".join(app.env.titles[page.name].astext().split())
    return title if title != "<no title>" else (page.decision and page.decision.title) or page.name


def _missing_layout(pages: Mapping[str, Page]) -> Iterator[Finding]:
    if (place := first_graph(pages)) and not engine.available():
        yield finding("no-layout", place, "neither pygraphviz nor `dot` was found")


def _report(app: Sphinx, findings: Sequence[Finding]) -> None:
    log = {Severity.ERROR: logger.error, Severity.WARNING: logger.warning}
    for item in findings:
        place, message = f"{item.file}:{item.line}", one_line(describe(item))
        if item.severity in log:
            where = f"{item.path} (column {item.column}): " if item.path not in (None, "$") else ""
            log[item.severity]("%s", where + message, type="evidence", subtype=item.rule, location=place)
        else:
            logger.verbose("%s: INFO: %s [evidence.%s]", place, message, item.rule)
    if errors := sum(item.severity is Severity.ERROR for item in findings):
        _fail(app, f"{errors} evidence {'error fails' if errors == 1 else 'errors fail'} this build")


# external-contract:
#   source: https://www.sphinx-doc.org/en/master/extdev/appapi.html
#   version: Sphinx 9.0
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: Logging an error does not fail a build. Setting app.statuscode does, and pages are still written.
#   reverify: tests/contracts/test_assumptions.py::test_only_the_status_code_fails_a_sphinx_build
def _fail(app: Sphinx, message: str) -> None:
    """With no type, so that ``suppress_warnings`` cannot leave a failure without a message."""
    logger.error("%s", message)
    app.statuscode = 1


@contextmanager
def _failures(app: Sphinx) -> Iterator[None]:
    try:
        yield
    except EvidenceError as error:
        if app.builder.name == READER:
            raise
        _fail(app, str(error))


def after_writing(app: Sphinx, exception: Exception | None) -> None:
    domain = EvidenceDomain.of(app.env)
    if exception or domain.project is None or app.builder.name == READER:
        return
    with _failures(app):
        digests.note_written(app, {name: view.digest for name, view in domain.views.items()}, domain.resolved)
        if app.builder.name.startswith("epub") or app.builder.name == "gettext":
            return  # everything in these folders is packed or translated
        data = export.as_json(domain.project)
        for name, text in (
            ("evidence.json", json.dumps(data, indent=1, ensure_ascii=False) + "\n"),
            ("evidence.csv", export.as_csv(data)),
            ("evidence-badge.svg", export.badge(domain.project)),
        ):
            write_atomic(Path(app.outdir) / name, text.encode("utf-8", "replace"))
