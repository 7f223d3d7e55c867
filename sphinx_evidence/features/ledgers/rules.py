"""What makes a ledger defective in itself. No rule assumes the type of any value."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.features.ledgers.model import (
    CATEGORIES,
    CONFIDENCES,
    DECISIONS,
    DISPOSITIONS,
    KINDS,
    Ledger,
)

# fmt: off
declare(
    __name__,
    Rule("ledger-unreadable", Severity.ERROR,
         "A ledger or its draft cannot be opened, or the ledger is not JSON.",
         "Correct the path, or the syntax at the line given."),
    Rule("ledger-field", Severity.ERROR,
         "A ledger's field is missing, blank, or has a value that the format does not allow.",
         "Give the field a value of the kind that the message names."),
    Rule("ledger-activation", Severity.ERROR,
         "A ledger decides `activate` and has no claim, or `skip` and has some.",
         "Use `activate` with at least one claim, or `skip` with none."),
    Rule("ledger-duplicate-id", Severity.ERROR,
         "Two claims in one ledger have the same id.",
         "Give each claim an id of its own."),
    Rule("ledger-source", Severity.ERROR,
         "A source lacks its `url` or `accessed`, or a secondary one its `secondary_reason`.",
         "Add the field, or set the source's `kind` to `none`."),
    Rule("ledger-overstated", Severity.ERROR,
         "A claim's disposition or confidence is more than its source allows.",
         "Find a primary source, or lower the disposition and the confidence."),
    Rule("ledger-gap", Severity.ERROR,
         "A claim that is not `verified` does not state its gap.",
         "Say in `gap` what the source did not bear out."),
    Rule("ledger-wording", Severity.ERROR,
         "A removed claim has a final wording, or a kept claim has none.",
         "Leave `final_wording` empty exactly when the claim is `removed`."),
    Rule("ledger-undated", Severity.ERROR,
         "A kept, time-sensitive claim does not say “as of”, or its source has no `published` date.",
         "Date the wording with “as of”, and give the day on which the source was published."),
    Rule("draft-lacks-wording", Severity.ERROR,
         "A kept claim's final wording is not in the draft.",
         "Put the checked wording in the draft, or check the new wording and record it in the ledger."),
    Rule("draft-keeps-wording", Severity.ERROR,
         "The draft still has a removed claim, or the first wording of one that was reworded.",
         "Take the words out of the draft."),
    Rule("draft-cites-outside", Severity.ERROR,
         "A ledger decides `skip`, and its draft cites a web address outside this repository.",
         "Decide `activate` and record the claims, or cite the project's own files."),
)
# fmt: on

AS_OF = re.compile(r"\bas of\b", re.IGNORECASE)
_Problem = tuple[str, DataPath, str]


class _Kind(NamedTuple):
    name: str
    fits: Callable[[Any], bool]
    required: bool = True


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _one_of(values: Sequence[str]) -> _Kind:
    return _Kind(f"one of {', '.join(f'`{value}`' for value in values)}", lambda value: value in values)


_TEXT = _Kind("text that is not blank", _is_text)
_STRING = _Kind("a string", lambda value: isinstance(value, str))
_OBJECT = _Kind("an object", lambda value: isinstance(value, dict))
_OPTIONAL = _Kind("a string or null", lambda value: isinstance(value, str | None), required=False)
_DATE = _Kind(
    "a real date as YYYY-MM-DD, or null",
    lambda value: value is None or (isinstance(value, str) and parse_date(value) is not None),
    required=False,
)
_TOP = {"artifact": _TEXT, "activation": _OBJECT, "claims": _Kind("a list", lambda v: isinstance(v, list))}
_ACTIVATION = {"decision": _one_of(DECISIONS), "reason": _TEXT}
_CLAIM = {
    "id": _TEXT,
    "claim": _TEXT,
    "category": _one_of(CATEGORIES),
    "time_sensitive": _Kind("true or false", lambda value: isinstance(value, bool)),
    "source": _OBJECT,
    "confidence": _one_of(CONFIDENCES),
    "disposition": _one_of(DISPOSITIONS),
    "final_wording": _STRING,
    "gap": _STRING,
}
_SOURCE = {
    "kind": _one_of(KINDS),
    "published": _DATE,
    "accessed": _DATE,
    "locator": _OPTIONAL,
    "excerpt": _OPTIONAL,
}


def defects(ledger: Ledger) -> list[Finding]:
    return [ledger.finding(*problem) for problem in _problems(ledger.data)]


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False)
    return f"`{text[:60]}{'…' if len(text) > 60 else ''}`"


def _fields(holder: Any, path: DataPath, kinds: Mapping[str, _Kind]) -> Iterator[_Problem]:
    """A holder that is no object has been reported by its own holder."""
    if isinstance(holder, dict):
        for key, kind in kinds.items():
            if key in holder and not kind.fits(holder[key]):
                yield "ledger-field", (*path, key), f"`{key}` must be {kind.name}, not {_shown(holder[key])}"
            elif key not in holder and kind.required:
                yield "ledger-field", (*path, key), f"`{key}` is missing; it must be {kind.name}"


def _problems(data: Any) -> Iterator[_Problem]:
    if not isinstance(data, dict):
        yield "ledger-field", (), f"a ledger must be an object, not {_shown(data)}"
        return
    activation, claims = data.get("activation"), data.get("claims")
    yield from _fields(data, (), _TOP)
    yield from _fields(activation, ("activation",), _ACTIVATION)
    if not isinstance(claims, list):
        return
    decision = activation.get("decision") if isinstance(activation, dict) else None
    if decision == ("skip" if claims else "activate"):
        has = "has claims" if claims else "has no claim"
        yield "ledger-activation", ("activation", "decision"), f"the ledger decides `{decision}`, but {has}"

    first_use: dict[str, int] = {}
    for index, claim in enumerate(claims):
        at = ("claims", index)
        if not isinstance(claim, dict):
            yield "ledger-field", at, f"a claim must be an object, not {_shown(claim)}"
            continue
        if _is_text(name := claim.get("id")) and first_use.setdefault(str(name), index) != index:
            yield "ledger-duplicate-id", (*at, "id"), f"an earlier claim has the id {_shown(name)}"
        malformed = [*_fields(claim, at, _CLAIM), *_fields(claim.get("source"), (*at, "source"), _SOURCE)]
        yield from malformed or (
            (rule, (*at, *path), message) for check in _CHECKS for rule, path, message in check(claim)
        )


def _source(claim: dict[str, Any]) -> Iterator[_Problem]:
    source = claim["source"]
    needs = {"primary": ("url", "accessed"), "secondary": ("url", "accessed", "secondary_reason")}
    for key in needs.get(source["kind"], ()):
        if not _is_text(source.get(key)):
            yield "ledger-source", ("source", key), f"a {source['kind']} source needs `{key}`"


def _strength(claim: dict[str, Any]) -> Iterator[_Problem]:
    kind, disposition, confidence = claim["source"]["kind"], claim["disposition"], claim["confidence"]
    source = "no source" if kind == "none" else f"a {kind} source"
    if disposition in {"secondary": ("verified",), "none": ("verified", "narrowed")}.get(kind, ()):
        yield "ledger-overstated", ("disposition",), f"a claim with {source} cannot be `{disposition}`"
    if confidence in {"secondary": ("high",), "none": ("high", "medium")}.get(kind, ()):
        yield "ledger-overstated", ("confidence",), f"{source} does not allow `{confidence}` confidence"
    if disposition == "verified" and confidence in ("low", "none"):
        yield "ledger-overstated", ("confidence",), "`verified` needs high or medium confidence"
    if disposition != "verified" and not claim["gap"].strip():
        yield "ledger-gap", ("gap",), f"a {disposition} claim must state its gap"


def _wording(claim: dict[str, Any]) -> Iterator[_Problem]:
    wording, removed, source = claim["final_wording"], claim["disposition"] == "removed", claim["source"]
    if removed == bool(wording.strip()):
        message = "a removed claim has a final wording" if removed else "a kept claim has no final wording"
        yield "ledger-wording", ("final_wording",), message
    elif claim["time_sensitive"] and not removed:
        if not AS_OF.search(wording):
            yield "ledger-undated", ("final_wording",), "a time-sensitive claim must say “as of”"
        if source["kind"] != "none" and not source.get("published"):
            yield "ledger-undated", ("source", "published"), "a time-sensitive claim needs `published`"


_CHECKS = (_source, _strength, _wording)


def defects_in_text(text: str) -> list[Finding]:
    return defects(Ledger.parse("ledger", text))
