"""What happens once in each build: analyse the project, report its findings, and write its exports."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from logging import getLogger
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from sphinx_evidence.core import i18n
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.garbage import garbage_collector_paused
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.sphinxext.commands.reader import ReaderBuilder
from sphinx_evidence.sphinxext.context import READER, BuildContext
from sphinx_evidence.sphinxext.domain import ClaimIndex, EvidenceDomain
from sphinx_evidence.sphinxext.output import assets
from sphinx_evidence.sphinxext.output.exports import write_exports
from sphinx_evidence.sphinxext.rebuild import written_pages
from sphinx_evidence.sphinxext.rebuild.build import Build
from sphinx_evidence.sphinxext.rebuild.kept import Message

logger = logging.getLogger(__name__)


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
    domain.builder, domain.resolved = app.builder, set()
    with _failures(app), garbage_collector_paused():
        build = domain.build = Build(BuildContext(app, domain.records, domain.environment_id))
        if isinstance(app.builder, ReaderBuilder):
            app.builder.take(build)  # now, while Sphinx's state is in place
            return []
        _report(app, build.outcome.all_messages())
        if build.digests:
            assets.copy_assets(app)
        if app.builder.format == "latex" and any(page.has_graph for page in build.outcome.shown.values()):
            app.add_latex_package("tikz")
        return written_pages.outdated(app, build.digests)
    domain.build = None  # it failed
    return []


def _report(app: Sphinx, messages: Sequence[Message]) -> None:
    log = {Severity.ERROR: logger.error, Severity.WARNING: logger.warning}
    for file, line, _column, rule, _message, severity, text in messages:
        place = f"{file}:{line}"
        if severity in log:
            _unmute()
            log[severity]("%s", text, type="evidence", subtype=rule, location=place)
        else:
            logger.verbose("%s: INFO: %s [evidence.%s]", place, text, rule)
    if errors := sum(item.severity is Severity.ERROR for item in messages):
        _fail(app, f"{errors} evidence {'error fails' if errors == 1 else 'errors fail'} this build")


def _unmute() -> None:
    """Code that the docs import, such as Django's settings, may disable all loggers. `-W` would then pass."""
    getLogger(logging.NAMESPACE).disabled = logger.logger.disabled = False


# external-contract:
#   source: https://www.sphinx-doc.org/en/master/extdev/appapi.html
#   version: Sphinx 9.0
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: Logging an error does not fail a build. Setting app.statuscode does, and pages are still written.
#   reverify: tests/contracts/test_assumptions.py::test_only_the_status_code_fails_a_sphinx_build
def _fail(app: Sphinx, message: str) -> None:
    """With no type, so that ``suppress_warnings`` cannot leave a failure without a message."""
    _unmute()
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
    build = domain.build
    if exception or build is None or app.builder.name == READER:
        return
    with _failures(app):
        written_pages.note_written(app, build.digests, domain.resolved)
        if app.builder.name.startswith("epub") or app.builder.name == "gettext":
            return  # everything in these folders is packed or translated
        write_exports(build, Path(app.outdir))
