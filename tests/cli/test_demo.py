import webbrowser

from click.testing import CliRunner

from sphinx_evidence.cli import main


def test_builds_and_opens_the_example(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    result = CliRunner().invoke(main, ["demo", "--out", str(tmp_path / "site")])
    index = tmp_path / "site/index.html"
    assert (result.exit_code, opened) == (0, [index.as_uri()])
    assert "Decisions at risk (2)" in index.read_text("utf-8")


def test_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = CliRunner().invoke(main, ["demo", "--out", str(tmp_path), "--no-open"])
    assert (result.exit_code, (tmp_path / "index.html").read_text()) == (2, "mine")
