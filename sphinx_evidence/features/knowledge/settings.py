"""Where a base is, and its settings: our own ``substrate`` table, under those of a ``config.yaml``."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import UnreadableFile, read_text, shown_path
from sphinx_evidence.core.reporters import report
from sphinx_evidence.core.schema import problems
from sphinx_evidence.core.settings import read_table
from sphinx_evidence.features.knowledge.config import (
    SUBSTRATE_SCHEMA,
    KnowledgeSettings,
    SubstrateTable,
    underscored,
)
from sphinx_evidence.features.knowledge.plain_tables import plain_tables

FOLDER_PREFIX = "substrate-"


@dataclass(frozen=True)
class Settings:
    config: Config
    substrate: SubstrateTable
    home: Path
    """The folder that holds the bases."""
    is_default: bool
    """Neither our own settings nor a ``config.yaml`` gave any."""


def has_components(folder: Path) -> bool:
    """Enough for a folder that the user has named as a base."""
    return os.path.isdir(folder / "components")  # noqa: PTH112 (never raises)


def is_base(folder: Path) -> bool:
    """Many a web project has a folder of components, so a base that nobody named needs a second sign."""
    markers = (folder / "metadata/next-ids.json", folder / "components/problems/INDEX.md")
    return has_components(folder) and (
        folder.name.startswith(FOLDER_PREFIX) or any(map(os.path.isfile, markers))
    )


def name_of(base: Path) -> str:
    return base.name.removeprefix(FOLDER_PREFIX)


def _config_for(folder: Path) -> Config:
    config, found = load_config(folder)
    if found:
        raise EvidenceError(f"the settings are not valid\n{report(found, 'text')}")
    # A base that is in no project usually has its sources beside it.
    is_alone = is_base(folder) and config.root == folder and not config.places
    return replace(config, root=folder.parent) if is_alone else config


def settings_for(folder: Path, file: Path | None = None, config: Config | None = None) -> Settings:
    """``file`` is a ``config.yaml``; without one, the nearest in or above ``folder`` is taken."""
    config = config or _config_for(folder)
    own = config.of(KnowledgeSettings).substrate
    substrate, given = own or SubstrateTable(), {}
    home = folder if substrate.base_path is None else config.root
    nearby = (
        place / "config.yaml"
        for place in (folder, folder.parent, config.root)
        if place.is_relative_to(config.root)
    )
    for path in [file] if file else filter(os.path.isfile, dict.fromkeys(nearby)):
        if given := _from_yaml(path, asked_for=bool(file)):
            home = path.resolve().parent if "base_path" in given else home
            substrate = _overridden(substrate, given)
            break
    written = os.path.expanduser(os.path.expandvars(substrate.base_path or "."))  # noqa: PTH111 (never raises)
    return Settings(config, substrate, home / written, is_default=not (own or given))


def _overridden(substrate: SubstrateTable, given: Mapping[str, Any]) -> SubstrateTable:
    values = asdict(substrate)
    for key, value in given.items():
        values[key] = values[key] | value if isinstance(value, dict) else value
    return read_table(SubstrateTable, values)


def _from_yaml(path: Path, *, asked_for: bool) -> dict[str, Any]:
    """Other tools have files of this name, and keys of their own in this one."""
    from sphinx_evidence.core.positioned import Lines, ParseError
    from sphinx_evidence.core.positioned.from_yaml import parse_yaml

    try:
        text = read_text(path, 2**20).text
    except UnreadableFile:
        if asked_for:
            raise
        return {}
    if "substrate" not in text:
        return {}
    try:
        tree = parse_yaml(text, 50)
    except ParseError as error:
        raise UnreadableFile(
            str(path.absolute()), str(error), Lines(text).position(error.offset)[0]
        ) from None
    table = tree.data.get("substrate") if isinstance(tree.data, dict) else None
    if not isinstance(table, dict):
        return {}
    values = {
        key: value for key, value in underscored(table).items() if key in SUBSTRATE_SCHEMA["properties"]
    }
    for at, message, keyword in problems(values, SUBSTRATE_SCHEMA):
        if keyword != "additionalProperties":
            line = Lines(text).position(tree.find(("substrate", *at))[0][2])[0]
            raise UnreadableFile(str(path.absolute()), f"`{'.'.join(map(str, at))}`: {message}", line)
    return values


def find_base(wanted: str | None, file: Path | None) -> tuple[Path, Settings]:
    """By path or by name; with neither, the configured base, the one that we are in, or the only one."""
    here = Path.cwd()
    if wanted and has_components(Path(wanted)):
        base = Path(wanted).resolve()
        return base, settings_for(base, file)
    settings = settings_for(here, file)
    others = sorted(filter(is_base, settings.home.glob(f"{FOLDER_PREFIX}*")))
    configured = settings.config.of(KnowledgeSettings).knowledge_base
    published = [settings.config.root / configured] if configured else []
    if wanted := wanted or settings.substrate.default_substrate:
        known = [base for base in published if wanted in (base.name, name_of(base))]
        known += (settings.home / name for name in (FOLDER_PREFIX + wanted, wanted))
    else:
        known = [
            *filter(is_base, (here, *here.parents[:2])),
            *published,
            *(others if len(others) == 1 else ()),
        ]
    for base in map(Path.resolve, filter(has_components, known)):
        return base, settings_for(base) if not file and _has_own(base, settings) else settings
    if plain_tables(folder := here / (wanted or "")):
        raise EvidenceError(
            f"{shown_path(folder)} has Substrate's own layout, tables in plain files, which is not opened "
            f"in place; import it with `kb create NAME`, "
            f"then `kb ingest {shown_path(folder)} --substrate NAME`"
        )
    names = ", ".join(map(name_of, others))
    hint = f"name one of these with --substrate: {names}" if others else "make one with `kb create NAME`"
    raise EvidenceError(
        f"found no knowledge base {f'`{wanted}` ' if wanted else ''}in {shown_path(settings.home)}; {hint}"
    )


def _has_own(base: Path, settings: Settings) -> bool:
    """The working folder's settings apply, unless there are none and the base has its own beside it."""
    return settings.is_default and any((folder / "config.yaml").is_file() for folder in (base, base.parent))
