"""Settings. One declaration serves the TOML file, ``conf.py``, the schema and the manual."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.core.tables import audit, knowledge, obligations

_TEXT = {"type": "string", "pattern": r"\S"}
_TEXTS = {"type": "array", "items": _TEXT}


def _setting(default: Any, schema: dict[str, Any], about: str) -> Any:
    return field(default_factory=lambda: default, metadata={"schema": {**schema, "description": about}})


def _count(minimum: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": minimum}


@dataclass(frozen=True)
class Config:
    root: Path
    """The project root. A build reads nothing outside it."""

    source_dir: str | None = _setting(
        None, _TEXT, "Sphinx's source folder, from the project root, for commands that are given none."
    )
    conf_dir: str | None = _setting(
        None, _TEXT, "The folder with `conf.py`, from the project root, if you build with `sphinx-build -c`."
    )
    severity: Mapping[str, str] = _setting(
        {},
        {"type": "object", "additionalProperties": {"enum": [level.value for level in Severity]}},
        "Rule ids with the severity that each should have: `error`, `warning`, `info` or `off`.",
    )
    preview: bool = _setting(
        False, {"type": "boolean"}, "Lower all the map contract's rules to warnings, for live preview."
    )
    notice: str | None = _setting(
        None, _TEXT, "Your wording for the notice's general caveat. The facts about each page stay."
    )
    max_age_days: int = _setting(180, _count(0), "Days for which a matched quote keeps a claim verified.")
    old_source_days: int = _setting(
        1825, _count(0), "A map source published this many days before `updatedAt` gets advice."
    )
    max_graph_nodes: int = _setting(
        200, _count(0), "A graph with more nodes, or three times as many edges, is shown as an outline."
    )
    decisions: Sequence[str] = _setting(
        (), _TEXTS, "Globs of the pages that are decision records. Without it they are recognised."
    )
    commit_url: str | None = _setting(
        None,
        {"type": "string", "pattern": r"^https?://.*\{commit\}"},
        "The address of a commit, with `{commit}` in it. Without it the `origin` remote decides.",
    )
    file_url: str | None = _setting(
        None,
        {"type": "string", "pattern": r"^https?://.*\{path\}"},
        "The address of a project file, with `{path}` in it. With it, quotes from files link to them.",
    )
    timeout: float = _setting(
        30, {"type": "number", "exclusiveMinimum": 0}, "Seconds that `verify` allows one source in all."
    )
    max_redirects: int = _setting(5, _count(0), "Redirects that `verify` follows for one source.")
    max_source_bytes: int = _setting(50 * 2**20, _count(1), "The largest source read, after decompression.")
    retries: int = _setting(2, _count(0), "Further tries after a 429 or 5xx answer.")
    connections: int = _setting(32, _count(1), "Requests that `verify` has open at once.")
    connections_per_host: int = _setting(4, _count(1), "Requests open at once to one host.")
    skip_hosts: Sequence[str] = _setting((), _TEXTS, "Globs of hosts that `verify` leaves alone.")
    headers: Mapping[str, Mapping[str, str]] = _setting(
        {},
        {"type": "object", "additionalProperties": {"type": "object", "additionalProperties": _TEXT}},
        "Request headers for each host. `${NAME}` in a value is read from that environment variable.",
    )
    skip_contracts: Sequence[str] = _setting(
        (), _TEXTS, "Patterns, as in `.gitignore`, of files that are not searched for external contracts."
    )
    contract_max_age_days: int = _setting(
        365, _count(0), "Days after its `verified` date at which an external contract is stale."
    )
    audit: Mapping[str, Any] = _setting({}, audit.SCHEMA, "A table of settings for the prose audit.")
    obligations: Sequence[Mapping[str, Any]] = _setting(
        (), obligations.SCHEMA, "A list of tables, each naming files that must answer for others."
    )
    knowledge_base: str | None = _setting(
        None, _TEXT, "The folder of a knowledge base, from the project root, to publish with the site."
    )
    substrate: Mapping[str, Any] = _setting(
        {}, knowledge.SCHEMA, "A table of settings for knowledge bases, as in their `config.yaml`."
    )
    places: Mapping[str, Place] = field(default_factory=dict, compare=False)
    """Where each setting that was given is written."""

    @property
    def lock_path(self) -> Path:
        return self.root / "evidence.lock"


SETTINGS: dict[str, dict[str, Any]] = {f.name: f.metadata["schema"] for f in fields(Config) if f.metadata}
"""Each setting's JSON Schema, by its name in ``conf.py`` less ``evidence_``. TOML has hyphens."""
