"""What the extension adds to a build, as a ratio to plain Sphinx on the same text in the same run.

    python benchmarks/build.py --needs /path/to/a/python/with/sphinx-needs

Each claim quotes a line of a file and depends on the claim before it. The plain project has the same words
in an admonition with a label and a reference, and sphinx-needs has them in a need with a link. "Unused" is
the plain project with the extension enabled. "Values" names a constant in each claim, and "code-quotes"
quotes the same lines.

With `--records` each page is a decision record and the project has 100 commits. One more page has the
decision log, and another the trail of five records, among them the one that is edited. With `--unused-files`
the repository also holds that many source files, which the pages do not use.

The sidebar is off unless asked for: it lists every page on every page, which would make plain Sphinx
quadratic and hide our share of the time.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from timing import Runs, machine, ratio, side_by_side

CLAIMS_ON_A_PAGE = 10
EXTENSIONS = {
    "plain": [],
    "ours": ["sphinx_evidence"],
    "values": ["sphinx_evidence"],
    "code-quotes": ["sphinx_evidence"],
    "unused": ["sphinx_evidence"],
    "needs": ["sphinx_needs"],
}
OURS = ("ours", "values", "code-quotes")
BUILDS = ("cold", "no change", "one edit")


def claim(kind: str, n: int, file: str, line: int, fact: str) -> str:
    name, before, statement = f"claim_{n:05}", n and f"claim_{n - 1:05}", f"Fact {n}."
    if kind == "values":
        return f"```{{claim}} {statement}\n:id: {name}\n:source: {file}#FACT_{n}\n```\n"
    if kind == "code-quotes":
        return f"```{{claim}} {statement}\n:id: {name}\n:source: {file}\n:excerpt: {fact}\n```\n"
    if kind == "ours":
        options = f":id: {name}\n:source: {file}\n:locator: L{line}\n:excerpt: {fact}\n"
        return f"```{{claim}} {statement}\n{options}" + (f":depends-on: {before}\n" if n else "") + "```\n"
    body = f"> {fact}\n\n`{file}` L{line}\n"
    if kind == "needs":
        return (
            f"```{{req}} {statement}\n:id: {name}\n" + (f":links: {before}\n" if n else "") + f"\n{body}```\n"
        )
    body += f"\nDepends on {{ref}}`{before} <{before}>`\n" if n else ""
    return f"({name})=\n```{{admonition}} {statement}\n{body}```\n"


def write_project(folder: Path, kind: str, pages: int, *, sidebar: bool = False) -> None:
    folder.mkdir()
    conf = f"extensions = {['myst_parser', *EXTENSIONS[kind]]}\n"
    conf += "" if sidebar else "html_sidebars = {'**': []}\n"
    conf += "exclude_patterns = ['code', '.git']\n"
    conf += "needs_id_regex = '.+'\n" if kind == "needs" else ""
    (folder / "conf.py").write_text(conf)
    (folder / "index.md").write_text("# Home\n\n```{toctree}\n:glob:\n\np*\n```\n")
    for page in range(pages):
        numbers = range(page * CLAIMS_ON_A_PAGE, (page + 1) * CLAIMS_ON_A_PAGE)
        file, facts = (
            f"facts{page}.txt",
            [f"Generated fact number {n} holds in this project." for n in numbers],
        )
        if kind in ("values", "code-quotes"):
            file, facts = f"facts{page}.py", [f"FACT_{n} = {n}" for n in numbers]
        (folder / file).write_text("\n".join(facts))
        claims = (claim(kind, n, file, line, facts[line - 1]) for line, n in enumerate(numbers, 1))
        (folder / f"p{page:04}.md").write_text("\n".join([f"# Page {page}\n", *claims]))


def make_records(folder: Path, kind: str) -> None:
    def commit() -> None:
        who = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
        for arguments in (("add", "-A"), ("commit", "-qm", "Edit")):
            subprocess.run(["git", *who, *arguments], cwd=folder, check=True)

    pages = sorted(folder.glob("p*.md"))
    for page in pages:
        title, _, claims = page.read_text().partition("\n")
        page.write_text(f"{title}\n\n## Status\n\nAccepted\n\n## Context\n{claims}\n## Decision\n\nYes.\n")
    views = {"plog": "```{decision-log}\n```\n", "ptrail": "```{evidence-trail}\n:page: p000[0-4]\n```\n"}
    for name, view in views.items():
        (folder / f"{name}.md").write_text("# Overview\n\n" + (view if kind in OURS else ""))
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    commit()
    for page in islice(cycle(pages), 99):
        page.write_text(page.read_text().replace("} Fact", "} Fact,", 1) + "\nMore.\n")
        commit()


def add_unused_files(folder: Path, count: int) -> None:
    for n in range(count):
        file = folder / f"code/{n // 1000}/{n // 50}/module{n}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"def answer():\n    return {n}\n" * 40)


def measure(work: Path, pythons: dict[str, str], build: str, repeats: int) -> dict[str, Runs]:
    kinds = list(pythons)

    def prepare(which: int) -> None:
        if build == "cold":
            shutil.rmtree(work / f"{kinds[which]}-out", ignore_errors=True)
        elif build == "one edit":
            page = work / kinds[which] / "p0001.md"
            page.write_text(page.read_text().replace("Fact 15", "Fact 15 reworded"))

    commands = [[python, "-m", "sphinx", "-q", "-W", kind, f"{kind}-out"] for kind, python in pythons.items()]
    return dict(zip(kinds, side_by_side(commands, repeats, folder=work, before=prepare), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--needs", metavar="PYTHON", help="a Python that has sphinx-needs and myst-parser")
    parser.add_argument("--pages", type=int, nargs="+", default=[200, 2000])
    parser.add_argument(
        "--only", nargs="+", choices=("ours", "unused", "values", "code-quotes"), default=["ours", "unused"]
    )
    parser.add_argument("--cold", type=int, default=3, help="repeats of the cold build")
    parser.add_argument("--repeats", type=int, default=7, help="repeats of each rebuild")
    parser.add_argument("--sidebar", action="store_true", help="keep the theme's default sidebar")
    parser.add_argument("--records", action="store_true", help="decision records, with a log and a trail")
    parser.add_argument("--unused-files", type=int, default=0, metavar="N")
    args = parser.parse_args()
    pythons = dict.fromkeys(("plain", *args.only), sys.executable)
    if args.needs:
        pythons["needs"] = args.needs
    else:
        print("sphinx-needs is absent (no --needs), so it has no figures.")
    print(machine())
    print("| Pages | Build | Project | Time | To plain | Processor time to plain | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    for pages in args.pages:
        with tempfile.TemporaryDirectory() as temporary:
            for kind in pythons:
                write_project(Path(temporary, kind), kind, pages, sidebar=args.sidebar)
                if args.records:
                    make_records(Path(temporary, kind), kind)
                add_unused_files(Path(temporary, kind), args.unused_files)
            for build in BUILDS if args.repeats else BUILDS[:1]:
                results = measure(
                    Path(temporary), pythons, build, args.cold if build == "cold" else args.repeats
                )
                plain = results["plain"]
                for kind, runs in results.items():
                    ratios = ratio(runs.seconds, plain.seconds), ratio(runs.processor, plain.processor)
                    cells = (
                        f"{pages:,}",
                        build,
                        kind,
                        runs,
                        *(("", "") if runs is plain else ratios),
                        runs.memory,
                    )
                    print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
