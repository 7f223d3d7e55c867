"""The ``audit`` setting."""

from typing import Any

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


def _text(about: str, pattern: str = r"\S") -> dict[str, Any]:
    return {"type": "string", "pattern": pattern, "description": about}


def _texts(about: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string", "pattern": r"\S"}, "description": about}


def _address(about: str) -> dict[str, Any]:
    return _text(about, r"^https?://\S+$")


def _table(properties: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


_KEY = _text("The environment variable that holds the service's key.", r"^[A-Za-z_][A-Za-z0-9_]*$")
SCHEMA: dict[str, Any] = _table(
    {
        "pages": _texts("Globs of the pages on which every build runs the offline layer."),
        "exclude": _texts("Files that are not audited, in `.gitignore` syntax, from the project root."),
        "baseline": _text("The file of accepted findings, from the project root."),
        "profiles": {
            "type": "array",
            "items": {"enum": list(PROFILES)},
            "description": "The domains whose riskiest statements need a source.",
        },
        "sources": _texts("Folders and files, from the project root, that are searched for passages."),
        "primary-hosts": _texts("Globs of hosts whose pages count as primary when a search finds them."),
        "judge-models": {
            **_texts("For `--judge`, the model that screens and the one that confirms: names or folders."),
            "minItems": 1,
            "maxItems": 2,
        },
        "search": _table(
            {
                "service": {"enum": ["searxng", "brave"], "description": "The API that the address speaks."},
                "url": _address("The address of the search API."),
                "key-variable": _KEY,
                "max-queries": {"type": "integer", "minimum": 0, "description": "Queries in one run."},
                "interval": {
                    "type": "number",
                    "minimum": 0,
                    "maximum": 3600,
                    "description": "Seconds between two queries.",
                },
            },
            required=["service"],
            **{
                "if": {"properties": {"service": {"const": "searxng"}}, "required": ["service"]},
                "then": {"required": ["url"]},
            },
        ),
        "endpoint": _table(
            {
                "url": _address("The base address of an OpenAI-compatible API, usually ending in `/v1`."),
                "model": _text("The model to ask."),
                "key-variable": _KEY,
                "timeout": {
                    "type": "number",
                    "exclusiveMinimum": 0,
                    "maximum": 86400,
                    "description": "Seconds for one answer.",
                },
            },
            required=["url", "model"],
        ),
        "registries": _table({name: _address(f"In place of {url}.") for name, url in REGISTRIES.items()}),
    }
)
