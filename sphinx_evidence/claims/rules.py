"""Findings about a claim once it is rated and its risks are known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sphinx_evidence.claims.links import Resolver
from sphinx_evidence.claims.model import Claim, Rating
from sphinx_evidence.claims.risk import Risks
from sphinx_evidence.claims.subjects import CHAIN_END, Fall, ProjectMap, Risk, Subject
from sphinx_evidence.core.findings import ClaimDetails, Finding, finding
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.english.amounts import has_other_figures, not_quoted
from sphinx_evidence.evidence.findings import findings_of, never_checked
from sphinx_evidence.sources.site_records import SiteRecord

# fmt: off
declare(
    __name__,
    Rule("invalid-directive", Severity.ERROR,
         "A directive lacks its statement, path or body, or stands where it cannot.",
         "Write the directive as the manual's directive reference shows it."),
    Rule("invalid-option", Severity.ERROR,
         "A directive's option is unknown, repeated, misplaced or has a value that it cannot take.",
         "Put options directly under the directive's first line, one `:name: value` each."),
    Rule("broken-fence", Severity.ERROR,
         "A backtick in the first line stops Markdown from reading a backtick fence as a directive.",
         "Fence the directive with `~~~`, or with `:::` if MyST's `colon_fence` is on."),
    Rule("duplicate-id", Severity.ERROR,
         "Two claims share an id or alias, or two different maps share a name.",
         "Rename one of them; give a map its own `:name:`."),
    Rule("unknown-id", Severity.ERROR,
         "A link, role or option names a claim, map, map node, component or obligation that does not exist.",
         "Correct the id, or list the old id under the renamed claim's `:aliases:`."),
    Rule("dependency-cycle", Severity.ERROR,
         "Claims or maps depend on, or supersede, each other in a loop, or a claim links to itself.",
         "Remove one link of the loop."),
    Rule("at-risk", Severity.WARNING,
         "A claim or a map's position depends, however far away, on something that has fallen.",
         "Revisit it, or accept the risk with `:accept-risk: ID reason`."),
    Rule("counterevidence-lost", Severity.WARNING,
         "An objection in a map is a claim that has fallen, or rests on one. It puts nothing at risk.",
         "Revisit the objection, or accept the risk with `:accept-risk: ID reason`."),
    Rule("wording-changed", Severity.WARNING,
         "A link is pinned with `id@fingerprint`, and its target has been reworded since.",
         "Read the new wording; if the link still holds, pin the new fingerprint."),
    Rule("site-unchecked", Severity.WARNING,
         "A link or role names a claim of another site, which the lock lacks or whose file is damaged.",
         "Run `sphinx-evidence verify`, and commit the lock."),
    Rule("pin-not-checked", Severity.INFO,
         "A citation that only intersphinx resolves has a pin, which nothing can check.",
         "Add that site to the `sites` setting, and cite `site:id`."),
    Rule("rating-raised", Severity.WARNING,
         "`:rating:` asks for more than the evidence gives. It is ignored.",
         "Remove the option, or add a source that earns the rating."),
    Rule("incomplete-source", Severity.WARNING,
         "A claim has an excerpt, locator or other source detail but no address, so nothing is checked.",
         "Add `:source:` with the address or path."),
    Rule("duplicate-number", Severity.WARNING,
         "Two decision records in one folder have the same number, as when two branches each add one.",
         "Give one of them the next free number, in its file's name and in its title."),
    Rule("record-differs", Severity.WARNING,
         "`check --against` found something that is not as the published `evidence.json` has it.",
         "Use a full clone of the record's commit, with its test reports. If it differs, tell its owner."),
    Rule("unknown-page", Severity.WARNING,
         "A `:page:` glob matches no page.",
         "Write the glob from the source folder, or start it with `./` for this page's folder."),
    Rule("no-layout", Severity.WARNING,
         "Graphviz is not available, so graphs are replaced by their outlines.",
         "Install pygraphviz, or put Graphviz's `dot` on the PATH."),
    Rule("disputed", Severity.INFO,
         "A live claim contradicts this one.",
         "Settle the dispute, then supersede or remove the claim that lost."),
    Rule("unverified", Severity.INFO,
         "No quote has been found for a claim, and no rated claim supports it.",
         "Add a source and an excerpt; `sphinx-evidence cite` writes them for you."),
    Rule("overdue", Severity.INFO,
         "A claim is past its `:review-by:` date.",
         "Review the claim and set a new date."),
    Rule("page-at-risk", Severity.INFO,
         "A page cites, by role, a claim that has fallen or is at risk.",
         "Check that the sentence around the citation still holds."),
    Rule("unpinned-acceptance", Severity.INFO,
         "`:accept-risk:` has no fingerprint, so it also covers later changes to that cause.",
         "Write `ID@fingerprint`, as the message gives it."),
    Rule("unused-acceptance", Severity.INFO,
         "`:accept-risk:` names something that does not put this claim at risk.",
         "Remove the option, or name the claim that fell."),
    Rule("figure-not-quoted", Severity.INFO,
         "A figure in a claim's statement is in none of its quotes.",
         "Quote the passage that gives the figure, or correct the statement."),
    Rule("lends-no-check", Severity.INFO,
         "`:evidence:` names a map node that is not evidence, so it has no quote to lend.",
         "Name an evidence node, or use `:depends-on:`."),
    Rule("hidden-target", Severity.INFO,
         "A link or role names a claim that `only` or `ifconfig` leaves out of this build.",
         "Put both ends under the same condition."),
)
# fmt: on

_FALLS = {
    "disputed": "is disputed",
    "superseded": "is superseded",
    "fabrication-risk": "is a fabrication risk",
    "changed": "has a quote that changed",
    "retired": "stands in a retired decision record",
    "deprecated": "is deprecated",
    "gone": "is gone",
}


def claim_findings(subject: Subject, resolver: Resolver, risks: Risks) -> Iterator[Finding]:
    claim = subject.claim
    assert claim
    for source in subject.sources[: len(claim.sources)]:  # a lent source is reported in its map
        yield from findings_of(source.evidence, source.verdict)
        yield from never_checked(source.evidence, source.verdict)
    yield from _at_risk(subject, resolver)
    yield from _acceptances([subject], resolver, risks)
    yield from _figures(subject, claim)
    if subject.rating is Rating.DISPUTED:
        yield finding("disputed", claim.place, f"`{subject.label}` {how_fallen(subject)}")
    if subject.rating is Rating.UNVERIFIED:
        yield finding("unverified", claim.place, f"`{subject.label}` is unverified: {subject.reason}")
    if subject.overdue:
        owner = f" by {claim.owner}" if claim.owner else ""
        message = f"`{subject.label}` was to be reviewed{owner} no later than {claim.review_by}"
        yield finding("overdue", claim.place, message)


def map_findings(shown: ProjectMap, resolver: Resolver, risks: Risks) -> Iterator[tuple[Subject, Finding]]:
    """A map's risks are reported once, for its position, and not for each node on the way there."""
    position = shown.position
    assert position and shown.map
    nodes = list(shown.nodes.values())
    for item in (*_at_risk(position, resolver), *_acceptances(nodes, resolver, risks)):
        yield position, item
    objections = (shown.nodes[edge.start] for edge in shown.map.edges if edge.relation == "contradicts")
    for node in dict.fromkeys(objections):
        assert node.place
        # A source of this map that is lost has a warning of its own.
        for risk in (risk for risk in node.risks if not risk.acceptance and risk.cause.in_map is not shown):
            message = f"counterevidence is lost: {_chain(node, risk)}, which {how_fallen(risk.cause)}"
            yield node, finding("counterevidence-lost", node.place, message, fix=_revisit(node, risk.cause))


def how_fallen(subject: Subject) -> str:
    def phrase(fall: Fall) -> str:
        if subject.foreign:
            return _trouble_elsewhere(subject.foreign)
        if fall.kind == "changed" and subject.lacks_file:
            return "cites a file that is missing"
        if fall.kind == "changed" and subject.is_undecided:
            return "cites something that cannot be worked out"
        if fall.kind == "changed" and subject.disagrees_with_code:
            return "no longer agrees with the code"
        return _FALLS[fall.kind] + (f" by `{fall.by.label}`" if fall.by else "")

    return " and ".join(map(phrase, subject.falls[:3])) or "is at risk"


def _trouble_elsewhere(record: SiteRecord) -> str:
    def fell(how: tuple[str, ...]) -> str:
        kind = how[0] if how else ""
        return "has evidence that changed" if kind == "changed" else _FALLS.get(kind, "has fallen")

    read = f"as read on {record.read}"
    if record.fallen:
        return f"{fell(record.fallen)} ({read})"
    if not record.ways:
        return f"is at risk ({read})"
    chain = " → ".join(f"`{name}`" for name in record.ways[0].chain)
    return f"is at risk ({read}): it rests on {chain}, which {fell(record.ways[0].how)}"


def _chain(subject: Subject, risk: Risk) -> str:
    names = [f"`{link.label}`" for link in risk.chain]
    if risk.skipped:
        names.insert(CHAIN_END, f"… {risk.skipped} more …")
    return " → ".join([f"`{subject.label}`", *names])


def _at_risk(subject: Subject, resolver: Resolver) -> Iterator[Finding]:
    for risk in subject.risks:
        if risk.acceptance:
            continue
        cause = risk.cause
        message = f"`{subject.label}` is at risk: {_chain(subject, risk)}, which {how_fallen(cause)}"
        if any(resolver.lookup(item.target) is cause for item in subject.acceptances):
            message += "; the cause has changed since the risk was accepted"
        place = subject.link_places["depends-on", risk.chain[0]]
        item = finding("at-risk", place, message, fix=_revisit(subject, cause))
        yield replace(item, claim=ClaimDetails(cause=cause.name))


def _revisit(subject: Subject, cause: Subject) -> str:
    option = f"`:accept-risk: {cause.name}@{cause.fall_fingerprint} your reason`"
    if subject.in_map:
        return f"Revisit the map, or give its directive {option}."
    return f"Revisit the claim, or write {option}."


def _acceptances(subjects: Sequence[Subject], resolver: Resolver, risks: Risks) -> Iterator[Finding]:
    """``subjects`` are one claim, or the nodes of one map."""
    for item in subjects[0].acceptances:
        cause = resolver.lookup(item.target)
        if cause is None:
            yield from resolver.problems(item.target, "", item.place)
        elif not any(risks.is_cause(cause, subject) for subject in subjects):
            message = f"`{item.target}` does not put this {'map' if subjects[0].in_map else 'claim'} at risk"
            yield finding("unused-acceptance", item.place, message)
        elif not item.pin:
            message = f"this accepts the risk from `{item.target}` however it may fall or be reworded later"
            fix = f"Write `{item.target}@{cause.fall_fingerprint}`."
            yield finding("unpinned-acceptance", item.place, message, fix=fix)


def _figures(subject: Subject, claim: Claim) -> Iterator[Finding]:
    excerpts = " ; ".join(filter(None, (quote.evidence.excerpt for quote in subject.sources)))
    values = " ; ".join(quote.verdict.seen.value for quote in subject.sources if quote.verdict.seen)
    missing = (
        not_quoted(claim.checked_words, f"{excerpts} ; {values}" if values else excerpts) if excerpts else []
    )
    # "Two hosts" is seldom meant as a measurement.
    if missing and not has_other_figures(claim.checked_words, excerpts):
        missing = [amount for amount in missing if any(map(str.isdigit, amount.text))]
    for figure in dict.fromkeys(amount.text for amount in missing):
        yield finding("figure-not-quoted", claim.place, f"the statement says {figure}, and no quote does")
