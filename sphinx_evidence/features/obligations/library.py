"""The project's files, each read once however many obligations name it."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import LINE_BREAK, Decoded, NotText, shown_path
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.obligations.globs import Folders
from sphinx_evidence.features.obligations.model import TaggedFile, Unparsed
from sphinx_evidence.features.obligations.tags import apparent_targets
from sphinx_evidence.sources.formats.charset import decode_declared
from sphinx_evidence.sources.local import read_file

_READERS = {
    "markdown": "MarkdownSource",
    "rst": "RstSource",
    "swagger": "SwaggerSource",
    "prisma": "PrismaSource",
    "typescript": "TypeScriptSource",
    "python": "PythonSource",
}
_MOST_NAMED = 5


class Library:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.folders = Folders()
        self._sources: dict[tuple[str, str], TaggedFile] = {}
        self._real_folder = cache(os.path.realpath)
        self._root = str(config.root).rstrip(os.sep) + os.sep

    def shown(self, file: str) -> str:
        return (
            file[len(self._root) :].replace(os.sep, "/") if file.startswith(self._root) else shown_path(file)
        )

    def is_inside(self, file: str) -> bool:
        folder, _, name = file.rpartition(os.sep)
        linked = os.path.islink(file)  # noqa: PTH114
        real = os.path.realpath(file) if linked else self._real_folder(folder) + os.sep + name
        return real.startswith(self._root)

    def decoded(self, file: str) -> Decoded:
        if "\0" in file or not self.is_inside(file):
            raise Unparsed("it lies outside the project, and nothing there is read")
        try:
            data = read_file(Path(file), self.config.max_source_bytes).data
        except Unreadable as error:
            raise Unparsed(str(error), fix="Correct the path, or leave it out with a `!` glob.") from None
        try:
            return decode_declared(data)
        except NotText as error:
            raise Unparsed(str(error), error.line, "Save the file as UTF-8.") from None

    def text(self, file: str) -> str:
        text = self.decoded(file).text
        return LINE_BREAK.sub("\n", text) if "\r" in text else text

    def reader(self, type_: str) -> Callable[[str, str], TaggedFile]:
        """Raises ImportError for a type whose parser is not installed."""
        reader: Callable[..., TaggedFile] = getattr(
            importlib.import_module(f"{__package__}.readers.{type_}"), _READERS[type_]
        )
        return partial(reader, read=self.text) if type_ == "swagger" else reader

    def source(self, type_: str, file: str) -> TaggedFile:
        """A file that does not parse has no units, and a ``failure``."""
        if (type_, file) not in self._sources:
            text = ""
            try:
                text = self.text(file)
                source = self.reader(type_)(file, text)
            except Unparsed as error:
                source = self._failed(file, text, error)
            except RecursionError:
                source = self._failed(file, text, Unparsed("it is nested too deeply"))
            self._sources[type_, file] = source
        return self._sources[type_, file]

    def _failed(self, file: str, text: str, error: Unparsed) -> TaggedFile:
        source = TaggedFile(file, text)
        message = f"`{self.shown(file)}` cannot be read: {error}"
        if targets := apparent_targets(text):
            more = f" and {len(targets) - _MOST_NAMED} more" if len(targets) > _MOST_NAMED else ""
            message += f"; its tags for `{'`, `'.join(targets[:_MOST_NAMED])}`{more} do not count"
        source.failure = finding("unparsed-file", Place(file, max(error.line, 1)), message, fix=error.fix)
        return source
