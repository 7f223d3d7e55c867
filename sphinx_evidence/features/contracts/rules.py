"""What makes a record malformed or stale."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.contracts.model import Record

if TYPE_CHECKING:
    from sphinx_evidence.features.contracts.selectors import PythonTests

# fmt: off
declare(
    __name__,
    Rule("contract-syntax", Severity.ERROR,
         "A record has a line that is not `key: value`, a field twice, or a fence that is never closed.",
         "Write each field once, on one line."),
    Rule("contract-field", Severity.ERROR,
         "A record lacks a required field, has an unknown one, or has a value that is not allowed.",
         "Give `source`, `version`, `evidence`, `verified` and `purpose`, each in at most 200 characters."),
    Rule("contract-reverify", Severity.ERROR,
         "An empirical record has no `reverify`, or it names a file or Python test that does not exist.",
         "Name the test or script that checks the behaviour again, as `path` or `path::test`."),
    Rule("contract-unreadable", Severity.ERROR,
         "A file that could hold a record cannot be read.",
         "Make the file readable, or leave it out with `.gitignore` or `skip-contracts`."),
    Rule("contract-stale", Severity.INFO,
         "A record was verified longer ago than `contract-max-age-days`.",
         "Check the behaviour against its source again, then update `verified` and `version`."),
)
# fmt: on

REQUIRED = ("source", "version", "evidence", "verified", "purpose")
FIELDS = (*REQUIRED, "reverify", "capability")
EVIDENCE = ("documentation", "specification", "empirical")
LONGEST = 200
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S+")


@dataclass
class Checker:
    roots: Sequence[Path]
    """The folders from which a ``reverify`` path may start."""
    today: date
    max_age_days: int
    clock: Callable[[], date] = date.today
    """A date is in the future only past this too: a reproducible build may set ``today`` to any old day."""

    def is_stale(self, record: Record) -> bool:
        return (record.age(self.today) or 0) > self.max_age_days

    def check(self, record: Record) -> Iterator[Finding]:
        yield from record.findings
        if not record.fields:
            fix = "Write the fields under it, with two or more spaces after each comment marker."
            yield finding("contract-field", record.place, "the record has no fields", fix=fix)
            return
        if missing := [f"`{name}`" for name in REQUIRED if name not in record.fields]:
            yield finding("contract-field", record.place, f"the record lacks {', '.join(missing)}")
        for name, value in record.fields.items():
            if problem := self._value(record, name, value):
                yield finding("contract-field", record.place_of(name), problem[0], fix=problem[1])
        if problem := self._reverify(record):
            yield finding("contract-reverify", record.place_of("reverify"), problem[0], fix=problem[1])
        if self.is_stale(record):
            message = f"the record was verified {record.age(self.today)} days ago, on {record.verified}"
            yield finding("contract-stale", record.place_of("verified"), message)

    def _value(self, record: Record, name: str, value: str) -> tuple[str, str | None] | None:
        if name not in FIELDS:
            return f"unknown field `{name}`", did_you_mean(name, FIELDS) or f"Use only: {', '.join(FIELDS)}."
        if not value:
            return f"`{name}` is empty", "Give it a value."
        if len(value) > LONGEST:
            return f"`{name}` has {len(value)} characters, and the limit is {LONGEST}", "Shorten it."
        if name == "source" and not _URI.fullmatch(value):
            return f"`source` is not a URI: `{value}`", "Give an address with its scheme and no spaces."
        if name == "evidence" and value not in EVIDENCE:
            fix = did_you_mean(value, EVIDENCE) or f"Use one of: {', '.join(EVIDENCE)}."
            return f"`evidence` cannot be `{value}`", fix
        if name == "verified" and record.verified is None:
            return f"`verified` is not a date: `{value}`", "Write a real date as YYYY-MM-DD."
        if name == "verified" and record.verified and record.verified > max(self.today, self.clock()):
            return (
                f"`verified` is in the future: {value}",
                f"Give the day of the check; today is {self.today}.",
            )
        return None

    def _reverify(self, record: Record) -> tuple[str, str | None] | None:
        target = record.fields.get("reverify", "")
        if not target:
            empirical = record.fields.get("evidence") == "empirical"
            return ("empirical evidence needs `reverify`", None) if empirical else None
        name, _, selector = target.partition("::")
        path = self.locate(name)
        if path is None:
            return f"`reverify` names `{name}`, which does not exist in the project", None
        if not path.is_file():
            return f"`reverify` names `{name}`, which is not a file", "Name the test or script in it."
        return self._tests.problem(path, selector) if selector and path.suffix.lower() == ".py" else None

    @cached_property
    def _tests(self) -> PythonTests:
        from sphinx_evidence.features.contracts.selectors import PythonTests

        return PythonTests(self.roots)

    def locate(self, name: str) -> Path | None:
        if name.strip() and "\0" not in name:
            for root in self.roots:
                path = Path(os.path.realpath(root / name.strip().replace("\\", "/")))
                if os.path.exists(path) and any(map(path.is_relative_to, self.roots)):  # noqa: PTH110 (never raises)
                    return path
        return None
