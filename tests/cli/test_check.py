import json

import pytest
from click.testing import CliRunner

from sphinx_evidence.cli import main
from sphinx_evidence.sphinxext.analysis import Analysis
from tests.site import a_map, claim, directive, quoted


def run(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], catch_exceptions=False)


def test_gives_the_findings_of_the_build_and_writes_nothing(site, monkeypatch):
    site.write("m.json", a_map(title=""))
    site.page(
        "a", directive("evidence-map", "m.json"), quoted(id="x", source="./gone.txt"), claim(depends_on="x")
    )
    site.page("b", "\n`````{only} html", claim(supports="nobody"), "`````\n")
    site.configure(noisy=None)
    site.replace("conf.py", "noisy = None", "print('hello')")
    before = sorted(site.source.rglob("*"))
    monkeypatch.chdir(site.source)
    for _ in range(2):
        result = run("--format", "json")
        found = [(f["file"], f["line"], f["rule"]) for f in json.loads(result.stdout)["findings"]]
        assert (result.exit_code, found) == (1, site.build().findings)
    assert len(found) == 4 and sorted(site.source.rglob("*")) == before


def test_a_second_run_analyses_only_what_an_edit_reaches(site, monkeypatch):
    loaded, analyse = [], Analysis.__init__
    site.write("limits.py", "LIMIT = 100\n")
    site.page("a", claim("It allows 100.", id="limit", source="limits.py#LIMIT"))
    site.page("b", claim(id="plan", depends_on="limit"))
    site.page("apart", quoted(id="other"))
    assert run(site.source).exit_code == 0

    def note_pages(analysis, context, pages, *rest):
        loaded.extend(pages)
        analyse(analysis, context, pages, *rest)

    monkeypatch.setattr(Analysis, "__init__", note_pages)
    site.write("limits.py", "LIMIT = 500\n")
    after_edit = run(site.source, "--format", "json")
    assert (after_edit.exit_code, set(loaded)) == (1, {"a", "b"})
    loaded.clear()
    assert (run(site.source, "--format", "json").stdout, loaded) == (after_edit.stdout, [])

    whole = json.loads(run(site.source, "--fix", "--dry-run", "--format", "json").stdout)
    assert "apart" in loaded
    assert json.loads(after_edit.stdout)["findings"] == whole["findings"]
    assert "3 claims and 0 maps checked" in run(site.source).stderr


def test_the_calendar_fails_only_on_request(site):
    """@evidence docs/rules/claims.md#overdue A past date is advice, and fails with `--fail-on`."""
    site.page("a", claim(review_by="2001-01-01"))
    quiet, advised = run(site.source), run(site.source, "--advice")
    assert (quiet.exit_code, quiet.stdout, advised.exit_code) == (0, "", 0)
    assert "[overdue]" in advised.stdout
    assert run(site.source, "--fail-on", "overdue").exit_code == 1
    assert "did you mean `overdue`?" in run(site.source, "--fail-on", "overdew").stderr


def test_finds_the_docs_from_the_project_root(site, monkeypatch):
    site.page("a", claim())
    (site.folder / "evidence.toml").write_text('source-dir = "src"\n')
    monkeypatch.chdir(site.folder)
    assert run().stderr.startswith("1 claim and 0 maps checked")


@pytest.mark.parametrize(
    ("conf", "words"),
    [
        (None, "found no conf.py"),
        ("", 'does not list "sphinx_evidence"'),
        ("1 / 0", "ZeroDivisionError"),
        ("(", "syntax"),
    ],
)
def test_a_project_that_cannot_be_read_is_exit_2(site, conf, words):
    path = site.write("conf.py", conf or "")
    if conf is None:
        path.unlink()
    result = run(site.source)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert words in result.stderr


def test_conf_py_may_be_in_another_folder(site, monkeypatch):
    site.page("a", claim())
    (site.folder / "cfg").mkdir()
    (site.source / "conf.py").rename(site.folder / "cfg/conf.py")
    (site.folder / "evidence.toml").write_text('source-dir = "src"\nconf-dir = "cfg"\n')
    monkeypatch.chdir(site.folder)
    assert run().stderr == run("src").stderr and run().stderr.startswith("1 claim")
