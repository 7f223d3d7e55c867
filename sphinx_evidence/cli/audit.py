"""``sphinx-evidence audit``."""

import click

command = click.Command("audit")
