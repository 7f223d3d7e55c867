"""Check the claims in documentation the way a compiler checks code.

The names in ``__all__`` are the public Python API. Everything else in the package is private.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx_evidence.core.findings import Finding
    from sphinx_evidence.maps.read import load_map
    from sphinx_evidence.maps.validate import validate_map
    from sphinx_evidence.render.standalone import render_map
    from sphinx_evidence.sphinxext.extension import setup

__version__ = "0.3.0"
__all__ = ["Finding", "load_map", "render_map", "setup", "validate_map"]

# Imported on first use, so that validating a map never loads Sphinx.
_HOMES = {
    "Finding": "core.findings",
    "load_map": "maps.read",
    "validate_map": "maps.validate",
    "render_map": "render.standalone",
    "setup": "sphinxext.extension",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
