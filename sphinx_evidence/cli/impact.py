"""``impact``: what rests on some code, before anyone changes it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sphinx_evidence.cli.options import format_choice
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line

if TYPE_CHECKING:
    from sphinx_evidence.claims.impact import Impact
    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.claims.subjects import Subject


@click.command("impact")
@click.argument("targets", metavar="PATH[#NAME]...", nargs=-1, required=True)
@click.option("--source", metavar="DIR", type=click.Path(path_type=Path), help="The folder with conf.py.")
@format_choice(["text", "json"])
def command(targets: tuple[str, ...], source: Path | None, output_format: str) -> None:
    """List the claims, decisions and obligations that rest on a folder, a file or a name in it.

    Exit status: 0 it ran, whatever it found; 2 could not run.
    """
    from sphinx_evidence.claims.impact import impact
    from sphinx_evidence.sphinxext.commands.reader import read_reached

    project = read_reached(source, targets)
    found = [_as_json(impact(project, target), project) for target in targets]
    if output_format == "json":
        click.echo(json.dumps({"version": 1, "targets": found}))
    else:
        click.echo("\n\n".join("\n".join(_as_text(each)) for each in found))


def _as_json(found: Impact, project: Project) -> dict[str, Any]:
    def claim(subject: Subject) -> dict[str, Any]:
        place = subject.place or subject.sources[0].written.place
        return {
            "id": subject.name or None,
            "statement": subject.wording,
            "file": shown_path(place.file),
            "line": place.line,
        }

    return {
        "target": found.asked,
        "claims": [claim(subject) | {"source": source.written.address} for subject, source in found.direct],
        "dependants": [claim(subject) for subject in found.indirect],
        "decisions": [
            {"page": page, "title": project.pages[page].title, "file": shown_path(project.pages[page].file)}
            for page in found.decisions
        ],
        "obligations": [
            {"file": shown_path(place.file), "line": place.line, "message": words}
            for place, words in found.obligations
        ],
    }


def _as_text(found: dict[str, Any]) -> Iterator[str]:
    def claim(row: dict[str, Any]) -> str:
        return f"{row['file']}:{row['line']}: “{row['statement']}”" + (f" ({row['id']})" if row["id"] else "")

    sections = {
        "Statements that cite it": list(dict.fromkeys(map(claim, found["claims"]))),
        "Statements that rest on those": list(map(claim, found["dependants"])),
        "Decisions": [f"{row['file']}: {row['title']}" for row in found["decisions"]],
        "Obligations": [f"{row['file']}:{row['line']}: {row['message']}" for row in found["obligations"]],
    }
    yield click.style(one_line(found["target"]), bold=True)
    if not any(sections.values()):
        yield "  Nothing in the docs rests on it."
    for title, rows in sections.items():
        if rows:
            yield f"  {title}:"
            yield from (f"    {one_line(row)}" for row in rows)
