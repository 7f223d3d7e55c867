"""Adding to a report what the code says of its pages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.garbage import garbage_collector_paused
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.english.amounts import amounts
from sphinx_evidence.features.audit.in_code.agreement import Pair
from sphinx_evidence.features.audit.in_code.compare import Comparison, compare
from sphinx_evidence.features.audit.in_code.in_pages import PageUses
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.kept import Kept
from sphinx_evidence.features.audit.in_code.record import Record
from sphinx_evidence.features.audit.in_code.uses import Kind
from sphinx_evidence.features.audit.model import Evidence, Flag, Layer, Report, Stance, Statement
from sphinx_evidence.features.audit.rating import rate

NOTHING = "nothing was compared with the code"


def inside_project(given: Sequence[Path], config: Config) -> list[Path]:
    """The real paths, each once."""
    for path in given:
        if not path.exists():
            raise EvidenceError(f"{path} does not exist")
        if not path.resolve().is_relative_to(config.root):
            raise EvidenceError(
                f"{path} is outside the project, whose root is {config.root}; "
                "put an `evidence.toml` in a folder that holds both the pages and the code"
            )
    return list(dict.fromkeys(path.resolve() for path in given))


def check_against_code(
    report: Report, pages: Sequence[PageUses], folders: Sequence[Path], config: Config, record: Record
) -> Comparison:
    """As the command does it: with git's help, and with a note on each place that was left."""
    with garbage_collector_paused():
        code = CodeIndex(Kept(config, WorkTree(config.root, config.max_source_bytes)), folders)
        if not any(code.files.values()):
            raise EvidenceError("--code names no file in a language that can be read, other than tests")
        comparison = compare(pages, code, record)
        comparison.ask_git()
    add_findings(report, comparison, config)
    report.code_files = code.files
    report.problems += _left(comparison)
    order = {file: index for index, file in enumerate(report.files)}
    report.statements.sort(key=lambda s: (order.get(s.place.file, len(order)), s.place.file, s.place.line))
    for number, statement in enumerate(report.statements, 1):
        statement.id = f"C{number}"
    report.layers["code"] = Layer("code", True, note="; ".join(summary_of(comparison)))
    return comparison


def add_findings(report: Report, comparison: Comparison, config: Config) -> None:
    """The wording rules pass over most sentences of a reference page, which then get a statement here."""
    known = {(s.place.file, s.place.line, s.text): s for s in report.statements}
    touched = {}

    def statement_at(place: Place, text: str, ignored: frozenset[str]) -> Statement:
        key = place.file, place.line, text
        if key not in known:
            known[key] = Statement(text, place, "factual")
            report.statements.append(known[key])
        known[key].ignored |= ignored
        touched[key] = known[key]
        return known[key]

    for pair in comparison.pairs:
        statement_at(pair.stated.place, pair.stated.text, pair.stated.ignored).evidence.append(
            _evidence(pair)
        )
    for site, _kind, _name, status, message, fix, rule, _is_gone in comparison.outcomes:
        if status == "wrong":
            statement_at(site.place, site.text, site.ignored).flags.append(
                Flag(rule, message, site.is_history, fix)
            )
    for statement in touched.values():
        rate(statement, config)


def _evidence(pair: Pair) -> Evidence:
    stated, default = pair.stated, pair.default
    # One value does not bear out a sentence that has other figures too.
    rest = stated.text[: stated.start] + stated.text[stated.start + len(stated.words) :]
    stance = Stance.SUPPORTS if all(amount.is_incidental for amount in amounts(rest)) else Stance.LEANS
    passage, locator = f"{dotted(default.name)} = {pair.shown}", f"line {default.line}"
    stance = stance if pair.agrees else Stance.CONTRADICTS
    return Evidence(str(default.file), "code", stance, locator=locator, passage=passage)


def _left(comparison: Comparison) -> Iterator[Finding]:
    for each in comparison.outcomes:
        if each.is_left:
            what = (
                f"the default of `{each.name}` was not paired"
                if each.kind == "default"
                else f"`{each.name}` was left"
            )
            reason = f"{each.message}, but it may be another's" if each.status == "absent" else each.message
            yield finding("not-compared", each.site.place, f"{what}: {reason}")
    for file, facts in comparison.code.facts.items():
        if facts.problem:
            yield finding(
                "not-compared", Place(str(file)), f"skipped: {facts.problem}", fix="Correct the file."
            )


def summary_of(comparison: Comparison) -> Iterator[str]:
    """How much was checked, and how much was left."""
    checked = Counter(each.kind for each in comparison.outcomes if each.status in ("holds", "wrong"))
    wrong = Counter(each.kind for each in comparison.outcomes if each.status == "wrong")
    left = Counter(each.kind for each in comparison.outcomes if each.is_left)
    if not checked:
        yield f"{NOTHING}: the docs have no name, signature, default, flag or path that it could settle"
    for kind in get_args(Kind):
        if checked[kind] or left[kind]:
            yield f"{kind}s: {checked[kind]} checked, {wrong[kind]} wrong, {left[kind]} left"
    code = comparison.code
    if skipped := [code.shown(file) for file, facts in code.facts.items() if facts.problem]:
        yield f"skipped, as they cannot be read or parsed: {', '.join(skipped)}"
    if comparison.note:
        yield comparison.note
