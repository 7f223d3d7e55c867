"""The edits that ``review`` makes to one claim or map node: its statement, an option or a source."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from sphinx_evidence.claims.model import Claim, Link, MapEntry
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.code.docstrings import open_document
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.writer import fields, readings
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.sources.model import WrittenSource
from sphinx_evidence.sources.relocate import edits_for


def set_statement(claim: Claim, statement: str) -> None:
    """Of a claim in running text, this sets the marked words."""

    def edits(document: Document) -> Iterator[Edit]:
        if claim.marked:
            yield fields.set_marked_words(document, claim.place, claim.sources[0].written.address, statement)
        elif claim.written:
            yield fields.set_statement(document, claim.place.line, claim.last_line, claim.written, statement)
        else:
            raise Refused("the claim has no directive of its own")

    _edit(claim.place, edits, statement)


def set_marked_words(source: WrittenSource, words: str) -> None:
    def edits(document: Document) -> Iterator[Edit]:
        yield fields.set_marked_words(document, source.place, source.address, words)

    _edit(source.place, edits, words)


def set_node_text(subject: Subject, text: str) -> None:
    """For a node of a map in JSON or YAML."""
    shown = subject.in_map
    assert shown and shown.validation.document
    place = shown.validation.document.place(("nodes", list(shown.nodes.values()).index(subject), "text"))
    _edit(place, lambda document: [fields.set_value(document, place, subject.wording, text)], text)


def set_review_date(claim: Claim, day: str) -> None:
    def edits(document: Document) -> Iterator[Edit]:
        if written := claim.option_places.get("review-by"):
            yield fields.set_value(document, written, str(claim.review_by), day)
        else:
            yield _new_option(document, claim, "review-by", day)

    _edit(claim.place, edits, f":review-by: {day}")


def accept_risk(claim: Claim | MapEntry, cause: str, pin: str, reason: str) -> None:
    """An earlier acceptance of this cause, which has lapsed, makes way."""
    value = f"{cause}@{pin} {reason}"

    def edits(document: Document) -> Iterator[Edit]:
        if earlier := next((each for each in claim.acceptances if each.target == cause), None):
            yield fields.set_value(document, earlier.place, earlier.written, value)
        else:
            yield _new_option(document, claim, "accept-risk", value)

    _edit(claim.place, edits, f":accept-risk: {value}")


def renew(
    place: Place, sources: Mapping[WrittenSource, WrittenSource], pins: Mapping[Link, str]
) -> list[str]:
    """Correct the sources and link pins of what stands at ``place``, all or none. Returns the new texts."""
    written = [f"{link.target}@{pin}" for link, pin in pins.items()]
    written += (new.address if new.address != old.address else new.excerpt for old, new in sources.items())

    def edits(document: Document) -> Iterator[Edit]:
        for link, pin in pins.items():
            yield fields.set_word(document, link.place, f"{link.target}@{link.pin}", f"{link.target}@{pin}")
        for old, new in sources.items():
            yield from edits_for(document, old, new)

    if written:
        _edit(place, edits, "` and `".join(written))
    return written


def _new_option(document: Document, claim: Claim | MapEntry, name: str, value: str) -> Edit:
    places = claim.option_places
    if not places and isinstance(claim, MapEntry):
        return _first_option(document, claim.place.line, name, value)
    if not places:
        raise Refused("the claim has no options to put it among")
    return fields.add_option(document, places.get("depends-on") or min(places.values()), name, value)


def _first_option(document: Document, line: int, name: str, value: str) -> Edit:
    """For the directive that starts on this line."""
    start, end = document.line_span(line)
    margin, dots = re.findall(r"^([^`~:]*?)(?:[`~:]|(\.\. )|$)", document.text[start:end])[0]
    option = re.sub(r"[^>\s]", " ", margin + dots) + f":{name}: {value}"
    return Edit(Splice(end, end, document.newline + option), "", readings.option(name, value))


def _edit(place: Place, edits: Callable[[Document], Iterable[Edit]], wanted: str) -> None:
    document = open_document(Path(place.file))
    try:
        document.apply(*edits(document))
    except Refused as error:
        where = f"{shown_path(place.file)}:{place.line}"
        raise EvidenceError(f"cannot edit {where}: {error}; write `{wanted}` by hand") from None
    document.save()
