"""The findings that a quote's check gives."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.rules import RULES, Rule, Severity, declare
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import NO_LONGER_THERE, Check, Quote, Status, Weakness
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
    Rule("value-changed", Severity.WARNING,
         "A statement gives one value, and the code that it names has another.",
         "Correct the statement or the code, then look at what rests on the claim."),
    Rule("value-not-stated", Severity.WARNING,
         "A claim names a value, and its statement does not plainly give that value.",
         "Put the value in the statement, or write it in the address as `FILE#NAME=VALUE`."),
    Rule("value-unknown", Severity.WARNING,
         "What a claim names cannot be worked out: it is computed at run time, or its file does not parse.",
         "Name a value that is written out, or pin the declaration as `FILE#NAME@PIN`."),
    Rule("name-missing", Severity.WARNING,
         "A claim names a file, or something in a file, that is not there.",
         "If it has moved or been renamed, run `sphinx-evidence check --fix`."),
    Rule("code-changed", Severity.WARNING,
         "A pinned declaration, or a constant that it uses, has changed since someone read it.",
         "Read the code again; if the statement holds, write the new pin."),
    Rule("not-absent", Severity.WARNING,
         "A claim says that some files do not hold certain tokens, and one of them does.",
         "Remove them from the file, or correct the claim."),
    Rule("test-failed", Severity.WARNING,
         "A test that a claim cites has failed, in at least one of its cases.",
         "Correct the code or the claim, and run the tests again."),
    Rule("test-skipped", Severity.WARNING,
         "A test that a claim cites is skipped, or is in none of the reports.",
         "Run that test before the build, or cite one that runs."),
    Rule("test-no-result", Severity.INFO,
         "A test that a claim cites exists, but no report gives its result, so the claim is only plausible.",
         "Run the tests first, and name a JUnit report that gives each test's file in `test-results`."),
    Rule("test-report-unreadable", Severity.WARNING,
         "A file in `test-results` is cut short, too large, unsafe to read or not a JUnit report.",
         "Run the tests again, or correct `test-results`."),
    Rule("invalid-lock", Severity.ERROR,
         "`evidence.lock` has a merge conflict, is damaged, or comes from a newer release.",
         "Restore the file from version control or delete the line, then run `sphinx-evidence verify`."),
    Rule("lock-outdated", Severity.WARNING,
         "`verify --check` found a status other than the one in `evidence.lock`.",
         "Run `sphinx-evidence verify`, review the change to `evidence.lock` and commit it."),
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
    Weakness.SPACING: (
        "the PDF has its letters with other spaces between them",
        "Check the page by eye, or cite another form of the document.",
    ),
}


def weak_advice(weakness: str) -> tuple[str, str | None]:
    """What is wrong, and the stronger form."""
    return _WEAK.get(weakness, (weakness, None))


def never_checked(quote: Quote, check: Check) -> Iterator[Finding]:
    if check.fix and not (check.lost or check.found):
        message = f"no build can check `{one_line(quote.address)}`: {check.reason}"
        yield finding("source-never-checked", quote.place, message, fix=check.fix)


def quote_findings(quote: Quote, check: Check, *, stale: bool) -> Iterator[Finding]:
    address = one_line(without_credentials(quote.address))
    source = f"the archived copy of `{address}`" if check.archived else f"`{address}`"
    if check.code and check.code.rule:
        follow = RULES["name-missing"].fix if check.code.rule == "name-missing" else ""
        yield finding(check.code.rule, quote.place, check.reason, fix=f"{check.fix} {follow}".strip())
    elif check.lost:
        yield _lost(quote, check, source)
    elif check.status is Status.MOVED:
        yield _moved(quote, check, source)
    elif check.status is Status.UNCHECKED:
        yield _unchecked(quote, check, source)

    if check.found and check.weakness and check.weakness != Weakness.NO_RESULT:
        why, fix = weak_advice(check.weakness)
        lead = f"the quote is in {source}" if quote.excerpt else f"{source} holds"
        yield finding("quote-weak", quote.place, f"{lead}, but {why}", fix=check.fix or fix)
    if check.status is Status.UNREACHABLE:
        yield finding("source-unreachable", quote.place, f"cannot read {source}: {check.reason}")
    elif check.unreachable_since:
        message = (
            f"cannot read `{address}` since {check.unreachable_since}: {check.reason};"
            f" the result of {check.checked} stands"
        )
        yield finding("source-unreachable", quote.place, message)
    if stale:
        yield finding(
            "quote-stale", quote.place, f"the quote was last found in {source} on {check.last_matched}"
        )


def _lost(quote: Quote, check: Check, source: str) -> Finding:
    now = source_text(check.diff)
    if check.status is Status.NOT_FOUND:
        tail = f'the nearest passage is "{now}"' if now else "no passage is like it"
        return finding("quote-not-found", quote.place, f"the quote is not in {source}; {tail}")
    review = "Read it again, then run `sphinx-evidence review` to update the excerpt and what rests on it."
    if now:
        message = f'the quote is no longer in {source}, which now says "{now}"'
        return finding("quote-changed", quote.place, message, fix=review)
    detail = "no passage is like it" if check.reason == NO_LONGER_THERE else check.reason
    lead = f"the quote is no longer in {source}" if quote.excerpt else f"cannot find {source}"
    return finding(
        "quote-changed", quote.place, f"{lead}: {detail}", fix=check.fix if check.local else review
    )


def _moved(quote: Quote, check: Check, source: str) -> Finding:
    edits = []
    if check.suggested_locator and (quote.locator.strip() or not check.suggested_fragment):
        edits.append(f"the locator to `{check.suggested_locator}`")
    if check.suggested_fragment:
        edits.append(f"the end of the address to `#{check.suggested_fragment}`")
    command = "check" if check.local else "verify"
    fix = f"Change {' and '.join(edits)}, or run `sphinx-evidence {command} --fix`." if edits else None
    if check.maybe_twin and edits:
        fix = f"The source has lookalikes. If this is the place that you meant, change {' and '.join(edits)}."
    where = check.suggested_locator or (check.suggested_fragment and f"#{check.suggested_fragment}")
    message = f"the quote has moved {f'to `{where}` ' if where else ''}in {source}"
    return finding("quote-moved", quote.locator_place or quote.place, message, fix=fix)


def _unchecked(quote: Quote, check: Check, source: str) -> Finding:
    fix = None
    if not quote_parts(quote.excerpt):
        fix = "Quote the words that you rely on; `sphinx-evidence cite` finds them."
    elif not is_web(quote.address):
        fix = "Cite an http(s) address, or a file inside the project."
    return finding("quote-unchecked", quote.place, f"{source}: {check.reason}", fix=fix)
