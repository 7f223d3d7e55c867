"""``review``: the claims that need a person, one at a time."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sphinx_evidence.cli.options import counted, editing, format_choice
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import as_json, one_line

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.history.triage import ChangedEvidence, Item

_DAY = click.DateTime(["%Y-%m-%d"])
_COLOURS = {"-": "red", "+": "green"}


@click.command("review")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--item", "name", metavar="ID", help="One claim or map node, by its id or as FILE:LINE.")
@click.option(
    "--confirm", is_flag=True, help="Its statement still holds: write the new pin, value or excerpt."
)
@click.option("--statement", metavar="TEXT", help="Its new statement, or its new marked words.")
@click.option("--source", "address", metavar="ADDRESS", help="Its new source, in the place of the lost one.")
@click.option("--accept-risk", "reason", metavar="REASON", help="Why its risk is acceptable.")
@click.option("--cause", metavar="ID", help="Which risk, when it has several.")
@click.option("--review-by", "day", metavar="DATE", type=_DAY, help="Its next review date.")
@format_choice(["text", "json"])
def command(source: Path | None, name: str | None, output_format: str, **answers: Any) -> None:
    """Go through the claims that need a person, and write down what you decide.

    Each is shown with its evidence before and after, and with what rests on it. On a terminal you are asked
    what to do. Elsewhere they are listed, and the flags act on one --item. Nothing is approved in bulk.

    Exit status: 0 nothing is left or the answer was written, 1 something needs review, 2 could not run.
    """
    from sphinx_evidence.history.triage import evidence_of, find_item, items_of
    from sphinx_evidence.sphinxext.commands.reader import read_project

    read = partial(read_project, source)
    if any(answer is not None and answer is not False for answer in answers.values()):
        if name is None:
            raise click.UsageError("name one claim with --item; nothing is approved in bulk")
        with editing(source):
            _answer(read, name, output_format, **answers)
        return
    project = read()
    items = [find_item(project, name)] if name else items_of(project)
    if output_format == "json":
        evidence = evidence_of(items, project)
        click.echo(
            json.dumps({"version": 1, "items": list(map(partial(_as_json, project), items, evidence))})
        )
    elif items and not name and sys.stdin.isatty() and sys.stdout.isatty():
        items = _converse(source, project)
    else:
        for item, changes in zip(items, evidence_of(items, project), strict=True):
            click.echo("\n".join(_shown(item, changes, project)))
    if output_format == "text":
        click.echo(f"{counted(len(items), 'claims')} to review.", err=True)
    click.get_current_context().exit(1 if items else 0)


def _answer(
    read: Callable[[], Project],
    name: str,
    output_format: str,
    *,
    statement: str | None,
    address: str | None,
    confirm: bool,
    reason: str | None,
    cause: str | None,
    day: datetime | None,
) -> None:
    from sphinx_evidence.history import triage

    steps: list[Callable[[Item, Project], list[str]]] = []
    if statement is not None:
        steps.append(lambda item, project: [triage.reword(item, statement)])
    if address is not None:  # first, since the item may need no review once its statement is right
        steps.insert(0, lambda item, project: [_set_source(item, address, project, notes=statement is None)])
    if confirm:
        steps.append(triage.confirm)
    if reason is not None or cause:
        steps.append(lambda item, project: [triage.accept(item, reason or "", cause)])
    if day:
        steps.append(lambda item, project: [triage.postpone(item, day.date(), project)])
    written: list[str] = []
    for step in steps:  # each edit moves lines, so the project is read again
        project = read()
        item = triage.find_item(project, name, is_answered=bool(written))
        lines = step(item, project)
        written += lines
        for line in lines if output_format == "text" else ():
            click.echo(one_line(f"{shown_path(item.place.file)}:{item.place.line}: wrote `{line}`"))
    if output_format == "json":
        click.echo(json.dumps({"version": 1, "item": name, "written": written}))


def _set_source(item: Item, address: str, project: Project, *, notes: bool = True) -> str:
    from sphinx_evidence.history.triage import set_source

    written, old_name = set_source(item, address, project)
    if old_name and notes:
        click.echo(one_line(f"note: the statement still says `{old_name}`"), err=True)
    return written


def _converse(source: Path | None, project: Project) -> list[Item]:
    """Returns what was skipped. After each answer the project is read again, as it may have mended others."""
    from sphinx_evidence.history.triage import evidence_of, items_of
    from sphinx_evidence.sphinxext.commands.reader import read_project

    skipped: set[tuple[str, str]] = set()
    while waiting := [
        item for item in items_of(project) if (item.subject.page, item.subject.anchor) not in skipped
    ]:
        item = waiting[0]
        (changes,) = evidence_of([item], project)
        candidates = [address for change in changes for address in change.candidates]
        click.echo(
            f"\n[{counted(len(waiting), 'claims')} left]\n" + "\n".join(_shown(item, changes, project))
        )
        choices = {
            "e": "edit",
            "c": "confirm",
            "n": "new source",
            "a": "accept the risk",
            "d": "next review date",
            "s": "skip",
            "q": "quit",
        }
        applies = {
            "n": item.lost,
            "c": item.lost or item.subject.reworded,
            "a": item.causes,
            "d": item.subject.overdue,
        }
        offered = {key: words for key, words in choices.items() if applies.get(key, True)}
        question = ", ".join(f"[{key}] {words}" for key, words in offered.items())
        choice = click.prompt(question, type=click.Choice(list(offered)), default="s", show_choices=False)
        if choice == "q":
            break
        if choice == "s":
            skipped.add((item.subject.page, item.subject.anchor))
            continue
        try:
            for line in _carry_out(choice, item, project, candidates):
                click.echo(one_line(f"wrote `{line}`"))
        except EvidenceError as error:
            click.secho(one_line(str(error)), fg="red")
        project = read_project(source)
    return items_of(project)


def _carry_out(choice: str, item: Item, project: Project, candidates: list[str]) -> list[str]:
    from sphinx_evidence.history import triage

    if choice == "n":
        return [_set_source(item, click.prompt("Address", next(iter(candidates), None)), project)]
    if choice == "c":
        return triage.confirm(item, project)
    if choice == "d":
        return [triage.postpone(item, click.prompt("Review by (YYYY-MM-DD)", type=_DAY).date(), project)]
    if choice == "a":
        cause = item.causes[0].name
        return [triage.accept(item, click.prompt(f"Why is it acceptable that `{cause}` has fallen?"), cause)]
    if (item.subject.claim or item.lost) and (
        words := click.prompt("New words (none opens your editor)", "", show_default=False)
    ):
        return [triage.reword(item, words)]
    click.edit(filename=item.place.file)
    return []


def _shown(item: Item, changes: list[ChangedEvidence], project: Project) -> Iterator[str]:
    from sphinx_evidence.claims.evidence import short_title
    from sphinx_evidence.history.triage import resting_on

    where = f"{shown_path(item.place.file)}:{item.place.line}"
    yield click.style(one_line(f"{where}: {item.subject.name}".removesuffix(": ")), bold=True)
    yield f"  “{one_line(item.subject.text)}”"
    yield from (f"  {one_line(finding.message)} [{finding.rule}]" for finding in item.findings)
    for change in changes:
        yield one_line(
            f"  {change.address}" + (f", which last held at {change.commit[:8]}" if change.commit else "")
        )
        for sign, text in (("-", change.before), ("+", change.after)):
            for row in text.splitlines():
                yield click.style(f"    {sign} {one_line(row.expandtabs(4))}", fg=_COLOURS[sign])
        yield from (
            one_line(f"    It may now be: --source {shlex.quote(each)}") for each in change.candidates
        )
    claims, decisions = resting_on(item, project)
    resting = [*(subject.label for subject in claims), *(short_title(page, project) for page in decisions)]
    if resting:
        yield one_line(f"  Resting on it: {', '.join(resting)}")


def _as_json(project: Project, item: Item, changes: list[ChangedEvidence]) -> dict[str, Any]:
    from sphinx_evidence.history.triage import resting_on

    claims, decisions = resting_on(item, project)
    return {
        "item": item.name,
        "statement": item.subject.wording,
        "findings": as_json(item.findings),
        "evidence": [vars(change) for change in changes],
        "dependants": [subject.label for subject in claims],
        "decisions": decisions,
    }
