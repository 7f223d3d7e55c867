"""The languages and formats in which a name can be looked up. A new one is one module and one line here."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import PurePath

from sphinx_evidence.code.dependencies import REQUIREMENTS_FILE

_CODE = {  # module: how the paths of its files end
    "python": r"\.py[iw]?",
    "javascript": r"\.(?:[cm]?[jt]s|[jt]sx)",
    "go": r"\.go",
    "rust": r"\.rs",
    "java": r"\.java",
    "c": r"\.[ch](?:pp|xx)?|\.cc|\.hh",
}
_DATA = {
    "toml": r"\.toml|/(?:uv|cargo|poetry|pdm)\.lock|/pipfile",
    "yaml": r"\.ya?ml|\.cff",
    "json": r"\.jsonc?|/(?:pipfile|composer)\.lock",
    "ini": r"\.(?:ini|cfg|cnf|conf|service|timer|socket|desktop)"
    r"|\.(?:coveragerc|editorconfig|flake8|gitmodules|npmrc)|/\.?pylintrc",
    "xml": r"\.(?:xml|[cf]sproj|props)",
    "properties": r"\.properties",
    "hcl": r"\.(?:tf|tfvars|tofu|hcl)",
    "gomod": r"/go\.mod",
    "requirements": REQUIREMENTS_FILE,
    "dotenv": r"\.env(?:\.(?!md$|rst$)[\w-]+)*",
    "dockerfile": r"[/.](?:docker|container)file(?:[._-](?!md$|rst$|dockerignore$)[\w-]+)*",
}
_PAGES = {"headings": r"\.(?:md|markdown|myst|rst|rest)"}


def language_module(path: PurePath) -> str | None:
    """The name of the module that reads this file of code or data."""
    return None if is_page(path) else reader_module(path)


def reader_module(path: PurePath) -> str | None:
    """As ``language_module``, and also for a page, whose headings can be pinned."""
    name = _format(path)
    return f"{__name__}.{name}" if name else None


def is_data(path: PurePath) -> bool:
    return _format(path) in _DATA


def is_page(path: PurePath) -> bool:
    return _format(path) in _PAGES


@lru_cache(maxsize=4096)
def _format(path: PurePath) -> str | None:
    ending = f"/{path.parent.name}/{path.name}".lower()
    patterns = (_CODE | _DATA | _PAGES).items()
    return next((name for name, pattern in patterns if re.search(f"(?:{pattern})$", ending)), None)
