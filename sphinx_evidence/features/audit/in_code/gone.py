"""Names and paths that the code had when a line was written, and has no longer."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.codebase import MAX_PARSED, Codebase
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.git import Repository
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.english.words import any_of, masked
from sphinx_evidence.features.audit.in_code.defaults import NOT_THE_PRODUCT
from sphinx_evidence.features.audit.in_code.stated import tells_of_the_past
from sphinx_evidence.features.audit.in_code.subjects import Outline
from sphinx_evidence.features.audit.prose import FORMATS
from sphinx_evidence.features.audit.sentences import Sentence, is_of_its_day
from sphinx_evidence.sources.address import is_web

_MENTION = re.compile(
    r"`(?:(?P<path>[\w-][\w.-]*(?:/[\w.-]+)+\.[a-z]{1,4})"
    r"|[~.]?(?P<owner>(?:\w+\.)*)(?P<name>[A-Za-z]\w*(?:_[^\W_]|[a-z][A-Z])\w*)(?:\(\))?)`"
)
"""A single plain word, such as `run`, may be anybody's."""
_QUALIFIED = re.compile(r"(?<![\w./])([\w.]+)(?:\.| import )([A-Za-z]\w*)")
_KNOWS_IT = any_of(
    r"""removed?|renamed?|deprecated|replace[ds]|no longer|previous(?:ly)?|former(?:ly)?|used to|old(?:er)?
    |legacy|dropped|prior to|was|were|(?:lower|earlier) than"""
)


class Mention(NamedTuple):
    name: str
    owner: str
    text: str
    place: Place
    ignored: frozenset[str]
    is_history: bool


class Gone(NamedTuple):
    mention: Mention
    commit: str
    file: str
    """Where it was defined at that commit."""


def mentions_in(
    sentences: Sequence[Sentence], outline: Outline, ignored: frozenset[str]
) -> Iterator[Mention]:
    is_history = is_of_its_day(outline.file)
    owners = {name: owner for owner, name in _QUALIFIED.findall("\n".join(outline.rows))}
    for sentence in sentences:
        found, paragraph = list(_MENTION.finditer(sentence.text)), sentence.paragraph
        if not found or sentence.supposed or _KNOWS_IT.search(masked(paragraph.text)):
            continue
        if any(is_web(link.address) for link in paragraph.links):  # it may tell of another project
            continue
        for match in () if tells_of_the_past(sentence, outline) else found:
            name, line = match["path"] or match["name"], paragraph.line_at(sentence.start + match.start())
            if (column := outline.row(line).find(name)) >= 0:
                place, silenced = Place(outline.file, line, column + 1), ignored | paragraph.ignored
                # The page may say elsewhere whose it is, as for a class that moved to another package.
                yield Mention(
                    name, match["owner"] or owners.get(name, ""), sentence.text, place, silenced, is_history
                )


def gone_names(
    mentions: Sequence[Mention], folders: Sequence[Path], repository: Repository
) -> Iterator[Gone]:
    top, by_page, by_commit = repository.top, defaultdict(list), defaultdict(list)
    for mention in _unknown_today(mentions, top):
        by_page[mention.place.file].append(mention)
    for page, own in by_page.items():
        ranges = (f"-L{line},{line}" for line in {mention.place.line for mention in own})
        blame = repository.text("blame", "--porcelain", "-w", *ranges, "--", page, may_fail=True)
        commits = {int(n): commit for commit, n in re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+)", blame)}
        for mention in own:
            if (commit := commits.get(mention.place.line, "")).strip("0"):  # zeros: it is not committed
                by_commit[commit].append(mention)
    within = [str(folder) for folder in folders if folder.is_relative_to(top)]
    for commit, own in by_commit.items():
        paths = {mention.name for mention in own if "/" in mention.name}
        had = repository.text("ls-tree", "--name-only", commit, *paths, may_fail=True) if paths else ""
        # A sparse checkout lacks files that the project still has.
        has = repository.text("ls-files", "--", *paths, may_fail=True) if had else ""
        yield from (Gone(m, commit, m.name) for m in own if m.name in {*had.split("\n")} - {*has.split("\n")})
        if names := [mention for mention in own if mention.name not in paths]:
            yield from _defined_then(names, commit, within, repository)


def _unknown_today(mentions: Sequence[Mention], top: Path) -> list[Mention]:
    """A name may be made in ways that no reader follows, so any use of the word outside prose counts."""
    files, words = list(project_files(top)), set[bytes]()
    for file in map(Path, files if mentions else ()):
        with contextlib.suppress(OSError):
            if file.suffix.lower() not in (*FORMATS, ".po", ".pot") and file.stat().st_size <= MAX_PARSED:
                words.update(re.findall(rb"\w+", file.read_bytes()))
    words.update(Path(file).stem.encode(errors="replace") for file in files)
    paths = "".join(f"{Path(file).as_posix()}\n" for file in files)

    def is_known(name: str) -> bool:
        if "/" in name:
            return f"/{name}\n" in paths or (top / name).exists()
        return name.encode() in words or (name.isupper() and name.partition("_")[2].encode() in words)

    return [mention for mention in mentions if not is_known(mention.name)]


def _defined_then(
    mentions: Sequence[Mention], commit: str, within: Sequence[str], repository: Repository
) -> Iterator[Gone]:
    wanted = (f"-e{name}" for name in {mention.name for mention in mentions})
    listed = repository.text("grep", "--no-color", "-lzwF", *wanted, commit, "--", *within, may_fail=True)
    code, left = Codebase(repository.top, partial(_text_at, repository, commit)), list(mentions)
    for file in (row.partition(":")[2] for row in listed.split("\0")):
        if not language_module(Path(file)) or NOT_THE_PRODUCT.search(file):
            continue
        with contextlib.suppress(Unknown):
            module = code.module(repository.top / file)
            for name in module.names() if module else ():
                for mention in [m for m in left if m.name == name[-1]]:
                    # `other.Thing` is not ours, though we once had a `Thing`.
                    outer = mention.owner.partition(".")[0]
                    is_ours = not outer or outer in (*re.split(r"[/.]", file), *name)
                    if is_ours and (len(name) == 1 or not name[-2].islower()):
                        left.remove(mention)
                        yield Gone(mention, commit, file)


def _text_at(repository: Repository, commit: str, path: Path) -> str | None:
    name = f"{commit}:{path.relative_to(repository.top).as_posix()}"
    return repository.run("cat-file", "blob", name, may_fail=True).decode(errors="replace") or None
