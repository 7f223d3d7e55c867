"""Names, flags and paths that the code had when a line was written. Only the command asks git."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from sphinx_evidence.code.codebase import MAX_PARSED, Codebase
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.core.git import Repository
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.features.audit.config import RECORD_FILE
from sphinx_evidence.features.audit.in_code.index import OUR_OWN, defined_in
from sphinx_evidence.features.audit.in_code.listing import NOT_THE_PRODUCT
from sphinx_evidence.features.audit.in_code.uses import Outcome
from sphinx_evidence.features.audit.prose import FORMATS


def once_had(
    absent: Sequence[Outcome], folders: Sequence[Path], repository: Repository
) -> Iterator[tuple[Outcome, str]]:
    """Those that git shows to have been the project's, each with how it knows."""
    top, by_page, by_commit = repository.top, defaultdict(list), defaultdict(list)
    for outcome in _unknown_today(absent, top):
        by_page[outcome.site.place.file].append(outcome)
    for page, own in by_page.items():
        ranges = (f"-L{line},{line}" for line in {outcome.site.place.line for outcome in own})
        blame = repository.text("blame", "--porcelain", "-w", *ranges, "--", page, may_fail=True)
        commits = {int(n): commit for commit, n in re.findall(r"(?m)^([0-9a-f]{40,}) \d+ (\d+)", blame)}
        for outcome in own:
            if (commit := commits.get(outcome.site.place.line, "")).strip("0"):  # zeros: it is not committed
                by_commit[commit].append(outcome)
    within = [str(folder) for folder in folders if folder.is_relative_to(top)]
    for commit, own in by_commit.items():
        paths = {outcome.name for outcome in own if outcome.kind == "path" and ".." not in outcome.name}
        had = repository.text("ls-tree", "--name-only", commit, "--", *paths, may_fail=True) if paths else ""
        # A sparse checkout lacks files that the project still has.
        has = repository.text("ls-files", "--", *paths, may_fail=True) if had else ""
        files = dict.fromkeys({*had.split("\n")} - {*has.split("\n")}, "it existed")
        words = _defined_then(
            {_word(each) for each in own if each.kind != "path"}, commit, within, repository
        )
        for outcome in own:
            if how := files.get(outcome.name) if outcome.kind == "path" else words.get(_word(outcome)):
                yield outcome, f"{how} when this line was written ({commit[:8]})"


def _word(outcome: Outcome) -> str:
    return outcome.name.rpartition(".")[2]


def _unknown_today(absent: Sequence[Outcome], top: Path) -> list[Outcome]:
    """A name may be made in ways that no reader follows, so any use of it outside prose counts."""
    files, words = list(project_files(top)), set[str]()
    for file in map(Path, files if absent else ()):
        is_prose = file.suffix.lower() in (*FORMATS, ".po", ".pot", ".ipynb") or file.name == RECORD_FILE
        with contextlib.suppress(OSError):
            if not is_prose and file.suffix != ".py" and file.stat().st_size <= MAX_PARSED:
                text = file.read_bytes().decode("latin-1")
                words.update(() if OUR_OWN.match(text) else re.findall(r"\w+", text))
    paths = "".join(f"{Path(file).as_posix()}\n" for file in files)
    return [
        each
        for each in absent
        if (f"/{each.name}\n" not in paths if each.kind == "path" else _word(each) not in words)
    ]


def _defined_then(
    words: set[str], commit: str, within: Sequence[str], repository: Repository
) -> dict[str, str]:
    if not words:
        return {}
    wanted = (f"-e{spelling}" for word in words for spelling in {word, word.lstrip("-").replace("-", "_")})
    listed = repository.text("grep", "--no-color", "-lzwF", *wanted, commit, "--", *within, may_fail=True)
    read = partial(_text_at, repository, commit)
    code, found = Codebase(repository.top, read), dict[str, str]()
    for name in (row.partition(":")[2] for row in listed.split("\0")):
        if language_module(Path(name)) and not NOT_THE_PRODUCT.search(name) and words - found.keys():
            file = repository.top / name
            found = dict.fromkeys(words & defined_in(code, file, read(file) or ""), f"{name} had it") | found
    return found


def _text_at(repository: Repository, commit: str, path: Path) -> str | None:
    name = f"{commit}:{path.relative_to(repository.top).as_posix()}"
    return repository.run("cat-file", "blob", name, may_fail=True).decode(errors="replace") or None
