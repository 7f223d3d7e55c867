"""A directive that writes the manual's settings reference from the package's own declarations."""

from __future__ import annotations

import json
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from sphinx_evidence.core.config import SETTINGS, Config


def _table(head: str, rows: list[tuple[str, ...]]) -> str:
    lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *lines])


class Settings(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        rows = []
        for name, schema in SETTINGS.items():
            default = getattr(Config(Path()), name)
            shown = f"`{json.dumps(default)}`" if isinstance(default, int | float) else ""
            rows.append((f"`{name.replace('_', '-')}`", shown, schema["description"]))
        return self.parse_text_to_nodes(_table("| Setting | Default | Meaning |", rows))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("settings-reference", Settings)
    return {"parallel_read_safe": True}
