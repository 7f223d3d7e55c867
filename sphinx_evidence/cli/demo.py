"""``sphinx-evidence demo``: build the example site and open it."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

import click

from sphinx_evidence.core.errors import EvidenceError

_PACKAGE = Path(__file__).parent.parent
_MARKER = "evidence.json"


@click.command("demo")
@click.option("--out", type=click.Path(path_type=Path), help="The folder for the site.  [default: temporary]")
@click.option("--open/--no-open", "browse", default=True, help="Open it in a browser.  [default: open]")
def command(out: Path | None, browse: bool) -> None:
    """Build the example site and open it."""
    # A wheel carries the example inside the package; a checkout has it beside the package.
    example = next(p for p in (_PACKAGE / "_example", _PACKAGE.parent / "example_site") if p.is_dir())
    out = (out or Path(tempfile.mkdtemp(prefix="sphinx-evidence-demo-"))).absolute()
    if out.is_file() or (out.is_dir() and any(out.iterdir()) and not (out / _MARKER).is_file()):
        raise EvidenceError(f"{out} already holds other files; name a new or empty folder")
    click.echo("building the example site ...", err=True)
    with tempfile.TemporaryDirectory(prefix="sphinx-evidence-") as work:
        source = shutil.copytree(example, Path(work, "site"), ignore=shutil.ignore_patterns("_build"))
        arguments = ["-q", "-b", "html", "-d", str(Path(work, "doctrees")), str(source), str(out)]
        if subprocess.run([sys.executable, "-m", "sphinx", *arguments], check=False).returncode:
            raise EvidenceError("the example did not build; Sphinx's messages are above")
    click.echo(out / "index.html")
    if browse:
        webbrowser.open((out / "index.html").as_uri())
