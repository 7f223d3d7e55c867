"""A kind of evidence takes one file and one line."""

import json
import os
import shutil
import subprocess
import sys

from tests.site import REPOSITORY, claim

KIND = """
from dataclasses import dataclass

from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.model import Evidence
from sphinx_evidence.evidence.problems import Problem
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status

declare(__name__, Rule("not-empty", Severity.WARNING, "A file has text.", "Empty it."))


class NotEmpty(Problem):
    rule = "not-empty"


@dataclass(frozen=True)
class Empty(Evidence):
    option = "empty"

    @property
    def path(self):
        return self.address

    def check(self, statement, files):
        seen = Seen("empty", self.address, self.address)
        if files.text(self.file(files)):
            return Verdict.failed(NotEmpty(f"`{self.address}` has text"), seen)
        return Verdict(Status.MATCHED, seen=seen, summary="the file is empty")
"""


def test_builds_rebuilds_and_commands_all_take_it_up(site):
    package = shutil.copytree(REPOSITORY / "sphinx_evidence", site.folder / "sphinx_evidence")
    (package / "evidence/kinds/empty.py").write_text(KIND)
    listing = package / "evidence/kinds/__init__.py"
    listing.write_text(listing.read_text().replace("KINDS = [\n", 'KINDS = [\n    "empty:Empty",\n'))
    site.write("todo.txt", "")
    site.page("a", claim("Nothing is left to do.", id="done", empty="todo.txt"))
    site.page("b", claim("We can ship.", id="ship", depends_on="done"))

    def python(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        env = os.environ | {"PYTHONPATH": str(site.folder)}
        done = subprocess.run(command, cwd=site.source, env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    build = "sphinx", "-qW", ".", "../out"
    assert python(*build) == (0, "")
    assert "the file is empty" in (site.folder / "out/a.html").read_text()
    record = json.loads((site.folder / "out/evidence.json").read_text())
    assert record["claims"][0]["rating"] == "verified"

    site.write("todo.txt", "Write the docs.")
    status, log = python(*build)
    assert (status, "[evidence.not-empty]" in log, "[evidence.at-risk]" in log) == (1, True, True)
    assert "`todo.txt` has text" in python("sphinx_evidence", "check", "--fix")[1]
    assert "Nothing is left to do." in python("sphinx_evidence", "review", "--json")[1]
    assert "We can ship." in python("sphinx_evidence", "impact", "todo.txt")[1]
