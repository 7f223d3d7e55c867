"""The options and output that the checking commands share."""

from __future__ import annotations

import functools
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.locking import locked
from sphinx_evidence.core.reporters import FORMATS, as_json, one_line, report
from sphinx_evidence.core.rules import RULES, Severity
from sphinx_evidence.core.suggest import did_you_mean

if TYPE_CHECKING:
    from sphinx_evidence.maps.model import Validation


def format_choice(
    formats: Sequence[str], default: str = "text"
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add ``--format`` and its short form ``--json``. The command receives ``output_format``."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @click.option(
            "--format",
            "output_format",
            type=click.Choice(formats, case_sensitive=False),
            help=f"How to print the results.  [default: {default}]",
        )
        @click.option("--json", "json_flag", is_flag=True, help="The same as --format json.")
        @functools.wraps(command)
        def with_format(*args: Any, output_format: str | None, json_flag: bool, **kwargs: Any) -> Any:
            if json_flag and output_format not in (None, "json"):
                raise click.UsageError(f"--json contradicts --format {output_format}")
            return command(*args, output_format="json" if json_flag else output_format or default, **kwargs)

        return with_format

    return decorate


def _rules(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> set[str]:
    names = {name.strip() for value in values for name in value.split(",")}
    for name in sorted(names - RULES.keys()):
        raise click.BadParameter(
            f"no rule is called `{name}`; {did_you_mean(name, RULES) or 'see `explain`'}"
        )
    return names


format_option = format_choice(FORMATS)
advice_option = click.option(
    "--advice", is_flag=True, help="Also show advice and honest states, which never fail."
)
fail_on_option = click.option(
    "--fail-on",
    multiple=True,
    metavar="RULE",
    callback=_rules,
    help="Treat this rule as a warning, such as `overdue` or `quote-stale` in a scheduled run.",
)


def finish(
    findings: Iterable[Finding],
    checked: str,
    output_format: str,
    *,
    advice: bool,
    fail_on: Set[str],
    more_json: Mapping[str, object] | None = None,
) -> NoReturn:
    """Print the findings and a count of them, and exit as ``sphinx-build -W`` would."""
    raised = [
        replace(item, severity=Severity.WARNING)
        if item.rule in fail_on and item.severity is Severity.INFO
        else item
        for item in findings
    ]
    count = Counter(item.severity for item in raised)
    shown = [item for item in raised if advice or item.severity is not Severity.INFO]
    if output_format == "json" and more_json:
        click.echo(json.dumps({**json.loads(report(shown, "json")), **more_json}))
    else:
        echo_findings(shown, output_format)
    if output_format == "text":
        found = f"{counted(count[Severity.ERROR], 'errors')}, {counted(count[Severity.WARNING], 'warnings')}"
        notes = f", {counted(count[Severity.INFO], 'notes')}{'' if advice else ' (see --advice)'}"
        click.echo(f"{checked} checked: {found}{notes if count[Severity.INFO] else ''}", err=True)
    click.get_current_context().exit(1 if count[Severity.ERROR] or count[Severity.WARNING] else 0)


def page_and_name(argument: Path) -> tuple[Path, str] | None:
    """Return the parts of ``PAGE`` or ``PAGE#NAME``, or None for a map's own file."""
    found = re.fullmatch(r"(.*\.(?:md|markdown|myst|rst|ipynb))(?:#(.*))?", argument.name, re.IGNORECASE)
    return (argument.with_name(found[1]), found[2] or "") if found else None


def editing(start: Path | None) -> AbstractContextManager[None]:
    """Hold the project around a folder, so that two commands that edit it run one after the other."""
    return locked(load_config(start or Path.cwd())[0].root)


def require_valid_settings(problems: Sequence[Finding]) -> None:
    if problems:
        raise EvidenceError(f"the settings are not valid\n{report(problems, 'text')}")


def echo_findings(findings: Iterable[Finding], output_format: str, *, err: bool = False) -> None:
    """Print a report, and no blank line when it is empty."""
    if text := report(findings, output_format):
        click.echo(text, err=err)


def validation_json(file: str, validation: Validation) -> dict[str, Any]:
    """The object that ``--json`` prints for one map."""
    return {
        "file": shown_path(file),
        "valid": validation.valid,
        "receipt": validation.receipt,
        "metrics": validation.metrics,
        "findings": as_json(validation.findings),
    }


def echo_validation(file: str, validation: Validation, output_format: str, **extra: Any) -> None:
    """Print the result for one map. ``extra`` adds fields to the JSON object."""
    name = one_line(shown_path(file))
    if output_format == "json":
        click.echo(json.dumps(validation_json(file, validation) | extra))
    elif output_format != "text":
        echo_findings(validation.findings, output_format)
    elif validation.valid:
        click.echo(f"{click.style('VALID', fg='green')} {validation.receipt} {name}")
        click.echo("  " + ", ".join(counted(count, noun) for noun, count in validation.metrics.items()))
    else:
        total = counted(len(validation.findings), "findings")
        click.echo(f"{click.style('INVALID', fg='red')} {name} ({total})", err=True)
        echo_findings(validation.findings, "text", err=True)


def exit_status(validation: Validation) -> int:
    """0 for a valid map, 1 for an invalid one, 2 for a file that could not be opened."""
    if validation.valid:
        return 0
    return 2 if validation.findings[0].rule == "missing-map" else 1


def counted(count: int, plural: str) -> str:
    return f"{count} {plural.removesuffix('s') if count == 1 else plural}"
