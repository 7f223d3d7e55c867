"""Matching, searching and exporting."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from sphinx_evidence import validate_map
from sphinx_evidence.features.knowledge.taxonomy import RELATIONS, TYPES
from tests.command import run
from tests.site import REPOSITORY


def codes(found):
    return [each["code"] for each in found]


def test_match_ranks_and_suggests_relations(town):
    town.add("PR", "Parking is scarce", "--tags", "parking,streets")
    found = town("match", "--type", "solution", "--title", "Speed up the slow import")["matches"]
    assert (codes(found)[0], found[0]["suggested_relationships"]) == ("PR-00001", ["addresses"])
    assert "PR-00002" not in codes(found)
    assert (
        town("match", "--type", "SO", "--title", "Speed up the slow import", "--scan-md")["matches"] == found
    )
    assert len(town("match", "--title", "import", "--top", "1", "--min-score", "0")["matches"]) == 1
    assert codes(town("match", "--stdin", input='{"tags": "Parking"}')["matches"]) == ["PR-00002"]
    shared = town("match", "--stdin", input='{"title": "import", "links": ["PR-1"]}')["matches"]
    assert (codes(shared)[0], shared[0]["signals"]["shared"]) == ("SO-00001", 1)
    assert [town.run("match", "--stdin", input=text).exit_code for text in ("[", "[]", '{"title": 3}')] == [
        2,
        2,
        2,
    ]


@pytest.mark.parametrize(
    ("kind", "title", "verdict", "reason"),
    [
        ("PR", "The import is slow", "overlapping", "most of their words"),
        ("PR", "imports are SLOW.", "same", "same words"),
        ("PR", "Imports are not slow", "overlapping", "negated"),
        ("FA", "The API allows 200 requests a minute", "overlapping", "figures differ"),
        ("ID", "Imports are slow", "overlapping", "a Problem has the same title"),
        ("PR", "Parking is scarce", "new", "no component"),
    ],
)
def test_dedup_gives_a_verdict_and_its_reason(town, kind, title, verdict, reason):
    result = town("dedup", "--type", kind, "--title", title)
    assert (result["verdict"], reason in result["reason"]) == (verdict, True)


def test_dedup_lists_each_pair_of_a_base_once(town):
    assert town("dedup")["pairs"] == []
    town.add("PR", "Imports are slow", "--force")
    assert [(pair["codes"], pair["verdict"]) for pair in town("dedup")["pairs"]] == [
        (["PR-00001", "PR-00002"], "same")
    ]


def test_query_gives_the_trail_and_ranks_sourced_components_higher(town):
    trail = town("query", "imports", "slow")["trail"]
    assert [codes(each) for each in trail.values()] == [
        ["PR-00001"],
        ["SO-00001"],
        ["CL-00001"],
        ["FA-00001"],
        ["AR-00001"],
        ["AR-00002"],
    ]
    town.add("ID", "Cycle lanes north", source=None)
    town.add("ID", "Cycle lanes south")
    town.add("ID", "自転車専用道路を作る")
    assert codes(town("query", "cycle lane")["results"]) == ["ID-00002", "ID-00001"]
    assert codes(town("query", "専用道路")["results"]) == ["ID-00003"]
    assert codes(town("query", "import", "--type", "SO")["results"]) == ["SO-00001"]
    assert codes(town("query", "ar-00002")["results"])[0] == "AR-00002"
    assert town("query", 'NEAR("x" OR *) \'; DROP TABLE files --')["results"] == []


def test_the_cache_follows_the_files_and_may_be_lost(town):
    assert town("query", "ferry")["results"] == []
    town.replace("PR-00001", "Staff", "Ferry")
    assert codes(town("query", "ferry")["results"]) == ["PR-00001"]
    (cache,) = Path(os.environ["XDG_CACHE_HOME"]).rglob("*.sqlite")
    cache.write_bytes(b"not a database" * 100)
    assert codes(town("query", "ferry")["results"]) == ["PR-00001"]
    town.path("PR-00001").unlink()
    assert town("query", "ferry")["results"] == []


def test_a_search_names_the_file_that_it_could_not_read(town):
    assert town.run("query", "imports").stderr == ""
    town.replace("FA-00001", "type:", "[type:")
    assert f"{town.path('FA-00001').name} cannot be read" in town.run("query", "imports").stderr


def test_a_warm_query_loads_no_heavy_library(town):
    town("query", "imports")
    code = (
        "import sys; from sphinx_evidence.cli import main;"
        "main(['kb', 'query', 'zz'], standalone_mode=False);"
        "print(sorted({'sphinx', 'yaml', 'jsonschema', 'jinja2', 'requests'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[]\n")


def test_labels_are_read_in_either_direction(kb):
    for kind in ("PR", "SO", "SO", "CL", "FA", "AR", "AR"):
        kb.add(kind, f"Thing {kind}", "--force")
    kb.replace(
        "PR-00001",
        "## Related\n",
        "## Related\n- **Addresses:** [SO-1] A — title, [SO-00002] B — see [CL-1]\n",
    )
    kb.replace("CL-00001", "## Related\n", "## Related\n- **Supports**:\n  - [AR-1]\n")
    kb.replace("CL-00001", "## Evidence\n", "## Evidence\n- [FA-00001]: what it shows\n")
    kb.replace("AR-00002", "## Related\n", "## Related\n- **Contradicts**: [AR-1]\n")
    assert [(c["code"], c["label"]) for c in kb("expand", "PR-1")["linked"]] == [
        ("SO-00001", "Addressed by"),
        ("SO-00002", "Addressed by"),
    ]
    trail = kb("query", "CL-00001", "--top", "1")["trail"]
    assert [codes(trail[role]) for role in ("evidence", "arguments_for", "arguments_against")] == [
        ["FA-00001"],
        ["AR-00001"],
        [],
    ]


def test_a_statement_cites_every_factual_sentence_and_says_what_it_leaves_out(town):
    town.write("components/facts/FA-00002.md", "---\ncode: FA-00002\ntitle: Nine in ten imports fail\n---\n")
    town("connect", "PR-1", "evidence", "FA-2")
    result = town("statement", "PR-1", "CL-1", "--to", "Council", "--from", "<Us>")
    assert "A nightly import takes 9 hours [1]. Staff wait for it [1]." in result["text"]
    assert "The API allows 100 requests a minute [2]." in result["text"]
    assert ("Nine in ten" in result["text"], result["text"].endswith("<Us>")) == (False, True)
    assert [source["url"] for source in result["sources"]] == ["https://example.org/report", "notes.txt"]
    assert codes(result["counterarguments"]) == ["AR-00002"]
    assert "- FA-00002: it has no source" in result["notes"]
    assert "Nine in ten" not in town("statement", "FA-2")["text"]

    (town.root.parent / "notes.txt").write_text("Something else.")
    assert "- FA-00001: its quote is not in its source" in town.run("statement", "imports").stdout
    assert town.run("statement", "SO-1", "--limit", "3").exit_code == 2


@pytest.mark.parametrize(
    ("channel", "limit"), [("letter", 400), ("testimony", 700), ("op-ed", 750), ("post", 280)]
)
def test_a_statement_fits_its_channel(kb, channel, limit):
    kb.add("PR", "Noise")
    facts = [
        {
            "key": f"f{n}",
            "type": "FA",
            "title": f"Street {n} is loud" + " at night" * 8,
            "sources": [{"url": f"https://example.org/{n}"}],
        }
        for n in range(45)
    ]
    for fact in facts:
        fact["summary"] = fact["title"]
    kb(
        "apply",
        "-",
        input=json.dumps(
            {
                "version": 1,
                "components": facts,
                "links": [{"from": "PR-1", "relation": "evidence", "to": f["key"]} for f in facts],
            }
        ),
    )
    result = kb("statement", "PR-1", "--channel", channel)
    assert limit * 0.6 < len(result["text"] if channel == "post" else result["text"].split()) <= limit
    assert {int(n) for n in re.findall(r"\[(\d+)\]", result["text"])} == {
        s["number"] for s in result["sources"]
    }
    assert {entry["reason"] for entry in result["omitted"]} == {"there is no room for it"}


def test_a_template_can_be_replaced(town, tmp_path):
    (tmp_path / "letter.txt").write_text("Hi {{ recipient }}: {{ facts[0] }}")
    assert (
        town("statement", "PR-1", "--template", tmp_path, "--to", "all")["text"]
        == "Hi all: The API allows 100 requests a minute [2]."
    )
    for text in ("{{ nothing }}", "{% if", "{{ facts.__class__.__mro__ }}"):
        (tmp_path / "letter.txt").write_text(text)
        result = town.run("statement", "PR-1", "--template", tmp_path / "letter.txt")
        assert (result.exit_code, "cannot use the template" in result.stderr) == (2, True)


def test_a_claim_becomes_a_valid_map_whose_quotes_match(town):
    result = town("map", "CL-1", "--out", "maps/limit.doubt.yaml")
    assert validate_map(result["map"]).valid
    edges = [(edge["from"], edge["relation"]) for edge in result["map"]["edges"]]
    assert edges == [("FA-00001", "supports"), ("AR-00001", "supports"), ("AR-00002", "contradicts")]
    assert run("verify", "maps/limit.doubt.yaml").exit_code == 0

    town.replace("FA-00001", " for each access token.", "")
    assert "source 1 of `FA-00001`" in town("map", "CL-1", status=1)["missing"][0]
    assert "no fact" in town("map", town.add("CL", "Bare", source=None), status=1)["missing"][0]


def test_the_manual_lists_every_type_and_relation():
    page = (REPOSITORY / "docs/knowledge-layout.md").read_text("utf-8")
    assert all(re.search(rf"\| {k.level} \|.* {k.name} \({k.code}\)", page) for k in TYPES.values())
    assert all(re.search(rf"\| `{r.name}` \|.*\| {r.inverse} \|", page) for r in RELATIONS.values())
