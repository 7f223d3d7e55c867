"""Directives that write the manual's references from the package's own declarations."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Iterator

import click
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from sphinx_evidence.cli import main
from sphinx_evidence.core.config_file import known_settings
from sphinx_evidence.sphinxext.directives import DIRECTIVES, directive_class


def _table(head: str, rows: list[tuple[str, ...]]) -> str:
    lines = ("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *lines])


def _with_code(text: str) -> str:
    """Help texts name flags without backticks, and smart quotes would join their hyphens."""
    return re.sub(r"(`[^`]*`)|(?<![\w-])(--[a-z][\w-]*)", lambda match: match[1] or f"`{match[2]}`", text)


class Settings(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        rows = []
        for name, declared in known_settings().items():
            default = declared.default_factory()
            shown = f"`{json.dumps(default)}`" if isinstance(default, int | float) else ""
            rows.append((f"`{name.replace('_', '-')}`", shown, declared.metadata["schema"]["description"]))
        return self.parse_text_to_nodes(_table("| Setting | Default | Meaning |", rows))


EXAMPLE_IN = {"evidence-audit": "adopt"}
"""The directives whose example is not on the page that explains their options."""


class Directives(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        rows = []
        for name in DIRECTIVES:
            directive = directive_class(name)
            page, job = EXAMPLE_IN.get(name, directive.manual_page), directive.summary
            rows.append((f"[`{name}`]({page}.md)", job, ", ".join(f"`{each}`" for each in directive.known)))
        return self.parse_text_to_nodes(_table("| Directive | Shows | Options |", rows))


def commands(command: click.Command = main, parent: click.Context | None = None) -> Iterator[click.Context]:
    context = click.Context(command, parent, info_name=command.name if parent else "sphinx-evidence")
    if parent:
        yield context
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, name), context)


SHOWN_IN = {
    **dict.fromkeys(("init", "validate", "map"), "maps"),
    **dict.fromkeys(("check", "review", "impact"), "repair"),
    **dict.fromkeys(("explain", "demo"), "getting-started"),
    **{name: name for name in ("verify", "cite", "diff", "contracts", "obligations")},
    "decision": "decisions",
    "ledger": "ledgers",
    "audit": "adopt",
    "kb": "knowledge-base",
}
"""The page that shows the output of each command, and of its subcommands."""


class Commands(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        parts = []
        for context in commands():
            command, name = context.command, context.command_path.partition(" ")[2]
            usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
            about = _with_code(inspect.cleandoc(command.help or "").replace("\b", ""))
            parts += (f"{'###' if ' ' in name else '##'} {name}", f"```text\n{usage}\n```", about)
            parts.append(f"Example: [](/{SHOWN_IN[name.split()[0]]}.md)")
            records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
            if rows := [(f"`{flags}`", _with_code(meaning)) for flags, meaning in records if meaning]:
                parts.append(_table("| Option | Meaning |", rows))
        return self.parse_text_to_nodes("\n\n".join(parts), allow_section_headings=True)


def setup(app: Sphinx) -> dict[str, bool]:
    for name, directive in (("settings", Settings), ("directives", Directives), ("commands", Commands)):
        app.add_directive(f"{name}-reference", directive)
    return {"parallel_read_safe": True}
