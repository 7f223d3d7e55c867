"""The ``obligations`` setting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sphinx_evidence.core.settings import REQUIRED, SWITCH, read_table, setting, table_schema

KINDS: dict[str, tuple[str, ...]] = {
    "markdown": ("file", "h1", "h2", "h3", "h4"),
    "rst": ("file", "h1", "h2", "h3", "h4"),
    "swagger": ("operation", "webhook"),
    "prisma": ("model", "column", "relation"),
    "typescript": ("type", "function", "property"),
    "python": ("class", "function", "method", "attribute"),
    "claims": ("claim", "node"),
}
_TEXT = {"type": "string", "minLength": 1}


def _listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _one_or_more(about: str) -> Any:
    return setting(
        (), _TEXT | {"type": ["string", "array"], "items": _TEXT, "minItems": 1}, about, read=_listed
    )


@dataclass(frozen=True, kw_only=True)
class SelectionTable:
    type: str = setting(REQUIRED, {"enum": list(KINDS)})
    files: tuple[str, ...] = _one_or_more(
        "Globs from `root`, applied in order. One that starts with `!` removes files."
    )
    symbol: tuple[str, ...] = _one_or_more("The kinds of unit that count.")
    root: str = setting("", _TEXT, "A folder in the project, from its root.")


@dataclass(frozen=True, kw_only=True)
class ReferenceTable(SelectionTable):
    file: str = setting("", _TEXT, "For `swagger`: the one document.")
    checklist: bool = setting(False, SWITCH, "Every host answers every unit.")
    require_review: bool = setting(False, SWITCH, "Every citation and exclusion needs a current review.")
    require_plain_review: bool = setting(False, SWITCH, "Each needs a review, with or without a fingerprint.")
    no_evidence_exclude: bool = setting(False, SWITCH, "Exclusions are refused.")
    unique_evidence: bool = setting(False, SWITCH, "At most one host cites each unit.")
    single_evidence_per_symbol: bool = setting(False, SWITCH, "Each host cites exactly one unit.")


_REFERENCE = table_schema(ReferenceTable)


@dataclass(frozen=True, kw_only=True)
class ObligationTable(SelectionTable):
    type: str = setting(REQUIRED, {"enum": [name for name in KINDS if name != "swagger"]})
    name: str = setting("", _TEXT, "What findings and pages call it.")
    disabled: bool = setting(False, SWITCH, "Check the entry's settings and nothing else.")
    evidence_exclude_carriers: tuple[str, ...] = _one_or_more(
        "Globs of those of its files that may hold exclusions."
    )
    reference: tuple[ReferenceTable, ...] = setting(
        REQUIRED,
        _REFERENCE | {"type": ["object", "array"], "items": _REFERENCE, "minItems": 1},
        "What the hosts must answer: one table, or a list of them.",
        read=lambda given: tuple(read_table(ReferenceTable, table) for table in _listed(given)),
    )


OBLIGATION_SCHEMA = table_schema(ObligationTable)


@dataclass(frozen=True)
class ObligationSettings:
    obligations: Sequence[Mapping[str, object]] = setting(
        (),
        {"type": "array", "items": {"type": "object"}},
        "A list of tables, each naming files that must answer for others.",
        published={"items": OBLIGATION_SCHEMA},
    )
    """Unchecked: ``read_entries`` checks each by itself, so that a slip in one leaves the others in force."""
