"""Ingesting, planning, expanding, applying and merging."""

import json
import sys

import pytest
import yaml

from sphinx_evidence.features.audit import endpoint
from tests.command import run
from tests.sources.builders import docx, lines, paragraph, pdf
from tests.sources.support import reply

SENTENCES = {
    "Problem": "The main problem is that night buses arrive late in the old town.",
    "Fact": "In March the night buses were 14 minutes late on average.",
    "Solution": "We propose a bus lane so that night buses arrive on time.",
    "Law": "The Transport Act requires a timetable at every stop.",
}
ROWS = list(SENTENCES.values())
VTT = "WEBVTT\n\n" + "".join(f"00:0{n}:00.000 --> 00:0{n}:05.000\n{row}\n\n" for n, row in enumerate(ROWS))
HTML = "<html><title>Survey</title><h1>Buses</h1><p>Click the button to go on.</p>" + "".join(
    f"<p>{row}</p>" for row in ROWS
)
DOCUMENTS = {
    "a.pdf": (pdf([lines(*ROWS)]), "p. 1"),
    "a.docx": (docx("".join(map(paragraph, ROWS))), None),
    "a.md": (("# Buses\n\n" + "\n\n".join(ROWS).replace("14", "**14**")).encode(), "Section: Buses"),
    "a.txt": ("\r\n".join(ROWS).encode("utf-16"), "L2"),
    "a.vtt": (VTT.encode(), "01:00-01:05"),
}


def verified(folder, *flags):
    result = run("verify", folder, *flags)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("name", DOCUMENTS)
def test_each_ingested_component_has_a_quote_that_verify_matches(kb, site, name):
    site.write(name, DOCUMENTS[name][0])
    before = kb.snapshot()
    proposal = kb("ingest", name, "--out", "p.yaml")
    assert (kb.snapshot(), yaml.safe_load((site.source / "p.yaml").read_text("utf-8"))) == (before, proposal)
    origin, *found = proposal["components"]
    assert (origin["type"], {c["type"]: c["sources"][0]["excerpt"] for c in found}) == (
        "Data-Source",
        SENTENCES,
    )
    assert found[1]["sources"][0].get("locator") == DOCUMENTS[name][1]
    assert {"from": "new-4", "relation": "addresses", "to": "new-2"} in proposal["links"]

    assert len(kb("apply", "p.yaml")["created"]) == 5
    assert (kb.rules(), "5 matched" in verified(kb.root)) == ([], True)
    assert kb("apply", "p.yaml")["changed"] == []
    assert all("existing" in entry for entry in kb("ingest", name)["components"])


@pytest.mark.parametrize(
    ("sentence", "kind", "title"),
    [
        (ROWS[0], "Problem", "Night buses arrive late in the old town"),
        (ROWS[2], "Solution", "A bus lane so that night buses arrive on time"),
        ("Our goal is to halve the wait at every stop.", "Goal", "Halve the wait at every stop"),
        ("We recommend eSIM tickets for all riders.", "Solution", "eSIM tickets for all riders"),
        ("We recommend against a second bus lane.", "Solution", "We recommend against a second bus lane"),
        (
            "Critics argue that a lane is too expensive.",
            "Argument",
            "Critics argue that a lane is too expensive",
        ),
    ],
)
def test_a_title_drops_only_the_words_that_tell_its_type(kb, site, sentence, kind, title):
    site.write("a.txt", sentence)
    found = kb("ingest", "a.txt")["components"][1]
    assert (found["type"], found["title"], found["summary"]) == (kind, title, sentence)


def test_a_statement_owns_up_to_an_unsourced_request(town):
    town("connect", town.add("Plan", "Rewrite the importer and…", source=None), "PR-1")
    statement = town("statement", "PR-1")
    assert "I ask you to support the following: Batch the import requests." in statement["text"]
    reasons = {entry["code"]: entry["reason"] for entry in statement["omitted"]}
    assert reasons["SO-00001"] == "it has no source, so only its title is named"
    assert reasons["PL-00001"] == "it has no source"


def test_a_video_is_ingested_from_its_address(kb, server):
    server.add("/talk.vtt", reply(VTT, Content_Type="text/vtt"))
    page = server.add(
        "/talk",
        '<title>A talk</title><video src="/talk.mp4">'
        '<track kind="subtitles" srclang="en" src="/talk.vtt"></video>',
    )
    assert "--allow-private" in kb.run("ingest", page, "--video").stderr
    assert (
        "no subtitles in `fr`"
        in kb.run("ingest", page, "--video", "--allow-private", "--language", "fr").stderr
    )
    kb("apply", "-", input=json.dumps(kb("ingest", page, "--video", "--allow-private")))
    assert "5 matched" in verified(kb.root)
    assert "/talk.mp4" not in server.paths


def test_a_missing_extra_is_named(kb, monkeypatch):
    for module in ("yt_dlp", "onnxruntime"):
        monkeypatch.setitem(sys.modules, module, None)
    assert "`video` extra" in kb.run("ingest", "http://127.0.0.1:1/", "--video").stderr
    assert "`embeddings` extra" in kb.run("query", "x", "--semantic").stderr


@pytest.fixture
def model(site, monkeypatch):
    site.write("evidence.toml", '[audit.endpoint]\nurl = "http://127.0.0.1:1/v1"\nmodel = "small"\n')
    return lambda answer: monkeypatch.setattr(endpoint.Endpoint, "ask", lambda *arguments: answer)


def test_a_model_can_add_no_quote_and_no_number(town, site, model):
    site.write("a.txt", "\n".join(ROWS))
    entries = [
        ("Event", "Late night buses", ROWS[1]),
        ("Problem", "Buses 40 minutes late", ROWS[0]),
        ("Fact", "Trams", "The trams were never late at all."),
    ]
    model({"components": [*({"type": a, "title": b, "quote": c} for a, b, c in entries), 7]})
    proposal = town("ingest", "a.txt", "--ask-model")
    assert [c["title"] for c in proposal["components"][1:]] == [
        "Late night buses",
        "Night buses arrive late in the old town",
    ]
    assert (proposal["model"], proposal["notes"][0][:16]) == ("small", "2 of the model's")

    model(
        {
            "objective": "Finish imports overnight",
            "key_results": ["Cut 9 hours to 2 hours", "Fewer complaints"],
        }
    )
    goal = town("plan", "PR-1", "--ask-model")["components"][0]
    assert goal["details"].endswith("- Cut 9 hours to [TBD: number] hours\n- Fewer complaints [TBD: target]")
    model({"question": "Which lane?"})
    stub = town("expand", town.add("PR", "Jams"), "--stubs", "--ask-model")["proposal"]["components"][0]
    assert stub["summary"].endswith("To find out: Which lane?")


def test_a_plan_matches_problems_and_leaves_unknown_numbers_blank(town):
    """@evidence docs/rules/knowledge-base.md#kb-blank A key result with no known number."""
    proposal = town(
        "plan", "--from", "-", "--title", "Next year", input="- slow imports\n2. The office is noisy\n"
    )
    assert [c["type"] for c in proposal["components"]] == ["Problem", "Goal", "Goal", "Plan"]
    town("apply", "-", input=json.dumps(proposal))
    assert "“The API allows 100 requests a minute” ([FA-00001]) to [TBD: target]" in town.text("GO-00001")
    assert "from [TBD: baseline]" in town.text("GO-00002")
    assert "2. [PR-00002] is measured by [GO-00002]" in town.text("PL-00001")
    links = {(c["label"], c["code"]) for c in town("expand", "PL-1", "--depth", "1")["linked"]}
    assert links == {
        ("Contains", "SO-00001"),
        *(
            (label, f"{code}-0000{n}")
            for label, code in (("Addresses", "PR"), ("Measured by", "GO"))
            for n in (1, 2)
        ),
    }
    assert (town.rules("error"), "kb-blank" in town.rules("info")) == ([], True)
    assert town.run("plan", "SO-1").exit_code == 2


def test_expand_finds_gaps_and_a_stub_does_not_hide_one(kb):
    kb("connect", kb.add("PR", "Noise"), kb.add("CL", "Trains cause it"))
    gaps = [("PR-00001", "a solution"), ("CL-00001", "a fact")]
    assert [(gap["code"], gap["lacks"]) for gap in kb("expand", "PR-1", "--depth", "0")["missing"]] == gaps[
        :1
    ]
    applied = kb("apply", "-", input=kb.run("expand", "PR-1", "--stubs").stdout)
    assert [(c["code"], c["status"]) for c in applied["created"]] == [("SO-00001", "proposed")]
    again = kb("expand", "PR-1", "--stubs")
    assert [(gap["code"], gap["lacks"]) for gap in again["missing"]] == gaps
    assert [(c["type"], c["skip"]) for c in again["proposal"]["components"]] == [("Fact", True)]


@pytest.mark.parametrize(
    ("entry", "rule", "words"),
    [
        ("{type: Fact, title: T}", "kb-source-required", "without a source"),
        (
            "{type: Fact, title: T, sources: [{url: ../notes.txt, excerpt: The API allows 900 requests}]}",
            "kb-proposal",
            "not in",
        ),
        ("{type: Thing, title: T}", "kb-proposal", "not a type"),
        ("{type: PR, title: T, tittle: x}", "kb-proposal", "did you mean `title`"),
        ("{type: PR, title: [1]}", "kb-proposal", "not of type"),
        ("{type: PR, title: T, existing: PR-9}", "kb-proposal", "no readable"),
        ("{key: a, type: PR, title: T}", "kb-proposal", "used twice"),
    ],
)
def test_a_bad_proposal_changes_nothing(kb, entry, rule, words):
    """@evidence docs/rules/knowledge-base.md#kb-proposal Each is placed at its line."""
    before = kb.snapshot()
    text = f"version: 1\ncomponents:\n- {{key: a, type: PR, title: Fine}}\n- {entry}\n"
    (found,) = kb("apply", "-", input=text, status=1)["findings"]
    assert (found["rule"], found["line"], words in found["message"], kb.snapshot()) == (rule, 4, True, before)


@pytest.mark.parametrize(
    "more",
    [
        {"files": [{"path": "../x", "text": ""}]},
        {"links": [{"from": "a", "relation": "funds", "to": "PR-1"}]},
        {"links": [{"from": "b", "relation": "relates_to", "to": "a"}]},
    ],
)
def test_a_bad_file_or_link_is_refused(town, more):
    before = town.snapshot()
    town(
        "apply",
        "-",
        input=json.dumps({"version": 1, "components": [{"key": "a", "type": "PR", "title": "T"}], **more}),
        status=1,
    )
    assert town.snapshot() == before


@pytest.fixture
def other(kb, site):
    other = type(kb)(site.source / "elsewhere", "other")
    other.write("sources/count.txt", "Exactly 12 lorries pass in an hour.")
    other.add(
        "PR",
        "Lorries are loud",
        "--details",
        "Unlike [PR-00002], or PR-00002 and [PR-00077]; not `[PR-00002]`.",
    )
    other.add(
        "PR",
        "imports are slow",
        "--summary",
        "Twice a week.",
        "--tags",
        "data",
        source="https://example.org/log",
    )
    other.add("SO", "Import by night")
    other.add(
        "FA", "Lorries pass", "--excerpt", "Exactly 12 lorries pass", source=other.root / "sources/count.txt"
    )
    other.add("FA", "A drill", "--excerpt", "unavailable for 41 minutes", source="notes.txt")
    other("connect", "SO-1", "PR-2", "--note", "off peak")
    other.replace("PR-00002", "status: active", "status: resolved\nowner: ops\nsee: PR-00001")
    other.replace("metadata/taxonomy.json", '"verification": "relaxed"', '"verification": "moderate"')
    return other


def test_a_merge_joins_duplicates_and_remaps_every_reference(town, other):
    theirs = other.snapshot()
    result = town("merge", other.root)
    assert result["mapping"] == {
        "FA-00001": "FA-00002",
        "FA-00002": "FA-00003",
        "PR-00001": "PR-00002",
        "PR-00002": "PR-00001",
        "SO-00001": "SO-00002",
    }
    assert "Unlike [PR-00001], or PR-00001 and [PR-00003]; not `[PR-00002]`." in town.text("PR-00002")
    joined = town.text("PR-00001")
    for words in (
        "Staff wait for it.",
        "Twice a week.",
        "example.org/log",
        "owner: ops",
        "see: PR-00002",
        "status: resolved",
        "- **Addressed by**: [SO-00002] — off peak",
    ):
        assert words in joined
    assert "- **Addresses**: [PR-00001]" in town.text("SO-00002")
    assert (town.rules("error"), other.snapshot()) == (["kb-broken-reference"], theirs)
    assert town.add("PR", "Next") == "PR-00004"
    assert "3 matched" in verified(town.root)

    town.configure("verification: {claims: relaxed}")
    assert (result["raised_levels"]["CL"], town.rules("info").count("kb-unsourced")) == ("moderate", 0)


def test_a_merge_into_a_new_folder_changes_neither_base(town, other, site):
    site.write("evidence.toml", "")
    before = town.snapshot()
    result = run("kb", "merge", town.root, other.root, "--out", "deep/er/substrate-both")
    assert (result.exit_code, "PR-00002 -> PR-00001  (joined)" in result.stdout, town.snapshot()) == (
        0,
        True,
        before,
    )
    assert "3 matched" in verified("deep/er/substrate-both")
    other.write("components/ideas/ID-00001.md", "")
    assert town.run("merge", other.root).exit_code == 2


def test_the_whole_life_of_a_base(kb, site, server):
    site.write("survey.pdf", pdf([lines(*ROWS[:2])]))
    site.write("meeting.vtt", VTT)
    page = server.add("/page", HTML + "<p>Bus lanes shorten journeys because buses pass the queue.</p>")
    for address in ("survey.pdf", page, "meeting.vtt"):
        kb("ingest", address, "--allow-private", "--out", "p.json", "--force")
        kb("apply", "p.json")
    assert [pair for pair in kb("dedup")["pairs"] if pair["verdict"] == "same"] == []
    assert kb.text("FA-00001").count("excerpt:") == 3
    kb("connect", "AR-1", "supports", "SO-1")
    kb("plan", "PR-1", "Stops have no shelter", "--out", "plan.yaml")
    kb("apply", "plan.yaml")
    north = type(kb)(site.folder, "north")
    north(
        "connect",
        north.add("SO", "Build shelters", source=None),
        north.add("PR", "Stops have no shelter", source=None),
    )
    assert kb("merge", north.root)["joined"] == {"PR-00001": "PR-00002"}
    assert "14 minutes late on average [" in kb("statement", "night buses", "--channel", "testimony")["text"]
    assert kb("maintain", "--fix")["changed"] == []

    site.configure(evidence_knowledge_base=kb.root.name)
    assert "changed" not in verified(site.source, "--allow-private")
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert built.texts("kb/FA-00001", ".evidence-source .evidence-tag") == ["matched"] * 3
    assert "Build shelters" in built.text("kb/problem-solution-map")
