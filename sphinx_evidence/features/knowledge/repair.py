"""What ``maintain --fix`` changes in components. The indexes follow when the change is finished."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from functools import cached_property, partial
from urllib.parse import quote, unquote

from sphinx_evidence.features.knowledge import edit
from sphinx_evidence.features.knowledge.change import Change
from sphinx_evidence.features.knowledge.derived import INDEX
from sphinx_evidence.features.knowledge.health import twins
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.read import code_in_name
from sphinx_evidence.features.knowledge.terms import title_key
from sphinx_evidence.features.knowledge.text import Reference, title_after

SOURCE_NEEDED = "source-needed"


class Repair:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._done: list[str] = []
        self._moved: dict[str, Component] = {}
        """Each component that got a new code, by its old file."""
        self._successors: dict[str, list[Component]] = defaultdict(list)
        """The same, by its old code."""

    def run(self) -> list[str]:
        """Says what was done."""
        change = self._change
        for group in twins(change.base):
            keeper, *others = sorted(group, key=self._claim_to_code)
            change.by_code[keeper.code] = keeper
            for other in (other for other in others if not other.broken):
                self._renumber(other, keeper)
        for component in [each for each in change.components.values() if not each.broken]:
            before = change.text_of(component)
            if (after := edit.remapped(before, partial(self._mended, component))) != before:
                change.write(component.file, after)
            if self._wants_tag(component) and change.enrich(component, tags=[SOURCE_NEEDED]):
                self._done.append(f"tagged `{component.code}` `{SOURCE_NEEDED}`")
        return self._done

    def _wants_tag(self, component: Component) -> bool:
        is_relaxed = self._change.metadata.level(component.code[:2]) == "relaxed"
        return self._change.settings.substrate.maintain.auto_tag_missing_sources and not (
            component.sources or is_relaxed
        )

    def _claim_to_code(self, component: Component) -> tuple[object, ...]:
        """The least keeps the code: a file that cannot be edited, the one in the index, or the older."""
        listed = (self._change.metadata.data[INDEX] or {}).get("components")
        entry = listed.get(component.code) if isinstance(listed, dict) else None
        indexed = posixpath.basename(str(entry.get("file"))) if isinstance(entry, dict) else ""
        return (
            not component.broken,
            posixpath.basename(component.file) != indexed,
            code_in_name(component.file) not in (None, component.code),
            component.created or "9999",
            len(component.file),
        )

    def _renumber(self, old: Component, keeper: Component) -> None:
        change, named, file = self._change, code_in_name(old.file), old.file
        if named and named[:2] == old.code[:2] and named not in change.by_code:
            code = named  # a copy whose name was changed, and its front matter not
        else:
            code = change.new_code(old.code[:2])
            file = re.sub(r"(?<=/)\w\w-\d+(?=[^/]*$)", code, file) if named else file
        text = edit.FrontMatter(change.text_of(old)).with_field("code", code)
        change.files.put(old.file, None)
        del change.components[old.file]
        self._moved[old.file] = change.write(file, text, like=old.file)
        self._successors[old.code].append(self._moved[old.file])
        self._done.append(f"gave `{old.file}` the code `{code}`, as `{keeper.file}` has `{old.code}`")

    @cached_property
    def _titled(self) -> dict[tuple[str, str], list[Component]]:
        titled = defaultdict(list)
        for component in self._change.components.values():
            titled[component.code[:2], title_key(component.title)].append(component)
        return titled

    def _mended(self, holder: Component, reference: Reference, line: str) -> tuple[str | None, str | None]:
        is_sound = reference.code in self._change.by_code and reference.code not in self._successors
        found = None if is_sound else self._target(holder, reference, line)
        if found is None or found.code in ("", reference.code):
            return None, None
        self._done.append(f"changed `{reference.code}` to `{found.code}` in `{holder.code}`")
        path = posixpath.relpath(found.file, posixpath.dirname(holder.file))
        return found.code, quote(path, errors="replace")

    def _target(self, holder: Component, reference: Reference, line: str) -> Component | None:
        """It is certain if the reference also gives its file, or a title that only it has."""
        if reference.path:
            path = unquote(line[slice(*reference.path)]).partition("#")[0]
            file = posixpath.normpath(posixpath.join(posixpath.dirname(holder.file), path))
            if found := self._moved.get(file) or self._change.components.get(file):
                return found
        named = self._titled.get((reference.code[:2], title_key(title_after(line, reference))), [])
        if len(named) == 1:
            return named[0]
        # Of two files that had one code, it may be that only one links back to here.
        rivals = filter(
            None, (*self._successors.get(reference.code, ()), self._change.by_code.get(reference.code))
        )
        back = [rival for rival in rivals if any(link.code == holder.code for link in rival.links)]
        return back[0] if len(back) == 1 else None
