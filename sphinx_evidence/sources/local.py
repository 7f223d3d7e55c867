"""Sources that are files on this machine."""

from __future__ import annotations

import stat
from pathlib import Path

from sphinx_evidence.sources.formats import Content, size_limit
from sphinx_evidence.sources.model import Gone, Unreadable


def read_file(path: Path, max_bytes: int) -> Content:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # reading a pipe or a device might never end
            raise Gone("the path is not a file")
        if status.st_size > max_bytes:
            raise size_limit(max_bytes)
        return Content(path.read_bytes(), path.name, is_file=True)
    except (FileNotFoundError, NotADirectoryError):
        raise Gone("the file does not exist") from None
    except OSError as error:
        raise Unreadable(f"cannot read the file: {(error.strerror or 'unknown error').lower()}") from None
