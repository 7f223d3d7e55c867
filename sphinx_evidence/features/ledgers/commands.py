"""``ledger``: check a claim ledger against its draft, or write one from a page."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.options import counted, echo_findings, format_choice
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import read_text, shown_path, write_atomic
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import FORMATS, as_json
from sphinx_evidence.features.ledgers.model import CATEGORIES, MAX_BYTES, Ledger
from sphinx_evidence.features.ledgers.rules import defects

_FILE = click.Path(readable=False, path_type=Path)


@click.group("ledger", invoke_without_command=True, subcommand_metavar="[export PAGE]")
@click.option("--ledger", "file", metavar="FILE", type=_FILE, help="The ledger, in JSON.")
@click.option("--artifact", metavar="FILE", type=_FILE, help="The draft to compare it with.")
@format_choice(FORMATS, default="json")
@click.pass_context
def command(ctx: click.Context, file: Path | None, artifact: Path | None, output_format: str) -> None:
    """Check a claim ledger, and that its draft has the checked wording.

    Exit status: 0 clean, 1 defects, 2 a file could not be read.
    """
    if ctx.invoked_subcommand:
        return
    if file is None:
        raise click.UsageError("name the ledger with --ledger FILE, or use `ledger export PAGE`")
    ledger = Ledger.load(file)
    text = read_text(artifact, MAX_BYTES).text if artifact else ""
    found = defects(ledger)
    if artifact and not found:
        from sphinx_evidence.features.ledgers.draft import Draft, draft_defects

        found = list(draft_defects(ledger, Draft.as_written(str(artifact.absolute()), text)))
    summary = _summary(ledger.data, found)
    summary.update(ledger=str(file), artifact=artifact and str(artifact))
    if output_format == "json":
        click.echo(json.dumps(summary, sort_keys=True))
    else:
        echo_findings(found, output_format)
    if output_format == "text":
        click.echo(
            f"{counted(summary['claims'], 'claims')} checked: {counted(len(found), 'defects')}", err=True
        )
    ctx.exit(1 if found else 0)


def _summary(data: Any, found: list[Finding]) -> dict[str, Any]:
    def member(holder: Any, key: str, kind: type) -> Any:
        return holder[key] if isinstance(holder, dict) and isinstance(holder.get(key), kind) else None

    claims = member(data, "claims", list) or []
    return {
        "ok": not found,
        "decision": member(member(data, "activation", dict), "decision", str),
        "claims": len(claims),
        "dispositions": Counter(filter(None, (member(claim, "disposition", str) for claim in claims))),
        "defects": [f"{item.path}: {item.message}" if item.path else item.message for item in found],
        "findings": as_json(found),
    }


@command.command("export")
@click.argument("page", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", metavar="FILE", type=_FILE, help="Write the ledger here, not to stdout.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option(
    "--category",
    type=click.Choice(CATEGORIES),
    default="vendor",
    show_default=True,
    help="For claims whose own category is not one of a ledger's.",
)
def export(page: Path, out: Path | None, force: bool, category: str) -> None:
    """Write a ledger from the claim directives of PAGE.

    A claim is recorded as verified only if it is rated so. Any other is qualified, and its gap says why.
    """
    from sphinx_evidence.features.ledgers.export import export as ledger_of
    from sphinx_evidence.sphinxext.commands.reader import read_project, source_around

    if out and out.exists() and not force:
        raise EvidenceError(f"{shown_path(out)} exists; use --force to replace it")
    project = read_project(source_around(page))
    name = next((p.name for p in project.pages.values() if Path(p.file).resolve() == page.resolve()), None)
    if name is None:
        raise EvidenceError(f"{shown_path(page)} is not a page of its Sphinx project")
    ledger, uncategorised = ledger_of(project, name, (out.parent if out else Path()).resolve(), category)
    text = json.dumps(ledger, indent=2, ensure_ascii=False) + "\n"
    if out:
        write_atomic(out, text.encode("utf-8", "replace"))
    else:
        click.echo(text, nl=False)
    if uncategorised:
        click.echo(f"note: given the category `{category}`: {', '.join(uncategorised)}", err=True)
