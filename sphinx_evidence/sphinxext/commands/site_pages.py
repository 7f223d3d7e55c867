"""Which files a build reads as pages, without reading any of them."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import NamedTuple

from sphinx.config import Config
from sphinx.project import EXCLUDE_PATHS
from sphinx.util.matching import get_matching_files
from sphinx.util.tags import Tags

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path


class SitePages(NamedTuple):
    files: set[Path]
    extensions: list[str]


def site_pages(conf: Path) -> SitePages:
    """Runs ``conf.py`` as a build does, but loads no extension, so the theme need not be installed."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            config = Config.read(conf.parent, overrides={}, tags=Tags())
    except Exception as error:  # conf.py can raise anything
        reason = str(error).strip().rpartition("\n")[2]
        raise EvidenceError(f"{shown_path(conf)} does not run ({reason})") from None
    source = conf.parent
    extensions = list(config.extensions)
    given = config.source_suffix
    suffixes = [given] if isinstance(given, str) else list(given)
    # Only MyST keeps the title of a link, which is what marks a claim in Markdown.
    has_myst = any(name.startswith("myst_") for name in extensions)
    suffixes = [*suffixes, ".md"] if has_myst else [suffix for suffix in suffixes if suffix != ".md"]
    for name in ("html_static_path", "html_extra_path"):
        config.add(name, [], "", list)  # the HTML builder, which declares it, is not loaded
    settings = ("exclude_patterns", "templates_path", "html_static_path", "html_extra_path")
    excluded = [*EXCLUDE_PATHS, *(str(pattern) for name in settings for pattern in config[name])]
    names = get_matching_files(source, config.include_patterns, excluded)
    return SitePages({source / name for name in names if name.endswith(tuple(suffixes))}, extensions)
