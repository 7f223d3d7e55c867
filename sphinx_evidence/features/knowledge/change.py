"""One command's changes to a base, gathered in memory and then made all together."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import Decoded, NotText, UnreadableFile, decode
from sphinx_evidence.features.knowledge import edit, journal, taxonomy
from sphinx_evidence.features.knowledge.derived import Metadata, derived_files
from sphinx_evidence.features.knowledge.graph import Base
from sphinx_evidence.features.knowledge.model import CitedSource, Component
from sphinx_evidence.features.knowledge.read import code_in_name, parse
from sphinx_evidence.features.knowledge.settings import Settings
from sphinx_evidence.features.knowledge.taxonomy import EVIDENCE, RELATES, code_of, meaning
from sphinx_evidence.features.knowledge.text import clean, escaped, slug

_RESERVED = frozenset(("index", "readme", "con", "nul", "aux", "prn"))


class Files:
    """The base's files as they will be."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self._saved_as: dict[str, Decoded] = {}

    def data(self, file: str) -> bytes | None:
        if file not in self._before:
            path = self.root / file
            try:
                if not Path(os.path.realpath(path)).is_relative_to(self.root):
                    raise UnreadableFile(str(path), "it leads out of the knowledge base")
                self._before[file] = journal.current(path)
            except OSError as error:
                raise UnreadableFile(str(path), (error.strerror or "unknown error").lower()) from None
        return self._after.get(file, self._before[file])

    def text(self, file: str) -> str | None:
        data = self.data(file)
        if data is None:
            return None
        try:
            self._saved_as[file] = decode(data)
        except NotText:  # an index in some old encoding: its stray bytes are carried through as they are
            return data.decode("utf-8", "surrogateescape")
        return self._saved_as[file].text

    def put(self, file: str, content: str | bytes | None, like: str = "") -> None:
        """Text is saved in the encoding that the file, or the file ``like``, was read in."""
        self.data(file)
        if isinstance(content, str):
            saved_as = self._saved_as.get(like or file)
            content = saved_as.encode(content) if saved_as else content.encode("utf-8", "surrogateescape")
        self._after[file] = content

    def changes(self) -> dict[str, tuple[str, bytes | None]]:
        return {
            f: (journal.digest(self._before[f]), data)
            for f, data in self._after.items()
            if data != self._before[f]
        }


class Change:
    def __init__(self, base: Base, settings: Settings, name: str = "") -> None:
        """``name`` is the base's folder name, if it is being changed in a copy."""
        self._name = name
        self.base, self.settings, self.files = base, settings, Files(base.root)
        self.components = dict(base.files)
        self.by_code = dict(base.by_code)
        self.today = str(today())
        self.links: list[dict[str, str]] = []
        """Those that were added."""
        self._lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._linked: dict[str, set[tuple[str, str]]] = {}

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.base, self.files.text, self.settings, self._name)

    @cached_property
    def _slugs(self) -> set[str]:
        """Each folder and slug in use. Stray files count too."""
        paths = list(self.base.root.glob("components/*/*"))
        return {f"{p.parent.name}/{re.sub('^[a-z][a-z]-[0-9]+-', '', p.stem.lower())}" for p in paths}

    def new_code(self, prefix: str) -> str:
        self.metadata.next[prefix] += 1
        return code_of(prefix, self.metadata.next[prefix] - 1)

    def file_for(self, code: str, title: str) -> str:
        folder, naming = taxonomy.TYPES[code[:2]].folder, self.settings.substrate.naming
        name = slug(title)
        if naming == "numeric" or not name:
            return f"components/{folder}/{code}.md"
        if f"{folder}/{name}" in self._slugs or name in _RESERVED:
            number = str(int(code[3:]))
            name = f"{name[: 49 - len(number)].rstrip('-')}-{number}"
            while f"{folder}/{name}" in self._slugs:
                name = f"x{name}"[:50]
        self._slugs.add(f"{folder}/{name}")
        alone = naming == "slug" and not code_in_name(f"{name}.md")  # "pr-5-is-slow" would read as a code
        return f"components/{folder}/{name if alone else f'{code}-{name}'}.md"

    def write(self, file: str, text: str, like: str = "") -> Component:
        """Nothing is ever saved that could not be read back."""
        component = parse(file, text)
        if component is None or component.broken:
            raise EvidenceError(f"cannot edit {file} without damaging its front matter; nothing was changed")
        self.files.put(file, text, like)
        self.components[file] = component
        if self.by_code.get(component.code, component).file == file:
            self.by_code[component.code] = component
        return component

    def text_of(self, component: Component) -> str:
        return self.files.text(component.file) or ""

    def create(self, draft: Component, summary: str, details: str = "") -> Component:
        """``draft.code`` is a new code."""
        draft = draft._replace(title=clean(draft.title), created=self.today, updated=self.today)
        text = edit.new_text(
            draft, summary, details, every_section=self.settings.substrate.template_style == "detailed"
        )
        return self.write(self.file_for(draft.code, draft.title), text)

    def touch(self, component: Component, text: str) -> Component:
        head = edit.FrontMatter(text)
        return self.write(
            component.file, head.with_field("updated", self.today) if head.key("updated") else text
        )

    def enrich(
        self, component: Component, sources: Iterable[CitedSource] = (), tags: Iterable[str] = ()
    ) -> bool:
        """Add the sources and tags that it lacks, and say whether there were any."""
        component = self.components[component.file]
        known = {(s.url, excerpt) for s in component.sources for excerpt in (s.excerpt, "")}
        new: dict[str, Sequence[edit.Item]] = {
            "sources": [s.fields() for s in sources if (s.url, s.excerpt) not in known],
            "tags": [tag for tag in dict.fromkeys(tags) if tag.lower() not in map(str.lower, component.tags)],
        }
        text = before = self.text_of(component)
        for name, items in new.items():
            text = edit.FrontMatter(text).with_items(name, items) if items else text
        if text != before:
            self.touch(component, text)
        return text != before

    def link(self, start: str, name: str, end: str, note: str = "", *, own_label: bool = False) -> None:
        """Write a relation on each of the two files that lacks it. ``name`` is as seen from ``start``."""
        relation, way = meaning(name, start, end)
        if start == end:
            raise EvidenceError(f"`{start}` cannot be linked to itself")
        if relation is None and not own_label:
            names = ", ".join([*taxonomy.possible(start, end), RELATES.name, EVIDENCE.name])
            raise EvidenceError(
                f"`{name}` does not join `{start}` to `{end}`; use a label of your own, or: {names}"
            )
        labels = (clean(name.replace("*", "").replace("[", "(").replace("]", ")"))[:80],) * 2
        if relation:
            backward = way < 0 or (way == 0 and taxonomy.is_inverse(name, relation))
            labels = (relation.inverse, relation.label) if backward else (relation.label, relation.inverse)
        added = [
            self._link_line(here, label, there, note)
            for here, there, label in zip((start, end), (end, start), labels, strict=True)
        ]
        if any(added):
            self.links.append(
                {
                    "from": start,
                    "relation": labels[0].lower().replace(" ", "_") if relation else labels[0],
                    "to": end,
                }
            )

    def _link_line(self, here: str, label: str, there: str, note: str) -> bool:
        if not self.note_link(here, label, there):
            return False
        remark = escaped(note)
        if label == EVIDENCE.label:
            self.add_line(here, "Evidence", f"- [{there}]{f': {remark}' if remark else ''}")
        else:
            self.add_line(here, "Related", f"- **{label}**: [{there}]{f' — {remark}' if remark else ''}")
        return True

    def note_link(self, here: str, label: str, there: str) -> bool:
        """Whether the file still lacks this link. From now on it counts as having it."""

        def key(label: str, code: str) -> tuple[str, str]:
            relation = meaning(label, here, code).relation
            return code, relation.name if relation else label.lower()

        if here not in self._linked:
            self._linked[here] = {key(link.label, link.code) for link in self.by_code[here].links}
        is_new = key(label, there) not in self._linked[here]
        self._linked[here].add(key(label, there))
        return is_new

    def add_line(self, code: str, section: str, line: str) -> None:
        """Each file is edited once, at the end, however many lines it gets."""
        self._lines[self.by_code[code].file][section].append(line)

    def result(self) -> Base:
        for file, sections in self._lines.items():
            text = self.text_of(self.components[file])
            for section, lines in sections.items():
                text = edit.with_lines(text, section, lines)
            self.touch(self.components[file], text)
        self._lines.clear()
        return Base(self.base.root, self.components.values())

    def finish(self, *, dry_run: bool, always: bool = False) -> dict[str, Any]:
        """Bring the indexes up to date, if anything has changed or ``always``, and write."""
        base = self.result()
        if always or self.files.changes():
            for derived in derived_files(base, self.metadata, self.files.text):
                if derived.text is not None:
                    self.files.put(derived.file, derived.text)
        changes = self.files.changes()
        if changes and not dry_run:
            journal.commit(self.base.root, changes)
        return {"dry_run": dry_run, "changed": sorted(changes)}


def relative(url: str, origin: Path, folder: Path) -> str:
    """An address that starts at ``origin``, as seen from ``folder``."""
    if not url or "://" in url or ":" in url.partition("/")[0][2:]:
        return url
    path = posixpath.normpath(Path(os.path.relpath(origin / url.replace("\\", "/"), folder)).as_posix())
    return path if path.startswith("../") else f"./{path}"
