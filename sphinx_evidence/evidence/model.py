"""The type that every kind of evidence has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from sphinx_evidence.sources.model import WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.evidence.verdict import Verdict


class Unsure(Exception):
    """Why a source is left for a person, as a lower-case phrase."""


@dataclass(frozen=True)
class Statement:
    """The words that evidence is checked against. With none, only the evidence itself is checked."""

    text: str = ""
    marked: tuple[int, int] | None = None
    """In running text, the part of the sentence that is marked."""
    markup: str = ""
    """As written, which shows what is in code font."""
    prints: bool = False
    """The marked part is to be replaced by today's value."""
    evidence: tuple[Evidence, ...] = ()
    """All that is given for it."""


class Part(NamedTuple):
    """Some lines of a file. The lines are 0 where the evidence is gone, or has none."""

    file: Path
    first: int
    last: int
    name: str
    text: str


class Change(NamedTuple):
    """What happened to evidence that no longer holds, for the person who reviews it."""

    before: str = ""
    after: str = ""
    candidates: tuple[str, ...] = ()
    """For a name that is gone, the addresses that may have replaced it."""


@dataclass(frozen=True)
class Case:
    """One piece of evidence that is being repaired or reviewed, with all that this needs."""

    statement: Statement
    verdict: Verdict
    now: ProjectFiles
    then: Callable[[], ProjectFiles]
    """Returns the last commit at which it held or, if it holds, the one that wrote it. Raises ``Unsure``."""
    touched: Callable[[], list[Path]]
    """Returns the files that are new or edited since then."""
    check: Callable[[WrittenSource, Statement], Verdict]
    """A build's check, for trying another source."""
    may_name: bool = False
    """A repair may also turn a line locator or a weak quote into an address with a name."""
    is_shallow: bool = False

    def require_history(self) -> None:
        """Raise ``Unsure`` in a clone that may lack the commit which wrote the source."""
        if self.is_shallow:
            raise Unsure(
                "this shallow clone cannot show that the code is as it was; run `git fetch --unshallow`"
            )


@dataclass(frozen=True)
class Evidence(ABC):
    """A kind is a subclass, listed in ``kinds``. It must say how it is recognised and checked."""

    written: WrittenSource

    option: ClassVar[str] = ""
    """The option of ``claim`` that gives it, if it has one of its own."""
    companion: ClassVar[str] = ""
    example: ClassVar[str] = ""
    """Another option that must go with that one, and a sentence that shows the two."""
    reads_statement: ClassVar[bool] = False
    """Whether ``check`` may give another verdict for another statement."""
    can_print: ClassVar[bool] = False
    """Whether a role with no words can show it."""

    @classmethod
    def parse(cls, written: WrittenSource) -> Self | None:
        """None if the source is of another kind."""
        return cls(written) if written.option == cls.option else None

    @abstractmethod
    def check(self, statement: Statement, files: ProjectFiles) -> Verdict:
        """Read only through ``files``, which records what the verdict rests on."""

    def for_marked_words(self, words: str) -> Evidence:
        """The evidence as it stands for these words in running text."""
        return self

    @property
    def address(self) -> str:
        """As pages and exports give it."""
        return self.written.address

    @property
    def excerpt(self) -> str:
        """The words that the author quotes."""
        return self.written.excerpt

    @property
    def expected(self) -> str:
        """What the author has recorded that the source holds: an excerpt, a value, a pin or a name."""
        return self.excerpt

    @property
    def path(self) -> str:
        """The file that it names, as written. Empty if it names none."""
        return ""

    def file(self, files: ProjectFiles) -> Path | None:
        """The file of the project that it names, whether or not that exists."""
        return files.find(self.path, self.written.place.file) if self.path else None

    def places(self, verdict: Verdict, files: ProjectFiles) -> list[Part]:
        """The lines that it rests on, the main ones first."""
        seen = verdict.seen
        if seen and seen.first:
            return [Part(files.root / seen.file, seen.first, seen.last, seen.name, seen.snippet)]
        file = self.file(files)
        return [Part(file, 0, 0, seen.name if seen else "", "")] if file else []

    def searched(self, files: ProjectFiles) -> list[Path]:
        """The files of which it rests on every line."""
        return []

    def meaning(self, files: ProjectFiles) -> str:
        """What stays the same when it is only moved or reformatted."""
        return self.excerpt or type(self).__name__

    def repair(self, case: Case) -> WrittenSource:
        """The source as it should now be written, if that cannot hide a change. May raise ``Unsure``."""
        return self.written

    def has_changed_since_written(self, case: Case) -> bool:
        """For an unrecorded value or an old pin that holds: whether git shows a change to the code."""
        return False

    def change(self, case: Case) -> Change:
        return Change()

    def confirmed(self, case: Case) -> WrittenSource:
        """The source as it must be written to hold again, for a reviewer who has read the new evidence."""
        raise Unsure(case.verdict.reason)
