"""The rules over one obligation's accepted answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from sphinx_evidence.claims.rules import how_fallen
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.core.suggest import either
from sphinx_evidence.features.obligations import globs
from sphinx_evidence.features.obligations.model import Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace

# fmt: off
declare(
    __name__,
    Rule("unanswered-unit", Severity.ERROR,
         "A requirement, operation or other unit of a reference is neither cited nor excluded.",
         "Cite it from the declaration that answers it, or exclude it with the reason."),
    Rule("unknown-target", Severity.ERROR,
         "A tag names nothing that an obligation of its file counts.",
         "Correct the target, or widen the reference's `files` or `symbol`."),
    Rule("ambiguous-target", Severity.ERROR,
         "A tag's target names more than one unit of a reference.",
         "Give each of them a name of its own, such as a label on a heading."),
    Rule("withdrawn-target", Severity.ERROR,
         "A tag names a declaration that `@internal`, `@hidden` or `@ignore` has withdrawn.",
         "Remove the tag, or make the declaration public again."),
    Rule("missing-reason", Severity.ERROR,
         "A citation or exclusion lacks its target or reason, or a review lacks its description.",
         "Write the target, and after it the reason."),
    Rule("misplaced-tag", Severity.ERROR,
         "A tag stands in an ordinary comment, in visible text, or on something that is not a selected host.",
         "Move it into the documentation of a selected host."),
    Rule("unsupported-tag", Severity.ERROR,
         "A tag is written as a heading, or its name is misspelt.",
         "Let the tag open its line, with no `#` before it."),
    Rule("duplicate-tag", Severity.ERROR,
         "One host cites the same unit twice.",
         "Keep one tag, and join the reasons."),
    Rule("overlapping-exclusion", Severity.ERROR,
         "Two exclusions cover the same unit.",
         "Keep one, so that the reason has one owner."),
    Rule("cited-and-excluded", Severity.ERROR,
         "A citation and an exclusion cover the same unit.",
         "Remove one of them, or narrow it to the units that it is true of."),
    Rule("refused-exclusion", Severity.ERROR,
         "An exclusion meets `no-evidence-exclude`, or stands outside `evidence-exclude-carriers`.",
         "Answer the unit with a citation, or move the exclusion to a carrier."),
    Rule("aggregate-citation", Severity.ERROR,
         "In a checklist, a citation names a document or section that is not itself an item.",
         "Cite each item by itself."),
    Rule("shared-unit", Severity.ERROR,
         "Under `unique-evidence`, more than one host cites a unit.",
         "Keep the citation on the one host that owns the unit."),
    Rule("not-one-citation", Severity.ERROR,
         "Under `single-evidence-per-symbol`, a host cites no unit, or more than one.",
         "Let the host cite exactly one unit; split it if it answers several."),
    Rule("missing-review", Severity.ERROR,
         "A tag lacks the review that `require-review` or `require-plain-review` asks for.",
         "Read both sides with `sphinx-evidence obligations review TARGET`."),
    Rule("expired-review", Severity.ERROR,
         "Under `require-review`, the cited unit has changed since it was reviewed.",
         "Read both sides again with `sphinx-evidence obligations review TARGET`."),
    Rule("duplicate-review", Severity.ERROR,
         "One citation or exclusion has two reviews.",
         "Keep the newer one."),
    Rule("orphan-review", Severity.ERROR,
         "A review has no tag of its kind, with the same spelling of the target, on its host.",
         "Spell the target as the tag does, or remove the review."),
    Rule("unparsed-file", Severity.ERROR,
         "A file that an obligation needs cannot be read or does not parse, so nothing in it counts.",
         "Correct the file, or leave it out with a `!` glob."),
    Rule("unresolved-import", Severity.ERROR,
         "Tags link through a TypeScript import that leads to no file of the project.",
         "Correct the import, or list its package in the workspace or under `paths` in `tsconfig.json`."),
    Rule("uncitable-path", Severity.ERROR,
         "A referenced document has a space in its path, so no tag can name it.",
         "Rename it, or set the reference's `root` past the folder with the space."),
    Rule("empty-reference", Severity.ERROR,
         "A reference selects no unit, so it would pass whatever the hosts say.",
         "Correct its `files`, `root` or `symbol`; a folder needs `/**` after it."),
    Rule("no-hosts", Severity.ERROR,
         "An entry of `obligations` selects no host.",
         "Correct its `files`, `root` or `symbol`, or set `disabled = true` until there is one."),
    Rule("missing-parser", Severity.ERROR,
         "An obligation needs TypeScript, and its parser is not installed.",
         "Run `pip install 'sphinx-evidence[obligations]'`."),
    Rule("uncounted-webhooks", Severity.INFO,
         "An API description has webhooks, and the reference counts only its operations.",
         "To count them too, set `symbol = [\"operation\", \"webhook\"]` on the reference."),
    Rule("code-at-risk", Severity.WARNING,
         "A tag cites a claim or map node that has fallen, or has a risk that nobody has accepted.",
         "Check that the code still holds, then cite what replaces the claim or remove the tag."),
)
# fmt: on


def _answers(obligation: Obligation) -> Iterator[Answer]:
    return (answer for answers in obligation.answers.values() for answer in answers)


def _by_host(answers: Iterable[Answer]) -> dict[Unit, list[Answer]]:
    grouped: dict[Unit, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer.host, []).append(answer)
    return grouped


def nothing_selected(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    """Never a silent 100%."""
    hosts, units = obligation.hosts, obligation.units
    for rule, side, selected, noun in (
        ("no-hosts", hosts, hosts.hosts, "host"),
        ("empty-reference", units, units.units, "unit"),
    ):
        if not selected and not side.problems:
            selection = side.selection
            matched = side.files or selection.type == "claims"
            why = f"holds no {either(selection.kinds)}" if matched else "matches no file"
            yield finding(
                rule, selection.place, f"`{obligation.name}` has no {noun}: `{selection.label}` {why}"
            )
    carriers = obligation.entry.carriers
    if carriers and hosts.files and not any(globs.matches(path, carriers) for path in hosts.files):
        message = f"in `{obligation.name}`, `evidence-exclude-carriers` matches none of the entry's files"
        yield finding("invalid-config", hosts.selection.place, message, fix="Write the globs as for `files`.")


def _describe(obligation: Obligation, unit: Unit, trace: Trace) -> str:
    name = obligation.units.name(unit)
    title = "" if unit.title == name else f" “{unit.title}”"
    return f"`{name}` ({unit.kinds[0]}{title}, {trace.where(unit)})"


def _paste(obligation: Obligation, unit: Unit, host: Unit) -> str:
    tag = obligation.units.tag_for(unit, host.source)
    fix = f"Write `{tag} <reason>`"
    if not obligation.reference.checklist:
        fix += f" on the {either(obligation.entry.hosts.kinds)} that answers it"
    if tag.startswith("@link") and not obligation.reference.checklist:
        fix += f" (this path is from `{obligation.hosts.path_of(host.source)}`)"
    return fix + ("." if obligation.reference.no_exclusions else ", or exclude it with `@evidenceExclude`.")


def unanswered(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    """With no host at all, one finding says so for every unit."""
    hosts = obligation.hosts.hosts
    if obligation.reference.checklist or not hosts:
        return
    named = obligation.answers.keys() | obligation.doubtful
    for unit in obligation.units.units:
        if unit not in named and named.isdisjoint(unit.lineage()):
            message = f"nothing answers {_describe(obligation, unit, trace)} for `{obligation.name}`"
            yield finding("unanswered-unit", unit.place, message, fix=_paste(obligation, unit, hosts[0]))


def checklist(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    if not obligation.reference.checklist:
        return
    units, by_host = obligation.units, _by_host(_answers(obligation))
    for host in obligation.hosts.hosts:
        cited, sweeping = set[Unit](), set[Unit]()
        for answer in by_host.get(host, ()):
            aggregate = not units.selects(answer.target) and units.sizes[answer.target]
            (sweeping if answer.tag.excludes or aggregate else cited).add(answer.target)
            if aggregate and not answer.tag.excludes:
                message = (
                    f"`{answer.tag.target}` is not an item of `{obligation.name}`, but holds {aggregate}"
                )
                yield finding("aggregate-citation", answer.tag.place, message)
        for unit in units.units:
            if unit not in cited and sweeping.isdisjoint(unit.lineage()):
                message = f"`{host.title}` does not answer {_describe(obligation, unit, trace)}"
                fix = _paste(obligation, unit, host)
                yield finding("unanswered-unit", host.place, f"{message} for `{obligation.name}`", fix=fix)


def duplicates(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    for answers in obligation.answers.values():
        first: dict[Unit, Answer] = {}
        for answer in answers:
            if not answer.tag.excludes and (earlier := first.setdefault(answer.host, answer)) is not answer:
                where = trace.where(earlier.tag)
                message = f"`{answer.host.title}` already cites `{answer.tag.target}` at {where}"
                yield finding("duplicate-tag", answer.tag.place, message)


def conflicts(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    """Two targets share a unit exactly when one is the other, or an ancestor of it."""
    per_host = obligation.reference.checklist
    for answers in _by_host(_answers(obligation)).values() if per_host else [list(_answers(obligation))]:
        yield from _conflicts_among(answers, trace, per_host=per_host)


def _conflicts_among(answers: Sequence[Answer], trace: Trace, *, per_host: bool) -> Iterator[Finding]:
    excluded = {answer.target: answer for answer in reversed(answers) if answer.tag.excludes}
    if not excluded:
        return
    cited = {answer.target: answer for answer in reversed(answers) if not answer.tag.excludes}
    clashes: dict[Answer, Answer] = {}
    for answer in answers:
        lineage = list(answer.target.lineage())
        others = [excluded[u] for u in lineage if u in excluded and excluded[u].tag is not answer.tag]
        if not answer.tag.excludes:
            clashes |= {other: answer for other in others if other not in clashes}
            continue
        if others:
            message = f"`{answer.tag.target}` is already excluded at {trace.where(others[0].tag)}"
            yield finding("overlapping-exclusion", answer.tag.place, message)
        if not per_host and (above := next((cited[u] for u in lineage if u in cited), None)):
            clashes.setdefault(answer, above)
    for exclusion, citation in clashes.items():
        message = f"`{exclusion.tag.target}` is excluded here, and {trace.where(citation.tag)} cites"
        yield finding("cited-and-excluded", exclusion.tag.place, f"{message} `{citation.tag.target}`")


def unique_evidence(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    if obligation.reference.unique:
        for unit in obligation.units.units:
            citing = _by_host(answer for answer in obligation.covering(unit) if not answer.tag.excludes)
            if len(citing) > 1:
                first, second = (answers[0] for answers in list(citing.values())[:2])
                name, where = obligation.units.name(unit), trace.where(first.tag)
                message = f"{len(citing)} hosts cite `{name}`, and `{obligation.name}` allows one"
                message += f"; `{first.host.title}` does at {where}"
                yield finding("shared-unit", second.tag.place, message)


def single_evidence(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    """A reference that is empty or not read whole gives no count to judge."""
    if not obligation.reference.single or obligation.units.problems or not obligation.units.units:
        return
    by_host = _by_host(answer for answer in _answers(obligation) if not answer.tag.excludes)
    for host in obligation.hosts.hosts:
        targets = {answer.target for answer in by_host.get(host, ())}
        outermost = (t for t in targets if not (t.parent and not targets.isdisjoint(t.parent.lineage())))
        if (
            count := sum(obligation.units.sizes[target] for target in outermost)
        ) != 1 and host not in obligation.doubtful_hosts:
            message = f"`{host.title}` cites {count} units of `{obligation.reference.selection.label}`"
            yield finding("not-one-citation", host.place, f"{message}, and `{obligation.name}` asks for one")


def at_risk(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    if obligation.reference.selection.type == "claims":
        for answer in _answers(obligation):
            if (subject := answer.trouble) and (subject.falls or subject.open_risk):
                message = f"`{answer.host.title}` cites `{answer.tag.target}`, which {how_fallen(subject)}"
                yield finding("code-at-risk", answer.tag.place, message)


def webhooks(obligation: Obligation, trace: Trace) -> Iterator[Finding]:
    units = obligation.units
    if "webhook" not in units.selection.kinds and any("webhook" in unit.kinds for unit in units.declarations):
        message = f"`{obligation.name}` does not count the webhooks of `{units.selection.label}`"
        yield finding("uncounted-webhooks", units.selection.place, message)


RULES = (
    webhooks,
    nothing_selected,
    unanswered,
    checklist,
    duplicates,
    conflicts,
    unique_evidence,
    single_evidence,
    at_risk,
)
