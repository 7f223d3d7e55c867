"""The ``evidence`` domain: the pages as read, the roles, the claim index and the inventory."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from docutils import nodes
from sphinx.domains import Domain, Index, IndexEntry, ObjType
from sphinx.roles import XRefRole
from sphinx.util.nodes import make_refnode

from sphinx_evidence.claims.model import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.read import split_pin
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render.page_view import PageView
from sphinx_evidence.sphinxext import view_directives
from sphinx_evidence.sphinxext.claim_directives import ClaimDirective, ClaimSourceDirective
from sphinx_evidence.sphinxext.features.registry import FEATURES
from sphinx_evidence.sphinxext.map_directive import MapDirective

if TYPE_CHECKING:
    from sphinx.addnodes import pending_xref
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment


class Cite(XRefRole):
    """Works under its short name too, which ``XRefRole`` would take for a role of no domain."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def process_link(
        self, env: BuildEnvironment, refnode: nodes.Element, has_explicit_title: bool, title: str, target: str
    ) -> tuple[str, str]:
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
        project = cast(EvidenceDomain, self.domain).project
        wanted = None if docnames is None else set(docnames)
        letters = defaultdict(list)
        for subject in sorted(project.index.claims if project else (), key=lambda s: s.name.lower()):
            if subject.name and (wanted is None or subject.page in wanted):
                entry = IndexEntry(subject.name, 0, subject.page, subject.anchor, "", "", subject.text)
                letters[subject.name[0].lower()].append(entry)
        return sorted(letters.items()), False


class EvidenceDomain(Domain):
    name = "evidence"
    label = "Evidence"
    object_types: ClassVar = {
        "claim": ObjType("claim", "claim"),
        "node": ObjType("map node", "claim"),
        "component": ObjType("component", "claim"),
        "map": ObjType("evidence map", "map"),
    }
    directives: ClassVar = {
        "claim": ClaimDirective,
        "claim-source": ClaimSourceDirective,
        "evidence-map": MapDirective,
        **{view.directive: view for view in view_directives.ViewDirective.__subclasses__()},
        **{name: directive for feature in FEATURES for name, directive in feature.directives.items()},
    }
    roles: ClassVar = {"claim": Cite("claim"), "map": Cite("map")}
    indices: ClassVar = [ClaimIndex]
    initial_data: ClassVar = {"pages": {}}

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        # Only `pages` is cached between builds. The rest is derived from it in each one.
        self.sources: list[tuple[Path, str]] = []
        """The path and text of the page being read, then of each file that it includes."""
        self.builder: Builder | None = None
        self.project: Project | None = None
        self.views: dict[str, PageView] = {}
        self.resolved: set[str] = set()

    @staticmethod
    def of(env: BuildEnvironment) -> EvidenceDomain:
        return cast(EvidenceDomain, env.get_domain("evidence"))

    @property
    def pages(self) -> dict[str, Page]:
        return cast(dict[str, Page], self.data["pages"])

    def clear_doc(self, docname: str) -> None:
        self.pages.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        self.pages.update((name, page) for name, page in otherdata["pages"].items() if name in docnames)

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        words = {
            "claim": _("claim"),
            "map node": _("map node"),
            "evidence map": _("evidence map"),
            "component": _("component"),
        }
        return words[type.lname]

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        if self.project is None:
            return
        for name, shown in self.project.index.maps.items():
            yield name, name, "map", shown.page, shown.anchor, 1
        for name, subject in self.project.index.named.items():
            kind = "claim" if subject.claim else "node" if subject.node else "component"
            searchable = 1 if name == subject.name else -1  # an alias can be linked to, but is not listed
            line = " ".join(name.split())
            yield line, line, kind, subject.page, subject.anchor, searchable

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
        return make_refnode(builder, fromdocname, found.page, found.anchor, contnode) if found else None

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
