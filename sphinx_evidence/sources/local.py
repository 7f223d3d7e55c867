"""Sources that are files on this machine."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.files import read_bytes
from sphinx_evidence.sources.formats import Content, is_our_export

_HOST = re.compile(r"www\.|[\w.-]+\.(?:com|org|net|edu|gov|io|dev|eu|uk|de)(?:$|[/#])")


def read_file(path: Path, max_bytes: int) -> Content:
    return Content(read_bytes(path, max_bytes), path.name, is_file=True)


def is_path(address: str) -> bool:
    """With no excerpt, a source may also be a name such as `Smith 2020` or `example.org/terms`."""
    address = address.strip()
    if address.startswith(("./", "../", "/", "file:")):
        return True
    return bool(re.fullmatch(r"[\w./-]+\.[A-Za-z]\w{0,4}(?:#.*)?", address)) and not _HOST.match(address)


def _meant_files(address: str, citing_file: str, root: Path) -> list[Path]:
    """The files that a path may mean if it has a `../` too many or too few, or `:12` at its end."""
    path = re.sub(r"(?::\d+(?:-\d+)?)?(?:#.*)?$", "", address.strip(), count=1).replace("\\", "/")
    name = re.sub(r"^(?:\.{0,2}/)+", "", path)
    if not name or ":" in name or "\0" in name or "../" in name:
        return []
    folder = Path(citing_file).parent
    return [start / name for start in (folder, *folder.parents) if start.is_relative_to(root)]


def how_to_reach(address: str, citing_file: str, root: Path, has_file: Callable[[Path], bool]) -> str:
    """For a path that leads to no file of the project: the cure, or nothing if that may be meant."""
    for path in _meant_files(address, citing_file, root):
        if has_file(path):
            return f"The project has this file as `/{path.relative_to(root).as_posix()}`: write that."
    if re.fullmatch(r"[\w-]+\.\w+:\d+(?:-\d+)?", address.strip()):
        return "Give the file's path, and its lines in `:locator:`."
    is_guessed = not any(os.path.lexists(root / name) for name in (".git", "evidence.toml", "pyproject.toml"))
    leaves = not Path(os.path.normpath(Path(citing_file).parent / address.strip())).is_relative_to(root)
    if is_guessed and leaves and "../" in address:
        return "With no `.git`, the project ends at the source folder. Put an `evidence.toml` at its top."
    if parse_address(address):
        return "Name a file inside the project. A path that starts with `/` starts at its root."
    return ""


def is_build_output(path: Path, root: Path) -> bool:
    """Every builder writes our exports beside its pages, which repeat the excerpts."""
    return any(holds_exports(f) for f in path.parents if f.is_relative_to(root) and f != root)


def holds_exports(folder: Path) -> bool:
    """Whether a build has written its pages here."""
    for path in (folder / "evidence.json", folder / "evidence.csv"):
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            return False
        try:
            with path.open("rb") as stream:
                if not is_our_export(Content(stream.read(2000), path.name)):
                    return False
        except OSError:
            return False
    return not os.path.lexists(folder / "conf.py")
