"""Finding the files to audit, and reading them."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.files import NotText, decode, shown_path
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.features.audit.prose import FORMATS, read_prose
from sphinx_evidence.features.audit.prose.page import Prose
from sphinx_evidence.sources.local import read_file

MAX_PAGE_BYTES = 5 * 2**20
_NEVER = (".*/", "_build/")
_TXT_IS_RST = re.compile(rb"""(?m)^source_suffix *=[^#\n]*["']\.txt["'](?! *: *["']m)""")


class PageProse(NamedTuple):
    file: str
    prose: Prose | Unreadable


def _pages_under(folder: Path) -> list[Path]:
    """Less what git ignores, hidden folders and Sphinx's output."""
    return sorted(
        map(Path, project_files(folder, lambda file: Path(file).suffix.lower() in FORMATS, ignore=_NEVER))
    )


def without_excluded(files: Iterable[Path], root: Path, exclude: Sequence[str]) -> list[Path]:
    if not exclude:
        return list(files)
    from pathspec import GitIgnoreSpec

    try:
        excluded = GitIgnoreSpec.from_lines(exclude)
    except (ValueError, re.error) as error:
        raise EvidenceError(f"`audit.exclude` has a pattern that is not valid: {error}") from None
    return [file for file in files if not excluded.match_file(shown_path(file, root))]


def find_pages(paths: Iterable[Path], root: Path, exclude: Sequence[str] = ()) -> list[Path]:
    """A file that is named is read whatever its suffix. Each page comes once."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise EvidenceError(f"{path} does not exist")
        whole = path.resolve()
        found += _pages_under(whole) if whole.is_dir() else [whole]
    return without_excluded(dict.fromkeys(found), root, exclude)


def format_of(file: str | Path) -> str:
    path = Path(file)
    if path.suffix == ".txt" and path.is_absolute() and (conf := conf_above(path)):
        with contextlib.suppress(Unreadable):  # Django's manual and many like it are rST in `.txt` files
            if _TXT_IS_RST.search(page_bytes(conf)):
                return "rst"
    return FORMATS.get(path.suffix.lower(), "text")


def conf_above(page: Path) -> Path | None:
    return next((folder / "conf.py" for folder in page.parents if os.path.isfile(folder / "conf.py")), None)  # noqa: PTH113


def page_bytes(file: Path) -> bytes:
    """Raises `Unreadable`."""
    if os.path.isfile(file) and file.stat().st_size > MAX_PAGE_BYTES:  # noqa: PTH113 (this one never raises)
        raise _too_large()
    return read_file(file, MAX_PAGE_BYTES).data


def read_page(file: Path, format: str | None = None) -> PageProse:
    try:
        return parse_page(str(file), page_bytes(file), format or format_of(file))
    except Unreadable as error:
        return PageProse(str(file), error)


def parse_page(file: str, data: bytes, format: str) -> PageProse:
    if len(data) > MAX_PAGE_BYTES:
        return PageProse(file, _too_large())
    try:
        text = decode(data).text
        if "\0" in text:
            return PageProse(file, Unreadable("it is not a text file"))
        return PageProse(file, read_prose(text, format))
    except NotText as error:
        return PageProse(file, Unreadable(f"on line {error.line}, {error}"))
    except Exception as error:  # odd markup can make a parser raise anything, and must not end the run
        return PageProse(file, Unreadable(f"it cannot be parsed as {format} ({type(error).__name__})"))


def _too_large() -> Unreadable:
    return Unreadable(f"it is larger than {MAX_PAGE_BYTES >> 20} MiB")
