"""API operations (``POST:/orders``) and Prisma's models and fields (``prisma:Order.total``)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.references.base import Population


class _Named(Population):
    """Each unit has one name, whatever file cites it."""

    @cached_property
    def _index(self) -> dict[str, list[Unit]]:
        index: dict[str, list[Unit]] = {}
        for unit in self.declarations:
            index.setdefault(self.name(unit), []).append(unit)
        return index

    def find(self, target: str, citing: str) -> list[Unit]:
        return self._index.get(target, [])


class Operations(_Named):
    form = re.compile(r"[A-Z]+:")

    def load(self) -> None:
        super().load()
        for source in self.files.values() if "webhook" in self.selection.kinds else ():
            if fault := getattr(source, "webhook_fault", None):
                self.problems.append(
                    finding("unparsed-file", Place(source.file, fault.line), str(fault), fix=fault.fix)
                )

    def paths(self) -> Iterable[str]:
        return self.selection.files

    def name(self, unit: Unit) -> str:
        return str(unit.detail[0])

    def explain(self, target: str, host: TaggedFile) -> tuple[str, str] | None:
        if any(name.startswith(f"{target.upper()}:") for name in self._index):
            return "it is a method with no path", f"Join the two with a colon: `{target.upper()}:/path`."
        return None


class Models(_Named):
    form = re.compile("prisma:")

    def load(self) -> None:
        """A field whose type is a model is a relation, in whichever file that model is."""
        super().load()
        models = {unit.title for unit in self.declarations if unit.kinds == ("model",)}
        for unit in self.declarations:
            if unit.kinds == ("column",) and unit.detail[0][1] in models:
                unit.kinds = ("relation",)

    def name(self, unit: Unit) -> str:
        return f"prisma:{unit.title}"
