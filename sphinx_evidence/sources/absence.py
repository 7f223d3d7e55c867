"""Checking that no live code or text in some files holds certain tokens."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.lexing import COMMENT, DOCSTRING
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.sources.code_checks import failed
from sphinx_evidence.sources.document import DEAD, HIDDEN, Document, View
from sphinx_evidence.sources.formats.charset import NOT_TEXT
from sphinx_evidence.sources.matching import Match, comparable
from sphinx_evidence.sources.model import Check, CodeFact, Quote, Status, Unreadable

_MOST_NAMED = 3


def check_absence(quote: Quote, root: Path, read: Callable[[Path], Document | Unreadable]) -> Check:
    """The quote's address holds the globs, and its excerpt the tokens."""
    fact, tokens = CodeFact("absence", quote.excerpt), comparable(quote.excerpt)
    try:
        files = searched_files(quote.address, Path(quote.place.file).parent, root)
        places = [(shown_path(file, root), line) for file in files for line in _lines(file, tokens, read)]
    except (Unknown, Unreadable) as error:
        message = f"cannot tell whether `{quote.excerpt}` is absent: {error}"
        return failed(fact, "value-unknown", message, getattr(error, "fix", ""))
    if not places:
        return Check(Status.MATCHED, code=CodeFact("absence", quote.excerpt, shown=str(len(files))))
    named = ", ".join(f"{file}:{line}" for file, line in places[:_MOST_NAMED])
    if len(places) > _MOST_NAMED:
        named += f" and {len(places) - _MOST_NAMED} more"
    file, line = places[0]
    fix = f"Remove it there. If the statement allows for it, add `!/{file}` to `:in:`."
    message = f"this says that `{quote.excerpt}` is absent, but it is in {named}"
    return failed(CodeFact("absence", quote.excerpt, file, line, line), "not-absent", message, fix)


def files_or_reason(globs: str, folder: Path, root: Path) -> tuple[str, ...] | str:
    try:
        return tuple(map(str, searched_files(globs, folder, root)))
    except Unknown as error:
        return str(error)


def searched_files(globs: str, folder: Path, root: Path) -> list[Path]:
    """Each glob adds files in turn, and one that starts with `!` removes them. ``folder`` is the page's."""
    chosen: dict[str, None] = {}
    folder = Path(os.path.realpath(folder))
    for glob in _split(globs):
        matched = _matching(glob.removeprefix("!"), folder, root)
        if not matched:
            raise Unknown(f"`{glob}` matches no file", "Correct the glob, or remove it.")
        if glob.startswith("!"):
            chosen = {file: None for file in chosen if file not in matched}
        else:
            chosen |= dict.fromkeys(matched)
    if not chosen:
        raise Unknown("the globs leave no file", "Correct the globs.")
    return [Path(file) for file in chosen]


def _split(globs: str) -> list[str]:
    try:
        return [glob.rstrip(",") for glob in shlex.split(globs.replace("\\", "/"))]
    except ValueError:
        raise Unknown("a quotation mark in `:in:` is not closed") from None


def _matching(glob: str, folder: Path, root: Path) -> dict[str, None]:
    fixed, rest = re.split(r"(?:^|/)(?=[^/]*[*?\[]|[^/]*\Z)", glob.strip("/"), maxsplit=1)
    if rest in (".", ".."):
        fixed, rest = f"{fixed}/{rest}".lstrip("/"), "**"
    start = Path(os.path.realpath((root if glob.startswith("/") else folder) / fixed))
    if not start.is_relative_to(root):
        raise Unknown(f"`{glob}` is outside the project", "Start it with `/` for the project's root.")
    try:
        pattern = GitIgnoreSpec.from_lines([f"/{rest or '**'}"])
    except ValueError:
        raise Unknown(f"`{glob}` is not a valid glob") from None
    below = len(str(start)) + 1
    return dict.fromkeys(project_files(start, lambda path: pattern.match_file(path[below:])))


def _lines(file: Path, tokens: str, read: Callable[[Path], Document | Unreadable]) -> list[int]:
    document = read(file)
    if isinstance(document, Unreadable):
        if str(document).startswith(NOT_TEXT):
            return []
        raise Unknown(f"`{file.name}` cannot be read: {document}", "Leave it out with `!` in `:in:`.")
    views = (view for view in document.views if not view.is_all_comment)
    found = {view.lines.at(m.start) if view.lines else 1 for view in views for m in _live(view, tokens)}
    return sorted(found)


def _live(view: View, tokens: str) -> Iterator[Match]:
    text = view.haystack.text
    word = max(re.findall(r"\w+", tokens), key=len, default="")
    if word[1:] not in text:  # most files are passed over without being split into tokens
        return
    matches = view.haystack.find(tokens)
    if view.is_code:
        matches = [match for match in matches if text[match.start] == tokens[0]]
    if view.code:
        matches += view.code.find(tokens, 0, len(text), at_least=1)
    yield from (
        m for m in matches if view.kinds[m.start : m.start + 1] not in (COMMENT, DOCSTRING, DEAD, HIDDEN)
    )
