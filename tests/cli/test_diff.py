import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from sphinx_evidence.cli import main
from tests.history.support import with_map, without
from tests.site import CONF, REPOSITORY, a_map, claim, quoted


@pytest.fixture
def diff(repo, monkeypatch):
    monkeypatch.chdir(repo.folder)

    def run(*arguments, source="src"):
        return CliRunner().invoke(main, ["diff", source, *arguments], catch_exceptions=False)

    return run


@pytest.fixture
def weakened(repo):
    with_map(repo)
    repo.page("b", claim("It is 1.", id="x"))
    commit = repo.commit()
    with_map(repo, without(a_map(verdict="Yes, for ever."), "cost"))
    repo.page("b", claim("It is 2.", id="x"))
    return commit


def kinds(result):
    assert result.exit_code == 0, result.stderr
    return [(change["kind"], change["name"]) for change in json.loads(result.stdout)["changes"]]


def test_text_leads_with_what_needs_a_close_look(repo, weakened, diff):
    repo.git("add", "src/b.md")
    before = repo.git("status", "--porcelain"), (repo.folder / ".git/index").read_bytes()
    result = diff("--base", "main", "--exit-code")
    assert result.stdout.splitlines() == [
        "Unknowns removed (1)",
        "  src/queue.json:1: map queue: unknown cost removed",
        "      - Cost: Text of cost.",
        "",
        "Verdicts changed (1)",
        "  src/queue.json:4: map queue: verdict changed",
        "      - Yes, for now.",
        "      + Yes, for ever.",
        "",
        "Claims reworded (1)",
        "  src/b.md:3: claim x: wording changed",
        "      - It is 1.",
        "      + It is 2.",
        "",
        f"3 changes to the evidence since main ({weakened[:8]}); 3 need a close look.",
    ]
    assert result.exit_code == 1
    assert before[1] == (repo.folder / ".git/index").read_bytes()
    assert before[0] == repo.git("status", "--porcelain")


def test_the_json_meets_its_schema(repo, weakened, diff):
    repo.write("limits.py", "LIMIT = 100\n")
    repo.page(
        "c",
        claim("It allows 100.", id="cap", source="limits.py#LIMIT"),
        claim("Fine.", id="fine", **{"depends-on": "cap"}),
    )
    repo.commit()
    repo.write("limits.py", "LIMIT = 60\n")
    data = json.loads(diff("--json", "--base", weakened).stdout)
    uncommitted = json.loads(diff("--json").stdout)
    schema = json.loads((REPOSITORY / "sphinx_evidence/schemas/diff.schema.json").read_bytes())
    assert uncommitted["causes"][0]["dependants"] == ["fine"]
    for output in (data, uncommitted):
        jsonschema.validate(output, schema)
        assert set(output["changes"][0]) == set(schema["properties"]["changes"]["items"]["properties"])


def test_formats_for_programs(weakened, diff):
    data = json.loads(diff("--json").stdout)
    assert (data["version"], data["base"]) == (1, {"ref": "HEAD", "commit": weakened})
    assert data["changes"][1] == {
        **{"kind": "verdict-changed", "leading": True, "subject": "map", "name": "queue", "part": None},
        **{"before": "Yes, for now.", "after": "Yes, for ever.", "now": None},
        **{"message": "map queue: verdict changed", "file": "src/queue.json", "line": 4, "in_base": False},
        **{"statement": "Use a queue?", "cause": None},
    }
    assert diff("--format", "github").stdout.splitlines()[1] == (
        "::warning file=src/queue.json,line=4,col=1,title=verdict-changed::"
        "map queue: verdict changed%0AWas: Yes, for now.%0ANow: Yes, for ever."
    )
    results = json.loads(diff("--format", "sarif").stdout)["runs"][0]["results"]
    assert [result["level"] for result in results] == ["warning", "warning", "warning"]


def test_the_merge_base_keeps_the_other_branch_s_work_out(repo, diff):
    with_map(repo, without(a_map(), "cost"))
    repo.commit()
    repo.git("branch", "side")
    with_map(repo)
    repo.commit()
    repo.git("switch", "side")
    result = diff("--base", "main", "--exit-code")
    assert (result.exit_code, "No change to the evidence since this branch left main" in result.stdout) == (
        0,
        True,
    )
    assert kinds(diff("--base", "main", "--no-merge-base", "--json")) == [("unknown-removed", "queue")]


def test_the_base_is_read_as_its_own_checkout_would_be(repo, diff):
    """With its own modules, its git tags, its links, and quoted files outside the source folder."""
    repo.write("../code/limits.txt", "The limit is 100 a minute.\n")
    repo.write("../.gitattributes", "code export-ignore\n")
    repo.write("diff_test_helper.py", "hidden = []\n")
    asks_git = "subprocess.run(['git', 'describe', '--tags'], check=True, capture_output=True)"
    imports = (
        "import os, subprocess, sys\nsys.path.insert(0, os.path.abspath('.'))\nimport diff_test_helper\n"
    )
    repo.write("conf.py", f"{CONF}{imports}exclude_patterns = diff_test_helper.hidden\n{asks_git}\n")
    repo.page("a", quoted(id="limit", source="../code/limits.txt", locator="L1", excerpt="The limit is 100"))
    repo.page("b", claim(id="x"))
    if os.name != "nt":
        (repo.folder / "linked").symlink_to("code")
        repo.replace("a.md", "../code", "../linked")
    repo.git("tag", "v1", repo.commit())
    repo.write("diff_test_helper.py", "hidden = ['b.md']\n")
    assert kinds(diff("--json")) == [("claim-removed", "x")]


def test_a_source_folder_that_moved(repo, diff):
    repo.page("b", quoted(id="x"), claim("No id."))
    with_map(repo)
    repo.commit()
    repo.git("mv", "src", "docs")
    repo.source = repo.folder / "docs"
    with_map(repo, a_map(verdict="No."))
    assert kinds(diff("--json", source="docs")) == [("verdict-changed", "queue")]


@pytest.mark.parametrize("conf", [None, 'extensions = ["myst_parser"]\n'])
def test_a_base_without_the_extension_is_empty(repo, diff, conf):
    repo.write("conf.py", conf) if conf else (repo.source / "conf.py").unlink()
    repo.commit()
    repo.write("conf.py", CONF)
    repo.page("a", claim(id="x"))
    result = diff("--json", "--exit-code")
    assert (kinds(result), "counts as empty" in result.stderr) == ([("claim-added", "x")], True)


def test_a_base_that_sphinx_cannot_read(repo, diff):
    repo.write("conf.py", "import not_installed_anywhere\n")
    commit = repo.commit()
    repo.write("conf.py", CONF)
    result = diff()
    assert result.exit_code == 2
    assert re.search(f"cannot read the base, commit {commit[:8]}: .*not_installed_anywhere", result.stderr)


@pytest.mark.parametrize(
    ("ref", "words"),
    [
        ("nope", "shallow"),
        ("--all", "cannot be a ref"),
        ("", "cannot be a ref"),
        ("main..HEAD", "not a range"),
        ("HEAD:src", "knows no commit"),
        ("release", "did you mean `origin/release`?"),
    ],
)
def test_a_ref_that_names_no_commit(repo, diff, ref, words):
    repo.git("update-ref", "refs/remotes/origin/release", repo.commit())
    result = diff(f"--base={ref}")
    assert (result.exit_code, words in result.stderr, result.stdout) == (2, True, "")


def test_without_git_or_a_repository(repo, diff, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", os.devnull)
        result = diff()
    assert (result.exit_code, "cannot run git" in result.stderr) == (2, True)
    (repo.folder / ".git").rename(repo.folder / "away")
    result = diff()
    assert (result.exit_code, "not in a git repository" in result.stderr) == (2, True)


def test_shallow_and_partial_clones(repo, weakened, diff):
    repo.git("branch", "old")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--depth=1", "--no-single-branch", repo.folder.as_uri(), "../shallow")
    result = diff("--base", "origin/old", "--json", source="../shallow/src")
    assert (len(kinds(result)), "itself is the base" in result.stderr) == (3, True)
    repo.git("clone", "--filter=blob:none", repo.folder.as_uri(), "../partial")
    result = diff("--base", "origin/old", source="../partial/src")
    assert (result.exit_code, "partial clone lacks" in result.stderr) == (2, True)


def test_authors_words_stay_text(repo, diff):
    words = "a | b <img src=x> @team #12 [c](https://example.org) www.example.org `d` **e** &lt; :+1: $f$ \\"
    with_map(repo)
    repo.commit()
    with_map(repo, a_map(verdict=f"{words} \x1b[2J\u202e\n# g"))
    assert not re.search("[\x1b\u202e]", diff().stdout)
    html = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(diff("--format", "markdown").stdout)
    )
    item = LexborHTMLParser(html).css("li li")[1]
    assert item.text().startswith(f"Now: {words} ")
    assert {node.tag for node in item.traverse()} == {"li", "code"}
    item.strip_tags(["code"])
    assert not re.search(r"@|#\d|://|www|:\+1:", item.text())


def test_markdown_fits_in_a_comment(repo, diff):
    with_map(repo)
    repo.commit()
    with_map(repo, a_map(verdict="No."))
    repo.page("b", *(claim(f"Claim {number} {'é' * 900}", id=f"c{number}") for number in range(70)))
    markdown = diff("--format", "markdown").stdout
    assert 50_000 < len(markdown.encode()) <= 60_000
    assert "Verdicts changed (1)" in markdown
    shown = markdown.count("- Claim `c")
    assert f"… {70 - shown} not shown" in markdown


def test_conf_py_may_be_in_another_folder(repo, diff):
    (repo.folder / "cfg").mkdir()
    (repo.folder / "src/conf.py").rename(repo.folder / "cfg/conf.py")
    (repo.folder / "evidence.toml").write_text('conf-dir = "cfg"\n')
    repo.page("b", claim("It is 1.", id="x"))
    repo.commit()
    repo.page("b", claim("It is 2.", id="x"))
    assert kinds(diff("--json")) == [("wording-changed", "x")]


def test_a_commit_given_as_the_folder_is_pointed_to_base(weakened, diff):
    result = diff(source="HEAD")
    assert (result.exit_code, "`--base HEAD`" in result.stderr) == (2, True)


EDITABLE = """
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "tolls" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("by_finder", [False, True])
def test_autodoc_imports_the_base_s_own_code(repo, tmp_path_factory, by_finder):
    text = (
        'from tolls import _built\nFEE = 4\ndef pay():\n    """It is :evidence:`4 <fees.py#FEE>` coins."""\n'
    )
    repo.write("../lib/tolls/__init__.py", "from tolls.fees import pay\n")
    repo.write("../lib/tolls/fees.py", text)
    repo.write("../lib/tolls/_built.py", "")
    repo.write("../.gitignore", "_built.py\n")
    repo.write("api.rst", "API\n===\n\n.. autofunction:: tolls.fees.pay\n")
    repo.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.autodoc"])
    repo.commit()
    installed = tmp_path_factory.mktemp("installed") if by_finder else repo.folder / "lib"
    if by_finder:
        (installed / "sitecustomize.py").write_text(
            EDITABLE.format(str(repo.folder / "lib/tolls/__init__.py"))
        )

    def changes():
        path = os.pathsep.join(map(str, (installed, REPOSITORY)))
        command = [sys.executable, "-B", "-m", "sphinx_evidence", "diff", "src", "--json"]
        output = subprocess.check_output(command, cwd=repo.folder, env=os.environ | {"PYTHONPATH": path})
        return [change["kind"] for change in json.loads(output)["changes"]]

    assert changes() == []
    repo.replace("../lib/tolls/fees.py", "coins", "gold coins")
    assert len(changes()) == 1
