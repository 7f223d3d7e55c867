"""A project on disk, checked through the command as a user would."""

import json
from dataclasses import dataclass
from textwrap import dedent

from click.testing import CliRunner

from sphinx_evidence.cli import main

SPEC = """\
# Spec

## Retries

Try twelve times.

### Backoff

Wait longer each time.

## Limits

Twenty a second.
"""
FILES = {
    "markdown": "docs/*.md",
    "rst": "docs/*.rst",
    "python": "src/**/*.py",
    "typescript": "src/**/*.ts",
    "prisma": "db/*.prisma",
}


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{k.replace('_', '-')} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value)


def side(type, **options):
    return {"type": type, **({"files": [FILES[type]]} if type in FILES else {}), **options}


def entry(hosts, reference, **options):
    table = {**(side(hosts) if isinstance(hosts, str) else hosts), **options, "reference": reference}
    return "[[obligations]]\n" + "".join(f"{k.replace('_', '-')} = {_toml(v)}\n" for k, v in table.items())


def function(name, *tags):
    """Five lines and one for each tag. The first tag is on the third."""
    return f'def {name}():\n    """Does it.\n' + "".join(f"    {tag}\n" for tag in tags) + '    """\n\n\n'


@dataclass
class Result:
    status: int
    data: dict

    @property
    def findings(self):
        return [(f["file"], f["line"], f["rule"]) for f in self.data["findings"]]

    @property
    def rules(self):
        return [rule for _, _, rule in self.findings]

    @property
    def text(self):
        return "\n".join(f"{f['message']} / {f['fix']}" for f in self.data["findings"])

    def units(self, index=0):
        return {unit["target"]: unit for unit in self.data["obligations"][index]["units"]}

    def states(self, index=0):
        return {target: unit["state"] for target, unit in self.units(index).items()}

    def kinds(self, index=0):
        return {target.rpartition("#")[2]: unit["kind"] for target, unit in self.units(index).items()}

    def answers(self, target, index=0):
        return [(a["host"]["title"], a["reason"]) for a in self.units(index)[target]["answers"]]


class Repo:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new).encode())

    def configure(self, *entries):
        self.write("evidence.toml", "\n".join(entries))

    def spec(self, hosts="python", symbol="h2", **options):
        """The usual case: ``hosts`` answer the sections of docs/spec.md."""
        self.write("docs/spec.md", SPEC)
        self.configure(entry(hosts, side("markdown", symbol=symbol, **options), name="spec"))

    def refer(self, reference, *targets):
        """One Python function cites ``targets`` of ``reference``."""
        self.write("t/t.py", function("t", *(f"@evidence {target} Why." for target in targets)))
        self.configure(entry(side("python", files=["t/*.py"]), reference))
        return self.check()

    def run(self, *arguments):
        return CliRunner().invoke(main, ["obligations", *arguments], catch_exceptions=False)

    def check(self):
        result = self.run("--json")
        assert result.exit_code in (0, 1), result.output
        return Result(result.exit_code, json.loads(result.stdout))
