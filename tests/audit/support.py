"""A folder of pages that is audited as a user would, and loopback stand-ins for the services."""

import json
from datetime import date
from pathlib import Path
from textwrap import dedent

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.audit.config import REGISTRIES
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import parse_page
from sphinx_evidence.features.audit.passages import OpenedSource, Passage
from sphinx_evidence.features.audit.rules import QUIET
from sphinx_evidence.features.audit.scan import scan_page
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats.plain import line_view
from tests.sources.support import reply, run

TODAY = date(2026, 2, 1)
FIGURE = "About 43% of users leave after a week."


def offline(text, format="markdown", profiles=(), name="/page.md"):
    """With the quiet rules turned on, so that their strong and weak signs can be told apart."""
    scan = scan_page(parse_page(name, dedent(text).encode(), format), TODAY, profiles)
    return offline_report(
        [scan], Config(Path("/"), severity=dict.fromkeys(QUIET, Severity.WARNING)), TODAY, profiles
    )


def warned(text, **more):
    return [flag.rule for _, flag in offline(text, **more).flagged() if not flag.advice]


def passage(text, address="source.txt"):
    view = line_view([text])
    return Passage(OpenedSource(address, "link", Document([view])), 0, len(view.text))


def answer(data, status=200, **headers):
    return reply(json.dumps(data), status, Content_Type="application/json", **headers)


def in_turn(*routes):
    """Each route once, and the last from then on."""
    waiting = list(routes)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


LOUD = "[severity]\n" + "".join(f'{rule} = "warning"\n' for rule in sorted(QUIET))
"""Settings under which wording warns."""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.write("evidence.toml", "")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        return path

    def use(self, server, more=""):
        """Every registry is on loopback, under its own name."""
        bases = {name: f"{server.base}/{name}" for name in REGISTRIES} | {
            "pep": f"{server.base}/api/peps.json"
        }
        rows = "".join(f'{name} = "{address}"\n' for name, address in bases.items())
        self.write("evidence.toml", f"retries = 1\n[audit.registries]\n{rows}{dedent(more)}")

    def run(self, *arguments):
        return run("audit", *arguments)

    def report(self, text, *arguments):
        self.write("page.md", text)
        result = self.run("page.md", "--json", *arguments)
        assert result.exit_code < 2, result.output
        return json.loads(result.stdout)

    def online(self, text, *arguments):
        return self.report(text, "--online", "--allow-private", *arguments)


def rules(claim):
    return [flag["rule"] for flag in claim["patterns"] if not flag["advice"]]


def layer(report, name):
    return next(row for row in report["layers"] if row["name"] == name)
