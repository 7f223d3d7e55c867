"""The ``audit`` setting."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.settings import REQUIRED, TEXT, TEXTS, count, setting, table_setting

RECORD_FILE = "evidence.names"
PROFILES = ("legal", "medical", "financial", "technical")
REGISTRIES = {
    "doi": "https://doi.org/api/handles",
    "crossref": "https://api.crossref.org/works",
    "arxiv": "https://export.arxiv.org/api/query",
    "rfc": "https://www.rfc-editor.org/rfc",
    "cve": "https://cveawg.mitre.org/api",
    "pep": "https://peps.python.org/api/peps.json",
    "pypi": "https://pypi.org/pypi",
}
MODELS = ("cross-encoder/nli-deberta-v3-xsmall", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")

_ADDRESS = {"type": "string", "pattern": r"^https?://\S+$"}
_VARIABLE = {"type": "string", "pattern": r"^[A-Za-z_][A-Za-z0-9_]*$"}
_ABOUT_THE_KEY = "The environment variable that holds the service's key."
_SEARXNG_NEEDS_URL = {
    "if": {"properties": {"service": {"const": "searxng"}}, "required": ["service"]},
    "then": {"required": ["url"]},
}
_REGISTRY_ADDRESSES = {
    "type": "object",
    "properties": {
        name: _ADDRESS | {"description": f"In place of {url}."} for name, url in REGISTRIES.items()
    },
    "additionalProperties": False,
}


@dataclass(frozen=True)
class SearchTable:
    service: str = setting(REQUIRED, {"enum": ["searxng", "brave"]}, "The API that the address speaks.")
    url: str = setting(
        "https://api.search.brave.com/res/v1/web/search", _ADDRESS, "The address of the search API."
    )
    key_variable: str | None = setting(None, _VARIABLE, _ABOUT_THE_KEY)
    max_queries: int = setting(100, count(), "Queries in one run.")
    interval: float = setting(
        1, {"type": "number", "minimum": 0, "maximum": 3600}, "Seconds between two queries."
    )


@dataclass(frozen=True)
class EndpointTable:
    url: str = setting(
        REQUIRED, _ADDRESS, "The base address of an OpenAI-compatible API, usually ending in `/v1`."
    )
    model: str = setting(REQUIRED, TEXT, "The model to ask.")
    key_variable: str | None = setting(None, _VARIABLE, _ABOUT_THE_KEY)
    timeout: float = setting(
        120, {"type": "number", "exclusiveMinimum": 0, "maximum": 86400}, "Seconds for one answer."
    )


@dataclass(frozen=True)
class AuditTable:
    pages: Sequence[str] = setting(
        (), TEXTS, "Globs of the pages on which every build runs the offline layer."
    )
    track: Sequence[str] = setting(
        (), TEXTS, "Pages and folders, from the project root, that every build compares with `audit.code`."
    )
    code: Sequence[str] = setting((), TEXTS, "The folders and files of the code, from the project root.")
    exclude: Sequence[str] = setting(
        (), TEXTS, "Files that are not audited, in `.gitignore` syntax, from the project root."
    )
    baseline: str | None = setting(None, TEXT, "The file of accepted findings, from the project root.")
    profiles: Sequence[str] = setting(
        (),
        {"type": "array", "items": {"enum": list(PROFILES)}},
        "The domains whose riskiest statements need a source.",
    )
    sources: Sequence[str] = setting(
        (), TEXTS, "Folders and files, from the project root, that are searched for passages."
    )
    primary_hosts: Sequence[str] = setting(
        (), TEXTS, "Globs of hosts whose pages count as primary when a search finds them."
    )
    judge_models: Sequence[str] = setting(
        MODELS,
        TEXTS | {"minItems": 1, "maxItems": 2},
        "For `--judge`, the model that screens and the one that confirms: names or folders.",
    )
    mailto: str | None = setting(
        None, TEXT, "An email address for Crossref, which then allows more requests."
    )
    search: SearchTable | None = table_setting(None, SearchTable, keywords=_SEARXNG_NEEDS_URL)
    endpoint: EndpointTable | None = table_setting(None, EndpointTable)
    registries: Mapping[str, str] = setting({}, _REGISTRY_ADDRESSES)


@dataclass(frozen=True)
class AuditSettings:
    audit: AuditTable = table_setting(AuditTable(), AuditTable, "A table of settings for the prose audit.")


def audit_table(config: Config) -> AuditTable:
    return config.of(AuditSettings).audit


def baseline_path(config: Config) -> Path:
    return config.root / (audit_table(config).baseline or "audit-baseline.json")
