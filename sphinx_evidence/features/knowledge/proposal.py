"""Proposals: what ``ingest``, ``plan`` and ``expand`` would add, as data that anyone can edit."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.match import Verdict, verdicts
from sphinx_evidence.features.knowledge.model import CitedSource, Component
from sphinx_evidence.features.knowledge.taxonomy import TYPES
from sphinx_evidence.features.knowledge.text import plain

VERSION = 1
_HEADER = """\
# A proposal. Edit anything, set `skip: true` on what you do not want, then run `sphinx-evidence kb apply`.
# Paths start at the base's folder. `[new-1]` in a summary or details becomes that entry's code.
"""


@dataclass
class Proposal:
    index: SearchIndex
    made_by: str
    model: str = ""
    components: list[dict[str, Any]] = field(default_factory=list)
    links: list[dict[str, str]] = field(default_factory=list)
    files: list[dict[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def judge(self, prefix: str, title: str, summary: str, sources: Iterable[CitedSource] = ()) -> Verdict:
        return verdicts(
            [self.index], Component("", prefix, title, summary=plain(summary), sources=list(sources))
        )[0]

    def add(
        self, prefix: str, title: str, summary: str, *, sources: Iterable[CitedSource] = (), **more: Any
    ) -> str:
        """Returns the entry's key. ``summary`` is Markdown."""
        sources = list(sources)
        entry = {
            "key": f"new-{len(self.components) + 1}",
            "type": TYPES[prefix].name,
            "title": title,
            "summary": summary,
        }
        verdict = self.judge(prefix, title, summary, sources)
        more |= {"sources": [source.fields() for source in sources]}
        if verdict.other and verdict.word == "same":
            more["existing"] = verdict.other.code
        elif verdict.other:
            more["note"] = (
                f"{more.get('note', '')} It overlaps {verdict.other.code}: {verdict.reason}.".strip()
            )
        self.components.append(entry | {name: value for name, value in more.items() if value})
        return entry["key"]

    def link(self, start: str, relation: str, end: str) -> None:
        self.links.append({"from": start, "relation": relation, "to": end})

    def as_data(self) -> dict[str, Any]:
        optional = {"model": self.model, "notes": self.notes, "files": self.files}
        head = {
            "version": VERSION,
            "made_by": self.made_by,
            "components": self.components,
            "links": self.links,
        }
        return head | {name: value for name, value in optional.items() if value}


def as_text(data: dict[str, Any], *, as_json: bool) -> str:
    if as_json:
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    import yaml

    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return _HEADER + str(yaml.dump(data, Dumper=dumper, sort_keys=False, allow_unicode=True, width=110))


def schema() -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads(
        (Path(__file__).parents[2] / "schemas/proposal.schema.json").read_bytes()
    )
    return loaded
