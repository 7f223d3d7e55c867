"""Correcting the address, locator or excerpt of sources in the files that cite them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sphinx_evidence.code.docstrings import open_document
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.markup.writer import fields
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused
from sphinx_evidence.sources.address import without_credentials, without_fragment
from sphinx_evidence.sources.model import WrittenSource

MAYBE_TWIN = "what was found may be another place with the same words; check it, and edit the locator"


@dataclass
class Relocation:
    fixed: dict[WrittenSource, WrittenSource] = field(default_factory=dict)
    refused: dict[WrittenSource, str] = field(default_factory=dict)
    """Why each of the others was left alone."""


def relocate(corrections: Mapping[WrittenSource, WrittenSource], *, write: bool = True) -> Relocation:
    """Make each quote's file say what its correction does. A refusal says what to write by hand."""
    by_file: dict[str, dict[WrittenSource, WrittenSource]] = defaultdict(dict)
    for quote, right in corrections.items():
        by_file[quote.place.file][quote] = right
    outcome = Relocation()
    for file, own in by_file.items():
        try:
            refused = _correct_file(Path(file), own, write=write)
        except EvidenceError as error:
            refused = dict.fromkeys(own, str(error))
        for quote, right in own.items():
            if quote in refused:
                outcome.refused[quote] = f"{refused[quote]}; {_by_hand(quote, right)}"
            else:
                outcome.fixed[quote] = right
    return outcome


def _correct_file(
    path: Path, corrections: Mapping[WrittenSource, WrittenSource], *, write: bool
) -> dict[WrittenSource, str]:
    """Make the corrections that are safe, and return why each of the others is not."""
    document = open_document(path)
    edits: dict[WrittenSource, list[Edit]] = {}
    refused: dict[WrittenSource, str] = {}
    for quote, right in corrections.items():
        try:
            edits[quote] = list(edits_for(document, quote, right))
        except Refused as error:
            refused[quote] = str(error)
    refused |= document.apply_each(edits)
    if write:
        document.save()
    return refused


def edits_for(document: Document, quote: WrittenSource, right: WrittenSource) -> Iterator[Edit]:
    """The edits that turn a source into ``right``. Raises ``Refused``."""
    if right == quote:
        raise Refused("it has no locator to rewrite")
    for name, place in (
        ("address", quote.address_place),
        ("locator", quote.locator_place),
        ("excerpt", quote.place),
    ):
        old, new = getattr(quote, name), getattr(right, name)
        if old == new:
            continue
        if place is None or place.file != quote.place.file:
            raise Refused(f"its {name} is not written beside the quote")
        if name == "address":
            yield fields.set_address(document, place, old, new)
        elif name == "excerpt" and quote.editors_note:
            yield fields.set_value(document, place, old + quote.editors_note, new + quote.editors_note)
        elif new:
            yield fields.set_value(document, place, old, new)
        else:
            yield fields.remove_option(document, place, name, old)


def _by_hand(quote: WrittenSource, right: WrittenSource) -> str:
    steps = []
    for name in ("address", "locator", "excerpt"):
        new = without_credentials(getattr(right, name))
        if getattr(right, name) != getattr(quote, name):
            steps.append(f"change the {name} to `{new}`" if new else f"remove the {name}")
    return f"{' and '.join(steps) or 'correct it'} by hand"


def corrected_quote(quote: WrittenSource, locator: str, fragment: str) -> WrittenSource:
    """The quote with a move's suggestions taken. One that had no locator is not given one."""
    return replace(
        quote,
        locator=locator if locator and quote.locator.strip() else quote.locator,
        address=f"{without_fragment(quote.address)}#{fragment}" if fragment else quote.address,
    )
