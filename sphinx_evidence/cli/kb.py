"""``sphinx-evidence kb``."""

import click

command = click.Command("kb")
