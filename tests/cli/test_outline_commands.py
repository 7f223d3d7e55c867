"""Each command on a map that is an outline, and on the nodes of a map file."""

import json

import pytest

from sphinx_evidence import load_map, validate_map
from tests.command import run
from tests.history.support import text as trail_text
from tests.maps.outlines import CACHE, CODE, dispute, nodes_of, outline, with_outline
from tests.site import LIMIT, a_map, claim, directive
from tests.sources.support import server

__all__ = ["server"]
BOTH = pytest.mark.parametrize("suffix", ["md", "rst"])
SECRETS = (
    "database:\n  port: 5432\n  password: MARKER\nflat: {size: 12, password: MARKER}\nwait: 3  # MARKER\n"
)


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.chdir(repo.source)
    repo.write("evidence.toml", "")
    return repo


def committed(project, *arguments, **options):
    with_outline(project, *arguments, **options).commit()
    return project


def page(project, name="a.md"):
    return (project.source / name).read_bytes().decode()


def ok(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return result


@BOTH
def test_fix_follows_code_that_moved(project, suffix):
    before = page(committed(project, CACHE, suffix), f"a.{suffix}")
    project.git("mv", "src/cache.py", "src/store.py")
    ok("check", "--fix")
    assert page(project, f"a.{suffix}") == before.replace("cache.py", "store.py")


@BOTH
def test_review_rewords_a_node_and_accepts_a_risk(project, suffix):
    before = page(committed(project, CACHE, suffix), f"a.{suffix}")
    project.replace("cache.py", "60", "90")
    dispute(project)
    items = json.loads(run("review", "--json").stdout)["items"]
    assert [item["item"] for item in items] == ["cache#lives", "cache#keep-the-cache"]
    assert items[0]["evidence"][0]["after"] == "TTL_SECONDS = 90"
    ok("review", "--item", "cache#lives", "--statement", "90 seconds")
    assert page(project, f"a.{suffix}") == before.replace("60", "90")
    assert "by hand" in run("review", "--item", "cache#keep-the-cache", "--statement", "No.").stderr
    ok("review", "--item", "cache#keep-the-cache", "--accept-risk", "Each has a copy.")
    ok("check")


def test_review_confirms_a_value_and_a_pin_in_a_link_with_crlf(project):
    body = """\
        Keep it.

        - supports: **Named.** It is [for visitors](cache.py#NAME=%22front%20page%22 "evidence"). So.
        - supports: @one-host@00000000@ So.
        """
    committed(project, body).write("a.md", page(project).replace("\n", "\r\n").encode())
    before = page(project)
    project.replace("cache.py", "front page", "home page")
    ok("review", "--item", "a.md:9", "--confirm")
    ok("review", "--item", "cache#one-host", "--confirm")
    ok("check")
    assert page(project).count("\r\n") == before.count("\n") == page(project).count("\n")


@pytest.mark.parametrize("suffix", ["md", "rst"])
def test_review_answers_for_a_map_file(project, suffix):
    committed(project)
    (project.source / "a.md").unlink()
    ok("init", "m.yaml")
    ok("cite", "cache.py#SIZE", "--into", "m.yaml")
    ok(
        "cite",
        "cache.py",
        "TTL_SECONDS = 60",
        "--into",
        "m.yaml",
        "--id",
        "ttl",
        "--statement",
        "It expires.",
    )
    project.replace("m.yaml", "- id: reason\n", "- id: reason\n  claim: one-host\n")
    rst = "T\n=\n\n.. note::\n\n   .. evidence-map:: m.yaml\n"
    project.write(f"a.{suffix}", rst if suffix == "rst" else "# T\n" + directive("evidence-map", "m.yaml"))
    project.commit()
    project.write("cache.py", CODE.replace("500", "800").replace("60", "90"))
    dispute(project)
    assert run("review", "--item", "m#size", "--confirm").exit_code == 2  # its text gives the old value
    ok("review", "--item", "m#size", "--statement", "SIZE is 800.", "--confirm")
    ok("review", "--item", "m#ttl", "--confirm")
    ok("review", "--item", "m#answer", "--accept-risk", "For now.")
    ok("check")
    assert "TTL_SECONDS = 90 [note:" in page(project, "m.yaml")


def test_impact_diff_and_the_trail(project):
    project.page("b", claim("We need no CDN.", id="no-cdn", depends_on="cache#keep-the-cache"))
    committed(project)
    (target,) = json.loads(ok("impact", "cache.py#TTL_SECONDS", "--json").stdout)["targets"]
    assert [(row["id"], row["line"]) for row in (*target["claims"], *target["dependants"])] == [
        ("cache#lives", 10),
        ("cache#fast", 9),
        ("cache#keep-the-cache", 7),
        ("no-cdn", 3),
    ]
    project.write("a.md", "".join(row for row in page(project).splitlines(True) if "contradicts" not in row))
    dispute(project)
    changes = json.loads(run("diff", "--base", "HEAD", "--json").stdout)["changes"]
    found = {(change["kind"], change["name"]) for change in changes if change["leading"]}
    assert found >= {("counterevidence-removed", "cache"), ("risk-added", "cache"), ("risk-added", "no-cdn")}
    project.commit("Ada")
    told = trail_text(project.trail("cache"))
    assert "Ada" in told and "It holds only 500 entries" in told and "invalid" not in told.lower()


def test_verify_checks_a_quote_from_the_web(project, server):
    server.add("/limits", f"<p>{LIMIT}</p>")
    committed(project, f"Keep it.\n\n- supports: **Web.** <{LIMIT}|{server.base}/limits> So.")
    assert nodes_of(project.build())["web"]["rating"] == "unverified"
    ok("verify", "--allow-private")
    assert nodes_of(project.build())["web"]["rating"] == "verified"


def test_map_writes_a_page_that_links_to_nothing_else(project):
    dispute(committed(project))
    ok("map", "a.md")
    html = page(project, "cache.html")
    assert "position: at risk" in html and "We run on one host" in html
    assert 'href="#claim-' not in html and 'id="node-fast"' in html


def test_map_names_the_choices_and_writes_nothing_invalid(project):
    committed(project, CACHE.replace("one-host", "no-host"), "md", outline(options=":name: b\n:question: Q?"))
    for argument, status, words in (
        ("a.md", 2, "a.md#NAME: cache, b"),
        ("hosts.md", 2, "has no outline"),
        ("nope.md", 2, "does not exist"),
        ("a.md#cache", 1, "no-host"),
    ):
        result = run("map", argument, "--out", "out.html")
        assert (result.exit_code, words in result.stderr) == (status, True), result.output
    assert not (project.source / "out.html").exists()
    ok("map", "a.md#b", "--out", "out.html")


def test_an_exported_outline_is_valid_holds_and_has_only_what_was_cited(project):
    project.write("conf.yaml", SECRETS)
    more = f"""\
- supports: It is port <5432|conf.yaml#database.port> and <wait: 3|conf.yaml>. So.
- supports: <{LIMIT}|notes.txt> So.
- supports: It <evicts|test_cache.py::test_evicts>. So.
- supports: **Web.** <They say that it is quick|https://example.org/a>. So.
"""
    committed(project, CACHE + more)
    result = ok("map", "a.md", "--out", "out/cache.doubt.json")
    file = project.source / "out/cache.doubt.json"
    data = json.loads(file.read_bytes())
    assert validate_map(load_map(file)).receipt in result.stdout
    assert "MARKER" not in file.read_text()
    assert [(source["url"], source["date"]) for source in data["sources"]][:3] == [
        ("../cache.py#TTL_SECONDS=60", "2026-01-01"),
        ("../cache.py#SIZE=500", "2026-01-01"),
        ("../conf.yaml#database.port=5432", "2026-01-01"),
    ]
    assert "`https://example.org/a` is left out of `web`: it has no known date" in result.stderr
    assert "editor's note" in result.stderr
    project.page("a", directive("evidence-map", "out/cache.doubt.json"))
    built = project.build(strict=True)
    assert {source["status"] for source in built.data["maps"][0]["sources"]} == {"matched"}
    assert nodes_of(built)["one-host"]["claim"] == "one-host"
    ok("verify", file, "--write")
    sources = json.loads(file.read_bytes())["sources"]
    assert ["verification" in s for s in sources] == [not s["excerpt"].startswith("[") for s in sources]


@pytest.mark.parametrize(
    "arguments",
    [["conf.yaml#database.port"], ["conf.yaml", "port"], ["conf.yaml", "size: 12"], ["conf.yaml", "wait: 3"],
     ["conf.yaml#flat.size"], ["conf.yaml#database"], ["conf.yaml#flat", "size: 12"]],
    ids=" ".join,
)  # fmt: skip
def test_cite_into_copies_nothing_but_what_was_cited(project, arguments):
    project.write("conf.yaml", SECRETS)
    project.write("m.json", a_map())
    project.page("b", directive("evidence-map", "m.json"))
    committed(project)
    for target in ("m.json", "a.md"):
        ok("cite", *arguments, "--into", target)
        assert "MARKER" not in page(project, target)
    ok("check")


@pytest.mark.parametrize("address", ["cache.py#SIZE", "cache.py#evict", "test_cache.py::test_evicts"])
def test_cite_into_writes_the_address_that_plain_cite_prints(project, address):
    committed(project).write("m.json", a_map())
    ok("cite", address, "--into", "m.json")
    url = json.loads(page(project, "m.json"))["sources"][-1]["url"]
    assert f":{'test' if '::' in address else 'source'}: {url[1:]}\n" in ok("cite", address).stdout


@BOTH
def test_cite_into_adds_an_item_where_it_belongs(project, suffix):
    name = f"a.{suffix}"
    before = page(committed(project, CACHE, suffix), name)
    ok("cite", "cache.py#NAME", "--into", name, "--to", "lives", "--note", "It is *the* page.")
    ok("cite", "cache.py#evict", "--into", f"{name}#cache", "--to", "fast", "--relation", "qualifies")
    ok("cite", "notes.txt", "100 requests", "--into", name, "--statement", "There is a limit.")
    built = project.build(strict=True)
    edges = [(e["to"], e["relation"], e["note"]) for e in built.data["maps"][0]["edges"]]
    assert (built.log, len(edges)) == ("", 8)
    assert [edges[2], edges[3], edges[7]] == [
        ("lives", "supports", "It is *the* page."),
        ("fast", "qualifies", "Read from cache.py."),
        ("keep-the-cache", "supports", "Quoted from notes.txt."),
    ]
    now = iter(page(project, name).split("\n"))
    assert all(line in now for line in before.split("\n"))
    for arguments, words in (
        (["cache.py#NAME"], "already has"),
        (["cache.py#SIZE", "--to", "fsat"], "`fast`"),
    ):
        assert words in run("cite", *arguments, "--into", name).stderr


@pytest.mark.parametrize("index", ["index.md", "index.rst"])
def test_a_new_record_starts_with_an_outline_whose_placeholders_are_reported(project, index):
    """@evidence docs/rules/map-advice.md#placeholder-text In an outline, and in a record's own text."""
    if index == "index.rst":
        (project.source / "index.md").unlink()
        project.write(index, "T\n=\n\n.. toctree::\n   :glob:\n\n   */*\n")
    ok("decision", "new", "Use *two* hosts", "--map")
    (record,) = (project.source / "decisions").iterdir()
    text = record.read_text()
    assert text.index("Decision") < text.index("evidence-map") < text.index("Consequences")
    record.write_text(text + "\n{Describe what follows from it}\n\nA set such as ``{a b c}`` is no blank.\n")
    project.page("other", "\nTBD\n")
    findings = json.loads(ok("check", "--advice", "--json").stdout)["findings"]
    left = [item["message"] for item in findings if item["rule"] == "placeholder-text"]
    assert (len(left), left[-1]) == (8, "“{Describe what follows from it}” is placeholder text")
    assert project.build(strict=True).data["maps"][0]["nodes"][0]["id"] == "use-two-hosts"
