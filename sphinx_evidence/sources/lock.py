"""``evidence.lock``: what `verify` last learnt about each quote from the web, and each claim of another site.

It is JSON Lines: a version, then one record to a line, sorted. A blank line between records lets
git merge changes to neighbours, and a conflict can never cut a record in two.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field, fields
from datetime import date
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sphinx_evidence.core.files import LINE_BREAK, Decoded, NotText, decode, write_atomic
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.sources.address import without_credentials, without_fragment
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.model import Status, WrittenSource
from sphinx_evidence.sources.normalise import one_line
from sphinx_evidence.sources.site_records import SiteRecord

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator

VERSION = 2
"""It adds the records of other sites. A lock with none is still one of version 1."""
MAX_BYTES = 100 * 2**20
_HEADER = {"format": "sphinx-evidence-lock", "version": 1}
_CONFLICT = re.compile(r"<{7}|={7}|>{7}|\|{7}")
_NEW_FILE = Decoded("", "utf-8", b"")
_DATES = ("checked", "first_matched", "last_matched", "unreachable_since")


class Key(NamedTuple):
    address: str
    locator: str
    excerpt_sha256: str

    @classmethod
    def of(cls, quote: WrittenSource) -> Key:
        """Wrapping an excerpt differently keeps its key; any other edit makes it a new quote."""
        digest = hashlib.sha256(one_line(quote.excerpt).encode("utf-8", "replace")).hexdigest()
        return cls(without_credentials(quote.address), one_line(quote.locator), digest)

    @property
    def words(self) -> tuple[str, str]:
        """What stays the same when a locator is edited."""
        return without_fragment(self.address), self.excerpt_sha256


@dataclass(frozen=True, slots=True)
class Record:
    key: Key
    result: Result
    checked: date
    """When the source was last read; for one that never has been, when it was tried."""
    first_matched: date | None = None
    last_matched: date | None = None
    unreachable_since: date | None = None
    failure: str = ""
    """Why the tries since then have failed. The result is the last one before them."""
    archive: str = ""
    """The archived copy that the result comes from."""
    final_address: str = ""
    content_sha256: str = ""
    extractor: str = ""
    unknown: dict[str, Any] = field(default_factory=dict)
    """Fields that a later release added, kept until the record is replaced."""

    def serves(self, quote: WrittenSource) -> bool:
        """A result from an archived copy counts only for a citation that names that copy."""
        return self.archive in ("", without_credentials(quote.archive))


@dataclass
class Lock:
    path: Path
    records: dict[Key, Record] = field(default_factory=dict)
    sites: dict[tuple[str, str], SiteRecord] = field(default_factory=dict)
    conflicts: list[Finding] = field(default_factory=list)
    """Merge conflicts. Both sides are read, so writing the lock resolves them."""
    damage: list[Finding] = field(default_factory=list)
    """What could not be read, and would be lost by writing the lock."""
    saved: Decoded = _NEW_FILE
    """The file as it was, for its encoding and line ends."""

    @property
    def findings(self) -> list[Finding]:
        return self.conflicts + self.damage

    def record_for(self, quote: WrittenSource) -> Record | None:
        """Its own record. Without one, words that are known to be lost stay so under any locator."""
        key = Key.of(quote)
        if key in self.records:
            return self.records[key]
        latest = max(self.by_words.get(key.words, ()), key=_recency, default=None)
        return latest if latest and latest.result.status.is_lost else None

    @cached_property
    def by_words(self) -> dict[tuple[str, str], list[Record]]:
        """The records as they were read."""
        found: dict[tuple[str, str], list[Record]] = {}
        for record in self.records.values():
            found.setdefault(record.key.words, []).append(record)
        return found

    def write(self, records: Iterable[Record], sites: Iterable[SiteRecord] | None = None) -> bool:
        """Save the records unless that would change nothing, and say whether it did."""
        new = {record.key: record for record in records}
        new_sites = self.sites if sites is None else {record.key: record for record in sites}
        if new == self.records and new_sites == self.sites and not self.conflicts:
            return False
        rows: list[dict[str, Any]] = [_HEADER | {"version": VERSION} if new_sites else _HEADER]
        rows += (_to_json(new[key]) for key in sorted(new))
        rows += (new_sites[key].as_json() for key in sorted(new_sites))
        newline = "\r\n" if "\r\n" in self.saved.text else "\n"
        text = (newline * 2).join(json.dumps(row, ensure_ascii=False) for row in rows) + newline
        write_atomic(self.path, self.saved.bom + text.encode(self.saved.encoding, "backslashreplace"))
        self.records, self.sites, self.conflicts = new, new_sites, []
        return True


def read_lock(path: Path) -> Lock:
    lock = Lock(path)

    def damaged(line: int, message: str, fix: str | None = None) -> Lock:
        lock.damage.append(finding("invalid-lock", Place(str(path), line), message, fix=fix))
        return lock

    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            return damaged(1, f"the lock is not a file of at most {MAX_BYTES >> 20} MiB")
        lock.saved = decode(path.read_bytes())
    except FileNotFoundError:
        return lock
    except OSError as error:
        return damaged(1, f"cannot read the lock: {error.strerror}")
    except NotText as error:
        return damaged(error.line, f"the lock is not text: {error}")

    has_header = False
    for number, line in enumerate(LINE_BREAK.split(lock.saved.text), 1):
        if _CONFLICT.match(line):
            if line.startswith("<") or not lock.conflicts:
                fix = "Run `sphinx-evidence verify`: it keeps the records of both sides."
                place = Place(str(path), number)
                lock.conflicts.append(
                    finding("invalid-lock", place, "the lock has a merge conflict", fix=fix)
                )
        elif line.strip():
            row = _parse(line)
            if isinstance(row, dict) and row.get("format") == _HEADER["format"]:
                version = row.get("version")
                if type(version) is int and version > VERSION:
                    message = f"the lock has version {version}, from a newer sphinx-evidence"
                    return damaged(number, message, "Upgrade sphinx-evidence.")
                has_header = version in (1, VERSION)
            elif not has_header:
                return damaged(number, f"the lock does not start with `{json.dumps(_HEADER)}`")
            elif problem := _add(lock, row):
                damaged(number, f"this line of the lock is damaged: {problem}")
    return lock


def _parse(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _add(lock: Lock, row: Any) -> str | None:
    """Add a record, or say what is wrong with it. Of two for one quote, the later stands."""
    if not isinstance(row, dict):
        return "it is not a JSON object"
    is_of_site = "site" in row and "address" not in row
    if error := next(validator("site_record" if is_of_site else "record").iter_errors(row), None):
        return f"`{error.path[0]}` is not valid" if error.path else error.message
    try:
        if is_of_site:
            claim = SiteRecord.from_json(row)
            lock.sites[claim.key] = max(claim, lock.sites.get(claim.key, claim), key=lambda it: it.recency)
            return None
        record = _from_json(row)
    except ValueError:
        return "it has a date that does not exist"
    other = lock.records.get(record.key)
    if other is None or _recency(record) > _recency(other):
        lock.records[record.key] = record
    return None


def _recency(record: Record) -> tuple[bool, date, bool, str]:
    """On the same day, bad news wins; the text settles the rest, so that the order of sides cannot."""
    status = record.result.status
    return status is not Status.UNREACHABLE, record.checked, status is not Status.MATCHED, repr(record)


@cache
def validator(kind: str) -> Draft202012Validator:
    from jsonschema import Draft202012Validator

    schema = (resources.files("sphinx_evidence") / "schemas" / "lock.schema.json").read_text("utf-8")
    return Draft202012Validator(json.loads(schema)["$defs"][kind])


def _to_json(record: Record) -> dict[str, Any]:
    """A flat object, without the fields that have their default."""
    row: dict[str, Any] = record.key._asdict()
    row["status"] = record.result.status
    for holder in (record, record.result):
        for item in fields(holder):
            value = getattr(holder, item.name)
            if item.name not in ("key", "result", "unknown") and (value or item.default is MISSING):
                row[item.name] = value.isoformat() if isinstance(value, date) else value
    return row | record.unknown


def _from_json(row: dict[str, Any]) -> Record:
    rest = dict(row)

    def take(holder: type) -> dict[str, Any]:
        names = [item.name for item in fields(holder) if item.name not in ("key", "result", "unknown")]
        values = {name: _frozen(rest.pop(name)) for name in names if name in rest}
        return values | {name: date.fromisoformat(values[name]) for name in _DATES if name in values}

    key = Key(*(rest.pop(name) for name in Key._fields))
    rest["status"] = Status(rest["status"])
    return Record(key, Result(**take(Result)), **take(Record), unknown=rest)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
