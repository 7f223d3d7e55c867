"""An auditor takes a published record, clones its repository, and repeats the checks."""

import functools
import json
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ruamel.yaml import YAML

from tests.command import run
from tests.history.support import Repo, git, with_map
from tests.site import REPOSITORY, claim, directive, quoted

DAY = 86_400
CHRISTMAS = 1798156800
REPORT = '<testsuite><testcase classname="src.test_it" file="src/test_it.py" name="test_it"/></testsuite>'


@pytest.fixture
def owner(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(CHRISTMAS))
    repo = Repo(tmp_path / "owner")
    repo.write("limits.py", "LIMIT = 60\n")
    with_map(repo)
    repo.page(
        "b",
        claim("The limit is 60.", id="limit", source="./limits.py#LIMIT", review_by="2026-12-31"),
        quoted(),
        claim("One host.", id="host"),
        claim("Two hosts.", id="two", contradicts="host"),
        claim("One file.", id="file", depends_on="host", accept_risk="host We can bear it."),
    )
    repo.commit("Ada")
    repo.commit()
    return repo


@pytest.fixture
def audit(owner, tmp_path, monkeypatch):
    """Publishes the site and clones it. What it returns compares the two a year later."""

    def publish(*clone_options, builder="html", **options):
        data = owner.build(builder, **options).data
        owner.git("clone", *clone_options, owner.folder.as_uri(), tmp_path / "clone")
        monkeypatch.chdir(tmp_path / "clone")
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(CHRISTMAS + 365 * DAY))

        def compare(alter=lambda record: None, *arguments):
            record = json.loads(json.dumps(data))
            alter(record)
            (tmp_path / "evidence.json").write_text(json.dumps(record))
            return run("check", "src", "--against", tmp_path / "evidence.json", *arguments)

        return compare

    return publish


def messages(result):
    assert result.exit_code == 1, result.output
    return [
        line.partition("warning: ")[2].removesuffix(" [record-differs]")
        for line in result.stdout.splitlines()
    ]


def test_a_clone_confirms_the_record_and_sees_each_alteration(owner, audit):
    """@evidence docs/rules/claims.md#record-differs An altered rating, value and commit are each reported."""
    compare, head = audit(), owner.git("rev-parse", "HEAD")
    same = compare()
    summary = f"5 claims and 1 map checked as of 2026-12-25, at commit {head[:8]}: the same as the record\n"
    assert (same.exit_code, same.output) == (0, summary)

    rating = compare(lambda record: record["claims"][2].update(rating="verified"))
    assert messages(rating) == ['the claim `host`: `rating` is "verified" in the record, and "disputed" here']
    assert rating.stdout.startswith("src/b.md:")
    assert messages(compare(lambda record: record["claims"][0]["sources"][0]["code"].update(value="90"))) == [
        'the claim `limit`: `sources[0].code.value` is "90" in the record, and "60" here'
    ]
    assert messages(compare(lambda record: record["build"].update(commit="0" * 40))) == [
        f"the record is of commit {'0' * 40}, but this checkout is at commit {head}. "
        "Check out the record's commit."
    ]


ALTERATIONS = {
    "the claim `host` is here, but not in the record": lambda r: r["claims"].pop(2),
    "the claim `limit` is in the record, but not here": lambda r: r["claims"].append(r["claims"][0]),
    '`statement` is "No limit." in the record': lambda r: r["claims"][1].update(statement="No limit."),
    "`risks[0]` is absent in the record": lambda r: r["claims"][4]["risks"].clear(),
    '`risks[0].accepted_by` is "Bob"': lambda r: r["claims"][4]["risks"][0].update(accepted_by="Bob"),
    "`sources[0].code` is absent": lambda r: r["claims"][0]["sources"][0].pop("code"),
    'the map `queue`: `verdict` is "No."': lambda r: r["maps"][0].update(verdict="No."),
    "the page at risk `b` is here, but not": lambda r: r["pages_at_risk"].clear(),
    'the digest of `src/limits.py` is "00"': lambda r: r["build"]["files"].update({"src/limits.py": "00"}),
    "`approved` is true in the record": lambda r: r.update(approved=True),
    "`build.signed` is true in the record": lambda r: r["build"].update(signed=True),
    "the record has two dates": lambda r: r["build"].update(date="2027-01-01"),
    "the record is of no git commit": lambda r: r["build"].update(commit=None),
    '`reason` is "\\u001b[2J': lambda r: r["claims"][0].update(reason="\x1b[2J"),
}


def test_any_other_alteration_is_reported_alone(audit):
    compare = audit()
    for words, alter in ALTERATIONS.items():
        (message,) = messages(compare(alter))
        assert words in message


def test_a_later_commit_and_an_uncommitted_edit(owner, audit, tmp_path):
    compare = audit()
    (tmp_path / "clone/src/limits.py").write_text("LIMIT = 90\n")
    found = messages(compare())
    assert found[0].startswith("`src/limits.py` has uncommitted changes here")
    assert 'the claim `limit`: `rating` is "verified" in the record, and "unverified" here' in found
    git(tmp_path / "clone", "commit", "-am", "Later")
    assert messages(compare())[0].startswith("the record is of commit")


def test_a_record_of_uncommitted_work_cannot_be_confirmed(owner, audit):
    owner.write("limits.py", "LIMIT = 60  # edited\n")
    assert "the record used `src/limits.py` with changes that were not committed" in messages(audit()())[0]


def test_test_reports_that_the_clone_lacks(owner, audit, tmp_path):
    owner.write("test_it.py", "def test_it():\n    pass\n")
    owner.write(".gitignore", "report.xml\n")
    owner.configure(evidence_test_results=["src/report.xml"])
    owner.page("c", claim(id="tested", test="./test_it.py::test_it"))
    owner.commit()
    report = REPORT.replace("<testsuite>", '<testsuite timestamp="2098-01-01T12:00:00">')
    owner.write("report.xml", report)
    compare = audit()
    assert "this checkout lacks the test report `src/report.xml`, which" in messages(compare())[0]
    shutil.copy(owner.source / "report.xml", tmp_path / "clone/src")
    assert compare().exit_code == 0
    (tmp_path / "clone/src/report.xml").write_text(report.replace("2098", "2099"))
    assert compare().exit_code == 0
    assert "`reason` is" in messages(compare(lambda r: r["claims"][-1].update(reason="it passed")))[0]


@pytest.mark.parametrize(
    "options",
    [{"language": "de"}, {"tags": ["internal"]}, {"builder": "latex"}, {"builder": "dirhtml"}],
    ids=str,
)
def test_the_record_says_how_it_was_built(owner, audit, options):
    for tag in ("internal", "latex", "html"):
        owner.page(tag, f"\n`````{{only}} {tag}\n{claim(id=tag)}`````\n")
    owner.commit()
    result = audit(**options)()
    assert result.exit_code == 0, result.output


def test_a_clone_with_other_line_endings(audit):
    result = audit("--config", "core.autocrlf=true")()
    assert result.exit_code == 0, result.output


def test_a_shallow_clone_is_told_why_it_differs(audit):
    result = audit("--depth=1")()
    assert '`risks[0].accepted_by` is "Ada" in the record, and null here' in messages(result)[0]
    assert "this clone is shallow" in result.stderr


def test_a_record_of_another_release(audit):
    def make_older(record):
        del record["build"], record["components"], record["claims"][0]["risk_count"]

    def make_newer(record):
        record["build"]["version"] = "9.0"
        record["claims"][0]["novelty"] = 1

    compare = audit()
    older, newer = compare(make_older), compare(make_newer)
    assert (older.exit_code, "the record names no commit" in older.stderr) == (0, True)
    assert (newer.exit_code, "the record is by sphinx-evidence 9.0" in newer.stderr) == (0, True)


def test_a_site_that_fails_its_own_checks_is_still_confirmed(owner, audit):
    owner.write("limits.py", "LIMIT = 5\n")
    owner.configure(evidence_severity={"record-differs": "off"})
    owner.commit()
    compare = audit()
    assert compare().exit_code == 0
    result = compare(lambda record: record["claims"][0].update(rating="verified"), "--json")
    assert [item["rule"] for item in json.loads(result.stdout)["findings"]] == ["record-differs"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"<!doctype html>", "it is not JSON at line 1"),
        (b"", "it is not JSON"),
        (b"\xff\xfe\x00", "it is not JSON"),
        (b"[" * 100_000, "it is not JSON"),
        (b'{"claims": [{"rating": "verified", "rating": "disputed"}]}', 'has the key "rating" twice'),
        (b"[]", "it is not a JSON object"),
        (b'{"version": 2}', "it has version 2, from a newer sphinx-evidence"),
        (b'{"version": 1}', "at `$`, 'date' is a required property"),
        ({"claims": [7]}, "at `$.claims[0]`"),
        ({"build": {"commit": 7}}, "at `$.build"),
        ({"date": "2026-02-30"}, "no build was made on 2026-02-30"),
        ({"date": "0001-01-01"}, "no build was made on 0001-01-01"),
        (b" " * 200_001, "larger than 200000 bytes (`max-source-bytes`)"),
        (None, "the file does not exist"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_gets_a_clear_error(site, content, words):
    empty = {
        "version": 1,
        "date": "2026-12-25",
        "claims": [],
        "maps": [],
        "decisions": [],
        "pages_at_risk": [],
    }
    site.write("evidence.toml", "max-source-bytes = 200000\n")
    if content is not None:
        site.write("record.json", empty | content if isinstance(content, dict) else content)
    result = run("check", site.source, "--against", site.source / "record.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert "record.json" in result.stderr


def test_a_site_s_folder_or_its_address(owner):
    site = owner.build().out
    assert run("check", owner.source, "--against", site).exit_code == 0
    assert run("check", owner.source, "--against", site, "--fix").exit_code == 2
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        results = [
            run("check", owner.source, "--against", *arguments)
            for arguments in ([address, "--allow-private"], [address], [f"{address}none/", "--allow-private"])
        ]
        server.shutdown()
    assert [result.exit_code for result in results] == [0, 2, 2]
    assert "--allow-private" in results[1].stderr


@pytest.mark.parametrize("version", ["branch", "pull request", "tag", "stable"])
def test_the_read_the_docs_recipe_gives_a_complete_record(owner, tmp_path, version):
    """Read the Docs clones one commit, fetches 50 of the version, and rewrites a conda environment file."""
    owner.write("environment.yml", "# Ours.\nname: docs\n")
    owner.page(
        "c", claim("It has a name.", source="./environment.yml#name"), directive("evidence-trail", "file")
    )
    owner.git("switch", "-c", "work")
    for _ in range(52):
        head = owner.commit()
    refspec = {
        "branch": "refs/heads/work:refs/remotes/origin/work",
        "pull request": "pull/7/head:external-7",
        "tag": "refs/tags/v1:refs/tags/v1",
        "stable": head,
    }[version]
    owner.git("update-ref", "refs/pull/7/head" if version == "pull request" else "refs/tags/v1", head)
    owner.git("switch", "main")
    owner.commit()
    if version != "branch":
        owner.git("branch", "-D", "work")

    checkout = tmp_path / "checkout"
    git(tmp_path, "clone", "--depth", "1", owner.folder.as_uri(), checkout)
    git(checkout, "fetch", "origin", "--force", "--prune", "--prune-tags", "--depth", "50", refspec)
    git(checkout, "checkout", "--force", head)
    jobs = YAML().load(REPOSITORY / ".readthedocs.yaml")["build"]["jobs"]

    def run_job(name):
        for command in jobs.get(name, ()):
            subprocess.run(command, shell=True, cwd=checkout, check=True, capture_output=True)

    run_job("post_checkout")
    (checkout / "src/environment.yml").write_text("dependencies:\n- sphinx\nname: docs\n")
    (checkout / "docs.egg-info").mkdir()
    run_job("post_install")
    site = checkout / "_readthedocs/html"
    options = ["-T", "-b", "html", "-d", "_build/doctrees", "-D", "language=en", ".", site]
    subprocess.run(
        [sys.executable, "-m", "sphinx", *options], cwd=checkout / "src", check=True, capture_output=True
    )

    record = json.loads((site / "evidence.json").read_bytes())
    assert (record["build"]["commit"], record["build"]["uncommitted"]) == (head, [])
    assert record["claims"][4]["risks"][0]["accepted_by"] == "Ada"
    assert "cut short" not in (site / "c.html").read_text("utf-8")
    owner.git("checkout", head)
    assert run("check", owner.source, "--against", site).exit_code == 0


def test_a_record_of_the_last_day_of_all(audit):
    result = audit()(lambda record: record.update(date="9999-12-31"))
    assert messages(result)[0] == "the record has two dates, 9999-12-31 and 2026-12-25"


def test_a_copy_with_no_git_cannot_confirm_the_commit(audit, tmp_path):
    compare = audit()
    shutil.rmtree(tmp_path / "clone/.git")
    (tmp_path / "clone/evidence.toml").touch()
    assert "but this checkout is at no git commit" in messages(compare())[0]


def test_the_example_site_confirms_its_own_record(site):
    site.copy_example()
    result = run("check", site.source, "--against", site.build().out)
    assert (result.exit_code, result.stdout) == (0, "")


def test_an_empty_record_name_is_refused():
    result = run("check", "--against", "")
    assert (result.exit_code, "needs the path or the address" in result.stderr) == (2, True)
