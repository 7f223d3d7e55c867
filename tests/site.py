"""A small Sphinx project on disk, edited and built as a user would."""

import io
import json
import os
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

REPOSITORY = Path(__file__).parent.parent
SHARED = REPOSITORY.parent / "shared"
EXAMPLE = REPOSITORY / "example_site"

CONF = """\
project = "Test"
version = "1"
copyright = "Test"
extensions = ["myst_parser", "sphinx_evidence"]
myst_enable_extensions = ["colon_fence"]
"""
INDEX = "# Home\n\n```{toctree}\n:glob:\n:hidden:\n\n**\n```\n"
LIMIT = "The API allows 100 requests a minute for each access token."
NOTES = f"# Notes\n\n{LIMIT}\nThe broker was unavailable for 41 minutes during the drill.\n"
_MESSAGE = re.compile(r"^(.*?):(\d+): (?:ERROR|WARNING): .* \[evidence\.([\w-]+)\]$", re.MULTILINE)


def claim(statement="A statement.", body="", **options):
    """A claim in MyST. Underscores in option names become hyphens."""
    lines = "".join(f":{name.replace('_', '-')}: {value}\n" for name, value in options.items())
    return f"\n````{{claim}} {statement}\n{lines}\n{body}\n````\n"


def quoted(statement="The limit is 100 a minute.", **options):
    """A claim whose quote is in the site's ``notes.txt``."""
    return claim(statement, **{"source": "./notes.txt", "locator": "L3", "excerpt": LIMIT, **options})


def directive(name, argument="", **options):
    lines = "".join(f":{key}: {value}\n" for key, value in options.items())
    return f"\n```{{{name}}} {argument}\n{lines}```\n"


def a_map(**changes):
    """A valid map whose two quotes are in the site's ``notes.txt``."""

    def node(id, type, **more):
        return {"id": id, "type": type, "label": id.title(), "text": f"Text of {id}.", **more}

    def edge(start, relation, end):
        return {"from": start, "to": end, "relation": relation, "note": f"Note on {start}."}

    def source(id, line):
        dates = {"date": "2026-01-05", "retrievedAt": "2026-01-06"}
        quote = {"url": "./notes.txt", "locator": f"L{line}", "excerpt": NOTES.split("\n")[line - 1]}
        return {"id": id, "title": f"Notes {id}", "publisher": "Us", **dates, **quote}

    return {
        "title": "Queue",
        "question": "Use a queue?",
        "verdict": "Yes, for now.",
        "updatedAt": "2026-01-10",
        "nodes": [
            node("adopt", "position"),
            node("latency", "claim"),
            node("trial", "evidence", sourceId="s1"),
            node("outage", "evidence", sourceId="s2"),
            node("cost", "unknown"),
        ],
        "edges": [
            edge("latency", "supports", "adopt"),
            edge("trial", "supports", "latency"),
            edge("outage", "contradicts", "adopt"),
            edge("cost", "missing", "adopt"),
        ],
        "sources": [source("s1", 3), source("s2", 4)],
        **changes,
    }


@dataclass
class Build:
    status: int
    log: str
    out: Path
    source: Path
    written: list

    @property
    def findings(self):
        """(file, line, rule) for each of our errors and warnings."""
        found = _MESSAGE.findall(self.log)
        return [
            (Path(os.path.relpath(f, self.source)).as_posix(), int(line), rule) for f, line, rule in found
        ]

    @property
    def rules(self):
        return [rule for _, _, rule in self.findings]

    @property
    def data(self):
        return json.loads(self.read("evidence.json"))

    @property
    def claims(self):
        return {item["id"]: item for item in self.data["claims"]}

    def read(self, name):
        return (self.out / name).read_text("utf-8")

    def dom(self, page):
        from selectolax.lexbor import LexborHTMLParser

        return LexborHTMLParser(self.read(f"{page}.html"))

    def texts(self, page, selector):
        return [" ".join(node.text().split()) for node in self.dom(page).css(selector)]

    def text(self, page, selector="div.body"):
        return " ".join(self.texts(page, selector))


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "src"
        self.write("conf.py", CONF)
        self.write("index.md", INDEX)
        self.write("notes.txt", NOTES)

    def write(self, name, content):
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        # The file system's own clock is too coarse to tell an edit from the build just before it.
        os.utime(path, ns=(time.time_ns(), time.time_ns()))
        return path

    def page(self, name, *parts):
        """A Markdown page with a title on line 1."""
        return self.write(f"{name}.md", f"# Page {name}\n" + "".join(parts))

    def replace(self, name, old, new):
        text = (self.source / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new).encode())

    def configure(self, **values):
        lines = "".join(f"{name} = {value!r}\n" for name, value in values.items())
        self.write("conf.py", (self.source / "conf.py").read_text("utf-8") + lines)

    def copy_example(self):
        shutil.rmtree(self.source)
        shutil.copytree(EXAMPLE, self.source, ignore=shutil.ignore_patterns("_build", "__pycache__"))

    def build(self, builder="html", *, strict=False, jobs=1, clean=False, fresh=False, tags=(), **overrides):
        """Each build is a new application, as with ``sphinx-build``. ``clean`` starts from nothing.

        ``fresh`` is ``-E``.
        """
        work = self.folder / ("clean" if clean else "build")
        if clean:
            shutil.rmtree(work, ignore_errors=True)
        log, written = io.StringIO(), []
        with patch_docutils(self.source), docutils_namespace():
            folders = (self.source, self.source, work / builder, work / "doctrees")
            app = Sphinx(*folders, builder, overrides, None, log, fresh, strict, list(tags), parallel=jobs)
            app.connect("doctree-resolved", lambda app, doctree, name: written.append(name))
            app.build()
        plain = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue())
        return Build(app.statuscode, plain, work / builder, self.source, sorted(written))
