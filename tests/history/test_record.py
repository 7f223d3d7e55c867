"""What a page and its exports say was checked: the commit, and what differs from it."""

import csv
import hashlib
import json
import shutil

import jsonschema
import pytest

from sphinx_evidence import __version__
from tests.history.support import git, with_map
from tests.maps.outlines import outline
from tests.site import LIMIT, REPOSITORY, claim, directive, quoted
from tests.sphinxext.rebuilds import same_as_clean

ORIGIN = "https://user:secret@github.com/acme/docs.git"
FOOT = ".evidence-foot summary"


@pytest.fixture
def project(repo):
    repo.write("limits.py", "from base import BASE\n\nLIMIT = BASE * 6\n")
    repo.write("base.py", "BASE = 10\n")
    repo.page("a", claim("The limit is 60.", id="limit", source="./limits.py#LIMIT"))
    repo.page("b", quoted(id="quote"))
    repo.page("table", directive("claim-table"))
    repo.page("plain")
    repo.git("remote", "add", "origin", ORIGIN)
    repo.head = repo.commit()
    return repo


def hrefs(built, page):
    return [link.attributes["href"] for link in built.dom(page).css(".evidence a")]


def rows(built):
    return {row["id"]: row for row in csv.DictReader(built.read("evidence.csv")[1:].splitlines())}


def test_the_page_and_both_exports_name_the_commit(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798156800")
    built = project.build(strict=True)
    files = {f"src/{name}": (project.source / name).read_bytes() for name in ("limits.py", "notes.txt")}
    assert built.data["build"] == {
        "commit": project.head,
        "uncommitted": [],
        "date": "2026-12-25",
        "version": __version__,
        "language": "en",
        "tags": ["builder_html", "format_html", "html"],
        "test_reports": [],
        "files": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
    }
    schema = json.loads((REPOSITORY / "sphinx_evidence/schemas/evidence.schema.json").read_bytes())
    jsonschema.validate(built.data, schema)
    assert {(row["commit"], row["uncommitted"]) for row in rows(built).values()} == {(project.head, "")}
    assert f"· commit {project.head[:8]} ·" in built.text("a", FOOT)
    told = (
        f"2026-12-25 by sphinx-evidence {__version__}, against commit {project.head} of github.com/acme/docs."
    )
    assert told in built.text("a", ".evidence-notice")
    assert f"https://github.com/acme/docs/blob/{project.head}/src/limits.py#L3" in hrefs(built, "a")
    assert "secret" not in built.read("a.html") + built.read("evidence.json")


@pytest.mark.parametrize(
    ("builder", "file", "link"),
    [
        ("html", "deep/c.html", "../evidence.json"),
        ("dirhtml", "deep/c/index.html", "../../evidence.json"),
        ("singlehtml", "index.html", "evidence.json"),
    ],
)
def test_the_foot_links_to_the_exports(project, builder, file, link):
    project.page("deep/c", claim())
    html = project.build(builder, strict=True).read(file)
    assert f'href="{link}"' in html
    assert f'href="{link.replace("json", "csv")}"' in html


@pytest.mark.parametrize(("builder", "file"), [("text", "a.txt"), ("latex", "test.tex"), ("man", "test.1")])
def test_other_builders_name_the_commit(project, builder, file):
    assert project.head in project.build(builder, strict=True).read(file)


@pytest.mark.parametrize(
    ("file", "old", "new"), [("limits.py", "* 6", "* 9"), ("base.py", "10", "15")], ids=["cited", "imported"]
)
def test_uncommitted_code_says_so_and_the_commit_is_not_linked_for_it(project, file, old, new):
    project.replace("a.md", "60", "90")
    head = project.commit()
    project.build()
    project.replace(file, old, new)
    built = same_as_clean(project)
    assert (built.claims["limit"]["rating"], built.data["build"]["uncommitted"]) == (
        "verified",
        [f"src/{file}"],
    )
    assert built.claims["limit"]["sources"][0]["uncommitted"] == [f"src/{file}"]
    assert (rows(built)["limit"]["uncommitted"], rows(built)["quote"]["uncommitted"]) == (f"src/{file}", "")
    for page in ("a", "table"):
        assert "with uncommitted changes" in built.text(page, FOOT)
        assert "not committed" in built.text(page, ".evidence-check")
        assert f"does not have: src/{file}." in built.text(page, ".evidence-notice")
        assert not [link for link in hrefs(built, page) if f"{head}/src/{file}" in link]
    assert "uncommitted" not in built.text("b", FOOT)


def test_an_uncommitted_edit_rewrites_only_the_pages_that_it_affects(project):
    project.build()
    project.write("unrelated.py", "X = 1\n")
    project.write("conf_notes.txt", "Scratch.")
    assert project.build().written == []
    project.replace("limits.py", "LIMIT =", "# A remark.\nLIMIT =")
    assert project.build().written == ["a", "index", "table"]
    project.replace("b.md", "# Page b\n", "# Page b\n\nMore prose.\n")
    built = same_as_clean(project)
    assert built.written == ["b", "index"]
    assert "src/b.md" in built.text("b", ".evidence-notice")
    project.git("checkout", ".")
    assert same_as_clean(project).data["build"]["uncommitted"] == []


def edit(repo):
    repo.replace("notes.txt", "41", "42")


def stage(repo):
    edit(repo)
    repo.git("add", "-A")


def stage_and_undo(repo):
    stage(repo)
    repo.replace("notes.txt", "42", "41")


def hide(flag):
    return lambda repo: (repo.git("update-index", flag, "src/notes.txt"), edit(repo))


def edit_where_git_status_fails(repo):
    repo.git("config", "status.showUntrackedFiles", "nonsense")
    edit(repo)


def check_out_with_crlf(repo):
    repo.git("config", "core.autocrlf", "true")
    for name in ("notes.txt", "b.md"):
        (repo.source / name).unlink()
    repo.git("checkout", ".")
    assert b"\r\n" in (repo.source / "notes.txt").read_bytes()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (stage, ["src/notes.txt"]),
        (stage_and_undo, []),
        (edit_where_git_status_fails, ["src/notes.txt"]),
        (hide("--assume-unchanged"), ["src/notes.txt"]),
        (hide("--skip-worktree"), ["src/notes.txt"]),
        (check_out_with_crlf, []),
        (lambda repo: (repo.source / "notes.txt").touch(), []),
        (lambda repo: (repo.source / "notes.txt").chmod(0o755), []),
        (lambda repo: (repo.source / "notes.txt").unlink(), ["src/notes.txt"]),
        (lambda repo: repo.git("rm", "src/b.md"), ["src/b.md"]),
        (lambda repo: repo.page("b"), ["src/b.md"]),
        (lambda repo: repo.page("new", claim()), ["src/new.md"]),
        (lambda repo: repo.configure(html_title="Other"), []),
        (lambda repo: repo.git("checkout", "--detach"), []),
    ],
)
def test_what_counts_as_uncommitted(project, change, expected):
    before = project.build().data["build"]
    change(project)
    after = project.build().data["build"]
    assert after == project.build(clean=True).data["build"]
    assert after["uncommitted"] == expected
    assert expected or after == before


def test_an_included_file_and_a_map_belong_to_their_page(project):
    with_map(project)
    project.write("part.inc", claim(id="part"))
    project.page("c", directive("include", "part.inc"))
    project.commit()
    project.build()
    project.replace("queue.json", "Yes, for now.", "No.")
    project.replace("part.inc", "A statement", "Other words")
    built = same_as_clean(project)
    assert built.data["build"]["uncommitted"] == ["src/part.inc", "src/queue.json"]
    assert rows(built)["part"]["uncommitted"] == "src/part.inc"
    assert "src/queue.json" in built.text("a", ".evidence-notice")


@pytest.mark.parametrize("undo", ["edit", "delete"])
def test_an_absence_that_holds_only_in_the_work_tree(project, undo):
    project.write("code/one.py", "import json\n")
    project.write("code/two.py", "import pickle\n")
    project.page("c", claim(id="never", absent="pickle", **{"in": "./code/*.py"}))
    project.commit()
    project.build()
    project.write("code/two.py", "\n") if undo == "edit" else project.git("rm", "src/code/two.py")
    built = same_as_clean(project)
    assert (built.claims["never"]["rating"], built.data["build"]["uncommitted"]) == (
        "verified",
        ["src/code/two.py"],
    )
    assert "src/code/one.py" not in built.read("evidence.json")


def test_an_ignored_file_has_no_digest_and_no_link(project):
    project.write(".gitignore", "local.py\ngenerated.md\n")
    project.write("local.py", "PIN = 4711\n")
    project.page("generated")
    project.page("c", claim("It has a PIN.", source="./local.py#PIN"))
    project.commit()
    built = project.build()
    assert built.data["build"]["uncommitted"] == ["src/local.py"]
    assert built.data["build"]["files"]["src/local.py"] is None
    assert not [link for link in hrefs(built, "c") if "local.py" in link]


def test_what_only_leaves_out_is_not_in_the_record(project):
    project.write("private.txt", LIMIT)
    project.page("c", f"\n`````{{only}} internal\n{claim(source='./private.txt', excerpt=LIMIT)}`````\n")
    assert "private.txt" not in project.build().read("evidence.json")


def test_a_file_url_is_not_used_for_other_text(project):
    project.configure(evidence_file_url="https://code.example/main/{path}")
    edit(project)
    links = hrefs(project.build(), "table")
    assert [link for link in links if "code.example" in link] == [
        "https://code.example/main/src/limits.py#L3"
    ]


@pytest.mark.parametrize("lack", ["repository", "program", "commit"])
def test_with_no_git_the_record_says_so(project, monkeypatch, lack):
    if lack == "program":
        monkeypatch.setenv("PATH", "")
    else:
        shutil.move(project.folder / ".git", project.folder.with_name("away"))
        lack == "commit" and project.git("init")
    built = project.build(strict=True)
    assert (built.status, built.data["build"]["commit"], built.data["build"]["uncommitted"]) == (0, None, [])
    assert "no git commit" in built.text("a", FOOT)
    assert "Git gave no commit" in built.text("a", ".evidence-notice")
    assert all(built.data["build"]["files"].values())


def test_a_submodule_is_linked_at_its_own_commit(project, tmp_path):
    library = tmp_path / "library"
    library.mkdir()
    (library / "lanes.py").write_text("LANES = 6\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "One"]):
        git(library, *command)
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    inner = project.folder / "lib"
    git(inner, "remote", "set-url", "origin", "git@gitlab.com:acme/library.git")
    project.page("c", claim("There are 6 lanes.", source="/lib/lanes.py#LANES"))
    project.commit()
    built = project.build()
    assert built.data["build"]["uncommitted"] == []
    assert f"https://gitlab.com/acme/library/-/blob/{git(inner, 'rev-parse', 'HEAD')}/lanes.py#L1" in hrefs(
        built, "c"
    )
    git(inner, "commit", "--allow-empty", "-m", "Two")
    assert same_as_clean(project).data["build"]["uncommitted"] == ["lib/lanes.py"]


def test_a_repository_with_sha256_ids(repo):
    shutil.rmtree(repo.folder / ".git")
    repo.git("init", "--object-format=sha256")
    repo.page("a", quoted())
    head = repo.commit()
    assert [repo.build().data["build"][key] for key in ("commit", "uncommitted")] == [head, []]


def test_two_clones_give_the_same_bytes(project, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798156800")
    first = project.build()
    project.git("clone", project.folder, tmp_path / "elsewhere")
    project.folder, project.source = tmp_path / "elsewhere", tmp_path / "elsewhere/src"
    project.git("remote", "set-url", "origin", "git@github.com:acme/docs.git")
    second = project.build(jobs=2)
    for name in ("evidence.json", "evidence.csv", "a.html", "table.html"):
        assert first.read(name) == second.read(name)


def test_who_accepted_a_risk_is_exported_for_a_claim_and_for_a_map(project):
    accept = "host We can bear it."
    project.page("c", claim("One host.", id="host"), claim("Two hosts.", contradicts="host"))
    project.commit()
    items = "**Keep.** Yes.\n\n- supports: @host@ It counts."
    project.page("d", outline(items, "md", f":name: m\n:question: Keep it?\n:accept-risk: {accept}"))
    project.page("e", claim(id="file", depends_on="host", accept_risk=accept))
    assert project.build().claims["file"]["risks"][0]["accepted_by"] is None
    project.commit("Ada")
    built = project.build(strict=True)
    risks = [built.claims["file"]["risks"][0], built.data["maps"][0]["nodes"][0]["risks"][0]]
    assert [(risk["accepted_by"], risk["accepted_on"]) for risk in risks] == [("Ada", "2026-01-03")] * 2
    assert "Risk accepted by Ada on 2026-01-03" in built.text("d")


def test_a_project_below_the_top_names_files_from_its_own_root(project):
    project.write("evidence.toml", "")
    project.write("a b/é #1.txt", LIMIT)
    project.page("c", claim(source="./a%20b/é%20%231.txt", excerpt=LIMIT))
    head = project.commit()
    edit(project)
    built = project.build()
    assert built.data["build"]["uncommitted"] == ["notes.txt"]
    assert f"https://github.com/acme/docs/blob/{head}/src/a%20b/%C3%A9%20%231.txt" in hrefs(built, "c")


def test_a_lock_that_is_not_committed_is_named_at_the_foot(project):
    project.page("c", claim(source="https://example.org/limits", excerpt=LIMIT))
    project.commit()
    assert "uncommitted" not in project.build().text("c", FOOT)
    project.write("../evidence.lock", '{"format": "sphinx-evidence-lock", "version": 1}\n')
    built = same_as_clean(project)
    assert (built.written, built.data["build"]["uncommitted"]) == (["c", "index", "table"], ["evidence.lock"])
    assert "does not have: evidence.lock" in built.text("c", ".evidence-notice")


def test_a_cited_link_is_compared_where_it_leads(project):
    (project.source / "link.txt").symlink_to("notes.txt")
    project.page("c", claim(source="./link.txt", excerpt=LIMIT))
    project.page("b")
    project.commit()
    assert project.build().data["build"]["uncommitted"] == []
    edit(project)
    built = project.build()
    assert built.data["build"]["uncommitted"] == ["src/notes.txt"]
    assert not [link for link in hrefs(built, "c") if "/blob/" in link]


def test_a_generated_file_that_a_value_does_not_need_is_not_listed(project):
    project.write(".gitignore", "_version.py\n")
    project.write("_version.py", "VERSION = '1'\n")
    project.replace("limits.py", "from base", "from _version import VERSION\nfrom base")
    project.commit()
    assert "_version" not in project.build().read("evidence.json")
