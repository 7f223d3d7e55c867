"""``init``: start a map."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

import click

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.maps.read import SUFFIXES, syntax_of
from sphinx_evidence.maps.starter import starter_text

_DEFAULT_NAME = "decision.doubt.json"


@click.command("init")
@click.argument("file", default=_DEFAULT_NAME, type=click.Path(readable=False, path_type=Path))
@click.option("--question", metavar="TEXT", default="", help="The one question that the map settles.")
@click.option("--position", metavar="TEXT", default="", help="The answer that it defends.")
def command(file: Path, question: str, position: str) -> None:
    """Write a starter map that is valid as it stands.

    FILE is decision.doubt.json unless you name another file, or a folder to put it in. A name that ends
    in .yaml or .yml gets YAML. No file is ever overwritten.
    """
    if os.path.isdir(file):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        file /= _DEFAULT_NAME
    if file.suffix.lower() not in SUFFIXES:
        raise EvidenceError(f"a map's name ends in .json, .yaml or .yml; try {file}.doubt.json")
    _create(
        file,
        starter_text(syntax_of(file), today(), question.strip(), position.strip()).encode(errors="replace"),
    )

    name = shlex.quote(file.as_posix())
    click.echo(f"Wrote {file}. Put your own words in it, then:")
    click.echo(f"  add to it   sphinx-evidence cite FILE some words --into {name}")
    click.echo(f"  check it    sphinx-evidence validate --advice {name}")
    click.echo(f"  view it     sphinx-evidence map {name} --out map.html")
    click.echo(f"  publish it  .. evidence-map:: {file.name}    (in a page beside it)")


def _create(file: Path, data: bytes) -> None:
    """Claim the name first, so that not even a file made a moment ago is replaced."""
    try:
        if not file.parent.exists():
            file.parent.mkdir(parents=True)
        file.touch(exist_ok=False)
    except FileExistsError:
        raise EvidenceError(f"{file} already exists, and was left as it is; choose another name") from None
    except OSError as error:
        raise EvidenceError(f"cannot write {file}: {error.strerror}") from None
    try:
        write_atomic(file, data)
    except BaseException:
        file.unlink(missing_ok=True)
        raise
