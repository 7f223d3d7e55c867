"""What a project's manifest says of it."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.python.defaults import Default
from sphinx_evidence.evidence.files import ProjectFiles

_KEYS = (
    ("pyproject.toml", ("project", "name"), ("project", "requires-python")),
    ("setup.cfg", ("metadata", "name"), ("options", "python_requires")),
)
_SCRIPTS = re.compile(
    r"""(?m)(?:^\[(?:project|tool\.poetry)\.scripts\]|console_scripts\W+)((?s:.*?))(?:^\[|\]|\Z)"""
)


class Manifest(NamedTuple):
    name: str
    """In lower case, with underscores."""
    least_python: Default | None
    programs: frozenset[str]
    text: str


def manifest_of(files: ProjectFiles) -> Manifest:
    name, least, text = "", None, ""
    for file, name_key, python_key in reversed(_KEYS):
        with contextlib.suppress(Unknown):
            name = str(files.code.find(files.root / file, name_key).value().data).lower().replace("-", "_")
            found = files.code.find(files.root / file, python_key)
            if str(found.value().data).startswith(">="):
                least = Default(found.file, found.name, found.first, found.name, value=found.value())
    for file in ("pyproject.toml", "setup.cfg", "setup.py"):
        with contextlib.suppress(Unknown):
            text += f"{files.text(files.root / file) or ''}\n"
    scripts = "\n".join(_SCRIPTS.findall(text))
    programs = re.findall(r"""([\w.-]+)["']? *= *["']?[\w.]+:\w""", scripts)
    return Manifest(name, least, frozenset(programs), text)
