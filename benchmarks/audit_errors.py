"""The errors that `audit --code` and `--track` find in other projects, and how many of them are real.

    python benchmarks/audit_errors.py findings FOLDER [--peers BIN]
    python benchmarks/audit_errors.py commits FOLDER
    python benchmarks/audit_errors.py replay FOLDER
    python benchmarks/audit_errors.py cost PROJECT
    python benchmarks/audit_errors.py labels

FOLDER holds a clone of each project in `audit_errors.json`, named `owner+name`, with its history. They are
only read: each run works on a clone of its own.

- `findings` prints every warning at the listed commit. BIN is a folder with `docs-drift` and `pydoclint`,
  whose findings are then printed too.
- `commits` runs the audit at the parent of each commit that is labelled as a correction which the source
  could show. The error is named if a warning stands on a line that the commit changes, and is gone after it.
- `replay` runs `--track` 200 first-parent commits back, then at each later commit does what a build and
  `check --fix` do. It prints each warning that is new, once.
- `cost` builds PROJECT's `docs` with and without tracking, and needs what that manual needs. Turn
  intersphinx off first, so that no build waits for the network.
- `labels` counts `audit_errors_labels.csv`, which is model-labelled.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from audit_commits import git

from sphinx_evidence.cli.verify_shared import config_for
from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.features.audit.config import RECORD_FILE
from sphinx_evidence.features.audit.in_code.kept import Kept
from sphinx_evidence.features.audit.in_code.record import read_record
from sphinx_evidence.features.audit.in_code.track import tracked_comparison
from sphinx_evidence.features.audit.rules import IN_CODE

HERE = Path(__file__).parent
LISTED = json.loads((HERE / "audit_errors.json").read_text())
PAGES = ("docs", "doc", "sites", "README.md", "README.rst")
NOT_CODE = re.compile(r"tests?|t$|docs?|examples?|bench|scripts|extra")
COMMITS = 200
ROUNDS = 5


class Alarm(NamedTuple):
    file: str
    line: int
    message: str

    @property
    def gist(self) -> tuple[str, str]:
        """What stays the same when lines move."""
        return self.file, re.sub(r" \([^()]*\)$| is gone: .*", "", self.message)


def labels() -> list[dict[str, str]]:
    with (HERE / "audit_errors_labels.csv").open(newline="") as stream:
        return list(csv.DictReader(stream))


@contextlib.contextmanager
def clone(folder: Path, project: str, commit: str) -> Iterator[Path]:
    name = project.replace("/", "+")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, name).resolve()
        git(folder, "clone", "--shared", "--no-checkout", name, str(root))
        git(root, "checkout", commit)
        yield root


def layout(root: Path) -> tuple[list[str], list[str]]:
    """The pages and the code, by one rule for all projects."""
    pages = [name for name in PAGES if (root / name).exists()]
    if any((root / "src").rglob("*.py")):
        return pages, ["src"]
    packages = sorted(file.parent.name for file in root.glob("*/__init__.py"))
    modules = [file.name for file in root.glob(f"{root.name.partition('+')[2]}.py")]
    return pages, [name for name in packages if not NOT_CODE.match(name)] + modules


def audit(root: Path, *more: str, counts: Counter[str] | None = None) -> list[Alarm]:
    """The command's warnings about the code. Its summary is added to ``counts``."""
    pages, code = layout(root)
    command = [sys.executable, "-m", "sphinx_evidence", "audit", *pages, "--json", *more]
    done = subprocess.run([*command, *(f"--code={name}" for name in code)], cwd=root, capture_output=True)
    if not done.stdout:
        raise SystemExit(done.stderr.decode())
    rules = {rule.id for rule in IN_CODE}
    report = json.loads(done.stdout)
    found, summary = report["findings"], report["layers"][-1]["note"]
    if counts is not None:
        for kind, checked, left in re.findall(r"(\w+): (\d+) checked, \d+ wrong, (\d+) left", summary):
            counts.update({f"{kind} checked": int(checked), f"{kind} left": int(left)})
    return [Alarm(each["file"], each["line"], each["message"]) for each in found if each["rule"] in rules]


def docs_drift(root: Path, programs: Path) -> list[Alarm]:
    """What it shows by default. Its JSON also has the weak findings, which are left out."""
    done = subprocess.run([programs / "docs-drift", "scan", "--format=json"], cwd=root, capture_output=True)
    return [
        Alarm(each["claim"]["doc_path"], each["claim"]["line"], each["reasons"][0])
        for each in json.loads(done.stdout)["findings"]
        if each["verdict"] not in ("ok", "unverifiable") and each["confidence"] >= 0.6
    ]


def pydoclint(root: Path, programs: Path) -> list[Alarm]:
    """Only the parameters that a docstring has and its function lacks, in the style that most have.

    Its other findings are of style, or of what is not documented.
    """
    code = layout(root)[1]
    files = (
        file for name in code for file in (root.glob(name) if "." in name else (root / name).rglob("*.py"))
    )
    text = "".join(file.read_text(errors="replace") for file in files)
    marks = {"sphinx": r":param ", "google": r"Args:\n", "numpy": r"Parameters\n *---"}
    style = max(marks, key=lambda name: len(re.findall(marks[name], text)))
    options = [
        "--style",
        style,
        "--allow-init-docstring=True",
        "--show-filenames-in-every-violation-message=True",
    ]
    done = subprocess.run([programs / "pydoclint", "-q", *options, *code], cwd=root, capture_output=True)
    wanted = (
        r"(?m)^(\S+):(\d+): DOC103: (\w+ `\S+`).*in the docstring but not in the function signature: (.*)"
    )
    found = re.findall(wanted, (done.stdout + done.stderr).decode())
    return [Alarm(file, int(line), f"{function} lacks {names}") for file, line, function, names in found]


def show(title: str, alarms: list[Alarm]) -> None:
    print(
        f"{title}: {len(alarms)}", *(f"  {a.file}:{a.line} {a.message}" for a in alarms), sep="\n", flush=True
    )


def findings(folder: Path, peers: Path | None) -> None:
    counts = Counter[str]()
    for project, commit in LISTED["held-out"].items():
        with clone(folder, project, commit) as root:
            show(project, audit(root, counts=counts))
            for peer in (docs_drift, pydoclint) if peers else ():
                show(f"{project}, {peer.__name__}", peer(root, peers))
    print(*(f"{what}: {count}" for what, count in sorted(counts.items())), sep="\n")


def commits(folder: Path) -> None:
    named = []
    for row in labels():
        if (row["sample"], row["model_label"]) != ("commit", "the source shows it"):
            continue
        with clone(folder, row["project"], f"{row['place']}^") as root:
            changed = set(changed_lines(root, row["place"]))
            old = audit(root)
            before = [alarm for alarm in old if alarm[:2] in changed]
            git(root, "checkout", row["place"])
            after = Counter(alarm.gist for alarm in audit(root)) if before else Counter()
        corrected = [alarm for alarm in before if after[alarm.gist] < sum(a.gist == alarm.gist for a in old)]
        show(f"{row['project']} {row['place']}", corrected)
        named.append(bool(corrected))
    print(f"named at the parent: {sum(named)} of {len(named)}")


def changed_lines(root: Path, commit: str) -> Iterator[tuple[str, int]]:
    """As the parent numbers them."""
    file = ""
    for row in git(root, "show", "-U0", "--format=", commit).split("\n"):
        if row.startswith("--- a/"):
            file = row[6:]
        elif hunk := re.match(r"@@ -(\d+)(?:,(\d+))?", row):
            yield from ((file, int(hunk[1]) + step) for step in range(int(hunk[2] or 1)))


def replay(folder: Path) -> None:
    for project in LISTED["replayed"]:
        with clone(folder, project, LISTED["held-out"][project]) as root:
            first, *later = git(root, "rev-list", "--first-parent", f"-{COMMITS + 1}", "HEAD").split()[::-1]
            git(root, "checkout", first)
            (root / "evidence.toml").touch()
            seen = {alarm.gist for alarm in audit(root, "--track") + tracked(root)}
            print(f"{project}: tracked at {first[:10]}")
            for commit in later:
                git(root, "checkout", "--force", commit)
                if new := [alarm for alarm in tracked(root) if alarm.gist not in seen]:
                    show(f"{project} {commit[:10]}", new)
                    seen.update(alarm.gist for alarm in new)


def tracked(root: Path) -> list[Alarm]:
    """A build's warnings. The record is then updated, as `check --fix` does it."""
    config = config_for(root, None)
    kept = Kept(config, WorkTree(root, config.max_source_bytes), Cache(root.parent, ()))
    comparison = tracked_comparison(config, kept, read_record(root), [])
    kept.save()
    (root / RECORD_FILE).write_text(comparison.next_record().text())
    return [
        Alarm(Path(each.site.place.file).relative_to(root).as_posix(), each.site.place.line, each.message)
        for each in comparison.outcomes
        if each.status == "wrong" and not each.site.is_history
    ]


def cost(project: Path) -> None:
    """Processor time, as the median of builds that take turns."""
    with tempfile.TemporaryDirectory() as scratch:
        roots = {name: Path(scratch, name) for name in ("plain", "extension", "tracked")}
        for root in roots.values():
            shutil.copytree(project, root)
        audit(roots["tracked"], "--track", "--update-baseline")
        shutil.copy(roots["tracked"] / "docs/conf.py", roots["extension"] / "docs")
        times: dict[tuple[str, str], list[float]] = {}
        for _round in range(ROUNDS):
            for name, root in roots.items():
                for kind, seconds in builds(root):
                    times.setdefault((kind, name), []).append(seconds)
        for (kind, name), own in sorted(times.items()):
            print(f"{kind}, {name}: {median(own):.2f} s ({min(own):.2f} to {max(own):.2f})")


def builds(root: Path) -> Iterator[tuple[str, float]]:
    shutil.rmtree(root / "_build", ignore_errors=True)
    page, code = root / "docs/index.rst", max(root.glob("src/*/*.py"), key=lambda file: file.stat().st_size)
    for kind, edited in (("cold", None), ("no change", None), ("a page", page), ("a module", code)):
        if edited:
            edited.write_text(f"{edited.read_text()}\n")
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "sphinx", "-q", "docs", "_build"]
        subprocess.run(command, cwd=root, capture_output=True, check=True)
        yield kind, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("findings", "commits", "replay", "cost", "labels"))
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--peers", type=Path)
    options = parser.parse_args()
    folder = options.folder.resolve()
    if options.what == "findings":
        findings(folder, options.peers and options.peers.resolve())
    elif options.what == "labels":
        for key, count in sorted(Counter((row["sample"], row["model_label"]) for row in labels()).items()):
            projects = {row["project"] for row in labels() if (row["sample"], row["model_label"]) == key}
            print(f"{key[0]}: {count} {key[1]}, in {len(projects)} projects")
    else:
        {"commits": commits, "replay": replay, "cost": cost}[options.what](folder)


if __name__ == "__main__":
    main()
