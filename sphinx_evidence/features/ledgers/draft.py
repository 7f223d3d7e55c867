"""Comparing a clean ledger with its draft: as the file is written, or as a reader sees it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.english.folding import fold
from sphinx_evidence.features.ledgers.model import Ledger
from sphinx_evidence.history.remote import project_url
from sphinx_evidence.sources.document import Ruler
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.normalise import BARRIER, is_word, tidy

_ADDRESS = re.compile(r"""https?://[^\s<>()\[\]"'`]+""", re.IGNORECASE)
_MARKUP = re.compile(r"[*_`\[<\\&]")
_Stretch = tuple[int, int]


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _loose(text: str) -> str:
    """Typographic quotes, dashes and dots are the same words to a reader."""
    return _plain(re.sub("[-–—]+", "-", fold(tidy(text))).replace("…", "..."))


@dataclass
class Draft:
    """The words of one or more files on one line, with the place that each came from."""

    normalise: Callable[[str], str] = _plain
    markups: list[str] = field(default_factory=list)
    """The names of the files that were rendered. A ledger's wording may hold their markup too."""
    addresses: list[tuple[str, Place]] = field(default_factory=list)
    text: str = ""
    places: Ruler[Place] = field(default_factory=Ruler)

    @classmethod
    def as_written(cls, file: str, text: str) -> Draft:
        draft = cls()
        rows = [(line, Place(file, number)) for number, line in enumerate(LINE_BREAK.split(text), 1)]
        draft.add(rows)
        draft.note_addresses(rows)
        return draft

    @classmethod
    def as_read(cls, files: Sequence[tuple[str, Content]], max_bytes: int) -> Draft:
        """Raises ``Unreadable``."""
        draft = cls(_loose)
        for file, content in files:
            document = extract(content, max_bytes)
            view, written = document.views[0], document.markup or document.views[-1]
            for each in (view, written):
                starts = each.lines.starts or [0]
                ends = [*starts[1:], len(each.text)]
                numbers = each.lines.values or [1]
                rows = [
                    (each.text[a:b], Place(file, n)) for a, b, n in zip(starts, ends, numbers, strict=True)
                ]
                if each is view:
                    draft.add(rows)
                draft.note_addresses(rows)
            if content.format in ("markdown", "rst"):
                draft.markups.append(content.name)
        return draft

    def add(self, rows: Sequence[tuple[str, Place]]) -> None:
        parts, offset = [self.text], len(self.text) + 1
        for row, place in rows:
            if words := self.normalise(row):
                self.places.mark(offset, place)
                parts.append(words)
                offset += len(words) + 1
        self.text = " ".join([*parts, BARRIER])

    def note_addresses(self, rows: Sequence[tuple[str, Place]]) -> None:
        self.addresses += ((address, place) for row, place in rows for address in _ADDRESS.findall(row))

    def find(self, wording: str) -> list[_Stretch]:
        """Where the wording stands as whole words."""
        forms = [wording]
        for name in dict.fromkeys(self.markups) if _MARKUP.search(wording) else ():
            forms.append(extract(Content(wording.encode(), name, is_file=True), 2**24).views[0].text)
        found = []
        for form in filter(None, dict.fromkeys(map(self.normalise, forms))):
            start = -1
            while (start := self.text.find(form, start + 1)) >= 0:
                if not (is_word(self.text[start - 1]) or is_word(self.text[start + len(form)])):
                    found.append((start, start + len(form)))
        return found


def draft_defects(ledger: Ledger, draft: Draft) -> Iterator[Finding]:
    if ledger.data["activation"]["decision"] == "skip":
        yield from _outside_addresses(draft)
    kept = {row.id: draft.find(row.final) for row in ledger.rows if row.kept}
    covers = [stretch for stretches in kept.values() for stretch in stretches]
    for row in ledger.rows:
        if row.kept and not kept[row.id]:
            message = f"the final wording of `{row.id}` is not in the draft: “{row.final[:200]}”"
            yield ledger.finding("draft-lacks-wording", ("claims", row.index, "final_wording"), message)
        for start, end in draft.find(row.first):
            if not any(low <= start and end <= high for low, high in covers):
                what = "the first wording of the" if row.kept else "the"
                message = (
                    f"the draft still has {what} {row.disposition} claim `{row.id}`: “{row.first[:200]}”"
                )
                yield finding("draft-keeps-wording", draft.places.at(start), message)


def _outside_addresses(draft: Draft) -> Iterator[Finding]:
    if not draft.addresses:
        return
    own = (project_url(Path(draft.addresses[0][1].file).parent) or "").partition("://")[2].lower()
    first_use: dict[str, Place] = {}
    for address, place in draft.addresses:
        first_use.setdefault(address.rstrip(".,;:!?"), place)
    for address, place in first_use.items():
        rest = address.partition("://")[2].lower().removeprefix("www.")
        if not (own and re.match(rf"{re.escape(own)}(?:\.git)?(?:[/?#]|$)", rest) and "/../" not in rest):
            yield finding(
                "draft-cites-outside", place, f"the ledger decides `skip`, but the draft cites {address}"
            )
