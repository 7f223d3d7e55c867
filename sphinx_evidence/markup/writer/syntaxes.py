"""The kinds of file that can be edited. Each says how its text is read, spelt and laid out."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.markup.writer import layout, readings
from sphinx_evidence.markup.writer.edit import Splice, spliced

_MYST = re.compile(r"""[`~:]{3}\{[\w:-]+\}|\{evidence\}`|["']evidence["']\)""")


class Syntax:
    is_markdown = False
    is_yaml = False
    gap = r"\s+(?:(?:>|#:?)\s+)*"
    """A pattern for the space between two words, with what may start a line in a quotation or a comment."""

    def read(self, text: str) -> str:
        """What a whole text says, in the form of ``readings``."""
        raise NotImplementedError

    def read_line(self, markup: str) -> str:
        """The reading of some inline markup."""
        return readings.words(markup)

    def spellings(self, text: str) -> list[str]:
        """The ways in which the file may hold this text of a page. The first is used for writing."""
        return [text]

    def laid_out(self, text: str, splices: Sequence[Splice]) -> str:
        """The text after the splices, with room made for them."""
        return spliced(text, splices)


class Rst(Syntax):
    def read(self, text: str) -> str:
        return readings.of_rst(text)

    def read_line(self, markup: str) -> str:
        return readings.of_rst_line(markup)

    def laid_out(self, text: str, splices: Sequence[Splice]) -> str:
        return spliced(text, layout.with_room_in_rst(text, splices))


class Markdown(Syntax):
    is_markdown = True

    def read(self, text: str) -> str:
        return readings.of_markdown(text)

    def read_line(self, markup: str) -> str:
        return readings.of_markdown_line(markup)

    def laid_out(self, text: str, splices: Sequence[Splice]) -> str:
        fences = layout.safe_fences(text, splices)
        if "eval-rst" in text:
            splices = layout.with_room_in_rst(text, splices)
        return spliced(text, [*splices, *fences])


class Notebook(Syntax):
    is_markdown = True
    gap = r"""(?:[ \t>]|\\[nrt](?:",\s*")?)+"""

    def read(self, text: str) -> str:
        return readings.of_notebook(text)

    def read_line(self, markup: str) -> str:
        return readings.of_markdown_line(markup)

    def spellings(self, text: str) -> list[str]:
        return [json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (False, True)]


class Data(Syntax):
    """JSON or YAML."""

    gap = r"\s+"

    def __init__(self, *, is_yaml: bool) -> None:
        self.is_yaml = is_yaml

    def read(self, text: str) -> str:
        return readings.of_data(text, is_yaml=self.is_yaml)


def syntax_of(path: Path, text: str) -> Syntax:
    """By the file's suffix. A file that a page includes may have any, and is known by its markup."""
    suffix = path.suffix.lower()
    if suffix in (".json", ".yaml", ".yml"):
        return Data(is_yaml=suffix != ".json")
    if suffix == ".ipynb":
        return Notebook()
    if suffix in (".md", ".markdown", ".myst") or (suffix != ".rst" and _MYST.search(text)):
        return Markdown()
    return Rst()
