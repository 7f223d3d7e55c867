"""The edits to a project's set-up that make its builds check the pages."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path

import tomli

from sphinx_evidence.code.docstrings import open_document
from sphinx_evidence.code.languages.python.list_setting import ListSetting
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import read_settings_text
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import NotText, shown_path
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.pages import conf_above
from sphinx_evidence.markup.writer import fields
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Refused
from sphinx_evidence.markup.writer.toml import Toml, set_lists

EXTENSION = "sphinx_evidence"


def conf_for(pages: Sequence[Path], config: Config) -> Path | None:
    """The ``conf.py`` that builds the pages. One further down belongs to an example."""
    if config.conf_dir:
        return config.root / config.conf_dir / "conf.py"
    found = {conf for conf in map(conf_above, pages) if conf and conf.is_relative_to(config.root)}
    return min(found, key=lambda conf: (len(conf.parts), conf), default=None)


def with_tracking(config: Config, pages: Sequence[Path], code: Sequence[Path]) -> Document:
    """The project's settings, edited to name these pages and this code."""
    file, table = config.root / "evidence.toml", ["audit"]
    shared = config.root / "pyproject.toml"
    if not file.exists() and (ours := _our_table(shared)):
        file, table = shared, ["tool", ours, "audit"]
    document = Document.open(file, Toml()) if file.exists() else Document.of("", Toml())
    document.path = file
    lists = {
        key: [path.relative_to(config.root).as_posix() for path in paths]
        for key, paths in (("track", pages), ("code", code))
    }
    if lists != {"track": list(audit_table(config).track), "code": list(audit_table(config).code)}:
        try:
            set_lists(document, table, lists)
        except Refused:
            wanted = " and ".join(f"`{key} = {names}`" for key, names in lists.items())
            raise EvidenceError(
                f"set {wanted} under `audit` in {shown_path(file)}, and run this again"
            ) from None
    return document


def _our_table(file: Path) -> str | None:
    """Its name under ``tool``. A new ``evidence.toml`` would hide it, however it is written."""
    try:
        tools = tomli.loads(read_settings_text(file)).get("tool")
    except (OSError, NotText, tomli.TOMLDecodeError, RecursionError):
        return None
    names = tools if isinstance(tools, dict) else {}
    return next((name for name in ("sphinx-evidence", "sphinx_evidence") if name in names), None)


def with_extension(conf: Path) -> Document:
    """``conf.py``, edited to load the extension."""
    document = open_document(conf)
    text = document.text
    with contextlib.suppress(Refused, Unparsed):
        extensions = ListSetting(text, "extensions")
        if extensions.may_hold(EXTENSION):
            return document
        lists = list(
            re.finditer(r"(?m)^extensions(?: *:[^=\n]+)? *= *[\[(](?:\r?(\n[ \t]+)|(?=\s*\S))", text)
        )
        if not extensions.may_be_set:
            gap = "\n" if text and not text.endswith("\n") else ""
            document.apply(fields.add_blocks(document, len(text), f'{gap}extensions = ["{EXTENSION}"]\n'))
        elif len(lists) == 1 and extensions.always_counts(text.count("\n", 0, lists[0].start()) + 1):
            at = lists[0].end()
            mark = "'" if text[at : at + 1] == "'" else '"'
            document.apply(fields.add_blocks(document, at, f"{mark}{EXTENSION}{mark},{lists[0][1] or ' '}"))
    if document.text == text:
        raise EvidenceError(f'add "{EXTENSION}" to `extensions` in {shown_path(conf)}, and run this again')
    return document
