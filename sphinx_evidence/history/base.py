"""Choosing the commit to compare with, and writing it out away from the user's index and work tree."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.git import Repository
from sphinx_evidence.core.reporters import one_line

_LFS_POINTER = re.compile(rb"version https://git-lfs\.\S+\noid sha256:(\w{64})\n")
_SYMLINK, _SUBMODULE, _PROGRAM = "120000", "160000", "100755"


@dataclass(frozen=True)
class Base:
    ref: str
    commit: str
    diverged: bool = False
    """The commit is the merge base, and ``ref`` has moved on since."""
    unrelated: bool = False
    """A merge base was wanted, and this clone has none."""


def choose_base(repository: Repository, ref: str, *, merge_base: bool) -> Base:
    if ref.startswith("-") or not ref.strip():
        raise EvidenceError(f"`{one_line(ref)}` cannot be a ref; name a branch, a tag or a commit")
    tip = repository.commit(ref)
    if not tip:
        raise EvidenceError(f"git knows no commit `{one_line(ref)}`; {_hint(repository, ref)}")
    # In the middle of a merge, the working tree already holds what is being merged.
    heads = [head for name in ("HEAD", "MERGE_HEAD") if merge_base and (head := repository.commit(name))]
    fork = repository.text("merge-base", tip, *heads, may_fail=True) if heads else ""
    return Base(ref, fork or tip, diverged=fork not in ("", tip), unrelated=bool(heads) and not fork)


def _hint(repository: Repository, ref: str) -> str:
    if repository.commit(f"origin/{ref}"):
        return f"did you mean `origin/{ref}`?"
    if ".." in ref:
        return "name one commit, not a range: the other side is always the working tree"
    fetch = "(`git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout)"
    if repository.shallow_commits():
        return f"this clone is shallow, so fetch the branch and its history first {fetch}"
    return f"check the name, or fetch it: a shallow or single-branch clone lacks other branches {fetch}"


def export(repository: Repository, commit: str, folder: Path) -> None:
    """Write the commit as a repository of its own, so that ``conf.py`` finds the project as in a checkout."""
    try:
        _write_files(repository, commit, folder)
        _borrow_history(repository, commit, folder)
    except OSError as error:
        raise EvidenceError(
            f"cannot write the base to a temporary folder: {error.strerror or error}"
        ) from None


def _write_files(repository: Repository, commit: str, folder: Path) -> None:
    """`git archive` would leave out `export-ignore` files, and a checkout runs filters that may download."""
    folder.mkdir(parents=True, exist_ok=True)
    links = {}
    with repository.blobs() as read:
        for name, entry in repository.files(commit).items():
            if {"", "..", ".git"} & set(Path(name.lower()).parts) or Path(name).anchor:
                continue  # git itself refuses to check these out
            path, checked_out = folder / name, repository.top / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if entry.mode == _SUBMODULE:
                if (checked_out / ".git").exists() and Repository(checked_out).commit(entry.id):
                    export(Repository(checked_out), entry.id, path)
                continue
            data = read(entry.id)
            if data is None:
                raise EvidenceError(
                    f"this partial clone lacks `{one_line(name)}` of the base, and `diff` fetches nothing; "
                    "clone without `--filter`"
                )
            if entry.mode == _SYMLINK:
                links[path] = data
            else:
                path.write_bytes(_large_file(data, checked_out))
                if entry.mode == _PROGRAM:
                    path.chmod(0o755)
    for path, target in links.items():  # last, so that nothing is written through one
        with suppress(OSError):  # not every user of Windows may make one
            if path.parent.resolve().is_relative_to(folder):
                path.symlink_to(os.fsdecode(target))


def _large_file(data: bytes, checked_out: Path) -> bytes:
    """For a Git LFS pointer, the checked-out file if it is the one that is meant."""
    if (pointer := _LFS_POINTER.match(data)) and checked_out.is_file():
        content = checked_out.read_bytes()
        if hashlib.sha256(content).hexdigest().encode() == pointer[1]:
            return content
    return data


def _borrow_history(repository: Repository, commit: str, folder: Path) -> None:
    """A ``conf.py`` often asks git for the version."""
    hashing = "sha256" if len(commit) == 64 else "sha1"  # whatever this user's default is
    Repository(folder).run("init", "--quiet", "--template=", f"--object-format={hashing}")
    own = folder / ".git"
    (own / "objects/info/alternates").write_bytes(os.fsencode(repository.own_file("objects")) + b"\n")
    if shallow := repository.shallow_commits():
        (own / "shallow").write_bytes("".join(f"{name}\n" for name in shallow).encode())
    tags = repository.run("for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags")
    Repository(folder).run("update-ref", "--stdin", feed=tags, may_fail=True)
    Repository(folder).run("update-ref", "--no-deref", "HEAD", commit)
    Repository(folder).run("read-tree", commit, may_fail=True)


def base_source(folder: Path, top: Path, source: Path) -> Path | None:
    """The export's folder with ``conf.py``: the same one, or the one that has since moved to ``source``."""
    same = folder / source.relative_to(top)

    def names(root: Path) -> set[str]:
        return {path.name for path in root.rglob("*")} - {"conf.py"}

    if (same / "conf.py").is_file() or (same.is_dir() and load_config(same)[0].conf_dir):
        return same
    gone = [
        conf.parent
        for conf in sorted(folder.rglob("conf.py"))
        if conf.is_file() and not (top / conf.relative_to(folder)).exists()
    ]
    present = names(source) if gone else set()
    shared = {candidate: len(names(candidate) & present) for candidate in gone}
    return max(filter(shared.get, gone), key=shared.__getitem__, default=None)
