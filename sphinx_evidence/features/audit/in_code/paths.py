"""Paths of the repository, and lines in its files."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages import is_data
from sphinx_evidence.core.suggest import nearest
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.uses import Outcome, PathUse

_SLACK = 2
"""Lines by which a pointer may miss a declaration, as one to its comment does."""


def check_path(use: PathUse, code: CodeIndex) -> Outcome:
    starts = (code.root, Path(use.site.place.file).parent, *(each.parent for each in code.folders))
    spellings = (Path(os.path.normpath(start / use.path)) for start in starts)
    file = next((each for each in spellings if _is_there(each, code)), None)
    ending = f"/{use.path}"
    if file is None and (inside := [each for each in code.files if each.as_posix().endswith(ending)]):
        if len(inside) > 1:
            return Outcome(use.site, "path", use.path, "unsettled", "several files have that name")
        file = inside[0]
    if file is None:
        return _missing(use, code)
    if use.line and (wrong := code.kept(_wrong_line, file, use.line, use.names)):
        message, fix = wrong
        return Outcome(use.site, "path", f"{use.path}:{use.line}", "wrong", message, fix)
    return Outcome(use.site, "path", use.path, "holds")


def _is_there(path: Path, code: CodeIndex) -> bool:
    """As a fresh clone would have it."""
    files = code.kept.files
    return path.is_relative_to(code.root) and files.exists(path) and not files.snapshot.is_ignored(path)


def _missing(use: PathUse, code: CodeIndex) -> Outcome:
    path = Path(os.path.normpath(code.root / use.path))
    if code.is_made_locally(path):
        return Outcome(use.site, "path", use.path, "unsettled", "git ignores it, so it is generated or local")
    moved = [file for file in code.files if file.name == path.name]
    beside = {file.name: file for file in code.files if file.parent == path.parent}
    likely = moved[0] if len(moved) == 1 else beside.get(nearest(path.name, beside) or "")
    fix = f"did you mean `{code.shown(likely)}`?" if likely else None
    # A data file may be one that the reader makes, or that the program writes.
    is_source = not is_data(path) and any(file.suffix == path.suffix for file in beside.values())
    is_wrong = is_source and "/" in use.path and not use.site.is_loose and not path.name.startswith("_")
    return Outcome(
        use.site, "path", use.path, "wrong" if is_wrong else "absent", f"there is no `{use.path}`", fix
    )


def _wrong_line(
    files: ProjectFiles, file: Path, line: int, names: tuple[str, ...]
) -> tuple[str, str | None] | None:
    """The message and the fix, if the line is past the end, or far from what the sentence names."""
    rows, named = [], []
    with contextlib.suppress(Unknown):
        rows = (files.text(file) or "").splitlines()
        module = files.code.module(file)
        own = (name for name in module.names() if {name[-1], ".".join(name)} & {*names}) if module else ()
        named = [files.code.find(file, name) for name in own]
    only = named[0] if len(named) == 1 else None
    fix = f"did you mean line {only.first}?" if only else None
    if rows and line > len(rows):
        return f"`{file.name}` ends at line {len(rows)}", fix
    near = "\n".join(rows[max(line - 1 - _SLACK, 0) : line + _SLACK])
    if (
        only
        and not only.first - _SLACK <= line <= only.last
        and not any(name.rpartition(".")[2] in near for name in names)
    ):
        return f"`{only.name[-1]}` is not at line {line} of `{file.name}`", fix
    return None
