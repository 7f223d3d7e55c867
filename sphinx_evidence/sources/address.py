"""Kinds of source address: the web, a file, or something that cannot be read."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote, urlsplit, urlunsplit

from sphinx_evidence.core.errors import Unreadable

_WEB = re.compile(r"https?://", re.IGNORECASE)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+):", re.IGNORECASE)
_DRIVE = re.compile(r"/?([A-Za-z]:[\\/].*)", re.DOTALL)
_CREDENTIALS = re.compile(r"^(https?://)[^/\\?#]*@", re.IGNORECASE)
_SYSTEM_FOLDER = re.compile("dev|etc|home|media|mnt|opt|proc|root|srv|sys|tmp|usr|var|Users|Volumes")
_GITHUB_BLOB = re.compile(r"(/[^/]+/[^/]+)/blob(/.+)")


def is_web(address: str) -> bool:
    return bool(_WEB.match(address.strip()))


def without_credentials(address: str) -> str:
    """The address as it may be written to the lock, a page or a log."""
    return _CREDENTIALS.sub(r"\1", address.strip())


def without_fragment(address: str) -> str:
    return address.strip().partition("#")[0]


def host_of(address: str) -> str:
    """The host in lower case, with its port if the address gives one."""
    return re.split(r"[/\\?#]", without_credentials(address).partition("://")[2])[0].lower()


def is_skipped(address: str, globs: Sequence[str]) -> bool:
    names = {host_of(where) for where in (address, raw_address(address) or address)}
    names |= {re.sub(r":\d*$", "", name) for name in names}
    return any(fnmatchcase(name, glob.lower()) for name in names for glob in globs)


def raw_address(address: str) -> str | None:
    """For a file's page on GitHub or any GitLab, the address of the file itself."""
    try:
        url = urlsplit(without_fragment(address))
    except ValueError:
        return None
    if url.hostname in ("github.com", "www.github.com") and (blob := _GITHUB_BLOB.fullmatch(url.path)):
        return f"https://raw.githubusercontent.com{blob[1]}{blob[2]}"
    if "/-/blob/" in url.path:
        return urlunsplit(url._replace(path=url.path.replace("/-/blob/", "/-/raw/", 1)))
    return None


def local_path(address: str, folder: Path, root: Path | None = None) -> Path:
    """The file that ``address`` names, seen from ``folder``, with symbolic links resolved.

    ``root`` is the project's, from which a path with a leading ``/`` starts.
    """
    try:
        paths = [Path(os.path.realpath(path)) for path in local_spellings(address, folder, root)]
    except (ValueError, OSError):
        raise Unreadable("the address is not a valid path") from None
    return next((path for path in paths if os.path.lexists(path)), paths[0])


def local_spellings(address: str, folder: Path, root: Path | None) -> list[Path]:
    """Each path that ``address`` may mean."""
    written = address.strip()
    if written[:5].lower() == "file:":
        host, _, path = re.sub(r"^file:(?://)?", "", written, flags=re.IGNORECASE).partition("/")
        written = f"/{path}" if host.lower() in ("", "localhost") else f"{host}/{path}"
    elif scheme := _SCHEME.match(written):
        raise Unreadable(f"`{scheme[1].lower()}:` addresses cannot be checked")
    if drive := _DRIVE.fullmatch(written):
        if os.name != "nt":
            raise Unreadable("the path is on a Windows drive")
        written = drive[1]
    bare = written.rpartition("#")[0] or written
    # A name may really hold `#` or `%20`, so each reading is tried; the plain one is the default.
    names = dict.fromkeys(name.replace("\\", "/") for name in (bare, unquote(bare), written))
    return [
        root / name.lstrip("/") if root and _is_from_root(name, root) else folder / name for name in names
    ]


def _is_from_root(name: str, root: Path) -> bool:
    """A leading `/` means the project's root, as on GitHub, unless the path is plainly this machine's."""
    if not name.startswith("/") or Path(name).is_relative_to(root):
        return False
    top = name.lstrip("/").partition("/")[0]
    is_of_machine = _SYSTEM_FOLDER.fullmatch(top) or top in root.parts[1:2]
    return not is_of_machine or os.path.lexists(root / name.lstrip("/"))
