"""The workflow behind ``decision new``: the next record of a folder, in the manner of the others."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sphinx_evidence.claims.decisions.log import NUMBERED
from sphinx_evidence.claims.decisions.read import read_decision
from sphinx_evidence.claims.decisions.restyle import Draft
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import Decoded, read_text, replace_unless_edited, shown_path, write_atomic

_SUFFIXES = (".md", ".markdown", ".rst")
_MAX_BYTES = 5 * 2**20
_SECTIONS = ("Status", "Context", "Decision", "Consequences")
_FIELD = re.compile(r"[\W_]*(?:status|date)[*_ ]*:", re.I)


@dataclass(frozen=True)
class _File:
    path: Path
    saved: Decoded

    @classmethod
    def read(cls, path: Path) -> _File:
        return cls(path, read_text(path, _MAX_BYTES))

    def draft(self) -> Draft:
        return Draft(self.saved.text.replace("\r\n", "\n"), markdown=_is_markdown(self.path))

    def write(self, text: str) -> None:
        text = text.replace("\n", "\r\n") if "\r\n" in self.saved.text else text
        replace_unless_edited(self.path, self.saved.encode(self.saved.text), self.saved.encode(text))


def new_record(folder: Path, title: str, supersedes: Sequence[int], day: date, suffix: str) -> list[Path]:
    """Returns the files written, the new one first. ``suffix`` is for a folder with nothing to follow."""
    records, templates = _records_and_templates(folder)
    number, latest = (records[-1][0] + 1, _File.read(records[-1][1])) if records else (1, None)
    model = _File.read(templates[0]) if templates else latest
    path = folder / (_name(title, number, latest) + (model.path.suffix if model else suffix))
    heading = _heading(title, number, latest)

    draft = model.draft() if model and templates else _skeleton(model, markdown=_is_markdown(path))
    draft.set_title(heading)
    draft.set_field("date", str(day))
    draft.set_status("Accepted" if supersedes else "Proposed")
    edits = []
    for old in (_File.read(_numbered(wanted, records, folder)) for wanted in dict.fromkeys(supersedes)):
        marked = old.draft()
        old_title = read_decision(str(marked), markdown=marked.markdown).title or old.path.stem
        draft.add_line(f"Supersedes {_link(old.path, old_title, draft)}")
        short = _link(path, f"ADR-{number}", marked)
        marked.set_status(f"Superseded by {_link(path, heading, marked)}", f"Superseded by {short}")
        if not read_decision(str(marked), markdown=marked.markdown).superseded_by:
            raise EvidenceError(f"cannot mark {shown_path(old.path)} as superseded; edit its status by hand")
        edits.append((old, str(marked)))
    edits += _listings(latest.path, path) if latest else ()

    write_atomic(path, str(draft).rstrip().encode(errors="replace") + b"\n")
    for file, text in edits:
        file.write(text)
    return [path, *(file.path for file, _text in edits)]


def _records_and_templates(folder: Path) -> tuple[list[tuple[int, Path]], list[Path]]:
    pages = sorted(path for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES)
    templates = [path for path in pages if _is_template(path)]
    records = sorted((_number(p), p) for p in pages if NUMBERED.match(p.stem) and p not in templates)
    templates += sorted(path for path in folder.glob("templates/*") if path.suffix.lower() in _SUFFIXES)
    return records, templates


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() != ".rst"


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


def _name(title: str, number: int, latest: _File | None) -> str:
    like = NUMBERED.match(latest.path.stem if latest else "0001-")
    assert like
    dash = like[0][like.end(1) :].strip(". ") or "-"
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower().replace("'", ""))
    return dash.join([like[0][: like.start(1)] + str(number).zfill(len(like[1])), *words])[:80].rstrip(dash)


def _heading(title: str, number: int, latest: _File | None) -> str:
    if latest is None:
        return f"{number}. {title}"
    draft = latest.draft()
    last = read_decision(str(draft), markdown=draft.markdown).title
    like = re.match(rf"(\D{{0,10}}?)(0*{_number(latest.path)})([.:\]\s–—-]+)", last)
    return f"{like[1]}{str(number).zfill(len(like[2]))}{like[3]}{title}" if like else title


def _skeleton(model: _File | None, *, markdown: bool) -> Draft:
    """The latest record's title, status, date and main headings, with none of its words."""
    old = model.draft() if model else None
    headings = old.headings() if old else []
    if not (old and headings):
        parts = [f"## {name}" if markdown else f"{name}\n{'-' * len(name)}" for name in _SECTIONS]
        return Draft(
            "\n\n".join(["# T" if markdown else "Title\n=====", "Date: -", *parts]), markdown=markdown
        )

    def blank(lines: Sequence[str]) -> list[str]:
        fields = (re.match(r".*?\w[*_ ]*:[*_]*", line) for line in lines if _FIELD.match(line))
        return [f"{field[0]} -" for field in fields if field]

    title, *rest = headings
    top = min((heading.level for heading in rest), default=0)
    first, *others = (
        "\n".join(old.lines[h.first - 1 : h.last]) for h in (title, *(h for h in rest if h.level == top))
    )
    fields = blank(old.lines[title.last : rest[0].first - 1 if rest else None])
    is_list = all(line[0] in "*-+:" and line[:2] != "**" for line in fields)
    draft = Draft(
        "\n\n".join(filter(None, [first, ("\n" if is_list else "\n\n").join(fields), *others])),
        markdown=markdown,
    )
    draft.front = blank([line for line in old.front if line[:1].isalpha()])
    return draft


def _link(path: Path, words: str, holder: Draft) -> str:
    if not holder.markdown:
        return f":doc:`{path.stem}`"
    words = re.sub(r"[\[\]|]", r"\\\g<0>", words)
    return f"[{words}]({path.name.replace(' ', '%20')})"


def _listings(latest: Path, new: Path) -> list[tuple[_File, str]]:
    """A toctree that names the latest record gets the new one, or Sphinx would warn of a page in none."""
    entry = re.compile(rf"^([ \t]*(?:[\w./-]*/)?){re.escape(latest.stem)}(?:\.\w+)?$", re.MULTILINE)
    nearby = (path for folder in (new.parent, new.parent.parent) for path in sorted(folder.glob("*")))
    edits = []
    for path in nearby:
        if path.suffix.lower() in _SUFFIXES and not NUMBERED.match(path.stem):
            file = _File.read(path)
            text = file.saved.text.replace("\r\n", "\n")
            if "toctree" in text and entry.search(text):
                edits.append((file, entry.sub(lambda line: f"{line[0]}\n{line[1]}{new.stem}", text, count=1)))
    return edits
