"""The workflow behind ``verify FILE``: one map, with results in the form that Doubt has."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import now, today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.core.ignored import Ignored
from sphinx_evidence.core.reporters import report
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.findings import weak_advice
from sphinx_evidence.evidence.kinds.quote import verdict_for
from sphinx_evidence.evidence.publishing import Exposure, published
from sphinx_evidence.maps.checks import check_source
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.model import EvidenceMap
from sphinx_evidence.maps.read import edited, load_map
from sphinx_evidence.maps.receipt import excerpt_digest
from sphinx_evidence.maps.stamp import stamp
from sphinx_evidence.maps.validate import check_contract
from sphinx_evidence.sources.address import is_web
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.model import Status, Weakness
from sphinx_evidence.sources.readings import Progress, Reader, Reading
from sphinx_evidence.sources.relocate import MAYBE_TWIN, Relocation, relocate

_STATUSES = {Status.MATCHED: "verified", Status.UNREACHABLE: "unreachable"}


@dataclass(frozen=True)
class MapVerification:
    checked_at: str
    readings: list[Reading]
    results: list[dict[str, Any]]
    """One for each source, as Doubt gives it."""
    relocation: Relocation
    receipt: str | None = None
    output: str | None = None
    """The file that now holds the results."""

    @property
    def ok(self) -> bool:
        return all(result["status"] == "verified" for result in self.results)


def verify_map(
    document: MapDocument,
    evidence_map: EvidenceMap,
    reader: Reader,
    progress: Progress,
    *,
    fix: bool,
    output: Path | None,
) -> MapVerification:
    """If every quote matches, the map is saved to ``output`` with its results."""
    checked_at = now().isoformat(timespec="milliseconds").replace("+00:00", "Z")
    quotes = list(dict.fromkeys(source.quote for source in evidence_map.sources))
    checker = Checker(reader.config, today())
    read = progress(reader.read(quotes), len(quotes))
    by_quote = {reading.quote: _as_a_build_judges(reading, checker) for reading in read}
    readings = [by_quote[source.quote] for source in evidence_map.sources]
    rewrites = fix or output == Path(document.file)
    if rewrites and document.decoded.text != load_map(document.file).decoded.text:
        raise EvidenceError(f"{shown_path(document.file)} changed while its sources were read; run again")
    relocation = Relocation()
    if fix:
        readings, relocation = _fix(readings)
        document = load_map(document.file)
    readings = [_published(reading, reader.config) for reading in readings]
    results = [_result(*each) for each in zip(document.data["sources"], readings, strict=True)]
    verification = MapVerification(checked_at, readings, results, relocation)
    if not verification.ok:
        return verification
    target = os.path.abspath(output) if output else None  # noqa: PTH100 (links are kept)
    receipt = _record(document, [*map(_block, results, readings)], checked_at, target)
    return replace(verification, receipt=receipt, output=target)


def _fix(readings: list[Reading]) -> tuple[list[Reading], Relocation]:
    moved = {reading.quote: reading.corrected for reading in readings if reading.corrected}
    done = relocate({quote: right.quote for quote, right in moved.items()})
    done.refused |= {reading.quote: MAYBE_TWIN for reading in readings if reading.result.maybe_twin}
    return [moved[reading.quote] if reading.quote in done.fixed else reading for reading in readings], done


def _as_a_build_judges(reading: Reading, checker: Checker) -> Reading:
    """A name in a file of the project gets a build's verdict, and is not just searched for."""
    evidence, verdict = check_source(reading.quote, checker)
    if not (verdict.seen and evidence.path):
        return reading
    result = Result(verdict.status, verdict.reason, True, omitted=verdict.omitted, diff=verdict.diff)
    return Reading(reading.quote, replace(result, weakness=verdict.weakness), reading.origin)


def _published(reading: Reading, config: Config) -> Reading:
    """The reading, less the words of a local file that a log may not show."""
    if is_web(reading.quote.address) or not reading.origin.final_address:
        return reading
    exposure = Exposure.CODE if config.show_code else Exposure.CITED
    if Path(reading.origin.final_address) in Ignored(config.root):
        exposure = Exposure.TYPED
    check = published(verdict_for(reading.result), exposure)
    shown = {
        name: getattr(check, name) for name in ("diff", "omitted", "suggested_locator", "suggested_fragment")
    }
    return replace(reading, result=replace(reading.result, **shown))


def _result(source: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """Doubt's fields, then ours where there is something to say."""
    result, origin = reading.result, reading.origin
    status = _STATUSES.get(result.status, "mismatch")
    row = {"message": _message(reading), "sourceId": source["id"], "status": status}
    if result.status is not Status.UNREACHABLE:
        held = "matched" if result.status is Status.MATCHED else "mismatch"
        row = {
            "contentSha256": origin.content_sha256,
            "contentType": origin.content_type,
            "excerptSha256": excerpt_digest(source["excerpt"]),
            "finalUrl": origin.final_address,
            "locatorStatus": held if result.locator_checked else "not-machine-checked",
        } | row
    ours = {
        "check": result.status,
        "suggestedLocator": result.suggested_locator,
        "omitted": result.omitted,
        "weakness": result.weakness,
        "diff": result.diff,
        "archived": reading.archived,
    }
    return row | {name: value for name, value in ours.items() if value}


def _message(reading: Reading) -> str:
    result = reading.result
    text = result.reason
    if result.status is Status.MATCHED and not reading.quote.excerpt:
        text = "what its address names holds"
    elif result.status is Status.MATCHED:
        text = (
            "found at its locator" if result.locator_checked else "found; its locator is not machine-checked"
        )
    if where := result.suggested_locator or (result.suggested_fragment and f"#{result.suggested_fragment}"):
        text += f"; it is at `{where}`"
    if result.weakness:
        why = result.reason if result.weakness == Weakness.NO_RESULT else weak_advice(result.weakness)[0]
        text += f"; it is weak: {why}"
    if result.omitted:
        text += "; it leaves out " + ", ".join(f'"{words}"' if words else "words" for words in result.omitted)
    return f"{text} (archived copy)" if reading.archived else text


def _block(result: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """Empty where no file was searched for a quote, since the block says that an excerpt was matched."""
    if not (reading.quote.excerpt and result["contentSha256"]):
        return {}
    block = {name: result[name] for name in ("contentSha256", "excerptSha256", "finalUrl", "locatorStatus")}
    if not is_web(block["finalUrl"]):  # the map is shared, and this machine's folders are not
        block["finalUrl"] = reading.quote.address
    block |= {"method": "normalized-excerpt-match", "status": "verified"}
    return block | ({"archived": True} if reading.archived else {})


def _record(
    document: MapDocument, blocks: list[dict[str, Any]], checked_at: str, output: str | None
) -> str | None:
    """The receipt of the map with its results in it, which is saved if ``output`` names a file."""
    file = stamp(document, checked_at[:10], [block and {"checkedAt": checked_at} | block for block in blocks])
    stamped = edited(document, file.text)
    validation = check_contract(stamped)
    if not validation.valid:
        raise EvidenceError(
            f"with today's date the map would be invalid\n{report(validation.findings, 'text')}"
        )
    if output == document.file:
        file.save()
    elif output:
        write_atomic(Path(output), _encoded(stamped, output))
    return validation.receipt


def _encoded(document: MapDocument, output: str) -> bytes:
    if document.syntax == "yaml" and output.lower().endswith(".json"):
        return (json.dumps(document.data, indent=2, ensure_ascii=False) + "\n").encode(
            "utf-8", "backslashreplace"
        )
    return document.decoded.encode(document.decoded.text)
