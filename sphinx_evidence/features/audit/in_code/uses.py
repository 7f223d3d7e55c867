"""What a page or a docstring says of the code, and what comes of asking the code about it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.core.findings import Place


class Site(NamedTuple):
    place: Place
    text: str
    """The sentence, or the line of code."""
    ignored: frozenset[str] = frozenset()
    excuse: str = ""
    """Why what it names need not exist today."""
    is_history: bool = False
    """The page tells how things stood, so what is wrong there is only advice."""
    is_loose: bool = False
    """It may tell of something that the reader is to write. Only the record or git can show it wrong."""
    is_foreign: bool = False
    """Its paragraph may tell of another project or an old release, so git cannot show that either."""


class Parameter(NamedTuple):
    name: str
    site: Site
    default: str = ""
    """As the docs give it, in backticks if it is set as code."""
    unit: str = ""


class NameUse(NamedTuple):
    site: Site
    steps: Name
    origin: str
    """``role``, ``directive``, ``docstring`` for the thing that one is of, ``font``, or that of a `Use`."""
    scopes: tuple[Name, ...] = ()
    """The modules and classes in which a relative name is looked up."""
    parameters: tuple[Parameter, ...] = ()
    written: int = 99
    """How many of the last steps stand at the site itself."""
    group: object = None
    """What the entries of one table or list share."""


class WordUse(NamedTuple):
    """A name with no package before it, such as a setting."""

    site: Site
    word: str
    group: object = None
    """What the entries of one table or list share."""
    is_in_block: bool = False
    is_member: bool = False
    """Of something whose class is not known, so only its spelling can be judged."""


class FlagUse(NamedTuple):
    site: Site
    flag: str
    values: tuple[str, ...] = ()
    command: tuple[str, ...] = ()
    """The words before it on a command line, less other flags."""
    group: object = None


class PathUse(NamedTuple):
    site: Site
    path: str
    line: int = 0
    names: tuple[str, ...] = ()
    """Those that the sentence has in code font, one of which the line may define."""


Use = NameUse | WordUse | FlagUse | PathUse
Kind = Literal["name", "signature", "default", "flag", "path"]


class Outcome(NamedTuple):
    site: Site
    kind: Kind
    name: str
    status: Literal["holds", "wrong", "absent", "unsettled"]
    """What is ``absent`` is not in the code, and is wrong if the record or git shows that it was."""
    message: str = ""
    fix: str | None = None
    rule: str = "name-gone"
    is_gone: bool = False
    """It was absent, and is known to have been the project's."""

    @property
    def is_left(self) -> bool:
        """An example's own variables, which the code lacks too, have no message."""
        return self.status in ("absent", "unsettled") and bool(self.message)
