"""Running Graphviz: the copy inside pygraphviz, or else a ``dot`` on the PATH."""

from __future__ import annotations

import json
import shutil
import subprocess
from functools import cache
from typing import Any


@cache
def _bundled() -> Any:
    try:
        import pygraphviz
    except ImportError:
        return None
    return pygraphviz


def available() -> bool:
    return _bundled() is not None or shutil.which("dot") is not None


def run_dot(source: str) -> dict[str, Any] | None:
    """Graphviz's JSON for a DOT graph, or None when Graphviz is absent or gives up."""
    try:
        if _bundled():
            output = _bundled().AGraph(string=source).draw(format="json0", prog="dot")
        else:
            command = ["dot", "-Tjson0"]
            output = subprocess.run(
                command, input=source.encode(), capture_output=True, check=True, timeout=60
            ).stdout
        result: dict[str, Any] = json.loads(output)
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return result
