"""The command line. Each command is a module, imported only when it runs."""

from __future__ import annotations

import importlib
import io
import sys
from collections.abc import Sequence
from typing import Any

import click

from sphinx_evidence import __version__
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.features import features

_BY_TASK = {
    "Check docs, and keep them true": ("check", "review", "impact", "diff"),
    "Write claims and decisions": ("cite", "decision", "verify"),
    "Map files": ("init", "validate", "map"),
    "Learn": ("explain", "demo"),
}
"""The commands under each heading of `--help`. Features add theirs."""


class LazyGroup(click.Group):
    """Each of ``names`` is a module of ``package`` that has a ``command``."""

    def __init__(self, name: str, package: str, names: Sequence[str], **options: Any) -> None:
        super().__init__(name, **options)
        self._package, self._names = package, names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._names:
            return None
        command: click.Command = importlib.import_module(f"{self._package}.{cmd_name}").command
        return command


class _Commands(LazyGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _headings().values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(len(name) for name in self.list_commands(ctx))  # `map` is a module of this package
        for heading, names in _headings().items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), it.get_short_help_str(200)) for name, it in commands if it]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if command := super().get_command(ctx, cmd_name):
            return command
        for feature in features():
            if cmd_name in feature.commands:
                command = feature.load(feature.commands[cmd_name])
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A map may hold any character, and the terminal may not be able to show it.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would write to a file or a pipe in its old code page.
                encoding = stream.encoding if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EvidenceError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)
        except BrokenPipeError:  # as under `| head`, which click ends quietly
            raise
        except OSError as error:  # any look at a path can raise it, even `is_file`
            click.echo(f"error: {_describe(error)}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(2)


def _headings() -> dict[str, list[str]]:
    headings = {heading: list(names) for heading, names in _BY_TASK.items()}
    for feature in features():
        heading = next(iter(headings)) if feature.checks_docs else "Separate tools"
        headings.setdefault(heading, []).extend(feature.commands)
    return headings


def _describe(error: OSError) -> str:
    from sphinx_evidence.core.reporters import one_line

    reason = error.strerror or str(error)
    return one_line(f"cannot use {error.filename}: {reason}" if error.filename else reason)


@click.group(
    cls=_Commands,
    package=__name__,
    names=[name for names in _BY_TASK.values() for name in names],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, "--version", prog_name="sphinx-evidence")
def main() -> None:
    """Check the claims in documentation the way a compiler checks code.

    Exit status: 0 fine, 1 findings, 2 could not run.
    """
