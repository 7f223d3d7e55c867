"""`cite` and the other commands, on dependencies, images and sections."""

import pytest

from tests.code.test_formats import DOCKERFILE
from tests.command import run
from tests.history.support import Repo
from tests.maps.outlines import outline
from tests.site import a_map, claim, directive

FILES = {
    "Dockerfile": DOCKERFILE,
    "pyproject.toml": '[project]\ndependencies = [\n  "httpx>=0.27",\n  "rich",\n]\n',
    "compose.yaml": "services:\n  db:\n    image: postgres:17.2\n",
    "policy.md": "# Policy\n\n## Retention\n\nLogs are kept for 30 days.\n",
    "bench.json": '{"p99_ms": 180}',
}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path)
    repo.write("evidence.toml", "")
    for name, text in FILES.items():
        repo.write(f"app/{name}", text)
    repo.write("app/policy.md", f"---\norphan: true\n---\n{FILES['policy.md']}")
    monkeypatch.chdir(repo.source)
    return repo


def test_a_file_alone_lists_its_names_with_their_values(repo):
    assert run("cite", "app/pyproject.toml").stdout.splitlines() == [
        'project.dependencies.httpx = ">=0.27"',
        'project.dependencies.rich = "*"',
    ]
    assert (
        "ENV.KEY  (it depends on `ARG TOKEN`, which has no default)" in run("cite", "app/Dockerfile").stdout
    )
    assert run("cite", "app/policy.md").stdout.split() == ["policy", "retention"]


def test_nothing_from_an_ignored_file_is_listed(repo):
    repo.write(".gitignore", ".env\nlocal.py\n")
    repo.write(".env", "MARKER=MARKER")
    repo.write("local.py", "KEY = 'MARKER'")
    repo.write("a.py", "from local import KEY\nCOPY = KEY\ndef f(): ...")
    assert run("cite", "a.py").stdout.splitlines() == ["COPY  (from a file that git ignores)", "f"]
    result = run("cite", ".env")
    assert (result.exit_code, "MARKER" in result.output) == (2, False)
    for address in (".env#MARKER", "a.py#COPY"):
        result = run("cite", address)
        assert (result.exit_code, result.stdout, "short secret" in result.stderr) == (1, "", True)


def test_what_is_cited_outlasts_routine_updates_and_no_other_change(repo):
    names = ("pyproject.toml#project.dependencies.httpx", "Dockerfile#build.FROM", "policy.md#retention")
    repo.page("a", *(run("cite", f"app/{name}").stdout for name in names))
    routine = [
        ("pyproject.toml", "0.27", "0.28"),
        ("Dockerfile", "1.26", "1.26.3"),
        ("policy.md", "e k", "e\nk"),
    ]
    for file, old, new in routine:
        repo.replace(f"app/{file}", old, new)
    assert [each["rating"] for each in repo.build().data["claims"]] == ["verified"] * 3
    for file, old in (("pyproject.toml", "httpx"), ("Dockerfile", "golang"), ("policy.md", "30")):
        repo.replace(f"app/{file}", old, "other")
    assert repo.build().rules == ["name-missing", "value-changed", "code-changed"]


def test_impact_finds_only_the_requirement_that_is_asked_for(repo):
    source = "/app/pyproject.toml#project.dependencies.{}"
    repo.page(
        "a",
        *(claim("We use it.", id=f"uses-{each}", source=source.format(each)) for each in ("httpx", "rich")),
    )
    output = run("impact", source.format("httpx")).stdout
    assert ("uses-httpx" in output, "uses-rich" in output) == (True, False)


def test_fix_follows_a_file_and_review_records_as_much_as_before(repo):
    image = claim(
        "Data is in one database.", id="db", source="/app/compose.yaml#services.db.image=postgres:17"
    )
    user = claim("It runs as app.", source="/app/Dockerfile#USER")
    repo.page("a", image, user, claim("It is fast.", id="fast", source="/app/bench.json#p99_ms=..200"))
    repo.commit()
    repo.git("mv", "src/app/Dockerfile", "src/Dockerfile")
    repo.replace("app/compose.yaml", "17.2", "18.1")
    repo.replace("app/bench.json", "180", "240")
    run("check", "--fix")
    assert run("review", "--item", "db", "--confirm").exit_code == 0
    assert "only its author can choose a new bound" in run("review", "--item", "fast", "--confirm").output
    page = (repo.source / "a.md").read_text("utf-8")
    assert all(text in page for text in ("image=postgres:18\n", ": /Dockerfile#USER", "=..200"))


def test_a_map_can_rest_on_an_image(repo):
    repo.write("queue.json", a_map())
    repo.page("a", directive("evidence-map", "queue.json"))
    added = run(
        "cite", "app/compose.yaml#services.db.image", "--into", "queue.json", "--published", "2026-01-01"
    )
    assert added.exit_code == 0, added.output
    assert repo.build().rules == []
    repo.replace("app/compose.yaml", "17.2", "17.2.1-alpine")
    assert repo.build().rules == []
    repo.replace("app/compose.yaml", "postgres", "mariadb")
    assert "value-changed" in repo.build().rules


@pytest.mark.parametrize("into", ["", "a.md", "queue.json"])
def test_a_test_and_a_bound_are_cited_as_such(repo, into):
    repo.write("test_it.py", "def test_it():\n    pass\n")
    repo.write("queue.json", a_map())
    argument = outline("**Yes.** Do it.\n\n- supports: It is cheap. That counts.", "md")
    repo.page("a", directive("evidence-map", "queue.json"), argument)
    options = ("--into", into, "--published", "2026-01-01") if into else ()
    results = [run("cite", each, *options) for each in ("test_it.py::test_it", "app/bench.json#p99_ms=..200")]
    assert [each.exit_code for each in results] == [0, 0], [each.output for each in results]
    repo.page("b", *(each.stdout for each in results))
    repo.replace("app/bench.json", "180", "190")
    assert repo.build().rules == []
    repo.replace("app/bench.json", "190", "210")
    repo.replace("test_it.py", "def", "import pytest\n@pytest.mark.skip\ndef")
    assert {"value-changed", "test-skipped"} <= set(repo.build().rules)
    for address in ("test_it.py::test_other", "app/bench.json#p99_ms=..200"):
        assert run("cite", address).exit_code == 1
