"""Taking one base into another. The base that is taken in is only read."""

from __future__ import annotations

import contextlib
import os
import posixpath
import shutil
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.features.knowledge import create, edit
from sphinx_evidence.features.knowledge.change import Change, Files, relative
from sphinx_evidence.features.knowledge.derived import Metadata
from sphinx_evidence.features.knowledge.graph import Base, read_base
from sphinx_evidence.features.knowledge.health import twins
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.journal import locked
from sphinx_evidence.features.knowledge.match import Verdict, verdicts
from sphinx_evidence.features.knowledge.model import CitedSource, Component
from sphinx_evidence.features.knowledge.read import parse
from sphinx_evidence.features.knowledge.settings import Settings, name_of
from sphinx_evidence.features.knowledge.taxonomy import LEVELS, TYPES
from sphinx_evidence.features.knowledge.text import Reference, body_rows, clean, references, slug
from sphinx_evidence.markup.writer.edit import Splice, spliced

_OURS = ("code", "type", "created", "updated", "tags", "sources")
"""The fields of a duplicate that need no keeping, or are joined."""


def merge_bases(
    root: Path, settings: Settings, other: Path, its_settings: Settings, out: Path | None, *, dry_run: bool
) -> dict[str, Any]:
    """Take ``other`` into ``root``, or with ``out`` into a copy of it there."""
    if root == other:
        raise EvidenceError("a base cannot be merged with itself")
    with contextlib.ExitStack() as stack:
        for each in sorted((root, other)):  # in one order, so that two merges cannot wait for each other
            stack.enter_context(locked(each))
        if out:
            out = out.resolve()
            if out.is_relative_to(root) or out.is_relative_to(other):
                raise EvidenceError("--out must not be inside either base")
            create.require_free(out)
        target = root
        if out and not dry_run:
            target = stack.enter_context(create.staged(out))
            shutil.copytree(
                root, target, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*")
            )
        index = SearchIndex.open(root)
        stack.callback(index.db.close)
        change = Change(Base(target, index.select("")), settings, name=root.name)
        if target != root:
            rebase_sources(change, root)
        return Merge(change, index, *read_base(other), its_settings).run() | change.finish(dry_run=dry_run)


class Merge:
    def __init__(
        self, change: Change, index: SearchIndex, other: Base, texts: Mapping[str, str], settings: Settings
    ) -> None:
        self._change, self._index, self._other, self._texts, self._settings = (
            change,
            index,
            other,
            texts,
            settings,
        )
        self._codes: dict[str, str] = {}
        self._files: dict[str, str] = {}
        """By new code."""
        self._broken: list[dict[str, str]] = []

    def run(self) -> dict[str, Any]:
        change, other = self._change, self._other
        faulty = [c for c in other.files.values() if c.broken] + [group[1] for group in twins(other)]
        if faulty:
            raise EvidenceError(
                f"{shown_path(other.root / faulty[0].file)} cannot be read or shares its code, so its "
                "references cannot be remapped; run `kb maintain` on that base first"
            )
        joined, overlapping = {}, []
        for component in other.sound():
            verdict = self._verdict(component)
            if verdict.word == "same" and verdict.other:
                joined[component.code] = self._codes[component.code] = verdict.other.code
                self._files[verdict.other.code] = verdict.other.file
                continue
            code = self._codes[component.code] = change.new_code(component.code[:2])
            self._files[code] = change.file_for(code, component.title)
            if verdict.other:
                overlapping.append({"code": code, "other": verdict.other.code, "reason": verdict.reason})
        for component in other.sound():
            code = self._codes[component.code]
            if self._is_copy(component) and all(joined.get(c) == c for c in self._named_by(component)):
                continue
            text = self._moved(component, self._files[code])
            if component.code in joined:
                self._join(change.by_code[code], component, text)
            else:
                change.write(self._files[code], text)
        mapping = {code: self._codes[code] for code in other.by_code}
        return {
            "mapping": mapping,
            "joined": joined,
            "overlapping": overlapping,
            "broken_references": self._broken,
            "raised_levels": self._levels(),
        }

    def _is_copy(self, component: Component) -> bool:
        ours = self._change.base.by_code.get(component.code)
        return bool(ours and self._change.text_of(ours).split() == self._texts[component.file].split())

    def _named_by(self, component: Component) -> set[str]:
        """Less the codes that mean nothing in either base."""
        named = {reference.code for reference in references(self._texts[component.file])}
        return {code for code in named if code in self._other.by_code or code in self._change.base.by_code}

    def _verdict(self, component: Component) -> Verdict:
        """Of several duplicates, its own copy is meant, or else the one with its code."""
        if self._is_copy(component):
            return Verdict("same", "they have the same text", self._change.base.by_code[component.code])
        found = verdicts([self._index], component._replace(file=""))
        return next(
            (v for v in found if v.word == "same" and v.other and v.other.code == component.code), found[0]
        )

    def _levels(self) -> dict[str, str]:
        theirs, ours = (
            Metadata(self._other, Files(self._other.root).text, self._settings),
            self._change.metadata,
        )
        raised = {
            code: theirs.level(code)
            for code in TYPES
            if LEVELS.index(theirs.level(code)) > LEVELS.index(ours.level(code))
        }
        for code, level in raised.items():
            ours.raise_level(code, level)
        return raised

    def _new_code(self, old: str) -> str:
        """A broken reference gets a code that is never used, or it would come to mean something else."""
        if old not in self._codes:
            self._codes[old] = self._change.new_code(old[:2])
        return self._codes[old]

    def _moved(self, component: Component, file: str) -> str:
        """Its text with the codes and paths that it needs in the other base."""
        ours = self._change.base.by_code
        kept = ours.get(self._codes[component.code])
        named = {reference.code for reference in references(self._change.text_of(kept) if kept else "")}
        already_broken = {code for code in named if code not in ours and code not in self._other.by_code}

        def new_for(reference: Reference, line: str) -> tuple[str | None, str | None]:
            if not reference.bracketed and reference.code not in self._other.by_code:
                return None, None
            if reference.code in already_broken:
                return None, None
            code = self._new_code(reference.code)
            entry = {"in": self._codes[component.code], "was": reference.code, "now": code}
            if reference.code not in self._other.by_code and entry not in self._broken:
                self._broken.append(entry)
            return code, quote(
                posixpath.relpath(self._files[code], posixpath.dirname(file))
            ) if code in self._files else None

        head = edit.FrontMatter(edit.remapped(self._texts[component.file], new_for))
        edits: list[Splice] = []
        for key in (key for key in head.data if key.lower() not in ("code", "sources")):
            start, written = head.start + head.tree.find((key,))[0][0], head.written(key)
            known = (r for r in references(written) if r.code in self._other.by_code)
            edits += (Splice(start + r.start, start + r.end, self._codes[r.code]) for r in known)
        moved = edit.FrontMatter(spliced(head.text, edits))
        addresses = {source.url: self._address(source.url, component, file) for source in component.sources}
        return edit.FrontMatter(moved.with_addresses(addresses)).with_field(
            "code", self._codes[component.code]
        )

    def _address(self, url: str, component: Component, file: str) -> str:
        """A file inside the other base comes along. Any other stays where it is."""
        origin, folder = component.folder(self._other.root), (self._change.base.root / file).parent
        name, mark, fragment = url.partition("#")
        path = Path(os.path.realpath(origin / name.replace("\0", "")))
        if "://" in url or not os.path.isfile(path):  # noqa: PTH113 (never raises)
            return url
        if not path.is_relative_to(self._other.root):
            return relative(url, origin, folder)
        copy, data = path.relative_to(self._other.root).as_posix(), path.read_bytes()
        while self._change.files.data(copy) not in (None, data) or copy.startswith("components/"):
            copy = f"sources/{slug(name_of(self._other.root))}/{copy}"
        self._change.files.put(copy, data)
        return relative(copy, self._change.base.root, folder) + mark + fragment

    def _join(self, kept: Component, old: Component, text: str) -> None:
        """Everything that the duplicate says, and the kept file does not, is added to that file."""
        change, duplicate = self._change, parse(kept.file, text)
        assert duplicate
        change.enrich(kept, duplicate.sources, duplicate.tags)
        before = change.text_of(kept)
        result, clashes = _with_front_matter(before, text)
        result = _with_sections(result, text, duplicate)
        if clashes and clean(" ".join(clashes)) not in clean(result):
            lead = f"Joined with `{old.code}` of {name_of(self._other.root)}, whose front matter also said:"
            result = edit.with_lines(result, "Notes", [lead, "", "````yaml", *clashes, "````"], apart=True)
        if result != before:
            change.touch(kept, result)


def rebase_sources(change: Change, origin: Path) -> None:
    """In a copy of the base at ``origin``, keep the paths that lead out of it pointing where they did."""
    for component in change.base.sound():
        old, new = component.folder(origin), component.folder(change.base.root)
        outside = (
            s.url for s in component.sources if not Path(os.path.normpath(old / s.url)).is_relative_to(origin)
        )
        if addresses := {url: moved for url in outside if (moved := relative(url, old, new)) != url}:
            change.write(
                component.file, edit.FrontMatter(change.text_of(component)).with_addresses(addresses)
            )


def _has_more(key: str, value: Any) -> bool:
    """Whether the sources have fields of the author's own, which joining them would not carry."""
    items = value if key.lower() == "sources" and isinstance(value, list) else ()
    return any(
        isinstance(item, dict) and (item.keys() - CitedSource._fields or not item.get("url"))
        for item in items
    )


def _with_front_matter(result: str, text: str) -> tuple[str, list[str]]:
    """Add the keys of a duplicate's ``text``. Also gives the lines of those that clash."""
    head, clashes = edit.FrontMatter(text), []
    for key, value in head.data.items():
        own = edit.FrontMatter(result)
        if key.lower() not in _OURS and own.key(key) is None:
            result = own.appended(head.written(key).splitlines())
        elif (
            key.lower() not in _OURS
            and _comparable(str(own.data[own.key(key) or ""])) != _comparable(str(value))
        ) or _has_more(key, value):
            clashes += head.written(key).splitlines()
    return result, clashes


def _comparable(text: str) -> str:
    """With each code in five digits, and without the address of its file."""
    edits: list[Splice] = []
    for reference in references(text):
        edits.append(Splice(reference.start, reference.end, reference.code))
        edits += [Splice(reference.path[0] - 1, reference.path[1] + 1, "")] if reference.path else []
    return clean(spliced(text, edits))


def _with_sections(result: str, text: str, duplicate: Component) -> str:
    links = {link.line: link for link in duplicate.links}
    for _section, group in groupby(body_rows(text), lambda row: row.section):
        rows = list(group)
        title = rows[0].text.strip("# \t") if rows[0].is_heading else "Details"
        lines = [r.text for r in rows if not r.is_heading and (r.section or not r.text.startswith("# "))]
        if any(row.number in links for row in rows):
            own_lines = set(map(_comparable, result.splitlines()))
            if new := [line for line in lines if line.strip() and _comparable(line) not in own_lines]:
                result = edit.with_lines(result, title, new)
        elif _comparable("\n".join(lines)) not in _comparable(result):
            result = edit.with_lines(result, title, "\n".join(lines).strip("\n").split("\n"), apart=True)
    return result
