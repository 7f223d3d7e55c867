"""What the analysis and each feature know of the build that they are part of."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from sphinx_evidence.core import i18n
from sphinx_evidence.core.cache import Cache, digest
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.features import features
from sphinx_evidence.sphinxext import settings


class BuildContext:
    def __init__(self, app: Sphinx, records: Mapping[str, bytes], environment_id: str) -> None:
        self.app, self.records, self.today = app, records, today()
        self.config, self.config_findings = settings.project_config(app)
        # `-E` makes a new environment, and with it an empty cache.
        self.cache = Cache(Path(app.doctreedir), (environment_id, self.config, self.today, i18n.edition()))

    @cached_property
    def found_files(self) -> dict[str, Any]:
        """What the ``find_files`` of each feature gave, by its package."""
        skip = {str(self.app.outdir), str(self.app.doctreedir)}
        return {
            feature.package: feature.load(feature.find_files)(self.config, skip)
            for feature in features()
            if feature.find_files
        }

    def checkout(self, *, authors: bool) -> list[object]:
        from sphinx_evidence.history.checkout import checkout_state

        return checkout_state([self.config.root, Path(self.app.srcdir)], authors=authors)

    @cached_property
    def pages_digest(self) -> str:
        titles = self.app.env.titles
        pages = [(digest(record), titles[name].astext()) for name, record in sorted(self.records.items())]
        return digest(repr((pages, self.config_findings)).encode())
