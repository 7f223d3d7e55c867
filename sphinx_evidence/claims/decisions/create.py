"""The workflow behind ``decision new``: the next record of a folder, in the manner of the others."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from sphinx_evidence.claims.decisions.log import NUMBERED
from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.claims.decisions.read import read_decision
from sphinx_evidence.claims.decisions.restyle import Record
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import (
    LINE_BREAK,
    shown_path,
    write_atomic,
)
from sphinx_evidence.core.locking import locked
from sphinx_evidence.maps.starter import starter_outline
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Refused
from sphinx_evidence.markup.writer.fields import add_blocks
from sphinx_evidence.markup.writer.syntaxes import Markdown, Rst, Syntax

_SUFFIXES = (".md", ".markdown", ".rst")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SECTIONS = ("Status", "Context", "Decision", "Consequences")
_FIELD = re.compile(r"[\W_]*(?:status|date)[*_ ]*:", re.I)


def _open(path: Path) -> Record:
    return Record(Document.open(path, _syntax(path)))


def _syntax(path: Path) -> Syntax:
    return Rst() if path.suffix.lower() == ".rst" else Markdown()


def _said_by(record: Record) -> DecisionText:
    return read_decision(record.document.text, markdown=record.markdown)


def new_record(
    folder: Path, title: str, supersedes: Sequence[int], day: date, suffix: str, *, with_map: bool = False
) -> list[Path]:
    """Returns the new record, then the files that were edited. ``suffix`` is for a folder with no records.

    A record that an interrupted run has left is finished, and not written again under the next number.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        records, templates = _records_and_templates(folder)
        replaced = [_numbered(number, records, folder) for number in dict.fromkeys(supersedes)]
        plan = partial(_Plan, folder, title, replaced, day, suffix, templates, with_map=with_map)
        try:
            namesakes = (at for at, (_number, path) in enumerate(records) if _is_named(path, title))
            begun = (plan(records[:at]) for at in namesakes if records[at][1] not in replaced)
            chosen = next((each for each in begun if each.is_written()), None) or plan(records)
            return chosen.carry_out()
        except Refused as error:
            raise EvidenceError(f"cannot write the record in this folder's style: {error}") from None


class _Plan:
    """The record that comes after ``records``, and the edits to other files that go with it."""

    def __init__(
        self,
        folder: Path,
        title: str,
        replaced: Sequence[Path],
        day: date,
        suffix: str,
        templates: Sequence[Path],
        records: Sequence[tuple[int, Path]],
        *,
        with_map: bool,
    ) -> None:
        self._number = records[-1][0] + 1 if records else 1
        self._latest = records[-1][1] if records else None
        self._replaced = replaced
        model = templates[0] if templates else self._latest
        self._path = folder / (_name(title, self._number, self._latest) + (model.suffix if model else suffix))
        self._heading = _heading(title, self._number, self._latest)
        if templates:
            text = LINE_BREAK.sub("\n", _open(templates[0]).document.text)
        else:
            text = _skeleton(_open(model) if model else None, markdown=_syntax(self._path).is_markdown)
        record = Record(Document.of(text, _syntax(self._path)))
        record.set_title(self._heading)
        record.set_field("date", str(day))
        record.set_status("Accepted" if replaced else "Proposed")
        for old in replaced:
            record.add_line(f"Supersedes {_link(old, _said_by(_open(old)).title or old.stem, record)}")
        if with_map:
            name = "-".join(_words(self._path.stem))
            _add_under_decision(record, starter_outline(name, title, markdown=record.markdown))
        self._text = record.document.text.rstrip() + "\n"

    def is_written(self) -> bool:
        """Whether the record is there as it would be written now, but for its date."""
        if not self._path.is_file():
            return False
        return _DAY.sub("", _open(self._path).document.text) == _DAY.sub("", self._text)

    def carry_out(self) -> list[Path]:
        """Nothing is written until every edit is known to be safe."""
        edited = [self._superseded(old) for old in self._replaced]
        edited += _listings(self._latest, self._path) if self._latest else ()
        edited = [document for document in edited if document.text != document.saved.text]
        if not self.is_written():
            write_atomic(self._path, self._text.encode(errors="replace"))
        for document in edited:
            document.save()
        return [self._path, *(document.path for document in edited)]

    def _superseded(self, path: Path) -> Document:
        old = _open(path)
        if any(self._path.stem in unquote(successor.target) for successor in _said_by(old).superseded_by):
            return old.document
        status = f"Superseded by {_link(self._path, self._heading, old)}"
        with contextlib.suppress(Refused):
            old.set_status(status, f"Superseded by {_link(self._path, f'ADR-{self._number}', old)}")
        if old.document.text == old.document.saved.text or not _said_by(old).superseded_by:
            raise EvidenceError(
                f"cannot mark {shown_path(path)} as superseded, so nothing was written; "
                f"run this without --supersedes, and give that record the status `{status}` by hand"
            )
        return old.document


def _add_under_decision(record: Record, block: str) -> None:
    """Add a block before the heading that follows that of the decision, or else at the end."""
    headings, lines = record.elements("heading")[1:], record.lines
    is_decision = re.compile(
        r"\W*(?:\d+\W+)?(?:the )?(?:decisions?|(?:decision )?outcome)\W*", re.I
    ).fullmatch
    after = (later for heading, later in pairwise(headings) if is_decision(heading.text))
    stop = next((heading.first for heading in after), len(lines) + 1)
    last = max(number for number in range(1, stop) if lines[number - 1].strip())
    gap = "\n" if last + 1 == stop else ""
    document = record.document
    document.apply(add_blocks(document, document.line_span(last)[1], f"\n\n{block}{gap}"))


def _records_and_templates(folder: Path) -> tuple[list[tuple[int, Path]], list[Path]]:
    pages = sorted(path for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES)
    templates = [path for path in pages if _is_template(path)]
    records = sorted((_number(p), p) for p in pages if NUMBERED.match(p.stem) and p not in templates)
    templates += sorted(path for path in folder.glob("templates/*") if path.suffix.lower() in _SUFFIXES)
    return records, templates


def _is_template(path: Path) -> bool:
    return bool(re.fullmatch(r"(?:[\dxn]|m?adr|short|long|decision|[-_. ])*template", path.stem, re.I))


def _number(path: Path) -> int:
    found = NUMBERED.match(path.stem)
    return int(found[1]) if found else 0


def _numbered(number: int, records: Sequence[tuple[int, Path]], folder: Path) -> Path:
    found = [path for own, path in records if own == number]
    if len(found) != 1:
        raise EvidenceError(f"{shown_path(folder)} has {len(found) or 'no'} records numbered {number}")
    return found[0]


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower().replace("'", ""))


def _is_named(path: Path, title: str) -> bool:
    """Whether the file's name may come from this title. A long name is cut short."""
    return " ".join(_words(title)).startswith(" ".join(_words(NUMBERED.sub("", path.stem))))


def _name(title: str, number: int, latest: Path | None) -> str:
    like = NUMBERED.match(latest.stem if latest else "0001-")
    assert like
    dash = like[0][like.end(1) :].strip(". ") or "-"
    numbered = like[0][: like.start(1)] + str(number).zfill(len(like[1]))
    return dash.join([numbered, *_words(title)])[:80].rstrip(dash)


def _heading(title: str, number: int, latest: Path | None) -> str:
    if latest is None:
        return f"{number}. {title}"
    like = re.match(rf"(\D{{0,10}}?)(0*{_number(latest)})([.:\]\s–—-]+)", _said_by(_open(latest)).title)
    return f"{like[1]}{str(number).zfill(len(like[2]))}{like[3]}{title}" if like else title


def _skeleton(model: Record | None, *, markdown: bool) -> str:
    """The latest record's title, status, date and main headings, with none of its words."""
    headings = model.elements("heading") if model else []
    if not (model and headings):
        parts = [f"## {name}" if markdown else f"{name}\n{'-' * len(name)}" for name in _SECTIONS]
        return "\n\n".join(["# T" if markdown else "Title\n=====", "Date: YYYY-MM-DD", *parts])

    def blank(lines: Sequence[str]) -> list[str]:
        fields = (re.match(r".*?\w[*_ ]*:[*_]*", line) for line in lines if _FIELD.match(line))
        return [f"{field[0]} TBD" for field in fields if field]

    lines = model.lines
    title, *rest = headings
    top = min((heading.level for heading in rest), default=0)
    first, *others = (
        "\n".join(lines[h.first - 1 : h.last]) for h in (title, *(h for h in rest if h.level == top))
    )
    fields = blank(lines[title.last : rest[0].first - 1 if rest else None])
    is_list = all(line[0] in "*-+:" and line[:2] != "**" for line in fields)
    text = "\n\n".join(filter(None, [first, ("\n" if is_list else "\n\n").join(fields), *others]))
    front = blank([lines[number - 1] for number in model.front_lines() if lines[number - 1][:1].isalpha()])
    return "\n".join(["---", *front, "---", text]) if front else text


def _link(path: Path, words: str, holder: Record) -> str:
    if not holder.markdown:
        return f":doc:`{path.stem}`"
    words = re.sub(r"[\[\]|]", r"\\\g<0>", words)
    return f"[{words}]({path.name.replace(' ', '%20')})"


def _listings(latest: Path, new: Path) -> Iterator[Document]:
    """A toctree that names the latest record gets the new one, or Sphinx would warn of a page in none."""

    def entry(record: Path) -> re.Pattern[str]:
        return re.compile(rf"([ \t]*)(?:.*<)?((?:[\w./-]*/)?){re.escape(record.stem)}(?:\.\w+)?>?\s*")

    nearby = (path for folder in (new.parent, new.parent.parent) for path in sorted(folder.glob("*")))
    for path in nearby:
        if path.suffix.lower() not in _SUFFIXES or NUMBERED.match(path.stem) or not path.is_file():
            continue
        page = _open(path)
        lines = page.lines
        toctrees = (each for each in page.elements("directive") if each.name == "toctree")
        listed = {n: lines[n - 1] for toctree in toctrees for n in range(toctree.first + 1, toctree.last + 1)}
        if any(map(entry(new).fullmatch, listed.values())):
            continue
        for number, line in listed.items():
            if found := entry(latest).fullmatch(line):
                end = page.document.line_span(number)[1]
                page.document.apply(add_blocks(page.document, end, f"\n{found[1]}{found[2]}{new.stem}"))
                yield page.document
                break
