"""How often claims about dependencies and infrastructure raise an alarm over a service's real history.

    python benchmarks/services.py /path/to/easi-app /path/to/trusted-intermediary [--show]

`services.toml` ties statements at an old commit of each. `services_labels.csv` judges every alarm that
`--fix` leaves, and says how the claim is tied again. `--show` prints each alarm and repair, and each change
to what a claim cites that raised none. None of their code is run.
"""

from __future__ import annotations

import argparse
import csv
import sys
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

from replay import HERE, Binding, Claims, Labels, clone_of, git, outcomes, text_of

from sphinx_evidence.claims.project import Project

COMMITS = 200


def cited_text(project: Project, name: str, root: Path) -> list[str]:
    """The lines of the file that a claim rests on."""
    verdict = project.index.named[name].sources[0].verdict
    source = project.index.named[name].sources[0].evidence
    places = source.places(verdict, project.index.checker.files)[:1]
    return [
        row.strip()
        for part in places
        for row in text_of(root / part.file).split("\n")[part.first - 1 : part.last]
    ]


def replay(project: str, data: dict[str, Any], root: Path, labels: Labels, show: bool) -> Counter[str]:
    later = git(root, "rev-list", "--first-parent", "--reverse", f"{data['commit']}..HEAD").split()[:COMMITS]
    git(root, "checkout", "-q", data["commit"])
    claims = Claims(root, {name: Binding(**fields) for name, fields in data["claims"].items()})
    named = sum(binding.kind != "quote" for binding in claims.bindings.values())
    counts = Counter({"claims": len(claims.bindings), "claims tied by name": named, "commits": len(later)})
    previous, state = data["commit"], claims.read()
    if broken := claims.alarms(state):
        sys.exit(f"{project}: as they are tied, these do not hold: {broken}")
    counts["claims verified at first"] = sum(claim.rating == "verified" for claim in state.index.claims)
    for commit in later:
        touched = git(root, "diff", "--name-only", "--no-renames", previous, commit).splitlines()
        if not {binding.path for binding in claims.bindings.values()}.intersection(touched):
            continue
        before = {name: cited_text(state, name, root) for name in claims.bindings}
        git(root, "checkout", "-q", commit)
        state = claims.read()
        raised = claims.alarms(state)
        state = claims.fix(state) if raised else state
        left = claims.alarms(state)
        for name, old in before.items():
            row, new = labels.get((project, commit[:8], name), {}), cited_text(state, name, root)
            kind = claims.bindings[name].kind
            counts.update(outcomes(row.get("label", ""), kind, name in raised, name in left, False))
            counts["edits to cited lines with no alarm"] += old != new and name not in raised
            if show and (old != new or name in raised):
                said = f"ALARM {left[name]}" if name in left else "repaired" if name in raised else "quiet"
                gone, come = ([line for line in a if line not in b] for a, b in ((old, new), (new, old)))
                print(f"{project},{commit[:8]},{name}: {said}\n  {gone}\n  {come}", flush=True)
        for name in left:
            claims.review(name, labels.get((project, commit[:8], name), {"source": "-"}))
        previous, state = commit, claims.read() if left else state
    counts["claims withdrawn"] = len(data["claims"]) - len(claims.bindings)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", nargs="+", type=Path, help="full clones, named as in services.toml")
    parser.add_argument("--show", action="store_true", help="print each repair, alarm and edit")
    arguments = parser.parse_args()
    projects = tomllib.loads(text_of(HERE / "services.toml"))
    rows = csv.DictReader(text_of(HERE / "services_labels.csv").splitlines(), restval="")
    labels = {(row["project"], row["commit"], row["claim"]): row for row in rows}
    results = {}
    for checkout in (path.resolve() for path in arguments.checkouts):
        with clone_of(checkout, projects) as clone:
            data = projects[checkout.name]
            results[checkout.name] = replay(checkout.name, data, clone, labels, arguments.show)
    results["All"] = sum(results.values(), Counter[str]())
    print(f"| | {' | '.join(results)} |\n|---|{'---|' * len(results)}")
    for fact in sorted(
        {*results["All"], "true alarms", "false alarms after --fix", "wrong repairs", "misses"}
    ):
        if not fact.startswith("docpin"):
            print(f"| {fact} | {' | '.join(str(counts[fact]) for counts in results.values())} |")


if __name__ == "__main__":
    main()
