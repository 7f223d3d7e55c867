"""``sphinx-evidence ledger``."""

import click

command = click.Command("ledger")
