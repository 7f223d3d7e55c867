"""A site under git, with commits by made-up authors on fixed days."""

import os
import subprocess
from datetime import date, timedelta

from sphinx_evidence.claims.model import ViewEntry
from sphinx_evidence.core.findings import Place
from sphinx_evidence.render.blocks import Bullets, Fold, Group, Para
from sphinx_evidence.render.trail import trail
from sphinx_evidence.sphinxext.commands.reader import read_project
from tests.site import Site, a_map, directive

WHO = {"NAME": "Author", "EMAIL": "author@example.org"}


def git(folder, *arguments, **environment):
    who = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in WHO.items()}
    clean = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(
        ["git", *map(str, arguments)],
        cwd=folder,
        env=os.environ | who | clean | environment,
        capture_output=True,
    )
    assert done.returncode == 0 or arguments[0] == "merge", done.stderr
    return done.stdout.decode().strip()


class Repo(Site):
    """The source folder is ``src``, below the top of the repository."""

    def __init__(self, folder):
        super().__init__(folder)
        self.day = date(2026, 1, 1)
        self.git("init", "-b", "main")
        (folder / ".git/info").mkdir(exist_ok=True)
        (folder / ".git/info/exclude").write_text("build\nclean\n__pycache__\n")

    def git(self, *arguments, **environment):
        return git(self.folder, *arguments, **environment)

    def commit(self, author="Author"):
        """Each commit is a day later than the last, late in the evening west of Greenwich."""
        when = f"{self.day}T23:30:00-08:00"
        self.day += timedelta(1)
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        self.git("commit", "--allow-empty", "-m", "A private subject", GIT_AUTHOR_NAME=author, **dates)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, *options):
        """Leaves the merge open, for the test to finish."""
        self.git("merge", "--no-ff", "--no-commit", *options, branch)

    def trail(self, *targets, **options):
        return view(self.source, *targets, **options)


def with_map(repo, data=None, name="queue.json"):
    repo.write(name, data or a_map())
    repo.page("a", directive("evidence-map", name))


def without(data, node):
    nodes = [item for item in data["nodes"] if item["id"] != node]
    used = {item.get("sourceId") for item in nodes}
    return data | {
        "nodes": nodes,
        "edges": [edge for edge in data["edges"] if edge["from"] != node],
        "sources": [source for source in data["sources"] if source["id"] in used],
    }


def view(source, *targets, page="index", pages=(), tags=()):
    project = read_project(source, tags=tags, cache=False)
    entry = project.pages[page].entries[-1] = ViewEntry("evidence-trail", Place(""), targets, pages)
    return trail(project, page, entry)


def paras(block):
    if isinstance(block, Para):
        return [block]
    if isinstance(block, Fold):
        return [Para(block.summary), *paras(Group(block.blocks))]
    inside = block.items if isinstance(block, Bullets) else block.blocks
    return [found for child in inside for found in paras(child)]


def lines(block):
    return ["".join(span.text for span in para.spans) for para in paras(block)]


def text(block):
    return "\n".join(lines(block))


def events(block):
    """For a trail of one thing, each event's lines, newest first. A commit is known by its day in January."""
    (story,) = (child for child in block.blocks if child.role == "story")
    (bullets,) = story.blocks[-1].blocks
    found = (lines(item) for item in bullets.items)
    return [(int(head[8:10]) if head[0] == "2" else head, *rest) for head, *rest in found]


def outline(block):
    """Each event's day, and the first word of what happened."""
    return [(day, rest[0].split()[0] if rest else "") for day, *rest in events(block)]
