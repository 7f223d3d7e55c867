import json
from pathlib import Path

import pytest

from tests.command import run
from tests.sources.support import server

__all__ = ["server"]


class Kb:
    """A base, used through the command line."""

    def __init__(self, folder, name="town"):
        self.root = Path(folder, f"substrate-{name}")
        assert run("kb", "create", "--substrate", self.root).exit_code == 0

    def run(self, command, *arguments, **options):
        return run("kb", command, "--substrate", self.root, *arguments, **options)

    def __call__(self, *arguments, status=0, **options):
        result = self.run(*arguments, "--format", "json", **options)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def add(self, kind, title, *more, source="https://example.org/report"):
        return self(
            "add", "--type", kind, "--title", title, *(("--source", source) if source else ()), *more
        )["code"]

    def path(self, code):
        (found,) = self.root.glob(f"components/*/{code}*.md")
        return found

    def text(self, name):
        return (self.root / name if "." in name else self.path(name)).read_bytes().decode()

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def replace(self, name, old, new):
        assert old in self.text(name)
        self.write(name if "." in name else self.path(name), self.text(name).replace(old, new))

    def configure(self, text):
        (self.root.parent / "config.yaml").write_text(f"other: 1\nsubstrate:\n  theirs: {{a: 1}}\n  {text}\n")

    def snapshot(self):
        return {str(p.relative_to(self.root)): p.read_bytes() for p in self.root.rglob("*") if p.is_file()}

    def rules(self, *severities):
        found = json.loads(self.run("maintain", "--json").stdout)["findings"]
        return sorted(f["rule"] for f in found if f["severity"] in (severities or ("error", "warning")))


@pytest.fixture(autouse=True)
def _day(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")  # 2026-05-28


@pytest.fixture
def kb(site, monkeypatch):
    monkeypatch.chdir(site.source)
    return Kb(site.source)


@pytest.fixture
def town(kb):
    """A problem, its solution, and a claim with a fact and an argument on each side."""
    quote = ("--locator", "L3", "--excerpt", "The API allows 100 requests a minute for each access token.")
    kb.add("Problem", "Imports are slow", "--summary", "A nightly import takes 9 hours. Staff wait for it.")
    kb.add("Solution", "Batch the import requests", source=None)
    kb.add("Claim", "The rate limit slows imports", source=None)
    kb.add("Fact", "The API allows 100 requests a minute", *quote, source="notes.txt")
    kb.add("Argument", "Each order needs a request of its own")
    kb.add("Argument", "The database is the real bottleneck", source=None)
    for link in (
        "SO-1 PR-1",
        "CL-1 FA-1",
        "AR-1 supports CL-1",
        "AR-2 contradicts CL-1",
        "PR-1 evidence FA-1",
    ):
        kb("connect", *link.split())
    return kb
