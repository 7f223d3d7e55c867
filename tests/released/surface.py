"""Everything that a user's site or script can rely on, as lists of names.

It uses only what is public, so any release can describe itself. With that release installed:

    python -m tests.released.surface COMMIT > tests/released/COMMIT.json
"""

import io
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

import click
from click.testing import CliRunner
from selectolax.lexbor import LexborHTMLParser

import sphinx_evidence
from sphinx_evidence.cli import main

REPOSITORY = Path(__file__).parents[2]
DAY = "1798156800"  # 2026-12-25

# None of these uses the network: the map that `verify` reads cites only files.
JSON_COMMANDS = (
    "check --advice --json",
    "validate decisions/queue.doubt.json --json",
    "verify decisions/backoff.doubt.yaml --json",
    "diff --json",
    "ledger --ledger capacity.ledger.json --json",
    "contracts --json",
    "audit audit-draft.md --json",
    "obligations --json",
    "kb query retries --json",
    "kb match --title retries",
    "kb dedup --json",
    "kb maintain --json",
)


def export_example(commit, folder):
    """The release's example as a repository of its own, or None when this clone lacks the commit."""
    command = ["git", "-C", REPOSITORY, "archive", commit, "example_site"]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            if member.isfile():
                path = folder / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(tar.extractfile(member).read())
    site = folder / "example_site"
    git = ["git", "-C", site, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    dates = dict.fromkeys(
        ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{DAY} +0000"
    )  # anchors name the commit
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *arguments], check=True, env=os.environ | dates)
    return site


def build(site):
    command = [sys.executable, "-m", "sphinx", "-W", "-q", site, site.parent / "html"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def command_line(command=main, path=()):
    """Each command, flag, argument and choice."""
    context = click.Context(command)
    yield " ".join(path)
    for parameter in command.params:
        names = [*parameter.opts, *parameter.secondary_opts]
        if isinstance(parameter, click.Argument):
            names = [f"<argument {command.params.index(parameter)}>"]
        for name in names:
            yield " ".join([*path, name])
            yield from (" ".join([*path, name, it]) for it in getattr(parameter.type, "choices", ()))
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from command_line(command.get_command(context, name), (*path, name))


def key_paths(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")


def declared_keys(schema, path=""):
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from declared_keys(inner, f"{path}.{key}")
    if isinstance(schema.get("items"), dict):
        yield from declared_keys(schema["items"], path)


def printed_keys(site):
    page = site / "history.md"
    added = "\n```{claim} A change for the diff to report.\n:id: added\n```\n"
    page.write_text(page.read_text("utf-8") + added, "utf-8")
    if not (site / "decisions/backoff.doubt.yaml").exists():  # it has become an outline
        export = [
            "map",
            str(next(site.glob("decisions/0003-*"))),
            "--out",
            str(site / "decisions/backoff.doubt.yaml"),
        ]
        CliRunner().invoke(main, export, catch_exceptions=False)
    for command in JSON_COMMANDS:
        with chdir(site):
            result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        yield f"{command}: exit {result.exit_code}"
        yield from (f"{command}: {key}" for key in key_paths(json.loads(result.stdout)))


def anchors(html):
    """Those that a reader can link to. A graph's own ids only join its parts."""
    for page in html.rglob("*.html"):
        dom = LexborHTMLParser(page.read_text("utf-8"))
        for drawing in dom.css("svg"):
            drawing.decompose()
        for node in dom.css("article [id]"):
            yield f"{page.relative_to(html).as_posix()}#{node.id}"


def directives():
    from sphinx_evidence.sphinxext.directives import directive_class
    from sphinx_evidence.sphinxext.domain import EvidenceDomain

    yield from (f"role {name}" for name in EvidenceDomain.roles)
    for name in EvidenceDomain.directives:
        yield name
        yield from (f"{name} :{option}:" for option in directive_class(name).known)


def surface(site):
    """``site`` is the example, after ``build``."""
    # The draft's findings are all of wording, which is advice. One must show for its keys to be seen.
    with (site / "evidence.toml").open("a") as settings:
        settings.write('\n[severity]\nunsourced-precision = "warning"\n')
    html = site.parent / "html"
    exported = json.loads((html / "evidence.json").read_bytes())
    package = Path(sphinx_evidence.__file__).parent
    rules = CliRunner().invoke(main, ["explain"]).stdout
    styles = "".join(path.read_text("utf-8") for path in package.glob("static/*.css"))
    parts = {
        "python": sphinx_evidence.__all__,
        "command line": command_line(),
        "directives": directives(),
        "settings": declared_keys(json.loads((package / "schemas/config.schema.json").read_bytes())),
        "rules": (" ".join(row) for row in re.findall(r"^  (\S+) +(\w+)", rules, re.MULTILINE)),
        "schemas": (path.name for path in package.glob("schemas/*.json")),
        "files": (path.name for path in html.glob("evidence*")),
        "evidence.json": key_paths(exported),
        "json output": printed_keys(site),
        "anchors": anchors(html),
        "colours": re.findall(r"var\((--evidence-[\w-]+)", styles),
        "fingerprints": [
            *(f"{claim['id']} {claim['fingerprint']}" for claim in exported["claims"]),
            *(f"{shown['name']} {shown['receipt']}" for shown in exported["maps"]),
        ],
    }
    return {name: sorted(set(items)) for name, items in parts.items()}


if __name__ == "__main__":
    os.environ["SOURCE_DATE_EPOCH"] = DAY
    with tempfile.TemporaryDirectory() as temporary:
        example = export_example(sys.argv[1], Path(temporary).resolve())
        build(example).check_returncode()
        print(json.dumps(surface(example), indent=0, ensure_ascii=False))
