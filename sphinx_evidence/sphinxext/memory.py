"""What a build leaves for the next one, so that it need not work out again what cannot have changed.

Each result is kept with all of its inputs. Those that every result shares make up the ``context``.
"""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sphinx.application import Sphinx
from sphinx.domains import IndexEntry

from sphinx_evidence.core import i18n
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.core.inputs import Inputs
from sphinx_evidence.core.rules import Severity

if TYPE_CHECKING:
    from sphinx_evidence.claims.model import Citation, Condition


class Message(NamedTuple):
    """A finding, as Sphinx logs it."""

    severity: Severity
    rule: str
    place: str
    text: str


class Outcome(NamedTuple):
    """All that a build needs from the analysis, unless it has a page of ours or an export to write."""

    messages: list[Message]
    digests: dict[str, str]
    """Of the view of each page that shows anything."""
    exports: dict[str, str]
    """The digest of each file, by its name."""
    objects: list[tuple[str, str, str, str, str, int]]
    claim_index: list[tuple[str, list[IndexEntry]]]
    has_graph: bool


class Grounds(NamedTuple):
    """What an outcome rests on, beside the context and the pages."""

    files: Inputs
    conditions: dict[Condition, bool]
    external: dict[Citation, bool]
    can_draw: bool | None
    """None when there is no graph to draw."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Memory:
    def __init__(self, app: Sphinx, environment: str, config: Config, today: date) -> None:
        """A new ``environment``, as after an upgrade or with ``-E``, starts with no memory."""
        self._folder = Path(app.doctreedir)
        context = (environment, config, today, i18n.edition(), sys.version, _libraries())
        self._context = digest(repr(context).encode())

    def load(self, name: str, key: str = "") -> Any:
        """None when nothing was saved in this context and with this key."""
        header = (self._context + key).encode()
        try:
            with self._path(name).open("rb") as stream:
                return pickle.load(stream) if stream.read(len(header)) == header else None
        except Exception:  # a damaged pickle can raise anything
            return None

    def save(self, name: str, value: object, key: str = "") -> None:
        stream = io.BytesIO()
        stream.write((self._context + key).encode())
        pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
        write_atomic(self._path(name), stream.getvalue())

    def _path(self, name: str) -> Path:
        return self._folder / f"evidence-{name}.pickle"


def _libraries() -> list[int]:
    """Installing or upgrading a library, which may read a source differently, touches its folder."""
    folders = (path for path in map(os.fspath, sys.path) if path.endswith("-packages"))
    return [Path(folder).stat().st_mtime_ns for folder in folders if Path(folder).is_dir()]
