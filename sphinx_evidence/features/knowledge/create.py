"""Making a base. It is built beside its place and then renamed, so it appears whole or not at all."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.features.knowledge.change import Change
from sphinx_evidence.features.knowledge.graph import Base
from sphinx_evidence.features.knowledge.settings import FOLDER_PREFIX, Settings, name_of
from sphinx_evidence.features.knowledge.text import clean, escaped, slug


def place_for(name: str, settings: Settings, *, is_path: bool = False) -> Path:
    """A name becomes ``substrate-NAME`` in the folder of bases."""
    if is_path:
        return Path(name).resolve()
    if not slug(name):
        raise EvidenceError(f"`{clean(name)}` cannot name a folder; use some Latin letters or digits")
    return settings.home.resolve() / (FOLDER_PREFIX + slug(name).removeprefix(FOLDER_PREFIX))


@contextlib.contextmanager
def staged(root: Path) -> Iterator[Path]:
    """A folder of the same name and depth of path, which becomes ``root`` if nothing goes wrong."""
    require_free(root)
    folder = root.with_name(f".{root.name}-{os.urandom(4).hex()}")
    try:
        folder.mkdir(parents=True)
        yield folder
        folder.rename(root)
    except OSError as error:
        raise EvidenceError(
            f"cannot make {shown_path(root)}: {(error.strerror or 'unknown error').lower()}"
        ) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def require_free(root: Path) -> None:
    if os.path.lexists(root) and not (root.is_dir() and not any(root.iterdir())):
        raise EvidenceError(f"{shown_path(root)} exists already")


def write_into(folder: Path, change: Change) -> None:
    for file, (_before, data) in change.files.changes().items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(data or b"")


def create(root: Path, description: str, settings: Settings, *, dry_run: bool) -> list[str]:
    """The files that the new base has."""
    require_free(root)
    change = Change(Base(root, ()), settings)
    about = escaped(description) or "Problems, claims, facts and plans, each in a file of its own."
    change.files.put(
        "README.md", f"# {escaped(name_of(root))}\n\n{about}\n\nStart at [the index](INDEX.md).\n"
    )
    files: list[str] = change.finish(dry_run=True)["changed"]
    if not dry_run:
        with staged(root) as folder:
            write_into(folder, change)
    return files
