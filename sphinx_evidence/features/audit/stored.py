"""The report as JSON, and reading the audit's files back."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, fields
from functools import cache
from pathlib import Path
from typing import Any

from sphinx_evidence import __version__
from sphinx_evidence.claims.model import Rating
from sphinx_evidence.core.files import UnreadableFile, read_text
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.tree import Lines, ParseError, path_text
from sphinx_evidence.core.reporters import as_json
from sphinx_evidence.features.audit.model import Basis, Evidence, Flag, Layer, Report, Stance, Statement
from sphinx_evidence.features.audit.wording import limits, next_step, reason
from sphinx_evidence.sources.address import is_web

VERSION = 1
_FORMATS = {"report": "sphinx-evidence-audit", "baseline": "sphinx-evidence-audit-baseline"}
_MAX_BYTES = 200 * 2**20


def relative(file: str, root: Path) -> str:
    """A stored path starts at the project root, so that it holds in every checkout."""
    if is_web(file) or not Path(file).is_absolute():
        return file
    try:
        return Path(os.path.relpath(file, root)).as_posix()
    except ValueError:  # another drive
        return file


def as_data(report: Report, root: Path, findings: Iterable[Finding]) -> dict[str, Any]:
    path = cache(lambda file: relative(file, root))

    def placed(statement: Statement) -> dict[str, Any]:
        place = statement.place
        return {"text": statement.text, "file": path(place.file), "line": place.line, "column": place.column}

    def claim(statement: Statement) -> dict[str, Any]:
        return {
            "id": statement.id,
            **placed(statement),
            "category": statement.category,
            "risk": statement.risk,
            "rating": statement.rating.value,
            "basis": statement.basis.value,
            "reason": reason(statement.basis),
            "next_step": next_step(statement),
            "patterns": [asdict(flag) for flag in statement.flags],
            "sources": [asdict(item) | {"address": path(item.address)} for item in statement.evidence],
            "disagrees_with": [{"id": rival.id, **placed(rival)} for rival in statement.rivals],
            "opinion": statement.opinion,
        }

    count = Counter(statement.rating for statement in report.statements)
    return {
        "format": _FORMATS["report"],
        "version": VERSION,
        "generator": f"sphinx-evidence {__version__}",
        "date": report.date,
        "counts": {rating.value: count[rating] for rating in Rating},
        "layers": [asdict(layer) for layer in report.layers.values()],
        "profiles": list(report.profiles),
        "files": list(map(path, report.files)),
        "not_english": list(map(path, report.not_english)),
        "claims": list(map(claim, report.statements)),
        "unfalsifiable": list(map(placed, report.unfalsifiable)),
        "findings": as_json(findings),
        "limits": limits(),
    }


def read_stored(path: Path, kind: str) -> dict[str, Any]:
    """A ``report`` or a ``baseline`` that fits its schema. Raises `UnreadableFile`."""
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113 (these never raise)
        raise UnreadableFile(str(path), "it is not a file")
    text = read_text(path, _MAX_BYTES).text

    def fault(reason: str, offset: int = 0, fix: str | None = None) -> UnreadableFile:
        return UnreadableFile(str(path), reason, Lines(text).position(offset)[0], fix)

    try:
        tree = parse_json(text, 20)
    except ParseError as error:
        raise fault(f"it is not valid JSON: {error}", error.offset, error.fix) from None
    data = tree.data
    if not isinstance(data, dict) or data.get("format") != _FORMATS[kind]:
        raise fault(f"it is not an audit's {kind}, whose `format` is `{_FORMATS[kind]}`")
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise fault("it comes from a newer release", fix="Upgrade sphinx-evidence.")
    if problem := next(_validator(kind).iter_errors(data), None):
        where = tuple(problem.absolute_path)
        raise fault(f"{path_text(where)}: {problem.message[-200:]}", tree.find(where)[0][0])
    return data


@cache
def _validator(kind: str) -> Any:
    from jsonschema import Draft202012Validator

    schema = Path(__file__).parents[2] / "schemas" / f"audit-{kind}.schema.json"
    return Draft202012Validator(json.loads(schema.read_bytes()))


def read_report(path: Path, root: Path) -> Report:
    """Raises `UnreadableFile`. A rating is worked out from its basis again, and never taken as written."""
    data = read_stored(path, "report")
    whole: Callable[[str], str] = cache(lambda file: file if is_web(file) else os.path.normpath(root / file))

    def known(kind: type, row: dict[str, Any]) -> dict[str, Any]:
        """A later release may add fields."""
        return {field.name: row[field.name] for field in fields(kind) if field.name in row}

    def placed(row: dict[str, Any]) -> Statement:
        place = Place(whole(row["file"]), int(row["line"]), int(row["column"]))
        return Statement(row["text"], place, row.get("category", ""), row.get("id", ""))

    def claim(row: dict[str, Any]) -> Statement:
        statement = placed(row)
        statement.risk, statement.basis, statement.opinion = row["risk"], Basis(row["basis"]), row["opinion"]
        statement.flags = [Flag(**known(Flag, flag)) for flag in row["patterns"]]
        statement.rivals = list(map(placed, row["disagrees_with"]))
        for source in row["sources"]:
            typed: dict[str, Any] = {"address": whole(source["address"]), "stance": Stance(source["stance"])}
            statement.evidence.append(Evidence(**known(Evidence, source) | typed))
        if statement.basis is Basis.PASSAGE and not any(item.passage for item in statement.evidence):
            statement.basis = Basis.NOTHING_FOUND
        return statement

    report = Report(data["date"], list(map(whole, data["files"])), list(map(claim, data["claims"])))
    report.unfalsifiable = list(map(placed, data["unfalsifiable"]))
    report.profiles, report.not_english = tuple(data["profiles"]), list(map(whole, data["not_english"]))
    report.layers |= {
        row["name"]: Layer(**known(Layer, row))
        for row in data["layers"]
        if row["name"] in (*report.layers, "code")
    }
    return report
