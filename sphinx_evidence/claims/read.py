"""Turning a directive's options into a claim or one of its sources."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile

from sphinx_evidence.claims.model import (
    DISPLAYS,
    RELATIONS,
    Acceptance,
    Claim,
    ClaimSource,
    Link,
    Rating,
    fingerprint,
)
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.evidence.kinds import kinds, parse_source
from sphinx_evidence.markup.directive import Block, Line, Option
from sphinx_evidence.sources.model import WrittenSource

SOURCE_OPTIONS = ("locator", "title", "publisher", "published", "accessed", "archive", "kind", "stake")
CLAIM_OPTIONS = (
    *("id", "aliases", "category", "tags", "owner", "rating", "review-by", "source", "excerpt"),
    *SOURCE_OPTIONS,
    *(option for kind in kinds() for option in (kind.option, kind.companion) if option),
    *("evidence", *RELATIONS, "accept-risk", "display"),
)
_ID = re.compile(r"\w[\w.-]*")
_PINNED = re.compile(r"(.+)@([0-9A-Fa-f]+)")


def split_pin(reference: str) -> tuple[str, str]:
    """``id@fingerprint`` as its two parts; the fingerprint is empty when there is none."""
    match = _PINNED.fullmatch(reference)
    return (match[1], match[2].lower()) if match else (reference, "")


def read_name(block: Block, option: Option | None) -> str | None:
    """A claim's id or alias, or a map's name."""
    if option is None:
        return None
    if _ID.fullmatch(option.value):
        return option.value
    usable = re.sub(r"[^\w.]+", "-", option.value).strip("-.") or "my-id"
    message = f"`:{option.name}:` takes letters, digits, `-`, `_` and `.`, not `{option.value}`"
    block.reject(option, message, f"did you mean `{usable}`?")
    return None


def split_statement(block: Block) -> tuple[str, Sequence[Line]]:
    """A claim's statement as written, and its body. The statement may be the body's first paragraph."""
    first = list(takewhile(lambda line: line.text.strip(), block.body))
    if block.argument or not first or first[0].text.startswith(("```", "~~~", ":::", ".. ")):
        return block.argument, block.body
    return " ".join(line.text.strip() for line in first), block.body[len(first) :]


def read_claim(block: Block, statement: str, nested: Sequence[ClaimSource] = ()) -> Claim:
    """The claim that ``block`` describes. What is wrong with it is added to ``block.findings``."""
    own = []
    if address := block.text("source"):
        excerpt = block.one("excerpt")
        at = excerpt or (block.all("source")[0] if parse_address(address) else None)
        own.append(read_source(block, address, block.text("excerpt"), at.place if at else None))
    elif stray := [o for o in block.options if o.name in ("excerpt", "locator", "archive") and o.value]:
        message = f"`:{stray[0].name}:` has no `:source:`, so it is neither checked nor shown"
        block.findings.append(finding("incomplete-source", stray[0].place, message))

    own += _sources_in_options(block)
    written, body = split_statement(block)
    rating = block.one("rating")
    lowered = block.choose(rating, list(Rating)) if rating else None
    display = block.one("display")
    return Claim(
        statement,
        block.place,
        id=read_name(block, block.one("id")),
        category=block.text("category"),
        owner=block.text("owner"),
        kind=read_kind(block),
        tags=tuple(dict.fromkeys(tag.value for tag in block.words("tags"))),
        aliases=tuple(filter(None, (read_name(block, alias) for alias in block.words("aliases")))),
        rating=Rating(lowered) if lowered else None,
        review_by=_date(block, "review-by"),
        sources=(*own, *nested),
        links=tuple(
            Link(relation, *split_pin(word.value), word.place)
            for relation in ("evidence", *RELATIONS)
            for word in block.words(relation)
        ),
        acceptances=read_acceptances(block),
        written=written,
        body=fingerprint(" ".join(line.text for line in body)) if body else "",
        last_line=block.last_line,
        option_places=option_places(block),
        display=(display and block.choose(display, DISPLAYS)) or "",
    )


def option_places(block: Block) -> dict[str, Place]:
    wanted = [*block.options[:1], *block.all("review-by")[:1], *block.all("depends-on")[:1]]
    return {option.name: option.place for option in wanted}


def _sources_in_options(block: Block) -> Iterator[ClaimSource]:
    """The evidence of each kind that has an option of its own."""
    for kind in (kind for kind in kinds() if kind.option):
        given, companion = block.all(kind.option), " ".join(each.value for each in block.all(kind.companion))
        if kind.companion and bool(given) != bool(companion):
            has, lacks = (kind.option, kind.companion) if given else (kind.companion, kind.option)
            block.reject(
                block.all(has)[0], f"`:{has}:` needs `:{lacks}:`", f"Write both. {kind.example}".strip()
            )
            continue
        for option in given:
            at = option.place
            written = WrittenSource(
                option.value, "", "", at, address_place=at, option=kind.option, companion=companion
            )
            yield ClaimSource(parse_source(written))


def read_source(
    block: Block, address: str, excerpt: str, at: Place | None, kind: str = "primary"
) -> ClaimSource:
    locator = block.one("locator")
    quote = WrittenSource(
        address.removeprefix("<").removesuffix(">"),
        block.text("locator"),
        excerpt,
        at or block.place,
        locator.place if locator else None,
        block.text("archive"),
        address_place=sources[0].place if (sources := block.all("source")) else block.argument_place,
    )
    return ClaimSource(
        parse_source(quote),
        title=block.text("title"),
        publisher=block.text("publisher"),
        kind=read_kind(block, kind),
        stake=block.text("stake"),
        published=str(_date(block, "published") or ""),
        accessed=str(_date(block, "accessed") or ""),
    )


def read_kind(block: Block, default: str = "primary") -> str:
    option = block.one("kind")
    return (block.choose(option, ("primary", "secondary")) if option else None) or default


def _date(block: Block, name: str) -> date | None:
    option = block.one(name)
    if option is None:
        return None
    day = parse_date(option.value)
    if day is None:
        block.reject(
            option, f"`:{name}:` is not a date: `{option.value}`", "Write a real date as YYYY-MM-DD."
        )
    return day


def read_acceptances(block: Block) -> tuple[Acceptance, ...]:
    return tuple(filter(None, (_acceptance(block, option) for option in block.all("accept-risk"))))


def _acceptance(block: Block, option: Option) -> Acceptance | None:
    reference, _, reason = option.value.partition(" ")
    reason = reason.strip().lstrip("-–—: ")
    if not reason:
        fix = f"Say why the risk is acceptable: `:accept-risk: {reference} the reason`."
        block.reject(option, "`:accept-risk:` gives no reason", fix)
        return None
    return Acceptance(*split_pin(reference.rstrip(":,")), reason, option.place, option.value)
