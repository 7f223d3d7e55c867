"""``sphinx-evidence obligations``."""

import click

command = click.Command("obligations")
