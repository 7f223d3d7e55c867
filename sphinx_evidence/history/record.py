"""Reading a published ``evidence.json``, in which nothing is trusted, and comparing it with our own."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib import resources
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.claims.sites.published import EXPORT_VERSION
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.files import read_bytes
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.schema import problems
from sphinx_evidence.history.pairing import Pairing
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.site_records import export_of

Json = dict[str, Any]
_LISTS = {
    "claims": "the claim",
    "maps": "the map",
    "decisions": "the decision",
    "pages_at_risk": "the page at risk",
    "components": "the component",
}
_ABSENT = object()
_LONGEST_VALUE = 200
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Record(NamedTuple):
    name: str
    """Its path or address."""
    data: Json


def read_record(address: str, config: Config, *, allow_private: bool) -> Record:
    """From a file, or from the folder or the web address of a site. Raises ``EvidenceError``."""
    try:
        if is_web(address):
            from sphinx_evidence.sources.fetch.client import Fetcher

            name = without_credentials(export_of(address))
            content = Fetcher(config, allow_private=allow_private).fetch(export_of(address)).content.data
        else:
            name = export_of(address) if Path(address).is_dir() else address
            content = read_bytes(Path(name), config.max_source_bytes)
        return Record(name, _parsed(content))
    except Unreadable as error:
        raise EvidenceError(f"cannot read the record {name}: {error}") from None


def _parsed(content: bytes) -> Json:
    advice = "give the `evidence.json` at the top of the published site"
    try:
        data = json.loads(content, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not JSON at line {error.lineno} ({error.msg.lower()}); {advice}") from None
    except (ValueError, RecursionError):
        raise Unreadable(f"it is not JSON that can be read; {advice}") from None
    if not isinstance(data, dict):
        raise Unreadable(f"it is not a JSON object; {advice}")
    if isinstance(data.get("version"), int) and data["version"] > EXPORT_VERSION:
        raise Unreadable(
            f"it has version {data['version']}, from a newer sphinx-evidence; upgrade to read it"
        )
    schema = (resources.files("sphinx_evidence") / "schemas/evidence.schema.json").read_text("utf-8")
    for path, message, _keyword in problems(data, json.loads(schema)):
        raise Unreadable(f"at `{_spelt(('$', *path))}`, {message}; {advice}")
    if not (parse_date(data["date"]) and data["date"] >= "1970"):
        raise Unreadable(f"no build was made on {data['date']}; {advice}")
    return data


def _object(pairs: list[tuple[str, Any]]) -> Json:
    """Refuse a repeated key: a person would read its first value, and the comparison its last."""
    for key, count in Counter(key for key, _value in pairs).items():
        if count > 1:
            raise Unreadable(f"an object has the key {_shown(key)} twice, which no build writes")
    return dict(pairs)


def differences(record: Record, ours: Json, root: Path) -> Iterator[Finding]:
    """Yield each way in which the record is not what this checkout gives. The likely causes come first."""
    theirs, whole = record.data, Place(record.name)
    # Another release may write other keys. The same one writes the same, so then a missing key counts.
    is_strict = theirs.get("build", {}).get("version") == ours["build"]["version"]
    if "build" in theirs:
        for message, fix in _build_differences(theirs["build"], ours["build"]):
            yield replace(finding("record-differs", whole, message), fix=fix)
    for start, old, new in (((), theirs, ours), (("build",), theirs.get("build", {}), ours["build"])):
        for key in sorted(old.keys() - new.keys()) if is_strict else ():
            yield replace(finding("record-differs", whole, _told((*start, key), old[key], _ABSENT)), fix="")
    for key, noun in _LISTS.items():
        for old, new in _paired(theirs.get(key, []), ours[key]) if key in theirs or is_strict else ():
            name = f"{noun} {_name(old or new)}"
            if old and new:
                found = _compared(old, new, (), is_strict)
                messages = [f"{name}: {_told(*each)}" for each in found if not _is_later_run(ours, *each)]
            else:
                messages = [
                    f"{name} is {'in the record, but not here' if old else 'here, but not in the record'}"
                ]
            place = Place(str(root / new["file"]), new.get("line", 1)) if "file" in new else whole
            yield from (replace(finding("record-differs", place, message), fix="") for message in messages)


def _build_differences(theirs: Json, ours: Json) -> Iterator[tuple[str, str]]:
    """Yield messages, each with its fix."""
    if theirs["commit"] != ours["commit"]:
        old, new = (f"commit {it['commit']}" if it["commit"] else "no git commit" for it in (theirs, ours))
        fix = (
            "Check out the record's commit."
            if theirs["commit"]
            else "Ask for a record that is built from git."
        )
        yield f"the record is of {old}, but this checkout is at {new}", fix
    for file in sorted({*theirs["uncommitted"]} - {*ours["uncommitted"]}):
        yield (
            f"the record used `{file}` with changes that were not committed",
            "Ask for a record of a commit.",
        )
    for file in sorted({*ours["uncommitted"]} - {*theirs["uncommitted"]}):
        yield f"`{file}` has uncommitted changes here", "Undo them, or use a new clone."
    for file in sorted({*theirs["test_reports"]} - {*ours["test_reports"]}):
        yield (
            f"this checkout lacks the test report `{file}`, which the record used",
            "Get it, or run the tests.",
        )
    for file in sorted({*ours["test_reports"]} - {*theirs["test_reports"]}):
        yield f"the record did not use the test report `{file}`", "Move it away."
    for file in sorted({*theirs["files"], *ours["files"]}):
        digests = theirs["files"].get(file, _ABSENT), ours["files"].get(file, _ABSENT)
        if digests[0] != digests[1]:
            yield f"the digest of {_told((file,), *digests)}", ""
    if theirs["date"] != ours["date"]:
        yield f"the record has two dates, {ours['date']} and {theirs['date']}", ""


def _paired(theirs: list[Json], ours: list[Json]) -> Iterator[tuple[Json, Json]]:
    """Yield the entries of two lists side by side. One that has no partner gets an empty one."""
    pairing = Pairing(theirs, ours)
    pairing.by(lambda entry: str(entry.get("id") or entry.get("name") or ""))
    pairing.by(lambda entry: (entry["page"], str(entry.get("statement"))))
    pairing.by(lambda entry: (entry["page"], str(entry.get("anchor"))))
    yield from ((entry, {}) for entry in pairing.old.values())
    for position, entry in enumerate(ours):
        yield theirs[pairing.pairs[position]] if position in pairing.pairs else {}, entry


def _name(entry: Json) -> str:
    name = entry.get("id") or entry.get("name")
    return (
        f"`{name}`" if name else _shown(entry["statement"]) if "statement" in entry else f"`{entry['page']}`"
    )


def _compared(
    old: object, new: object, path: tuple[str | int, ...], is_strict: bool
) -> Iterator[tuple[tuple[str | int, ...], object, object]]:
    """Yield the path and both values of each difference."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**new, **old}:
            # A build from a shallow clone cannot tell who accepted a risk.
            is_untold = key in ("accepted_by", "accepted_on") and old.get(key) is None
            if (is_strict or (key in old and key in new)) and not is_untold:
                yield from _compared(old.get(key, _ABSENT), new.get(key, _ABSENT), (*path, key), is_strict)
    elif isinstance(old, list) and isinstance(new, list):
        for index, (one, other) in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
            yield from _compared(one, other, (*path, index), is_strict)
    elif old != new:
        yield path, old, new


def _is_later_run(ours: Json, path: tuple[str | int, ...], old: object, new: object) -> bool:
    """Whether two reasons differ only in that the tests were run again, after the record's date."""
    is_later = any(day > ours["date"] for day in _DAY.findall(str(new)))
    is_alike = _DAY.split(str(old)) == _DAY.split(str(new))
    return path[-1] == "reason" and bool(ours["build"]["test_reports"]) and is_later and is_alike


def _told(path: tuple[str | int, ...], old: object, new: object) -> str:
    return f"`{_spelt(path)}` is {_shown(old)} in the record, and {_shown(new)} here"


def _spelt(path: tuple[str | int, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:]


def _shown(value: object) -> str:
    text = "absent" if value is _ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
