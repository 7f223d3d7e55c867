"""The options and steps that the ``kb`` commands share."""

from __future__ import annotations

import contextlib
import functools
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import click

from sphinx_evidence.cli.options import counted, echo_findings, format_choice
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.features import offered
from sphinx_evidence.core.files import NotText, decode, read_text, shown_path, write_atomic
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import as_json, one_line
from sphinx_evidence.features.knowledge.index import BROKEN, SearchIndex
from sphinx_evidence.features.knowledge.journal import locked
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.settings import Settings, find_base

if TYPE_CHECKING:
    from sphinx_evidence.features.knowledge.change import Change
    from sphinx_evidence.features.knowledge.embeddings import Meanings
    from sphinx_evidence.features.knowledge.model import LanguageModel
    from sphinx_evidence.features.knowledge.proposal import Proposal

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
semantic_option = click.option(
    "--semantic", is_flag=True, help="Also compare meanings, with a local model (the `embeddings` extra)."
)
review_option = click.option(
    "--ask-model", "review", is_flag=True, help="Let the model of `audit.endpoint` help."
)
tags_option = click.option(
    "--tags",
    multiple=True,
    metavar="A,B",
    help="Tags, with commas between them.",
    callback=lambda ctx, param, values: [
        tag.strip() for value in values for tag in value.split(",") if tag.strip()
    ],
)


def proposal_options(command: Callable[..., Any]) -> Callable[..., Any]:
    out = click.option(
        "--out", metavar="FILE", type=FILE, help="Write the proposal here: JSON for .json, else YAML."
    )
    force = click.option("--force", is_flag=True, help="Replace that file if it exists.")
    return out(force(review_option(dry_run_option(command))))


class Run(NamedTuple):
    """What every command is given."""

    substrate: str | None
    config_file: Path | None
    output_format: str

    def find(self) -> tuple[Path, Settings]:
        return find_base(self.substrate, self.config_file)

    def read(self, *, cached: bool = True) -> tuple[SearchIndex, Settings]:
        root, settings = self.find()
        with locked(root):
            index = _closing(SearchIndex.open(root, cached=cached))
        for component in index.with_key(BROKEN, 3):
            note = f"note: {component.file} cannot be read, and is left out; `kb maintain` says why"
            click.echo(one_line(note), err=True)
        return index, settings

    @contextlib.contextmanager
    def change(self) -> Iterator[tuple[Change, SearchIndex]]:
        """The base is ours alone from reading it to writing it, so no code is given out twice."""
        from sphinx_evidence.features.knowledge.change import Change

        root, settings = self.find()
        with locked(root):
            index = _closing(SearchIndex.open(root))
            yield Change(index.whole(), settings), index

    def echo(self, data: dict[str, Any], lines: Iterable[str], *, indent: int | None = None) -> None:
        if self.output_format == "json":
            click.echo(json.dumps({"version": 1, **data}, indent=indent))
            return
        for line in lines:
            click.echo(one_line(line))
        if "changed" in data:
            verb = "would change" if data["dry_run"] else "changed"
            if data["dry_run"]:
                for file in data["changed"]:
                    click.echo(one_line(f"  {file}"))
            click.echo(f"{verb} {counted(len(data['changed']), 'files')}", err=True)

    def refuse(self, findings: Sequence[Finding], **data: Any) -> NoReturn:
        if self.output_format == "json":
            self.echo({**data, "changed": [], "findings": as_json(findings)}, ())
        else:
            echo_findings(findings, "text")
            click.echo("nothing was changed", err=True)
        click.get_current_context().exit(1)

    def propose(
        self, proposal: Proposal, out: Path | None, *, force: bool, dry_run: bool, **report: Any
    ) -> None:
        """``report`` adds to the JSON. Without ``out``, the proposal is the output."""
        from sphinx_evidence.features.knowledge.proposal import as_text

        data = proposal.as_data()
        out = None if str(out) == "-" else out
        if out:
            save(out, as_text(data, as_json=out.suffix.lower() == ".json"), force=force, dry_run=dry_run)
        if self.output_format == "json":
            self.echo({**report, "proposal": data} if report else data, ())
        elif out is None:
            click.echo(as_text(data, as_json=False), nl=False)
        for note in proposal.notes:
            click.echo(one_line(f"note: {note}"), err=True)
        if out:
            made = " and ".join(counted(len(data[noun]), noun) for noun in ("components", "links"))
            step = (
                "not written"
                if dry_run
                else f"edit it, then run `sphinx-evidence kb apply {shown_path(out)}`"
            )
            click.echo(f"proposed {made}; {step}", err=True)


def base_options(formats: Sequence[str] = ("text", "json"), default: str = "text") -> _Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @click.option(
            "--substrate",
            metavar="BASE",
            help="The base's folder or name.  [default: the configured or only one]",
        )
        @click.option(
            "--config",
            "config_file",
            metavar="FILE",
            type=FILE,
            help="A config.yaml with a `substrate:` table.",
        )
        @format_choice(formats, default)
        @functools.wraps(command)
        def with_run(
            substrate: str | None, config_file: Path | None, output_format: str, **given: Any
        ) -> Any:
            return command(Run(substrate, config_file, output_format), **given)

        return with_run

    return decorate


def _closing(index: SearchIndex) -> SearchIndex:
    click.get_current_context().call_on_close(index.db.close)
    return index


def named(component: Component) -> str:
    marks = [
        mark
        for mark in ("" if component.sources else "no source", component.status)
        if mark not in ("", "active")
    ]
    return f"{component.code}  {component.title}" + (f"  ({', '.join(marks)})" if marks else "")


def read_input(path: Path, max_bytes: int) -> str:
    if str(path) != "-":
        return read_text(path, max_bytes).text
    data = sys.stdin.buffer.read(max_bytes + 1)
    try:
        if len(data) <= max_bytes:
            return decode(data).text
    except NotText as error:
        raise EvidenceError(f"cannot read standard input: {error}") from None
    raise EvidenceError(f"standard input is larger than the limit of {max_bytes // 2**20} MiB")


def save(out: Path, text: str, *, force: bool, dry_run: bool) -> None:
    if out.exists() and not force:
        raise EvidenceError(f"{shown_path(out)} exists; use --force to replace it")
    if not dry_run:
        write_atomic(out, text.encode("utf-8", "replace"))


def meanings_for(index: SearchIndex, settings: Settings, wanted: bool) -> Meanings | None:
    if not wanted:
        return None
    from sphinx_evidence.features.knowledge.embeddings import DEFAULT_MODEL, Meanings

    return Meanings(index, settings.substrate.embeddings or DEFAULT_MODEL, settings.config.root)


def endpoint_for(settings: Settings, wanted: bool) -> LanguageModel | None:
    if not wanted:
        return None
    connect: Callable[[Config], LanguageModel] | None = offered("language-model")
    if connect is None:
        raise EvidenceError("--ask-model needs the prose audit, which this installation lacks")
    return connect(settings.config)
