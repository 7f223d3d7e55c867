"""Reading text as people save it, and writing files so that none is ever lost."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import re
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sphinx_evidence.core.errors import EvidenceError, Gone, Unreadable
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.locking import locked

LINE_BREAK = re.compile(r"\r\n?|\n")
"""What ends a line for an editor. ``str.splitlines`` also breaks at form feeds and others."""

_BYTE_ORDERS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
}
"""A file is saved again with the mark and byte order that it had."""


class NotText(ValueError):
    """The bytes are not in a Unicode encoding."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class UnreadableFile(EvidenceError):
    """A file cannot be opened or understood. ``line`` is 0 when no line of it is to blame."""

    def __init__(self, file: str, reason: str, line: int = 0, fix: str | None = None) -> None:
        super().__init__(f"cannot read {shown_path(file)}{f':{line}' if line else ''}: {reason}")
        self.file, self.reason, self.line, self.fix = file, reason, line, fix

    def as_finding(self, rule: str, root: Path, named_at: Place | None = None) -> Finding:
        """With no line to edit in the file, the place to report is where it is named."""
        place = Place(self.file, self.line or 1) if self.line or named_at is None else named_at
        name = shown_path(self.file, root) if Path(self.file).is_relative_to(root) else Path(self.file).name
        return finding(rule, place, f"cannot read `{name}`: {self.reason}", fix=self.fix)


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text, line endings untouched, with what is needed to save it the same way."""

    text: str
    encoding: str
    bom: bytes

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    encoding: str = json.detect_encoding(data)
    bom = data[: len("".encode(encoding))]
    encoding = _BYTE_ORDERS.get(bom, encoding)
    body = data[len(bom) :]
    try:
        return Decoded(body.decode(encoding), encoding, bom)
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"byte 0x{body[error.start]:02X} is not valid {encoding.upper()}"
        raise NotText(message, line) from None


def read_text(path: Path, max_bytes: int) -> Decoded:
    """A text file of bounded size, or ``UnreadableFile``."""
    file = str(path.absolute())
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size  # 0 for a pipe
            data = b"" if size > max_bytes else stream.read(size + 1 if size else max_bytes + 1)
        if max(size, len(data)) > max_bytes:
            raise UnreadableFile(file, f"it is larger than the limit of {max_bytes // 2**20} MiB")
        return decode(data)
    except NotText as error:
        raise UnreadableFile(
            file, f"it is not Unicode text: {error}", error.line, "Save it as UTF-8."
        ) from None
    except (OSError, ValueError) as error:
        raise UnreadableFile(file, str(getattr(error, "strerror", None) or error).lower()) from None


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """A source's bytes. Raises ``Unreadable``."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
            raise Gone("the path is not a file")
        if status.st_size > max_bytes:
            raise size_limit(max_bytes)
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise Gone("the file does not exist") from None
    except OSError as error:
        raise Unreadable(f"cannot read the file: {(error.strerror or 'unknown error').lower()}") from None


def size_limit(max_bytes: int) -> Unreadable:
    size = f"{max_bytes >> 20} MiB" if max_bytes % 2**20 == 0 else f"{max_bytes} bytes"
    return Unreadable(f"the source is larger than {size} (`max-source-bytes`)")


def write_atomic(
    path: Path, data: bytes | Iterable[bytes], before_replacing: Callable[[], None] = lambda: None
) -> None:
    """Replace ``path`` whole or not at all, keeping its permissions and any symbolic link to it."""
    pieces = [data] if isinstance(data, bytes) else data
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(b"".join(pieces))
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        before_replacing()
        temporary.replace(target)
    except OSError as error:
        raise EvidenceError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def replace_unless_edited(path: Path, old: bytes, new: bytes) -> None:
    """For a file that its author may have open: an edit of theirs since ``old`` was read is not lost."""

    def check_unedited() -> None:
        if path.read_bytes() != old:
            raise EvidenceError(f"{shown_path(path)} was edited meanwhile; run the command again")

    if not os.access(path, os.W_OK):  # replacing it would succeed, and ignore the wish behind that
        raise EvidenceError(f"cannot write {shown_path(path)}: it is read-only")
    with locked(Path(os.path.realpath(path)).parent):
        write_atomic(path, new, before_replacing=check_unedited)


def cache_dir() -> Path:
    """The user's cache folder for this tool. Deleting it loses nothing."""
    # A relative path would lead into the checkout, whose files would then be unpickled.
    given = (os.environ.get(name, "") for name in ("XDG_CACHE_HOME", "LOCALAPPDATA"))
    base = next(filter(os.path.isabs, given), "")
    home = os.path.expanduser("~")  # noqa: PTH111 (never raises)
    # With no home, nothing can be made under this path, and every user of the cache does without it.
    return Path(base or (Path(home, ".cache") if Path(home).is_absolute() else os.devnull), "sphinx-evidence")


def shown_path(file: str | Path, base: Path | None = None) -> str:
    """``file`` relative to ``base`` (the working folder by default) when it lies inside it."""
    return _relative(file, base or Path.cwd())


@lru_cache(maxsize=1024)
def _relative(file: str | Path, base: Path) -> str:
    try:
        return Path(file).relative_to(base).as_posix()
    except ValueError:
        return str(file)
