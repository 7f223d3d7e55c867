"""Calling the APIs that the settings name: registries, a search service and a language model."""

from __future__ import annotations

import json
import os
from typing import Any

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.sources.fetch import failures
from sphinx_evidence.sources.fetch.client import Answer, Fetcher

WRONG_SHAPE = (KeyError, IndexError, TypeError, AttributeError, ValueError)
"""What reading an answer raises when it is not laid out as its API documents."""


def client_for(config: Config) -> Fetcher:
    """A service's address is the project's own choice, and is often on its own network."""
    return Fetcher(config, allow_private=True)


def key_from(variable: str, table: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        raise EvidenceError(f"`audit.{table}` needs the environment variable `{variable}`, which is not set")
    if not (key.isascii() and key.isprintable()):
        raise EvidenceError(f"the environment variable `{variable}` has a character that HTTP does not allow")
    return key


def parsed(answer: Answer) -> Any:
    """The JSON of a successful answer, or raise `Unreadable`."""
    if answer.status != 200:
        raise failures.from_status(answer.status, answer.headers)
    try:
        return json.loads(answer.body)
    except (ValueError, RecursionError):
        raise Unreadable("the answer is not JSON") from None
