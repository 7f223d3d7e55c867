"""A page as Sphinx's environment keeps it: in two parts, since a rebuild needs the entries of few pages."""

from __future__ import annotations

import pickle
import zlib
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sphinx_evidence.claims.page import Page


class Record(NamedTuple):
    outline: bytes
    content: bytes

    @staticmethod
    def of(page: Page) -> Record:
        content = zlib.compress(pickle.dumps((page.entries, page.findings)), 1)
        return Record(pickle.dumps(replace(page, entries={}, findings=[])), content)

    def load(self, *, whole: bool) -> Page:
        page: Page = pickle.loads(self.outline)
        if whole:
            page.entries, page.findings = pickle.loads(zlib.decompress(self.content))
        return page
