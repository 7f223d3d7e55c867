"""What the commands that read sources share: options, progress and the word diff."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from sphinx_evidence.cli.options import require_valid_settings
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.model import DiffPart, WrittenSource
from sphinx_evidence.sources.relocate import Relocation

T = TypeVar("T")
_DIFF_STYLES = {"same": ("{}", None), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def network_options(command: Callable[..., Any]) -> Callable[..., Any]:
    timeout = click.option(
        "--timeout",
        metavar="MS",
        type=click.IntRange(1, 86_400_000),
        help="Milliseconds allowed for each source.  [default: the `timeout` setting, 30 s]",
    )
    private = click.option(
        "--allow-private",
        is_flag=True,
        help="Allow private and loopback hosts, and credentials in addresses.",
    )
    return timeout(private(command))


def config_for(folder: Path, timeout: int | None) -> Config:
    config, problems = load_config(folder)
    require_valid_settings(problems)
    return with_timeout(config, timeout)


def with_timeout(config: Config, milliseconds: int | None) -> Config:
    return replace(config, timeout=milliseconds / 1000) if milliseconds else config


def with_progress(items: Iterable[T], total: int) -> Iterator[T]:
    """The items, with a bar on standard error while they arrive, if that is a terminal."""
    if not total or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = "Checking quotes", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total)


def shown_diff(diff: Sequence[DiffPart]) -> str:
    """As ``git diff --word-diff`` shows it, so that it reads without colour too."""
    runs = []
    for kind, words in diff:
        form, colour = _DIFF_STYLES[kind]
        text = form.format(one_line(words))
        runs.append(click.style(text, fg=colour) if colour else text)
    return " ".join(runs)


def repair_lines(done: Relocation, verb: str) -> Iterator[str]:
    def at(quote: WrittenSource) -> str:
        place = quote.locator_place or quote.place
        return f"{shown_path(place.file)}:{place.line}"

    for quote, right in done.fixed.items():
        address = without_credentials(right.address) if right.address != quote.address else ""
        new = [
            f"`{text}`" for text in (address, right.locator if right.locator != quote.locator else "") if text
        ]
        yield f"{at(quote)}: {verb}: now {' at '.join(new)}"
    for quote, reason in done.refused.items():
        yield f"{at(quote)}: cannot fix: {reason}"
