"""What the analysis and each feature know of the build that they are part of."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from sphinx_evidence.core import i18n
from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.features import features
from sphinx_evidence.core.snapshot import Dependency, States, WorkTree
from sphinx_evidence.history.checkout import forget_checkouts
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.page_files import PageFiles
from sphinx_evidence.sphinxext.rebuild.record import Record

READER = "evidence-reader"
"""The builder with which commands read a project. It writes nothing and reports nothing."""


class BuildContext:
    def __init__(self, app: Sphinx, records: Mapping[str, Record], environment_id: str) -> None:
        self.app, self.records, self.today = app, records, today()
        self.only_reads = app.builder.name == READER
        self.config, self.config_findings = settings.project_config(app)
        self.page_files = PageFiles.of(app)
        forget_checkouts()
        # `-E` makes a new environment, and with it an empty cache.
        shared = (environment_id, self.config, self.config_findings, self.today, i18n.edition())
        self.cache = Cache(Path(app.doctreedir), (*shared, self.page_files, self.only_reads))
        self.tree = WorkTree(self.config.root, self.config.max_source_bytes)

    @cached_property
    def found_files(self) -> dict[str, Any]:
        """What the ``find_files`` of each feature gave, by its package."""
        skip = {str(self.app.outdir), str(self.app.doctreedir)}
        return {
            feature.package: feature.load(feature.find_files)(self.config, skip, self.cache)
            for feature in features()
            if feature.find_files
        }

    def state_of(self, dependency: Dependency) -> Any:
        if dependency.measure in (settings.holds, settings.is_external):  # these measure Sphinx's own state
            measure: Callable[[Any, Any], Any] = dependency.measure
            return measure(self.app, dependency.subject)
        return self.tree.state_of(dependency)

    def is_unchanged(self, earlier: States) -> bool:
        return all(self.state_of(dependency) == state for dependency, state in earlier.items())

    def title(self, page: str) -> str:
        return " ".join(self.app.env.titles[page].astext().split())

    def record_digest(self, page: str) -> str:
        title = self.title(page).encode(errors="replace")
        return hashlib.sha256(b"".join([*self.records[page], title])).hexdigest()
