import hashlib

from sphinx_evidence.core.git import Repository
from sphinx_evidence.history.base import choose_base, export
from tests.history.support import git


def test_submodules_and_large_files_come_from_the_checkout(repo, tmp_path):
    inner = repo.write("../vendor/terms.txt", "Old terms.").parent
    git(inner, "init")
    git(inner, "add", ".")
    git(inner, "commit", "-m", "Terms")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(b'Big').hexdigest()}\n"
    for name in ("same.pdf", "edited.pdf"):
        repo.write(name, pointer)
    commit = repo.commit()
    repo.write("../vendor/terms.txt", "New terms.")
    git(inner, "commit", "-am", "New terms")
    repo.write("same.pdf", "Big")
    repo.write("edited.pdf", "Bigger")

    export(Repository(repo.folder), commit, tmp_path / "base")
    names = ("vendor/terms.txt", "src/same.pdf", "src/edited.pdf")
    assert [(tmp_path / "base" / name).read_text() for name in names] == ["Old terms.", "Big", pointer]


def test_an_open_merge_counts_as_done(repo):
    fork = repo.commit()
    repo.git("branch", "side")
    repo.page("a")
    tip = repo.commit()
    repo.git("switch", "side")
    repo.page("b")
    repo.commit()
    assert choose_base(Repository(repo.folder), "main", merge_base=True).commit == fork
    repo.merge("main")
    assert choose_base(Repository(repo.folder), "main", merge_base=True).commit == tip


def test_the_base_keeps_its_hash_whatever_the_default(repo, tmp_path, monkeypatch):
    repo.write("a.txt", "Words.")
    commit = repo.commit()
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    export(Repository(repo.folder), commit, tmp_path / "base")
    assert (tmp_path / "base/src/a.txt").read_text() == "Words."
