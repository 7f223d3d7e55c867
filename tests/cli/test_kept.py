"""A second `check` equals a clean one, whatever has happened to the project or to the cache."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sphinx

from sphinx_evidence.core.files import cache_dir
from sphinx_evidence.sphinxext.commands.reader import ReaderBuilder
from sphinx_evidence.sphinxext.commands.workspace import kept_workspace
from tests.command import run
from tests.site import CONF, REPOSITORY, claim, directive
from tests.sphinxext.rebuilds import same_as_clean

WRONG = "It waits :evidence:`7 </a.py#WAIT>` seconds.\n"
HOOK = """
import os, sys
sys.path.insert(0, os.path.dirname(__file__))
{}
def setup(app):
    app.connect("source-read", lambda app, name, text: text.append(text.pop().replace("NUMBER", {})))
"""


@pytest.fixture
def coded(site):
    site.write("a.py", "WAIT = 5\n")
    return site


def status(site, *flags):
    return run("check", site.source, *flags).exit_code


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-B", "-m", *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | {"PYTHONPATH": str(REPOSITORY)} | environment, capture_output=True
    )


def backdate(*paths):
    for path in paths:
        os.utime(path, (1e9, 1e9))


@pytest.mark.parametrize(
    ("name", "text", "content"),
    [
        ("a.rst", ".. include:: part.inc\n", WRONG),
        ("a.rst", ".. csv-table::\n   :file: part.inc\n", WRONG),
        ("a.md", directive("include", "part.inc"), WRONG.replace(":evidence:", "{evidence}")),
        ("a.md", "```{eval-rst}\n.. include:: part.inc\n```\n", WRONG),
    ],
)
def test_an_included_file_appears_and_changes_with_an_old_time(coded, name, text, content):
    coded.write(name, f"T\n=\n\n{text}")
    assert (status(coded), coded.build().rules) == (0, [])
    backdate(coded.write("part.inc", content))
    assert (status(coded), same_as_clean(coded).rules) == (1, ["value-changed"])
    backdate(coded.write("part.inc", content.replace("7", "5")))
    assert (status(coded), same_as_clean(coded).rules) == (0, [])


def test_a_literal_include_appears_and_changes_with_an_old_time(site):
    site.page("a", directive("literalinclude", "part.toml"))
    site.build()
    for text in ("first", "other"):
        backdate(site.write("part.toml", f"# {text}"))
        assert text in same_as_clean(site).text("a")


@pytest.mark.parametrize(
    ("start", "number", "file"),
    [
        ("", "'5'", "conf.py"),
        ("import local", "local.N", "local.py"),
        ("", "__import__('local').N", "local.py"),
        ("n = open('local.py').read()[5]", "n", "local.py"),
    ],
)
def test_what_conf_py_does_to_a_page_changes(coded, start, number, file):
    def statuses():
        check = in_a_process("sphinx_evidence", "check", coded.source)
        build = in_a_process("sphinx", "-qW", "-b", "dummy", coded.source, coded.folder / "out")
        return check.returncode, build.returncode

    coded.write("local.py", "N = '5'\n")
    coded.write("conf.py", CONF + HOOK.format(start, number))
    coded.write("a.rst", "T\n=\n\n" + WRONG.replace("7", "NUMBER"))
    assert statuses() == (0, 0)
    coded.replace(file, "'5'", "'7'")
    backdate(coded.source / file)
    assert statuses() == (1, 1)


def test_a_go_package_gets_a_file_and_keeps_its_time(site):
    pytest.importorskip("tree_sitter_go")
    folder = site.write("pkg/one.go", "package p\n\nvar Size = 3\n").parent
    site.page("a", claim("It is 3.", source="pkg/one.go#Size"))
    backdate(folder)
    assert status(site) == 0
    backdate(site.write("pkg/two.go", "package p\n\nfunc grow() { Size = 9 }\n"), folder)
    assert status(site) == 1


def test_only_a_fresh_check_reads_unchanged_pages(coded, monkeypatch):
    read, write_doctree = [], ReaderBuilder.write_doctree
    monkeypatch.setattr(
        ReaderBuilder, "write_doctree", lambda *given, **more: read.append(write_doctree(*given, **more))
    )
    counts = [(status(coded, *flags), len(read))[1] for flags in ([], [], ["-E"], [])]
    assert counts == [1, 1, 2, 2]


def replace_in(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


def make_a_folder(file):
    file.unlink()
    file.mkdir()


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("evidence-outcome.pickle", lambda file: replace_in(file, b"says 7", b"says 8")),
        ("environment.pickle", lambda file: replace_in(file, b"a.rst", b"b.rst")),
        ("environment.pickle", lambda file: file.write_bytes(b"cos\n_exit\n(I0\ntR.")),
        *[
            (name, make_a_folder)
            for name in ("environment.pickle", "a.doctree", "seal", "evidence-checks.pickle")
        ],
    ],
)
def test_a_damaged_cache_costs_only_time(coded, name, damage):
    coded.write("a.rst", f"T\n=\n\n{WRONG}")
    first = run("check", coded.source)
    damage(next(cache_dir().rglob(name)))
    again = run("check", coded.source)
    assert (again.exit_code, again.output) == (1, first.output)


def test_a_cache_that_cannot_be_written_costs_only_time(coded, monkeypatch):
    write_doctree = ReaderBuilder.write_doctree

    def refuse(builder, *given, **more):
        if Path(builder.doctreedir).is_relative_to(cache_dir()):
            raise OSError(28, "No space left on device")
        write_doctree(builder, *given, **more)

    monkeypatch.setattr(ReaderBuilder, "write_doctree", refuse)
    coded.write("a.rst", f"T\n=\n\n{WRONG}")
    assert status(coded) == 1


def test_a_cache_that_another_command_uses_is_left_alone(coded):
    coded.write("a.rst", f"T\n=\n\n{WRONG}")
    with kept_workspace(coded.source.resolve(), (), fresh=False) as folder:
        assert (status(coded), list(folder.glob("doctrees"))) == (1, [])


def test_a_relative_cache_folder_is_ignored(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "kept")
    assert cache_dir().is_absolute() and "kept" not in cache_dir().parts


@pytest.mark.skipif(sphinx.version_info < (9,), reason="an older Sphinx reads the page all the same")
def test_a_page_that_is_not_utf_8_is_named(site):
    site.write("prices.md", "# Größe\n".encode("latin-1"))
    result = run("check", site.source)
    assert result.exit_code == 2 and "prices.md: it is not UTF-8" in result.stderr


def test_redirected_output_is_utf_8(site):
    site.page("größe", claim("It is ≥ 3.", depends_on="missing"))
    done = in_a_process("sphinx_evidence", "check", site.source, "--advice", PYTHONIOENCODING="cp437")
    assert "größe.md".encode() in done.stdout and "≥".encode() in done.stdout


def test_an_edit_to_an_inherited_docstring_is_seen(site):
    site.write(
        "conf.py", f"{CONF}\nimport sys; sys.path.insert(0, '.'); extensions += ['sphinx.ext.autodoc']\n"
    )
    site.write("a.py", "LIMIT = 100\n")
    site.write("base.py", 'class B:\n    def m(self):\n        """It is :evidence:`100 <a.py#LIMIT>`."""\n')
    site.write("heir.py", "from base import B\nclass C(B):\n    def m(self): ...\n")
    site.write("api.rst", "API\n===\n\n.. autoclass:: heir.C\n   :members:\n")
    command = [sys.executable, "-B", "-m", "sphinx_evidence", "check"]
    assert subprocess.run(command, cwd=site.source).returncode == 0
    site.replace("base.py", "100", "2000")
    assert subprocess.run(command, cwd=site.source).returncode == 1
