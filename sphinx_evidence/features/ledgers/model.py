"""A ledger as read from its file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sphinx_evidence.claims.model import Claim, ClaimSource
from sphinx_evidence.core.files import UnreadableFile, read_text
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.positioned import DataPath, Lines, ParseError, Tree, path_text
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.sources.model import WrittenSource

MAX_BYTES, MAX_DEPTH = 16 * 2**20, 200
DECISIONS = ("activate", "skip")
CATEGORIES = ("vendor", "api", "statistic", "legal", "project-status", "comparative")
KINDS = ("primary", "secondary", "none")
CONFIDENCES = ("high", "medium", "low", "none")
DISPOSITIONS = ("verified", "narrowed", "qualified", "removed")


@dataclass(frozen=True)
class Row:
    """One claim of a clean ledger."""

    index: int
    id: str
    first: str
    final: str
    category: str
    confidence: str
    disposition: str
    gap: str
    source: ClaimSource | None
    secondary_reason: str
    place: Place

    @property
    def kept(self) -> bool:
        return self.disposition != "removed"

    def as_claim(self, ledger_name: str) -> Claim:
        sources = (self.source,) if self.source else ()
        name = f"{ledger_name}#{self.id}"
        return Claim(self.final, self.place, name, category=self.category, sources=sources)


@dataclass(frozen=True)
class Ledger:
    file: str
    text: str
    tree: Tree

    @classmethod
    def load(cls, path: Path) -> Ledger:
        """Raises ``UnreadableFile``."""
        text = read_text(path, MAX_BYTES).text
        return cls.parse(str(path.absolute()), text)

    @classmethod
    def parse(cls, file: str, text: str) -> Ledger:
        try:
            return cls(file, text, parse_json(text, MAX_DEPTH))
        except ParseError as error:
            line, _column = Lines(text).position(error.offset)
            raise UnreadableFile(file, f"it is not valid JSON: {error}", line, error.fix) from None

    @property
    def data(self) -> Any:
        return self.tree.data

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    def place(self, path: DataPath) -> Place:
        return Place(self.file, *self._lines.position(self.tree.find(path)[0][2]))

    def finding(self, rule: str, path: DataPath, message: str, fix: str | None = None) -> Finding:
        return finding(rule, self.place(path), message, fix=fix, path=path_text(path))

    @cached_property
    def rows(self) -> list[Row]:
        """Only for a ledger with no defects."""
        return [self._row(index, claim) for index, claim in enumerate(self.data["claims"])]

    def _row(self, index: int, claim: dict[str, Any]) -> Row:
        def text(holder: dict[str, Any], key: str) -> str:
            value = holder.get(key)
            return " ".join(value.encode("utf-8", "replace").decode().split()) if type(value) is str else ""

        given, at, source = claim["source"], ("claims", index), None
        if given["kind"] != "none":
            quote = WrittenSource(
                text(given, "url"),
                text(given, "locator"),
                text(given, "excerpt"),
                self.place((*at, "source", "excerpt")),
                self.place((*at, "source", "locator")) if given.get("locator") else None,
                address_place=self.place((*at, "source", "url")),
            )
            dates = {key: text(given, key) for key in ("published", "accessed")}
            source = ClaimSource(parse_source(quote), kind=given["kind"], **dates)
        return Row(
            index,
            id=text(claim, "id"),
            first=text(claim, "claim"),
            final=text(claim, "final_wording"),
            category=claim["category"],
            confidence=claim["confidence"],
            disposition=claim["disposition"],
            gap=text(claim, "gap"),
            source=source,
            secondary_reason=text(given, "secondary_reason") if given["kind"] == "secondary" else "",
            place=self.place(at),
        )
