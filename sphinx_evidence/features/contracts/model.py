"""One record, as it is written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from sphinx_evidence.core.findings import Finding, Place, finding

MARKER = "external-contract"
_FIELD = re.compile(r"([A-Za-z][\w-]*):(.*)")


@dataclass
class Record:
    place: Place
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """Where each field is written."""
    findings: list[Finding] = field(default_factory=list)

    @classmethod
    def parse(cls, place: Place, body: Iterable[tuple[int, str]]) -> Record:
        """``body`` has each line's number and its text, less any comment marker."""
        record = cls(place)
        for number, text in body:
            match = _FIELD.fullmatch(text.strip())
            if match and match[1] not in record.fields:
                value = match[2].strip()
                quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
                record.fields[match[1]], record.lines[match[1]] = value[1:-1] if quoted else value, number
            elif text.strip():
                wrong = (
                    f"`{match[1]}` is given twice" if match else f"`{text.strip()[:60]}` is not `key: value`"
                )
                record.findings.append(finding("contract-syntax", Place(place.file, number), wrong))
        return record

    def place_of(self, name: str) -> Place:
        return Place(self.place.file, self.lines.get(name, self.place.line))

    @property
    def verified(self) -> date | None:
        try:
            return date.fromisoformat(self.fields.get("verified", ""))
        except ValueError:
            return None

    def age(self, today: date) -> int | None:
        """In days."""
        return max((today - self.verified).days, 0) if self.verified else None
