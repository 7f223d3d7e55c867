"""The recipes and the generated files agree with the code."""

import ast
import socket
import string
import subprocess
import sys

import pytest
from babel.messages import extract, pofile

from tests.site import REPOSITORY, Site
from tools import generate

DOCS = REPOSITORY / "docs"


def test_a_build_opens_no_connection(tmp_path, monkeypatch):
    for name in ("connect", "connect_ex"):
        monkeypatch.setattr(socket.socket, name, lambda *args: pytest.fail("a build connected"))
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *args, **options: pytest.fail("a build looked up a host")
    )
    site = Site(tmp_path)
    site.copy_example()
    assert site.build(strict=True).status == 0


@pytest.mark.parametrize(
    ("schema", "file"),
    [
        ("readthedocs", ".readthedocs.yaml"),
        ("github-workflows", "docs/recipes/pull-request.yml"),
        ("github-workflows", "docs/recipes/source-drift.yml"),
    ],
)
def test_a_recipe_meets_its_published_schema(schema, file):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", file]
    result = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_ci_runs_the_readmes_test_command():
    command = next(
        line for line in (REPOSITORY / "README.md").read_text("utf-8").splitlines() if "pytest" in line
    )
    assert (REPOSITORY / ".ci/run").read_text().splitlines()[-1] == command


def test_generated_files_are_current():
    assert (generate.PACKAGE / "schemas/config.schema.json").read_text("utf-8") == generate.settings_schema()
    with (generate.PACKAGE / "locale/sphinx_evidence.pot").open("rb") as stream:
        assert {m.id for m in pofile.read_po(stream) if m.id} == {m.id for m in generate.messages() if m.id}


def test_no_message_is_inside_an_f_string():
    """Before Python 3.12, Babel cannot see one there, so it would never be translated."""
    hidden = [
        f"{path.name}:{call.lineno}"
        for path in generate.PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.JoinedStr)
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in extract.DEFAULT_KEYWORDS
    ]
    assert hidden == []


def test_the_german_catalogue_is_complete_and_is_used(site):
    def fields(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    with (generate.PACKAGE / "locale/de/LC_MESSAGES/sphinx_evidence.po").open("rb") as stream:
        german = {message.id: message.string for message in pofile.read_po(stream) if message.id}
    assert german.keys() == {message.id for message in generate.messages() if message.id}
    for original, translation in german.items():
        pairs = (
            zip(original, translation, strict=True)
            if isinstance(original, tuple)
            else [(original, translation)]
        )
        assert all(theirs and fields(ours) == fields(theirs) for ours, theirs in pairs), original
    site.copy_example()
    assert "Diese Entscheidung ist gefährdet." in site.build(language="de").read(
        "decisions/0004-limit-rates-in-memory.html"
    )
