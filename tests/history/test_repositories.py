"""The trail in the many shapes that a checkout takes, and in a build."""

import gc
import os
import shutil
import subprocess
import sys

import pytest

from sphinx_evidence.history import trail as trail_module
from tests.history.support import events, git, lines, outline, paras, text, view
from tests.site import claim, directive

CUT_SHORT = "History is cut short"


@pytest.fixture
def edited(repo):
    for number in (1, 2, 3):
        repo.page("a", claim(f"It is {number}.", id="x"))
        repo.commit()
    return repo


@pytest.fixture
def processes(monkeypatch):
    """The git commands that the product starts."""
    started = []

    class Counted(subprocess.Popen):
        def __init__(self, command, **options):
            if "GIT_NO_LAZY_FETCH" in (options.get("env") or ()):
                started.append(command)
            super().__init__(command, **options)

    monkeypatch.setattr(subprocess, "Popen", Counted)
    return started


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", *options, repo.folder.as_uri(), repo.folder.with_name("clone"))
    return repo.folder.with_name("clone")


def links(block):
    return [
        span.link for para in paras(block) for span in para.spans if isinstance(span.link, str) and span.link
    ]


def test_a_shallow_clone(edited):
    edited.page("b", claim(id="late"))
    edited.commit()
    source = clone(edited, "--depth=3") / "src"
    assert CUT_SHORT in text(view(source))
    assert outline(view(source, "x")) == [(3, "Reworded"), (2, "Oldest")]
    assert outline(view(source, "late")) == [(4, "Appeared")]
    assert CUT_SHORT not in text(edited.trail())


@pytest.mark.parametrize(
    ("lacking", "words"), [("blob:none", "Oldest version in this clone"), ("tree:0", "git could not read")]
)
def test_a_partial_clone_fetches_nothing(edited, lacking, words):
    folder = clone(edited, f"--filter={lacking}")
    before = git(folder, "count-objects", "-v")
    shown = text(view(folder / "src"))
    assert words in shown
    assert "Appeared" not in shown
    assert git(folder, "count-objects", "-v") == before


def test_a_linked_work_tree_inside_a_hook(edited, monkeypatch):
    linked = edited.folder.with_name("linked")
    edited.git("worktree", "add", linked, "HEAD~1")
    monkeypatch.setenv("GIT_DIR", str(edited.folder / ".git"))
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert outline(view(linked / "src")) == [(2, "Reworded"), (1, "Appeared")]


def test_a_project_root_below_the_git_root(edited):
    edited.write("evidence.toml", 'commit-url = "https://user:secret@code.example/c/{commit}?x"\n')
    assert links(edited.trail())[0] == f"https://code.example/c/{edited.git('rev-parse', 'HEAD')}?x"


def test_links_come_from_the_remote(edited):
    assert links(edited.trail()) == []
    edited.git("remote", "add", "origin", "https://user:secret@github.com/acme/docs.git")
    commits = edited.git("rev-list", "HEAD").split()
    assert links(edited.trail()) == [f"https://github.com/acme/docs/commit/{commit}" for commit in commits]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
@pytest.mark.parametrize("name", ["décision 決定", '-a "b" [c]*', ":(top)x", "tab\there"])
def test_odd_file_names(repo, name):
    for statement in ("One.", "Two."):
        repo.page(name, claim(statement, id="x"))
        repo.commit()
    assert outline(repo.trail()) == [(2, "Reworded"), (1, "Appeared")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "utf-16-be"])
def test_an_old_page_in_another_encoding(repo, encoding):
    page = "# A\n" + claim("Café.", id="x")
    for data in (page.replace("\n", "\r\n").encode(encoding), page.encode()):
        repo.write("a.md", data)
        repo.commit()
    assert events(repo.trail()) == [(1, "Appeared · src/a.md", "“Café.”")]


def test_personal_settings_change_nothing(edited, tmp_path, monkeypatch):
    plain = edited.trail()
    (tmp_path / "mailmap").write_text("Private Nickname <author@example.org>\n")
    settings = {
        "color.ui": "always",
        "log.showSignature": "true",
        "log.showRoot": "false",
        "log.date": "relative",
        "diff.renames": "copies",
        "diff.relative": "true",
        "core.abbrev": "5",
        "format.pretty": "oneline",
        "i18n.logOutputEncoding": "UTF-16",
        "mailmap.file": tmp_path / "mailmap",
    }
    for name, value in settings.items():
        edited.git("config", name, value)
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert edited.trail() == plain
    (edited.folder / ".mailmap").write_text("Proper Name <author@example.org>\n")
    assert "2026-01-03 · Proper Name" in text(edited.trail())


def test_a_page_in_a_repository_of_its_own(edited):
    edited.page("inner/b", claim(id="y"))
    git(edited.source / "inner", "init")
    assert lines(edited.trail("y"))[-1] == "Its text was not found in this repository."


@pytest.mark.parametrize(
    ("trouble", "words"),
    [("no git", "not available"), ("no repository", "not built from a git"), ("refused", "could not read")],
)
def test_the_build_passes_without_history(edited, monkeypatch, trouble, words):
    edited.page("trail", directive("evidence-trail"))
    if trouble == "no git":
        monkeypatch.setenv("PATH", os.devnull)
    elif trouble == "no repository":
        shutil.move(edited.folder / ".git", edited.folder.with_name("away"))
    else:
        edited.git("config", "core.repositoryFormatVersion", "99")
    result = edited.build(strict=True)
    assert (result.status, words in result.text("trail")) == (0, True)


def test_git_runs_a_fixed_number_of_times_and_more_for_a_trail(edited, processes):
    edited.build()
    assert len(processes) == 4
    processes.clear()
    edited.page("trail", directive("evidence-trail"))
    edited.build()
    few = len(processes)
    for number in range(8):
        edited.page(f"p{number}", claim(f"Claim {number}.", id=f"c{number}"), directive("evidence-trail"))
        edited.commit()
    edited.build()
    assert (few, len(processes)) == (17, 32)


def test_a_commit_rewrites_the_page_and_nothing_is_kept(edited):
    edited.page("trail", directive("evidence-trail"))
    edited.replace("a.md", "It is 3.", "It is 4.")
    assert "uncommitted changes" in edited.build().text("trail")
    assert edited.build().written == []
    commit = edited.commit()
    result = edited.build(strict=True)
    assert commit[:8] in result.text("trail")
    assert commit[:8] in result.text("a", ".evidence-foot")
    assert result.read("trail.html") == edited.build(clean=True).read("trail.html")
    edited.page("trail")
    edited.build()
    gc.collect()
    assert len(trail_module._trails) <= 1


@pytest.mark.parametrize("builder", ["text", "latex", "man", "singlehtml"])
def test_other_builders(edited, builder):
    edited.page("trail", directive("evidence-trail"))
    result = edited.build(builder, strict=True)
    assert result.status == 0
    assert any(b"Reworded" in path.read_bytes() for path in result.out.iterdir() if path.is_file())
