"""Letting one process read a project again after it has edited a docstring.

autodoc takes docstrings from imported modules, and both Python and Sphinx keep those for good.
"""

from __future__ import annotations

import sys
from collections.abc import Set
from pathlib import Path

from sphinx.pycode import ModuleAnalyzer

from sphinx_evidence.core.cache import file_digest
from sphinx_evidence.sphinxext.rebuild.setup_state import local_modules

_imported: dict[str, tuple[str, str | None]] = {}
"""The file and digest of each module of a project that reading it has imported."""


def note_imported_modules(already_imported: Set[str], root: Path) -> None:
    for name, file in local_modules():
        if name not in already_imported and Path(file).is_relative_to(root):
            _imported[name] = file, file_digest(file)


def forget_edited_modules() -> None:
    """If one has changed, all are forgotten, since the others may hold its functions and classes."""
    if any(file_digest(file) != digest for file, digest in _imported.values()):
        for name in _imported:
            sys.modules.pop(name, None)
        _imported.clear()
        ModuleAnalyzer.cache.clear()
