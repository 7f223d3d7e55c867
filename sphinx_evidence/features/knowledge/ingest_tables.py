"""Proposing a component for each row of Substrate's own tables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.files import read_text
from sphinx_evidence.features.knowledge.change import relative
from sphinx_evidence.features.knowledge.ingest_source import note_if_outside
from sphinx_evidence.features.knowledge.model import CitedSource
from sphinx_evidence.features.knowledge.plain_tables import PlainTable, TableRow
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.text import clean, escaped, shortened
from sphinx_evidence.sources.model import MAX_EXCERPT


def ingest_tables(
    proposal: Proposal, tables: Sequence[PlainTable], project: Path, tags: Sequence[str]
) -> None:
    note_if_outside(proposal, tables[0].file, project)
    for table in tables:
        file = table.file
        if table.type is None:
            proposal.notes.append(f"`{file.name}` was left out, as a base has no such type.")
            continue
        url = relative(file.name, file.parent, proposal.index.root)
        for row in table.rows():
            quote = shortened(clean(row.description), MAX_EXCERPT).removesuffix("…")
            proposal.add(
                table.type.code,
                shortened(clean(row.title), 200),
                escaped(row.description),
                details=_details(row, file.parent),
                sources=[CitedSource(url, f"{file.name} table", str(today()), f"L{row.line}", quote)],
                tags=list(tags),
            )
    proposal.notes.append(
        "Only the tables and their rows' own files were read; ingest other documents by name."
    )


def _details(row: TableRow, folder: Path) -> str:
    """A row may have a file of its own, whose name starts with its id. Here it gets a new code."""
    parts = list(map(escaped, row.others))
    if re.search(r"\d$", row.id):
        parts.append(f"Its id in Substrate is `{row.id}`.")
        for file in sorted(folder.glob(f"{row.id}[!0-9]*")):
            parts += [read_text(file, 2**20).text] if file.is_file() and not file.is_symlink() else []
    return "\n\n".join(parts)
