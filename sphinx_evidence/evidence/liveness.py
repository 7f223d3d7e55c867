"""Whether the program really gets a value: other files may overwrite it, and nothing may read it."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.definitions import Definition, Program, Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.roles import roles_of
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import read_bytes, shown_path
from sphinx_evidence.core.snapshot import Dependency, WorkTree
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.sources.model import Weakness

_CHANGED = re.compile(
    rb"""(?:(?<!\bself)(?<!\bthis)\.|\[["'])(\w+)(?:["']\])? *[-+*|]?=(?!=)"""
    rb"|\b(\w+)\.(?:append|extend|insert|remove|pop|clear|update|add|push|unshift|splice)\("
    rb"""|setattr\(\w+, *["'](\w+)"""
)
"""Finds the names that a file may change. Only a file that has the name is then parsed."""
_ANY_WORD = re.compile(rb"\b(\w+) *(?:=(?!=)|[({])")
"""In C++, a constructor sets a member by its bare name."""
_DEFINES_FUNCTION = re.compile(r"\b(?:def|func|fn|function)\b|=>|\) *\{")


class _Code(NamedTuple):
    """The product's files of one language under a folder."""

    folder: Path
    language: str | None


def doubt_about(definition: Definition, files: ProjectFiles) -> tuple[Weakness, str] | None:
    """A weakness and its advice, or None. A commit is taken to have none."""
    if not isinstance(files.code.module(definition.file), Program):
        return None
    # Only the top folder that holds it is searched, so that a large repository does not slow every build.
    top = files.root.joinpath(*definition.file.relative_to(files.root).parts[:-1][:1])
    code, name = _Code(top, language_module(definition.file)), definition.name[-1]
    with contextlib.suppress(Unreadable):
        for changed in (definition, *_table_around(definition, files)):
            for file in files.snapshot.depend_on(_files_that_assign, (code, changed.name[-1])):
                if line := _line_that_overwrites(Path(file), changed, files):
                    where = f"{shown_path(file, files.root)}:{line}"
                    return Weakness.OVERWRITTEN, f"Cite the value that the program uses; see {where}."
        if _is_unread_in_its_file(definition, files) and not files.snapshot.depend_on(
            _is_named_twice, (code, name)
        ):
            return Weakness.UNUSED, ""
    return None


def _table_around(definition: Definition, files: ProjectFiles) -> list[Definition]:
    with contextlib.suppress(Unknown):
        holder = files.code.find(definition.file, definition.name[:-1]) if definition.name[1:] else None
        return [holder] if holder and holder.kind == "value" else []
    return []


def _line_that_overwrites(file: Path, definition: Definition, files: ProjectFiles) -> int | None:
    with contextlib.suppress(Unknown, RecursionError):
        module = files.code.module(file)
        for found, line in module.overwrites(definition.name[-1]) if isinstance(module, Program) else ():
            if (found.file, found.first) == (definition.file, definition.first):
                return line
    return None


def _is_unread_in_its_file(definition: Definition, files: ProjectFiles) -> bool:
    """A file with no function is a list of settings, which may well be read by name."""
    text = files.text(definition.file) or "" if definition.is_private_constant else ""
    uses = re.findall(rf"\b{re.escape(definition.name[-1])}\b", text)
    return len(uses) == 1 and bool(_DEFINES_FUNCTION.search(text))


def _files_that_assign(tree: WorkTree, subject: tuple[_Code, str]) -> tuple[str, ...]:
    return tuple(tree.state_of(Dependency(_by_assigned_name, subject[0])).get(subject[1], ()))


def _by_assigned_name(tree: WorkTree, code: _Code) -> dict[str, list[str]]:
    found = defaultdict(list)
    for file, data in _contents(tree, code):
        pattern = _ANY_WORD if code.language and code.language.endswith(".c") else _CHANGED
        for name in {match[match.lastindex or 0] for match in pattern.finditer(data)}:
            found[name.decode()].append(file)
    return found


def _is_named_twice(tree: WorkTree, subject: tuple[_Code, str]) -> bool:
    word = re.compile(rf"\b{re.escape(subject[1])}\b".encode())
    return sum(bool(word.search(data)) for _file, data in _contents(tree, subject[0])) > 1


def _contents(tree: WorkTree, code: _Code) -> Iterator[tuple[str, bytes]]:
    """Of the product's files in the folder, and of those at the project's root."""
    found = [Path(file) for file in project_files(code.folder)]
    found += sorted(filter(Path.is_file, tree.root.iterdir())) if code.folder != tree.root else []
    for file in found:
        if (
            language_module(file) == code.language
            and not roles_of(file, tree.root)
            and file not in tree.ignored
        ):
            with contextlib.suppress(Unreadable):
                yield str(file), read_bytes(file, tree.max_bytes)
