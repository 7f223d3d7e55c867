"""No file can hide another, or itself, from an absence."""

import gzip
import os

import pytest

from tests.history.support import Repo, git
from tests.site import claim
from tests.sphinxext.rebuilds import same_as_clean

USE = b"import pickle\n"
EXPORTS = {"evidence.json": '{"claims": []}', "evidence.csv": "id,statement,page,rating\n"}


def findings(site, files, globs="code/**/*.py"):
    site.page("a", claim(absent="pickle", **{"in": globs}))
    for name, content in {"fine.py": "", **files}.items():
        site.write(f"code/{name}", content)
    if isinstance(site, Repo):
        site.git("add", "-f", "src")
    return site.build("dummy").rules


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


@pytest.mark.parametrize("kind", ["site", "repo"])
@pytest.mark.parametrize(
    "files",
    [
        {"x/a.py": USE, **{f"x/{name}": text for name, text in EXPORTS.items()}},
        {"x/a.py": USE, "x/pyvenv.cfg": ""},
        {"x/a.py": USE, "x/.gitignore": "*\n"},
        {"node_modules/a.py": USE},
        {"a.py": USE + b"# " + b"\0" * 50},
        {"a.py": b"#\0\n" + USE},
        {"a.py": b"WEBVTT = 1\n" + USE},
        {"a.py": b"<html><script>\n" + USE},
        {"a.py": USE.decode().encode("utf-16")},
    ],
)
def test_it_is_found(request, kind, files):
    assert findings(request.getfixturevalue(kind), files) == ["not-absent"]


@pytest.mark.parametrize(
    "files",
    [
        {"node_modules/a.py": USE, "package.json": "{}"},
        {"env/a.py": USE, "env/pyvenv.cfg": "", "env/bin/python": ""},
        {"out/_downloads/a.py": USE, **{f"out/{name}": text for name, text in EXPORTS.items()}},
    ],
)
def test_what_a_tool_made_is_searched_only_once_it_is_tracked(site, files):
    assert findings(site, files) == []
    git(site.folder, "init")
    assert site.build("dummy").rules == []
    git(site.folder, "add", "src")
    assert same_as_clean(site).rules == ["not-absent"]


def test_an_untracked_file_is_searched_unless_git_ignores_it(repo):
    assert findings(repo, {".gitignore": "made.py\n", "deleted.py": ""}) == []
    (repo.source / "code/deleted.py").unlink()
    repo.write("code/made.py", USE)
    assert repo.build("dummy").rules == []
    repo.write("code/nested/new.py", USE)
    git(repo.source / "code/nested", "init")
    assert repo.build("dummy").rules == ["not-absent"]


@pytest.mark.parametrize(
    ("files", "rules"),
    [
        ({"a.png": b"\x89PNG" + bytes(range(256))}, []),
        ({"a.bin": b"\0\1\2\3pickle\0\0x"}, ["not-absent"]),
        ({"a.html": "<script>pickle()</script>"}, ["not-absent"]),
        ({"a.gz": gzip.compress(USE)}, ["value-unknown"]),
    ],
)
def test_files_that_are_not_plain_text(site, files, rules):
    assert findings(site, files, "code/**") == rules


def test_a_file_that_a_sparse_checkout_lacks_is_a_warning(repo):
    findings(repo, {"far.py": USE})
    repo.git("update-index", "--skip-worktree", "src/code/far.py")
    (repo.source / "code/far.py").unlink()
    assert repo.build("dummy").rules == ["value-unknown"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize(("target", "rule"), [("real.txt", "not-absent"), ("../real.txt", "value-unknown")])
def test_a_link_is_followed_inside_the_project(site, target, rule):
    assert findings(site, {}) == []
    (site.source / "code/a.py").symlink_to(site.write(target, USE))
    assert site.build("dummy").rules == [rule]


def test_a_linked_folder_is_searched(repo):
    repo.write("shared/run.py", USE)
    repo.write("code/fine.py", "")
    (repo.source / "code/plugins").symlink_to("../shared")
    (repo.source / "code/loop").symlink_to(".")
    assert findings(repo, {}) == ["not-absent"]


@pytest.mark.parametrize(
    ("globs", "rules"), [("code/**/*.py", ["value-unknown"]), ("code/*.py", []), ("code/** !code/lib", [])]
)
def test_a_submodule_that_is_not_checked_out_is_not_passed_over(repo, globs, rules):
    repo.write("code/fine.py", "")
    repo.commit()
    (repo.source / "code/lib").mkdir()
    repo.git(
        "update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD').strip()},src/code/lib"
    )
    assert findings(repo, {}, globs) == rules
