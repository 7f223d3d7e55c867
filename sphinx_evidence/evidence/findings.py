"""The findings that a verdict gives."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.rules import RULES, Rule, Severity, declare
from sphinx_evidence.evidence.model import Evidence
from sphinx_evidence.evidence.problems import NameMissing
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import NO_LONGER_THERE, Status, Weakness, WrittenSource
from sphinx_evidence.sources.nearest import source_text
from sphinx_evidence.sources.normalise import one_line

# fmt: off
declare(
    __name__,
    Rule("quote-changed", Severity.WARNING,
         "A quote is no longer in its source, or a quoted file in the project is missing.",
         "If it only moved, run `sphinx-evidence check --fix`; otherwise `sphinx-evidence review`."),
    Rule("quote-not-found", Severity.WARNING,
         "The source was read, and the quote has never been found in it.",
         "Copy the exact words from the source; `sphinx-evidence cite` finds them."),
    Rule("quote-moved", Severity.INFO,
         "A quote is in its source, but outside its locator.",
         "Correct the locator, or run `sphinx-evidence verify --fix`."),
    Rule("quote-weak", Severity.INFO,
         "A quote is in its source, but shows too little to make a claim verified.",
         "Write the stronger form that the message gives."),
    Rule("quote-unchecked", Severity.INFO,
         "A quote has not been looked for in its source.",
         "Run `sphinx-evidence verify` and commit `evidence.lock`."),
    Rule("quote-stale", Severity.INFO,
         "A quote was last matched longer ago than `max-age-days`.",
         "Run `sphinx-evidence verify` and commit `evidence.lock`."),
    Rule("source-unreachable", Severity.INFO,
         "A source could not be read, which says nothing about its quotes.",
         "Try again later, correct the address, or name an archived copy."),
    Rule("source-never-checked", Severity.WARNING,
         "A claim names a local source that no build can check, such as a path with a slip in it.",
         "Correct the path, or mark the project's top folder with an `evidence.toml`."),
)
# fmt: on

_WEAK: dict[str, tuple[str, str]] = {
    Weakness.COMMENT: (
        "it is in a comment or docstring, and nothing compares that with the code",
        "Cite the value or the function itself, as `FILE#NAME`.",
    ),
    Weakness.REPEATED: (
        "it occurs more than once, and no locator says which is meant",
        "Add a locator or more words, or name the declaration as `FILE#NAME`.",
    ),
    Weakness.LOOKALIKE: (
        "another place says the same with another value",
        "Add a locator, or name the value as `FILE#NAME`.",
    ),
    Weakness.NO_HEADING: ("its locator names no heading of the source", "Name the heading as it is now."),
    Weakness.ONE_WORD: ("it is a single word", "Quote the whole sentence or line."),
    Weakness.NEGATED: ("it follows a negation", "Quote the whole sentence or line, with its negation."),
    Weakness.EXISTS: (
        "all that is checked is that it exists",
        "Add its value after `=`, or its pin after `@`.",
    ),
    Weakness.FIGURES: (
        "the statement has other figures",
        "Correct the statement, or cite what gives its figure.",
    ),
    Weakness.RIVALS: ("the statement could as well give another value", "Run `sphinx-evidence check --fix`."),
    Weakness.OTHER_UNIT: (
        "the code does not give its unit, and the statement agrees only after a change of unit",
        "Run `sphinx-evidence check --fix`.",
    ),
    Weakness.OLD_PIN: (
        "its pin is of version 1, which misses imports, helpers and base classes",
        "Run `sphinx-evidence check --fix`.",
    ),
    Weakness.OVERWRITTEN: (
        "other code of the project overwrites it",
        "Cite the value that the program uses.",
    ),
    Weakness.UNUSED: ("it is private, and nothing reads it", "Cite the value that the program uses."),
    Weakness.PHRASE: (
        "it is one phrase, and one of its words is there",
        "If none of the words may be there, put commas between them.",
    ),
    Weakness.SPACING: (
        "the PDF has its letters with other spaces between them",
        "Check the page by eye, or cite another form of the document.",
    ),
}


def weak_advice(weakness: str) -> tuple[str, str | None]:
    """What is wrong, and the stronger form."""
    return _WEAK.get(weakness, (weakness, None))


def never_checked(evidence: Evidence, verdict: Verdict) -> Iterator[Finding]:
    if verdict.problem and verdict.problem.fix and not (verdict.lost or verdict.found):
        message = f"no build can check `{one_line(evidence.address)}`: {verdict.reason}"
        yield finding("source-never-checked", evidence.written.place, message, fix=verdict.problem.fix)


def findings_of(evidence: Evidence, verdict: Verdict) -> Iterator[Finding]:
    quote, problem = evidence.written, verdict.problem
    address = one_line(without_credentials(evidence.address))
    source = f"the archived copy of `{address}`" if verdict.archived else f"`{address}`"
    if problem and problem.rule:
        follow = RULES[problem.rule].fix if isinstance(problem, NameMissing) else ""
        yield finding(problem.rule, quote.place, problem.message, fix=f"{problem.fix} {follow}".strip())
    elif verdict.lost:
        yield _lost(quote, verdict, source)
    elif verdict.status is Status.MOVED:
        yield _moved(quote, verdict, source)
    elif verdict.status is Status.UNCHECKED:
        yield _unchecked(quote, verdict, source)

    if verdict.found and verdict.weakness and verdict.weakness != Weakness.NO_RESULT:
        why, fix = weak_advice(verdict.weakness)
        lead = f"the quote is in {source}" if quote.excerpt else f"{source} holds"
        yield finding("quote-weak", quote.place, f"{lead}, but {why}", fix=verdict.advice or fix)
    if verdict.status is Status.UNREACHABLE:
        yield finding("source-unreachable", quote.place, f"cannot read {source}: {verdict.reason}")
    elif verdict.unreachable_since:
        message = (
            f"cannot read `{address}` since {verdict.unreachable_since}: {verdict.reason};"
            f" the result of {verdict.checked} stands"
        )
        yield finding("source-unreachable", quote.place, message)
    if verdict.is_stale:
        yield finding(
            "quote-stale", quote.place, f"the quote was last found in {source} on {verdict.last_matched}"
        )


def _lost(quote: WrittenSource, verdict: Verdict, source: str) -> Finding:
    now = source_text(verdict.diff)
    if verdict.status is Status.NOT_FOUND:
        tail = f'the nearest passage is "{now}"' if now else "no passage is like it"
        return finding("quote-not-found", quote.place, f"the quote is not in {source}; {tail}")
    review = "Read it again, then run `sphinx-evidence review` to update the excerpt and what rests on it."
    if now:
        message = f'the quote is no longer in {source}, which now says "{now}"'
        return finding("quote-changed", quote.place, message, fix=review)
    detail = verdict.reason.replace(NO_LONGER_THERE, "no passage is like it")
    lead = f"the quote is no longer in {source}" if quote.excerpt else f"cannot find {source}"
    fix = verdict.problem.fix if verdict.local and verdict.problem else review
    return finding("quote-changed", quote.place, f"{lead}: {detail}", fix=fix)


def _moved(quote: WrittenSource, verdict: Verdict, source: str) -> Finding:
    edits = []
    if verdict.suggested_locator and (quote.locator.strip() or not verdict.suggested_fragment):
        edits.append(f"the locator to `{verdict.suggested_locator}`")
    if verdict.suggested_fragment:
        edits.append(f"the end of the address to `#{verdict.suggested_fragment}`")
    command = "check" if verdict.local else "verify"
    fix = f"Run `sphinx-evidence {command} --fix`."
    if edits:
        fix = f"Change {' and '.join(edits)}, or run `sphinx-evidence {command} --fix`."
    if verdict.maybe_twin and edits:
        fix = f"The source has lookalikes. If this is the place that you meant, change {' and '.join(edits)}."
    where = verdict.suggested_locator or (verdict.suggested_fragment and f"#{verdict.suggested_fragment}")
    message = f"the quote has moved {f'to `{where}` ' if where else ''}in {source}"
    return finding("quote-moved", quote.locator_place or quote.place, message, fix=fix)


def _unchecked(quote: WrittenSource, verdict: Verdict, source: str) -> Finding:
    fix = None
    if not quote_parts(quote.excerpt):
        fix = "Quote the words that you rely on; `sphinx-evidence cite` finds them."
    elif not is_web(quote.address):
        fix = "Cite an http(s) address, or a file inside the project."
    return finding("quote-unchecked", quote.place, f"{source}: {verdict.reason}", fix=fix)
