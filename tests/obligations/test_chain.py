"""The whole chain, through the command."""

import json
import re
import subprocess
import sys

import pytest

from tests.obligations.chain import FILES, write_chain
from tools import generate

CITATIONS = [
    (name, line.strip(), found[1])
    for name, text in FILES.items()
    for line in text.split("\n")
    if (found := re.search(r"@evidence (?:\{@link api\.)?(\S+?)(?<!\{id)\}? ", line))
]


@pytest.fixture(autouse=True)
def _chain(repo):
    write_chain(repo)


def test_the_chain_is_complete(repo):
    result = repo.run()
    assert (result.exit_code, result.stdout, len(CITATIONS)) == (0, "", 17)
    assert "requirements are stored: 3 units, 5 hosts: 2 answered, 1 excluded\n" in result.stderr
    assert "8 obligations checked: 0 errors, 0 warnings" in result.stderr


@pytest.mark.parametrize(("file", "line", "target"), CITATIONS)
def test_deleting_any_one_citation_gives_exactly_one_finding_that_names_it(repo, file, line, target):
    repo.replace(file, line, "")
    result = repo.check()
    assert (result.status, result.rules) == (1, ["unanswered-unit"])
    assert re.match(rf"nothing answers `(src/index\.ts#)?{re.escape(target)}` ", result.text)


def test_findings_come_in_every_format(repo):
    repo.replace("src/orders.ts", "@evidence POST", "POST")
    text, github, sarif = (repo.run("--format", name) for name in ("text", "github", "sarif"))
    assert text.stdout.startswith("api/openapi.yaml:4:1: error: nothing answers `POST:/orders`")
    assert github.stdout.startswith("::error file=api/openapi.yaml,line=4,col=1,title=unanswered-unit::")
    assert [item["ruleId"] for item in json.loads(sarif.stdout)["runs"][0]["results"]] == ["unanswered-unit"]
    assert {text.exit_code, github.exit_code, sarif.exit_code, repo.run("check", "src").exit_code} == {1}


def impact(repo, target):
    steps = json.loads(repo.run("impact", target, "--json").stdout)["impact"]
    return [(step["depth"], step["title"]) for step in steps]


def test_impact_follows_the_chain_through_members_and_parents(repo):
    assert impact(repo, "docs/shop.md#audit") == [
        (1, "Buyer.checked"),
        (2, "Buyers.prototype.read"),
        (3, "test_read"),
        (2, "Auditor.run"),
        (3, "test_audit"),
        (1, "Auditor.run"),
    ]
    assert impact(repo, "prisma:Order") == [
        (1, "ship"),
        (2, "test_ship"),
        (1, "create"),
        (2, "test_create"),
        (1, "create"),
    ]
    for spelling in ("src/orders.ts#create", "src/index.ts#orders.create", "{@link api.orders.create}"):
        assert impact(repo, spelling) == [(1, "test_create")]


def test_impact_lists_an_exclusion_and_stops_there(repo):
    assert repo.run("impact", "docs/shop.md#gift-cards").stdout.splitlines()[2:] == [
        "  function ship (src/jobs/nightly.py:1) excludes docs/shop.md#gift-cards: No job touches payments."
    ]


def test_impact_says_when_it_may_be_incomplete(repo):
    repo.write("test/test_jobs.py", "def (")
    result = repo.run("impact", "jobs.nightly.ship")
    assert result.exit_code == 1 and "may be incomplete" in result.stderr


@pytest.mark.parametrize("arguments", [["impact", "POST:/order"], ["reveiw"], ["review"]])
def test_a_command_that_cannot_run_exits_with_2(repo, arguments):
    assert repo.run(*arguments).exit_code == 2


def test_a_project_with_no_obligation_does_not_pass(repo):
    repo.configure()
    result = repo.run()
    assert result.exit_code == 2 and "no obligation is declared" in result.stderr


def test_the_manuals_page_of_rules_is_current():
    pages = [generate.DOCS / "rules.md", *generate.DOCS.glob("rules/*.md")]
    assert {page: page.read_text("utf-8") for page in pages} == generate.rule_pages()


def test_sphinx_is_not_loaded():
    code = (
        "import sys, atexit; atexit.register(lambda: print('sphinx' in sys.modules));"
        "from sphinx_evidence.cli import main; main(['obligations'])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.DEVNULL).strip() == b"False"
    )
