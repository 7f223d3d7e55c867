"""The ``evidence`` domain: the pages as read, the roles, the claim index and the inventory."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from docutils import nodes
from sphinx.domains import Domain, Index, IndexEntry, ObjType
from sphinx.roles import XRefRole
from sphinx.util.nodes import make_refnode

from sphinx_evidence.core.i18n import _
from sphinx_evidence.sphinxext.directives import DIRECTIVES
from sphinx_evidence.sphinxext.inline_marks import EvidenceRole

if TYPE_CHECKING:
    from sphinx.addnodes import pending_xref
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.sphinxext.rebuild.build import Build
    from sphinx_evidence.sphinxext.rebuild.record import Record
    from sphinx_evidence.sphinxext.rebuild.setup_state import SetupState

_UNESCAPED = str.maketrans("'\"<>&", "\u2019\u201d\u2039\u203a\uff06")
"""Sphinx's search page escapes an object's name twice, so these get lookalikes."""


class Cite(XRefRole):
    """Works under its short name too, which ``XRefRole`` would take for a role of no domain."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def process_link(
        self, env: BuildEnvironment, refnode: nodes.Element, has_explicit_title: bool, title: str, target: str
    ) -> tuple[str, str]:
        from sphinx_evidence.claims.read import split_pin

        target, pin = split_pin(" ".join(target.split()))
        refnode.attributes.update(refdomain="evidence", reftype=self.kind, pin=pin)
        self.innernodeclass = nodes.inline if has_explicit_title else nodes.literal
        return title if has_explicit_title else target, target


class ClaimIndex(Index):
    name = "claims"
    localname = "Claim index"
    shortname = "claims"

    def generate(
        self, docnames: Iterable[str] | None = None
    ) -> tuple[list[tuple[str, list[IndexEntry]]], bool]:
        build = cast(EvidenceDomain, self.domain).build
        wanted = None if docnames is None else set(docnames)
        entries = (
            IndexEntry(name, 0, page, anchor, "", "", text)
            for page, listing in (build.listings() if build else ())
            for name, anchor, text, _live in listing.claims
            if name and (wanted is None or page in wanted)
        )
        letters = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.name.lower()):
            letters[entry.name[0].lower()].append(entry)
        return sorted(letters.items()), False


class EvidenceDomain(Domain):
    name = "evidence"
    label = "Evidence"
    object_types: ClassVar = {
        "claim": ObjType("claim", "claim"),
        "statement": ObjType("claim"),
        "node": ObjType("map node", "claim"),
        "component": ObjType("component", "claim"),
        "map": ObjType("evidence map", "map"),
    }
    directives: ClassVar = DIRECTIVES
    roles: ClassVar = {"claim": Cite("claim"), "map": Cite("map"), "evidence": EvidenceRole()}
    indices: ClassVar = [ClaimIndex]
    initial_data: ClassVar = {"pages": {}, "contents": {}}

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self.environment_id: str = self.data.setdefault("id", os.urandom(8).hex())
        self.records: dict[str, Record] = self.data["pages"]
        self.contents: dict[str, dict[str, str | None]] = self.data["contents"]
        """For each page, the digests of the files that it was read from."""
        self.setup_state: SetupState | None = None
        self.sources: list[tuple[Path, str]] = []
        """The path and text of the page being read, then of each file that it includes."""
        self.builder: Builder | None = None
        self.build: Build | None = None
        self.resolved: set[str] = set()

    @staticmethod
    def of(env: BuildEnvironment) -> EvidenceDomain:
        return cast(EvidenceDomain, env.get_domain("evidence"))

    @property
    def project(self) -> Project | None:
        return self.build.project if self.build else None

    def clear_doc(self, docname: str) -> None:
        self.records.pop(docname, None)
        self.contents.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        for key in ("pages", "contents"):
            self.data[key].update((name, value) for name, value in otherdata[key].items() if name in docnames)

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        words = {
            "claim": _("claim"),
            "map node": _("map node"),
            "evidence map": _("evidence map"),
            "component": _("component"),
        }
        return words[type.lname]

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for page, listing in self.build.listings() if self.build else ():
            yield from ((name, name, kind, page, anchor, rank) for name, kind, anchor, rank in listing.named)
            for _name, anchor, text, live in listing.claims:
                if live:  # so that a search for its words leads to its anchor, ahead of any page
                    words = " ".join(text.split()).rstrip(".").translate(_UNESCAPED)
                    yield anchor.removeprefix("claim-"), words, "statement", page, anchor, 0

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        """A plain link, for other extensions. Our own roles are resolved with their page's view."""
        if self.project is None:
            return None
        found = (self.project.index.maps if typ == "map" else self.project.index.named).get(target)
        if not (found and found.page):  # another site's claim is on no page here
            return None
        return make_refnode(builder, fromdocname, found.page, found.anchor, contnode)

    def resolve_any_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> list[tuple[str, nodes.reference]]:
        """Nothing: such a link would show no rating, go stale in a rebuild, and clash with page names."""
        return []
