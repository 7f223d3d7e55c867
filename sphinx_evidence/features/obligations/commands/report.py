"""What ``sphinx-evidence obligations`` prints beside its findings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sphinx_evidence.cli.options import counted
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.features.obligations.impact import Step
from sphinx_evidence.features.obligations.model import Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace

if TYPE_CHECKING:
    from rich.console import RenderableType


def summary(obligation: Obligation) -> str:
    name = obligation.name
    if len(obligation.entry.references) > 1:
        name += f" ({obligation.reference.selection.label})"
    states = ", ".join(f"{count} {state.replace('-', ' ')}" for state, count in obligation.counts.items())
    sizes = f"{counted(len(obligation.rows), 'units')}, {counted(len(obligation.hosts.hosts), 'hosts')}"
    return one_line(
        f"{name}: {sizes}{states and ': '}{states}{'' if obligation.complete else ' (incomplete)'}"
    )


def _unit_json(unit: Unit) -> dict[str, Any]:
    return {
        "kind": unit.kinds[0],
        "title": unit.title,
        "file": shown_path(unit.source.file),
        "line": unit.line,
    }


def _answer_json(answer: Answer) -> dict[str, Any]:
    return {
        "excludes": answer.tag.excludes,
        "target": answer.tag.target,
        "reason": answer.tag.reason,
        "line": answer.tag.place.line,
        "review": answer.review_state,
        "at_risk": answer.trouble is not None,
        "host": _unit_json(answer.host),
    }


def obligation_json(obligation: Obligation) -> dict[str, Any]:
    selection = obligation.reference.selection
    return {
        "name": obligation.name,
        "reference": {"type": selection.type, "files": selection.files},
        "complete": obligation.complete,
        "units": [
            {
                "target": row.target,
                **_unit_json(row.unit),
                "state": row.state,
                "answers": list(map(_answer_json, row.answers)),
                "owing": list(map(_unit_json, row.owing)),
            }
            for row in obligation.rows
        ],
    }


def step_json(step: Step) -> dict[str, Any]:
    return {
        "depth": step.depth,
        **_unit_json(step.unit),
        "obligation": step.obligation and step.obligation.name,
        "answer": step.answer and {k: v for k, v in _answer_json(step.answer).items() if k != "host"},
    }


def impact_text(target: str, starts: Sequence[Unit], steps: Sequence[Step], trace: Trace) -> str:
    lines = [f"{target} ({', '.join(map(trace.where, starts))})"]
    for step in steps:
        tag = step.answer.tag if step.answer else None
        how = (
            f"{'excludes' if tag.excludes else 'cites'} {tag.target}: {tag.reason}"
            if tag
            else "depends on it"
        )
        lines.append(
            f"{'  ' * step.depth}{step.unit.kinds[0]} {step.unit.title} ({trace.where(step.unit)}) {how}"
        )
    return "\n".join(map(one_line, lines if steps else [*lines, "  nothing rests on it"]))


def side_by_side(answers: Sequence[Answer], trace: Trace, *, to_stderr: bool) -> None:
    """For the answers that one tag gives."""
    from rich import box
    from rich.console import Console, Group
    from rich.table import Table
    from rich.text import Text

    def listing(unit: Unit) -> RenderableType:
        grid = Table.grid(padding=(0, 1))
        grid.add_column(style="dim", justify="right", no_wrap=True)
        grid.add_column(overflow="fold")
        for number, line in unit.source.excerpt(unit):
            grid.add_row(str(number), Text(one_line(line.expandtabs(4).rstrip())))
        return grid

    tag, host = answers[0].tag, answers[0].host
    targets = list(dict.fromkeys(answer.target for answer in answers))
    table = Table(box=box.SIMPLE_HEAD, expand=True, show_edge=False, pad_edge=False)
    cited = f"{tag.target} ({', '.join(map(trace.where, targets))})"
    for title in (cited, f"{host.title} ({trace.where(host)})"):
        table.add_column(Text(one_line(title)), ratio=1, overflow="fold")
    table.add_row(Group(*map(listing, targets)), listing(host))
    console = Console(stderr=to_stderr)
    console.width = console.width if console.is_terminal else max(console.width, 160)
    console.print(table)
    state = answers[0].review_state
    verb = "Excluded" if tag.excludes else "Cited"
    console.print(Text(one_line(f"{verb} because: {tag.reason}") + f"\nReview: {state}"), soft_wrap=True)
