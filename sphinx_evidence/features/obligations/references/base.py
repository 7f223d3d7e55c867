"""What every type of selection has in common."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sphinx_evidence.core.findings import Finding
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.settings import Selection

if TYPE_CHECKING:
    from sphinx_evidence.code.languages.javascript.scopes import Link


class Population:
    """The files of a selection, as hosts or as a reference."""

    form = re.compile("")
    """The targets that could be of this type."""

    def __init__(self, selection: Selection, library: Library) -> None:
        self.selection, self.library = selection, library
        self.files: dict[str, TaggedFile] = {}
        """By their paths from the selection's root."""
        self.problems: list[Finding] = []
        """What keeps it from being read whole."""

    def load(self) -> None:
        selection = self.selection
        for path in self.paths():
            file = os.path.normpath(f"{selection.root}/{path}" if not os.path.isabs(path) else path)  # noqa: PTH117
            source = self.files[path] = self.library.source(selection.type, file)
            self.problems += [source.failure] if source.failure else []

    def paths(self) -> Iterable[str]:
        return self.library.folders.select(self.selection.root, self.selection.files)

    def path_of(self, source: TaggedFile) -> str:
        return os.path.relpath(source.file, self.selection.root).replace(os.sep, "/")

    def selects(self, unit: Unit) -> bool:
        kinds = self.selection.kinds
        wanted = unit.kinds[0] in kinds or any(kind in kinds for kind in unit.kinds[1:])
        return wanted and not unit.withdrawn

    @cached_property
    def declarations(self) -> list[Unit]:
        """All that its own files declare, selected or not."""
        return [unit for source in self.files.values() for unit in source.units]

    @cached_property
    def hosts(self) -> list[Unit]:
        return [unit for unit in self.declarations if self.selects(unit)]

    @cached_property
    def units(self) -> list[Unit]:
        """What it asks to be answered, as a reference."""
        return self.hosts

    @cached_property
    def sizes(self) -> Counter[Unit]:
        """For all that a tag may name, how many of ``units`` that covers."""
        return Counter(above for unit in self.units for above in unit.lineage())

    @cached_property
    def by_last_name(self) -> dict[str, list[Unit]]:
        found: dict[str, list[Unit]] = {}
        for unit in self.sizes:
            found.setdefault(unit.title.rpartition(".")[2], []).append(unit)
        return found

    def find(self, target: str, citing: str) -> list[Unit]:
        """What ``target`` names, selected or not, when it is written in the file ``citing``."""
        raise NotImplementedError

    def name(self, unit: Unit) -> str:
        """The target that findings, pages and commands use."""
        raise NotImplementedError

    def tag_for(self, unit: Unit, host: TaggedFile) -> str:
        """The start of a citation in ``host``."""
        return f"@evidence {self.name(unit)}"

    def may_hide(self, target: str) -> bool:
        """Whether ``target`` could be in a file that was not read."""
        return bool(self.problems and self.form.match(target))

    def lost_import(self, target: str, host: TaggedFile) -> Link | None:
        """The import that ``target`` starts from, if it leads to no file."""
        return None

    def explain(self, target: str, host: TaggedFile) -> tuple[str, str] | None:
        """Why a target is not found and the fix, where there is more to say than the nearest name."""
        return None

    def spellings(self, target: str, host: TaggedFile) -> list[str]:
        """The targets to suggest in place of ``target``."""
        return self._names

    @cached_property
    def _names(self) -> list[str]:
        return [self.name(unit) for unit in self.sizes]
