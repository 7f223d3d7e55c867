"""The findings that a quote's check gives."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import Check, Quote, Status
from sphinx_evidence.sources.nearest import source_text
from sphinx_evidence.sources.normalise import one_line


def quote_findings(quote: Quote, check: Check, *, stale: bool) -> Iterator[Finding]:
    address = one_line(without_credentials(quote.address))
    source = f"the archived copy of `{address}`" if check.archived else f"`{address}`"
    if check.lost:
        yield _lost(quote, check, source)
    elif check.status is Status.MOVED:
        yield _moved(quote, check, source)
    elif check.status is Status.UNCHECKED:
        yield _unchecked(quote, check, source)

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
    if now:
        return finding(
            "quote-changed", quote.place, f'the quote is no longer in {source}, which now says "{now}"'
        )
    detail = check.reason if check.local else "no passage is like it"
    return finding("quote-changed", quote.place, f"the quote is no longer in {source}: {detail}")


def _moved(quote: Quote, check: Check, source: str) -> Finding:
    edits = []
    if check.suggested_locator and (quote.locator.strip() or not check.suggested_fragment):
        edits.append(f"the locator to `{check.suggested_locator}`")
    if check.suggested_fragment:
        edits.append(f"the end of the address to `#{check.suggested_fragment}`")
    fix = f"Change {' and '.join(edits)}, or run `sphinx-evidence verify --fix`." if edits else None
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
