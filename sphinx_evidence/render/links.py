"""Web addresses for the lines of a project's files."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.render.blocks import Span


def file_address(config: Config, path: str) -> str:
    """From ``file-url``, else from the ``origin`` remote at the current commit; empty if neither serves."""
    return (config.file_url or remote_template(config.root)).replace("{path}", quote(path))


def file_link(config: Config, file: str | Path, line: int) -> str:
    address = file_address(config, shown_path(file, config.root))
    return address and f"{address}#L{line}"


def file_span(config: Config, file: str | Path, line: int) -> Span:
    """``path:line``, as a link where there is an address for it."""
    return Span(f"{shown_path(file, config.root)}:{line}", "code", file_link(config, file, line))


@lru_cache(maxsize=1)
def remote_template(root: Path) -> str:
    from sphinx_evidence.history.remote import file_url

    return file_url(root) or ""


def forget_remote() -> None:
    """Each build asks git again: one process may build several commits."""
    remote_template.cache_clear()
