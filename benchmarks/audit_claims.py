"""How often the audit's `verified` and `disputed` are right, on claims that people have labelled.

    python benchmarks/audit_claims.py [--set tune|test] [--judge]

Each claim is compared with its given passage by the code that `audit` runs, so finding the passage is not
measured. Every rule and threshold, the baseline's too, was chosen on `tune`. Intervals are Wilson's, at 95%.
"""

from __future__ import annotations

import argparse
import json
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.english.words import is_negated, stems
from sphinx_evidence.features.audit.compare import compare
from sphinx_evidence.features.audit.judge import Judge, judge_from
from sphinx_evidence.features.audit.model import Stance
from sphinx_evidence.features.audit.passages import OpenedSource, Passage
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats.plain import line_view

DATA = Path(__file__).parent.parent.parent / "shared" / "real" / "claims"
LABELS = {"verified": "supports", "disputed": "refutes"}
OVERLAP = 0.5


def share(hits: int, total: int) -> str:
    if not total:
        return "none given"
    p, z = hits / total, 1.96
    middle, spread = p + z * z / (2 * total), z * math.sqrt(p * (1 - p) / total + z * z / (4 * total**2))
    low, high = (max(middle + sign * spread, 0) / (1 + z * z / total) for sign in (-1, 1))
    return f"{hits}/{total} = {p:.1%} ({low:.0%} to {high:.0%})"


def by_overlap(claim: str, evidence: str) -> str:
    """Half of the claim's words are in the passage, and a negation on one side makes it a dispute."""
    words = set(stems(claim))
    if len(words & set(stems(evidence))) < OVERLAP * len(words):
        return "unverified"
    return "disputed" if is_negated(claim) != is_negated(evidence) else "verified"


def by_audit(judge: Judge | None) -> Callable[[str, str], str]:
    def rate(claim: str, evidence: str) -> str:
        view = line_view([evidence])
        passage = Passage(OpenedSource("abstract", "link", Document([view])), 0, len(view.text))
        found = compare(claim, passage, judge).evidence
        if found.stance is Stance.CONTRADICTS:
            return "disputed"
        return "verified" if (found.stance, found.kind) == (Stance.SUPPORTS, "primary") else "unverified"

    return rate


def measure(name: str, rate: Callable[[str, str], str], rows: Sequence[dict[str, str]]) -> None:
    start = time.perf_counter()
    given = [rate(row["claim"], row["evidence"]) for row in rows]
    speed = len(rows) / (time.perf_counter() - start)
    for rating, label in LABELS.items():
        right = sum(got == rating and row["label"] == label for got, row in zip(given, rows, strict=True))
        recall = share(right, sum(row["label"] == label for row in rows))
        print(f"| {name} | {rating} | {share(right, given.count(rating))} | {recall} | {speed:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=("tune", "test"), default="test")
    parser.add_argument("--judge", action="store_true", help="also run the models of the `judge` extra")
    options = parser.parse_args()
    file = DATA / f"{options.set}.jsonl"
    if not file.is_file():
        raise SystemExit(f"{file} is missing")
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    print("| Method | Rating | Precision | Recall | Claims a second |\n|---|---|---|---|---|")
    measure("Word overlap", by_overlap, rows)
    measure("`audit`", by_audit(None), rows)
    if options.judge:
        measure("`audit --judge`", by_audit(judge_from(Config(Path.cwd()))), rows)


if __name__ == "__main__":
    main()
