"""The entries of ``[[obligations]]``, and their globs."""

import pytest

from sphinx_evidence.features.obligations.globs import Folders, matches
from tests.obligations.support import SPEC, entry, function, side

DOCS = side("markdown")
TREE = ["a.py", "src/a.py", "src/B.py", "src/ab.py", "src/[x].py", "src/v/c.py", "src/v/keep.py"]


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["*.py"], ["a.py"]),
        (["src"], []),
        (["src/"], []),
        (["src/?.py"], ["src/B.py", "src/a.py"]),
        (["SRC/*.py", "src/b.py"], []),
        (["./src\\[x].py"], ["src/[x].py"]),
        (["**/a*.py"], ["a.py", "src/a.py", "src/ab.py"]),
        (["src/**"], TREE[1:]),
        (["src/**/*.py", "!src/v/**"], TREE[1:5]),
        (["src/v/**", "!src/**", "**/keep.py"], ["src/v/keep.py"]),
        (["!src/v/c.py", "src/v/*"], TREE[5:]),
    ],
)
def test_globs_apply_in_order(repo, patterns, expected):
    for name in TREE:
        repo.write(name, "")
    assert Folders().select(str(repo.root), patterns) == sorted(expected)
    assert sorted(name for name in TREE if matches(name, patterns)) == sorted(expected)


def test_two_stars_stay_out_of_what_was_installed(repo):
    for name in ("a.py", ".git/a.py", "node_modules/a.py", "env/pyvenv.cfg", "env/a.py"):
        repo.write(name, "")
    (repo.root / "loop").symlink_to(repo.root)
    assert Folders().select(str(repo.root), ["**/*.py", ".git/**"]) == [".git/a.py", "a.py"]


def test_nothing_outside_the_project_is_read(repo):
    repo.spec()
    (repo.root.parent / "secret.py").write_text(function("f", "@evidence docs/spec.md Why."))
    (repo.root / "src").mkdir()
    (repo.root / "src/a.py").symlink_to(repo.root.parent / "secret.py")
    result = repo.check()
    assert result.findings == [("src/a.py", 1, "unparsed-file")] and "outside the project" in result.text


@pytest.mark.parametrize(
    ("table", "line", "words"),
    [
        (entry("python", DOCS, symbols="class"), 4, "did you mean `symbol`?"),
        (entry("python", side("markdown", requireReview=True)), 4, "did you mean `require-review`?"),
        (entry({"type": "pyhton", "files": "a"}, DOCS), 2, "did you mean `python`?"),
        (entry("python", DOCS, symbol="h2"), 4, "not a symbol of `python`"),
        (entry({"type": "swagger", "files": "a"}, DOCS), 2, "cannot be a host"),
        (entry({"type": "python"}, DOCS), 2, "`files` is missing"),
        (entry("python", []), 4, "non-empty"),
        (entry("python", side("markdown", checklist="yes")), 4, "not of type 'boolean'"),
        (entry("python", {"type": "swagger", "files": ["a"]}), 4, "takes `file`"),
        (entry("python", {"type": "swagger", "file": "https://a.example/x"}), 4, "cannot be an address"),
        (entry("python", {"type": "swagger", "file": "../x.json"}), 4, "outside the project"),
        (entry("python", side("typescript", package="x")), 4, "Installed packages are not read"),
        (entry("python", side("markdown", root="..")), 4, "outside the project"),
        (entry("python", DOCS, root="/"), 4, "outside the project"),
        (entry("python", DOCS, files=["../*.py"]), 3, "leaves its root"),
        (entry("python", DOCS, files=["!a"]), 3, "only removes"),
        (entry("python", side("prisma", checklist=True)), 4, "cannot be a checklist"),
        (entry("python", side("markdown", checklist=True, unique_evidence=True)), 4, "contradicts"),
        (
            entry("python", side("markdown", checklist=True, single_evidence_per_symbol=True)),
            4,
            "contradicts",
        ),
        (entry("python", side("markdown", checklist=True), evidence_exclude_carriers="a"), 4, "contradicts"),
        (entry("python", DOCS, disabled=True, symbol="h2"), 5, "not a symbol"),
        (
            "[[obligations]]\ntype = 'python'\nfiles = 'a'\n"
            + 2 * "[[obligations.reference]]\ntype = 'rst'\nfiles = 'a'\n"
            + "symbol = 'h9'",
            10,
            "`h9`",
        ),
    ],
)
def test_a_broken_option_is_reported_at_its_line(repo, table, line, words):
    repo.configure(entry("python", DOCS), table)
    result = repo.run()
    assert result.exit_code == 2 and result.stderr.count("[invalid-config]") == 1
    assert f"evidence.toml:{line + 5}:" in result.stderr and words in result.stderr


def test_a_checklist_that_refuses_exclusions_may_have_carriers(repo):
    repo.spec(
        side("python", evidence_exclude_carriers="src/*"), "file", checklist=True, no_evidence_exclude=True
    )
    repo.write("src/a.py", function("f", "@evidence docs/spec.md Why."))
    assert repo.check().findings == []


def test_a_disabled_entry_asks_nothing_and_its_tags_are_let_be(repo):
    repo.spec()
    repo.write("db/a.prisma", "model A {\n}\nmodel B {\n}")
    repo.write("src/a.py", function("f", "@evidence docs/spec.md Why.", "@evidence prisma:A Why."))
    assert repo.check().rules == ["unknown-target"]
    repo.configure(repo.read("evidence.toml"), entry("python", side("prisma"), disabled=True))
    result = repo.check()
    assert (result.findings, len(result.data["obligations"])) == ([], 1)


def test_an_entry_has_a_root_and_may_be_in_pyproject(repo):
    repo.write("docs/spec.md", SPEC)
    repo.write("pkg/a.py", function("f", "@evidence docs/spec.md Why."))
    table = entry("python", DOCS, root="pkg", files="*.py")
    repo.write("pyproject.toml", table.replace("[[", "[[tool.sphinx-evidence."))
    assert repo.check().findings == []


def test_a_rules_severity_can_be_lowered(repo):
    repo.spec()
    repo.write("src/a.py", function("f"))
    repo.configure('severity = { unanswered-unit = "info" }', repo.read("evidence.toml"))
    assert (repo.check().status, repo.check().findings, repo.run().exit_code) == (0, [], 0)
    assert repo.run("--fail-on", "unanswered-unit", "--json").exit_code == 1
