"""The features, in the order in which a build runs them. Each is imported only by a project that uses it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sphinx.application import Sphinx

    from sphinx_evidence.claims.model import Page
    from sphinx_evidence.core.config import Config
    from sphinx_evidence.sphinxext.build import Build
    from sphinx_evidence.sphinxext.features.base import Feature


class Listing(NamedTuple):
    name: str
    """Of its class and, in lower case, of its module. The modules that define its entries start alike."""
    directives: tuple[str, ...]
    is_configured: Callable[[Config], object] = lambda config: False
    folder: str = ""
    """What it keeps among the doctrees. Its hooks must run to clear up after it, once it is switched off."""

    @property
    def module(self) -> str:
        return f"sphinx_evidence.features.{self.name.lower()}.directives"

    def load(self) -> type[Feature]:
        feature: type[Feature] = getattr(importlib.import_module(self.module), self.name)
        return feature


_CONTRACTS = Listing("Contracts", ("external-contracts",))
FEATURES = (
    Listing("Ledgers", ("claim-ledger",)),
    _CONTRACTS,
    Listing("Knowledge", (), lambda config: config.knowledge_base, "evidence-kb"),
    Listing("Audit", ("evidence-audit",), lambda config: config.audit.get("pages")),
    Listing("Obligations", ("evidence-coverage",), lambda config: config.obligations),
)


def register_configured(app: Sphinx, config: Config) -> None:
    for feature in FEATURES:
        if feature.is_configured(config) or (feature.folder and (app.doctreedir / feature.folder).exists()):
            feature.load().register(app)


def features_in_use(build: Build, pages: Mapping[str, Page]) -> list[type[Feature]]:
    """Those that the settings ask for, that a page has an entry of, or that a file has a record for."""
    modules = {type(entry).__module__ for page in pages.values() for entry in page.entries.values()}
    return [
        feature.load()
        for feature in FEATURES
        if feature.is_configured(build.config)
        or any(module.startswith(feature.module) for module in modules)
        or (feature is _CONTRACTS and build.has_contracts)
    ]
