"""``sphinx-evidence contracts``."""

import click

command = click.Command("contracts")
