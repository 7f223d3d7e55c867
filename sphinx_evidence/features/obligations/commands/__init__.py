"""``sphinx-evidence obligations``: check that every unit is answered, review an answer, trace an impact."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from sphinx_evidence.cli.options import (
    advice_option,
    counted,
    editing,
    fail_on_option,
    finish,
    format_choice,
    format_option,
    require_valid_settings,
)
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import settle
from sphinx_evidence.core.reporters import as_json, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.obligations import reviews
from sphinx_evidence.features.obligations.commands import report
from sphinx_evidence.features.obligations.impact import impact
from sphinx_evidence.features.obligations.lookup import tags_to_review, units_named
from sphinx_evidence.features.obligations.results import Trace
from sphinx_evidence.features.obligations.settings import read_entries
from sphinx_evidence.features.obligations.trace import needs_claims, trace_obligations

_folder_argument = click.argument("folder", required=False, type=click.Path(path_type=Path))


class _ChecksByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["check", *args])


@click.group("obligations", cls=_ChecksByDefault)
def command() -> None:
    """Check that every requirement, decision and API operation is answered.

    With no subcommand this is `obligations check [FOLDER]`, which takes --format.
    """


def _trace(folder: Path | None) -> Trace:
    if folder and not folder.exists():
        raise EvidenceError(f"{folder} is not a folder, and no subcommand: those are `review` and `impact`")
    folder = folder.parent if folder and folder.is_file() else folder
    config, problems = load_config(folder or Path.cwd())
    entries, faults = read_entries(config)
    require_valid_settings(settle([*problems, *faults], {}))
    if not entries:
        raise EvidenceError(
            f"no obligation is declared for {shown_path(config.root)}; add `[[obligations]]` to evidence.toml"
        )
    project = None
    if needs_claims(entries):
        from sphinx_evidence.sphinxext.commands.reader import read_project

        project = read_project(folder)
    return trace_obligations(config, entries, project)


@command.command("check")
@_folder_argument
@advice_option
@fail_on_option
@format_option
def check(folder: Path | None, advice: bool, fail_on: set[str], output_format: str) -> None:
    """Report every unit that nothing answers, and every faulty tag.

    FOLDER is any folder of the project. Sphinx is loaded only for entries of the type `claims`.
    """
    trace = _trace(folder)
    findings = settle(trace.findings, trace.library.config.severity)
    if output_format == "json":
        failing = [f for f in findings if f.severity is not Severity.INFO or f.rule in fail_on]
        matrix = [report.obligation_json(obligation) for obligation in trace.obligations]
        shown = as_json(findings if advice else failing)
        click.echo(json.dumps({"version": 1, "findings": shown, "obligations": matrix}))
        sys.exit(1 if failing else 0)
    if output_format == "text":
        for obligation in trace.obligations:
            click.echo(report.summary(obligation), err=True)
    checked = counted(len(trace.obligations), "obligations")
    finish(findings, checked, output_format, advice=advice, fail_on=fail_on)


@command.command("review")
@click.argument("target")
@_folder_argument
@click.option(
    "--at", metavar="FILE[:LINE]", help="Which tag, when several name the target. A host's name will do."
)
@click.option("--note", help="What you checked. With it, the review tag is printed.")
@click.option("--write", is_flag=True, help="Write the review tag beside the tag that it reviews.")
def review(target: str, folder: Path | None, at: str | None, note: str | None, write: bool) -> None:
    """Show a unit beside what answers it, and make one review tag.

    One run reviews one tag: nothing approves in bulk.
    """
    if (note is not None and not note.strip()) or (write and note is None):
        raise click.UsageError("a review needs --note, which says what you checked")
    if write:
        click.get_current_context().with_resource(editing(folder))
    trace = _trace(folder)
    for answers in tags_to_review(trace, target, at, only_one=bool(note)):
        answer, tag = answers[0], answers[0].tag
        report.side_by_side(answers, trace, to_stderr=note is not None)
        opening = f"@{tag.review_name} {tag.target} #{reviews.fingerprint(answers)}"
        if note is None:
            click.echo(one_line(f"If it holds, write: {opening} <what you checked>"))
            click.echo(one_line(f"or run this again with: --at {trace.where(tag)} --note '…' --write") + "\n")
            continue
        text = f"{opening} {' '.join(note.split())}"
        if write:
            line = reviews.write_review(trace, answer, text)
            click.echo(one_line(f"written to {shown_path(tag.place.file)}:{line}"), err=True)
        click.echo(one_line(text))


@command.command("impact")
@click.argument("target")
@_folder_argument
@format_choice(("text", "json"))
def list_impact(target: str, folder: Path | None, output_format: str) -> None:
    """List all that rests on a unit, down the chain of obligations."""
    trace = _trace(folder)
    starts = dict.fromkeys(unit for _obligation, unit in units_named(trace, target))
    steps = [step for unit in starts for step in impact(trace, unit)]
    if output_format == "json":
        click.echo(json.dumps({"version": 1, "target": target, "impact": list(map(report.step_json, steps))}))
    else:
        click.echo(report.impact_text(target, list(starts), steps, trace))
    problems = [item for o in trace.obligations for side in (o.hosts, o.units) for item in side.problems]
    for problem in dict.fromkeys(problems):
        click.echo(one_line(f"the list may be incomplete: {problem.message}"), err=True)
    sys.exit(1 if problems else 0)
