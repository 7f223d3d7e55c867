"""The links between components, with each one seen from both of its ends."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.features.knowledge.model import Component, Link
from sphinx_evidence.features.knowledge.taxonomy import EVIDENCE, TYPES, Relation, canonical, meaning


class Tie(NamedTuple):
    """A link as one component sees it, whichever of the two files has it."""

    code: str
    """The other end."""
    relation: Relation | None
    """None for a label or pairing that is the author's own."""
    way: int
    """1 if the relation starts here, -1 if it ends here, 0 if the types cannot settle that."""
    written: str
    """The label, from this file if it has one."""
    note: str
    line: int
    """0 if only the other file has the link."""
    mutual: bool = False

    @property
    def name(self) -> str:
        return self.relation.name if self.relation else ""

    @property
    def label(self) -> str:
        """For a link that only the other file has and whose direction is open, that file's own word."""
        if self.relation and self.way:
            return self.relation.label if self.way > 0 else self.relation.inverse
        return self.written


class Graph(ABC):
    @abstractmethod
    def get(self, code: str) -> Component | None: ...

    @abstractmethod
    def pointing_at(self, code: str) -> Iterable[tuple[str, Link]]:
        """Each link that another file has to ``code``, with that file's code."""

    def require(self, written: str, *types: str) -> Component:
        component = self.get(canonical(written) or "")
        if component is None:
            what = "no component has the code" if canonical(written) else "a code looks like `PR-00001`, not"
            raise EvidenceError(f"{what} `{written}`")
        if component.broken:
            problem = component.problems[0]
            raise EvidenceError(f"{component.file}:{problem.line}: {problem.message}")
        if types and component.code[:2] not in types:
            wanted = " or ".join(TYPES[prefix].name for prefix in types)
            raise EvidenceError(f"`{component.code}` is a {component.type.name}, and this needs a {wanted}")
        return component

    def ties(self, component: Component) -> list[Tie]:
        """Only those whose other end exists."""
        ties: dict[tuple[str, str], Tie] = {}
        for link in component.links:
            relation, way = meaning(link.label, component.code, link.code)
            if self.get(link.code):
                tie = Tie(link.code, relation, way, link.label, link.note, link.line)
                ties.setdefault((link.code, tie.name or link.label.lower()), tie)
        for other, link in self.pointing_at(component.code):
            relation, way = meaning(link.label, other, component.code)
            tie = Tie(other, relation, -way, link.label, link.note, 0)
            key = (other, tie.name or link.label.lower())
            own = ties.get(key)
            ties[key] = own._replace(note=own.note or tie.note, mutual=bool(own.line)) if own else tie
        return sorted(ties.values(), key=lambda tie: (tie.relation is None, tie.label, tie.code))

    def neighbours(self, component: Component, *kinds: tuple[str, int]) -> list[Component]:
        """The components across ties of these relations and ways, less those that are only broken files."""
        codes = dict.fromkeys(tie.code for tie in self.ties(component) if (tie.name, tie.way) in kinds)
        return [other for other in map(self.get, sorted(codes)) if other and not other.broken]

    def evidence_for(self, component: Component) -> list[Component]:
        return self.neighbours(component, ("supported_by", 1), (EVIDENCE.name, 1))

    def against(self, component: Component) -> list[Component]:
        return self.neighbours(component, ("contradicts", -1))

    def arguments_for(self, component: Component) -> list[Component]:
        opposed = self.against(component)
        return [a for a in self.neighbours(component, ("supports", -1), ("argued_by", 1)) if a not in opposed]

    def answers(self, component: Component) -> list[Component]:
        """The solutions and plans that address it."""
        return self.neighbours(component, ("addresses", -1))


class Base(Graph):
    """A whole base in memory."""

    def __init__(self, root: Path, components: Iterable[Component]) -> None:
        self.root = root
        self.files = {component.file: component for component in sorted(components)}
        self.by_code: dict[str, Component] = {}
        """Where two files have one code, the first that can be read."""
        self._incoming: dict[str, list[tuple[str, Link]]] = defaultdict(list)
        for component in sorted(
            self.files.values(), key=lambda c: (c.code[:2], len(c.code), c.code, c.broken)
        ):
            if component.code and self.by_code.setdefault(component.code, component) is component:
                for link in component.links:
                    self._incoming[link.code].append((component.code, link))

    def get(self, code: str) -> Component | None:
        return self.by_code.get(code)

    def pointing_at(self, code: str) -> Iterable[tuple[str, Link]]:
        return self._incoming.get(code, ())

    def sound(self, *types: str) -> list[Component]:
        """Those that could be read, by code; of any type unless some are named."""
        return [c for c in self.by_code.values() if not c.broken and (not types or c.code[:2] in types)]


def listing(root: Path) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Each folder of components, with the files in it that may be one."""
    try:
        folders = sorted(os.scandir(root / "components"), key=lambda entry: entry.name)
        for folder in folders:
            if folder.name[0] != "." and folder.is_dir(follow_symlinks=False):
                found = (e for e in os.scandir(folder) if e.name[-3:].lower() == ".md" and e.name[0] != ".")
                yield f"components/{folder.name}", [e for e in found if e.name.lower() not in _NOT_COMPONENTS]
    except OSError as error:
        raise EvidenceError(
            f"cannot read {error.filename}: {(error.strerror or 'unknown error').lower()}"
        ) from None


_NOT_COMPONENTS = ("index.md", "readme.md")


def read_base(root: Path) -> tuple[Base, dict[str, str]]:
    """Straight from the files, with each one's text."""
    from sphinx_evidence.features.knowledge.read import load

    read = [load(root, f"{folder}/{entry.name}") for folder, entries in listing(root) for entry in entries]
    return Base(root, (c for c, _text in read if c)), {c.file: text for c, text in read if c}
