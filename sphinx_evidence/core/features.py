"""The list of features, and the form in which each declares itself to the rest of the package."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

NAMES = (
    "ledgers",
    "contracts",
    "audit",
    "obligations",
    "knowledge",
)
"""The folders of ``features/``, in the order in which a build runs them and the manual lists them."""


@dataclass(frozen=True)
class Feature:
    """The ``FEATURE`` of a feature's ``__init__.py``.

    Code is named as ``module:attribute`` within the feature's package, and imported only when it is needed.
    """

    package: str
    title: str
    """The heading of its rules in the reference."""
    build_step: str
    """Its ``BuildStep``, which runs if the feature is configured, is on a page, or has found files."""
    rules: str = "rules"
    """The module that declares its rules."""
    settings: type | None = None
    """A frozen dataclass of ``setting`` fields, which ``Config.of`` gives back filled in."""
    is_configured: Callable[[Any], object] = lambda settings: False
    commands: Mapping[str, str] = field(default_factory=dict)
    checks_docs: bool = False
    """Its commands stand beside `check` in `--help`, and not apart."""
    directives: Mapping[str, str] = field(default_factory=dict)
    fences: Mapping[str, str] = field(default_factory=dict)
    """By a code block's language, a function that replaces the block with an entry and returns that."""
    setup: str = ""
    """``(app, config)``, which connects Sphinx hooks. Every build imports it, so its module must be light."""
    find_files: str = ""
    """``(config, skip, cache)``, which looks outside the pages in every build, and is false for none."""
    read_folder: str = ""
    """``(path)``, which reads a folder of the feature's own as a project, and gives None for any other."""
    offers: Mapping[str, str] = field(default_factory=dict)
    """Functions that other features may ask for with ``offered``, and must be able to do without."""

    def load(self, name: str) -> Any:
        return pkgutil.resolve_name(f"{self.package}.{name}")

    def defines(self, kind: type) -> bool:
        return kind.__module__.startswith(f"{self.package}.")


@functools.cache
def features() -> tuple[Feature, ...]:
    return tuple(importlib.import_module(f"sphinx_evidence.features.{name}").FEATURE for name in NAMES)


def offered(name: str) -> Any:
    """The function that some feature offers under this name, or None."""
    for feature in features():
        if name in feature.offers:
            return feature.load(feature.offers[name])
    return None
