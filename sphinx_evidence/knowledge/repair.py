"""What ``maintain --fix`` changes in components. The indexes follow when the change is finished."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import quote, unquote

from sphinx_evidence.knowledge import edit
from sphinx_evidence.knowledge.change import Change
from sphinx_evidence.knowledge.derived import INDEX
from sphinx_evidence.knowledge.health import twins
from sphinx_evidence.knowledge.model import Component
from sphinx_evidence.knowledge.read import code_in_name
from sphinx_evidence.knowledge.terms import title_key
from sphinx_evidence.knowledge.text import Reference, title_after

SOURCE_NEEDED = "source-needed"


def repair(change: Change, texts: Mapping[str, str]) -> list[str]:
    """Says what was done."""
    done: list[str] = []
    moved = _renumber(change, done)
    _mend_references(change, moved, texts, done)
    for component in list(change.components.values()) if change.settings["auto_tag_missing_sources"] else ():
        is_wanting = (
            not (component.broken or component.sources)
            and change.metadata.level(component.code[:2]) != "relaxed"
        )
        if is_wanting and change.enrich(component, tags=[SOURCE_NEEDED]):
            done.append(f"tagged `{component.code}` `{SOURCE_NEEDED}`")
    return done


def _renumber(change: Change, done: list[str]) -> dict[str, tuple[Component, Component]]:
    """The code stays with the file that the index knows, else the older. Returns old and new, by old file."""
    listed = (change.metadata.data[INDEX] or {}).get("components")
    moved = {}
    for group in twins(change.base):
        entry = listed.get(group[0].code) if isinstance(listed, dict) else None
        known = posixpath.basename(str(entry.get("file"))) if isinstance(entry, dict) else ""
        ranks = {
            c.file: (
                not c.broken,
                posixpath.basename(c.file) != known,
                code_in_name(c.file) not in (None, c.code),
                c.created or "9",
                len(c.file),
            )
            for c in group
        }
        keeper, *others = sorted(group, key=lambda c: ranks[c.file])
        change.by_code[keeper.code] = keeper
        for old in (other for other in others if not other.broken):
            named = code_in_name(old.file)
            code = (
                named
                if named and named[:2] == old.code[:2] and named not in change.by_code
                else change.new_code(old.code[:2])
            )
            folder, name = posixpath.split(old.file)
            rest = name[len("-".join(name[:-3].split("-")[:2])) :]
            file = f"{folder}/{code}{rest}" if named and named != code else old.file
            text = edit.FrontMatter(change.text_of(old)).with_field("code", code)
            change.files.put(old.file, None)
            del change.components[old.file]
            moved[old.file] = old, change.write(file, text, like=old.file)
            done.append(f"gave `{old.file}` the code `{code}`, as `{keeper.file}` has `{old.code}`")
    return moved


def _mend_references(
    change: Change,
    moved: Mapping[str, tuple[Component, Component]],
    texts: Mapping[str, str],
    done: list[str],
) -> None:
    """A target is certain if the reference also gives its file, or a title that only it has."""
    titled = defaultdict(list)
    for component in change.components.values():
        titled[component.code[:2], title_key(component.title)].append(component)
    successors = defaultdict(list)
    for old, new in moved.values():
        successors[old.code].append(new)

    for component in [c for c in change.components.values() if not c.broken]:

        def target(reference: Reference, line: str, holder: Component = component) -> Component | None:
            if reference.code in change.by_code and reference.code not in successors:
                return None
            if reference.path:
                path = unquote(line[slice(*reference.path)]).partition("#")[0]
                file = posixpath.normpath(posixpath.join(posixpath.dirname(holder.file), path))
                if found := moved[file][1] if file in moved else change.components.get(file):
                    return found
            named = titled.get((reference.code[:2], title_key(title_after(line, reference))), [])
            if len(named) == 1:
                return named[0]
            # Of two files that had one code, it may be that only one links back to here.
            keeper = change.by_code.get(reference.code)
            back = [
                c
                for c in (*successors.get(reference.code, ()), keeper)
                if c and any(k.code == holder.code for k in c.links)
            ]
            return back[0] if len(back) == 1 else None

        def new_for(
            reference: Reference, line: str, holder: Component = component
        ) -> tuple[str | None, str | None]:
            found = target(reference, line)
            if found is None or not found.code or found.code == reference.code:
                return None, None
            done.append(f"changed `{reference.code}` to `{found.code}` in `{holder.code}`")
            return found.code, quote(
                posixpath.relpath(found.file, posixpath.dirname(holder.file)), errors="replace"
            )

        before = (
            texts[component.file]
            if component is change.base.files.get(component.file)
            else change.text_of(component)
        )
        if (after := edit.remapped(before, new_for)) != before:
            change.text_of(component)  # so that it is saved in its own encoding
            change.write(component.file, after)
