"""The command line, run in this process."""

from click.testing import CliRunner

from sphinx_evidence.cli import main


def run(*arguments, input=None):
    return CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)
