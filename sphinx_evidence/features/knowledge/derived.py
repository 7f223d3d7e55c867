"""The files that follow from the components: indexes, counts, counters and the maps of connections."""

from __future__ import annotations

import copy
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.features.knowledge import tables
from sphinx_evidence.features.knowledge.connections import MAPS, with_map
from sphinx_evidence.features.knowledge.graph import Base
from sphinx_evidence.features.knowledge.read import code_in_name
from sphinx_evidence.features.knowledge.settings import Settings, name_of
from sphinx_evidence.features.knowledge.taxonomy import LEVELS, PREFIX, RELATIONS, TYPES, canonical
from sphinx_evidence.features.knowledge.text import escaped, newline_of

Reader = Callable[[str], str | None]
INDEX, TAXONOMY, NEXT_IDS = (f"metadata/{name}.json" for name in ("index", "taxonomy", "next-ids"))
_LISTED = re.compile(rf'(?:^\|\W{{0,4}}|"(?=[\w-]+"\s*:))((?:{PREFIX})-\d{{1,9}})\b', re.MULTILINE)
"""A code at the start of a table's row, or as a key in JSON."""


class Derived(NamedTuple):
    file: str
    text: str | None
    """As it should be; None if it needs no change, or cannot be given one."""
    faults: list[str]
    rule: str = "kb-index"


class Metadata:
    """The three JSON files, with every key that they have."""

    def __init__(self, base: Base, read: Reader, settings: Settings, name: str = "") -> None:
        self.name, self._settings = name_of(base.root.with_name(name) if name else base.root), settings
        self.texts = {file: read(file) for file in (INDEX, TAXONOMY, NEXT_IDS)}
        self.data = {file: _parsed(text) for file, text in self.texts.items()}
        self.taxonomy: dict[str, Any] = copy.deepcopy(self.data[TAXONOMY] or {})
        # A code is taken once an index has listed it, even if its file is gone.
        listed = (read(f"components/{kind.folder}/INDEX.md") or "" for kind in TYPES.values())
        taken = [code for text in (self.texts[INDEX] or "", *listed) for code in _LISTED.findall(text)]
        taken += (code for c in base.files.values() for code in (c.code, code_in_name(c.file)) if code)
        self.next = dict.fromkeys(TYPES, 1)
        for prefix, number in re.findall(rf'"({PREFIX})"\s*:\s*"?(\d{{1,9}})\b', self.texts[NEXT_IDS] or ""):
            self.next[prefix] = max(int(number), 1)
        for code in taken:
            self.next[code[:2]] = max(self.next[code[:2]], int(code[3:]) + 1)

    def _entry(self, prefix: str) -> dict[str, Any]:
        kinds = self.taxonomy.get("component_types")
        entry = kinds.get(prefix) if isinstance(kinds, dict) else None
        return entry if isinstance(entry, dict) else {}

    def level(self, prefix: str) -> str:
        overrides, entry = self._settings.substrate.substrate_overrides, self._entry(prefix)
        own = overrides.get(self.name) or overrides.get(f"substrate-{self.name}") or {}
        given = self._settings.substrate.verification.get(TYPES[prefix].folder.replace("-", "_"))
        level = next(
            each
            for each in (own.get("default_level"), given, entry.get("verification"), TYPES[prefix].level)
            if each in LEVELS
        )
        floor = entry.get("merged_minimum")
        return str(max(level, floor, key=LEVELS.index) if floor in LEVELS else level)

    def raise_level(self, prefix: str, level: str) -> None:
        """The stricter level of a merge, which no setting lowers."""
        if not isinstance(self.taxonomy.get("component_types"), dict):
            self.taxonomy |= _taxonomy()
        entry = self._entry(prefix) or _taxonomy()["component_types"][prefix]
        self.taxonomy["component_types"][prefix] = entry | {"verification": level, "merged_minimum": level}


def _parsed(text: str | None) -> dict[str, Any] | None:
    try:
        data = json.loads(text or "")
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _taxonomy() -> dict[str, Any]:
    def relationships(code: str) -> dict[str, list[str]]:
        ends = {
            name: [end for end in TYPES if relation.joins(code, end)] for name, relation in RELATIONS.items()
        }
        return {name: codes for name, codes in ends.items() if codes}

    kinds = {
        code: {
            "type": kind.name,
            "directory": kind.folder,
            "description": kind.description,
            "verification": kind.level,
            "relationships": relationships(code),
        }
        for code, kind in TYPES.items()
    }
    return {"version": "1.0.0", "component_types": kinds}


def derived_files(base: Base, metadata: Metadata, read: Reader) -> Iterator[Derived]:
    day, counts = str(today()), Counter(code[:2] for code in base.by_code)
    yield from _table_files(base, escaped(metadata.name), read, counts, day)
    yield from _json_files(base, metadata, read, counts, day)


def _table_files(base: Base, title: str, read: Reader, counts: Counter[str], day: str) -> Iterator[Derived]:
    def table(
        file: str, repair: Callable[[str | None], tuple[str, list[str]]], rule: str = "kb-index"
    ) -> Derived:
        try:
            text, faults = repair(read(file))
        except UnreadableFile as error:
            return Derived(file, None, [error.reason])
        return Derived(file, text if faults else None, faults, rule)

    for kind in TYPES.values():
        members = [component for component in base.by_code.values() if component.code[:2] == kind.code]
        if members or (base.root / "components" / kind.folder).is_dir() or not base.by_code:
            yield table(
                f"components/{kind.folder}/INDEX.md",
                partial(tables.type_index, kind=kind, components=members, today=day),
            )
    links = "".join(f"- [{shown.title}](connections/{name}.md)\n" for name, shown in MAPS.items())
    fresh = f"# {title} Index\n\n| Type | Count | Index |\n\n## Quick Links\n\n{links}"
    fresh += f"\n---\n\n*Last updated: {day}*\n"
    yield table("INDEX.md", lambda text: tables.main_index(text or fresh, counts, day))
    yield table("README.md", lambda text: tables.with_counts(text or "", counts))
    for name in MAPS:
        yield table(f"connections/{name}.md", partial(with_map, name=name, base=base), "kb-connections")


def _json_files(
    base: Base, metadata: Metadata, read: Reader, counts: Counter[str], day: str
) -> Iterator[Derived]:
    counters = metadata.data[NEXT_IDS] or {}
    behind = {
        code: n
        for code, n in metadata.next.items()
        if str(counters.get(code, 1 if counters else None)) != str(n)
    }
    wanted = {
        INDEX: _index(base, metadata, counts, day),
        NEXT_IDS: counters | behind,
        TAXONOMY: metadata.taxonomy or _taxonomy(),
    }
    reasons = {
        INDEX: "it does not list the components as they are",
        NEXT_IDS: f"the counter of {', '.join(behind)} is behind",
    }
    for file, data in wanted.items():
        text, old = metadata.texts[file], metadata.data[file]
        if text and text.strip() and old is None:  # it may hold keys that only its owner can restore
            yield Derived(f"{file}.damaged", text if read(f"{file}.damaged") is None else None, [])
        if data != old:
            if text is None:
                fault = "it is missing"
            elif old is None:
                fault = "it is not a JSON object"
            else:
                fault = reasons.get(file, "its levels changed")
            yield Derived(file, _as_text(data, text or ""), [fault])


def _as_text(data: dict[str, Any], old: str) -> str:
    indent = re.search(r'[\r\n]([ \t]+)"', old)
    text = json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii="\\u" in old)
    return (text + "\n").replace("\n", newline_of(old)).encode("utf-8", "backslashreplace").decode()


def _index(base: Base, metadata: Metadata, counts: Counter[str], day: str) -> dict[str, Any]:
    old = metadata.data[INDEX] or {}
    new = copy.deepcopy(old) or {"substrate": metadata.name, "created": day, "last_updated": day}
    totals = [key for key in ("total_components", "component_count") if key in old] or ["total_components"]
    new |= dict.fromkeys(totals, len(base.by_code))
    listed = old.get("components")
    new["components"] = _index_entries(base, listed if isinstance(listed, dict) else {})
    if isinstance(new.get("types"), dict):
        for code, entry in new["types"].items():
            if isinstance(entry, dict) and "count" in entry:
                entry["count"] = counts[code]
    if new != old:
        new["updated" if "updated" in old else "last_updated"] = day
    return new


def _index_entries(base: Base, listed: dict[str, Any]) -> dict[str, Any]:
    entries = {canonical(key): (key, entry) for key, entry in listed.items() if isinstance(entry, dict)}
    components = {key: entry for key, entry in listed.items() if not canonical(key)}
    for code, component in base.by_code.items():
        key, entry = entries.get(code, (code, {}))
        facts = {
            "code": key,
            "type": component.type.name,
            "title": component.title,
            "file": component.file,
            "status": component.status,
        }
        changed = {
            name: value
            for name, value in facts.items()
            if not _agrees(name, entry.get(name), value, component.type.code)
        }
        components[key] = entry if component.broken and entry else entry | changed
    return components


def _agrees(name: str, written: Any, value: str, prefix: str) -> bool:
    """Other tools spell a type by its code, and a file from another folder."""
    if name == "type":
        return str(written).lower() in (value.lower(), prefix.lower())
    return written == value or (name == "file" and isinstance(written, str) and value.endswith(f"/{written}"))
