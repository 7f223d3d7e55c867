"""From ``init`` to a valid map with sources, by ``cite --into``."""

import json

import pytest
import yaml

from tests.command import run
from tests.site import a_map

CODE = "import os\n\nLIMIT = 100\nWAIT_SECONDS = 30\n\n\ndef allows(calls):\n    return calls <= LIMIT\n"


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.chdir(repo.source)
    repo.write("limits.py", CODE)
    (repo.folder / "pyproject.toml").write_text('[project]\nname = "shop"\n')
    repo.commit()
    return repo


@pytest.mark.parametrize("name", ["m.doubt.json", "m.doubt.yaml"])
def test_three_sources_in_the_project_s_own_code(project, name):
    run("init", name, "--question", "Is one worker enough?", "--position", "Yes, for now.")
    for arguments in (
        ["limits.py#LIMIT"],
        ["limits.py", "import os", "--to", "reason", "--note", "It is cheap."],
        ["limits.py#allows", "--relation", "qualifies", "--statement", "It refuses the rest."],
    ):
        result = run("cite", *arguments, "--into", name)
        assert result.exit_code == 0, result.stderr
    assert run("verify", name).exit_code == 0
    data = yaml.safe_load((project.source / name).read_text())
    day = project.git("log", "-1", "--format=%cs").strip()
    assert [(s["publisher"], s["date"]) for s in data["sources"]] == [
        ("shop", min(day, data["updatedAt"]))
    ] * 3
    assert (data["question"], data["edges"][-1]["relation"]) == ("Is one worker enough?", "qualifies")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", json.dumps(a_map())),
        ("m.json", json.dumps(a_map(), indent="\t").replace("\n", "\r\n")),
        ("m.yaml", "# Ours.\n" + yaml.safe_dump(a_map()).replace("\nnodes:", "\n# Mine.\nnodes:")),
        ("m.yaml", yaml.safe_dump(a_map(), default_flow_style=None)),
        ("m.yaml", yaml.safe_dump(a_map(), default_flow_style=True)),
    ],
    ids=range(5),
)
def test_the_rest_of_the_map_stays_as_it_was_typed(project, name, text):
    file = project.write(name, text.encode("utf-8-sig"))
    result = run("cite", "limits.py#LIMIT", "--into", name)
    assert (result.exit_code, run("validate", name).exit_code) == (0, 0), result.stderr
    now = iter(file.read_bytes().decode())
    assert all(character in now for character in "\ufeff" + text.replace(a_map()["updatedAt"], ""))


def test_a_refusal_leaves_the_map_alone(project):
    run("init", "m.json")
    run("cite", "limits.py#LIMIT", "--into", "m.json")
    before = project.write("tiny.py", "A = 1\n").with_name("m.json").read_bytes()
    for arguments, words in (
        (["limits.py#LIMIT"], "already quotes"),
        (["limits.py#allows", "--to", "reasn"], "did you mean `reason`"),
        (["tiny.py#A", "--published", "2999-01-01"], "would make m.json invalid"),
    ):
        result = run("cite", *arguments, "--into", "m.json")
        assert (result.exit_code, words in result.stderr) == (2, True), result.stderr
    assert (project.source / "m.json").read_bytes() == before
