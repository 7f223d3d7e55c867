"""Answers kept for conditional requests. The server is always asked, so an entry is never trusted alone."""

from __future__ import annotations

import contextlib
import hashlib
import json
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.cache import digest, digest_of
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import write_atomic

_KEEP_SECONDS = 90 * 86400


class Entry(NamedTuple):
    conditions: dict[str, str]
    """The headers that ask whether it has changed."""
    content_type: str
    body: bytes


class Cache:
    """A cache that cannot be read or written only makes the run slower."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, url: str) -> Entry | None:
        path = self._path(url)
        try:
            seal, _, data = path.read_bytes().partition(b"\n")
            if seal != _seal(url, data):
                return None
            head, _, body = data.partition(b"\n")
            conditions, content_type = json.loads(head)
            path.touch()
        except (OSError, ValueError, TypeError):
            return None
        return Entry(conditions, content_type, body)

    def put(self, url: str, headers: Mapping[str, str], body: bytes) -> None:
        conditions = _conditions(headers)
        with contextlib.suppress(EvidenceError, OSError):
            if not conditions or "no-store" in headers.get("Cache-Control", "").lower():
                self._path(url).unlink(missing_ok=True)
                return
            data = json.dumps([conditions, headers.get("Content-Type", "")]).encode() + b"\n" + body
            write_atomic(self._path(url), [_seal(url, data), b"\n", data])

    def drop_unused(self) -> None:
        with contextlib.suppress(OSError):
            for path in self._folder.iterdir():
                if path.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    path.unlink()

    def _path(self, url: str) -> Path:
        return self._folder / hashlib.sha256(url.encode("utf-8", "replace")).hexdigest()


def _seal(url: str, data: bytes) -> bytes:
    return digest_of((url, digest(data))).encode()


def _conditions(headers: Mapping[str, str]) -> dict[str, str]:
    conditions = {"If-None-Match": headers["ETag"]} if headers.get("ETag") else {}
    # A page that changed in the second that it was sent could change again with the same date.
    with contextlib.suppress(KeyError, ValueError, TypeError):
        age = parsedate_to_datetime(headers["Date"]) - parsedate_to_datetime(headers["Last-Modified"])
        if age.total_seconds() > 1:
            conditions["If-Modified-Since"] = headers["Last-Modified"]
    return conditions
