"""``check --fix`` follows what moved, and never hides a change."""

import json
import sys

import pytest

from sphinx_evidence.code.codebase import Codebase
from tests.command import run
from tests.site import claim

FUNCTION = "def gives_up(tries):\n    return tries >= 12\n"
TWINS = "def upload():\n    timeout = 30\n\n\ndef download():\n    timeout = 30\n"


def after_fix(repo, before, after, statement="It is 100.", **options):
    """The claim's options after the files change and `--fix` runs, and the exit status."""
    for name, text in before.items():
        repo.write(name, text)
    if options.get("source", "").endswith("@"):
        cited = run("cite", repo.source / options["source"][:-1]).stdout
        options["source"] += cited.split("@")[1].split()[0]
    page = repo.page("a", claim(statement, **options))
    repo.commit()
    for name, text in after.items():
        (repo.source / name).unlink() if text is None else repo.write(name, text)
    result = run("check", repo.source, "--fix")
    assert statement in page.read_text()
    lines = [line.partition("@")[0] for line in page.read_text().splitlines() if line.startswith(":")]
    return " ".join(lines), result.exit_code


@pytest.mark.parametrize(
    ("after", "source", "status"),
    [
        ({"a.py": None, "b/c.py": "LIMIT = 100\nuse(LIMIT)\n"}, "b/c.py#LIMIT", 0),
        ({"a.py": "", "old.py": "LIMIT = 100\n# edited\n", "b.py": "LIMIT = 100\n"}, "b.py#LIMIT", 0),
        ({"a.py": "CAP = 100\nuse(CAP)\n"}, "a.py#LIMIT", 1),
        ({"a.py": "class C:\n    LIMIT = 100\nuse(C.LIMIT)\n"}, "a.py#LIMIT", 1),
        ({"a.py": "", "tests/test_a.py": "LIMIT = 100\nuse(LIMIT)\n"}, "a.py#LIMIT", 1),
        ({"a.py": None, "conftest.py": "LIMIT = 100\nuse(LIMIT)\n"}, "a.py#LIMIT", 1),
        ({"a.py": "", "b.py": "LIMIT = 5\n"}, "a.py#LIMIT", 1),
        ({"a.py": "", "dev.py": "DEBUG = True\nLIMIT = 100\n"}, "a.py#LIMIT", 1),
        ({"a.py": "", "dev.py": "LIMIT = 100\nuse(LIMIT)\n"}, "dev.py#LIMIT", 0),
        ({"a.py": None, "my app/b c.py": "LIMIT = 100\n"}, "my app/b c.py#LIMIT", 0),
        ({"a.py": None, "b.py": "LIMIT = 60\n"}, "b.py#LIMIT", 1),
        ({"a.py": "LIMIT = 60\nuse(LIMIT)\n"}, "a.py#LIMIT", 1),
        ({"a.py": "CAP = 60\nBURST = 100\nuse(CAP)\n"}, "a.py#LIMIT", 1),
        ({"a.py": "", "old.py": "LIMIT = 100\n# edited\n"}, "a.py#LIMIT", 1),
        ({"a.py": None, "b.py": "LIMIT = 100\n", "c.py": "LIMIT = 100\n"}, "a.py#LIMIT", 1),
    ],
)
def test_a_value(repo, after, source, status):
    before = {"a.py": "LIMIT = 100\nuse(LIMIT)\n", "old.py": "LIMIT = 100\n", "dev.py": "DEBUG = True\n"}
    assert after_fix(repo, before, after, source="a.py#LIMIT") == (f":source: {source}", status)


def test_a_new_unit_in_the_name_is_no_rename(repo):
    files = {"a.py": "WAIT_S = 30\n"}, {"a.py": "WAIT_MS = 30\n"}
    assert after_fix(repo, *files, "It waits.", source="a.py#WAIT_S=30") == (":source: a.py#WAIT_S=30", 1)


@pytest.mark.parametrize(
    ("after", "source", "status"),
    [
        ({"a.py": "", "b.py": FUNCTION.replace("gives_up", "stops")}, "b.py#stops", 0),
        ({"a.py": FUNCTION.replace("gives_up", "stops").replace("12", "3")}, "a.py#gives_up", 1),
    ],
)
def test_a_pin(repo, after, source, status):
    assert after_fix(repo, {"a.py": FUNCTION}, after, source="a.py#gives_up@") == (
        f":source: {source}",
        status,
    )


@pytest.mark.parametrize(
    ("after", "options", "status"),
    [
        ({}, ":source: a.py#upload :excerpt: timeout = 30", 0),
        ({"a.py": f"import os\n{TWINS}"}, ":source: a.py#upload :excerpt: timeout = 30", 0),
        ({"a.py": None, "b.py": TWINS}, ":source: b.py#upload :excerpt: timeout = 30", 0),
        ({"a.py": TWINS.replace("30", "5", 1)}, None, 1),
        ({"a.py": "\n" + TWINS.replace("30", "5", 1)}, None, 0),
        ({"a.py": "\n" + TWINS.partition("\n\n\n")[2]}, None, 0),
    ],
)
def test_a_quote_that_has_a_twin(repo, after, options, status):
    written = {"source": "a.py", "excerpt": "timeout = 30", "locator": "L2"}
    unchanged = ":source: a.py :excerpt: timeout = 30 :locator: L2"
    assert after_fix(repo, {"a.py": TWINS}, after, "It waits.", **written) == (options or unchanged, status)


@pytest.mark.parametrize(
    ("after", "source", "status"),
    [
        ({"a.txt": None, "b.txt": "Intro.\nLogs are kept for a week.\n"}, "./b.txt", 0),
        ({"a.txt": "Intro.\n", "news.txt": "No longer so: Logs are kept for a week. Sorry.\n"}, "./a.txt", 1),
    ],
)
def test_prose_is_followed_only_with_what_stood_around_it(repo, after, source, status):
    before, words = {"a.txt": "Intro.\nLogs are kept for a week.\n"}, "Logs are kept for a week."
    found = after_fix(repo, before, after, "They stay.", source="./a.txt", excerpt=words)
    assert found == (f":source: {source} :excerpt: {words}", status)


@pytest.mark.parametrize(("value", "is_named"), [(100, True), (60, False)])
def test_a_comment_becomes_the_value_under_it_if_they_agree(repo, value, is_named):
    code = {"a.py": f"# Each token gets 100 calls.\nLIMIT = {value}\n"}
    found = after_fix(repo, code, {}, source="a.py", excerpt="Each token gets 100 calls.", locator="L1")
    assert (found[0] == ":source: a.py#LIMIT", found[1]) == (is_named, 0)


def test_running_text_is_repaired_after_later_commits_and_a_dry_run_writes_nothing(repo):
    repo.write("a.py", "LIMIT = 100\n")
    text = '\nSo {evidence}`100\ncalls <a.py#LIMIT>`, or [100](a.py#LIMIT "evidence").\n'
    page = repo.page("a", text)
    repo.commit()
    repo.git("mv", repo.source / "a.py", repo.source / "b.py")
    repo.commit()
    repo.write("b.py", "import os\nLIMIT = 100\n")
    repo.commit()
    dry = run("check", repo.source, "--fix", "--dry-run", "--json")
    assert [fix["after"]["address"] for fix in json.loads(dry.stdout)["fixes"]] == ["b.py#LIMIT"] * 2
    assert (dry.exit_code, text in page.read_text()) == (1, True)
    assert "check --fix" in run("check", repo.source).stdout
    assert run("verify", repo.source, "--fix").exit_code == 0
    assert text.replace("a.py", "b.py") in page.read_text()


def test_with_no_git_it_does_what_it_can_prove_and_says_what_it_left(site):
    site.write("a.txt", "\nLogs are kept.\n")
    site.write("b.py", "LIMIT = 100\n")
    page = site.page(
        "a", claim(source="a.txt", excerpt="Logs are kept.", locator="L1"), claim(source="a.py#LIMIT")
    )
    result = run("check", site.source, "--fix")
    assert (":locator: L2" in page.read_text(), "a.py#LIMIT" in page.read_text()) == (True, True)
    assert (result.exit_code, "cannot fix: with no git history" in result.stdout) == (1, True)


TEST = "def test_crash():\n    assert send() == 1\n"
TITLED = 'test("survives a crash", () => {\n  expect(send()).toBe(1);\n});\n'


@pytest.mark.parametrize(
    ("after", "address", "status"),
    [
        ({"test_a.py": None, "test_b.py": TEST}, "test_b.py::test_crash", 0),
        ({"test_a.py": TEST.replace("crash", "kill")}, "test_a.py::test_kill", 0),
        ({"test_a.py": "", "test_b.py": TEST.replace("1", "2")}, "test_a.py::test_crash", 1),
        ({"test_a.py": TEST.replace("test_crash", "crash")}, "test_a.py::test_crash", 1),
        ({"test_a.py": "", "test_old.py": TEST + "# edited\n"}, "test_a.py::test_crash", 1),
        ({"test_a.py": "", "test_b.py": TEST, "test_c.py": TEST}, "test_a.py::test_crash", 1),
        ({"test_a.py": "", "test_b.py": "pytestmark = mark.skip\n" + TEST}, "test_b.py::test_crash", 1),
    ],
)
def test_a_test(repo, after, address, status):
    before = {"test_a.py": TEST, "test_old.py": TEST}
    assert after_fix(repo, before, after, test="test_a.py::test_crash") == (f":test: {address}", status)


@pytest.mark.parametrize(
    ("after", "address", "status"),
    [
        ({"a.test.js": None, "b.test.js": TITLED}, "b.test.js::survives a crash", 0),
        ({"a.test.js": TITLED.replace("a crash", "a kill")}, "a.test.js::survives a kill", 0),
        ({"a.test.js": "", "b.test.js": TITLED.replace("1", "2")}, "a.test.js::survives a crash", 1),
    ],
)
def test_a_test_with_a_title(repo, after, address, status):
    result = after_fix(repo, {"a.test.js": TITLED}, after, test="a.test.js::survives a crash")
    assert result == (f":test: {address}", status)


HELPED = "def _over(n):\n    return n > 3\n\n\ndef allows(n):\n    return not _over(n)\n"


def first_pin(repo):
    path = repo.source / "a.py"
    return Codebase(repo.source, {path: HELPED}.get).find(path, ("allows",)).first_pin


@pytest.mark.parametrize(
    ("old", "new", "is_renewed"),
    [("", "", True), ("allows(n)", "allows(n: int)", True), ("n > 3", "False", False), ("not ", "", False)],
)
def test_an_old_pin_is_renewed_unless_what_it_now_covers_has_changed(repo, old, new, is_renewed):
    files = {"a.py": HELPED}, {"a.py": HELPED.replace(old, new)}
    after_fix(repo, *files, source=f"a.py#allows@{first_pin(repo)}")
    assert ("v2\n" in (repo.source / "a.md").read_text()) == is_renewed


@pytest.mark.parametrize(
    ("before", "after", "statement", "source", "ending"),
    [
        (HELPED, HELPED.replace("n > 3", "False"), "It refuses some.", "a.py#allows@{pin}", "v2"),
        (
            'M = "wal"\n',
            'M = "off"\n'.replace("off", "delete"),
            "It is wal; some prefer delete.",
            "a.py#M",
            "=delete",
        ),
    ],
)
def test_a_change_that_no_build_could_see_is_left_for_review(repo, before, after, statement, source, ending):
    repo.write("a.py", before)
    page = repo.page("a", claim(statement, id="it", source=source.format(pin=first_pin(repo))))
    repo.commit()
    repo.write("a.py", after)
    repo.commit()
    written = page.read_text()
    assert "since" in run("check", repo.source, "--fix").output
    assert page.read_text() == written
    (item,) = json.loads(run("review", repo.source, "--json").stdout)["items"]
    assert item["evidence"][0]["before"] != item["evidence"][0]["after"]
    assert run("review", repo.source, "--item", "it", "--confirm").exit_code == 0
    assert f"{ending}\n" in page.read_text()


@pytest.mark.parametrize(("helper", "status"), [("n > 3", 0), ("n > 4", 1)])
def test_a_pin_is_renewed_when_its_helper_only_changes_file(repo, helper, status):
    over, allows = HELPED.split("\n\n\n")
    after = {"a.py": f"from b import _over\n{allows}", "b.py": over.replace("n > 3", helper)}
    assert after_fix(repo, {"a.py": HELPED}, after, source="a.py#allows@")[1] == status


def test_a_default_does_not_follow_a_renamed_function(repo):
    files = {"a.py": "def upload(wait=100):\n    put()\n"}, {"a.py": "def send(wait=100):\n    put()\n"}
    assert after_fix(repo, *files, source="a.py#upload.wait") == (":source: a.py#upload.wait", 1)


@pytest.mark.parametrize(
    ("statement", "after"),
    [
        ("`gives_up` ends it.", {"a.py": FUNCTION.replace("gives_up", "stops")}),
        ("The rule is in a.py.", {"a.py": None, "b.py": FUNCTION}),
    ],
)
def test_a_statement_that_gives_the_old_name_is_left_for_review(repo, statement, after):
    statement = statement.replace("`", "*")
    found = after_fix(repo, {"a.py": FUNCTION}, after, statement, source="a.py#gives_up@")
    assert found == (":source: a.py#gives_up", 1)


def test_a_partial_clone_follows_a_committed_move_from_a_path_with_a_space(repo, tmp_path):
    repo.write("my app/a.py", "LIMIT = 100\n")
    repo.page("a", claim("It is 100.", source="my app/a.py#LIMIT"))
    repo.commit()
    repo.git("mv", repo.source / "my app/a.py", repo.source / "b.py")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.folder.as_uri(), tmp_path / "clone")
    assert run("check", tmp_path / "clone/src", "--fix").exit_code == 0
    assert ":source: b.py#LIMIT" in (tmp_path / "clone/src/a.md").read_text()


def test_review_shows_the_whole_of_a_call_that_gained_an_argument(repo):
    files = {"a.py": "warn(text, Old)\nsend()\n"}, {"a.py": "warn(text, Old, level=2)\nsend()\n"}
    after_fix(repo, *files, "It warns.", source="a.py", excerpt="warn(text, Old)")
    assert "+ warn(text, Old, level=2)" in run("review", repo.source).output


OPTIONS = 'option("--host", "-h", default="any")\noption("--port", "-p", default=5000)\n'


@pytest.mark.parametrize(
    ("after", "line", "status"),
    [
        ("import os\n" + OPTIONS, 3, 0),
        (OPTIONS.replace("5000", "80") + 'option("--port", "-p", default=5000)\n', 2, 1),
    ],
)
def test_a_like_line_that_slid_into_the_cited_place(repo, after, line, status):
    options = {"source": "a.py", "excerpt": '"--port", "-p", default=5000', "locator": "L2"}
    written, code = after_fix(repo, {"a.py": OPTIONS}, {"a.py": after}, "It listens.", **options)
    assert (written.rpartition(" ")[2], code) == (f"L{line}", status)


@pytest.mark.parametrize(
    "file", ["Tests/h.py", "src/integrationTest/h.py", "cypress/h.py", "docs/snippets/h.py"]
)
def test_a_value_is_not_followed_out_of_the_product(repo, file):
    files = {"a.py": "LIMIT = 100\nB = 1\n"}, {"a.py": "B = 1\n", file: "LIMIT = 100\n"}
    assert after_fix(repo, *files, source="a.py#LIMIT") == (":source: a.py#LIMIT", 1)


READER = "LIMIT = 100\ndef get():\n    return ask(LIMIT)\n"


@pytest.mark.parametrize(
    ("before", "after", "source"),
    [
        ({"a.py": READER}, {"a.py": "def get(): ...\n", "b.py": READER.replace("get", "send")}, "a.py"),
        ({"a.py": READER}, {"a.py": "", "b.py": READER}, "b.py"),
        ({"a.yaml": "LIMIT: 100\na: 1\nb: 2\n"}, {"a.yaml": None, "b.yaml": "LIMIT: 100\nc: 1\n"}, "a.yaml"),
        ({"a.yaml": "LIMIT: 100\na: 1\nb: 2\n"}, {"a.yaml": None, "b.yaml": "LIMIT: 100\na: 1\n"}, "b.yaml"),
    ],
)
def test_a_namesake_in_a_new_file_is_no_move(repo, before, after, source):
    assert (
        after_fix(repo, before, after, source=f"{next(iter(before))}#LIMIT")[0] == f":source: {source}#LIMIT"
    )


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("`app.limits.LIMIT` is 100.", 1),
        ("The files in app/ allow 100.", 1),
        ("The app limits it to 100.", 0),
    ],
)
def test_a_statement_that_gives_the_old_module_or_folder_is_left_for_review(repo, statement, status):
    files = {"app/limits.py": "LIMIT = 100\n"}, {"app/limits.py": None, "lib/quota.py": "LIMIT = 100\n"}
    assert after_fix(repo, *files, statement, source="app/limits.py#LIMIT")[1] == status


@pytest.mark.parametrize(("statement", "name"), [("Run `app gives-up`.", "stops"), ("It stops.", "_unused")])
def test_a_renamed_command_or_a_function_that_was_switched_off_is_left_for_review(repo, statement, name):
    files = {"a.py": FUNCTION}, {"a.py": FUNCTION.replace("gives_up", name)}
    assert after_fix(repo, *files, statement, source="a.py#gives_up@") == (":source: a.py#gives_up", 1)


ROLE, LINK = ":evidence:`100 </docs/a.py#LIMIT>`", '[100](a.py#LIMIT "evidence")'
MARKED = {
    "twins.md": f"| Free | Paid |\n|---|---|\n| {LINK} | {LINK} |\n",
    "pipe.md": f"| a |\n|---|\n| x \\| {LINK} |\n",
    "csv.rst": f'.. csv-table::\n\n   "a", "Up to {ROLE}, a ""day"""\n   b, {ROLE}\n',
    "version.rst": f".. versionchanged:: 2.0 Now {ROLE}.\n",
    "substitution.rst": f".. |limit| replace:: {ROLE}\n\nUp to |limit| a day.\n",
    "suffix.rst": "It is `100 </docs/a.py#LIMIT>`:evidence: a day.\n",
    "tab.rst": ".. claim:: It is 100.\n\t:source:\t/docs/a.py#LIMIT\n",
    "fields.rst": ".. automodule:: fields\n   :members:\n",
}
FIELDS = f'''def f(a):
    """Do.

    :param a: Up to {ROLE}.
    """

def g(a):
    """Do.

    Args:
        a: At most {ROLE}.

    Returns:
        Never over {ROLE}.
    """
'''


def test_one_run_repairs_marks_in_any_markup(repo, monkeypatch):
    monkeypatch.syspath_prepend(repo.source)
    monkeypatch.delitem(sys.modules, "fields", raising=False)
    with (repo.source / "conf.py").open("a") as conf:
        conf.write("\nextensions += ['sphinx.ext.autodoc', 'sphinx.ext.napoleon']\n")
    repo.write("a.py", "LIMIT = 100\n")
    texts = {
        name: ("# T\n\n" if name.endswith(".md") else "T\n=\n\n") + text for name, text in MARKED.items()
    }
    texts = {
        name: text.replace("/docs/", f"/{repo.source.name}/")
        for name, text in (texts | {"fields.py": FIELDS}).items()
    }
    for name, text in texts.items():
        repo.write(name, text)
    repo.commit()
    (repo.source / "a.py").rename(repo.source / "b.py")
    run("check", repo.source, "--fix")
    now = {name: (repo.source / name).read_text() for name in texts}
    assert now == {name: text.replace("a.py", "b.py") for name, text in texts.items()}


def test_a_shallow_clone_records_no_value(repo, tmp_path):
    repo.write("a.py", "M = 'wal'\n")
    repo.page("a", claim("It is wal.", source="a.py#M"))
    repo.commit()
    repo.write("notes.txt", "More.")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.folder.as_uri(), str(tmp_path / "clone"))
    assert "shallow" in run("check", tmp_path / "clone/src", "--fix").output
    assert "=wal" not in (tmp_path / "clone/src/a.md").read_text()
    run("check", repo.source, "--fix")
    assert "=wal" in (repo.source / "a.md").read_text()
