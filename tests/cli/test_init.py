from pathlib import Path

import pytest
from click.testing import CliRunner

from sphinx_evidence.cli import main
from sphinx_evidence.maps.read import load_map
from sphinx_evidence.maps.validate import validate_map


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1772323200")


def init(*args):
    return CliRunner().invoke(main, ["init", *args], catch_exceptions=False)


@pytest.mark.parametrize(
    ("args", "file", "start"),
    [
        ([], "decision.doubt.json", "{"),
        (["."], "decision.doubt.json", "{"),
        (["new/folder/q.doubt.YAML"], "new/folder/q.doubt.YAML", "title:"),
    ],
)
def test_starter_is_valid_raises_no_warning_and_cites_nothing(args, file, start):
    assert init(*args).exit_code == 0
    assert Path(file).read_text().startswith(start)
    result = validate_map(load_map(file))
    assert (result.valid, result.map.sources, result.map.updated_at) == (True, (), "2026-03-01")
    assert {item.severity for item in result.advice} <= {"info"}


def test_never_overwrites():
    Path("mine.json").write_text("mine")
    result = init("mine.json")
    assert (result.exit_code, Path("mine.json").read_text()) == (2, "mine")
    assert "already exists" in result.stderr


@pytest.mark.parametrize(("name", "words"), [("notes.txt", "ends in"), ("file/map.json", "cannot write")])
def test_names_that_cannot_be_used(name, words):
    Path("file").touch()
    result = init(name)
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert list(Path().iterdir()) == [Path("file")]
