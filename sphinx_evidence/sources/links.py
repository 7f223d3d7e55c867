"""The address that opens a source at its quote."""

from __future__ import annotations

import re
from urllib.parse import quote as percent_encode

from sphinx_evidence.sources.address import is_web, raw_address, without_credentials
from sphinx_evidence.sources.locators import Lines, Pages, parse_locator
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import WrittenSource

_EDGE_WORDS = 4
_MARKUP = (
    *(".md", ".markdown", ".mdown", ".mkdn", ".mdx", ".rst", ".rest", ".adoc", ".asciidoc"),
    *(".org", ".textile", ".rdoc", ".creole", ".mediawiki", ".pod", ".csv", ".tsv"),
)


def link(quote: WrittenSource, *, archived: bool = False, page: int = 0, moved_to: str = "") -> str:
    """``page`` is the physical page of the match, and ``moved_to`` its locator if it has moved."""
    address = quote.archive if archived else quote.address
    if not is_web(address):
        return ""
    safe = percent_encode(without_credentials(address), safe="%/:?#[]@!$&'()*+,;=~", errors="replace")
    base, _, fragment = safe.partition("#")
    path = base.partition("?")[0].lower()
    if page:
        return f"{base}#page={page}"
    for part in parse_locator(moved_to or quote.locator):
        if isinstance(part, Pages) and path.endswith(".pdf") and part.first.isdigit():
            return safe if fragment else f"{base}#page={part.first}"
        if isinstance(part, Lines) and raw_address(base):
            # Both forges render markup, and show its lines only on request.
            plain = "?plain=1" if path.endswith(_MARKUP) and "?" not in base else ""
            last = f"-{part.last}" if "/-/blob/" in path else f"-L{part.last}"
            return f"{base}{plain}#L{part.first}{last if part.last > part.first else ''}"
    if path.endswith(".pdf") or ":~:" in fragment or re.match(r"L\d|page=|t=\d", fragment):
        return safe
    directive = _text_directive(quote.excerpt)
    return f"{base}#{fragment}:~:text={directive}" if directive else safe


def _text_directive(excerpt: str) -> str:
    """A long quote is named by its ends, which also lets it span paragraphs and gaps."""
    parts = [part.split() for part in quote_parts(excerpt)]
    if not parts:
        return ""
    short = len(parts) == 1 and len(parts[0]) <= 2 * _EDGE_WORDS
    ends = parts if short else [parts[0][:_EDGE_WORDS], parts[-1][-_EDGE_WORDS:]]
    return ",".join(percent_encode(" ".join(words), safe="").replace("-", "%2D") for words in ends)
