"""Web addresses for the lines of a project's files."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import quote

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.history.checkout import checkout_at, real_path
from sphinx_evidence.render.blocks import Span


def _is_uncommitted(config: Config, file: str | Path) -> bool:
    return checkout_at(config.root).differs(real_path(config.root, file))


def file_address(config: Config, path: str) -> str:
    """From ``file-url``, else from the ``origin`` remote at the current commit.

    Empty if neither serves, or if the address would show another text than the one that was checked.
    """
    if _is_uncommitted(config, path):
        return ""
    if config.file_url:
        return config.file_url.replace("{path}", quote(path))
    return checkout_at(config.root).address(real_path(config.root, path))


def file_link(config: Config, file: str | Path, line: int) -> str:
    address = file_address(config, shown_path(file, config.root))
    return address and f"{address}#L{line}"


def file_span(config: Config, file: str | Path, line: int) -> Span:
    """``path:line``, as a link where there is an address for it."""
    place = f"{shown_path(file, config.root)}:{line}"
    if _is_uncommitted(config, file):
        return Span(_("{place}, not committed", place=place))
    return Span(place, "code", file_link(config, file, line))
