"""The ``obligations`` setting."""

from typing import Any

SCHEMA: dict[str, Any] = {"type": "array"}
