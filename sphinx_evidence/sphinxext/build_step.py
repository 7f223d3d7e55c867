"""How a feature joins a build."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.model import FeatureEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.sphinxext.context import BuildContext

if TYPE_CHECKING:
    from sphinx_evidence.render.blocks import Block
    from sphinx_evidence.render.page_view import PageView

_Entry = TypeVar("_Entry", bound=FeatureEntry)


class BuildStep(Generic[_Entry]):
    """One instance serves one analysis, after all pages are read. The hooks run in the order below.

    It runs in every build, with each page that holds one of its entries, so a rebuild cannot differ from a
    clean build. ``check`` and the other project-wide commands stop after ``check``.
    """

    needs_every_claim = False
    """Otherwise a rebuild leaves out the entries of the pages that nothing has reached."""

    def __init__(self, context: BuildContext) -> None:
        self.context, self.app, self.config = context, context.app, context.config

    def expand(self, pages: dict[str, Page]) -> None:
        """Replace a page with a copy that holds more entries, such as the claims of a file that it names."""

    def extend(self, index: Index) -> None:
        """Add subjects that claims and roles may name."""

    def check(self, project: Project) -> Iterable[Finding]:
        """Claims are rated by now. The configured severities are applied to what this yields."""
        return ()

    def view(self, page: str, entry: _Entry) -> Block | None:
        """What stands in the place of one of this feature's own entries."""
        return None

    def annotated_pages(self) -> Iterable[str]:
        """Those to which ``annotate`` adds anything. Their views are made in every build."""
        return ()

    def annotate(self, page: str, view: PageView) -> None:
        """Add to any page: to ``view.sections``, or to the claim cards in ``view.parts``."""

    def is_inside(self, file: str) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.config.root)

    def inside(self, file: str) -> Path:
        """A build reads nothing outside the project root."""
        if not self.is_inside(file):
            raise UnreadableFile(file, "it is outside the project root")
        return Path(file)


def entries_of(pages: Mapping[str, Page], kind: type[_Entry]) -> Iterator[tuple[Page, int, _Entry]]:
    """Each entry of one kind, with its page and serial number."""
    for page in pages.values():
        yield from ((page, serial, e) for serial, e in page.entries.items() if isinstance(e, kind))
