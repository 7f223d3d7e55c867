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


# external-contract:
#   source: https://graphviz.org/docs/outputs/json/
#   version: as bundled in pygraphviz 2
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: json0 gives box centres in points with y upward, and keeps a fixed size that was given in inches.
#   reverify: tests/contracts/test_assumptions.py::test_graphviz_reports_fixed_boxes_in_points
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
