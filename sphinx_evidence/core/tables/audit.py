"""The ``audit`` setting."""

from typing import Any

SCHEMA: dict[str, Any] = {"type": "object"}
