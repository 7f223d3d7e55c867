"""What `ingest`, `plan` and `statement` draft, and what `merge` and `query` take for the same."""

import json
import shutil

import pytest

from sphinx_evidence.features.knowledge.terms import terms
from sphinx_evidence.features.knowledge.video import best_track
from tests.command import run
from tests.knowledge.conftest import Kb

A, B = "The depot holds 40 buses in the north yard", "the council spent 9,000 pounds on spare tyres"
PAIRS = """organisation:organization prioritised:prioritized analysing:analyzing neighbourhoods:neighborhoods
centres:centers centred:centered kilometre:kilometer licence:license catalogues:catalogs
fuelled:fueled programmes:programs tyres:tires paediatric:pediatric ageing:aging
enrolment:enrollment fulfil:fulfill judgement:judgment manoeuvred:maneuvered revise:revision
precise:precision"""
TABLE = """\
PROBLEM ID | REGION | PROBLEM | DESCRIPTION
--------
PR-10001 | Harbour | Late ferries | Crossings often leave late.
PR-_____ | Dark paths | No lamp works on the pier.
"""


def proposed(kb, site, name, text):
    site.write(name, text)
    proposal = kb("ingest", name)
    kb("apply", "-", input=json.dumps(proposal))
    return [entry["sources"][0]["excerpt"] for entry in proposal["components"][1:]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"# The depot was opened in 1990\n- {A[:24]}\n  {A[25:]}\n  1. {B}\n"),
        ("a.md", f"| What | Why |\n|--|--|\n| {A} | **{B}** |\n\n```\nThe job took 9 hours to run.\n```\n"),
        ("a.rst", f"* {A}\n* {B}\n\n::\n\n  The job took 9 hours to run.\n"),
        ("a.rst", f".. list-table::\n\n   * - {A}\n     - {B}\n"),
        ("a.txt", f"There are 2 things that the board must know:\n• {A}\n2) {B}\n"),
        ("a.html", f"<ul><li>{A}<li>{B}<li>Up to 12 buses in each yard</ul>"),
    ],
)
def test_items_and_cells_stay_apart(kb, site, name, text):
    assert proposed(kb, site, name, text) == [A, B]


def test_a_sentence_keeps_what_it_leans_on_and_fragments_are_left_out(kb, site):
    whole = "The depot has one gate for all buses. This causes a queue every morning."
    fragments = [
        "This means that 3 more drivers are needed.",
        "Support for refunds on 12 late routes.",
        "More figures for 2020 are available here.",
    ]
    assert proposed(kb, site, "a.md", "\n\n".join([whole, *fragments])) == [whole]


def test_substrates_own_tables_are_imported_and_other_commands_say_so(kb, site):
    site.write("old/Problems/Problems", TABLE)
    site.write("old/Problems/PR-10001—Late_ferries", "Worst in winter.")
    site.write(
        "old/Values/Values", "VALUE NAME | VALUE ID | VALUE DESCRIPTION\nThrift | VL-3 | Waste nothing.\n"
    )
    refused = run("kb", "query", "ferries", "--substrate", "old")
    assert (refused.exit_code, "kb ingest old" in refused.stderr) == (2, True)
    created = kb("apply", "-", input=json.dumps(kb("ingest", "old", "--limit", "1")))["created"]
    assert [(c["code"], c["title"]) for c in created] == [
        ("PR-00001", "Late ferries"),
        ("PR-00002", "Dark paths"),
        ("VA-00001", "Thrift"),
    ]
    assert all(words in kb.text("PR-00001") for words in ("Harbour", "`PR-10001`", "Worst in winter."))
    assert (kb.rules(), "3 matched" in run("verify", kb.root).output) == ([], True)


def test_a_letter_says_each_fact_once_and_keeps_to_its_topic(kb):
    late = "About 30 ferry crossings a month are late, and a third of {} miss the last train."
    kb.add("PR", "Ferry delays", "--summary", late.format("them"))
    kb.add("FA", "Thirty late crossings", "--summary", late.format("these"))
    kb.add("FA", "Winter", "--summary", late.format("them").replace("30", "50"))
    kb.add("PE", "The harbour master", "--summary", "Has run the ferry terminal since 2010.")
    kb.add("SO", "Hire more staff", "--summary", "Two more staff would shorten ferry boarding.")
    kb.add("PR", "Litter", "--summary", "The pier is never swept.")
    for link in ("PR-1 evidence FA-1", "PR-1 evidence FA-2", "SO-1 PR-1", "SO-1 PR-2"):
        kb("connect", *link.split())
    result = kb("statement", "ferry")
    assert [result["text"].count(words) for words in ("About 30", "About 50", "2010", "swept")] == [
        1,
        1,
        0,
        0,
    ]
    assert "I am writing to you about ferry delays. About 30" in result["text"]
    assert sorted(entry["code"] for entry in result["omitted"]) == ["FA-00001", "PE-00001"]


def test_a_plan_starts_from_what_the_base_has(kb):
    kb("connect", kb.add("PR", "Winter storms cancel ferry crossings"), kb.add("SO", "A larger boat"))
    kb.add("PR", "Zebra crossings are faded")
    kb.add("FA", "Ferry crossings take 50 minutes")
    kb("apply", "-", input=json.dumps(kb("plan", "ferry crossings are crowded")))
    plan = kb.text("PL-00001")
    assert (
        "Related problem: [PR-00001]" in plan and "Solution to consider: [SO-00001] “A larger boat”" in plan
    )
    assert ("PR-00002" in plan, "([FA-00001])" in kb.text("GO-00001")) == (False, True)


def test_a_merge_reads_short_codes_and_names_broken_references(kb, site):
    other = Kb(site.source, "other")
    for base in (kb, other):
        base("connect", base.add("PR", "Late ferries"), base.add("SO", "A second boat"))
    other.replace("PR-00001", "[SO-00001]", "[SO-001]")
    other.add("PR", "Dark paths", "--summary", "Ruled by [LA-7].")
    before = kb.text("PR-00001")
    assert kb("merge", other.root)["broken_references"] == [
        {"in": "PR-00002", "was": "LA-00007", "now": "LA-00001"}
    ]
    assert kb.text("PR-00001") == before


def test_merging_a_copy_changes_nothing(town, site):
    town.add("PR", "Imports are slow", "--force", "--summary", "As [SO-1] and [LA-00009] say.")
    copy = shutil.copytree(town.root, site.source / "elsewhere/substrate-copy")
    report = town("merge", copy)
    assert (report["changed"], report["broken_references"]) == ([], [])
    assert all(old == new for old, new in report["mapping"].items())


@pytest.mark.parametrize(
    ("code", "found"), [("CL-00002", ["CL-00002"]), ("[pr-1],", ["PR-00001", "ID-00001"]), ("PR-2", [])]
)
def test_a_code_finds_its_component_and_those_that_name_it(kb, code, found):
    for kind, title in (("CL", "Trams are quiet"), ("CL", "Gulls steal chips"), ("PR", "Dark paths")):
        kb.add(kind, title)
    kb.add("ID", "Lamp survey", "--summary", "Follows from [PR-00001] and [CL-00001].")
    assert [result["code"] for result in kb("query", code)["results"]] == found


@pytest.mark.parametrize(
    "pair",
    PAIRS.split(),
)
def test_spellings_are_alike(pair):
    assert len(set(map(terms, pair.split(":")))) == 1


def test_other_words_stay_apart_and_a_respelt_title_is_a_duplicate(kb):
    assert len(set(terms("tour tor prise prize timbre timber shoe poet pet"))) == 9
    kb.add("PR", "Harbour centre is disorganised")
    assert "kb-duplicate" in kb.run("add", "--type", "PR", "--title", "Harbor center is disorganized").output


def test_subtitles_are_the_speakers_own_words():
    written, spoken = {"ext": "srt", "url": "/written"}, {"ext": "vtt", "url": "/spoken?lang=en"}
    streamed = {"ext": "vtt", "url": "/list", "protocol": "m3u8_native"}
    translated = {"ext": "vtt", "url": "/spoken?lang=fr&tlang=en"}
    automatic = {"automatic_captions": {"en": [spoken]}}
    assert best_track({"subtitles": {"en-GB": [streamed, written]}, **automatic}, "en") == written
    assert best_track({"subtitles": {"en": [streamed], "enm": [written]}, **automatic}, "en") == spoken
    assert best_track({"automatic_captions": {"en": [translated]}}, "en") is None


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Ferries are crowded", "because ferries are crowded"),
        ("Dover ferry queues", "about Dover ferry queues"),
        ("Crowding on the Night Ferries", "about “Crowding on the Night Ferries”"),
    ],
)
def test_a_letter_opens_with_a_sentence(kb, title, opening):
    kb.add("PR", title, "--summary", "Half of all ferries leave riders behind.")
    assert f"I am writing to you {opening}. Half" in kb("statement", "PR-1")["text"]
