"""The ``knowledge`` setting."""

from typing import Any

SCHEMA: dict[str, Any] = {"type": "object"}
