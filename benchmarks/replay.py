"""How often claims about code raise an alarm over a project's real history, and how often rightly.

    python benchmarks/replay.py /path/to/gunicorn /path/to/urllib3 /path/to/rq [--peer docpin] [--show]

`replay.toml` binds statements at an old commit of each. `replay_labels.csv` judges every alarm that `--fix`
leaves, and says how the claim is bound again. `--show` prints what the labels were made from: each repair,
and each edit to the cited code, found with Python's own parser and not with our readers. A row there may also
call an edit `true` that raised no alarm, which is a miss, or a repair `wrong`. None of their code is run.
"""

from __future__ import annotations

import argparse
import ast
import csv
import difflib
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.claims.project import Project
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.history.repair import fix_project
from sphinx_evidence.sphinxext.commands.reader import read_project

HERE = Path(__file__).parent
COMMITS = 100
LINES_PER_CLAIM = 6
Labels = dict[tuple[str, str, str], dict[str, str]]


@dataclass(frozen=True)
class Binding:
    statement: str
    source: str
    excerpt: str = ""
    locator: str = ""

    @property
    def path(self) -> str:
        return self.source.partition("#")[0]

    @property
    def name(self) -> list[str]:
        name = re.split("[=@]", self.source.partition("#")[2])[0]
        return name.split(".") if name else []

    @property
    def kind(self) -> str:
        return "quote" if self.excerpt else "pin" if re.search(r"@\w*$", self.source) else "value"


class Anchor(NamedTuple):
    """The nearest that docpin can come to an address, and the code there."""

    reference: str
    lines: list[str]


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@functools.lru_cache(maxsize=64)
def declarations(text: str) -> dict[str, tuple[int, int]]:
    """The lines of each that docpin can name. It cannot name a parameter or a key."""

    def walk(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, tuple[int, int]]]:
        for node in body:
            last = node.end_lineno or node.lineno
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                yield prefix + node.name, (min(n.lineno for n in (node, *node.decorator_list)), last)
            if isinstance(node, ast.ClassDef):
                yield from walk(node.body, f"{prefix}{node.name}.")
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                yield prefix + ast.unparse(target), (node.lineno, last)

    return dict(walk(ast.parse(text).body, ""))


def anchor(root: Path, binding: Binding) -> Anchor:
    text, path, name = text_of(root / binding.path), binding.path, binding.name
    lines = text.split("\n")
    if name and path.endswith(".py"):
        for size in range(len(name), 0, -1):
            found = declarations(text).get(symbol := ".".join(name[:size]))
            # A whole class would be no fair stand-in for one of its attributes.
            if found and (size == len(name) or f"class {name[size - 1]}" not in text):
                return Anchor(f"{path}#{symbol}", lines[found[0] - 1 : found[1]])
    words = binding.excerpt.removesuffix("…") or name[-1]
    at = next((at for at, line in enumerate(lines) if words in line), None)
    return Anchor(path, []) if at is None else Anchor(f"{path}:{at + 1}", [lines[at]])


def followed(root: Path, project: Project, name: str, binding: Binding) -> Binding:
    """At the place of its definition, if the cited file now only imports or inherits it."""
    fact = project.index.named[name].sources[0].verdict.seen
    if fact and fact.first and fact.file != binding.path:
        found = declarations(text_of(root / fact.file))
        around = [symbol for symbol, (first, last) in found.items() if first <= fact.first <= last]
        return replace(binding, source=f"{fact.file}#{around[-1]}")
    return binding


def completed(root: Path, binding: Binding) -> Binding:
    """With today's pin or line, as `cite` gives them."""
    if binding.kind == "pin":
        code = Codebase(root, lambda path: text_of(path) if path.is_file() else None)
        pin = code.find(root / binding.path, tuple(binding.name)).pin
        return replace(binding, source=f"{binding.source.partition('@')[0]}@{pin}")
    if binding.excerpt and not binding.name:
        return replace(binding, locator=f"line {anchor(root, binding).reference.rpartition(':')[2]}")
    return replace(binding, locator="")


class Claims:
    """A Sphinx project of one page, beside the checkout's own files."""

    def __init__(self, root: Path, bindings: dict[str, Binding]) -> None:
        self.root, self.folder = root, root / "replayed"
        self.bindings = {name: completed(root, binding) for name, binding in bindings.items()}
        self.folder.mkdir()
        (self.folder / "conf.py").write_text('extensions = ["sphinx_evidence"]\n')

    def read(self) -> Project:
        lines = []
        for name, binding in self.bindings.items():
            options = {"id": name, "source": f"/{binding.source}"}
            options |= {"excerpt": binding.excerpt, "locator": binding.locator}
            block = [f".. claim:: {binding.statement}", *(f"   :{k}: {v}" for k, v in options.items() if v)]
            lines += block + [""] * (LINES_PER_CLAIM - len(block))
        page, text = self.folder / "index.rst", "\n".join(lines)
        if text != text_of(page):
            page.write_text(text, encoding="utf-8")
        return read_project(self.folder)

    def alarms(self, project: Project) -> dict[str, str]:
        """What would fail a build, by claim."""
        names = list(self.bindings)
        return {
            names[(item.line - 1) // LINES_PER_CLAIM]: f"{item.message} [{item.rule}]"
            for item in project.findings
            if item.severity in (Severity.WARNING, Severity.ERROR)
        }

    def fix(self, project: Project) -> Project:
        fixed = fix_project(project, write=True).fixed
        for name, binding in self.bindings.items():
            if new := fixed.get(project.index.named[name].sources[0].written):
                self.bindings[name] = Binding(binding.statement, new.address[1:], new.excerpt, new.locator)
        return self.read() if fixed else project

    def review(self, name: str, row: dict[str, str]) -> None:
        """A row with no source confirms a pin as it is now. A source of `-` withdraws the claim."""
        old = self.bindings[name]
        if row.get("source") == "-" or not (row or old.kind == "pin"):
            del self.bindings[name]
            return
        new = replace(old, source=row["source"], excerpt=row["excerpt"]) if row.get("source") else old
        new = replace(new, statement=row.get("statement") or old.statement)
        if row or ".".join(new.name) in declarations(text_of(self.root / new.path)):
            self.bindings[name] = completed(self.root, new)
        else:
            del self.bindings[name]


class Peer:
    """docpin, recorded afresh after each commit so that an edit raises one alarm."""

    def __init__(self, command: list[str], root: Path) -> None:
        self.command, self.root = command, root
        self.references: list[str] = []

    def record(self, references: set[str]) -> None:
        self.references = sorted(references)
        (self.root / "replayed.md").write_text("".join(f"[pin:{each}]\n" for each in self.references))
        if "could not be resolved" in (output := self._run("record")):
            sys.exit(output)

    def alarms(self) -> set[str]:
        return {self.references[int(n) - 1] for n in re.findall(r"replayed\.md:(\d+)", self._run("check"))}

    def _run(self, verb: str) -> str:
        return subprocess.run([*self.command, verb, self.root], capture_output=True, text=True).stdout


def replay(
    project: str, data: dict[str, Any], root: Path, labels: Labels, command: list[str], show: bool
) -> Counter[str]:
    later = git(
        root, "rev-list", "--first-parent", "--reverse", f"{data['commit']}..HEAD", "--", data["code"]
    )
    git(root, "checkout", "-q", data["commit"])
    claims = Claims(root, {name: Binding(**fields) for name, fields in data["claims"].items()})
    peer = Peer(command, root) if command else None
    counts = Counter({"claims": len(claims.bindings), "commits": len(later.split()[:COMMITS])})
    previous, is_new = data["commit"], True
    for commit in later.split()[:COMMITS]:
        if is_new:
            state = claims.fix(claims.read())  # which records the values that a statement leaves open
            if broken := claims.alarms(state):
                sys.exit(f"{project}: as bound at {previous[:8]}, these do not hold: {broken}")
        before = dict(claims.bindings)
        files = {
            file
            for subject in state.index.claims
            for source in subject.sources
            for file in state.index.checker.files_read(source.evidence, source.statement)
        }
        files |= {root / binding.path for binding in before.values()}
        touched = git(root, "diff", "--name-only", "--no-renames", previous, commit).splitlines()
        if not files & {root / name for name in touched}:
            is_new = False
            continue
        anchors = {name: anchor(root, followed(root, state, name, old)) for name, old in before.items()}
        if peer:
            peer.record({a.reference for a in anchors.values() if a.reference.startswith(tuple(touched))})
        git(root, "checkout", "-q", commit)
        state = claims.read()
        raised = left = claims.alarms(state)
        if raised:
            state = claims.fix(state)
            left = claims.alarms(state)
        theirs = peer.alarms() if peer else set()
        shown: dict[str, list[str]] = {}
        for name, old in before.items():
            row, new = labels.get((project, commit[:8], name), {}), claims.bindings[name]
            is_theirs = anchors[name].reference in theirs
            counts.update(outcomes(row.get("label", ""), old.kind, name in raised, name in left, is_theirs))
            now = anchor(
                root, followed(root, state, name, new) if old.name else replace(new, source=new.path)
            )
            edit = difflib.unified_diff(anchors[name].lines, now.lines, n=1, lineterm="")
            diff = "\n".join(list(edit)[2:])
            if diff or name in left or new.source != old.source:
                said = f"ALARM {left[name]}" if name in left else "repaired" if name in raised else "quiet"
                repair = f" {old.source} -> {new.source}" if new.source != old.source else ""
                shown.setdefault(diff, []).append(f"{project},{commit[:8]},{name}: {said}{repair}")
            if name in left:
                claims.review(name, row)
        for diff, headings in shown.items() if show else ():
            print(*headings, *filter(None, [diff]), sep="\n", flush=True)
        previous, is_new = commit, bool(left)
    counts["claims withdrawn"] = len(before.keys() ^ data["claims"].keys() | before.keys() - claims.bindings)
    return counts


def outcomes(label: str, kind: str, raised: bool, left: bool, theirs: bool) -> Iterator[str]:
    is_true = label == "true"
    facts = {
        "true alarms": left and is_true,
        f"true alarms, on a {kind}": left and is_true,
        "false alarms before --fix": raised and not is_true,
        "false alarms after --fix": left and not is_true,
        f"false alarms after --fix, on a {kind}": left and not is_true,
        "alarms with no label": left and not label,
        "wrong repairs": label == "wrong" or (is_true and raised and not left),
        "misses": is_true and not raised,
        f"misses, on a {kind}": is_true and not raised,
        "docpin: true alarms": theirs and is_true,
        "docpin: false alarms": theirs and not is_true,
        f"docpin: false alarms, on a {kind}": theirs and not is_true,
        "docpin: misses": is_true and not theirs,
    }
    return (fact for fact, holds in facts.items() if holds)


@contextmanager
def clone_of(checkout: Path, projects: dict[str, Any]) -> Iterator[Path]:
    """A clone to replay in, with a cache of its own."""
    if checkout.name not in projects or not checkout.is_dir():
        sys.exit(f"{checkout} is not a clone named one of: {', '.join(projects)}")
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        git(work, "clone", "-q", "--shared", str(checkout), "clone")
        yield work / "clone"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", nargs="+", type=Path, help="full clones, named as in replay.toml")
    parser.add_argument("--peer", default="", help="the command that runs docpin")
    parser.add_argument("--show", action="store_true", help="print each repair, alarm and edit")
    arguments = parser.parse_args()
    projects = tomllib.loads(text_of(HERE / "replay.toml"))
    rows = csv.DictReader(text_of(HERE / "replay_labels.csv").splitlines(), restval="")
    labels = {(row["project"], row["commit"], row["claim"]): row for row in rows}
    command = shlex.split(arguments.peer)
    if not (command and shutil.which(command[0])):
        print("No figures for docpin: install it from PyPI, and give its command as --peer.\n")
        command = []
    results = {}
    for checkout in (path.resolve() for path in arguments.checkouts):
        try:
            with clone_of(checkout, projects) as clone:
                data = projects[checkout.name]
                results[checkout.name] = replay(checkout.name, data, clone, labels, command, arguments.show)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{checkout} must be a clone with its whole history: {error.stderr}")
    results["All"] = sum(results.values(), Counter[str]())
    print(f"| | {' | '.join(results)} |\n|---|{'---|' * len(results)}")
    for fact in sorted({*results["All"], "true alarms", "wrong repairs", "misses"}):
        if command or not fact.startswith("docpin"):
            print(f"| {fact} | {' | '.join(str(counts[fact]) for counts in results.values())} |")


if __name__ == "__main__":
    main()
